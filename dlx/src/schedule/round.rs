//! A round: each thread works through pieces, slice by slice, until there is a reason to pause.
//!
//! Between rounds every engine stands still with its stack intact, so progress, checkpoints and
//! stopping need no locks, and going on costs nothing. All that shapes a search happens at the ends
//! of slices, and before any look at the clock. So a run on one thread is repeatable, however often
//! it is stopped.

use super::engine::{Setup, Worker};
use super::limits::{Limits, is_past};
use super::memory::Shares;
use super::retreat::Retreats;
use super::task::Task;
use super::trials::Lesson;
use crate::branching::Rule;
use crate::cost::{self, Bar};
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::problem::OptionId;
use crate::question::{Kind, Memory, Question};
use crate::search::{Pause, Search, Strategy};
use crate::snapshot::{Backlog, Paused, Piece};
use crate::tuning::Technique;
use bumpalo::Bump;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Takes each solution of a listing, with the number of the thread that found it.
pub(crate) type Deliver<'d> = &'d (dyn Fn(usize, &[OptionId]) -> ControlFlow<()> + Sync);

/// Why a round ended. Of several threads' reasons, the last in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RoundEnd {
    /// No piece is left.
    Finished,
    /// Nothing prevents another round.
    Break,
    /// Threads are idle because one of them is working out the value of a part.
    #[cfg(feature = "parallel")]
    Stuck,
    /// A limit is reached.
    Stopped,
    /// The receiver of a solution has asked for a pause.
    Found,
}

/// How a search goes about its work. Only a review changes it.
#[derive(Clone, Default)]
pub(super) struct Method {
    pub strategy: Strategy,
    pub memory: Option<Memory>,
    /// The rule for trials along a sweep or a tree, if the problem has one.
    pub narrow_rule: Option<Rule>,
}

/// What the threads of one round share.
pub(super) struct Round<'r, Q: Question> {
    pub setup: &'r Setup,
    pub limits: &'r Limits,
    pub shares: Shares,
    pub question: &'r Q,
    pub method: &'r Method,
    /// The innermost backlog, and the bar that those around it set.
    pub backlog: Mutex<&'r mut Backlog<Q::Value>>,
    pub outer_bar: Bar,
    /// The one subproblem that the search began with, if the backlog is not a factor's.
    pub whole: Option<&'r Path>,
    /// What a trial has learnt about that, for the end of the round.
    pub lesson: Mutex<Option<Lesson>>,
    pub deliver: Deliver<'r>,
    /// The solutions that a listing has delivered, in all rounds.
    pub delivered: &'r AtomicU64,
    pub wants_pause: AtomicBool,
    /// The effort of one thread at which the round ends for a review.
    pub review_due: u64,
    pub report_due: Option<Instant>,
}

impl<Q: Question> Round<'_, Q> {
    /// Works on one thread until there is a reason to end, which `between_slices` may give too.
    pub fn work(
        &self,
        (worker, task): (&mut Worker, &mut Task<Q>),
        mut between_slices: impl FnMut(&mut Search<'_>, &mut Task<Q>) -> Option<RoundEnd>,
    ) -> Result<RoundEnd, SearchError> {
        let Worker { main, spare } = worker;
        main.with(self.setup, |arena, search| {
            loop {
                if task.piece.is_none() && !self.begin_piece((arena, search), task) {
                    return Ok(RoundEnd::Finished);
                }
                let pause = if Self::is_trials_turn(task) {
                    let (pause, lesson) = task.trials.run((spare, self.setup), self.limits)?;
                    if lesson.is_some_and(|lesson| self.learn(search, task, lesson)) {
                        return Ok(RoundEnd::Break);
                    }
                    pause
                } else {
                    let pause =
                        self.limits.run_slice((arena, search), &mut task.evaluator, u64::MAX)?;
                    if pause == Pause::SliceEnd {
                        self.end_slice(search, task)?;
                    }
                    pause
                };
                match pause {
                    Pause::Exhausted => self.end_piece(task, &mut lock(&self.backlog)),
                    Pause::OutOfNodes => return Ok(RoundEnd::Stopped),
                    Pause::Found => {
                        if let Some(end) = self.hand_on(search, task) {
                            return Ok(end);
                        }
                    }
                    Pause::SliceEnd => {
                        if let Some((style, brief)) = self.next_trial(search, task) {
                            task.trials.begin((spare, self.setup), style, brief)?;
                        }
                        if self.limits.are_reached() {
                            return Ok(RoundEnd::Stopped);
                        } else if task.effort >= self.review_due || is_past(self.report_due) {
                            return Ok(RoundEnd::Break);
                        } else if let Some(end) = between_slices(search, task) {
                            return Ok(end);
                        }
                    }
                }
            }
        })
    }

    /// The bar for a piece's own solutions.
    pub fn bar_for(&self, backlog: &Backlog<Q::Value>, piece: &Piece<Q::Value>) -> Bar {
        let bar = self.outer_bar.min(self.question.bar(&backlog.total));
        bar.saturating_sub(piece.offset(self.question).into())
    }

    /// Loads the next piece that is still wanted, if there is one.
    fn begin_piece<'a>(
        &self,
        (arena, search): (&'a Bump, &mut Search<'a>),
        task: &mut Task<Q>,
    ) -> bool {
        let mut backlog = lock(&self.backlog);
        while let Some(mut piece) = backlog.pending.pop() {
            let bar = self.bar_for(&backlog, &piece);
            piece.subproblem.floor = piece.floor.saturating_sub(piece.offset(self.question));
            if Bar::from(piece.subproblem.floor) < bar {
                drop(backlog);
                task.note_start(search);
                search.load(arena, &piece.subproblem, &self.method.strategy);
                task.evaluator.begin(&search.residue, self.method.memory.as_ref(), bar);
                (task.piece, task.retreats) = (Some(piece), Retreats::new(search));
                return true;
            }
        }
        false
    }

    pub fn end_piece(&self, task: &mut Task<Q>, backlog: &mut Backlog<Q::Value>) {
        let (piece, value) =
            (task.piece.take().expect("it had a piece"), task.evaluator.withdraw());
        if !self.question.is_zero(&value) {
            self.question.merge(&mut backlog.total, piece.scale(self.question, value));
        }
        Self::drop_piece(task);
    }

    fn drop_piece(task: &mut Task<Q>) {
        task.piece = None;
        if task.trials.running().is_some_and(|(_, is_whole)| !is_whole) {
            task.trials.cancel();
        }
    }

    /// A receiver may be slow, and its time is no part of a slice, so the limits are checked here.
    fn hand_on(&self, search: &Search<'_>, task: &mut Task<Q>) -> Option<RoundEnd> {
        task.is_barren = false;
        task.trials.cancel();
        self.delivered.fetch_add(1, Relaxed);
        if (self.deliver)(task.thread, search.residue.taken()).is_break() {
            self.wants_pause.store(true, Relaxed);
            return Some(RoundEnd::Found);
        }
        (self.wants_pause.load(Relaxed) || self.limits.is_interrupted())
            .then_some(RoundEnd::Stopped)
    }

    /// The chores after a slice of the main search.
    fn end_slice(&self, search: &mut Search<'_>, task: &mut Task<Q>) -> Result<(), SearchError> {
        if !self.question.fits() {
            return Err(SearchError::OverMemoryLimit);
        }
        let (effort, has_found) = task.note_slice(search);
        let mut backlog = lock(&self.backlog);
        if has_found || Q::KIND == Kind::Choose {
            self.exchange(search, task, &mut backlog, has_found)?;
        }
        self.earn(search, task, &backlog, effort);
        if self.question.wants().costs {
            self.put_off(search, task, &mut backlog);
        } else if Q::KIND != Kind::Count && task.is_barren {
            task.retreats.consider(search, &mut task.evaluator);
        }
        if Q::KIND == Kind::List {
            self.cut_up_in_drought(search, task, &mut backlog);
        }
        Ok(())
    }

    /// Tells the other threads what this one has found, and takes in their bar.
    fn exchange(
        &self,
        search: &Search<'_>,
        task: &mut Task<Q>,
        backlog: &mut Backlog<Q::Value>,
        has_found: bool,
    ) -> Result<(), SearchError> {
        let (question, piece) = (self.question, task.piece.as_ref().expect("it has a piece"));
        if has_found && (task.is_barren || Q::KIND == Kind::Choose) {
            // The accounts need their solutions themselves, so only a copy of the cheapest goes out.
            let known =
                task.evaluator.so_far(search.residue.taken(), |value| question.sample_of(value));
            task.is_barren &= question.is_zero(&known);
            if Q::KIND == Kind::Choose {
                question.merge(&mut backlog.total, piece.scale(question, known));
                question
                    .merge(&mut backlog.total, piece.scale(question, task.evaluator.withdraw()));
            }
        }
        task.evaluator.lower_bar(self.bar_for(backlog, piece));
        // The caller gets a copy of each solution that is kept.
        let fits = 2 * question.bytes(&backlog.total) <= self.shares.answer;
        if fits { Ok(()) } else { Err(SearchError::OverMemoryLimit) }
    }

    /// Depth first alone can spend long under one poor early choice. So the ways that have waited
    /// too long become pieces, and the one with the least floor is searched next.
    fn put_off(
        &self,
        search: &mut Search<'_>,
        task: &mut Task<Q>,
        backlog: &mut Backlog<Q::Value>,
    ) {
        let tuning = &self.setup.plan.tuning;
        let has_bar = !cost::is_above_all(self.outer_bar.min(self.question.bar(&backlog.total)));
        if !has_bar
            || self.method.strategy.branching.rule.is_narrow()
            || !tuning.allows(Technique::BestFirst)
        {
            return;
        }
        let warm_bytes =
            search.filters.relaxation.start_below(usize::MAX).map_or(0, |it| it.bytes());
        let room = tuning.waiting_bytes.min(self.shares.answer / 64).max(1);
        let doublings = (backlog.pending.len() * (500 + warm_bytes)) as f64 / room as f64;
        let patience = tuning.patience * task.effort as f64 / task.nodes.max(1) as f64;
        let patience = patience.max(tuning.least_patience) * doublings.exp2();
        while let Some(depth) = Paused::<Q>::shallowest_to_spare(search)
            && (search.residue.effort() - search.frames()[depth].began) as f64 >= patience
        {
            let piece = task.paused().expect("it has a piece").give_away(search, depth, false);
            let place = backlog.pending.partition_point(|other| other.floor >= piece.floor);
            backlog.pending.insert(place, piece);
            search.residue.note_run(Technique::BestFirst, search.residue.effort());
            task.is_intact = false;
        }
    }

    /// Trials work only on a piece that has had no solution, so a listing that has gone dry turns
    /// its stack into pieces.
    fn cut_up_in_drought(
        &self,
        search: &mut Search<'_>,
        task: &mut Task<Q>,
        backlog: &mut Backlog<Q::Value>,
    ) {
        let (tuning, delivered) = (&self.setup.plan.tuning, self.delivered.load(Relaxed));
        let is_dry = task.drought
            > tuning
                .head_start
                .max(tuning.drought * (task.effort - task.drought) / delivered.max(1));
        if delivered > 0
            && is_dry
            && !(task.is_barren && task.is_intact)
            && tuning.allows(Technique::Restarts)
        {
            backlog.absorb(self.question, task.paused().map(|paused| paused.remainder(search)));
            search.abandon();
            Self::drop_piece(task);
        }
    }
}
