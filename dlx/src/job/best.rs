//! Proving the cheapest solutions.

use super::crew::{Crew, RoundEnd};
use super::ranker::{Podium, Ranker};
use crate::lock::lock;
use crate::outcome::{Outcome, SearchError};
use crate::problem::{Matrix, OptionId};
use crate::search::{Backlog, Setup};
use std::sync::{Arc, Mutex};

pub(crate) struct BestJob {
    pub top: usize,
    podium: Arc<Mutex<Podium>>,
    backlog: Backlog,
    rankers: Vec<Ranker>,
}

impl BestJob {
    pub fn new(matrix: &Matrix, top: usize, found: &[Vec<OptionId>], backlog: Backlog) -> Self {
        let mut podium = Podium { top, solutions: Default::default(), entrants: 0 };
        found.iter().for_each(|options| podium.enter(matrix.total_cost(options), options));
        Self { top, podium: Arc::new(Mutex::new(podium)), backlog, rankers: Vec::new() }
    }

    pub fn run(
        &mut self,
        (crew, setup): (&mut Crew, &Setup),
    ) -> Result<Outcome<Vec<Vec<OptionId>>>, SearchError> {
        if self.rankers.is_empty() {
            self.rankers
                .resize_with(crew.threads(), || Ranker::new(&setup.plan.matrix, &self.podium));
        }
        loop {
            match crew.round(setup, &mut self.rankers, &mut self.backlog.pending)? {
                RoundEnd::Finished => return Ok(Outcome::Finished(self.found())),
                RoundEnd::Stopped => return Ok(Outcome::Stopped { so_far: self.found() }),
                _ => crew.report(|crew| {
                    (lock(&self.podium).entrants.into(), self.backlog.share() + crew.share_left())
                }),
            }
        }
    }

    /// Cheapest first.
    pub fn found(&self) -> Vec<Vec<OptionId>> {
        let solutions = lock(&self.podium).solutions.clone().into_sorted_vec();
        solutions.into_iter().map(|(_, options)| options).collect()
    }

    pub fn disband(&mut self, crew: &mut Crew) {
        crew.disband(&self.rankers, &mut self.backlog);
        self.rankers.clear();
    }

    pub fn snapshot(&self, crew: &Crew) -> Backlog {
        let mut backlog = self.backlog.clone();
        crew.add_remainders(&self.rankers, &mut backlog);
        backlog
    }
}
