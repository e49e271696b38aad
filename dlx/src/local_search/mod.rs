//! Primal heuristics, which look for a first or a cheaper solution and prove nothing.
//!
//! The [`Model`] restates a residue as 0-1 variables and rows that bound their sums. Two heuristics
//! work on it:
//!
//! - local search with constraint weighting ([`Walk`]), which changes a variable or two at a time
//!   and passes through assignments that break rules;
//! - large neighbourhood search (LNS), which frees many variables of a solution and gives that
//!   [`Neighbourhood`] to the engine to solve exactly.

mod blocks;
mod destroy;
mod model;
mod neighbourhood;
mod row;
mod scores;
mod sparse_set;
mod walk;

pub(crate) use blocks::BlockSearch;
pub(crate) use destroy::{DestroyOperator, Destroyer};
pub(crate) use model::Model;
pub(crate) use neighbourhood::{Incumbent, Neighbourhood};
pub(crate) use walk::Walk;
