//! Estimating the effort of whole searches from random paths.

use super::Bench;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::schedule::sampling::RandomPath;
use crate::search::Strategy;
use crate::tuning::Technique;

pub(in crate::schedule) struct Survey {
    root: Path,
    pub strategies: Vec<Strategy>,
    /// The estimated effort of each strategy that has had its paths, or NaN if they were too few.
    pub efforts: Vec<f64>,
    /// The effort that each one's paths may take.
    allowance: u64,
    random: fastrand::Rng,
    /// The path that has begun, and the estimates, number and effort of those before it.
    path: Option<RandomPath>,
    sum: f64,
    paths: u32,
    spent: u64,
}

impl Survey {
    pub fn new(root: Path, strategies: Vec<Strategy>, budget: u64) -> Self {
        let (allowance, random) =
            (budget / strategies.len() as u64, fastrand::Rng::with_seed(budget));
        Self {
            root,
            strategies,
            efforts: Vec::new(),
            allowance,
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
                    RandomPath::begin((arena, search), &self.root, strategy)
                });
                path.last_effort = began + (2 * self.allowance).saturating_sub(self.spent);
                let is_done = path.follow((arena, search), limits, &mut self.random)?;
                self.spent += search.residue.effort() - began;
                search.residue.note_run(Technique::Classes, began);
                if !is_done {
                    return Ok(false);
                }
                (self.sum, self.paths) = (self.sum + path.effort, self.paths + 1);
                self.path = None;
                if self.spent >= self.allowance {
                    let is_known = self.paths >= setup.plan.tuning.least_paths;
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
