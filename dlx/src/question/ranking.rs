//! The few cheapest solutions, and the rule by which a solution enters them.
//!
//! Every method reports its solutions as a [`Ranking`], whatever the question. So these types come
//! before the `Question` trait, which `cheapest.rs` implements for [`Cheapest`].

use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::plan::Plan;
use crate::problem::{Matrix, OptionId};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The cheapest solutions so far, with their costs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranking {
    pub(super) solutions: BTreeSet<(u64, Vec<OptionId>)>,
    /// The total number of options in them, for estimating memory.
    pub(super) options: usize,
    entrants: u64,
}

impl Ranking {
    /// The cheapest first.
    pub fn solutions(&self) -> impl Iterator<Item = &[OptionId]> {
        self.solutions.iter().map(|(_, options)| &options[..])
    }

    /// The solutions of both, the cheapest first. Each one's options must be sorted.
    pub fn union<'r>(&'r self, other: &'r Self) -> impl Iterator<Item = &'r [OptionId]> {
        self.solutions.union(&other.solutions).map(|(_, options)| &options[..])
    }

    /// How many solutions have ever entered the ranking.
    pub fn entrants(&self) -> u64 {
        self.entrants
    }

    /// Keeps only the solutions that cost less than the cutoff.
    pub fn below(mut self, cutoff: Cutoff) -> Self {
        while self.solutions.last().is_some_and(|(cost, _)| Cutoff::from(*cost) >= cutoff) {
            self.options -= self.solutions.pop_last().map_or(0, |(_, options)| options.len());
        }
        self
    }

    /// A ranking of these solutions, with costs of 0 until [`Cheapest::price`] works them out.
    pub fn without_costs(solutions: Vec<Vec<OptionId>>) -> Self {
        Self {
            solutions: solutions.into_iter().map(|options| (0, options)).collect(),
            ..Self::default()
        }
    }
}

/// The question of the `top` cheapest solutions.
#[derive(Clone)]
pub(crate) struct Cheapest {
    pub(super) matrix: Arc<Matrix>,
    /// How many solutions are wanted.
    pub(super) top: usize,
    pub(super) has_costs: bool,
    /// Whether rankings are small enough to multiply and to keep in the memo.
    pub(super) multiplies: bool,
    /// If set, solutions are stored in the memo with this stamp, and those with another are
    /// ignored.
    pub(super) stamp: Option<u64>,
}

impl Cheapest {
    pub fn new(plan: &Plan, top: usize) -> Self {
        // A search cannot pause within a product, so the rankings must not be too large.
        let multiplies =
            top == 1 || top.saturating_mul(plan.most_taken) <= plan.tuning.largest_product;
        Self { matrix: Arc::clone(&plan.matrix), top, has_costs: true, multiplies, stamp: None }
    }

    /// Is there any solution?
    pub fn any(plan: &Plan) -> Self {
        Self { has_costs: false, ..Self::new(plan, 1) }
    }

    /// Is there any solution? This uses only the dead ends that searches with another stamp have
    /// left in the memo. Their solutions of parts would make the new solution resemble the old
    /// ones.
    pub fn any_fresh(plan: &Plan, stamp: u64) -> Self {
        Self { stamp: Some(stamp), ..Self::any(plan) }
    }

    pub fn top(&self) -> usize {
        self.top
    }

    /// Works out the costs of a ranking that was made by [`Ranking::without_costs`].
    pub fn fill_costs(&self, ranking: &mut Ranking) {
        for (_, options) in std::mem::take(ranking).solutions {
            self.enter(ranking, self.cost(&options), || options);
        }
    }

    #[inline]
    pub(super) fn cost(&self, options: &[OptionId]) -> u64 {
        if self.has_costs { self.matrix.total_cost(options) } else { 0 }
    }
    /// The cost that a solution must beat to enter the ranking.
    #[inline]
    pub(super) fn entry_cutoff(&self, ranking: &Ranking) -> Cutoff {
        match ranking.solutions.len() < self.top {
            true => NO_CUTOFF,
            false => ranking.solutions.last().map_or(0, |worst| worst.0.into()),
        }
    }

    /// Adds a solution if it is cheap enough, and returns whether it was. `options` is called only
    /// then.
    pub(super) fn enter(
        &self,
        ranking: &mut Ranking,
        cost: u64,
        options: impl FnOnce() -> Vec<OptionId>,
    ) -> bool {
        if Cutoff::from(cost) >= self.entry_cutoff(ranking) {
            return false;
        }
        let options = options();
        let length = options.len();
        if ranking.solutions.insert((cost, options)) {
            ranking.options += length;
            ranking.entrants += 1;
        }
        if ranking.solutions.len() > self.top {
            ranking.options -= ranking.solutions.pop_last().map_or(0, |(_, options)| options.len());
        }
        true
    }
}
