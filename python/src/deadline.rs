//! The time limit and Ctrl-C, for the work that comes before and after a search.

use crate::exit;
use crate::watch::{GLANCE, lock};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Work on fewer options and items than this is over before anyone could want to stop it.
const LARGE: usize = 10_000;
/// The readers were written for the stack of a main thread.
const STACK: usize = 8 << 20;

/// When the time is up. Python gives it by the clock of `time.monotonic`, or as `None`.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Deadline(#[pyo3(from_py_with = instant)] pub Option<Instant>);

fn instant(deadline: &Bound<'_, PyAny>) -> PyResult<Option<Instant>> {
    static CLOCK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let Some(seconds) = deadline.extract::<Option<f64>>()? else { return Ok(None) };
    let now: f64 = CLOCK.import(deadline.py(), "time", "monotonic")?.call0()?.extract()?;
    let left = Duration::try_from_secs_f64((seconds - now).max(0.0));
    Ok(left.ok().and_then(|left| Instant::now().checked_add(left)))
}

impl Deadline {
    /// Raises what a signal's handler raises, or `TimeLimitError` if the time is up.
    pub fn check(self, py: Python<'_>) -> PyResult<()> {
        static ERROR: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        py.check_signals()?;
        exit::check()?;
        if self.0.is_none_or(|deadline| Instant::now() < deadline) {
            return Ok(());
        }
        let class = ERROR.import(py, "dlx_engine", "TimeLimitError")?;
        Err(PyErr::from_type(class.clone(), "the time limit ended the set-up"))
    }

    /// Does `work` on so many options and items without the GIL: as a [`Chore`] if they are many.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        size: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        if size < LARGE { Ok(py.detach(work)) } else { Chore::start(work)?.wait(py, self) }
    }
}

/// Work that cannot be stopped, on a thread of its own. After a stop it is left to end by itself.
pub struct Chore<T>(Mutex<Receiver<T>>);

impl<T: Send + 'static> Chore<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> PyResult<Self> {
        let (sender, result) = mpsc::channel();
        thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(work())))?;
        Ok(Self(Mutex::new(result)))
    }

    pub fn wait(self, py: Python<'_>, deadline: Deadline) -> PyResult<T> {
        loop {
            deadline.check(py)?;
            match py.detach(|| lock(&self.0).recv_timeout(GLANCE)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the set-up's thread has failed"));
                }
            }
        }
    }
}
