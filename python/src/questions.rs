//! The questions that can be asked of a cover problem.

use crate::best;
use crate::costs::TypedCosts;
use crate::cover::{Cover, Found, Naming};
use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::listing::{LARGEST_BATCH, Listing};
use crate::refused;
use crate::watch::{Answer, Limits, Watch, ask, lock};
use dlx_puzzles::Sought;
use dlx_puzzles::answer::Explanation;
use dlx_puzzles::dlx::{
    self, Approximation, BigUint, Deduction, ItemId, OptionId, Outcome, Problem, Sense, Solution,
    Solver, Step,
};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// The tuple `Terms` of _problem.py: the options that are taken, those ruled out, and the limits.
#[derive(FromPyObject)]
pub struct Terms(Vec<usize>, Vec<usize>, Limits);

impl Terms {
    fn limits(&self) -> &Limits {
        &self.2
    }

    fn what_ifs(&self, cover: &Cover) -> PyResult<(Vec<OptionId>, Vec<OptionId>)> {
        Ok((cover.option_ids(&self.0)?, cover.option_ids(&self.1)?))
    }

    /// A solver under the what-ifs, for the cover's own problem or for that of its objective.
    fn solver(&self, cover: &Cover, problem: &Problem) -> PyResult<Solver> {
        let mut solver = problem.solver();
        let (taken, ruled_out) = self.what_ifs(cover)?;
        if !(taken.is_empty() && ruled_out.is_empty()) {
            solver.assume(&taken, &ruled_out);
        }
        Ok(solver)
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        cover: &Cover,
        question: impl FnMut(&mut Solver) -> Result<Outcome<T>, dlx::SearchError> + Send,
    ) -> PyResult<Answer<T>> {
        ask(py, &mut self.solver(cover, &cover.problem)?, self.limits(), question)
    }
}

#[pyclass(module = "dlx_engine._native")]
pub struct Solutions {
    cover: Cover,
    listing: Listing<()>,
}

#[pymethods]
impl Solutions {
    #[new]
    fn new(cover: &Cover, terms: Terms, seed: Option<u64>) -> PyResult<Self> {
        let mut solver = terms.solver(cover, &cover.problem)?;
        solver.set_seed(seed);
        Ok(Self { cover: cover.clone(), listing: Listing::new(solver, terms.limits()) })
    }

    fn more<'py>(
        &mut self,
        py: Python<'py>,
        naming: Naming<'py>,
        limits: Limits,
    ) -> PyResult<Answer<Found<'py>>> {
        let (is_last, solutions) = self.listing.more(py, &limits)?;
        Ok((is_last, self.cover.found(solutions, &naming, Sense::Minimise)?))
    }
}

#[pyfunction]
pub fn count(py: Python<'_>, cover: &Cover, terms: Terms) -> PyResult<Answer<BigUint>> {
    terms.ask(py, cover, Solver::count)
}

#[pyfunction]
pub fn count_by_option(
    py: Python<'_>,
    cover: &Cover,
    terms: Terms,
) -> PyResult<Answer<Vec<BigUint>>> {
    terms.ask(py, cover, Solver::count_by_option)
}

#[pyfunction]
pub fn sample<'py>(
    py: Python<'py>,
    cover: &Cover,
    terms: Terms,
    naming: Naming<'py>,
    draws: usize,
    seed: Option<u64>,
) -> PyResult<Answer<Found<'py>>> {
    let mut solver = terms.solver(cover, &cover.problem)?;
    let limits = terms.limits();
    let watch = Watch::default();
    let mut drawn = Vec::new();
    watch.attach(&mut solver, limits, 1);
    solver.set_seed(seed);
    // Handing draws to Python takes longer than making them, so that is done within the time too.
    loop {
        let mut batch = Vec::new();
        let mut size = 0;
        let left = draws - drawn.len();
        let (is_finished, ()) = watch.run(py, limits, |deadline| {
            solver.set_deadline(deadline);
            while batch.len() < left && size < LARGEST_BATCH {
                match solver.sample()? {
                    Step::Solution(solution) => {
                        size += 1 + solution.options().len();
                        batch.push(solution.clone());
                    }
                    Step::Finished => break,
                    Step::Stopped => return Ok(Outcome::Stopped { so_far: () }),
                }
            }
            Ok(Outcome::Finished(()))
        })?;
        let is_last = batch.is_empty() || batch.len() == left;
        drawn.extend(cover.found(batch, &naming, Sense::Minimise)?);
        if is_last || !is_finished {
            return Ok((is_finished, drawn));
        }
        watch.look_in(py, limits)?;
        if limits.deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            return Ok((false, drawn));
        }
    }
}

/// The options that are in every solution, or else those in none; `None` if there is no solution.
#[pyfunction]
pub fn deduce(
    py: Python<'_>,
    cover: &Cover,
    terms: Terms,
    forced: bool,
    item: Option<usize>,
) -> PyResult<Answer<Option<Vec<usize>>>> {
    let id = |at| cover.problem.items().nth(at).ok_or_else(|| refused("no such item"));
    let item = item.map(id).transpose()?;
    let sought = if forced { Sought::Forced } else { Sought::Impossible };
    let (is_finished, deduction) = terms.ask(py, cover, |solver| sought.deduce(solver, item))?;
    let Deduction::Options(options) = deduction else { return Ok((is_finished, None)) };
    Ok((is_finished, Some(options.iter().map(|option| option.index()).collect())))
}

/// A mean, its standard error, the least that it can be, and why it is unknown.
type Figure = (f64, f64, f64, Option<String>);
/// The solutions, the nodes and the seconds; then the samples, and the exact count.
type Estimate = ([Figure; 3], u64, Option<BigUint>);

#[pyfunction]
pub fn estimate(
    py: Python<'_>,
    cover: &Cover,
    terms: Terms,
    seed: u64,
) -> PyResult<Answer<Estimate>> {
    let (is_finished, it) = terms.ask(py, cover, |solver| solver.estimate(seed))?;
    let figure = |it: Approximation| {
        (it.mean, it.standard_error, it.at_least, it.unknown.map(|reason| reason.to_string()))
    };
    Ok((is_finished, ([it.solutions, it.nodes, it.seconds].map(figure), it.samples, it.count)))
}

/// Items with their weights.
type Weights = Vec<(usize, u64)>;
/// The items of a conflict; its counting argument as needs, gives, needed and given; and its text.
type Conflict = (Vec<usize>, Option<(Weights, Weights, u64, u64)>, String);

/// The text names items and options by their places in `items` and `keys`.
#[pyfunction]
pub fn why(
    cover: &Cover,
    terms: Terms,
    items: &Bound<'_, PyAny>,
    keys: &Bound<'_, PyAny>,
) -> PyResult<Answer<Option<Conflict>>> {
    let (is_finished, conflict) = terms.ask(items.py(), cover, Solver::why)?;
    let Some(conflict) = conflict else { return Ok((is_finished, None)) };
    let _calling = Calling::begin(items.py())?;
    let item = |it: ItemId| items.get_item(it.index()).map(|item| item.to_string());
    let option = |it: OptionId| keys.get_item(it.index()).map(|key| format!("option {key:?}"));
    let (taken, ruled_out) = terms.what_ifs(cover)?;
    let mut text = Vec::new();
    let explanation = Explanation {
        problem: &cover.problem,
        item_name: &|it| item(it).unwrap_or_default(),
        option_name: &|it| option(it).unwrap_or_default(),
        taken: &taken,
        ruled_out: &ruled_out,
        rule_text: &|_| None,
        steps: &|item| cover.steps_of(item),
        items: conflict.items(),
        shortage: conflict.shortage(),
        parity: conflict.parity(),
        is_minimal: is_finished,
    };
    explanation.write_text(&mut text)?;
    let weights = |of: &[(ItemId, u64)]| of.iter().map(|&(it, by)| (it.index(), by)).collect();
    let shortage = conflict.shortage();
    let shortage = shortage.map(|it| (weights(&it.needs), weights(&it.gives), it.needed, it.given));
    let positions = conflict.items().iter().map(|item| item.index()).collect();
    Ok((is_finished, Some((positions, shortage, String::from_utf8(text)?))))
}

/// A cover whose costs are restated for the search.
#[pyclass(frozen, module = "dlx_engine._native")]
pub struct Objective {
    cover: Cover,
    objective: dlx::Objective,
    /// The better solutions that Python has yet to fetch.
    improvements: Arc<Mutex<Vec<Solution>>>,
}

/// The tuple `Guidance` of _controls.py: the start, the gap, the seed, and whether to keep improvements.
#[derive(FromPyObject)]
pub struct Guidance(Option<Vec<usize>>, Option<f64>, Option<u64>, bool);

/// The best solutions, a total that none is better than, and any exception that ended the search.
type Ranking<'py> = (Found<'py>, Option<Bound<'py, PyAny>>, Option<PyErr>);

impl Objective {
    fn found<'py>(&self, found: &[Solution], naming: &Naming<'py>) -> PyResult<Found<'py>> {
        let own = found.iter().map(|solution| self.objective.original(solution));
        self.cover.found(own, naming, self.objective.sense())
    }
}

#[pymethods]
impl Objective {
    #[new]
    fn new(py: Python<'_>, cover: &Cover, maximise: bool, deadline: Deadline) -> PyResult<Self> {
        let sense = if maximise { Sense::Maximise } else { Sense::Minimise };
        let objective = cover.objective(py, sense, deadline)?;
        Ok(Self { cover: cover.clone(), objective, improvements: Arc::default() })
    }

    /// A cost of the search, in the caller's terms.
    fn total<'py>(&self, py: Python<'py>, cost: u64) -> PyResult<Bound<'py, PyAny>> {
        TypedCosts::total(self.cover.costs.as_deref(), py, self.objective.total(cost))
    }

    /// The `top` best solutions, or else all of the best cost. It counts as finished within the gap.
    fn best<'py>(
        &self,
        py: Python<'py>,
        terms: Terms,
        naming: Naming<'py>,
        top: Option<usize>,
        guidance: Guidance,
    ) -> PyResult<Answer<Ranking<'py>>> {
        let mut solver = terms.solver(&self.cover, self.objective.problem())?;
        let Guidance(start, gap, seed, keeps_improvements) = guidance;
        solver.set_start(start.map(|it| self.cover.option_ids(&it)).transpose()?.as_deref());
        solver.set_gap(gap.map(|share| self.objective.gap(share)));
        solver.set_seed(seed);
        if keeps_improvements {
            let improvements = Arc::clone(&self.improvements);
            solver.on_improvement(move |solution| lock(&improvements).push(solution.clone()));
        }
        let best = best::find(py, terms.limits(), solver, move |solver| {
            let outcome = if let Some(top) = top { solver.best(top) } else { solver.all_best() };
            Ok(match outcome? {
                Outcome::Stopped { so_far } if gap.is_some() && solver.is_within_gap() => {
                    Outcome::Finished(so_far)
                }
                outcome => outcome,
            })
        })?;
        let found = self.found(&best.solutions, &naming)?;
        let bound = best.lower_bound.map(|cost| self.total(py, cost)).transpose()?;
        Ok((best.is_finished, (found, bound, best.raised)))
    }

    /// The better solutions that have been found since the last call. A search may be running.
    fn improvements<'py>(&self, naming: Naming<'py>) -> PyResult<Found<'py>> {
        let found = std::mem::take(&mut *lock(&self.improvements));
        self.found(&found, &naming)
    }

    /// The costs are those of the search.
    fn count_by_cost(&self, py: Python<'_>, terms: Terms) -> PyResult<Answer<Vec<(u64, BigUint)>>> {
        let mut solver = terms.solver(&self.cover, self.objective.problem())?;
        ask(py, &mut solver, terms.limits(), Solver::count_by_cost)
    }
}
