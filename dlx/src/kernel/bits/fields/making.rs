//! Laying out the fields of a table, and making each option's mask.

use super::{BITS, Borders, FieldMasks, HELD, NOWHERE, WORDS, bits_at, load, words_mut};
use crate::bitset;
use crate::kernel::bits::colours::invert_colours;
use crate::kernel::bits::lanes::Lanes;
use crate::kernel::terms::OpenItem;
use crate::outcome::SearchError;
use bumpalo::Bump;
use fearless_simd::{Level as InstructionSet, dispatch, prelude::*, u64x8};
use std::ops::Range;

/// The table's options. The rows of option `o` are `rows[starts[o]..starts[o + 1]]`.
#[derive(Clone, Copy)]
pub(in crate::kernel::bits) struct TableEntries<'l> {
    pub starts: &'l [u32],
    pub rows: &'l [u32],
    pub row_count: usize,
}

impl TableEntries<'_> {
    #[inline(always)]
    fn span(self, option: usize) -> Range<usize> {
        self.starts[option] as usize..self.starts[option + 1] as usize
    }
}

impl<'a> FieldMasks<'a> {
    /// Lays out the fields, and builds each option's clash mask. `colour_rows` pairs each colour's
    /// row with its item's.
    pub fn fill(
        &mut self,
        arena: &'a Bump,
        simd: InstructionSet,
        open: &[OpenItem],
        entries: TableEntries<'_>,
        colour_rows: impl Iterator<Item = (usize, usize)> + Clone,
    ) -> Result<(), SearchError> {
        self.lay_out(arena, open, entries)?;
        let blocks = self.blocks;
        let options = entries.starts.len() - 1;
        let clashes = self.clashes.reserve(arena, options * blocks)?;
        // Each mask starts as the option's own bits.
        clashes.fill(Lanes::default());
        for (option, own) in clashes.chunks_exact_mut(blocks).enumerate() {
            for bit in bits_at(&self.places[entries.span(option)]) {
                bitset::insert(words_mut(own), bit);
            }
        }
        // Build the masks a few blocks at a time, so that the rows stay small.
        let rows = self.rows.reserve(arena, entries.row_count * HELD)?.as_chunks_mut::<HELD>().0;
        for first in (0..blocks).step_by(HELD) {
            rows.fill(Default::default());
            for (row, span) in rows.iter_mut().zip(&self.spans[..open.len()]) {
                let guard = usize::from(span[1]).wrapping_sub(first * BITS);
                if guard < HELD * BITS {
                    bitset::insert(words_mut(row), guard);
                }
            }
            dispatch!(simd, simd => {
                // Each row collects the bits of the options that have it.
                for (option, own) in clashes.chunks_exact(blocks).enumerate() {
                    let mut bits = [u64x8::splat(simd, 0); HELD];
                    for (bits, own) in bits.iter_mut().zip(&own[first..]) {
                        *bits = load(simd, own);
                    }
                    for &row in &entries.rows[entries.span(option)] {
                        for (row, bits) in rows[row as usize].iter_mut().zip(bits) {
                            (load(simd, row) | bits).store_array(bytemuck::cast_mut(row));
                        }
                    }
                }
                let size = (HELD * WORDS, HELD * WORDS);
                invert_colours(words_mut(rows.as_flattened_mut()), size, colour_rows.clone());
                // An option's mask is the union of its rows, without its own bits.
                for (option, own) in clashes.chunks_exact_mut(blocks).enumerate() {
                    let mut all = [u64x8::splat(simd, 0); HELD];
                    for &row in &entries.rows[entries.span(option)] {
                        let row = &rows[row as usize];
                        all.iter_mut().zip(row).for_each(|(all, row)| *all |= load(simd, row));
                    }
                    for (own, all) in own[first..].iter_mut().zip(all) {
                        (all & !load(simd, own)).store_array(bytemuck::cast_mut(own));
                    }
                }
            });
        }
        Ok(())
    }

    /// Gives each item its field, and each entry its bit.
    fn lay_out(
        &mut self,
        arena: &'a Bump,
        open: &[OpenItem],
        entries: TableEntries<'_>,
    ) -> Result<(), SearchError> {
        let spans = self.spans.reserve(arena, open.len())?;
        let mut end = 0usize;
        for (span, open) in spans.iter_mut().zip(open) {
            let len = open.options as usize;
            let lowest = if end % 64 + len < 64 { end } else { end.next_multiple_of(64) };
            *span = [lowest as u16; 2];
            end = lowest + len + 1;
        }
        self.blocks = end.div_ceil(BITS).max(1);
        let owners = self.owners.reserve(arena, self.blocks * BITS)?;
        let places = self.places.reserve(arena, entries.rows.len())?;
        for option in 0..entries.starts.len() - 1 {
            for entry in entries.span(option) {
                places[entry] = NOWHERE;
                if let Some([_, next]) = spans.get_mut(entries.rows[entry] as usize) {
                    owners[usize::from(*next)] = option as u16;
                    places[entry] = *next;
                    *next += 1;
                }
            }
        }
        let borders = self.borders.reserve(arena, self.blocks)?;
        borders.fill(Borders::default());
        for (item, span) in spans.iter().enumerate() {
            let [lowest, guard] = span.map(usize::from);
            let Borders { lowest: lows, guards } = &mut borders[guard / BITS];
            bitset::insert(words_mut(std::slice::from_mut(lows)), lowest % BITS);
            bitset::insert(words_mut(std::slice::from_mut(guards)), guard % BITS);
            owners[guard] = item as u16;
        }
        Ok(())
    }

    /// Sets every bit of the fields of so many items.
    pub fn start(&self, items: usize, state: &mut [Lanes]) {
        let state = words_mut(&mut state[..self.blocks]);
        state.fill(0);
        for span in &self.spans[..items] {
            let [lowest, guard] = span.map(usize::from);
            state[guard / 64] |= u64::MAX >> (63 - (guard - lowest)) << (lowest % 64);
        }
    }
}
