//! `dlx check`: whether someone's output for a judge problem is right. `check_plan` does plans.

use super::error::{Error, Status};
use super::flags::EncodingFlag;
use super::input;
use super::output::{self, Output};
use super::stop::{self, Stop};
use dlx_puzzles::cover::Reader;
use dlx_puzzles::judge::{Rejection, Spacing, Submission, Tokens, egyptian, pairs};
use dlx_puzzles::sudoku::{self, Grid, Shape};
use dlx_puzzles::text::{Lines, quoted};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Give a plan's cost and broken rules, or judge someone's output for Find the Pairs or Egyptian Squares
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dlx check plan rota.toml plan.xlsx\n  ./my-solver < squares.in | dlx check egyptian squares.in -"
)]
pub struct Args {
    /// What is checked
    #[arg(value_enum)]
    problem: Subject,
    /// The rules file or the judge's input, or - for standard input
    input: PathBuf,
    /// The plan or the output to judge, or - for standard input
    output: PathBuf,
    /// Accept right answers however they are spaced and broken into lines
    #[arg(long)]
    ignore_spacing: bool,
    /// For an Egyptian square with no solution, expect one that changes the fewest givens (up to three)
    #[arg(long)]
    repair: bool,
    /// The plan's sheet, if it is a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// For a plan: names such as `Weld` and `weld` are different
    #[arg(long)]
    exact_names: bool,
    #[command(flatten)]
    text: EncodingFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    Plan,
    Pairs,
    Egyptian,
}

/// Why the output was not accepted.
enum Halt {
    Rejected(Rejection),
    Failed(Error),
}

impl From<Rejection> for Halt {
    fn from(fault: Rejection) -> Self {
        match fault {
            Rejection::Unreadable(error) => error.into(),
            fault => Self::Rejected(fault),
        }
    }
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    if [&args.input, &args.output].iter().all(|file| *file == Path::new("-")) {
        return Err(Error::message("INPUT and OUTPUT cannot both be standard input"));
    }
    if args.repair && !matches!(args.problem, Subject::Egyptian) {
        return Err(Error::message("--repair is for egyptian only"));
    }
    if (args.sheet.is_some() || args.exact_names) && !matches!(args.problem, Subject::Plan) {
        return Err(Error::message("--sheet and --exact-names are for plan only"));
    }
    let spacing = if args.ignore_spacing { Spacing::Ignored } else { Spacing::Exact };
    let input = input::open(Some(&args.input), args.text.encoding, None)?;
    let output = input::open(Some(&args.output), args.text.encoding, None)?;
    let verdict = match args.problem {
        Subject::Plan => {
            let reader = if args.exact_names { Reader::new().exact_names() } else { Reader::new() };
            return super::check_plan::run(
                input,
                output,
                args.sheet.as_deref(),
                args.text.encoding,
                &reader,
                out,
            );
        }
        Subject::Pairs => check_pairs(input, output, spacing),
        Subject::Egyptian => check_egyptian(input, output, spacing, args.repair),
    };
    let (line, status) = match verdict {
        Ok(1) => ("accepted: 1 case".to_owned(), Status::Answered),
        Ok(cases) => (format!("accepted: {cases} cases"), Status::Answered),
        Err(Halt::Rejected(fault)) => (fault.to_string(), Status::NoSolution),
        Err(Halt::Failed(error)) => return Err(error),
    };
    writeln!(out, "{line}")?;
    Ok(status)
}

/// The number of cases, if all are right.
fn check_pairs(input: Lines, output: Lines, spacing: Spacing) -> Result<u64, Halt> {
    let mut reader = pairs::Cases::new(input);
    let mut submission = Submission::new(output, Tokens::Words, spacing);
    let mut cases = 0;
    // A fault that shows only in the layout. If spacing is ignored, it is reported only when a
    // wrong mark follows.
    let mut suspected = None;
    for case in reader.by_ref() {
        let case = case?;
        Stop::due(None).map_or(Ok(()), Err)?;
        case.warnings().for_each(output::warn);
        cases += 1;
        let name = format!("case {cases}");
        let answer = case.board.ok().and_then(|board| board.deduce());
        // A board also starts with -1, so comparing mark by mark would report these two faults at
        // the wrong place.
        let mistake = match answer {
            None if submission.is_at_row_of(case.size)? => Some("expected -1, as no board fits"),
            Some(_) if submission.is_at_paragraph(pairs::NO_BOARD)? => {
                Some("found -1, but a board fits")
            }
            _ => None,
        };
        let fault = mistake.map(|it| submission.wrong_answer(format_args!("{name}: {it}")));
        match fault {
            Some(fault) if spacing == Spacing::Exact => return Err(fault.into()),
            fault => suspected = suspected.or(fault),
        }
        let mut text = Vec::new();
        pairs::write_answer(&mut text, answer.as_ref())?;
        let side = answer.map_or(0, |board| board.size());
        let judge = |_, right: &str, found: &str| {
            (found == right).then_some(()).ok_or_else(|| expected(right, found))
        };
        let verdict = submission.expect(&name, &String::from_utf8_lossy(&text), side, judge);
        verdict.map_err(|fault| suspected.take().unwrap_or(fault))?;
        // A whole board that is right shows that the output is still in step.
        if side > 0 {
            suspected = None;
        }
    }
    reader.finish()?.into_iter().for_each(output::warn);
    submission.finish().map_err(|fault| suspected.unwrap_or(fault))?;
    Ok(cases)
}

/// The number of squares, if all are right.
fn check_egyptian(
    input: Lines,
    output: Lines,
    spacing: Spacing,
    repair: bool,
) -> Result<u64, Halt> {
    let mut submission = Submission::new(output, Tokens::Characters, spacing);
    let mut solver = sudoku::Solver::new(Shape::CLASSIC);
    solver.engine().set_stop_flag(stop::flag());
    let mut cases = 0;
    for square in egyptian::Squares::new(input)? {
        let egyptian::Square { number, grid, .. } = square?;
        // Any solution will do: it shows the layout, that there is one, and the changes it takes.
        let (solution, changes) = super::egyptian::solve(&mut solver, &grid, repair)?;
        let mut text = Vec::new();
        egyptian::write_answer(&mut text, number, solution.as_ref())?;
        let name = format!("square {number}");
        let text = String::from_utf8_lossy(&text);
        let side = solution.as_ref().map_or(0, |solution| solution.shape().size());
        let mut claim = Claim::new(&grid, changes.len());
        match submission.expect(&name, &text, side, |cell, _, found| claim.fill(cell, found)) {
            Err(Rejection::Answer(fault)) if solution.is_none() => {
                let why = super::egyptian::why_unsolvable(&grid, repair);
                Err(Rejection::Answer(fault.and(format_args!("the square has {why}"))))
            }
            verdict => verdict,
        }?;
        cases = number;
    }
    submission.finish()?;
    Ok(cases)
}

/// Someone's solution of a square, as far as it has been read.
struct Claim<'a> {
    square: &'a Grid,
    /// The digits so far, and the later givens if none of them may change.
    digits: Vec<u8>,
    changes: usize,
    most_changes: usize,
}

impl<'a> Claim<'a> {
    fn new(square: &'a Grid, most_changes: usize) -> Self {
        let mut digits = square.digits().to_vec();
        if most_changes > 0 {
            digits.fill(0);
        }
        Self { square, digits, changes: 0, most_changes }
    }

    /// Takes the next digit, unless it breaks a rule.
    fn fill(&mut self, cell: usize, found: &str) -> Result<(), String> {
        let &[digit @ b'1'..=b'9'] = found.as_bytes() else {
            let denied = egyptian::NO_SOLUTION.starts_with(found) && cell == 0;
            let hint = match self.most_changes {
                _ if !denied => "",
                0 => "; the square has a solution",
                _ => "; the square can be repaired",
            };
            return Err(expected("a digit from 1 to 9", found) + hint);
        };
        self.digits[cell] = digit - b'0';
        let given = self.square.digits()[cell];
        self.changes += usize::from(given != 0 && given != self.digits[cell]);
        if self.changes > self.most_changes {
            let fault = expected(&format!("the given {given}"), found);
            return Err(match self.most_changes {
                0 => fault,
                most => format!("{fault}; a repair need change only {most} of the givens"),
            });
        }
        let grid = Grid::new(Shape::CLASSIC, &*self.digits).expect("only one digit has changed");
        grid.clash().map_or(Ok(()), |clash| Err(clash.to_string()))
    }
}

fn expected(right: &str, found: &str) -> String {
    format!("expected {right}, found {}", quoted(found))
}
