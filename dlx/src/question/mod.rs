//! Questions: what is wanted of a problem, as a value with a sum over branches and a product over
//! parts.
//!
//! This is the semiring view of algebraic model counting (Kimmig, Van den Broeck and De Raedt,
//! 2017), with a cutoff added for pruning. Counting, optimising, listing and building a decision
//! diagram differ only in their values, so the [`Evaluator`] implements the memo and the parts once
//! for all of them.

mod cheapest;
mod counting;
mod evaluator;
mod interface;
mod listing;
mod ranking;
mod recording;

pub(crate) use counting::Counting;
pub(crate) use evaluator::{Evaluator, MemoUse, Subtotal};
pub(crate) use interface::{Kind, Question};
pub(crate) use listing::Listing;
pub(crate) use ranking::{Cheapest, Ranking};
pub(crate) use recording::Recording;
