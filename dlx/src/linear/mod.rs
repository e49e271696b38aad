//! A residue as a 0-1 linear program, and the algorithms that work on one at the root of a search.
//!
//! But for the cuts of `presolve`, they take about linear time, and so suit problems that are too large
//! for the simplex of [`crate::filter`].

mod core;
mod greedy;
mod lagrangian;
mod network;
mod presolve;
mod program;
mod restriction;
mod shortest_paths;

pub(crate) use self::core::CoreProblem;
pub(crate) use greedy::greedy;
pub(crate) use lagrangian::{ExactBound, Volume};
pub(crate) use network::Network;
pub(crate) use presolve::{CutLoop, Presolved, SignedModel};
pub(crate) use program::Program;
