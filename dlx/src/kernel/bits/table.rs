//! One residue, packed into masks.
//!
//! Options are numbered from 0 and are the bits of a row. Rows are numbered too: first the open
//! primary items, then the secondary items and their colours. Taking an option clears, from the
//! live options, every row that it links to.
//!
//! ```text
//! rows      options 0..64   64..128      columns  block 0: items 0..16   block 1 ...
//! item a    | has a       | ...          options 0..32   |a|b|c| ... |
//! item x    | has x       |              options 32..64  |a|b|c| ... |   one vector each
//! x:red     | has x, not red             options 64..96  |a|b|c| ... |
//! ```
//!
//! The columns are the primary rows again, turned so that one vector counts 16 items at once.

use super::super::arena::Buffer;
use super::super::{Candidate, OpenItem};
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use bumpalo::Bump;

pub(super) const LANES: usize = 16;

/// An item's number and its count of options share one lane when the fewest are sought.
pub(super) const ITEM_BITS: u32 = 12;
pub(in crate::kernel) const MOST_ITEMS: usize = 1 << ITEM_BITS;
pub(in crate::kernel) const MOST_OPTIONS: usize = 1 << 18;

/// Tables of up to this many words of open items, and few words of options, have a fixed width.
pub(super) const FIXED_ITEM_WORDS: usize = 4;

const UNNUMBERED: u32 = u32::MAX;

/// One value for each of 16 items, on a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub [u32; LANES]);

#[inline(always)]
pub(super) fn lane(lanes: &[Lanes], item: usize) -> u32 {
    lanes[item / LANES].0[item % LANES]
}

#[inline(always)]
pub(super) fn lane_mut(lanes: &mut [Lanes], item: usize) -> &mut u32 {
    &mut lanes[item / LANES].0[item % LANES]
}

/// The sizes of a table, which fix the cost of working on it.
#[derive(Clone, Copy, Default)]
pub(in crate::kernel) struct Shape {
    pub words: usize,
    pub blocks: usize,
    pub item_words: usize,
    /// Whether there is code for exactly this many words.
    pub fixed: bool,
}

impl Shape {
    #[inline]
    pub fn new(options: usize, items: usize) -> Self {
        let (words, item_words) = (bitset::words_for(options).max(1), bitset::words_for(items));
        let blocks = items.div_ceil(LANES);
        if words <= 8 && item_words <= FIXED_ITEM_WORDS {
            let words = if words > 4 { words.next_multiple_of(2) } else { words };
            Self { words, blocks, item_words: FIXED_ITEM_WORDS, fixed: true }
        } else {
            Self { words, blocks, item_words, fixed: false }
        }
    }

    /// Vectors that one count of all items reads.
    #[inline]
    pub fn vectors(self) -> usize {
        2 * self.words * self.blocks
    }

    /// A state is the live options and then the open items.
    #[inline]
    pub fn state_words(self) -> usize {
        self.words + self.item_words
    }
}

#[derive(Default)]
pub(super) struct Table<'a> {
    pub shape: Shape,
    pub item_count: usize,
    /// Whether options and items have the numbers that they have in the plan.
    pub is_root: bool,
    /// Where the table's first state is, in the stack of states.
    pub base: usize,
    pub options: Buffer<'a, u32>,
    pub items: Buffer<'a, u32>,
    /// Option `o` links to the rows `links[starts[o]..starts[o + 1]]`.
    pub starts: Buffer<'a, u32>,
    pub links: Buffer<'a, u32>,
    pub rows: Buffer<'a, u64>,
    pub columns: Buffer<'a, Lanes>,
    /// For each block, the words outside which its items have no option.
    pub spans: Buffer<'a, (u32, u32)>,
    /// For each item, its upper bound less its lower: it needs what its room exceeds this by.
    pub slack: Buffer<'a, Lanes>,
}

/// Row numbers for the table being packed. All are `UNNUMBERED` between uses.
pub(super) struct Numbering {
    /// By item, and then by tint.
    rows: Vec<u32>,
    numbered: Vec<u32>,
}

impl Numbering {
    pub fn new(matrix: &Matrix) -> Self {
        let rows = vec![UNNUMBERED; matrix.item_count() + matrix.tints.len()];
        Self { rows, numbered: Vec::new() }
    }

    #[inline]
    pub fn number(&mut self, key: usize) -> u32 {
        if self.rows[key] == UNNUMBERED {
            self.rows[key] = self.numbered.len() as u32;
            self.numbered.push(key as u32);
        }
        self.rows[key]
    }

    pub fn get(&self, item: ItemId) -> Option<usize> {
        Some(self.rows[item.index()]).filter(|&row| row != UNNUMBERED).map(|row| row as usize)
    }

    pub fn clear(&mut self) {
        for key in self.numbered.drain(..) {
            self.rows[key as usize] = UNNUMBERED;
        }
    }
}

impl<'a> Table<'a> {
    pub fn pack(
        &mut self,
        arena: &'a Bump,
        plan: &Plan,
        numbering: &mut Numbering,
        (live, open): (&[Candidate], &[OpenItem]),
    ) -> Result<(), SearchError> {
        self.shape = Shape::new(live.len(), open.len());
        self.item_count = open.len();
        numbering.clear();
        for (place, open) in self.items.reserve(arena, open.len())?.iter_mut().zip(open) {
            *place = open.item.0;
            numbering.number(open.item.index());
        }
        self.link_options(arena, &plan.matrix, numbering, live)?;
        self.fill_rows(arena, &plan.matrix, numbering, live.len())?;
        self.fill_columns(arena)?;
        if plan.bounded {
            let slack = self.slack.reserve(arena, self.shape.blocks)?;
            for (item, open) in open.iter().enumerate() {
                *lane_mut(slack, item) = open.room - open.need;
            }
        }
        Ok(())
    }

    fn link_options(
        &mut self,
        arena: &'a Bump,
        matrix: &Matrix,
        numbering: &mut Numbering,
        live: &[Candidate],
    ) -> Result<(), SearchError> {
        let entries = live.iter().map(|live| matrix.span(live.option).len()).sum();
        let options = self.options.reserve(arena, live.len())?;
        let starts = self.starts.reserve(arena, live.len() + 1)?;
        let links = self.links.reserve(arena, entries)?;
        let mut end = 0;
        starts[0] = 0;
        for ((live, option), start) in live.iter().zip(options).zip(&mut starts[1..]) {
            let entries = matrix.entries_of(live.option);
            for (link, entry) in links[end..].iter_mut().zip(entries) {
                *link = numbering.number(entry.key(matrix.item_count()));
            }
            end += entries.len();
            (*option, *start) = (live.option.0, end as u32);
        }
        Ok(())
    }

    fn fill_rows(
        &mut self,
        arena: &'a Bump,
        matrix: &Matrix,
        numbering: &mut Numbering,
        options: usize,
    ) -> Result<(), SearchError> {
        let words = self.shape.words;
        let linked = numbering.numbered.len();
        // The row of the item under a colour's row.
        let whole_item = |numbering: &mut Numbering, row: usize| {
            let tint = (numbering.numbered[row] as usize).checked_sub(matrix.item_count())?;
            Some(numbering.number(matrix.tints[tint].0.index()) as usize)
        };
        for row in self.item_count..linked {
            whole_item(numbering, row);
        }
        let rows = self.rows.reserve(arena, numbering.numbered.len() * words)?;
        rows.fill(0);
        for (option, span) in self.starts[..=options].windows(2).enumerate() {
            let (word, bit) = (option / 64, 1 << (option % 64));
            for &row in &self.links[span[0] as usize..span[1] as usize] {
                rows[row as usize * words + word] |= bit;
            }
        }
        if matrix.tints.is_empty() {
            return Ok(());
        }
        for row in self.item_count..linked {
            if let Some(whole) = whole_item(numbering, row) {
                (0..words).for_each(|word| rows[whole * words + word] |= rows[row * words + word]);
            }
        }
        for row in self.item_count..linked {
            if let Some(whole) = whole_item(numbering, row) {
                (0..words).for_each(|word| rows[row * words + word] ^= rows[whole * words + word]);
            }
        }
        Ok(())
    }

    fn fill_columns(&mut self, arena: &'a Bump) -> Result<(), SearchError> {
        let Shape { words, blocks, fixed, .. } = self.shape;
        let columns = self.columns.reserve(arena, self.shape.vectors())?;
        let spans = self.spans.reserve(arena, blocks)?;
        let rows = self.rows[..self.item_count * words].chunks(LANES * words);
        // Lanes past the last item keep what they held: no state ever has them open.
        for ((rows, block), span) in rows.zip(columns.chunks_exact_mut(2 * words)).zip(spans) {
            for (lane, row) in rows.chunks_exact(words).enumerate() {
                for (&word, halves) in row.iter().zip(block.as_chunks_mut::<2>().0) {
                    halves[0].0[lane % LANES] = word as u32;
                    halves[1].0[lane % LANES] = (word >> 32) as u32;
                }
            }
            *span = (0, words as u32);
            if !fixed {
                let used =
                    |&word: &usize| rows[word..].iter().step_by(words).any(|&bits| bits != 0);
                let first = (0..words).find(used).unwrap_or(0);
                *span =
                    (first as u32, (first..words).rfind(used).map_or(0, |last| last as u32 + 1));
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn option(&self, option: usize) -> OptionId {
        OptionId(self.options[option])
    }

    #[inline(always)]
    pub fn item(&self, item: usize) -> ItemId {
        ItemId(self.items[item])
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.rows[row * self.shape.words..][..self.shape.words]
    }
}
