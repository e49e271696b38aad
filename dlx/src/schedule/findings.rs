//! What the methods of one run are asked, and what they all share.

use super::blackboard::Blackboard;
use super::bulletin::Bulletin;
use super::scope::Scope;
use crate::branching::BranchOrder;
use crate::count::Count;
use crate::cutoff::Cutoff;
use crate::path::{Change, Path};
use crate::problem::OptionId;
use crate::question::{Cheapest, Kind, Question, Ranking};
use crate::search::Wants;
use std::sync::Arc;

/// The question, in a form that is not generic, so that every method can read it.
pub(super) struct Query {
    pub kind: Kind,
    pub wants: Wants,
    /// Whether the values of independent parts can be multiplied.
    pub multiplies: bool,
    /// Whether one of several symmetric subproblems may stand for them all.
    pub ignores_mirror_images: bool,
    /// Keeps the shared solutions. It is the question itself, or else asks for any one solution.
    pub ranker: Cheapest,
    /// The order of branches that the caller has asked for.
    pub order: BranchOrder,
    pub scope: Scope,
    /// Where each new incumbent is posted, if anyone is watching.
    pub bulletin: Option<Arc<Bulletin>>,
    /// The caller's cutoff: only solutions that cost less are wanted.
    pub cutoff: Cutoff,
    /// The options that the caller suggests for a first solution.
    pub start: Vec<OptionId>,
    /// The seed of the heuristics.
    pub seed: u64,
}

/// How a run has come to its end, and so where its answer is.
pub(super) enum Termination {
    /// The shared solutions are all that are wanted. If there are none, the problem has no solution.
    Ranked,
    Counted(Count),
    /// A tree search for the question itself has finished, and holds the answer.
    Searched,
}

/// Subproblems that replace the whole problem, after symmetry or parity has reduced it.
pub(super) struct ReducedRoot {
    pub pieces: Vec<Representative>,
    /// About how many times as quick they are to search as what they replace.
    pub speedup: f64,
    /// How many reductions have led to them.
    pub reductions: u32,
}

/// A subproblem that stands for itself and for those that are symmetric to it.
#[derive(Clone)]
pub(super) struct Representative {
    pub path: Path,
    /// Each of its solutions stands for the product of these many.
    pub copies: Vec<usize>,
    /// Its estimated share of the search tree.
    pub share: f64,
}

impl Representative {
    pub fn whole(query: &Query) -> Option<Self> {
        query.scope.whole().cloned().map(|path| Self { path, copies: Vec::new(), share: 1.0 })
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub termination: Option<Termination>,
    /// The cheapest solutions that any method has found.
    pub best: Ranking,
    /// Whether a solution is known to exist, even if the question keeps none.
    pub has_solution: bool,
    /// The number of solutions that a listing has delivered.
    pub delivered: u64,
    /// No solution that is still wanted costs less.
    pub lower_bound: u64,
    /// The same, or higher. It is also raised when a turn is stopped, so only reports may use it, or
    /// else a stop would change the rest of the run.
    pub latest_lower_bound: u64,
    pub reduced_root: Option<ReducedRoot>,
    pub blackboard: Blackboard,
}

impl Findings {
    /// The cheapest solution so far, with its cost.
    pub fn incumbent<'f>(&'f self, query: &Query) -> Option<(u64, &'f [OptionId])> {
        query.ranker.cheapest(&self.best)
    }

    /// The cost that a further solution must beat.
    pub fn cutoff(&self, query: &Query) -> Cutoff {
        query.ranker.cutoff(&self.best).min(query.cutoff)
    }

    /// Whether costs matter, and a solution could be cheaper than the incumbent.
    pub fn may_improve(&self, query: &Query) -> bool {
        query.wants.costs && self.incumbent(query).is_none_or(|(cost, _)| cost > self.lower_bound)
    }

    /// Whether a heuristic's solution could be of use: as the first, or as a cheaper one.
    pub fn wants_solution(&self, query: &Query) -> bool {
        query.kind != Kind::Count && !self.has_solution || self.may_improve(query)
    }

    /// Takes in solutions, and says whether any of them is kept.
    pub fn add_solutions(&mut self, query: &Query, solutions: Ranking) -> bool {
        let before = self.best.entrants();
        query.ranker.merge(&mut self.best, solutions.below(query.cutoff));
        self.has_solution |= self.best.entrants() > 0;
        if let Some(bulletin) = &query.bulletin
            && let Some((cost, options)) = self.incumbent(query)
        {
            bulletin.post_solution(cost, options);
        }
        self.end_if_proved(query);
        self.best.entrants() > before
    }

    /// Takes in a bound that no solution is below, and ends the run if the incumbent meets it.
    pub fn prove_lower_bound(&mut self, query: &Query, bound: u64) {
        self.raise_lower_bound(bound, true);
        self.end_if_proved(query);
    }

    fn end_if_proved(&mut self, query: &Query) {
        if query.kind == Kind::Choose && self.cutoff(query) <= self.lower_bound.into() {
            self.termination.get_or_insert(Termination::Ranked);
        }
    }

    /// Takes in one solution, which must be valid, and says whether it is kept. A heuristic should use
    /// [`Turn::submit`](super::method::Turn::submit), which checks it.
    pub fn add_solution(&mut self, query: &Query, solution: &[OptionId]) -> bool {
        let mut ranking = Ranking::default();
        query.ranker.add_solution(&mut ranking, [solution, &[]]);
        self.add_solutions(query, ranking)
    }

    pub fn raise_lower_bound(&mut self, bound: u64, is_between_turns: bool) {
        self.latest_lower_bound = self.latest_lower_bound.max(bound);
        if is_between_turns {
            self.lower_bound = self.lower_bound.max(bound);
        }
    }

    /// The subproblems that now stand for the whole. A shard has none.
    pub fn representatives(&self, query: &Query) -> Vec<Representative> {
        match &self.reduced_root {
            Some(root) => root.pieces.clone(),
            None => Vec::from_iter(Representative::whole(query)),
        }
    }

    /// Offers the tree searches these pieces in the place of the whole.
    pub fn reduce_root(&mut self, pieces: Vec<Representative>, speedup: f64) {
        let reductions = self.reduced_root.as_ref().map_or(0, |root| root.reductions) + 1;
        self.reduced_root = Some(ReducedRoot { pieces, speedup, reductions });
    }

    /// Fixes options at the root. Every solution must agree with the change.
    pub fn fix_at_root(&mut self, query: &Query, change: &Change, speedup: f64) {
        let mut pieces = self.representatives(query);
        pieces.iter_mut().for_each(|piece| piece.path = piece.path.then(change.clone()));
        self.reduce_root(pieces, speedup);
    }
}
