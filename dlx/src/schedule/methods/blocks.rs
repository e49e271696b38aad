//! Price-directed decomposition into blocks, such as the nurses of a roster.
//! [`crate::local_search::BlockSearch`] has its workings.

use super::support::improving::{self, Improver};
use crate::local_search::{BlockSearch, Model};
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};

/// It is urgent until it has had this effort for each entry, and while it keeps finding the best solutions.
const URGENT_PASSES: u64 = 2000;

#[derive(Default)]
pub(super) struct Blocks {
    search: Option<Box<BlockSearch>>,
    is_unable: bool,
    improver: Improver,
}

impl Method for Blocks {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        if self.is_unable || !env.plan().bounded || !findings.may_improve(env.query) {
            return Bid::None;
        }
        match &self.search {
            None => Bid::help(env.passes(Model::PASSES), Share::URGENT),
            Some(search)
                if search.effort < env.passes(URGENT_PASSES)
                    || self.improver.has_gained_lately() =>
            {
                Bid::help(0, Share::URGENT)
            }
            Some(_) => self.improver.bid(0),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let env = turn.env;
        if self.search.is_none() {
            let least_stages = env.plan().tuning.least_block_stages;
            let make =
                |model| BlockSearch::new(&model, least_stages, env.memory.frontier, env.query.seed);
            self.search = improving::model(turn)?.and_then(make).map(Box::new);
            turn.spend(env.passes(BlockSearch::PASSES));
        }
        while let Some(search) = &mut self.search {
            let before = search.effort;
            let is_suitable = search.step().is_ok();
            // Writing a solution out takes a while, so all but the first wait for the end of the turn.
            let is_due = turn.spent + (search.effort - before) >= turn.allowance
                || !turn.findings().has_solution;
            let solution = is_due.then(|| search.take_solution()).flatten();
            self.improver.spend(turn, search.effort - before);
            if let Some(solution) = solution {
                self.improver.submit(turn, &solution);
            }
            if !is_suitable {
                self.search = None;
            } else if let Some(ending) = turn.ending() {
                return Ok(ending);
            }
        }
        self.is_unable = true;
        Ok(Ending::Finished)
    }
}
