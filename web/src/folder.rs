//! The files that the user has opened, and reading a problem from them.

use crate::fault::Fault;
use crate::update::{self, Update};
use dlx_puzzles::cover::{CoverFile, Reader, RulesFile, TableSource};
use dlx_puzzles::text::{Encoding, Lines};
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::sync::Arc;
use wasm_bindgen::prelude::wasm_bindgen;

/// Files by their names. A browser does not tell their paths.
#[wasm_bindgen]
#[derive(Default)]
pub struct Folder(BTreeMap<String, Arc<[u8]>>);

#[wasm_bindgen]
impl Folder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.0.insert(name, bytes.into());
    }
}

impl Folder {
    fn open(&self, name: &str, encoding: Encoding) -> io::Result<Lines> {
        let bytes = self.0.get(name.trim_start_matches("./")).ok_or_else(|| {
            io::Error::other("no open file has that name; open it, and name it without a folder")
        })?;
        Ok(Lines::new(name, Cursor::new(Arc::clone(bytes))).encoded(encoding))
    }

    /// The only file, or else the only rules file, whose tables are the others.
    pub fn input(&self, encoding: Encoding) -> Result<Lines, Fault> {
        let is_input = |name: &&String| self.0.len() == 1 || Reader::new().takes_as_rules(name);
        match Vec::from_iter(self.0.keys().filter(is_input))[..] {
            [name] => Ok(self.open(name, encoding)?),
            _ => Err("open just one file, or one rules file with its tables".into()),
        }
    }

    /// Reads a problem, and posts its warnings.
    pub fn read(
        &self,
        mut lines: Lines,
        reader: &Reader,
        encoding: Encoding,
    ) -> Result<CoverFile, Fault> {
        let file = if reader.takes_as_rules(lines.file()) {
            let mut open = |table: &str| Ok(TableSource::File(self.open(table, encoding)?.into()));
            RulesFile::parse(&mut lines)?.read(reader, &mut open)?
        } else {
            reader.read_lines(&mut lines)?
        };
        file.warnings().iter().for_each(update::warn);
        if let more @ 1.. = file.further_warnings() {
            Update::Warning { text: format!("and {more} more warnings") }.post();
        }
        Ok(file)
    }
}
