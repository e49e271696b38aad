//! Choosing the strategy of a long search by probes.

use super::context::Context;
use super::pace::Pace;
use super::probes::{Bench, Race, Survey};
use crate::branching::{Rule, weights_of_classes};
use crate::filter::{Policies, Policy};
use crate::outcome::SearchError;
use crate::path::Path;
use crate::search::Strategy;
use crate::tuning::{Technique, Tuning};
use std::mem::discriminant;

/// How the search stands.
#[derive(Clone, Copy)]
pub(super) struct Standing<'s> {
    /// The effort of the busiest thread.
    pub effort: u64,
    pub share_done: f64,
    /// How many times as long the search would have taken without the memo.
    pub memo_gain: f64,
    /// If costs matter, the share of the cheapest known cost by which the lower bound is below it.
    pub gap: Option<f64>,
    /// A listing cannot take back what it has delivered.
    pub may_start_again: bool,
    pub root: &'s Path,
}

pub(super) enum Decision {
    /// A limit came first. The contest goes on when it is held again.
    Stopped,
    Stay,
    Change {
        strategy: Strategy,
        starts_again: bool,
    },
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    Survey(Survey),
    Race(Race),
}

#[derive(Default)]
pub(super) struct Contest {
    stage: Stage,
    pace: Pace,
    /// The effort that the search seems to have left.
    pub left: f64,
    /// What the probes have taken, and what the races of this review may take.
    spent: u64,
    budget: u64,
    /// The effort before which no classes of items are surveyed, and no race is run.
    next_survey: u64,
    next_race: u64,
    has_looked_at_root: bool,
    has_relaxed_root: bool,
    /// Whether the last race had a new winner or none, so that the next should come soon.
    pub is_unsettled: bool,
}

impl Contest {
    /// Notes that the search has started again.
    pub fn restart(&mut self, effort: u64) {
        self.pace = Pace::starting_at(effort);
    }

    /// Notes how far the search has come. It must be told at every review, held or not.
    pub fn observe(&mut self, standing: Standing<'_>) {
        if let Stage::Idle = self.stage {
            self.is_unsettled = false;
            // A search that takes the least floor first gets through its tree in no useful order.
            let done = standing.gap.map_or(standing.share_done, |gap| 1.0 - gap);
            self.left = self.pace.effort_left(standing.effort, done);
        }
    }

    /// Runs the stage that has begun to its end, and returns it. `None` if it is stopped.
    fn finish_stage(&mut self, context: &mut Context) -> Result<Option<Stage>, SearchError> {
        let bench = Bench {
            engine: &mut context.workers[0].spare,
            setup: &context.setup,
            limits: &context.limits,
        };
        let is_done = match &mut self.stage {
            Stage::Idle => true,
            Stage::Survey(survey) => survey.go_on(bench)?,
            Stage::Race(race) => race.go_on(bench)?,
        };
        Ok(is_done.then(|| std::mem::take(&mut self.stage)))
    }

    /// Costs must not matter, since the probes know nothing of them.
    pub fn hold(
        &mut self,
        context: &mut Context,
        current: &Strategy,
        standing: Standing<'_>,
    ) -> Result<Decision, SearchError> {
        let (tuning, effort) = (context.setup.plan.tuning, standing.effort);
        if let Stage::Idle = self.stage {
            let share = tuning.probes_share * (effort as f64 + self.left);
            self.budget =
                (share.min(tuning.probes_lead * effort as f64) as u64).saturating_sub(self.spent);
            if let Some(strategy) = self.look_for_blocked(context, current, standing)? {
                return Ok(Decision::Change { strategy, starts_again: true });
            }
            if let Some(strategy) = self.relax_root(context, current, standing)? {
                return Ok(Decision::Change { strategy, starts_again: true });
            }
            self.begin_survey(context, current, standing);
        }
        let starts_again = self.left > tuning.restart_gain * effort as f64;
        let mut winner = None;
        loop {
            match self.finish_stage(context)? {
                None => return Ok(Decision::Stopped),
                Some(Stage::Idle) => {}
                Some(Stage::Survey(Survey { mut strategies, efforts, .. })) => {
                    if let Some(best) =
                        quickest(&efforts, tuning.survey_margin * standing.memo_gain)
                    {
                        return Ok(Decision::Change {
                            strategy: strategies.swap_remove(best),
                            starts_again: true,
                        });
                    }
                }
                Some(Stage::Race(Race { mut strategies, mut efforts, spent, .. })) => {
                    self.spent += spent;
                    let blocks = |it: &Strategy| it.policies.blocked == Policy::Always;
                    for (strategy, effort) in strategies.iter().zip(&mut efforts) {
                        if blocks(current) && !blocks(strategy) {
                            *effort *= tuning.unblocking_margin;
                        }
                    }
                    let best = quickest(&efforts, tuning.race_margin * standing.memo_gain);
                    winner = best.map(|best| strategies.swap_remove(best));
                    // A strategy that has held its own is left in peace for a while.
                    let is_settled = winner.is_none() && efforts[0].is_finite();
                    self.next_race =
                        1 + if is_settled { tuning.race_peace * effort } else { effort };
                    self.is_unsettled = !is_settled;
                }
            }
            if !self.begin_race(context, current, effort) {
                return Ok(winner.map_or(Decision::Stay, |strategy| Decision::Change {
                    strategy,
                    starts_again,
                }));
            }
        }
    }

    /// Where many options are blocked at the root, they are likely to be further down too. A race
    /// would not show that, since it is the top of the tree that gains most.
    fn look_for_blocked(
        &mut self,
        context: &mut Context,
        current: &Strategy,
        standing: Standing<'_>,
    ) -> Result<Option<Strategy>, SearchError> {
        let tuning = context.setup.plan.tuning;
        // With multiplicities, a blocked option is rarely all that is wrong, so a race decides.
        if self.has_looked_at_root
            || context.setup.plan.bounded
            || !tuning.allows(Technique::Blocked)
            || self.left < tuning.restart_gain * standing.effort as f64
            || !standing.may_start_again
        {
            return Ok(None);
        }
        self.has_looked_at_root = true;
        let policies = Policies { blocked: Policy::Always, ..Policies::NONE };
        let subject = (standing.root, policies, Some(standing.effort / 2));
        let share = context.examine(subject, |residue, _, _| {
            residue.filtered().len() as f64 / residue.plan.usable_count as f64
        })?;
        let mut strategy = current.clone();
        strategy.policies.blocked = Policy::Always;
        Ok((share.unwrap_or(1.0) >= tuning.blocked_share).then_some(strategy))
    }

    /// Gives the root's linear relaxation as much effort as the search has had, until it has once
    /// come to an end. If it refutes the root, the strategy that is returned does so too.
    fn relax_root(
        &mut self,
        context: &mut Context,
        current: &Strategy,
        standing: Standing<'_>,
    ) -> Result<Option<Strategy>, SearchError> {
        let tuning = &context.setup.plan.tuning;
        let allowance = standing.effort.min(tuning.longest_root_look);
        if self.has_relaxed_root
            || self.left < tuning.root_look_gain * standing.effort as f64
            || !standing.may_start_again
            || current.policies.relaxation == Policy::Never
        {
            return Ok(None);
        }
        let policies = Policies { relaxation: Policy::Always, ..Policies::NONE };
        let spent =
            context.examine((standing.root, policies, Some(allowance)), |_, _, spent| spent)?;
        self.has_relaxed_root =
            spent.is_none_or(|it| it < allowance) || allowance < standing.effort;
        let mut strategy = current.clone();
        strategy.policies.relaxation = Policy::AtRoot;
        Ok(spent.is_none().then_some(strategy))
    }

    /// Classes of items can make a difference of many orders, but only to a long search.
    fn begin_survey(&mut self, context: &Context, current: &Strategy, standing: Standing<'_>) {
        let (plan, effort) = (&context.setup.plan, standing.effort);
        let is_long = self.left >= plan.tuning.survey_times_left * effort as f64;
        if !is_long
            || effort < self.next_survey
            || !standing.may_start_again
            || !plan.tuning.allows(Technique::Classes)
        {
            return;
        }
        let rules =
            weights_of_classes(plan).into_iter().map(Rule::FixedWeights).chain([Rule::FewestWays]);
        let mut strategies: Vec<_> = [current.clone()]
            .into_iter()
            .chain(rules.map(|rule| with_rule(current, rule)))
            .collect();
        if !matches!(current.branching.rule, Rule::FixedWeights(_)) {
            strategies.pop();
        }
        self.next_survey = plan.tuning.race_peace * effort;
        if strategies.len() > 1 {
            self.spent += self.budget / 2;
            self.stage =
                Stage::Survey(Survey::new(standing.root.clone(), strategies, self.budget / 2));
        }
    }

    /// Returns whether there is to be a race.
    fn begin_race(&mut self, context: &Context, current: &Strategy, effort: u64) -> bool {
        let strategies = rivals(&context.setup.plan.tuning, current, self.budget);
        let cut_off = self.budget / strategies.len() as u64;
        if effort < self.next_race || cut_off < context.setup.plan.tuning.shortest_race {
            return false;
        }
        let mut engines = context.workers.iter().map(|worker| &worker.main);
        let subtree = engines.find_map(|it| {
            it.peek(|search| Some((search.subtree_of(cut_off / 2)?, search.forecast.clone())))?
        });
        subtree
            .map(|subtree| self.stage = Stage::Race(Race::new(subtree, strategies, 2 * cut_off)))
            .is_some()
    }

    /// Whether a search that bounds by subgradient steps should turn to the simplex for good: if the
    /// relaxation is nearly tight, so that only exact prices can close the gap, or no end is in sight.
    pub fn steps_are_failing(&self, tuning: &Tuning, standing: Standing<'_>) -> bool {
        let is_tight = standing.gap.is_some_and(|gap| gap < tuning.tight_gap)
            && standing.effort < tuning.steps_patience;
        let is_endless = standing.effort >= tuning.steps_patience
            && self.left > tuning.hopeless_factor * standing.effort as f64;
        is_tight || is_endless
    }
}

/// The place of the least effort, if it beats the first by the margin.
fn quickest(efforts: &[f64], margin: f64) -> Option<usize> {
    let beaten = (1..efforts.len()).filter(|&place| efforts[place] * margin < efforts[0]);
    beaten.min_by(|&one, &other| efforts[one].total_cmp(&efforts[other]))
}

fn with_rule(strategy: &Strategy, rule: Rule) -> Strategy {
    let mut strategy = strategy.clone();
    strategy.branching.rule = rule;
    strategy
}

/// The current strategy, and then those that differ from it in one thing. Their race may take the
/// `budget`.
fn rivals(tuning: &Tuning, current: &Strategy, budget: u64) -> Vec<Strategy> {
    let mut other = current.clone();
    // A race says nothing of larger subtrees than its own, so the filter stays on for those. They are
    // few, and gain most from it.
    other.policies.blocked = if current.policies.blocked == Policy::Always {
        Policy::Above(budget / tuning.blocked_reach)
    } else {
        Policy::Always
    };
    let mut rivals = vec![current.clone()];
    rivals.extend(tuning.allows(Technique::Blocked).then_some(other));
    if !matches!(current.branching.rule, Rule::FixedWeights(_)) && tuning.allows(Technique::Weights)
    {
        let rules = [Rule::StarvedWeights, Rule::ChainWeights, Rule::FewestWays].into_iter();
        let others =
            rules.filter(|rule| discriminant(rule) != discriminant(&current.branching.rule));
        rivals.extend(others.map(|rule| with_rule(current, rule)));
    }
    rivals
}
