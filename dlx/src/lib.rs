//! An exact-cover engine: Algorithm X with colours, multiplicities, costs and exact counts.
//!
//! A problem has *items* and *options*; an option is a set of items. A solution is a set of options
//! that covers each primary item exactly once, and each secondary item at most once.
//!
//! ```
//! use dlx::Problem;
//!
//! let mut builder = Problem::builder();
//! let [a, b, c] = ["a", "b", "c"].map(|name| builder.primary(name));
//! let room = builder.secondary("room");
//! let red = builder.colour("red");
//! let ab = builder.option().items([a, b]).coloured(room, red).cost(3).add()?;
//! builder.option().items([b, c]).add()?;
//! let just_c = builder.option().items([c]).coloured(room, red).add()?;
//! let problem = builder.build()?;
//!
//! for solution in problem.solutions() {
//!     assert_eq!(solution.options(), [ab, just_c]);
//! }
//! assert_eq!(problem.count(), 1u8.into());
//! assert_eq!(problem.best().unwrap().cost(), 3);
//! # Ok::<(), dlx::BuildError>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | let options share an item when they agree about it | [`OptionBuilder::coloured`] |
//! | cover an item several times, or optionally | [`Builder::primary_times`] |
//! | get your own values back from a solution | [`Builder::option_for`], [`Solution::values`] |
//! | list, count, optimise or deduce | [`Problem::solutions`], [`Problem::count`], [`Problem::best`], [`Problem::forced`] |
//! | use negative or decimal costs, or maximise | [`Objective`] |
//! | count by option or by cost, or draw at random | [`Solver::count_by_option`], [`Solver::count_by_cost`], [`Solver::sample`] |
//! | learn why there is no solution | [`Solver::why`] |
//! | fix options, set limits, use threads, save and resume | [`Solver`] |
//!
//! Counts, costs, deductions and the set of solutions are promised. The order of solutions, and the
//! choice among equally cheap ones, may change with the CPU, the threads and the release; a run on
//! one thread is repeatable.
//!
//! # Features
//! - `parallel`: `Solver::set_threads`, on rayon.
//! - `serde`: `Serialize` and `Deserialize` for [`Checkpoint`].
//!
//! The minimum Rust version is 1.89.

// The layers, the lowest first. A module imports only from those that come before it.
mod adjacency;
mod binomial;
mod bitset;
mod count;
mod credit;
mod cutoff;
mod forecast;
mod lock;
mod problem;
mod tuning;

mod solution;

mod outcome;
mod path;
mod plan;

mod diagram;

mod kernel;

mod cdcl;
mod filter;
mod frontier;
mod linear;
mod local_search;
mod memo;
mod parity;

mod branching;

mod search;

mod question;

mod snapshot;

mod schedule;

mod shard;

mod checkpoint;

mod job;

mod solver;

mod shortcuts;

mod objective;

#[cfg(test)]
mod tests;

pub use checkpoint::{Checkpoint, ResumeError};
pub use job::{Approximation, Conflict, Difficulty, Estimate, Observer, Parity, Shortage, Unknown};
pub use kernel::Kernel;
/// The type of exact counts, from the `num-bigint` crate.
pub use num_bigint::BigUint;
pub use objective::{Objective, Sense};
pub use outcome::{Deduction, Gap, Outcome, Progress, SearchError, Stats, Step};
pub use problem::{
    Breach, BuildError, Builder, ColourId, ItemId, ItemKind, OptionBuilder, OptionId, Penalties,
    Problem,
};
/// The type of exact decimal costs, from the `rust_decimal` crate.
pub use rust_decimal::Decimal;
pub use shard::Shard;
pub use shortcuts::Solutions;
pub use solution::Solution;
pub use solver::Solver;
pub use tuning::Usage;
