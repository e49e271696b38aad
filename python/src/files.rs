//! Cover files.

use crate::build::Times;
use crate::costs::Costs;
use crate::cover::Cover;
use crate::deadline::Deadline;
use crate::{refused, source};
use dlx_puzzles::cover::{CoverFile, Format, Reader};
use dlx_puzzles::dlx::Penalties;
use pyo3::prelude::*;
use std::collections::BTreeSet;

/// A file's cover, with what only Python needs of it.
#[derive(IntoPyObject)]
pub struct Contents {
    cover: Cover,
    items: Vec<String>,
    colours: Vec<String>,
    /// Empty unless they were asked for.
    labels: Vec<Option<String>>,
    warnings: Vec<String>,
}

/// The keywords of `read`, in a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    format: Option<String>,
    secondary: Vec<String>,
    costs: Option<String>,
    header: Option<bool>,
    label_columns: Vec<String>,
    times: Times,
    encoding: Option<String>,
}

impl Settings {
    fn reader(self) -> PyResult<Reader> {
        let Self { format, secondary, costs, header, label_columns, times, encoding } = self;
        let mut reader = Reader::new().encoding(source::encoding(encoding.as_deref())?);
        reader = secondary.into_iter().fold(reader, Reader::secondary);
        reader = costs.into_iter().fold(reader, Reader::cost_column);
        reader = header.into_iter().fold(reader, Reader::header);
        reader = label_columns.into_iter().fold(reader, Reader::labels);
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
    name: String,
    next_chunk: &Bound<'_, PyAny>,
    settings: Settings,
    wants_labels: bool,
    deadline: Deadline,
) -> PyResult<Contents> {
    let reader = settings.reader()?;
    let (mut contents, costs) = source::read(next_chunk, deadline, move |source| {
        reader.read(&name, source).map(|file| (contents(&file, wants_labels), costs(&file)))
    })?;
    if let Some(costs) = costs {
        contents.cover = contents.cover.priced(next_chunk.py(), costs, deadline)?;
    }
    Ok(contents)
}

fn costs(file: &CoverFile) -> Option<Costs> {
    let costs = file.problem().options().map(|option| file.cost(option));
    let penalties = file.problem().items().map(|item| (item, file.penalties(item)));
    let soft = penalties.filter(|(_, penalties)| *penalties != Penalties::default());
    file.has_costs().then(|| Costs::written(costs.collect(), soft.collect()))
}

fn contents(file: &CoverFile, wants_labels: bool) -> Contents {
    let problem = file.problem();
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
    Contents {
        cover: Cover::new(problem.clone()),
        items: items.collect(),
        colours,
        labels: labels.collect(),
        warnings: warnings.collect(),
    }
}
