//! `dlx generate`: new puzzles, and input files for the judge problems.

mod egyptian;
mod pairs;
mod sudoku;

use super::error::{Error, Status};
use super::output::{self, Output};
use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const AFTER_HELP: &str = "\
Example:
  dlx generate sudoku -n 10 --symmetry half-turn
  dlx generate pairs -n 100 --seed 1 > boards.in
  dlx generate egyptian > squares.in";

/// Make new puzzles, or an input file for a judge problem
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    Sudoku(Box<sudoku::Args>),
    Pairs(pairs::Args),
    Egyptian(egyptian::Args),
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    match &args.what {
        What::Sudoku(args) => sudoku::run(args, out),
        What::Pairs(args) => pairs::run(args, out),
        What::Egyptian(args) => egyptian::run(args, out),
    }
}

/// The flags of every generator. Each has defaults of its own, and gives them in its help.
#[derive(clap::Args)]
struct BatchFlags {
    /// How many to make
    #[arg(short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// The rows, and the columns, of each
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The same seed gives the same output [default: a new one, named on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl BatchFlags {
    /// The seed that was given, or else a new one, which the user is told. So ask only once.
    fn seed(&self) -> Seed {
        Seed(self.seed.unwrap_or_else(|| {
            let seed = fastrand::u32(..).into();
            output::note(format_args!("--seed {seed} makes these again"));
            seed
        }))
    }
}

/// Where all the chance in a batch comes from.
#[derive(Clone, Copy)]
struct Seed(u64);

impl Seed {
    /// The random numbers of one case. They depend on no other case, so neither the threads nor
    /// the length of the batch change them.
    fn rng(self, case: u32) -> Rng {
        Rng::with_seed(xxh3_64_with_seed(&case.to_le_bytes(), self.0))
    }
}
