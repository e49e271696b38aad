//! Branching: how a node is divided, and in which order its branches are tried.
//!
//! The basic rule is minimum remaining values (MRV), or fail-first (Haralick and Elliott, 1980):
//! branch on the item with the fewest branches. [`Rule`] lists the others, and [`Brancher`] applies
//! the one that is set. [`sweep`], [`decomposition`] and [`symmetry`] analyse a problem's structure
//! before it is searched.

mod classes;
mod decomposition;
mod dom_wdeg;
mod fork;
mod fractions;
mod loose;
mod parts;
mod rule;
mod separators;
pub(crate) mod sweep;
pub(crate) mod symmetry;

pub(crate) use classes::weights_of_classes;
pub(crate) use decomposition::Decomposition;
pub(crate) use fork::{Fork, Lists};
pub(crate) use rule::{BranchOrder, Branching, Rule};

use crate::credit::Credit;
use crate::filter::Filters;
use crate::kernel::{Candidate, Residue, Selection, Verdict};
use crate::plan::Plan;
use crate::tuning::Technique;
use dom_wdeg::FailureWeights;
use fractions::Fractions;
use parts::PartFinder;
use separators::Separators;
use std::sync::atomic::Ordering::Relaxed;

/// The effort of listing one option of the item to branch on.
const LISTING_EFFORT: u64 = 3;

/// This many passes over the dilemmas are free. After that, they go on only if they block options.
const FREE_DILEMMA_LOOKS: u64 = 40;

/// A spread so wide that dom/wdeg compares every needy item. No table has more options than this.
const ANY_SPREAD: u32 = 1 << 18;

/// Under the relaxation, a node's layer rises by this much when its live options double.
const LAYERS_A_DOUBLING: f32 = 4.0;

/// Applies the branching settings, and keeps what the rules learn during a search.
pub(crate) struct Brancher {
    settings: Branching,
    /// Whether the order of the branches may differ from that of the options.
    is_ordered: bool,
    /// Whether the rule watches the failures, to decide for itself if failure weights pay.
    is_watching: bool,
    /// Counted in passes. Effort would depend on how earlier searches have packed the residue.
    dilemma_credit: Credit,
    random: fastrand::Rng,
    failure_weights: FailureWeights,
    parts: PartFinder,
    separators: Separators,
    fractions: Fractions,
}

impl Brancher {
    pub fn new(residue: &Residue<'_>) -> Self {
        let mut brancher = Self {
            settings: Branching::default(),
            is_ordered: false,
            is_watching: false,
            dilemma_credit: Credit::default(),
            random: fastrand::Rng::with_seed(0),
            failure_weights: FailureWeights::default(),
            parts: PartFinder::default(),
            separators: Separators::default(),
            fractions: Fractions::default(),
        };
        brancher.reset(residue);
        brancher
    }

    /// Forgets all that it has learnt, so that one puzzle's search does not depend on the last.
    pub fn reset(&mut self, residue: &Residue<'_>) {
        self.failure_weights.reset(residue.plan.matrix.item_count());
        self.parts.reset(residue);
        let looks =
            if residue.plan.tuning.allows(Technique::Dilemmas) { FREE_DILEMMA_LOOKS } else { 0 };
        self.dilemma_credit = Credit::new(0, looks);
        self.fractions = Fractions::default();
        self.random.seed(0);
    }

    pub fn set(&mut self, plan: &Plan, settings: &Branching) {
        let BranchOrder { is_guided, is_shuffled, seed, ref appearances } = settings.order;
        if let Some(seed) = seed {
            let mixed = self.random.u64(..) ^ seed;
            self.random.seed(mixed);
        }
        self.is_ordered = is_guided || is_shuffled || appearances.is_some();
        self.is_watching = matches!(settings.rule, Rule::Adaptive | Rule::Sweep)
            && plan.tuning.allows(Technique::DomWdeg);
        self.settings.clone_from(settings);
    }

    pub fn seed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// The node's *layer*. Nodes on one layer are expected to have subtrees of about the same size.
    #[inline(always)]
    pub fn layer(&self, residue: &Residue<'_>) -> usize {
        match self.settings.rule {
            Rule::Separators(_) => residue.live_count(),
            // Reduced-cost fixing shrinks a residue as its gap closes, so its size says more than
            // its depth.
            Rule::Fractions | Rule::Dive => {
                ((residue.live_count() as f32).log2() * LAYERS_A_DOUBLING) as usize
            }
            _ => residue.taken().len(),
        }
    }

    /// Updates the failure weights after a node. Its options are those taken from index `first` on.
    #[inline(always)]
    pub fn observe(&mut self, residue: &mut Residue<'_>, first: usize, failed: bool) {
        if self.is_watching {
            self.failure_weights.observe(residue, residue.taken().len() - first, failed);
            if failed && self.failure_weights.seem_to_pay {
                self.failure_weights.blame_chain(residue, first);
            }
        } else if failed {
            match self.settings.rule {
                Rule::ChainDomWdeg => self.failure_weights.blame_chain(residue, first),
                Rule::DomWdeg => self.failure_weights.blame_starved(residue),
                _ => {}
            }
        }
    }

    /// Whether to use the residue's dilemmas. They pay where chains of forced options are long.
    #[inline(always)]
    pub fn heeds_dilemmas(&self, residue: &Residue<'_>) -> bool {
        let has_chains = match self.settings.rule {
            Rule::Adaptive => self.is_watching && self.failure_weights.seem_to_pay,
            Rule::ChainDomWdeg => true,
            _ => false,
        };
        has_chains && self.dilemma_credit.is_in_funds() && residue.has_dilemmas()
    }

    /// Rules out what the dilemmas block. Where they never block anything, they are given up.
    #[inline]
    pub fn filter_by_dilemmas(&mut self, residue: &mut Residue<'_>, is_first: bool) -> Verdict {
        let before = residue.filtered().len();
        let verdict = residue.filter_by_dilemmas(is_first);
        let has_blocked = residue.filtered().len() > before;
        self.dilemma_credit.pay(1, if has_blocked { u64::MAX } else { 0 });
        verdict
    }

    /// Splits the residue into independent parts, if a look for them is due and finds some.
    #[inline(always)]
    pub fn split(
        &mut self,
        residue: &mut Residue<'_>,
        is_first: bool,
        ahead: f32,
        lists: &mut Lists,
    ) -> Option<Fork> {
        if !self.settings.seeks_parts {
            return None;
        }
        let split = self.parts.split(residue, is_first, ahead, &mut lists.items)?;
        Some(Fork::Parts { split: split as u32 })
    }

    /// Divides an open residue that has just been examined, and appends its candidates or items to
    /// `lists`.
    #[inline(always)]
    pub fn branch(
        &mut self,
        residue: &mut Residue<'_>,
        filters: &mut Filters,
        lists: &mut Lists,
    ) -> Fork {
        let has_weights = self.is_watching
            && self.failure_weights.seem_to_pay
            && !self.failure_weights.are_equal();
        let selection = match &self.settings.rule {
            _ if self.heeds_dilemmas(residue) => {
                residue.select_dilemma(&self.failure_weights.by_item)
            }
            // Without multiplicities, many items tie for the fewest branches, so the failure
            // weights need only break ties.
            _ if has_weights => {
                residue.select_heaviest(&self.failure_weights.by_item, residue.plan.bounded.into())
            }
            Rule::Adaptive | Rule::MinimumRemaining => residue.select_fewest(),
            Rule::Sweep => residue.select_first(),
            // An item with many more branches than the fewest seldom has the weight to win.
            Rule::ChainDomWdeg => residue
                .select_heaviest(&self.failure_weights.by_item, residue.plan.tuning.chain_spread),
            Rule::DomWdeg => residue.select_heaviest(&self.failure_weights.by_item, ANY_SPREAD),
            Rule::FixedPriorities(priorities) => residue.select_heaviest(priorities, ANY_SPREAD),
            Rule::Separators(tree) => match self.separators.branch(residue, tree, lists) {
                Some(fork) => return fork,
                None => residue.select_fewest(),
            },
            Rule::Fractions | Rule::Dive => match self.fraction(residue, filters) {
                Some(candidate) => {
                    lists.candidates.push(candidate);
                    return Fork::Cumulative { branches: 2 };
                }
                None => residue.select_fewest(),
            },
        };
        self.branch_on_item(residue, selection, &filters.advice.guide, &mut lists.candidates)
    }

    #[inline(always)]
    fn branch_on_item(
        &mut self,
        residue: &mut Residue<'_>,
        selection: Selection,
        guide: &[f32],
        candidates: &mut Vec<Candidate>,
    ) -> Fork {
        let is_exclusive = selection.is_exclusive();
        // An item that takes many options gets a frame for each, and listing them all each time
        // would be quadratic. So a frame lists a few, and its last branch rules those out and
        // leaves the rest.
        let listed = if is_exclusive {
            selection.options
        } else {
            selection.options.min(residue.plan.tuning.most_listed)
        };
        let first = candidates.len();
        let is_ordered = self.is_ordered && (!guide.is_empty() || self.is_ordered_without_guide());
        let wanted = if is_ordered { listed.max(residue.plan.tuning.most_ordered) } else { listed };
        residue.candidates(wanted, candidates);
        residue.spend(LISTING_EFFORT * (candidates.len() - first) as u64);
        if is_ordered {
            self.arrange(&mut candidates[first..], guide);
            residue.spend(2 * LISTING_EFFORT * (candidates.len() - first) as u64);
        }
        if is_exclusive {
            residue.cover();
            return Fork::Exclusive;
        }
        candidates.truncate(first + listed as usize);
        Fork::Cumulative { branches: selection.branches().min(listed + 1) }
    }

    #[inline(always)]
    fn is_ordered_without_guide(&self) -> bool {
        self.settings.order.is_shuffled || self.settings.order.appearances.is_some()
    }

    /// Orders the candidates. The sorts are stable, so each step breaks the ties of the next.
    #[inline(never)]
    fn arrange(&mut self, candidates: &mut [Candidate], guide: &[f32]) {
        let BranchOrder { is_guided, is_shuffled, ref appearances, .. } = self.settings.order;
        if is_shuffled {
            self.random.shuffle(candidates);
        }
        if let Some(appearances) = appearances {
            candidates.sort_by_key(|it| appearances[it.option.index()].load(Relaxed));
        }
        if is_guided && !guide.is_empty() {
            candidates.sort_by(|one, other| {
                guide[other.option.index()].total_cmp(&guide[one.option.index()])
            });
        }
    }

    /// The fractional option to branch on, if the relaxation left one that is still live.
    #[inline(never)]
    fn fraction(&mut self, residue: &mut Residue<'_>, filters: &mut Filters) -> Option<Candidate> {
        let mut fractions = std::mem::take(&mut filters.relaxation.fractions);
        if fractions.is_empty() {
            return None;
        }
        let find =
            |live: &[Candidate], option| live.binary_search_by_key(&option, |it| it.option).ok();
        let live = residue.view().live;
        fractions.retain(|fraction| find(live, fraction.option).is_some());
        let option = match self.settings.rule {
            Rule::Dive => fractions::nearest(&fractions, &mut self.random),
            _ => self.fractions.choose(residue, &mut filters.relaxation, fractions),
        }?;
        let live = residue.view().live;
        Some(live[find(live, option)?])
    }
}
