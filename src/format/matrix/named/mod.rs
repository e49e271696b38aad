//! A table whose cells name items, for `--items`. A row is an option, or a part of one.

mod header;
mod items;
mod lists;

use super::cells::{Value, splitter_for};
use super::columns::is_cost_name;
use super::costs::CostCells;
use super::records::{Record, is_comment, is_filler};
use super::summary::{Sums, TOTAL_NAMES, is_label_of};
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{CoverFile, OPTION_LIMIT, Settings, over_limit, spelling};
use crate::format::text::{InputError, Lines, quoted};
use header::Header;
use items::ItemCells;
use std::collections::HashMap;

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut draft = Draft::new(settings);
    let mut header = Header::read(lines, settings, &mut draft.warnings)?;
    header.splitter.line_end = '\r';
    let mut rows = Vec::new();
    while let Some(row) = Record::next(lines, &mut header.splitter)? {
        if rows.len() == OPTION_LIMIT {
            return Err(row.error(over_limit(OPTION_LIMIT, "rows")));
        }
        rows.extend(is_row(&row, &header, settings)?.then_some(row));
    }
    if rows.is_empty() {
        return Err(lines.error("the table has no rows below its header"));
    }
    let mut sums = Sums::new(header.weights.iter().flatten().copied(), header.cost);
    rows.iter().for_each(|row| sums.note(row));
    sums.check()?;
    let separator = header.splitter.separator;
    if settings.header != Some(false) {
        draft.texts.set_heading(&header.first.shown(separator));
    }
    if let Some(name) = header.names.iter().find(|it| header.cost.is_none() && is_cost_name(it)) {
        let cause = format!("column {} is not read; if it holds costs, say --cost", quoted(name));
        draft.warnings.push(|| lines.error(cause));
    }
    let divider = |&column: &usize| {
        lists::divider(rows.iter().map(|row| row.cells.get(column)), settings.split)
            .map_err(|(row, cause)| rows[row].error_at(column, cause))
    };
    let dividers = header.naming().iter().map(divider).collect::<Result<_, _>>()?;
    let cells = ItemCells { header: &header, dividers };
    cells.declare(&rows, &mut draft, settings).map_err(|cause| lines.error(cause))?;
    let options =
        header.options.iter().flat_map(|&it| rows.iter().map(move |row| row.cells.get(it)));
    spelling::check(options, settings).map_err(|cause| lines.error(cause))?;

    let mut costs = CostCells::new(separator);
    for group in groups(&rows, header.options) {
        cells.push(&group, &mut draft)?;
        if let Some(column) = header.cost {
            let mut given = group.iter().filter(|row| row.value(column) != Value::Blank);
            let cost = costs.read(given.next().unwrap_or(&group[0]), column)?;
            for row in given {
                if costs.read(row, column)? != cost {
                    let cause = format!("an earlier row gives this option the cost {cost}");
                    return Err(row.error_at(column, cause + "; it has one, which counts once"));
                }
            }
            draft.add_cost(cost).map_err(|cause| group[0].error(cause))?;
        }
        let text = Vec::from_iter(group.iter().map(|row| row.shown(separator))).join("\n");
        draft.end_option(group[0].line.get(), &text)?;
        draft.texts.label_last(&label(group[0], &header));
    }
    draft.finish(lines)
}

/// The flags that would read these first lines, if they are a header above names or numbers.
pub fn advice(texts: &[&str]) -> Option<String> {
    let texts =
        Vec::from_iter(texts.iter().copied().filter(|it| !is_comment(it) && !is_filler(it)));
    let mut splitter = Some(splitter_for(&texts)).filter(|it| !it.is_space())?;
    let rows = Vec::from_iter(texts.iter().map(|text| splitter.split(text)));
    let mut rows = rows.iter().map(|row| Vec::from_iter(row.iter().filter(|it| !it.is_empty())));
    let header = rows.find(|row| row.len() > 1)?;
    let cells = Vec::from_iter(rows.flat_map(|row| row.into_iter().skip(1)));
    let marks = cells.iter().filter(|cell| Value::of(cell).marks().is_some()).count();
    let is_header =
        header.iter().all(|it| Value::of(it).is_text() && !it.contains(char::is_control));
    let [one, other] = [header[0], header[1]].map(|name| match name.contains(' ') {
        true => format!("'{name}'"),
        false => name.to_owned(),
    });
    (is_header && 2 * marks < cells.len() && one.len() + other.len() < 80).then(|| {
        format!(
            "if its cells name items, say which columns do: --options {one} --items {other} makes \
             an option of the rows with one {one}, and --items {one},{other} of each row"
        )
    })
}

/// Whether it is a row, and no comment. A line that could be something else is refused.
fn is_row(row: &Record, header: &Header, settings: Settings<'_>) -> Result<bool, InputError> {
    let (width, cells, first) = (header.names.len(), row.values.len(), row.cells.get(0));
    let used = || header.naming().iter().chain(&header.options).copied();
    let is_numbered = first.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_numeric));
    let repeats = |column: usize| row.cells.get(column) == header.names[column];
    let is_total = |label| is_label_of(TOTAL_NAMES, label, &header.names);
    let empty = used().find(|&column| row.value(column) == Value::Blank);
    let cause: String = if is_comment(row.text()) && !is_numbered {
        if row.filled_end() == 1 || header.splitter.is_space() && cells != width {
            return Ok(false);
        }
        "the line may be a comment, or a row; remove it, or put its first cell in quotes".into()
    } else if row.filled_end() > width || used().any(|column| column >= cells) {
        format!("the row has {cells} cells, not {width}; a list within a cell goes in quotes")
    } else if settings.header != Some(false) && (0..width).all(repeats) {
        "the line repeats the header; remove it".into()
    } else if row.cells.iter().find(|it| !it.is_empty()).is_some_and(is_total) {
        "the row may give totals; remove it, or give it another name if it is an option".into()
    } else if let Some(column) =
        empty.filter(|&it| header.naming().len() > 1 || Some(it) == header.options)
    {
        let name = quoted(&header.names[column]);
        let none = if Some(column) == header.options { "" } else { ", or write `-` for none" };
        format!("column {name} is empty, which may mean the same as above; fill it in{none}")
    } else {
        return Ok(true);
    };
    Err(row.error(cause))
}

/// The rows of each option, in the order of their first rows.
fn groups(rows: &[Record], column: Option<usize>) -> Vec<Vec<&Record>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for row in rows {
        let new = groups.len();
        let place = column.map_or(new, |it| *places.entry(row.cells.get(it)).or_insert(new));
        groups.resize(new.max(place + 1), Vec::new());
        groups[place].push(row);
    }
    groups
}

/// The cell of `--options`; or else a first cell that is not read; or else the cells of the items.
fn label(row: &Record, header: &Header) -> String {
    let is_read = header.items[0] == 0 || header.cost == Some(0);
    let own = header.options.or((!is_read && row.value(0) != Value::Blank).then_some(0));
    let columns = if own.is_some() { own.as_slice() } else { header.naming() };
    Vec::from_iter(columns.iter().map(|&column| row.cells.get(column))).join(",").replace('\r', " ")
}
