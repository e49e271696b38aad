//! The distinct cells of a sheet. Most cells repeat, so each is stored and classified only once.

use super::marks::Value;
use crate::format::text::tidy;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// What stands between the members of a [`CellKind::List`].
pub const LIST_DIVIDER: &str = "\u{1f}";

/// What the source says that a cell is. CSV has nothing but text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Text,
    /// Its text has a decimal point, and no separator of thousands.
    Number,
    /// A whole number with more digits than a spreadsheet promises to keep.
    LongNumber,
    /// A date, a time of day or a duration, as in `2025-01-31`, `07:30:00` or both with a `T`.
    Time,
    /// `true` or `false`.
    Truth,
    /// A list in a data frame's cell.
    List,
}

/// Two cells of one sheet have the same id if they have the same kind and text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellId(u32);

impl CellId {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Debug)]
struct Stored {
    start: usize,
    end: usize,
    kind: CellKind,
    value: Value,
}

#[derive(Clone, Debug)]
pub struct Distinct {
    texts: String,
    cells: Vec<Stored>,
    ids: HashTable<CellId>,
    hasher: DefaultHashBuilder,
}

impl Distinct {
    pub fn new() -> Self {
        let mut distinct = Self {
            texts: String::new(),
            cells: Vec::new(),
            ids: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        };
        for text in ["", "0", "1"] {
            distinct.find_or_add(CellKind::Text, text);
        }
        distinct
    }

    /// A matrix has little but these three cells, so they are found without hashing.
    #[inline]
    pub fn id(&mut self, kind: CellKind, text: &str) -> CellId {
        match text.as_bytes() {
            b"" => CellId::EMPTY,
            b"0" => CellId(1),
            b"1" => CellId(2),
            _ => self.find_or_add(kind, text),
        }
    }

    fn find_or_add(&mut self, kind: CellKind, text: &str) -> CellId {
        let hash = self.hasher.hash_one(text);
        if let Some(&id) = self.ids.find(hash, |&id| self.text(id) == text && self.kind(id) == kind)
        {
            return id;
        }
        let id = CellId(self.cells.len() as u32);
        let start = self.texts.len();
        self.texts.push_str(text);
        self.cells.push(Stored { start, end: self.texts.len(), kind, value: Value::of(text) });
        self.ids.insert_unique(hash, id, |id| {
            let Stored { start, end, .. } = self.cells[id.0 as usize];
            self.hasher.hash_one(&self.texts[start..end])
        });
        id
    }

    #[inline]
    pub fn text(&self, id: CellId) -> &str {
        let Stored { start, end, .. } = self.cells[id.0 as usize];
        &self.texts[start..end]
    }

    #[inline]
    pub fn kind(&self, id: CellId) -> CellKind {
        self.cells[id.0 as usize].kind
    }

    #[inline]
    pub fn value(&self, id: CellId) -> Value {
        self.cells[id.0 as usize].value
    }
}

/// A spreadsheet shows and keeps 15 digits.
const LONG_NUMBER: f64 = 1e15;

/// The kind and the text of a double. Digits past the 15th are the noise of arithmetic, unless
/// the number is whole.
pub fn number(value: f64) -> (CellKind, String) {
    if value.fract() != 0.0 {
        let shown: f64 = format!("{value:.14e}").parse().unwrap_or(value);
        (CellKind::Number, shown.to_string())
    } else if value.abs() < LONG_NUMBER {
        (CellKind::Number, (value as i64).to_string())
    } else {
        (CellKind::LongNumber, value.to_string())
    }
}

/// A cell's text as it looks, with LF for its line ends.
pub fn tidied(text: &str) -> String {
    let text = tidy(text, &mut String::new()).trim_ascii().to_owned();
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
