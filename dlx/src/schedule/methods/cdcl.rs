//! Conflict-driven clause learning (CDCL), for a first solution or a proof that there is none.
//!
//! If it is the first to find a solution of a count, it is likely to be the better method there. It
//! then goes on to find the others one by one, with a blocking clause for each.

use crate::cdcl::{Event, Learner};
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Termination};
use crate::schedule::method::{Ending, Env, Method, Turn};

/// Each solution leaves a clause that slows the search, so it counts no more than this.
const MOST_SOLUTIONS: u128 = 1000;

#[derive(Default)]
pub(super) struct Cdcl {
    learner: Option<Learner>,
    is_done: bool,
    solutions: u128,
}

impl Cdcl {
    fn begin(turn: &mut Turn<'_>) -> Result<Option<Learner>, SearchError> {
        let env = turn.env;
        let Some(whole) = env.query.scope.enclosing() else { return Ok(None) };
        turn.spend(env.passes(Learner::PASSES));
        turn.read_residue(whole, Learner::new)
    }

    /// Shares a solution or the end of the search, and says whether to go on.
    fn note(&mut self, turn: &mut Turn<'_>, event: Event) -> bool {
        let query = turn.env.query;
        let matrix = &turn.env.setup.plan.matrix;
        let mut findings = turn.findings();
        turn.gain(0);
        let Event::Solution(solution) = event else {
            findings.termination = Some(Termination::Counted(self.solutions.into()));
            return false;
        };
        let solution = matrix.with_fines(&solution);
        debug_assert!(matrix.is_solution(&solution), "learning has made {solution:?}");
        if query.scope.region(Some(&solution)).is_none() {
            return false;
        }
        self.solutions += 1;
        if query.kind == Kind::Count {
            findings.has_solution = true;
            // A decision diagram needs more than the number, and a shard has only some solutions.
            let counts = query.ignores_mirror_images && query.scope.whole().is_some();
            return counts && self.solutions < MOST_SOLUTIONS;
        } else if matrix.is_solution(&solution) {
            findings.add_solution(query, &solution);
        }
        false
    }
}

impl Method for Cdcl {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let query = env.query;
        let entries = env.plan().matrix.entries.len();
        let applies = Learner::BYTES_AN_ENTRY.saturating_mul(entries) <= env.memory.helper_notes;
        if !applies || self.is_done || findings.has_solution && self.solutions == 0 {
            return Bid::None;
        }
        let least_effort =
            if self.learner.is_some() { 0 } else { env.with_engine(env.passes(Learner::PASSES)) };
        let is_sought = self.solutions > 0 || query.kind != Kind::Count && !query.wants.costs;
        // Without colours, a learnt clause names single options, and seldom applies again.
        match (env.plan().matrix.tints.is_empty(), is_sought) {
            (true, true) => Bid::help(least_effort, Share::SMALL),
            (true, false) => Bid::help(least_effort, Share::TINY),
            (false, true) => Bid::help(least_effort, Share::URGENT),
            (false, false) => Bid::help(least_effort, Share::SMALL),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        if self.learner.is_none() {
            self.learner = Self::begin(turn)?;
            self.solutions = 0;
        }
        while let Some(learner) = &mut self.learner {
            let began = learner.effort();
            let event = learner.go_on(turn.env.plan().tuning.slice);
            turn.spend(learner.effort() - began);
            let has_room = learner.bytes() <= turn.env.memory.helper_notes;
            if !(event.is_none_or(|event| self.note(turn, event)) && has_room) {
                self.learner = None;
            } else if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
        self.is_done = true;
        Ok(Ending::Finished)
    }
}
