//! What each column of a matrix is for. A column that could be an item or not is refused.

use super::NO_ROWS;
use super::layout::Layout;
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::{Reader, number};
use crate::format::sheet::marks::{Marks, Value, counts_up, is_hedge};
use crate::format::sheet::totals::{DEMAND_NAMES, LIMIT_NAMES, TOTAL_NAMES, is_label_of};
use crate::format::sheet::{Row, column_letters};
use crate::format::text::{InputError, Message, Setting, message, quoted};
use std::collections::HashSet;

/// Names that only a column of row numbers has. pandas gives `level_0` to its own index.
const INDEX_NAMES: &[&str] = &["id", "index", "idx", "level_0", "level_1"];
/// Names that such a column often has, though an item may too.
const LABEL_NAMES: &[&str] = &[
    "#", "no", "no.", "nr", "nr.", "num", "number", "row", "key", "option", "set", "label", "name",
];
/// Parts of the names of columns of notes.
const NOTE_NAMES: &[&str] = &["note", "comment", "remark", "descri", "mail", "phone", "name"];
const COST_NAMES: &[&str] = &["cost", "costs", "price", "weight"];

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn is_cost_name(name: &str) -> bool {
    is_among(COST_NAMES, name)
}

/// How many cells of each kind a column has.
#[derive(Clone, Copy, Default)]
struct Tally {
    blanks: u32,
    filled: u32,
    ones: u32,
    /// For each sort of marks.
    marks: [u32; Marks::ALL.len()],
    numbers: u32,
    words: u32,
}

#[derive(Default)]
pub struct Columns {
    /// At least one.
    pub items: Vec<usize>,
    pub cost: Option<usize>,
    /// Labels, notes, and empty margins.
    pub aside: Vec<usize>,
    /// Some items have weights.
    has_weights: bool,
    tallies: Vec<Tally>,
    rows: u32,
}

impl Columns {
    pub fn of(layout: &Layout<'_>, settings: &Reader) -> Result<Self, InputError> {
        let names = Names::new(&layout.names);
        let width = layout.names.len();
        let marks = layout.marks;
        let cost = settings.cost_column.as_deref().map(|wanted| {
            let by_number =
                || number::<usize>(wanted)?.ok()?.checked_sub(1).filter(|&it| it < width);
            let advice = "give a name from the matrix's header, or a cell's number from 1";
            let cause = || format!("no column {}; {advice}", quoted(wanted));
            let fault = || layout.error(Message::about(Setting::CostColumn, cause()));
            names.find(wanted).or_else(by_number).ok_or_else(fault)
        });
        let cost = cost.transpose()?;
        let given = match &settings.labels[..] {
            [] => None,
            [word] if word == "none" && names.find(word).is_none() => Some(vec![false; width]),
            labels => Some(names.select(Setting::Labels, labels).map_err(|it| layout.error(it))?),
        };
        let mut columns = Self { cost, tallies: vec![Tally::default(); width], ..Self::default() };
        layout.rows.iter().for_each(|&row| columns.count(row, layout));
        layout.bound_rows.check(cost, width)?;

        let corner = layout.names.iter().position(|name| !name.is_empty()).unwrap_or(0);
        let candidates = (corner..width).filter(|&column| Some(column) != cost);
        let mut filled = candidates.clone().filter(|&column| columns.tallies[column].filled > 0);
        let marked = filled
            .clone()
            .filter(|&it| columns.tallies[it].marks[marks as usize] == columns.tallies[it].filled);
        let marked: Vec<_> = marked.collect();
        let judge = Judge {
            layout,
            columns: &columns,
            first: filled.next(),
            marked: marked.first().map_or(0..0, |&first| first..marked[marked.len() - 1]),
            ones: marked.iter().map(|&column| u64::from(columns.tallies[column].ones)).sum(),
            writes_zeros: marked
                .iter()
                .any(|&it| columns.tallies[it].filled > columns.tallies[it].ones),
        };
        let mut items = Vec::new();
        let mut aside = Vec::from_iter((0..corner).filter(|&it| Some(it) != cost));
        for column in candidates {
            let is_unnamed = layout.header.is_some() && layout.names[column].is_empty();
            let is_item = match &given {
                _ if is_unnamed && columns.tallies[column].filled == 0 => false,
                _ if layout.is_weighted(column) => true,
                Some(given) => !given[column],
                None => judge.is_item(column)?,
            };
            if is_item && is_unnamed && marked.binary_search(&column).is_ok() {
                return Err(layout.error(format!("column {} has no name", column_letters(column))));
            }
            if is_item { items.push(column) } else { aside.push(column) }
        }
        if items.is_empty() {
            Err(layout.error(NO_ROWS))
        } else {
            Ok(Self { items, aside, has_weights: !settings.weights.is_empty(), ..columns })
        }
    }

    fn count(&mut self, row: Row<'_>, layout: &Layout<'_>) {
        self.rows += 1;
        for (tally, column) in self.tallies.iter_mut().zip(0..row.len()) {
            let value = layout.value(row, column);
            tally.filled += u32::from(value != Value::Blank);
            tally.ones += u32::from(value == Value::One(layout.marks));
            match value {
                Value::Blank => tally.blanks += 1,
                Value::Zero(sort) | Value::One(sort) => tally.marks[sort as usize] += 1,
                Value::Number => tally.numbers += 1,
                Value::Word => tally.words += 1,
                Value::Sign => {}
            }
        }
    }

    /// The column of the row's label. Labels stand before the items, or else just after them.
    pub fn label(&self, row: Row<'_>) -> Option<usize> {
        let before = self.aside.partition_point(|&column| column < self.items[0]);
        let labels = &self.aside[..before.max(1).min(self.aside.len())];
        // If one column has a number and another a name, prefer the name as the label.
        let is_name = |&&it: &&usize| {
            row.value(it).is_other_than(Marks::Bits) && row.value(it) != Value::Number
        };
        labels.iter().rfind(is_name).or(labels.last()).copied()
    }

    /// Whether the row seems to be no option: its label names demands, or its label and its cells
    /// both suggest totals.
    pub fn is_summary(&self, row: Row<'_>, layout: &Layout<'_>) -> bool {
        // Compare the label with the columns' names only if there are weights, since there may be
        // very many columns otherwise.
        let units = if self.has_weights { &layout.names[..] } else { &[] };
        let is_labelled =
            |names| self.aside.iter().any(|&it| is_label_of(names, row.text(it), units));
        let cell = |column: usize| u32::from(matches!(layout.value(row, column), Value::One(_)));
        is_labelled(TOTAL_NAMES)
            && self.items.iter().all(|&it| self.tallies[it].ones == 2 * cell(it))
            || is_labelled(DEMAND_NAMES)
            || self.has_weights && (is_labelled(TOTAL_NAMES) || is_labelled(LIMIT_NAMES))
    }
}

/// Tells the items from the other columns, where the settings do not.
struct Judge<'a> {
    layout: &'a Layout<'a>,
    columns: &'a Columns,
    /// The first column with anything in it but costs, or labels under an empty corner.
    first: Option<usize>,
    /// From the first column that has only marks, up to the last.
    marked: std::ops::Range<usize>,
    /// The number of ones in the columns that have only marks.
    ones: u64,
    writes_zeros: bool,
}

impl Judge<'_> {
    /// Whether the column is an item. One with a stray cell counts as an item, so that the error
    /// later points at that cell.
    fn is_item(&self, column: usize) -> Result<bool, InputError> {
        let layout = self.layout;
        let tally = self.columns.tallies[column];
        let rows = self.columns.rows;
        let name = &*layout.names[column];
        let doubt = |other_reading: Message| {
            let shown = if name.is_empty() { column_letters(column) } else { quoted(name) };
            Err(layout.error(message!(
                "column {} may be an item, or {}; {}",
                shown,
                other_reading,
                super::list_labels(layout.sheet.is_frame())
            )))
        };
        if tally.filled == 0 {
            return match layout.header {
                _ if !self.writes_zeros && self.marked.contains(&column) => Ok(true),
                Some(_) if tally.blanks == 0 => Ok(true),
                Some(_) => doubt("room for notes".into()),
                None if self.writes_zeros => Ok(false),
                None => doubt("an empty margin".into()),
            };
        }
        if tally.filled > tally.marks[layout.marks as usize] {
            return Ok(!self.holds_labels(column));
        }
        // With at most two rows, a column of row numbers holds only 0 and 1, and so looks like
        // marks.
        let counts_rows = rows <= 2 && column < self.marked.end && counts_up(&self.cells(column));
        if counts_rows && is_among(INDEX_NAMES, name) {
            Ok(false)
        } else if counts_rows && is_like_id(name) {
            doubt("the numbers of the rows".into())
        } else if is_among(TOTAL_NAMES, name) && 2 * u64::from(tally.ones) == self.ones {
            doubt("the totals of the rows".into())
        } else if is_among(COST_NAMES, name) && tally.ones == rows && self.columns.cost.is_none() {
            doubt(message!("costs, for {}", Setting::CostColumn))
        } else {
            Ok(true)
        }
    }

    /// Its cells in the first rows.
    fn cells(&self, column: usize) -> Vec<&str> {
        self.layout.first_rows().iter().map(|row| row.text(column)).collect()
    }

    /// Whether it plainly holds labels or notes, and no costs, weights or marks with a slip.
    fn holds_labels(&self, column: usize) -> bool {
        let tally = self.columns.tallies[column];
        let rows = self.columns.rows;
        let cells = self.cells(column);
        let is_first = self.first == Some(column);
        let own_marks = tally.marks[self.layout.marks as usize];
        let is_full = tally.filled == rows;
        let is_distinct = is_full && HashSet::<&&str>::from_iter(&cells).len() == cells.len();
        if tally.numbers > 0 && 2 * (tally.numbers + own_marks) >= tally.filled {
            let counts_rows =
                is_first && rows > 2 && counts_up(&cells) && matches!(cells[0], "0" | "1");
            return counts_rows || is_distinct && is_like_id(&self.layout.names[column]);
        }
        // A name may happen to be `x` or `1`, but most names are not.
        let is_mostly_marks = tally.marks.iter().any(|&count| 2 * count > tally.filled);
        if is_first && own_marks > 0 {
            own_marks <= 2 && 2 * own_marks < tally.filled
        } else if is_first {
            !is_mostly_marks && (is_full || tally.words > 0)
                || rows == 1 && tally.marks[Marks::Bits as usize] == 0
        } else {
            // Before the items, `id` may pass for marks, and so may be where they start.
            let is_inside = self.marked.contains(&column)
                && !is_among(INDEX_NAMES, &self.layout.names[self.marked.start]);
            let is_text = tally.words > 0 || is_distinct && rows > 1;
            is_text
                && own_marks == 0
                && !is_mostly_marks
                && !is_inside
                && !self.holds_answers(column)
        }
    }

    /// Whether its words may stand where marks would, as `Maybe` does. People who type their marks
    /// type such words too, so among those marks a few words are notes only if the heading says so.
    fn holds_answers(&self, column: usize) -> bool {
        let name = self.layout.names[column].to_lowercase();
        let mut cells = self.layout.rows.iter().map(|row| row.text(column));
        let is_sentence = |cell: &str| cell.split(' ').nth(3).is_some();
        let is_sparse = self.columns.tallies[column].filled < self.columns.rows;
        if name.is_empty() || NOTE_NAMES.iter().any(|word| name.contains(word)) {
            return false;
        }
        cells.clone().any(is_hedge)
            || self.layout.marks != Marks::Bits && is_sparse && !cells.any(is_sentence)
    }
}

fn is_like_id(name: &str) -> bool {
    let has_suffix = ["_id", " id", "ID", "Id"].iter().any(|suffix| name.ends_with(suffix));
    has_suffix || is_among(INDEX_NAMES, name) || is_among(LABEL_NAMES, name)
}
