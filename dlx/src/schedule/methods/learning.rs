//! The search that learns nogoods, for a first solution or a proof that there is none.
//!
//! If it is the first to find a solution of a count, it is likely to be the better method there, and
//! goes on to meet the others one by one.

use crate::cdcl::{Event, Learner};
use crate::filter::Policies;
use crate::kernel::Verdict;
use crate::outcome::SearchError;
use crate::question::Kind;
use crate::schedule::findings::{Findings, Settlement};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;

/// Each solution leaves a clause that slows the search, so it counts no more than this.
const MOST_SOLUTIONS: u128 = 1000;

#[derive(Default)]
pub(super) struct Learning {
    learner: Option<Learner>,
    is_done: bool,
    solutions: u128,
}

impl Learning {
    fn begin(turn: &mut Turn<'_>) -> Result<Option<Learner>, SearchError> {
        let scene = turn.scene;
        let Some((whole, engine)) = scene.brief.scope.enclosing().zip(turn.borrow_engine()) else {
            return Ok(None);
        };
        turn.spend(scene.passes(Learner::PASSES));
        turn.on(&engine, |arena, search| {
            let learner = search.simplify(arena, whole, Policies::NONE, |residue, node, _| {
                (node == Verdict::Open).then(|| Learner::new(residue.view()))
            });
            Ok(learner.flatten())
        })
    }

    /// Says whether it should go on.
    fn note(&mut self, turn: &mut Turn<'_>, event: Event) -> bool {
        let brief = turn.scene.brief;
        let matrix = &turn.scene.setup.plan.matrix;
        let mut findings = turn.findings();
        turn.gain(0);
        let Event::Solution(solution) = event else {
            findings.settlement = Some(Settlement::Counted(self.solutions.into()));
            return false;
        };
        let solution = matrix.with_fines(&solution);
        debug_assert!(matrix.is_solution(&solution), "learning has made {solution:?}");
        if brief.scope.region(Some(&solution)).is_none() {
            return false;
        }
        self.solutions += 1;
        if brief.kind == Kind::Count {
            findings.has_solution = true;
            // A record needs more than the number, and a shard's is another number.
            let counts = brief.ignores_mirror_images && brief.scope.whole().is_some();
            return counts && self.solutions < MOST_SOLUTIONS;
        } else if matrix.is_solution(&solution) {
            findings.offer(brief, &solution);
        }
        false
    }
}

impl Method for Learning {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let brief = scene.brief;
        let entries = scene.plan().matrix.entries.len();
        let applies = brief.scope.enclosing().is_some()
            && Learner::BYTES_AN_ENTRY * entries <= scene.shares.notes;
        if !applies || self.is_done || findings.has_solution && self.solutions == 0 {
            return Offer::Nothing;
        }
        let price =
            if self.learner.is_some() { 0 } else { scene.price(scene.passes(Learner::PASSES)) };
        let is_sought = self.solutions > 0 || brief.kind != Kind::Count && !brief.wants.costs;
        // Without colours to speak of, a nogood names single options, and seldom applies again.
        match (scene.plan().matrix.tints.is_empty(), is_sought) {
            (true, true) => Offer::help(price, 0.15),
            (true, false) => Offer::help(price, 0.03),
            (false, true) => Offer::Help { price, least_share: 0.5, most_share: 0.66 },
            (false, false) => Offer::help(price, 0.13),
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        if self.learner.is_none() {
            self.learner = Self::begin(turn)?;
            self.solutions = 0;
        }
        while let Some(learner) = &mut self.learner {
            let began = learner.effort();
            let event = learner.go_on(turn.scene.plan().tuning.slice);
            turn.spend(learner.effort() - began);
            let has_room = learner.bytes() <= turn.scene.shares.notes;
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
