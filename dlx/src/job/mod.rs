//! The jobs that a solver does with the search, and the driver that keeps one of them going.

mod best;
mod control;
mod count;
mod counter;
mod crew;
mod deduce;
mod estimate;
mod list;
mod ranker;
mod shard;
#[cfg(feature = "parallel")]
mod team;

pub(crate) use control::Reporter;
pub(crate) use deduce::Question;
pub use estimate::{Approximation, Estimate};
pub(crate) use list::Visitor;
pub use shard::Shard;

use crate::checkpoint::Saved;
use crate::kernel::{Kernel, Residue};
use crate::outcome::{Deduction, Outcome, SearchError, Stats};
use crate::plan::Plan;
use crate::problem::{Matrix, OptionId};
use crate::search::{Backlog, Engine, Pause, Setup, Subproblem};
use crate::technique::memo::Memo;
use best::BestJob;
use count::CountJob;
use crew::Crew;
use deduce::DeduceJob;
use fearless_simd::Level;
use list::ListJob;
use shard::Split;
use std::sync::Arc;

/// The memo comes first for this much, since with none a count of seconds may take years.
const LEAST_MEMO: usize = 1 << 20;

/// The job that the engines are in the middle of, or have finished.
enum Job {
    None,
    Step(ListJob),
    Visit(ListJob),
    Count(CountJob),
    Best(BestJob),
    Deduce(DeduceJob),
}

/// All of a solver that does not depend on the type of the options' values.
pub(crate) struct Driver {
    pub crew: Crew,
    setup: Setup,
    assumed: Subproblem,
    shard: Option<Shard>,
    /// The making of the shard, while it is stopped half-way.
    split: Option<Split>,
    job: Job,
    memory: usize,
    problem_bytes: usize,
    /// Made by the first count, and good for every later one of the same problem.
    memo: Option<Arc<Memo>>,
    memo_hits: u64,
}

impl Driver {
    pub fn new(matrix: &Arc<Matrix>, problem_bytes: usize) -> Self {
        let plan = Arc::new(Plan::new(Arc::clone(matrix)));
        Self {
            crew: Crew::default(),
            setup: Setup { plan, kernel: Kernel::Auto, simd: Level::new() },
            assumed: Subproblem::new(Vec::new(), Vec::new()),
            shard: None,
            split: None,
            job: Job::None,
            memory: 1 << 30,
            problem_bytes,
            memo: None,
            memo_hits: 0,
        }
    }

    pub fn reset(&mut self, matrix: &Arc<Matrix>, problem_bytes: usize) {
        self.drop_tables();
        self.assume(&[], &[]);
        (self.shard, self.memo, self.problem_bytes) = (None, None, problem_bytes);
        self.setup.plan = Arc::new(Plan::new(Arc::clone(matrix)));
    }

    fn drop_tables(&mut self) {
        self.job = Job::None;
        self.crew.engines.iter_mut().for_each(Engine::clear);
    }

    fn start_afresh(&mut self) {
        self.job = Job::None;
        self.crew.engines.iter_mut().for_each(Engine::start_afresh);
    }

    pub fn assume(&mut self, taken: &[OptionId], ruled_out: &[OptionId]) {
        self.start_afresh();
        self.split = None;
        taken.clone_into(&mut self.assumed.taken);
        ruled_out.clone_into(&mut self.assumed.ruled_out);
    }

    pub fn set_shard(&mut self, shard: Option<Shard>) {
        self.start_afresh();
        (self.shard, self.split) = (shard, None);
    }

    pub fn set_kernel(&mut self, kernel: Kernel) {
        if kernel != self.setup.kernel {
            self.disband();
            if let Job::Step(_) | Job::Deduce(_) = self.job {
                self.job = Job::None;
            }
            self.crew.engines.iter_mut().for_each(Engine::clear);
            self.setup.kernel = kernel;
        }
    }

    #[cfg(test)]
    pub fn set_up_for_test(&mut self, simd: Level, eager: bool) {
        self.drop_tables();
        Arc::make_mut(&mut self.setup.plan).eager = eager;
        self.setup.simd = simd;
    }

    pub fn set_memory(&mut self, bytes: usize) {
        if bytes != self.memory {
            self.disband();
            (self.memory, self.memo) = (bytes, None);
        }
    }

    #[cfg(feature = "parallel")]
    pub fn set_threads(&mut self, threads: usize) {
        if threads != self.crew.threads() {
            self.disband();
            self.crew.team.set_threads(threads);
        }
    }

    /// Takes a job's work back from the engines, so that it can go on under other settings.
    fn disband(&mut self) {
        match &mut self.job {
            Job::Count(job) => job.disband(&mut self.crew),
            Job::Best(job) => job.disband(&mut self.crew),
            Job::Visit(job) => job.disband(&mut self.crew),
            Job::None | Job::Step(_) | Job::Deduce(_) => {}
        }
    }

    /// The subproblems that a new job starts from, unless a stop comes while a shard's are made.
    fn scope(&mut self) -> Result<Option<Vec<Subproblem>>, SearchError> {
        self.start_afresh();
        let Some(shard) = self.shard else { return Ok(Some(vec![self.assumed.clone()])) };
        let split = self.split.get_or_insert_with(|| Split::new(shard, &self.assumed));
        self.crew.hire(1);
        let Crew { engines, limits, .. } = &mut self.crew;
        let is_done = engines[0].with(&self.setup, |_, search| Ok(split.run(search, limits)))?;
        Ok(self.split.take_if(|_| is_done).map(Split::deal))
    }

    /// After an error the engines may be half-way through anything.
    fn checked<T>(&mut self, result: Result<T, SearchError>) -> Result<T, SearchError> {
        result.inspect_err(|_| self.drop_tables())
    }

    pub fn step(&mut self, receive: &mut dyn FnMut(&[OptionId])) -> Result<Pause, SearchError> {
        let Job::Step(job) = &mut self.job else {
            let Some(scope) = self.scope()? else { return Ok(Pause::Poll) };
            self.job = Job::Step(ListJob::new(scope));
            return self.step(receive);
        };
        let result = job.step((&mut self.crew, &self.setup), receive);
        self.checked(result)
    }

    pub fn visit<'v>(
        &mut self,
        new_visitor: &dyn Fn() -> Visitor<'v>,
    ) -> Result<Outcome<()>, SearchError> {
        let mut job = match std::mem::replace(&mut self.job, Job::None) {
            Job::Visit(job) => job,
            _ => match self.scope()? {
                Some(scope) => ListJob::new(scope),
                None => return Ok(not_begun()),
            },
        };
        let result = job.visit((&mut self.crew, &self.setup), new_visitor);
        if let Ok(Outcome::Stopped { .. }) = result {
            self.job = Job::Visit(job);
        }
        self.checked(result)
    }

    pub fn count(&mut self) -> Result<Outcome<num_bigint::BigUint>, SearchError> {
        if self.setup.plan.is_narrow.is_none() {
            // No count has run yet, so the engines hold nothing of one.
            self.crew.engines.iter_mut().for_each(Engine::clear);
            self.setup.plan = Arc::new(self.setup.plan.for_counting());
        }
        let Job::Count(job) = &mut self.job else {
            let Some(scope) = self.scope()? else { return Ok(not_begun()) };
            self.job = Job::Count(CountJob::new(Backlog::of(scope)));
            return self.count();
        };
        let memo = self.memo.get_or_insert_with(|| {
            let engines = self.crew.threads() * Residue::most_bytes(&self.setup.plan.matrix);
            let left = self.memory.saturating_sub(self.problem_bytes + engines);
            Arc::new(Memo::new(left.max(self.memory.min(LEAST_MEMO))))
        });
        let result = job.run((&mut self.crew, &self.setup), memo, &mut self.memo_hits);
        self.checked(result)
    }

    pub fn best(&mut self, top: usize) -> Result<Outcome<Vec<Vec<OptionId>>>, SearchError> {
        match &mut self.job {
            Job::Best(job) if job.top == top => {
                let result = job.run((&mut self.crew, &self.setup));
                self.checked(result)
            }
            _ => {
                let Some(backlog) = self.scope()?.map(Backlog::of) else { return Ok(not_begun()) };
                self.job = Job::Best(BestJob::new(&self.setup.plan.matrix, top, &[], backlog));
                self.best(top)
            }
        }
    }

    pub fn deduce(&mut self, question: Question) -> Result<Outcome<Deduction>, SearchError> {
        match &mut self.job {
            Job::Deduce(job) if job.question == question => {
                let result = job.run((&mut self.crew, &self.setup));
                self.checked(result)
            }
            _ => {
                self.start_afresh();
                let options = self.setup.plan.matrix.option_count();
                self.job = Job::Deduce(DeduceJob::new(question, self.assumed.clone(), options));
                self.deduce(question)
            }
        }
    }

    pub fn estimate(&mut self, seed: u64) -> Result<Outcome<Estimate>, SearchError> {
        self.start_afresh();
        estimate::estimate((&mut self.crew, &self.setup), &self.assumed, seed)
    }

    pub fn save(&self) -> Option<Saved> {
        match &self.job {
            Job::Count(job) => Some(Saved::Count(job.snapshot(&self.crew))),
            Job::Best(job) => {
                let pending = job.snapshot(&self.crew).pending;
                Some(Saved::Best { top: job.top, found: job.found(), pending })
            }
            _ => None,
        }
    }

    pub fn restore(&mut self, saved: Saved) {
        self.start_afresh();
        self.job = match saved {
            Saved::Count(backlog) => Job::Count(CountJob::new(backlog)),
            Saved::Best { top, found, pending } => {
                Job::Best(BestJob::new(&self.setup.plan.matrix, top, &found, Backlog::of(pending)))
            }
        };
    }

    pub fn stats(&self) -> Stats {
        Stats { memo_hits: self.memo_hits, ..self.crew.stats() }
    }
}

fn not_begun<T: Default>() -> Outcome<T> {
    Outcome::Stopped { so_far: T::default() }
}
