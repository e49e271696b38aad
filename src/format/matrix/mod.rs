//! A 0/1 matrix, as spreadsheets, NumPy and pandas write it: a column is an item, a row an option.
//!
//! `records` splits the lines, `table` finds the rows and the header, and `columns` the items.

mod bounds;
mod cells;
mod columns;
mod costs;
pub mod display;
pub mod named;
mod records;
mod shape;
mod summary;
mod table;
pub mod transpose;

pub use cells::{declared_separator, is_bit};
pub use columns::is_cost_name;
pub use shape::{grid, is_table};

use super::cover_file::draft::Draft;
use super::cover_file::{CoverFile, Settings};
use super::text::{InputError, Lines, quoted};
use cells::{Marks, Value};
use columns::Columns;
use costs::CostCells;
use records::Record;
use table::Table;

const NO_ROWS: &str = "the matrix has no row of 0s and 1s, or of marks such as `x`; \
                       it needs a column for each item, and a row for each option";

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut draft = Draft::new(settings);
    let mut table = Table::of(lines, settings, &mut draft.warnings)?;
    let columns = Columns::of(&mut table, lines, settings)?;
    let names =
        columns.items.iter().zip(1..).map(|(&column, number)| match &*table.names[column] {
            "" => number.to_string(),
            name => name.to_owned(),
        });
    let names: Vec<_> = names.collect();
    let times = columns.items.iter().map(|&column| table.bound_rows.times(column));
    let times = times.collect::<Result<Vec<_>, _>>()?;
    let items = draft.declare_each(&names, settings.secondary, |item| times[item].clone());
    let (items, separator) = (items.map_err(|it| lines.error(it))?, table.splitter.separator);
    if let Some(header) = table.header.as_ref().filter(|_| settings.has_table_flags()) {
        draft.texts.set_heading(&header.shown(separator));
    }
    // Labels stand before the items, or else just after them.
    let before = columns.aside.partition_point(|&column| column < columns.items[0]);
    let labels = &columns.aside[..before.max(1).min(columns.aside.len())];
    let (marks, width) = (table.marks, columns.items[items.len() - 1] + 1);
    let mut costs = CostCells::new(separator);
    let (mut has_zero, mut first_blank) = (false, None);
    let weighted = Vec::from_iter(columns.items.iter().map(|&column| table.is_weighted(column)));
    let weights = columns.items.iter().copied().filter(|&column| table.is_weighted(column));
    let mut sums = summary::Sums::new(weights, columns.cost);
    // Without weights the items may be very many, and no label need be held against them.
    let units = if weighted.contains(&true) { table.names.clone() } else { Vec::new() };
    table.each_row(lines, |row| {
        sums.note(row);
        if row.values.len() < width {
            let cause = format!("the row has {} cells, not {width}", row.values.len());
            return Err(row.error(cause).at_column(row.text().chars().count() + 1));
        }
        for ((&column, &item), &is_weighted) in columns.items.iter().zip(&items).zip(&weighted) {
            match row.values[column] {
                _ if is_weighted => match row.weight(column)? {
                    0 => {}
                    weight => draft.push_weighted(item, weight),
                },
                Value::One(sort) if sort == marks || !settings.labels.is_empty() => {
                    draft.push(item, None)
                }
                Value::Zero(sort) if sort == marks || !settings.labels.is_empty() => {
                    has_zero = true
                }
                Value::Blank => {
                    _ = first_blank.get_or_insert_with(|| row.error("empty cells are read as 0"))
                }
                _ => return Err(stray_cell(row, column, marks)),
            }
        }
        if columns.is_summary(row, &units) {
            return Err(row.error(
                "the row may be an option, or give each column's total or demand; \
                 name it with --at-least or --at-most, remove it, or give it another label if it is an option",
            ));
        }
        if let Some(column) = columns.cost {
            draft.add_cost(costs.read(row, column)?).map_err(|cause| row.error(cause))?;
        }
        draft.end_option(row.line.get(), &row.shown(separator))?;
        // Of a number and a name, the name is the label.
        let is_name = |&&it: &&usize| {
            row.value(it).is_other_than(Marks::Bits) && row.value(it) != Value::Number
        };
        let label = labels.iter().rfind(is_name).or(labels.last());
        draft.texts.label_last(label.map_or("", |&column| row.cells.get(column)));
        Ok(())
    })?;
    sums.check()?;
    if let Some(warning) = first_blank.filter(|_| has_zero) {
        draft.warnings.push(|| warning);
    }
    draft.finish(lines)
}

fn stray_cell(row: &Record, column: usize, marks: Marks) -> InputError {
    let cause = not_a_mark(row.cells.get(column), marks);
    let advice = match row.value(column).marks() {
        Some(_) => "list the columns that are no items with --labels, or say --labels none",
        None => "if its column holds labels or notes, name it with --labels",
    };
    let is_bound = row.cells.get(column).parse::<u32>().is_ok() && row.value(0).is_text();
    let bounds = if is_bound {
        "; if its row holds bounds, name it with --at-least or --at-most"
    } else {
        ""
    };
    row.error_at(column, format!("{cause}; {advice}{bounds}"))
}

fn not_a_mark(text: &str, marks: Marks) -> String {
    let is_number = Value::of(text) == Value::Number;
    let advice = if is_number {
        "; if its column holds costs, name it with --cost, or if weights, with --weights"
    } else {
        ""
    };
    format!("{} is not {}{advice}", quoted(text), marks.in_words())
}
