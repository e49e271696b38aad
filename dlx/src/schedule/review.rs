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
}

pub(super) struct Review {
    /// The effort at which the next one is due.
    pub due: u64,
    contest: Option<Box<Contest>>,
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
        let due = if Q::KIND == Kind::Count || has_costs { 0 } else { plan.tuning.plain_effort };
        (Self { due, contest: None }, Method { strategy, ..Method::default() })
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

        // The memo and independent parts.
        let memo = context.memo(shares.memo);
        let multiplies = question.multiplies() && tuning.allows(Technique::Parts);

        // A sweep or a tree decomposition, which are of use only with the memo.
        if memo.is_some() {
            context.structure.analyse(&plan, effort, shares.has_room_to_reason);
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
            branching.rule = if policies.steps_only { Rule::FewestWays } else { Rule::Fractions };
            policies.matching = Policy::WhileItPays;
            policies.relaxation =
                if shares.has_room_to_reason { Policy::Always } else { Policy::Never };
        } else {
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
        let contest = self.contest.get_or_insert_default();
        contest.observe(standing);
        let is_plain = !starts_again
            && !method.strategy.branching.rule.is_narrow()
            && standing.memo_gain < tuning.memo_dominates;
        if is_plain
            && effort >= tuning.probes_wait
            && shares.has_spares
            && tuning.allows(Technique::Probes)
        {
            let hold = if wants.costs { Contest::hold_with_costs } else { Contest::hold };
            match hold(contest, context, &method.strategy, standing)? {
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
        self.due = (2 * effort).max(tuning.slice);
        // A young search loses little by it, and keeps its work in one piece.
        starts_again |= is_new && effort < tuning.probes_wait;
        starts_again &= standing.may_start_again;
        if starts_again {
            contest.restart(effort);
        }
        Ok(Some(Change { method, plan: new_plan, is_new, starts_again }))
    }
}
