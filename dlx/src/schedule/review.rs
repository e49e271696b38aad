//! The review: the one place that picks a search's method.
//!
//! A search starts in the cheapest way. Each time its effort has doubled, it is reviewed, and may
//! spend a share of that effort on finding a better method. If there is one, the search starts again
//! by it, which loses only what was spent so far.

use super::contest::{Contest, Decision, Standing};
use super::context::Context;
use super::memory::Shares;
use super::round::Method;
use crate::branching::{Branching, Order, Rule};
use crate::filter::{Policies, Policy};
use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::question::{Kind, Memory, Question};
use crate::search::Strategy;
use crate::tuning::Technique;
use std::mem::discriminant;
use std::sync::Arc;

pub(super) struct Change {
    pub method: Method,
    /// The plan to use from now on, if it is another.
    pub plan: Option<Arc<Plan>>,
    /// Whether the main search is affected, and whether so much that it should start again.
    pub is_new: bool,
    pub starts_again: bool,
    /// If it is time to look for symmetry, the effort that this may take.
    pub symmetry_budget: Option<u64>,
    /// How many times its effort so far the search seems to have left.
    pub times_left: f64,
}

pub(super) struct Review {
    /// The effort at which the next one is due.
    pub due: u64,
    contest: Option<Box<Contest>>,
    /// A budget with which a look for symmetry is known to find nothing new.
    pub vain_symmetry_budget: Option<u64>,
}

impl Review {
    /// The first method, which has nothing that takes time to set up.
    pub fn new<Q: Question>(plan: &Plan, question: &Q) -> (Self, Method) {
        let has_costs = question.wants().costs;
        let order = Order { is_guided: Q::KIND != Kind::Count, ..Order::default() };
        let strategy = Strategy {
            branching: Branching { order, ..Branching::default() },
            ..Strategy::default()
        };
        let (tuning, entries) = (&plan.tuning, plan.matrix.entries.len() as u64);
        let plain_effort = tuning.plain_effort.max(tuning.plain_effort_an_entry * entries);
        let due = if Q::KIND == Kind::Count || has_costs { 0 } else { plain_effort };
        (
            Self { due, contest: None, vain_symmetry_budget: None },
            Method { strategy, ..Method::default() },
        )
    }

    /// `None` if it was stopped. It then goes on from there when it is held again.
    pub fn hold<Q: Question>(
        &mut self,
        (context, shares): (&mut Context, Shares),
        question: &Q,
        old: &Method,
        standing: Standing<'_>,
    ) -> Result<Option<Change>, SearchError> {
        let plan = Arc::clone(&context.setup.plan);
        let (tuning, wants, effort) = (&plan.tuning, question.wants(), standing.effort);
        let mut method = old.clone();
        let contest = self.contest.get_or_insert_default();
        contest.observe(standing);
        let times_left = contest.left / effort.max(1) as f64;

        // The memo and independent parts.
        let memo = context.memo(shares.memo);
        let multiplies = question.multiplies() && tuning.allows(Technique::Parts);

        // A sweep or a tree decomposition, which are of use only with the memo.
        if memo.is_some() {
            context.structure.analyse(&plan, (effort, times_left), shares.has_room_to_reason);
        }
        let narrow_rule = |kind, wants| {
            context.structure.narrow_rule(&plan, (kind, wants), effort).filter(|_| memo.is_some())
        };
        let own_rule = narrow_rule(if multiplies { Q::KIND } else { Kind::List }, wants);
        let own_rule = own_rule.filter(|_| Q::KIND == Kind::List || question.multiplies());
        method.narrow_rule = narrow_rule(Kind::Choose, Default::default());
        let is_swept = |rule: &Option<Rule>| matches!(rule, Some(Rule::Sweep));
        let wants_order =
            Q::KIND == Kind::Count || is_swept(&own_rule) || is_swept(&method.narrow_rule);
        let new_plan = context
            .structure
            .swept_plan()
            .filter(|it| wants_order && !Arc::ptr_eq(it, &plan))
            .cloned();

        // The rule, and the filters that go with it.
        let Strategy { branching, policies } = &mut method.strategy;
        let reasons = if shares.has_room_to_reason { Policy::WhileItPays } else { Policy::Never };
        if let Some(rule) = own_rule {
            (branching.rule, *policies) = (rule, Policies::default());
        } else if wants.costs {
            // Where options are short and items are covered once, a node is cheap, and many nodes
            // with rough prices beat a few with exact ones.
            let suits_steps = !plan.bounded
                && plan.mean_length <= tuning.steps_length
                && tuning.allows(Technique::Subgradient);
            policies.steps_only = if effort == 0 {
                suits_steps
            } else {
                policies.steps_only && !contest.steps_are_failing(tuning, standing)
            };
            branching.rule = if policies.steps_only { Rule::FewestWays } else { Rule::Fractions };
            policies.matching = Policy::WhileItPays;
            policies.relaxation =
                if shares.has_room_to_reason { Policy::Always } else { Policy::Never };
        } else if policies.relaxation != Policy::AtRoot {
            policies.relaxation = reasons;
        }
        branching.seeks_parts = multiplies && !matches!(branching.rule, Rule::Separators(_));
        method.memory = memo.map(|(memo, subsets)| {
            Memory { memo, subsets, is_narrow: false, follows_tree: false }
                .suited_to(&branching.rule)
        });
        let rule_of = |method: &Method| discriminant(&method.strategy.branching.rule);
        let mut starts_again = new_plan.is_some() || rule_of(&method) != rule_of(old);

        // Any other search that has shown itself long tries the other strategies by probes.
        let mut is_new =
            starts_again || method.memory.is_some() != old.memory.is_some() || effort == 0;
        let is_plain = !starts_again && !wants.costs && !method.strategy.branching.rule.is_narrow();
        if is_plain
            && effort >= tuning.probes_wait
            && shares.has_spares
            && tuning.allows(Technique::Probes)
        {
            match contest.hold(context, &method.strategy, standing)? {
                Decision::Stopped => return Ok(None),
                Decision::Stay => {}
                Decision::Change { strategy, starts_again: again } => {
                    (method.strategy, starts_again, is_new) = (strategy, again, true)
                }
            }
        }
        if tuning.filters_always {
            method.strategy.policies = Policies::all(Policy::Always);
        }
        is_new |= method.strategy.policies != old.strategy.policies;
        self.due = (effort + if contest.is_unsettled { effort / 4 } else { effort })
            .max(effort + tuning.slice);
        // A young search loses little by it, and keeps its work in one piece.
        starts_again |= is_new && effort < tuning.probes_wait;
        starts_again &= standing.may_start_again;
        if starts_again {
            contest.restart(effort);
        }

        // Symmetry, unless every solution must be met, or the memo already shares the work.
        let entries = plan.matrix.entries.len();
        let wants_symmetry = question.ignores_mirror_images()
            && !method.strategy.branching.rule.is_narrow()
            && effort >= tuning.symmetry_wait * entries as u64
            && effort >= tuning.spare_wait * Residue::most_bytes(&plan) as u64
            && entries <= tuning.structure_entries
            && effort >= tuning.plain_effort
            && shares.has_room_to_reason
            && times_left >= tuning.symmetry_times_left
            && tuning.allows(Technique::Symmetry);
        let least = tuning.symmetry_least_budget;
        let budget = effort.clamp(least, 5 * tuning.longest_pause.max(least));
        // A look that was in vain is repeated only with more effort, and as a probe would be.
        let is_affordable = budget as f64 <= tuning.probes_share * (effort as f64 + contest.left);
        let is_due = self.vain_symmetry_budget.is_none_or(|last| budget > last && is_affordable);
        let symmetry_budget = (wants_symmetry && is_due).then_some(budget);
        Ok(Some(Change {
            method,
            plan: new_plan,
            is_new,
            starts_again,
            symmetry_budget,
            times_left,
        }))
    }
}
