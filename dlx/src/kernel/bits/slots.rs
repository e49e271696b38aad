//! The *slots* layout: a state keeps 16 bits for each item, one for each of its options.
//!
//! Taking an option clears a precomputed mask from all the slots at once, so nothing has to be
//! recounted. This suits at most 64 items, none of which has more than 16 options.
//!
//! ```text
//! | options of item 0 | of item 1 | ... | of item 31 |    one block, which is a cache line
//! ```

use super::colours::invert_colours;
use super::lanes::Lanes;
use super::scratch::{Least, Scratch};
use super::shape::{FEW_ITEMS, TableShape};
use crate::kernel::arena::Buffer;
use crate::outcome::SearchError;
use bumpalo::Bump;
use fearless_simd::{Level as InstructionSet, dispatch, i16x32, mask16x32, prelude::*, u16x32};

/// The most options that an item may have.
pub(in crate::kernel) const SLOTS: usize = u16::BITS as usize;

/// The items in a block.
const ITEMS_A_BLOCK: usize = 32;

/// Up to this count, clearing the lowest bit repeatedly is quicker than a popcount.
const MOST_CLEARED_BITS: u32 = 3;

#[derive(Default)]
pub(super) struct Slots<'a> {
    /// For each item, the option in each slot, rising. Unused slots hold the highest number.
    options: Buffer<'a, [u16; SLOTS]>,
    /// For each option, the slots that taking it clears.
    clashes: Buffer<'a, Lanes>,
    /// The same for each row of the table, and then the slots of the table's first state.
    rows: Buffer<'a, Lanes>,
    first_state: usize,
}

/// The blocks that one state's slots take.
#[inline(always)]
pub(in crate::kernel) fn blocks(shape: TableShape) -> usize {
    shape.items.div_ceil(ITEMS_A_BLOCK).max(1)
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> u16x32<S> {
    u16x32::load_array_ref(simd, bytemuck::cast_ref(lanes))
}

/// The item's slots.
#[inline(always)]
pub(super) fn of(lanes: &[Lanes], item: usize) -> u16 {
    bytemuck::cast_slice(lanes)[item]
}

#[inline(always)]
fn flip(lanes: &mut [Lanes], item: usize, slots: u16) {
    bytemuck::cast_slice_mut::<_, u16>(lanes)[item] ^= slots;
}

/// Which items have at most this many options. The bits beyond the last item are unspecified.
#[inline(always)]
pub(super) fn at_most<S: Simd>(simd: S, lanes: &[Lanes], most: u32) -> u64 {
    let mut low = load(simd, &lanes[0]);
    let mut high = load(simd, &lanes[1.min(lanes.len() - 1)]);
    if most > MOST_CLEARED_BITS {
        let counts = low.count_ones().relaxed_narrow(high.count_ones());
        return counts.simd_le(most.min(SLOTS as u32) as u8).to_bitmask();
    }
    for _ in 0..most {
        low = low & (low - 1);
        high = high & (high - 1);
    }
    // Narrow with saturation, so that a nonzero lane stays nonzero.
    let signed = |slots: u16x32<S>| slots.bitcast::<i16x32<S>>();
    signed(low).saturating_narrow(signed(high)).simd_eq(0).to_bitmask()
}

impl<'a> Slots<'a> {
    /// `entries` gives each option's rows. `colour_rows` pairs each colour's row with its item's.
    pub fn fill<'l>(
        &mut self,
        arena: &'a Bump,
        simd: InstructionSet,
        shape: TableShape,
        row_count: usize,
        entries: impl Iterator<Item = &'l [u32]> + Clone,
        colour_rows: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Result<(), SearchError> {
        let blocks = blocks(shape);
        let options = self.options.reserve(arena, shape.items)?;
        options.fill([u16::MAX; SLOTS]);
        let rows = self.rows.reserve(arena, (row_count + 1) * blocks)?;
        rows.fill(Lanes::default());
        self.first_state = row_count * blocks;
        let (by_row, first) = rows.split_at_mut(self.first_state);
        let stride = blocks * ITEMS_A_BLOCK;
        for (option, entries) in entries.clone().enumerate() {
            for item in entries.iter().map(|&row| row as usize).filter(|&row| row < shape.items) {
                let slot = of(first, item).trailing_ones();
                flip(first, item, 1 << slot);
                options[item][slot as usize] = option as u16;
                for &row in entries {
                    flip(by_row, row as usize * stride + item, 1 << slot);
                }
            }
        }
        invert_colours(bytemuck::cast_slice_mut(by_row), (8 * blocks, 8 * blocks), colour_rows);
        let clashes = self.clashes.reserve(arena, shape.options * blocks)?;
        dispatch!(simd, simd => {
            for (clashes, entries) in clashes.chunks_exact_mut(blocks).zip(entries) {
                for (block, clashes) in clashes.iter_mut().enumerate() {
                    let mut all = u16x32::splat(simd, 0);
                    for &row in entries {
                        all |= load(simd, &rows[row as usize * blocks + block]);
                    }
                    all.store_array(bytemuck::cast_mut(clashes));
                }
            }
        });
        Ok(())
    }

    pub fn start(&self, shape: TableShape, lanes: &mut [Lanes]) {
        let blocks = blocks(shape);
        lanes[..blocks].copy_from_slice(&self.rows[self.first_state..][..blocks]);
    }

    /// Clears the slots of all that clashes with the option.
    #[inline(always)]
    pub fn take<S: Simd>(&self, simd: S, lanes: &mut [Lanes], option: usize) {
        let clashes = &self.clashes[option * lanes.len()..][..lanes.len()];
        for (lanes, clashes) in lanes.iter_mut().zip(clashes) {
            (load(simd, lanes) & !load(simd, clashes)).store_array(bytemuck::cast_mut(lanes));
        }
    }

    /// Clears the slots of all the options in a row of the table.
    pub fn clear_row(&self, shape: TableShape, lanes: &mut [Lanes], row: usize) {
        let blocks = blocks(shape);
        let row: &[u64] = bytemuck::cast_slice(&self.rows[row * blocks..][..blocks]);
        let slots: &mut [u64] = bytemuck::cast_slice_mut(lanes);
        slots.iter_mut().zip(row).for_each(|(slots, row)| *slots &= !row);
    }

    /// Clears the option's slot in one of its items.
    #[inline]
    pub fn remove(&self, lanes: &mut [Lanes], item: usize, option: usize) {
        let earlier = self.options[item].iter().filter(|&&other| other < option as u16).count();
        flip(lanes, item, 1 << earlier & of(lanes, item));
    }

    /// The item's live options, rising.
    #[inline(always)]
    pub fn options_of(&self, lanes: &[Lanes], item: usize) -> impl Iterator<Item = usize> {
        let mut slots = of(lanes, item);
        let options = &self.options[item];
        std::iter::from_fn(move || {
            let option = *options.get(slots.trailing_zeros() as usize)?;
            slots &= slots - 1;
            Some(option.into())
        })
    }

    /// The one option of a forced item.
    #[inline(always)]
    pub fn only_option(&self, lanes: &[Lanes], item: usize) -> usize {
        self.options[item][of(lanes, item).trailing_zeros() as usize % SLOTS].into()
    }
}

/// Marks the forced items, or else finds the first item with the fewest options.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    (open, lanes): (u64, &[Lanes]),
    scratch: &mut Scratch,
) -> Least {
    if let [lanes] = lanes {
        let slots = load(simd, lanes);
        scratch.items[0] = (slots & (slots - 1)).simd_eq(0).to_bitmask() & open;
        if scratch.items[0] != 0 {
            let is_starved = slots.simd_eq(0).to_bitmask() & open != 0;
            return if is_starved { Least::Starved } else { Least::Forced };
        }
    } else {
        // A starved item counts as forced here. It is caught when its option is to be taken.
        scratch.items[0] = at_most(simd, lanes, 1) & open;
        if scratch.items[0] != 0 {
            return Least::Forced;
        }
    }
    let open_in = |block: usize| open >> (block % 2 * 32) & u64::from(u32::MAX);
    // A lane holds an item's count above its number, so that one minimum finds both.
    const ITEM_BITS: u32 = FEW_ITEMS.trailing_zeros();
    let mut least = u16x32::splat(simd, u16::MAX);
    let mut numbers = u16x32::from_fn(simd, |lane| lane as u16);
    for (block, lanes) in lanes.iter().enumerate() {
        let keys = load(simd, lanes).count_ones() << ITEM_BITS | numbers;
        least = mask16x32::from_bitmask(simd, open_in(block)).select(least.min(keys), least);
        numbers += ITEMS_A_BLOCK as u16;
    }
    match least.reduce_min() {
        u16::MAX => Least::NoItem,
        key => {
            Least::Item { item: usize::from(key) % FEW_ITEMS, rating: (key >> ITEM_BITS).into() }
        }
    }
}
