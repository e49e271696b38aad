//! Rules files. A *choice* is a row that a plan may hold, and is an option. A *rule* puts the choices
//! into groups, and each group is an item.
//!
//! `spec` is the file itself. `loading` reads its tables into `data`, `groups` applies one rule to
//! them, and `options` makes the cover.

mod column;
mod condition;
mod data;
mod doubts;
pub mod grid;
mod groups;
mod loading;
mod numbers;
mod options;
mod plans;
mod records;
mod source;
mod spec;
mod table;
#[cfg(test)]
mod tests;

pub use source::{Opener, TableSource};

use super::cover_file::{CoverFile, Format, Reader};
use super::text::{InputError, Lines};
use data::Data;
use dlx::OptionId;
use plans::EarlierPlan;
use spec::{Spec, SpecText};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// No list of rules is near this size, so a larger file is something else.
const MOST_BYTES: usize = 16 << 20;

/// A rules file whose tables are yet to be read. [`Reader::read_path`] does both steps at once.
#[derive(Debug)]
pub struct RulesFile {
    text: SpecText,
    spec: Spec,
}

/// A plan that somebody has written down, beside the problem that it is for.
#[derive(Debug)]
#[non_exhaustive]
pub struct WrittenPlan {
    /// The problem.
    pub file: CoverFile,
    /// The plan's choices, by rising id.
    pub options: Vec<OptionId>,
    /// A remark on each of its rows that is not among the choices.
    pub strays: Vec<InputError>,
}

impl RulesFile {
    /// # Errors
    /// If the lines are not TOML, or have a key that a rules file does not.
    pub fn parse(lines: &mut Lines) -> Result<Self, InputError> {
        let mut text = String::new();
        while let Some(line) = lines.next_line()? {
            if text.len() > MOST_BYTES {
                return Err(
                    line.error(format!("a rules file has at most {} MiB", MOST_BYTES >> 20))
                );
            }
            text.extend([line.text, "\n"]);
        }
        Self::of(SpecText { file: lines.file().clone(), text, is_generated: false })
    }

    /// Rules that a program has written. Their faults have no line, which would mean nothing to its user.
    ///
    /// # Errors
    /// As [`parse`](Self::parse).
    pub fn generated(name: &str, text: String) -> Result<Self, InputError> {
        Self::of(SpecText { file: name.into(), text, is_generated: true })
    }

    fn of(text: SpecText) -> Result<Self, InputError> {
        Ok(Self { spec: text.parse()?, text })
    }

    /// Reads the tables, which `open` gives by the names that the rules have for them.
    ///
    /// # Errors
    /// If a table cannot be read, or does not fit the rules or the other tables.
    pub fn read(&self, settings: &Reader, open: &mut Opener<'_>) -> Result<CoverFile, InputError> {
        options::cover(&mut self.load(settings, open)?, open)
    }

    /// The same, with a plan in this table, and in this sheet if it is a workbook.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_with_plan(
        &self,
        settings: &Reader,
        open: &mut Opener<'_>,
        plan: TableSource,
        sheet: Option<&str>,
    ) -> Result<WrittenPlan, InputError> {
        let mut data = self.load(settings, open)?;
        let plan = EarlierPlan::read(&mut data, plan, sheet)?;
        let file = options::cover(&mut data, open)?;
        let mut options =
            Vec::from_iter(plan.choices.iter().filter_map(|&it| file.option(it? as usize)));
        options.sort();
        let strays = plan
            .descriptions(&data)
            .into_iter()
            .enumerate()
            .filter(|(row, _)| plan.choices[*row].is_none());
        let remark = |(row, it)| {
            data.row_error(&plan.table, row, None, format!("{it} is not among the choices"))
        };
        Ok(WrittenPlan { strays: strays.map(remark).collect(), file, options })
    }

    fn load<'r>(
        &'r self,
        settings: &'r Reader,
        open: &mut Opener<'_>,
    ) -> Result<Data<'r>, InputError> {
        if let Some(cause) = settings.clone().format(Format::Rules).contradiction() {
            return Err(InputError::new(self.text.file.clone(), cause));
        }
        let mut data = Data::new(&self.spec, &self.text, settings);
        data.load(open)?;
        Ok(data)
    }

    /// The path of a table, which is relative to the rules file.
    pub fn path_of(&self, table: &str) -> PathBuf {
        Path::new(&*self.text.file).with_file_name("").join(table)
    }

    /// Opens a table at its [path](Self::path_of).
    ///
    /// # Errors
    /// If the system cannot open it.
    pub fn open(&self, table: &str, settings: &Reader) -> io::Result<TableSource> {
        let path = self.path_of(table);
        let lines = Lines::new(path.to_string_lossy(), File::open(&path)?);
        Ok(TableSource::File(lines.encoded(settings.encoding).into()))
    }
}
