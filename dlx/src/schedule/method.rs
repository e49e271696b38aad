//! The interface between the portfolio and its methods.

use super::bid::Bid;
use super::cache::ProblemCache;
use super::engine::{EngineLoan, Engines, Setup};
use super::findings::{Findings, Query};
use super::limits::Limits;
use super::memory::{Gauge, MemoryPlan};
use super::scope::Scope;
use super::settings::Settings;
use super::threads::Threads;
use super::tree_search::Standing;
use crate::branching::Rule;
use crate::filter::Policies;
use crate::kernel::{Verdict, View};
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::plan::Plan;
use crate::problem::OptionId;
use crate::question::MemoUse;
use crate::search::{Pause, Search};
use bumpalo::Bump;
use std::any::Any;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard};
use web_time::Instant;

/// Building an engine takes about this effort for each entry of the problem. With loading a subproblem
/// and looking at it, that comes to the second figure.
const BUILD_PASSES: u64 = 8;
const ENGINE_PASSES: u64 = 20;

/// An algorithm that works on a question in turns.
pub(super) trait Method: Send {
    /// What it could do now. This is asked between all turns, so it must be quick.
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid;

    /// Works until [`Turn::ending`] says to stop, or until it has done what it bid for. If it is
    /// stopped, it is called again for the rest of the turn, and must go on as if it had not been.
    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError>;

    /// Its tree search, if it has begun one. Answers and checkpoints are read from there.
    fn search(&self) -> Option<&dyn TreeSearch> {
        None
    }

    fn search_mut(&mut self) -> Option<&mut dyn TreeSearch> {
        None
    }
}

/// A method's line in the list: its name, and where it runs.
pub(crate) struct Registration {
    /// The name in `--stats`, in `--log` and in the switches.
    pub name: &'static str,
    pub(super) make: fn() -> Box<dyn Method>,
    pub(super) suits_scope: fn(&Scope) -> bool,
    pub(super) is_heavy: bool,
    pub(super) runs_nested: bool,
    pub(super) may_open: bool,
}

impl Registration {
    pub(super) const fn of<M: Method + Default + 'static>(name: &'static str) -> Self {
        Self {
            name,
            make: || Box::<M>::default(),
            suits_scope: |_| true,
            is_heavy: false,
            runs_nested: false,
            may_open: false,
        }
    }

    /// It is sound only where this holds of the run's scope, which in a shard is not the whole problem.
    /// A method that fixes options needs [`Scope::is_whole`], one that refutes [`Scope::is_enclosed`],
    /// and one that builds solutions [`Scope::has_region`].
    pub(super) const fn only_if(self, suits_scope: fn(&Scope) -> bool) -> Self {
        Self { suits_scope, ..self }
    }

    /// It keeps a model of its own, as large as the problem, so it rests when memory is short.
    pub(super) const fn heavy(self) -> Self {
        Self { is_heavy: true, ..self }
    }

    /// On a large problem with costs, it goes before the first method if it bids as a complete one.
    pub(super) const fn may_open(self) -> Self {
        Self { may_open: true, ..self }
    }

    /// It also takes part in the short runs that another method starts, as LNS does.
    pub(super) const fn also_nested(self) -> Self {
        Self { runs_nested: true, ..self }
    }
}

/// Why a turn or a run has ended. Of several threads' reasons, the last in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Finished,
    /// A limit is reached, or a report is due.
    Stopped,
    /// The receiver of a solution has asked for a pause.
    Found,
}

/// Takes each solution of a listing, with the number of the thread that found it.
pub(crate) type Deliver<'d> = &'d (dyn Fn(usize, &[OptionId]) -> ControlFlow<()> + Sync);

/// Pauses at each solution. It also serves searches that do not list.
pub(crate) const NO_RECEIVER: Deliver<'static> = &|_, _| ControlFlow::Break(());

/// A method's environment: all that stays the same during a turn.
#[derive(Clone, Copy)]
pub(super) struct Env<'e> {
    pub query: &'e Query,
    pub factory: &'e dyn SearchFactory,
    pub setup: &'e Setup,
    pub limits: &'e Limits,
    pub memory: MemoryPlan,
    pub cache: &'e ProblemCache,
    pub engines: &'e Engines,
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "it is for threads"))]
    pub threads: &'e Threads,
    pub gauge: Option<&'e Gauge>,
    pub deliver: Deliver<'e>,
    pub report_due: Option<Instant>,
    pub methods: &'static [Registration],
    /// Whether another method has started this run.
    pub is_nested: bool,
    /// The effort of all finished turns since the methods began.
    pub effort: u64,
}

impl Env<'_> {
    pub fn plan(&self) -> &Plan {
        &self.setup.plan
    }

    /// The effort of so many passes over the entries of the problem.
    pub fn passes(&self, count: u64) -> u64 {
        count * self.plan().matrix.entries.len() as u64
    }

    /// This effort, and that of building an engine to spend it on.
    pub fn with_engine(&self, effort: u64) -> u64 {
        effort + self.passes(ENGINE_PASSES)
    }

    /// The memo as a search by this rule should use it, unless it is switched off.
    pub fn memo(&self, rule: &Rule) -> Option<MemoUse> {
        Some(self.cache.memo(self.plan(), self.memory.memo)?.suited_to(rule))
    }
}

/// One method's turn, and what comes of it.
pub(super) struct Turn<'t> {
    pub env: Env<'t>,
    pub name: &'static str,
    pub findings: &'t Mutex<Findings>,
    /// The effort that it may spend.
    pub allowance: u64,
    /// The most threads that it may use.
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "it is for threads"))]
    pub threads: usize,
    /// For the leader, how many other methods are still in their turns. It goes on until none is.
    pub beside: Option<&'t AtomicUsize>,
    pub spent: u64,
    /// The part of `spent` that no engine has counted.
    pub spent_outside: u64,
    /// The effort that its findings are worth, which the scheduler grants to it again.
    pub gained: u64,
    /// The number of its findings, for `--stats`.
    pub found: u64,
}

impl<'t> Turn<'t> {
    /// Locks the findings. Drop the guard before `ending` or `submit`, which lock them too.
    pub fn findings(&self) -> MutexGuard<'t, Findings> {
        lock(self.findings)
    }

    /// Why the turn must end now, if it must. Ask after every few passes over the problem.
    pub fn ending(&self) -> Option<Ending> {
        if self.spent >= self.allowance || self.findings().termination.is_some() {
            return Some(Ending::Finished);
        }
        self.env.limits.are_reached().then_some(Ending::Stopped)
    }

    /// The same after a search has paused. A turn is never finished in the middle of a slice.
    pub fn ending_after(&self, pause: Pause) -> Option<Ending> {
        if pause == Pause::OutOfNodes { Some(Ending::Stopped) } else { self.ending() }
    }

    /// Gives up the allowance, so that a method that cannot work does not get a turn again at once.
    pub fn forfeit(&mut self) -> Ending {
        self.spent = self.spent.max(self.allowance);
        Ending::Finished
    }

    /// Counts work that used no engine. A pass over a problem takes 1 to 3 for each entry, and sorting
    /// or hashing about 30. `cargo bench --bench effort` shows whether a method counts fairly.
    pub fn spend(&mut self, effort: u64) {
        self.spent += effort;
        self.spent_outside += effort;
    }

    /// Counts a finding, which is worth this effort.
    pub fn gain(&mut self, effort: u64) {
        self.gained += effort;
        self.found += 1;
    }

    /// Shares a solution of the whole problem, and says what has come of it. The options that were
    /// taken before a [`View`] was made belong to it, but the fines need not be there.
    pub fn submit(&mut self, options: &[OptionId]) -> Submission {
        let query = self.env.query;
        let matrix = &self.env.setup.plan.matrix;
        let solution = matrix.with_fines(options);
        if !matrix.is_solution(&solution) {
            return Submission::Invalid;
        }
        let cost = if query.wants.costs { matrix.total_cost(&solution) } else { 0 };
        let is_in_scope = query.scope.is_whole() || query.scope.region(Some(&solution)).is_some();
        let mut findings = self.findings();
        let old = findings.incumbent(query).map(|(cost, _)| cost);
        if is_in_scope
            && findings.add_solution(query, &solution)
            && old.is_none_or(|old| cost < old)
        {
            log::debug!("{} finds a better solution", self.name);
            self.found += 1;
            return Submission::Better { cost, old };
        }
        Submission::NoBetter { cost }
    }

    /// An engine, which goes back to the others when it is dropped. If the memory has no room for
    /// one, the allowance is forfeit.
    pub fn borrow_engine(&mut self) -> Option<EngineLoan> {
        let loan = self.env.engines.lend(self.name, self.env.memory.engines);
        if loan.is_none() {
            self.forfeit();
        }
        loan
    }

    /// Works on an engine, and counts the effort.
    pub fn on<R>(
        &mut self,
        engine: &EngineLoan,
        work: impl for<'a> FnOnce(&'a Bump, &mut Search<'a>) -> Result<R, SearchError>,
    ) -> Result<R, SearchError> {
        let mut engine = lock(engine);
        if !engine.is_built_for(self.env.setup) {
            self.spend(self.env.passes(BUILD_PASSES));
        }
        engine.with(self.env.setup, |arena, search| {
            let began = search.residue.effort();
            let result = work(arena, search);
            self.spent += search.residue.effort() - began;
            result
        })
    }

    /// Shows `read` what is left of a subproblem once its forced options are taken. There is nothing
    /// to show if those decide it, or if the memory has no room for an engine. The caller counts the
    /// effort of `read`.
    pub fn read_residue<R>(
        &mut self,
        path: &Path,
        read: impl FnOnce(View<'_>) -> R,
    ) -> Result<Option<R>, SearchError> {
        let Some(engine) = self.borrow_engine() else { return Ok(None) };
        self.on(&engine, |_, search| {
            let result = search.simplify(path, Policies::NONE, |residue, verdict, _| {
                (verdict == Verdict::Open).then(|| read(residue.view()))
            });
            Ok(result.flatten())
        })
    }
}

/// What has come of [`Turn::submit`].
pub(super) enum Submission {
    /// It breaks a rule, so nobody sees it.
    Invalid,
    NoBetter {
        cost: u64,
    },
    /// It is the new incumbent. `old` is the cost of the one before.
    Better {
        cost: u64,
        old: Option<u64>,
    },
}

/// A tree search, whatever its question.
pub(super) trait TreeSearch: Any + Send {
    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError>;

    /// Its bid as a complete method.
    fn bid(&self, prior: f64) -> Bid;

    fn standing(&self) -> Standing;

    /// Goes on under other settings, or starts again under them if that should be quicker.
    fn change_settings(&mut self, settings: Settings, findings: &Findings);

    /// Turns the engines' stacks back into pieces.
    fn recall_work(&mut self);

    /// Shows each engine that is in the middle of a piece, and says whether that piece's solutions
    /// are solutions of the whole problem and not of a part.
    fn inspect(&self, look: &mut dyn FnMut(&Search<'_>, bool));
}

/// Starts tree searches on a run's work, for methods that do not know the type of its question.
pub(super) trait SearchFactory: Sync {
    /// A search for the question itself.
    fn search(&self, method: &'static str, settings: Settings) -> Box<dyn TreeSearch>;

    /// A search for any solution. Beside a count or a listing, it ends the run if there is none.
    fn scout(&self, method: &'static str, settings: Settings) -> Option<Box<dyn TreeSearch>>;

    /// A subproblem for a helper to sample: the whole problem, or else this one of the run's first
    /// pieces, counted round and round.
    fn root(&self, number: usize) -> Option<&Path>;
}
