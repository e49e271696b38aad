//! A sheet as a table of values: its header is found, and a grid becomes a row for each filled cell.

use super::column::{EMPTY, Place, ValueId, is_nothing};
use super::data::{ColumnId, Data, MOST_ROWS};
use super::spec::{Grid, Name, unknown};
use crate::format::cover_file::over_limit;
use crate::format::cover_file::rows::GridShape;
use crate::format::cover_file::selection::Names;
use crate::format::sheet::totals::{TOTAL_NAMES, is_label_of};
use crate::format::sheet::{Row, Sheet, as_typed};
use crate::format::table::{TITLE_LIMIT, check_long_numbers, is_row};
use crate::format::text::{InputError, message, quoted};
use hashbrown::{HashMap, HashSet};

#[derive(Clone, Default)]
pub struct Table {
    pub columns: Vec<TableColumn>,
    pub len: usize,
    /// Its sheet, and each row's place among that sheet's. A table of combinations has none.
    pub source: Option<(usize, Vec<u32>)>,
}

#[derive(Clone)]
pub struct TableColumn {
    pub id: ColumnId,
    pub cells: Vec<ValueId>,
    /// The values that it names, as first listed. A grid's empty rows and columns name theirs too.
    pub named: Vec<ValueId>,
    /// Its column in the sheet. Those that a grid makes have none.
    pub at: Option<usize>,
}

impl TableColumn {
    pub fn new(id: ColumnId, cells: Vec<ValueId>, at: Option<usize>) -> Self {
        Self { id, named: distinct(cells.iter().copied()), cells, at }
    }
}

/// Some columns, row by row, so that a row's values can be looked up together.
pub struct Keys {
    values: Vec<ValueId>,
    width: usize,
}

impl Keys {
    pub fn new(len: usize, columns: &[impl AsRef<[ValueId]>]) -> Self {
        let values = (0..len).flat_map(|row| columns.iter().map(move |cells| cells.as_ref()[row]));
        Self { values: values.collect(), width: columns.len() }
    }

    pub fn of(&self, row: usize) -> &[ValueId] {
        &self.values[row * self.width..][..self.width]
    }
}

/// The values that name something, each once.
pub fn distinct(values: impl Iterator<Item = ValueId>) -> Vec<ValueId> {
    let mut seen = HashSet::new();
    values.filter(|&value| !is_nothing(value) && seen.insert(value)).collect()
}

impl Table {
    pub fn column(&self, id: ColumnId) -> Option<&TableColumn> {
        self.columns.iter().find(|column| column.id == id)
    }

    /// Each row's values in these columns, which it must have.
    pub fn keys(&self, columns: &[ColumnId]) -> Keys {
        let cells = columns.iter().map(|&id| &*self.column(id).expect("the table has it").cells);
        Keys::new(self.len, &Vec::from_iter(cells))
    }

    /// The first two rows that agree in these columns.
    pub fn repeat(&self, columns: &[ColumnId]) -> Option<[usize; 2]> {
        let keys = self.keys(columns);
        let mut first_rows = HashMap::with_capacity(self.len);
        (0..self.len).find_map(|row| Some([first_rows.insert(keys.of(row), row)?, row]))
    }

    /// Keeps these rows, which may repeat.
    pub fn select(&mut self, rows: &[u32]) {
        let sources = self.source.iter_mut().map(|(_, rows)| rows);
        for cells in self.columns.iter_mut().map(|column| &mut column.cells).chain(sources) {
            *cells = rows.iter().map(|&row| cells[row as usize]).collect();
        }
        self.len = rows.len();
    }
}

/// The first row that has the most of the wanted headings, and how many it has. A title has one cell.
pub fn header_of<'s>(sheet: &'s Sheet, wanted: &[&Name]) -> Option<(Row<'s>, usize)> {
    let wanted: HashSet<_> = wanted.iter().map(|name| name.get_ref().to_lowercase()).collect();
    let found = |row: Row<'_>| {
        let headings: HashSet<_> = (0..row.len()).map(|at| row.name(at).to_lowercase()).collect();
        headings.intersection(&wanted).count()
    };
    let rows = sheet.rows().take(if sheet.is_frame() { 1 } else { TITLE_LIMIT });
    let rows = rows.filter(|row| !row.is_like_comment() || row.filled() > 1);
    rows.map(|row| (row, found(row)))
        .min_by_key(|&(row, found)| (std::cmp::Reverse(found), row.filled() < 2))
}

/// The header and the rows of a sheet, while its cells are read.
pub struct Body<'s> {
    /// The number that the sheet will have in [`Data`].
    sheet: usize,
    header: Row<'s>,
    names: Vec<String>,
    rows: Vec<Row<'s>>,
}

impl<'s> Body<'s> {
    pub fn new(
        data: &mut Data<'_>,
        sheet: &'s Sheet,
        wanted: &[&Name],
    ) -> Result<Self, InputError> {
        let (header, _) =
            header_of(sheet, wanted).ok_or_else(|| sheet.error("the table has no rows"))?;
        let names =
            Vec::from_iter((0..header.len()).map(|at| as_typed(&header.name(at)).to_owned()));
        let mut seen = HashSet::new();
        let is_repeated = |name: &String| !name.is_empty() && !seen.insert(name.to_lowercase());
        if let Some(at) = names.iter().position(is_repeated) {
            return Err(
                header.error_at(at, format!("two columns are named {}", quoted(&names[at])))
            );
        }
        for title in sheet.rows().take(header.index()).filter(|row| !row.is_like_comment()) {
            data.warnings.push(|| title.error("skipped as a title"));
        }
        sheet.check_merges(header.number(), |_| true)?;
        let mut rows = Vec::new();
        for row in sheet.rows().skip(header.index() + 1) {
            rows.extend(is_row(row, sheet, &names, names.len())?.then_some(row));
        }
        Ok(Self { sheet: data.sheets.len(), header, names, rows })
    }

    pub fn find(&self, name: &Name) -> Result<usize, InputError> {
        Names::new(&self.names).find(name.get_ref()).ok_or_else(|| {
            self.header.error(unknown(
                "column",
                name.get_ref(),
                self.names.iter().map(String::as_str).filter(|name| !name.is_empty()),
            ))
        })
    }

    fn place(&self, row: Row<'_>, column: usize) -> Place {
        Place { sheet: self.sheet, row: row.index(), column }
    }

    fn read_column(
        &self,
        data: &mut Data<'_>,
        at: usize,
        name: &str,
    ) -> Result<TableColumn, InputError> {
        check_long_numbers(&self.rows, at)?;
        let id = data.add_column(name);
        let mut known = HashMap::new();
        let cells = self.rows.iter().map(|&row| {
            let add =
                || data.columns[id].add(as_typed(row.text(at)), row.kind(at), self.place(row, at));
            *known.entry(row.id(at)).or_insert_with(add)
        });
        Ok(TableColumn::new(id, cells.collect(), Some(at)))
    }

    fn table_of(&self, columns: Vec<TableColumn>) -> Table {
        let rows = self.rows.iter().map(|row| row.index() as u32).collect();
        Table { columns, len: self.rows.len(), source: Some((self.sheet, rows)) }
    }

    /// A row for each of the sheet's. Nothing can refer to a column without a heading, so it is left out.
    pub fn read_list(&self, data: &mut Data<'_>) -> Result<Table, InputError> {
        let named = self.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
        let columns = named.map(|(at, name)| self.read_column(data, at, name));
        Ok(self.table_of(columns.collect::<Result<_, _>>()?))
    }

    /// A row for each filled cell: the kept columns, then its heading, and then the cell itself.
    pub fn read_grid(
        &self,
        data: &mut Data<'_>,
        grid: &Grid,
    ) -> Result<(Table, GridShape), InputError> {
        let mut kept = Vec::new();
        for name in &grid.keep.0 {
            // A grid's corner is often left empty.
            let has_corner = kept.is_empty()
                && self.names[0].is_empty()
                && self.rows.iter().any(|row| !row.text(0).is_empty());
            let at =
                self.find(name).or_else(|error| if has_corner { Ok(0) } else { Err(error) })?;
            kept.push(self.read_column(data, at, name.get_ref())?);
        }
        let mut table = self.table_of(kept);
        let is_unnamed = |&row: &usize| table.columns.iter().all(|it| it.cells[row] == EMPTY);
        if let Some(row) = (0..table.len).find(is_unnamed).filter(|_| !table.columns.is_empty()) {
            let cause =
                "the row has no name; a grid has one row of headings, and a name in each other";
            return Err(self.rows[row].error(cause));
        }
        if let Some([first, second]) =
            table.repeat(&Vec::from_iter(table.columns.iter().map(|it| it.id)))
        {
            let cause = message!(
                "the row is about the same as {}; keep one of them",
                self.rows[first].place()
            );
            return Err(self.rows[second].error(cause));
        }
        let spread = self.spread_columns(&table, grid)?;

        let [columns, cells] = [&grid.columns, &grid.cells].map(|it| data.add_column(it.get_ref()));
        let mut headings = Vec::new();
        for &at in &spread {
            let place = self.place(self.header, at);
            let heading = data.columns[columns].add(&self.names[at], self.header.kind(at), place);
            headings.push(heading);
        }
        let mut known = HashMap::new();
        let [mut rows, mut cell_headings, mut values] = [const { Vec::new() }; 3];
        for (number, &row) in (0..).zip(&self.rows) {
            for (&at, &heading) in spread.iter().zip(&headings) {
                let add = || {
                    data.columns[cells].add(
                        as_typed(row.text(at)),
                        row.kind(at),
                        self.place(row, at),
                    )
                };
                let value = *known.entry(row.id(at)).or_insert_with(add);
                if !is_nothing(value) {
                    rows.push(number);
                    cell_headings.push(heading);
                    values.push(value);
                }
            }
            if rows.len() > MOST_ROWS {
                return Err(row.error(over_limit(MOST_ROWS, "choices")));
            }
        }
        let named = distinct(headings.into_iter());
        let text = |column: ColumnId, value| data.columns[column].text(value).to_owned();
        let key = |row: usize| table.columns.iter().map(|it| text(it.id, it.cells[row])).collect();
        let shape = GridShape {
            rows: (0..table.len).map(key).collect(),
            headings: named.iter().map(|&heading| text(columns, heading)).collect(),
            divider: "/".into(),
        };
        table.select(&rows);
        table.columns.push(TableColumn { id: columns, cells: cell_headings, named, at: None });
        table.columns.push(TableColumn::new(cells, values, None));
        Ok((table, shape))
    }

    /// The columns of a grid whose headings are values.
    fn spread_columns(&self, kept: &Table, grid: &Grid) -> Result<Vec<usize>, InputError> {
        let ignored = grid.ignore.0.iter().filter_map(|name| self.find(name).ok());
        let others = Vec::from_iter(kept.columns.iter().filter_map(|it| it.at).chain(ignored));
        let mut spread = Vec::new();
        for (at, name) in self.names.iter().enumerate().filter(|(at, _)| !others.contains(at)) {
            if is_label_of(TOTAL_NAMES, name, &[]) {
                let cause =
                    "the column may give totals; remove it, or list it in the grid's `ignore`";
                return Err(self.header.error_at(at, cause));
            } else if !name.is_empty() {
                spread.push(at);
            } else if let Some(row) = self.rows.iter().find(|row| !row.text(at).is_empty()) {
                return Err(row.error_at(at, "the cell is filled, but its column has no heading"));
            }
        }
        Ok(spread)
    }
}
