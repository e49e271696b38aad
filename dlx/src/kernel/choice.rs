//! The cost model that decides which kernel runs, and when to pack a residue into a new table.
//!
//! A smaller table makes each node cheaper, but takes effort to build. So a residue is packed when
//! the effort saved over its expected subtree exceeds the effort of packing. The coefficients in
//! the formulas here estimate nanoseconds. They affect speed, and never an answer.

use super::bits::{self, Layout, TableShape, fields, slots, tallies};
use super::links::UPDATE_EFFORT;
use crate::plan::Plan;
use crate::tuning::Technique;
use fearless_simd::Level as InstructionSet;

/// The representation that a search runs on. The answers are the same on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// Whichever should be faster, chosen again as the problem shrinks.
    #[default]
    Auto,
    /// Dancing links, which suit many items with few options each.
    Links,
    /// Bitsets, which suit few items. Links still run until the tables fit in a few megabytes.
    Bits,
}

/// The effort of a node in the bit kernel, apart from counting the options of each item.
const NODE_EFFORT: f32 = 15.0;

/// With no forecast for a subtree, assume one straight descent that covers this many items a node.
const ITEMS_A_NODE: f32 = 4.0;

/// A new table has at most this many eighths of the old one's area. Tables then shrink
/// geometrically, so the whole stack of them takes a small multiple of the first one's memory.
const SHRUNK_EIGHTHS: usize = 5;

/// The dimensions of a residue.
#[derive(Clone, Copy)]
pub(super) struct ResidueSize {
    pub options: usize,
    pub items: usize,
    /// The most options that one item has, or an estimate that is not too high.
    pub longest: usize,
}

/// Decides whether to pack a residue, and in which layout.
pub(super) struct PackingPolicy {
    kernel: Kernel,
    simd: InstructionSet,
}

impl PackingPolicy {
    pub fn new(kernel: Kernel, simd: InstructionSet) -> Self {
        Self { kernel, simd }
    }

    pub fn shape(&self, size: ResidueSize) -> TableShape {
        TableShape::new(self.simd, size.options, size.items)
    }

    /// A quick test that spares most nodes the full cost model: is a subtree of the effort `ahead`
    /// large enough that packing could pay?
    #[inline(always)]
    pub fn may_pack(&self, plan: &Plan, options: usize, ahead: f32) -> bool {
        let tuning = &plan.tuning;
        ahead >= tuning.packing_least_effort.max(tuning.packing_an_option * options as i32 as f32)
            || self.kernel == Kernel::Bits
    }

    /// The best layout to pack a residue into, or `None` if packing does not pay.
    ///
    /// The residue is now in `table`, or in the links if that is `None`. Its subtree is expected to
    /// take the effort `ahead`.
    #[inline(never)]
    pub fn packing(
        &self,
        plan: &Plan,
        table: Option<(TableShape, Layout)>,
        size: ResidueSize,
        ahead: f32,
    ) -> Option<Layout> {
        let packed = self.shape(size);
        if table.is_none() && (self.kernel == Kernel::Links || !fits(plan, size, packed)) {
            return None;
        }
        let effort = |shape, layout| self.effort_on_bits(plan, size, shape, layout);
        let before = table.map_or(effort_on_links(plan, size), |it| effort(it.0, it.1));
        let one_descent = before * size.items as f32 / ITEMS_A_NODE;
        let ahead = if ahead == f32::INFINITY { one_descent } else { ahead };
        // Only the fields layout can find dilemmas, so keep it; see `Residue::has_dilemmas`.
        let keeps_fields =
            size.items > bits::FEW_ITEMS && matches!(table, Some((_, Layout::Fields)));
        let markup =
            if keeps_fields { plan.tuning.refielding_gain } else { plan.tuning.packing_gain };
        let gain = |layout| {
            let after = effort(packed, layout);
            let outlay = markup * packing_effort(plan, packed, layout) as f32;
            ahead * (before - after) / ((before + after) / 2.0) - outlay
        };
        // A new table must be clearly smaller, or else change to a layout with masks.
        let is_new = |layout: Layout| {
            table.is_none_or(|(shape, old)| {
                8 * area(packed) <= SHRUNK_EIGHTHS * area(shape)
                    || layout.has_masks() && old != layout
            })
        };
        let mut layouts = layouts(plan, size, packed)
            .filter(|&layout| is_new(layout) && (layout == Layout::Fields || !keeps_fields));
        if plan.tuning.packs_blindly {
            // For tests: ignore the effort, and go round the layouts so that each is used.
            let count = layouts.clone().count().max(1);
            let is_due = self.kernel == Kernel::Bits || 2 * size.options <= plan.usable_count;
            return layouts
                .nth(size.options % count)
                .filter(|_| is_due && (size.options > 0 || table.is_none()));
        }
        let gains = layouts.map(|layout| (gain(layout), layout));
        let (gain, layout) = gains.max_by(|one, other| one.0.total_cmp(&other.0))?;
        (gain > 0.0 || table.is_none() && self.kernel == Kernel::Bits).then_some(layout)
    }

    /// The effort of a typical node in a table: one count of the items, and taking two options,
    /// which is about how many a count finds forced.
    fn effort_on_bits(
        &self,
        plan: &Plan,
        size: ResidueSize,
        shape: TableShape,
        layout: Layout,
    ) -> f32 {
        let takes = 2.0 * plan.mean_length * (1 + shape.width / 4) as f32;
        NODE_EFFORT
            + match layout {
                Layout::Slots => (10 + shape.width + 6 * slots::blocks(shape)) as f32,
                Layout::Fields => {
                    let block = if bits::has_wide_vectors(self.simd) { 5 } else { 8 };
                    (40 + shape.width + block * blocks(plan, shape, layout)) as f32
                }
                Layout::Tallies => {
                    let gone = 1.5 * hidden_by_one(plan, size);
                    takes + tallies::effort(shape, gone as usize, plan.most_primaries) as f32
                }
                _ => takes + bits::effort_of_columns(self.simd, shape) as f32,
            }
    }
}

/// The layouts that can hold the residue.
fn layouts(
    plan: &Plan,
    size: ResidueSize,
    shape: TableShape,
) -> impl Iterator<Item = Layout> + Clone {
    let has_masks = |layout| {
        !plan.bounded
            && bytes_of_masks(plan, shape, layout) <= plan.tuning.mask_bytes
            && plan.tuning.allows(Technique::Slots)
    };
    let suits_slots = size.items <= bits::FEW_ITEMS && size.longest <= slots::SLOTS;
    let suits_fields = (bits::FEW_ITEMS + 1..fields::MOST_ITEMS).contains(&size.items)
        && size.longest <= fields::MOST_OPTIONS;
    [
        (Layout::Bounded, plan.bounded),
        (Layout::Columns, !plan.bounded),
        (Layout::Tallies, !plan.bounded && size.longest < tallies::MOST_OPTIONS),
        (Layout::Slots, suits_slots && has_masks(Layout::Slots)),
        (Layout::Fields, suits_fields && has_masks(Layout::Fields)),
    ]
    .into_iter()
    .filter_map(|(layout, is_able)| is_able.then_some(layout))
}

/// The vectors in one mask of slots or fields.
fn blocks(plan: &Plan, shape: TableShape, layout: Layout) -> usize {
    match layout {
        Layout::Fields => fields::blocks(shape, plan.mean_primaries),
        _ => slots::blocks(shape),
    }
}

fn bytes_of_masks(plan: &Plan, shape: TableShape, layout: Layout) -> usize {
    let each = 64 * blocks(plan, shape, layout) + 8 * shape.width;
    if layout.has_masks() { shape.options.saturating_mul(each) } else { 0 }
}

fn area(shape: TableShape) -> usize {
    shape.words * shape.blocks()
}

/// About how many options are removed by taking one: itself, and the others in each of its items.
fn hidden_by_one(plan: &Plan, size: ResidueSize) -> f32 {
    let options_an_item = plan.mean_length * size.options as f32 / size.items.max(1) as f32;
    (1.0 + plan.mean_length * (options_an_item - 1.0).max(0.0)).min(size.options as f32)
}

fn effort_on_links(plan: &Plan, size: ResidueSize) -> f32 {
    NODE_EFFORT + 2.0 * hidden_by_one(plan, size) * plan.mean_length * UPDATE_EFFORT as f32
}

/// The effort of building a table.
#[inline]
pub(super) fn packing_effort(plan: &Plan, shape: TableShape, layout: Layout) -> u64 {
    let entries = shape.options as f32 * plan.mean_length;
    let masks = match layout {
        Layout::Slots => 2.0 + plan.mean_primaries + (shape.items / 32) as f32,
        Layout::Fields => 4.0 + plan.mean_primaries + blocks(plan, shape, layout) as f32,
        _ => 0.0,
    };
    // Large masks evict everything else from the caches, and often need new pages from the system.
    let memory =
        bytes_of_masks(plan, shape, layout).saturating_sub(plan.tuning.cached_mask_bytes) / 2;
    (300.0 + (6.0 + masks) * entries) as u64
        + (shape.items * (4 + shape.options / 64) + memory) as u64
}

/// Whether the bit kernel can hold the residue, with its table and its deepest stack of states
/// within `table_bytes`.
fn fits(plan: &Plan, size: ResidueSize, shape: TableShape) -> bool {
    if plan.has_weighted_sums || size.items >= bits::MOST_ITEMS || size.options > bits::MOST_OPTIONS
    {
        return false;
    }
    // In a browser, `usize` has only 32 bits.
    let product = |one: usize, other: usize| one as u64 * other as u64;
    let matrix = &plan.matrix;
    let entries = (size.options as f32 * plan.mean_length) as usize;
    let secondary = matrix.item_count() - plan.order.len() + matrix.tints.len();
    let rows = 2 * size.items + secondary.min(2 * entries);
    let states = if plan.bounded {
        // Each level takes an option, or rules out all the candidates that its frame lists. A table
        // of the whole problem may also hold a shard's path, which can rule out just one a level.
        let is_whole = size.options >= plan.usable_count;
        let listed = if is_whole { 1 } else { plan.tuning.most_listed as usize };
        let levels = plan.most_taken + size.options / listed;
        product(levels.min(size.options), 8 * shape.width + 4 * size.items)
    } else {
        product(size.items, 16 * shape.width + size.items)
            + product(2 * size.options, plan.most_primaries + 3)
    };
    product(rows, 8 * shape.width) + product(4, entries) + states <= plan.tuning.table_bytes as u64
}
