//! Failure weights: branching on the items that took part in recent failures.
//!
//! This is dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, 2004), with the weights on items. Ours
//! differs in two ways. Old failures fade, as in VSIDS, because each adds more than the last. And a
//! variant blames the whole *chain* of options that a node took, and not only the item that
//! starved.
//!
//! Failure weights pay where chains of forced options are long, so that most items have equally few
//! options and MRV says little. Elsewhere they do harm. A long search races them against MRV. A
//! short one has no time for that, and uses them while it sees long chains that often fail.

use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::tuning::Technique;

/// When a failure adds more than this, all weights are scaled down, well before an `f32` overflows.
const RESCALE_ABOVE: f32 = 1e20;

/// The step after scaling down. It must not be 1, which means that nothing has failed yet.
const RESCALED_STEP: f32 = 2.0;

/// Scaling down leaves every item at least this, so that ratings still order the lightest.
const LEAST_WEIGHT: f32 = 1e-10;

#[derive(Default)]
pub(super) struct FailureWeights {
    pub by_item: Vec<f32>,
    /// What the next failure adds. It is 1 only until the first failure.
    step: f32,
    /// Whether the last window showed long chains and many failures.
    pub seem_to_pay: bool,
    recent: RecentNodes,
}

/// Totals over the nodes since failure weights were last judged.
#[derive(Default)]
struct RecentNodes {
    nodes: usize,
    failures: usize,
    taken: usize,
}

impl FailureWeights {
    /// Until something fails, the weights are equal and change nothing. So they start switched on.
    pub fn reset(&mut self, items: usize) {
        if self.step != 1.0 {
            self.by_item.clear();
            self.by_item.resize(items, 1.0);
        }
        self.step = 1.0;
        self.seem_to_pay = true;
        self.recent = RecentNodes::default();
    }

    #[inline(always)]
    pub fn are_equal(&self) -> bool {
        self.step == 1.0
    }

    /// Notes a node at which so many options were taken.
    #[inline(always)]
    pub fn observe(&mut self, residue: &Residue<'_>, taken: usize, failed: bool) {
        self.recent.nodes += 1;
        self.recent.failures += usize::from(failed);
        self.recent.taken += taken;
        let tuning = &residue.plan.tuning;
        if self.recent.nodes == tuning.dom_wdeg_window {
            let RecentNodes { nodes, failures, taken } = std::mem::take(&mut self.recent);
            self.seem_to_pay =
                taken >= tuning.long_chain * nodes && failures * tuning.nodes_a_failure >= nodes;
        }
    }

    /// Blames every item of the chain that led to a failure. The chain is the options taken from
    /// index `first` on.
    #[inline(never)]
    pub fn blame_chain(&mut self, residue: &mut Residue<'_>, first: usize) {
        let began = residue.effort();
        let plan = &residue.plan;
        let chain: &[OptionId] = &residue.taken()[first..];
        let matrix = &*plan.matrix;
        let by_item = &mut self.by_item[..];
        let step = self.step;
        for &option in chain {
            // An item with a colour is secondary, so it is never branched on.
            for item in matrix.entries_of(option).iter().filter_map(|entry| entry.plain_item()) {
                by_item[item.index()] += step;
            }
        }
        self.grow(plan.tuning.chain_growth);
        residue.spend(20 + (1.5 * chain.len() as f32 * plan.mean_length) as u64);
        residue.note_run(Technique::DomWdeg, began);
    }

    /// Blames only the item that starved, as the published dom/wdeg does.
    #[inline(never)]
    pub fn blame_starved(&mut self, residue: &mut Residue<'_>) {
        let began = residue.effort();
        if let Some(item) = residue.starved_item() {
            self.by_item[item.index()] += self.step;
        }
        self.grow(residue.plan.tuning.dom_wdeg_growth);
        residue.note_run(Technique::DomWdeg, began);
    }

    /// Makes later failures count for more, which is the same as letting earlier ones decay.
    fn grow(&mut self, growth: f32) {
        self.step *= growth;
        if self.step > RESCALE_ABOVE {
            let factor = RESCALED_STEP / self.step;
            self.by_item
                .iter_mut()
                .for_each(|weight| *weight = (*weight * factor).max(LEAST_WEIGHT));
            self.step = RESCALED_STEP;
        }
    }
}
