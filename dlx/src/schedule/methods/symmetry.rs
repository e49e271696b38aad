//! Symmetry breaking at the root, in the manner of orbital branching (Ostrowski and others, 2011).
//!
//! Of the subproblems that are symmetric to each other, one is searched. Ours also keeps the number
//! that each stands for, so that counts stay exact.

use super::plain::PlainState;
use crate::branching::Rule;
use crate::branching::symmetry::{self, Mirror, SymmetryRequest};
use crate::filter::Policies;
use crate::kernel::{Residue, Verdict};
use crate::outcome::SearchError;
use crate::schedule::bid::{Bid, Share};
use crate::schedule::findings::{Findings, Representative};
use crate::schedule::method::{Ending, Env, Method, Turn};
use std::sync::Arc;

/// The first look may take this effort for each entry, and at least this in all.
const PASSES: u64 = 600;
const LEAST_BUDGET: u64 = 1_000_000;

/// A look that ran out of effort is tried again with so many times as much.
const BUDGET_GROWTH: u64 = 4;

/// A reduction earns at most so many times the effort that it took.
const MOST_REWARD: f64 = 4.0;

/// A look cannot be stopped half-way, so it takes at most this effort.
const MOST_BUDGET: u64 = 100_000_000;

/// A piece with less of the work than this is not worth a look of its own.
const LEAST_SHARE: f64 = 1.0 / 128.0;

#[derive(Default)]
pub(super) struct SymmetryBreaking {
    /// The budget of the last look.
    budget: u64,
    /// Whether no larger one would find more.
    is_done: bool,
    /// The class that the plain search preferred at the last look. The pieces suit only that.
    class: Option<Arc<[f32]>>,
}

fn class(findings: &Findings) -> Option<&Arc<[f32]>> {
    match &PlainState::of(findings).settings().strategy.branching.rule {
        Rule::FixedPriorities(weights) => Some(weights),
        _ => None,
    }
}

impl SymmetryBreaking {
    fn is_outdated(&self, findings: &Findings) -> bool {
        self.class.as_ref().map(Arc::as_ptr) != class(findings).map(Arc::as_ptr)
    }

    fn next_budget(&self, env: Env<'_>) -> u64 {
        env.passes(PASSES).max(LEAST_BUDGET).max(BUDGET_GROWTH * self.budget).min(MOST_BUDGET)
    }
}

impl Method for SymmetryBreaking {
    fn bid(&self, env: Env<'_>, findings: &Findings) -> Bid {
        let applies = env.query.ignores_mirror_images && env.plan().is_small_enough_to_analyse();
        let is_first = self.budget == 0 || self.is_outdated(findings);
        if !applies || self.is_done && !is_first {
            return Bid::None;
        }
        // The first look mostly ends at once if there is nothing to find, and may gain many times over.
        // So it comes early, and earliest if the plain search is not yet half done.
        let plain = PlainState::of(findings);
        let least = match (is_first, plain.standing.has_left(1.0)) {
            (true, true) => plain.scale(Share::URGENT, env).least,
            (true, false) => plain.scale(Share::SMALL, env).most,
            (false, _) => 0.0,
        };
        Bid::help(self.next_budget(env), Share { least, ..Share::URGENT })
    }

    /// Reduces the whole or the pieces so far, and then those that come of them, while the budget lasts.
    fn work(&mut self, turn: &mut Turn<'_>) -> Result<Ending, SearchError> {
        let Some(engine) = turn.borrow_engine() else { return Ok(Ending::Finished) };
        let query = turn.env.query;
        let budget = self.next_budget(turn.env);
        let mut pieces = Vec::new();
        let mut gain = None;
        let findings = turn.findings();
        let mut waiting = findings.representatives(query);
        if self.is_outdated(&findings) && waiting.len() > 1 {
            gain = Some(waiting.len() as f64);
            waiting = Vec::from_iter(Representative::whole(query));
        }
        self.class = class(&findings).cloned();
        drop(findings);
        while let Some(piece) = waiting.pop() {
            let left = budget.saturating_sub(turn.spent);
            let request = SymmetryRequest {
                has_costs: query.wants.costs,
                wants_one: query.wants.just_one,
                weights: self.class.as_deref(),
                budget: left,
            };
            let reduction = turn.on(&engine, |_, search| {
                let look = |residue: &mut Residue<'_>, verdict, _: &mut _| {
                    let view = (verdict == Verdict::Open).then(|| residue.view())?;
                    let (reduction, effort) = symmetry::reduce(view, &piece.path, request);
                    residue.spend(effort);
                    reduction
                };
                let is_worth = left > 0 && piece.share >= LEAST_SHARE;
                Ok(is_worth.then(|| search.simplify(&piece.path, Policies::NONE, look)))
            })?;
            let Some(reduction) = reduction.flatten().flatten() else {
                pieces.push(piece);
                continue;
            };
            gain.get_or_insert(reduction.gain);
            waiting.extend(reduction.images.into_iter().map(|Mirror { path, copies, share }| {
                Representative {
                    path,
                    copies: piece
                        .copies
                        .iter()
                        .copied()
                        .chain((copies > 1).then_some(copies))
                        .collect(),
                    share: piece.share * share,
                }
            }));
        }
        self.budget = budget;
        self.is_done = turn.spent < budget || budget == MOST_BUDGET;
        if let Some(gain) = gain {
            log::debug!("symmetry leaves {} pieces, and should gain {gain:.1} times", pieces.len());
            turn.gain((gain.min(MOST_REWARD) * turn.spent as f64) as u64);
            turn.findings().reduce_root(pieces, gain);
        }
        Ok(Ending::Finished)
    }
}
