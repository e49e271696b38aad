//! Failure weights: branch where the search has failed before.

use crate::problem::ItemId;

pub(crate) struct Weights {
    /// For each item, 1 over its weight.
    factors: Vec<f32>,
    pub active: bool,
}

impl Weights {
    pub fn new(items: usize) -> Self {
        Self { factors: vec![1.0; items], active: crate::knob!("W", 0.0) > 0.0 }
    }

    #[inline]
    pub fn active(&self) -> Option<&[f32]> {
        self.active.then_some(&self.factors)
    }

    #[inline]
    pub fn blame(&mut self, item: ItemId) {
        if self.active {
            let factor = &mut self.factors[item.index()];
            *factor /= 1.0 + *factor;
        }
    }

    pub fn forget(&mut self) {
        if self.active {
            self.factors.fill(1.0);
        }
    }
}
