//! Diving (see Berthold, 2006): short searches that follow the LP solution down to a cheaper solution.
//!
//! Each takes the option whose value is nearest to 1, and solves the LP again. Ours may backtrack a
//! few times, and breaks ties at random so that dives differ.

use super::branch_and_bound::LpRoot;
use super::support::attempt::{Attempt, AttemptSpec};
use crate::branching::{BranchOrder, Branching, Rule};
use crate::filter::{Policies, Policy};
use crate::outcome::SearchError;
use crate::path::Change;
use crate::question::Cheapest;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::engine::EngineLoan;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};
use crate::search::{Pause, Strategy, Subproblem};

/// A dive ends after this many dead ends.
const MOST_FAILURES: u64 = 15;

/// A good incumbent prunes most of the tree, so this many dives run at once. Each may take as long as
/// the root LP did, and together they get this effort more.
const EARLY_DIVES: u64 = 2;
const EARLY_EFFORT: u64 = 5_000_000;

#[derive(Default)]
pub(super) struct Dives {
    engine: Option<EngineLoan>,
    attempt: Option<Attempt>,
    dives: u64,
    effort: u64,
}

impl Dives {
    fn spec(&mut self, turn: &Turn<'_>) -> Option<AttemptSpec> {
        let findings = turn.findings();
        let query = turn.env.query;
        let Subproblem { path, warm_start, .. } =
            findings.blackboard.get::<LpRoot>()?.latest.clone();
        // Every other dive first takes every option whose LP value is 1, which leaves a far
        // smaller problem.
        let whole = warm_start.as_ref().filter(|_| self.dives.is_multiple_of(2));
        let path =
            path.then(Change::taking(whole.map_or(Vec::new(), |it| it.whole_options.clone())));
        self.dives += 1;
        let order = BranchOrder { is_guided: true, is_shuffled: true, ..BranchOrder::default() };
        Some(AttemptSpec {
            question: Cheapest::new(turn.env.plan(), 1),
            subproblem: Subproblem { warm_start, ..path.into() },
            strategy: Strategy {
                branching: Branching { rule: Rule::Dive, order, seeks_parts: true },
                policies: Policies { relaxation: Policy::Always, ..Policies::NONE },
            },
            cutoff: findings
                .incumbent(query)
                .map_or(findings.cutoff(query), |(cost, _)| cost.into()),
            seed: self.dives ^ query.seed << 32,
        })
    }
}

impl Method for Dives {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let root = findings.blackboard.get::<LpRoot>();
        let Some(root) = root.filter(|_| findings.may_improve(env.query)) else { return Bid::None };
        let finished = self.dives - u64::from(self.attempt.is_some());
        let is_early =
            finished < EARLY_DIVES && self.effort < EARLY_DIVES * root.effort + EARLY_EFFORT;
        Bid::help(0, if is_early { Share::URGENT } else { Share::SMALL })
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        self.engine = self.engine.take().or_else(|| turn.borrow_engine());
        let Some(engine) = self.engine.clone() else { return Ok(Ending::Finished) };
        loop {
            let before = turn.spent;
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => match self.spec(turn) {
                    Some(spec) => Attempt::begin(turn, &engine, spec)?,
                    None => return Ok(turn.forfeit()),
                },
            };
            let (pause, failures) =
                attempt.go_on(turn, &engine, u64::MAX, |attempt, search, pause| {
                    (pause, attempt.nodes(search).saturating_sub(search.frames().len() as u64))
                })?;
            if pause == Pause::OutOfNodes || pause == Pause::SliceEnd && failures <= MOST_FAILURES {
                self.attempt = Some(attempt);
            } else if attempt.share_solution(turn, &engine)? {
                turn.gain(attempt.effort);
            }
            self.effort += turn.spent - before;
            if let Some(ending) = turn.ending_after(pause) {
                return Ok(ending);
            }
        }
    }
}
