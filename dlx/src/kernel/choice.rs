//! Which kernel runs, and when a residue is packed.

use super::bits::{self, Shape};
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
const NODE_EFFORT: f32 = 30.0;

/// A residue's size.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub options: usize,
    pub items: usize,
}

pub(super) struct Chooser {
    kernel: Kernel,
    vector_effort: f32,
}

impl Chooser {
    pub fn new(kernel: Kernel, simd: Level) -> Self {
        Self { kernel, vector_effort: bits::vector_effort(simd) as f32 / 4.0 }
    }

    /// Whether to pack a residue that is in `table`, or in the links if there is none, when the
    /// search beneath it is expected to take the effort `ahead`.
    #[inline]
    pub fn should_pack(&self, plan: &Plan, table: Option<Shape>, size: Size, ahead: f32) -> bool {
        if plan.is_eager() && self.kernel != Kernel::Links {
            // From the links half-way down, and then again and again.
            let is_shrunk = 2 * size.options <= plan.usable_count;
            return fits(plan, size) && (is_shrunk || self.kernel == Kernel::Bits);
        }
        let price = packing_effort(plan, size) as f32;
        if ahead < price && self.kernel != Kernel::Bits {
            return false;
        }
        let packed = Shape::new(size.options, size.items);
        let after = self.effort_on_bits(packed);
        let before = match (table, self.kernel) {
            (Some(table), _) if 8 * packed.vectors() > 5 * table.vectors() => return false,
            (Some(table), _) => self.effort_on_bits(table),
            (None, Kernel::Links) => return false,
            (None, _) if !fits(plan, size) => return false,
            (None, Kernel::Bits) => return true,
            (None, Kernel::Auto) => effort_on_links(plan, size),
        };
        before > after && ahead * (before - after) > price * (before + after) / 2.0
    }

    #[inline]
    fn effort_on_bits(&self, shape: Shape) -> f32 {
        NODE_EFFORT + shape.vectors() as f32 * self.vector_effort
    }
}

/// Taking an option hides the others in each of its items. One count on the bits finds several
/// forced options, so it is set against two of these.
fn effort_on_links(plan: &Plan, size: Size) -> f32 {
    let length = plan.mean_length;
    let hidden = length * length * size.options as f32 / size.items.max(1) as f32;
    NODE_EFFORT + 2.0 * hidden.min(size.options as f32) * length * UPDATE_EFFORT as f32
}

#[inline]
pub(super) fn packing_effort(plan: &Plan, size: Size) -> u64 {
    let entries = size.options as f32 * plan.mean_length;
    (200.0 + 5.0 * entries) as u64 + (size.items * (4 + size.options / 64)) as u64
}

fn fits(plan: &Plan, size: Size) -> bool {
    if size.items > bits::MOST_ITEMS || size.options > bits::MOST_OPTIONS {
        return false;
    }
    let matrix = &plan.matrix;
    let shape = Shape::new(size.options, size.items);
    let entries = (size.options as f32 * plan.mean_length) as usize;
    let secondary = matrix.item_count() - plan.order.len() + matrix.tints.len();
    let rows = 2 * size.items + secondary.min(2 * entries);
    let states = if plan.bounded {
        size.options * (8 * shape.state_words() + 4 * size.items)
    } else {
        size.items * 8 * shape.state_words()
    };
    rows * 8 * shape.words + 4 * entries + states <= TABLE_BYTES
}
