//! How the memory is shared out among the problem, the threads and the memo.

use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::plan::Plan;

/// The budget until the caller sets one.
pub(super) const FIRST_BUDGET: usize = 1 << 30;

/// The memo comes first for this many bytes, since with none a count of seconds may take years.
const LEAST_MEMO: usize = 1 << 20;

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

#[derive(Clone, Copy)]
pub(crate) struct Shares {
    pub threads: usize,
    /// The most engines that all methods may have at once.
    pub engines: usize,
    /// Whether the engines may use the relaxation, and a search may look for structure.
    pub has_room_to_reason: bool,
    pub memo: usize,
    /// For the sweep's table, and for what each helper that uses no engine writes down.
    pub tables: usize,
    pub notes: usize,
    /// For the solutions that a search keeps.
    pub answer: usize,
    /// What must be free for one more method to begin.
    pub a_method: usize,
    pub free_at_first: usize,
}

impl Shares {
    /// The memo and the solutions that are kept draw on the same bytes.
    pub fn with_room_for_answer(mut self) -> Self {
        self.memo /= 2;
        self.answer -= self.memo.min(self.answer / 2);
        self
    }
}

impl MemorySettings {
    /// The shares for a search on up to so many threads.
    pub fn share_out(&self, plan: &Plan, most_threads: usize) -> Result<Shares, SearchError> {
        let matrix = &plan.matrix;
        let engine = Residue::most_bytes(plan);
        let memo_beside = |engines: usize| {
            let left = self.budget.saturating_sub(self.problem_bytes.saturating_add(engines));
            left.max(self.budget.min(LEAST_MEMO))
        };
        // The memo keeps its least bytes whole. Of the others, it parts with three sixteenths for
        // tables, and with one each for the notes of parity and of learning.
        let sixteenth = |memo: usize| memo.saturating_sub(LEAST_MEMO) / 16;
        let Some(limit) = self.limit else {
            let memo = memo_beside(most_threads.saturating_mul(engine));
            return Ok(Shares {
                threads: most_threads,
                engines: usize::MAX,
                has_room_to_reason: true,
                memo: memo - 5 * sixteenth(memo),
                tables: 3 * sixteenth(memo),
                notes: sixteenth(memo),
                answer: self.budget.max(FIRST_BUDGET),
                a_method: 0,
                free_at_first: 0,
            });
        };
        let measured = self.free_at_first.map(|free| free.saturating_add(self.problem_bytes));
        let limit = limit.min(measured.unwrap_or(limit));
        let needed = self.problem_bytes + Residue::least_bytes(plan);
        SearchError::check_memory(needed, limit)?;
        // The model, the reduced costs and the lists of a relaxation, or the graph of a decomposition.
        let reasoning =
            12 * matrix.entries.len() + 64 * (matrix.option_count() + matrix.item_count());
        let free = limit - self.problem_bytes;
        // What rescues a search from a stall comes before what makes it a few times as quick.
        let has_room_to_reason = free >= 2 * (engine + reasoning);
        let an_engine = (engine + if has_room_to_reason { reasoning } else { 0 }).max(1);
        let threads = (free / 4 * 3 / (2 * an_engine)).clamp(1, most_threads);
        let engines = (free / 2 / an_engine).clamp(2 * threads, 2 * threads + 4);
        let engines = engines.min(free / an_engine).max(1);
        let left = free.saturating_sub(engines * an_engine);
        let memo = memo_beside(threads * engine).min(left.max(LEAST_MEMO.min(free)));
        let notes = sixteenth(memo);
        let answer = limit - needed;
        let memo = memo - 5 * notes;
        let tables = 3 * notes;
        Ok(Shares {
            threads,
            engines,
            has_room_to_reason,
            memo,
            tables,
            notes,
            answer,
            a_method: engine + reasoning,
            free_at_first: free,
        })
    }
}
