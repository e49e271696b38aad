//! A plan as an xlsx workbook. A cell is a number, a date or text, and never a formula.

use super::{Plan, TextTable, Total, plain_number};
use crate::format::cover_file::rows::{GRID_SHEET, PLAN_SHEET};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use std::io;

/// The most rows below a sheet's header.
const MOST_ROWS: usize = (1 << 20) - 1;

const HEADING_COLOUR: u32 = 0xDD_E6F0;
const BROKEN_COLOUR: u32 = 0xFF_C7CE;

impl Plan {
    /// The bytes of a workbook, with sheets for its rows, its grid, its rules and its changes.
    ///
    /// # Errors
    /// If the plan has more rows or columns than a sheet can hold, or a cell is too long for one.
    pub fn to_xlsx(&self) -> io::Result<Vec<u8>> {
        self.workbook().and_then(|mut it| it.save_to_buffer()).map_err(io::Error::other)
    }

    fn workbook(&self) -> Result<Workbook, XlsxError> {
        let mut workbook = Workbook::new();
        add_sheet(&mut workbook, PLAN_SHEET, &self.rows, |_| false)?;
        if let Some(grid) = &self.grid {
            add_sheet(&mut workbook, GRID_SHEET, grid, |_| false)?;
        }
        let totals: Vec<_> = match self.totals.len() {
            ..=MOST_ROWS => self.totals.iter().collect(),
            _ => self.broken().take(MOST_ROWS).collect(),
        };
        let headings = ["rule", "group", "total", "at least", "at most", "broken", "penalty"];
        let rules = table(&headings, totals.iter().map(|total| row_of(total)));
        add_sheet(&mut workbook, "Rules", &rules, |row| !totals[row].excess.is_zero())?
            .autofilter(0, 0, totals.len() as u32, headings.len() as u16 - 1)?
            .autofit();
        if !self.changes.is_empty() {
            let changes =
                self.changes.iter().map(|change| change.words().map(str::to_owned).into());
            add_sheet(&mut workbook, "Changes", &table(&["change", "choice"], changes), |_| false)?;
        }
        Ok(workbook)
    }
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> TextTable {
    TextTable { headings: headings.iter().map(|&it| it.into()).collect(), rows: rows.collect() }
}

fn row_of(total: &Total) -> Vec<String> {
    let (rule, group) = total.rule_and_group();
    let is_broken = !total.excess.is_zero();
    let side = if total.excess.is_sign_negative() { "short" } else { "over" };
    let cells = [
        Some(rule.into()),
        Some(group.into()),
        Some(total.total.to_string()),
        (!total.bounds.min.is_zero()).then(|| total.bounds.min.to_string()),
        total.bounds.max.map(|max| max.to_string()),
        is_broken.then(|| format!("{side} by {}", total.excess.abs())),
        total.penalty.filter(|_| is_broken).map(|penalty| penalty.to_string()),
    ];
    cells.map(Option::unwrap_or_default).into()
}

fn add_sheet<'w>(
    workbook: &'w mut Workbook,
    name: &str,
    table: &TextTable,
    is_marked: impl Fn(usize) -> bool,
) -> Result<&'w mut Worksheet, XlsxError> {
    let sheet = workbook.add_worksheet().set_name(name)?;
    for (number, row) in (0..).zip([&table.headings].into_iter().chain(&table.rows)) {
        let format = match number {
            0 => Format::new().set_bold().set_background_color(HEADING_COLOUR),
            _ if is_marked(number as usize - 1) => {
                Format::new().set_background_color(BROKEN_COLOUR)
            }
            _ => Format::new(),
        };
        for (column, cell) in row.iter().enumerate() {
            let column = column.try_into().map_err(|_| XlsxError::RowColumnLimitError)?;
            if let Some(value) = plain_number(cell) {
                sheet.write_number_with_format(number, column, value, &format)?;
            } else if let Some(date) = plain_date(cell) {
                sheet.write_datetime_with_format(
                    number,
                    column,
                    date,
                    &format.clone().set_num_format("yyyy-mm-dd"),
                )?;
            } else {
                sheet.write_string_with_format(number, column, cell, &format)?;
            }
        }
    }
    Ok(sheet.set_freeze_panes(1, 0)?.autofit())
}

/// A date such as `2027-03-01`. Spreadsheets disagree about the days before March 1900.
fn plain_date(cell: &str) -> Option<ExcelDateTime> {
    let is_date = matches!(cell.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]) && cell > "1901";
    is_date.then(|| ExcelDateTime::parse_from_str(cell).ok())?
}
