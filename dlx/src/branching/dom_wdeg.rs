//! Failure weights: branching on the items that took part in recent failures.
//!
//! They pay where each choice sets off a long chain of forced options, so that most items have
//! equally few options and the count says little. Elsewhere they do harm. A long search tries them
//! by races. A short one has no time for that, and has them on while it sees long chains that often
//! fail.

use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::tuning::Technique;

#[derive(Default)]
pub(super) struct Weights {
    /// By item.
    pub weights: Vec<f32>,
    /// The weight of the next failure. It is 1 only while all weights are.
    step: f32,
    /// Whether the last window showed long chains and many failures.
    pub seem_to_pay: bool,
    window: Window,
}

/// The last few nodes.
#[derive(Default)]
struct Window {
    nodes: usize,
    failures: usize,
    taken: usize,
}

impl Weights {
    /// Until something fails the weights are equal and change nothing, so they start on.
    pub fn reset(&mut self, items: usize) {
        if self.step != 1.0 {
            self.weights.clear();
            self.weights.resize(items, 1.0);
        }
        self.step = 1.0;
        self.seem_to_pay = true;
        self.window = Window::default();
    }

    #[inline(always)]
    pub fn are_equal(&self) -> bool {
        self.step == 1.0
    }

    /// Notes a node at which so many options were taken.
    #[inline(always)]
    pub fn observe(&mut self, residue: &Residue<'_>, taken: usize, failed: bool) {
        self.window.nodes += 1;
        self.window.failures += usize::from(failed);
        self.window.taken += taken;
        let tuning = &residue.plan.tuning;
        if self.window.nodes == tuning.dom_wdeg_window {
            let Window { nodes, failures, taken } = std::mem::take(&mut self.window);
            self.seem_to_pay =
                taken >= tuning.long_chain * nodes && failures * tuning.nodes_a_failure >= nodes;
        }
    }

    /// Every item of the chain that led to a failure shares in it. The chain is the options taken
    /// from the place `first` on.
    #[inline(never)]
    pub fn blame_chain(&mut self, residue: &mut Residue<'_>, first: usize) {
        let began = residue.effort();
        let plan = &residue.plan;
        let chain: &[OptionId] = &residue.taken()[first..];
        let matrix = &*plan.matrix;
        let weights = &mut self.weights[..];
        let step = self.step;
        for &option in chain {
            // An item with a colour is secondary, so it is never branched on.
            for item in matrix.entries_of(option).iter().filter_map(|entry| entry.plain_item()) {
                weights[item.index()] += step;
            }
        }
        self.grow(plan.tuning.chain_growth);
        residue.spend(20 + (1.5 * chain.len() as f32 * plan.mean_length) as u64);
        residue.note_run(Technique::DomWdeg, began);
    }

    /// Only the item that starved is blamed, as in Boussemart's weighted degrees.
    #[inline(never)]
    pub fn blame_starved(&mut self, residue: &mut Residue<'_>) {
        let began = residue.effort();
        if let Some(item) = residue.starved_item() {
            self.weights[item.index()] += self.step;
        }
        self.grow(residue.plan.tuning.dom_wdeg_growth);
        residue.note_run(Technique::DomWdeg, began);
    }

    fn grow(&mut self, growth: f32) {
        self.step *= growth;
        if self.step > 1e20 {
            let factor = 2.0 / self.step;
            self.weights.iter_mut().for_each(|weight| *weight = (*weight * factor).max(1e-10));
            self.step = 2.0;
        }
    }
}
