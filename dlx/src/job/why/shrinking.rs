//! Deletion-based extraction of a minimal unsatisfiable subset (MUS; Chinneck and Dravnieks, 1991).
//!
//! A rule is dropped for good if the rest still have no solution. Otherwise it is *needed*, and
//! stays needed as others go, so it is never tried again.
//!
//! Ours drops rules in blocks, which double after a success and halve after a failure. So a
//! conflict of k items among n takes about k log(n / k) checks. Each check has a limit on its
//! effort, and one that reaches it is put off to a later round with a higher limit.

use super::conflict::{Argument, Conflict};
use super::rotation;
use super::rules::Rules;
use crate::problem::{ItemId, OptionId};
use hashbrown::HashSet;

/// A check that runs out of effort gets this many times as much in the next round.
const PATIENCE_GROWTH: u64 = 4;

/// Rules that have no solution, and perhaps the reason.
pub(super) struct Proof {
    pub rules: Rules,
    pub argument: Option<Argument>,
}

pub(super) struct Shrinking {
    /// The smallest set of rules so far that is known to have no solution.
    pub rules: Rules,
    /// A proof of that which a person can check, if one is known.
    argument: Option<Argument>,
    /// The caller's ids of the rules that are not known to be needed, the next to try last.
    untried: Vec<ItemId>,
    /// Those whose check has run out of effort in this round.
    undecided: Vec<ItemId>,
    /// How many rules the next candidate drops.
    block: usize,
    /// The effort that one check may take.
    pub patience: u64,
}

impl Shrinking {
    /// The items are tried in this order, the last first.
    pub fn new(rules: Rules, order: &[ItemId], patience: u64) -> Self {
        let untried: Vec<_> =
            order.iter().copied().filter(|&it| rules.find(it).is_some()).collect();
        let block = untried.len();
        Self { rules, argument: None, untried, undecided: Vec::new(), block, patience }
    }

    pub fn conflict(&self) -> Conflict {
        Conflict { items: self.rules.items.clone(), argument: self.argument.clone() }
    }

    /// The rules without the next block, or `None` once they are minimal.
    pub fn next_candidate(&mut self) -> Option<Rules> {
        if self.untried.is_empty() {
            self.untried = self.undecided.drain(..).rev().collect();
            self.patience = self.patience.saturating_mul(PATIENCE_GROWTH);
        }
        self.block = self.block.min(self.untried.len() / 2).max(1);
        let kept = self.untried.len().checked_sub(self.block)?;
        Some(self.rules.without(&self.untried[kept..]))
    }

    /// Continues with a subset of the rules that has no solution either.
    pub fn narrow(&mut self, Proof { rules, argument }: Proof) {
        let is_kept = |item: &ItemId| rules.find(*item).is_some();
        self.untried.retain(is_kept);
        self.undecided.retain(is_kept);
        let holds = |old: &Argument| old.items().all(|item| is_kept(&item));
        self.argument = argument.or(self.argument.take().filter(holds));
        self.rules = rules;
        self.block *= 2;
    }

    /// Notes that the candidate has this solution. Model rotation finds rules that it shows to be
    /// needed.
    pub fn note_solution(&mut self, candidate: &Rules, solution: &[OptionId]) {
        let options = solution.iter().map(|option| candidate.options[option.index()]);
        let needed = rotation::needed_items(&self.rules.matrix, options);
        let needed: HashSet<_> = needed.iter().map(|item| self.rules.items[item.index()]).collect();
        debug_assert!(self.block > 1 || self.untried.last().is_some_and(|it| needed.contains(it)));
        self.untried.retain(|item| !needed.contains(item));
        self.undecided.retain(|item| !needed.contains(item));
        self.block /= 2;
    }

    /// The candidate's check has run out of effort.
    pub fn note_undecided(&mut self) {
        if self.block == 1 {
            self.undecided.extend(self.untried.pop());
        }
        self.block /= 2;
    }
}
