//! Judging a strategy by trying it.
//!
//! A [`RandomPath`] is Knuth's estimator of the size of a search tree (1975): each node on the path
//! stands for the product of the numbers of branches above it.

use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::problem::OptionId;
use crate::schedule::limits::Limits;
use crate::search::{Goal, Pause, Search, Strategy};
use bumpalo::Bump;
use std::ops::ControlFlow;

/// The goal of a trial search. It counts solutions, with neither the memo nor parts.
#[derive(Default)]
pub(in crate::schedule) struct Leaves {
    pub solutions: u64,
}

impl Goal for Leaves {
    fn solved(&mut self, _: &mut Residue<'_>, _: usize, _: &[OptionId]) -> ControlFlow<()> {
        self.solutions += 1;
        ControlFlow::Continue(())
    }
}

/// One random path, and what it says of the whole tree.
pub(in crate::schedule) struct RandomPath {
    pub solutions: f64,
    pub nodes: f64,
    pub effort: f64,
    /// How many nodes the next one stands for.
    pub weight: f64,
    /// Once the engine's effort passes this, the path ends, and its estimate of the effort is NaN.
    pub last_effort: u64,
}

impl RandomPath {
    pub fn begin(search: &mut Search<'_>, root: &Path, strategy: &Strategy) -> Self {
        let mut strategy = strategy.clone();
        strategy.branching.seeks_parts = false;
        search.load(&root.clone().into(), &strategy);
        Self { solutions: 0.0, nodes: 0.0, effort: 0.0, weight: 1.0, last_effort: u64::MAX }
    }

    /// The weight may be infinite, and that times 0 would be NaN.
    fn weighted(&self, amount: u64) -> f64 {
        if amount == 0 { 0.0 } else { self.weight * amount as f64 }
    }

    /// Follows the path to its end. Returns false if it is stopped first; it can then go on.
    pub fn follow<'a>(
        &mut self,
        arena: &'a Bump,
        search: &mut Search<'a>,
        limits: &Limits,
        random: &mut fastrand::Rng,
    ) -> Result<bool, SearchError> {
        while search.is_busy() {
            let mut leaves = Leaves::default();
            let nodes = search.nodes;
            let effort = search.residue.effort();
            if effort > self.last_effort {
                self.effort = f64::NAN;
                break;
            }
            let depth = search.frames().len();
            let pause = limits.run_slice(arena, search, &mut leaves, 1)?;
            self.effort += self.weighted(search.residue.effort() - effort);
            if search.nodes > nodes {
                self.nodes += self.weight;
                self.solutions += self.weighted(leaves.solutions);
                if let Some(frame) = search.frames().get(depth) {
                    self.weight *= f64::from(frame.branches);
                    search.follow_only(random.u32(..frame.branches));
                }
            }
            if search.is_busy()
                && (pause == Pause::SliceEnd || search.nodes == nodes)
                && limits.are_reached()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The place of the least effort, if it beats the first by the margin.
pub(in crate::schedule) fn quickest(efforts: &[f64], margin: f64) -> Option<usize> {
    let beaten = (1..efforts.len()).filter(|&place| efforts[place] * margin < efforts[0]);
    beaten.min_by(|&one, &other| efforts[one].total_cmp(&efforts[other]))
}
