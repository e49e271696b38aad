//! Solutions in batches, so that the GIL is not released and taken again for each.

use crate::watch::{Answer, Limits, Watch, lock};
use dlx_puzzles::dlx::{Outcome, Solution, Solver};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::Mutex;

/// The most options in the solutions of one batch.
pub const LARGEST_BATCH: usize = 1 << 14;

pub struct Listing<V> {
    /// The lock only makes it shareable, as all that Python holds must be.
    solver: Mutex<Solver<V>>,
    watch: Watch,
    /// Solutions wait here when an exception cuts their batch short.
    found: Vec<Solution<V>>,
    /// The options at which a batch is full. It starts small, for those who want only one solution.
    batch: usize,
    is_finished: bool,
}

impl<V: Send + Sync> Listing<V> {
    pub fn new(mut solver: Solver<V>, limits: &Limits) -> Self {
        let watch = Watch::default();
        watch.attach(&mut solver, limits, 1);
        let solver = Mutex::new(solver);
        Self { solver, watch, found: Vec::new(), batch: 1, is_finished: false }
    }

    /// More solutions, and whether they are the last. If there are neither, the time is up.
    pub fn more(&mut self, py: Python<'_>, limits: &Limits) -> PyResult<Answer<Vec<Solution<V>>>> {
        let Self { solver, watch, found, batch, is_finished } = self;
        watch.look_in(py, limits)?;
        let mut wanted = *batch;
        watch.run(py, limits, |deadline| {
            // If a moment has not been enough to find any, the caller is waiting for just one.
            let wanted = std::mem::take(&mut wanted);
            if !*is_finished {
                let solver = &mut *lock(solver);
                solver.set_deadline(deadline);
                let visited = solver.visit_mut(|solution| {
                    found.push(solution.clone());
                    match found.len() * solution.options().len() >= wanted {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    }
                })?;
                *is_finished = visited.finished().is_some();
            }
            let has_news = *is_finished || !found.is_empty();
            Ok(if has_news { Outcome::Finished(()) } else { Outcome::Stopped { so_far: () } })
        })?;
        *batch = (*batch * 128).min(LARGEST_BATCH);
        Ok((*is_finished, std::mem::take(found)))
    }
}
