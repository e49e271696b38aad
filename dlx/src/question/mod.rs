//! Questions: what is wanted of a problem, as a value with a sum over ways and a product over parts.

mod cheapest;
mod counting;
mod evaluator;
mod interface;
mod listing;
mod ranking;
mod recording;

pub(crate) use counting::Counting;
pub(crate) use evaluator::{Account, Evaluator, Memory};
pub(crate) use interface::{Kind, Question};
pub(crate) use listing::Listing;
pub(crate) use ranking::{Cheapest, Ranking};
pub(crate) use recording::Recording;
