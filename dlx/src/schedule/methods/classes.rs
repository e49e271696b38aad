//! A survey of the classes of items that the plain search could branch on first. It tunes that search.
//!
//! A class changes the top of the tree, so each is judged by Knuth's estimator, whose random paths see
//! the whole tree roughly. The choice can matter by orders of magnitude, but only to a long search.

use super::plain::PlainState;
use super::support::sampling::{RandomPath, quickest};
use crate::branching::{Rule, weights_of_classes};
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::engine::EngineLoan;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};
use crate::search::Strategy;

/// Random paths are rough, so another rule must look this many times as quick, from so many paths.
const MARGIN: f64 = 30.0;
const LEAST_PATHS: u32 = 8;

/// Finding the classes takes about this effort for each entry.
const PASSES: u64 = 5;

#[derive(Default)]
pub(super) struct ClassSurvey {
    surveys: u32,
    has_none: bool,
    survey: Option<Survey>,
}

struct Survey {
    engine: EngineLoan,
    /// The plain search's own is first.
    strategies: Vec<Strategy>,
    /// The estimated effort of each that has had its paths, or NaN if they were too few.
    efforts: Vec<f64>,
    random: fastrand::Rng,
    path: Option<RandomPath>,
    /// The sum of the estimates, their number and their effort, for the strategy in hand.
    sum: f64,
    paths: u32,
    spent: u64,
}

impl ClassSurvey {
    /// Each survey gets four times the effort of the one before.
    fn budget(&self, env: Env<'_>) -> u64 {
        env.plan().tuning.first_probe << (2 * self.surveys).min(40)
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Option<Survey> {
        let current = PlainState::of(&turn.findings()).settings().strategy.clone();
        let mut rules: Vec<_> =
            weights_of_classes(turn.env.plan()).into_iter().map(Rule::FixedPriorities).collect();
        turn.spend(turn.env.passes(PASSES));
        self.has_none = rules.is_empty();
        rules.extend(
            matches!(current.branching.rule, Rule::FixedPriorities(_))
                .then_some(Rule::MinimumRemaining),
        );
        let others = rules.into_iter().map(|rule| current.with_rule(rule));
        Some(Survey {
            engine: (!self.has_none).then(|| turn.borrow_engine())??,
            strategies: [current.clone()].into_iter().chain(others).collect(),
            efforts: Vec::new(),
            random: fastrand::Rng::with_seed(self.surveys.into()),
            path: None,
            sum: 0.0,
            paths: 0,
            spent: 0,
        })
    }
}

impl Method for ClassSurvey {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let plain = PlainState::of(findings);
        let is_wanted = plain.is_worth_tuning(findings) && !self.has_none;
        let share = plain.scale(Share::SMALL, env);
        match self.survey {
            Some(_) => Bid::help(0, share),
            None if is_wanted && env.factory.root(0).is_some() => {
                Bid::help(env.with_engine(self.budget(env)), share)
            }
            None => Bid::None,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        if self.survey.is_none() {
            self.survey = self.begin(turn);
        }
        let budget = self.budget(turn.env);
        let env = turn.env;
        let Some((survey, root)) = self.survey.as_mut().zip(env.factory.root(0)) else {
            return Ok(Ending::Finished);
        };
        let budget_each = budget / survey.strategies.len() as u64;
        while let Some(strategy) = survey.strategies.get(survey.efforts.len()) {
            let before = turn.spent;
            let is_done = turn.on(&survey.engine, |arena, search| {
                let path = survey.path.get_or_insert_with(|| {
                    search.forget_forecast();
                    let last_effort =
                        search.residue.effort() + (2 * budget_each).saturating_sub(survey.spent);
                    RandomPath { last_effort, ..RandomPath::begin(search, root, strategy) }
                });
                path.follow(arena, search, env.limits, &mut survey.random)
            })?;
            survey.spent += turn.spent - before;
            let Some(path) = survey.path.take_if(|_| is_done) else { return Ok(Ending::Stopped) };
            survey.sum += path.effort;
            survey.paths += 1;
            if survey.spent >= budget_each {
                let is_known = survey.paths >= LEAST_PATHS;
                survey.efforts.push(if is_known {
                    survey.sum / f64::from(survey.paths)
                } else {
                    f64::NAN
                });
                survey.sum = 0.0;
                survey.paths = 0;
                survey.spent = 0;
            }
            if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
        let margin = if env.plan().tuning.is_eager {
            0.0
        } else {
            MARGIN * PlainState::of(&turn.findings()).standing.memo_gain
        };
        if let Some(best) = quickest(&survey.efforts, margin) {
            log::debug!("a survey finds class {best} best, of trees of {:?}", survey.efforts);
            let rule = survey.strategies[best].branching.rule.clone();
            turn.gain(0);
            PlainState::tune(&mut turn.findings(), |settings| {
                settings.strategy.branching.rule = rule
            });
        }
        self.survey = None;
        self.surveys += 1;
        Ok(Ending::Finished)
    }
}
