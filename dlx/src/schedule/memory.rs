//! How the memory is divided among the problem, the threads and the memo.

use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::plan::Plan;
use std::sync::Arc;

/// The budget until the caller sets one.
pub(super) const DEFAULT_BUDGET: usize = 1 << 30;

/// The memo comes first for this many bytes, since with none a count of seconds may take years.
const LEAST_MEMO: usize = 1 << 20;

/// The bytes of a relaxation or a decomposition, for each entry and for each option or item.
const MODEL_BYTES_AN_ENTRY: usize = 12;
const MODEL_BYTES_A_LINE: usize = 64;

/// Tells how many more bytes the process may take.
pub(crate) type Gauge = Arc<dyn Fn() -> usize + Send + Sync>;

/// What the caller has said.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MemorySettings {
    /// The memo gets what the problem and the engines leave of this.
    pub budget: usize,
    /// Nothing may pass this.
    pub limit: Option<usize>,
    pub problem_bytes: usize,
    /// What the gauge showed when the first search began, if there is a gauge.
    pub free_at_first: Option<usize>,
}

/// What each part of a run may take. Sizes are in bytes.
#[derive(Clone, Copy)]
pub(crate) struct MemoryPlan {
    pub threads: usize,
    /// The most engines that all methods may have at once.
    pub engines: usize,
    /// Whether there is room for the relaxation, and for other methods with a model of their own.
    pub fits_heavy_methods: bool,
    pub memo: usize,
    /// For the states of the sweep.
    pub frontier: usize,
    /// For the equations of parity, and again for the clauses of CDCL.
    pub helper_notes: usize,
    /// For the solutions that a search keeps.
    pub answer: usize,
    /// What must be free for one more method to begin.
    pub a_method: usize,
    pub free_at_first: usize,
}

impl MemoryPlan {
    /// Whether so few bytes are free that the memo must stop growing.
    pub fn is_low(&self, free: usize) -> bool {
        free < self.free_at_first / 8
    }

    /// Whether a method must be dropped too.
    pub fn is_nearly_out(&self, free: usize) -> bool {
        free < self.free_at_first / 16
    }

    /// The memo and the solutions that are kept draw on the same bytes.
    pub fn with_room_for_answer(mut self) -> Self {
        self.memo /= 2;
        self.answer -= self.memo.min(self.answer / 2);
        self
    }
}

impl MemorySettings {
    /// The plan for a search on up to so many threads.
    pub fn divide(&self, plan: &Plan, most_threads: usize) -> Result<MemoryPlan, SearchError> {
        let matrix = &plan.matrix;
        let engine = Residue::most_bytes(plan);
        let memo_beside = |engines: usize| {
            let left = self.budget.saturating_sub(self.problem_bytes.saturating_add(engines));
            left.max(self.budget.min(LEAST_MEMO))
        };
        // Of the memo's bytes beyond its least, three sixteenths go to the sweep, and one each to
        // parity and CDCL.
        let sixteenth = |memo: usize| memo.saturating_sub(LEAST_MEMO) / 16;
        let Some(limit) = self.limit else {
            let memo = memo_beside(most_threads.saturating_mul(engine));
            return Ok(MemoryPlan {
                threads: most_threads,
                engines: usize::MAX,
                fits_heavy_methods: true,
                memo: memo - 5 * sixteenth(memo),
                frontier: 3 * sixteenth(memo),
                helper_notes: sixteenth(memo),
                answer: self.budget.max(DEFAULT_BUDGET),
                a_method: 0,
                free_at_first: 0,
            });
        };
        let measured = self.free_at_first.map(|free| free.saturating_add(self.problem_bytes));
        let limit = limit.min(measured.unwrap_or(limit));
        let needed = self.problem_bytes + Residue::least_bytes(plan);
        SearchError::check_memory(needed, limit)?;
        let model = MODEL_BYTES_AN_ENTRY * matrix.entries.len()
            + MODEL_BYTES_A_LINE * (matrix.option_count() + matrix.item_count());
        let free = limit - self.problem_bytes;
        // Heavy methods can rescue a search from a stall, so they come before more threads.
        let fits_heavy_methods = free >= 2 * (engine + model);
        let an_engine = (engine + if fits_heavy_methods { model } else { 0 }).max(1);
        let threads = (free / 4 * 3 / (2 * an_engine)).clamp(1, most_threads);
        let engines = (free / 2 / an_engine).clamp(2 * threads, 2 * threads + 4);
        let engines = engines.min(free / an_engine).max(1);
        let left = free.saturating_sub(engines * an_engine);
        let memo = memo_beside(threads * engine).min(left.max(LEAST_MEMO.min(free)));
        let helper_notes = sixteenth(memo);
        let answer = limit - needed;
        let memo = memo - 5 * helper_notes;
        let frontier = 3 * helper_notes;
        Ok(MemoryPlan {
            threads,
            engines,
            fits_heavy_methods,
            memo,
            frontier,
            helper_notes,
            answer,
            a_method: engine + model,
            free_at_first: free,
        })
    }
}
