//! A cover problem with its costs. Items, colours and options go by their positions here, and
//! _model.py turns those into the caller's own values.

use crate::build::Times;
use crate::costs::Costs;
use crate::listing::LARGEST_BATCH;
use crate::refused;
use dlx_puzzles::dlx::{ItemKind, Objective, OptionId, Problem, Sense, Solution};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple, PyType};
use std::sync::Arc;

/// Solutions as Python has them.
pub type Found<'py> = Vec<Bound<'py, PyAny>>;

/// The options' keys, unless they go by their positions, and the class `Solution`.
#[derive(FromPyObject)]
pub struct Naming<'py>(Option<Bound<'py, PyList>>, Bound<'py, PyType>);

#[pyclass(frozen, module = "dlx_engine._native")]
#[derive(Clone)]
pub struct Cover {
    pub problem: Problem,
    pub costs: Option<Arc<Costs>>,
}

impl Cover {
    pub fn new(problem: Problem) -> Self {
        Self { problem, costs: None }
    }

    /// Fails at once if the costs cannot be added exactly, and not at some later question.
    pub fn priced(py: Python<'_>, problem: Problem, costs: Costs) -> PyResult<Self> {
        let cover = Self { problem, costs: Some(Arc::new(costs)) };
        cover.objective(py, Sense::Minimise)?;
        Ok(cover)
    }

    pub fn objective(&self, py: Python<'_>, sense: Sense) -> PyResult<Objective> {
        let objective = py.detach(|| match &self.costs {
            Some(costs) => Objective::with_costs(&self.problem, sense, |option| costs.of(option)),
            None => Objective::new(&self.problem, sense),
        });
        objective.map_err(refused)
    }

    pub fn option_ids(&self, positions: &[usize]) -> PyResult<Vec<OptionId>> {
        let id = |&at: &usize| self.problem.option(at).ok_or_else(|| refused("no such option"));
        positions.iter().map(id).collect()
    }

    /// Python's `Solution` for each of these. Making them in Python would take as long as finding them.
    pub fn found<'py>(
        &self,
        solutions: impl IntoIterator<Item = Solution>,
        Naming(keys, class): &Naming<'py>,
    ) -> PyResult<Found<'py>> {
        let py = class.py();
        let convert = |solution: &Solution| {
            let positions = solution.options().iter().map(|option| option.index());
            let named = match keys {
                None => PyTuple::new(py, positions),
                Some(keys) => {
                    let named = positions.map(|position| keys.get_item(position));
                    PyTuple::new(py, named.collect::<PyResult<Vec<_>>>()?)
                }
            };
            let made = class.call1((named?,))?;
            if let Some(costs) = self.costs.as_deref() {
                let total = solution.options().iter().map(|&option| costs.of(option)).sum();
                made.setattr(intern!(py, "cost"), Costs::total(Some(costs), py, total)?)?;
            }
            Ok(made)
        };
        let all = solutions.into_iter().enumerate().map(|(done, solution)| {
            // A batch of a listing is never this long, so an exception cannot lose one.
            if done > 2 * LARGEST_BATCH {
                py.check_signals()?;
            }
            convert(&solution)
        });
        all.collect()
    }
}

#[pymethods]
impl Cover {
    fn __len__(&self) -> usize {
        self.problem.options().len()
    }

    fn with_costs(
        &self,
        costs: &Bound<'_, PyList>,
        keys: Option<&Bound<'_, PyList>>,
    ) -> PyResult<Self> {
        if costs.len() != self.__len__() {
            return Err(refused(format!("{} costs for {} options", costs.len(), self.__len__())));
        }
        Self::priced(costs.py(), self.problem.clone(), Costs::read(costs, keys)?)
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        self.costs.as_ref().map(|costs| costs.list(py)).transpose()
    }

    fn times(&self) -> Vec<Times> {
        let times = |item| match self.problem.item_kind(item) {
            ItemKind::Primary { min, max } => Some((min, max)),
            _ => None,
        };
        self.problem.items().map(times).collect()
    }

    /// Each option as a tuple of the `items` that it has, and of `coloured(item, colour)`.
    fn options<'py>(
        &self,
        items: &Bound<'py, PyList>,
        colours: &Bound<'py, PyList>,
        coloured: &Bound<'py, PyAny>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let option = |option| {
            items.py().check_signals()?;
            let entries = self.problem.entries(option).map(|(item, colour)| {
                let item = items.get_item(item.index())?;
                match colour {
                    Some(colour) => coloured.call1((item, colours.get_item(colour.index())?)),
                    None => Ok(item),
                }
            });
            PyTuple::new(items.py(), entries.collect::<PyResult<Vec<_>>>()?)
        };
        self.problem.options().map(option).collect()
    }
}
