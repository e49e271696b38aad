//! Min-cost flow, for problems in which each option joins two sides: who gets what, with quotas.
//!
//! Successive shortest paths solve those exactly. Where a few more rules lie on top, the flow without them
//! is a lower bound, and a start for the local search to repair.

use super::local_search::Hint;
use super::support::program::program;
use crate::linear::{Network, Program};
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, Submission, Turn};
use std::sync::Arc;

/// A flow seldom takes more than so many passes. An exact one ends the run, so its first turn lasts that long.
const USUAL_PASSES: u64 = 150;

#[derive(Default)]
pub(super) enum MinCostFlow {
    #[default]
    Unbegun,
    Solving(Arc<Program>, Box<Network>),
    Done,
}

impl MinCostFlow {
    fn begin(turn: &mut Turn<'_>) -> Result<Self, SearchError> {
        let Some(program) = program(turn)? else { return Ok(Self::Done) };
        turn.spend(Network::PASSES * program.pass());
        let network = Network::new(&program);
        let most_relaxed = turn.env.plan().tuning.flow_relaxed_share * program.row_count() as f64;
        let suits = network.relaxed_rows as f64 <= most_relaxed;
        Ok(if suits { Self::Solving(program, Box::new(network)) } else { Self::Done })
    }
}

impl Method for MinCostFlow {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let plan = env.plan();
        let is_wanted = findings.wants_solution(env.query);
        let may_suit =
            plan.matrix.tints.is_empty() && plan.mean_length <= plan.tuning.flow_mean_length;
        match self {
            // It asks for the very next turn, before the others take long to set themselves up.
            Self::Unbegun if is_wanted && may_suit => {
                Bid::Complete { effort_left: 0.0, prior: 0.0, is_parallel: false }
            }
            Self::Solving(program, network) if is_wanted => {
                let is_slow = network.effort() >= USUAL_PASSES * program.pass();
                Bid::help(0, if is_slow { Share::MEDIUM } else { Share::URGENT })
            }
            _ => Bid::None,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        if let Self::Unbegun = self {
            *self = Self::begin(turn)?;
        }
        while let Self::Solving(program, network) = self {
            let before = network.effort();
            let result = network.go_on(turn.env.plan().tuning.slice);
            turn.spend(network.effort() - before);
            if network.relaxed_rows == 0 && network.effort() < USUAL_PASSES * program.pass() {
                turn.allowance = turn.allowance.max(turn.spent + 1);
            }
            match result {
                None => match turn.ending() {
                    Some(ending) => return Ok(ending),
                    None => continue,
                },
                Some(None) => turn.findings().termination = Some(Termination::Ranked),
                Some(Some(optimum)) => {
                    let options = program.options_of(&optimum.values);
                    turn.findings().prove_lower_bound(turn.env.query, optimum.cost);
                    if let Submission::Invalid = turn.submit(&options) {
                        debug_assert!(network.relaxed_rows > 0, "the flow has made {options:?}");
                        turn.findings().blackboard.post(Hint(Some(options)));
                    }
                }
            }
            *self = Self::Done;
        }
        Ok(Ending::Finished)
    }
}
