//! Probing for blocked options at the root. An option is *blocked* if it clashes with every option of
//! some item, so the filter for them is a form of arc consistency.
//!
//! Where many are blocked at the root, many are likely to be further down too, so this method turns
//! that filter on in the plain search. A race would not show the gain, which is at the top of the tree.

use super::plain::PlainState;
use crate::filter::{KEEN, Policies, Policy};
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Env, Method, Turn};
use crate::tuning::Technique;

/// The look's effort, as far as it can be told beforehand.
const PROBE_EFFORT: u64 = 1_000_000;

/// The filter goes on if at least this share of the options is blocked.
const BLOCKED_SHARE: f64 = 0.05;

#[derive(Default)]
pub(super) struct BlockedProbe {
    has_looked: bool,
}

impl Method for BlockedProbe {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        // With multiplicities, a blocked option is rarely all that is wrong, so a race decides.
        let applies = !env.plan().bounded && env.plan().tuning.allows(Technique::Blocked);
        let plain = PlainState::of(findings);
        if !applies || self.has_looked || !plain.is_worth_tuning(findings) {
            return Bid::None;
        }
        // It looks only once, and may gain many times over, so the look comes early.
        Bid::help(env.with_engine(PROBE_EFFORT), plain.scale(Share::URGENT, env))
    }

    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        self.has_looked = true;
        let Some((root, engine)) = turn.env.factory.root(0).zip(turn.borrow_engine()) else {
            return Ok(Ending::Finished);
        };
        let policies = Policies { blocked: Policy::Always, ..Policies::NONE };
        let share = turn.on(&engine, |_, search| {
            Ok(search.simplify(root, policies, |residue, _, _| {
                residue.filtered().len() as f64 / residue.plan.usable_count as f64
            }))
        })?;
        if share.is_none_or(|share| share >= BLOCKED_SHARE) {
            log::debug!(
                "many options are blocked at the root, so the plain search will look for them"
            );
            turn.gain(0);
            PlainState::tune(&mut turn.findings(), |settings| {
                settings.strategy.policies.blocked = KEEN
            });
        }
        Ok(Ending::Finished)
    }
}
