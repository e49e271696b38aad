//! One tree search on several threads, by work sharing: whenever a thread is idle, a busy one gives
//! it the untried branches that are nearest to its root.

use super::round::{Round, RoundEnd};
use super::worker::Worker;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::question::Question;
use crate::schedule::threads::OnDrop;
use crate::search::{Frame, Search};
use crate::snapshot::Paused;
use rayon::Scope;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) fn round<Q: Question>(
    round: &Round<'_, Q>,
    workers: &mut [Worker<Q>],
    pool: &rayon::ThreadPool,
) -> Result<RoundEnd, SearchError> {
    let (mut busy, mut idle): (Vec<_>, Vec<_>) =
        workers.iter_mut().rev().partition(|worker| worker.piece.is_some());
    if busy.is_empty() {
        busy.extend(idle.pop());
    }
    let shared = SharedRound {
        round,
        idle: Mutex::new(idle),
        is_over: AtomicBool::new(false),
        end: Mutex::new(Ok(RoundEnd::Idle)),
    };
    pool.in_place_scope(|scope| busy.into_iter().for_each(|worker| shared.spawn(scope, worker)));
    lock(&shared.end).clone()
}

/// A round that is running on several threads.
struct SharedRound<'s, 'r, Q: Question> {
    round: &'s Round<'r, Q>,
    idle: Mutex<Vec<&'s mut Worker<Q>>>,
    is_over: AtomicBool,
    end: Mutex<Result<RoundEnd, SearchError>>,
}

impl<'s, Q: Question> SharedRound<'s, '_, Q> {
    fn spawn<'t>(&'t self, scope: &Scope<'t>, worker: &'s mut Worker<Q>) {
        scope.spawn(move |scope| {
            let _guard = OnDrop(|| _ = self.is_over.fetch_or(std::thread::panicking(), Relaxed));
            let mut stuck = 0;
            let result = self.round.work(worker, |search, worker| {
                if self.is_over.load(Relaxed) {
                    return Some(RoundEnd::Spent);
                }
                let is_stuck = !self.share(scope, search, worker)
                    && search.frames().iter().any(|frame| frame.is_in_first_part());
                stuck = if is_stuck { stuck + 1 } else { 0 };
                (stuck >= search.residue.plan.tuning.slices_stuck).then_some(RoundEnd::Stuck)
            });
            if result == Ok(RoundEnd::Idle) {
                lock(&self.idle).push(worker);
                return;
            }
            self.is_over.store(true, Relaxed);
            let mut end = lock(&self.end);
            *end = end.clone().and_then(|end| Ok(end.max(result?)));
        });
    }

    /// Sets idle threads to work. Returns false if one is left for want of work.
    fn share<'t>(
        &'t self,
        scope: &Scope<'t>,
        search: &mut Search<'_>,
        worker: &mut Worker<Q>,
    ) -> bool {
        let mut idle = lock(&self.idle);
        if idle.is_empty() || !worker.may_share(&search.residue.plan.tuning) {
            return true;
        }
        let pending = &mut lock(&self.round.backlog).pending;
        let spare = Paused::<Q>::spare_frames(search).position(Frame::has_branches_left);
        if pending.is_empty()
            && let Some((paused, depth)) = worker.paused().zip(spare)
        {
            // Keeping half of the branches saves asking for them back.
            pending.extend(paused.give_away(search, depth + 1, true));
        }
        let stay_idle = idle.len().saturating_sub(pending.len());
        idle.drain(stay_idle..).for_each(|worker| self.spawn(scope, worker));
        !pending.is_empty()
    }
}
