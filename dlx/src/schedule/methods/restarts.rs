//! Short searches for any solution, each in a new random order.
//!
//! One bad choice near the root can hide all solutions for hours. The lengths of these searches follow
//! Luby's sequence. Each shares the memo and may end by itself, and then its answer holds.

use super::attempt::{Attempt, Errand};
use crate::branching::{Branching, Order};
use crate::cutoff::NO_CUTOFF;
use crate::filter::Policies;
use crate::outcome::SearchError;
use crate::question::{Cheapest, Kind};
use crate::schedule::engine::Loan;
use crate::schedule::findings::{Findings, Settlement};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;
use crate::search::{Goal, Pause, Strategy};

/// The term of Luby's sequence 1, 1, 2, 1, 1, 2, 4, … at this place, from 1.
fn luby(place: u64) -> u64 {
    let power = 1 << place.ilog2();
    if place + 1 == 2 * power { power } else { luby(place + 1 - power) }
}

#[derive(Default)]
pub(super) struct Restarts {
    engine: Option<Loan>,
    attempt: Option<Attempt>,
    most_nodes: u64,
    attempts: u64,
}

impl Restarts {
    fn errand(&mut self, turn: &Turn<'_>) -> Option<Errand> {
        let plan = turn.scene.plan();
        let findings = turn.findings();
        self.attempts += 1;
        self.most_nodes = plan.most_taken as u64 + luby(self.attempts) * plan.tuning.trial_nodes;
        let Strategy { branching, policies } = &findings.course.as_ref()?.strategy;
        let is_own = branching.rule.is_narrow() || turn.scene.brief.wants.costs;
        let branching = Branching {
            rule: if is_own { Default::default() } else { branching.rule.clone() },
            order: Order { is_guided: false, is_shuffled: true, ..branching.order.clone() },
            seeks_parts: true,
        };
        let policies = Policies { blocked: policies.blocked, ..Policies::default() };
        Some(Errand {
            question: Cheapest::any(plan),
            subproblem: turn.scene.origin.piece(self.attempts as usize)?.clone().into(),
            strategy: Strategy { branching, policies },
            cutoff: NO_CUTOFF,
            seed: self.attempts ^ turn.scene.brief.seed << 32,
        })
    }
}

impl Method for Restarts {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        // A count gains nothing from a solution, and with costs the relaxation is likelier to find one.
        let is_sought = scene.brief.kind != Kind::Count && !scene.brief.wants.costs;
        let price = if self.engine.is_some() { 0 } else { scene.price(0) };
        match findings.has_solution {
            true => Offer::Nothing,
            false => Offer::help(price, if is_sought { 0.33 } else { 0.05 }),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        self.engine = self.engine.take().or_else(|| turn.borrow_engine());
        let Some(engine) = self.engine.clone() else { return Ok(Ending::Finished) };
        loop {
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => match self.errand(turn) {
                    Some(errand) => Attempt::begin(turn, &engine, errand)?,
                    None => return Ok(turn.forfeit()),
                },
            };
            let (pause, is_over) =
                attempt.go_on(turn, &engine, self.most_nodes, |attempt, search, pause| {
                    (pause, pause == Pause::Exhausted || attempt.nodes(search) == self.most_nodes)
                })?;
            if !is_over {
                self.attempt = Some(attempt);
            } else if attempt.share_solution(turn, &engine)? {
                turn.gain(0);
                self.engine = None;
                return Ok(Ending::Finished);
            } else if pause == Pause::Exhausted && turn.scene.brief.scope.whole().is_some() {
                let mut findings = turn.findings();
                if !findings.has_solution && attempt.evaluator.cutoff() > 0 {
                    findings.settlement = Some(Settlement::Ranked);
                }
            }
            if let Some(ending) = turn.ending_after(if is_over { Pause::SliceEnd } else { pause }) {
                return Ok(ending);
            }
        }
    }
}
