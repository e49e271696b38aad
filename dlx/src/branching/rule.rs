//! The settings of the branching.

use super::decomposition::Decomposition;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

/// What to branch on.
#[derive(Clone, Default)]
pub(crate) enum Rule {
    /// The item with the fewest ways, or failure weights while they seem to pay.
    #[default]
    Adaptive,
    /// The item with the fewest ways.
    MinimumRemaining,
    /// The most weight for each way, where a failure adds to all the items of its chain.
    ChainDomWdeg,
    /// The same, where it adds only to the item that starved.
    DomWdeg,
    /// The same, with weights that never change.
    FixedWeights(Arc<[f32]>),
    /// The first open item of the plan's order, so that the same residues recur for the memo.
    Sweep,
    Separators(Arc<Decomposition>),
    /// The fraction of the relaxation that should move the bound most.
    Fractions,
    /// The fraction that is nearest to 1, to get to a solution soon.
    Dive,
}

impl Rule {
    /// For the log.
    pub fn name(&self) -> &'static str {
        match self {
            Self::ChainDomWdeg => "the weights of failed chains",
            Self::DomWdeg => "the weights of starved items",
            Self::MinimumRemaining => "the fewest ways",
            _ => "the same rule",
        }
    }

    /// Whether it makes the search a dynamic programme, in which the memo does the work.
    pub fn is_narrow(&self) -> bool {
        matches!(self, Self::Sweep | Self::Separators(_))
    }
}

/// The order in which the ways of a node are tried.
#[derive(Clone, Default)]
pub(crate) struct Order {
    /// Whether to follow the filters' guide. It is no use where every way must be searched.
    pub is_guided: bool,
    /// Whether ties fall at random.
    pub is_shuffled: bool,
    /// The caller's seed, which is stirred into every random choice.
    pub seed: Option<u64>,
    /// In how many covers each option has been seen. The rarest then come first.
    pub appearances: Option<Arc<[AtomicU32]>>,
}

#[derive(Clone, Default)]
pub(crate) struct Branching {
    pub rule: Rule,
    pub order: Order,
    /// Whether to look for independent parts.
    pub seeks_parts: bool,
}
