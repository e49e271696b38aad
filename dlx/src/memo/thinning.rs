//! What a memo does when the job is too large for it.
//!
//! Recounting one evicted residue needs others that were evicted too, so the work explodes. A memo
//! that keeps only every few layers of the search fits again, and pays only for the few levels
//! between two of them.

use crate::lock::lock;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One key in this many is watched.
const SAMPLE: u32 = 8;

/// This many of the least hashes tell how many different keys there were, to about 6%.
const LEAST: usize = 256;

/// The memo is too small once its keys have been stored this many times on average.
const MOST_STORES: f64 = 1.5;

/// The stride grows by at least this, since one node often goes down a few layers.
const LEAST_GROWTH: usize = 4;

pub(super) struct Thinning {
    stride: AtomicUsize,
    stores: Mutex<Stores>,
}

/// The watched stores since the stride last grew.
#[derive(Default)]
struct Stores {
    count: u64,
    /// Rising.
    least: Vec<u32>,
}

impl Stores {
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
            self.stride.store(stride.saturating_add(LEAST_GROWTH.max(stride / 3)), Relaxed);
        }
    }
}
