//! The bit kernel: live options are a bitset, so there is nothing to undo.

mod node;
mod table;

pub(super) use table::{MOST_ITEMS, MOST_OPTIONS, Shape};

use super::{Candidate, Handle, Journal, OpenItem, Verdict};
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::ItemId;
use bumpalo::Bump;
use fearless_simd::{Level, dispatch};
use node::{Census, Node};
use table::{Lanes, Numbering, Table, lane, lane_mut};

/// The effort of counting four vectors.
#[inline(always)]
pub(super) fn vector_effort(level: Level) -> usize {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    match level {
        _ if level.as_avx512().is_some() => return 3,
        _ if level.as_avx2().is_some() => return 9,
        _ => {}
    }
    let _ = level;
    18
}

/// What to do to the top state. Each is one call of the code that is specialised for the table.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Take(Handle),
    Examine,
    /// Push a level, take the option and examine.
    Descend(Handle),
}

/// A stack of tables, each packed from the one below, and a stack of states.
///
/// Invariant: each level has one state, in the numbering of the last table packed at or below it.
/// The top state is `states[top..]`, with its rooms at `rooms[top_rooms..]`. A table's first state
/// replaces the state that it was packed from, and the two are popped together.
pub(super) struct Bits<'a> {
    pub simd: Level,
    bounded: bool,
    /// The top table. It is unused while `depth` is 0.
    table: Table<'a>,
    /// The tables under the top one, and then the buffers of deeper levels that are not in use.
    shelf: Vec<Table<'a>>,
    depth: usize,
    states: Vec<u64>,
    top: usize,
    rooms: Vec<Lanes>,
    top_rooms: usize,
    census: Vec<Census>,
    forced: Vec<u64>,
    numbering: Option<Numbering>,
}

impl<'a> Bits<'a> {
    pub fn new(plan: &Plan, simd: Level) -> Self {
        Self {
            simd,
            bounded: plan.bounded,
            table: Table::default(),
            shelf: Vec::new(),
            depth: 0,
            states: Vec::new(),
            top: 0,
            rooms: Vec::new(),
            top_rooms: 0,
            census: Vec::new(),
            forced: Vec::new(),
            numbering: None,
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.depth > 0
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.table.shape
    }

    #[inline]
    fn room_blocks(&self) -> usize {
        if self.bounded { self.table.shape.blocks } else { 0 }
    }

    /// Makes sure that two states fit above `top`, so that descending seldom has to.
    #[inline]
    fn make_room(&mut self) {
        let end = self.top + 2 * self.table.shape.state_words();
        if self.states.len() < end {
            self.states.resize(2 * end, 0);
        }
        let end = self.top_rooms + 2 * self.room_blocks();
        if self.rooms.len() < end {
            self.rooms.resize(2 * end, Lanes::default());
        }
    }

    #[inline]
    fn raise_top(&mut self) {
        self.top += self.table.shape.state_words();
        self.top_rooms += self.room_blocks();
    }

    /// Packs these options and items into a table that becomes the top level's.
    pub fn pack(
        &mut self,
        arena: &'a Bump,
        plan: &Plan,
        (live, open): (&[Candidate], &[OpenItem]),
    ) -> Result<(), SearchError> {
        if self.shelf.len() == self.depth {
            self.shelf.push(Table::default());
        }
        let numbering = self.numbering.get_or_insert_with(|| Numbering::new(&plan.matrix));
        self.shelf[self.depth].pack(arena, plan, numbering, (live, open))?;
        if self.is_active() {
            self.raise_top();
        }
        std::mem::swap(&mut self.table, &mut self.shelf[self.depth]);
        self.depth += 1;
        self.table.base = self.top;
        self.table.is_root =
            live.len() == plan.matrix.option_count() && open.len() == plan.order.len();
        self.make_room();

        let shape = self.table.shape;
        self.census.resize(self.census.len().max(shape.blocks), Census::default());
        self.forced.resize(self.forced.len().max(shape.item_words), 0);
        let (live_set, open_set) = self.state_mut();
        bitset::fill_below(live_set, live.len());
        bitset::fill_below(open_set, open.len());
        if self.bounded {
            for (item, open) in open.iter().enumerate() {
                *lane_mut(&mut self.rooms[self.top_rooms..], item) = open.room;
            }
        }
        Ok(())
    }

    pub fn push(&mut self) {
        self.make_room();
        let (from, from_rooms) = (self.top, self.top_rooms);
        self.raise_top();
        self.states.copy_within(from..self.top, self.top);
        self.rooms.copy_within(from_rooms..self.top_rooms, self.top_rooms);
    }

    /// Pops a level. If that leaves no table, the level was begun by the links.
    #[inline]
    pub fn pop(&mut self) {
        while self.top == self.table.base {
            self.depth -= 1;
            std::mem::swap(&mut self.table, &mut self.shelf[self.depth]);
            if !self.is_active() {
                return;
            }
            self.lower_top();
        }
        self.lower_top();
    }

    #[inline]
    fn lower_top(&mut self) {
        self.top -= self.table.shape.state_words();
        self.top_rooms -= self.room_blocks();
    }

    #[inline]
    fn state(&self) -> (&[u64], &[u64]) {
        let shape = self.table.shape;
        self.states[self.top..][..shape.state_words()].split_at(shape.words)
    }

    #[inline]
    fn state_mut(&mut self) -> (&mut [u64], &mut [u64]) {
        let shape = self.table.shape;
        self.states[self.top..][..shape.state_words()].split_at_mut(shape.words)
    }

    /// The verdict means nothing after [`Action::Take`].
    #[inline]
    pub fn act(&mut self, action: Action, journal: &mut Journal) -> Verdict {
        let shape = self.table.shape;
        let act = match (self.bounded, if shape.fixed { shape.words } else { 0 }) {
            (false, 1) => Self::act_at::<1, false>,
            (false, 2) => Self::act_at::<2, false>,
            (false, 3) => Self::act_at::<3, false>,
            (false, 4) => Self::act_at::<4, false>,
            (false, 6) => Self::act_at::<6, false>,
            (false, 8) => Self::act_at::<8, false>,
            (false, _) => Self::act_at::<0, false>,
            (true, 1) => Self::act_at::<1, true>,
            (true, 2) => Self::act_at::<2, true>,
            (true, _) => Self::act_at::<0, true>,
        };
        act(self, action, journal)
    }

    fn act_at<const WORDS: usize, const BOUNDED: bool>(
        &mut self,
        action: Action,
        journal: &mut Journal,
    ) -> Verdict {
        dispatch!(self.simd, simd => {
            let mut node = self.node::<WORDS, BOUNDED>(matches!(action, Action::Descend(_)), journal);
            if let Action::Take(handle) | Action::Descend(handle) = action {
                node.take(handle.0 as usize);
            }
            if let Action::Take(_) = action { Verdict::Open } else { node.examine(simd) }
        })
    }

    #[inline(always)]
    fn node<'n, const WORDS: usize, const BOUNDED: bool>(
        &'n mut self,
        push: bool,
        journal: &'n mut Journal,
    ) -> Node<'n, 'a, WORDS, BOUNDED> {
        let (words, item_words) = Node::<WORDS, BOUNDED>::words(&self.table);
        let len = words + item_words;
        if push && BOUNDED {
            self.push();
        } else if push {
            if self.states.len() < self.top + 2 * len {
                self.make_room();
            }
            let (parent, child) = self.states[self.top..][..2 * len].split_at_mut(len);
            child.copy_from_slice(parent);
            self.top += len;
        }
        let (live, open) = self.states[self.top..][..len].split_at_mut(words);
        Node {
            table: &self.table,
            live,
            open,
            rooms: if BOUNDED { &mut self.rooms[self.top_rooms..] } else { &mut [] },
            census: &mut self.census,
            forced: &mut self.forced,
            journal,
        }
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
        for &item in &table.items[..table.item_count] {
            numbering.number(item as usize);
        }
        let (live, open) = self.states[self.top..].split_at_mut(table.shape.words);
        for item in items.iter().filter_map(|&item| numbering.get(item)) {
            bitset::remove(open, item);
            live.iter_mut().zip(table.row(item)).for_each(|(live, row)| *live &= !row);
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

    /// Right only just after an examination, which took the census.
    pub fn open_items(&self, into: &mut Vec<OpenItem>) {
        bitset::for_each(self.state().1.iter().copied(), |item| {
            let (need, room) = if self.bounded {
                let room = lane(&self.rooms[self.top_rooms..], item);
                (room.saturating_sub(lane(&self.table.slack, item)), room)
            } else {
                (1, 1)
            };
            let options = node::options_of(&self.census, item, need);
            into.push(OpenItem { item: self.table.item(item), options, need, room });
        });
    }

    /// Writes the live options by id and the open items by rank.
    pub fn write_sets(&self, plan: &Plan, live: &mut [u64], open: &mut [u64]) {
        let (own_live, own_open) = self.state();
        if self.table.is_root {
            live.copy_from_slice(&own_live[..live.len()]);
            open.copy_from_slice(&own_open[..open.len()]);
            return;
        }
        live.fill(0);
        open.fill(0);
        bitset::for_each(own_live.iter().copied(), |option| {
            bitset::insert(live, self.table.option(option).index());
        });
        bitset::for_each(own_open.iter().copied(), |item| {
            bitset::insert(open, plan.rank[self.table.item(item).index()] as usize);
        });
    }

    #[inline]
    pub fn is_root(&self) -> bool {
        self.table.is_root
    }
}
