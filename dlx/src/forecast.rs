//! Predicting the effort of a subtree, from earlier subtrees on the same layer of the search.

/// Each average follows about this many of the latest subtrees, since their sizes drift.
const AVERAGED_SUBTREES: f32 = 16.0;

#[derive(Clone, Default)]
pub(crate) struct Forecast {
    /// By layer, an exponential moving average. It is infinite until a subtree has been recorded.
    efforts: Vec<f32>,
}

impl Forecast {
    pub fn clear(&mut self) {
        self.efforts.clear();
    }

    #[inline]
    pub fn at(&self, layer: usize) -> f32 {
        self.efforts.get(layer).copied().unwrap_or(f32::INFINITY)
    }

    #[inline]
    pub fn record(&mut self, layer: usize, effort: u64) {
        if self.efforts.len() <= layer {
            self.efforts.resize(layer + 1, f32::INFINITY);
        }
        let mean = &mut self.efforts[layer];
        let effort = effort as i64 as f32;
        *mean = if *mean == f32::INFINITY {
            effort
        } else {
            *mean + (effort - *mean) / AVERAGED_SUBTREES
        };
    }
}
