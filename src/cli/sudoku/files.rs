//! The entries of all the files, one after another.

use super::grid_flags::FurtherRules;
use crate::cli::kind;
use crate::cli::run::Run;
use dlx_puzzles::text::sudoku::{Entries, Entry, Reader};
use dlx_puzzles::text::{InputError, Lines};
use std::path::{Path, PathBuf};

/// An entry, or a fault that takes no puzzle's place.
pub type EntryOrFault = Result<Entry, InputError>;

pub struct Files<'a> {
    waiting: std::vec::IntoIter<&'a Path>,
    reader: Reader,
    further: FurtherRules,
    run: Run,
    entries: Option<Entries>,
    bytes_of_earlier_files: u64,
}

impl<'a> Files<'a> {
    pub fn new(paths: &'a [PathBuf], (reader, further): (Reader, FurtherRules), run: Run) -> Self {
        let mut paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        paths.extend(paths.is_empty().then_some(Path::new("-")));
        Self {
            waiting: paths.into_iter(),
            reader,
            further,
            run,
            entries: None,
            bytes_of_earlier_files: 0,
        }
    }

    /// The size of the files not yet opened, unless one is a pipe or the like.
    pub fn bytes_waiting(&self) -> Option<u64> {
        let size = |path: &&Path| Some(path.metadata().ok().filter(|about| about.is_file())?.len());
        self.waiting.as_slice().iter().map(size).sum()
    }

    fn bytes_read(&self) -> u64 {
        self.bytes_of_earlier_files + self.entries.as_ref().map_or(0, Entries::bytes_read)
    }
}

impl Iterator for Files<'_> {
    /// With about how many bytes have been read up to it.
    type Item = (EntryOrFault, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.entries.as_mut().and_then(Entries::next) {
                return Some((item.map(|entry| self.further.amend(entry)), self.bytes_read()));
            }
            self.bytes_of_earlier_files = self.bytes_read();
            self.entries = None;
            let lines = self.run.open(Some(self.waiting.next()?));
            let start = |mut lines: Lines| {
                let head = lines.peek()?;
                Entries::new(lines, &self.reader).map_err(|it| kind::explain(it, &head))
            };
            match lines.and_then(start) {
                Ok(entries) => self.entries = Some(entries),
                Err(refusal) => return Some((Err(refusal), self.bytes_read())),
            }
        }
    }
}
