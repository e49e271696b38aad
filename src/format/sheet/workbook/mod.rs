//! What xlsx and ods workbooks share: the limits, the choice of a sheet, and how one is filled.

mod ods;
mod xlsx;

use super::{CellId, CellKind, Merge, Origin, Sheet};
use crate::format::cover_file::printable;
use crate::format::text::packed::{size_of, within_limit};
use crate::format::text::{InputError, Message, Setting, message, quoted};
use std::fmt::Display;
use std::io::Cursor;
use std::sync::Arc;
use zip::ZipArchive;

/// About what a row takes in memory, besides its cells.
const ROW_BYTES: u64 = 64;

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// One of a workbook's sheets.
pub struct Tab {
    pub name: String,
    pub is_visible: bool,
    /// `None` if it was not asked for. A fault matters only if the sheet is the one to be read.
    pub sheet: Option<Result<Sheet, InputError>>,
}

/// A workbook's name in messages, and the sheet that is asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub file: &'a Arc<str>,
    pub sheet: Option<&'a str>,
}

impl Request<'_> {
    pub fn wants(self, name: &str, is_visible: bool) -> bool {
        self.sheet.map_or(is_visible, |wanted| wanted.to_lowercase() == name.to_lowercase())
    }

    pub fn unreadable(self, cause: impl Display) -> InputError {
        InputError::new(Arc::clone(self.file), format_args!("cannot read it: {cause}"))
    }
}

/// The sheet of the requested name, or else the only one that shows anything.
pub fn read(bytes: &[u8], file: &Arc<str>, sheet: Option<&str>) -> Result<Sheet, InputError> {
    let request = Request { file, sheet };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|it| request.unreadable(it))?;
    check_size(&mut archive).map_err(|it| request.unreadable(it))?;
    let tabs = match archive.index_for_name("content.xml") {
        Some(_) => ods::read(&mut archive, request),
        None => xlsx::read(bytes, &mut archive, request),
    }?;
    let visible = tabs.iter().filter(|tab| tab.is_visible).take(20);
    let names = Vec::from_iter(visible.map(|tab| quoted(&tab.name))).join(", ");
    let sheets = tabs.into_iter().filter_map(|tab| tab.sheet);
    let mut filled = sheets.filter(|sheet| !sheet.as_ref().is_ok_and(|it| it.rows.is_empty()));
    match (filled.next(), filled.next()) {
        (Some(sheet), None) => sheet,
        (None, _) if sheet.is_some() => Err(InputError::new(
            Arc::clone(request.file),
            format!(
                "the sheet {} is missing or empty; there are {names}",
                quoted(sheet.unwrap_or_default())
            ),
        )),
        _ => Err(InputError::new(
            Arc::clone(request.file),
            message!(
                "say {} with one sheet that is not empty; there are {}",
                Setting::Sheet,
                names
            ),
        )),
    }
}

fn check_size(archive: &mut Archive<'_>) -> std::io::Result<()> {
    let mut unpacked = 0;
    for part in 0..archive.len() {
        unpacked += size_of(archive.by_index(part)?)?;
        within_limit(unpacked)?;
    }
    Ok(())
}

/// A sheet that is filled cell by cell, in the order of reading. Places count from 0.
pub struct Filling {
    sheet: Sheet,
    row: u64,
    text_bytes: u64,
}

impl Filling {
    pub fn new(request: Request<'_>, name: &str) -> Self {
        let origin = Origin::Workbook { sheet: printable(name).into() };
        Self { sheet: Sheet::new(Arc::clone(request.file), origin), row: 0, text_bytes: 0 }
    }

    pub fn put(
        &mut self,
        row: u64,
        column: usize,
        kind: CellKind,
        text: &str,
    ) -> Result<(), InputError> {
        if text.is_empty() {
            return Ok(());
        }
        if row > self.row {
            self.sheet.end_row(self.row + 1, "");
            self.row = row;
        }
        let gap = column.checked_sub(self.sheet.open_cells().len()).filter(|_| row == self.row);
        let gap = gap.ok_or_else(|| self.error(row, column, "the cells are out of order"))?;
        // One stray cell, far from the others, is the usual cause of a sheet that is too large.
        let width = self.sheet.width.max(column + 1) as u64;
        self.text_bytes += text.len() as u64;
        within_limit((row + 1).saturating_mul(width + ROW_BYTES).saturating_add(self.text_bytes))
            .map_err(|why| self.error(row, column, format!("the sheet reaches here, and {why}")))?;
        self.sheet.cells.extend(std::iter::repeat_n(CellId::EMPTY, gap));
        self.sheet.push(kind, text);
        Ok(())
    }

    pub fn merge(&mut self, row: u64, column: usize, height: u64, width: usize) {
        let rows = row + 1..row + 1 + height;
        self.sheet.merges.push(Merge { rows, columns: column..column.saturating_add(width) });
    }

    pub fn error(&self, row: u64, column: usize, cause: impl Into<Message>) -> InputError {
        self.sheet.error_at(row + 1, Some(column), cause)
    }

    pub fn uncomputed(&self, row: u64, column: usize) -> InputError {
        let advice = "open the workbook in a spreadsheet, recalculate it, and save it";
        self.error(row, column, format_args!("the formula has no value yet; {advice}"))
    }

    pub fn finish(mut self) -> Sheet {
        self.sheet.end_row(self.row + 1, "");
        self.sheet
    }
}
