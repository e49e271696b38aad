//! `dlx egyptian`: the judge problem Egyptian Squares, which is 9×9 Sudoku.

use super::emit;
use super::error::{Error, Status};
use super::flags::{EmitCaseFlags, SearchFlags};
use super::ordered;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::sudoku::no_solution;
use dlx::Stats;
use dlx_puzzles::judge::egyptian::{self, Square, Squares};
use dlx_puzzles::sudoku::{Change, Grid, Shape, Solver};
use dlx_puzzles::text::InputError;
use std::path::PathBuf;
use std::sync::Arc;

/// The most givens that `--repair` changes.
const MOST_CHANGES: u32 = 3;

/// Solve the judge problem Egyptian Squares (9x9 Sudoku), in the judge's format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx egyptian squares.in\n  dlx egyptian --repair squares.in")]
pub struct Args {
    /// The judge's input; none or `-` is standard input
    file: Option<PathBuf>,
    /// Change the fewest givens (up to three) of a square that has no solution
    #[arg(long)]
    repair: bool,

    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    emit: EmitCaseFlags,
}

struct SolvedSquare {
    square: Square,
    solution: Option<Grid>,
    changes: Vec<Change>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let run = Run::start(&args.search, DefaultThreads::One);
    let lines = run.open(args.file.as_deref())?;
    let file = Arc::clone(lines.file());
    let squares = Squares::new(lines)?;
    if let Some((case, form)) = args.emit.case() {
        return emit_cover(squares, case, form, args, out);
    }
    let start = || {
        let mut solver = Solver::new(Shape::CLASSIC);
        run.configure(solver.engine());
        solver
    };
    let work = |solver: &mut Solver, square: Result<Square, InputError>| {
        run.check()?;
        let square = square?;
        let (solution, changes) = solve(solver, &square.grid, args.repair)?;
        Ok(SolvedSquare { square, solution, changes })
    };
    let mut status = Status::Answered;
    let (solvers, ended) =
        ordered::map(run.threads, squares, start, work, |answer: Result<_, Error>| {
            let SolvedSquare { square, solution, changes } = answer?;
            let tell = |what: String| {
                let cause = format_args!("square {}: {what}", square.number);
                output::note(InputError::new(Arc::clone(&file), cause).at_line(square.line));
            };
            for Change { cell, from, to, .. } in &changes {
                tell(format!("changed the given in {cell} from {from} to {to}"));
            }
            if solution.is_none() {
                status = Status::NoSolution;
                tell(why_unsolvable(&square.grid, args.repair));
            }
            Ok(egyptian::write_answer(out, square.number, solution.as_ref())?)
        });
    let mut stats = Stats::default();
    solvers.into_iter().for_each(|mut solver| stats += solver.engine().stats());
    run.report(stats);
    ended.map(|()| status)
}

/// A solution if there is one, and the givens that it changes.
pub fn solve(
    solver: &mut Solver,
    square: &Grid,
    repair: bool,
) -> Result<(Option<Grid>, Vec<Change>), Error> {
    let solution = solver.first(square)?;
    if solution.is_none()
        && repair
        && let Some(repaired) = solver.repair(square, MOST_CHANGES)?
    {
        return Ok((Some(repaired.solution), repaired.changes));
    }
    Ok((solution, Vec::new()))
}

pub fn why_unsolvable(square: &Grid, tried_repair: bool) -> String {
    let cause = no_solution(square.clash());
    match tried_repair {
        true => format!("{cause}; a repair would change more than {MOST_CHANGES} givens"),
        false => format!("{cause}; --repair changes the fewest givens to make one"),
    }
}

fn emit_cover(
    squares: Squares,
    case: u64,
    form: emit::Form,
    args: &Args,
    out: &mut Output,
) -> Result<Status, Error> {
    let mut cases = 0;
    for square in squares {
        let Square { number, grid, .. } = square?;
        if number == case {
            match args.repair {
                true => emit::cover(out, form, &grid.repair_cover(MOST_CHANGES), &[])?,
                false => emit::cover(out, form, &grid.shape().cover(), &grid.givens())?,
            }
            return Ok(Status::Answered);
        }
        cases = number;
    }
    Err(args.emit.no_such_case(cases))
}
