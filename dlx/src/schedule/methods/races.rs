//! Racing (Maron and Moore, 1993) among strategies for the plain search. It tunes that search.
//!
//! A strategy that changes every node is judged on one small subtree, which the plain search is in.
//! Each rival differs from the present strategy in one thing, and is given up when it falls behind.

use super::plain::{PlainState, Subtree};
use super::support::sampling::{Leaves, quickest};
use crate::branching::Rule;
use crate::filter::{KEEN, Policy, SPARING};
use crate::forecast::Forecast;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::engine::EngineLoan;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};
use crate::search::{Pause, Strategy};
use crate::tuning::{Technique, Tuning};
use std::mem::discriminant;

/// A winner must be this many times as quick. Small subtrees understate a true gain.
const MARGIN: f64 = 1.25;

/// Where the memo does much of the work, a rival filter must be up to this many times as quick again.
const MOST_FILTER_HANDICAP: f64 = 2.0;

#[derive(Default)]
pub(super) struct Races {
    /// The budget of the next race, after the first.
    budget: u64,
    /// Whether it has asked the plain search for a subtree, and got none yet.
    has_asked: bool,
    last_winner: Option<usize>,
    race: Option<Race>,
}

struct Race {
    engine: EngineLoan,
    subtree: Path,
    forecast: Forecast,
    /// The plain search's own is first.
    strategies: Vec<Strategy>,
    /// The effort of each that has run; infinite if it was given up.
    efforts: Vec<f64>,
    /// The effort at which the next one is given up: that of the quickest so far.
    most_effort: u64,
    /// The engine's effort when that one began, if it has.
    began: Option<u64>,
}

fn rivals(tuning: &Tuning, current: &Strategy) -> Vec<Strategy> {
    let mut other = current.clone();
    other.policies.blocked = if current.policies.blocked == KEEN { SPARING } else { KEEN };
    let mut rivals = vec![current.clone()];
    rivals.extend(tuning.allows(Technique::Blocked).then_some(other));
    let own = &current.branching.rule;
    if !matches!(own, Rule::FixedPriorities(_)) && tuning.allows(Technique::DomWdeg) {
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
        let plain = PlainState::of_mut(&mut findings);
        if let Subtree::None = plain.subtree {
            self.budget = self.next_budget(&turn.env.plan().tuning);
        }
        self.has_asked = matches!(plain.subtree, Subtree::None);
        let strategies = rivals(&turn.env.plan().tuning, &plain.settings().strategy);
        let budget_each = self.budget / strategies.len() as u64;
        let Subtree::Ready(subtree, forecast) = std::mem::take(&mut plain.subtree) else {
            plain.subtree = Subtree::Wanted(budget_each / 2);
            return None;
        };
        drop(findings);
        let engine = turn.borrow_engine()?;
        Some(Race {
            engine,
            subtree,
            forecast,
            strategies,
            efforts: Vec::new(),
            most_effort: 2 * budget_each,
            began: None,
        })
    }

    fn conclude(&mut self, turn: &mut Turn<'_>, Race { strategies, mut efforts, .. }: Race) {
        let margin = if turn.env.plan().tuning.is_eager { 0.0 } else { MARGIN };
        // A race has no memo, and another rule may lose all that the memo gains. A filter loses less.
        let memo_gain = PlainState::of(&turn.findings()).standing.memo_gain;
        let rule_of = |strategy: &Strategy| discriminant(&strategy.branching.rule);
        for (effort, rival) in efforts.iter_mut().zip(&strategies).skip(1) {
            let has_same_rule = rule_of(rival) == rule_of(&strategies[0]);
            *effort *= if has_same_rule { memo_gain.min(MOST_FILTER_HANDICAP) } else { memo_gain };
        }
        let winner = quickest(&efforts, margin);
        // One subtree may flatter a rival, so it must win the next race too, which comes at once.
        let is_confirmed = winner == self.last_winner.take();
        match winner {
            // The subtree was larger than it seemed, so the race says nothing, and another is tried.
            None if efforts[0].is_infinite() => {}
            None => self.budget *= 2,
            Some(_) if !is_confirmed => {
                self.last_winner = winner;
                turn.gained = self.budget;
            }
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
            PlainState::tune(&mut turn.findings(), |settings| {
                settings.strategy.branching.rule = rule.clone();
                settings.strategy.policies.blocked = blocked;
            });
        }
    }
}

impl Method for Races {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let plain = PlainState::of(findings);
        let is_dp = plain.settings().strategy.branching.rule.is_narrow();
        let least_effort = match plain.subtree {
            _ if self.race.is_some() => 0,
            Subtree::Ready(..) => 0,
            Subtree::None if !is_dp => env.with_engine(self.next_budget(&env.plan().tuning)),
            _ => return Bid::None,
        };
        Bid::help(least_effort, plain.scale(Share::MEDIUM, env))
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let Some(mut race) = self.race.take().or_else(|| self.begin(turn)) else {
            return Ok(Ending::Finished);
        };
        let limits = turn.env.limits;
        while let Some(strategy) = race.strategies.get(race.efforts.len()) {
            let (pause, effort) = turn.on(&race.engine, |arena, search| {
                let began = *race.began.get_or_insert_with(|| {
                    let mut strategy = strategy.clone();
                    strategy.branching.seeks_parts = false;
                    strategy.policies.relaxation = Policy::Never;
                    search.start_afresh();
                    search.forecast.clone_from(&race.forecast);
                    search.load(&race.subtree.clone().into(), &strategy);
                    search.residue.effort()
                });
                let pause = limits.run_slice(arena, search, &mut Leaves::default(), u64::MAX)?;
                Ok((pause, search.residue.effort() - began))
            })?;
            if pause == Pause::Exhausted || pause == Pause::SliceEnd && effort > race.most_effort {
                race.efforts.push(if pause == Pause::Exhausted {
                    effort as f64
                } else {
                    f64::INFINITY
                });
                race.most_effort = race.most_effort.min(effort);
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
