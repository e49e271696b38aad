//! Which kernel runs, and when a residue is packed.

use super::bits::{self, Method, Shape};
use super::links::UPDATE_EFFORT;
use crate::plan::Plan;
use fearless_simd::Level;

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

/// The most that one table may take, with its states. Each table packed from it is smaller by a
/// constant factor.
pub(super) const TABLE_BYTES: usize = 4 << 20;

/// The effort of a node on the bits, apart from counting.
const NODE_EFFORT: f32 = 15.0;

const LEAST_PACKING_EFFORT: f32 = 1500.0;
const PACKING_EFFORT_AN_OPTION: f32 = 20.0;

/// A residue's size.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub options: usize,
    pub items: usize,
}

pub(super) struct Chooser {
    kernel: Kernel,
    simd: Level,
}

impl Chooser {
    pub fn new(kernel: Kernel, simd: Level) -> Self {
        Self { kernel, simd }
    }

    /// How to pack a residue, if at all. It is in `table`, or in the links if there is none, and
    /// the search beneath it is expected to take the effort `ahead`.
    #[inline]
    pub fn packing(
        &self,
        plan: &Plan,
        table: Option<(Shape, Method)>,
        size: Size,
        ahead: f32,
    ) -> Option<Method> {
        // Most nodes are far too small for any table to pay.
        let is_small =
            ahead < LEAST_PACKING_EFFORT.max(PACKING_EFFORT_AN_OPTION * size.options as i32 as f32);
        if is_small && self.kernel != Kernel::Bits && !plan.is_eager() {
            return None;
        }
        self.weigh(plan, table, size, ahead)
    }

    #[inline(never)]
    fn weigh(
        &self,
        plan: &Plan,
        table: Option<(Shape, Method)>,
        size: Size,
        ahead: f32,
    ) -> Option<Method> {
        let packed = Shape::new(self.simd, size.options, size.items);
        if table.is_none() && (self.kernel == Kernel::Links || !fits(plan, size, packed)) {
            return None;
        }
        let effort = |shape, method| self.effort_on_bits(plan, size, shape, method);
        let method = match effort(packed, Method::Tallies) < effort(packed, Method::Columns) {
            _ if plan.bounded => Method::Bounded,
            _ if plan.is_eager() && size.options.is_multiple_of(2) => Method::Tallies,
            true => Method::Tallies,
            false => Method::Columns,
        };
        let pays = match table {
            None if self.kernel == Kernel::Bits => true,
            _ if plan.is_eager() => 2 * size.options <= plan.usable_count,
            // Tables shrink by a constant factor, so that all of them fit where the first does.
            Some((table, _)) if 8 * area(packed) > 5 * area(table) => false,
            _ => {
                let before = table.map_or(effort_on_links(plan, size), |it| effort(it.0, it.1));
                let after = effort(packed, method);
                let price = packing_effort(plan, size) as f32;
                // Where nothing is known, the search may well run straight down to a solution.
                let ahead =
                    if ahead == f32::INFINITY { before * size.items as f32 / 4.0 } else { ahead };
                before > after && ahead * (before - after) > price * (before + after) / 2.0
            }
        };
        pays.then_some(method)
    }

    /// Of two options taken, which is about what one count finds forced, and that count.
    fn effort_on_bits(&self, plan: &Plan, size: Size, shape: Shape, method: Method) -> f32 {
        let takes = 2.0 * plan.mean_length * (1 + shape.width / 4) as f32;
        let count = match method {
            Method::Columns | Method::Bounded => bits::effort_of_columns(self.simd, shape) as f32,
            Method::Tallies => {
                let gone = 1.5 * hidden_by_one(plan, size);
                bits::effort_of_tallies(shape, gone as usize, plan.most_primaries) as f32
            }
        };
        NODE_EFFORT + takes + count
    }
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
pub(super) fn packing_effort(plan: &Plan, size: Size) -> u64 {
    let entries = size.options as f32 * plan.mean_length;
    (300.0 + 6.0 * entries) as u64 + (size.items * (4 + size.options / 64)) as u64
}

fn fits(plan: &Plan, size: Size, shape: Shape) -> bool {
    if size.items >= bits::MOST_ITEMS || size.options > bits::MOST_OPTIONS {
        return false;
    }
    let matrix = &plan.matrix;
    let entries = (size.options as f32 * plan.mean_length) as usize;
    let secondary = matrix.item_count() - plan.order.len() + matrix.tints.len();
    let rows = 2 * size.items + secondary.min(2 * entries);
    let states = if plan.bounded {
        size.options * (8 * shape.width + 4 * size.items)
    } else {
        size.items * (16 * shape.width + size.items) + 2 * size.options * (plan.most_primaries + 3)
    };
    rows * 8 * shape.width + 4 * entries + states <= TABLE_BYTES
}
