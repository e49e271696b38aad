//! Dancing links: the kernel that takes any problem.
//!
//! This is the structure of Knuth's "Dancing Links" (2000), with the colours and multiplicities of
//! his Algorithms C and M (The Art of Computer Programming, 7.2.2.1). Ours differs in four ways:
//!
//! - Changes are undone from a trail, so filters can hide any option at any time.
//! - An item that runs low joins a queue, so forced options are found without scanning the items.
//! - Hiding stops as soon as an item starves.
//! - An item may bound a weighted sum of its options; see [`weighted`].

mod blocked;
mod inspect;
mod select;
mod weighted;
mod weighted_sum;

use super::arena::filled;
use super::journal::Journal;
use super::terms::Verdict;
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use bumpalo::Bump;
use weighted_sum::WeightedSum;

/// The effort of unlinking one node and linking it again later.
pub(super) const UPDATE_EFFORT: u64 = 8;

/// A node in the circular, doubly linked list of one item's options, which is its *column*. Node
/// `i` heads the column of item `i`. The matrix's entries follow, in their order.
#[derive(Clone, Copy, Default)]
struct LinkNode {
    up: u32,
    down: u32,
    option: u32,
}

/// An item's counts, and its place in the ring of open items.
#[derive(Clone, Copy, Default)]
struct Column {
    /// How many live options have the item.
    len: i32,
    /// How many more options an open item needs. It is negative for any other: the bitwise
    /// complement of the need for a closed item, and -1 for a secondary one.
    need: i32,
    /// How many more it can take. For a secondary item, 0 also means that it has its colour.
    room: u32,
    previous: u32,
    next: u32,
}

/// One change on the trail.
#[derive(Clone, Copy)]
enum Undo {
    Hidden(OptionId),
    /// The item's room fell by one, and so did its need if `needed`.
    Used {
        item: u32,
        needed: bool,
    },
    Closed(u32),
    /// A weighted sum changed. Its earlier state is the last of `old_sums`.
    SumChanged,
}

/// What [`Links::pop`] restores: the lengths of the trail and the queue, and the other fields'
/// values.
#[derive(Clone, Copy, Default)]
struct Level {
    trail: usize,
    queue: usize,
    queue_head: usize,
    starved: bool,
    last_blocked_pass: Option<usize>,
    first_needy: usize,
}

/// Working space for [`blocked`]. Its arrays hold time stamps, so they never need clearing.
#[derive(Default)]
struct BlockedScratch {
    /// The latest stamp.
    mark: u64,
    /// By item: the stamp of the last pass that put it in `needy`.
    listed: Vec<u64>,
    /// By item: the stamp of the last option of an unbroken run that all have it.
    shared: Vec<u64>,
    /// By tint (an item with a colour): the first stamp of the last needy item that offered it.
    offered: Vec<u64>,
    /// The items still to check.
    needy: Vec<u32>,
    blocked: Vec<OptionId>,
}

/// The residue as dancing links.
///
/// Invariant: a column links exactly the live options that have its item, and `len` counts them.
/// The open items form a ring through the last column, in the plan's order. Every open item with
/// `len <= need` is in the queue, at or after its head. None of this holds once an item has
/// `starved`, and the level may then only be popped.
pub(super) struct Links<'a> {
    nodes: &'a mut [LinkNode],
    columns: &'a mut [Column],
    live: &'a mut [u64],
    pub live_count: usize,
    pub open_count: usize,
    trail: Vec<Undo>,
    levels: Vec<Level>,
    /// The propagation queue: items that may be starved, or may force an option.
    queue: Vec<u32>,
    queue_head: usize,
    starved: bool,
    scratch: BlockedScratch,
    /// The trail's length at the last pass for blocked options, on the path to this level.
    last_blocked_pass: Option<usize>,
    /// No item before this place in the plan's order is needy. Needs only fall as the search
    /// descends.
    first_needy: usize,
    /// By item. It is empty if no item has weights or a tariff.
    sums: Vec<WeightedSum>,
    /// For undoing: an item, with the `taken` and `heaviest` that its sum had.
    old_sums: Vec<(ItemId, u32, u32)>,
}

impl<'a> Links<'a> {
    pub fn new(arena: &'a Bump, plan: &Plan) -> Result<Self, SearchError> {
        let matrix = &*plan.matrix;
        let heads = matrix.item_count();
        let nodes = filled(arena, heads + matrix.entries.len(), LinkNode::default())?;
        let columns = filled(arena, heads + 1, Column { need: -1, ..Column::default() })?;
        for item in matrix.items() {
            nodes[item.index()] = LinkNode { up: item.0, down: item.0, option: 0 };
            columns[item.index()].room = matrix.bounds(item).1;
        }
        bitset::for_each(plan.usable.iter().copied(), |option| {
            let option = OptionId(option as u32);
            for (place, item) in matrix.span(option).zip(matrix.items_of(option)) {
                let node = (heads + place) as u32;
                let up = std::mem::replace(&mut nodes[item.index()].up, node);
                nodes[up as usize].down = node;
                nodes[node as usize] = LinkNode { up, down: item.0, option: option.0 };
                columns[item.index()].len += 1;
            }
        });

        let mut queue = Vec::new();
        let mut previous = heads;
        for &item in &plan.order {
            let column = &mut columns[item.index()];
            // No item has this many options, so a need beyond it is just as hopeless.
            column.need = matrix.bounds(item).0.min(i32::MAX as u32) as i32;
            column.previous = previous as u32;
            if column.len <= column.need {
                queue.push(item.0);
            }
            columns[previous].next = item.0;
            previous = item.index();
        }
        columns[previous].next = heads as u32;
        columns[heads].previous = previous as u32;

        let live = filled(arena, plan.usable.len(), 0)?;
        live.copy_from_slice(&plan.usable);
        let mut links = Self {
            nodes,
            columns,
            live,
            live_count: plan.usable_count,
            open_count: plan.order.len(),
            trail: Vec::new(),
            levels: Vec::new(),
            queue,
            queue_head: 0,
            starved: false,
            scratch: BlockedScratch::default(),
            last_blocked_pass: None,
            first_needy: 0,
            sums: Vec::new(),
            old_sums: Vec::new(),
        };
        if plan.has_weighted_sums {
            links.set_up_sums(plan);
        }
        Ok(links)
    }

    pub fn least_bytes(matrix: &Matrix) -> usize {
        (matrix.item_count() + matrix.entries.len()) * size_of::<LinkNode>()
            + matrix.item_count() * size_of::<Column>()
    }

    /// The memory with the trail at its longest.
    pub fn bytes(matrix: &Matrix) -> usize {
        let trail = 2 * matrix.item_count() + matrix.option_count();
        Self::least_bytes(matrix) + trail * size_of::<Undo>()
    }

    pub fn push(&mut self) {
        self.levels.push(Level {
            trail: self.trail.len(),
            queue: self.queue.len(),
            queue_head: self.queue_head,
            starved: self.starved,
            last_blocked_pass: self.last_blocked_pass,
            first_needy: self.first_needy,
        });
    }

    #[inline(never)]
    pub fn pop(&mut self, plan: &Plan) {
        let level = self.levels.pop().expect("a level was pushed");
        while self.trail.len() > level.trail {
            match self.trail.pop().expect("the trail is longer than the level's") {
                Undo::Hidden(option) => self.unhide(&plan.matrix, option),
                Undo::Used { item, needed } => {
                    let column = &mut self.columns[item as usize];
                    column.room += 1;
                    column.need += i32::from(needed);
                }
                Undo::Closed(item) => self.reopen(item),
                Undo::SumChanged => self.restore_sum(),
            }
        }
        self.queue.truncate(level.queue);
        self.first_needy = level.first_needy;
        self.queue_head = level.queue_head;
        self.starved = level.starved;
        self.last_blocked_pass = level.last_blocked_pass;
    }

    /// The number of head nodes, which is also the index of the ring's root column.
    #[inline]
    fn heads(&self) -> usize {
        self.columns.len() - 1
    }

    pub fn is_starved(&self) -> bool {
        self.starved
    }

    pub fn is_live(&self, option: OptionId) -> bool {
        bitset::contains(self.live, option.index())
    }

    /// Unlinks an option from all its columns, and queues the items that now run low.
    #[inline]
    pub fn hide(&mut self, matrix: &Matrix, option: OptionId, journal: &mut Journal) {
        let span = matrix.span(option);
        journal.effort += UPDATE_EFFORT * span.len() as u64;
        for (node, ItemId(item)) in (span.start + self.heads()..).zip(matrix.items_of(option)) {
            let LinkNode { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;
            let column = &mut self.columns[item as usize];
            column.len -= 1;
            if column.len <= column.need {
                self.starved |= column.len < column.need;
                self.queue.push(item);
            }
        }
        if !self.sums.is_empty() {
            self.remove_supply(matrix, option);
        }
        bitset::remove(self.live, option.index());
        self.live_count -= 1;
        self.trail.push(Undo::Hidden(option));
    }

    #[inline]
    fn unhide(&mut self, matrix: &Matrix, option: OptionId) {
        let first = matrix.span(option).start + self.heads();
        for (node, ItemId(item)) in (first..).zip(matrix.items_of(option)) {
            let LinkNode { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = node as u32;
            self.nodes[down as usize].up = node as u32;
            self.columns[item as usize].len += 1;
        }
        if !self.sums.is_empty() {
            self.restore_supply(matrix, option);
        }
        bitset::insert(self.live, option.index());
        self.live_count += 1;
    }

    /// Hides the item's options whose entries `clashes` picks. Stops early if some item starves.
    #[inline]
    fn hide_column(
        &mut self,
        matrix: &Matrix,
        item: u32,
        journal: &mut Journal,
        clashes: impl Fn(usize) -> bool,
    ) {
        let mut node = self.nodes[item as usize].down;
        while node != item && !self.starved {
            let LinkNode { down, option, .. } = self.nodes[node as usize];
            if clashes(node as usize - self.heads()) {
                self.hide(matrix, OptionId(option), journal);
            }
            node = down;
        }
    }

    #[inline]
    fn close(&mut self, item: u32) {
        let Column { previous, next, need, .. } = self.columns[item as usize];
        self.columns[item as usize].need = !need;
        self.columns[previous as usize].next = next;
        self.columns[next as usize].previous = previous;
        self.open_count -= 1;
        self.trail.push(Undo::Closed(item));
    }

    #[inline]
    fn reopen(&mut self, item: u32) {
        let Column { previous, next, need, .. } = self.columns[item as usize];
        self.columns[item as usize].need = !need;
        self.columns[previous as usize].next = item;
        self.columns[next as usize].previous = item;
        self.open_count += 1;
    }

    /// Takes an option, which must be live or belong to the item that was last covered.
    pub fn take(&mut self, plan: &Plan, option: OptionId, journal: &mut Journal) {
        let matrix = &*plan.matrix;
        let entries = matrix.entries_of(option);
        journal.taken.push(option);
        // All needs fall before any option is hidden, or the option's own items would starve.
        for item in entries.iter().filter_map(|entry| entry.plain_item()) {
            let column = &mut self.columns[item.index()];
            if column.room == 1 && column.need >= 0 {
                self.close(item.0);
            } else {
                let needed = column.need > 0;
                column.room -= 1;
                column.need -= i32::from(needed);
                self.trail.push(Undo::Used { item: item.0, needed });
            }
        }
        if plan.has_weighted_sums {
            self.add_weights(matrix, option);
        }
        if self.is_live(option) {
            self.hide(matrix, option, journal);
        }
        for &entry in entries {
            let (item, colour) = matrix.resolve(entry);
            let column = &mut self.columns[item.index()];
            if colour.is_none() {
                if column.need < 0 {
                    self.hide_column(matrix, item.0, journal, |_| true);
                }
            } else if column.room > 0 {
                // Knuth's *purify*. Only options of this colour stay, so it need not be done again.
                column.room = 0;
                self.trail.push(Undo::Used { item: item.0, needed: false });
                self.hide_column(matrix, item.0, journal, |place| matrix.entries[place] != entry);
            }
        }
        if plan.has_weighted_sums {
            self.hide_heavy(matrix, option, journal);
        }
    }

    /// Hides all the options of an item that is about to take exactly one of them. Doing so once
    /// here saves doing it in every branch.
    pub fn cover(&mut self, plan: &Plan, item: u32, journal: &mut Journal) {
        self.close(item);
        let mut node = self.nodes[item as usize].down;
        while node != item {
            let LinkNode { down, option, .. } = self.nodes[node as usize];
            self.hide(&plan.matrix, OptionId(option), journal);
            node = down;
        }
        // An item that now looks starved may be in the option that is taken next. It stays in the
        // queue, and is judged then.
        self.starved = false;
    }

    pub fn settle(&mut self, plan: &Plan, items: &[ItemId], journal: &mut Journal) {
        for item in items {
            if self.columns[item.index()].need >= 0 {
                self.close(item.0);
            }
        }
        for item in items {
            self.hide_column(&plan.matrix, item.0, journal, |_| true);
        }
    }

    /// Unit propagation: works through the queue until it is empty or an item starves.
    pub fn examine(&mut self, plan: &Plan, journal: &mut Journal) -> Verdict {
        while !self.starved
            && let Some(&item) = self.queue.get(self.queue_head)
        {
            self.queue_head += 1;
            match self.columns[item as usize] {
                // The item is closed or secondary.
                Column { need: ..0, .. } => {}
                _ if self.weighted_sum(item).is_some() => self.propagate_sum(plan, item, journal),
                Column { len, need, .. } if len < need => self.starved = true,
                Column { len, need, .. } if len > need => {}
                Column { len: 0, .. } => self.close(item),
                // The item needs every option that it has left.
                _ => {
                    let node = self.nodes[item as usize].down;
                    self.take(plan, OptionId(self.nodes[node as usize].option), journal);
                }
            }
        }
        if self.starved {
            return Verdict::Dead;
        }
        debug_assert!(self.is_sound());
        if self.open_count == 0 { Verdict::Solved } else { Verdict::Open }
    }
}
