//! A matrix whose columns are the options.

use crate::format::cover_file::{CoverFile, Reader};
use crate::format::sheet::Sheet;
use crate::format::text::InputError;

pub fn read(sheet: &Sheet, settings: &Reader) -> Result<CoverFile, InputError> {
    let mut titles = Vec::new();
    let mut rows = Vec::new();
    for row in sheet.rows() {
        let is_lone = row.filled() == 1;
        if row.is_like_comment() && (is_lone || sheet.is_spaced()) {
            continue;
        } else if rows.is_empty() && row.value(0).is_text() && is_lone {
            titles.push(row);
            continue;
        }
        rows.push(row);
        let width = rows[0].len();
        if row.len() < width || row.filled_end() > width {
            return Err(row.error(format!("the row has {} cells, not {width}", row.len())));
        }
    }
    sheet.check_merges(rows.first().map_or(0, |row| row.number()), |_| true)?;
    let mut file = super::read(&sheet.transposed(&rows), settings)?;
    for title in titles {
        file.warnings.push(|| title.error("skipped as a title"));
    }
    Ok(file)
}
