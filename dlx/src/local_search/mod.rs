//! Moving from one solution to a cheaper one, without a proof.
//!
//! The [`Model`] restates a residue as variables and sums. A [`Walk`] changes one variable at a time,
//! through states that may break rules. A [`Neighbourhood`] frees many, for the engine to solve exactly.

mod choosing;
mod model;
mod neighbourhood;
mod row;
mod scores;
mod set;
mod walk;

pub(crate) use choosing::{Chooser, Way};
pub(crate) use model::Model;
pub(crate) use neighbourhood::{Incumbent, Neighbourhood};
pub(crate) use walk::Walk;
