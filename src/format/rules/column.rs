//! A column of the tables, with its distinct values. Tables that have the same heading share it.

use crate::format::sheet::CellKind;
use crate::format::sheet::clock;
use hashbrown::HashMap;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// A value's place in its column's list.
pub type ValueId = u32;

/// Every column starts with these two values, which name nothing.
pub const EMPTY: ValueId = 0;
pub const DASH: ValueId = 1;

pub fn is_nothing(value: ValueId) -> bool {
    value <= DASH
}

/// The parts of a cell, if it should be a list that the rules have not split.
pub fn likely_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '/']).map(str::trim)
}

/// A cell of one of the sheets that have been read.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub sheet: usize,
    pub row: usize,
    pub column: usize,
}

pub struct ColumnValue {
    /// As it was first written.
    pub text: String,
    pub kind: CellKind,
    pub place: Place,
}

pub struct Column {
    pub name: String,
    pub values: Vec<ColumnValue>,
    ids: HashMap<String, ValueId>,
    /// The table that gives a choice its value here: that of the choices, or one of facts.
    pub owner: Option<usize>,
}

impl Column {
    pub fn new(name: &str) -> Self {
        let mut column =
            Self { name: name.into(), values: Vec::new(), ids: HashMap::new(), owner: None };
        column.add("", CellKind::Text, Place::default());
        column.add("-", CellKind::Text, Place::default());
        column
    }

    pub fn add(&mut self, text: &str, kind: CellKind, place: Place) -> ValueId {
        *self.ids.entry_ref(&*normal_form(text)).or_insert_with(|| {
            self.values.push(ColumnValue { text: text.replace('\n', " "), kind, place });
            self.values.len() as ValueId - 1
        })
    }

    pub fn find(&self, text: &str) -> Option<ValueId> {
        self.ids.get(&*normal_form(text)).copied()
    }

    pub fn text(&self, value: ValueId) -> &str {
        &self.values[value as usize].text
    }
}

/// One text for all the ways in which CSV files, workbooks, data frames and TOML write a value.
pub fn normal_form(text: &str) -> Cow<'_, str> {
    let whole = text.strip_suffix(".0").filter(|it| it.parse::<i64>().is_ok());
    let truth = ["true", "false"].into_iter().find(|it| text.eq_ignore_ascii_case(it));
    let dash = ["--", "–", "—"].contains(&text).then_some("-");
    match whole.or(truth).or(dash) {
        Some(plain) => plain.into(),
        // An accent may be saved as a character of its own.
        None if text.contains('\n') || !text.is_ascii() => {
            String::from_iter(text.replace('\n', " ").nfc()).into()
        }
        None => clock::of_typed(text).map_or(text.into(), Cow::Owned),
    }
}
