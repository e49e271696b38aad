//! Counts of residues that have been met before.
//!
//! A key is the live options, the open items and their remaining bounds. That fixes the residue
//! whatever led to it, colours and options ruled out included, so one memo serves every
//! subproblem, kernel and thread.

mod store;
mod thinning;

pub(crate) use store::Memo;

use crate::kernel::Residue;

/// Appends the key of an open residue that has just been examined.
pub(crate) fn write_key(residue: &mut Residue<'_>, key: &mut Vec<u64>, sets: &mut Vec<u64>) {
    residue.write_sets(sets);
    // A sweep leaves long runs of empty and full words. Each 64 words become a mask of those that
    // differ from the one before, and then just those.
    let mut previous = 0;
    for words in sets.chunks(64) {
        let start = key.len();
        key.resize(start + 1 + words.len(), 0);
        let (mut mask, mut end) = (0, start + 1);
        for (place, &word) in words.iter().enumerate() {
            key[end] = word;
            mask |= u64::from(word != previous) << place;
            end += usize::from(word != previous);
            previous = word;
        }
        key[start] = mask;
        key.truncate(end);
    }
    if residue.plan.bounded {
        residue.list_items();
        let mut bytes = ByteWriter { key, used: 8 };
        for open in &residue.open {
            bytes.push(open.need);
            // Room beyond the live options cannot be used.
            bytes.push(open.room.min(open.options));
        }
    }
}

/// How far down the search an open residue is. Open items are the same by every path to it, but
/// items with bounds stay open too long to tell.
#[inline]
pub(crate) fn layer(residue: &Residue<'_>) -> usize {
    if residue.plan.bounded { residue.journal.taken.len() } else { residue.journal.open_count }
}

/// Packs numbers into words, seven bits to a byte.
struct ByteWriter<'k> {
    key: &'k mut Vec<u64>,
    /// Bytes of the last word.
    used: u32,
}

impl ByteWriter<'_> {
    #[inline]
    fn push(&mut self, mut number: u32) {
        loop {
            if self.used == 8 {
                self.key.push(0);
                self.used = 0;
            }
            let byte = u64::from(number & 0x7f) | u64::from(number > 0x7f) << 7;
            *self.key.last_mut().expect("a word was pushed") |= byte << (8 * self.used);
            self.used += 1;
            number >>= 7;
            if number == 0 {
                return;
            }
        }
    }
}

/// Decides which nodes go through the memo: those whose subtree, times the chance of a hit, is
/// worth more than the look. Where nothing recurs, that leaves only a few nodes near the root.
pub(crate) struct Gate {
    looks: f32,
    hits: f32,
    /// A subtree must be worth this many looks.
    threshold: f32,
    highest_threshold: f32,
}

impl Default for Gate {
    fn default() -> Self {
        Self { looks: 16.0, hits: 1.0, threshold: 16.0, highest_threshold: 256.0 }
    }
}

impl Gate {
    /// The effort of a look and a store, if they are worth it for a subtree of the effort `ahead`.
    #[inline]
    pub fn admits(&self, residue: &Residue<'_>, ahead: f32) -> Option<u64> {
        const LEAST_EFFORT: u32 = 150;
        let is_worth = |effort: u32| {
            (ahead >= self.threshold * effort as f32 && ahead < f32::INFINITY)
                || residue.plan.is_eager()
        };
        if !is_worth(LEAST_EFFORT) {
            return None;
        }
        let bounds = if residue.plan.bounded { 6 * residue.journal.open_count } else { 0 };
        let effort = LEAST_EFFORT.saturating_add((residue.effort_of_sets() + bounds) as u32);
        is_worth(effort).then_some(effort.into())
    }

    /// In a sweep hits come only once the memo has filled a little, so it keeps trying.
    pub fn expect_hits(&mut self) {
        self.highest_threshold = 4.0;
    }

    pub fn record(&mut self, hit: bool) {
        const KEPT: f32 = 1.0 - 1.0 / 1024.0;
        self.looks = self.looks * KEPT + 1.0;
        self.hits = self.hits * KEPT + f32::from(u8::from(hit));
        self.threshold = (self.looks / self.hits).min(self.highest_threshold);
    }
}
