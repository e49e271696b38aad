//! A 0/1 matrix, as spreadsheets, NumPy and pandas write it: a column is an item, a row an option.
//!
//! `layout` finds the header and the rows in a sheet, and `columns` the items.

mod bounds;
mod columns;
pub mod display;
mod layout;
mod shape;
pub mod transpose;

pub use columns::is_cost_name;
pub use shape::{grid, is_table};

use super::cover_file::bounds::Steps;
use super::cover_file::draft::{Draft, TOO_FINE};
use super::cover_file::rows::OptionRows;
use super::cover_file::{CoverFile, Head, Reader, Sources};
use super::sheet::marks::{Marks, Signs, Value};
use super::sheet::numbers::Numbers;
use super::sheet::totals::Sums;
use super::sheet::{Row, Sheet, csv, repeats};
use super::text::{InputError, Lines, Message, Setting, message, quoted};
use columns::Columns;
use dlx::ItemId;
use layout::Layout;

const NO_ROWS: &str = "the matrix has no row of 0s and 1s, or of marks such as `x`; \
                       it needs a column for each item, and a row for each option";

/// The lines that are left, split so that they have the most marks.
pub fn sheet_of(lines: &mut Lines, settings: &Reader) -> Result<Sheet, InputError> {
    let separator =
        csv::separator_of_marks(&Head::of(lines)?.texts(), !settings.weights.is_empty());
    csv::read(lines, separator)
}

pub fn read(sheet: &Sheet, settings: &Reader) -> Result<CoverFile, InputError> {
    let mut draft = Draft::new(settings);
    let layout = Layout::of(sheet, settings, &mut draft.warnings)?;
    let columns = Columns::of(&layout, settings);
    // A merged cell may be why the columns make no sense, so its fault comes first.
    let is_aside =
        |column| columns.as_ref().is_ok_and(|it| it.aside.binary_search(&column).is_ok());
    sheet.check_merges(layout.rows[0].number(), |column| !is_aside(column))?;
    let columns = columns?;
    let mut cells = ItemCells::declare(&layout, &columns, &mut draft, settings)?;
    if let Some(header) = layout.header.filter(|_| settings.has_table_settings()) {
        draft.texts.set_heading(&header.shown());
    }
    let cost_cells = layout.rows.iter().filter_map(|&row| Some((row, columns.cost?)));
    let mut costs = Numbers::new("cost", sheet, cost_cells);
    let weighted = columns.items.iter().copied().filter(|&column| layout.is_weighted(column));
    let mut sums = Sums::new(weighted, columns.cost);
    for &row in &layout.rows {
        sums.note(row);
        cells.push(row, &mut draft)?;
        if columns.is_summary(row, &layout) {
            return Err(row.error(message!(
                "the row may be an option, or give each column's total or demand; \
                 name it with {} or {}, remove it, or give it another label if it is an option",
                Setting::AtLeast,
                Setting::AtMost
            )));
        }
        if let Some(column) = columns.cost {
            draft.add_cost(costs.read(row, column)?).map_err(|cause| row.error(cause))?;
        }
        let text = if !settings.drops_texts { row.shown() } else { "".into() };
        draft.end_option_with(&text, |cause| row.error(cause))?;
        draft.texts.label_last(&columns.label(row).map_or_else(String::new, |it| row.name(it)));
    }
    sums.check()?;
    cells.signs.check()?;
    if let Some(row) = cells.first_with_blank.filter(|_| cells.has_zero) {
        draft.warnings.push(|| row.error("empty cells are read as 0"));
    }
    let mut file = draft.finish_in(sheet.file())?;
    // Check for repeated rows only if they have labels. Without labels, a repeat means two equal
    // options.
    if columns.label(layout.rows[0]).is_some_and(|it| !layout.rows[0].text(it).is_empty()) {
        repeats::check(&mut file, &layout.rows, columns.cost)?;
    }
    let options = layout.rows.iter().map(|&row| std::iter::once(row));
    file.rows = settings.keeps_rows.then(|| OptionRows::copied(layout.header, options));
    file.sources = Sources::new(&layout.rows, columns.items);
    Ok(file)
}

/// A column that is an item.
struct MarkColumn {
    id: ItemId,
    column: usize,
    weights: Option<Box<Numbers>>,
}

/// Reads the cells under the items, and notes how they are marked.
struct ItemCells<'a> {
    items: Vec<MarkColumn>,
    marks: Marks,
    /// If the columns of labels are given, no cell can be a label, so all sorts of marks may be mixed.
    takes_any_marks: bool,
    signs: Signs<'a>,
    has_zero: bool,
    first_with_blank: Option<Row<'a>>,
}

impl<'a> ItemCells<'a> {
    fn declare(
        layout: &Layout<'a>,
        columns: &Columns,
        draft: &mut Draft,
        settings: &Reader,
    ) -> Result<Self, InputError> {
        let name = |(&column, number): (&usize, usize)| match &*layout.names[column] {
            "" => number.to_string(),
            name => name.to_owned(),
        };
        let names = Vec::from_iter(columns.items.iter().zip(1..).map(name));
        let times = layout.bound_rows.times(&columns.items, |it| layout.is_weighted(it))?;
        let weights = columns.items.iter().map(|&column| weights(layout, column));
        let weights = weights.collect::<Result<Vec<_>, _>>()?;
        let rule = |at: usize| (times[at].clone(), weights[at].as_ref().map(|it| it.1));
        let ids = draft.declare_each(&names, &settings.secondary, rule);
        let ids = ids.map_err(|cause| layout.sheet.error(cause))?;
        let item = |((id, &column), weights): (_, Option<(_, _)>)| MarkColumn {
            id,
            column,
            weights: weights.map(|(numbers, _)| numbers),
        };
        Ok(Self {
            items: ids.into_iter().zip(&columns.items).zip(weights).map(item).collect(),
            marks: layout.marks,
            takes_any_marks: !settings.labels.is_empty(),
            signs: Signs::default(),
            has_zero: false,
            first_with_blank: None,
        })
    }

    /// Gives the draft's next option the items of this row.
    fn push(&mut self, row: Row<'a>, draft: &mut Draft) -> Result<(), InputError> {
        let width = self.items.last().map_or(0, |item| item.column + 1);
        if row.len() < width {
            let cause = format!("the row has {} cells, not {width}", row.len());
            return Err(row.error_at(row.len(), cause));
        }
        for &mut MarkColumn { id, column, ref mut weights } in &mut self.items {
            if let Some(weights) = weights {
                let weight = weights.read_amount(row, column)?;
                if !weight.is_zero() {
                    draft.push_amount(id, weight).map_err(|cause| row.error_at(column, cause))?;
                }
                continue;
            }
            let value = row.value(column);
            let is_allowed = |marks| marks == self.marks || self.takes_any_marks;
            match value {
                Value::One(marks) if is_allowed(marks) => draft.push(id, None),
                Value::Zero(marks) if is_allowed(marks) => self.has_zero = true,
                Value::Blank => _ = self.first_with_blank.get_or_insert(row),
                _ => return Err(stray_cell(row, column, self.marks)),
            }
            if value.is(Marks::Crosses) {
                self.signs.note(row, column);
            }
        }
        Ok(())
    }
}

/// If the column holds weights, their reader, and the steps that make them all whole.
fn weights(
    layout: &Layout<'_>,
    column: usize,
) -> Result<Option<(Box<Numbers>, Steps)>, InputError> {
    if !layout.is_weighted(column) {
        return Ok(None);
    }
    let mut numbers =
        Numbers::new("weight", layout.sheet, layout.rows.iter().map(|&row| (row, column)));
    let steps = layout.rows.iter().try_fold(Steps::WHOLE, |steps, &row| {
        steps
            .holding(numbers.read_amount(row, column)?)
            .ok_or_else(|| row.error_at(column, TOO_FINE))
    })?;
    Ok(Some((Box::new(numbers), steps)))
}

fn stray_cell(row: Row<'_>, column: usize, marks: Marks) -> InputError {
    let cause = not_a_mark(row.text(column), marks);
    let advice = match row.value(column).marks() {
        Some(_) => list_labels(row.is_in_frame()),
        None if row.is_in_frame() => {
            "if its column holds labels or notes, it belongs in the index".into()
        }
        None => message!("if its column holds labels or notes, name it with {}", Setting::Labels),
    };
    let is_bound =
        row.text(column).parse::<u32>().is_ok() && row.values().take(column).any(Value::is_text);
    let bounds = if is_bound {
        message!(
            "; if its row holds bounds, name it with {} or {}",
            Setting::AtLeast,
            Setting::AtMost
        )
    } else {
        Message::default()
    };
    row.error_at(column, message!("{}; {}{}", cause, advice, bounds))
}

/// The advice for a column that may be no item. A frame's labels have a column of their own.
fn list_labels(is_frame: bool) -> Message {
    if is_frame {
        return "drop the columns that are no items, and fill the others with 0s and 1s".into();
    }
    let labels = Setting::Labels;
    message!("list the columns that are no items with {}, or say {}", labels, labels.is("none"))
}

fn not_a_mark(text: &str, marks: Marks) -> Message {
    let is_number = Value::of(text) == Value::Number;
    let advice = if is_number {
        message!(
            "; if its column holds costs, name it with {}, or if weights, with {}",
            Setting::CostColumn,
            Setting::Weights
        )
    } else {
        Message::default()
    };
    message!("{} is not {}{}", quoted(text), marks.in_words(), advice)
}
