//! Which kernel runs, and when a residue is packed.

use super::bits::{self, Method, Shape, fields, slots, tallies};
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

/// The effort of a node on the bits, apart from counting.
const NODE_EFFORT: f32 = 15.0;

/// A residue's size.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub options: usize,
    pub items: usize,
    /// The most options that one item has, or a guess that is not too high.
    pub longest: usize,
}

pub(super) struct Chooser {
    kernel: Kernel,
    simd: InstructionSet,
}

impl Chooser {
    pub fn new(kernel: Kernel, simd: InstructionSet) -> Self {
        Self { kernel, simd }
    }

    pub fn shape(&self, size: Size) -> Shape {
        Shape::new(self.simd, size.options, size.items)
    }

    /// Whether a search of the effort `ahead` is long enough to think of packing. Few are.
    #[inline(always)]
    pub fn may_pack(&self, plan: &Plan, options: usize, ahead: f32) -> bool {
        let tuning = &plan.tuning;
        ahead >= tuning.packing_floor.max(tuning.packing_an_option * options as i32 as f32)
            || self.kernel == Kernel::Bits
    }

    /// How to pack a residue, if at all. It is in `table`, or in the links if there is none, and
    /// the search beneath it is expected to take the effort `ahead`.
    #[inline(never)]
    pub fn packing(
        &self,
        plan: &Plan,
        table: Option<(Shape, Method)>,
        size: Size,
        ahead: f32,
    ) -> Option<Method> {
        let packed = self.shape(size);
        if table.is_none() && (self.kernel == Kernel::Links || !fits(plan, size, packed)) {
            return None;
        }
        let effort = |shape, method| self.effort_on_bits(plan, size, shape, method);
        // Where nothing is known, the search may well run straight down to a solution.
        let before = table.map_or(effort_on_links(plan, size), |it| effort(it.0, it.1));
        let ahead = if ahead == f32::INFINITY { before * size.items as f32 / 4.0 } else { ahead };
        // Dilemmas need fields; see `Residue::has_dilemmas`.
        let keeps_fields =
            size.items > bits::FEW_ITEMS && matches!(table, Some((_, Method::Fields)));
        let markup =
            if keeps_fields { plan.tuning.refielding_price } else { plan.tuning.packing_price };
        let gain = |method| {
            let after = effort(packed, method);
            let price = markup * packing_effort(plan, packed, method) as f32;
            ahead * (before - after) / ((before + after) / 2.0) - price
        };
        // Tables shrink by a constant factor, so that all of them fit where the first does.
        let is_new = |method: Method| {
            table.is_none_or(|(shape, old)| {
                8 * area(packed) <= 5 * area(shape) || method.has_masks() && old != method
            })
        };
        let mut methods = methods(plan, size, packed)
            .filter(|&method| is_new(method) && (method == Method::Fields || !keeps_fields));
        if plan.tuning.packs_blindly {
            let count = methods.clone().count().max(1);
            let is_due = self.kernel == Kernel::Bits || 2 * size.options <= plan.usable_count;
            return methods
                .nth(size.options % count)
                .filter(|_| is_due && (size.options > 0 || table.is_none()));
        }
        let gains = methods.map(|method| (gain(method), method));
        let (gain, method) = gains.max_by(|one, other| one.0.total_cmp(&other.0))?;
        (gain > 0.0 || table.is_none() && self.kernel == Kernel::Bits).then_some(method)
    }

    /// The method for a table that is likely to be used for a single node, if it fits.
    pub fn brief_packing(&self, plan: &Plan, size: Size) -> Option<Method> {
        let fits = fits(plan, size, self.shape(size));
        fits.then_some(if plan.bounded { Method::Bounded } else { Method::Columns })
    }

    /// The effort of taking two options, which is about what one count finds forced, and of that
    /// count.
    fn effort_on_bits(&self, plan: &Plan, size: Size, shape: Shape, method: Method) -> f32 {
        let takes = 2.0 * plan.mean_length * (1 + shape.width / 4) as f32;
        NODE_EFFORT
            + match method {
                Method::Slots => (10 + shape.width + 6 * slots::blocks(shape)) as f32,
                Method::Fields => {
                    let block = if bits::has_wide_vectors(self.simd) { 5 } else { 8 };
                    (40 + shape.width + block * blocks(plan, shape, method)) as f32
                }
                Method::Tallies => {
                    let gone = 1.5 * hidden_by_one(plan, size);
                    takes + tallies::effort(shape, gone as usize, plan.most_primaries) as f32
                }
                _ => takes + bits::effort_of_columns(self.simd, shape) as f32,
            }
    }
}

/// The methods that can hold the residue.
fn methods(plan: &Plan, size: Size, shape: Shape) -> impl Iterator<Item = Method> + Clone {
    let has_masks = |method| {
        !plan.bounded
            && bytes_of_masks(plan, shape, method) <= plan.tuning.mask_bytes
            && plan.tuning.allows(Technique::Slots)
    };
    let suits_slots = size.items <= bits::FEW_ITEMS && size.longest <= slots::SLOTS;
    let suits_fields = (bits::FEW_ITEMS + 1..fields::MOST_ITEMS).contains(&size.items)
        && size.longest <= fields::MOST_OPTIONS;
    [
        (Method::Bounded, plan.bounded),
        (Method::Columns, !plan.bounded),
        (Method::Tallies, !plan.bounded && size.longest < tallies::MOST_OPTIONS),
        (Method::Slots, suits_slots && has_masks(Method::Slots)),
        (Method::Fields, suits_fields && has_masks(Method::Fields)),
    ]
    .into_iter()
    .filter_map(|(method, is_able)| is_able.then_some(method))
}

/// The vectors in one mask of slots or fields.
fn blocks(plan: &Plan, shape: Shape, method: Method) -> usize {
    match method {
        Method::Fields => fields::blocks(shape, plan.mean_primaries),
        _ => slots::blocks(shape),
    }
}

fn bytes_of_masks(plan: &Plan, shape: Shape, method: Method) -> usize {
    let each = 64 * blocks(plan, shape, method) + 8 * shape.width;
    if method.has_masks() { shape.options * each } else { 0 }
}

fn area(shape: Shape) -> usize {
    shape.words * shape.blocks()
}

/// Taking an option removes the others in each of its items.
fn hidden_by_one(plan: &Plan, size: Size) -> f32 {
    let options_an_item = plan.mean_length * size.options as f32 / size.items.max(1) as f32;
    (1.0 + plan.mean_length * (options_an_item - 1.0).max(0.0)).min(size.options as f32)
}

fn effort_on_links(plan: &Plan, size: Size) -> f32 {
    NODE_EFFORT + 2.0 * hidden_by_one(plan, size) * plan.mean_length * UPDATE_EFFORT as f32
}

#[inline]
pub(super) fn packing_effort(plan: &Plan, shape: Shape, method: Method) -> u64 {
    let entries = shape.options as f32 * plan.mean_length;
    let masks = match method {
        Method::Slots => 2.0 + plan.mean_primaries + (shape.items / 32) as f32,
        Method::Fields => 4.0 + plan.mean_primaries + blocks(plan, shape, method) as f32,
        _ => 0.0,
    };
    // Large masks push all else out of the caches, and often need pages from the system.
    let memory =
        bytes_of_masks(plan, shape, method).saturating_sub(plan.tuning.cached_mask_bytes) / 2;
    (300.0 + (6.0 + masks) * entries) as u64
        + (shape.items * (4 + shape.options / 64) + memory) as u64
}

fn fits(plan: &Plan, size: Size, shape: Shape) -> bool {
    if plan.has_scales || size.items >= bits::MOST_ITEMS || size.options > bits::MOST_OPTIONS {
        return false;
    }
    let matrix = &plan.matrix;
    let entries = (size.options as f32 * plan.mean_length) as usize;
    let secondary = matrix.item_count() - plan.order.len() + matrix.tints.len();
    let rows = 2 * size.items + secondary.min(2 * entries);
    let states = if plan.bounded {
        // Each level takes an option, or rules out all that its frame has listed.
        // A table of the whole problem also holds a shard's path, which may rule out one a level.
        let is_whole = size.options >= plan.usable_count;
        let listed = if is_whole { 1 } else { plan.tuning.most_listed as usize };
        let levels = plan.most_taken + size.options / listed;
        levels.min(size.options) * (8 * shape.width + 4 * size.items)
    } else {
        size.items * (16 * shape.width + size.items) + 2 * size.options * (plan.most_primaries + 3)
    };
    rows * 8 * shape.width + 4 * entries + states <= plan.tuning.table_bytes
}
