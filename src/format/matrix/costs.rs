//! The column of costs: finding it, and reading its cells as spreadsheets write them.

use super::cells::{CostColumn, Splitter, Style};
use crate::format::cover_file::{cost, number};
use crate::format::text::{InputError, Line, quoted};
use dlx::Decimal;

/// The column that `wanted` means if it is a number, from 1, and no header has it for a name.
pub fn by_number(wanted: &str) -> Option<CostColumn> {
    let column = number::<usize>(wanted)?.ok()?.checked_sub(1)?;
    Some(CostColumn { column, header_cells: None })
}

/// The column that is named `wanted`, if `text` is a header with that name in it.
pub fn by_name(wanted: &str, text: &str, style: Style) -> Option<CostColumn> {
    let text = text.trim_start_matches(' ').strip_prefix("# ").unwrap_or(text);
    Splitter::all(style).find_map(|mut splitter| {
        let names: Vec<_> = splitter.all_cells(text).map(|cell| cell.text).collect();
        let in_any_case = || names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        let column = names.iter().position(|name| name == wanted).or_else(in_any_case)?;
        // A row may hold the number too, but only a header counts up.
        let numbers: Vec<_> = names.iter().filter_map(|name| name.parse::<u64>().ok()).collect();
        let counts_up = numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1))
            && numbers.len() + usize::from(names[0].is_empty()) > 2;
        let is_header = names.len() > 1 && (counts_up || by_number(wanted).is_none());
        is_header.then_some(CostColumn { column, header_cells: Some(names.len()) })
    })
}

/// Reads the costs of one file, which must all have the same decimal mark.
#[derive(Default)]
pub struct CostCells {
    /// The first decimal mark, and its line.
    mark: Option<(char, u64)>,
}

impl CostCells {
    /// The cost of the row on `line`, if the matrix has a column of them.
    pub fn read(
        &mut self,
        splitter: &mut Splitter,
        line: Line<'_>,
    ) -> Result<Option<Decimal>, InputError> {
        let Some(column) = splitter.cost_column(line.text) else { return Ok(None) };
        let usual_mark = if splitter.is_semicolon() { ',' } else { '.' };
        let cell = splitter.all_cells(line.text).nth(column);
        let missing =
            format_args!("the row has no cost in cell {}; write 0 if it is free", column + 1);
        let cell = cell.filter(|cell| !cell.text.is_empty()).ok_or_else(|| line.error(missing))?;
        let cost = self.parse(&cell.text, usual_mark, line.number);
        cost.map(Some).map_err(|cause| line.error_at(cell.place, cause))
    }

    fn parse(&mut self, cell: &str, usual_mark: char, line: u64) -> Result<Decimal, String> {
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
