//! Filters: each looks at a residue, and rules out options or refutes it.

mod blocked;
mod interface;
mod matching;
mod relaxation;

pub(crate) use interface::{Advice, Request};
pub(crate) use matching::{EDGE_EFFORT, Matched, match_whole};
pub(crate) use relaxation::{Fraction, Relaxation, WarmStart, refuting_duals};

use crate::credit::Credit;
use crate::kernel::{Residue, Verdict};
use crate::problem::OptionId;
use blocked::BlockedFilter;
use interface::{Filter, Finding};
use matching::MatchingFilter;

/// The filter of blocked options where it is thought to pay, and where it has been found not to.
pub(crate) const KEEN: Policy = Policy::Above(2);
pub(crate) const SPARING: Policy = Policy::Above(32);

/// When a filter runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Never,
    /// While what it saves exceeds what it spends, and on a small share of the effort besides.
    WhileItPays,
    /// That, and at the first node of a subproblem.
    AtRoot,
    /// At the first node of a subproblem, and wherever the subtree should take so many times a run's
    /// effort. A filter that matters makes the subtrees without it large, and so reaches further down.
    Above(u16),
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Policies {
    pub matching: Policy,
    pub blocked: Policy,
    pub relaxation: Policy,
    /// Whether the relaxation does without the simplex, and improves its prices by cheap steps.
    pub is_rough: bool,
}

impl Policies {
    pub const NONE: Self = Self::all(Policy::Never);

    pub const fn all(policy: Policy) -> Self {
        Self { matching: policy, blocked: policy, relaxation: policy, is_rough: false }
    }
}

impl Default for Policies {
    fn default() -> Self {
        Self { matching: Policy::AtRoot, ..Self::NONE }
    }
}

/// The filters have paused, and must be applied to the same residue again.
pub(crate) struct Unfinished;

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
    /// The least subtree for which a filter can be due.
    least_ahead: f32,
}

impl Filters {
    /// With a seed, the covers that filters offer differ from one seed to the next.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.matching.seed = seed;
    }

    /// Forgets what earlier searches spent and learnt. The effort is `now`.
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
        self.relaxation.is_rough = policies.is_rough;
        self.schedule(residue);
    }

    fn policy_list(&self) -> [Policy; 3] {
        [self.policies.matching, self.policies.blocked, self.policies.relaxation]
    }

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
        self.policies.relaxation == Policy::Always && !self.policies.is_rough
    }

    /// A quick test that spares most nodes the call of [`Self::apply`].
    #[inline(always)]
    pub fn may_be_due(&self, effort: u64, depth: usize, ahead: f32) -> bool {
        effort >= self.next_due && ahead >= self.least_ahead
            || depth == 1 && self.policies != Policies::NONE
    }

    /// Runs the filters that are due, the cheapest first. After each, `heed` gets the number of options
    /// that were taken before it and its advice, and says whether the node still matters.
    #[inline(never)]
    pub fn apply(
        &mut self,
        residue: &mut Residue<'_>,
        mut request: Request,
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
                // A residue that has no solution is mostly smaller than the forecast, which is of all.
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

    /// The floors of the residue with the option and without it, if its prices were just evaluated.
    /// They count the options that have been taken too.
    pub fn floors_of(&self, option: OptionId) -> Option<(u64, u64)> {
        self.relaxation.floors_of(option)
    }
}

/// Whether the filter should run now. If so, sets the request's allowance.
fn is_due(
    filter: &dyn Filter,
    residue: &Residue<'_>,
    request: &mut Request,
    policy: Policy,
    credit: &Credit,
) -> bool {
    let tuning = &residue.plan.tuning;
    let is_wanted = policy != Policy::Never && tuning.allows(filter.technique());
    let Some(price) = filter.price(residue).filter(|_| is_wanted) else { return false };
    if policy == Policy::Always || policy != Policy::WhileItPays && request.depth == 1 {
        return true;
    } else if let Policy::Above(runs) = policy {
        return request.ahead >= f32::from(runs) * price as f32;
    }
    let allowance = credit.allowance(residue.effort(), filter.share(tuning));
    request.allowance = Some(allowance.min(tuning.longest_pause));
    let worth = tuning.filter_worth * price as f32;
    allowance >= price && request.ahead >= worth && request.ahead.is_finite()
}
