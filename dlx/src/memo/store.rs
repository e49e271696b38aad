//! The memo's storage: whole keys, shared between threads, within a budget of bytes.

use super::thinning::Thinning;
use crate::lock::lock;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

/// Each stripe has a lock of its own, so that threads seldom wait.
const STRIPES: usize = 16;

/// The most memory for one entry's place in the hash map, which is while the map doubles.
const BYTES_FOR_SLOT: usize = 32;

/// The words before each key: the lengths of the key and the value, and the value's effort.
const HEADER_WORDS: usize = 2;

/// A generation that outgrows this many words reserves its whole budget, so that it is never
/// copied.
const SMALL_WORDS: usize = 4096;

pub(crate) struct Memo {
    stripes: [Mutex<Stripe>; STRIPES],
    hasher: FixedState,
    thinning: Thinning,
    /// The limits of each generation.
    most_words: usize,
    most_slots: usize,
    /// Set when memory is short. Each generation then keeps to what it has already used.
    is_full_grown: AtomicBool,
}

/// Two generations, which approximate least-recently-used eviction. When the young one is full, the
/// old one is emptied and they change places. A hit in the old one is copied to the young.
#[derive(Default)]
#[repr(align(128))]
struct Stripe {
    young: Generation,
    old: Generation,
}

#[derive(Default)]
struct Generation {
    slots: HashTable<EntryRef>,
    /// Entries, each a header, a key and a value.
    words: Vec<u64>,
    /// The most words that it has held.
    words_used: usize,
}

/// An entry's hash, and where it starts in its generation's words.
struct EntryRef {
    hash: u32,
    start: u32,
}

/// The hash map uses both the high and the low bits of a 64-bit hash, so fill both.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// The key, the value and the effort of the entry that `words` begin with.
fn entry(words: &[u64]) -> (&[u64], &[u64], u64) {
    let (header, rest) = words.split_at(HEADER_WORDS);
    let (key, rest) = rest.split_at(header[0] as u32 as usize);
    (key, &rest[..(header[0] >> 32) as usize], header[1])
}

impl Generation {
    #[inline]
    fn get(&self, hash: u32, key: &[u64]) -> Option<(&[u64], u64)> {
        let at = |slot: &EntryRef| entry(&self.words[slot.start as usize..]);
        let slot = self.slots.find(widen(hash), |slot| slot.hash == hash && at(slot).0 == key)?;
        let (_, value, effort) = at(slot);
        Some((value, effort))
    }
}

impl Memo {
    pub fn new(bytes: usize) -> Self {
        // Each generation gives three quarters of its bytes to the entries, and the rest to the
        // map.
        let generation = bytes / STRIPES / 2;
        Self {
            stripes: Default::default(),
            hasher: FixedState::default(),
            thinning: Thinning::default(),
            most_words: (generation / 4 * 3 / 8).min(u32::MAX as usize),
            most_slots: generation / 4 / BYTES_FOR_SLOT,
            is_full_grown: AtomicBool::new(false),
        }
    }

    pub fn stop_growing(&self) {
        self.is_full_grown.store(true, Relaxed);
    }

    pub fn is_off(&self) -> bool {
        self.most_slots == 0
    }

    /// Whether the memo keeps a node on this [`layer`](super::key::layer), whose parent is on
    /// `above`.
    #[inline]
    pub fn keeps(&self, above: usize, layer: usize) -> bool {
        !self.is_off() && self.thinning.keeps(above, layer)
    }

    /// The key's stripe and hash. The hasher is fixed, since evictions shape the search and runs
    /// must be repeatable.
    fn stripe(&self, key: &[u64]) -> (MutexGuard<'_, Stripe>, u32) {
        let hash = self.hasher.hash_one(key);
        (lock(&self.stripes[(hash >> 32) as usize % STRIPES]), hash as u32)
    }

    /// The key's value as `read` decodes it, and the effort that it would take without the memo.
    #[inline]
    pub fn get<V>(&self, key: &[u64], read: impl Fn(&[u64]) -> Option<V>) -> Option<(V, u64)> {
        let (mut stripe, hash) = self.stripe(key);
        if let Some((value, effort)) = stripe.young.get(hash, key) {
            return Some((read(value)?, effort));
        }
        let (value, effort) = stripe.old.get(hash, key)?;
        let value = value.to_vec();
        self.put_on(&mut stripe, hash, key, &value, effort);
        Some((read(&value)?, effort))
    }

    /// The value replaces any that the key had.
    pub fn put(&self, key: &[u64], value: &[u64], effort: u64) {
        let (mut stripe, hash) = self.stripe(key);
        self.thinning.note_store(hash);
        self.put_on(&mut stripe, hash, key, value, effort);
    }

    fn put_on(&self, stripe: &mut Stripe, hash: u32, key: &[u64], value: &[u64], effort: u64) {
        let len = HEADER_WORDS + key.len() + value.len();
        if len > self.most_words {
            return;
        }
        let Stripe { young, old } = stripe;
        let is_full_grown = self.is_full_grown.load(Relaxed);
        let has_room = |generation: &Generation| {
            let most_words = if is_full_grown { generation.words_used } else { self.most_words };
            let most_slots = if is_full_grown {
                generation.slots.capacity().min(self.most_slots)
            } else {
                self.most_slots
            };
            generation.words.len() + len <= most_words && generation.slots.len() < most_slots
        };
        if !has_room(young) {
            if !old.slots.is_empty() {
                self.thinning.note_eviction();
            }
            if !is_full_grown || old.words_used > 0 {
                std::mem::swap(young, old);
            }
            young.slots.clear();
            young.words.clear();
            if !has_room(young) {
                return;
            }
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
        let Generation { slots, words, words_used } = young;
        *words_used = (start + len).max(*words_used);
        words.extend([(value.len() as u64) << 32 | key.len() as u64, effort]);
        words.extend_from_slice(key);
        words.extend_from_slice(value);
        let is_same =
            |slot: &EntryRef| slot.hash == hash && entry(&words[slot.start as usize..]).0 == key;
        let slot = EntryRef { hash, start: start as u32 };
        slots.entry(widen(hash), is_same, |slot| widen(slot.hash)).insert(slot);
    }
}
