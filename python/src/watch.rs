//! Searching without the GIL, while Python still gets its signals and its reports of progress.
//!
//! Python runs signal handlers only on its main thread, and only between searches. So a long search
//! runs on a thread of its own, while the caller's thread waits and looks in. Starting that thread
//! would take longer than a small search does, so each search first gets a moment on the caller's.

use crate::deadline::Deadline;
use crate::exit::Calling;
use dlx_puzzles::dlx::{BigUint, Outcome, Progress, SearchError, Solver};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a search runs on the caller's thread.
pub const MOMENT: Duration = Duration::from_millis(10);
/// How often the caller's thread looks for signals and reports.
pub const GLANCE: Duration = Duration::from_millis(100);

/// Asking the system reads several files, which takes longer than a small search.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// The tuple `Limits` of _search.py, whose values are checked there.
#[derive(FromPyObject)]
pub struct Limits(Option<usize>, Deadline, Option<usize>, Option<Py<PyAny>>);

impl Limits {
    /// All cores, unless the caller has said otherwise.
    pub fn threads(&self) -> usize {
        self.0.unwrap_or_else(|| *CORES)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.1.0
    }

    fn memory(&self) -> Option<usize> {
        self.2
    }

    pub fn progress(&self) -> Option<&Py<PyAny>> {
        self.3.as_ref()
    }
}

/// Whether a search finished, with its answer or else what it has so far.
pub type Answer<T> = (bool, T);

/// The fields of `Progress` in _search.py, with the costs as the search has them.
type Report = (BigUint, u64, f64, Option<u64>, Option<u64>);

/// The link between the caller's thread and the solvers that work for it.
#[derive(Default)]
pub struct Watch {
    stop: Arc<AtomicBool>,
    report: Arc<Mutex<Option<Report>>>,
}

impl Watch {
    /// Gives `solver` its share of the limits, as one of so many `solvers` that run side by side.
    pub fn attach<V>(&self, solver: &mut Solver<V>, limits: &Limits, solvers: usize) {
        solver.set_stop_flag(Arc::clone(&self.stop));
        solver.set_threads(limits.threads() / solvers);
        if let Some(bytes) = limits.memory() {
            solver.set_memory(bytes / solvers);
            solver.set_memory_limit(Some(bytes / solvers));
        }
        if limits.progress().is_some() {
            let report = Arc::clone(&self.report);
            solver.on_progress(move |progress| {
                let Progress { nodes, share_done, best_cost, lower_bound, .. } = *progress;
                let solutions = progress.solutions.clone();
                *lock(&report) = Some((solutions, nodes, share_done, best_cost, lower_bound));
            });
        }
    }

    /// Runs `search` until it finishes, its time is up or Python raises an exception. It is called
    /// once or twice, with the deadline to keep, and should go on from where it was stopped.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        limits: &Limits,
        mut search: impl FnMut(Option<Instant>) -> Result<Outcome<T>, SearchError> + Send,
    ) -> PyResult<Answer<T>> {
        self.stop.store(false, Relaxed);
        let deadline = limits.deadline();
        let soon = Instant::now() + MOMENT;
        let soon = deadline.map_or(soon, |deadline| deadline.min(soon));
        let (result, raised) = match py.detach(|| search(Some(soon))) {
            Ok(Outcome::Stopped { .. }) if deadline != Some(soon) => {
                self.wait_for(py, limits, || search(deadline))?
            }
            result => (result, None),
        };
        raised.map_or(Ok(()), Err)?;
        Ok(match result.map_err(out_of_memory)? {
            Outcome::Finished(answer) => (true, answer),
            Outcome::Stopped { so_far } => (false, so_far),
        })
    }

    /// Does `work` on another thread, and stops it if Python raises an exception meanwhile.
    fn wait_for<T: Send>(
        &self,
        py: Python<'_>,
        limits: &Limits,
        work: impl FnOnce() -> T + Send,
    ) -> PyResult<(T, Option<PyErr>)> {
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _hangs_up_when_dropped = working;
                work()
            })?;
            let ended = Mutex::new(ended);
            let is_working = || lock(&ended).recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout);
            let mut raised = None;
            while raised.is_none() && py.detach(is_working) {
                raised = self.look_in(py, limits).err();
            }
            self.stop();
            let result = py.detach(|| worker.join());
            Ok((result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), raised))
        })
    }

    /// Reports on many small searches, none of which lasts long enough to do that itself.
    pub fn report_jobs(&self, done: usize, jobs: usize) {
        *lock(&self.report) = Some((done.into(), 0, done as f64 / jobs as f64, None, None));
    }

    /// Stops the solvers, until the next [`run`](Self::run).
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Runs Python's signal handlers, and hands on the latest report if there is a new one.
    pub fn look_in(&self, py: Python<'_>, limits: &Limits) -> PyResult<()> {
        let _calling = Calling::begin(py)?;
        py.check_signals()?;
        let Some(callback) = limits.progress() else { return Ok(()) };
        let Some(report) = lock(&self.report).take() else { return Ok(()) };
        callback.call1(py, report).map(drop)
    }
}

/// Asks `solver` one question, within the limits.
pub fn ask<V: Send + Sync, T: Send>(
    py: Python<'_>,
    solver: &mut Solver<V>,
    limits: &Limits,
    mut question: impl FnMut(&mut Solver<V>) -> Result<Outcome<T>, SearchError> + Send,
) -> PyResult<Answer<T>> {
    let watch = Watch::default();
    watch.attach(solver, limits, 1);
    watch.run(py, limits, |deadline| {
        solver.set_deadline(deadline);
        question(solver)
    })
}

pub fn out_of_memory(error: SearchError) -> PyErr {
    PyMemoryError::new_err(error.to_string())
}

/// A panic reaches Python as an exception by itself, so a poisoned lock need not raise another.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
