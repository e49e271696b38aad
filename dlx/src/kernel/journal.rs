//! What the kernels write down as they work.

use super::terms::Selection;
use crate::problem::OptionId;
use crate::tuning::Counters;

#[derive(Default)]
pub(super) struct Journal {
    /// The options taken on the way to this node, chosen or forced.
    pub taken: Vec<OptionId>,
    /// The options that filters have ruled out on that way.
    pub filtered: Vec<OptionId>,
    /// Work done, in units of very roughly a nanosecond. Unlike a clock, it is repeatable.
    pub effort: u64,
    pub counters: Counters,
    /// The bits set this to the item with the fewest ways at each examination that ends open.
    pub selection: Selection,
    /// The live options and the open items, as of that examination.
    pub live_count: usize,
    pub open_count: usize,
}
