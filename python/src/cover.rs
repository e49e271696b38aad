//! A cover problem with its costs. Items, colours and options go by their positions here, and
//! _model.py turns those into the caller's own values.

use crate::build::{Classes, Times};
use crate::costs::{SoftRule, TypedCosts};
use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::listing::LARGEST_BATCH;
use crate::refused;
use dlx_puzzles::dlx::{
    Breach, Decimal, ItemId, ItemKind, Objective, OptionId, Penalties, Problem, Sense, Solution,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Solutions as Python has them.
pub type Found<'py> = Vec<Bound<'py, PyAny>>;

/// The options' keys, unless they go by their positions; the items; and the class `Solution`.
#[derive(FromPyObject)]
pub struct Naming<'py>(Option<Bound<'py, PyList>>, Bound<'py, PyList>, Bound<'py, PyType>);

#[pyclass(frozen, module = "dlx_engine._native")]
#[derive(Clone)]
pub struct Cover {
    pub problem: Problem,
    pub costs: Option<Arc<TypedCosts>>,
    /// The options that have no primary item, and so are in no solution.
    useless: Arc<[OptionId]>,
    /// The whole steps in one unit of an item whose weights were decimal, by its position.
    steps: Arc<BTreeMap<usize, u32>>,
}

impl Cover {
    pub fn new(problem: Problem) -> Self {
        let is_useless = |&option: &OptionId| {
            problem.entries(option).all(|(item, _)| problem.item_kind(item) == ItemKind::Secondary)
        };
        let useless = problem.options().filter(is_useless).collect();
        Self { useless, problem, costs: None, steps: Arc::default() }
    }

    pub fn steps_of(&self, item: ItemId) -> u32 {
        self.steps.get(&item.index()).copied().unwrap_or(1)
    }

    /// Fails at once if the costs are too large to be added, and not at some later question.
    pub fn priced(&self, py: Python<'_>, costs: TypedCosts, deadline: Deadline) -> PyResult<Self> {
        let cover = Self { costs: Some(Arc::new(costs)), ..self.clone() };
        cover.objective(py, Sense::Minimise, deadline)?;
        Ok(cover)
    }

    fn cost(&self, option: OptionId) -> Decimal {
        self.costs.as_ref().map_or(Decimal::ONE, |costs| costs.exact.of(&self.problem, option))
    }

    pub fn objective(
        &self,
        py: Python<'_>,
        sense: Sense,
        deadline: Deadline,
    ) -> PyResult<Objective> {
        let cover = self.clone();
        let size = self.problem.options().len() + self.problem.items().len();
        let restate = move || match &cover.costs {
            Some(costs) => costs.exact.objective(&cover.problem, sense),
            None => Objective::new(&cover.problem, sense),
        };
        deadline.run(py, size, restate)?.map_err(refused)
    }

    pub fn option_ids(&self, positions: &[usize]) -> PyResult<Vec<OptionId>> {
        let id = |&at: &usize| self.problem.option(at).ok_or_else(|| refused("no such option"));
        positions.iter().map(id).collect()
    }

    /// Python's `Solution` for each of these. Making them in Python would take as long as finding them.
    /// Penalties count against the `sense`.
    pub fn found<'py>(
        &self,
        solutions: impl IntoIterator<Item = Solution>,
        Naming(keys, items, class): &Naming<'py>,
        sense: Sense,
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
                let total = costs.exact.total(&self.problem, solution, sense);
                let mut breaches = None;
                for Breach { item, units, is_below, .. } in solution.breaches() {
                    let by = if is_below { -i64::from(units) } else { units.into() };
                    let breaches = breaches.get_or_insert_with(|| PyDict::new(py));
                    let key = items.get_item(item.index())?;
                    match self.steps_of(item) {
                        1 => breaches.set_item(key, by),
                        steps => breaches.set_item(key, by as f64 / f64::from(steps)),
                    }?;
                }
                breaches.map(|it| made.setattr(intern!(py, "breaches"), it)).transpose()?;
                made.setattr(intern!(py, "cost"), TypedCosts::total(Some(costs), py, total)?)?;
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
        soft_rules: Vec<SoftRule<'_>>,
        keys: Option<&Bound<'_, PyList>>,
        deadline: Deadline,
    ) -> PyResult<Self> {
        if costs.len() != self.__len__() {
            return Err(refused(format!("{} costs for {} options", costs.len(), self.__len__())));
        }
        let py = costs.py();
        let mut costs = TypedCosts::read(costs, keys, deadline)?;
        if soft_rules.is_empty() {
            return self.priced(py, costs, deadline);
        }
        let mut builder = self.problem.to_builder();
        let items = Vec::from_iter(self.problem.items());
        for rule in soft_rules {
            let item = *items.get(rule.0).ok_or_else(|| refused("no such item"))?;
            // The problem only says which sides are soft, since its numbers are whole.
            let [below, above] = [&rule.1, &rule.2].map(|side| side.as_ref().map(|_| 0));
            builder.soften(item, Penalties { below, above });
            costs.soften(item, rule)?;
        }
        Self { problem: builder.build().map_err(refused)?, ..self.clone() }
            .priced(py, costs, deadline)
    }

    pub fn with_steps(&self, steps: Vec<(usize, u32)>) -> Self {
        Self { steps: Arc::new(steps.into_iter().collect()), ..self.clone() }
    }

    fn steps(&self) -> Vec<(usize, u32)> {
        self.steps.iter().map(|(&item, &steps)| (item, steps)).collect()
    }

    /// The options that have no primary item, each with whether it costs less or more than nothing.
    fn useless_options(&self) -> Vec<(usize, i8)> {
        let sign = |option| self.cost(option).cmp(&Decimal::ZERO) as i8;
        self.useless.iter().map(|&option| (option.index(), sign(option))).collect()
    }

    /// The items that are in no option.
    fn unused_items(&self) -> Vec<usize> {
        let mut is_used = vec![false; self.problem.items().len()];
        for (item, _) in self.problem.options().flat_map(|option| self.problem.entries(option)) {
            is_used[item.index()] = true;
        }
        (0..is_used.len()).filter(|&item| !is_used[item]).collect()
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        self.costs.as_ref().map(|costs| costs.list(py)).transpose()
    }

    fn soft_rules<'py>(&self, py: Python<'py>) -> PyResult<Vec<SoftRule<'py>>> {
        self.costs.as_ref().map_or(Ok(Vec::new()), |costs| costs.soft_rules(py))
    }

    fn times(&self) -> Vec<Times> {
        let times = |item| match self.problem.item_kind(item) {
            ItemKind::Primary { min, max } => Some((min, max)),
            _ => None,
        };
        self.problem.items().map(times).collect()
    }

    /// Each option as a tuple of the `items` that it has, each perhaps with its colour or weight.
    fn options<'py>(
        &self,
        items: &Bound<'py, PyList>,
        colours: &Bound<'py, PyList>,
        classes: Classes<'py>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let _calling = Calling::begin(items.py())?;
        let Classes(coloured, weighted) = classes;
        let option = |option| {
            Deadline::default().check(items.py())?;
            let entries = self.problem.entries(option).zip(self.problem.weights(option));
            let entries = entries.map(|((item, colour), weight)| {
                let item = items.get_item(item.index())?;
                match colour {
                    Some(colour) => coloured.call1((item, colours.get_item(colour.index())?)),
                    None if weight > 1 => weighted.call1((item, weight)),
                    None => Ok(item),
                }
            });
            PyTuple::new(items.py(), entries.collect::<PyResult<Vec<_>>>()?)
        };
        self.problem.options().map(option).collect()
    }
}
