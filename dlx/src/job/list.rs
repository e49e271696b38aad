//! Listing solutions: one at a time, or on all threads at once.

use super::crew::{Crew, RoundEnd, run_slice};
use crate::outcome::{Outcome, SearchError};
use crate::problem::OptionId;
use crate::search::{Backlog, Goal, Pause, Setup, Subproblem};
use crate::technique::restarts::Restarts;
use std::ops::ControlFlow;

pub(crate) struct ListJob {
    backlog: Backlog,
    found: u64,
    /// Until the first solution.
    restarts: Option<Restarts>,
}

/// Pauses at every solution.
struct Next;

impl Goal for Next {
    fn solved(&mut self, _: &[OptionId]) -> ControlFlow<()> {
        ControlFlow::Break(())
    }
}

pub(crate) type Visitor<'v> = Box<dyn FnMut(&[OptionId]) -> ControlFlow<()> + Send + 'v>;

struct Visit<'v> {
    visitor: Visitor<'v>,
    found: u64,
}

impl Goal for Visit<'_> {
    fn solved(&mut self, taken: &[OptionId]) -> ControlFlow<()> {
        self.found += 1;
        (self.visitor)(taken)
    }
}

impl ListJob {
    pub fn new(pending: Vec<Subproblem>) -> Self {
        let restarts = (pending.len() == 1).then(Restarts::default);
        Self { backlog: Backlog::of(pending), found: 0, restarts }
    }

    /// Searches until it can hand `receive` a solution, is exhausted, or must stop (`Poll`).
    pub fn step(
        &mut self,
        (crew, setup): (&mut Crew, &Setup),
        receive: &mut dyn FnMut(&[OptionId]),
    ) -> Result<Pause, SearchError> {
        crew.hire(1);
        while !crew.limits.are_reached() {
            if !crew.engines[0].is_busy() && self.backlog.pending.is_empty() {
                return Ok(Pause::Exhausted);
            }
            let is_trial = self.restarts.as_ref().is_some_and(|it| it.is_trials_turn(&setup.plan));
            match if is_trial { self.run_trial(crew, setup)? } else { self.run(crew, setup)? } {
                Pause::Found => {
                    self.found += 1;
                    self.restarts = None;
                    crew.engines[1..].iter_mut().for_each(|engine| engine.abandon());
                    crew.engines[0].peek(|search| receive(&search.residue.journal.taken));
                    return Ok(Pause::Found);
                }
                Pause::Exhausted => {}
                Pause::Poll => crew.report(|crew| {
                    let left = crew.engines[0].peek(|search| search.share_left());
                    (self.found.into(), self.backlog.share() + left.unwrap_or(0.0))
                }),
            }
        }
        Ok(Pause::Poll)
    }

    fn run(&mut self, crew: &mut Crew, setup: &Setup) -> Result<Pause, SearchError> {
        crew.engines[0].with(setup, |arena, search| {
            if !search.is_busy()
                && let Some(next) = self.backlog.pending.pop()
            {
                search.load(next);
            }
            let before = search.residue.journal.effort;
            let pause = run_slice((arena, search), &mut Next, &crew.limits, u64::MAX)?;
            if let Some(restarts) = &mut self.restarts {
                restarts.charge(false, search.residue.journal.effort - before);
            }
            Ok(pause)
        })
    }

    /// A trial that finds a solution, or shows that there is none, becomes the search.
    fn run_trial(&mut self, crew: &mut Crew, setup: &Setup) -> Result<Pause, SearchError> {
        crew.hire(2);
        let restarts = self.restarts.as_mut().expect("it is the trials' turn");
        let fresh = (restarts.nodes_left == 0)
            .then(|| crew.engines[0].peek(|search| search.subproblem().clone()))
            .flatten();
        let pause = crew.engines[1].with(setup, |arena, search| {
            let (effort, nodes) = (search.residue.journal.effort, search.nodes);
            if let Some(subproblem) = fresh {
                search.load(subproblem);
                restarts.start_trial(setup.plan.order.len());
            }
            let nodes_left = restarts.nodes_left;
            let pause = run_slice((arena, search), restarts, &crew.limits, nodes_left)?;
            restarts.nodes_left -= search.nodes - nodes;
            restarts.charge(true, search.residue.journal.effort - effort);
            Ok(pause)
        })?;
        if pause != Pause::Poll {
            crew.engines.swap(0, 1);
        }
        Ok(pause)
    }

    pub fn visit<'v>(
        &mut self,
        (crew, setup): (&mut Crew, &Setup),
        new_visitor: &dyn Fn() -> Visitor<'v>,
    ) -> Result<Outcome<()>, SearchError> {
        let visits = (0..crew.threads()).map(|_| Visit { visitor: new_visitor(), found: 0 });
        let mut visits: Vec<_> = visits.collect();
        loop {
            let end = crew.round(setup, &mut visits, &mut self.backlog.pending)?;
            self.found += visits.iter_mut().map(|it| std::mem::take(&mut it.found)).sum::<u64>();
            match end {
                RoundEnd::Finished => return Ok(Outcome::Finished(())),
                RoundEnd::Stopped => return Ok(Outcome::Stopped { so_far: () }),
                _ => crew
                    .report(|crew| (self.found.into(), self.backlog.share() + crew.share_left())),
            }
        }
    }

    pub fn disband(&mut self, crew: &mut Crew) {
        let goals: Vec<_> = crew.engines.iter().map(|_| Next).collect();
        crew.disband(&goals, &mut self.backlog);
    }
}
