//! All that outlasts one search: the engines, the limits, the memo and what is known of the problem.

use super::cache::ProblemCache;
use super::engine::{Engine, EngineLoan, Engines, Setup};
use super::limits::{Limits, Listener, Reporter};
use super::memory::{DEFAULT_BUDGET, Gauge, MemoryPlan, MemorySettings};
use super::method::Registration;
use super::threads::Threads;
use crate::kernel::Kernel;
use crate::lock::lock;
use crate::outcome::{Progress, SearchError, Stats};
use crate::plan::Plan;
use crate::problem::Matrix;
use crate::search::Search;
use crate::tuning::{Technique, Tuning};
use bumpalo::Bump;
use fearless_simd::Level as InstructionSet;
use num_bigint::BigUint;
use std::sync::Arc;

/// One table may take up to this part of a memory limit. A few engines, each with a stack of tables,
/// then leave most of the limit for the rest.
const TABLES_IN_LIMIT: usize = 24;

pub(crate) struct Context {
    pub setup: Setup,
    pub engines: Engines,
    pub limits: Limits,
    pub reporter: Reporter,
    pub listener: Option<Listener>,
    pub threads: Threads,
    pub gauge: Option<Gauge>,
    pub(super) methods: &'static [Registration],
    /// Whether its runs are started by a method of another run.
    pub(super) is_nested: bool,
    pub(super) cache: ProblemCache,
    memory: MemorySettings,
    /// The methods' usage, and the work that was done outside the engines.
    pub(super) own_stats: Stats,
}

impl Context {
    pub fn new(
        matrix: &Arc<Matrix>,
        problem_bytes: usize,
        methods: &'static [Registration],
    ) -> Self {
        let plan = new_plan(matrix, Tuning::initial(), methods);
        Self {
            setup: Setup { plan, kernel: Kernel::Auto, simd: InstructionSet::new() },
            engines: Engines::default(),
            limits: Limits::default(),
            reporter: Reporter::default(),
            listener: None,
            threads: Threads::default(),
            gauge: None,
            methods,
            is_nested: false,
            cache: ProblemCache::default(),
            memory: MemorySettings {
                budget: DEFAULT_BUDGET,
                limit: None,
                problem_bytes,
                free_at_first: None,
            },
            own_stats: Stats::default(),
        }
    }

    /// Turns to another problem or tuning, and keeps the settings and the arenas.
    pub fn reset(&mut self, matrix: &Arc<Matrix>, problem_bytes: usize, tuning: Tuning) {
        self.drop_tables();
        self.setup.plan = new_plan(matrix, tuning, self.methods);
        self.cache = ProblemCache::default();
        self.memory.problem_bytes = problem_bytes;
    }

    /// Forgets all that searches have learnt of the problem, so that the next is repeatable. The
    /// engines must have started afresh.
    pub fn forget(&mut self) {
        // Searches that were too short for a memo have left little, and keep the tables.
        if self.cache.has_memo() {
            self.turn_to(&Arc::clone(&self.setup.plan.matrix));
        } else {
            self.engines.for_each(Engine::forget);
        }
    }

    /// Works between runs, on the engine that the next run will start with.
    pub fn with_engine<R>(
        &self,
        work: impl for<'a> FnOnce(&'a Bump, &mut Search<'a>) -> Result<R, SearchError>,
    ) -> Result<R, SearchError> {
        lock(&self.first_engine()).with(&self.setup, work)
    }

    pub(super) fn first_engine(&self) -> EngineLoan {
        self.engines.lend(self.methods[0].name, usize::MAX).expect("there is no limit")
    }

    /// Turns to a problem that is made from the caller's, or back.
    pub fn turn_to(&mut self, matrix: &Arc<Matrix>) {
        self.reset(matrix, self.memory.problem_bytes, self.setup.plan.tuning);
    }

    pub fn drop_tables(&mut self) {
        self.engines.for_each(Engine::clear);
    }

    pub fn memory(&self) -> MemorySettings {
        self.memory
    }

    pub fn set_memory(&mut self, memory: MemorySettings) {
        let plan = Arc::clone(&self.setup.plan);
        let is_new_limit = memory.limit != self.memory.limit;
        self.memory = memory;
        self.cache = ProblemCache::default();
        let table_bytes = Tuning::initial()
            .table_bytes
            .min(memory.limit.map_or(usize::MAX, |limit| limit / TABLES_IN_LIMIT));
        if is_new_limit && table_bytes != plan.tuning.table_bytes {
            let mask_bytes = Tuning::initial().mask_bytes.min(table_bytes);
            self.reset(
                &plan.matrix,
                memory.problem_bytes,
                Tuning { table_bytes, mask_bytes, ..plan.tuning },
            );
        }
    }

    /// Reads the gauge, unless an earlier search has. What that one left behind will be used again.
    pub fn measure_memory(&mut self) {
        if let Some(gauge) = &self.gauge {
            self.memory.free_at_first.get_or_insert_with(|| gauge());
        }
    }

    pub fn memory_plan(&self) -> Result<MemoryPlan, SearchError> {
        self.memory.divide(&self.setup.plan, self.threads.count())
    }

    /// The most that a decision diagram may take. With no limit, that is as much again as the budget.
    pub fn diagram_bytes(&self) -> Result<usize, SearchError> {
        let MemoryPlan { answer, .. } = self.memory_plan()?.with_room_for_answer();
        Ok(match self.memory.limit {
            // The vectors of a diagram may be copied as they grow.
            Some(_) => answer / 4 * 3,
            None => self.memory.budget.max(DEFAULT_BUDGET),
        })
    }

    /// Reports for a job of several searches, if it is time. `state` gives the solutions so far and
    /// the share that is done.
    pub fn report_if_due(&mut self, state: impl FnOnce() -> (BigUint, f64)) {
        if self.reporter.is_due() {
            let (solutions, share_done) = state();
            let nodes = self.stats().nodes;
            self.reporter.report(&Progress {
                solutions,
                nodes,
                share_done,
                best_cost: None,
                lower_bound: None,
            });
        }
    }

    /// Counts a run of a technique that used no engine.
    pub fn note_run(&mut self, technique: Technique, effort: u64) {
        let usage = &mut self.own_stats.counters[technique];
        usage.runs += 1;
        usage.spent += effort;
        self.own_stats.updates += effort;
    }

    pub fn stats(&self) -> Stats {
        let mut total = self.own_stats;
        self.engines.for_each(|engine| total += engine.stats());
        total
    }
}

/// # Panics
/// If a test or a benchmark names a method that does not exist, since it must not measure another.
fn new_plan(matrix: &Arc<Matrix>, tuning: Tuning, methods: &[Registration]) -> Arc<Plan> {
    for name in tuning.methods_off.iter().chain(&tuning.favourite) {
        assert!(methods.iter().any(|method| method.name == *name), "there is no method `{name}`");
    }
    Arc::new(Plan::new(Arc::clone(matrix), tuning))
}
