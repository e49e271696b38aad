//! A Farkas certificate that the relaxation of a whole problem is infeasible, for callers that want
//! the proof and not only the verdict.

use super::duals::{self, Subject};
use super::model::LpModel;
use super::optimiser::{LEAST_RUN_PASSES, LpEnding, Optimiser, SolveSettings};
use crate::kernel::{Candidate, OpenItem, View};
use crate::plan::Plan;

/// Looks for a dual for each item that proves the problem infeasible, as [`duals`] explains. Also
/// returns the effort. Between runs of the simplex, `goes_on` gets the effort so far and says
/// whether to continue.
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
    let model = LpModel::new(plan, Default::default());
    let mut ranges = Vec::new();
    duals::write_ranges(view, &model, &mut ranges);
    let subject = Subject::new(view, &model, &ranges, false);
    let pass = 200 + 2 * matrix.entries.len() as u64;
    let settings = SolveSettings { tuning: &plan.tuning, budget: 0, pass, perturbation: 1.0 };

    let mut optimiser = Optimiser::default();
    optimiser.duals.set(&model, []);
    let allowance = plan.tuning.longest_pause.max(LEAST_RUN_PASSES * pass);
    let mut ending = LpEnding::Unfinished;
    while ending == LpEnding::Unfinished && goes_on(optimiser.effort()) {
        ending = match optimiser.evaluate(subject, settings) {
            true => LpEnding::Refuted,
            false => optimiser.optimise(subject, settings, allowance),
        };
    }
    let proof = (ending == LpEnding::Refuted).then(|| optimiser.proof());
    let by_item =
        |proof: &duals::Duals| matrix.items().map(|item| duals::units(proof.of(item.0))).collect();
    (proof.map(by_item), optimiser.effort())
}
