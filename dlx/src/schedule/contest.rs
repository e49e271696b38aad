//! Choosing the strategy of a long search by probes.

use super::context::Context;
use super::pace::Pace;
use super::probes::{Bench, Race, Survey};
use crate::branching::{Rule, weights_of_classes};
use crate::cost::Bar;
use crate::filter::{Policies, Policy};
use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::search::{Strategy, Subproblem};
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
    /// What a solution must beat, if costs matter and there is one.
    pub bar: Option<Bar>,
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
    left: f64,
    /// What the probes have taken, and what the races of this review may take.
    spent: u64,
    budget: u64,
    /// The effort before which no classes of items are surveyed, and no race is run.
    next_survey: u64,
    next_race: u64,
    has_looked_at_root: bool,
    /// Where costs matter and subgradient steps are in use, the effort at which they are given up.
    steps_end: Option<u64>,
}

impl Contest {
    /// Notes that the search has started again.
    pub fn restart(&mut self, effort: u64) {
        self.pace = Pace::starting_at(effort);
    }

    /// Notes how far the search has come. It must be told at every review, held or not.
    pub fn observe(&mut self, standing: Standing<'_>) {
        if let Stage::Idle = self.stage {
            self.left = self.pace.effort_left(standing.effort, standing.share_done);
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

    /// For a search in which costs do not matter.
    pub fn hold(
        &mut self,
        context: &mut Context,
        current: &Strategy,
        standing: Standing<'_>,
    ) -> Result<Decision, SearchError> {
        let (tuning, effort) = (context.setup.plan.tuning, standing.effort);
        if let Stage::Idle = self.stage {
            if std::env::var("TRACE").is_ok() {
                eprintln!(
                    "effort {effort} left {:e} rule {:?} dc {:?}",
                    self.left,
                    discriminant(&current.branching.rule),
                    current.policies.blocked
                );
            }
            let share = tuning.probes_share * (effort as f64 + self.left);
            self.budget =
                (share.min(tuning.probes_lead * effort as f64) as u64).saturating_sub(self.spent);
            if let Some(strategy) = self.look_for_blocked(context, current, standing)? {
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
                    if std::env::var("TRACE").is_ok() {
                        eprintln!(
                            "  survey {:?}",
                            efforts.iter().map(|it| it.log10()).collect::<Vec<_>>()
                        );
                    }
                    if let Some(best) = quickest(&efforts, tuning.survey_margin) {
                        return Ok(Decision::Change {
                            strategy: strategies.swap_remove(best),
                            starts_again: true,
                        });
                    }
                }
                Some(Stage::Race(Race { mut strategies, efforts, spent, .. })) => {
                    self.spent += spent;
                    if std::env::var("TRACE").is_ok() {
                        eprintln!("  race {efforts:?}");
                    }
                    let best = quickest(&efforts, tuning.race_margin * standing.memo_gain);
                    winner = best.map(|best| strategies.swap_remove(best));
                    // A strategy that has held its own is left in peace for a while.
                    let is_settled = winner.is_none() && efforts[0].is_finite();
                    self.next_race =
                        if is_settled { tuning.race_peace * effort } else { effort + 1 };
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
        let tuning = &context.setup.plan.tuning;
        if self.has_looked_at_root
            || self.left < tuning.restart_gain * standing.effort as f64
            || !standing.may_start_again
        {
            return Ok(None);
        }
        self.has_looked_at_root = true;
        let policies = Policies { blocked: Policy::Always, ..Policies::NONE };
        let share = context.workers[0].spare.with(&context.setup, |arena, search| {
            let look = |residue: &mut Residue<'_>, _, _: &mut _| {
                residue.filtered().len() as f64 / residue.plan.usable_count as f64
            };
            Ok(search.simplify(arena, (standing.root, policies, Some(standing.effort / 2)), look))
        })?;
        let mut strategy = current.clone();
        strategy.policies.blocked = Policy::Always;
        Ok((share.unwrap_or(1.0) >= tuning.blocked_share && tuning.allows(Technique::Blocked))
            .then_some(strategy))
    }

    /// Classes of items can make a difference of many orders, and are tried only if one is needed.
    fn begin_survey(&mut self, context: &Context, current: &Strategy, standing: Standing<'_>) {
        let (plan, effort) = (&context.setup.plan, standing.effort);
        let is_hopeless =
            self.left >= plan.tuning.survey_margin * plan.tuning.restart_gain * effort as f64;
        if !is_hopeless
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
            self.stage = Stage::Survey(Survey::new(
                (standing.root.clone().into(), None),
                strategies,
                self.budget / 2,
                f64::INFINITY,
            ));
        }
    }

    /// Returns whether there is to be a race.
    fn begin_race(&mut self, context: &Context, current: &Strategy, effort: u64) -> bool {
        let strategies = rivals(&context.setup.plan.tuning, current);
        let cut_off = self.budget / strategies.len() as u64;
        if effort < self.next_race || cut_off < context.setup.plan.tuning.shortest_race {
            return false;
        }
        let mut engines = context.workers.iter().map(|worker| &worker.main);
        let subtree = engines.find_map(|it| {
            it.peek(|search| Some((search.subtree_of(cut_off)?, search.forecast.clone())))?
        });
        subtree
            .map(|subtree| self.stage = Stage::Race(Race::new(subtree, strategies, 2 * cut_off)))
            .is_some()
    }

    /// For a search in which costs matter. The simplex is nearly always the better bound. But where
    /// taking an option forces much, subgradient steps at many more nodes can be quicker. That tree
    /// is even enough for random paths to measure, so the simplex gets a share of their estimate,
    /// and then gives way.
    pub fn hold_with_costs(
        &mut self,
        context: &mut Context,
        current: &Strategy,
        standing: Standing<'_>,
    ) -> Result<Decision, SearchError> {
        let (tuning, effort) = (context.setup.plan.tuning, standing.effort);
        let change = |strategy| Decision::Change { strategy, starts_again: true };
        if let Some(end) = self.steps_end {
            (self.steps_end, self.next_survey) =
                (Some(end).filter(|&end| effort < end), tuning.race_peace * effort);
            return Ok(if effort < end {
                Decision::Stay
            } else {
                change(with_simplex(current, true))
            });
        }
        let ceiling = tuning.simplex_patience * effort as f64;
        if let Stage::Idle = self.stage {
            let start = context.workers[0]
                .main
                .peek(|search| search.filters.relaxation.start_below(1).cloned())
                .flatten();
            if standing.bar.is_none()
                || start.is_none()
                || effort < self.next_survey
                || !tuning.allows(Technique::Subgradient)
            {
                return Ok(Decision::Stay);
            }
            let root = Subproblem { warm_start: start, ..standing.root.clone().into() };
            let budget =
                (tuning.probes_lead * effort as f64).min(tuning.probes_share * ceiling) as u64;
            self.stage = Stage::Survey(Survey::new(
                (root, standing.bar),
                vec![with_simplex(current, false)],
                budget,
                16.0 * ceiling,
            ));
        }
        let Some(Stage::Survey(Survey { mut strategies, efforts, .. })) =
            self.finish_stage(context)?
        else {
            return Ok(Decision::Stopped);
        };
        if efforts[0] <= ceiling {
            self.steps_end =
                Some(effort.saturating_add((tuning.race_peace as f64 * efforts[0]) as u64));
            return Ok(change(strategies.swap_remove(0)));
        }
        Ok(Decision::Stay)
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

fn with_simplex(strategy: &Strategy, has_simplex: bool) -> Strategy {
    let mut strategy =
        with_rule(strategy, if has_simplex { Rule::Fractions } else { Rule::FewestWays });
    strategy.policies.steps_only = !has_simplex;
    strategy
}

/// The current strategy, and then those that differ from it in one thing.
fn rivals(tuning: &Tuning, current: &Strategy) -> Vec<Strategy> {
    let mut other = current.clone();
    // Once it has run, the filter stays on at the root, where it costs nothing to speak of.
    other.policies.blocked = if current.policies.blocked == Policy::Always {
        Policy::OnlyAtRoot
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
