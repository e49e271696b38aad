//! `dlx generate egyptian`: squares on which to test a program for Egyptian Squares.
//!
//! Each keeps the contest's promises: a solution, and four givens in every row, column and box.
//! The engine is asked only questions that have one answer, so a seed means the same on any machine.

use super::BatchFlags;
use crate::cli::error::{Error, Status};
use crate::cli::output::Output;
use crate::cli::stop::{self, Stop};
use dlx_puzzles::judge::egyptian;
use dlx_puzzles::sudoku::{Grid, Shape, Solver, Unanswered};
use fastrand::Rng;

const DEFAULT_COUNT: u32 = 10;
const SIZE: usize = 9;
const FEWEST_GIVENS: u8 = 4;

const AFTER_HELP: &str = "\
Without -n there are 10 squares. The only size is 9. Each square has a solution, and at least four
givens in every row, column and box, as the contest promises.

Example:
  dlx generate egyptian --seed 1 > squares.in
  ./my-solver < squares.in | dlx check egyptian squares.in -";

/// An input file for Egyptian Squares, with its hard cases
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    batch: BatchFlags,
}

#[derive(Clone, Copy)]
enum SquareKind {
    /// Exactly four givens in each row, column and box.
    Sparsest,
    /// Five digits appear nowhere. They can be exchanged, so a program has to guess.
    Ambiguous,
    /// A sparsest square, with givens added until it has one solution.
    Unique,
    /// Nothing is left to fill in.
    Full,
}

const KINDS: [SquareKind; 10] = {
    use SquareKind::*;
    [Sparsest, Ambiguous, Unique, Full, Unique, Sparsest, Unique, Ambiguous, Unique, Sparsest]
};

pub fn run(Args { batch }: &Args, out: &mut Output) -> Result<Status, Error> {
    if let Some(size) = batch.size.filter(|&size| size != SIZE) {
        return Err(Error::message(format_args!(
            "--size: an Egyptian square has {SIZE} rows, not {size}"
        )));
    }
    let count = batch.count.unwrap_or(DEFAULT_COUNT);
    let seed = batch.seed();
    let mut solver = Solver::new(Shape::CLASSIC);
    solver.engine().set_stop_flag(stop::flag());
    egyptian::write_count(out, count.into())?;
    for (case, &kind) in (0..count).zip(KINDS.iter().cycle()) {
        Stop::due(None).map_or(Ok(()), Err)?;
        egyptian::write_square(out, &square(kind, &mut solver, &mut seed.rng(case))?)?;
    }
    Ok(Status::Answered)
}

fn square(kind: SquareKind, solver: &mut Solver, rng: &mut Rng) -> Result<Grid, Unanswered> {
    let solution = full_square(solver, rng)?;
    // The cells of any four digits of a full square are four in each row, column and box.
    let pattern = match kind {
        SquareKind::Full => return Ok(grid(&solution)),
        SquareKind::Ambiguous => solution.clone(),
        SquareKind::Sparsest | SquareKind::Unique => full_square(solver, rng)?,
    };
    let shown = &shuffled(1..=SIZE as u8, rng)[..FEWEST_GIVENS.into()];
    let given = |(&digit, mark)| if shown.contains(mark) { digit } else { 0 };
    let mut givens: Vec<_> = solution.iter().zip(&pattern).map(given).collect();
    if let SquareKind::Unique = kind {
        let mut cells = shuffled(0..SIZE * SIZE, rng).into_iter();
        while let Some(settled) = solver.deduce(&grid(&givens))?
            && let Some(cell) = cells.find(|&cell| settled.digits()[cell] == 0)
        {
            givens[cell] = solution[cell];
        }
    }
    Ok(grid(&givens))
}

/// Gives each cell in turn a random one of the digits that leave the square a solution.
fn full_square(solver: &mut Solver, rng: &mut Rng) -> Result<Vec<u8>, Unanswered> {
    let mut digits = vec![0; SIZE * SIZE];
    for cell in 0..digits.len() {
        for digit in shuffled(1..=SIZE as u8, rng) {
            digits[cell] = digit;
            if solver.count_up_to(&grid(&digits), 1)? == 1 {
                break;
            }
        }
    }
    Ok(digits)
}

fn shuffled<T>(values: impl Iterator<Item = T>, rng: &mut Rng) -> Vec<T> {
    let mut values: Vec<_> = values.collect();
    rng.shuffle(&mut values);
    values
}

fn grid(digits: &[u8]) -> Grid {
    Grid::new(Shape::CLASSIC, digits).expect("there are 81 digits")
}
