//! Tables that fit their rules, but that the planner most likely means in another way.

use super::column::{ValueId, is_nothing, likely_parts};
use super::condition::Filter;
use super::data::{ColumnId, Data};
use crate::format::sheet::marks::{Marks, Value, is_hedge, is_x};
use crate::format::text::{InputError, quoted};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

impl Data<'_> {
    /// Each filled cell of a grid is a choice. So if no rule looks at the cells, a `✗` would be a yes.
    pub fn check_marks(&self) -> Result<(), InputError> {
        let Some(grid) = &self.spec.choices.get_ref().grid else { return Ok(()) };
        if self.settings.exact_names || self.spec.uses(grid.cells.get_ref()) {
            return Ok(());
        }
        let id = self.column(&grid.cells)?;
        let column = &self.columns[id];
        let values = self.named(id);
        let texts = || values.iter().map(|&value| column.text(value));
        let are_all_marks = texts().all(|text| Value::of(text).marks().is_some());
        let has = |marks| texts().any(|text| Value::of(text) == Value::One(marks) && !is_x(text));
        let is_doubtful = |text: &str| match Value::of(text) {
            // Among other values, `0` is a number and `N` is a night.
            Value::Zero(Marks::Bits) => are_all_marks,
            Value::Zero(Marks::Letters) => has(Marks::Letters),
            Value::Zero(_) => true,
            Value::One(_) => is_x(text) && has(Marks::Crosses),
            _ => is_hedge(text) && !["free", "available"].contains(&&*text.to_lowercase()),
        };
        let Some(&value) = values.iter().find(|&&it| is_doubtful(column.text(it))) else {
            return Ok(());
        };
        let cause = format!(
            "each filled cell is a choice, but {} may mean no; list it under `skip`, or write ✓ for yes",
            quoted(column.text(value))
        );
        Err(self.value_error(id, value, cause))
    }

    /// Text goes in the order in which it is first listed, and a list of choices is seldom sorted.
    pub fn check_weekdays(&self, id: ColumnId, ordered: &[ValueId]) -> Result<(), InputError> {
        let column = &self.columns[id];
        let weekday = |&value: &ValueId| {
            let text = column.text(value).to_lowercase();
            WEEKDAYS.iter().position(|day| text.len() > 1 && day.starts_with(&text))
        };
        let days = ordered.iter().map(weekday).collect::<Option<Vec<_>>>().unwrap_or_default();
        let is_in_order = days.iter().is_sorted_by_key(|day| (day + 7 - days[0]) % 7);
        if is_in_order || self.facts_by(&[id]).next().is_some() {
            return Ok(());
        }
        let listed = Vec::from_iter(ordered.iter().map(|&it| column.text(it))).join(", ");
        let cause = format!(
            "the days are first listed as {listed}; sort them, or list them in facts by {}",
            quoted(&column.name)
        );
        Err(self.value_error(id, ordered[0], cause))
    }

    /// A warning if a condition passes over a cell such as `bar, gate`, where it would take `bar`.
    pub fn unsplit_list(&self, filter: &Filter) -> Option<InputError> {
        filter.columns.iter().find_map(|(id, matches)| {
            let column = &self.columns[*id];
            let is_met = |value: ValueId| matches[value as usize] && !is_nothing(value);
            let has_part = |&value: &ValueId| {
                let mut parts = likely_parts(column.text(value));
                !is_met(value) && parts.any(|part| column.find(part).is_some_and(is_met))
            };
            let value = self.named(*id).into_iter().find(has_part)?;
            let cause = format!(
                "a condition takes {} as one name; if it is a list, `split` the column",
                quoted(column.text(value))
            );
            Some(self.value_error(*id, value, cause))
        })
    }
}
