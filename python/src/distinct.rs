//! A tiling's solutions up to symmetry. That search cannot be paused, so it runs on a thread of its
//! own, a little ahead of the reader.

use crate::tiling::Positions;
use crate::tiling::Puzzle;
use crate::watch::{Answer, GLANCE, Limits, Watch, lock, out_of_memory};
use dlx_puzzles::dlx::{Outcome, SearchError};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

/// How many solutions the search may find before they are asked for.
const AHEAD: usize = 64;

type Ending = Result<Outcome<()>, SearchError>;

enum News {
    Solution(Vec<Positions>),
    End(Ending),
}

#[pyclass(module = "dlx_engine._native")]
pub struct DistinctPackings {
    /// The lock only makes it shareable, as all that Python holds must be.
    news: Mutex<Receiver<News>>,
    watch: Watch,
    ending: Option<Ending>,
}

#[pymethods]
impl DistinctPackings {
    #[new]
    fn new(puzzle: Py<Puzzle>, limits: Limits, seed: Option<u64>) -> PyResult<Self> {
        let mut solver = puzzle.get().cover.solver();
        let watch = Watch::default();
        watch.attach(&mut solver, &limits, 1);
        solver.set_seed(seed);
        solver.set_deadline(limits.deadline());
        let (sender, news) = mpsc::sync_channel(AHEAD);
        thread::Builder::new().spawn(move || {
            let puzzle = puzzle.get();
            let ending = puzzle.puzzle.visit_distinct(&mut solver, |solution| {
                match sender.send(News::Solution(puzzle.tiles(solution))) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            });
            // This fails only if nobody is listening any more.
            let _ = sender.send(News::End(ending));
        })?;
        Ok(Self { news: Mutex::new(news), watch, ending: None })
    }

    fn more(&mut self, py: Python<'_>, limits: Limits) -> PyResult<Answer<Vec<Vec<Positions>>>> {
        loop {
            if let Some(ending) = self.ending.clone() {
                return Ok((ending.map_err(out_of_memory)?.finished().is_some(), Vec::new()));
            }
            self.watch.look_in(py, &limits)?;
            match py.detach(|| lock(&self.news).recv_timeout(GLANCE)) {
                Ok(News::Solution(tiles)) => return Ok((false, vec![tiles])),
                Ok(News::End(ending)) => self.ending = Some(ending),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the search's thread has failed"));
                }
            }
        }
    }
}

impl Drop for DistinctPackings {
    fn drop(&mut self) {
        self.watch.stop();
    }
}
