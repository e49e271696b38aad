//! Filters: propagators that look at a whole residue, and rule out options or refute it.
//!
//! There are three, which run in this order, the cheapest first:
//!
//! - `matching`: Régin's filter, where the covers are the perfect matchings of a graph;
//! - `blocked`: removes options that would leave some item with none;
//! - `relaxation`: LP and Lagrangian bounds, with reduced-cost fixing.
//!
//! No filter is needed for a right answer, and each costs far more than a plain node. So a
//! [`Policy`] decides for each filter at which nodes it runs.

mod blocked;
mod interface;
mod matching;
mod relaxation;

pub(crate) use interface::{Advice, FilterRequest};
pub(crate) use matching::{EDGE_EFFORT, Matched, match_whole};
pub(crate) use relaxation::{
    Fraction, Limit, Relaxation, Simplex, Status, Variable, WarmStart, refuting_duals,
};

use crate::credit::Credit;
use crate::kernel::{Residue, Verdict};
use crate::problem::OptionId;
use blocked::BlockedFilter;
use interface::{Filter, Finding};
use matching::MatchingFilter;

/// The policy for the filter of blocked options where it is expected to pay.
pub(crate) const KEEN: Policy = Policy::Above(2);

/// The policy for that filter where it has been found not to pay.
pub(crate) const SPARING: Policy = Policy::Above(32);

/// When a filter runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Never,
    /// While it saves more effort than it spends, and otherwise on a small share of the effort.
    WhileItPays,
    /// As `WhileItPays`, and always at the first node of a subproblem.
    AtRoot,
    /// At the first node of a subproblem, and wherever the subtree is forecast to take this many
    /// times the effort of a run. That adapts by itself: where the filter matters, the subtrees
    /// without it are large, so it runs deeper in the tree.
    Above(u16),
    Always,
}

/// The policy of each filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Policies {
    pub matching: Policy,
    pub blocked: Policy,
    pub relaxation: Policy,
    /// Whether the relaxation uses subgradient steps only, and never the simplex.
    pub is_lagrangian: bool,
}

impl Policies {
    pub const NONE: Self = Self::all(Policy::Never);

    pub const fn all(policy: Policy) -> Self {
        Self { matching: policy, blocked: policy, relaxation: policy, is_lagrangian: false }
    }
}

impl Default for Policies {
    fn default() -> Self {
        Self { matching: Policy::AtRoot, ..Self::NONE }
    }
}

/// The filters have paused, and must be applied to the same residue again.
pub(crate) struct Unfinished;

/// The filters of one search, with the accounts that decide when each is due.
#[derive(Default)]
pub(crate) struct Filters {
    matching: MatchingFilter,
    blocked: BlockedFilter,
    pub relaxation: Relaxation,
    pub advice: Advice,
    policies: Policies,
    credits: [Credit; 3],
    /// Before this effort, no filter is due below the root.
    next_due: u64,
    /// No filter is due at a node whose subtree is forecast to take less effort than this.
    least_ahead: f32,
}

impl Filters {
    /// With a seed, the matching filter offers a random cover and not always the same one.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.matching.seed = seed;
    }

    /// Forgets what earlier searches spent and learnt. `now` is the current effort.
    pub fn reset(&mut self, now: u64) {
        self.credits = [Credit::new(now, 0); 3];
        self.advice.guide.clear();
        self.blocked = BlockedFilter::default();
        self.relaxation.forget();
    }

    pub fn set_policies(&mut self, residue: &Residue<'_>, mut policies: Policies) {
        if !residue.plan.has_pairs {
            policies.matching = Policy::Never;
        }
        self.policies = policies;
        self.relaxation.is_lagrangian = policies.is_lagrangian;
        self.schedule(residue);
    }

    fn policy_list(&self) -> [Policy; 3] {
        [self.policies.matching, self.policies.blocked, self.policies.relaxation]
    }

    /// Updates the two limits that [`Self::may_be_due`] tests.
    fn schedule(&mut self, residue: &Residue<'_>) {
        let policies = self.policy_list();
        let filters: [&dyn Filter; 3] = [&self.matching, &self.blocked, &self.relaxation];
        let due = (0..filters.len()).map(|place| match policies[place] {
            Policy::Never => u64::MAX,
            Policy::WhileItPays | Policy::AtRoot => {
                self.credits[place].due(filters[place].share(&residue.plan.tuning))
            }
            Policy::Above(_) | Policy::Always => 0,
        });
        self.next_due = due.min().unwrap_or(u64::MAX);
        let is_constant = policies.contains(&Policy::Always) || policies.contains(&KEEN);
        self.least_ahead = if is_constant { 0.0 } else { residue.plan.tuning.filter_least_ahead };
    }

    /// Whether the simplex runs at every node that is worth it.
    pub fn has_simplex(&self) -> bool {
        self.policies.relaxation == Policy::Always && !self.policies.is_lagrangian
    }

    /// A quick test that spares most nodes the call of [`Self::apply`].
    #[inline(always)]
    pub fn may_be_due(&self, effort: u64, depth: usize, ahead: f32) -> bool {
        (effort >= self.next_due && ahead >= self.least_ahead)
            || (depth == 1 && self.policies != Policies::NONE)
    }

    /// Runs the filters that are due, the cheapest first.
    ///
    /// After each run, `heed` gets the number of options that were taken before the run, and the
    /// filter's advice. It returns false if the node need not be searched any more.
    #[inline(never)]
    pub fn apply(
        &mut self,
        residue: &mut Residue<'_>,
        mut request: FilterRequest,
        mut heed: impl FnMut(&mut Residue<'_>, usize, &mut Advice) -> bool,
    ) -> Result<Verdict, Unfinished> {
        let policies = self.policy_list();
        let Self { matching, blocked, relaxation, advice, credits, .. } = self;
        let filters: [&mut dyn Filter; 3] = [matching, blocked, relaxation];
        let mut verdict = Ok(Verdict::Open);
        advice.is_exact = false;
        for ((filter, policy), credit) in filters.into_iter().zip(policies).zip(credits) {
            let began = residue.effort();
            let taken = residue.taken().len();
            request.allowance = None;
            if !is_due(filter, residue, &mut request, policy, credit) {
                continue;
            }
            advice.lower_bound = 0;
            advice.cover = None;
            let mut finding = filter.run(residue, &request, advice);
            if !heed(residue, taken, advice) {
                finding = Finding::Refuted;
            }
            verdict = match finding {
                Finding::Nothing => Ok(Verdict::Open),
                Finding::Narrowed => Ok(residue.examine()),
                Finding::Refuted => Ok(Verdict::Dead),
                Finding::Unfinished => Err(Unfinished),
            };
            let is_dead = matches!(verdict, Ok(Verdict::Dead));
            let saved = if is_dead && request.ahead.is_finite() { request.ahead as u64 } else { 0 };
            residue.note_saving(filter.technique(), saved);
            if request.allowance.is_some() {
                // The forecast is an average over all subtrees. One that has no solution at all is
                // usually smaller than that, so refuting it earns less.
                let gained = if request.cutoff.is_some() { 2 * saved } else { saved / 2 };
                credit.pay(residue.effort() - began, gained);
            }
            if !matches!(verdict, Ok(Verdict::Open)) {
                break;
            }
            let spent = residue.plan.matrix.total_cost(&residue.taken()[taken..]);
            request.cutoff = request.cutoff.map(|cutoff| cutoff.saturating_sub(spent.into()));
        }
        self.schedule(residue);
        verdict
    }

    /// Lower bounds on the cost of a whole solution with the option and without it, if the
    /// relaxation has bounded this node.
    pub fn lower_bounds_of(&self, option: OptionId) -> Option<(u64, u64)> {
        self.relaxation.lower_bounds_of(option)
    }
}

/// Whether the filter should run now. If so, sets the request's allowance.
fn is_due(
    filter: &dyn Filter,
    residue: &Residue<'_>,
    request: &mut FilterRequest,
    policy: Policy,
    credit: &Credit,
) -> bool {
    let tuning = &residue.plan.tuning;
    let is_wanted = policy != Policy::Never && tuning.allows(filter.technique());
    let Some(run_effort) = filter.expected_effort(residue).filter(|_| is_wanted) else {
        return false;
    };
    let runs_at_root = policy != Policy::WhileItPays;
    if policy == Policy::Always || (runs_at_root && request.depth == 1) {
        return true;
    } else if let Policy::Above(runs) = policy {
        return request.ahead >= f32::from(runs) * run_effort as f32;
    }
    let allowance = credit.allowance(residue.effort(), filter.share(tuning));
    request.allowance = Some(allowance.min(tuning.longest_pause));
    let worth = tuning.filter_worth * run_effort as f32;
    allowance >= run_effort && request.ahead >= worth && request.ahead.is_finite()
}
