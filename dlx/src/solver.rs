//! The [`Solver`]: every search, with its settings and limits.

use crate::checkpoint::{Checkpoint, ResumeError};
use crate::job::{Conflict, Difficulty, Doubt, Driver, Estimate, Observer};
use crate::kernel::Kernel;
use crate::lock::lock;
use crate::outcome::{Deduction, Gap, Outcome, Progress, SearchError, Stats, Step};
use crate::problem::{ItemId, OptionId, Problem};
use crate::schedule::{Ending, Reporter};
use crate::shard::Shard;
use crate::solution::Solution;
use num_bigint::BigUint;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use web_time::Instant;

/// Searches one [`Problem`], under assumptions and limits. Get one from [`Problem::solver`].
///
/// A solver owns its memory and is `Send`. For many puzzles, keep one and call
/// [`assume`](Self::assume) or [`reset`](Self::reset) between them.
///
/// It does one search at a time. If that search was stopped, calling the same method goes on from
/// where it was; calling another searching method starts afresh.
///
/// ```
/// # let mut builder = dlx::Problem::builder();
/// # let item = builder.primary("item");
/// # let [first, second, _] = [(); 3].map(|()| builder.option().item(item).add().unwrap());
/// # let problem = builder.build()?;
/// use dlx::Outcome;
/// use std::time::{Duration, Instant};
///
/// let mut solver = problem.solver();
/// solver.assume(&[], &[first]);
/// solver.set_deadline(Some(Instant::now() + Duration::from_secs(60)));
/// match solver.count()? {
///     Outcome::Finished(count) => assert_eq!(count, 2u8.into()),
///     Outcome::Stopped { so_far } => println!("at least {so_far}"),
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Every searching method fails with [`SearchError::OutOfMemory`] if the arena cannot grow.
pub struct Solver<V = ()> {
    pub(crate) driver: Driver,
    /// The last one lent. It holds the problem too.
    solution: Solution<V>,
}

/// What to search.
impl<V> Solver<V> {
    pub(crate) fn new(problem: &Problem<V>) -> Self {
        let driver = Driver::new(&problem.matrix, problem.bytes());
        Self { driver, solution: Solution::new(problem, &[]) }
    }

    /// The problem that it searches.
    pub fn problem(&self) -> &Problem<V> {
        self.solution.problem()
    }

    /// Turns to another problem, with no assumptions, shard, start or listener for improvements. The other settings and the limits stay,
    /// and the arena is reused.
    pub fn reset(&mut self, problem: &Problem<V>) {
        self.driver.reset(&problem.matrix, problem.bytes());
        self.driver.context.listener = None;
        self.solution = Solution::new(problem, &[]);
    }

    /// Starts afresh on just the solutions that have all of `taken` and none of `ruled_out`, in
    /// place of earlier assumptions. If these clash, there are no solutions.
    ///
    /// # Panics
    /// If an id is beyond this problem's.
    pub fn assume(&mut self, taken: &[OptionId], ruled_out: &[OptionId]) {
        let options = self.problem().matrix.option_count();
        for option in taken.iter().chain(ruled_out) {
            assert!(option.index() < options, "{option:?} is of another problem");
        }
        self.driver.assume(taken, ruled_out);
    }

    /// With a seed, [`step`](Self::step) and [`visit`](Self::visit) find the solutions in another
    /// order for each seed, which is not uniform, and [`sample`](Self::sample) gives the same draws
    /// each time. All three start afresh, and do not depend on what the solver has done before.
    /// The next [`best`](Self::best) that begins makes another run of its heuristics.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.driver.set_seed(seed);
    }

    /// Has [`best`](Self::best) start afresh from these options, or from none. They may be a part of a
    /// solution, or break rules. If they are a solution, none that is dearer is ever given.
    /// A resumed checkpoint takes them too, and keeps its work.
    ///
    /// # Panics
    /// If an id is beyond this problem's.
    pub fn set_start(&mut self, options: Option<&[OptionId]>) {
        let count = self.problem().matrix.option_count();
        let foreign = options.into_iter().flatten().find(|option| option.index() >= count);
        assert!(foreign.is_none(), "{foreign:?} is of another problem");
        self.driver.set_start(options);
    }

    /// Starts afresh on just one shard of the solutions, or on all again. It applies to
    /// [`step`](Self::step), [`visit`](Self::visit), [`count`](Self::count) and
    /// [`best`](Self::best), and depends only on the problem and the assumptions.
    pub fn set_shard(&mut self, shard: Option<Shard>) {
        self.driver.set_shard(shard);
    }
}

/// Searches.
impl<V> Solver<V> {
    /// Lends the next solution, searching on this thread. To go through them again, call
    /// [`assume`](Self::assume).
    pub fn step(&mut self) -> Result<Step<'_, V>, SearchError> {
        let ending = self.driver.step(&mut |options| self.solution.set(options))?;
        Ok(self.lend(ending))
    }

    fn lend(&self, ending: Ending) -> Step<'_, V> {
        match ending {
            Ending::Found => Step::Solution(&self.solution),
            Ending::Finished => Step::Finished,
            Ending::Stopped => Step::Stopped,
        }
    }

    /// Calls `each` with every solution, from all threads at once. `Break` stops the search, though
    /// each other thread may still deliver one more. The next call goes on without repeating any.
    pub fn visit(
        &mut self,
        each: impl Fn(&Solution<V>) -> ControlFlow<()> + Sync,
    ) -> Result<Outcome<()>, SearchError>
    where
        V: Send + Sync,
    {
        let threads = 0..self.driver.context.threads.count();
        let solutions: Vec<_> = threads.map(|_| Mutex::new(self.solution.clone())).collect();
        self.driver.visit(&|thread, options| {
            let mut solution = lock(&solutions[thread]);
            solution.set(options);
            each(&solution)
        })
    }

    /// The same as [`visit`](Self::visit) for a closure that changes what it has borrowed. The
    /// threads take turns to call it.
    pub fn visit_mut(
        &mut self,
        each: impl FnMut(&Solution<V>) -> ControlFlow<()> + Send,
    ) -> Result<Outcome<()>, SearchError>
    where
        V: Send + Sync,
    {
        let each = Mutex::new(each);
        self.visit(|solution| lock(&each)(solution))
    }

    /// The exact number of solutions. They are not listed: equal residual problems are counted
    /// once, and the counts of independent parts are multiplied.
    pub fn count(&mut self) -> Result<Outcome<BigUint>, SearchError> {
        self.driver.count()
    }

    /// The `top` cheapest solutions, cheapest first, or all if there are fewer. Which of several
    /// equally cheap ones are given is not promised.
    pub fn best(&mut self, top: usize) -> Result<Outcome<Vec<Solution<V>>>, SearchError> {
        self.driver.best(top, |options| Solution::new(self.solution.problem(), options))
    }

    /// Every solution of the least cost. If it is stopped, the cheapest so far, or some of those.
    /// It cannot be saved in a checkpoint once it has proved that cost.
    pub fn all_best(&mut self) -> Result<Outcome<Vec<Solution<V>>>, SearchError> {
        self.driver.all_best(|options| Solution::new(self.solution.problem(), options))
    }

    /// After a [`best`](Self::best), whether it has finished, or has stopped because of its [gap](Self::set_gap).
    pub fn is_within_gap(&self) -> bool {
        self.driver.is_within_gap()
    }

    /// After a [`best`](Self::best), a cost that no solution is below. It shows how far from proved
    /// a stopped search is. `None` after any other search, or if there is proved to be no solution.
    pub fn lower_bound(&self) -> Option<u64> {
        self.driver.lower_bound()
    }

    /// The options that are in every solution. If stopped, those proved so far.
    pub fn forced(&mut self) -> Result<Outcome<Deduction>, SearchError> {
        self.driver.deduce(Doubt::Forced, None)
    }

    /// The options that are in no solution. If stopped, those proved so far.
    pub fn impossible(&mut self) -> Result<Outcome<Deduction>, SearchError> {
        self.driver.deduce(Doubt::Impossible, None)
    }

    /// The same as [`forced`](Self::forced), for one item's options alone. If the item is covered
    /// exactly once, it stops at the second solution that covers it in another way.
    ///
    /// # Panics
    /// If the id is beyond this problem's.
    pub fn forced_for(&mut self, item: ItemId) -> Result<Outcome<Deduction>, SearchError> {
        self.driver.deduce(Doubt::Forced, Some(self.own(item)))
    }

    /// The same as [`impossible`](Self::impossible), for one item's options alone.
    ///
    /// # Panics
    /// If the id is beyond this problem's.
    pub fn impossible_for(&mut self, item: ItemId) -> Result<Outcome<Deduction>, SearchError> {
        self.driver.deduce(Doubt::Impossible, Some(self.own(item)))
    }

    fn own(&self, item: ItemId) -> ItemId {
        assert!(
            item.index() < self.problem().matrix.item_count(),
            "{item:?} is of another problem"
        );
        item
    }

    /// Why there is no solution, or `None` if there is one. The conflict is minimal: if the rule of
    /// any one of its items is lifted too, the rest can hold. It is small, but need not be the
    /// smallest. The assumptions hold throughout, so it can say why an option is impossible.
    ///
    /// If stopped, it gives a conflict that may not be minimal, or `None` if it has none yet.
    ///
    /// ```
    /// let mut builder = dlx::Problem::builder();
    /// let desk = builder.primary_times("desk", 0..=2);
    /// for name in ["Ann", "Bo", "Cy"] {
    ///     let who = builder.primary(name);
    ///     builder.option().items([who, desk]).add()?;
    /// }
    /// let conflict = builder.build()?.solver().why()?.finished().flatten().unwrap();
    /// let shortage = conflict.shortage().unwrap();
    /// assert_eq!((conflict.items().len(), shortage.needed, shortage.given), (4, 3, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why(&mut self) -> Result<Outcome<Option<Conflict>>, SearchError> {
        self.driver.why()
    }

    /// The least reasoning that settles the problem under the assumptions. It does not search, and
    /// its answer is the same on every machine.
    pub fn difficulty(&mut self) -> Result<Outcome<Difficulty>, SearchError> {
        self.driver.difficulty()
    }

    /// What a count would find and take on one thread. It runs the count for a second or two, and
    /// gives exact figures if that ends. Otherwise it samples the count's search for at most as long
    /// again, and marks any figure that it cannot tell as [`unknown`](crate::Approximation::unknown).
    /// It always starts afresh, and `seed` fixes the samples.
    pub fn estimate(&mut self, seed: u64) -> Result<Outcome<Estimate>, SearchError> {
        self.driver.estimate(seed)
    }
}

/// Questions to a decision diagram. The first of them counts, and keeps a diagram of all solutions
/// for the others. They fail with [`SearchError::OverMemoryLimit`] if that passes the memory limit,
/// or without one, the bytes of [`set_memory`](Self::set_memory) and 1 GiB.
impl<V> Solver<V> {
    /// How many solutions hold each option, by the option's position. If stopped, nothing.
    pub fn count_by_option(&mut self) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        self.driver.count_by_option()
    }

    /// Each cost that some solution has, rising, with how many have it. If stopped, nothing.
    pub fn count_by_cost(&mut self) -> Result<Outcome<Vec<(u64, BigUint)>>, SearchError> {
        self.driver.count_by_cost()
    }

    /// Lends a solution that is drawn exactly uniformly, and independently of earlier ones.
    /// [`Step::Finished`] says that there is none. With a [seed](Self::set_seed) the count runs on
    /// one thread, so that the draws are the same again on the same build and machine.
    pub fn sample(&mut self) -> Result<Step<'_, V>, SearchError> {
        let ending = self.driver.sample(&mut |options| self.solution.set(options))?;
        Ok(self.lend(ending))
    }
}

/// Stopping, watching and resuming.
impl<V> Solver<V> {
    /// Stops any search while `flag` is true, for instance from a signal handler.
    pub fn set_stop_flag(&mut self, flag: Arc<AtomicBool>) {
        self.driver.context.limits.stop_flag = Some(flag);
    }

    /// Stops any search at this moment, or at none.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.driver.context.limits.deadline = deadline;
    }

    /// Stops searching after this many more nodes. On one thread that is exact and repeatable.
    pub fn set_node_limit(&mut self, nodes: Option<u64>) {
        self.driver.context.limits.nodes_left = nodes.map(Into::into);
    }

    /// Stops [`best`](Self::best) once its solutions are proved to be within this gap of the best.
    pub fn set_gap(&mut self, gap: Option<Gap>) {
        self.driver.context.limits.gap = gap;
    }

    /// Has `each` called with ever cheaper solutions while [`best`](Self::best) finds them, on the thread
    /// that began it. Of several that come within a few milliseconds, it may get only the last.
    pub fn on_improvement(&mut self, mut each: impl FnMut(&Solution<V>) + Send + 'static)
    where
        V: Send + Sync + 'static,
    {
        let mut solution = self.solution.clone();
        self.driver.context.listener = Some(Box::new(move |options| {
            solution.set(options);
            each(&solution);
        }));
    }

    /// Has `report` called about ten times a second during a search, on the thread that began it.
    pub fn on_progress(&mut self, report: impl FnMut(&Progress) + Send + 'static) {
        self.driver.context.reporter = Reporter::new(Box::new(report));
    }

    /// Undoes [`on_progress`](Self::on_progress) and [`on_improvement`](Self::on_improvement).
    pub fn clear_progress(&mut self) {
        self.driver.context.reporter = Reporter::default();
        self.driver.context.listener = None;
    }

    /// A view from other threads of each [`best`](Self::best) that begins from now on, until a
    /// [`reset`](Self::reset).
    pub fn observer(&mut self) -> Observer<V> {
        Observer { problem: self.problem().clone(), observed: self.driver.observed() }
    }

    /// The state of the last search, stopped or finished, if that was a [`count`](Self::count) or
    /// a [`best`](Self::best) that got past making its shard. The search itself can go on.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        Some(Checkpoint::new(&self.problem().matrix, self.driver.save()?))
    }

    /// Takes up a saved search. Then call the method that was saved, with the same `top`, to go on
    /// with it, within the assumptions and shard that it had. Until then, any other search
    /// runs within this solver's own, and leaves it waiting: [`checkpoint`](Self::checkpoint) gives it
    /// back if that search has none. Setting assumptions, a shard or a problem drops it.
    ///
    /// # Errors
    /// [`ResumeError::OtherProblem`] or [`ResumeError::Damaged`].
    pub fn resume(&mut self, checkpoint: Checkpoint) -> Result<(), ResumeError> {
        let state = checkpoint.open(&self.problem().matrix)?;
        self.driver.restore(state);
        Ok(())
    }

    /// The work of all its searches so far, on all problems and threads.
    pub fn stats(&self) -> Stats {
        self.driver.stats()
    }
}

/// Resources. None of them changes an answer.
impl<V> Solver<V> {
    /// Overrides the choice of kernel. After a change, [`step`](Self::step) and deductions start
    /// afresh.
    pub fn set_kernel(&mut self, kernel: Kernel) {
        self.driver.set_kernel(kernel);
    }

    /// The bytes for the problem, the arenas and the memo together; 1 GiB at first. The memo gets
    /// what the others leave, but always the first MiB. With 0 it is off. The solutions that
    /// [`best`](Self::best) keeps may take this or 1 GiB, whichever is more.
    pub fn set_memory(&mut self, bytes: usize) {
        self.driver.set_memory(bytes);
    }

    /// A limit on the problem and all that a search takes, or none, as at first. A search uses fewer
    /// threads and techniques to stay within it, and fails with [`SearchError::OverMemoryLimit`] if
    /// it cannot.
    pub fn set_memory_limit(&mut self, bytes: Option<usize>) {
        self.driver.set_memory_limit(bytes);
    }

    /// Holds a search that has a [memory limit](Self::set_memory_limit) to what is really left, and
    /// not only to its own estimates. `free` tells how many more bytes the process may take, and is
    /// asked every few milliseconds. As they run out, the memo stops growing, and methods are dismissed.
    pub fn set_memory_gauge(&mut self, free: impl Fn() -> usize + Send + Sync + 'static) {
        self.driver.context.gauge = Some(Arc::new(free));
    }

    /// The most threads for every search but [`step`](Self::step) and [`estimate`](Self::estimate),
    /// 1 at first. 0 means 1, and over 1024 means 1024. Needs the `parallel` feature.
    #[cfg(feature = "parallel")]
    pub fn set_threads(&mut self, threads: usize) {
        self.driver.set_threads(threads);
    }
}

impl<V> fmt::Debug for Solver<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("problem", self.problem())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
