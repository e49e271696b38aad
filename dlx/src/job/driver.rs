//! All of a solver that does not depend on the type of the options' values.

use super::deduce::{Deducing, Doubt};
use super::difficulty::{self, Difficulty};
use super::estimate::{self, Estimate};
use super::recorded::Recorded;
use super::why::{Conflict, Explaining};
use crate::checkpoint::Saved;
use crate::kernel::Kernel;
use crate::outcome::{Deduction, Outcome, SearchError, Stats};
use crate::path::{Change, Path};
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use crate::question::{Cheapest, Counting, Kind, Listing, Question, Ranking};
use crate::schedule::{Context, Deliver, Ending, Engine, NO_RECEIVER, Run};
use crate::shard::{Shard, Split};
use crate::snapshot::{Backlog, Piece};
use num_bigint::BigUint;
use std::sync::Arc;

/// The job that the engines are in the middle of, or have finished.
enum Job {
    None,
    Step(Run<Listing>),
    Visit(Run<Listing>),
    Count(Run<Counting>),
    Best(Run<Cheapest>),
    /// For all the solutions of the least cost, once that is known.
    Ties(Run<Cheapest>),
    Deduce(Box<Deducing>),
    Record(Box<Recorded>),
    Why(Box<Explaining>),
}

pub(crate) struct Driver {
    pub context: Context,
    /// The caller's problem. The context is on another while it checks some of the rules.
    matrix: Arc<Matrix>,
    /// The same for a search with costs, once one has begun.
    priced: Option<Arc<Matrix>>,
    assumed: Path,
    seed: Option<u64>,
    /// The options that a search for the best begins from.
    start: Option<Vec<OptionId>>,
    /// How many records have been begun.
    records: u64,
    shard: Option<Shard>,
    /// The making of the shard, while it is stopped half-way.
    split: Option<Box<Split>>,
    /// A checkpoint that was resumed, until its own question is asked.
    waiting: Option<Saved>,
    job: Job,
}

/// Does the same to the run of any job that has one.
macro_rules! with_run {
    ($job:expr, $run:ident => $action:expr) => {
        match $job {
            Job::None => {}
            Job::Step($run) | Job::Visit($run) => $action,
            Job::Count($run) => $action,
            Job::Best($run) | Job::Ties($run) => $action,
            Job::Deduce(job) => job.run_mut().into_iter().for_each(|$run| $action),
            Job::Why(job) => job.run_mut().into_iter().for_each(|$run| $action),
            Job::Record(job) => {
                let $run = &mut job.run;
                $action
            }
        }
    };
}

impl Driver {
    pub fn new(matrix: &Arc<Matrix>, problem_bytes: usize) -> Self {
        let context = Context::new(matrix, problem_bytes);
        Self {
            context,
            matrix: Arc::clone(matrix),
            priced: None,
            assumed: Path::default(),
            seed: None,
            start: None,
            records: 0,
            shard: None,
            split: None,
            waiting: None,
            job: Job::None,
        }
    }

    pub fn reset(&mut self, matrix: &Arc<Matrix>, problem_bytes: usize) {
        self.context.reset(matrix, problem_bytes, self.context.setup.plan.tuning);
        self.assume(&[], &[]);
        (self.matrix, self.priced, self.shard, self.start) = (Arc::clone(matrix), None, None, None);
    }

    /// The matrix for a question to which costs matter, or do not.
    fn matrix_for(&mut self, has_costs: bool) -> Arc<Matrix> {
        Arc::clone(if has_costs {
            self.priced.get_or_insert_with(|| self.matrix.priced())
        } else {
            &self.matrix
        })
    }

    fn start_afresh(&mut self, has_costs: bool) {
        self.job = Job::None;
        let matrix = self.matrix_for(has_costs);
        if !Arc::ptr_eq(&matrix, &self.context.setup.plan.matrix) {
            self.context.turn_to(&matrix);
        }
        self.context.engines.for_each(Engine::start_afresh);
    }

    pub fn assume(&mut self, taken: &[OptionId], ruled_out: &[OptionId]) {
        let step =
            Change { taken: taken.to_vec(), ruled_out: ruled_out.to_vec(), settled: Vec::new() };
        (self.job, self.split, self.waiting, self.assumed) =
            (Job::None, None, None, Path::default().then(step));
    }

    pub fn set_shard(&mut self, shard: Option<Shard>) {
        (self.job, self.split, self.waiting, self.shard) = (Job::None, None, None, shard);
    }

    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
        match &mut self.job {
            Job::Record(job) if job.is_repeatable || seed.is_none() => job.draws = None,
            Job::Record(_) | Job::Step(_) | Job::Visit(_) => self.job = Job::None,
            _ => {}
        }
    }

    pub fn set_start(&mut self, options: Option<&[OptionId]>) {
        self.start = options.map(<[_]>::to_vec);
        if let Job::Best(_) = self.job {
            self.job = Job::None;
        }
    }

    pub fn set_kernel(&mut self, kernel: Kernel) {
        if kernel != self.context.setup.kernel {
            if let Job::Step(_) | Job::Deduce(_) = self.job {
                self.job = Job::None;
            }
            with_run!(&mut self.job, run => run.recall_work());
            self.context.drop_tables();
            self.context.setup.kernel = kernel;
        }
    }

    pub fn set_memory(&mut self, bytes: usize) {
        self.change_memory(|memory| memory.budget = bytes);
    }

    pub fn set_memory_limit(&mut self, bytes: Option<usize>) {
        self.change_memory(|memory| memory.limit = bytes);
    }

    fn change_memory(&mut self, change: impl FnOnce(&mut crate::schedule::MemorySettings)) {
        let mut memory = self.context.memory();
        change(&mut memory);
        if memory != self.context.memory() {
            with_run!(&mut self.job, run => run.recall_work());
            self.context.set_memory(memory);
        }
    }

    #[cfg(feature = "parallel")]
    pub fn set_threads(&mut self, threads: usize) {
        if threads != self.context.threads.count() {
            with_run!(&mut self.job, run => run.recall_work());
            self.context.threads.set_count(threads);
        }
    }

    /// A new run within the assumptions and the shard, unless a stop comes while the shard is made.
    fn begin<Q: Question>(
        &mut self,
        question: impl FnOnce(&Plan) -> Q,
    ) -> Result<Option<Run<Q>>, SearchError> {
        self.start_afresh(Q::KIND == Kind::Choose);
        let seed = self.seed.filter(|_| Q::KIND == Kind::List);
        if seed.is_some() {
            self.context.forget();
        }
        let question = question(&self.context.setup.plan);
        let paths = match self.shard {
            None => vec![self.assumed.clone()],
            Some(shard) => {
                self.context.shares()?;
                let matrix = &self.matrix;
                let split = self
                    .split
                    .get_or_insert_with(|| Box::new(Split::new(shard, matrix, &self.assumed)));
                let is_done = split.run(&self.context.limits)?;
                let Some(split) = self.split.take_if(|_| is_done) else { return Ok(None) };
                split.deal()
            }
        };
        let share = 1.0 / paths.len() as f64;
        let pieces = paths.into_iter().map(|path| Piece { share, ..path.into() });
        let mut run = Run::new(&self.context, question, Backlog::of(pieces.collect()));
        run.shuffle(seed);
        Ok(Some(run))
    }

    /// After an error the engines may be half-way through anything.
    fn checked<T>(&mut self, result: Result<T, SearchError>) -> Result<T, SearchError> {
        result.inspect_err(|_| {
            self.job = Job::None;
            self.context.drop_tables();
        })
    }

    /// Hands `receive` the next solution, if the ending is `Found`.
    pub fn step(&mut self, receive: &mut dyn FnMut(&[OptionId])) -> Result<Ending, SearchError> {
        let Job::Step(run) = &mut self.job else {
            let Some(run) = self.begin(|_| Listing)? else { return Ok(Ending::Stopped) };
            self.job = Job::Step(run);
            return self.step(receive);
        };
        if self.context.limits.are_reached() {
            return Ok(Ending::Stopped);
        }
        let ending = run.go_on(&mut self.context, 1, NO_RECEIVER);
        if ending == Ok(Ending::Found) {
            run.show_solution(receive);
        }
        self.checked(ending)
    }

    pub fn visit(&mut self, deliver: Deliver<'_>) -> Result<Outcome<()>, SearchError> {
        // The job is out of its place meanwhile, so that a receiver that panics leaves none behind.
        let mut run = match std::mem::replace(&mut self.job, Job::None) {
            Job::Visit(run) => run,
            _ => match self.begin(|_| Listing)? {
                Some(run) => run,
                None => return Ok(not_begun()),
            },
        };
        let ending = run.go_on(&mut self.context, usize::MAX, deliver);
        if let Ok(Ending::Found | Ending::Stopped) = ending {
            self.job = Job::Visit(run);
        }
        self.checked(ending.map(|ending| outcome(ending, ())))
    }

    pub fn count(&mut self) -> Result<Outcome<BigUint>, SearchError> {
        if let Some(Saved::Count(backlog)) =
            self.waiting.take_if(|it| matches!(it, Saved::Count(_)))
        {
            self.start_afresh(false);
            self.job = Job::Count(Run::new(&self.context, Counting, backlog));
        }
        let Job::Count(run) = &mut self.job else {
            let Some(run) = self.begin(|_| Counting)? else { return Ok(not_begun()) };
            self.job = Job::Count(run);
            return self.count();
        };
        let ending = run.go_on(&mut self.context, usize::MAX, NO_RECEIVER);
        let result = ending.map(|ending| outcome(ending, run.so_far().to_big()));
        self.checked(result)
    }

    /// Gives `convert` each solution, the cheapest first.
    pub fn best<T>(
        &mut self,
        top: usize,
        convert: impl Fn(&[OptionId]) -> T,
    ) -> Result<Outcome<Vec<T>>, SearchError> {
        let is_own =
            |saved: &mut Saved| matches!(saved, Saved::Best { top: own, .. } if *own == top);
        if let Some(Saved::Best { mut backlog, .. }) = self.waiting.take_if(is_own) {
            self.start_afresh(true);
            let question = Cheapest::new(&self.context.setup.plan, top);
            backlog.for_each_value(&|ranking| question.price(ranking));
            self.job = Job::Best(Run::new(&self.context, question, backlog));
        }
        match &mut self.job {
            Job::Best(run) if run.question().top() == top => {
                let result = rank(run, &mut self.context, convert);
                self.checked(result)
            }
            _ => {
                let Some(mut run) = self.begin(|plan| Cheapest::new(plan, top))? else {
                    return Ok(not_begun());
                };
                run.guide(
                    &self.context.setup.plan.matrix,
                    self.start.as_deref(),
                    self.seed.unwrap_or(0),
                );
                self.job = Job::Best(run);
                self.best(top, convert)
            }
        }
    }

    /// Finds one cheapest solution, and then the others of its cost.
    pub fn all_best<T>(
        &mut self,
        convert: impl Fn(&[OptionId]) -> T,
    ) -> Result<Outcome<Vec<T>>, SearchError> {
        if let Job::Ties(run) = &mut self.job {
            let result = rank(run, &mut self.context, convert);
            return self.checked(result);
        }
        let first = self.best(1, <[_]>::to_vec)?;
        let Outcome::Finished([solution]) = first.as_ref().map(Vec::as_slice) else {
            return Ok(first.map(|found| found.iter().map(|it| convert(it)).collect()));
        };
        let Some(mut run) = self.begin(|plan| Cheapest::new(plan, usize::MAX))? else {
            return Ok(Outcome::Stopped { so_far: vec![convert(solution)] });
        };
        run.want_ties(solution, self.context.setup.plan.matrix.total_cost(solution));
        self.job = Job::Ties(run);
        self.all_best(convert)
    }

    pub fn is_within_gap(&self) -> bool {
        matches!(&self.job, Job::Best(run) if run.answer().is_some() || run.is_within_gap(&self.context))
    }

    pub fn lower_bound(&self) -> Option<u64> {
        let (Job::Best(run) | Job::Ties(run)) = &self.job else { return None };
        run.lower_bound()
    }

    pub fn deduce(
        &mut self,
        doubt: Doubt,
        item: Option<ItemId>,
    ) -> Result<Outcome<Deduction>, SearchError> {
        match &mut self.job {
            Job::Deduce(job) if (job.doubt, job.item) == (doubt, item) => {
                let result = job.go_on(&mut self.context);
                self.checked(result)
            }
            _ => {
                self.start_afresh(false);
                self.job = Job::Deduce(Box::new(Deducing::new(doubt, item, self.assumed.clone())));
                self.deduce(doubt, item)
            }
        }
    }

    /// Puts a question to the record, which is begun if there is none that will do.
    fn ask_record<T>(
        &mut self,
        is_repeatable: bool,
        has_costs: bool,
        ask: impl FnOnce(&mut Recorded, &mut Context) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let suits = Arc::ptr_eq(&self.matrix_for(has_costs), &self.context.setup.plan.matrix);
        match &mut self.job {
            Job::Record(job) if suits && (job.is_repeatable || !is_repeatable) => {
                let result = ask(job, &mut self.context);
                self.checked(result)
            }
            _ => {
                self.start_afresh(has_costs);
                self.records += 1;
                let job =
                    Recorded::new(&mut self.context, &self.assumed, self.records, is_repeatable);
                self.job = Job::Record(Box::new(job));
                self.ask_record(is_repeatable, has_costs, ask)
            }
        }
    }

    pub fn count_by_option(&mut self) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let options = self.matrix.option_count();
        let counts = self.ask_record(false, false, |job, context| {
            job.answer(context, |record, root, stop| record.count_by_option(root, options, stop))
        })?;
        Ok(counts.map_or_else(not_begun, Outcome::Finished))
    }

    pub fn count_by_cost(&mut self) -> Result<Outcome<Vec<(u64, BigUint)>>, SearchError> {
        let matrix = self.matrix_for(true);
        let counts = self.ask_record(false, true, |job, context| {
            job.answer(context, |record, root, stop| record.count_by_cost(root, &matrix, stop))
        })?;
        Ok(counts.map_or_else(not_begun, Outcome::Finished))
    }

    /// Hands `receive` one draw, if the ending is `Found`.
    pub fn sample(&mut self, receive: &mut dyn FnMut(&[OptionId])) -> Result<Ending, SearchError> {
        let seed = self.seed;
        self.ask_record(seed.is_some(), false, |job, context| job.sample(context, seed, receive))
    }

    pub fn why(&mut self) -> Result<Outcome<Option<Conflict>>, SearchError> {
        let Job::Why(job) = &mut self.job else {
            self.start_afresh(false);
            self.context.shares()?;
            self.job = Job::Why(Box::new(Explaining::new(&self.context, &self.assumed)));
            return self.why();
        };
        let result = job.go_on(&mut self.context);
        self.checked(result)
    }

    pub fn difficulty(&mut self) -> Result<Outcome<Difficulty>, SearchError> {
        self.start_afresh(false);
        difficulty::difficulty(&self.context, &self.assumed)
    }

    pub fn estimate(&mut self, seed: u64) -> Result<Outcome<Estimate>, SearchError> {
        self.start_afresh(false);
        let result = estimate::estimate(&mut self.context, &self.assumed, seed);
        self.checked(result)
    }

    pub fn save(&self) -> Option<Saved> {
        match &self.job {
            Job::Count(run) => Some(Saved::Count(run.snapshot())),
            Job::Best(run) => {
                Some(Saved::Best { top: run.question().top(), backlog: run.snapshot() })
            }
            _ => self.waiting.clone(),
        }
    }

    pub fn restore(&mut self, saved: Saved) {
        (self.job, self.waiting) = (Job::None, Some(saved));
    }

    pub fn stats(&self) -> Stats {
        self.context.stats()
    }
}

fn rank<T>(
    run: &mut Run<Cheapest>,
    context: &mut Context,
    convert: impl Fn(&[OptionId]) -> T,
) -> Result<Outcome<Vec<T>>, SearchError> {
    let ending = run.go_on(context, usize::MAX, NO_RECEIVER)?;
    let so_far = run.answer().is_none().then(|| run.so_far());
    let ranking = so_far.as_ref().or(run.answer());
    Ok(outcome(ending, ranking.into_iter().flat_map(Ranking::solutions).map(convert).collect()))
}

fn outcome<T>(ending: Ending, value: T) -> Outcome<T> {
    if ending == Ending::Finished {
        Outcome::Finished(value)
    } else {
        Outcome::Stopped { so_far: value }
    }
}

fn not_begun<T: Default>() -> Outcome<T> {
    Outcome::Stopped { so_far: T::default() }
}
