//! The bit kernel: Algorithm X on bitsets.
//!
//! A residue is *packed* into a [`table`], which renumbers its options and items from 0 and holds a
//! mask for each item. A *state* is one bitset of the live options and the open items, and taking
//! an option is a few AND-NOTs. Each level has its own copy of the state, so nothing is ever
//! undone: it is copying, where the links use trailing (Schulte, 1999).
//!
//! Most of a node's time goes on counting each item's live options. A table's [`Layout`] says how
//! that is done: by [`columns`], [`tallies`], [`slots`] or [`fields`]. [`node`] is the hot loop.

mod blocked;
mod colours;
mod columns;
mod dilemmas;
mod dispatch;
pub(super) mod fields;
mod inspect;
mod lanes;
mod node;
mod numbering;
mod runs;
mod scratch;
mod shape;
pub(super) mod slots;
mod table;
pub(super) mod tallies;

pub(super) use columns::{MOST_ITEMS, MOST_OPTIONS};
pub(super) use shape::{FEW_ITEMS, Layout, TableShape, has_wide_vectors};

use super::journal::Journal;
use super::terms::{Candidate, Handle, OpenItem, Selection, Verdict};
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::ItemId;
use blocked::Suspects;
use bumpalo::Bump;
use fearless_simd::{Level as InstructionSet, dispatch};
use lanes::{Lanes, Words, lane_mut};
use numbering::Numbering;
use scratch::Scratch;
use table::Table;

/// What to do to the top state. Each action is one call of the code specialised for the table.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Take(Handle),
    Examine,
    /// Push a level, take the option and examine.
    Descend(Handle),
}

/// The type of that specialised code; see [`dispatch`](mod@dispatch).
type Act<'a> = fn(&mut Bits<'a>, Action, &mut Journal) -> Verdict;

/// The effort of one count by columns, at most.
#[inline]
pub(super) fn effort_of_columns(simd: InstructionSet, shape: TableShape) -> u64 {
    columns::effort(simd, shape.words * shape.blocks(), shape.blocks())
}

/// A stack of tables, each packed from the one below, and a stack of states.
///
/// Invariant: each level has one state, in the numbering of the last table packed at or below it.
/// The top state is `states[top..]`, and its rooms, tallies, slots or fields are
/// `extras[top_extra..]`. A table's first state stands in for the state that it was packed from,
/// and the two are popped together.
///
/// After an examination, every primary item of a live option is open. Each open item has more live
/// options than it needs, and its rating is up to date.
pub(super) struct Bits<'a> {
    simd: InstructionSet,
    /// The top table. It is unused while `depth` is 0.
    table: Table<'a>,
    act: Act<'a>,
    /// The `depth` tables under the top one, and then spare tables whose buffers will be reused.
    others: Vec<Table<'a>>,
    depth: usize,
    states: Words<Vec<Lanes>>,
    top: usize,
    extras: Vec<Lanes>,
    top_extra: usize,
    scratch: Scratch,
    numbering: Option<Numbering>,
    suspects: Suspects,
}

impl<'a> Bits<'a> {
    pub fn new(simd: InstructionSet) -> Self {
        Self {
            simd,
            table: Table::default(),
            others: Vec::new(),
            depth: 0,
            states: Words::default(),
            top: 0,
            extras: Vec::new(),
            top_extra: 0,
            scratch: Scratch::default(),
            numbering: None,
            suspects: Suspects::default(),
            act: |_, _, _| Verdict::Dead,
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.depth > 0
    }

    #[inline]
    pub fn shape(&self) -> (TableShape, Layout) {
        (self.table.shape, self.table.layout)
    }

    /// Makes sure that two states fit from `top` on: the top one and its child.
    #[inline(always)]
    fn make_room(&mut self) {
        self.states.grow_to(self.top + 2 * self.table.shape.width);
        let end = self.top_extra + 2 * self.table.extra_blocks;
        if self.extras.len() < end {
            self.extras.resize(2 * end, Lanes::default());
        }
    }

    #[inline]
    fn raise_top(&mut self) {
        self.top += self.table.shape.width;
        self.top_extra += self.table.extra_blocks;
    }

    /// Packs these options and items into a new table, which then holds the top level.
    pub fn pack(
        &mut self,
        arena: &'a Bump,
        plan: &Plan,
        layout: Layout,
        live: &[Candidate],
        open: &[OpenItem],
    ) -> Result<(), SearchError> {
        if self.others.len() == self.depth {
            self.others.push(Table::default());
        }
        let numbering = self.numbering.get_or_insert_with(|| Numbering::new(&plan.matrix));
        let format = table::TableFormat { simd: self.simd, layout };
        self.others[self.depth].pack(arena, plan, numbering, format, live, open)?;
        if self.is_active() {
            self.raise_top();
        }
        std::mem::swap(&mut self.table, &mut self.others[self.depth]);
        self.depth += 1;
        self.table.base = self.top;
        self.specialise();
        self.make_room();

        let shape = self.table.shape;
        let Scratch { ratings, items, options, .. } = &mut self.scratch;
        ratings.resize(ratings.len().max(shape.blocks()), Lanes::default());
        items.grow_to(shape.width);
        options.grow_to(shape.width);
        let (live_set, open_set) = self.state_mut();
        bitset::fill_below(live_set, live.len());
        bitset::fill_below(open_set, open.len());
        let extra = &mut self.extras[self.top_extra..];
        match self.table.layout {
            Layout::Columns => {}
            Layout::Slots => self.table.slots.start(shape, extra),
            Layout::Fields => {
                self.table.fields.start(shape.items, extra);
                self.scratch.fit_fields(shape.items, self.table.extra_blocks);
            }
            Layout::Bounded => {
                open.iter().enumerate().for_each(|(item, open)| *lane_mut(extra, item) = open.room);
            }
            Layout::Tallies => {
                let options = open.iter().map(|open| open.options);
                tallies::start(shape, extra, options, &self.states[self.top..][..shape.words]);
            }
        }
        Ok(())
    }

    pub fn push(&mut self) {
        self.make_room();
        let from = self.top;
        let from_extra = self.top_extra;
        self.raise_top();
        self.states.copy_within(from..self.top, self.top);
        self.extras.copy_within(from_extra..self.top_extra, self.top_extra);
    }

    /// Pops a level. If that leaves no table, the level was begun by the links.
    #[inline(always)]
    pub fn pop(&mut self) {
        if self.top == self.table.base { self.pop_table() } else { self.lower_top() }
    }

    #[inline(never)]
    fn pop_table(&mut self) {
        self.depth -= 1;
        std::mem::swap(&mut self.table, &mut self.others[self.depth]);
        if self.is_active() {
            self.specialise();
            self.lower_top();
            self.pop();
        }
    }

    #[inline]
    fn lower_top(&mut self) {
        self.top -= self.table.shape.width;
        self.top_extra -= self.table.extra_blocks;
    }

    /// The top state's live options and open items.
    #[inline]
    fn state(&self) -> (&[u64], &[u64]) {
        let shape = self.table.shape;
        self.states[self.top..][..shape.width].split_at(shape.words)
    }

    #[inline]
    fn state_mut(&mut self) -> (&mut [u64], &mut [u64]) {
        let shape = self.table.shape;
        self.states[self.top..][..shape.width].split_at_mut(shape.words)
    }

    pub fn is_live(&self, handle: Handle) -> bool {
        bitset::contains(self.state().0, handle.0 as usize)
    }

    #[inline]
    pub fn rule_out(&mut self, handle: Handle) {
        let option = handle.0 as usize;
        bitset::remove(self.state_mut().0, option);
        if self.table.layout.has_masks() {
            self.clear_bits_of(option);
        }
    }

    /// Clears the option's slots, or its bits in the fields.
    #[inline(never)]
    fn clear_bits_of(&mut self, option: usize) {
        let table = &self.table;
        let extra = &mut self.extras[self.top_extra..];
        if table.layout == Layout::Fields {
            return table.fields.rule_out(extra, table.span(option));
        }
        for item in table.rows_of(option).iter().map(|&row| row as usize) {
            if item < table.shape.items {
                table.slots.remove(extra, item, option);
            }
        }
    }

    /// Removes these items and their options; see `Residue::settle`.
    pub fn settle(&mut self, items: &[ItemId]) {
        let Self { table, numbering: Some(numbering), states, extras, .. } = self else { return };
        numbering.clear();
        for &item in &table.items[..table.shape.items] {
            numbering.number(item as usize);
        }
        for item in items.iter().filter_map(|&item| numbering.get(item)) {
            let state = &mut states[self.top..];
            let extra = &mut extras[self.top_extra..];
            if table.layout == Layout::Slots {
                table.slots.clear_row(table.shape, extra, item);
            } else if table.layout == Layout::Fields {
                let options = state[..table.shape.words].iter().zip(table.row(item));
                bitset::for_each(options.map(|(live, row)| live & row), |option| {
                    table.fields.rule_out(extra, table.span(option));
                });
                table.fields.close(extra, item);
            }
            state.iter_mut().zip(table.row(item)).for_each(|(state, row)| *state &= !row);
        }
    }

    /// Rules out the options that some item blocks, and returns whether there were any. `since`
    /// says which items to check. The level must just have been examined.
    pub fn rule_out_blocked(&mut self, since: Since, journal: &mut Journal) -> bool {
        let mut space = std::mem::take(&mut self.suspects);
        let TableShape { words, width, .. } = self.table.shape;
        let live = self.state().0;
        match since {
            Since::LastLook => {}
            Since::Parent if self.top > self.table.base => {
                space.gone.clear();
                space.gone.extend_from_slice(&self.states[self.top - width..][..words]);
            }
            Since::Parent | Since::Ever => {
                space.gone.clear();
                // The XOR below then marks every option as gone, so every item is checked.
                space.gone.extend(live.iter().map(|live| !live));
            }
        }
        space.gone.iter_mut().zip(live).for_each(|(gone, live)| *gone ^= live);
        let state = (&self.states[self.top..][..width], &self.extras[self.top_extra..]);
        journal.effort += dispatch!(self.simd, _ => {
            let is_needy = |item| self.rating(item) < Selection::SATISFIED;
            blocked::find(&self.table, state, is_needy, &mut space)
        });
        // The next pass compares its live options with these.
        space.gone.copy_from_slice(live);
        let before = journal.filtered.len();
        journal.effort += 5 * bitset::len(&space.blocked) as u64;
        for option in bitset::members(&space.blocked) {
            journal.filtered.push(self.table.option(option));
            self.rule_out(Handle(option as u32));
        }
        self.suspects = space;
        journal.filtered.len() > before
    }
}

/// What an item blocks depends only on its own options. So a pass for blocked options checks just
/// the items that have lost an option since this moment.
#[derive(Clone, Copy)]
pub(crate) enum Since {
    /// Check every item.
    Ever,
    /// The parent level, where no blocked option was left.
    Parent,
    /// The last pass, which was on this level.
    LastLook,
}
