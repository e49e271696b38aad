//! A 0/1 matrix, as spreadsheets, NumPy and pandas write it: a column is an item, a row an option.
//!
//! `records` splits the lines, `table` finds the rows and the header, and `columns` the items.

mod cells;
mod columns;
mod costs;
pub mod display;
mod records;
mod shape;
mod table;

pub use cells::{declared_separator, is_bit};
pub use shape::{grid, is_table};

use super::cover_file::draft::Draft;
use super::cover_file::rows::{Items, Rows};
use super::cover_file::{CoverFile, Settings};
use super::text::{InputError, Lines, quoted};
use cells::{Marks, Value};
use columns::Role;
use costs::CostCells;
use table::Table;

const NO_ROWS: &str = "the matrix has no row of 0s and 1s, or of marks such as `x`; \
                       it needs a column for each item, and a row for each option";

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut draft = Draft::new(settings);
    let mut table = Table::read(lines, settings, &mut draft.warnings)?;
    let roles = columns::roles(&mut table, settings)?;
    let with_role = |role| Vec::from_iter((0..roles.len()).filter(|&it| roles[it] == role));
    let (items, aside, cost) =
        (with_role(Role::Item), with_role(Role::Aside), with_role(Role::Cost));
    let Table { mut splitter, names, rows: records, .. } = table;
    // Labels stand before the items, or else just after them.
    let before = aside.partition_point(|&column| column < items[0]);
    let labels = &aside[..before.max(1).min(aside.len())];
    let narrowest = items[items.len() - 1] + 1;
    let (mut rows, mut costs) = (Rows::default(), CostCells::default());
    let (mut has_zero, mut first_blank) = (false, None);
    for record in records {
        let line = record.line.get();
        if record.values.len() < narrowest {
            let cause = format!("the row has {} cells, not {narrowest}", record.values.len());
            return Err(line.error(cause).at_column(line.text.chars().count() + 1));
        }
        for &column in &items {
            match record.values[column] {
                Value::One(_) => rows.push(column),
                Value::Blank => {
                    first_blank.get_or_insert_with(|| line.error("empty cells are read as 0"));
                }
                _ => has_zero = true,
            }
        }
        if let Some(&column) = cost.first() {
            rows.add_cost(costs.read(&record, column, &mut splitter)?);
        }
        rows.end_row(line)?;
        draft.texts.push(line.text.trim_matches(' '));
        // Of a number and a name, the name is the label.
        let is_name = |&&column: &&usize| {
            !matches!(record.value(column), Value::Blank | Value::Number)
                && record.value(column).marks() != Some(Marks::Bits)
        };
        if let Some(&column) =
            labels.iter().rfind(is_name).or(labels.last()).filter(|_| settings.keep_texts)
        {
            draft.texts.label_last(&record.cell(column, &mut splitter));
        }
    }
    first_blank
        .filter(|_| has_zero)
        .into_iter()
        .for_each(|warning| draft.warnings.push(|| warning));
    let named = items.into_iter().zip(1..).map(|(column, number)| match &*names[column] {
        "" => (column, number.to_string()),
        name => (column, name.to_owned()),
    });
    rows.build(&Items::new(named, settings.secondary), draft, lines.file())
}

fn not_a_mark(text: &str, marks: Marks) -> String {
    let is_number = Value::of(text) == Value::Number;
    let advice = if is_number { "; if its column holds costs, name it with --cost" } else { "" };
    format!("{} is not {}{advice}", quoted(text), marks.in_words())
}
