//! For tests of the command and of Python: a method that never returns.

use crate::outcome::SearchError;
use crate::schedule::bid::Bid;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};

#[derive(Default)]
pub(super) struct Stall;

impl Method for Stall {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        match env.plan().tuning.stalls && findings.has_solution {
            true => Bid::Complete { effort_left: 0.0, prior: 1.0, is_parallel: false },
            false => Bid::None,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        // The worst that a method can do is to keep the findings locked too.
        let _findings = turn.findings();
        loop {
            std::thread::park();
        }
    }
}
