//! A search for the best that gives its answer on time, even if the search never returns.

use crate::watch::{GLANCE, Limits, Watch, lock, out_of_memory};
use dlx_puzzles::dlx::{Outcome, SearchError, Solution, Solver};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a search has to end by itself after a stop. Then its thread is left behind.
const GRACE: Duration = Duration::from_millis(750);

pub struct Best<V> {
    pub is_finished: bool,
    pub solutions: Vec<Solution<V>>,
    pub lower_bound: Option<u64>,
    /// The exception that ended the search, if one did.
    pub raised: Option<PyErr>,
}

/// Runs `search` on a thread of its own, while the caller's thread looks for signals and reports.
pub fn find<V: Send + Sync + 'static>(
    py: Python<'_>,
    limits: &Limits,
    mut solver: Solver<V>,
    search: impl FnOnce(&mut Solver<V>) -> Result<Outcome<Vec<Solution<V>>>, SearchError>
    + Send
    + 'static,
) -> PyResult<Best<V>> {
    let watch = Watch::default();
    let observer = solver.observer();
    watch.attach(&mut solver, limits, 1);
    solver.set_deadline(limits.deadline());
    let (sender, ending) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let outcome = search(&mut solver);
        sender.send((outcome, solver.lower_bound())).ok();
    })?;

    let ending = Mutex::new(ending);
    let mut raised = None;
    let mut stop_time = limits.deadline();
    while stop_time.is_none_or(|time| time.elapsed() < GRACE) {
        match py.detach(|| lock(&ending).recv_timeout(GLANCE)) {
            Ok((Ok(outcome), lower_bound)) => {
                let is_finished = matches!(outcome, Outcome::Finished(_));
                let (Outcome::Finished(solutions) | Outcome::Stopped { so_far: solutions }) =
                    outcome;
                return Ok(Best { is_finished, solutions, lower_bound, raised });
            }
            Ok((Err(error), _)) => {
                raised.get_or_insert_with(|| out_of_memory(error));
                break;
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the search's thread has failed"));
            }
            Err(RecvTimeoutError::Timeout) if raised.is_some() => {}
            Err(RecvTimeoutError::Timeout) => {
                raised = watch.look_in(py, limits).err();
                if raised.is_some() {
                    watch.stop();
                    stop_time = Some(Instant::now());
                }
            }
        }
    }
    Ok(Best {
        is_finished: false,
        solutions: Vec::from_iter(observer.best()),
        lower_bound: Some(observer.lower_bound()),
        raised,
    })
}
