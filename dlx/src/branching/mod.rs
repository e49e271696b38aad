//! Branching: how a node is divided, and in which order its ways are tried.

mod classes;
mod decomposition;
mod dom_wdeg;
mod fork;
mod fractions;
mod parts;
mod rule;
mod separators;
pub(crate) mod sweep;
pub(crate) mod symmetry;

pub(crate) use classes::weights_of_classes;
pub(crate) use decomposition::Decomposition;
pub(crate) use fork::{Fork, Lists};
pub(crate) use rule::{Branching, Order, Rule};

use crate::credit::Credit;
use crate::filter::Filters;
use crate::kernel::{Candidate, Residue, Selection, Verdict};
use crate::plan::Plan;
use crate::tuning::Technique;
use dom_wdeg::Weights;
use fractions::Fractions;
use parts::PartFinder;
use separators::Separators;
use std::sync::atomic::Ordering::Relaxed;

/// The effort of listing one option of the item to branch on.
const LISTING_EFFORT: u64 = 3;

/// So many looks at dilemmas may block nothing before they have to pay.
const FREE_DILEMMA_LOOKS: u64 = 40;

pub(crate) struct Brancher {
    settings: Branching,
    /// Whether the order of the ways may differ from that of the options.
    is_ordered: bool,
    /// Whether the rule keeps an eye on failures, to see if weights pay.
    is_watching: bool,
    /// In looks, and not in effort, which would depend on how earlier searches have packed.
    dilemma_credit: Credit,
    random: fastrand::Rng,
    weights: Weights,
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
            weights: Weights::default(),
            parts: PartFinder::default(),
            separators: Separators::default(),
            fractions: Fractions::default(),
        };
        brancher.reset(residue);
        brancher
    }

    /// Forgets all, so that one puzzle's search does not depend on the puzzle before.
    pub fn reset(&mut self, residue: &Residue<'_>) {
        self.weights.reset(residue.plan.matrix.item_count());
        self.parts.reset(residue);
        let looks =
            if residue.plan.tuning.allows(Technique::Dilemmas) { FREE_DILEMMA_LOOKS } else { 0 };
        self.dilemma_credit = Credit::new(0, looks);
        self.fractions = Fractions::default();
        self.random.seed(0);
    }

    pub fn set(&mut self, plan: &Plan, settings: &Branching) {
        let Order { is_guided, is_shuffled, seed, ref appearances } = settings.order;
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

    /// Nodes on one layer are expected to have subtrees of about one size.
    #[inline(always)]
    pub fn layer(&self, residue: &Residue<'_>) -> usize {
        match self.settings.rule {
            Rule::Separators(_) => residue.live_count(),
            // Reduced costs rule out more, the less room there is below the cutoff.
            Rule::Fractions | Rule::Dive => ((residue.live_count() as f32).log2() * 4.0) as usize,
            _ => residue.taken().len(),
        }
    }

    /// Notes a node, whose options are those taken from the place `first` on.
    #[inline(always)]
    pub fn observe(&mut self, residue: &mut Residue<'_>, first: usize, failed: bool) {
        if self.is_watching {
            self.weights.observe(residue, residue.taken().len() - first, failed);
            if failed && self.weights.seem_to_pay {
                self.weights.blame_chain(residue, first);
            }
        } else if failed {
            match self.settings.rule {
                Rule::ChainDomWdeg => self.weights.blame_chain(residue, first),
                Rule::DomWdeg => self.weights.blame_starved(residue),
                _ => {}
            }
        }
    }

    /// Whether the residue has dilemmas that are worth a look, as they are where chains are long.
    #[inline(always)]
    pub fn heeds_dilemmas(&self, residue: &Residue<'_>) -> bool {
        let has_chains = match self.settings.rule {
            Rule::Adaptive => self.is_watching && self.weights.seem_to_pay,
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

    /// Splits the residue into independent parts, if a look for them is due and finds any.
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

    /// Divides an open residue that has just been examined, and appends what the fork lists.
    #[inline(always)]
    pub fn branch(
        &mut self,
        residue: &mut Residue<'_>,
        filters: &mut Filters,
        lists: &mut Lists,
    ) -> Fork {
        let has_weights = self.is_watching && self.weights.seem_to_pay && !self.weights.are_equal();
        let selection = match &self.settings.rule {
            _ if self.heeds_dilemmas(residue) => residue.select_dilemma(&self.weights.weights),
            // Without multiplicities, so many items tie for the fewest ways that no others are needed.
            _ if has_weights => {
                residue.select_heaviest(&self.weights.weights, residue.plan.bounded.into())
            }
            Rule::Adaptive | Rule::MinimumRemaining => residue.select_fewest(),
            Rule::Sweep => residue.select_first(),
            // An item with more ways than this seldom has the weight to make up for them.
            Rule::ChainDomWdeg => {
                residue.select_heaviest(&self.weights.weights, residue.plan.tuning.chain_spread)
            }
            Rule::DomWdeg => residue.select_heaviest(&self.weights.weights, 1 << 18),
            Rule::FixedWeights(weights) => residue.select_heaviest(weights, 1 << 18),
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
        // An item that takes many options has a frame for each, so a frame lists only a few, and
        // its last way comes back for the rest.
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

    #[inline(never)]
    fn arrange(&mut self, candidates: &mut [Candidate], guide: &[f32]) {
        let Order { is_guided, is_shuffled, ref appearances, .. } = self.settings.order;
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

    /// The fraction to branch on, if the relaxation left any that is still live.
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
