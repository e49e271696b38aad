//! Cover files.

use crate::costs::Costs;
use crate::cover::Cover;
use crate::deadline::Deadline;
use crate::spelling::with_keywords;
use crate::{refused, source};
use dlx_puzzles::cover::{Bounds, CoverFile, Format, Reader};
use dlx_puzzles::dlx::Penalties;
use dlx_puzzles::text::rounded_number;
use pyo3::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A file's cover, with what only Python needs of it.
#[derive(IntoPyObject)]
pub struct Contents {
    cover: Cover,
    items: Vec<String>,
    colours: Vec<String>,
    /// Empty unless they were asked for.
    labels: Vec<Option<String>>,
    warnings: Vec<String>,
    is_program: bool,
    /// In a table, the line of each option and the column of each item.
    rows: Vec<u64>,
    columns: Vec<usize>,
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
    /// A name, which is empty for all items, and its bounds as text.
    times: Vec<(String, String, Option<String>)>,
    /// The same for penalties.
    soft: Vec<(String, Option<String>, Option<String>)>,
    items: Vec<String>,
    options: Option<String>,
    split: Option<String>,
    weights: Vec<String>,
    at_least: Option<String>,
    at_most: Option<String>,
    transpose: bool,
    exact_names: bool,
    sheet: Option<String>,
    encoding: Option<String>,
}

impl Settings {
    pub fn reader(self) -> PyResult<Reader> {
        let mut reader = Reader::new().encoding(source::encoding(self.encoding.as_deref())?);
        reader = self.secondary.into_iter().fold(reader, Reader::secondary);
        reader = self.costs.into_iter().fold(reader, Reader::cost_column);
        reader = self.header.into_iter().fold(reader, Reader::header);
        reader = self.label_columns.into_iter().fold(reader, Reader::labels);
        reader = self.items.into_iter().fold(reader, Reader::items);
        reader = self.options.into_iter().fold(reader, Reader::options_column);
        reader = self.split.into_iter().fold(reader, Reader::split);
        reader = self.weights.into_iter().fold(reader, Reader::weights);
        reader = self.at_least.into_iter().fold(reader, Reader::at_least);
        reader = self.at_most.into_iter().fold(reader, Reader::at_most);
        reader = self.sheet.into_iter().fold(reader, Reader::sheet);
        if self.exact_names {
            reader = reader.exact_names();
        }
        if self.transpose {
            reader = reader.transpose();
        }
        let number = |text: String| {
            rounded_number(&text).ok_or_else(|| refused(format!("{text} has over 28 digits")))
        };
        for (name, min, max) in self.times {
            let bounds = Bounds { min: number(min)?, max: max.map(number).transpose()? };
            reader =
                if name.is_empty() { reader.times(bounds) } else { reader.times_of(name, bounds) };
        }
        for (name, below, above) in self.soft {
            let (below, above) = (below.map(number).transpose()?, above.map(number).transpose()?);
            reader = reader.soft(name, Penalties { below, above });
        }
        let Some(format) = self.format else { return Ok(reader) };
        Ok(reader.format(match &*format {
            "knuth" => Format::Knuth,
            "matrix" => Format::Matrix,
            "indices" => Format::Indices,
            "sets" => Format::Sets,
            "scp" => Format::Scp,
            "spp" => Format::Spp,
            _ => Err(refused(format!(
                "format is knuth, matrix, indices, sets, scp or spp, not {format:?}"
            )))?,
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
    source::read(next_chunk, deadline, move |source| {
        reader.read(&name, source).map(|file| Contents::of(&file, wants_labels))
    })
}

fn costs(file: &CoverFile) -> Option<Costs> {
    let costs = file.problem().options().map(|option| file.cost(option));
    let penalties = file.problem().items().map(|item| (item, file.penalties(item)));
    let soft = penalties.filter(|(_, penalties)| *penalties != Penalties::default());
    file.has_costs().then(|| Costs::written(costs.collect(), soft.collect()))
}

impl Contents {
    pub fn of(file: &CoverFile, wants_labels: bool) -> Self {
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
        let warnings = file.warnings().iter().map(with_keywords);
        let steps =
            problem.items().map(|item| (item.index(), file.steps(item))).filter(|it| it.1 > 1);
        let mut cover = Cover::new(problem.clone()).with_steps(steps.collect());
        cover.costs = costs(file).map(Arc::new);
        Self {
            cover,
            items: items.collect(),
            colours,
            labels: labels.collect(),
            warnings: warnings.collect(),
            is_program: file.is_program(),
            rows: problem.options().filter_map(|option| file.row(option)).collect(),
            columns: problem.items().filter_map(|item| file.column(item)).collect(),
        }
    }
}
