//! The prices that refute a whole problem, for those who want the proof and not only the verdict.

use super::duals::{self, Subject};
use super::model::Model;
use super::optimiser::{Optimiser, Pricing, Terms};
use crate::kernel::{Candidate, OpenItem, View};
use crate::plan::Plan;

/// A price for each item, by which every option gives no more than it takes and yet the items need
/// more than there is. Also returns the effort. `goes_on` gets the effort so far between stretches.
///
/// The problem must have no colours, and each item must have the options that it needs.
pub(crate) fn refuting_duals(
    plan: &Plan,
    mut goes_on: impl FnMut(u64) -> bool,
) -> (Option<Vec<f64>>, u64) {
    let matrix = &*plan.matrix;
    if matrix.entries.len() >= duals::MOST_ENTRIES {
        return (None, 0);
    }
    let live: Vec<_> = matrix.options().map(Candidate::at_root).collect();
    let open = matrix.items().zip(matrix.sums(matrix.options())).map(|(item, options)| {
        let (need, room) = matrix.bounds(item);
        OpenItem { item, options, need, room }
    });
    let open: Vec<_> = open.filter(|open| matrix.is_primary(open.item)).collect();
    let view = View { matrix, live: &live, open: &open, taken: &[] };
    let model = Model::new(plan, Default::default());
    let mut ranges = Vec::new();
    duals::write_ranges(view, &model, &mut ranges);
    let subject = Subject::new(view, &model, &ranges, false);
    let pass = 200 + 2 * matrix.entries.len() as u64;
    let terms = Terms { tuning: &plan.tuning, budget: 0, pass, noise: 1.0 };

    let mut optimiser = Optimiser::default();
    optimiser.duals.set(&model, []);
    let mut ending = Pricing::Unfinished;
    while ending == Pricing::Unfinished && goes_on(optimiser.effort()) {
        ending = match optimiser.evaluate(subject, terms) {
            true => Pricing::Refuted,
            false => optimiser.optimise(subject, terms, plan.tuning.longest_pause.max(8 * pass)),
        };
    }
    let proof = (ending == Pricing::Refuted).then(|| optimiser.proof());
    let by_item =
        |proof: &duals::Duals| matrix.items().map(|item| duals::units(proof.of(item.0))).collect();
    (proof.map(by_item), optimiser.effort())
}
