//! All that outlasts one search: the engines, the limits, the memo and what is known of the problem.

use super::engine::{Engine, Setup, Worker};
use super::limits::{Limits, Reporter};
use super::memory::{FIRST_BUDGET, MemorySettings, Shares};
use super::structure::Structure;
use crate::filter::Policies;
use crate::kernel::{Kernel, Residue, Verdict};
use crate::memo::{Memo, Subsets};
use crate::outcome::{Progress, SearchError, Stats};
use crate::path::Path;
use crate::plan::Plan;
use crate::problem::Matrix;
use crate::tuning::{Technique, Tuning};
use fearless_simd::Level as InstructionSet;
use num_bigint::BigUint;
use std::sync::Arc;

pub(crate) struct Context {
    pub setup: Setup,
    /// One for each thread that has had work, and at least one.
    pub workers: Vec<Worker>,
    pub limits: Limits,
    pub reporter: Reporter,
    #[cfg(feature = "parallel")]
    pub threads: super::threads::Threads,
    pub(super) structure: Structure,
    memory: MemorySettings,
    /// Made by the first search that wants it, and good for every later one of the same problem.
    memo: Option<(Arc<Memo>, Option<Arc<Subsets>>)>,
    /// The memo's hits, and the work that was done outside the engines.
    pub(super) own_stats: Stats,
}

impl Context {
    pub fn new(matrix: &Arc<Matrix>, problem_bytes: usize) -> Self {
        let plan = Arc::new(Plan::new(Arc::clone(matrix), Tuning::initial()));
        Self {
            setup: Setup { plan, kernel: Kernel::Auto, simd: InstructionSet::new() },
            workers: vec![Worker::default()],
            limits: Limits::default(),
            reporter: Reporter::default(),
            #[cfg(feature = "parallel")]
            threads: super::threads::Threads::default(),
            structure: Structure::default(),
            memory: MemorySettings { budget: FIRST_BUDGET, limit: None, problem_bytes },
            memo: None,
            own_stats: Stats::default(),
        }
    }

    /// Turns to another problem or tuning, and keeps the settings and the arenas.
    pub fn reset(&mut self, matrix: &Arc<Matrix>, problem_bytes: usize, tuning: Tuning) {
        self.set_plan(Arc::new(Plan::new(Arc::clone(matrix), tuning)));
        (self.structure, self.memo, self.memory.problem_bytes) =
            (Structure::default(), None, problem_bytes);
    }

    /// Forgets all that searches have learnt of the problem, so that the next is repeatable. The
    /// engines must have started afresh.
    pub fn forget(&mut self) {
        // Every review makes a memo. Searches too short for one have left little, and keep the tables.
        if self.memo.is_some() || self.setup.plan.is_reordered {
            self.turn_to(&Arc::clone(&self.setup.plan.matrix));
        } else {
            self.structure = Structure::default();
            self.engines().for_each(Engine::forget);
        }
    }

    /// Runs filters on a subproblem, on the spare engine. Unless that refutes it, `look` gets the
    /// result and the effort that it took.
    pub(super) fn examine<R>(
        &mut self,
        subject: (&Path, Policies, Option<u64>),
        look: impl FnOnce(&mut Residue<'_>, Verdict, u64) -> R,
    ) -> Result<Option<R>, SearchError> {
        self.workers[0].spare.with(&self.setup, |arena, search| {
            let began = search.residue.effort();
            Ok(search.simplify(arena, subject, |residue, verdict, _| {
                look(residue, verdict, residue.effort() - began)
            }))
        })
    }

    /// Turns to a problem that is made from the caller's, or back.
    pub fn turn_to(&mut self, matrix: &Arc<Matrix>) {
        self.reset(matrix, self.memory.problem_bytes, self.setup.plan.tuning);
    }

    /// The engines must hold no work.
    pub(super) fn set_plan(&mut self, plan: Arc<Plan>) {
        self.drop_tables();
        self.setup.plan = plan;
    }

    pub fn engines(&mut self) -> impl Iterator<Item = &mut Engine> {
        self.workers.iter_mut().flat_map(Worker::engines)
    }

    pub fn drop_tables(&mut self) {
        self.engines().for_each(Engine::clear);
    }

    pub fn memory(&self) -> MemorySettings {
        self.memory
    }

    pub fn set_memory(&mut self, memory: MemorySettings) {
        let (plan, is_new_limit) =
            (Arc::clone(&self.setup.plan), memory.limit != self.memory.limit);
        (self.memory, self.memo) = (memory, None);
        // Two engines, each with a stack of tables, must leave most of the limit for the rest.
        let table_bytes =
            Tuning::initial().table_bytes.min(memory.limit.map_or(usize::MAX, |limit| limit / 24));
        if is_new_limit && table_bytes != plan.tuning.table_bytes {
            let mask_bytes = Tuning::initial().mask_bytes.min(table_bytes);
            self.reset(
                &plan.matrix,
                memory.problem_bytes,
                Tuning { table_bytes, mask_bytes, ..plan.tuning },
            );
        }
    }

    pub fn most_threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        return self.threads.count();
        #[cfg(not(feature = "parallel"))]
        1
    }

    pub fn shares(&self) -> Result<Shares, SearchError> {
        self.memory.share_out(&self.setup.plan, self.most_threads())
    }

    /// The most that a recorded count may take. With no limit, that is as much again as the budget.
    pub fn record_bytes(&self) -> Result<usize, SearchError> {
        let Shares { answer, .. } = self.shares()?.with_room_for_answer();
        Ok(match self.memory.limit {
            // The vectors of a record may be copied as they grow.
            Some(_) => answer / 4 * 3,
            None => self.memory.budget.max(FIRST_BUDGET),
        })
    }

    /// Reports for a job of several searches, if it is time. `state` gives the solutions so far and
    /// the share that is done.
    pub fn report_if_due(&mut self, state: impl FnOnce() -> (BigUint, f64)) {
        if self.reporter.is_due() {
            let ((solutions, share_done), nodes) = (state(), self.stats().nodes);
            let (best_cost, lower_bound) = (None, None);
            self.reporter.report(&Progress {
                solutions,
                nodes,
                share_done,
                best_cost,
                lower_bound,
            });
        }
    }

    /// The memo, with the keys of one word if the problem has them. `bytes` counts the first time.
    pub(super) fn memo(&mut self, bytes: usize) -> Option<(Arc<Memo>, Option<Arc<Subsets>>)> {
        let plan = &self.setup.plan;
        let memo = self
            .memo
            .get_or_insert_with(|| (Arc::new(Memo::new(bytes)), Subsets::new(plan).map(Arc::new)));
        (!memo.0.is_off() && plan.tuning.allows(Technique::Memo)).then(|| memo.clone())
    }

    /// Counts a run of a technique that used no engine.
    pub fn note_run(&mut self, technique: Technique, effort: u64) {
        let usage = &mut self.own_stats.counters[technique];
        (usage.runs, usage.spent) = (usage.runs + 1, usage.spent + effort);
        self.own_stats.updates += effort;
    }

    pub fn stats(&self) -> Stats {
        let mut total = self.own_stats;
        for worker in &self.workers {
            total += worker.main.stats();
            total += worker.spare.stats();
        }
        total
    }
}
