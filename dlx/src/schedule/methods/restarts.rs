//! Randomised restarts (Gomes, Selman and Kautz, 1998): short searches for any solution.
//!
//! One bad choice near the root can hide all solutions for hours. So each search takes a new random
//! order, and their lengths follow the sequence of Luby, Sinclair and Zuckerman (1993). They share the
//! memo, and one that exhausts its tree proves that there is no solution.

use super::plain::PlainState;
use super::support::attempt::{Attempt, AttemptSpec};
use crate::branching::{BranchOrder, Branching};
use crate::cutoff::NO_CUTOFF;
use crate::filter::Policies;
use crate::outcome::SearchError;
use crate::question::{Cheapest, Kind};
use crate::schedule::bid::{Bid, Share};
use crate::schedule::engine::EngineLoan;
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, Turn};
use crate::search::{Goal, Pause, Strategy};

/// The term of Luby's sequence 1, 1, 2, 1, 1, 2, 4, … at this place, from 1.
fn luby(place: u64) -> u64 {
    let power = 1 << place.ilog2();
    if place + 1 == 2 * power { power } else { luby(place + 1 - power) }
}

#[derive(Default)]
pub(super) struct Restarts {
    engine: Option<EngineLoan>,
    attempt: Option<Attempt>,
    most_nodes: u64,
    attempts: u64,
}

impl Restarts {
    fn spec(&mut self, turn: &Turn<'_>) -> Option<AttemptSpec> {
        let plan = turn.env.plan();
        let findings = turn.findings();
        self.attempts += 1;
        self.most_nodes = plan.most_taken as u64 + luby(self.attempts) * plan.tuning.trial_nodes;
        let Strategy { branching, policies } = &PlainState::of(&findings).settings().strategy;
        let needs_default_rule = branching.rule.is_narrow() || turn.env.query.wants.costs;
        let branching = Branching {
            rule: if needs_default_rule { Default::default() } else { branching.rule.clone() },
            order: BranchOrder { is_guided: false, is_shuffled: true, ..branching.order.clone() },
            seeks_parts: true,
        };
        let policies = Policies { blocked: policies.blocked, ..Policies::default() };
        Some(AttemptSpec {
            question: Cheapest::any(plan),
            subproblem: turn.env.factory.root(self.attempts as usize)?.clone().into(),
            strategy: Strategy { branching, policies },
            cutoff: NO_CUTOFF,
            seed: self.attempts ^ turn.env.query.seed << 32,
        })
    }
}

impl Method for Restarts {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        // A count gains nothing from a solution, and with costs the relaxation is likelier to find one.
        let is_sought = env.query.kind != Kind::Count && !env.query.wants.costs;
        let least_effort = if self.engine.is_some() { 0 } else { env.with_engine(0) };
        match findings.has_solution {
            true => Bid::None,
            false => Bid::help(least_effort, if is_sought { Share::LARGE } else { Share::TINY }),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        self.engine = self.engine.take().or_else(|| turn.borrow_engine());
        let Some(engine) = self.engine.clone() else { return Ok(Ending::Finished) };
        loop {
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => match self.spec(turn) {
                    Some(spec) => Attempt::begin(turn, &engine, spec)?,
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
            } else if pause == Pause::Exhausted && turn.env.query.scope.is_whole() {
                let mut findings = turn.findings();
                if !findings.has_solution && attempt.evaluator.cutoff() > 0 {
                    findings.termination = Some(Termination::Ranked);
                }
            }
            if let Some(ending) = turn.ending_after(if is_over { Pause::SliceEnd } else { pause }) {
                return Ok(ending);
            }
        }
    }
}
