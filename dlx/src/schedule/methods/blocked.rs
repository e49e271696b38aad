//! A look for blocked options at the root.
//!
//! Where many are blocked there, they are likely to be further down too, so the plain search gets the
//! filter for them. A race would not show that, since it is the top of the tree that gains most.

use crate::filter::{KEEN, Policies, Policy};
use crate::outcome::SearchError;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;
use crate::tuning::Technique;

/// The look's effort, as far as it can be told beforehand.
const PRICE: u64 = 1_000_000;

/// The filter goes on if at least this share of the options is blocked.
const BLOCKED_SHARE: f64 = 0.05;

#[derive(Default)]
pub(super) struct Blocked {
    has_looked: bool,
}

impl Method for Blocked {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        // With multiplicities, a blocked option is rarely all that is wrong, so a race decides.
        let applies = !scene.plan().bounded && scene.plan().tuning.allows(Technique::Blocked);
        // It looks only once, and may gain many times over, so the look comes early.
        let share = 0.5 * findings.plain_share;
        match applies && !self.has_looked && findings.plain.is_long() && findings.delivered == 0 {
            true => {
                Offer::Help { price: scene.price(PRICE), least_share: share, most_share: share }
            }
            false => Offer::Nothing,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        self.has_looked = true;
        let Some((root, engine)) = turn.scene.origin.piece(0).zip(turn.borrow_engine()) else {
            return Ok(Ending::Finished);
        };
        let policies = Policies { blocked: Policy::Always, ..Policies::NONE };
        let share = turn.on(&engine, |arena, search| {
            Ok(search.simplify(arena, root, policies, |residue, _, _| {
                residue.filtered().len() as f64 / residue.plan.usable_count as f64
            }))
        })?;
        if share.is_none_or(|share| share >= BLOCKED_SHARE) {
            log::debug!(
                "many options are blocked at the root, so the plain search will look for them"
            );
            turn.gain(0);
            turn.findings().steer(|course| course.strategy.policies.blocked = KEEN);
        }
        Ok(Ending::Finished)
    }
}
