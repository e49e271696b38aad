//! Knuth's estimator: follow random paths, and let each node stand for the product of the numbers
//! of ways above it.

use super::crew::{Crew, run_slice};
use crate::outcome::{Outcome, SearchError};
use crate::problem::OptionId;
use crate::search::{Goal, Pause, Setup, Subproblem};
use std::ops::ControlFlow;
use std::time::Instant;

/// Budgets are in effort, not time, so that a seed always gives the same paths.
const TIMING_EFFORT: u64 = 25_000_000;
const SAMPLING_EFFORT: u64 = 125_000_000;
const MOST_SAMPLES: usize = 500_000;

/// The expected size of a search on one thread, without the memo or independent parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: Approximation,
    /// The nodes of the search tree.
    pub nodes: Approximation,
    /// The time that visiting them takes on this machine.
    pub seconds: Approximation,
    /// The random paths followed. 0 in a finished estimate means that the tree was small enough
    /// to search whole, and the figures are exact.
    pub samples: u64,
}

/// A mean of samples. Both numbers are infinite if it is beyond `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The estimate.
    pub mean: f64,
    /// Its standard error. Rare, huge subtrees can make the true error far larger.
    pub standard_error: f64,
}

impl Approximation {
    fn exactly(mean: f64) -> Self {
        Self { mean, standard_error: 0.0 }
    }

    fn of(samples: &[f64]) -> Self {
        // Scaled, since the squares may be beyond `f64` when the samples are not.
        let scale = samples.iter().copied().fold(0.0, f64::max);
        if scale == 0.0 || scale.is_infinite() {
            return Self { mean: scale, standard_error: scale };
        }
        let count = samples.len() as f64;
        let mean = samples.iter().map(|sample| sample / scale).sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample / scale - mean).powi(2)).sum();
        let standard_error = (squares / (count - 1.0).max(1.0) / count).sqrt();
        Self { mean, standard_error }.times(scale)
    }

    fn times(self, factor: f64) -> Self {
        Self { mean: self.mean * factor, standard_error: self.standard_error * factor }
    }
}

/// The real search, to time a node.
struct Plain {
    solutions: u64,
}

impl Goal for Plain {
    fn solved(&mut self, _: &[OptionId]) -> ControlFlow<()> {
        self.solutions += 1;
        ControlFlow::Continue(())
    }
}

struct Path {
    random: fastrand::Rng,
    weight: f64,
    nodes: f64,
    solutions: f64,
}

impl Goal for Path {
    fn solved(&mut self, _: &[OptionId]) -> ControlFlow<()> {
        self.solutions = self.weight;
        ControlFlow::Continue(())
    }

    fn single_way(&mut self, ways: u32) -> Option<u32> {
        self.weight *= f64::from(ways);
        self.nodes += self.weight;
        Some(self.random.u32(..ways))
    }
}

pub(crate) fn estimate(
    (crew, setup): (&mut Crew, &Setup),
    subproblem: &Subproblem,
    seed: u64,
) -> Result<Outcome<Estimate>, SearchError> {
    crew.hire(1);
    let limits = &crew.limits;
    // What a search has learnt shapes its tree, so this one starts and ends with a clean slate.
    crew.engines[0].clear();
    let outcome = crew.engines[0].with(setup, |arena, search| {
        search.load(subproblem.clone());
        let (started, mut plain) = (Instant::now(), Plain { solutions: 0 });
        while search.is_busy() && search.residue.journal.effort < TIMING_EFFORT {
            if limits.are_reached() {
                return Ok(Outcome::Stopped { so_far: Estimate::default() });
            }
            run_slice((arena, search), &mut plain, limits, u64::MAX)?;
        }
        let seconds = started.elapsed().as_secs_f64();
        if !search.is_busy() {
            let [solutions, nodes, seconds] =
                [plain.solutions as f64, search.nodes as f64, seconds].map(Approximation::exactly);
            return Ok(Outcome::Finished(Estimate { solutions, nodes, seconds, samples: 0 }));
        }
        let seconds_a_node = seconds / search.nodes.max(1) as f64;

        let random = fastrand::Rng::with_seed(seed);
        let mut path = Path { random, weight: 0.0, nodes: 0.0, solutions: 0.0 };
        let (mut solutions, mut nodes) = (Vec::new(), Vec::new());
        let last_effort = search.residue.journal.effort + SAMPLING_EFFORT;
        let mut stopped = false;
        while !stopped
            && (nodes.len() < 2 || search.residue.journal.effort < last_effort)
            && nodes.len() < MOST_SAMPLES
        {
            search.load(subproblem.clone());
            (path.weight, path.nodes, path.solutions) = (1.0, 1.0, 0.0);
            while !stopped
                && run_slice((arena, search), &mut path, limits, u64::MAX)? == Pause::Poll
            {
                stopped = limits.are_reached();
            }
            if !stopped {
                solutions.push(path.solutions);
                nodes.push(path.nodes);
            }
        }
        let samples = nodes.len() as u64;
        let (solutions, nodes) = (Approximation::of(&solutions), Approximation::of(&nodes));
        let so_far = Estimate { solutions, nodes, seconds: nodes.times(seconds_a_node), samples };
        Ok(if stopped { Outcome::Stopped { so_far } } else { Outcome::Finished(so_far) })
    });
    crew.engines[0].clear();
    outcome
}
