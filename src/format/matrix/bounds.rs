//! The rows of a matrix that hold bounds: those of `--at-least` and `--at-most`.

use super::cells::{Value, whole_number};
use super::records::Record;
use crate::format::cover_file::Settings;
use crate::format::cover_file::draft::Times;
use crate::format::text::{InputError, Lines, quoted};

/// A row that a flag names by its label.
struct Named {
    flag: &'static str,
    label: String,
    row: Option<Record>,
}

pub struct BoundRows {
    least: Option<Named>,
    most: Option<Named>,
    /// For a side that has no row.
    usual: (u32, u32),
}

impl BoundRows {
    pub fn new(settings: Settings<'_>) -> Self {
        let named = |flag, label: &str| Named { flag, label: label.to_lowercase(), row: None };
        Self {
            least: settings.at_least.map(|label| named("--at-least", label)),
            most: settings.at_most.map(|label| named("--at-most", label)),
            usual: settings.times.unwrap_or((0, u32::MAX)),
        }
    }

    /// Keeps the row, if it is one of them. Its label is its first cell, or its first text.
    pub fn take(&mut self, row: &Record) -> Result<bool, InputError> {
        let mut is_taken = false;
        for named in self.least.iter_mut().chain(&mut self.most) {
            let text = row.values.iter().position(|value| value.is_text()).unwrap_or(0);
            if [0, text].iter().any(|&it| row.cells.get(it).to_lowercase() == named.label) {
                let first = named.row.get_or_insert_with(|| row.clone()).line.get().number;
                if first != row.line.get().number {
                    return Err(
                        row.error(format!("{}: line {first} has this label too", named.flag))
                    );
                }
                is_taken = true;
            }
        }
        Ok(is_taken)
    }

    /// Whether each row was found, and has nothing where the costs are.
    pub fn check(&self, costs: Option<usize>, lines: &Lines) -> Result<(), InputError> {
        self.least.iter().chain(&self.most).try_for_each(|Named { flag, label, row }| {
            let missing = || lines.error(format!("{flag}: no row has the label {}", quoted(label)));
            let row = row.as_ref().ok_or_else(missing)?;
            let filled =
                costs.filter(|&it| !matches!(row.value(it), Value::Blank | Value::Zero(_)));
            filled.map_or(Ok(()), |it| Err(row.error_at(it, "the costs can have no bound")))
        })
    }

    /// How often the item of this column is covered.
    pub fn times(&self, column: usize) -> Result<Times, InputError> {
        let [least, most] = [&self.least, &self.most].map(|it| it.as_ref()?.row.as_ref());
        let Some(last) = most.or(least) else { return Ok(Times::Usual) };
        let bound = |row: &Record, open: u32| match (row.cells.get(column), open) {
            ("any", _) | ("" | "-", 0) => Ok(open),
            (cell, _) => whole_number(cell).ok_or_else(|| {
                let advice = "a whole number from 0, or `any`";
                row.error_at(column, format!("{} is not a bound: {advice}", quoted(cell)))
            }),
        };
        let min = least.map_or(Ok(self.usual.0), |row| bound(row, 0))?;
        let max = most.map_or(Ok(self.usual.1), |row| bound(row, u32::MAX))?;
        let crossed = || format!("the lower bound {min} is above the upper bound {max}");
        if min <= max {
            Ok(Times::Between(min..=max))
        } else {
            Err(last.error_at(column, crossed()))
        }
    }
}
