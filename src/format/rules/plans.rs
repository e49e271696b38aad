//! An earlier plan, read back from its file: to be checked, or to be kept as far as possible.

use super::column::{EMPTY, is_nothing};
use super::condition::Filter;
use super::data::{ColumnId, Data};
use super::groups::{Effect, Member, RuleEntries};
use super::records::Records;
use super::source::TableSource;
use super::spec::{Keep, unknown};
use super::table::{Body, Table};
use crate::cost::Prices;
use crate::format::cover_file::draft::{Draft, Times};
use crate::format::cover_file::rows::{GRID_SHEET, PLAN_SHEET};
use crate::format::sheet::{Sheet, read_workbook};
use crate::format::text::{InputError, Setting, message, quoted};
use hashbrown::{HashMap, HashSet};

/// What the items of `[keep]` are called.
pub const KEPT: &str = "kept";
pub const FIXED: &str = "fixed";

pub struct EarlierPlan {
    pub table: Table,
    /// The columns that tell the choices apart.
    key: Vec<ColumnId>,
    /// For each row, its choice, if it is still one.
    pub choices: Vec<Option<u32>>,
}

impl EarlierPlan {
    /// A workbook that `--output` has written may hold the plan twice, and then the two must agree.
    pub fn read(
        data: &mut Data<'_>,
        mut source: TableSource,
        name: Option<&str>,
    ) -> Result<Self, InputError> {
        if let (TableSource::File(lines), None) = (&mut source, name)
            && let Some(bytes) = lines.workbook()?
        {
            let sheet = |name| read_workbook(&bytes, lines.file(), name);
            let Ok(rows) = sheet(Some(PLAN_SHEET)) else { return Self::of(data, sheet(None)?) };
            let plan = Self::of(data, rows)?;
            let grid = sheet(Some(GRID_SHEET)).ok().map(|it| Self::of(data, it)).transpose()?;
            let choices = |plan: &Self| HashSet::<_>::from_iter(plan.choices.clone());
            return match grid {
                Some(grid) if choices(&grid) != choices(&plan) => Err(lines.error(message!(
                    "the sheets `{}` and `{}` hold different plans; choose one with {}, or in `[keep]` with `sheet`",
                    PLAN_SHEET,
                    GRID_SHEET,
                    Setting::Sheet
                ))),
                _ => Ok(plan),
            };
        }
        Self::of(data, source.into_sheet(name, &data.spec.column_names())?)
    }

    fn of(data: &mut Data<'_>, sheet: Sheet) -> Result<Self, InputError> {
        let body = Body::new(data, &sheet, &data.spec.column_names())?;
        let grid = data.spec.choices.get_ref().grid.as_ref();
        let mut table = match grid {
            Some(grid) if body.find(&grid.columns).or(body.find(&grid.cells)).is_err() => {
                let (mut table, _) = body.read_grid(data, grid)?;
                data.split(&mut table, &data.spec.choices.get_ref().split)?;
                table
            }
            _ => body.read_list(data)?,
        };
        table.columns.retain(|column| data.choices.column(column.id).is_some());
        let key = key_of(data, &table).map_err(|cause| sheet.error(cause))?;
        data.sheets.push(sheet);
        check_names(data, &table, &key)?;
        if let Some([_, second]) = table.repeat(&key) {
            return Err(data.row_error(&table, second, None, "the plan has this choice twice"));
        }
        let keys = data.choices.keys(&key);
        let choices: HashMap<_, _> =
            (0..data.choices.len).map(|row| (keys.of(row), row as u32)).collect();
        let keys = table.keys(&key);
        let choices = (0..table.len).map(|row| choices.get(keys.of(row)).copied()).collect();
        Ok(Self { table, key, choices })
    }

    /// As in `nurse N03, date 2027-03-08, shift E`, for each row.
    pub fn descriptions(&self, data: &Data<'_>) -> Vec<String> {
        let keys = self.table.keys(&self.key);
        (0..self.table.len).map(|row| data.describe(&self.key, keys.of(row))).collect()
    }

    /// Declares an item for each of its rows, which is soft unless the row is fixed, and one that
    /// forbids all new choices where it is fixed.
    pub fn keep(
        &self,
        data: &Data<'_>,
        keep: &Keep,
        draft: &mut Draft,
    ) -> Result<RuleEntries, InputError> {
        let fault = |cause| data.text.error(keep.file.span(), cause);
        let cost = keep.cost.as_ref().map(|cost| data.text.number(cost)).transpose()?;
        if cost.is_some_and(|it| it.is_sign_negative()) || cost.is_none() && keep.fixed.is_none() {
            return Err(fault(
                "`[keep]` needs `fixed`, or a `cost` from 0 for each choice that is dropped".into(),
            ));
        }
        let fixed = keep.fixed.as_ref().map(|it| Filter::new(data, Some(it))).transpose()?;
        let are_fixed = |table: &Table| {
            let mut are_fixed = vec![false; table.len];
            if let Some(fixed) = &fixed {
                let records = Records::with(data, table, &Vec::from_iter(fixed.column_ids()))?;
                records
                    .rows()
                    .iter()
                    .zip(fixed.apply(&records))
                    .for_each(|(&row, is)| are_fixed[row as usize] |= is);
            }
            Ok::<_, InputError>(are_fixed)
        };
        let mut is_forbidden = are_fixed(&data.choices)?;
        let were_fixed =
            if self.choices.contains(&None) { are_fixed(&self.table)? } else { Vec::new() };
        let mut members = Vec::new();
        for (row, (description, &choice)) in
            self.descriptions(data).iter().zip(&self.choices).enumerate()
        {
            let is_fixed = match choice {
                Some(choice) => std::mem::take(&mut is_forbidden[choice as usize]),
                None if were_fixed[row] => {
                    let cause =
                        format!("{description} is fixed, but is no longer among the choices");
                    return Err(data.row_error(&self.table, row, None, cause));
                }
                None => false,
            };
            let name = format!("{}, for {description}", if is_fixed { FIXED } else { KEPT });
            let group = draft.declare(&name, Times::Between(1..=1)).map_err(fault)?;
            let prices = Prices { below: Some(cost.unwrap_or_default()), above: None };
            draft.prices.extend((!is_fixed).then_some((group, prices)));
            members.extend(choice.map(|choice| Member { choice, group, value: EMPTY }));
        }
        if is_forbidden.contains(&true) {
            let name = format!("{FIXED}, for new choices");
            let group = draft.declare(&name, Times::Between(0..=0)).map_err(fault)?;
            let forbidden = (0..).zip(is_forbidden).filter(|(_, is)| *is);
            members.extend(forbidden.map(|(choice, _)| Member { choice, group, value: EMPTY }));
        }
        members.sort();
        Ok(RuleEntries { members, effect: Effect::Counts })
    }
}

/// The plan's columns that identify a choice. A cost may have changed since, so it serves only if it must.
fn key_of(data: &Data<'_>, plan: &Table) -> Result<Vec<ColumnId>, String> {
    let shared = Vec::from_iter(plan.columns.iter().map(|column| column.id));
    let cost = data.spec.cost.as_ref().and_then(|name| data.column(name).ok());
    let others = shared.iter().copied().filter(|&id| Some(id) != cost).collect();
    let is_key = |key: &Vec<_>| !key.is_empty() && data.choices.repeat(key).is_none();
    [others, shared].into_iter().find(is_key).ok_or_else(|| {
        let all = data.choices.columns.iter().map(|column| quoted(&data.columns[column.id].name));
        format!(
            "a plan needs the columns that tell the choices apart: {}",
            Vec::from_iter(all).join(", ")
        )
    })
}

/// Refuses a value that no other table has, since it is probably misspelt.
fn check_names(data: &Data<'_>, plan: &Table, key: &[ColumnId]) -> Result<(), InputError> {
    for &id in key {
        let column = &data.columns[id];
        let named = data.named(id);
        let known: HashSet<_> = named.iter().collect();
        let cells = &plan.column(id).expect("the key is of its columns").cells;
        if let Some(row) = cells.iter().position(|it| !is_nothing(*it) && !known.contains(it)) {
            let cause = unknown(
                &column.name,
                column.text(cells[row]),
                named.iter().map(|&it| column.text(it)),
            );
            return Err(data.row_error(plan, row, Some(id), cause));
        }
    }
    Ok(())
}
