//! For tests of the command and of Python: a method that never returns.

use crate::outcome::SearchError;
use crate::schedule::findings::Findings;
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;

#[derive(Default)]
pub(super) struct Stall;

impl Method for Stall {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        match scene.plan().tuning.stalls && findings.has_solution {
            true => Offer::Finish { left: 0.0, hope: 1.0, shares_work: false },
            false => Offer::Nothing,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        // The worst that a method can do is to keep the findings locked too.
        let _findings = turn.findings();
        loop {
            std::thread::park();
        }
    }
}
