//! Cover files.

use crate::costs::TypedCosts;
use crate::cover::Cover;
use crate::deadline::Deadline;
use crate::spelling::with_keywords;
use crate::{refused, source};
use dlx_puzzles::cost::rounded_number;
use dlx_puzzles::cover::{Bounds, CoverFile, Format, Reader};
use dlx_puzzles::dlx::Penalties;
use pyo3::prelude::*;
use pyo3::types::PyDict;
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

/// The reader for the keywords of `read`. One that is missing or `None` keeps its default.
pub fn reader(settings: &Bound<'_, PyDict>) -> PyResult<Reader> {
    let number = |text: String| {
        rounded_number(&text).ok_or_else(|| refused(format!("{text} has over 28 digits")))
    };
    let side = |text: Option<String>| text.map(number).transpose();
    let mut reader = Reader::new();
    for (keyword, value) in settings.iter().filter(|(_, value)| !value.is_none()) {
        let text = || value.extract::<String>();
        let texts = || value.extract::<Vec<String>>().map(Vec::into_iter);
        // Each rule is a name, which is empty for all items, and two numbers as text.
        let rules = || value.extract::<Vec<(String, Option<String>, Option<String>)>>();
        reader = match &*keyword.extract::<String>()? {
            "format" => reader.format(format(&text()?)?),
            "secondary" => texts()?.fold(reader, Reader::secondary),
            "costs" => reader.cost_column(text()?),
            "header" => reader.header(value.extract()?),
            "label_columns" => texts()?.fold(reader, Reader::labels),
            "items" => texts()?.fold(reader, Reader::items),
            "options" => reader.options_column(text()?),
            "split" => reader.split(text()?),
            "weights" => texts()?.fold(reader, Reader::weights),
            "at_least" => reader.at_least(text()?),
            "at_most" => reader.at_most(text()?),
            "transpose" if value.extract()? => reader.transpose(),
            "exact_names" if value.extract()? => reader.exact_names(),
            "transpose" | "exact_names" => reader,
            "sheet" => reader.sheet(text()?),
            "encoding" => reader.encoding(source::encoding(Some(&text()?))?),
            "times" => rules()?.into_iter().try_fold(reader, |reader, (name, min, max)| {
                let bounds = Bounds { min: side(min)?.unwrap_or_default(), max: side(max)? };
                PyResult::Ok(if name.is_empty() {
                    reader.times(bounds)
                } else {
                    reader.times_of(name, bounds)
                })
            })?,
            "soft" => rules()?.into_iter().try_fold(reader, |reader, (name, below, above)| {
                PyResult::Ok(
                    reader.soft(name, Penalties { below: side(below)?, above: side(above)? }),
                )
            })?,
            other => return Err(refused(format!("there is no setting {other}"))),
        };
    }
    Ok(reader)
}

fn format(name: &str) -> PyResult<Format> {
    use Format::{Indices, Knuth, Matrix, Scp, Sets, Spp};
    let known = [Knuth, Matrix, Indices, Sets, Scp, Spp].into_iter().find(|it| it.name() == name);
    known.ok_or_else(|| {
        refused(format!("format is knuth, matrix, indices, sets, scp or spp, not {name:?}"))
    })
}

#[pyfunction]
pub fn read_cover(
    name: String,
    next_chunk: &Bound<'_, PyAny>,
    settings: &Bound<'_, PyDict>,
    wants_labels: bool,
    deadline: Deadline,
) -> PyResult<Contents> {
    let reader = reader(settings)?;
    source::read(next_chunk, deadline, move |source| {
        reader.read(&name, source).map(|file| Contents::of(&file, wants_labels))
    })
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
        cover.costs = file.has_costs().then(|| Arc::new(TypedCosts::written(file)));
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
