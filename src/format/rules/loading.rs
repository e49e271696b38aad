//! Reading the tables that a rules file names, and checking that they fit together.

use super::column::{EMPTY, ValueId, is_nothing};
use super::condition::Filter;
use super::data::{CHOICES, ColumnId, Data, FactsTable, MOST_ROWS};
use super::records::Records;
use super::source::Opener;
use super::spec::{Dividers, Facts, Name, nearest, unknown};
use super::table::{Body, Table, TableColumn, distinct};
use crate::format::cover_file::over_limit;
use crate::format::sheet::CellKind;
use crate::format::text::{InputError, message, quoted};
use hashbrown::HashMap;

impl Data<'_> {
    pub fn load(&mut self, open: &mut Opener<'_>) -> Result<(), InputError> {
        let spec = self.spec;
        let choices = spec.choices.get_ref();
        if choices.file.is_some() != choices.every.0.is_empty()
            || choices.file.is_none() && choices.grid.is_some()
        {
            let cause = "the choices need either `every`, or a `file` that may be a `grid`";
            return Err(self.text.error(spec.choices.span(), cause));
        }
        if let Some(file) = &choices.file {
            self.choices = self.read_choices(file, open)?;
        }
        for facts in &spec.facts {
            self.read_facts(facts, open)?;
        }
        if choices.file.is_none() {
            self.choices = self.every(&choices.every.0)?;
        }
        self.assign_owners()?;
        let mut table = std::mem::take(&mut self.choices);
        self.split(&mut table, &choices.split)?;
        self.choices = table;
        self.skip()?;
        self.check_marks()?;
        self.check_choices()?;
        self.facts
            .iter()
            .filter(|it| !it.is_many)
            .try_for_each(|it| Records::new(self, &self.choices).join(it))?;
        self.check_keys_of_many()
    }

    fn read_choices(&mut self, file: &Name, open: &mut Opener<'_>) -> Result<Table, InputError> {
        let choices = self.spec.choices.get_ref();
        let wanted = self.spec.column_names();
        let sheet = self.open(file, open)?.into_sheet(choices.sheet.as_deref(), &wanted)?;
        let body = Body::new(self, &sheet, &wanted)?;
        let table = match &choices.grid {
            Some(grid) => {
                grid.ignore.0.iter().try_for_each(|name| body.find(name).map(drop))?;
                let (table, mut shape) = body.read_grid(self, grid)?;
                let divider = choices
                    .split
                    .iter()
                    .find(|(name, _)| name.get_ref().eq_ignore_ascii_case(grid.cells.get_ref()));
                divider.inspect(|(_, divider)| shape.divider.clone_from(divider.get_ref()));
                self.grid = Some(shape);
                table
            }
            None => body.read_list(self)?,
        };
        self.sheets.push(sheet);
        Ok(table)
    }

    fn read_facts(&mut self, facts: &Facts, open: &mut Opener<'_>) -> Result<(), InputError> {
        let names = Vec::from_iter(&facts.by.0);
        let sheet = self.open(&facts.file, open)?.into_sheet(facts.sheet.as_deref(), &names)?;
        let body = Body::new(self, &sheet, &names)?;
        names.iter().try_for_each(|name| body.find(name).map(drop))?;
        let mut table = body.read_list(self)?;
        facts.split.keys().try_for_each(|name| body.find(name).map(drop))?;
        self.sheets.push(sheet);
        let by = Vec::from_iter(names.iter().map(|name| self.add_column(name.get_ref())));
        self.check_filled(&table, &by)?;
        if facts.many {
            self.split(&mut table, &facts.split)?;
            return self.add_facts(table, &by, facts, true);
        }
        // A column of lists becomes facts of its own, so that the others still have one row for each key.
        let mut lists = Vec::new();
        for (name, divider) in &facts.split {
            let id = self.add_column(name.get_ref());
            let mut list = table.clone();
            list.columns.retain(|column| column.id == id || by.contains(&column.id));
            table.columns.retain(|column| column.id != id || by.contains(&id));
            self.split(&mut list, &[(name.clone(), divider.clone())].into())?;
            lists.push(list);
        }
        self.add_facts(table, &by, facts, false)?;
        lists.into_iter().try_for_each(|list| self.add_facts(list, &by, facts, true))
    }

    fn add_facts(
        &mut self,
        table: Table,
        by: &[ColumnId],
        written: &Facts,
        is_many: bool,
    ) -> Result<(), InputError> {
        let keys = table.keys(by);
        let mut index = HashMap::<Vec<ValueId>, Vec<u32>>::new();
        for row in 0..table.len {
            let rows = index.entry(keys.of(row).to_vec()).or_default();
            if let Some(&first) = rows.first().filter(|_| !is_many) {
                let first =
                    self.row_error(&table, first as usize, None, "").place.unwrap_or_default();
                let key = self.describe(by, keys.of(row));
                let cause =
                    format!("{key} has a row already, at {first}; keep one, or say `many = true`");
                return Err(self.row_error(&table, row, None, cause));
            }
            rows.push(row as u32);
        }
        let written_by = written.by.0.clone();
        let span = written.file.span();
        self.facts.push(FactsTable { table, by: by.to_vec(), written_by, span, is_many, index });
        Ok(())
    }

    /// Refuses an empty cell in these columns, as far as the table has them.
    pub fn check_filled(&self, table: &Table, columns: &[ColumnId]) -> Result<(), InputError> {
        for column in columns.iter().filter_map(|&id| table.column(id)) {
            if let Some(row) = column.cells.iter().position(|&value| value == EMPTY) {
                let name = quoted(&self.columns[column.id].name);
                let cause =
                    format!("column {name} is empty, which may mean the same as above; fill it in");
                return Err(self.row_error(table, row, Some(column.id), cause));
            }
        }
        Ok(())
    }

    fn every(&mut self, names: &[Name]) -> Result<Table, InputError> {
        let mut factors = Vec::new();
        for name in names {
            let id = self.add_column(name.get_ref());
            let keyed = |is_many| {
                let facts = self
                    .facts
                    .iter()
                    .filter(move |it| it.is_many == is_many && it.by.contains(&id));
                distinct(
                    facts
                        .filter_map(|it| it.table.column(id))
                        .flat_map(|it| it.named.iter().copied()),
                )
            };
            let Some(values) = [keyed(false), keyed(true)].into_iter().find(|it| !it.is_empty())
            else {
                let keys = self
                    .facts
                    .iter()
                    .flat_map(|facts| &facts.by)
                    .map(|&it| &*self.columns[it].name);
                return Err(self
                    .text
                    .error(name.span(), unknown("list of facts by", name.get_ref(), keys)));
            };
            factors.push((id, values));
        }
        self.combinations(factors, names[0].span())
    }

    /// Notes which table each column comes from. Facts may be looked up by those of earlier tables.
    fn assign_owners(&mut self) -> Result<(), InputError> {
        for owner in CHOICES..=self.facts.len() {
            let (table, by, span) = match owner.checked_sub(1).map(|it| &self.facts[it]) {
                Some(facts) => {
                    (&facts.table, self.all_columns(&facts.written_by)?, facts.span.clone())
                }
                None => (&self.choices, Vec::new(), self.spec.choices.span()),
            };
            for column in table.columns.iter().filter(|column| !by.contains(&column.id)) {
                if self.columns[column.id].owner.replace(owner).is_some() {
                    let name = quoted(&self.columns[column.id].name);
                    let cause = format!(
                        "column {name} is in two tables, or twice in one; rename one, or add it to `by`"
                    );
                    return Err(self.text.error(span, cause));
                }
            }
        }
        Ok(())
    }

    /// Makes a row for each part of a cell such as `E/L/N`.
    pub fn split(&mut self, table: &mut Table, dividers: &Dividers) -> Result<(), InputError> {
        for (name, divider) in dividers {
            let id = self.add_column(name.get_ref());
            let at = table.columns.iter().position(|column| column.id == id);
            let Some(at) = at.filter(|_| !divider.get_ref().is_empty()) else {
                return Err(self
                    .text
                    .error(name.span(), "`split` takes a column of its own table, and a divider"));
            };
            let column = &mut self.columns[id];
            let mut parts = Vec::new();
            for value in 0..column.values.len() {
                let place = column.values[value].place;
                let text = column.values[value].text.clone();
                let add = |part: &str| column.add(part.trim(), CellKind::Text, place);
                let own = distinct(text.split(divider.get_ref()).map(add));
                parts.push(if is_nothing(value as ValueId) { vec![value as ValueId] } else { own });
            }
            let cells = std::mem::take(&mut table.columns[at].cells);
            if cells.iter().map(|&it| parts[it as usize].len()).sum::<usize>() > MOST_ROWS {
                return Err(self.text.error(name.span(), over_limit(MOST_ROWS, "choices")));
            }
            let rows = (0..)
                .zip(&cells)
                .flat_map(|(row, &it)| parts[it as usize].iter().map(move |_| row));
            let rows = Vec::from_iter(rows);
            let values = cells.iter().flat_map(|&it| parts[it as usize].iter().copied()).collect();
            table.columns[at].cells = cells;
            table.select(&rows);
            table.columns[at] = TableColumn::new(id, values, table.columns[at].at);
        }
        Ok(())
    }

    fn skip(&mut self) -> Result<(), InputError> {
        let Some(skip) = &self.spec.choices.get_ref().skip else { return Ok(()) };
        for (id, is_skipped) in Filter::lenient(self, skip)?.columns {
            let Some(column) = self.choices.columns.iter_mut().find(|column| column.id == id)
            else {
                return Err(self.text.error(skip.span(), "`skip` takes the choices' own columns"));
            };
            column.named.retain(|&value| !is_skipped[value as usize]);
            let kept = (0..).zip(&column.cells).filter(|(_, value)| !is_skipped[**value as usize]);
            let kept = Vec::from_iter(kept.map(|(row, _)| row));
            self.choices.select(&kept);
        }
        Ok(())
    }

    fn check_choices(&self) -> Result<(), InputError> {
        let columns = Vec::from_iter(self.choices.columns.iter().map(|column| column.id));
        let Some([first, second]) = self.choices.repeat(&columns) else { return Ok(()) };
        let first = self.row_error(&self.choices, first, None, "").place.unwrap_or_default();
        let cause = message!(
            "the choice repeats that of {}; remove one, or tell them apart in some column",
            first
        );
        Err(self.row_error(&self.choices, second, None, cause))
    }

    /// No choice needs a row of facts that are `many`, so a misspelt name there would pass unseen.
    fn check_keys_of_many(&mut self) -> Result<(), InputError> {
        for facts in self.facts.iter().filter(|facts| facts.is_many) {
            for key in facts.by.iter().filter_map(|&id| facts.table.column(id)) {
                let others = self
                    .facts
                    .iter()
                    .filter(|it| !it.is_many)
                    .map(|it| &it.table)
                    .chain([&self.choices]);
                let known = distinct(
                    others
                        .filter_map(|it| it.column(key.id))
                        .flat_map(|it| it.named.iter().copied()),
                );
                let mut is_known = vec![
                    self.facts_of(key.id).is_some_and(|it| it.is_many);
                    self.columns[key.id].values.len()
                ];
                known.iter().for_each(|&value| is_known[value as usize] = true);
                let Some(&value) = key.named.iter().find(|&&value| !is_known[value as usize])
                else {
                    continue;
                };
                let column = &self.columns[key.id];
                let nearest = nearest(column.text(value), known.iter().map(|&it| column.text(it)));
                let cause = format!(
                    "no other table has the {} {}{nearest}",
                    column.name,
                    quoted(column.text(value))
                );
                let fault = self.value_error(key.id, value, cause);
                if self.facts_by(&[key.id]).next().is_some() {
                    return Err(fault);
                }
                self.warnings.push(|| fault);
            }
        }
        Ok(())
    }
}
