//! Which are the solutions? The search pauses at each, so the value says only if there was any.

use super::cheapest::{ANY_TAG, NO_SOLUTION};
use super::interface::{Kind, Question};
use crate::cutoff::Cutoff;
use crate::problem::OptionId;

#[derive(Clone, Copy)]
pub(crate) struct Listing;

impl Question for Listing {
    type Value = bool;

    const KIND: Kind = Kind::List;

    fn multiplies(&self) -> bool {
        false
    }

    fn one(&self) -> bool {
        true
    }

    fn is_zero(&self, value: &bool) -> bool {
        !value
    }

    #[inline(always)]
    fn add_solution(&self, sum: &mut bool, _: [&[OptionId]; 2]) -> u64 {
        *sum = true;
        0
    }

    fn add(&self, sum: &mut bool, _: &[OptionId], value: bool) {
        *sum |= value;
    }

    fn multiply(&self, one: &bool, other: &bool) -> bool {
        *one && *other
    }

    /// The memo holds only dead residues for a listing, and shares them with the search for any
    /// solution.
    fn tag(&self) -> u64 {
        ANY_TAG
    }

    fn write(&self, value: &bool, _: Cutoff, words: &mut Vec<u64>) -> bool {
        words.extend(NO_SOLUTION);
        !value
    }

    fn read(&self, words: &[u64], _: Cutoff) -> Option<bool> {
        (words == NO_SOLUTION).then_some(false)
    }
}
