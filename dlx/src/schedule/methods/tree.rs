//! The search along a tree decomposition, which makes a tree-like problem a dynamic programme.

use crate::branching::{Branching, Decomposition, Rule};
use crate::filter::Policies;
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::{Course, TreeSearch};
use crate::search::Strategy;
use std::sync::Arc;

/// Looking for a decomposition takes up to about this effort for each entry.
const PASSES: u64 = 300;

/// Most trees take about this effort for each state that their bags could have.
const STATE_EFFORT: f64 = 2.0;

/// A state of a sweep is about this many times as quick.
const SWEEP_GAIN: f64 = 10.0;

/// A dynamic programme shows no headway until it is nearly done. One whose states are few enough for it
/// to have begun is likely to be the quickest method, so it leads on trust.
const HOPE: f64 = 0.25;

#[derive(Default)]
pub(super) struct Tree;

impl Method for Tree {
    fn offer(
        &self,
        scene: Scene<'_>,
        findings: &Findings,
        search: Option<&dyn TreeSearch>,
    ) -> Offer {
        let brief = scene.brief;
        let is_wanted = brief.multiplies || brief.kind == Kind::List && !findings.has_solution;
        if !is_wanted || !scene.shares.has_room_to_reason || scene.memory(&Rule::Sweep).is_none() {
            return Offer::Nothing;
        }
        let price = match (search, scene.knowledge.tree.get()) {
            (Some(search), _) => {
                let sweep = scene.knowledge.sweep.get().filter(|sweep| sweep.is_narrow);
                let tree = scene.knowledge.tree.get().and_then(Option::as_ref);
                let is_outdone = sweep
                    .zip(tree)
                    .is_some_and(|(sweep, tree)| sweep.states < SWEEP_GAIN * tree.states);
                return search.offer(if is_outdone { f64::INFINITY } else { HOPE });
            }
            (None, None) => scene.passes(PASSES),
            (None, Some(None)) => return Offer::Nothing,
            (None, Some(Some(tree))) => (STATE_EFFORT * tree.states).min(1e18) as u64,
        };
        Offer::help(price, if brief.wants.costs { 0.08 } else { 0.33 })
    }

    fn work(&mut self, turn: &mut Turn<'_>, search: &mut Slot) -> Result<Ending, SearchError> {
        let scene = turn.scene;
        if let Some(search) = search {
            return search.work(turn);
        } else if let Some(Some(tree)) = scene.knowledge.tree.get() {
            let rule = Rule::Separators(Arc::clone(tree));
            let order = scene.brief.order.clone();
            let branching = Branching { rule, order, seeks_parts: false };
            let strategy = Strategy { branching, policies: Policies::default() };
            let course = Course::new(&scene.setup.plan, strategy);
            *search = match scene.brief.kind {
                Kind::List => scene.origin.scout(turn.name, course),
                _ => Some(scene.origin.search(turn.name, course)),
            };
        } else {
            let (tree, effort) = Decomposition::new(scene.plan());
            scene.knowledge.tree.get_or_init(|| tree.map(Arc::new));
            turn.spend(effort);
        }
        Ok(Ending::Finished)
    }
}
