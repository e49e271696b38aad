//! A residue as a 0-1 linear program, and the algorithms that work on one in about linear time.
//!
//! They are for problems that are too large for the simplex of [`crate::filter`].

mod core;
mod greedy;
mod lagrangian;
mod network;
mod program;
mod shortest_paths;

pub(crate) use self::core::CoreProblem;
pub(crate) use greedy::greedy;
pub(crate) use lagrangian::{ExactBound, Volume};
pub(crate) use network::Network;
pub(crate) use program::Program;
