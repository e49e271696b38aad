//! Knuth's estimator: follow a random path, and let each node stand for the product of the numbers
//! of ways above it.

use super::limits::Limits;
use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::problem::OptionId;
use crate::search::{Goal, Pause, Place, Search, Strategy, Wants};
use bumpalo::Bump;
use std::ops::ControlFlow;

/// The plain search, without the memo or parts, which counts its solutions.
#[derive(Default)]
pub(crate) struct Leaves {
    pub solutions: u64,
}

impl Goal for Leaves {
    const HAS_CUTOFF: bool = false;

    fn wants(&self) -> Wants {
        Wants::default()
    }

    fn cutoff(&self) -> Cutoff {
        NO_CUTOFF
    }

    fn solved(&mut self, _: &mut Residue<'_>, _: usize, _: &[OptionId]) -> ControlFlow<()> {
        self.solutions += 1;
        ControlFlow::Continue(())
    }

    fn knows(&mut self, _: &mut Residue<'_>, _: Place) -> bool {
        false
    }

    fn split(&mut self, _: &Residue<'_>, _: usize) {}

    fn between_parts(&mut self) -> bool {
        true
    }

    fn leave(&mut self, _: &mut Residue<'_>, _: usize, _: bool) {}
}

/// One random path, and what it says of the whole tree.
pub(crate) struct RandomPath {
    pub solutions: f64,
    pub nodes: f64,
    pub effort: f64,
    /// How many nodes the next one stands for.
    pub weight: f64,
    /// Once the engine's effort passes this, the path ends, and its estimate of the effort is NaN.
    pub last_effort: u64,
}

impl RandomPath {
    pub fn begin<'a>(
        arena: &'a Bump,
        search: &mut Search<'a>,
        root: &Path,
        strategy: &Strategy,
    ) -> Self {
        let mut strategy = strategy.clone();
        strategy.branching.seeks_parts = false;
        search.load(arena, &root.clone().into(), &strategy);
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
