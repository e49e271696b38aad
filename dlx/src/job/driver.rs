//! The driver is all of a solver that does not depend on the type of the options' values, so it is
//! compiled once. It keeps the job that is under way, so that the next call can go on with it.

use super::deduce::{Deducing, Doubt};
use super::difficulty::{self, Difficulty};
use super::estimate::{self, Estimate};
use super::observer::Observed;
use super::recorded::Recorded;
use super::why::{Conflict, Explaining};
use crate::checkpoint::{Saved, SavedState, Setting};
use crate::kernel::Kernel;
use crate::outcome::{Deduction, Outcome, SearchError, Stats};
use crate::path::{Change, Path};
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use crate::question::{Cheapest, Counting, Kind, Listing, Question};
use crate::schedule::{
    Context, Deliver, Ending, Engine, METHODS, MemorySettings, NO_RECEIVER, Run, Scope, Sprint,
};
use crate::shard::{Shard, Split};
use crate::snapshot::{Backlog, Piece};
use num_bigint::BigUint;
use std::sync::Arc;

/// The job that the engines are in the middle of, or have finished.
enum Job {
    None,
    Sprint(Sprint),
    Step(Run<Listing>),
    Visit(Run<Listing>),
    Count(Run<Counting>),
    Best(Run<Cheapest>),
    /// For all the solutions of the least cost, once that is known.
    Ties(Run<Cheapest>),
    Deduce(Box<Deducing>),
    Diagram(Box<Recorded>),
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
    /// How many decision diagrams have been begun.
    diagrams: u64,
    shard: Option<Shard>,
    /// The making of the shard, while it is stopped half-way.
    split: Option<Box<Split>>,
    /// A checkpoint that was resumed, until its own question is asked.
    waiting: Option<SavedState>,
    /// The assumptions and the shard of the job, which are a checkpoint's if it was resumed.
    job_setting: Option<Setting>,
    observed: Option<Arc<Observed>>,
    job: Job,
}

impl Driver {
    pub fn new(matrix: &Arc<Matrix>, problem_bytes: usize) -> Self {
        let context = Context::new(matrix, problem_bytes, METHODS);
        Self {
            context,
            matrix: Arc::clone(matrix),
            priced: None,
            assumed: Path::default(),
            seed: None,
            start: None,
            diagrams: 0,
            shard: None,
            split: None,
            waiting: None,
            job_setting: None,
            observed: None,
            job: Job::None,
        }
    }

    pub fn reset(&mut self, matrix: &Arc<Matrix>, problem_bytes: usize) {
        self.context.reset(matrix, problem_bytes, self.context.setup.plan.tuning);
        self.assume(&[], &[]);
        self.observed = None;
        self.matrix = Arc::clone(matrix);
        self.priced = None;
        self.shard = None;
        self.start = None;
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
        self.context.measure_memory();
    }

    pub fn assume(&mut self, taken: &[OptionId], ruled_out: &[OptionId]) {
        let taken = taken.to_vec();
        let ruled_out = ruled_out.to_vec();
        self.assumed = Path::default().then(Change { taken, ruled_out, settled: Vec::new() });
        self.set_shard(self.shard);
    }

    /// The solver's own assumptions and shard.
    fn setting(&self) -> Setting {
        let Change { taken, ruled_out, .. } =
            self.assumed.changes().next().cloned().unwrap_or_default();
        Setting { taken, ruled_out, shard: self.shard }
    }

    pub fn observed(&mut self) -> Arc<Observed> {
        Arc::clone(self.observed.get_or_insert_default())
    }

    pub fn set_shard(&mut self, shard: Option<Shard>) {
        self.job = Job::None;
        self.split = None;
        self.waiting = None;
        self.shard = shard;
    }

    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
        match &mut self.job {
            Job::Diagram(job) if job.is_repeatable || seed.is_none() => job.draws = None,
            Job::Diagram(_) | Job::Sprint(_) | Job::Step(_) | Job::Visit(_) => self.job = Job::None,
            _ => {}
        }
    }

    pub fn set_start(&mut self, options: Option<&[OptionId]>) {
        self.start = options.map(<[_]>::to_vec);
        if let Job::Best(_) = self.job {
            self.job = Job::None;
        }
    }

    /// Takes the job's work back from the engines, so that it can go on under other settings.
    fn recall_work(&mut self) {
        match &mut self.job {
            Job::None => {}
            Job::Sprint(_) => self.end_sprint(),
            Job::Step(run) | Job::Visit(run) => run.recall_work(),
            Job::Count(run) => run.recall_work(),
            Job::Best(run) | Job::Ties(run) => run.recall_work(),
            Job::Deduce(job) => job.run_mut().into_iter().for_each(Run::recall_work),
            Job::Why(job) => job.run_mut().into_iter().for_each(Run::recall_work),
            Job::Diagram(job) => job.run.recall_work(),
        }
    }

    fn end_sprint(&mut self) {
        if let Job::Sprint(sprint) = std::mem::replace(&mut self.job, Job::None) {
            self.job = Job::Step(sprint.hand_over(&self.context));
        }
    }

    pub fn set_kernel(&mut self, kernel: Kernel) {
        if kernel != self.context.setup.kernel {
            if let Job::Sprint(_) | Job::Step(_) | Job::Deduce(_) = self.job {
                self.job = Job::None;
            }
            self.recall_work();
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

    fn change_memory(&mut self, change: impl FnOnce(&mut MemorySettings)) {
        let mut memory = self.context.memory();
        change(&mut memory);
        if memory != self.context.memory() {
            self.recall_work();
            self.context.set_memory(memory);
        }
    }

    #[cfg(feature = "parallel")]
    pub fn set_threads(&mut self, threads: usize) {
        if threads != self.context.threads.count() {
            self.recall_work();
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
        let Some(scope) = self.scope(self.assumed.clone(), self.shard)? else { return Ok(None) };
        let mut run = match &scope {
            Scope::Shard { pieces, .. } => {
                let share = 1.0 / pieces.len() as f64;
                let pieces = pieces.iter().map(|path| Piece { share, ..path.clone().into() });
                Run::within(&self.context, question, Backlog::of(pieces.collect()), scope)
            }
            _ => Run::new(&self.context, question, self.assumed.clone()),
        };
        run.shuffle(seed);
        if Q::KIND != Kind::List {
            self.job_setting = Some(self.setting());
        }
        Ok(Some(run))
    }

    /// The solutions under these assumptions and in this shard, unless a stop comes while that is made.
    fn scope(&mut self, assumed: Path, shard: Option<Shard>) -> Result<Option<Scope>, SearchError> {
        let Some(shard) = shard.filter(|shard| shard.of() > 1) else {
            return Ok(Some(Scope::Whole(assumed)));
        };
        self.context.memory_plan()?;
        self.split.take_if(|split| !split.is_of(shard, &assumed));
        let split =
            self.split.get_or_insert_with(|| Box::new(Split::new(shard, &self.matrix, &assumed)));
        let is_done = split.run(&self.context.limits)?;
        let split = self.split.take_if(|_| is_done);
        Ok(split.map(|split| Scope::Shard { enclosing: assumed, pieces: split.deal() }))
    }

    /// Takes up the waiting checkpoint, which is of a count.
    fn resume_count(&mut self) {
        let Some(SavedState { saved: Saved::Count(backlog), lineage, setting }) =
            self.waiting.take()
        else {
            return;
        };
        self.start_afresh(false);
        let scope = match &setting {
            Some(setting) if setting.shard.is_some_and(|shard| shard.of() > 1) => {
                Scope::Shard { enclosing: setting.assumed(), pieces: Vec::new() }
            }
            Some(setting) => Scope::Whole(setting.assumed()),
            None => Scope::Unknown,
        };
        self.job = Job::Count(Run::resumed(&self.context, Counting, backlog, scope, lineage));
        self.job_setting = setting;
    }

    /// Takes up the waiting checkpoint, which is of a search for the best. It goes on waiting if a
    /// stop comes while its shard is made again.
    fn resume_best(&mut self) -> Result<Option<Run<Cheapest>>, SearchError> {
        self.start_afresh(true);
        let scope = match self.waiting.as_ref().and_then(|state| state.setting.as_ref()) {
            Some(setting) => self.scope(setting.assumed(), setting.shard)?,
            None => Some(Scope::Unknown),
        };
        let Some((scope, SavedState { saved: Saved::Best { top, mut backlog }, lineage, setting })) =
            scope.and_then(|scope| Some((scope, self.waiting.take()?)))
        else {
            return Ok(None);
        };
        let question = Cheapest::new(&self.context.setup.plan, top);
        backlog.for_each_value(&|ranking| question.fill_costs(ranking));
        self.job_setting = setting;
        Ok(Some(Run::resumed(&self.context, question, backlog, scope, lineage)))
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
        let ending = match &mut self.job {
            Job::Sprint(_) | Job::Step(_) if self.context.limits.are_reached() => {
                Ok(Ending::Stopped)
            }
            Job::Sprint(sprint) => match sprint.step(&mut self.context, receive).transpose() {
                Some(ending) => ending,
                None => {
                    self.end_sprint();
                    self.step(receive)
                }
            },
            Job::Step(run) => {
                let ending = run.go_on(&mut self.context, 1, NO_RECEIVER);
                if ending == Ok(Ending::Found) {
                    run.show_solution(receive);
                }
                ending
            }
            _ => {
                self.start_afresh(false);
                if self.seed.is_none() && self.shard.is_none() && Sprint::suits(&self.context) {
                    self.job = Job::Sprint(Sprint::new(&self.context, self.assumed.clone())?);
                } else {
                    let Some(run) = self.begin(|_| Listing)? else { return Ok(Ending::Stopped) };
                    self.job = Job::Step(run);
                }
                self.step(receive)
            }
        };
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
        if let Some(SavedState { saved: Saved::Count(_), .. }) = self.waiting {
            self.resume_count();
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
        let is_waiting = matches!(self.waiting, Some(SavedState { saved: Saved::Best { top: own, .. }, .. }) if own == top);
        if let Job::Best(run) = &mut self.job
            && run.question().top() == top
            && !is_waiting
        {
            let result = rank(run, &mut self.context, convert);
            return self.checked(result);
        }
        let run = if is_waiting {
            self.resume_best()
        } else {
            self.begin(|plan| Cheapest::new(plan, top))
        };
        let Some(mut run) = run? else { return Ok(not_begun()) };
        run.guide(&self.context.setup.plan.matrix, self.start.as_deref(), self.seed.unwrap_or(0));
        if let Some(observed) = &self.observed {
            observed.bulletin.clear();
            run.post_to(&observed.bulletin);
        }
        self.job = Job::Best(run);
        if self.observed.is_some() {
            self.save();
        }
        self.best(top, convert)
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

    /// Puts a question to the decision diagram, which is begun if there is none that will do.
    fn ask_diagram<T>(
        &mut self,
        is_repeatable: bool,
        has_costs: bool,
        ask: impl FnOnce(&mut Recorded, &mut Context) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let suits = Arc::ptr_eq(&self.matrix_for(has_costs), &self.context.setup.plan.matrix);
        match &mut self.job {
            Job::Diagram(job) if suits && (job.is_repeatable || !is_repeatable) => {
                let result = ask(job, &mut self.context);
                self.checked(result)
            }
            _ => {
                self.start_afresh(has_costs);
                self.diagrams += 1;
                let job =
                    Recorded::new(&mut self.context, &self.assumed, self.diagrams, is_repeatable);
                self.job = Job::Diagram(Box::new(job));
                self.ask_diagram(is_repeatable, has_costs, ask)
            }
        }
    }

    pub fn count_by_option(&mut self) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let options = self.matrix.option_count();
        let counts = self.ask_diagram(false, false, |job, context| {
            job.answer(context, |diagram, root, stop| diagram.count_by_option(root, options, stop))
        })?;
        Ok(counts.map_or_else(not_begun, Outcome::Finished))
    }

    pub fn count_by_cost(&mut self) -> Result<Outcome<Vec<(u64, BigUint)>>, SearchError> {
        let matrix = self.matrix_for(true);
        let counts = self.ask_diagram(false, true, |job, context| {
            job.answer(context, |diagram, root, stop| diagram.count_by_cost(root, &matrix, stop))
        })?;
        Ok(counts.map_or_else(not_begun, Outcome::Finished))
    }

    /// Hands `receive` one draw, if the ending is `Found`.
    pub fn sample(&mut self, receive: &mut dyn FnMut(&[OptionId])) -> Result<Ending, SearchError> {
        let seed = self.seed;
        self.ask_diagram(seed.is_some(), false, |job, context| job.sample(context, seed, receive))
    }

    pub fn why(&mut self) -> Result<Outcome<Option<Conflict>>, SearchError> {
        let Job::Why(job) = &mut self.job else {
            self.start_afresh(false);
            self.context.memory_plan()?;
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

    /// The state of the job. Observers get a copy, if it is a search for the best.
    pub fn save(&self) -> Option<SavedState> {
        let (saved, lineage) = match &self.job {
            Job::Count(run) => (Saved::Count(run.snapshot()), run.lineage()),
            Job::Best(run) => {
                (Saved::Best { top: run.question().top(), backlog: run.snapshot() }, run.lineage())
            }
            _ => return self.waiting.clone(),
        };
        let state = SavedState { saved, lineage, setting: self.job_setting.clone() };
        if let (Some(observed), Job::Best(_)) = (&self.observed, &self.job) {
            observed.set_state(state.clone());
        }
        Some(state)
    }

    pub fn restore(&mut self, state: SavedState) {
        self.job = Job::None;
        self.waiting = Some(state);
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
    Ok(outcome(ending, run.map_solutions(convert)))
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
