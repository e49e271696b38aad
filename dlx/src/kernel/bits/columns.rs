//! The *columns* layout: the items' rows, transposed so that one vector counts 16 items at once.
//!
//! Every count is a fresh popcount of the live options, so a state needs nothing beside its bitset.
//! This suits few items with many options each.
//!
//! ```text
//!                   items 0..16          items 16..32
//! options  0..32  | a | b | c | ... |  | q | r | s | ... |    each box is 32 bits,
//! options 32..64  | a | b | c | ... |  | q | r | s | ... |    and each group of 16 a vector
//! ```

use super::lanes::{LANES, Lanes};
use super::scratch::{Least, Scratch};
use super::shape::{SMALL, TableShape};
use crate::bitset;
use crate::kernel::arena::Buffer;
use crate::kernel::terms::Selection;
use crate::outcome::SearchError;
use bumpalo::Bump;
use fearless_simd::{Level as InstructionSet, mask32x16, prelude::*, u8x64, u32x16};

/// A lane holds an item's rating above this many bits of its number, so that one vector minimum
/// finds both.
const ITEM_BITS: u32 = 12;
pub(in crate::kernel) const MOST_ITEMS: usize = 1 << ITEM_BITS;
pub(in crate::kernel) const MOST_OPTIONS: usize = 1 << 18;

/// With at most this many words of options, every block keeps them all. A loop of one fixed length
/// is worth more than skipping a word or two.
const MOST_UNTRIMMED_WORDS: usize = 4;

/// With more words than this, a count also skips those that have no live option. The lengths of its
/// loops are then harder to predict.
const MOST_UNSIFTED_WORDS: usize = WORDS_A_BYTE;

#[derive(Default)]
pub(super) struct Columns<'a> {
    /// Block by block, the two halves of each word of options. Only those that `used` marks are written.
    columns: Buffer<'a, [Lanes; 2]>,
    /// Block by block, the set of the words in which its items have options.
    used: Buffer<'a, u64>,
    effort: u64,
}

/// The effort of one count. `words` is the total over all the `blocks` of items.
#[inline]
pub(super) fn effort(simd: InstructionSet, words: usize, blocks: usize) -> u64 {
    let quarters = match simd {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        InstructionSet::Avx512(_) => 3,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        InstructionSet::Avx2(_) => 8,
        _ => 18,
    };
    (15 + 5 * blocks + (2 * words + 4 * blocks) * quarters / 4) as u64
}

/// Which of 64 items had at most this rating at the last count.
#[inline(always)]
pub(super) fn at_most<S: Simd>(simd: S, ratings: &[Lanes], word: usize, most: u32) -> u64 {
    let mut items = 0;
    for (block, ratings) in ratings[4 * word..].iter().take(4).enumerate() {
        items |=
            u32x16::load_array_ref(simd, &ratings.0).simd_le(most).to_bitmask() << (block * LANES);
    }
    items
}

impl<'a> Columns<'a> {
    pub fn fill(
        &mut self,
        arena: &'a Bump,
        simd: InstructionSet,
        shape: TableShape,
        rows: &[u64],
    ) -> Result<(), SearchError> {
        let TableShape { words, width, items, .. } = shape;
        let columns = self.columns.reserve(arena, words * shape.blocks())?;
        let groups = bitset::words_for(words).max(1);
        let used = self.used.reserve(arena, groups * shape.blocks())?;
        used.fill(0);
        for (block, rows) in rows[..items * width].chunks(LANES * width).enumerate() {
            for (word, halves) in columns[block * words..][..words].iter_mut().enumerate() {
                let bits = || rows.chunks_exact(width).map(|row| row[word]);
                if words > MOST_UNTRIMMED_WORDS && bits().fold(0, |all, bits| all | bits) == 0 {
                    continue;
                }
                bitset::insert(&mut used[block * groups..], word);
                // Lanes past the last item keep what they held: no state ever has them open.
                for (lane, bits) in bits().enumerate() {
                    let [low, high]: [u32; 2] = bytemuck::cast(bits);
                    halves[0].0[lane % LANES] = low;
                    halves[1].0[lane % LANES] = high;
                }
            }
        }
        self.effort = effort(simd, bitset::len(used), shape.blocks());
        Ok(())
    }

    /// Rates every open item and marks the forced ones. Also returns the effort.
    #[inline(always)]
    pub fn count<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        shape: TableShape,
        state: StateWithBounds<'_>,
        scratch: &mut Scratch,
    ) -> (Least, u64) {
        let (least, effort) = match (WIDTH, shape.words) {
            (SMALL, 1) => self.rate::<S, WIDTH, 1>(simd, shape, state, scratch),
            (SMALL, 2) => self.rate::<S, WIDTH, 2>(simd, shape, state, scratch),
            (SMALL, 3) => self.rate::<S, WIDTH, 3>(simd, shape, state, scratch),
            _ => self.rate::<S, WIDTH, 0>(simd, shape, state, scratch),
        };
        let least = match least {
            u32::MAX => Least::NoItem,
            key => Least::new(key as usize % MOST_ITEMS, key >> ITEM_BITS),
        };
        (least, effort)
    }

    /// Returns the least rating, with its item in the low bits, and the effort. `WORDS` is the number of words of
    /// options, or 0 if that is not known at compile time.
    #[inline(always)]
    fn rate<S: Simd, const WIDTH: usize, const WORDS: usize>(
        &self,
        simd: S,
        shape: TableShape,
        (state, bounds): StateWithBounds<'_>,
        scratch: &mut Scratch,
    ) -> (u32, u64) {
        let (live, open) = state.split_at_mut(if WORDS == 0 { shape.words } else { WORDS });
        let halves: &[[u32; 2]] = bytemuck::cast_slice(live);
        let columns = &*self.columns;
        let groups = bitset::words_for(live.len()).max(1);
        let is_sifted = WIDTH == 0 && live.len() > MOST_UNSIFTED_WORDS;
        let wanted = &mut scratch.options[..groups];
        if is_sifted {
            for (wanted, live) in wanted.iter_mut().zip(live.chunks(64)) {
                *wanted = bitset::nonzero_words(live);
            }
        }
        let mut visited = 0;
        let mut least = u32x16::splat(simd, u32::MAX);
        let mut numbers = u32x16::from_fn(simd, |lane| lane as u32);
        let mut members = 0;
        let mut forced = 0;
        for (block, stored) in scratch.ratings[..shape.blocks()].iter_mut().enumerate() {
            let word = if WIDTH == SMALL { 0 } else { block / 4 };
            let shift = block % 4 * LANES;
            if shift == 0 {
                members = open[word];
                forced = 0;
            } else {
                members >>= LANES;
            }
            let columns = &columns[block * halves.len()..][..halves.len()];
            let mut ratings = u32x16::splat(simd, 0);
            if WORDS > 0 {
                ratings = options_in(simd, columns, halves, 0..WORDS);
            } else if WIDTH == 0 && members & 0xffff == 0 {
                // None of these items is open.
            } else if !is_sifted {
                ratings = options_in(simd, columns, halves, Members(self.used[block]));
            } else {
                let used = self.used[block * groups..].iter().zip(&*wanted);
                for (first, (used, wanted)) in (0..).step_by(64).zip(used) {
                    let mut words = Members(used & wanted);
                    visited += words.0.count_ones() as usize;
                    while words.0 != 0 {
                        let words = words.by_ref().take(WORDS_A_BYTE);
                        ratings += options_in(simd, &columns[first..], &halves[first..], words);
                    }
                }
            }
            let mut is_open = mask32x16::from_bitmask(simd, members & 0xffff);
            if let Some((rooms, slack)) = bounds {
                let counts = ratings;
                let rooms = u32x16::load_array_ref(simd, &rooms[block].0);
                let needs = rooms.saturating_sub(u32x16::load_array_ref(simd, &slack[block].0));
                let satisfied = needs.simd_eq(0);
                let finished = satisfied & counts.simd_eq(0);
                is_open &= !finished;
                open[word] &= !(finished.to_bitmask() << shift);
                ratings = satisfied
                    .select(counts + Selection::SATISFIED, (counts + 1).saturating_sub(needs));
            }
            ratings.store_array(&mut stored.0);
            forced |= (ratings.simd_eq(1) & is_open).to_bitmask() << shift;
            if WIDTH != SMALL {
                scratch.items[word] = forced;
            }
            least = is_open.select(least.min(ratings << ITEM_BITS | numbers), least);
            numbers += LANES as u32;
        }
        if WIDTH == SMALL {
            scratch.items[0] = forced;
        }
        let effort =
            if is_sifted { effort(simd.level(), visited, shape.blocks()) } else { self.effort };
        (least.reduce_min(), effort)
    }
}

/// A state and, in the bounded layout, the rooms and slacks of its items.
type StateWithBounds<'s> = (&'s mut [u64], Option<(&'s [Lanes], &'s [Lanes])>);

/// The members of a set of one word, rising.
struct Members(u64);

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let member = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(member)
    }
}

/// Narrow vectors count bits by the byte, and a byte holds the sum of so many words. A table whose
/// width is known at compile time has no more.
const WORDS_A_BYTE: usize = u8::MAX as usize / 16;

/// How many live options each of 16 items has in these words.
#[inline(always)]
fn options_in<S: Simd>(
    simd: S,
    columns: &[[Lanes; 2]],
    live: &[[u32; 2]],
    words: impl Iterator<Item = usize>,
) -> u32x16<S> {
    let mut counts = u32x16::splat(simd, 0);
    let mut bytes = u8x64::splat(simd, 0);
    for word in words {
        let low = half(simd, &columns[word], &live[word], 0);
        let high = half(simd, &columns[word], &live[word], 1);
        if S::u32s::LEN == LANES {
            counts += low.count_ones() + high.count_ones();
        } else {
            bytes += low.to_bytes().count_ones() + high.to_bytes().count_ones();
        }
    }
    if S::u32s::LEN == LANES {
        counts
    } else {
        bytes.pairwise_widening_add().pairwise_widening_add()
    }
}

#[inline(always)]
fn half<S: Simd>(simd: S, column: &[Lanes; 2], live: &[u32; 2], half: usize) -> u32x16<S> {
    u32x16::load_array_ref(simd, &column[half].0) & live[half]
}
