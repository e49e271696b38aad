//! What each column of a table is for. A column that could be an item or not is refused.

use super::cells::{Marks, Value, is_bit};
use super::table::{Table, counts_up};
use super::{NO_ROWS, not_a_mark};
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::{Settings, number};
use crate::format::text::{InputError, quoted};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Item,
    Cost,
    /// Labels, notes, or an empty margin.
    Aside,
}

/// How many cells of each kind a column has.
#[derive(Clone, Copy, Default)]
struct Tally {
    zeros: usize,
    ones: usize,
    /// Marks of another sort than the table's, such as `yes` among 0s and 1s.
    other_marks: usize,
    numbers: usize,
    texts: usize,
}

impl Tally {
    fn marks(self) -> usize {
        self.zeros + self.ones
    }

    fn others(self) -> usize {
        self.other_marks + self.numbers + self.texts
    }

    fn filled(self) -> usize {
        self.marks() + self.others()
    }
}

fn tallies(table: &Table) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); table.names.len()];
    for (tally, value) in table.rows.iter().flat_map(|row| row.values.iter().enumerate()) {
        let Some(tally) = tallies.get_mut(tally) else { continue };
        match *value {
            Value::Blank => {}
            Value::Zero(marks) if marks == table.marks => tally.zeros += 1,
            Value::One(marks) if marks == table.marks => tally.ones += 1,
            Value::Zero(_) | Value::One(_) => tally.other_marks += 1,
            Value::Number => tally.numbers += 1,
            Value::Text => tally.texts += 1,
        }
    }
    tallies
}

/// One role for each column, and at least one item.
pub fn roles(table: &mut Table, settings: Settings<'_>) -> Result<Vec<Role>, InputError> {
    let first_line = table.header.clone().unwrap_or_else(|| table.rows[0].line.clone());
    let fault = |cause: String| first_line.get().error(cause);
    let (names, width) = (Names::new(&table.names), table.names.len());
    let cost = settings.cost_column.map(|wanted| {
        let by_number = || number::<usize>(wanted)?.ok()?.checked_sub(1).filter(|&it| it < width);
        names.find(wanted).or_else(by_number).ok_or_else(|| fault(format!(
            "--cost: no column {}; give a name from the matrix's header, or a cell's number from 1",
            quoted(wanted)
        )))
    });
    let cost = cost.transpose()?;
    let given = match settings.labels {
        [] => None,
        [word] if word == "none" && names.find(word).is_none() => Some(vec![false; width]),
        labels => Some(names.select("--labels", labels).map_err(fault)?),
    };
    let tallies = tallies(table);
    let corner = table.names.iter().position(|name| !name.is_empty()).unwrap_or(0);
    let holds_marks = |&column: &usize| {
        column >= corner
            && Some(column) != cost
            && tallies[column].marks() > 0
            && tallies[column].others() == 0
            && (table.rows.len() > 2 || !is_index_name(&table.names[column]))
    };
    let left = (0..width).find(holds_marks).unwrap_or(width);
    let right = (0..width).rfind(holds_marks).unwrap_or(width);
    let first = (corner..width).find(|&it| Some(it) != cost && tallies[it].filled() > 0);
    let writes_zeros = (0..width).filter(holds_marks).any(|column| tallies[column].zeros > 0);
    let mut roles = Vec::new();
    for (index, &tally) in tallies.iter().enumerate() {
        let (is_first, is_inside) = (Some(index) == first, (left..right).contains(&index));
        let mut column = Column { table, index, tally, is_first, is_inside, writes_zeros };
        roles.push(match &given {
            _ if Some(index) == cost => Role::Cost,
            _ if index < corner => Role::Aside,
            Some(given) if given[index] => Role::Aside,
            Some(_) if tally.others() > tally.other_marks => return Err(column.stray_cell()),
            Some(_) => column.as_item()?,
            None if tally.filled() == 0 => column.when_empty()?,
            None if tally.others() == 0 => column.when_marked(index < right)?,
            None if column.is_aside() => Role::Aside,
            None => return Err(column.stray_cell()),
        });
    }
    if roles.contains(&Role::Item) { Ok(roles) } else { Err(fault(NO_ROWS.into())) }
}

struct Column<'a> {
    table: &'a mut Table,
    index: usize,
    tally: Tally,
    /// No column before it has anything in it but costs, or labels under an empty corner.
    is_first: bool,
    /// It has columns of marks on both sides.
    is_inside: bool,
    /// The table does not leave its 0s blank.
    writes_zeros: bool,
}

impl Column<'_> {
    fn name(&self) -> &str {
        &self.table.names[self.index]
    }

    /// What a flag calls it.
    fn handle(&self) -> String {
        if self.name().is_empty() { (self.index + 1).to_string() } else { quoted(self.name()) }
    }

    fn cells(&mut self) -> Vec<String> {
        let Table { rows, splitter, .. } = self.table;
        rows.iter().map(|row| row.cell(self.index, splitter)).collect()
    }

    fn error(&self, cause: String) -> InputError {
        self.table.header.as_ref().unwrap_or(&self.table.rows[0].line).get().error(cause)
    }

    fn in_doubt(&self, other_reading: &str) -> InputError {
        self.error(format!(
            "column {} may be an item, or {other_reading}; \
             list the columns that are no items with --labels, or say --labels none",
            self.handle()
        ))
    }

    fn as_item(&self) -> Result<Role, InputError> {
        match (&self.table.header, self.name(), self.tally.filled()) {
            (Some(_), "", 0) => Ok(Role::Aside),
            (Some(_), "", _) => Err(self.error(format!("cell {} has no name", self.index + 1))),
            _ => Ok(Role::Item),
        }
    }

    fn when_empty(&self) -> Result<Role, InputError> {
        let is_written = self.table.rows.iter().take(1).any(|row| self.index < row.values.len());
        match (self.table.header.is_some(), self.name().is_empty()) {
            (true, false) if self.writes_zeros && is_written => {
                Err(self.in_doubt("room for notes"))
            }
            (true, _) => self.as_item(),
            (false, _) if self.writes_zeros => Ok(Role::Aside),
            (false, _) if self.is_inside => Ok(Role::Item),
            (false, _) => Err(self.in_doubt("an empty margin")),
        }
    }

    /// One or two rows may be numbered with nothing but a 0 and a 1.
    fn when_marked(&mut self, has_items_after: bool) -> Result<Role, InputError> {
        let could_count =
            has_items_after && self.table.marks == Marks::Bits && self.table.rows.len() <= 2;
        if could_count && may_be_index_name(self.name()) && counts_up(&self.cells()) {
            return match is_index_name(self.name()) {
                true => Ok(Role::Aside),
                false => Err(self.in_doubt("the numbers of the rows")),
            };
        }
        self.as_item()
    }

    /// Whether it plainly holds labels or notes, and no costs, weights or marks with a slip.
    fn is_aside(&mut self) -> bool {
        let (tally, cells) = (self.tally, self.cells());
        let is_distinct = tally.filled() == cells.len()
            && HashSet::<&String>::from_iter(&cells).len() == cells.len();
        if tally.numbers > 0 && tally.numbers + tally.marks() >= tally.texts + tally.other_marks {
            let numbers_the_rows =
                counts_up(&cells) && cells.len() > 2 && matches!(&*cells[0], "0" | "1");
            let is_marked =
                cells.iter().all(|cell| cell.starts_with('#') || Value::of(cell) != Value::Number);
            return is_distinct
                && (may_be_index_name(self.name()) || self.is_first && numbers_the_rows)
                || self.is_first && is_marked && tally.marks() == 0;
        }
        let sorts = || cells.iter().filter(|it| !it.is_empty()).map(|cell| Value::of(cell).marks());
        let is_one_sort = sorts().all(|sort| sort.is_some() && Some(sort) == sorts().next());
        let is_word = |cell: &String| {
            Value::of(cell) == Value::Text
                && cell.chars().filter(|it| it.is_alphabetic()).count() > 1
        };
        match self.is_first {
            true if tally.marks() > 0 => {
                tally.zeros.max(tally.ones) == 1
                    && tally.others()
                        >= tally.marks() + usize::from(self.table.marks == Marks::Bits)
            }
            true => {
                !is_one_sort && (tally.filled() == cells.len() || cells.iter().any(is_word))
                    || cells.len() == 1 && !is_bit(&cells[0])
            }
            false => {
                !self.is_inside
                    && tally.marks() == 0
                    && !is_one_sort
                    && (is_distinct && cells.len() > 1 || cells.iter().any(is_word))
            }
        }
    }

    /// Blames the first cell that is no mark.
    fn stray_cell(&mut self) -> InputError {
        let (handle, index) = (self.handle(), self.index);
        let Table { rows, splitter, marks, .. } = self.table;
        let is_stray = |value: Value| value != Value::Blank && value.marks() != Some(*marks);
        let row = rows.iter().find(|row| is_stray(row.value(index))).unwrap_or(&rows[0]);
        let advice = match row.value(index) {
            _ if self.tally.other_marks == self.tally.others() => {
                "; if its column is an item all the same, list only the others, or say --labels none"
            }
            _ => "",
        };
        let cause = format!(
            "{}; if column {handle} holds labels or notes, name it with --labels{advice}",
            not_a_mark(&row.cell(index, splitter), *marks)
        );
        row.error_at(index, splitter, cause)
    }
}

/// Whether a column of this name numbers the rows. pandas gives `level_0` to its own index.
fn is_index_name(name: &str) -> bool {
    ["id", "index", "idx"].iter().any(|known| name.eq_ignore_ascii_case(known))
        || name.starts_with("level_")
}

/// Whether a column of this name often numbers the rows, though it may well be an item.
fn may_be_index_name(name: &str) -> bool {
    let name = name.trim_end_matches('.').to_ascii_lowercase();
    let known = ["#", "no", "nr", "num", "number", "row", "key", "option", "set", "label", "name"];
    known.contains(&&*name)
        || name.ends_with("_id")
        || name.ends_with(" id")
        || is_index_name(&name)
}
