//! Races among strategies for the plain search.
//!
//! A strategy that changes every node is judged on one small subtree, which the plain search is in.
//! Each rival differs from its strategy in one thing, and is given up when it falls behind.

use crate::branching::Rule;
use crate::filter::{KEEN, Policy, SPARING};
use crate::forecast::Forecast;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::schedule::engine::Loan;
use crate::schedule::findings::{Findings, Track};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::sampling::Leaves;
use crate::schedule::tree_search::TreeSearch;
use crate::search::{Pause, Strategy};
use crate::tuning::{Technique, Tuning};
use std::mem::discriminant;

/// A winner must be this many times as quick. Small subtrees understate a true gain.
const MARGIN: f64 = 1.25;

#[derive(Default)]
pub(super) struct Races {
    /// The budget of the next race, after the first.
    budget: u64,
    has_asked: bool,
    last_winner: Option<usize>,
    race: Option<Race>,
}

struct Race {
    engine: Loan,
    subtree: Path,
    forecast: Forecast,
    /// The plain search's own is first.
    strategies: Vec<Strategy>,
    /// The effort of each that has run; infinite if it was given up.
    efforts: Vec<f64>,
    /// The effort at which the next one is given up: that of the quickest so far.
    cut_off: u64,
    /// The engine's effort when that one began, if it has.
    began: Option<u64>,
}

/// The place of the least effort, if it beats the first by the margin.
pub(super) fn quickest(efforts: &[f64], margin: f64) -> Option<usize> {
    let beaten = (1..efforts.len()).filter(|&place| efforts[place] * margin < efforts[0]);
    beaten.min_by(|&one, &other| efforts[one].total_cmp(&efforts[other]))
}

fn rivals(tuning: &Tuning, current: &Strategy) -> Vec<Strategy> {
    let mut other = current.clone();
    other.policies.blocked = if current.policies.blocked == KEEN { SPARING } else { KEEN };
    let mut rivals = vec![current.clone()];
    rivals.extend(tuning.allows(Technique::Blocked).then_some(other));
    let own = &current.branching.rule;
    if !matches!(own, Rule::FixedWeights(_)) && tuning.allows(Technique::DomWdeg) {
        let rules = [Rule::DomWdeg, Rule::ChainDomWdeg, Rule::MinimumRemaining].into_iter();
        let others = rules.filter(|rule| discriminant(rule) != discriminant(own));
        rivals.extend(others.map(|rule| current.with_rule(rule)));
    }
    rivals
}

impl Races {
    /// If the last request found no subtree, it was too small.
    fn next_budget(&self, tuning: &Tuning) -> u64 {
        (self.budget << u8::from(self.has_asked)).max(tuning.first_probe)
    }

    /// Begins a race if the plain search has shown a subtree, and else asks for one.
    fn begin(&mut self, turn: &mut Turn<'_>) -> Option<Race> {
        let mut findings = turn.findings();
        let current = &findings.course.as_ref()?.strategy;
        if let Track::None = findings.track {
            self.budget = self.next_budget(&turn.scene.plan().tuning);
        }
        self.has_asked = matches!(findings.track, Track::None);
        let strategies = rivals(&turn.scene.plan().tuning, current);
        let share = self.budget / strategies.len() as u64;
        let Track::Ready(subtree, forecast) = std::mem::take(&mut findings.track) else {
            findings.track = Track::Wanted(share / 2);
            return None;
        };
        let engine = turn.borrow_engine()?;
        let efforts = Vec::new();
        Some(Race {
            engine,
            subtree,
            forecast,
            strategies,
            efforts,
            cut_off: 2 * share,
            began: None,
        })
    }

    fn conclude(&mut self, turn: &mut Turn<'_>, Race { strategies, efforts, .. }: Race) {
        let margin = if turn.scene.plan().tuning.is_eager { 0.0 } else { MARGIN };
        let winner = quickest(&efforts, margin * turn.findings().plain.memo_gain);
        // One subtree may flatter a rival, so it must win the next race too, which comes at once.
        let is_confirmed = winner == self.last_winner.take();
        match winner {
            None => self.budget *= 2,
            Some(_) if !is_confirmed => (self.last_winner, turn.gained) = (winner, self.budget),
            Some(_) => {}
        }
        if let Some(Strategy { branching, policies }) =
            winner.filter(|_| is_confirmed).map(|place| &strategies[place])
        {
            let rule = &branching.rule;
            let blocked = policies.blocked;
            log::debug!(
                "a race of {efforts:?} is won by {}, with blocked: {blocked:?}",
                rule.name()
            );
            turn.gain(self.budget / 2);
            turn.findings().steer(|course| {
                course.strategy.branching.rule = rule.clone();
                course.strategy.policies.blocked = blocked;
            });
        }
    }
}

impl Method for Races {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let is_swept =
            findings.course.as_ref().is_some_and(|it| it.strategy.branching.rule.is_narrow());
        let price = match findings.track {
            _ if self.race.is_some() => 0,
            Track::Ready(..) => 0,
            Track::None if !is_swept => scene.price(self.next_budget(&scene.plan().tuning)),
            _ => return Offer::Nothing,
        };
        Offer::help(price, 0.2 * findings.plain_share)
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        let Some(mut race) = self.race.take().or_else(|| self.begin(turn)) else {
            return Ok(Ending::Finished);
        };
        let limits = turn.scene.limits;
        while let Some(strategy) = race.strategies.get(race.efforts.len()) {
            let (pause, effort) = turn.on(&race.engine, |arena, search| {
                let began = *race.began.get_or_insert_with(|| {
                    let mut strategy = strategy.clone();
                    strategy.branching.seeks_parts = false;
                    strategy.policies.relaxation = Policy::Never;
                    search.start_afresh();
                    search.forecast.clone_from(&race.forecast);
                    search.load(arena, &race.subtree.clone().into(), &strategy);
                    search.residue.effort()
                });
                let pause = limits.run_slice(arena, search, &mut Leaves::default(), u64::MAX)?;
                Ok((pause, search.residue.effort() - began))
            })?;
            if pause == Pause::Exhausted || pause == Pause::SliceEnd && effort > race.cut_off {
                race.efforts.push(if pause == Pause::Exhausted {
                    effort as f64
                } else {
                    f64::INFINITY
                });
                race.cut_off = race.cut_off.min(effort);
                race.began = None;
            }
            if let Some(ending) = turn.ending_after(pause) {
                self.race = Some(race);
                return Ok(ending);
            }
        }
        self.conclude(turn, race);
        Ok(Ending::Finished)
    }
}
