//! Keeping daemon threads out of trouble while the interpreter exits.
//!
//! Before 3.14, Python ends such a thread when it next takes the GIL, by unwinding its stack. If
//! Rust has called the Python code that it is in, the process aborts. So those calls end before
//! that stage begins, and later ones raise `SystemExit`, which ends a thread quietly.

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// How long the exit waits for a call, which may be reading from a terminal and never return.
const PATIENCE: Duration = Duration::from_secs(2);

static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();
static CALLS: AtomicUsize = AtomicUsize::new(0);

/// While one exists, its thread may run the caller's Python code.
pub struct Calling(());

impl Calling {
    pub fn begin(_: Python<'_>) -> PyResult<Self> {
        check()?;
        CALLS.fetch_add(1, SeqCst);
        Ok(Self(()))
    }
}

impl Drop for Calling {
    fn drop(&mut self) {
        CALLS.fetch_sub(1, SeqCst);
    }
}

/// Fails if another thread is ending the interpreter.
pub fn check() -> PyResult<()> {
    match EXITING_THREAD.get() {
        Some(&exiting) if exiting != thread::current().id() => Err(PySystemExit::new_err(())),
        _ => Ok(()),
    }
}

/// For `atexit`.
#[pyfunction]
pub fn prepare_for_exit(py: Python<'_>) {
    EXITING_THREAD.get_or_init(|| thread::current().id());
    let began = Instant::now();
    while CALLS.load(SeqCst) > 0 && began.elapsed() < PATIENCE {
        py.detach(|| thread::sleep(Duration::from_millis(1)));
    }
}
