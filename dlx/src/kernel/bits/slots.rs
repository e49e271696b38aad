//! Counting by slots: each state keeps 8 or 16 bits for each item, one for each of its options. Taking
//! an option clears a ready-made mask from them all, so nothing has to be recounted. This suits
//! small problems in which no item has more than 16 options.
//!
//! ```text
//! | options of item 0 | of item 1 | ... | of item 31 |    one block, which is a cache line
//! ```

use super::census::{Least, Scratch};
use super::lanes::Lanes;
use super::shape::Shape;
use crate::kernel::arena::Buffer;
use crate::outcome::SearchError;
use bumpalo::Bump;
use fearless_simd::{
    Level as InstructionSet, dispatch, i16x32, mask16x32, prelude::*, u8x64, u16x32,
};

/// The most options that an item may have.
pub(in crate::kernel) const SLOTS: usize = u16::BITS as usize;

/// The most items that a table of slots may have.
pub(in crate::kernel) const MOST_ITEMS: usize = 1 << 11;

/// The items in a block of 16 slots each.
const ITEMS_A_BLOCK: usize = 32;

/// How many slots each item has. Where eight will do, there is half as much to clear and to count.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::kernel) enum SlotKind {
    Eight,
    #[default]
    Sixteen,
}

#[derive(Default)]
pub(super) struct Slots<'a> {
    /// For each item, the option in each of its slots, rising. Unused slots hold the highest number.
    options: Buffer<'a, [u16; SLOTS]>,
    /// For each option, the slots that taking it clears.
    clashes: Buffer<'a, Lanes>,
    /// The same for each row of the table, and then the slots of the table's first state.
    rows: Buffer<'a, Lanes>,
    first_state: usize,
}

/// The blocks that one state's slots take.
#[inline(always)]
pub(in crate::kernel) fn blocks(shape: Shape) -> usize {
    match shape.slot_kind {
        SlotKind::Eight => shape.item_words().max(1),
        SlotKind::Sixteen => shape.items.div_ceil(ITEMS_A_BLOCK).max(1),
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> u16x32<S> {
    u16x32::load_array_ref(simd, bytemuck::cast_ref(lanes))
}

impl SlotKind {
    /// The item's slots.
    #[inline(always)]
    pub(super) fn of(self, lanes: &[Lanes], item: usize) -> u16 {
        match self {
            Self::Eight => bytemuck::cast_slice::<_, u8>(lanes)[item].into(),
            Self::Sixteen => bytemuck::cast_slice(lanes)[item],
        }
    }

    #[inline(always)]
    fn flip(self, lanes: &mut [Lanes], item: usize, slots: u16) {
        match self {
            Self::Eight => bytemuck::cast_slice_mut::<_, u8>(lanes)[item] ^= slots as u8,
            Self::Sixteen => bytemuck::cast_slice_mut::<_, u16>(lanes)[item] ^= slots,
        }
    }

    /// Which of 64 items have at most this many options. Those beyond the last are anyone's guess.
    #[inline(always)]
    pub(super) fn at_most<S: Simd>(self, simd: S, lanes: &[Lanes], word: usize, most: u32) -> u64 {
        if self == Self::Eight {
            let mut slots = u8x64::load_array_ref(simd, bytemuck::cast_ref(&lanes[word]));
            for _ in 0..most.min(u8::BITS) {
                slots &= slots - 1;
            }
            return slots.simd_eq(0).to_bitmask();
        }
        let (mut low, mut high) =
            (load(simd, &lanes[2 * word]), load(simd, &lanes[(2 * word + 1).min(lanes.len() - 1)]));
        if most > 3 {
            return low
                .count_ones()
                .relaxed_narrow(high.count_ones())
                .simd_le(most.min(SLOTS as u32) as u8)
                .to_bitmask();
        }
        for _ in 0..most {
            (low, high) = (low & (low - 1), high & (high - 1));
        }
        // Saturating keeps all that is not 0 from becoming 0.
        let signed = |slots: u16x32<S>| slots.bitcast::<i16x32<S>>();
        signed(low).saturating_narrow(signed(high)).simd_eq(0).to_bitmask()
    }
}

impl<'a> Slots<'a> {
    /// `links` gives each option's rows. `colour_rows` pairs each colour's row with its item's.
    pub fn fill<'l>(
        &mut self,
        arena: &'a Bump,
        (simd, shape, row_count): (InstructionSet, Shape, usize),
        links: impl Iterator<Item = &'l [u32]> + Clone,
        colour_rows: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Result<(), SearchError> {
        let blocks = blocks(shape);
        let options = self.options.reserve(arena, shape.items)?;
        options.fill([u16::MAX; SLOTS]);
        let rows = self.rows.reserve(arena, (row_count + 1) * blocks)?;
        rows.fill(Lanes::default());
        self.first_state = row_count * blocks;
        let ((by_row, first), kind) = (rows.split_at_mut(self.first_state), shape.slot_kind);
        let stride = blocks * ITEMS_A_BLOCK * if kind == SlotKind::Eight { 2 } else { 1 };
        for (option, links) in links.clone().enumerate() {
            for item in links.iter().map(|&row| row as usize).filter(|&row| row < shape.items) {
                let slot = kind.of(first, item).trailing_ones();
                kind.flip(first, item, 1 << slot);
                options[item][slot as usize] = option as u16;
                for &row in links {
                    kind.flip(by_row, row as usize * stride + item, 1 << slot);
                }
            }
        }
        // A colour clashes with the options that have its item in any other way.
        let (by_row, stride) = (bytemuck::cast_slice_mut::<_, u64>(by_row), 8 * blocks);
        for (colour, whole) in colour_rows.clone() {
            (0..stride).for_each(|at| by_row[whole * stride + at] |= by_row[colour * stride + at]);
        }
        for (colour, whole) in colour_rows {
            (0..stride).for_each(|at| by_row[colour * stride + at] ^= by_row[whole * stride + at]);
        }
        let clashes = self.clashes.reserve(arena, shape.options * blocks)?;
        dispatch!(simd, simd => {
            for (clashes, links) in clashes.chunks_exact_mut(blocks).zip(links) {
                for (block, clashes) in clashes.iter_mut().enumerate() {
                    let mut all = u16x32::splat(simd, 0);
                    for &row in links {
                        all |= load(simd, &rows[row as usize * blocks + block]);
                    }
                    all.store_array(bytemuck::cast_mut(clashes));
                }
            }
        });
        Ok(())
    }

    pub fn start(&self, shape: Shape, lanes: &mut [Lanes]) {
        let blocks = blocks(shape);
        lanes[..blocks].copy_from_slice(&self.rows[self.first_state..][..blocks]);
    }

    /// Clears the slots of all that clashes with the options.
    #[inline(always)]
    pub fn take<S: Simd>(&self, simd: S, lanes: &mut [Lanes], options: &[u16]) {
        let blocks = lanes.len();
        let clashes = |option: u16| &self.clashes[usize::from(option) * blocks..][..blocks];
        for pair in options.chunks(2) {
            let (one, other) = (clashes(pair[0]), clashes(pair[pair.len() - 1]));
            for ((lanes, one), other) in lanes.iter_mut().zip(one).zip(other) {
                let left = load(simd, lanes) & !(load(simd, one) | load(simd, other));
                left.store_array(bytemuck::cast_mut(lanes));
            }
        }
    }

    /// Clears the slots of all the options in a row of the table.
    pub fn clear_row(&self, shape: Shape, lanes: &mut [Lanes], row: usize) {
        let blocks = blocks(shape);
        let row: &[u64] = bytemuck::cast_slice(&self.rows[row * blocks..][..blocks]);
        let slots: &mut [u64] = bytemuck::cast_slice_mut(lanes);
        slots.iter_mut().zip(row).for_each(|(slots, row)| *slots &= !row);
    }

    /// Clears the option's slot in one of its items.
    #[inline]
    pub fn remove(&self, kind: SlotKind, lanes: &mut [Lanes], item: usize, option: usize) {
        let earlier = self.options[item].iter().filter(|&&other| other < option as u16).count();
        kind.flip(lanes, item, 1 << earlier & kind.of(lanes, item));
    }

    /// The item's live options, rising.
    #[inline(always)]
    pub fn options_of(
        &self,
        kind: SlotKind,
        lanes: &[Lanes],
        item: usize,
    ) -> impl Iterator<Item = usize> {
        let (mut slots, options) = (kind.of(lanes, item), &self.options[item]);
        std::iter::from_fn(move || {
            let option = *options.get(slots.trailing_zeros() as usize)?;
            slots &= slots - 1;
            Some(option.into())
        })
    }

    /// The options of an item that has just two.
    #[inline(always)]
    pub fn two_options(&self, kind: SlotKind, lanes: &[Lanes], item: usize) -> [usize; 2] {
        let (slots, options) = (kind.of(lanes, item), &self.options[item]);
        let first_of = |slots: u16| options[slots.trailing_zeros() as usize % SLOTS].into();
        [first_of(slots), first_of(slots & slots.wrapping_sub(1))]
    }

    /// The one option of a forced item.
    #[inline(always)]
    pub fn only_option(&self, kind: SlotKind, lanes: &[Lanes], item: usize) -> usize {
        self.options[item][kind.of(lanes, item).trailing_zeros() as usize % SLOTS].into()
    }
}

/// The first open item with this rating, if none has less.
#[inline(always)]
fn first_with<S: Simd>(
    simd: S,
    (kind, open, lanes): (SlotKind, &[u64], &[Lanes]),
    rating: u32,
) -> Option<Least> {
    for (word, open) in open.iter().enumerate() {
        let items = kind.at_most(simd, lanes, word, rating) & open;
        if items != 0 {
            return Some(Least::Item { item: 64 * word + items.trailing_zeros() as usize, rating });
        }
    }
    None
}

/// Marks the forced items, or else finds the first item with the fewest options.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    (kind, open, lanes): (SlotKind, &[u64], &[Lanes]),
    scratch: &mut Scratch,
) -> Least {
    let is_short = kind == SlotKind::Eight;
    let open = &open[..if is_short { lanes.len() } else { lanes.len().div_ceil(2) }];
    let open_in = |block: usize| open[block / 2] >> (block % 2 * 32) & u64::from(u32::MAX);
    if let ([lanes], false) = (lanes, is_short) {
        let slots = load(simd, lanes);
        scratch.items[0] = (slots & (slots - 1)).simd_eq(0).to_bitmask() & open[0];
        if scratch.items[0] != 0 {
            return if slots.simd_eq(0).to_bitmask() & open[0] != 0 {
                Least::Starved
            } else {
                Least::Forced
            };
        }
    } else {
        // An item with no option counts as forced here, and is found out when its turn comes.
        let mut forced = 0;
        for (word, (open, marks)) in open.iter().zip(scratch.items.iter_mut()).enumerate() {
            *marks = kind.at_most(simd, lanes, word, 1) & open;
            forced |= *marks;
        }
        if forced != 0 {
            return Least::Forced;
        }
    }
    // Among many items there is nearly always one with two options, which is quick to find.
    if is_short || lanes.len() > 2 {
        if let Some(item) = first_with(simd, (kind, open, lanes), 2) {
            return item;
        }
        if is_short {
            for rating in 3..=u8::BITS {
                if let Some(item) = first_with(simd, (kind, open, lanes), rating) {
                    return item;
                }
            }
            return Least::NoItem;
        }
    }
    // An item's number and its count share one lane while the least is sought.
    const ITEM_BITS: u32 = MOST_ITEMS.trailing_zeros();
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
            Least::Item { item: usize::from(key) % MOST_ITEMS, rating: (key >> ITEM_BITS).into() }
        }
    }
}
