//! `dlx check`: whether someone's output for a judge problem is right.

use super::error::{Error, Status};
use super::input;
use super::output::{self, Output};
use super::stop::{self, Stop};
use crate::format::judge::submission::{Fault, Marks, Submission};
use crate::format::judge::{egyptian, pairs};
use crate::format::text::{Lines, quoted};
use crate::sudoku::{self, Grid, Shape};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Judge someone's output for Find the Pairs or Egyptian Squares, and name its first fault
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ./my-solver < squares.in | dlx check egyptian squares.in -")]
pub struct Args {
    /// The judge problem
    #[arg(value_enum)]
    problem: JudgeProblem,
    /// The judge's input, or - for standard input
    input: PathBuf,
    /// The output to judge, or - for standard input
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum JudgeProblem {
    Pairs,
    Egyptian,
}

/// Why the output was not accepted.
enum Halt {
    Rejected(Fault),
    Failed(Error),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Unreadable(error) => error.into(),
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
    let input = input::open(Some(&args.input), None)?;
    let output = input::open(Some(&args.output), None)?;
    let verdict = match args.problem {
        JudgeProblem::Pairs => check_pairs(input, output),
        JudgeProblem::Egyptian => check_egyptian(input, output),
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
fn check_pairs(input: Lines, output: Lines) -> Result<u64, Halt> {
    let mut reader = pairs::Reader::new(input);
    let mut submission = Submission::new(output, Marks::Words);
    let mut cases = 0;
    for case in reader.by_ref() {
        let case = case?;
        Stop::due(None).map_or(Ok(()), Err)?;
        case.warnings().for_each(output::warn);
        cases += 1;
        let name = format!("case {cases}");
        let answer = case.board.ok().and_then(|board| board.deduce());
        // Every board starts with -1 too, so mark by mark these two faults would be misplaced.
        let mistake = match answer {
            None if submission.is_at_row_of(case.size)? => Some("expected -1, as no board fits"),
            Some(_) if submission.is_at_paragraph(pairs::NO_BOARD)? => {
                Some("found -1, but a board fits")
            }
            _ => None,
        };
        if let Some(mistake) = mistake {
            return Err(submission.wrong_answer(format_args!("{name}: {mistake}")).into());
        }
        let mut text = Vec::new();
        pairs::write_answer(&mut text, answer.as_ref())?;
        let side = answer.map_or(0, |board| board.size());
        submission.expect(&name, &String::from_utf8_lossy(&text), side, |_, right, found| {
            (found == right).then_some(()).ok_or_else(|| expected(right, found))
        })?;
    }
    reader.finish()?.into_iter().for_each(output::warn);
    submission.finish()?;
    Ok(cases)
}

/// The number of squares, if all are right.
fn check_egyptian(input: Lines, output: Lines) -> Result<u64, Halt> {
    let mut submission = Submission::new(output, Marks::Characters);
    let mut solver = sudoku::Solver::new(Shape::CLASSIC);
    solver.engine().set_stop_flag(stop::flag());
    let mut cases = 0;
    for square in egyptian::Squares::new(input)? {
        let egyptian::Square { number, mut grid, .. } = square?;
        // Any solution will do: it shows the layout, and that there is one.
        let solution = solver.first(&grid)?;
        let mut text = Vec::new();
        egyptian::write_answer(&mut text, number, solution.as_ref())?;
        let (name, text) = (format!("square {number}"), String::from_utf8_lossy(&text));
        let side = solution.map_or(0, |solution| solution.shape().size());
        submission.expect(&name, &text, side, |cell, _, found| fill(&mut grid, cell, found))?;
        cases = number;
    }
    submission.finish()?;
    Ok(cases)
}

/// Writes a claimed digit into the grid, unless it breaks a rule.
fn fill(grid: &mut Grid, cell: usize, found: &str) -> Result<(), String> {
    let &[digit @ b'1'..=b'9'] = found.as_bytes() else {
        let denied = egyptian::NO_SOLUTION.starts_with(found) && cell == 0;
        let hint = if denied { "; the square has a solution" } else { "" };
        return Err(expected("a digit from 1 to 9", found) + hint);
    };
    let mut digits = grid.digits().to_vec();
    let given = std::mem::replace(&mut digits[cell], digit - b'0');
    if given != 0 && given != digits[cell] {
        return Err(expected(&format!("the given {given}"), found));
    }
    *grid = Grid::new(grid.shape(), digits).expect("only one digit has changed");
    grid.clash().map_or(Ok(()), |clash| Err(clash.to_string()))
}

fn expected(right: &str, found: &str) -> String {
    format!("expected {right}, found {}", quoted(found))
}
