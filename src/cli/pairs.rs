//! `dlx pairs`: the judge problem Find the Pairs.

use super::emit;
use super::error::{Error, Status};
use super::flags::{EmitCaseFlags, SearchFlags};
use super::ordered;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::stop::Stop;
use dlx::{Deduction, Problem, Solver, Stats};
use dlx_puzzles::judge::pairs::{self, Case, Cases};
use dlx_puzzles::pairs::{Board, Pairing};
use dlx_puzzles::text::InputError;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

/// Find the Pairs (ZOJ 2090): fill in the forgotten numbers that can be deduced
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx pairs boards.in > boards.out")]
pub struct Args {
    /// The judge's input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    emit: EmitCaseFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let run = Run::start(&args.search, DefaultThreads::One);
    let mut reader = Cases::new(run.open(args.file.as_deref())?);
    if let Some((wanted, form)) = args.emit.case() {
        return emit_cover(reader, wanted, form, &args.emit, out);
    }
    let work = |solver: &mut _, case: Result<Case, InputError>| {
        let case = case?;
        let answer = case.board.as_ref().map_or(Ok(None), |board| deduce(board, solver, &run))?;
        Ok((case, answer))
    };
    let deliver = |done: Result<(Case, Option<Board>), Error>| {
        let (case, answer) = done?;
        case.warnings().for_each(output::warn);
        Ok(pairs::write_answer(out, answer.as_ref())?)
    };
    let (solvers, ended) = ordered::map(run.threads, reader.by_ref(), || None, work, deliver);
    let ended = ended.and_then(|()| read_the_rest(reader, args, out));
    let mut stats = Stats::default();
    solvers.iter().flatten().for_each(|solver| stats += solver.stats());
    run.report(stats);
    ended.map(|()| Status::Answered)
}

/// Warns of any text after the final 0.
fn read_the_rest(reader: Cases, args: &Args, out: &mut Output) -> Result<(), Error> {
    // Someone who has typed the final 0 is done; a program may be waiting for the answers.
    out.flush()?;
    let from_stdin = args.file.as_ref().is_none_or(|file| file == Path::new("-"));
    if !(from_stdin && io::stdin().is_terminal()) {
        reader.finish()?.into_iter().for_each(output::warn);
    }
    Ok(())
}

fn deduce(
    board: &Board,
    solver: &mut Option<Solver<Pairing>>,
    run: &Run,
) -> Result<Option<Board>, Error> {
    run.check()?;
    let cover = board.cover();
    let solver = match solver {
        Some(solver) => {
            solver.reset(&cover);
            solver
        }
        None => {
            let solver = solver.insert(cover.solver());
            run.configure(solver);
            solver
        }
    };
    Ok(match solver.forced()?.finished().ok_or_else(Stop::cause)? {
        Deduction::Unsolvable => None,
        Deduction::Options(forced) => {
            Some(board.with(forced.into_iter().map(|option| *cover.value(option))))
        }
    })
}

fn emit_cover(
    reader: Cases,
    wanted: u64,
    form: emit::Form,
    flags: &EmitCaseFlags,
    out: &mut Output,
) -> Result<Status, Error> {
    let mut cases = 0;
    for case in reader {
        let case = case?;
        cases += 1;
        if cases == wanted {
            case.warnings().for_each(output::warn);
            match case.board {
                Ok(board) => emit::cover(out, form, &board.cover(), &[])?,
                Err(_) => emit::cover(out, form, &unsolvable(), &[])?,
            }
            return Ok(Status::Answered);
        }
    }
    Err(flags.no_such_case(cases))
}

/// Stands for a board that no encoding gives, so that every case has a cover with its count.
fn unsolvable() -> Problem {
    let mut builder = Problem::builder();
    builder.primary("unfit");
    builder.build().expect("one item is a valid problem")
}
