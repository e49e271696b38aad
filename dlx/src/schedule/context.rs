//! All that outlasts one search: the engines, the limits, the memo and what is known of the problem.

use super::engine::{Engine, Engines, Setup};
use super::limits::{Limits, Listener, Reporter};
use super::memory::{FIRST_BUDGET, MemorySettings, Shares};
use super::methods;
use super::pressure::Gauge;
use super::threads::Threads;
use crate::branching::{Decomposition, sweep};
use crate::kernel::Kernel;
use crate::lock::lock;
use crate::memo::Memo;
use crate::outcome::{Progress, SearchError, Stats};
use crate::plan::Plan;
use crate::problem::Matrix;
use crate::question::Memory;
use crate::search::Search;
use crate::tuning::{Technique, Tuning};
use bumpalo::Bump;
use fearless_simd::Level as InstructionSet;
use num_bigint::BigUint;
use std::sync::{Arc, OnceLock};

/// What is worked out when a method first wants it, and is good for every later run on the problem.
#[derive(Default)]
pub(super) struct Knowledge {
    memory: OnceLock<Memory>,
    pub sweep: OnceLock<sweep::Sweep>,
    pub tree: OnceLock<Option<Arc<Decomposition>>>,
}

impl Knowledge {
    pub fn stop_memo_growing(&self) {
        self.memory.get().inspect(|memory| memory.memo.stop_growing());
    }

    /// The memo, unless it is off. `bytes` counts the first time.
    pub fn memory(&self, plan: &Plan, bytes: usize) -> Option<&Memory> {
        let memory = self.memory.get_or_init(|| Memory {
            memo: Arc::new(Memo::new(bytes)),
            is_narrow: false,
            follows_tree: false,
        });
        (!memory.memo.is_off() && plan.tuning.allows(Technique::Memo)).then_some(memory)
    }
}

pub(crate) struct Context {
    pub setup: Setup,
    pub engines: Engines,
    pub limits: Limits,
    pub reporter: Reporter,
    pub listener: Option<Listener>,
    pub threads: Threads,
    pub gauge: Option<Gauge>,
    pub(super) knowledge: Knowledge,
    memory: MemorySettings,
    /// The methods' shares, and the work that was done outside the engines.
    pub(super) own_stats: Stats,
}

impl Context {
    pub fn new(matrix: &Arc<Matrix>, problem_bytes: usize) -> Self {
        let plan = Arc::new(Plan::new(Arc::clone(matrix), Tuning::initial()));
        Self {
            setup: Setup { plan, kernel: Kernel::Auto, simd: InstructionSet::new() },
            engines: Engines::default(),
            limits: Limits::default(),
            reporter: Reporter::default(),
            listener: None,
            threads: Threads::default(),
            gauge: None,
            knowledge: Knowledge::default(),
            memory: MemorySettings {
                budget: FIRST_BUDGET,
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
        self.setup.plan = Arc::new(Plan::new(Arc::clone(matrix), tuning));
        self.knowledge = Knowledge::default();
        self.memory.problem_bytes = problem_bytes;
    }

    /// Forgets all that searches have learnt of the problem, so that the next is repeatable. The
    /// engines must have started afresh.
    pub fn forget(&mut self) {
        // Searches that were too short for a memo have left little, and keep the tables.
        match self.knowledge.memory.get() {
            Some(_) => self.turn_to(&Arc::clone(&self.setup.plan.matrix)),
            None => self.engines.for_each(Engine::forget),
        }
    }

    /// Works between runs, on the engine that the next run will start with.
    pub fn with_engine<R>(
        &self,
        work: impl for<'a> FnOnce(&'a Bump, &mut Search<'a>) -> Result<R, SearchError>,
    ) -> Result<R, SearchError> {
        let loan = self.engines.lend(methods::FIRST.name, usize::MAX).expect("there is no limit");
        lock(&loan).with(&self.setup, work)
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
        self.knowledge = Knowledge::default();
        // A few engines, each with a stack of tables, must leave most of the limit for the rest.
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

    /// Reads the gauge, unless an earlier search has. What that one left behind will be used again.
    pub fn measure_memory(&mut self) {
        if let Some(gauge) = &self.gauge {
            self.memory.free_at_first.get_or_insert_with(|| gauge());
        }
    }

    pub fn shares(&self) -> Result<Shares, SearchError> {
        self.memory.share_out(&self.setup.plan, self.threads.count())
    }

    /// The most that a recorded count may take. With no limit, that is as much again as the budget.
    pub fn diagram_bytes(&self) -> Result<usize, SearchError> {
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
            let (solutions, share_done) = state();
            let nodes = self.stats().nodes;
            let best_cost = None;
            let lower_bound = None;
            self.reporter.report(&Progress {
                solutions,
                nodes,
                share_done,
                best_cost,
                lower_bound,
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
