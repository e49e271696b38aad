//! The results that both kernels write as they work, and that the search reads.

use super::terms::Selection;
use crate::problem::OptionId;
use crate::tuning::Counters;

#[derive(Default)]
pub(super) struct Journal {
    /// The options taken on the path to this node, whether chosen or forced.
    pub taken: Vec<OptionId>,
    /// The options that filters have ruled out on that path.
    pub filtered: Vec<OptionId>,
    /// Work done, in units of very roughly a nanosecond. Unlike a clock, it is repeatable.
    pub effort: u64,
    pub counters: Counters,
    /// The item to branch on. The bit kernel finds the one with the fewest branches while it
    /// counts, and sets this whenever an examination leaves the residue open.
    pub selection: Selection,
    /// The numbers of live options and of open items, as of the last examination.
    pub live_count: usize,
    pub open_count: usize,
}
