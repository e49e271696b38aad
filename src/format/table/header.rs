//! The header of a table, which is the first row that has the columns that the settings name.

use crate::format::cover_file::selection::Names;
use crate::format::cover_file::{Head, Reader, number};
use crate::format::sheet::{Row, Sheet, csv};
use crate::format::text::{Lines, Mention, Message, Setting, message, quoted};
use std::cmp::Reverse;
use std::io::Cursor;

/// The most rows that are looked at, comments aside.
pub const TITLE_LIMIT: usize = 50;

pub struct Header<'a> {
    /// The header itself, or the first row of a table without one.
    pub row: Row<'a>,
    pub has_names: bool,
    /// Numbers from 1, if the table has no header.
    pub names: Vec<String>,
    pub items: Vec<usize>,
    pub options: Option<usize>,
    pub cost: Option<usize>,
    /// For each of `items`, the column of its weights. One that weighs itself is a single item.
    pub weights: Vec<Option<usize>>,
}

/// The separator with which the first lines have the header, or else come nearest to one.
pub fn separator(head: &Head, settings: &Reader) -> u8 {
    let texts = head.texts();
    let rank = |&separator: &u8| {
        let mut lines = Lines::new("", Cursor::new(texts.join("\n")));
        let sheet = csv::read_start(&mut lines, separator);
        let header = Header::find(&sheet, settings).ok().map(|it| it.row);
        let row = header.or(candidates(&sheet, settings).first().copied());
        // Spaces split titles and names too, so they come after the separators that split at all.
        let splits = row.is_some_and(|row| row.len() > 1);
        let merit = if sheet.is_spaced() { u8::from(splits) } else { 2 * u8::from(splits) };
        (header.is_none(), Reverse(merit), row.map(Row::number))
    };
    let declared = texts.iter().find_map(|text| csv::declared_separator(text));
    declared.or_else(|| csv::SEPARATORS.into_iter().min_by_key(rank)).unwrap_or(b',')
}

fn is_by_number(settings: &Reader) -> bool {
    let named = settings.items.iter().map(String::as_str);
    let named =
        named.chain(settings.options_column.as_deref()).chain(settings.cost_column.as_deref());
    let is_numeric = |word: &str| word.split('-').all(|it| number::<u8>(it.trim()).is_some());
    named.flat_map(|it| it.split(',')).any(is_numeric)
}

/// The rows that may be the header, the likeliest first.
fn candidates<'a>(sheet: &'a Sheet, settings: &Reader) -> Vec<Row<'a>> {
    let mut plain = sheet.rows().filter(|row| !row.is_like_comment());
    if sheet.is_frame() || is_by_number(settings) {
        return plain.take(1).collect();
    }
    let end = plain.nth(TITLE_LIMIT).map_or(usize::MAX, Row::index);
    let mut rows = Vec::from_iter(sheet.rows().take(end));
    // A title has one cell, and may be the name of a column.
    rows.sort_by_key(|row| row.filled() < 2);
    rows
}

impl<'a> Header<'a> {
    pub fn find(sheet: &'a Sheet, settings: &Reader) -> Result<Self, Message> {
        if is_by_number(settings) && settings.header.is_none() {
            return Err(message!(
                "a column is given by number, so say {} or {}",
                Setting::Header.is(true),
                Mention::Alternative(false.into())
            ));
        }
        let mut found = candidates(sheet, settings).into_iter().map(|row| Self::of(row, settings));
        let first = found.next().unwrap_or_else(|| Err("the table has no rows".into()));
        first.or_else(|cause| found.find_map(Result::ok).ok_or(cause))
    }

    /// The columns whose cells name items, which come before those that are single items.
    pub fn naming(&self) -> &[usize] {
        let columns = self.items.iter().zip(&self.weights);
        &self.items[..columns.filter(|(column, weights)| Some(**column) != **weights).count()]
    }

    pub fn is_read(&self, column: usize) -> bool {
        self.items.contains(&column)
            || self.weights.contains(&Some(column))
            || [self.options, self.cost].contains(&Some(column))
    }

    fn of(row: Row<'a>, settings: &Reader) -> Result<Self, Message> {
        let has_names = settings.header != Some(false);
        let name = |column| if has_names { row.name(column) } else { (column + 1).to_string() };
        let names = Vec::from_iter((0..row.len()).map(name));
        let finder = Names::new(&names);
        let columns = |setting: Setting, values: &[String]| {
            let selected = finder.select(setting, values)?;
            let columns = Vec::from_iter((0..names.len()).filter(|&column| selected[column]));
            let is_twice =
                |&&it: &&usize| names.iter().filter(|name| **name == names[it]).count() > 1;
            match columns.iter().find(is_twice) {
                Some(&it) => Err(Message::about(
                    setting,
                    format!("two columns are named {}", quoted(&names[it])),
                )),
                None => Ok(columns),
            }
        };
        let one = |setting: Setting, value: &str| match *columns(setting, &[value.to_owned()])? {
            [column] => Ok(column),
            _ => Err(message!("{} takes one column", setting)),
        };
        let mut items = columns(Setting::Items, &settings.items)?;
        let options = settings
            .options_column
            .as_deref()
            .map(|it| one(Setting::OptionsColumn, it))
            .transpose()?;
        let cost =
            settings.cost_column.as_deref().map(|it| one(Setting::CostColumn, it)).transpose()?;
        let mut weights = vec![None; items.len()];
        for word in settings.weights.iter().flat_map(|value| weighings(value, &finder)) {
            let (weighed, weight) = sides(word, &finder);
            let weighed = one(Setting::Weights, weighed)?;
            let weight = one(Setting::Weights, weight)?;
            match items.iter().position(|&column| column == weighed) {
                Some(at) if weighed != weight && weights[at].is_none() => {
                    weights[at] = Some(weight)
                }
                None if weighed == weight => {
                    items.push(weight);
                    weights.push(Some(weight));
                }
                _ => {
                    return Err(message!(
                        "{} takes ITEMS=COLUMN once for a column of {}, or another COLUMN, and not {}",
                        Setting::Weights,
                        Setting::Items,
                        quoted(word)
                    ));
                }
            }
        }
        Ok(Self { row, has_names, names, items, options, cost, weights })
    }
}

/// The parts of a value of the setting `weights`. A comma may also be in a column's name.
fn weighings<'v>(value: &'v str, names: &Names<'_>) -> Vec<&'v str> {
    let (weighed, weight) = sides(value, names);
    let is_one = names.find(weighed).and(names.find(weight)).is_some();
    if is_one { vec![value] } else { value.split(',').collect() }
}

/// The two columns of `ITEMS=COLUMN`, or one column twice. An `=` may also be in a name.
fn sides<'v>(word: &'v str, names: &Names<'_>) -> (&'v str, &'v str) {
    let mut cuts = word.match_indices('=').map(|(at, _)| (&word[..at], &word[at + 1..]));
    let first = cuts.clone().next().filter(|_| names.find(word).is_none());
    let known = cuts.find(|(left, right)| names.find(left).and(names.find(right)).is_some());
    known.or(first).unwrap_or((word, word))
}
