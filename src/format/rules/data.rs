//! All the tables of a rules file: the choices, and the facts that give them more columns.

use super::column::{Column, Place, ValueId};
use super::spec::{Name, Spec, SpecText, unknown};
use super::table::{Table, TableColumn, distinct};
use crate::format::cover_file::rows::GridShape;
use crate::format::cover_file::spelling::Spellings;
use crate::format::cover_file::{Reader, Warnings, over_limit};
use crate::format::sheet::Sheet;
use crate::format::text::{InputError, Message};
use hashbrown::HashMap;
use std::ops::Range;

/// The most choices, the most groups of one rule, and the most rows that a join may give.
pub const MOST_ROWS: usize = 10_000_000;

/// A column's place in [`Data::columns`].
pub type ColumnId = usize;

/// The owner of the choices' own columns. Facts follow it, in their order.
pub const CHOICES: usize = 0;

pub struct FactsTable {
    pub table: Table,
    pub by: Vec<ColumnId>,
    /// Those columns and the table's file in the rules, for messages.
    pub written_by: Vec<Name>,
    pub span: Range<usize>,
    pub is_many: bool,
    /// The rows for each combination of values in the columns of `by`.
    pub index: HashMap<Vec<ValueId>, Vec<u32>>,
}

pub struct Data<'r> {
    pub spec: &'r Spec,
    pub text: &'r SpecText,
    pub settings: &'r Reader,
    pub sheets: Vec<Sheet>,
    pub columns: Vec<Column>,
    column_ids: HashMap<String, ColumnId>,
    pub choices: Table,
    pub grid: Option<GridShape>,
    pub facts: Vec<FactsTable>,
    pub warnings: Warnings,
}

impl<'r> Data<'r> {
    pub fn new(spec: &'r Spec, text: &'r SpecText, settings: &'r Reader) -> Self {
        Self {
            spec,
            text,
            settings,
            sheets: Vec::new(),
            columns: Vec::new(),
            column_ids: HashMap::new(),
            choices: Table::default(),
            grid: None,
            facts: Vec::new(),
            warnings: Warnings::default(),
        }
    }

    /// The column with this heading, in any letter case. It is new if no table has had it.
    pub fn add_column(&mut self, name: &str) -> ColumnId {
        *self.column_ids.entry(name.to_lowercase()).or_insert_with(|| {
            self.columns.push(Column::new(name));
            self.columns.len() - 1
        })
    }

    /// A column that each choice has, by itself or through its facts.
    pub fn column(&self, name: &Name) -> Result<ColumnId, InputError> {
        let id = self.column_ids.get(&name.get_ref().to_lowercase());
        id.copied().filter(|&id| self.columns[id].owner.is_some()).ok_or_else(|| {
            let known = self.columns.iter().filter(|it| it.owner.is_some()).map(|it| &*it.name);
            self.text.error(name.span(), unknown("column", name.get_ref(), known))
        })
    }

    pub fn all_columns(&self, names: &[Name]) -> Result<Vec<ColumnId>, InputError> {
        names.iter().map(|name| self.column(name)).collect()
    }

    /// The facts that a column comes from, unless it is the choices' own.
    pub fn facts_of(&self, column: ColumnId) -> Option<&FactsTable> {
        self.facts.get(self.columns[column].owner?.checked_sub(CHOICES + 1)?)
    }

    /// Whether the values of these columns decide that of another.
    pub fn is_fact_of(&self, column: ColumnId, known: &[ColumnId]) -> bool {
        let is_decided = |facts: &FactsTable| {
            !facts.is_many && facts.by.iter().all(|&key| self.is_fact_of(key, known))
        };
        known.contains(&column) || self.facts_of(column).is_some_and(is_decided)
    }

    /// The tables that have one row for each combination of just these columns.
    pub fn facts_by(&self, columns: &[ColumnId]) -> impl Iterator<Item = &FactsTable> {
        let has_them =
            |by: &[ColumnId]| by.len() == columns.len() && by.iter().all(|it| columns.contains(it));
        self.facts.iter().filter(move |facts| !facts.is_many && has_them(&facts.by))
    }

    /// All the values that the tables name in a column, as first listed. Its own facts come first.
    pub fn named(&self, column: ColumnId) -> Vec<ValueId> {
        let by = [column];
        let own = self.facts_by(&by).map(|facts| &facts.table);
        let tables = own.chain([&self.choices]).chain(self.facts.iter().map(|it| &it.table));
        distinct(
            tables.filter_map(|table| table.column(column)).flat_map(|it| it.named.iter().copied()),
        )
    }

    /// Every combination of these values. `span` is the place to blame if there are too many.
    pub fn combinations(
        &self,
        factors: Vec<(ColumnId, Vec<ValueId>)>,
        span: Range<usize>,
    ) -> Result<Table, InputError> {
        let len = factors
            .iter()
            .fold(1, |product: usize, (_, values)| product.saturating_mul(values.len()));
        if len > MOST_ROWS {
            let sizes = Vec::from_iter(factors.iter().map(|(_, values)| values.len().to_string()));
            let cause =
                format!("{} is {}", sizes.join(" × "), over_limit(MOST_ROWS, "combinations"));
            return Err(self.text.error(span, cause));
        }
        let mut period = len;
        let columns = factors.into_iter().map(|(id, named)| {
            period /= named.len().max(1);
            let cells = (0..len).map(|row| named[row / period % named.len()]).collect();
            TableColumn { id, cells, named, at: None }
        });
        Ok(Table { columns: columns.collect(), len, source: None })
    }

    /// Refuses two values that differ only in case or spacing. If the column makes groups, it also
    /// refuses one like `N/A`.
    pub fn check_spelling(&self, column: ColumnId, makes_groups: bool) -> Result<(), InputError> {
        let mut spellings = Spellings::new(self.settings);
        self.named(column).into_iter().try_for_each(|value| {
            let text = self.columns[column].text(value);
            let checked = if makes_groups { spellings.add_cell(text) } else { spellings.add(text) };
            checked.map_err(|cause| self.value_error(column, value, cause))
        })
    }

    /// As in `date 2027-03-01, shift E`.
    pub fn describe(&self, columns: &[ColumnId], values: &[ValueId]) -> String {
        let mut text = String::new();
        self.describe_in(&mut text, columns, values);
        text
    }

    /// Adds those words to `text`.
    pub fn describe_in(&self, text: &mut String, columns: &[ColumnId], values: &[ValueId]) {
        for (place, (&id, &value)) in columns.iter().zip(values).enumerate() {
            let column = &self.columns[id];
            text.push_str(if place == 0 { "" } else { ", " });
            text.push_str(&column.name);
            text.push(' ');
            text.push_str(column.text(value));
        }
    }

    /// A fault at the first cell that has this value.
    pub fn value_error(
        &self,
        column: ColumnId,
        value: ValueId,
        cause: impl Into<Message>,
    ) -> InputError {
        let Place { sheet, row, column } = self.columns[column].values[value as usize].place;
        self.sheets[sheet].row(row).error_at(column, cause)
    }

    /// A fault in a table's row, and in its cell of this column if it has one.
    pub fn row_error(
        &self,
        table: &Table,
        row: usize,
        column: Option<ColumnId>,
        cause: impl Into<Message>,
    ) -> InputError {
        let Some((sheet, rows)) = &table.source else {
            return self.text.error(self.spec.choices.span(), cause);
        };
        let row = self.sheets[*sheet].row(rows[row] as usize);
        match column.and_then(|id| table.column(id)?.at) {
            Some(at) => row.error_at(at, cause),
            None => row.error(cause),
        }
    }
}
