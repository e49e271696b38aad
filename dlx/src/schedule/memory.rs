//! How the memory is shared out among the problem, the threads and the memo.

use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::plan::Plan;

/// The budget until the caller sets one.
pub(super) const FIRST_BUDGET: usize = 1 << 30;

/// What the caller has said.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MemorySettings {
    /// The memo gets what the problem and the engines leave of this.
    pub budget: usize,
    /// Nothing may pass this.
    pub limit: Option<usize>,
    pub problem_bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Shares {
    pub threads: usize,
    /// Whether each thread may have a spare engine, for trials and probes.
    pub has_spares: bool,
    /// Whether the engines may use the relaxation, and a search may look for structure.
    pub has_room_to_reason: bool,
    pub memo: usize,
    /// For the solutions that a search keeps.
    pub answer: usize,
}

impl Shares {
    /// Under a limit, the memo and the solutions that are kept draw on the same bytes.
    pub fn with_room_for_answer(mut self) -> Self {
        if self.answer < usize::MAX {
            self.memo /= 2;
            self.answer -= self.memo.min(self.answer / 2);
        }
        self
    }
}

impl MemorySettings {
    /// The shares for a search on up to so many threads.
    pub fn share_out(&self, plan: &Plan, most_threads: usize) -> Result<Shares, SearchError> {
        let (matrix, engine) = (&plan.matrix, Residue::most_bytes(plan));
        let memo_beside = |engines: usize| {
            let left = self.budget.saturating_sub(self.problem_bytes.saturating_add(engines));
            left.max(self.budget.min(plan.tuning.least_memo))
        };
        let Some(limit) = self.limit else {
            let memo = memo_beside(most_threads.saturating_mul(engine));
            let (threads, answer) = (most_threads, usize::MAX);
            return Ok(Shares {
                threads,
                has_spares: true,
                has_room_to_reason: true,
                memo,
                answer,
            });
        };
        let needed = self.problem_bytes + Residue::least_bytes(plan);
        if needed > limit {
            return Err(SearchError::OverMemoryLimit);
        }
        // The model, the reduced costs and the lists of a relaxation, or the graph of a decomposition.
        let reasoning =
            12 * matrix.entries.len() + 64 * (matrix.option_count() + matrix.item_count());
        let free = limit - self.problem_bytes;
        // What rescues a search from a stall comes before what makes it a few times as quick.
        let has_spares = free >= 2 * engine;
        let has_room_to_reason = free >= 2 * (engine + reasoning);
        let a_thread = (engine + if has_room_to_reason { reasoning } else { 0 })
            * (1 + usize::from(has_spares));
        let threads = (free / 4 * 3 / a_thread.max(1)).clamp(1, most_threads);
        let left = free.saturating_sub(threads * a_thread);
        let memo = memo_beside(threads * engine).min(left.max(plan.tuning.least_memo.min(free)));
        Ok(Shares { threads, has_spares, has_room_to_reason, memo, answer: limit - needed })
    }
}
