//! The cells of a column of costs, as spreadsheets write them.

use super::records::Record;
use crate::format::cover_file::cost;
use crate::format::text::{InputError, quoted};
use dlx::Decimal;

/// Reads the costs of one file, which must all have the same decimal mark.
pub struct CostCells {
    /// The decimal mark of the countries that write this separator.
    usual_mark: char,
    /// The first decimal mark, and its line.
    mark: Option<(char, u64)>,
}

impl CostCells {
    pub fn new(separator: u8) -> Self {
        Self { usual_mark: if separator == b';' { ',' } else { '.' }, mark: None }
    }

    pub fn read(&mut self, row: &Record, column: usize) -> Result<Decimal, InputError> {
        let (line, cell) = (row.line.get(), row.cells.get(column));
        if cell.is_empty() {
            let cause =
                format!("the row has no cost in cell {}; write 0 if it is free", column + 1);
            return Err(line.error(cause));
        }
        self.parse(cell, line.number).map_err(|cause| row.error_at(column, cause))
    }

    fn parse(&mut self, cell: &str, line: u64) -> Result<Decimal, String> {
        let usual_mark = self.usual_mark;
        let text = cell.replacen(['$', '€', '£', '¥', '₹'], "", 1);
        let text = text.trim_ascii();
        let cost = cost::parse(&text.replacen(',', ".", 1)).unwrap_or_else(|| {
            let cell = quoted(cell);
            Err(format!("{cell} is not a cost: a number such as 7, -1 or 2.5, with no separator of thousands"))
        })?;
        let Some(mark) = text.chars().find(|letter| ".,".contains(*letter)) else {
            return Ok(cost);
        };
        let (whole, fraction) = text.split_once(mark).unwrap_or_default();
        let whole = whole.trim_start_matches(['+', '-', '−', '–']);
        let may_group =
            fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        match self.mark {
            Some((first, at)) if first != mark => Err(format!(
                "{} has a `{mark}`, but the decimal mark of line {at} is `{first}`; \
                 write costs with no separator of thousands",
                quoted(cell)
            )),
            None if may_group && mark != usual_mark => Err(format!(
                "the `{mark}` of {} may be a decimal mark or may separate thousands; \
                 write {whole}{usual_mark}{fraction} or {whole}{fraction}",
                quoted(cell)
            )),
            _ => {
                self.mark.get_or_insert((mark, line));
                Ok(cost)
            }
        }
    }
}
