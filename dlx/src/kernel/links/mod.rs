//! Dancing links: the kernel that takes any problem.

mod blocked;
mod inspect;
mod scales;
mod select;
mod weighted_sum;

use super::arena::filled;
use super::journal::Journal;
use super::terms::Verdict;
use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use bumpalo::Bump;
use weighted_sum::Scale;

/// The effort of unlinking one node and linking it again later.
pub(super) const UPDATE_EFFORT: u64 = 8;

/// Node `i` heads the column of item `i`. The matrix's entries follow, in their order.
#[derive(Clone, Copy, Default)]
struct Node {
    up: u32,
    down: u32,
    option: u32,
}

#[derive(Clone, Copy, Default)]
struct Column {
    /// How many live options have the item.
    len: i32,
    /// How many more options the item needs; complemented while it is closed, and -1 if secondary.
    need: i32,
    /// How many more it can take. For a secondary item, 0 also means that it has its colour.
    room: u32,
    previous: u32,
    next: u32,
}

#[derive(Clone, Copy)]
enum Undo {
    Hidden(OptionId),
    /// The item lost one of its room, and perhaps of its need.
    Used {
        item: u32,
        needed: bool,
    },
    Closed(u32),
    /// The last of `old_scales` was changed.
    Weighed,
}

#[derive(Clone, Copy, Default)]
struct Level {
    trail: usize,
    alarms: usize,
    answered: usize,
    starved: bool,
    looked_at: Option<usize>,
    first_needy: usize,
}

/// Working space. Marks are numbers that only rise, so nothing need be cleared.
#[derive(Default)]
struct Look {
    mark: u64,
    /// By item: the last look that listed it, and the last option in a row that had it.
    listed: Vec<u64>,
    shared: Vec<u64>,
    /// By tint: the first option of the last needy item that had it.
    offered: Vec<u64>,
    needy: Vec<u32>,
    blocked: Vec<OptionId>,
}

/// Invariant: a column links exactly the live options that have its item, and `len` counts them.
/// The open items form a ring through the last column, in the plan's order. Every open item with
/// `len <= need` is among the unanswered `alarms`. All this lapses once an item has `starved`: the
/// level is then only good for popping.
pub(super) struct Links<'a> {
    nodes: &'a mut [Node],
    columns: &'a mut [Column],
    live: &'a mut [u64],
    pub live_count: usize,
    pub open_count: usize,
    trail: Vec<Undo>,
    levels: Vec<Level>,
    alarms: Vec<u32>,
    answered: usize,
    starved: bool,
    look: Look,
    /// The trail's length at the last look for blocked options on the way to this level.
    looked_at: Option<usize>,
    /// No item before this place in the plan's order needs an option. Needs only fall on the way down.
    first_needy: usize,
    /// One for each item, or none if no item needs one.
    scales: Vec<Scale>,
    /// Items with the sums and the heaviest weights that their scales had.
    old_scales: Vec<(ItemId, u32, u32)>,
}

impl<'a> Links<'a> {
    pub fn new(arena: &'a Bump, plan: &Plan) -> Result<Self, SearchError> {
        let matrix = &*plan.matrix;
        let heads = matrix.item_count();
        let nodes = filled(arena, heads + matrix.entries.len(), Node::default())?;
        let columns = filled(arena, heads + 1, Column { need: -1, ..Column::default() })?;
        for item in matrix.items() {
            nodes[item.index()] = Node { up: item.0, down: item.0, option: 0 };
            columns[item.index()].room = matrix.bounds(item).1;
        }
        bitset::for_each(plan.usable.iter().copied(), |option| {
            let option = OptionId(option as u32);
            for (place, item) in matrix.span(option).zip(matrix.items_of(option)) {
                let node = (heads + place) as u32;
                let up = std::mem::replace(&mut nodes[item.index()].up, node);
                nodes[up as usize].down = node;
                nodes[node as usize] = Node { up, down: item.0, option: option.0 };
                columns[item.index()].len += 1;
            }
        });

        let mut alarms = Vec::new();
        let mut previous = heads;
        for &item in &plan.order {
            let column = &mut columns[item.index()];
            // No item has this many options, so a need beyond it is just as hopeless.
            column.need = matrix.bounds(item).0.min(i32::MAX as u32) as i32;
            column.previous = previous as u32;
            if column.len <= column.need {
                alarms.push(item.0);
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
            alarms,
            answered: 0,
            starved: false,
            look: Look::default(),
            looked_at: None,
            first_needy: 0,
            scales: Vec::new(),
            old_scales: Vec::new(),
        };
        if plan.has_scales {
            links.set_up_scales(plan);
        }
        Ok(links)
    }

    pub fn least_bytes(matrix: &Matrix) -> usize {
        (matrix.item_count() + matrix.entries.len()) * size_of::<Node>()
            + matrix.item_count() * size_of::<Column>()
    }

    /// With the trail at its longest.
    pub fn bytes(matrix: &Matrix) -> usize {
        let trail = 2 * matrix.item_count() + matrix.option_count();
        Self::least_bytes(matrix) + trail * size_of::<Undo>()
    }

    pub fn push(&mut self) {
        self.levels.push(Level {
            trail: self.trail.len(),
            alarms: self.alarms.len(),
            answered: self.answered,
            starved: self.starved,
            looked_at: self.looked_at,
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
                Undo::Weighed => self.restore_scale(),
            }
        }
        self.alarms.truncate(level.alarms);
        self.first_needy = level.first_needy;
        self.answered = level.answered;
        self.starved = level.starved;
        self.looked_at = level.looked_at;
    }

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

    #[inline]
    pub fn hide(&mut self, matrix: &Matrix, option: OptionId, journal: &mut Journal) {
        let span = matrix.span(option);
        journal.effort += UPDATE_EFFORT * span.len() as u64;
        for (node, ItemId(item)) in (span.start + self.heads()..).zip(matrix.items_of(option)) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = down;
            self.nodes[down as usize].up = up;
            let column = &mut self.columns[item as usize];
            column.len -= 1;
            if column.len <= column.need {
                self.starved |= column.len < column.need;
                self.alarms.push(item);
            }
        }
        if !self.scales.is_empty() {
            self.lighten(matrix, option);
        }
        bitset::remove(self.live, option.index());
        self.live_count -= 1;
        self.trail.push(Undo::Hidden(option));
    }

    #[inline]
    fn unhide(&mut self, matrix: &Matrix, option: OptionId) {
        let first = matrix.span(option).start + self.heads();
        for (node, ItemId(item)) in (first..).zip(matrix.items_of(option)) {
            let Node { up, down, .. } = self.nodes[node];
            self.nodes[up as usize].down = node as u32;
            self.nodes[down as usize].up = node as u32;
            self.columns[item as usize].len += 1;
        }
        if !self.scales.is_empty() {
            self.burden(matrix, option);
        }
        bitset::insert(self.live, option.index());
        self.live_count += 1;
    }

    /// Hides the item's options that `clashes` picks, and gives up once some item starves.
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
            let Node { down, option, .. } = self.nodes[node as usize];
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

    /// Takes a live option, or one of the item that was last covered.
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
        if plan.has_scales {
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
                // Purify: only options of this colour stay, so the column needs no second look.
                column.room = 0;
                self.trail.push(Undo::Used { item: item.0, needed: false });
                self.hide_column(matrix, item.0, journal, |place| matrix.entries[place] != entry);
            }
        }
        if plan.has_scales {
            self.hide_heavy(matrix, option, journal);
        }
    }

    /// Hides the options of an item that is about to take exactly one of them: once for all ways.
    pub fn cover(&mut self, plan: &Plan, item: u32, journal: &mut Journal) {
        self.close(item);
        let mut node = self.nodes[item as usize].down;
        while node != item {
            let Node { down, option, .. } = self.nodes[node as usize];
            self.hide(&plan.matrix, OptionId(option), journal);
            node = down;
        }
        // An item left short may yet get the option that is taken; its alarm stands till then.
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

    pub fn examine(&mut self, plan: &Plan, journal: &mut Journal) -> Verdict {
        while !self.starved
            && let Some(&item) = self.alarms.get(self.answered)
        {
            self.answered += 1;
            match self.columns[item as usize] {
                Column { need: ..0, .. } => {}
                _ if self.scale(item).is_some() => self.weigh(plan, item, journal),
                Column { len, need, .. } if len < need => self.starved = true,
                Column { len, need, .. } if len > need => {}
                Column { len: 0, .. } => self.close(item),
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
