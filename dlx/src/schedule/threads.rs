//! Threads: a busy search gives away its shallowest untried ways whenever a thread is idle.

use super::engine::Worker;
use super::round::{Round, RoundEnd};
use super::task::Task;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::question::Question;
use crate::search::Search;
use crate::snapshot::Paused;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// All that one thread needs to work.
type Thread<'r, Q> = (&'r mut Worker, &'r mut Task<Q>);

#[derive(Default)]
pub(crate) struct Threads {
    /// The threads beyond the caller's.
    helpers: usize,
    pool: Option<ThreadPool>,
}

/// Where the memo does nearly all the work, a second thread only does it again.
fn may_share<Q: Question>(search: &Search<'_>, task: &Task<Q>) -> bool {
    task.slices_unaided >= search.residue.plan.tuning.slices_unaided
}

impl Threads {
    pub fn count(&self) -> usize {
        self.helpers + 1
    }

    pub fn set_count(&mut self, threads: usize) {
        let helpers = threads.clamp(1, 1024) - 1;
        if helpers != self.helpers {
            *self = Self { helpers, pool: None };
        }
    }

    pub(super) fn round<Q: Question>(
        &mut self,
        round: &Round<'_, Q>,
        threads: Vec<Thread<'_, Q>>,
    ) -> Result<RoundEnd, SearchError> {
        let count = threads.len();
        let (mut busy, mut idle): (Vec<_>, Vec<_>) =
            threads.into_iter().rev().partition(|(_, task)| task.piece.is_some());
        if busy.is_empty() {
            busy.extend(idle.pop());
        }
        if let [(worker, task)] = &mut busy[..] {
            let (mut slices, mut wants_help) = (0u32, false);
            let end = round.work((worker, task), |search, task| {
                slices = slices.saturating_add(1);
                let is_long = slices >= search.residue.plan.tuning.slices_alone;
                wants_help = is_long && may_share(search, task) && self.start(count);
                wants_help.then_some(RoundEnd::Break)
            })?;
            if !wants_help {
                return Ok(end);
            }
        }
        let shared = SharedRound {
            round,
            idle: Mutex::new(idle),
            is_over: AtomicBool::new(false),
            end: Mutex::new(Ok(RoundEnd::Finished)),
        };
        let pool = self.pool.as_ref().expect("threads get work only once the pool has started");
        pool.in_place_scope(|scope| {
            busy.into_iter().for_each(|thread| shared.spawn(scope, thread))
        });
        lock(&shared.end).clone()
    }

    /// Whether there are threads. If the system has none to give, the search goes on alone.
    fn start(&mut self, count: usize) -> bool {
        if self.helpers > 0
            && self.pool.as_ref().is_none_or(|pool| pool.current_num_threads() < count)
        {
            self.pool = ThreadPoolBuilder::new().num_threads(count).build().ok();
            if self.pool.is_none() {
                self.helpers = 0;
            }
        }
        self.pool.is_some()
    }
}

/// A round that is running on several threads.
struct SharedRound<'s, 'r, Q: Question> {
    round: &'s Round<'r, Q>,
    idle: Mutex<Vec<Thread<'s, Q>>>,
    is_over: AtomicBool,
    end: Mutex<Result<RoundEnd, SearchError>>,
}

/// Ends the round for the other threads if a caller's closure panics on this one.
struct EndOnPanic<'f>(&'f AtomicBool);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}

impl<'s, Q: Question> SharedRound<'s, '_, Q> {
    fn spawn<'t>(&'t self, scope: &Scope<'t>, (worker, task): Thread<'s, Q>) {
        scope.spawn(move |scope| {
            let _guard = EndOnPanic(&self.is_over);
            let mut stuck = 0;
            let result = self.round.work((worker, task), |search, task| {
                if self.is_over.load(Relaxed) {
                    return Some(RoundEnd::Break);
                }
                let is_stuck = !self.share(scope, search, task)
                    && search.frames().iter().any(|frame| frame.is_in_first_part());
                stuck = if is_stuck { stuck + 1 } else { 0 };
                (stuck >= search.residue.plan.tuning.slices_stuck).then_some(RoundEnd::Stuck)
            });
            if result == Ok(RoundEnd::Finished) {
                lock(&self.idle).push((worker, task));
                return;
            }
            self.is_over.store(true, Relaxed);
            let mut end = lock(&self.end);
            *end = end.clone().and_then(|end| Ok(end.max(result?)));
        });
    }

    /// Sets idle threads to work. Returns false if one is left for want of work.
    fn share<'t>(&'t self, scope: &Scope<'t>, search: &mut Search<'_>, task: &mut Task<Q>) -> bool {
        if !may_share(search, task) {
            return true;
        }
        let mut idle = lock(&self.idle);
        if idle.is_empty() {
            return true;
        }
        let pending = &mut lock(&self.round.backlog).pending;
        if pending.is_empty()
            && let Some((paused, depth)) =
                task.paused().zip(Paused::<Q>::shallowest_to_spare(search))
        {
            // Keeping half of the ways saves asking for them back.
            pending.push(paused.give_away(search, depth, true));
            task.is_intact = false;
        }
        let stay_idle = idle.len().saturating_sub(pending.len());
        idle.drain(stay_idle..).for_each(|thread| self.spawn(scope, thread));
        !pending.is_empty()
    }
}
