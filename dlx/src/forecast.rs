//! How much effort a subtree will take, from others on the same layer of the search.

#[derive(Clone, Default)]
pub(crate) struct Forecast {
    /// Moving averages; infinite where nothing is known.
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
        *mean = if *mean == f32::INFINITY { effort } else { *mean + (effort - *mean) / 16.0 };
    }
}
