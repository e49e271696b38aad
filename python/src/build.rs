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

/// The cover, and each item and each colour with its position.
type Built<'py> = (Cover, Bound<'py, PyDict>, Bound<'py, PyDict>);

/// `keys` name the options in messages, in place of their positions. An item that is not `declared`
/// is primary and covered `times`, or without those a fault. `coloured` is the class `Coloured`.
#[pyfunction]
pub fn build<'py>(
    options: &Bound<'py, PyAny>,
    keys: Option<&Bound<'py, PyList>>,
    declared: &Bound<'py, PyDict>,
    times: Times,
    coloured: &Bound<'py, PyType>,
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
        coloured: coloured.clone(),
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
    let cover = deadline.run(py, steps, || builder.build().map(Cover::new))?.map_err(refused)?;
    Ok((cover, items.positions, colours.positions))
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

struct Draft<'py> {
    builder: Builder,
    items: Numbering<'py, ItemId>,
    colours: Numbering<'py, ColourId>,
    /// Those of the latest option.
    entries: Vec<(ItemId, Option<ColourId>)>,
    times: Times,
    coloured: Bound<'py, PyType>,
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
        for &(item, colour) in &self.entries {
            option = match colour {
                Some(colour) => option.coloured(item, colour),
                None => option.item(item),
            };
        }
        match option.add() {
            Ok(_) => Ok(()),
            Err(error) => Err(Fault::Value(self.explain(&error)?)),
        }
    }

    fn step(&mut self, py: Python<'_>) -> PyResult<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(BETWEEN_LOOKS) { self.deadline.check(py) } else { Ok(()) }
    }

    fn entry(&mut self, entry: &Bound<'py, PyAny>) -> Result<(ItemId, Option<ColourId>), Fault> {
        if !entry.get_type().is(&self.coloured) {
            return Ok((self.item(entry)?, None));
        }
        let item = self.item(&entry.getattr(intern!(entry.py(), "item"))?)?;
        let colour = entry.getattr(intern!(entry.py(), "colour"))?;
        let colour = match self.colours.find(&colour, "colour")? {
            Some(id) => id,
            None => {
                let id = self.builder.colour(self.colours.ids.len().to_string());
                self.colours.push(&colour, id)?
            }
        };
        Ok((item, Some(colour)))
    }

    fn item(&mut self, item: &Bound<'py, PyAny>) -> Result<ItemId, Fault> {
        match self.items.find(item, "item")? {
            Some(known) => Ok(known),
            None if self.times.is_some() => Ok(self.declare(item, self.times)?),
            None => Err(Fault::Value(format!("item {item:?} is in neither primary nor secondary"))),
        }
    }

    /// The engine's message, with Python's name for the item that it calls `#3`.
    #[cold]
    fn explain(&self, error: &BuildError) -> PyResult<String> {
        let message = error.to_string();
        let (BuildError::RepeatedItem(item) | BuildError::ColouredPrimary(item)) = error else {
            return Ok(message);
        };
        let value = self.items.value(item.trim_start_matches('#').parse()?)?;
        let is_a_cell = [0, 1].into_iter().any(|cell| value.eq(cell).unwrap_or(false));
        let hint = match error {
            BuildError::RepeatedItem(_) if is_a_cell => "; for a 0/1 matrix, use from_matrix",
            _ => "",
        };
        Ok(message.replace(&format!("`{item}`"), &format!("{value:?}")) + hint)
    }
}
