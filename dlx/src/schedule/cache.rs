//! What is worked out when a method first wants it, and holds for every later run on the problem.

use crate::branching::{Decomposition, sweep};
use crate::memo::Memo;
use crate::plan::Plan;
use crate::question::MemoUse;
use crate::tuning::Technique;
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub(super) struct ProblemCache {
    memo: OnceLock<MemoUse>,
    pub sweep: OnceLock<sweep::SweepOrder>,
    /// It holds `None` if the problem has no narrow decomposition.
    pub tree: OnceLock<Option<Arc<Decomposition>>>,
}

impl ProblemCache {
    /// The memo, unless it is switched off. The first call makes it, with room for so many bytes.
    pub fn memo(&self, plan: &Plan, bytes: usize) -> Option<&MemoUse> {
        let memory = self.memo.get_or_init(|| MemoUse {
            memo: Arc::new(Memo::new(bytes)),
            is_narrow: false,
            follows_tree: false,
        });
        (!memory.memo.is_off() && plan.tuning.allows(Technique::Memo)).then_some(memory)
    }

    pub fn has_memo(&self) -> bool {
        self.memo.get().is_some()
    }

    pub fn stop_memo_growing(&self) {
        self.memo.get().inspect(|memory| memory.memo.stop_growing());
    }

    /// The decomposition, if one has been found.
    pub fn decomposition(&self) -> Option<&Arc<Decomposition>> {
        self.tree.get()?.as_ref()
    }
}
