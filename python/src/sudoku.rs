//! The questions that can be asked of Sudoku grids, of one or of many side by side.

use crate::grid::Grid;
use crate::refused;
use crate::watch::{Answer, Limits, MOMENT, Watch, lock};
use dlx_puzzles::batch;
use dlx_puzzles::dlx::{BigUint, Difficulty, Outcome, SearchError};
use dlx_puzzles::sudoku::{
    self, GenerateError, Generator, Question, Shape, Solver, Symmetry, Unanswered,
};
use pyo3::prelude::*;
use std::sync::Mutex;
use std::time::Instant;

/// The most solutions in one batch of a listing.
const LARGEST_BATCH: usize = 256;

fn outcome(result: Result<(), Unanswered>) -> Result<Outcome<()>, SearchError> {
    match result {
        Ok(()) => Ok(Outcome::Finished(())),
        Err(Unanswered::Search(error)) => Err(error),
        Err(_) => Ok(Outcome::Stopped { so_far: () }),
    }
}

/// Does so many `jobs` on grids that mostly have this `shape`, with a solver for each thread. The
/// results are in order. After a stop, they end before the first unfinished job.
fn each<T: Send>(
    py: Python<'_>,
    limits: &Limits,
    (jobs, shape): (usize, Shape),
    work: impl Fn(&mut Solver, usize) -> Result<T, Unanswered> + Sync,
) -> PyResult<Answer<Vec<T>>> {
    let watch = Watch::default();
    let threads = limits.threads().min(jobs).max(1);
    let mut results = Vec::with_capacity(jobs);
    let (is_finished, ()) = watch.run(py, limits, |deadline| {
        let start = || {
            let mut solver = Solver::new(shape);
            watch.attach(solver.engine(), limits, threads);
            solver.engine().set_deadline(deadline);
            if jobs > 1 {
                solver.engine().clear_progress();
            }
            solver
        };
        let work = |solver: &mut Solver, job| {
            if jobs > 1 && limits.progress().is_some() {
                watch.report_jobs(job, jobs);
            }
            work(solver, job)
        };
        let waiting = results.len()..jobs;
        let keep = |result: Result<T, _>| result.map(|done| results.push(done));
        outcome(batch::map(threads, waiting, start, work, keep).1)
    })?;
    Ok((is_finished, results))
}

fn each_grid<T: Send>(
    py: Python<'_>,
    limits: &Limits,
    grids: &[Py<Grid>],
    work: impl Fn(&mut Solver, &Grid) -> Result<T, Unanswered> + Sync,
) -> PyResult<Answer<Vec<T>>> {
    let shape = grids.first().map_or(Shape::CLASSIC, |first| first.get().grid.shape());
    each(py, limits, (grids.len(), shape), |solver, job| work(solver, grids[job].get()))
}

/// For each grid, its `first` solution, its `unique` one, or the digits that all have `shared`.
#[pyfunction]
pub fn solve_grids(
    py: Python<'_>,
    grids: Vec<Py<Grid>>,
    limits: Limits,
    wanted: &str,
) -> PyResult<Answer<Vec<Option<Grid>>>> {
    let question = match wanted {
        "first" => Question::First,
        "shared" => Question::Deduce,
        _ => Question::Solve,
    };
    each_grid(py, &limits, &grids, |solver, it| {
        use sudoku::Answer::{Deduced, Solved, Unique};
        Ok(match question.ask(solver, &it.grid)? {
            Solved(grid) | Unique(grid) | Deduced(grid) => Some(it.like(grid)),
            _ => None,
        })
    })
}

#[pyfunction]
pub fn count_grid(
    py: Python<'_>,
    grid: Py<Grid>,
    limits: Limits,
    most: Option<u64>,
) -> PyResult<Answer<Vec<BigUint>>> {
    each_grid(py, &limits, &[grid], |solver, it| {
        Ok(match (Question::Count { limit: most }).ask(solver, &it.grid)? {
            sudoku::Answer::Count(count) => count,
            _ => most.unwrap_or_default().into(),
        })
    })
}

const DIFFICULTIES: [(&str, Difficulty); 3] = [
    ("forced", Difficulty::Forced),
    ("blocked", Difficulty::Blocked),
    ("search", Difficulty::Search),
];

const SYMMETRIES: [(&str, Symmetry); 5] = [
    ("half-turn", Symmetry::HalfTurn),
    ("quarter-turn", Symmetry::QuarterTurn),
    ("mirror", Symmetry::Mirror),
    ("flip", Symmetry::Flip),
    ("diagonal", Symmetry::Diagonal),
];

fn chosen<T: Copy>(argument: &str, choices: &[(&str, T)], name: &str) -> PyResult<T> {
    let names = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
    let choice = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
    choice.ok_or_else(|| refused(format!("{argument} is one of {names}, not {name:?}")))
}

#[pyfunction]
pub fn rate_grid(
    py: Python<'_>,
    grid: Py<Grid>,
    limits: Limits,
) -> PyResult<Answer<Vec<&'static str>>> {
    each_grid(py, &limits, &[grid], |solver, it| {
        let level = solver.rate(&it.grid)?;
        Ok(DIFFICULTIES.iter().find(|named| named.1 == level).map_or("search", |named| named.0))
    })
}

#[pyfunction]
pub fn repair_grid(
    py: Python<'_>,
    grid: Py<Grid>,
    limits: Limits,
    most_changes: u32,
) -> PyResult<Answer<Vec<Option<Grid>>>> {
    each_grid(py, &limits, &[grid], |solver, it| {
        Ok(solver.repair(&it.grid, most_changes)?.map(|repair| it.like(repair.solution)))
    })
}

/// New puzzles with the rules of `empty`, each with whether it is minimal.
#[pyfunction]
pub fn generate_grids(
    py: Python<'_>,
    empty: &Grid,
    limits: Limits,
    count: usize,
    seed: u64,
    symmetry: Option<&str>,
    difficulty: Option<&str>,
) -> PyResult<Answer<Vec<(Grid, bool)>>> {
    let mut generator = Generator::new(empty.grid.rules().clone());
    if let Some(name) = symmetry {
        generator = generator.with_symmetry(chosen("symmetry", &SYMMETRIES, name)?);
    }
    if let Some(name) = difficulty {
        generator = generator.with_difficulty(chosen("difficulty", &DIFFICULTIES, name)?);
    }
    let fault = Mutex::new(None);
    let made = each(py, &limits, (count, empty.grid.shape()), |solver, index| {
        match generator.generate(solver, seed, index as u64) {
            Ok(made) => Ok((empty.like(made.puzzle), made.is_minimal)),
            Err(GenerateError::Unanswered(why)) => Err(why),
            Err(error) => {
                *lock(&fault) = Some(refused(error));
                Err(Unanswered::Stopped)
            }
        }
    })?;
    lock(&fault).take().map_or(Ok(made), Err)
}

#[pyclass(module = "dlx_engine._native")]
pub struct GridSolutions {
    puzzle: Py<Grid>,
    /// The lock only makes it shareable, as all that Python holds must be.
    solver: Mutex<Solver>,
    watch: Watch,
    /// Solutions wait here when an exception cuts their batch short.
    found: Vec<Grid>,
    /// The size of the next batch. It is 0 until the puzzle has been posed.
    batch: usize,
}

#[pymethods]
impl GridSolutions {
    #[new]
    fn new(puzzle: Py<Grid>, limits: Limits) -> Self {
        let mut solver = Solver::new(puzzle.get().grid.shape());
        let watch = Watch::default();
        watch.attach(solver.engine(), &limits, 1);
        Self { puzzle, solver: Mutex::new(solver), watch, found: Vec::new(), batch: 0 }
    }

    fn more(&mut self, py: Python<'_>, limits: Limits) -> PyResult<Answer<Vec<Grid>>> {
        let Self { puzzle, solver, watch, found, batch } = self;
        let puzzle = puzzle.get();
        let began = Instant::now();
        let mut is_last = false;
        watch.look_in(py, &limits)?;
        watch.run(py, &limits, |deadline| {
            let solver = &mut *lock(solver);
            solver.engine().set_deadline(deadline);
            let mut fill = || {
                while !is_last
                    && (found.is_empty() || found.len() < *batch && began.elapsed() < MOMENT)
                {
                    let is_posed = std::mem::replace(batch, (*batch).max(1)) > 0;
                    match if is_posed {
                        solver.next_solution()
                    } else {
                        solver.first(&puzzle.grid)
                    }? {
                        Some(solution) => found.push(puzzle.like(solution)),
                        None => is_last = true,
                    }
                }
                Ok(())
            };
            outcome(fill())
        })?;
        *batch = (*batch * 4).min(LARGEST_BATCH);
        Ok((is_last, std::mem::take(found)))
    }
}
