//! A survey of the classes of items that the plain search could branch on first.
//!
//! A class changes the top of the tree, so it is judged by random paths, which see the whole tree
//! roughly. It can make a difference of many orders, but only to a long search.

use crate::branching::{Rule, weights_of_classes};
use crate::outcome::SearchError;
use crate::schedule::engine::Loan;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::sampling::RandomPath;
use crate::schedule::tree_search::TreeSearch;
use crate::search::Strategy;

/// Random paths are rough, so another rule must look this many times as quick, from so many paths.
const MARGIN: f64 = 30.0;
const LEAST_PATHS: u32 = 8;

#[derive(Default)]
pub(super) struct Classes {
    surveys: u32,
    has_none: bool,
    survey: Option<Survey>,
}

struct Survey {
    engine: Loan,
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

impl Classes {
    /// Each survey gets four times the effort of the one before.
    fn budget(&self, scene: Scene<'_>) -> u64 {
        scene.plan().tuning.first_probe << (2 * self.surveys).min(40)
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Option<Survey> {
        let current = turn.findings().course.as_ref()?.strategy.clone();
        let mut rules: Vec<_> =
            weights_of_classes(turn.scene.plan()).into_iter().map(Rule::FixedWeights).collect();
        turn.spend(turn.scene.passes(5));
        self.has_none = rules.is_empty();
        rules.extend(
            matches!(current.branching.rule, Rule::FixedWeights(_))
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

impl Method for Classes {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let is_wanted = findings.plain.is_long() && findings.delivered == 0 && !self.has_none;
        let most_share = 0.12 * findings.plain_share;
        match self.survey {
            Some(_) => Offer::help(0, most_share),
            None if is_wanted && scene.origin.piece(0).is_some() => {
                Offer::help(scene.price(self.budget(scene)), most_share)
            }
            None => Offer::Nothing,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        if self.survey.is_none() {
            self.survey = self.begin(turn);
        }
        let budget = self.budget(turn.scene);
        let scene = turn.scene;
        let Some((survey, root)) = self.survey.as_mut().zip(scene.origin.piece(0)) else {
            return Ok(Ending::Finished);
        };
        let share = budget / survey.strategies.len() as u64;
        while let Some(strategy) = survey.strategies.get(survey.efforts.len()) {
            let before = turn.spent;
            let is_done = turn.on(&survey.engine, |arena, search| {
                let path = survey.path.get_or_insert_with(|| {
                    search.forget_forecast();
                    let last_effort =
                        search.residue.effort() + (2 * share).saturating_sub(survey.spent);
                    RandomPath { last_effort, ..RandomPath::begin(arena, search, root, strategy) }
                });
                path.follow(arena, search, scene.limits, &mut survey.random)
            })?;
            survey.spent += turn.spent - before;
            let Some(path) = survey.path.take_if(|_| is_done) else { return Ok(Ending::Stopped) };
            survey.sum += path.effort;
            survey.paths += 1;
            if survey.spent >= share {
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
        let margin = if scene.plan().tuning.is_eager {
            0.0
        } else {
            MARGIN * turn.findings().plain.memo_gain
        };
        if let Some(best) = super::races::quickest(&survey.efforts, margin) {
            log::debug!("a survey finds class {best} best, of trees of {:?}", survey.efforts);
            let rule = survey.strategies[best].branching.rule.clone();
            turn.gain(0);
            turn.findings().steer(|course| course.strategy.branching.rule = rule);
        }
        self.survey = None;
        self.surveys += 1;
        Ok(Ending::Finished)
    }
}
