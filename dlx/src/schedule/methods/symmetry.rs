//! Leaving out the parts of a search that only mirror others.

use crate::branching::Rule;
use crate::branching::symmetry::{self, Mirror, Request};
use crate::filter::Policies;
use crate::kernel::{Residue, Verdict};
use crate::outcome::SearchError;
use crate::schedule::findings::{Findings, Image};
use crate::schedule::method::{Ending, Method, Offer, Scene, Slot, Turn};
use crate::schedule::tree_search::TreeSearch;
use std::sync::Arc;

/// The first look may take this effort for each entry, and at least this in all.
const PASSES: u64 = 600;
const LEAST_BUDGET: u64 = 1_000_000;

/// A look sees no stop, so it takes at most this.
const MOST_BUDGET: u64 = 100_000_000;

/// An image with less of the work than this is not worth a look of its own.
const LEAST_SHARE: f64 = 1.0 / 128.0;

#[derive(Default)]
pub(super) struct Symmetry {
    /// The budget of the last look.
    budget: u64,
    /// Whether no larger one would find more.
    is_done: bool,
    /// The class that the plain search preferred at the last look. The images suit only that.
    class: Option<Arc<[f32]>>,
}

fn class(findings: &Findings) -> Option<&Arc<[f32]>> {
    match &findings.course.as_ref()?.strategy.branching.rule {
        Rule::FixedWeights(weights) => Some(weights),
        _ => None,
    }
}

impl Symmetry {
    fn is_outdated(&self, findings: &Findings) -> bool {
        self.class.as_ref().map(Arc::as_ptr) != class(findings).map(Arc::as_ptr)
    }

    fn next_budget(&self, scene: Scene<'_>) -> u64 {
        scene.passes(PASSES).max(LEAST_BUDGET).max(4 * self.budget).min(MOST_BUDGET)
    }
}

impl Method for Symmetry {
    fn offer(&self, scene: Scene<'_>, findings: &Findings, _: Option<&dyn TreeSearch>) -> Offer {
        let applies = scene.brief.ignores_mirror_images
            && scene.brief.scope.whole().is_some()
            && scene.shares.has_room_to_reason
            && scene.plan().is_small_enough_to_analyse();
        // The first look mostly ends at once if there is nothing to find, and may gain many times over.
        let is_first = self.budget == 0 || self.is_outdated(findings);
        let is_long = findings.plain.left >= findings.plain.effort as f64;
        let share = if is_long { 0.5 } else { 0.125 };
        let least_share = if is_first { share * findings.plain_share } else { 0.0 };
        match applies && (is_first || !self.is_done) {
            true => Offer::Help { price: self.next_budget(scene), least_share, most_share: 0.5 },
            false => Offer::Nothing,
        }
    }

    /// Reduces the whole or the images so far, and then those that come of them, while the budget lasts.
    fn work(&mut self, turn: &mut Turn<'_>, _: &mut Slot) -> Result<Ending, SearchError> {
        let Some(engine) = turn.borrow_engine() else { return Ok(Ending::Finished) };
        let brief = turn.scene.brief;
        let budget = self.next_budget(turn.scene);
        let mut images = Vec::new();
        let mut gain = None;
        let findings = turn.findings();
        let mut waiting = findings.images(brief);
        if self.is_outdated(&findings) && waiting.len() > 1 {
            gain = Some(waiting.len() as f64);
            waiting = Vec::from_iter(Image::whole(brief));
        }
        self.class = class(&findings).cloned();
        drop(findings);
        while let Some(image) = waiting.pop() {
            let left = budget.saturating_sub(turn.spent);
            let request = Request {
                has_costs: brief.wants.costs,
                wants_one: brief.wants.just_one,
                weights: self.class.as_deref(),
                budget: left,
            };
            let reduction = turn.on(&engine, |arena, search| {
                let look = |residue: &mut Residue<'_>, verdict, _: &mut _| {
                    let view = (verdict == Verdict::Open).then(|| residue.view())?;
                    let (reduction, effort) = symmetry::reduce(view, &image.path, request);
                    residue.spend(effort);
                    reduction
                };
                let is_worth = left > 0 && image.share >= LEAST_SHARE;
                Ok(is_worth.then(|| search.simplify(arena, &image.path, Policies::NONE, look)))
            })?;
            let Some(reduction) = reduction.flatten().flatten() else {
                images.push(image);
                continue;
            };
            gain.get_or_insert(reduction.gain);
            waiting.extend(reduction.images.into_iter().map(|Mirror { path, copies, share }| {
                Image {
                    path,
                    copies: image
                        .copies
                        .iter()
                        .copied()
                        .chain((copies > 1).then_some(copies))
                        .collect(),
                    share: image.share * share,
                }
            }));
        }
        self.budget = budget;
        self.is_done = turn.spent < budget || budget == MOST_BUDGET;
        if let Some(gain) = gain {
            log::debug!("symmetry leaves {} pieces, and should gain {gain:.1} times", images.len());
            turn.gain((gain.min(4.0) * turn.spent as f64) as u64);
            turn.findings().set_images(images, gain);
        }
        Ok(Ending::Finished)
    }
}
