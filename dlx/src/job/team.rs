//! Threads: a busy search gives away its shallowest untried ways whenever an engine is idle.

use super::crew::{Round, RoundEnd};
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::search::{Engine, Goal, Search};
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A search that ends within this many slices is not worth waking a thread for.
const SLICES_ALONE: u32 = 10;

/// How long threads may wait for the count of a part before they all turn to it.
const SLICES_STUCK: u32 = 50;

type Hand<'r, G> = (&'r mut Engine, &'r mut G);

#[derive(Default)]
pub(crate) struct Team {
    helpers: usize,
    pool: Option<ThreadPool>,
}

impl Team {
    pub fn threads(&self) -> usize {
        self.helpers + 1
    }

    pub fn set_threads(&mut self, threads: usize) {
        let helpers = threads.clamp(1, 1024) - 1;
        if helpers != self.helpers {
            *self = Self { helpers, pool: None };
        }
    }

    pub(super) fn round<G: Goal + Send>(
        &mut self,
        round: &Round<'_>,
        hands: Vec<Hand<'_, G>>,
    ) -> Result<RoundEnd, SearchError> {
        let (mut busy, mut idle): (Vec<_>, Vec<_>) =
            hands.into_iter().rev().partition(|(engine, _)| engine.is_busy());
        if busy.is_empty() {
            busy.extend(idle.pop());
        }
        if let [(engine, goal)] = &mut busy[..] {
            let (mut slices, mut wants_help) = (0u32, false);
            let alone = if round.setup.plan.is_eager() { 0 } else { SLICES_ALONE };
            let end = round.work((engine, &mut **goal), |_, goal| {
                slices = slices.saturating_add(1);
                wants_help = slices >= alone && goal.may_share() && self.start();
                wants_help.then_some(RoundEnd::Break)
            })?;
            if !wants_help {
                return Ok(end);
            }
        }
        let shift = Shift {
            round,
            idle: Mutex::new(idle),
            over: AtomicBool::new(false),
            end: Mutex::new(Ok(RoundEnd::Finished)),
        };
        let pool = self.pool.as_ref().expect("engines get work only once the pool has started");
        pool.in_place_scope(|scope| busy.into_iter().for_each(|hand| shift.spawn(scope, hand)));
        lock(&shift.end).clone()
    }

    /// Whether there are threads. If the system has none to give, the search goes on alone.
    fn start(&mut self) -> bool {
        if self.pool.is_none() && self.helpers > 0 {
            self.pool = ThreadPoolBuilder::new().num_threads(self.threads()).build().ok();
            if self.pool.is_none() {
                self.helpers = 0;
            }
        }
        self.pool.is_some()
    }
}

struct Shift<'s, 'r, G> {
    round: &'s Round<'r>,
    idle: Mutex<Vec<Hand<'s, G>>>,
    over: AtomicBool,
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

impl<'s, G: Goal + Send> Shift<'s, '_, G> {
    fn spawn<'t>(&'t self, scope: &Scope<'t>, (engine, goal): Hand<'s, G>) {
        scope.spawn(move |scope| {
            let _guard = EndOnPanic(&self.over);
            let mut stuck = 0;
            let result = self.round.work((engine, goal), |search, goal| {
                if self.over.load(Relaxed) {
                    return Some(RoundEnd::Break);
                }
                let is_stuck = !self.share(scope, search, goal) && search.is_in_first_part();
                stuck = if is_stuck { stuck + 1 } else { 0 };
                (stuck >= if search.residue.plan.is_eager() { 2 } else { SLICES_STUCK })
                    .then_some(RoundEnd::Stuck)
            });
            if result == Ok(RoundEnd::Finished) {
                lock(&self.idle).push((engine, goal));
                return;
            }
            self.over.store(true, Relaxed);
            let mut end = lock(&self.end);
            *end = end.clone().and_then(|end| Ok(end.max(result?)));
        });
    }

    /// Sets idle engines to work. Returns false if one is left for want of work.
    fn share<'t>(&'t self, scope: &Scope<'t>, search: &mut Search<'_>, goal: &mut G) -> bool {
        if !goal.may_share() {
            return true;
        }
        let mut idle = lock(&self.idle);
        if idle.is_empty() {
            return true;
        }
        let mut pending = lock(&self.round.pending);
        if pending.is_empty() {
            pending.extend(search.donate(goal));
        }
        let stay_idle = idle.len().saturating_sub(pending.len());
        idle.drain(stay_idle..).for_each(|hand| self.spawn(scope, hand));
        !pending.is_empty()
    }
}
