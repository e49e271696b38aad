//! Listing solutions: one at a time, or on all threads at once.

use super::control::Limits;
use super::crew::{Crew, RoundEnd, run_slice};
use crate::outcome::{Outcome, SearchError};
use crate::problem::OptionId;
use crate::search::{Backlog, Engine, Goal, Pause, Setup, Subproblem};
use crate::technique::restarts::Restarts;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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

/// A visitor may be slow, and its time is no part of a slice, so limits are checked after each call.
struct Visit<'v, 'r> {
    visitor: Visitor<'v>,
    limits: &'r Limits,
    /// Whether any thread's visitor has asked to stop.
    enough: &'r AtomicBool,
    found: u64,
}

impl Goal for Visit<'_, '_> {
    fn solved(&mut self, taken: &[OptionId]) -> ControlFlow<()> {
        self.found += 1;
        if (self.visitor)(taken).is_break() {
            self.enough.store(true, Relaxed);
        }
        match self.enough.load(Relaxed) || self.limits.is_interrupted() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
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
        while !crew.limits.are_reached() {
            let pause = self.slice((crew, setup), receive)?;
            if pause != Pause::Poll {
                return Ok(pause);
            }
        }
        Ok(Pause::Poll)
    }

    /// One slice of the search, or of a trial.
    fn slice(
        &mut self,
        (crew, setup): (&mut Crew, &Setup),
        receive: &mut dyn FnMut(&[OptionId]),
    ) -> Result<Pause, SearchError> {
        crew.hire(1);
        let is_trial = self.restarts.as_ref().is_some_and(|it| it.is_trials_turn(&setup.plan));
        let pause = if is_trial { self.run_trial(crew, setup)? } else { self.run(crew, setup)? };
        match pause {
            Pause::Found => {
                self.found += 1;
                self.end_restarts(crew);
                crew.engines[0].peek(|search| receive(&search.residue.journal.taken));
            }
            Pause::Exhausted if self.backlog.pending.is_empty() => self.end_restarts(crew),
            Pause::Exhausted | Pause::Poll => {
                crew.report(|crew| {
                    let left = crew.engines[0].peek(|search| search.share_left());
                    (self.found.into(), self.backlog.share() + left.unwrap_or(0.0))
                });
                return Ok(Pause::Poll);
            }
        }
        Ok(pause)
    }

    fn end_restarts(&mut self, crew: &mut Crew) {
        if self.restarts.take().is_some() {
            crew.engines.iter_mut().skip(1).for_each(Engine::abandon);
        }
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
        let (limits, enough) = (&crew.limits.without_nodes(), &AtomicBool::new(false));
        let visits =
            (0..crew.threads()).map(|_| Visit { visitor: new_visitor(), limits, enough, found: 0 });
        let mut visits: Vec<_> = visits.collect();
        // Restarts run on one thread, so with more to hand they get only a first try.
        while self.restarts.as_ref().is_some_and(|it| visits.len() == 1 || it.is_young(&setup.plan))
        {
            let mut flow = ControlFlow::Continue(());
            let pause =
                self.slice((crew, setup), &mut |taken| flow = (visits[0].visitor)(taken))?;
            if pause == Pause::Exhausted {
                return Ok(Outcome::Finished(()));
            } else if flow.is_break() || crew.limits.are_reached() {
                return Ok(Outcome::Stopped { so_far: () });
            }
        }
        self.end_restarts(crew);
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
        self.end_restarts(crew);
        let goals: Vec<_> = crew.engines.iter().map(|_| Next).collect();
        crew.disband(&goals, &mut self.backlog);
    }
}
