//! What the methods that move from solution to solution have in common.

use crate::filter::Policies;
use crate::kernel::Verdict;
use crate::local_search::Model;
use crate::outcome::SearchError;
use crate::problem::OptionId;
use crate::question::Question;
use crate::schedule::method::{Offer, Turn};
use std::sync::Arc;

/// A method that has gained nothing in this effort starts to back off.
const PATIENCE: f64 = 20e6;

/// The model of the region that has the incumbent, which the first to want it makes. There is none
/// if taking the forced options settles that region.
pub(super) fn model(turn: &mut Turn<'_>) -> Result<Option<Arc<Model>>, SearchError> {
    let scene = turn.scene;
    let scope = &scene.brief.scope;
    let findings = turn.findings();
    let incumbent = scene.brief.ranker.cheapest(&findings.best).map(|(_, solution)| solution);
    let Some(region) = scope.whole().or_else(|| scope.region(incumbent)) else { return Ok(None) };
    let known = findings.model.as_ref().filter(|(path, _)| path.identity() == region.identity());
    if let Some((_, model)) = known {
        return Ok(Some(Arc::clone(model)));
    }
    drop(findings);
    let Some(engine) = turn.borrow_engine() else { return Ok(None) };
    let model = turn.on(&engine, |arena, search| {
        let model = search.simplify(arena, region, Policies::NONE, |residue, verdict, _| {
            (verdict == Verdict::Open)
                .then(|| Arc::new(Model::new(residue.view(), scene.brief.wants.costs)))
        });
        Ok(model.flatten())
    })?;
    turn.spend(scene.passes(Model::PASSES));
    turn.findings().model = model.clone().map(|model| (region.clone(), model));
    Ok(model)
}

/// The incumbent and its cost, if it beats the `known` cost and is in the region of this model. In
/// a shard, another thread may just have found one elsewhere. It is a copy, so that nobody waits
/// for the findings while a method reads it.
pub(super) fn cheaper_than(
    turn: &Turn<'_>,
    model: &Arc<Model>,
    known: Option<u64>,
) -> Option<(u64, Vec<OptionId>)> {
    let brief = turn.scene.brief;
    let findings = turn.findings();
    let incumbent = brief.ranker.cheapest(&findings.best);
    let (cost, solution) = incumbent.filter(|(cost, _)| known.is_none_or(|known| *cost < known))?;
    let (region, _) = findings.model.as_ref().filter(|(_, it)| Arc::ptr_eq(it, model))?;
    let is_inside =
        brief.scope.whole().is_some() || region.allows(&solution.iter().copied().collect());
    is_inside.then(|| (cost, solution.to_vec()))
}

/// A method's effort since it last found a better solution.
#[derive(Default)]
pub(super) struct Record {
    effort: u64,
    last_gain: u64,
}

impl Record {
    /// The offer of a method that may have so much of the effort. One that has never gained backs off.
    pub fn offer(&self, price: u64, most_share: f64) -> Offer {
        let trust =
            if self.last_gain > 0 { 1.0 } else { (PATIENCE / self.effort as f64).clamp(0.2, 1.0) };
        Offer::Help { price, least_share: 0.0, most_share: trust * most_share }
    }

    pub fn spend(&mut self, turn: &mut Turn<'_>, effort: u64) {
        self.effort += effort;
        turn.spend(effort);
    }

    /// Checks a solution, shares it, and returns its cost. A new best pays for the effort that it took,
    /// and for as much again, since the next one may well take longer.
    pub fn share(&mut self, turn: &mut Turn<'_>, solution: &[OptionId]) -> u64 {
        let brief = turn.scene.brief;
        let matrix = &turn.scene.setup.plan.matrix;
        let solution = &matrix.with_fines(solution);
        let cost = if brief.wants.costs { matrix.total_cost(solution) } else { 0 };
        let is_valid = matrix.is_solution(solution);
        debug_assert!(is_valid, "{} has made {solution:?}", turn.name);
        let mut findings = turn.findings();
        let old = brief.ranker.cheapest(&findings.best).map(|(cost, _)| cost);
        if is_valid && findings.offer(brief, solution) && old.is_none_or(|old| cost < old) {
            log::debug!("{} finds a better solution", turn.name);
            let took = self.effort - std::mem::replace(&mut self.last_gain, self.effort);
            // A step that closes next to nothing of the gap is no reason to go on.
            let closed = old.map_or(1.0, |old| {
                (old - cost) as f64 / old.saturating_sub(findings.lower_bound).max(1) as f64
            });
            turn.gain((2.0 * (closed * 1000.0).min(1.0) * took as f64) as u64);
        }
        cost
    }
}
