//! A table whose cells name items. A row is an option, or a part of one.

mod header;
mod items;
mod lists;

pub use header::{TITLE_LIMIT, separator};
pub use items::check_long_numbers;

use super::cover_file::draft::Draft;
use super::cover_file::rows::OptionRows;
use super::cover_file::{CoverFile, OPTION_LIMIT, Reader, Sources, over_limit, spelling};
use super::matrix::is_cost_name;
use super::sheet::marks::Value;
use super::sheet::numbers::Numbers;
use super::sheet::splitter::Splitter;
use super::sheet::totals::{Sums, TOTAL_NAMES, is_label_of};
use super::sheet::{Row, Sheet, csv, repeats};
use super::text::{InputError, Message, Setting, SettingValue, message, quoted};
use hashbrown::HashMap;
use header::Header;
use items::TableItems;

pub fn read(sheet: &Sheet, settings: &Reader) -> Result<CoverFile, InputError> {
    let mut draft = Draft::new(settings);
    let header = Header::find(sheet, settings).map_err(|cause| sheet.error(cause))?;
    for title in sheet.rows().take(header.row.index()).filter(|row| !row.is_like_comment()) {
        draft.warnings.push(|| title.error("skipped as a title"));
    }
    sheet.check_merges(header.row.number(), |column| header.is_read(column))?;
    let rows = body(sheet, &header)?;
    if header.has_names {
        draft.texts.set_heading(&header.row.shown());
    }
    if let Some(name) = header.names.iter().find(|it| header.cost.is_none() && is_cost_name(it)) {
        let cause = message!(
            "column {} is not read; if it holds costs, say {}",
            quoted(name),
            Setting::CostColumn
        );
        draft.warnings.push(|| sheet.error(cause));
    }
    let mut items = TableItems::declare(sheet, &header, &rows, &mut draft, settings)?;
    let groups = groups(&rows, &header, settings)?;
    let cost_cells = rows.iter().filter_map(|&row| Some((row, header.cost?)));
    let mut costs = Numbers::new("cost", sheet, cost_cells);
    let mut first_rows = Vec::new();
    for group in groups.chunk_by(|one, next| one.0 == next.0) {
        let rows = group.iter().map(|&(_, row)| row);
        let first = group[0].1;
        rows.clone().try_for_each(|row| items.push(row, &mut draft))?;
        if let Some(column) = header.cost {
            let cost = one_cost(rows.clone(), column, &mut costs)?;
            draft.add_cost(cost).map_err(|cause| first.error(cause))?;
        }
        if !settings.drops_texts {
            let text = Vec::from_iter(rows.map(Row::shown)).join("\n");
            draft.end_option_with(&text, |cause| first.error(cause))?;
            draft.texts.label_last(&label(first, &header));
        } else {
            draft.end_option_with("", |cause| first.error(cause))?;
        }
        first_rows.push(first);
    }
    let mut file = draft.finish_in(sheet.file())?;
    if header.options.is_none() {
        repeats::check(&mut file, &first_rows, header.cost)?;
    }
    let options =
        groups.chunk_by(|one, next| one.0 == next.0).map(|group| group.iter().map(|it| it.1));
    file.rows = settings
        .keeps_rows
        .then(|| OptionRows::copied(header.has_names.then_some(header.row), options));
    file.sources = Sources::new(&first_rows, items.columns);
    Ok(file)
}

/// The settings that would read these first lines, if they are a header above names or numbers.
pub fn advice(texts: &[&str]) -> Option<Message> {
    let texts = texts.iter().copied().filter(|it| !csv::is_comment(it) && !csv::is_filler(it));
    let texts = Vec::from_iter(texts);
    let separator = Some(csv::separator_of_marks(&texts, false)).filter(|&it| it != b' ')?;
    let mut splitter = Splitter::new(separator);
    let rows = Vec::from_iter(texts.iter().map(|text| splitter.split(text)));
    advice_on(rows.iter().map(|row| row.iter().collect()))
}

/// The same, for the cells of a sheet's first rows.
pub fn advice_on<'a>(rows: impl Iterator<Item = Vec<&'a str>>) -> Option<Message> {
    let mut rows = rows.map(|row| Vec::from_iter(row.into_iter().filter(|it| !it.is_empty())));
    let header = rows.find(|row| row.len() > 1)?;
    let body = Vec::from_iter(rows);
    let cells = Vec::from_iter(body.iter().flat_map(|row| row.iter().skip(1)));
    let marks = cells.iter().filter(|cell| Value::of(cell).marks().is_some()).count();
    let is_header = body.first().is_some_and(|row| row.len() <= header.len() + 1)
        && header.iter().all(|it| Value::of(it).is_text() && !it.contains(char::is_control));
    let [one, other] = [header[0], header[1]];
    let columns =
        |names: &[&str]| SettingValue::Columns(names.iter().map(|&it| it.into()).collect());
    (is_header && 2 * marks < cells.len() && one.len() + other.len() < 80).then(|| {
        message!(
            "if its cells name items, say which columns do: {} {} makes an option of the rows \
             with one {}, and {} of each row",
            Setting::OptionsColumn.is(columns(&[one])),
            Setting::Items.is(columns(&[other])),
            if one.contains(' ') { format!("'{one}'") } else { one.into() },
            Setting::Items.is(columns(&[one, other]))
        )
    })
}

/// The rows below the header, without comments.
fn body<'a>(sheet: &'a Sheet, header: &Header<'a>) -> Result<Vec<Row<'a>>, InputError> {
    let mut rows = Vec::new();
    let used = || header.naming().iter().chain(&header.options).copied();
    let mut sums = Sums::new(header.weights.iter().flatten().copied(), header.cost);
    for row in sheet.rows().skip(header.row.index() + usize::from(header.has_names)) {
        if rows.len() == OPTION_LIMIT {
            return Err(row.error(over_limit(OPTION_LIMIT, "rows")));
        }
        if is_row(row, sheet, &header.names, used().max().map_or(0, |last| last + 1))? {
            check_filled(row, header)?;
            sums.note(row);
            rows.push(row);
        }
    }
    sums.check()?;
    if rows.is_empty() {
        Err(sheet.error("the table has no rows below its header"))
    } else {
        Ok(rows)
    }
}

/// Whether it is a row, and no comment. A line that could be something else is refused, and so is one
/// with fewer cells than are `needed`.
pub fn is_row(
    row: Row<'_>,
    sheet: &Sheet,
    names: &[String],
    needed: usize,
) -> Result<bool, InputError> {
    let width = names.len();
    let is_numbered =
        row.text(0).strip_prefix('#').is_some_and(|it| it.starts_with(char::is_numeric));
    let Some(first) = row.texts().find(|it| !it.is_empty()) else { return Ok(false) };
    // A table without a header has the names 1, 2, 3, and a row may have those cells.
    let is_header = || (0..width).all(|it| row.text(it) == names[it]) && first != "1";
    let cause: String = if row.is_like_comment() && !is_numbered {
        if row.filled_end() == 1 || sheet.is_spaced() && row.len() != width {
            return Ok(false);
        }
        "the line may be a comment, or a row; remove it, or put its first cell in quotes".into()
    } else if row.filled_end() > width || row.len() < needed {
        format!("the row has {} cells, not {width}; a list within a cell goes in quotes", row.len())
    } else if is_header() {
        "the line repeats the header; remove it".into()
    } else if is_label_of(TOTAL_NAMES, first, names) {
        "the row may give totals; remove it, or give it another name if it is an option".into()
    } else {
        return Ok(true);
    };
    Err(row.error(cause))
}

fn check_filled(row: Row<'_>, header: &Header<'_>) -> Result<(), InputError> {
    let naming = header.naming().iter().filter(|_| header.naming().len() > 1);
    let Some(&column) = naming.chain(&header.options).find(|&&it| row.text(it).is_empty()) else {
        return Ok(());
    };
    let name = quoted(&header.names[column]);
    let none = if Some(column) == header.options { "" } else { ", or write `-` for none" };
    let cause = "is empty, which may mean the same as above; fill it in";
    Err(row.error_at(column, format!("column {name} {cause}{none}")))
}

/// Each row after the position of its option. Options are in the order of their first rows.
fn groups<'a>(
    rows: &[Row<'a>],
    header: &Header<'_>,
    settings: &Reader,
) -> Result<Vec<(usize, Row<'a>)>, InputError> {
    let Some(column) = header.options else {
        return Ok(rows.iter().copied().enumerate().collect());
    };
    check_long_numbers(rows, column)?;
    let mut positions = HashMap::new();
    let mut spellings = spelling::Spellings::new(settings);
    let mut groups = Vec::with_capacity(rows.len());
    for &row in rows {
        let new = positions.len();
        let position = *positions.entry(row.text(column)).or_insert(new);
        if position == new {
            let name = row.text(column);
            spellings.add_cell(name).map_err(|cause| row.error_at(column, cause))?;
        }
        groups.push((position, row));
    }
    groups.sort_by_key(|&(position, _)| position);
    Ok(groups)
}

/// An option's cost, which its other rows repeat or leave empty.
fn one_cost<'a>(
    mut rows: impl Iterator<Item = Row<'a>> + Clone,
    column: usize,
    costs: &mut Numbers,
) -> Result<dlx::Decimal, InputError> {
    let mut given = rows.clone().filter(|row| !row.text(column).is_empty());
    let cost = costs.read(given.next().or(rows.next()).expect("an option has a row"), column)?;
    for row in given {
        if costs.read(row, column)? != cost {
            let cause = format!("an earlier row gives this option the cost {cost}");
            return Err(row.error_at(column, cause + "; it has one, which counts once"));
        }
    }
    Ok(cost)
}

/// The cell in the column of options; or else a first cell that is not read; or else the cells of the items.
fn label(row: Row<'_>, header: &Header<'_>) -> String {
    let is_read = header.items[0] == 0 || header.cost == Some(0);
    let own = header.options.or((!is_read && !row.text(0).is_empty()).then_some(0));
    let columns = if own.is_some() { own.as_slice() } else { header.naming() };
    Vec::from_iter(columns.iter().map(|&column| row.text(column))).join(",").replace('\n', " ")
}
