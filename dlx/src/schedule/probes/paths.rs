//! Estimating the effort of whole searches from random paths.

use super::Bench;
use crate::cost::Bar;
use crate::outcome::SearchError;
use crate::schedule::sampling::RandomPath;
use crate::search::{Strategy, Subproblem};
use crate::tuning::Technique;

pub(in crate::schedule) struct Survey {
    root: Subproblem,
    bar: Option<Bar>,
    pub strategies: Vec<Strategy>,
    /// The estimated effort of each strategy that has had its paths.
    pub efforts: Vec<f64>,
    /// The effort that each one's paths may take, and the estimate beyond which it is of no interest.
    allowance: u64,
    ceiling: f64,
    random: fastrand::Rng,
    /// The path that has begun, and the estimates, number and effort of those before it.
    path: Option<RandomPath>,
    sum: f64,
    paths: u32,
    spent: u64,
}

impl Survey {
    /// If costs matter, `bar` is what a solution must beat.
    pub fn new(
        (root, bar): (Subproblem, Option<Bar>),
        strategies: Vec<Strategy>,
        budget: u64,
        ceiling: f64,
    ) -> Self {
        let (allowance, random) =
            (budget / strategies.len() as u64, fastrand::Rng::with_seed(budget));
        Self {
            root,
            bar,
            strategies,
            efforts: Vec::new(),
            allowance,
            ceiling,
            random,
            path: None,
            sum: 0.0,
            paths: 0,
            spent: 0,
        }
    }

    /// Returns false if it is stopped; it can then go on.
    pub fn go_on(
        &mut self,
        Bench { engine, setup, limits }: Bench<'_>,
    ) -> Result<bool, SearchError> {
        engine.with(setup, |arena, search| {
            while let Some(strategy) = self.strategies.get(self.efforts.len()) {
                let began = search.residue.effort();
                let path = self.path.get_or_insert_with(|| {
                    search.forget_forecast();
                    RandomPath::begin((arena, search), (&self.root, self.bar), strategy)
                });
                // One path that is far above the ceiling is as telling as many.
                path.ceiling = self.ceiling * f64::from(setup.plan.tuning.least_paths);
                let is_done = path.follow((arena, search), limits, &mut self.random)?;
                self.spent += search.residue.effort() - began;
                search.residue.note_run(Technique::Probes, began);
                if !is_done {
                    return Ok(false);
                }
                let is_hopeless = path.effort >= path.ceiling;
                (self.sum, self.paths) = (self.sum + path.effort, self.paths + 1);
                self.path = None;
                if is_hopeless || self.spent >= self.allowance {
                    // Too few paths say nothing, and nothing must not look like a small tree.
                    let is_known = !is_hopeless && self.paths >= setup.plan.tuning.least_paths;
                    self.efforts.push(if is_known {
                        self.sum / f64::from(self.paths)
                    } else {
                        f64::NAN
                    });
                    (self.sum, self.paths, self.spent) = (0.0, 0, 0);
                }
            }
            Ok(true)
        })
    }
}
