//! A *table* is one residue, packed into bit masks.
//!
//! A state is one bitset: the live options, and then the open items. The table has a *row* of the
//! same form for each item and for each colour of an item. Each *entry* of an option names a row,
//! and taking the option clears those rows from the state. The open primary items have the first
//! rows, and the secondary items and their colours follow.
//!
//! ```text
//!           | options ...     | items |
//! state     | live            | open  |
//! row a     | have a          | a     |
//! row x     | have x          |       |
//! row x:red | have x, not red |       |
//! ```

use super::colours::invert_colours;
use super::columns::Columns;
use super::fields::{FieldMasks, TableEntries};
use super::lanes::{Lanes, Words, lane, lane_mut};
use super::numbering::Numbering;
use super::runs::Runs;
use super::shape::{Layout, SMALL, TableShape};
use super::slots::{self, Slots};
use super::tallies::{self, Tallies};
use crate::bitset;
use crate::kernel::arena::Buffer;
use crate::kernel::terms::{Candidate, OpenItem};
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use bumpalo::Bump;
use fearless_simd::{Level as InstructionSet, dispatch, prelude::*, u64x4};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Table<'a> {
    pub shape: TableShape,
    pub layout: Layout,
    /// The vectors that each state has beside its bits: rooms, tallies, slots or fields.
    pub extra_blocks: usize,
    /// The map back to the problem's option ids. It is empty until the memo first needs it.
    pub runs: Runs,
    /// Where the table's first state is, in the stack of states.
    pub base: usize,
    /// The problem's id for each of the table's options, and for each of its items.
    pub options: Buffer<'a, u32>,
    pub items: Buffer<'a, u32>,
    /// The rows of option `o` are `entries[starts[o]..starts[o + 1]]`.
    pub starts: Buffer<'a, u32>,
    pub entries: Buffer<'a, u32>,
    pub rows: Words<Buffer<'a, Lanes>>,
    /// For each option, the union of its rows; see [`Layout::has_clashes`]. In the fields layout
    /// it lacks the option itself, so that a dilemma does not block its own options.
    pub clashes: Words<Buffer<'a, Lanes>>,
    pub columns: Columns<'a>,
    pub tallies: Tallies<'a>,
    pub slots: Slots<'a>,
    pub fields: FieldMasks<'a>,
    /// For each item, its upper bound less its lower bound. Its need is its room less this.
    pub slack: Buffer<'a, Lanes>,
}

/// How a table is laid out, and the instructions that it is laid out for.
pub(super) struct TableFormat {
    pub simd: InstructionSet,
    pub layout: Layout,
}

impl<'a> Table<'a> {
    pub fn pack(
        &mut self,
        arena: &'a Bump,
        plan: &Plan,
        numbering: &mut Numbering,
        TableFormat { simd, layout }: TableFormat,
        live: &[Candidate],
        open: &[OpenItem],
    ) -> Result<(), SearchError> {
        self.shape = TableShape::new(simd, live.len(), open.len());
        self.runs.clear();
        numbering.clear();
        for (place, open) in self.items.reserve(arena, open.len())?.iter_mut().zip(open) {
            *place = open.item.0;
            numbering.number(open.item.index());
        }
        self.fill_entries(arena, &plan.matrix, numbering, live)?;
        self.fill_rows(arena, &plan.matrix, numbering, live.len())?;
        self.layout = layout;
        self.extra_blocks = match self.layout {
            Layout::Columns => 0,
            Layout::Bounded => self.shape.blocks(),
            Layout::Tallies => tallies::blocks(self.shape),
            Layout::Slots => slots::blocks(self.shape),
            Layout::Fields => {
                let starts = &self.starts[..=live.len()];
                let entries = &self.entries[..starts[live.len()] as usize];
                let entries = TableEntries { starts, rows: entries, row_count: numbering.len() };
                self.fields.fill(arena, simd, open, entries, numbering.colour_rows())?;
                self.fields.blocks
            }
        };
        if layout.has_clashes(self.shape.width) {
            self.fill_clashes(arena, simd, live.len())?;
        }
        if layout == Layout::Fields {
            let masks = self.clashes.chunks_exact_mut(self.shape.width).take(live.len());
            masks.enumerate().for_each(|(option, mask)| bitset::remove(mask, option));
            return Ok(());
        }
        let spans = self.starts[..=live.len()].windows(2);
        let entries = spans.map(|span| &self.entries[span[0] as usize..span[1] as usize]);
        if layout == Layout::Tallies {
            return self.tallies.fill(arena, self.shape, plan.most_primaries, entries);
        }
        if layout == Layout::Slots {
            let rows = numbering.len();
            let colour_rows = numbering.colour_rows();
            return self.slots.fill(arena, simd, self.shape, rows, entries, colour_rows);
        }
        if self.layout == Layout::Bounded {
            let slack = self.slack.reserve(arena, self.shape.blocks())?;
            for (item, open) in open.iter().enumerate() {
                *lane_mut(slack, item) = open.room - open.need;
            }
        }
        self.columns.fill(arena, simd, self.shape, &self.rows)
    }

    /// Fills `options`, `starts` and `entries`, and numbers the rows that they name.
    fn fill_entries(
        &mut self,
        arena: &'a Bump,
        matrix: &Matrix,
        numbering: &mut Numbering,
        live: &[Candidate],
    ) -> Result<(), SearchError> {
        let entry_count = live.iter().map(|live| matrix.span(live.option).len()).sum();
        let options = self.options.reserve(arena, live.len())?;
        let starts = self.starts.reserve(arena, live.len() + 1)?;
        let entries = self.entries.reserve(arena, entry_count)?;
        let mut end = 0;
        starts[0] = 0;
        for ((live, option), start) in live.iter().zip(options).zip(&mut starts[1..]) {
            let own = matrix.entries_of(live.option);
            numbering.number_entries(matrix, own, &mut entries[end..]);
            end += own.len();
            *option = live.option.0;
            *start = end as u32;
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
        let TableShape { words, width, .. } = self.shape;
        numbering.pair_colours(matrix, self.shape.items);
        let rows = self.rows.reserve(arena, numbering.len() * width)?;
        rows.fill(0);
        for (option, span) in self.starts[..=options].windows(2).enumerate() {
            let word = option / 64;
            let bit = 1 << (option % 64);
            for &row in &self.entries[span[0] as usize..span[1] as usize] {
                rows[row as usize * width + word] |= bit;
            }
        }
        for (item, row) in rows.chunks_exact_mut(width).take(self.shape.items).enumerate() {
            bitset::insert(&mut row[words..], item);
        }
        if !matrix.tints.is_empty() {
            invert_colours(rows, (width, words), numbering.colour_rows());
        }
        Ok(())
    }

    fn fill_clashes(
        &mut self,
        arena: &'a Bump,
        simd: InstructionSet,
        options: usize,
    ) -> Result<(), SearchError> {
        let vectors = self.shape.width / SMALL;
        let clashes =
            self.clashes.reserve(arena, options * self.shape.width)?.as_chunks_mut::<SMALL>().0;
        let rows = self.rows.as_chunks::<SMALL>().0;
        let entries = &*self.entries;
        dispatch!(simd, simd => {
            for (clashes, span) in clashes.chunks_exact_mut(vectors).zip(self.starts.windows(2)) {
                let entries = &entries[span[0] as usize..span[1] as usize];
                // Two vectors at a time halve the passes over the entries. An odd one is made
                // twice.
                for vector in (0..vectors).step_by(2) {
                    let next = (vector + 1).min(vectors - 1);
                    let mut all = [u64x4::splat(simd, 0); 2];
                    for &row in entries {
                        let row = &rows[row as usize * vectors..][..vectors];
                        all[0] |= u64x4::load_array_ref(simd, &row[vector]);
                        all[1] |= u64x4::load_array_ref(simd, &row[next]);
                    }
                    all[0].store_array(&mut clashes[vector]);
                    all[1].store_array(&mut clashes[next]);
                }
            }
        });
        Ok(())
    }

    /// The indices of the option's entries.
    #[inline(always)]
    pub fn span(&self, option: usize) -> Range<usize> {
        let span = &self.starts[option..option + 2];
        span[0] as usize..span[1] as usize
    }

    #[inline(always)]
    pub fn rows_of(&self, option: usize) -> &[u32] {
        &self.entries[self.span(option)]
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
