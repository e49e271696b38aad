//! Where the tables of a rules file come from.

use super::data::Data;
use super::spec::Name;
use super::table::header_of;
use crate::format::cover_file::Head;
use crate::format::sheet::{Frame, Sheet, csv, read_workbook};
use crate::format::text::{InputError, Lines, Mention, Setting};
use std::io::{self, Cursor};

/// A table that a rules file names.
pub enum TableSource {
    /// A CSV file or a workbook.
    File(Box<Lines>),
    /// Rows that are already in memory.
    Frame(Box<Frame>),
}

/// Opens the table that a rules file calls by this `file`.
pub type Opener<'o> = dyn FnMut(&str) -> io::Result<TableSource> + 'o;

impl Data<'_> {
    pub fn open(&self, file: &Name, open: &mut Opener<'_>) -> Result<TableSource, InputError> {
        let name = file.get_ref();
        open(name)
            .map_err(|why| self.text.error(file.span(), format!("cannot open {name:?}: {why}")))
    }
}

impl TableSource {
    pub(super) fn into_sheet(
        self,
        name: Option<&str>,
        wanted: &[&Name],
    ) -> Result<Sheet, InputError> {
        let spell = |mention: &Mention| match mention {
            Mention::Setting(Setting::Sheet) => "`sheet`".into(),
            other => other.in_rust(),
        };
        let respell = |error: InputError| {
            if error.message().names(Setting::Sheet) { error.spelled(&spell) } else { error }
        };
        match self {
            Self::Frame(frame) => Ok(frame.0),
            Self::File(mut lines) => sheet_of(&mut lines, name, wanted).map_err(respell),
        }
    }
}

/// The sheet of this name. The `wanted` headings show the separator of a CSV file.
pub fn sheet_of(
    lines: &mut Lines,
    name: Option<&str>,
    wanted: &[&Name],
) -> Result<Sheet, InputError> {
    if let Some(bytes) = lines.workbook()? {
        return read_workbook(&bytes, lines.file(), name);
    }
    let separator = separator(&Head::of(lines)?, wanted);
    csv::read(lines, separator)
}

/// The separator that gives the most wanted headings, and then the most columns.
fn separator(head: &Head, wanted: &[&Name]) -> u8 {
    let texts = head.texts();
    let merit = |&separator: &u8| {
        let sheet = csv::read_start(&mut Lines::new("", Cursor::new(texts.join("\n"))), separator);
        header_of(&sheet, wanted).map(|(header, found)| (found, header.filled()))
    };
    let declared = texts.iter().find_map(|text| csv::declared_separator(text));
    declared.or(b"\t;,".iter().copied().max_by_key(merit)).unwrap_or(b',')
}
