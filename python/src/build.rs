//! From Python's options to the engine's problem.

use crate::cover::Cover;
use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::refused;
use dlx_puzzles::dlx::{BuildError, Builder, ColourId, ItemId, Problem};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple, PyType};

/// So many items are read between two looks at the time and for Ctrl-C.
const BETWEEN_LOOKS: usize = 64;

/// How often a primary item is covered: the least and the most. A secondary item has `None`.
pub type Times = Option<(u32, u32)>;

/// Python's classes for an item in a colour, and for one with a weight.
#[derive(FromPyObject)]
pub struct Classes<'py>(pub Bound<'py, PyType>, pub Bound<'py, PyType>);

/// The cover, and each item and each colour with its position.
type Built<'py> = (Cover, Bound<'py, PyDict>, Bound<'py, PyDict>);

/// `keys` name the options in messages, in place of their positions. An item that is not `declared`
/// is primary and covered `times`, or without those a fault.
#[pyfunction]
pub fn build<'py>(
    options: &Bound<'py, PyAny>,
    keys: Option<&Bound<'py, PyList>>,
    declared: &Bound<'py, PyDict>,
    times: Times,
    classes: Classes<'py>,
    deadline: Deadline,
) -> PyResult<Built<'py>> {
    let py = options.py();
    let _calling = Calling::begin(py)?;
    let mut draft = Draft {
        builder: Problem::builder(),
        items: Numbering::new(py),
        colours: Numbering::new(py),
        entries: Vec::new(),
        times,
        classes,
        deadline,
        steps: 0,
    };
    for (item, times) in declared.copy()? {
        draft.step(py)?;
        draft.declare(&item, times.extract()?)?;
    }
    for (position, option) in options.try_iter()?.enumerate() {
        draft.add(&option?).map_err(|fault| fault.in_option(keys, position))?;
    }
    let Draft { builder, items, colours, steps, .. } = draft;
    let cover = deadline.run(py, steps, || builder.build().map(Cover::new))?;
    match cover {
        Ok(cover) => Ok((cover, items.positions, colours.positions)),
        Err(error) => Err(refused(explain(&error, &items)?)),
    }
}

/// What is wrong with an option, before it is known what the option is called.
pub enum Fault {
    Type(String),
    Value(String),
    /// The caller's own code has raised this.
    Raised(PyErr),
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

impl Fault {
    pub fn in_option(self, keys: Option<&Bound<'_, PyList>>, position: usize) -> PyErr {
        let key = keys.and_then(|keys| keys.get_item(position).ok());
        let name = key.map_or(position.to_string(), |key| format!("{key:?}"));
        match self {
            Self::Type(cause) => PyTypeError::new_err(format!("option {name}: {cause}")),
            Self::Value(cause) => refused(format!("option {name}: {cause}")),
            Self::Raised(error) => error,
        }
    }

    /// Says `cause` in place of a `TypeError`.
    fn of_type(py: Python<'_>, error: PyErr, cause: impl FnOnce() -> String) -> Self {
        if error.is_instance_of::<PyTypeError>(py) { Self::Type(cause()) } else { error.into() }
    }
}

/// Python's values with their ids. A dict tells them apart, so that they are equal when Python says.
struct Numbering<'py, Id> {
    positions: Bound<'py, PyDict>,
    ids: Vec<Id>,
}

impl<'py, Id: Copy> Numbering<'py, Id> {
    fn new(py: Python<'py>) -> Self {
        Self { positions: PyDict::new(py), ids: Vec::new() }
    }

    fn find(&self, value: &Bound<'py, PyAny>, role: &str) -> Result<Option<Id>, Fault> {
        let unhashable = || format!("{role} {value:?} is not hashable");
        match self.positions.get_item(value) {
            Ok(Some(position)) => Ok(Some(self.ids[position.extract::<usize>()?])),
            Ok(None) => Ok(None),
            Err(error) => Err(Fault::of_type(value.py(), error, unhashable)),
        }
    }

    fn push(&mut self, value: &Bound<'py, PyAny>, id: Id) -> PyResult<Id> {
        self.positions.set_item(value, self.ids.len())?;
        self.ids.push(id);
        Ok(id)
    }

    fn value(&self, position: usize) -> PyResult<Bound<'py, PyAny>> {
        self.positions.keys().get_item(position)
    }
}

/// An item, with its colour or its weight.
type Entry = (ItemId, Option<ColourId>, Option<u32>);

struct Draft<'py> {
    builder: Builder,
    items: Numbering<'py, ItemId>,
    colours: Numbering<'py, ColourId>,
    /// Those of the latest option.
    entries: Vec<Entry>,
    times: Times,
    classes: Classes<'py>,
    deadline: Deadline,
    steps: usize,
}

impl<'py> Draft<'py> {
    fn declare(&mut self, item: &Bound<'py, PyAny>, times: Times) -> PyResult<ItemId> {
        let id = match times {
            Some((least, most)) => self.builder.unnamed_primary_times(least..=most),
            None => self.builder.unnamed_secondary(),
        };
        self.items.push(item, id)
    }

    fn add(&mut self, option: &Bound<'py, PyAny>) -> Result<(), Fault> {
        // Text, dicts and frames can be iterated over, but that gives letters, keys or headings.
        let not_items = || format!("expected a list, tuple or set of items, not {option:?}");
        if option.is_instance_of::<PyString>()
            || option.is_instance_of::<PyBytes>()
            || option.is_instance_of::<PyDict>()
            || !(option.is_instance_of::<PyList>() || option.is_instance_of::<PyTuple>())
                && option.get_type().hasattr(intern!(option.py(), "columns"))?
        {
            return Err(Fault::Type(not_items()));
        }
        let py = option.py();
        // A generator may take long over each option.
        self.deadline.check(py)?;
        self.entries.clear();
        for entry in option.try_iter().map_err(|error| Fault::of_type(py, error, not_items))? {
            self.step(py)?;
            let entry = self.entry(&entry?)?;
            self.entries.push(entry);
        }
        let mut option = self.builder.option();
        for &entry in &self.entries {
            option = match entry {
                (item, Some(colour), _) => option.coloured(item, colour),
                (item, _, Some(weight)) => option.weighted(item, weight),
                (item, ..) => option.item(item),
            };
        }
        match option.add() {
            Ok(_) => Ok(()),
            Err(error) => Err(Fault::Value(explain(&error, &self.items)?)),
        }
    }

    fn step(&mut self, py: Python<'_>) -> PyResult<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(BETWEEN_LOOKS) { self.deadline.check(py) } else { Ok(()) }
    }

    fn entry(&mut self, entry: &Bound<'py, PyAny>) -> Result<Entry, Fault> {
        let class = entry.get_type();
        let Classes(coloured, weighted) = &self.classes;
        let is_weighted = class.is(weighted);
        if !is_weighted && !class.is(coloured) {
            return Ok((self.item(entry)?, None, None));
        }
        let item = entry.getattr(intern!(entry.py(), "item"))?;
        if item.get_type().is(coloured) || item.get_type().is(weighted) {
            return Err(Fault::Value(format!("{entry:?} has more than one colour or weight")));
        }
        let item = self.item(&item)?;
        if is_weighted {
            return Ok((
                item,
                None,
                Some(entry.getattr(intern!(entry.py(), "weight"))?.extract()?),
            ));
        }
        let colour = entry.getattr(intern!(entry.py(), "colour"))?;
        let colour = match self.colours.find(&colour, "colour")? {
            Some(id) => id,
            None => {
                let id = self.builder.colour(self.colours.ids.len().to_string());
                self.colours.push(&colour, id)?
            }
        };
        Ok((item, Some(colour), None))
    }

    fn item(&mut self, item: &Bound<'py, PyAny>) -> Result<ItemId, Fault> {
        match self.items.find(item, "item")? {
            Some(known) => Ok(known),
            None if self.times.is_some() => Ok(self.declare(item, self.times)?),
            None => Err(Fault::Value(format!("item {item:?} is in neither primary nor secondary"))),
        }
    }
}

/// The engine's message, with Python's name for the item that it calls `#3`.
#[cold]
fn explain(error: &BuildError, items: &Numbering<'_, ItemId>) -> PyResult<String> {
    use BuildError::{ColouredPrimary, RepeatedItem, WeightOverflow, WeightedSecondary};
    let message = error.to_string();
    let (RepeatedItem(item)
    | ColouredPrimary(item)
    | WeightedSecondary(item)
    | WeightOverflow(item)) = error
    else {
        return Ok(message);
    };
    let value = items.value(item.trim_start_matches('#').parse()?)?;
    let is_a_cell = [0, 1].into_iter().any(|cell| value.eq(cell).unwrap_or(false));
    let hint = match error {
        RepeatedItem(_) if is_a_cell => "; for a 0/1 matrix, use from_matrix",
        _ => "",
    };
    Ok(message.replace(&format!("`{item}`"), &format!("{value:?}")) + hint)
}
