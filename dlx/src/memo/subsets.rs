//! Keys of one word, for problems with few items and very many options.
//!
//! While a search only takes options, its residue depends on nothing but how often each item has
//! been covered. With few items those numbers fit in one word, to which each option adds a constant.
//! So the memo can be asked about a way before the kernel does any work on it, and the search
//! becomes a dynamic programme over the sets of items.

use crate::plan::Plan;
use crate::problem::OptionId;
use crate::tuning::Technique;

pub(crate) struct Subsets {
    /// What each option adds to the word.
    addends: Vec<u64>,
}

impl Subsets {
    /// `None` unless the problem is of that kind.
    pub fn new(plan: &Plan) -> Option<Self> {
        let matrix = &*plan.matrix;
        if matrix.item_count() > 64
            || !matrix.tints.is_empty()
            || plan.has_scales
            || matrix.option_count() < plan.tuning.subsets_options_an_item * matrix.item_count()
            || !plan.tuning.allows(Technique::Subsets)
        {
            return None;
        }
        // The word does not say which options were taken, so each must rule itself out by an item.
        if !matrix
            .options()
            .all(|option| matrix.items_of(option).any(|it| matrix.bounds(it).1 <= 1))
        {
            return None;
        }
        let mut shifts = vec![0];
        for item in matrix.items() {
            let most = matrix.bounds(item).1.min(plan.most_taken as u32).max(1);
            shifts.push(shifts[item.index()] + most.ilog2() + 1);
        }
        if shifts[matrix.item_count()] > u64::BITS {
            return None;
        }
        let addend = |option| matrix.items_of(option).map(|item| 1 << shifts[item.index()]).sum();
        Some(Self { addends: matrix.options().map(addend).collect() })
    }

    /// The word after these options have been taken.
    #[inline]
    pub fn after(&self, word: u64, options: &[OptionId]) -> u64 {
        options.iter().fold(word, |word, option| word + self.addends[option.index()])
    }
}
