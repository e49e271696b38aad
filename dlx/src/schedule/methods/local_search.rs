//! Local search with constraint weighting, for a first solution and for cheaper ones.
//! [`crate::local_search`] has its workings.

use super::support::improving::{self, Improver};
use crate::local_search::{self, Model};
use crate::outcome::SearchError;
use crate::problem::OptionId;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};
use std::sync::Arc;

/// Options that another method has posted as nearly a good solution. The walk takes them, once.
pub(super) struct Hint(pub Option<Vec<OptionId>>);

#[derive(Default)]
pub(super) struct LocalSearch {
    walk: Option<local_search::Walk>,
    model: Option<Arc<Model>>,
    is_unable: bool,
    /// The cost of the best solution that the walk knows of.
    known: Option<u64>,
    improver: Improver,
}

impl Method for LocalSearch {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let query = env.query;
        let is_wanted = findings.wants_solution(query);
        if !is_wanted || self.is_unable {
            return Bid::None;
        }
        let least_effort = if self.walk.is_some() { 0 } else { env.passes(Model::PASSES) };
        match (findings.has_solution, query.start.is_empty()) {
            // What the caller has given is likely to be near a solution.
            (false, false) => Bid::help(0, Share::URGENT),
            (false, true) if query.wants.costs => self.improver.bid(least_effort),
            // A colour ties many options together, and single moves seldom mend those.
            (false, true) if !env.plan().matrix.tints.is_empty() => {
                Bid::help(least_effort, Share::SMALL)
            }
            (false, true) => Bid::help(least_effort, Share::LARGE),
            (true, _) => self.improver.bid(least_effort),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let query = turn.env.query;
        let slice = turn.env.plan().tuning.slice;
        let Some(model) = improving::model(turn)? else {
            self.is_unable = query.scope.is_whole();
            return Ok(turn.forfeit());
        };
        if self.model.replace(Arc::clone(&model)).is_none_or(|old| !Arc::ptr_eq(&old, &model)) {
            self.walk = None;
            self.known = None;
        }
        let is_new = self.walk.is_none();
        let walk = self
            .walk
            .get_or_insert_with(|| local_search::Walk::new(&model, &query.start, query.seed));
        let mut counted = if is_new { 0 } else { walk.effort() };
        // Making the model is a long step of its own.
        if is_new && turn.env.limits.is_interrupted() {
            return Ok(Ending::Stopped);
        }
        if let Some((cost, solution)) = improving::cheaper_than(turn, &model, self.known) {
            walk.adopt(&solution);
            self.known = Some(cost);
        }
        let hint = turn.findings().blackboard.get_mut::<Hint>().and_then(|hint| hint.0.take());
        if let Some(options) = hint {
            walk.adopt(&options);
        }
        loop {
            walk.go_on(slice, !query.wants.costs);
            // It has no step to make, as when another thread has given it all that was wanted.
            let is_idle = walk.effort() == counted;
            self.improver
                .spend(turn, walk.effort() - std::mem::replace(&mut counted, walk.effort()));
            // Writing a solution out takes longer than many steps, so it waits for the end of the turn.
            let is_due = turn.spent >= turn.allowance || self.known.is_none();
            if is_due && let Some(solution) = walk.take_solution() {
                self.improver
                    .spend(turn, walk.effort() - std::mem::replace(&mut counted, walk.effort()));
                self.known = Some(self.improver.submit(turn, &solution));
                if !query.wants.costs {
                    return Ok(Ending::Finished);
                }
            }
            if let Some(ending) = is_idle.then(|| turn.forfeit()).or(turn.ending()) {
                return Ok(ending);
            }
        }
    }
}
