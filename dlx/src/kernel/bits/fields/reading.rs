//! Finding the items of a state by their numbers of options, and the options of an item.

use super::{BITS, Borders, FieldMasks, HELD, MOST_OPTIONS, WORDS, load, words};
use crate::bitset;
use crate::kernel::bits::lanes::Lanes;
use crate::kernel::bits::scratch::Least;
use crate::kernel::bits::shape::has_wide_vectors;
use fearless_simd::{mask16x32, prelude::*, u16x32, u64x8};

impl FieldMasks<'_> {
    /// The guards of one block's open items that have at most so many options.
    #[inline(always)]
    pub fn at_most<S: Simd>(&self, simd: S, state: &[Lanes], block: usize, most: u32) -> u64x8<S> {
        let Borders { lowest, guards } = &self.borders[block];
        let lowest = load(simd, lowest);
        let guards = load(simd, guards);
        let mut bits = load(simd, &state[block]);
        let open = bits & guards;
        if most as usize >= MOST_OPTIONS {
            return open;
        }
        // Each step clears the lowest option of every field.
        for _ in 0..most {
            bits &= (bits | guards) - lowest;
        }
        open & !((bits | guards) - lowest)
    }

    /// Lists the open items that have at most so many options, rising, at the start of `list`.
    /// Returns how many there are. No item may be starved.
    #[inline(always)]
    pub fn list_at_most<S: Simd>(
        &self,
        simd: S,
        state: &[Lanes],
        most: u32,
        list: &mut [u16],
    ) -> usize {
        let mut count = 0;
        let owners = self.owners.as_chunks::<64>().0.as_chunks::<WORDS>().0;
        for (block, owners) in owners[..state.len()].iter().enumerate() {
            let guards = self.at_most(simd, state, block, most).to_array();
            for (guards, owners) in guards.into_iter().zip(owners) {
                // A table with many blocks has long fields, and so few in each word.
                match state.len() > HELD {
                    true => pick::<S, 2>(simd, guards, owners, &mut list[count..]),
                    false => pick::<S, 6>(simd, guards, owners, &mut list[count..]),
                }
                count += guards.count_ones() as usize;
            }
        }
        count
    }

    /// The first open item with the fewest options, if none is forced.
    #[inline(always)]
    pub fn least<S: Simd>(&self, simd: S, state: &[Lanes]) -> Least {
        let mut open = u64x8::splat(simd, 0);
        for (bits, borders) in state.iter().zip(&*self.borders) {
            open |= load(simd, bits) & load(simd, &borders.guards);
        }
        if open.simd_ne(0).any_true() {
            for rating in 2..=MOST_OPTIONS as u32 {
                if let Some(item) = self.first_at_most(simd, state, rating) {
                    return Least::Item { item, rating };
                }
            }
        }
        Least::NoItem
    }

    /// The first open item that has at most so many options.
    #[inline(always)]
    pub fn first_at_most<S: Simd>(&self, simd: S, state: &[Lanes], most: u32) -> Option<usize> {
        for block in 0..state.len() {
            let guards = self.at_most(simd, state, block, most);
            let word = guards.simd_ne(0).to_bitmask().trailing_zeros() as usize;
            if let Some(guards) = guards.to_array().get(word) {
                let guard = block * BITS + word * 64 + guards.trailing_zeros() as usize;
                return Some(self.owners[guard].into());
            }
        }
        None
    }

    #[inline(always)]
    pub fn guard_of(&self, item: usize) -> usize {
        self.spans[item][1].into()
    }

    /// The bits of the item's live options, and the place of the first of those bits.
    #[inline(always)]
    pub fn of(&self, state: &[Lanes], item: usize) -> (u64, usize) {
        let [lowest, guard] = self.spans[item].map(usize::from);
        (words(state)[guard / 64] >> (lowest % 64) & ((1 << (guard - lowest)) - 1), lowest)
    }

    /// The item's live options, rising.
    #[inline(always)]
    pub fn for_each_option(&self, state: &[Lanes], item: usize, mut each: impl FnMut(usize)) {
        let (bits, lowest) = self.of(state, item);
        bitset::for_each([bits], |place| each(self.owners[lowest + place].into()));
    }

    /// The options of the item that has this guard, which must be exactly two.
    #[inline(always)]
    pub fn dilemma_at(&self, state: &[Lanes], guard: usize) -> [usize; 2] {
        let owners = &self.owners.as_chunks::<64>().0[guard / 64];
        let highest_below = |place: usize| {
            (words(state)[guard / 64] & ((1 << (place % 64)) - 1) | 1).ilog2() as usize
        };
        let second = highest_below(guard);
        [owners[highest_below(second)].into(), owners[second].into()]
    }
}

/// Writes the values that `chosen` marks, and then garbage in up to `SPARE_PLACES` more places.
/// Writing a fixed number avoids a loop whose end would be mispredicted.
#[inline(always)]
fn pick<S: Simd, const AT_ONCE: usize>(
    simd: S,
    mut chosen: u64,
    values: &[u16; 64],
    into: &mut [u16],
) {
    if has_wide_vectors(simd.level()) {
        let second = (chosen as u32).count_ones() as usize;
        for (half, first) in [(0, 0), (1, second)] {
            let mask = mask16x32::from_bitmask(simd, chosen >> (32 * half));
            let values = u16x32::from_slice(simd, &values[32 * half..][..32]);
            // A guard has an option under it, so at most every other bit is chosen.
            values.compress(mask).split().0.store_slice(&mut into[first..][..16]);
        }
        return;
    }
    for places in into.as_chunks_mut::<AT_ONCE>().0 {
        for place in places {
            *place = values[chosen.trailing_zeros() as usize % 64];
            chosen &= chosen.wrapping_sub(1);
        }
        if chosen == 0 {
            return;
        }
    }
}
