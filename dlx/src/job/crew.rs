//! The engines of a solver, working through subproblems round by round.
//!
//! Between rounds every engine stands still with its stack intact, so progress, checkpoints and
//! stopping need no locks, and going on costs nothing.

use super::control::{Limits, Reporter, is_past};
use crate::lock::lock;
use crate::outcome::{Progress, SearchError, Stats};
use crate::search::{Backlog, Engine, Goal, Pause, Search, Setup, Subproblem};
use bumpalo::Bump;
use num_bigint::BigUint;
use std::sync::Mutex;
use std::time::Instant;

/// Why a round ended. Of several threads' reasons, the last in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RoundEnd {
    /// No subproblem is left.
    Finished,
    /// Nothing prevents another round.
    Break,
    /// Threads are idle because a part's count is being made; see [`Crew::disband`].
    #[cfg(feature = "parallel")]
    Stuck,
    /// A limit is reached, or the goal asked for a pause.
    Stopped,
}

#[derive(Default)]
pub(crate) struct Crew {
    /// One for each thread, or more.
    pub engines: Vec<Engine>,
    pub limits: Limits,
    pub reporter: Reporter,
    #[cfg(feature = "parallel")]
    pub team: super::team::Team,
}

/// What the threads of one round share.
pub(super) struct Round<'r> {
    pub setup: &'r Setup,
    pub pending: Mutex<&'r mut Vec<Subproblem>>,
    limits: &'r Limits,
    report_due: Option<Instant>,
}

/// Runs one slice of a search within the limit on nodes.
pub(super) fn run_slice<'a>(
    (arena, search): (&'a Bump, &mut Search<'a>),
    goal: &mut impl Goal,
    limits: &Limits,
    most_nodes: u64,
) -> Result<Pause, SearchError> {
    let before = search.nodes;
    let pause = search.run(arena, goal, limits.allowance().min(most_nodes))?;
    limits.spend(search.nodes - before);
    Ok(pause)
}

impl Round<'_> {
    /// Works on one thread until there is a reason to end, which `between_slices` may give too.
    pub fn work<G: Goal>(
        &self,
        (engine, goal): (&mut Engine, &mut G),
        mut between_slices: impl FnMut(&mut Search<'_>, &mut G) -> Option<RoundEnd>,
    ) -> Result<RoundEnd, SearchError> {
        engine.with(self.setup, |arena, search| {
            loop {
                if !search.is_busy() {
                    let Some(next) = lock(&self.pending).pop() else {
                        return Ok(RoundEnd::Finished);
                    };
                    if !goal.wants(&next) {
                        continue;
                    }
                    search.load(next);
                    goal.begin(&mut search.residue);
                }
                match run_slice((arena, search), goal, self.limits, u64::MAX)? {
                    Pause::Exhausted => goal.end(search.subproblem()),
                    Pause::Found => return Ok(RoundEnd::Stopped),
                    Pause::Poll if self.limits.are_reached() => return Ok(RoundEnd::Stopped),
                    Pause::Poll if is_past(self.report_due) => return Ok(RoundEnd::Break),
                    Pause::Poll => {
                        goal.poll();
                        self.shelve(search, goal);
                        if let Some(end) = between_slices(search, goal) {
                            return Ok(end);
                        }
                    }
                }
            }
        })
    }

    /// Puts off the ways that the goal has lost patience with. The cheapest are searched first.
    fn shelve(&self, search: &mut Search<'_>, goal: &mut impl Goal) {
        let mut pending = lock(&self.pending);
        while let Some(ways) =
            goal.patience(pending.len()).and_then(|age| search.put_off(goal, age))
        {
            let place = pending.partition_point(|other| other.least_cost >= ways.least_cost);
            pending.insert(place, ways);
        }
    }
}

impl Crew {
    pub fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        return self.team.threads();
        #[cfg(not(feature = "parallel"))]
        1
    }

    pub fn hire(&mut self, engines: usize) {
        if self.engines.len() < engines {
            self.engines.resize_with(engines, Engine::default);
        }
    }

    /// Runs one round, with a goal for each engine that may work.
    pub fn round<G: Goal + Send>(
        &mut self,
        setup: &Setup,
        goals: &mut [G],
        pending: &mut Vec<Subproblem>,
    ) -> Result<RoundEnd, SearchError> {
        self.hire(goals.len());
        let pending = Mutex::new(pending);
        let round = Round { setup, pending, limits: &self.limits, report_due: self.reporter.due };
        #[cfg(feature = "parallel")]
        if goals.len() > 1 {
            return self.team.round(&round, self.engines.iter_mut().zip(goals).collect());
        }
        round.work((&mut self.engines[0], &mut goals[0]), |_, _| None)
    }

    /// Adds all that the engines have counted and have left to do.
    pub fn add_remainders(&self, goals: &[impl Goal], backlog: &mut Backlog) {
        for (engine, goal) in self.engines.iter().zip(goals) {
            engine.peek(|search| backlog.absorb(search.remainder(goal)));
        }
    }

    /// Moves the engines' work to the backlog, where any number of threads can take it up.
    pub fn disband(&mut self, goals: &[impl Goal], backlog: &mut Backlog) {
        self.add_remainders(goals, backlog);
        self.engines.iter_mut().for_each(Engine::abandon);
    }

    pub fn stats(&self) -> Stats {
        let mut total = Stats::default();
        self.engines.iter().for_each(|engine| total += engine.stats());
        total
    }

    /// The estimated share of the search that the engines hold.
    pub fn share_left(&self) -> f64 {
        self.engines.iter().filter_map(|engine| engine.peek(|search| search.share_left())).sum()
    }

    /// Reports if it is time to. `so_far` gives the solutions, and the share that is left.
    pub fn report(&mut self, so_far: impl FnOnce(&Self) -> (BigUint, f64)) {
        if self.reporter.is_due() {
            let (solutions, left) = so_far(self);
            let share_done = (1.0 - left).clamp(0.0, 1.0);
            self.reporter.report(&Progress { solutions, nodes: self.stats().nodes, share_done });
        }
    }
}
