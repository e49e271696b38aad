//! Costs between Python's numbers and the library's decimals.

use crate::build::Fault;
use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::refused;
use dlx_puzzles::cost::{Costs, rounded_number};
use dlx_puzzles::cover::CoverFile;
use dlx_puzzles::dlx::{Decimal, ItemId, Penalties};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PyList, PyType};

/// The type that totals have in Python: the last of these that any cost had.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Int,
    Float,
    Decimal,
}

/// An item's position, and its penalties below and above its bounds.
pub type SoftRule<'py> = (usize, Option<Bound<'py, PyAny>>, Option<Bound<'py, PyAny>>);

/// The library's costs, with the type that Python gets them back in.
pub struct TypedCosts {
    pub exact: Costs,
    kind: Kind,
}

impl TypedCosts {
    /// `keys` name the options in messages.
    pub fn read(
        costs: &Bound<'_, PyList>,
        keys: Option<&Bound<'_, PyList>>,
        deadline: Deadline,
    ) -> PyResult<Self> {
        let _calling = Calling::begin(costs.py())?;
        let mut values = Vec::with_capacity(costs.len());
        let mut widest = Kind::Int;
        for (position, cost) in costs.iter().enumerate() {
            deadline.check(costs.py())?;
            let (value, kind) = read(&cost).map_err(|fault| fault.in_option(keys, position))?;
            values.push(value);
            widest = widest.max(kind);
        }
        Ok(Self { exact: Costs::new(values), kind: widest })
    }

    /// Adds the penalties of a soft rule, which Python has checked to be numbers from 0.
    pub fn soften(&mut self, item: ItemId, (_, below, above): SoftRule<'_>) -> PyResult<()> {
        let mut price = |side: Bound<'_, PyAny>| {
            let (price, kind) = read(&side).map_err(|_| {
                refused(format!("soft: {side:?} is not a finite number below 1e28"))
            })?;
            self.kind = self.kind.max(kind);
            PyResult::Ok(price)
        };
        let (below, above) = (below.map(&mut price).transpose()?, above.map(price).transpose()?);
        self.exact.set_penalties(item, Penalties { below, above });
        Ok(())
    }

    /// Costs and penalties that were written in a file.
    pub fn written(file: &CoverFile) -> Self {
        let values = Vec::from_iter(file.problem().options().map(|option| file.cost(option)));
        let mut exact = file.costs().clone();
        let are_whole =
            values.iter().copied().chain(exact.all_penalties()).all(|it| it.scale() == 0);
        exact.set_values(values);
        Self { exact, kind: if are_whole { Kind::Int } else { Kind::Decimal } }
    }

    /// Numbers that [`read`](Self::read) turns into the same costs.
    pub fn list<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.exact.values().into_iter().flatten().map(|&value| self.exactly(py, value)).collect()
    }

    pub fn soft_rules<'py>(&self, py: Python<'py>) -> PyResult<Vec<SoftRule<'py>>> {
        let price = |side: Option<Decimal>| side.map(|it| self.exactly(py, it)).transpose();
        let rules = self.exact.soft_rules();
        rules.map(|(item, it)| Ok((item.index(), price(it.below)?, price(it.above)?))).collect()
    }

    fn exactly<'py>(&self, py: Python<'py>, value: Decimal) -> PyResult<Bound<'py, PyAny>> {
        py.check_signals()?;
        // An int among floats may have more digits than a float holds.
        let cost = number(py, value, self.kind)?;
        let is_lost = self.kind == Kind::Float && read(&cost).ok() != Some((value, Kind::Float));
        if is_lost { number(py, value, Kind::Int) } else { Ok(cost) }
    }

    pub fn total<'py>(
        costs: Option<&Self>,
        py: Python<'py>,
        total: Decimal,
    ) -> PyResult<Bound<'py, PyAny>> {
        number(py, total, costs.map_or(Kind::Int, |costs| costs.kind))
    }
}

fn decimal_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "decimal", "Decimal")
}

fn number(py: Python<'_>, value: Decimal, kind: Kind) -> PyResult<Bound<'_, PyAny>> {
    match kind {
        Kind::Int => value.trunc().mantissa().into_bound_py_any(py),
        // Going by the digits gives the nearest float, which dividing would not.
        Kind::Float => value.to_string().parse::<f64>()?.into_bound_py_any(py),
        Kind::Decimal => decimal_class(py)?.call1((value.to_string(),)),
    }
}

fn read(cost: &Bound<'_, PyAny>) -> Result<(Decimal, Kind), Fault> {
    let (text, kind) = if let Ok(float) = cost.cast::<PyFloat>() {
        // Rust writes the same shortest digits as `repr`.
        (format!("{:?}", float.value()), Kind::Float)
    } else if cost.is_instance_of::<PyInt>() {
        match cost.extract::<i64>() {
            Ok(small) => return Ok((small.into(), Kind::Int)),
            Err(_) => (cost.to_string(), Kind::Int),
        }
    } else if cost.is_instance(decimal_class(cost.py())?)? {
        (cost.to_string(), Kind::Decimal)
    } else if cost.hasattr("as_integer_ratio")? && !cost.hasattr("denominator")? {
        // This is one of NumPy's other floats, which prints its own shortest digits.
        (cost.to_string(), Kind::Float)
    } else {
        return Err(Fault::Type(format!("a cost is an int, float or Decimal, not {cost:?}")));
    };
    let cause = || format!("cost {text} is not a finite number between -1e28 and 1e28");
    Ok((rounded_number(&text).ok_or_else(|| Fault::Value(cause()))?, kind))
}
