//! One residue, packed into masks.
//!
//! A state is one bitset: the live options, and then the open items. Taking an option clears from
//! it every row that the option links to. The open primary items have the first rows, and the
//! secondary items and their colours follow.
//!
//! ```text
//!           | options ...     | items |
//! state     | live            | open  |
//! row a     | have a          | a     |
//! row x     | have x          |       |
//! row x:red | have x, not red |       |
//! ```

use super::super::arena::Buffer;
use super::super::{Candidate, OpenItem};
use super::columns::Columns;
use super::lanes::{LANES, Lanes, Words, lane, lane_mut};
use super::runs::Runs;
use super::tallies::{self, Tallies};
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use bumpalo::Bump;
use fearless_simd::{Level, dispatch};

/// The least width: up to three words of options, and one of items.
pub(super) const NARROW: usize = 4;

const UNNUMBERED: u32 = u32::MAX;

/// The sizes of a table, which fix the cost of working on it.
#[derive(Clone, Copy, Default)]
pub(in crate::kernel) struct Shape {
    pub options: usize,
    /// Of options.
    pub words: usize,
    pub items: usize,
    /// The words in a state or a row, padded to whole vectors.
    pub width: usize,
}

impl Shape {
    #[inline]
    pub fn new(simd: Level, options: usize, items: usize) -> Self {
        let words = bitset::words_for(options);
        let used = words + bitset::words_for(items);
        let vector = match simd {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => 8,
            _ => 4,
        };
        let is_narrow = used <= NARROW && items <= 64;
        let width = if is_narrow { NARROW } else { used.next_multiple_of(vector).max(8) };
        Self { options, words, items, width }
    }

    /// Of 16 items.
    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.items.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn item_words(self) -> usize {
        bitset::words_for(self.items)
    }
}

/// How a table counts the options of its items.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::kernel) enum Method {
    #[default]
    Columns,
    /// Columns, where each state also has the room of each item.
    Bounded,
    Tallies,
}

/// Whether each option has its rows combined in advance. Wider tables are not used long enough for
/// that to pay, and with bounds an option's rows apply one by one.
#[inline(always)]
pub(super) const fn has_clashes(method: Method, width: usize) -> bool {
    match method {
        Method::Columns => 0 < width && width <= 8,
        Method::Tallies => 0 < width && width <= 24,
        Method::Bounded => false,
    }
}

#[derive(Default)]
pub(super) struct Table<'a> {
    pub shape: Shape,
    pub method: Method,
    /// The vectors that each state has beside its bits: rooms or tallies.
    pub extra_blocks: usize,
    /// Empty until the memo first needs them.
    pub runs: Runs,
    /// Where the table's first state is, in the stack of states.
    pub base: usize,
    pub options: Buffer<'a, u32>,
    pub items: Buffer<'a, u32>,
    /// Option `o` links to the rows `links[starts[o]..starts[o + 1]]`.
    pub starts: Buffer<'a, u32>,
    pub links: Buffer<'a, u32>,
    pub rows: Words<Buffer<'a, Lanes>>,
    /// For each option, all its rows in one; see [`has_clashes`].
    pub clashes: Words<Buffer<'a, Lanes>>,
    pub columns: Columns<'a>,
    pub tallies: Tallies<'a>,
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
        (numbering, simd, method): (&mut Numbering, Level, Method),
        (live, open): (&[Candidate], &[OpenItem]),
    ) -> Result<(), SearchError> {
        self.shape = Shape::new(simd, live.len(), open.len());
        self.runs.clear();
        numbering.clear();
        for (place, open) in self.items.reserve(arena, open.len())?.iter_mut().zip(open) {
            *place = open.item.0;
            numbering.number(open.item.index());
        }
        self.link_options(arena, &plan.matrix, numbering, live)?;
        self.fill_rows(arena, &plan.matrix, numbering, live.len())?;
        let is_crowded = |open: &OpenItem| open.options as usize >= tallies::MOST_OPTIONS;
        self.method = match method {
            Method::Tallies if open.iter().any(is_crowded) => Method::Columns,
            method => method,
        };
        self.extra_blocks = match self.method {
            Method::Columns => 0,
            Method::Bounded => self.shape.blocks(),
            Method::Tallies => tallies::blocks(self.shape),
        };
        if has_clashes(self.method, self.shape.width) {
            self.fill_clashes(arena, simd, live.len())?;
        }
        if self.method == Method::Tallies {
            let spans = self.starts[..=live.len()].windows(2);
            let links = spans.map(|span| &self.links[span[0] as usize..span[1] as usize]);
            return self.tallies.fill(arena, (self.shape, plan.most_primaries), links);
        }
        if self.method == Method::Bounded {
            let slack = self.slack.reserve(arena, self.shape.blocks())?;
            for (item, open) in open.iter().enumerate() {
                *lane_mut(slack, item) = open.room - open.need;
            }
        }
        self.columns.fill(arena, simd, self.shape, &self.rows)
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
        let Shape { words, width, .. } = self.shape;
        let linked = numbering.numbered.len();
        // The row of the item under a colour's row.
        let whole_item = |numbering: &mut Numbering, row: usize| {
            let tint = (numbering.numbered[row] as usize).checked_sub(matrix.item_count())?;
            Some(numbering.number(matrix.tints[tint].0.index()) as usize)
        };
        for row in self.shape.items..linked {
            whole_item(numbering, row);
        }
        let rows = self.rows.reserve(arena, numbering.numbered.len() * width)?;
        rows.fill(0);
        for (option, span) in self.starts[..=options].windows(2).enumerate() {
            let (word, bit) = (option / 64, 1 << (option % 64));
            for &row in &self.links[span[0] as usize..span[1] as usize] {
                rows[row as usize * width + word] |= bit;
            }
        }
        for (item, row) in rows.chunks_exact_mut(width).take(self.shape.items).enumerate() {
            bitset::insert(&mut row[words..], item);
        }
        if matrix.tints.is_empty() {
            return Ok(());
        }
        for row in self.shape.items..linked {
            if let Some(whole) = whole_item(numbering, row) {
                (0..words).for_each(|word| rows[whole * width + word] |= rows[row * width + word]);
            }
        }
        for row in self.shape.items..linked {
            if let Some(whole) = whole_item(numbering, row) {
                (0..words).for_each(|word| rows[row * width + word] ^= rows[whole * width + word]);
            }
        }
        Ok(())
    }

    fn fill_clashes(
        &mut self,
        arena: &'a Bump,
        simd: Level,
        options: usize,
    ) -> Result<(), SearchError> {
        let parts = self.shape.width / NARROW;
        let clashes =
            self.clashes.reserve(arena, options * self.shape.width)?.as_chunks_mut::<NARROW>().0;
        let (rows, links) = (self.rows.as_chunks::<NARROW>().0, &*self.links);
        dispatch!(simd, _ => {
            for (clashes, span) in clashes.chunks_exact_mut(parts).zip(self.starts.windows(2)) {
                let links = &links[span[0] as usize..span[1] as usize];
                for (part, clashes) in clashes.iter_mut().enumerate() {
                    *clashes = links.iter().fold([0; NARROW], |all, &row| {
                        let row = rows[row as usize * parts + part];
                        std::array::from_fn(|word| all[word] | row[word])
                    });
                }
            }
        });
        Ok(())
    }

    #[inline(always)]
    pub fn links_of(&self, option: usize) -> &[u32] {
        let span = &self.starts[option..option + 2];
        &self.links[span[0] as usize..span[1] as usize]
    }

    #[inline(always)]
    pub fn need(&self, item: usize, room: u32) -> u32 {
        room.saturating_sub(lane(&self.slack, item))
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
        &self.rows[row * self.shape.width..][..self.shape.width]
    }
}
