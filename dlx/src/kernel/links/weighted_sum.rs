//! The state of an item that bounds a weighted sum of its options: a linear constraint.

use crate::kernel::terms::Selection;

#[derive(Clone, Copy, Default)]
pub(super) struct WeightedSum {
    pub min: u32,
    pub max: u32,
    /// The total weight of the options that are taken.
    pub taken: u32,
    /// The total weight of the options that are live.
    pub supply: u32,
    /// No live option weighs more. It is 0 for an ordinary item, whose options are just counted.
    pub heaviest: u32,
    /// The index of its latest entry in the propagation queue.
    pub queued_at: usize,
}

impl WeightedSum {
    pub fn need(&self) -> u32 {
        self.min.saturating_sub(self.taken)
    }

    pub fn room(&self) -> u32 {
        self.max.saturating_sub(self.taken)
    }

    /// The item as branching sees it, in numbers of options instead of weights.
    pub fn selection(&self, item: u32, options: u32) -> Selection {
        let room = if self.room() == 1 { 1 } else { options.max(2) };
        Selection { item, options, need: self.need().div_ceil(self.heaviest), room }
    }
}
