//! Python's columns of values as a frame for the library's table reader.

use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::files::{Contents, reader};
use crate::refused;
use crate::spelling::as_keyword;
use dlx_puzzles::cover::{Cell, Frame, InputError};
use dlx_puzzles::text::{Mention, Setting, SettingValue};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};

/// A column of only 0s and 1s comes as bytes, which is far quicker.
#[derive(FromPyObject)]
pub enum Column<'py> {
    Bits(PyBackedBytes),
    Values(Bound<'py, PyList>),
}

/// The caller's keys for the rows, and for the columns.
#[derive(FromPyObject)]
pub struct Keys<'py>(Bound<'py, PyList>, Bound<'py, PyList>);

/// The caller's keys, the rows' labels, and the columns.
#[derive(FromPyObject)]
pub struct FrameParts<'py>(pub Keys<'py>, Bound<'py, PyList>, Vec<Column<'py>>);

impl FrameParts<'_> {
    /// `plain` is `_frames.plain_cell`.
    pub fn frame(
        &self,
        name: &str,
        plain: &Bound<'_, PyAny>,
        deadline: Deadline,
    ) -> PyResult<Frame> {
        let Self(keys, labels, columns) = self;
        let _calling = Calling::begin(plain.py())?;
        let heading = |key| PyResult::Ok(Cell::Text(cell(&key, plain)?.name().into()));
        let headings = keys.1.iter().map(heading).collect::<PyResult<Vec<_>>>()?;
        let mut frame = Frame::new(name, headings);
        let mut cells = Vec::new();
        for (row, label) in labels.iter().enumerate() {
            deadline.check(plain.py())?;
            for column in columns {
                cells.push(match column {
                    Column::Bits(bits) => Cell::Integer(bits[row].into()),
                    Column::Values(values) => cell(&values.get_item(row)?, plain)?,
                });
            }
            frame.push_row(cell(&label, plain)?, cells.drain(..));
        }
        Ok(frame)
    }
}

impl Keys<'_> {
    /// A fault or a warning, with its place and its advice in the caller's terms.
    pub fn word(&self, remark: &InputError) -> String {
        // The header is line 1, and the labels are column 1.
        let key = |keys: &Bound<'_, PyList>, number: usize| {
            keys.get_item(number.checked_sub(2)?).ok().map(|key| format!("{key:?}"))
        };
        let row = |line: u64| Some(format!("row {}", key(&self.0, line as usize)?));
        let column = |number| Some(format!("column {}", key(&self.1, number)?));
        let spell = |mention: &Mention| match mention {
            Mention::Line(line) => row(*line).unwrap_or_else(|| "the header".into()),
            Mention::Choice(Setting::Split, SettingValue::Word(_)) => "split=False".into(),
            other => as_keyword(other),
        };
        let cause = remark.spelled(&spell).cause;
        let place = [remark.line.and_then(row), remark.column.and_then(column)];
        let place = Vec::from_iter(place.into_iter().flatten()).join(", ");
        if place.is_empty() { cause } else { format!("{place}: {cause}") }
    }
}

/// The problem and its warnings. Messages name rows and columns by the caller's keys.
#[pyfunction]
pub fn read_frame(
    parts: FrameParts<'_>,
    plain: &Bound<'_, PyAny>,
    settings: &Bound<'_, PyDict>,
    deadline: Deadline,
) -> PyResult<(Contents, Vec<String>)> {
    let py = plain.py();
    let frame = parts.frame("", plain, deadline)?;
    let FrameParts(keys, labels, columns) = parts;
    let reader = reader(settings)?;
    let size = labels.len() * columns.len();
    let read = deadline.run(py, size, move || reader.read_frame(&frame))?;
    let _calling = Calling::begin(py)?;
    let file = read.map_err(|fault| refused(keys.word(&fault)))?;
    let warnings = file.warnings().iter().map(|it| keys.word(it)).collect();
    Ok((Contents::of(&file, false), warnings))
}

/// What the reader calls an item, a row or a column that this value names.
#[pyfunction]
pub fn cell_name(value: &Bound<'_, PyAny>, plain: &Bound<'_, PyAny>) -> PyResult<String> {
    let _calling = Calling::begin(value.py())?;
    Ok(cell(value, plain)?.name())
}

fn cell(value: &Bound<'_, PyAny>, plain: &Bound<'_, PyAny>) -> PyResult<Cell<'static>> {
    if value.is_none() {
        return Ok(Cell::Empty);
    } else if let Ok(text) = value.cast::<PyString>() {
        return Ok(Cell::Text(text.to_cow()?.into_owned().into()));
    } else if let Ok(truth) = value.cast::<PyBool>() {
        return Ok(Cell::Truth(truth.is_true()));
    } else if let Ok(number) = value.cast::<PyFloat>() {
        return Ok(Cell::Float(number.value()));
    } else if value.is_instance_of::<PyInt>()
        && let Ok(number) = value.extract()
    {
        return Ok(Cell::Integer(number));
    }
    let (kind, content): (String, Bound<'_, PyAny>) = plain.call1((value,))?.extract()?;
    Ok(match &*kind {
        "digits" => Cell::Digits(content.extract()?),
        "time" => Cell::Time(content.extract()?),
        "list" => {
            Cell::List(content.try_iter()?.map(|it| cell(&it?, plain)).collect::<PyResult<_>>()?)
        }
        _ => cell(&content, plain)?,
    })
}
