//! Leaving out the parts of a search that only mirror others.

use crate::branching::symmetry::{self, Orbits};
use crate::filter::Policies;
use crate::kernel::{Residue, Verdict};
use crate::outcome::SearchError;
use crate::path::Change;
use crate::schedule::findings::{Findings, Image};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;

/// The first look may take this effort for each entry, and at least this in all.
const PASSES: u64 = 600;
const LEAST_BUDGET: u64 = 1_000_000;

/// A look sees no stop, so it takes at most this.
const MOST_BUDGET: u64 = 100_000_000;

#[derive(Default)]
pub(super) struct Symmetry {
    /// The budget of the last look.
    budget: u64,
    /// Whether no larger one would find more.
    is_done: bool,
}

impl Symmetry {
    fn next_budget(&self, scene: Scene<'_>) -> u64 {
        scene.passes(PASSES).max(LEAST_BUDGET).max(4 * self.budget).min(MOST_BUDGET)
    }
}

impl Method for Symmetry {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let applies = scene.brief.ignores_mirror_images
            && scene.brief.whole.is_some()
            && scene.shares.has_room_to_reason
            && scene.plan().is_small_enough_to_analyse();
        // The first look mostly ends at once if there is nothing to find, and may gain many times over.
        let is_first = self.budget == 0 && findings.plain.left >= findings.plain.effort as f64;
        let least_share = if is_first { 0.5 * findings.plain_share } else { 0.0 };
        match applies && !self.is_done {
            true => Offer::Help { price: self.next_budget(scene), least_share, most_share: 0.5 },
            false => Offer::Nothing,
        }
    }

    /// Reduces the whole or the images so far, and then those that come of them, while the budget lasts.
    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        let Some(engine) = turn.borrow_engine() else { return Ok(Ending::Finished) };
        let (brief, budget) = (turn.scene.brief, self.next_budget(turn.scene));
        let mut waiting = turn.findings().images(brief);
        let (mut images, mut gain) = (Vec::new(), None);
        while let Some(image) = waiting.pop() {
            let left = budget.saturating_sub(turn.spent);
            let orbits = turn.on(&engine, |arena, search| {
                let look = |residue: &mut Residue<'_>, verdict, _: &mut _| {
                    let view = (verdict == Verdict::Open).then(|| residue.view())?;
                    let (orbits, effort) = symmetry::orbits(view, brief.wants.costs, left);
                    residue.spend(effort);
                    orbits
                };
                Ok((left > 0).then(|| search.simplify(arena, &image.path, Policies::NONE, look)))
            })?;
            match orbits.flatten().flatten() {
                None => images.push(image),
                Some(orbits) => {
                    let options = orbits.iter().map(Vec::len).sum::<usize>();
                    gain.get_or_insert(options as f64 / orbits.len() as f64);
                    waiting.extend(by_size(&image, &orbits, brief.wants.just_one));
                }
            }
        }
        (self.budget, self.is_done) = (budget, turn.spent < budget || budget == MOST_BUDGET);
        if let Some(gain) = gain {
            log::debug!("symmetry leaves {} pieces, and should gain {gain:.1} times", images.len());
            turn.gain((gain.min(4.0) * turn.spent as f64) as u64);
            turn.findings().set_images(images, gain);
        }
        Ok(Ending::Finished)
    }
}

/// Each new image keeps the first options of the orbits that count alike, and none of the others.
fn by_size(image: &Image, orbits: &Orbits, wants_one: bool) -> Vec<Image> {
    let copies = |orbit: &Vec<_>| if wants_one { 1 } else { orbit.len() };
    let mut sizes: Vec<_> = orbits.iter().map(copies).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let images = sizes.into_iter().map(|size| {
        let left_out = orbits.iter().flat_map(|orbit| &orbit[usize::from(copies(orbit) == size)..]);
        let kept = orbits.iter().filter(|orbit| copies(orbit) == size).count();
        Image {
            path: image.path.then(Change::ruling_out(left_out.copied().collect())),
            copies: image.copies.iter().copied().chain((size > 1).then_some(size)).collect(),
            share: image.share * kept as f64 / orbits.len() as f64,
        }
    });
    images.collect()
}
