//! A first solution first. If a search for the best has none after a while, this asks for any solution.
//!
//! Without costs, soft rules tie nothing together and the heuristics get larger shares. So that is often
//! far quicker, and the methods that improve a solution can then begin.

use super::support::nested::SubRun;
use crate::outcome::SearchError;
use crate::problem::Matrix;
use crate::question::Cheapest;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, Turn};
use std::sync::Arc;

/// It is urgent until it has spent so many times the effort that it has waited, or this for each entry.
const URGENT_WAITS: u64 = 2;
const URGENT_PASSES: u64 = 1000;

#[derive(Default)]
pub(super) struct Feasibility {
    run: Option<Box<SubRun>>,
    is_done: bool,
}

impl Method for Feasibility {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let wait = env.plan().tuning.first_solution_wait;
        if !env.query.wants.costs || findings.has_solution || self.is_done || env.effort < wait {
            return Bid::None;
        }
        let spent = self.run.as_ref().map_or(0, |it| it.run.effort());
        Bid::help(
            0,
            if spent <= (URGENT_WAITS * wait).max(env.passes(URGENT_PASSES)) {
                Share::URGENT
            } else {
                Share::SMALL
            },
        )
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let env = turn.env;
        let Some(root) = env.query.scope.whole() else { return Ok(turn.forfeit()) };
        let sub = self.run.get_or_insert_with(|| {
            let hard = Matrix { tariffs: Vec::new(), ..Matrix::clone(&env.plan().matrix) };
            let mut sub = SubRun::new(env, &Arc::new(hard), root.clone(), Cheapest::any);
            sub.run.set_seed(env.query.seed);
            sub
        });
        while sub.run.answer().is_none() {
            if !sub.take_turn(turn)? {
                return Ok(Ending::Stopped);
            }
            if let Some(ending) = turn.ending().filter(|_| sub.run.answer().is_none()) {
                return Ok(ending);
            }
        }
        match sub.run.solution() {
            Some(solution) => _ = turn.submit(solution),
            None => turn.findings().termination = Some(Termination::Ranked),
        }
        *self = Self { run: None, is_done: true };
        Ok(Ending::Finished)
    }
}
