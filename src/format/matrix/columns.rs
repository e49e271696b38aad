//! What each column of a table is for. A column that could be an item or not is refused.

use super::NO_ROWS;
use super::cells::{Marks, Value, counts_up};
use super::records::Record;
use super::summary::{DEMAND_NAMES, LIMIT_NAMES, TOTAL_NAMES, is_label_of};
use super::table::Table;
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::{OPTION_LIMIT, Settings, number, over_limit};
use crate::format::text::{InputError, Lines, quoted};
use std::collections::HashSet;

/// Names that only a column of row numbers has. pandas gives `level_0` to its own index.
const INDEX_NAMES: &[&str] = &["id", "index", "idx", "level_0", "level_1"];
/// Names that such a column often has, though an item may too.
const LABEL_NAMES: &[&str] = &[
    "#", "no", "no.", "nr", "nr.", "num", "number", "row", "key", "option", "set", "label", "name",
];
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
    /// Looks at all the rows, and leaves them to be read again.
    pub fn of(
        table: &mut Table,
        lines: &mut Lines,
        settings: Settings<'_>,
    ) -> Result<Self, InputError> {
        let (names, width, marks) = (Names::new(&table.names), table.names.len(), table.marks);
        let cost = settings.cost_column.map(|wanted| {
            let by_number =
                || number::<usize>(wanted)?.ok()?.checked_sub(1).filter(|&it| it < width);
            let advice = "give a name from the matrix's header, or a cell's number from 1";
            let fault = || table.error(format!("--cost: no column {}; {advice}", quoted(wanted)));
            names.find(wanted).or_else(by_number).ok_or_else(fault)
        });
        let cost = cost.transpose()?;
        let given = match settings.labels {
            [] => None,
            [word] if word == "none" && names.find(word).is_none() => Some(vec![false; width]),
            labels => Some(names.select("--labels", labels).map_err(|it| table.error(it))?),
        };
        let mut columns = Self { cost, tallies: vec![Tally::default(); width], ..Self::default() };
        lines.mark();
        table.each_row(lines, |row| columns.count(row, marks))?;
        lines.rewind();
        table.bound_rows.check(cost, lines)?;

        let corner = table.names.iter().position(|name| !name.is_empty()).unwrap_or(0);
        let candidates = (corner..width).filter(|&column| Some(column) != cost);
        let mut filled = candidates.clone().filter(|&column| columns.tallies[column].filled > 0);
        let marked = filled
            .clone()
            .filter(|&it| columns.tallies[it].marks[marks as usize] == columns.tallies[it].filled);
        let marked: Vec<_> = marked.collect();
        let judge = Judge {
            table,
            columns: &columns,
            first: filled.next(),
            marked: marked.first().map_or(0..0, |&first| first..marked[marked.len() - 1]),
            ones: marked.iter().map(|&column| u64::from(columns.tallies[column].ones)).sum(),
            writes_zeros: marked
                .iter()
                .any(|&it| columns.tallies[it].filled > columns.tallies[it].ones),
        };
        let (mut items, mut aside) =
            (Vec::new(), Vec::from_iter((0..corner).filter(|&it| Some(it) != cost)));
        for column in candidates {
            let is_unnamed = table.header.is_some() && table.names[column].is_empty();
            let is_item = match &given {
                _ if is_unnamed && columns.tallies[column].filled == 0 => false,
                _ if table.is_weighted(column) => true,
                Some(given) => !given[column],
                None => judge.is_item(column)?,
            };
            if is_item && is_unnamed && marked.binary_search(&column).is_ok() {
                return Err(table.error(format!("cell {} has no name", column + 1)));
            }
            if is_item { items.push(column) } else { aside.push(column) }
        }
        if items.is_empty() {
            Err(table.error(NO_ROWS))
        } else {
            Ok(Self { items, aside, has_weights: !settings.weights.is_empty(), ..columns })
        }
    }

    fn count(&mut self, row: &Record, marks: Marks) -> Result<(), InputError> {
        if self.rows as usize == OPTION_LIMIT {
            return Err(row.error(over_limit(OPTION_LIMIT, "rows")));
        }
        self.rows += 1;
        for (tally, &value) in self.tallies.iter_mut().zip(&row.values) {
            tally.filled += u32::from(value != Value::Blank);
            tally.ones += u32::from(value == Value::One(marks));
            match value {
                Value::Blank => tally.blanks += 1,
                Value::Zero(sort) | Value::One(sort) => tally.marks[sort as usize] += 1,
                Value::Number => tally.numbers += 1,
                Value::Word => tally.words += 1,
                Value::Sign => {}
            }
        }
        Ok(())
    }

    /// Whether its label says that the row gives demands, or both that and its cells say totals.
    pub fn is_summary(&self, row: &Record, columns: &[String]) -> bool {
        let is_labelled =
            |names| self.aside.iter().any(|&it| is_label_of(names, row.cells.get(it), columns));
        let cell = |column: usize| u32::from(matches!(row.value(column), Value::One(_)));
        is_labelled(TOTAL_NAMES)
            && self.items.iter().all(|&it| self.tallies[it].ones == 2 * cell(it))
            || is_labelled(DEMAND_NAMES)
            || self.has_weights && (is_labelled(TOTAL_NAMES) || is_labelled(LIMIT_NAMES))
    }
}

/// Tells the items from the other columns, where `--labels` does not.
struct Judge<'a> {
    table: &'a Table,
    columns: &'a Columns,
    /// The first column with anything in it but costs, or labels under an empty corner.
    first: Option<usize>,
    /// From the first column that has only marks, up to the last.
    marked: std::ops::Range<usize>,
    /// In all of those that have only marks.
    ones: u64,
    writes_zeros: bool,
}

impl Judge<'_> {
    /// A column with a stray cell passes for an item, so that the cell is blamed when it is read.
    fn is_item(&self, column: usize) -> Result<bool, InputError> {
        let (table, tally, rows) = (self.table, self.columns.tallies[column], self.columns.rows);
        let name = &*table.names[column];
        let doubt = |other_reading: &str| {
            let shown = if name.is_empty() { (column + 1).to_string() } else { quoted(name) };
            Err(table.error(format!(
                "column {shown} may be an item, or {other_reading}; \
                 list the columns that are no items with --labels, or say --labels none"
            )))
        };
        if tally.filled == 0 {
            return match table.header {
                _ if !self.writes_zeros && self.marked.contains(&column) => Ok(true),
                Some(_) if tally.blanks == 0 => Ok(true),
                Some(_) => doubt("room for notes"),
                None if self.writes_zeros => Ok(false),
                None => doubt("an empty margin"),
            };
        }
        if tally.filled > tally.marks[table.marks as usize] {
            return Ok(!self.holds_labels(column));
        }
        // One or two rows are numbered with nothing but a 0 and a 1.
        let counts_rows = rows <= 2 && column < self.marked.end && counts_up(&self.cells(column));
        if counts_rows && is_among(INDEX_NAMES, name) {
            Ok(false)
        } else if counts_rows && is_like_id(name) {
            doubt("the numbers of the rows")
        } else if is_among(TOTAL_NAMES, name) && 2 * u64::from(tally.ones) == self.ones {
            doubt("the totals of the rows")
        } else if is_among(COST_NAMES, name) && tally.ones == rows && self.columns.cost.is_none() {
            doubt("costs, for --cost")
        } else {
            Ok(true)
        }
    }

    /// Its cells in the first rows.
    fn cells(&self, column: usize) -> Vec<&str> {
        self.table.first_rows.iter().map(|row| row.cells.get(column)).collect()
    }

    /// Whether it plainly holds labels or notes, and no costs, weights or marks with a slip.
    fn holds_labels(&self, column: usize) -> bool {
        let (tally, rows) = (self.columns.tallies[column], self.columns.rows);
        let (cells, is_first) = (self.cells(column), self.first == Some(column));
        let (own_marks, is_full) = (tally.marks[self.table.marks as usize], tally.filled == rows);
        let is_distinct = is_full && HashSet::<&&str>::from_iter(&cells).len() == cells.len();
        if tally.numbers > 0 && 2 * (tally.numbers + own_marks) >= tally.filled {
            let counts_rows =
                is_first && rows > 2 && counts_up(&cells) && matches!(cells[0], "0" | "1");
            return counts_rows || is_distinct && is_like_id(&self.table.names[column]);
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
                && !is_among(INDEX_NAMES, &self.table.names[self.marked.start]);
            let is_text = tally.words > 0 || is_distinct && rows > 1;
            is_text && own_marks == 0 && !is_mostly_marks && !is_inside
        }
    }
}

fn is_like_id(name: &str) -> bool {
    let has_suffix = ["_id", " id", "ID", "Id"].iter().any(|suffix| name.ends_with(suffix));
    has_suffix || is_among(INDEX_NAMES, name) || is_among(LABEL_NAMES, name)
}
