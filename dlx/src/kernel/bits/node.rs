//! The work of one search node on a table: take options, count the rest, pick an item.
//!
//! Everything here is inlined into one function for each instruction set, width and kind of bounds.

use super::super::{Branching, Journal, Verdict};
use super::table::{FIXED_ITEM_WORDS, ITEM_BITS, LANES, Lanes, Table, lane, lane_mut};
use crate::bitset;
use fearless_simd::{mask32x16, prelude::*, u32x16};

const NO_ITEM: u32 = u32::MAX;

/// What the last count found, for each block of items.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    /// See [`Branching::rating`]; 0 for an item that starves, and 1 for one that is forced.
    ratings: Lanes,
}

/// `WORDS` is the table's width, or 0 if only the table knows it.
pub(super) struct Node<'n, 'a, const WORDS: usize, const BOUNDED: bool> {
    pub table: &'n Table<'a>,
    pub live: &'n mut [u64],
    pub open: &'n mut [u64],
    /// How many more options each item can take; empty unless `BOUNDED`.
    pub rooms: &'n mut [Lanes],
    pub census: &'n mut [Census],
    /// The items that the last count found forced.
    pub forced: &'n mut [u64],
    pub journal: &'n mut Journal,
}

impl<const WORDS: usize, const BOUNDED: bool> Node<'_, '_, WORDS, BOUNDED> {
    #[inline(always)]
    pub fn words(table: &Table<'_>) -> (usize, usize) {
        match WORDS {
            0 => (table.shape.words, table.shape.item_words),
            _ => (WORDS, FIXED_ITEM_WORDS),
        }
    }

    #[inline(always)]
    fn row<'t>(table: &'t Table<'_>, row: usize) -> &'t [u64] {
        let (words, _) = Self::words(table);
        &table.rows[row * words..][..words]
    }

    #[inline(always)]
    pub fn take(&mut self, option: usize) {
        let table = self.table;
        let (words, _) = Self::words(table);
        let live = &mut self.live[..words];
        self.journal.taken.push(table.option(option));
        if BOUNDED {
            bitset::remove(live, option);
        }
        let links = &table.links[table.starts[option] as usize..table.starts[option + 1] as usize];
        self.journal.effort += (4 + links.len() * (1 + words / 4)) as u64;
        for &row in links {
            let row = row as usize;
            if row < table.item_count {
                if BOUNDED {
                    let room = lane_mut(self.rooms, row);
                    *room -= 1;
                    if *room > 0 {
                        continue;
                    }
                }
                bitset::remove(self.open, row);
            }
            for (live, clash) in live.iter_mut().zip(Self::row(table, row)) {
                *live &= !clash;
            }
        }
    }

    /// Takes every forced option, and then says what is left.
    #[inline(always)]
    pub fn examine<S: Simd>(&mut self, simd: S) -> Verdict {
        loop {
            let least = self.count(simd);
            let item = (least % (1 << ITEM_BITS)) as usize;
            let starved = match least >> ITEM_BITS {
                _ if least == NO_ITEM => return Verdict::Solved,
                0 => item,
                1 => match self.take_forced() {
                    Some(starved) => starved,
                    None => continue,
                },
                _ => {
                    self.choose(item);
                    return Verdict::Open;
                }
            };
            self.journal.weights.blame(self.table.item(starved));
            return Verdict::Dead;
        }
    }

    /// Rates every open item, and returns the least rating with its item in the low bits.
    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S) -> u32 {
        let table = self.table;
        let (words, item_words) = Self::words(table);
        let (live, open) = (&self.live[..words], &mut self.open[..item_words]);
        let forced = &mut self.forced[..item_words];
        let blocks = table.columns[..2 * words * table.shape.blocks].chunks_exact(2 * words);
        let mut least = u32x16::splat(simd, NO_ITEM);
        let numbers = u32x16::from_fn(simd, |lane| lane as u32);
        let mut vectors = 0;
        forced.fill(0);
        for (block, (columns, census)) in blocks.zip(self.census.iter_mut()).enumerate() {
            let (word, shift) = (block / 4, block % 4 * LANES);
            let mut members = open[word] >> shift & 0xffff;
            let span = match WORDS {
                0 if members == 0 => continue,
                0 => table.spans[block].0 as usize..table.spans[block].1 as usize,
                _ => 0..words,
            };
            vectors += 2 * span.len() + 1;
            let mut counts = u32x16::splat(simd, 0);
            for (halves, &live) in columns.as_chunks::<2>().0[span.clone()].iter().zip(&live[span])
            {
                let low = u32x16::load_array_ref(simd, &halves[0].0) & live as u32;
                let high = u32x16::load_array_ref(simd, &halves[1].0) & (live >> 32) as u32;
                counts += low.count_ones() + high.count_ones();
            }
            let ratings = if BOUNDED {
                let rooms = u32x16::load_array_ref(simd, &self.rooms[block].0);
                let needs =
                    rooms.saturating_sub(u32x16::load_array_ref(simd, &table.slack[block].0));
                let content = needs.simd_eq(0);
                let finished = (content & counts.simd_eq(0)).to_bitmask();
                members &= !finished;
                open[word] &= !(finished << shift);
                content.select(counts + Branching::CONTENT, (counts + 1).saturating_sub(needs))
            } else {
                counts
            };
            ratings.store_array(&mut census.ratings.0);
            forced[word] |= (ratings.simd_eq(1).to_bitmask() & members) << shift;
            let keys = ratings << ITEM_BITS | (numbers + (block * LANES) as u32);
            least = mask32x16::from_bitmask(simd, members).select(least.min(keys), least);
        }
        self.journal.effort += 10 + (vectors * super::vector_effort(simd.level())) as u64 / 4;
        least.reduce_min()
    }

    /// Takes an option for each forced item, and returns an item that starves on the way.
    #[inline(always)]
    fn take_forced(&mut self) -> Option<usize> {
        let (words, item_words) = Self::words(self.table);
        for word in 0..item_words {
            let mut forced = self.forced[word] & self.open[word];
            while forced != 0 {
                let item = word * 64 + forced.trailing_zeros() as usize;
                forced &= forced - 1;
                // An option taken for another item may have met this one's need.
                if BOUNDED && self.need(item) == 0 {
                    continue;
                }
                let Some(option) = Self::first(Self::row(self.table, item), &self.live[..words])
                else {
                    return Some(item);
                };
                self.take(option);
                forced &= self.open[word];
            }
        }
        None
    }

    /// The first option in both sets.
    #[inline(always)]
    fn first(row: &[u64], live: &[u64]) -> Option<usize> {
        let word = if WORDS == 0 {
            row.iter().zip(live).position(|(row, live)| row & live != 0)?
        } else {
            // No branch on where the option is: it could not be predicted.
            let used = (0..WORDS)
                .fold(0u32, |used, word| used | u32::from(row[word] & live[word] != 0) << word);
            used.trailing_zeros() as usize
        };
        Some(word * 64 + (row.get(word)? & live[word]).trailing_zeros() as usize)
    }

    #[inline(always)]
    fn need(&self, item: usize) -> u32 {
        lane(self.rooms, item).saturating_sub(lane(&self.table.slack, item))
    }

    #[inline(always)]
    fn choose(&mut self, mut item: usize) {
        let (words, item_words) = Self::words(self.table);
        let rating = |item: usize| self.census[item / LANES].ratings.0[item % LANES];
        if let Some(weights) = self.journal.weights.active() {
            let mut least = f32::INFINITY;
            bitset::for_each(self.open[..item_words].iter().copied(), |other| {
                let score = rating(other) as f32 * weights[self.table.item(other).index()];
                if score < least {
                    (item, least) = (other, score);
                }
            });
        }
        let (need, room) = if BOUNDED { (self.need(item), lane(self.rooms, item)) } else { (1, 1) };
        let options = Branching::options_at(rating(item), need);
        self.journal.branching = Branching { item: item as u32, options, need, room };
        self.journal.live_count = bitset::len(&self.live[..words]);
        self.journal.open_count = bitset::len(&self.open[..item_words]);
    }
}

#[inline(always)]
pub(super) fn options_of(census: &[Census], item: usize, need: u32) -> u32 {
    Branching::options_at(census[item / LANES].ratings.0[item % LANES], need)
}
