//! Counting by columns: the items' rows, turned so that one vector counts 16 items at once. Every
//! count starts from nothing, which suits few items with many options each.
//!
//! ```text
//!                   items 0..16          items 16..32
//! options  0..32  | a | b | c | ... |  | q | r | s | ... |    each box is 32 bits,
//! options 32..64  | a | b | c | ... |  | q | r | s | ... |    and each group of 16 a vector
//! ```

use super::super::Branching;
use super::super::arena::Buffer;
use super::table::{LANES, Lanes, Shape};
use super::{Least, Scratch};
use crate::outcome::SearchError;
use bumpalo::Bump;
use fearless_simd::{Level, mask32x16, prelude::*, u32x16};

/// An item's number and its rating share one lane while the least is sought.
const ITEM_BITS: u32 = 12;
pub(in crate::kernel) const MOST_ITEMS: usize = 1 << ITEM_BITS;
pub(in crate::kernel) const MOST_OPTIONS: usize = 1 << 18;

/// The words outside which a block's items have no option. Only these have columns.
#[derive(Clone, Copy, Default)]
struct Span {
    first: u32,
    end: u32,
    /// Where they begin.
    column: u32,
}

#[derive(Default)]
pub(super) struct Columns<'a> {
    /// The two halves of a word of options.
    columns: Buffer<'a, [Lanes; 2]>,
    spans: Buffer<'a, Span>,
    effort: u64,
}

/// The effort of one count of so many words of so many blocks of items in all.
#[inline]
pub(super) fn effort(simd: Level, words: usize, blocks: usize) -> u64 {
    let quarters = match simd {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => 3,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => 9,
        _ => 18,
    };
    (15 + (2 * words + 4 * blocks) * quarters / 4) as u64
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
        simd: Level,
        shape: Shape,
        rows: &[u64],
    ) -> Result<(), SearchError> {
        let Shape { words, width, items, .. } = shape;
        let columns = self.columns.reserve(arena, words * shape.blocks())?;
        let spans = self.spans.reserve(arena, shape.blocks())?;
        let mut column = 0;
        for (span, rows) in spans.iter_mut().zip(rows[..items * width].chunks(LANES * width)) {
            // A loop of one length for all blocks is worth more than a word or two.
            let used =
                |&word: &usize| words <= 4 || rows.chunks_exact(width).any(|row| row[word] != 0);
            let first = (0..words).find(used).unwrap_or(0);
            let end = (first..words).rfind(used).map_or(0, |last| last + 1);
            *span = Span { first: first as u32, end: end as u32, column: column as u32 };
            // Lanes past the last item keep what they held: no state ever has them open.
            for (lane, row) in rows.chunks_exact(width).enumerate() {
                for (&word, halves) in row[first..end].iter().zip(&mut columns[column..]) {
                    let [low, high]: [u32; 2] = bytemuck::cast(word);
                    (halves[0].0[lane % LANES], halves[1].0[lane % LANES]) = (low, high);
                }
            }
            column += end - first;
        }
        self.effort = effort(simd, column, shape.blocks());
        Ok(())
    }

    /// Rates every open item and marks the forced ones. `bounds` are the items' rooms and slacks,
    /// if they have any. Also returns the effort.
    #[inline(always)]
    pub fn count<S: Simd, const WIDE: bool>(
        &self,
        simd: S,
        shape: Shape,
        (state, bounds): (&mut [u64], Option<(&[Lanes], &[Lanes])>),
        scratch: &mut Scratch,
    ) -> (Least, u64) {
        let (live, open) = state.split_at_mut(shape.words);
        let halves: &[[u32; 2]] = bytemuck::cast_slice(live);
        let (columns, all_forced) = (&*self.columns, &mut *scratch.items);
        let blocks = self.spans[..shape.blocks()].iter().zip(&mut scratch.ratings);
        let mut least = u32x16::splat(simd, u32::MAX);
        let mut numbers = u32x16::from_fn(simd, |lane| lane as u32);
        let (mut members, mut forced) = (0, 0);
        for (block, (span, stored)) in blocks.enumerate() {
            let (word, shift) = (block / 4, block % 4 * LANES);
            (members, forced) =
                if shift == 0 { (open[word], 0) } else { (members >> LANES, forced) };
            let mut counts = u32x16::splat(simd, 0);
            if !WIDE || members & 0xffff != 0 {
                let live = &halves[span.first as usize..span.end as usize];
                for (column, live) in columns[span.column as usize..][..live.len()].iter().zip(live)
                {
                    let low = u32x16::load_array_ref(simd, &column[0].0) & live[0];
                    let high = u32x16::load_array_ref(simd, &column[1].0) & live[1];
                    counts += low.count_ones() + high.count_ones();
                }
            }
            let mut is_open = mask32x16::from_bitmask(simd, members & 0xffff);
            let mut ratings = counts;
            if let Some((rooms, slack)) = bounds {
                let rooms = u32x16::load_array_ref(simd, &rooms[block].0);
                let needs = rooms.saturating_sub(u32x16::load_array_ref(simd, &slack[block].0));
                let content = needs.simd_eq(0);
                let finished = content & counts.simd_eq(0);
                is_open &= !finished;
                open[word] &= !(finished.to_bitmask() << shift);
                ratings =
                    content.select(counts + Branching::CONTENT, (counts + 1).saturating_sub(needs));
            }
            ratings.store_array(&mut stored.0);
            forced |= (ratings.simd_eq(1) & is_open).to_bitmask() << shift;
            all_forced[word] = forced;
            least = is_open.select(least.min(ratings << ITEM_BITS | numbers), least);
            numbers += LANES as u32;
        }
        let least = match least.reduce_min() {
            u32::MAX => Least::NoItem,
            key => Least::new(key as usize % MOST_ITEMS, key >> ITEM_BITS),
        };
        (least, self.effort)
    }
}
