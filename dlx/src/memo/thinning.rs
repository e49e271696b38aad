//! Thinning keeps the memo useful when a job is too large for it.
//!
//! Searching an evicted residue again needs others that were evicted too, so the work explodes. A
//! memo that keeps only every few layers of the search fits again, and repeats only the search
//! between two of them.
//!
//! The sign of trouble is that the same keys are stored again and again. The number of distinct
//! keys is estimated from the k minimum hash values (Bar-Yossef and others, 2002).

use crate::lock::lock;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One key in this many is watched.
const SAMPLE: u32 = 8;

/// So many of the least hashes are kept. They estimate the number of distinct keys to about 6%.
const LEAST: usize = 256;

/// The memo is too small once its keys have been stored this many times on average.
const MOST_STORES: f64 = 1.5;

/// The stride grows by at least this, since one node often descends several layers.
const LEAST_GROWTH: usize = 4;

/// A large stride grows by one part in this many, so that few rounds of eviction find the right
/// one.
const GROWTH_DIVISOR: usize = 3;

pub(super) struct Thinning {
    /// The memo keeps one layer in this many.
    stride: AtomicUsize,
    stores: Mutex<Stores>,
}

/// The watched stores since the stride last grew.
#[derive(Default)]
struct Stores {
    count: u64,
    /// The least hashes, rising.
    least: Vec<u32>,
}

impl Stores {
    /// An estimate of the number of distinct keys.
    fn different(&self) -> f64 {
        match self.least.get(LEAST - 1) {
            Some(&last) => (LEAST - 1) as f64 * f64::from(u32::MAX) / f64::from(last),
            None => self.least.len() as f64,
        }
    }
}

impl Default for Thinning {
    fn default() -> Self {
        Self { stride: AtomicUsize::new(1), stores: Mutex::default() }
    }
}

impl Thinning {
    /// Whether the memo keeps a node on `layer` whose parent is on `above`.
    #[inline]
    pub fn keeps(&self, above: usize, layer: usize) -> bool {
        let stride = self.stride.load(Relaxed);
        stride == 1 || above / stride != layer / stride
    }

    pub fn note_store(&self, hash: u32) {
        if !hash.is_multiple_of(SAMPLE) {
            return;
        }
        let mut stores = lock(&self.stores);
        stores.count += 1;
        if let Err(place @ ..LEAST) = stores.least.binary_search(&hash) {
            stores.least.insert(place, hash);
            stores.least.truncate(LEAST);
        }
    }

    pub fn note_eviction(&self) {
        let mut stores = lock(&self.stores);
        if stores.count as f64 > MOST_STORES * stores.different() {
            *stores = Stores::default();
            let stride = self.stride.load(Relaxed);
            let growth = LEAST_GROWTH.max(stride / GROWTH_DIVISOR);
            self.stride.store(stride.saturating_add(growth), Relaxed);
        }
    }
}
