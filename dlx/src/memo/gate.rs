//! Which nodes use the memo: those where the subtree's effort, times the chance of a hit, exceeds
//! the effort of a lookup. Where nothing recurs, that leaves only a few nodes near the root.

use super::key;
use crate::kernel::Residue;
use crate::tuning::Tuning;

/// The effort of a lookup and a store, apart from building their key.
pub(crate) const LOOKUP_EFFORT: u32 = 150;

/// The gate starts as if it had seen one hit in this many lookups.
const PRIOR_LOOKUPS: f32 = 16.0;

/// The sums decay by this factor at each lookup, so they reflect the last thousand or so.
const DECAY: f32 = 1.0 - 1.0 / 1024.0;

pub(crate) struct Gate {
    /// Decaying sums of the lookups and of the hits.
    lookups: f32,
    hits: f32,
    /// A subtree must take this many times the effort of a lookup. It is the inverse of the hit
    /// rate.
    threshold: f32,
    /// A cap on that, so that some lookups are always made and a rise in the hit rate is noticed.
    highest_threshold: f32,
}

impl Gate {
    /// In a sweep, hits begin only once the memo has filled a little. `expects_hits` keeps the gate
    /// open until then.
    pub fn new(tuning: &Tuning, expects_hits: bool) -> Self {
        let highest_threshold =
            if expects_hits { tuning.memo_worth_in_sweep } else { tuning.memo_worth };
        let threshold = highest_threshold.min(PRIOR_LOOKUPS);
        Self { lookups: PRIOR_LOOKUPS, hits: 1.0, threshold, highest_threshold }
    }

    /// Whether a lookup and a store should pay, for a subtree of the effort `ahead`.
    #[inline(always)]
    pub fn admits(&self, residue: &Residue<'_>, ahead: f32) -> bool {
        let is_worth = |effort: u64| ahead >= self.threshold * effort as i64 as f32;
        is_worth(LOOKUP_EFFORT.into())
            && (ahead < f32::INFINITY || self.threshold == 0.0)
            && is_worth(Self::effort(residue))
    }

    #[inline]
    pub fn effort(residue: &Residue<'_>) -> u64 {
        u64::from(LOOKUP_EFFORT) + key::effort(residue) as u64
    }

    pub fn record(&mut self, hit: bool) {
        self.lookups = self.lookups * DECAY + 1.0;
        self.hits = self.hits * DECAY + f32::from(u8::from(hit));
        self.threshold = (self.lookups / self.hits).min(self.highest_threshold);
    }
}
