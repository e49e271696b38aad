//! The numbers that a column's values stand for, and the order of those values.

use super::column::{ValueId, normal_form};
use super::data::{ColumnId, Data};
use super::spec::nearest;
use crate::format::sheet::clock;
use crate::format::sheet::numbers::Numbers;
use crate::format::text::{InputError, quoted};
use dlx::Decimal;
use hashbrown::HashMap;

impl Data<'_> {
    /// By value, its number, from `[numbers]` or else as it is written. A value that names nothing is 0.
    pub fn numbers(&self, id: ColumnId, noun: &'static str) -> Result<Vec<Decimal>, InputError> {
        let column = &self.columns[id];
        let named = self.named(id);
        let values = || named.iter().map(|&value| &column.values[value as usize]);
        let separator = values().next().map_or(b',', |it| self.sheets[it.place.sheet].separator());
        let notation = Numbers::of_texts(noun, separator, values().map(|it| (&*it.text, it.kind)));
        let words = self.words(id)?;
        let mut numbers = vec![Decimal::ZERO; column.values.len()];
        for (&value, written) in named.iter().zip(values()) {
            let number = match &words {
                None => notation.parse(&written.text, written.kind),
                Some(words) => words.get(&*normal_form(&written.text)).copied().ok_or_else(|| {
                    let nearest = nearest(&written.text, words.keys().map(String::as_str));
                    format!("`[numbers]` has no {} {}{nearest}", column.name, quoted(&written.text))
                }),
            };
            numbers[value as usize] = number.map_err(|cause| self.value_error(id, value, cause))?;
        }
        Ok(numbers)
    }

    /// The same, where none may be negative.
    pub fn amounts(&self, id: ColumnId, noun: &'static str) -> Result<Vec<Decimal>, InputError> {
        let numbers = self.numbers(id, noun)?;
        match numbers.iter().position(|number| *number < Decimal::ZERO) {
            Some(value) => {
                Err(self.value_error(id, value as ValueId, format!("a {noun} is a number from 0")))
            }
            None => Ok(numbers),
        }
    }

    fn words(&self, id: ColumnId) -> Result<Option<HashMap<String, Decimal>>, InputError> {
        for (name, words) in &self.spec.numbers {
            if self.column(name)? == id {
                let pairs = words
                    .iter()
                    .map(|(word, it)| Ok((normal_form(word).into(), self.text.number(it)?)));
                return pairs.collect::<Result<_, _>>().map(Some);
            }
        }
        Ok(None)
    }

    /// The values that the tables name: numbers, dates and times by value, and text as first listed.
    pub fn ordered(&self, id: ColumnId) -> Result<Vec<ValueId>, InputError> {
        let column = &self.columns[id];
        let mut named = self.named(id);
        let is_time = |value: &ValueId| clock::of_typed(column.text(*value)).is_some();
        let doubtful = named.iter().find(|&&value| clock::is_doubtful_date(column.text(value)));
        let stray =
            named.iter().find(|value| !is_time(value)).filter(|_| named.iter().any(is_time));
        if let Some(&value) = doubtful.or(stray) {
            let cause = format!(
                "{} has no clear place among dates; write it as in 2027-03-01",
                quoted(column.text(value))
            );
            return Err(self.value_error(id, value, cause));
        }
        if named.iter().all(is_time) {
            named.sort_by_cached_key(|&value| normal_form(column.text(value)));
        } else if self.words(id)?.is_none()
            && let Ok(numbers) = self.numbers(id, "number")
        {
            named.sort_by_key(|&value| numbers[value as usize]);
        }
        self.check_weekdays(id, &named)?;
        Ok(named)
    }
}
