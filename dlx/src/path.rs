//! A subproblem, as the changes that lead to it from the whole problem.
//!
//! Subproblems of one search share the changes that they have in common. So thousands of them take
//! little more memory than one, and a search gets from one to the next by undoing a few changes.

use crate::problem::{ItemId, OptionId};
use hashbrown::HashSet;
use std::sync::Arc;

/// One step of a path. Its three lists are applied in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Change {
    pub ruled_out: Vec<OptionId>,
    pub taken: Vec<OptionId>,
    /// The items of independent parts that are answered elsewhere. They are left out, with their
    /// options.
    pub settled: Vec<ItemId>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.ruled_out.is_empty() && self.taken.is_empty() && self.settled.is_empty()
    }

    pub fn taking(taken: Vec<OptionId>) -> Self {
        Self { taken, ..Self::default() }
    }

    pub fn ruling_out(ruled_out: Vec<OptionId>) -> Self {
        Self { ruled_out, ..Self::default() }
    }

    pub fn settling(settled: Vec<ItemId>) -> Self {
        Self { settled, ..Self::default() }
    }
}

/// A persistent linked list of changes, so cloning is cheap. The default is the whole problem.
#[derive(Clone, Default)]
pub(crate) struct Path(Option<Arc<PathStep>>);

struct PathStep {
    before: Path,
    change: Change,
    len: usize,
}

impl Path {
    /// This path with one more change, unless that changes nothing.
    pub fn then(&self, change: Change) -> Self {
        if change.is_empty() {
            return self.clone();
        }
        Self(Some(Arc::new(PathStep { before: self.clone(), change, len: self.len() + 1 })))
    }

    /// The number of changes.
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |step| step.len)
    }

    /// The path before the last change, and that change.
    pub fn split_last(&self) -> Option<(&Self, &Change)> {
        self.0.as_ref().map(|step| (&step.before, &step.change))
    }

    /// The changes, the last first.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        std::iter::successors(self.split_last(), |(before, _)| before.split_last()).map(|it| it.1)
    }

    /// Whether a solution of the whole problem is one of this subproblem's.
    pub fn allows(&self, solution: &HashSet<OptionId>) -> bool {
        self.changes().all(|change| {
            change.taken.iter().all(|it| solution.contains(it))
                && !change.ruled_out.iter().any(|it| solution.contains(it))
        })
    }

    /// A number that clones of this path share, and that no other living path has.
    pub fn identity(&self) -> usize {
        self.0.as_ref().map_or(0, |step| Arc::as_ptr(step).addr())
    }

    /// The longest prefix that this path shares with another, by identity and not by content.
    pub fn common_start<'p>(&'p self, other: &'p Self) -> &'p Self {
        let mut one = self;
        let mut other = other;
        while one.identity() != other.identity() {
            let longer = if one.len() >= other.len() { &mut one } else { &mut other };
            *longer = longer.split_last().expect("only the whole problem has no change").0;
        }
        one
    }
}

/// Drops a path in a loop, since recursion would overflow the stack on a long one.
impl Drop for PathStep {
    fn drop(&mut self) {
        let mut before = self.before.0.take();
        while let Some(mut step) = before.and_then(Arc::into_inner) {
            before = step.before.0.take();
        }
    }
}
