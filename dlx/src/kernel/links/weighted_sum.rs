//! The state of an item that bounds a weighted sum of its options: a linear constraint.

use crate::kernel::terms::Selection;

#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    pub min: u32,
    pub max: u32,
    /// The weight of the options that are taken, and of those that are live.
    pub sum: u32,
    pub supply: u32,
    /// No live option weighs more. It is 0 for an item that needs no scale.
    pub heaviest: u32,
    /// The place of its latest alarm.
    pub alarm: usize,
}

impl Scale {
    pub fn need(&self) -> u32 {
        self.min.saturating_sub(self.sum)
    }

    pub fn room(&self) -> u32 {
        self.max.saturating_sub(self.sum)
    }

    /// The item as a rule of branching sees it, which counts options.
    pub fn selection(&self, item: u32, options: u32) -> Selection {
        let room = if self.room() == 1 { 1 } else { options.max(2) };
        Selection { item, options, need: self.need().div_ceil(self.heaviest), room }
    }
}
