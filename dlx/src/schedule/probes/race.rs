//! A race: each strategy searches the same small subtree, which is one that the main search is in.

use super::Bench;
use crate::forecast::Forecast;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::schedule::sampling::Leaves;
use crate::search::{Pause, Strategy};
use crate::tuning::Technique;

pub(in crate::schedule) struct Race {
    subtree: Path,
    /// The main search's, so that the others pack their tables as it would.
    forecast: Forecast,
    pub strategies: Vec<Strategy>,
    /// The effort of each strategy that has run; infinite if it was given up.
    pub efforts: Vec<f64>,
    /// The effort at which the next one is given up: that of the quickest so far.
    cut_off: u64,
    /// The engine's effort when that one began, if it has.
    began: Option<u64>,
    pub spent: u64,
}

impl Race {
    pub fn new(
        (subtree, forecast): (Path, Forecast),
        strategies: Vec<Strategy>,
        cut_off: u64,
    ) -> Self {
        Self { subtree, forecast, strategies, efforts: Vec::new(), cut_off, began: None, spent: 0 }
    }

    /// Returns false if it is stopped; it can then go on.
    pub fn go_on(
        &mut self,
        Bench { engine, setup, limits }: Bench<'_>,
    ) -> Result<bool, SearchError> {
        engine.with(setup, |arena, search| {
            while let Some(strategy) = self.strategies.get(self.efforts.len()) {
                let began = *self.began.get_or_insert_with(|| {
                    let mut strategy = strategy.clone();
                    strategy.branching.seeks_parts = false;
                    search.start_afresh();
                    search.forecast.clone_from(&self.forecast);
                    search.load(arena, &self.subtree.clone().into(), &strategy);
                    search.residue.effort()
                });
                let pause = limits.run_slice((arena, search), &mut Leaves::default(), u64::MAX)?;
                let effort = search.residue.effort().saturating_sub(began);
                if pause == Pause::Exhausted || pause == Pause::SliceEnd && effort > self.cut_off {
                    let is_in_time = pause == Pause::Exhausted;
                    self.efforts.push(if is_in_time { effort as f64 } else { f64::INFINITY });
                    (self.cut_off, self.began) = (self.cut_off.min(effort), None);
                    self.spent += effort;
                    search.residue.note_run(Technique::Probes, search.residue.effort() - effort);
                } else if limits.are_reached() {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
