//! The size of a count's search, from random paths through it.

use crate::outcome::{Outcome, SearchError};
use crate::path::Path;
use crate::question::Counting;
use crate::schedule::{Context, Ending, Leaves, NO_RECEIVER, RandomPath, Run};
use crate::search::Strategy;
use crate::snapshot::Backlog;
use std::time::Instant;

/// The expected size of the search that a count would run, on one thread,
/// without the memo or independent parts.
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

/// All budgets are in effort, not time, so that a seed always gives the same paths.
pub(super) fn estimate(
    context: &mut Context,
    root: &Path,
    seed: u64,
) -> Result<Outcome<Estimate>, SearchError> {
    // What a search has learnt shapes its tree, so this one starts and ends with a clean slate.
    context.forget();
    let outcome = match strategy_of_count(context, root)? {
        Some(strategy) => sample(context, (root, &strategy), seed)?,
        None => Outcome::Stopped { so_far: Estimate::default() },
    };
    context.forget();
    Ok(outcome)
}

/// Runs a count until it has settled on its strategy, unless it is stopped.
fn strategy_of_count(context: &mut Context, root: &Path) -> Result<Option<Strategy>, SearchError> {
    let mut run = Run::new(context, Counting, Backlog::of(vec![root.clone().into()]));
    let tuning = context.setup.plan.tuning;
    run.most_effort = tuning.settling_effort;
    // Where nodes are dear, a count takes longer to meet subtrees that it can race on.
    while run.go_on(context, 1, NO_RECEIVER)? == Ending::Stopped
        && run.is_spent()
        && run.effort() < tuning.patience_of_estimates * tuning.settling_effort
        && context.stats().nodes < tuning.settling_nodes
    {
        run.most_effort = run.effort() + 1;
    }
    context.drop_tables();
    Ok((!context.limits.are_reached()).then(|| run.plain_strategy()))
}

fn sample(
    context: &mut Context,
    (root, strategy): (&Path, &Strategy),
    seed: u64,
) -> Result<Outcome<Estimate>, SearchError> {
    let Context { setup, limits, .. } = &*context;
    let tuning = &setup.plan.tuning;
    context.with_engine(|arena, search| {
        search.load(arena, &root.clone().into(), strategy);
        let (started, mut leaves) = (Instant::now(), Leaves::default());
        while search.is_busy() && search.residue.effort() < tuning.timing_effort {
            if limits.are_reached() {
                return Ok(Outcome::Stopped { so_far: Estimate::default() });
            }
            limits.run_slice(arena, search, &mut leaves, u64::MAX)?;
        }
        let seconds = started.elapsed().as_secs_f64();
        if !search.is_busy() {
            let [solutions, nodes, seconds] =
                [leaves.solutions as f64, search.nodes as f64, seconds].map(Approximation::exactly);
            return Ok(Outcome::Finished(Estimate { solutions, nodes, seconds, samples: 0 }));
        }
        // Time goes by effort, since a node near the root may take thousands of times the average.
        let began = search.residue.effort();
        let pace = seconds / began as f64;

        let mut random = fastrand::Rng::with_seed(seed);
        let (mut solutions, mut nodes, mut efforts) = (Vec::new(), Vec::new(), Vec::new());
        // A few paths say little, so dear ones get more effort.
        let budget = |paths: usize| match paths {
            0 | 1 => u64::MAX,
            _ if paths < tuning.fair_samples => {
                tuning.patience_of_estimates * tuning.sampling_effort
            }
            _ => tuning.sampling_effort,
        };
        let mut stopped = false;
        while !stopped
            && search.residue.effort() - began < budget(nodes.len())
            && nodes.len() < tuning.most_samples
        {
            let mut path = RandomPath::begin(arena, search, root, strategy);
            stopped = !path.follow(arena, search, limits, &mut random)?;
            if !stopped {
                solutions.push(path.solutions);
                nodes.push(path.nodes);
                efforts.push(path.effort);
            }
        }
        let samples = nodes.len() as u64;
        let (solutions, nodes) = (Approximation::of(&solutions), Approximation::of(&nodes));
        let seconds = Approximation::of(&efforts).times(pace);
        let so_far = Estimate { solutions, nodes, seconds, samples };
        Ok(if stopped { Outcome::Stopped { so_far } } else { Outcome::Finished(so_far) })
    })
}
