//! The memo's storage: whole keys, shared between threads, within a budget of bytes.

use super::thinning::Thinning;
use crate::count::Count;
use crate::lock::lock;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

const SHELVES: usize = 16;

/// A table's slot and control byte, when it has just doubled and the old table is still there.
const BYTES_FOR_SLOT: usize = 32;

/// Before the key: its length with the count's, and the effort that the count took.
const HEADER_WORDS: usize = 2;

/// A shelf that outgrows this reserves its whole share at once, so that it is never copied.
const SMALL_WORDS: usize = 4096;

pub(crate) struct Memo {
    shelves: [Mutex<Shelf>; SHELVES],
    hasher: FixedState,
    thinning: Thinning,
    /// The limits of each generation.
    most_words: usize,
    most_slots: usize,
}

/// When the young generation is full, the old one is evicted whole and they change places. A hit
/// in the old one is copied to the young.
#[derive(Default)]
#[repr(align(128))]
struct Shelf {
    young: Generation,
    old: Generation,
}

#[derive(Default)]
struct Generation {
    slots: HashTable<Slot>,
    /// Entries, each a header, a key and a count.
    words: Vec<u64>,
}

struct Slot {
    hash: u32,
    start: u32,
}

/// The table wants both ends of 64 bits to vary.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Generation {
    fn get(&self, hash: u32, key: &[u64]) -> Option<(Count, u64)> {
        let entry = |slot: &Slot| {
            let (header, rest) = self.words[slot.start as usize..].split_at(HEADER_WORDS);
            let (key, rest) = rest.split_at(header[0] as u32 as usize);
            (key, &rest[..(header[0] >> 32) as usize], header[1])
        };
        let slot =
            self.slots.find(widen(hash), |slot| slot.hash == hash && entry(slot).0 == key)?;
        let (_, count, effort) = entry(slot);
        Some((Count::from_words(count), effort))
    }
}

impl Memo {
    pub fn new(bytes: usize) -> Self {
        let generation = bytes / SHELVES / 2;
        Self {
            shelves: Default::default(),
            hasher: FixedState::default(),
            thinning: Thinning::default(),
            most_words: (generation / 4 * 3 / 8).min(u32::MAX as usize),
            most_slots: generation / 4 / BYTES_FOR_SLOT,
        }
    }

    pub fn is_off(&self) -> bool {
        self.most_slots == 0
    }

    /// Whether a node on this [`layer`](super::layer) has a place, given its parent's.
    #[inline]
    pub fn keeps(&self, above: usize, layer: usize) -> bool {
        !self.is_off() && self.thinning.keeps(above, layer)
    }

    /// Which shelf a key is on must be repeatable, since eviction shapes the search.
    fn shelf(&self, key: &[u64]) -> (MutexGuard<'_, Shelf>, u32) {
        let hash = self.hasher.hash_one(key);
        (lock(&self.shelves[(hash >> 32) as usize % SHELVES]), hash as u32)
    }

    /// The count for this key, and the effort that it would take without the memo.
    pub fn get(&self, key: &[u64]) -> Option<(Count, u64)> {
        let (mut shelf, hash) = self.shelf(key);
        shelf.young.get(hash, key).or_else(|| {
            let (count, effort) = shelf.old.get(hash, key)?;
            self.put_on(&mut shelf, hash, key, (&count, effort));
            Some((count, effort))
        })
    }

    pub fn put(&self, key: &[u64], count: &Count, effort: u64) {
        let (mut shelf, hash) = self.shelf(key);
        self.thinning.note_store(hash);
        self.put_on(&mut shelf, hash, key, (count, effort));
    }

    fn put_on(&self, shelf: &mut Shelf, hash: u32, key: &[u64], (count, effort): (&Count, u64)) {
        let len = HEADER_WORDS + key.len() + count.most_words();
        if len > self.most_words {
            return;
        }
        let Shelf { young, old } = shelf;
        if young.words.len() + len > self.most_words || young.slots.len() >= self.most_slots {
            if !old.slots.is_empty() {
                self.thinning.note_eviction();
            }
            std::mem::swap(young, old);
            young.slots.clear();
            young.words.clear();
        }
        let start = young.words.len();
        if start + len > SMALL_WORDS {
            // Pages that are reserved but not written cost nothing. If the system refuses so many,
            // the vector grows step by step below.
            let _ = young.words.try_reserve_exact(self.most_words - start);
        }
        if young.words.try_reserve(len).is_err()
            || young.slots.try_reserve(1, |slot| widen(slot.hash)).is_err()
        {
            return;
        }
        young.words.extend([0, effort]);
        young.words.extend_from_slice(key);
        count.write_words(&mut young.words);
        let count_len = young.words.len() - start - HEADER_WORDS - key.len();
        young.words[start] = (count_len as u64) << 32 | key.len() as u64;
        let slot = Slot { hash, start: start as u32 };
        young.slots.insert_unique(widen(hash), slot, |slot| widen(slot.hash));
    }
}
