//! Counting all solutions.

use super::counter::Counter;
use super::crew::{Crew, RoundEnd};
use crate::outcome::{Outcome, SearchError};
use crate::search::{Backlog, Setup};
use crate::technique::memo::Memo;
use num_bigint::BigUint;
use std::sync::Arc;

/// The engines hold part of the innermost backlog.
pub(crate) struct CountJob {
    backlog: Backlog,
    counters: Vec<Counter>,
}

impl CountJob {
    pub fn new(backlog: Backlog) -> Self {
        Self { backlog, counters: Vec::new() }
    }

    pub fn run(
        &mut self,
        (crew, setup): (&mut Crew, &Setup),
        memo: &Arc<Memo>,
        memo_hits: &mut u64,
    ) -> Result<Outcome<BigUint>, SearchError> {
        loop {
            if self.counters.is_empty() {
                self.counters.resize_with(crew.threads(), || Counter::new(Arc::clone(memo)));
            }
            let innermost = self.backlog.innermost();
            let end = crew.round(setup, &mut self.counters, &mut innermost.pending)?;
            for counter in &mut self.counters {
                innermost.total += std::mem::take(&mut counter.banked);
                *memo_hits += std::mem::take(&mut counter.hits);
            }
            match end {
                RoundEnd::Finished if self.backlog.is_done() => {
                    return Ok(Outcome::Finished(self.backlog.total.clone()));
                }
                RoundEnd::Finished => self.backlog.fold_innermost(),
                RoundEnd::Break => {}
                #[cfg(feature = "parallel")]
                RoundEnd::Stuck => self.disband(crew),
                RoundEnd::Stopped => return Ok(Outcome::Stopped { so_far: self.so_far(crew) }),
            }
            crew.report(|crew| (self.so_far(crew), self.backlog.share() + crew.share_left()));
        }
    }

    fn so_far(&self, crew: &Crew) -> BigUint {
        let mut total = self.backlog.total.clone();
        if self.backlog.products.is_empty() {
            for (engine, counter) in crew.engines.iter().zip(&self.counters) {
                if engine.is_busy() {
                    engine.peek(|search| {
                        total += &search.subproblem().multiplier * counter.unbanked()
                    });
                }
            }
        }
        total
    }

    pub fn disband(&mut self, crew: &mut Crew) {
        crew.disband(&self.counters, self.backlog.innermost());
        self.counters.clear();
    }

    pub fn snapshot(&self, crew: &Crew) -> Backlog {
        let mut backlog = self.backlog.clone();
        crew.add_remainders(&self.counters, backlog.innermost());
        backlog
    }
}
