//! What local search and LNS have in common: one model of the problem, and a way to share solutions.

use crate::local_search::Model;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::problem::OptionId;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::Findings;
use crate::schedule::method::{Submission, Turn};
use std::sync::Arc;

/// A heuristic that has found nothing in this effort starts to lose its share,
const PATIENCE: f64 = 20e6;
/// down to this part of it.
const LEAST_TRUST: f64 = 0.2;

/// A better solution earns this many times the effort that it took, since the next may take longer.
const REWARD: f64 = 2.0;
/// It earns less if it closes less than this part of the gap.
const WORTHWHILE_STEP: f64 = 0.001;

/// The model that the heuristics work on, with the region of the scope that it describes.
struct SharedModel {
    region: Path,
    model: Arc<Model>,
}

pub(in crate::schedule) fn has_model(findings: &Findings) -> bool {
    findings.blackboard.get::<SharedModel>().is_some()
}

/// The model of the region that has the incumbent. The first method to want it makes it. There is
/// none if the forced options decide that region.
pub(in crate::schedule) fn model(turn: &mut Turn<'_>) -> Result<Option<Arc<Model>>, SearchError> {
    let env = turn.env;
    let scope = &env.query.scope;
    let findings = turn.findings();
    let incumbent = findings.incumbent(env.query).map(|(_, solution)| solution);
    let Some(region) = scope.whole().or_else(|| scope.region(incumbent)) else { return Ok(None) };
    let known = findings.blackboard.get::<SharedModel>();
    if let Some(known) = known.filter(|known| known.region.identity() == region.identity()) {
        return Ok(Some(Arc::clone(&known.model)));
    }
    drop(findings);
    let model =
        turn.read_residue(region, |view| Arc::new(Model::new(view, env.query.wants.costs)))?;
    if let Some(model) = model.clone() {
        turn.spend(env.passes(Model::PASSES));
        turn.findings().blackboard.post(SharedModel { region: region.clone(), model });
    }
    Ok(model)
}

/// The incumbent and its cost, if it beats the `known` cost and is in the region of this model. In
/// a shard, another thread may just have found one elsewhere. It is a copy, so that nobody waits
/// for the findings while a method reads it.
pub(in crate::schedule) fn cheaper_than(
    turn: &Turn<'_>,
    model: &Arc<Model>,
    known: Option<u64>,
) -> Option<(u64, Vec<OptionId>)> {
    let query = turn.env.query;
    let findings = turn.findings();
    let incumbent = findings.incumbent(query);
    let (cost, solution) = incumbent.filter(|(cost, _)| known.is_none_or(|known| *cost < known))?;
    let shared =
        findings.blackboard.get::<SharedModel>().filter(|it| Arc::ptr_eq(&it.model, model))?;
    let is_inside =
        query.scope.is_whole() || shared.region.allows(&solution.iter().copied().collect());
    is_inside.then(|| (cost, solution.to_vec()))
}

/// A heuristic's effort, and what that stood at when it last found a better solution.
#[derive(Default)]
pub(in crate::schedule) struct Improver {
    effort: u64,
    last_gain: u64,
}

impl Improver {
    /// A heuristic gets a large share, unless it has long tried in vain.
    pub fn bid(&self, least_effort: u64) -> Bid {
        let trust = if self.last_gain > 0 { 1.0 } else { PATIENCE / self.effort as f64 };
        Bid::help(least_effort, Share::LARGE.times(trust.clamp(LEAST_TRUST, 1.0)))
    }

    pub fn effort(&self) -> u64 {
        self.effort
    }

    /// Whether it has found a better solution in the last three quarters of its effort.
    pub fn has_gained_lately(&self) -> bool {
        self.last_gain > self.effort / 4
    }

    pub fn spend(&mut self, turn: &mut Turn<'_>, effort: u64) {
        self.effort += effort;
        turn.spend(effort);
    }

    /// The same for effort that the turn has already counted.
    pub fn note_effort(&mut self, effort: u64) {
        self.effort += effort;
    }

    /// Shares a solution, claims the reward if it is a better one, and returns its cost.
    pub fn submit(&mut self, turn: &mut Turn<'_>, solution: &[OptionId]) -> u64 {
        match turn.submit(solution) {
            Submission::Invalid => {
                debug_assert!(false, "{} has made {solution:?}", turn.name);
                u64::MAX
            }
            Submission::NoBetter { cost } => cost,
            Submission::Better { cost, old } => {
                let took = self.effort - std::mem::replace(&mut self.last_gain, self.effort);
                let lower_bound = turn.findings().lower_bound;
                let closed = old.map_or(1.0, |old| {
                    (old - cost) as f64 / old.saturating_sub(lower_bound).max(1) as f64
                });
                turn.gained += (REWARD * (closed / WORTHWHILE_STEP).min(1.0) * took as f64) as u64;
                cost
            }
        }
    }
}
