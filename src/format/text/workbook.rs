//! A workbook's sheet as CSV, with a line for each row.

use super::packed::{Source, size_of, within_limit};
use super::quoted;
use calamine::{Data, Dimensions, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::Event;
use std::error::Error;
use std::io::{self, BufReader, Cursor, Read};
use zip::ZipArchive;

pub const ZIP: &[u8] = b"PK\x03\x04";
/// About what a row takes in memory, and so does each cell of an ods file, be it empty or not.
const CELL_BYTES: u64 = 64;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// The sheet of this name, or else the only one that shows anything.
pub fn to_csv(bytes: &[u8], sheet: Option<&str>) -> io::Result<Source> {
    Ok(Box::new(Cursor::new(open(bytes, sheet).map_err(io::Error::other)?.text())))
}

fn open(bytes: &[u8], sheet: Option<&str>) -> Fallible<Csv> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut unpacked = 0;
    for part in 0..archive.len() {
        unpacked += size_of(archive.by_index(part)?)?;
        within_limit(unpacked)?;
    }
    if let Ok(content) = archive.by_name("content.xml") {
        let merges = check_repeats(content)?;
        return one_sheet(Ods::new(Cursor::new(bytes))?, sheet, |book, name, csv| {
            let range = book.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().try_for_each(|(row, column, value)| {
                csv.push((top + row as u32, left + column as u32), value, false)
            })?;
            let own = merges.iter().filter(|(sheet, _)| sheet == name);
            csv.check_merges(own.map(|&(_, merge)| merge).collect())
        });
    }
    let book = Xlsx::new(Cursor::new(bytes))
        .map_err(|why| format!("this zip archive is no xlsx or ods workbook: {why}"))?;
    one_sheet(book, sheet, |book, name, csv| {
        let mut cells = book.worksheet_cells_reader(name)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            csv.push(cell.pos, &cell.value.into(), cell.formula.is_some())?;
        }
        drop(cells);
        csv.check_merges(book.merge_cells_by_sheet_name(name)?)
    })
}

fn one_sheet<'a, Book: Reader<Cursor<&'a [u8]>>>(
    mut book: Book,
    wanted: Option<&str>,
    fill: impl Fn(&mut Book, &str, &mut Csv) -> Fallible<()>,
) -> Fallible<Csv> {
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = Vec::from_iter(sheets.iter().take(20).map(|sheet| quoted(&sheet.name))).join(", ");
    sheets.retain(|sheet| match wanted {
        Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    });
    let mut filled = sheets.iter().filter_map(|sheet| {
        let mut csv = Csv::default();
        let outcome = fill(&mut book, &sheet.name, &mut csv);
        (outcome.is_err() || csv.width > 0).then(|| outcome.map(|()| csv))
    });
    match (filled.next(), filled.next()) {
        (Some(csv), None) => csv,
        _ => Err(format!("say --sheet with one sheet that is not empty; there are {names}").into()),
    }
}

/// An ods file can say in a few bytes that a cell repeats, and calamine then holds every copy. Returns
/// the merged cells with the names of their sheets, which calamine does not give.
fn check_repeats(content: impl Read) -> Fallible<Vec<(String, Dimensions)>> {
    let (mut sheet, mut merges) = (String::new(), Vec::new());
    let (mut xml, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    xml.config_mut().expand_empty_elements = true;
    // Rows and cells count only up to the last that holds something.
    let (mut rows, mut row_copies, mut columns, mut height, mut width) = (0u64, 1, 0u64, 0, 0);
    let (mut bytes, mut copies, mut position) = (0u64, 0u64, 0);
    loop {
        buffer.clear();
        let mut spaces = 0;
        match xml.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(merges),
            Event::End(tag) if tag.name().as_ref().ends_with("table-cell") => copies = 0,
            Event::Start(tag) => {
                let count = |name| -> Fallible<u64> {
                    let given = tag.try_get_attribute(name)?.map(|it| it.value.parse::<u32>());
                    Ok(given.transpose()?.unwrap_or(1).max(1).into())
                };
                match tag.name().as_ref() {
                    "table:table" => {
                        bytes += CELL_BYTES * height * width;
                        (rows, height, width) = (0, 0, 0);
                        let name = tag.try_get_attribute("table:name")?;
                        sheet = quick_xml::escape::unescape(
                            &name.map(|it| it.value).unwrap_or_default(),
                        )?
                        .into();
                    }
                    "table:table-row" => {
                        row_copies = count("table:number-rows-repeated")?;
                        (rows, columns) = (rows + row_copies, 0);
                    }
                    "table:table-cell" | "table:covered-table-cell" => {
                        let repeats = count("table:number-columns-repeated")?;
                        let [down, across] = [
                            count("table:number-rows-spanned")?,
                            count("table:number-columns-spanned")?,
                        ];
                        if down * across > 1 {
                            let start = ((rows - row_copies) as u32, columns as u32);
                            let end = ((rows + down - 2) as u32, (columns + across - 1) as u32);
                            merges.push((sheet.clone(), Dimensions { start, end }));
                            bytes = bytes.saturating_add(sheet.len() as u64);
                        }
                        columns += repeats;
                        if tag.contains("office:") || tag.contains("table:formula") {
                            (height, width) = (rows, width.max(columns));
                            copies = repeats * row_copies - 1;
                        }
                    }
                    "text:s" => spaces = count("text:c")?,
                    _ => {}
                }
            }
            _ => {}
        }
        let length =
            xml.buffer_position() - std::mem::replace(&mut position, xml.buffer_position());
        bytes = bytes.saturating_add(copies.saturating_mul(length + spaces)).saturating_add(spaces);
        let cells = height.saturating_mul(width).saturating_mul(CELL_BYTES);
        within_limit(bytes.saturating_add(cells)).map_err(|why| too_large(why, height, width))?;
    }
}

/// One stray cell, far from the others, is the usual cause.
fn too_large(why: io::Error, rows: u64, columns: u64) -> String {
    format!("the sheet reaches row {rows} and column {columns}, and {why}")
}

#[derive(Default)]
struct Csv {
    /// Each row's text, and the cells that it has.
    rows: Vec<(String, u32)>,
    width: u32,
    bytes: u64,
}

impl Csv {
    fn push(&mut self, (row, column): (u32, u32), value: &Data, is_formula: bool) -> Fallible<()> {
        let fault = |cause: &str| format!("row {}, column {}: {cause}", row + 1, column + 1).into();
        let text = match value {
            Data::Empty if is_formula => {
                return Err(fault("the formula has no value; open and save it in a spreadsheet"));
            }
            Data::Empty => return Ok(()),
            Data::Error(error) => return Err(fault(&quoted(&error.to_string()))),
            // A spreadsheet shows 15 digits, and the others are the noise of its arithmetic.
            Data::Float(number) => format!("{number:.14e}").parse::<f64>()?.to_string(),
            Data::DateTime(time) if time.is_datetime() => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                let date = format!("{year}-{month:02}-{day:02}T");
                let date = if time.as_f64() < 1.0 { "" } else { &date };
                format!("{date}{hour:02}:{minute:02}:{second:02}").replace("T00:00:00", "")
            }
            // As a number it would be in days, and 24 hours would pass for a weight of 1.
            Data::DateTime(duration) => {
                let seconds = (duration.as_f64() * 86_400.0).round() as i64;
                format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
            }
            other => other.to_string(),
        };
        (self.width, self.bytes) = (self.width.max(column + 1), self.bytes + text.len() as u64);
        let height = self.rows.len().max(row as usize + 1);
        within_limit(self.bytes + height as u64 * (u64::from(self.width) + CELL_BYTES))
            .map_err(|why| too_large(why, height as u64, self.width.into()))?;
        self.rows.resize(height, Default::default());
        let (line, cells) = &mut self.rows[row as usize];
        if column < *cells {
            return Err(fault("the cells are out of order"));
        }
        line.extend((cells.saturating_sub(1)..column).map(|_| ','));
        *line += &super::csv_cell(&text, b',');
        *cells = column + 1;
        Ok(())
    }

    /// A merged cell has its value only in its first cell. That will do for a title or a heading.
    fn check_merges(&self, mut merges: Vec<Dimensions>) -> Fallible<()> {
        merges.sort_by_key(|merge| merge.start);
        for in_row in merges.chunk_by(|one, next| one.start.0 == next.start.0) {
            let line = self.rows.get(in_row[0].start.0 as usize).map_or("", |row| &row.0);
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let cells = reader.records().next().transpose()?.unwrap_or_default();
            let is_title = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
            for Dimensions { start, end } in in_row.iter().filter(|_| !is_title) {
                let text = cells.get(start.1 as usize).unwrap_or("").to_lowercase();
                let is_mark = text.chars().count() == 1
                    || text.parse::<f64>().is_ok()
                    || ["yes", "true"].contains(&&*text);
                if is_mark || !text.is_empty() && start.0 < end.0 {
                    let cause = "the cell is merged, and may stand for one cell or for all; unmerge it, and fill them in";
                    return Err(
                        format!("row {}, column {}: {cause}", start.0 + 1, start.1 + 1).into()
                    );
                }
            }
        }
        Ok(())
    }

    /// Every row is as wide as the widest. The byte-order mark wins over `--encoding`.
    fn text(self) -> String {
        let pad = |(line, cells): (String, u32)| {
            line + &",".repeat((self.width - cells.max(1)) as usize) + "\n"
        };
        std::iter::once("\u{feff}".to_owned()).chain(self.rows.into_iter().map(pad)).collect()
    }
}
