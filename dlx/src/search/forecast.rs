//! How much effort a subtree will take, from others that had as many options taken.

#[derive(Default)]
pub(crate) struct Forecast {
    /// Moving averages; infinite where nothing is known.
    efforts: Vec<f32>,
}

impl Forecast {
    #[inline]
    pub fn at(&self, taken: usize) -> f32 {
        self.efforts.get(taken).copied().unwrap_or(f32::INFINITY)
    }

    #[inline]
    pub fn record(&mut self, taken: usize, effort: u64) {
        if self.efforts.len() <= taken {
            self.efforts.resize(taken + 1, f32::INFINITY);
        }
        let (mean, effort) = (&mut self.efforts[taken], effort as i64 as f32);
        *mean = if *mean == f32::INFINITY { effort } else { *mean + (effort - *mean) / 16.0 };
    }
}
