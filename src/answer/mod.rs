//! The answers to questions on a [`CoverFile`](crate::cover::CoverFile), in the file's own terms.
//!
//! Solutions and counts are written as text or as JSON Lines, and [`read_starts`] reads solutions
//! back. [`Explanation`] says why there is none. A [`Plan`] is a solution as tables.

mod conflict;
mod estimate;
mod plan;
mod print;
mod start;
mod why;

pub use conflict::Explanation;
pub use estimate::write_estimate;
pub use plan::{Change, Plan, TextTable, Total, plain_number};
pub use print::{
    Penalty, Priced, Proof, gap, write_cheapest, write_cost_count, write_count, write_option_count,
    write_options, write_solution,
};
pub use start::{Start, read_starts};
pub use why::{drop_needless, missing_options, rules_of, write_conflict};
