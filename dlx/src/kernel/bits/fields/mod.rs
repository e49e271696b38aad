//! The *fields* layout: a state keeps one bit for each option of each item.
//!
//! Taking an option clears a precomputed mask from all the bits at once. This suits hundreds of
//! items with few options each, where a choice sets off a long chain of forced options. The
//! counting is SIMD within a register, with guard bits between the fields (Lamport, 1975).
//!
//! An item's *field* is its options' bits, under a *guard* bit that is set while the item is open.
//! No field spans two words. Subtracting 1 from every field at once borrows the guard of just those
//! that are empty, so a few vector steps find all the items that are starved or forced.
//!
//! ```text
//! high | unused | guard, options of item 2 | guard, options of item 1 | guard, of item 0 | low
//! ```
//!
//! An option that is taken keeps its own bits. So if two that clash are taken in one step, they
//! clear each other's, and that shows as an empty field.

mod making;
mod reading;

pub(super) use making::TableEntries;

use super::lanes::Lanes;
use super::scratch::Scratch;
use super::shape::TableShape;
use crate::bitset::{self, Drain};
use crate::kernel::arena::Buffer;
use fearless_simd::{prelude::*, u64x8};
use std::ops::Range;

/// The most options that an item may have.
pub(in crate::kernel) const MOST_OPTIONS: usize = 16;

/// With no more items than this, every bit's place fits in a `u16`.
pub(in crate::kernel) const MOST_ITEMS: usize = 1 << 11;

/// The words and the bits of a block, which is a cache line.
const WORDS: usize = 8;
const BITS: usize = 64 * WORDS;

/// So many blocks are worked on together, in registers.
const HELD: usize = 3;

/// So many fill the registers of AVX2, if nothing else is kept there.
const MOST_IN_REGISTERS: usize = 7;

/// The place of an entry for a secondary item, which has no field.
const NOWHERE: u16 = u16::MAX;

/// Where the fields of one block begin and end.
#[derive(Clone, Copy, Default)]
struct Borders {
    lowest: Lanes,
    guards: Lanes,
}

#[derive(Default)]
pub(super) struct FieldMasks<'a> {
    borders: Buffer<'a, Borders>,
    /// For each item, the places of its lowest bit and of its guard.
    spans: Buffer<'a, [u16; 2]>,
    /// For each bit, its option, or its item if it is a guard.
    owners: Buffer<'a, u16>,
    /// For each entry of the table, the place of its bit.
    places: Buffer<'a, u16>,
    /// For each option, the bits that taking it clears.
    clashes: Buffer<'a, Lanes>,
    /// Working space: the same for each row of the table, a few blocks at a time.
    rows: Buffer<'a, Lanes>,
    pub blocks: usize,
}

/// About how many blocks one state takes, if the average option has so many primary items.
#[inline]
pub(in crate::kernel) fn blocks(shape: TableShape, primaries: f32) -> usize {
    let bits = shape.options as f32 * primaries + shape.items as f32;
    // No field spans two words, so each word wastes half a field on average.
    let used = 64.0 - (bits / shape.items.max(1) as f32).min(MOST_OPTIONS as f32) / 2.0;
    (bits / used) as usize / WORDS + 1
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> u64x8<S> {
    u64x8::load_array_ref(simd, bytemuck::cast_ref(lanes))
}

#[inline(always)]
fn words(lanes: &[Lanes]) -> &[u64] {
    bytemuck::cast_slice(lanes)
}

#[inline(always)]
fn words_mut(lanes: &mut [Lanes]) -> &mut [u64] {
    bytemuck::cast_slice_mut(lanes)
}

impl FieldMasks<'_> {
    /// Clears the bits of all that clashes with the options, and the guards of their items.
    #[inline(always)]
    pub fn take<S: Simd>(&self, simd: S, state: &mut [Lanes], options: &[u16]) {
        let blocks = state.len();
        let clashes = |option: u16| &self.clashes[usize::from(option) * blocks..][..blocks];
        if blocks == MOST_IN_REGISTERS {
            let mut gone = [u64x8::splat(simd, 0); MOST_IN_REGISTERS];
            for &option in options {
                gone.iter_mut().zip(clashes(option)).for_each(|(gone, it)| *gone |= load(simd, it));
            }
            for (state, gone) in state.iter_mut().zip(gone) {
                (load(simd, state) & !gone).store_array(bytemuck::cast_mut(state));
            }
            return;
        }
        for pair in options.chunks(2) {
            let one = clashes(pair[0]);
            let other = clashes(pair[pair.len() - 1]);
            for ((state, one), other) in state.iter_mut().zip(one).zip(other) {
                let left = load(simd, state) & !(load(simd, one) | load(simd, other));
                left.store_array(bytemuck::cast_mut(state));
            }
        }
    }

    /// Clears the bits of these entries, which are one option's.
    #[inline(always)]
    pub fn rule_out(&self, state: &mut [Lanes], entries: Range<usize>) {
        remove(state, &self.places[entries]);
    }

    pub fn close(&self, state: &mut [Lanes], item: usize) {
        remove(state, &self.spans[item][1..]);
    }

    /// Unit propagation: takes forced options until there are none, and lists them in
    /// `scratch.taken`. It removes them from `live`, but not the options that clash with them.
    ///
    /// Returns how many were taken, whether the state is still alive, and the effort.
    #[inline(always)]
    pub fn take_forced<S: Simd>(
        &self,
        simd: S,
        live: &mut [u64],
        state: &mut [Lanes],
        scratch: &mut Scratch,
    ) -> (usize, bool, u64) {
        /// The blocks whose words one `u64` can mark.
        const GROUP: usize = 64 / WORDS;
        let blocks = state.len();
        let borders = &self.borders[..blocks];
        let owners = &*self.owners;
        let before = &mut scratch.fields_before[..blocks];
        let taken = &mut scratch.taken[..];
        let forced: &mut [u64; 64] = scratch.items.first_chunk_mut().expect("it has the room");
        for (before, state) in before.iter_mut().zip(&*state) {
            *before = *state;
        }
        let mut count = 0;
        let mut effort = 0;
        loop {
            let done = count;
            let mut gone = [u64x8::splat(simd, 0); HELD];
            effort += 10 + 3 * blocks as u64;
            for first in (0..blocks).step_by(GROUP) {
                let mut starved = u64x8::splat(simd, 0);
                let mut used = 0;
                for block in first..blocks.min(first + GROUP) {
                    let Borders { lowest, guards } = &borders[block];
                    let lowest = load(simd, lowest);
                    let guards = load(simd, guards);
                    let bits = load(simd, &state[block]);
                    // Subtracting 1 from an empty field borrows its guard.
                    let less = (bits | guards) - lowest;
                    starved |= load(simd, &before[block]) & guards & !less;
                    // Clear each field's lowest option and subtract again, to find those with one.
                    let single = bits & guards & !((bits & less | guards) - lowest);
                    single.store_array(&mut forced.as_chunks_mut().0[block % GROUP]);
                    used |= single.simd_ne(0).to_bitmask() << (block % GROUP * WORDS);
                }
                if starved.simd_ne(0).any_true() {
                    reopen(simd, state, before, borders);
                    return (done, false, effort);
                }
                let mut guards = Drain::of_words(used);
                while let Some(guard) = guards.next(forced) {
                    let guard = first * BITS + guard;
                    let below = words(state)[guard / 64] & ((1 << (guard % 64)) - 1);
                    let option = owners[guard / 64 * 64 + (below | 1).ilog2() as usize];
                    // Gathering the masks here saves a later loop, whose end would be mispredicted.
                    if blocks <= HELD {
                        let clashes = &self.clashes[usize::from(option) * blocks..][..blocks];
                        gone.iter_mut().zip(clashes).for_each(|(gone, it)| *gone |= load(simd, it));
                    }
                    // Several items may force one option. Count it once, without a conditional
                    // jump.
                    taken[count] = option;
                    count += usize::from(bitset::contains(live, option.into()));
                    bitset::remove(live, option.into());
                }
            }
            if count == done {
                return (count, true, effort);
            }
            effort += ((count - done) * (6 + blocks)) as u64;
            if blocks <= HELD {
                for (state, gone) in state.iter_mut().zip(gone) {
                    (load(simd, state) & !gone).store_array(bytemuck::cast_mut(state));
                }
            } else {
                self.take(simd, state, &taken[done..count]);
            }
        }
    }
}

/// Reopens the items that were open `before`. Two clashing options may have emptied an item's field
/// and also closed it. Once reopened, it shows as the starved item of the dead state.
#[inline(always)]
fn reopen<S: Simd>(simd: S, state: &mut [Lanes], before: &[Lanes], borders: &[Borders]) {
    for ((state, before), borders) in state.iter_mut().zip(before).zip(borders) {
        let open = load(simd, before) & load(simd, &borders.guards);
        (load(simd, state) | open).store_array(bytemuck::cast_mut(state));
    }
}

/// The places that have a bit. Entries for secondary items have none.
#[inline(always)]
fn bits_at(places: &[u16]) -> impl Iterator<Item = usize> {
    places.iter().filter(|&&place| place != NOWHERE).map(|&place| place.into())
}

#[inline(always)]
fn remove(state: &mut [Lanes], places: &[u16]) {
    let state = words_mut(state);
    for bit in bits_at(places) {
        bitset::remove(state, bit);
    }
}
