//! Excel's workbooks, through calamine.

use super::{Archive, Filling, Request, Tab};
use crate::format::sheet::{CellKind, Sheet, cells, clock};
use crate::format::text::{InputError, quoted};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use std::io::{Cursor, read_to_string};

/// Excel's calendar is wrong before March 1900, so a smaller number of days is a duration.
const FIRST_DATE: f64 = 61.0;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(
    bytes: &[u8],
    archive: &mut Archive<'_>,
    request: Request<'_>,
) -> Result<Vec<Tab>, InputError> {
    let mut book = Book::new(Cursor::new(bytes)).map_err(|why| {
        request.unreadable(format_args!("this zip archive is no xlsx or ods workbook: {why}"))
    })?;
    let is_computed = !awaits_calculation(archive);
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let tab = |calamine::Sheet { name, visible, .. }| {
        let is_visible = visible == SheetVisible::Visible;
        let is_wanted = request.wants(&name, is_visible);
        let sheet = is_wanted.then(|| read_sheet(&mut book, &name, is_computed, request));
        Tab { name, is_visible, sheet }
    };
    Ok(sheets.into_iter().map(tab).collect())
}

/// A program that cannot compute formulas saves 0 as their value, and leaves the work to Excel.
/// XlsxWriter's number for its calculator says so too.
fn awaits_calculation(archive: &mut Archive<'_>) -> bool {
    let settings = archive.by_name("xl/workbook.xml").ok().and_then(|it| read_to_string(it).ok());
    let signs =
        [r#"fullCalcOnLoad="1""#, r#"fullCalcOnLoad="true""#, r#""124519" calcMode="manual""#];
    settings.is_some_and(|text| signs.iter().any(|sign| text.contains(sign)))
}

fn read_sheet(
    book: &mut Book<'_>,
    name: &str,
    is_computed: bool,
    request: Request<'_>,
) -> Result<Sheet, InputError> {
    let unreadable = |why| request.unreadable(why);
    let mut sheet = Filling::new(request, name);
    let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        let row = u64::from(cell.pos.0);
        let column = cell.pos.1 as usize;
        let (kind, text) = typed(&cell.value).map_err(|cause| sheet.error(row, column, cause))?;
        let is_stand_in = !is_computed && matches!(&*text, "" | "0" | "00:00:00" | "false");
        if cell.formula.is_some() && (cell.value == DataRef::Empty || is_stand_in) {
            return Err(sheet.uncomputed(row, column));
        }
        sheet.put(row, column, kind, &text)?;
    }
    drop(cells);
    for merge in book.merge_cells_by_sheet_name(name).map_err(unreadable)? {
        let height = u64::from(merge.end.0.saturating_sub(merge.start.0)) + 1;
        let width = merge.end.1.saturating_sub(merge.start.1) as usize + 1;
        sheet.merge(merge.start.0.into(), merge.start.1 as usize, height, width);
    }
    Ok(sheet.finish())
}

fn typed(value: &DataRef<'_>) -> Result<(CellKind, String), String> {
    let time =
        |text: Option<String>, written: &String| (CellKind::Time, text.unwrap_or(written.clone()));
    Ok(match value {
        DataRef::Empty => (CellKind::Text, String::new()),
        DataRef::String(text) => (CellKind::Text, cells::tidied(text)),
        DataRef::SharedString(text) => (CellKind::Text, cells::tidied(text)),
        DataRef::Int(number) => (CellKind::Number, number.to_string()),
        DataRef::Float(number) => cells::number(*number),
        DataRef::Bool(truth) => (CellKind::Truth, truth.to_string()),
        DataRef::DateTime(moment) => (CellKind::Time, date_or_time(moment)),
        DataRef::DateTimeIso(text) => time(clock::of_iso_date(text), text),
        DataRef::DurationIso(text) => time(clock::of_iso_duration(text), text),
        DataRef::Error(error) => {
            return Err(format!("the cell shows the error {}", quoted(&error.to_string())));
        }
    })
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < FIRST_DATE {
        return clock::time_of_days(moment.as_f64());
    }
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    clock::date(&format!("{year}-{month:02}-{day:02}"), seconds * 1000 + i64::from(millisecond))
}
