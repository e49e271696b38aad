//! A search together with the arena that it lives in, as one owned value.

use crate::kernel::{Kernel, Residue};
use crate::lock::lock;
use crate::outcome::{SearchError, Stats};
use crate::plan::Plan;
use crate::search::Search;
use bumpalo::Bump;
use fearless_simd::Level as InstructionSet;
use std::sync::{Arc, Mutex};

/// What it takes to start a search.
#[derive(Clone)]
pub(crate) struct Setup {
    pub plan: Arc<Plan>,
    pub kernel: Kernel,
    pub simd: InstructionSet,
}

self_cell::self_cell! {
    struct Built {
        owner: Bump,
        #[not_covariant]
        dependent: Search,
    }
}

/// A search that is built when it is first used.
#[derive(Default)]
pub(crate) struct Engine {
    built: Option<Built>,
    spare_arena: Bump,
    /// The work of the searches that it held before.
    earlier: Stats,
    /// The method that last had it.
    user: &'static str,
}

impl Engine {
    pub fn is_built_for(&self, setup: &Setup) -> bool {
        self.peek(|search| Arc::ptr_eq(&search.residue.plan, &setup.plan)) == Some(true)
    }

    pub fn with<R>(
        &mut self,
        setup: &Setup,
        work: impl for<'a> FnOnce(&'a Bump, &mut Search<'a>) -> Result<R, SearchError>,
    ) -> Result<R, SearchError> {
        if self.built.is_some() && !self.is_built_for(setup) {
            self.clear();
        }
        let built = match &mut self.built {
            Some(built) => built,
            None => {
                let mut arena = std::mem::take(&mut self.spare_arena);
                // Clearing an arena keeps only its last chunk. One chunk that holds all the tables
                // saves asking the system for their pages again, and costs nothing until it is used.
                let bytes = Residue::most_bytes(&setup.plan).min(setup.plan.tuning.table_bytes);
                if arena.chunk_capacity() < bytes {
                    arena = Bump::try_with_capacity(bytes).unwrap_or(arena);
                }
                self.built.insert(Built::try_new(arena, |arena| {
                    Residue::new(arena, Arc::clone(&setup.plan), setup.kernel, setup.simd)
                        .map(Search::new)
                })?)
            }
        };
        built.with_dependent_mut(work)
    }

    /// Looks at the search, if there is one.
    pub fn peek<R>(&self, look: impl FnOnce(&Search<'_>) -> R) -> Option<R> {
        Some(self.built.as_ref()?.with_dependent(|_, search| look(search)))
    }

    /// Leaves the subproblem, and forgets where it failed.
    pub fn start_afresh(&mut self) {
        if let Some(built) = &mut self.built {
            built.with_dependent_mut(|_, search| search.start_afresh());
        }
    }

    /// Forgets the sizes of its subtrees too.
    pub fn forget(&mut self) {
        if let Some(built) = &mut self.built {
            built.with_dependent_mut(|_, search| search.forget_forecast());
        }
    }

    /// Drops the tables, and keeps the arena's memory for the next.
    pub fn clear(&mut self) {
        self.earlier = self.stats();
        if let Some(built) = self.built.take() {
            self.spare_arena = built.into_owner();
            self.spare_arena.reset();
        }
    }

    pub fn stats(&self) -> Stats {
        let mut stats = self.earlier;
        self.peek(|search| {
            stats.nodes += search.nodes;
            stats.memo_hits += search.memo_hits;
            stats.updates += search.residue.effort();
            stats.counters += *search.residue.counters();
        });
        stats
    }
}

/// An engine that no other method can have until this is dropped.
pub(crate) type EngineLoan = Arc<Mutex<Engine>>;

/// All the engines of a solver. They outlast its runs, so that a run seldom builds one.
#[derive(Default)]
pub(crate) struct Engines(Mutex<Vec<EngineLoan>>);

impl Engines {
    /// A free engine: the one that this user had last, or else any, or else a new one if there are
    /// fewer than `most`.
    pub fn lend(&self, user: &'static str, most: usize) -> Option<EngineLoan> {
        let mut all = lock(&self.0);
        let mut free = all.iter().filter(|engine| Arc::strong_count(engine) == 1);
        if let Some(own) = free.clone().find(|engine| lock(engine).user == user) {
            return Some(Arc::clone(own));
        }
        let loan = match free.next().cloned() {
            Some(loan) => loan,
            None if all.len() < most => {
                all.push(EngineLoan::default());
                Arc::clone(all.last()?)
            }
            None => return None,
        };
        // What one method has learnt of failures and subtrees would mislead another.
        let mut engine = lock(&loan);
        engine.start_afresh();
        engine.forget();
        engine.user = user;
        drop(engine);
        Some(loan)
    }

    /// Gives the memory of the engines that no method has back to the system.
    pub fn release_idle(&self) {
        for loan in lock(&self.0).iter().filter(|loan| Arc::strong_count(loan) == 1) {
            let mut engine = lock(loan);
            engine.clear();
            engine.spare_arena = Bump::new();
        }
    }

    /// No turn may be under way.
    pub fn for_each(&self, mut action: impl FnMut(&mut Engine)) {
        lock(&self.0).iter().for_each(|engine| action(&mut lock(engine)));
    }
}
