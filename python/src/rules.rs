//! Rules files, whose tables may be data frames.

use crate::deadline::Deadline;
use crate::exit::Calling;
use crate::files::{Contents, reader};
use crate::frames::FrameParts;
use crate::refused;
use crate::spelling::with_keywords;
use dlx_puzzles::answer::{self, TextTable};
use dlx_puzzles::cover::{InputError, RulesFile, TableSource};
use dlx_puzzles::text::Lines;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::HashMap;
use std::io::Cursor;

/// The problem, its warnings, and the headings and rows of its choices.
type ReadRules = (Contents, Vec<String>, Vec<String>, Vec<Vec<String>>);

/// `text` is the bytes of the file at `path`, or else what Python has written for a dict. That calls
/// each of the `frames` by its key.
#[pyfunction]
pub fn read_rules(
    path: Option<String>,
    text: Vec<u8>,
    frames: HashMap<String, FrameParts<'_>>,
    plain: &Bound<'_, PyAny>,
    settings: &Bound<'_, PyDict>,
    deadline: Deadline,
) -> PyResult<ReadRules> {
    let py = plain.py();
    let reader = reader(settings)?;
    let mut unread = HashMap::new();
    for (name, parts) in &frames {
        unread.insert(name.clone(), parts.frame(name, plain, deadline)?);
    }
    let read = deadline.run(py, usize::MAX, move || {
        let rules = match path {
            Some(path) => RulesFile::parse(&mut Lines::new(path, Cursor::new(text))),
            None => RulesFile::generated("rules", String::from_utf8_lossy(&text).into()),
        }?;
        let file = rules.read(&reader, &mut |table| match unread.remove(table) {
            Some(frame) => Ok(TableSource::Frame(frame.into())),
            None => rules.open(table, &reader),
        })?;
        let every_choice = TextTable::of_options(&file, &Vec::from_iter(file.problem().options()));
        Ok((file, every_choice.expect("a rules file has rows")))
    })?;
    let _calling = Calling::begin(py)?;
    let word = |remark: &InputError| match frames.get(&*remark.file) {
        Some(parts) => format!("{}: {}", remark.file, parts.0.word(remark)),
        None => with_keywords(remark),
    };
    let (file, choices) = read.map_err(|fault| refused(word(&fault)))?;
    let warnings = file.warnings().iter().map(word).collect();
    Ok((Contents::of(&file, false), warnings, choices.headings, choices.rows))
}

/// A cell's int or float, if it is written just as that number would be.
#[pyfunction]
pub fn plain_number<'py>(py: Python<'py>, cell: &str) -> PyResult<Bound<'py, PyAny>> {
    match answer::plain_number(cell) {
        Some(number) if number.fract() == 0.0 => (number as i64).into_bound_py_any(py),
        other => other.into_bound_py_any(py),
    }
}
