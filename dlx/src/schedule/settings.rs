//! The settings of a tree search. They change its speed, and never its answer.

use crate::filter::WarmStart;
use crate::plan::Plan;
use crate::search::Strategy;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Settings {
    pub plan: Arc<Plan>,
    pub strategy: Strategy,
    pub uses_memo: bool,
    /// Best-first search: shelve old branches, and resume the one with the least lower bound.
    pub is_best_first: bool,
    /// The duals to start from in a piece that has none of its own.
    pub warm_start: Option<Arc<WarmStart>>,
    /// Whether it can go on with the pieces that another method has left in a checkpoint. A search
    /// that depends on its own branching order cannot, and starts again on the whole problem.
    pub resumes_any_pieces: bool,
}

impl Settings {
    pub fn new(plan: &Arc<Plan>, strategy: Strategy) -> Self {
        Self {
            plan: Arc::clone(plan),
            strategy,
            uses_memo: true,
            is_best_first: false,
            warm_start: None,
            resumes_any_pieces: false,
        }
    }
}
