//! A search together with the arena that it lives in, as one owned value.

use super::Search;
use crate::kernel::{Kernel, Residue};
use crate::outcome::{SearchError, Stats};
use crate::plan::Plan;
use bumpalo::Bump;
use fearless_simd::Level;
use std::sync::Arc;

/// What it takes to start a search.
pub(crate) struct Setup {
    pub plan: Arc<Plan>,
    pub kernel: Kernel,
    pub simd: Level,
}

self_cell::self_cell! {
    struct Built {
        owner: Bump,
        #[not_covariant]
        dependent: Search,
    }
}

/// One thread's search. It is built when it is first used.
#[derive(Default)]
pub(crate) struct Engine {
    built: Option<Built>,
    spare_arena: Bump,
    /// The work of the searches that it held before.
    earlier: Stats,
}

impl Engine {
    pub fn with<R>(
        &mut self,
        setup: &Setup,
        work: impl for<'a> FnOnce(&'a Bump, &mut Search<'a>) -> Result<R, SearchError>,
    ) -> Result<R, SearchError> {
        let built = match &mut self.built {
            Some(built) => built,
            None => {
                self.built.insert(Built::try_new(std::mem::take(&mut self.spare_arena), |arena| {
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

    pub fn is_busy(&self) -> bool {
        self.peek(|search| search.is_busy()).unwrap_or(false)
    }

    /// Leaves the subproblem, and keeps the tables.
    pub fn abandon(&mut self) {
        if let Some(built) = &mut self.built {
            built.with_dependent_mut(|_, search| search.unwind_to(0));
        }
    }

    /// Leaves the subproblem, and forgets where it failed.
    pub fn start_afresh(&mut self) {
        self.abandon();
        if let Some(built) = &mut self.built {
            built.with_dependent_mut(|_, search| search.residue.journal.strategy.reset());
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
            stats.updates += search.residue.journal.effort;
        });
        stats
    }
}
