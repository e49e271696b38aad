//! A run of the whole portfolio, which a method starts on a problem of its own making.

use crate::outcome::SearchError;
use crate::path::Path;
use crate::plan::Plan;
use crate::problem::Matrix;
use crate::question::Cheapest;
use crate::schedule::context::Context;
use crate::schedule::memory::MemorySettings;
use crate::schedule::method::{Ending, Env, NO_RECEIVER, Turn};
use crate::schedule::run::Run;
use crate::tuning::Tuning;
use std::sync::Arc;

pub(in crate::schedule) struct SubRun {
    pub run: Run<Cheapest>,
    context: Context,
    /// Its effort that the outer run has counted.
    counted: u64,
}

impl SubRun {
    pub fn new(
        env: Env<'_>,
        matrix: &Arc<Matrix>,
        root: Path,
        question: fn(&Plan) -> Cheapest,
    ) -> Box<Self> {
        let mut context = Context::new(matrix, 0, env.methods);
        context.set_memory(MemorySettings { budget: env.memory.frontier, ..context.memory() });
        context.reset(
            matrix,
            0,
            Tuning { is_logged: false, may_presolve: false, ..env.plan().tuning },
        );
        let run = Run::new(&context, question(&context.setup.plan), root);
        Box::new(Self { run, context, counted: 0 })
    }

    /// Runs one of its turns, and counts the effort. If the outer run is stopped meanwhile, it returns
    /// false, and must be called again before anything is decided.
    pub fn take_turn(&mut self, turn: &mut Turn<'_>) -> Result<bool, SearchError> {
        self.context.limits.stop_flag.clone_from(&turn.env.limits.stop_flag);
        self.context.limits.deadline = turn.env.limits.deadline;
        self.run.most_effort = self.run.effort() + 1;
        let is_finished = self.run.go_on(&mut self.context, 1, NO_RECEIVER)? == Ending::Finished;
        let effort = self.context.stats().methods().map(|(_, usage)| usage.spent).sum();
        turn.spend(effort - std::mem::replace(&mut self.counted, effort));
        Ok(is_finished || self.run.is_spent())
    }
}
