//! Python's columns of values as a frame for the library's table reader.

use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::files::{Contents, Settings};
use dlx_puzzles::cover::{Cell, Frame, InputError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString};

/// A column of only 0s and 1s comes as bytes, which is far quicker.
#[derive(FromPyObject)]
pub enum Column<'py> {
    Bits(PyBackedBytes),
    Values(Bound<'py, PyList>),
}

/// A fault or a warning, with its line and its column. Python words the place.
type Remark = (Option<u64>, Option<usize>, String);

/// The problem and its warnings, or else nothing and the fault. `plain` is `_frames._plain`.
#[pyfunction]
pub fn read_frame(
    headings: Vec<String>,
    labels: &Bound<'_, PyList>,
    columns: Vec<Column<'_>>,
    plain: &Bound<'_, PyAny>,
    settings: Settings,
    deadline: Deadline,
) -> PyResult<(Option<Contents>, Vec<Remark>)> {
    let py = labels.py();
    let calling = Calling::begin(py)?;
    let mut frame = Frame::new("", headings.into_iter().map(|it| Cell::Text(it.into())));
    let mut cells = Vec::new();
    for (row, label) in labels.iter().enumerate() {
        deadline.check(py)?;
        for column in &columns {
            cells.push(match column {
                Column::Bits(bits) => Cell::Integer(bits[row].into()),
                Column::Values(values) => cell(&values.get_item(row)?, plain)?,
            });
        }
        frame.push_row(cell(&label, plain)?, cells.drain(..));
    }
    drop(calling);
    let reader = settings.reader()?;
    let remark = |it: &InputError| (it.line, it.column, it.cause.clone());
    match deadline.run(py, labels.len() * columns.len(), move || reader.read_frame(&frame))? {
        Ok(file) => {
            let warnings = file.warnings().iter().map(remark).collect();
            Ok((Some(Contents::of(&file, false)), warnings))
        }
        Err(fault) => Ok((None, vec![remark(&fault)])),
    }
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
