//! The *tallies* layout: a state keeps each item's number of live options in a byte.
//!
//! A count subtracts the options that have gone since the last one. This suits many items with few
//! options each, where a step removes only a few.
//!
//! ```text
//! | options of items 0..64 | of items 64..128 | ... | the options that were live at that count |
//! ```

use super::lanes::Lanes;
use super::scratch::{Least, Scratch};
use super::shape::TableShape;
use crate::bitset;
use crate::kernel::arena::Buffer;
use crate::outcome::SearchError;
use bumpalo::Bump;
use fearless_simd::{mask8x64, prelude::*, u8x64};

/// An item must have fewer options than this.
pub(in crate::kernel) const MOST_OPTIONS: usize = u8::MAX as usize;

#[derive(Default)]
pub(super) struct Tallies<'a> {
    /// Each option's primary items, in `stride` groups of four. The padding names a spare tally, so
    /// that every option takes the same steps and no jump is mispredicted.
    items: Buffer<'a, [u16; 4]>,
    stride: usize,
}

/// The effort of a count that visits so many `options`, each with at most `longest` primary items.
#[inline(always)]
pub(in crate::kernel) fn effort(shape: TableShape, options: usize, longest: usize) -> u64 {
    (30 + 3 * shape.width + options * (2 + 3 * longest.div_ceil(4))) as u64
}

/// The vectors that one state's tallies take.
#[inline(always)]
pub(super) fn blocks(shape: TableShape) -> usize {
    tally_blocks(shape) + shape.words.div_ceil(8)
}

#[inline(always)]
fn tally_blocks(shape: TableShape) -> usize {
    shape.items / 64 + 1
}

/// A state's tallies, and the options that were live when they were counted.
#[inline(always)]
fn split(shape: TableShape, lanes: &mut [Lanes]) -> (&mut [u8], &mut [u64]) {
    let (tallies, counted) = lanes[..blocks(shape)].split_at_mut(tally_blocks(shape));
    (bytemuck::cast_slice_mut(tallies), &mut bytemuck::cast_slice_mut(counted)[..shape.words])
}

#[inline(always)]
pub(super) fn of(lanes: &[Lanes], item: usize) -> u32 {
    bytemuck::cast_slice::<_, u8>(lanes)[item].into()
}

/// Which of 64 items have at most this many options.
#[inline(always)]
pub(super) fn at_most<S: Simd>(simd: S, lanes: &[Lanes], word: usize, most: u32) -> u64 {
    load(simd, &lanes[word]).simd_le(most.min(u8::MAX.into()) as u8).to_bitmask()
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> u8x64<S> {
    u8x64::load_array_ref(simd, bytemuck::cast_ref(lanes))
}

/// Starts a state from each item's number of options.
pub(super) fn start(
    shape: TableShape,
    lanes: &mut [Lanes],
    options: impl Iterator<Item = u32>,
    live: &[u64],
) {
    let (tallies, counted) = split(shape, lanes);
    tallies.iter_mut().zip(options).for_each(|(tally, options)| *tally = options as u8);
    counted.copy_from_slice(live);
}

impl<'a> Tallies<'a> {
    /// `entries` gives each option's rows, and `longest` is the most primary items in one.
    pub fn fill<'l>(
        &mut self,
        arena: &'a Bump,
        shape: TableShape,
        longest: usize,
        entries: impl ExactSizeIterator<Item = &'l [u32]>,
    ) -> Result<(), SearchError> {
        self.stride = longest.div_ceil(4).max(1);
        let all = self.items.reserve(arena, entries.len() * self.stride)?;
        all.fill([shape.items as u16; 4]);
        for (items, entries) in all.chunks_exact_mut(self.stride).zip(entries) {
            let primary = entries.iter().filter(|&&row| (row as usize) < shape.items);
            items
                .as_flattened_mut()
                .iter_mut()
                .zip(primary)
                .for_each(|(item, &row)| *item = row as u16);
        }
        Ok(())
    }

    /// Adds `amount` to the tallies of these options' items. The sum wraps, so `u8::MAX` subtracts
    /// 1.
    #[inline(always)]
    fn add(&self, tallies: &mut [u8], options: impl Iterator<Item = u64>, amount: u8) {
        let mut add = |items: &[u16; 4]| {
            for &item in items {
                let tally = &mut tallies[usize::from(item)];
                *tally = tally.wrapping_add(amount);
            }
        };
        let items = &*self.items;
        let stride = self.stride;
        if stride == 1 {
            bitset::for_each(options, |option| add(&items[option]));
        } else {
            bitset::for_each(options, |option| {
                items[option * stride..][..stride].iter().for_each(&mut add)
            });
        }
    }

    /// Brings the tallies up to date and marks the forced items. Also returns the effort.
    #[inline(always)]
    pub fn count<S: Simd>(
        &self,
        simd: S,
        shape: TableShape,
        state: &[u64],
        lanes: &mut [Lanes],
        scratch: &mut Scratch,
    ) -> (Least, u64) {
        let (live, open) = state.split_at(shape.words);
        let (tallies, counted) = split(shape, lanes);
        let left = bitset::len(live);
        let gone = bitset::len(counted) - left;
        // Count from nothing if that visits fewer options than subtracting would.
        if left < gone {
            tallies.fill(0);
            self.add(tallies, live.iter().copied(), 1);
        } else {
            let removed = counted.iter().zip(live).map(|(counted, live)| counted ^ live);
            self.add(tallies, removed, u8::MAX);
        }
        counted.copy_from_slice(live);
        let effort = effort(shape, left.min(gone), 4 * self.stride);

        let groups = || lanes.iter().zip(&open[..shape.item_words()]);
        let mut starved = 0;
        let mut forced = 0;
        for ((lanes, &open), marks) in groups().zip(scratch.items.iter_mut()) {
            starved |= load(simd, lanes).simd_eq(0).to_bitmask() & open;
            *marks = load(simd, lanes).simd_eq(1).to_bitmask() & open;
            forced |= *marks;
        }
        if starved | forced != 0 {
            return (if starved != 0 { Least::Starved } else { Least::Forced }, effort);
        }
        let mut least = u8x64::splat(simd, u8::MAX);
        for (lanes, &open) in groups() {
            least = mask8x64::from_bitmask(simd, open).select(least.min(load(simd, lanes)), least);
        }
        let rating = least.reduce_min();
        for (word, (lanes, &open)) in groups().enumerate() {
            let equal = load(simd, lanes).simd_eq(rating).to_bitmask() & open;
            if equal != 0 {
                let item = word * 64 + equal.trailing_zeros() as usize;
                return (Least::new(item, rating.into()), effort);
            }
        }
        (Least::NoItem, effort)
    }
}
