//! A greedy first solution, in a time that is about linear. [`crate::linear`] has its workings.

use super::support::program::program;
use crate::linear::greedy;
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};

#[derive(Default)]
pub(super) struct Greedy {
    has_run: bool,
}

impl Method for Greedy {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let is_wanted = findings.wants_solution(env.query);
        // Where every item is needed exactly once, a greedy choice nearly always runs into a dead end.
        let may_succeed = env.plan().bounded && env.plan().matrix.tints.is_empty();
        if is_wanted && may_succeed && !self.has_run {
            Bid::help(0, Share::URGENT)
        } else {
            Bid::None
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        self.has_run = true;
        let Some(program) = program(turn)? else { return Ok(Ending::Finished) };
        let (values, effort) = greedy(&program, &[]);
        turn.spend(effort);
        if let Some(values) = values {
            turn.submit(&program.options_of(&values));
        }
        Ok(Ending::Finished)
    }
}
