//! What a method is, and what it gets to see.

use super::context::Knowledge;
use super::engine::{Engines, Loan, Setup};
use super::findings::{Brief, Findings};
use super::limits::Limits;
use super::memory::Shares;
use super::pressure::Gauge;
use super::threads::Threads;
use super::tree_search::{Origin, TreeSearch};
use crate::branching::Rule;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::OptionId;
use crate::question::Memory;
use crate::search::{Pause, Search};
use bumpalo::Bump;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

/// A resumable way to work on a question.
pub(super) trait Method: Send {
    /// What it could do now. This is asked between turns, and must be quick.
    fn offer(
        &self,
        scene: Scene<'_>,
        findings: &Findings,
        search: Option<&dyn TreeSearch>,
    ) -> Offer;

    /// Works until its allowance is spent, or it has done what it offered. If it is stopped, it is
    /// called again for the rest of the turn, and must go on as if it had not been.
    fn work(&mut self, turn: &mut Turn<'_>, search: &mut Slot) -> Result<Ending, SearchError>;
}

/// The place for a method's tree search, if it has one. Checkpoints and answers come from there.
pub(super) type Slot = Option<Box<dyn TreeSearch>>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Offer {
    /// It does not apply, or not now.
    Nothing,
    /// It may find something that helps the others.
    Help {
        /// The least allowance that is of any use.
        price: u64,
        /// Its share of the effort lies between these: the further the end seems, the higher.
        least_share: f64,
        most_share: f64,
    },
    /// It answers the question by itself, given time.
    Finish {
        /// The effort that it seems to have left, which may be infinite.
        left: f64,
        /// Whatever that says, it hopes to end within this many times its effort so far. So when no
        /// method has an end in sight, the effort goes to those with the least of this.
        hope: f64,
        /// Whether more threads would make it quicker.
        shares_work: bool,
    },
}

impl Offer {
    /// That of a helper that claims no share for sure.
    pub fn help(price: u64, most_share: f64) -> Self {
        Self::Help { price, least_share: 0.0, most_share }
    }

    /// That of a tree search before its first turn.
    pub fn unbegun(hope: f64) -> Self {
        Self::Finish { left: f64::INFINITY, hope, shares_work: true }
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

/// Pauses at each solution. It serves searches that do not list, too.
pub(crate) const NO_RECEIVER: Deliver<'static> = &|_, _| ControlFlow::Break(());

/// All that stays the same during a turn.
#[derive(Clone, Copy)]
pub(super) struct Scene<'s> {
    pub brief: &'s Brief,
    pub origin: &'s dyn Origin,
    pub setup: &'s Setup,
    pub limits: &'s Limits,
    pub shares: Shares,
    pub knowledge: &'s Knowledge,
    pub engines: &'s Engines,
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "it is for threads"))]
    pub threads: &'s Threads,
    pub gauge: Option<&'s Gauge>,
    pub deliver: Deliver<'s>,
    pub report_due: Option<Instant>,
}

impl Scene<'_> {
    pub fn plan(&self) -> &Plan {
        &self.setup.plan
    }

    /// The effort of so much for each entry of the problem.
    pub fn passes(&self, effort: u64) -> u64 {
        effort * self.plan().matrix.entries.len() as u64
    }

    /// The price of work that takes this effort, on an engine that has yet to be built.
    pub fn price(&self, effort: u64) -> u64 {
        effort + self.passes(20)
    }

    /// The memo as a search by this rule should use it, unless it is off.
    pub fn memory(&self, rule: &Rule) -> Option<Memory> {
        Some(self.knowledge.memory(self.plan(), self.shares.memo)?.suited_to(rule))
    }
}

/// One method's turn, and what comes of it.
pub(super) struct Turn<'t> {
    pub scene: Scene<'t>,
    pub name: &'static str,
    pub findings: &'t Mutex<Findings>,
    pub allowance: u64,
    /// The most threads that it may use.
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "it is for threads"))]
    pub threads: usize,
    /// How many other methods are in their turns. The leader goes on until there are none.
    pub beside: Option<&'t AtomicUsize>,
    /// All its effort, and the part of that which no engine has counted.
    pub spent: u64,
    pub spent_outside: u64,
    /// The effort that its findings are worth, and their number.
    pub gained: u64,
    pub found: u64,
}

impl<'t> Turn<'t> {
    pub fn findings(&self) -> MutexGuard<'t, Findings> {
        lock(self.findings)
    }

    /// Why the turn must end now, if it must.
    pub fn ending(&self) -> Option<Ending> {
        if self.spent >= self.allowance || self.findings().settlement.is_some() {
            return Some(Ending::Finished);
        }
        self.scene.limits.are_reached().then_some(Ending::Stopped)
    }

    /// The same after a search has paused. A turn never ends in the middle of a slice.
    pub fn ending_after(&self, pause: Pause) -> Option<Ending> {
        if pause == Pause::OutOfNodes { Some(Ending::Stopped) } else { self.ending() }
    }

    /// Gives up the allowance, so that a method that cannot work does not ask again at once.
    pub fn forfeit(&mut self) -> Ending {
        self.spent = self.spent.max(self.allowance);
        Ending::Finished
    }

    /// Counts work that used no engine.
    pub fn spend(&mut self, effort: u64) {
        self.spent += effort;
        self.spent_outside += effort;
    }

    /// Notes a finding, which is worth this effort.
    pub fn gain(&mut self, effort: u64) {
        self.gained += effort;
        self.found += 1;
    }

    /// An engine, which goes back to the others when it is dropped. If the memory has no room for
    /// one, the allowance is forfeit.
    pub fn borrow_engine(&mut self) -> Option<Loan> {
        let loan = self.scene.engines.lend(self.name, self.scene.shares.engines);
        if loan.is_none() {
            self.forfeit();
        }
        loan
    }

    /// Works on an engine, and counts its effort.
    pub fn on<R>(
        &mut self,
        engine: &Loan,
        work: impl for<'a> FnOnce(&'a Bump, &mut Search<'a>) -> Result<R, SearchError>,
    ) -> Result<R, SearchError> {
        lock(engine).with(self.scene.setup, |arena, search| {
            let began = search.residue.effort();
            let result = work(arena, search);
            self.spent += search.residue.effort() - began;
            result
        })
    }
}
