//! Parity at the root, which refutes at once what a search would take for ever to.

use crate::filter::Policies;
use crate::kernel::Verdict;
use crate::outcome::SearchError;
use crate::parity::{Conclusion, Elimination, MODULI};
use crate::schedule::findings::{Findings, Settlement};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;

#[derive(Default)]
pub(super) struct Parity {
    /// The number of moduli that it has begun on.
    begun: usize,
    elimination: Option<Elimination>,
}

impl Parity {
    fn begin(&mut self, turn: &mut Turn<'_>) -> Result<Option<Elimination>, SearchError> {
        let scene = turn.scene;
        let modulus = MODULI.get(self.begun);
        let Some((&modulus, whole)) = modulus.zip(scene.brief.scope.enclosing()) else {
            return Ok(None);
        };
        self.begun += 1;
        let Some(engine) = turn.borrow_engine() else { return Ok(None) };
        turn.spend(scene.passes(4));
        turn.on(&engine, |arena, search| {
            let elimination = search.simplify(arena, whole, Policies::NONE, |residue, node, _| {
                let view = (node == Verdict::Open).then(|| residue.view())?;
                let fixed = view.open.iter().filter(|open| open.need == open.room);
                let items = fixed.map(|open| (open.item, open.need)).collect();
                let options = view.live.iter().map(|live| live.option).collect();
                Elimination::new(view.matrix, items, options, modulus, scene.shares.notes)
            });
            Ok(elimination.flatten())
        })
    }
}

impl Method for Parity {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        match self.elimination {
            _ if findings.has_solution || scene.brief.scope.enclosing().is_none() => Offer::Nothing,
            Some(_) => Offer::help(0, 0.2),
            None if self.begun < MODULI.len() => Offer::help(scene.price(0), 0.2),
            None => Offer::Nothing,
        }
    }

    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        if self.elimination.is_none() {
            self.elimination = self.begin(turn)?;
        }
        while let Some(elimination) = &mut self.elimination {
            let (effort, conclusion) = elimination.advance(turn.scene.plan().tuning.slice);
            turn.spend(effort);
            match (conclusion, turn.ending()) {
                (None, None) => continue,
                (None, Some(ending)) => return Ok(ending),
                (Some(Conclusion::Refuted(_)), _) => {
                    turn.gain(0);
                    turn.findings().settlement = Some(Settlement::Ranked);
                }
                (Some(Conclusion::Settled(change)), _)
                    if change.is_empty() || turn.scene.brief.scope.whole().is_none() => {}
                (Some(Conclusion::Settled(change)), _) => {
                    let settled = change.taken.len() + change.ruled_out.len();
                    log::debug!("parity settles {settled} options");
                    let share = settled as f64 / turn.scene.plan().usable_count as f64;
                    turn.gain(0);
                    turn.findings().narrow(turn.scene.brief, &change, 1.0 + 8.0 * share);
                }
            }
            self.elimination = None;
        }
        Ok(Ending::Finished)
    }
}
