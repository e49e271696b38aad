//! The bit kernel: live options are a bitset, so there is nothing to undo.

mod census;
mod columns;
mod dispatch;
mod lanes;
mod node;
mod runs;
mod table;
mod tallies;

pub(super) use columns::{MOST_ITEMS, MOST_OPTIONS};
pub(super) use dispatch::Action;
pub(super) use table::{Method, Shape};
pub(super) use tallies::effort as effort_of_tallies;

use super::{Branching, Candidate, Handle, OpenItem};
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::ItemId;
use bumpalo::Bump;
use census::{Least, Scratch};
use fearless_simd::Level;
use lanes::{Lanes, Words, lane, lane_mut};
use table::{Numbering, Table};

/// The effort of one count by columns, at most.
#[inline]
pub(super) fn effort_of_columns(simd: Level, shape: Shape) -> u64 {
    columns::effort(simd, shape.words * shape.blocks(), shape.blocks())
}

/// A stack of tables, each packed from the one below, and a stack of states.
///
/// Invariant: each level has one state, in the numbering of the last table packed at or below it.
/// The top state is `states[top..]`, with its rooms or tallies at `extras[top_extra..]`. A table's first state
/// replaces the state that it was packed from, and the two are popped together.
pub(super) struct Bits<'a> {
    simd: Level,
    /// The top table. It is unused while `depth` is 0.
    table: Table<'a>,
    /// The tables under the top one, and then the buffers of deeper levels that are not in use.
    shelf: Vec<Table<'a>>,
    depth: usize,
    states: Words<Vec<Lanes>>,
    top: usize,
    extras: Vec<Lanes>,
    top_extra: usize,
    scratch: Scratch,
    numbering: Option<Numbering>,
}

impl<'a> Bits<'a> {
    pub fn new(simd: Level) -> Self {
        Self {
            simd,
            table: Table::default(),
            shelf: Vec::new(),
            depth: 0,
            states: Words::default(),
            top: 0,
            extras: Vec::new(),
            top_extra: 0,
            scratch: Scratch::default(),
            numbering: None,
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.depth > 0
    }

    #[inline]
    pub fn shape(&self) -> (Shape, Method) {
        (self.table.shape, self.table.method)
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

    /// Packs these options and items into a table that becomes the top level's.
    pub fn pack(
        &mut self,
        arena: &'a Bump,
        (plan, method): (&Plan, Method),
        (live, open): (&[Candidate], &[OpenItem]),
    ) -> Result<(), SearchError> {
        if self.shelf.len() == self.depth {
            self.shelf.push(Table::default());
        }
        let numbering = self.numbering.get_or_insert_with(|| Numbering::new(&plan.matrix));
        self.shelf[self.depth].pack(arena, plan, (numbering, self.simd, method), (live, open))?;
        if self.is_active() {
            self.raise_top();
        }
        std::mem::swap(&mut self.table, &mut self.shelf[self.depth]);
        self.depth += 1;
        self.table.base = self.top;

        self.make_room();

        let shape = self.table.shape;
        let Scratch { ratings, items, options } = &mut self.scratch;
        ratings.resize(ratings.len().max(shape.blocks()), Lanes::default());
        items.grow_to(shape.width);
        options.grow_to(shape.width);
        let (live_set, open_set) = self.state_mut();
        bitset::fill_below(live_set, live.len());
        bitset::fill_below(open_set, open.len());
        let extra = &mut self.extras[self.top_extra..];
        match self.table.method {
            Method::Columns => {}
            Method::Bounded => {
                open.iter().enumerate().for_each(|(item, open)| *lane_mut(extra, item) = open.room);
            }
            Method::Tallies => {
                let options = open.iter().map(|open| open.options);
                tallies::start(shape, extra, options, &self.states[self.top..][..shape.words]);
            }
        }
        Ok(())
    }

    pub fn push(&mut self) {
        self.make_room();
        let (from, from_extra) = (self.top, self.top_extra);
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
        std::mem::swap(&mut self.table, &mut self.shelf[self.depth]);
        if self.is_active() {
            self.lower_top();
            self.pop();
        }
    }

    #[inline]
    fn lower_top(&mut self) {
        self.top -= self.table.shape.width;
        self.top_extra -= self.table.extra_blocks;
    }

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
        bitset::remove(self.state_mut().0, handle.0 as usize);
    }

    pub fn settle(&mut self, items: &[ItemId]) {
        let Self { table, numbering: Some(numbering), .. } = self else { return };
        numbering.clear();
        for &item in &table.items[..table.shape.items] {
            numbering.number(item as usize);
        }
        for item in items.iter().filter_map(|&item| numbering.get(item)) {
            let state = self.states[self.top..].iter_mut();
            state.zip(table.row(item)).for_each(|(state, row)| *state &= !row);
        }
    }

    /// The place of an open item among the open items, which is its number once they are packed.
    pub fn place_of(&self, item: u32) -> u32 {
        let (word, open) = (item as usize / 64, self.state().1);
        bitset::len(&open[..word]) as u32 + (open[word] & ((1 << (item % 64)) - 1)).count_ones()
    }

    #[inline]
    fn list(&self, options: impl Iterator<Item = u64>, into: &mut Vec<Candidate>) {
        bitset::for_each(options, |option| {
            into.push(Candidate {
                handle: Handle(option as u32),
                option: self.table.option(option),
            });
        });
    }

    #[inline]
    fn options_of(&self, item: usize) -> impl Iterator<Item = u64> {
        self.state().0.iter().zip(self.table.row(item)).map(|(live, row)| live & row)
    }

    #[inline]
    pub fn candidates(&self, item: u32, into: &mut Vec<Candidate>) {
        self.list(self.options_of(item as usize), into);
    }

    pub fn live_options(&self, into: &mut Vec<Candidate>) {
        self.list(self.state().0.iter().copied(), into);
    }

    /// Right only just after an examination, which counted the options.
    pub fn open_items(&self, into: &mut Vec<OpenItem>) {
        bitset::for_each(self.state().1.iter().copied(), |item| {
            let extra = &self.extras[self.top_extra..];
            let (rating, need, room) = match self.table.method {
                Method::Columns => (lane(&self.scratch.ratings, item), 1, 1),
                Method::Tallies => (tallies::of(extra, item), 1, 1),
                Method::Bounded => {
                    let room = lane(extra, item);
                    (lane(&self.scratch.ratings, item), self.table.need(item, room), room)
                }
            };
            let options = Branching::options_at(rating, need);
            into.push(OpenItem { item: self.table.item(item), options, need, room });
        });
    }

    /// Writes the live options by id, and from the next whole word the open items by rank.
    pub fn write_sets(&mut self, plan: &Plan, sets: &mut [u64]) {
        let Table { shape, options, items, runs, .. } = &mut self.table;
        if runs.len() == 0 {
            let first_item = 64 * plan.usable.len() as u32;
            let ranks = items[..shape.items].iter().map(|&item| plan.rank[item as usize]);
            runs.extend(0, options[..shape.options].iter().copied());
            runs.extend(64 * shape.words, ranks.map(|rank| first_item + rank));
        }
        runs.scatter(&self.states[self.top..], sets);
    }

    /// The steps that [`Self::write_sets`] takes.
    #[inline]
    pub fn steps_of_sets(&self) -> usize {
        let Table { shape, runs, .. } = &self.table;
        if runs.len() == 0 { (shape.options + shape.items) / 2 } else { runs.len() }
    }
}
