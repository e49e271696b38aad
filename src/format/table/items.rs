//! The items that a table's rows name, with their rules and weights.

use super::header::Header;
use super::lists::Lists;
use crate::cost::Prices;
use crate::format::cover_file::Reader;
use crate::format::cover_file::bounds::Steps;
use crate::format::cover_file::draft::{Draft, TOO_FINE, Times};
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::spelling::Spellings;
use crate::format::sheet::numbers::Numbers;
use crate::format::sheet::{CellId, CellKind, Row, Sheet};
use crate::format::text::{InputError, Message, quoted};
use dlx::ItemId;
use hashbrown::HashMap;
use std::ops::Range;

/// Up to here, a double holds every whole number.
const EXACT_DOUBLES: f64 = (1u64 << 53) as f64;

/// A column whose cells name items, or a column of weights that is a single item.
struct ItemColumn {
    at: usize,
    is_single_item: bool,
    /// For each distinct cell, its stretch of [`TableItems::named`].
    cells: HashMap<CellId, Range<usize>>,
    weights: Option<(usize, Numbers)>,
}

/// What the settings say of all of a column's items.
#[derive(Clone)]
struct ColumnRule {
    times: Times,
    prices: Option<Prices>,
}

#[derive(Default)]
pub struct TableItems {
    read: Vec<ItemColumn>,
    /// The items that the cells name, by their positions.
    named: Vec<usize>,
    names: Vec<String>,
    /// The column of each item.
    pub columns: Vec<usize>,
    ids: Vec<ItemId>,
    /// For each item, the last option that has it.
    last_option: Vec<Option<usize>>,
}

impl TableItems {
    /// Declares the items column by column.
    pub fn declare(
        sheet: &Sheet,
        header: &Header<'_>,
        rows: &[Row<'_>],
        draft: &mut Draft,
        settings: &Reader,
    ) -> Result<Self, InputError> {
        let mut items = Self::default();
        for (&at, &weights) in header.items.iter().zip(&header.weights) {
            let is_single_item = weights == Some(at);
            let cells = match is_single_item {
                true => items.add_single(at, header, rows),
                false => items.add_named(at, header, rows, settings)?,
            };
            let numbers = |it| Numbers::new("weight", sheet, rows.iter().map(|&row| (row, it)));
            let weights = weights.map(|it| (it, numbers(it)));
            items.read.push(ItemColumn { at, is_single_item, cells, weights });
        }
        if items.names.is_empty() {
            return Err(sheet.error("no row names an item"));
        }
        let steps = items.steps(rows)?;
        items.declare_all(header, &steps, draft, settings).map_err(|cause| sheet.error(cause))?;
        items.last_option = vec![None; items.ids.len()];
        Ok(items)
    }

    fn add(&mut self, name: String, column: usize) -> usize {
        self.names.push(name);
        self.columns.push(column);
        self.names.len() - 1
    }

    fn add_single(
        &mut self,
        column: usize,
        header: &Header<'_>,
        rows: &[Row<'_>],
    ) -> HashMap<CellId, Range<usize>> {
        let item = self.add(header.names[column].clone(), column);
        self.named.push(item);
        rows.iter().map(|row| (row.id(column), self.named.len() - 1..self.named.len())).collect()
    }

    fn add_named(
        &mut self,
        column: usize,
        header: &Header<'_>,
        rows: &[Row<'_>],
        settings: &Reader,
    ) -> Result<HashMap<CellId, Range<usize>>, InputError> {
        let mut cells = HashMap::new();
        let is_new = |row: &Row<'_>| cells.insert(row.id(column), 0..0).is_none();
        let distinct = Vec::from_iter(rows.iter().copied().filter(is_new));
        check_long_numbers(&distinct, column)?;
        let is_only_column = header.naming().len() == 1;
        let lists = Lists::of(&distinct, column, settings.split.as_deref(), is_only_column)?;
        let prefix =
            if is_only_column { String::new() } else { format!("{}=", header.names[column]) };
        let mut spellings = Spellings::new(settings);
        let mut positions = HashMap::new();
        for row in distinct {
            let start = self.named.len();
            for part in lists.items(row) {
                let name = part.replace('\n', " ");
                if !positions.contains_key(&name) {
                    spellings.add_cell(&name).map_err(|cause| row.error_at(column, cause))?;
                    positions.insert(name.clone(), self.add(format!("{prefix}{name}"), column));
                }
                self.named.push(positions[&name]);
            }
            cells.insert(row.id(column), start..self.named.len());
        }
        Ok(cells)
    }

    /// For each item with weights, the steps that make them all whole.
    fn steps(&mut self, rows: &[Row<'_>]) -> Result<Vec<Option<Steps>>, InputError> {
        let mut all = vec![None; self.names.len()];
        for ItemColumn { at, cells, weights, .. } in &mut self.read {
            let Some((column, numbers)) = weights else { continue };
            for &row in rows {
                let weight = numbers.read_amount(row, *column)?;
                for &item in &self.named[cells[&row.id(*at)].clone()] {
                    let steps = all[item].unwrap_or(Steps::WHOLE).holding(weight);
                    all[item] = Some(steps.ok_or_else(|| row.error_at(*column, TOO_FINE))?);
                }
            }
        }
        Ok(all)
    }

    fn declare_all(
        &mut self,
        header: &Header<'_>,
        steps: &[Option<Steps>],
        draft: &mut Draft,
        settings: &Reader,
    ) -> Result<(), Message> {
        let mut names = vec![String::new(); header.names.len()];
        header.items.iter().for_each(|&column| names[column].clone_from(&header.names[column]));
        let columns = Names::new(&names);
        let mut rules = vec![ColumnRule { times: Times::Usual, prices: None }; names.len()];
        for (name, bounds) in &settings.named_times {
            if let Some(column) = columns.find(name) {
                rules[column].times = Times::Amounts(*bounds);
                draft.named_times.remove(name);
            }
        }
        for (name, _) in &settings.soft {
            if let Some(column) = columns.find(name) {
                rules[column].prices = draft.named_prices.remove(name);
            }
        }
        let mut secondary = Vec::new();
        for value in &settings.secondary {
            let listed = || value.split(',').map(|it| columns.find(it.trim())).collect();
            match columns.find(value).map(|it| vec![it]).or_else(listed) {
                Some(whole) => whole.into_iter().for_each(|it| rules[it].times = Times::Secondary),
                None => secondary.push(value.clone()),
            }
        }
        let rule = |item: usize| &rules[self.columns[item]];
        self.ids = draft
            .declare_each(&self.names, &secondary, |it| (rule(it).times.clone(), steps[it]))?;
        let soft = self.ids.iter().enumerate().filter_map(|(it, &id)| Some((id, rule(it).prices?)));
        draft.prices.extend(soft);
        Ok(())
    }

    /// Gives the draft's next option the items of this row. One that it has already counts once.
    pub fn push(&mut self, row: Row<'_>, draft: &mut Draft) -> Result<(), InputError> {
        let option = Some(draft.options());
        for ItemColumn { at, is_single_item, cells, weights } in &mut self.read {
            for &item in &self.named[cells[&row.id(*at)].clone()] {
                let is_new = self.last_option[item] != option;
                let Some((column, numbers)) = weights else {
                    self.last_option[item] = option;
                    is_new.then(|| draft.push(self.ids[item], None));
                    continue;
                };
                let fault =
                    |cause| row.error_at(*column, format!("{} {cause}", quoted(&self.names[item])));
                let weight = numbers.read_amount(row, *column)?;
                if !*is_single_item && row.text(*column).is_empty() {
                    return Err(fault("has no weight; write 0 if the row uses none of it"));
                } else if weight.is_zero() {
                    continue;
                } else if !is_new {
                    return Err(fault(
                        "has a second weight in this option; give one, with the total",
                    ));
                }
                self.last_option[item] = option;
                draft
                    .push_amount(self.ids[item], weight)
                    .map_err(|it| row.error_at(*column, it))?;
            }
        }
        Ok(())
    }
}

/// Refuses ids that were kept as numbers and have lost their last digits, since two may now be one.
pub fn check_long_numbers(rows: &[Row<'_>], column: usize) -> Result<(), InputError> {
    let mut long = rows.iter().filter(|row| row.kind(column) == CellKind::LongNumber);
    // A spreadsheet writes 0 for every digit after the 15th.
    let are_cut = long.clone().all(|row| row.text(column).ends_with('0'));
    let is_rounded = |text: &str| text.parse::<f64>().is_ok_and(|it| it.abs() >= EXACT_DOUBLES);
    long.find(|row| are_cut || is_rounded(row.text(column))).map_or(Ok(()), |row| {
        let cause = "is kept as a number, and may have lost its last digits; enter it as text";
        Err(row.error_at(column, format!("{} {cause}", quoted(row.text(column)))))
    })
}
