//! Seeded restarts, for the first solution of a large problem that has many.
//!
//! One bad choice near the root can hide all solutions for hours. So, until it has a solution, the
//! search shares its time with short trials in random orders. Each trial is a complete search in
//! its own right, and the first to find a solution takes over.

use crate::kernel::Candidate;
use crate::plan::Plan;
use crate::problem::OptionId;
use crate::search::Goal;
use std::ops::ControlFlow;

/// The effort that the search has to itself at first.
const HEAD_START: u64 = 5_000_000;

/// How long restarts may keep other threads waiting.
const YOUTH: u64 = 10 * HEAD_START;

/// The shortest trial has this many nodes beyond one for each item.
const TRIAL_NODES: u64 = 200;

pub(crate) struct Restarts {
    random: fastrand::Rng,
    search_effort: u64,
    trial_effort: u64,
    /// Knuth's reluctant doubling, whose second number runs through Luby's sequence.
    luby: (u64, u64),
    /// What is left of the running trial.
    pub nodes_left: u64,
}

impl Default for Restarts {
    fn default() -> Self {
        let random = fastrand::Rng::with_seed(0);
        Self { random, search_effort: 0, trial_effort: 0, luby: (1, 1), nodes_left: 0 }
    }
}

impl Restarts {
    /// Trials get a third of the time, which is the price on a problem without solutions.
    pub fn is_trials_turn(&self, plan: &Plan) -> bool {
        let head_start = if plan.is_eager() { 0 } else { HEAD_START };
        head_start + 2 * self.trial_effort < self.search_effort
    }

    pub fn is_young(&self, plan: &Plan) -> bool {
        self.search_effort < if plan.is_eager() { 100 } else { YOUTH }
    }

    pub fn charge(&mut self, is_trial: bool, effort: u64) {
        *if is_trial { &mut self.trial_effort } else { &mut self.search_effort } += effort;
    }

    pub fn start_trial(&mut self, items: usize) {
        let (run, length) = self.luby;
        self.nodes_left = items as u64 + length * TRIAL_NODES;
        self.luby =
            if run & run.wrapping_neg() == length { (run + 1, 1) } else { (run, 2 * length) };
    }
}

impl Goal for Restarts {
    fn solved(&mut self, _: &[OptionId]) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    fn arrange(&mut self, candidates: &mut [Candidate], _: usize) {
        self.random.shuffle(candidates);
    }
}
