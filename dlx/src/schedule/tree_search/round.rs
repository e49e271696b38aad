//! A round of a tree search: each thread works through pieces, slice by slice, until there is a
//! reason to pause.
//!
//! Between rounds every engine stands still with its stack intact, so progress, checkpoints and
//! stopping need no locks, and going on costs nothing.

use super::worker::Worker;
use crate::cutoff::{self, Cutoff, NO_CUTOFF};
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::question::{Kind, MemoUse, Question};
use crate::schedule::engine::Setup;
use crate::schedule::findings::Findings;
use crate::schedule::limits::is_past;
use crate::schedule::method::Env;
use crate::schedule::settings::Settings;
use crate::search::{Pause, Search};
use crate::snapshot::{Backlog, Paused, Piece};
use crate::tuning::Technique;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// Shelving branches reads the whole stack, so the search works this much for each frame in between.
const FRAME_EFFORT: u64 = 20;

/// A shelved piece takes about so many bytes, besides its warm start.
const PIECE_BYTES: usize = 500;

/// Under a memory limit, shelving slows down long before the pieces could crowd out the answer.
const ANSWER_BYTES_A_SHELVED_BYTE: usize = 64;

/// Why a round ended. Of several threads' reasons, the last in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RoundEnd {
    /// No piece is waiting.
    Idle,
    /// The turn's allowance is used up.
    Spent,
    /// Threads are idle because one of them is working out the value of a part.
    #[cfg(feature = "parallel")]
    Stuck,
    /// A limit is reached, or a report is due.
    Stopped,
    /// The receiver of a solution has asked for a pause.
    Found,
}

/// What the threads of one round share.
pub(super) struct Round<'r, Q: Question> {
    pub env: Env<'r>,
    pub question: &'r Q,
    pub setup: &'r Setup,
    pub settings: &'r Settings,
    pub memory: Option<MemoUse>,
    pub findings: &'r Mutex<Findings>,
    /// The innermost backlog. If that is a factor's, its solutions are not whole ones.
    pub backlog: Mutex<&'r mut Backlog<Q::Value>>,
    pub is_factor: bool,
    pub allowance: u64,
    pub beside: Option<&'r AtomicUsize>,
    pub spent: AtomicU64,
    pub found: AtomicU64,
    pub delivered: AtomicU64,
    pub wants_pause: AtomicBool,
}

impl<Q: Question> Round<'_, Q> {
    /// Works on one thread until there is a reason to end, which `between_slices` may give too.
    pub fn work(
        &self,
        worker: &mut Worker<Q>,
        mut between_slices: impl FnMut(&mut Search<'_>, &mut Worker<Q>) -> Option<RoundEnd>,
    ) -> Result<RoundEnd, SearchError> {
        let engine = Arc::clone(&worker.engine);
        let limits = self.env.limits;
        lock(&engine).with(self.setup, |arena, search| {
            let mut counted = search.residue.effort();
            let mut count = |search: &Search<'_>| {
                let effort = search.residue.effort();
                self.spent.fetch_add(effort - std::mem::replace(&mut counted, effort), Relaxed);
            };
            let end = loop {
                if worker.piece.is_none() && !self.begin_piece(search, worker) {
                    break RoundEnd::Idle;
                }
                match limits.run_slice(arena, search, &mut worker.evaluator, u64::MAX)? {
                    Pause::Exhausted => self.end_piece(worker)?,
                    Pause::OutOfNodes => break RoundEnd::Stopped,
                    Pause::Found => {
                        if let Some(end) = self.deliver(search, worker) {
                            break end;
                        }
                    }
                    Pause::SliceEnd => {
                        self.end_slice(search, worker)?;
                        count(search);
                        if self.is_spent() {
                            break RoundEnd::Spent;
                        } else if limits.are_reached() || is_past(self.env.report_due) {
                            break RoundEnd::Stopped;
                        } else if let Some(end) = between_slices(search, worker) {
                            break end;
                        }
                    }
                }
            };
            count(search);
            search.memo_hits += std::mem::take(&mut worker.evaluator.hits);
            Ok(end)
        })
    }

    fn is_spent(&self) -> bool {
        match self.beside {
            Some(others) if others.load(Relaxed) > 0 => false,
            Some(_) if lock(self.findings).termination.is_some() => true,
            _ => self.spent.load(Relaxed) >= self.allowance,
        }
    }

    /// The cutoff for whole solutions, and for those of the backlog.
    fn cutoff(&self, backlog: &Backlog<Q::Value>) -> Cutoff {
        match Q::KIND {
            Kind::Choose => {
                lock(self.findings).cutoff(self.env.query).min(self.question.cutoff(&backlog.total))
            }
            _ => NO_CUTOFF,
        }
    }

    /// The cutoff for a piece's own solutions.
    fn cutoff_for(&self, backlog: &Backlog<Q::Value>, piece: &Piece<Q::Value>) -> Cutoff {
        self.cutoff(backlog).saturating_sub(piece.offset(self.question).into())
    }

    /// Loads the next piece that is still wanted, if there is one.
    fn begin_piece(&self, search: &mut Search<'_>, worker: &mut Worker<Q>) -> bool {
        let mut backlog = lock(&self.backlog);
        while let Some(mut piece) = backlog.pending.pop() {
            let cutoff = self.cutoff_for(&backlog, &piece);
            let offset = piece.offset(self.question);
            let subproblem = &mut piece.subproblem;
            subproblem.lower_bound = piece.lower_bound.saturating_sub(offset);
            if Cutoff::from(subproblem.lower_bound) < cutoff {
                drop(backlog);
                subproblem.warm_start =
                    subproblem.warm_start.take().or(self.settings.warm_start.clone());
                worker.note_start(search);
                search.load(subproblem, &self.settings.strategy);
                worker.evaluator.begin(&search.residue, self.memory.as_ref(), cutoff);
                worker.piece = Some(piece);
                return true;
            }
        }
        false
    }

    fn end_piece(&self, worker: &mut Worker<Q>) -> Result<(), SearchError> {
        let piece = worker.piece.take().expect("it had a piece");
        let value = worker.evaluator.withdraw();
        self.add_value(&mut lock(&self.backlog), piece.scale(self.question, value))
    }

    /// Adds a value to the answer. Whole solutions go to the findings, for all methods to beat.
    fn add_value(
        &self,
        backlog: &mut Backlog<Q::Value>,
        mut value: Q::Value,
    ) -> Result<(), SearchError> {
        if self.question.is_zero(&value) {
            return Ok(());
        }
        let mut findings = lock(self.findings);
        match Q::ranking(&mut value).filter(|_| !self.is_factor) {
            Some(found) => {
                let is_kept = findings.add_solutions(self.env.query, std::mem::take(found));
                self.found.fetch_add(is_kept.into(), Relaxed);
            }
            None => {
                findings.has_solution |= !self.is_factor && Q::KIND != Kind::List;
                self.question.merge(&mut backlog.total, value);
            }
        }
        // The caller gets a copy of each solution that is kept.
        let bytes =
            self.env.query.ranker.bytes(&findings.best) + self.question.bytes(&backlog.total);
        SearchError::check_memory(2 * bytes, self.env.memory.answer)
    }

    /// A receiver may be slow, and its time is no part of a slice, so the limits are checked here.
    fn deliver(&self, search: &Search<'_>, worker: &mut Worker<Q>) -> Option<RoundEnd> {
        worker.has_no_solution = false;
        self.delivered.fetch_add(1, Relaxed);
        if (self.env.deliver)(worker.thread, search.residue.taken()).is_break() {
            self.wants_pause.store(true, Relaxed);
            return Some(RoundEnd::Found);
        }
        (self.wants_pause.load(Relaxed) || self.env.limits.is_interrupted())
            .then_some(RoundEnd::Stopped)
    }

    /// After a slice, trades solutions with the other methods, and may shelve branches.
    fn end_slice(
        &self,
        search: &mut Search<'_>,
        worker: &mut Worker<Q>,
    ) -> Result<(), SearchError> {
        self.question.check_memory()?;
        let has_found = worker.note_slice(search);
        if Q::KIND == Kind::Choose || has_found && worker.has_no_solution {
            self.exchange(search, worker, has_found)?;
        }
        if self.settings.is_best_first {
            self.shelve_branches(search, worker);
        }
        Ok(())
    }

    /// Tells the others what this thread has found, and takes in their cutoff.
    fn exchange(
        &self,
        search: &Search<'_>,
        worker: &mut Worker<Q>,
        has_found: bool,
    ) -> Result<(), SearchError> {
        let question = self.question;
        let piece = worker.piece.as_ref().expect("it has a piece");
        let mut backlog = lock(&self.backlog);
        if has_found {
            // The open nodes still need their solutions, so only a copy of the cheapest goes out.
            let known =
                worker.evaluator.so_far(search.residue.taken(), |value| question.sample_of(value));
            worker.has_no_solution &= question.is_zero(&known);
            if Q::KIND == Kind::Choose {
                self.add_value(&mut backlog, piece.scale(question, known))?;
                self.add_value(&mut backlog, piece.scale(question, worker.evaluator.withdraw()))?;
            } else if Q::KIND == Kind::Count {
                lock(self.findings).has_solution |= !worker.has_no_solution && !self.is_factor;
            }
        }
        worker.evaluator.lower_cutoff(self.cutoff_for(&backlog, piece));
        Ok(())
    }

    /// Best-first search: depth first alone can spend long under one poor early choice. So branches
    /// that have waited too long become pieces, and the one with the least lower bound is searched next.
    fn shelve_branches(&self, search: &mut Search<'_>, worker: &mut Worker<Q>) {
        let tuning = &self.setup.plan.tuning;
        let mut backlog = lock(&self.backlog);
        let is_due = worker.effort >= worker.next_shelving && tuning.allows(Technique::BestFirst);
        if !is_due || cutoff::is_above_all(self.cutoff(&backlog)) {
            return;
        }
        let warm_bytes =
            search.filters.relaxation.start_below(usize::MAX).map_or(0, |it| it.bytes());
        let room =
            tuning.waiting_bytes.min(self.env.memory.answer / ANSWER_BYTES_A_SHELVED_BYTE).max(1);
        let doublings = (backlog.pending.len() * (PIECE_BYTES + warm_bytes)) as f64 / room as f64;
        let patience = tuning.patience * worker.effort as f64 / worker.nodes.max(1) as f64;
        let patience = patience.max(tuning.least_patience) * doublings.exp2();
        let now = search.residue.effort();
        let frames = Paused::<Q>::spare_frames(search);
        let old = frames.take_while(|frame| (now - frame.began) as f64 >= patience).enumerate();
        let last =
            old.filter(|(_, frame)| frame.has_branches_left()).last().map(|(depth, _)| depth);
        worker.next_shelving = worker.effort + FRAME_EFFORT * search.frames().len() as u64;
        if let Some(last) = last {
            let pieces =
                worker.paused().expect("it has a piece").give_away(search, last + 1, false);
            backlog.pending.extend(pieces);
            backlog.pending.sort_by_key(|piece| std::cmp::Reverse(piece.lower_bound));
            search.residue.note_run(Technique::BestFirst, now);
        }
    }
}
