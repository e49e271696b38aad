//! Which nodes go through the memo: those whose subtree, times the chance of a hit, is worth more
//! than the look. Where nothing recurs, that leaves only a few nodes near the root.

use super::key;
use crate::kernel::Residue;
use crate::tuning::Tuning;

/// The effort of a look and a store, apart from their key.
pub(crate) const LOOK_EFFORT: u32 = 150;

pub(crate) struct Gate {
    /// Moving sums.
    looks: f32,
    hits: f32,
    /// A subtree must be worth this many looks.
    threshold: f32,
    highest_threshold: f32,
}

impl Gate {
    /// In a sweep hits come only once the memo has filled a little, so with `expects_hits` it keeps
    /// trying.
    pub fn new(tuning: &Tuning, expects_hits: bool) -> Self {
        let highest_threshold =
            if expects_hits { tuning.memo_worth_in_sweep } else { tuning.memo_worth };
        Self { looks: 16.0, hits: 1.0, threshold: highest_threshold.min(16.0), highest_threshold }
    }

    /// Whether a look and a store are worth it for a subtree of the effort `ahead`.
    #[inline(always)]
    pub fn admits(&self, residue: &Residue<'_>, ahead: f32) -> bool {
        let is_worth = |effort: u64| ahead >= self.threshold * effort as i64 as f32;
        is_worth(LOOK_EFFORT.into())
            && (ahead < f32::INFINITY || self.threshold == 0.0)
            && is_worth(Self::effort(residue))
    }

    #[inline]
    pub fn effort(residue: &Residue<'_>) -> u64 {
        u64::from(LOOK_EFFORT) + key::effort(residue) as u64
    }

    pub fn record(&mut self, hit: bool) {
        const KEPT: f32 = 1.0 - 1.0 / 1024.0;
        self.looks = self.looks * KEPT + 1.0;
        self.hits = self.hits * KEPT + f32::from(u8::from(hit));
        self.threshold = (self.looks / self.hits).min(self.highest_threshold);
    }
}
