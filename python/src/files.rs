//! Cover files.

use crate::build::Times;
use crate::costs::Costs;
use crate::cover::Cover;
use crate::{refused, source};
use dlx_puzzles::cover::{Format, Reader};
use pyo3::prelude::*;
use std::collections::BTreeSet;

/// The cover; the names of its items and of its colours; any labels; and the warnings.
type Contents = (Cover, Vec<String>, Vec<String>, Vec<Option<String>>, Vec<String>);

/// The format, the secondary items, the column of costs, and the times of a plain primary item.
#[derive(FromPyObject)]
pub struct Settings(Option<String>, Vec<String>, Option<String>, Times);

impl Settings {
    fn reader(self) -> PyResult<Reader> {
        let Self(format, secondary, cost_column, times) = self;
        let mut reader = secondary.into_iter().fold(Reader::new(), Reader::secondary);
        reader = cost_column.into_iter().fold(reader, Reader::cost_column);
        if let Some((least, most)) = times {
            reader = reader.times(least..=most);
        }
        let Some(format) = format else { return Ok(reader) };
        Ok(reader.format(match &*format {
            "knuth" => Format::Knuth,
            "matrix" => Format::Matrix,
            "indices" => Format::Indices,
            "sets" => Format::Sets,
            _ => Err(refused(format!("format is knuth, matrix, indices or sets, not {format:?}")))?,
        }))
    }
}

#[pyfunction]
pub fn read_cover(
    py: Python<'_>,
    name: &str,
    next_chunk: Py<PyAny>,
    settings: Settings,
    wants_labels: bool,
    encoding: Option<&str>,
) -> PyResult<Contents> {
    let reader = settings.reader()?.encoding(source::encoding(encoding)?);
    let file = source::read(py, next_chunk, |source| reader.read(name, source))?;
    let problem = file.problem();
    let cover = if file.has_costs() {
        let costs = problem.options().map(|option| file.cost(option)).collect();
        Cover::priced(py, problem.clone(), Costs::written(costs))?
    } else {
        Cover::new(problem.clone())
    };

    let items = problem.items().map(|item| problem.item_name(item).to_owned());
    let entries = problem.options().flat_map(|option| problem.entries(option));
    let mut colours = Vec::new();
    for colour in BTreeSet::from_iter(entries.filter_map(|(_, colour)| colour)) {
        colours.resize(colour.index(), String::new());
        colours.push(problem.colour_name(colour).to_owned());
    }
    let labelled = problem.options().take_while(|_| wants_labels);
    let labels = labelled.map(|option| file.label(option).map(str::to_owned));
    let warnings = file.warnings().iter().map(ToString::to_string);
    Ok((cover, items.collect(), colours, labels.collect(), warnings.collect()))
}
