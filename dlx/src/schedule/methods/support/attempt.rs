//! A short search on one engine, which a helper begins again and again.

use crate::cutoff::Cutoff;
use crate::outcome::SearchError;
use crate::question::{Cheapest, Evaluator, Question, Ranking};
use crate::schedule::engine::EngineLoan;
use crate::schedule::method::Turn;
use crate::search::{Pause, Search, Strategy, Subproblem};

/// What an attempt is given.
pub(in crate::schedule) struct AttemptSpec {
    pub question: Cheapest,
    pub subproblem: Subproblem,
    pub strategy: Strategy,
    pub cutoff: Cutoff,
    pub seed: u64,
}

pub(in crate::schedule) struct Attempt {
    pub evaluator: Evaluator<Cheapest>,
    /// The engine's nodes when it began.
    first_node: u64,
    /// Its effort so far.
    pub effort: u64,
}

impl Attempt {
    pub fn begin(
        turn: &mut Turn<'_>,
        engine: &EngineLoan,
        spec: AttemptSpec,
    ) -> Result<Self, SearchError> {
        let memory = turn.env.memo(&spec.strategy.branching.rule);
        turn.on(engine, |_, search| {
            let mut evaluator = Evaluator::new(spec.question);
            search.forget_forecast();
            search.brancher.seed(spec.seed);
            search.load(&spec.subproblem, &spec.strategy);
            evaluator.begin(&search.residue, memory.as_ref(), spec.cutoff);
            Ok(Self { evaluator, first_node: search.nodes, effort: 0 })
        })
    }

    /// Its nodes so far.
    pub fn nodes(&self, search: &Search<'_>) -> u64 {
        search.nodes - self.first_node
    }

    /// Searches for a slice, until it has had `most_nodes` in all, and then lets `review` see it.
    pub fn go_on<R>(
        &mut self,
        turn: &mut Turn<'_>,
        engine: &EngineLoan,
        most_nodes: u64,
        review: impl FnOnce(&mut Self, &mut Search<'_>, Pause) -> R,
    ) -> Result<R, SearchError> {
        let limits = turn.env.limits;
        turn.on(engine, |arena, search| {
            let began = search.residue.effort();
            let nodes = most_nodes - self.nodes(search);
            let pause = limits.run_slice(arena, search, &mut self.evaluator, nodes)?;
            self.effort += search.residue.effort() - began;
            Ok(review(self, search, pause))
        })
    }

    /// Shares the cheapest solution that it has found, and says whether that was kept.
    pub fn share_solution(
        &self,
        turn: &mut Turn<'_>,
        engine: &EngineLoan,
    ) -> Result<bool, SearchError> {
        let known =
            |search: &Search<'_>| self.evaluator.so_far(search.residue.taken(), Ranking::clone);
        let found = turn.on(engine, |_, search| Ok(known(search)))?;
        let solution = self.evaluator.question.cheapest(&found);
        Ok(solution
            .is_some_and(|(_, solution)| turn.findings().add_solution(turn.env.query, solution)))
    }
}
