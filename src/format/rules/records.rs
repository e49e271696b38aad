//! The rows of a table, joined with as many facts as some columns need.

use super::column::{DASH, EMPTY, ValueId, likely_parts};
use super::data::{ColumnId, Data, FactsTable, MOST_ROWS};
use super::spec::nearest;
use super::table::{Keys, Table};
use crate::format::cover_file::over_limit;
use crate::format::text::{InputError, quoted};

/// A *record* is a row of the first table with one row of each other. Facts that are `many` give a
/// row any number of records, and the others just one.
pub struct Records<'d> {
    data: &'d Data<'d>,
    /// Each table, with its row in each record.
    joined: Vec<(&'d Table, Vec<u32>)>,
}

impl<'d> Records<'d> {
    pub fn new(data: &'d Data<'d>, table: &'d Table) -> Self {
        Self { data, joined: vec![(table, (0..table.len as u32).collect())] }
    }

    /// The records that have all these columns.
    pub fn with(
        data: &'d Data<'d>,
        table: &'d Table,
        columns: &[ColumnId],
    ) -> Result<Self, InputError> {
        let mut records = Self::new(data, table);
        columns.iter().try_for_each(|&column| records.require(column))?;
        Ok(records)
    }

    /// Each record's row of the first table. These never fall.
    pub fn rows(&self) -> &[u32] {
        &self.joined[0].1
    }

    fn source_of(&self, column: ColumnId) -> Option<&(&'d Table, Vec<u32>)> {
        self.joined.iter().find(|(table, _)| table.column(column).is_some())
    }

    fn require(&mut self, column: ColumnId) -> Result<(), InputError> {
        match self.data.facts_of(column) {
            _ if self.source_of(column).is_some() => Ok(()),
            Some(facts) => self.join(facts),
            None => {
                let cause = format!(
                    "the table needs the column {}",
                    quoted(&self.data.columns[column].name)
                );
                Err(self.data.row_error(self.joined[0].0, 0, None, cause))
            }
        }
    }

    pub fn values(&self, column: ColumnId) -> Vec<ValueId> {
        let (table, rows) = self.source_of(column).expect("the column was asked for");
        let cells = &table.column(column).expect("this table has it").cells;
        rows.iter().map(|&row| cells[row as usize]).collect()
    }

    /// The same, but it refuses an empty cell, and advises what to write there.
    pub fn filled_values(
        &self,
        column: ColumnId,
        advice: &str,
    ) -> Result<Vec<ValueId>, InputError> {
        let values = self.values(column);
        let Some(record) = values.iter().position(|&value| value == EMPTY) else {
            return Ok(values);
        };
        let (table, rows) = self.source_of(column).expect("it has just been read");
        let cause =
            format!("column {} is empty; write {advice}", quoted(&self.data.columns[column].name));
        Err(self.data.row_error(table, rows[record] as usize, Some(column), cause))
    }

    pub fn keys(&self, columns: &[ColumnId]) -> Keys {
        Keys::new(self.rows().len(), &Vec::from_iter(columns.iter().map(|&id| self.values(id))))
    }

    pub fn join(&mut self, facts: &'d FactsTable) -> Result<(), InputError> {
        facts.by.iter().try_for_each(|&column| self.require(column))?;
        let keys = self.keys(&facts.by);
        let mut records = Vec::new();
        let mut rows = Vec::new();
        for record in 0..self.rows().len() {
            let found = facts.index.get(keys.of(record)).map_or(&[][..], Vec::as_slice);
            if found.is_empty() && !facts.is_many {
                return Err(self.lack(facts, keys.of(record)));
            } else if rows.len() + found.len() > MOST_ROWS {
                let cause = format!(
                    "the choices and these facts are {}",
                    over_limit(MOST_ROWS, "combinations")
                );
                return Err(self.data.row_error(&facts.table, found[0] as usize, None, cause));
            }
            rows.extend(found);
            records.resize(rows.len(), record);
        }
        for (_, earlier) in self.joined.iter_mut().filter(|_| facts.is_many) {
            *earlier = records.iter().map(|&record| earlier[record]).collect();
        }
        self.joined.push((&facts.table, rows));
        Ok(())
    }

    /// The fault that the facts have no row for this key. A name that they never have is the likely cause.
    fn lack(&self, facts: &FactsTable, key: &[ValueId]) -> InputError {
        let data = self.data;
        let sheet =
            &data.sheets[facts.table.source.as_ref().expect("facts are read from a sheet").0];
        for (&id, &value) in facts.by.iter().zip(key) {
            let column = &data.columns[id];
            let named = &facts.table.column(id).expect("the facts have it").named;
            if let Err(empty) = self.filled_values(id, "the name that its facts have") {
                return empty;
            } else if !named.contains(&value) && value > DASH {
                let text = column.text(value);
                let nearest = nearest(text, named.iter().map(|&it| column.text(it)));
                let cause =
                    format!("{} has no {} {}{nearest}", sheet.name(), column.name, quoted(text));
                let is_known = |part: &str| column.find(part).is_some_and(|it| named.contains(&it));
                let is_list = likely_parts(text).all(is_known);
                let fault = data.value_error(id, value, cause);
                return if is_list {
                    fault.and("if it is a list, `split` the column")
                } else {
                    fault
                };
            }
        }
        InputError::new(
            sheet.name(),
            format!("there is no row for {}", data.describe(&facts.by, key)),
        )
    }
}
