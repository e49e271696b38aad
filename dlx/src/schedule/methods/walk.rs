//! Local search, for a first solution and for cheaper ones.

use super::improving::{self, Record};
use crate::local_search::{self, Model};
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Walk {
    walk: Option<local_search::Walk>,
    model: Option<Arc<Model>>,
    is_unable: bool,
    /// The cost of the best solution that the walk knows of.
    known: Option<u64>,
    record: Record,
}

impl Method for Walk {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let brief = scene.brief;
        let is_wanted =
            brief.kind != Kind::Count && !findings.has_solution || findings.may_improve(brief);
        if !is_wanted
            || self.is_unable
            || brief.scope.region(None).is_none()
            || !scene.shares.has_room_to_reason
        {
            return Offer::Nothing;
        }
        let price = if self.walk.is_some() { 0 } else { scene.passes(Model::PASSES) };
        match (findings.has_solution, brief.start.is_empty()) {
            // What the caller has given is likely to be near a solution.
            (false, false) => Offer::Help { price: 0, least_share: 0.5, most_share: 0.5 },
            (false, true) if brief.wants.costs => self.record.offer(price, 0.3),
            // A colour ties many options together, and single moves seldom mend those.
            (false, true) if !scene.plan().matrix.tints.is_empty() => Offer::help(price, 0.1),
            (false, true) => Offer::help(price, 0.33),
            (true, _) => self.record.offer(price, 0.3),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        let brief = turn.scene.brief;
        let slice = turn.scene.plan().tuning.slice;
        let Some(model) = improving::model(turn)? else {
            self.is_unable = brief.scope.whole().is_some();
            return Ok(turn.forfeit());
        };
        if self.model.replace(Arc::clone(&model)).is_none_or(|old| !Arc::ptr_eq(&old, &model)) {
            self.walk = None;
            self.known = None;
        }
        let is_new = self.walk.is_none();
        let walk = self
            .walk
            .get_or_insert_with(|| local_search::Walk::new(&model, &brief.start, brief.seed));
        let mut counted = if is_new { 0 } else { walk.effort() };
        // Making the model is a long step of its own.
        if is_new && turn.scene.limits.is_interrupted() {
            return Ok(Ending::Stopped);
        }
        if let Some((cost, solution)) = improving::cheaper_than(turn, &model, self.known) {
            walk.adopt(&solution);
            self.known = Some(cost);
        }
        loop {
            walk.go_on(slice, !brief.wants.costs);
            // It has no step to make, as when another thread has given it all that was wanted.
            let is_idle = walk.effort() == counted;
            self.record.spend(turn, walk.effort() - std::mem::replace(&mut counted, walk.effort()));
            // Writing a solution out takes longer than many steps, so it waits for the end of the turn.
            let is_due = turn.spent >= turn.allowance || self.known.is_none();
            if is_due && let Some(solution) = walk.take_solution() {
                self.record
                    .spend(turn, walk.effort() - std::mem::replace(&mut counted, walk.effort()));
                self.known = Some(self.record.share(turn, &solution));
                if !brief.wants.costs {
                    return Ok(Ending::Finished);
                }
            }
            if let Some(ending) = is_idle.then(|| turn.forfeit()).or(turn.ending()) {
                return Ok(ending);
            }
        }
    }
}
