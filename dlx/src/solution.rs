//! One solution, with the way back to the caller's own values.

use crate::bitset;
use crate::problem::{Breach, OptionId, Problem};
use std::fmt;

/// A set of options that covers every item as it should.
pub struct Solution<V = ()> {
    problem: Problem<V>,
    options: Vec<OptionId>,
}

impl<V> Solution<V> {
    pub(crate) fn new(problem: &Problem<V>, options: &[OptionId]) -> Self {
        let mut solution = Self { problem: problem.clone(), options: Vec::new() };
        solution.set(options);
        solution
    }

    pub(crate) fn set(&mut self, options: &[OptionId]) {
        const SMALL_PROBLEM_WORDS: usize = 16;
        self.options.clear();
        let own = self.problem.matrix.option_count();
        // The search's fines are numbered after the problem's own options.
        let options = options.iter().filter(|option| option.index() < own);
        if own <= 64 * SMALL_PROBLEM_WORDS {
            // Sorting through a bitset has no branches to mispredict.
            let mut set = [0; SMALL_PROBLEM_WORDS];
            let mut count = 0;
            for option in options {
                bitset::insert(&mut set, option.index());
                count += 1;
            }
            self.options.resize(count, OptionId(0));
            let mut places = self.options.iter_mut();
            bitset::for_each(set, |option| {
                *places.next().expect("each option has a place") = OptionId(option as u32);
            });
        } else {
            self.options.extend(options);
            self.options.sort_unstable();
        }
    }

    pub(crate) fn problem(&self) -> &Problem<V> {
        &self.problem
    }

    /// Its options by rising id, those of [`Solver::assume`](crate::Solver::assume) included.
    pub fn options(&self) -> &[OptionId] {
        &self.options
    }

    /// The values that its options carry, in the same order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + ExactSizeIterator {
        self.options.iter().map(|&option| self.problem.value(option))
    }

    /// The sum of its options' costs and its penalties. If the problem has no costs, that is the number of its options.
    pub fn cost(&self) -> u64 {
        self.problem.matrix.total_cost(&self.options) + self.problem.matrix.penalty(&self.options)
    }

    /// The soft rules that it breaks, by rising item.
    pub fn breaches(&self) -> Vec<Breach> {
        self.problem.matrix.breaches(&self.options)
    }
}

impl<V> Clone for Solution<V> {
    fn clone(&self) -> Self {
        Self { problem: self.problem.clone(), options: self.options.clone() }
    }
}

/// Solutions are equal when their options are.
impl<V> PartialEq for Solution<V> {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
    }
}

impl<V> Eq for Solution<V> {}

impl<V> fmt::Debug for Solution<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.options).finish()
    }
}
