//! Filters: each looks at a residue, and rules out options or refutes it.

mod blocked;
mod interface;
mod matching;
mod relaxation;

pub(crate) use interface::{Advice, Request};
pub(crate) use matching::{EDGE_EFFORT, Matched, match_whole};
pub(crate) use relaxation::{Fraction, Relaxation, WarmStart, refuting_prices};

use crate::kernel::{Residue, Verdict};
use crate::problem::OptionId;
use blocked::BlockedFilter;
use interface::{Filter, Finding};
use matching::MatchingFilter;

/// When a filter runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Never,
    /// While what it saves exceeds what it spends, and on a small share of the effort besides.
    WhileItPays,
    /// That, and at the first node of a subproblem.
    AtRoot,
    /// At the first node of a subproblem, and wherever the subtree should take at least this effort.
    Above(u64),
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Policies {
    pub matching: Policy,
    pub blocked: Policy,
    pub relaxation: Policy,
    /// Whether the relaxation runs the simplex only where it has no prices to start from.
    pub steps_only: bool,
}

impl Policies {
    pub const NONE: Self = Self::all(Policy::Never);

    pub const fn all(policy: Policy) -> Self {
        Self { matching: policy, blocked: policy, relaxation: policy, steps_only: false }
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
    /// For each filter, the effort at which the search has earned all that the filter has spent.
    paid_until: [u64; 3],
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
        self.paid_until = [now; 3];
        self.advice.guide.clear();
        self.relaxation.forget();
    }

    pub fn set_policies(&mut self, residue: &Residue<'_>, mut policies: Policies) {
        if !residue.plan.has_pairs {
            policies.matching = Policy::Never;
        }
        self.policies = policies;
        self.schedule(residue);
    }

    fn policy_list(&self) -> [Policy; 3] {
        [self.policies.matching, self.policies.blocked, self.policies.relaxation]
    }

    fn schedule(&mut self, residue: &Residue<'_>) {
        let policies = self.policy_list();
        let due = policies.iter().zip(self.paid_until).map(|(policy, paid_until)| match policy {
            Policy::Never => u64::MAX,
            Policy::WhileItPays | Policy::AtRoot => paid_until,
            Policy::Above(_) | Policy::Always => 0,
        });
        self.next_due = due.min().unwrap_or(u64::MAX);
        let is_constant = policies.contains(&Policy::Always);
        self.least_ahead = if is_constant { 0.0 } else { residue.plan.tuning.filter_least_ahead };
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
        let (policies, allowance) = (self.policy_list(), request.allowance);
        request.steps_only = self.policies.steps_only;
        let Self { matching, blocked, relaxation, advice, paid_until, .. } = self;
        let filters: [&mut dyn Filter; 3] = [matching, blocked, relaxation];
        let mut verdict = Ok(Verdict::Open);
        advice.is_exact = false;
        for ((filter, policy), paid_until) in filters.into_iter().zip(policies).zip(paid_until) {
            let (began, taken) = (residue.effort(), residue.taken().len());
            request.allowance = allowance;
            if !is_due(filter, residue, &mut request, (policy, *paid_until)) {
                continue;
            }
            (advice.floor, advice.cover) = (0, None);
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
                *paid_until = settle_up(residue, *paid_until, residue.effort() - began, saved);
            }
            if !matches!(verdict, Ok(Verdict::Open)) {
                break;
            }
            let spent = residue.plan.matrix.total_cost(&residue.taken()[taken..]);
            request.bar = request.bar.map(|bar| bar.saturating_sub(spent.into()));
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
    (policy, paid_until): (Policy, u64),
) -> bool {
    let tuning = &residue.plan.tuning;
    let is_wanted = policy != Policy::Never && tuning.allows(filter.technique());
    let Some(price) = filter.price(residue).filter(|_| is_wanted) else { return false };
    if policy == Policy::Always || policy != Policy::WhileItPays && request.depth == 1 {
        return true;
    } else if let Policy::Above(effort) = policy {
        return request.ahead.is_finite() && request.ahead >= effort as f32;
    }
    let credit = residue.effort().saturating_sub(paid_until) / tuning.filter_wait;
    request.allowance = Some(credit.min(tuning.longest_pause));
    let worth = tuning.filter_worth * price as f32;
    credit >= price && request.ahead >= worth && request.ahead.is_finite()
}

/// The search earns a filter one unit of effort for every `filter_wait` of its own, and each unit
/// that the filter saves earns it more. Returns when the search will have paid for this run.
fn settle_up(residue: &Residue<'_>, paid_until: u64, spent: u64, saved: u64) -> u64 {
    let tuning = &residue.plan.tuning;
    // One lucky run must not pay for very many that find nothing.
    let reward = (2 * saved).min(16 * spent);
    (paid_until + spent * tuning.filter_wait).saturating_sub(reward * tuning.filter_wait)
}
