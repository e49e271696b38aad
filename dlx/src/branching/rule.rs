//! The settings of the branching.

use super::decomposition::Decomposition;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

/// What to branch on.
#[derive(Clone, Default)]
pub(crate) enum Rule {
    /// MRV, which changes to [`Self::ChainDomWdeg`] while failure weights seem to pay.
    #[default]
    Adaptive,
    /// MRV: the item with the fewest branches.
    MinimumRemaining,
    /// The item with the most failure weight per branch. A failure adds weight to all the items of
    /// the chain of options that led to it.
    ChainDomWdeg,
    /// The same, but a failure adds weight only to the item that starved.
    DomWdeg,
    /// The same, with fixed priorities in the place of failure weights.
    FixedPriorities(Arc<[f32]>),
    /// The first open item of the plan's order, so that the same residues recur for the memo.
    Sweep,
    /// The items that separate a tree decomposition, so that the residue falls into parts.
    Separators(Arc<Decomposition>),
    /// The fractional option that should raise the relaxation's bound most.
    Fractions,
    /// The fractional option that is nearest to 1, to reach a solution soon.
    Dive,
}

impl Rule {
    /// For the log.
    pub fn name(&self) -> &'static str {
        match self {
            Self::ChainDomWdeg => "the weights of failed chains",
            Self::DomWdeg => "the weights of starved items",
            Self::MinimumRemaining => "the fewest branches",
            _ => "the same rule",
        }
    }

    /// Whether it makes the search a dynamic programme, in which the memo does the work.
    pub fn is_narrow(&self) -> bool {
        matches!(self, Self::Sweep | Self::Separators(_))
    }
}

/// The order in which the branches of a node are tried.
#[derive(Clone, Default)]
pub(crate) struct BranchOrder {
    /// Whether to try first the options that the filters favour. That is no use if every branch
    /// must be searched.
    pub is_guided: bool,
    /// Whether to break ties at random.
    pub is_shuffled: bool,
    /// The caller's seed, which is mixed into every random choice.
    pub seed: Option<u64>,
    /// In how many solutions each option has been seen. The rarest are tried first.
    pub appearances: Option<Arc<[AtomicU32]>>,
}

#[derive(Clone, Default)]
pub(crate) struct Branching {
    pub rule: Rule,
    pub order: BranchOrder,
    /// Whether to look for independent parts.
    pub seeks_parts: bool,
}
