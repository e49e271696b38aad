//! A condition, as the values of each of its columns that meet it.

use super::column::{ValueId, is_nothing, normal_form};
use super::data::{ColumnId, Data};
use super::records::Records;
use super::spec::{self, Condition, nearest, unknown};
use crate::format::cover_file::spelling::Spellings;
use crate::format::sheet::clock;
use crate::format::text::{InputError, Message, quoted};
use toml::{Spanned, Value};

#[derive(Clone, Default)]
pub struct Filter {
    /// For each column, whether each of its values meets the condition.
    pub columns: Vec<(ColumnId, Vec<bool>)>,
}

impl Filter {
    /// It refuses a column in which the condition matches nothing.
    pub fn new(data: &Data<'_>, condition: Option<&Condition>) -> Result<Self, InputError> {
        let Some(condition) = condition else { return Ok(Self::default()) };
        let filter = Self::lenient(data, condition)?;
        for ((id, matches), written) in filter.columns.iter().zip(condition.get_ref().values()) {
            let column = &data.columns[*id];
            let named = data.named(*id);
            let is_met = (0..).zip(matches).any(|(value, &is)| is && is_nothing(value))
                || named.iter().any(|&value| matches[value as usize]);
            if !is_met {
                let known = named.iter().map(|&value| column.text(value));
                let word = written
                    .get_ref()
                    .as_array()
                    .and_then(|it| it.first())
                    .unwrap_or(written.get_ref());
                let nearest = word.as_str().map(|word| nearest(word, known)).unwrap_or_default();
                let cause = format!(
                    "no {} matches {}{nearest}",
                    column.name,
                    quoted(&text_of(written.get_ref()))
                );
                return Err(data.text.error(written.span(), cause));
            }
        }
        Ok(filter)
    }

    /// It may match nothing, as when nobody has leave this week.
    pub fn lenient(data: &Data<'_>, condition: &Condition) -> Result<Self, InputError> {
        let columns = condition.get_ref().iter().map(|(name, written)| {
            let id = data.column(name)?;
            data.check_spelling(id, false)?;
            Ok((id, Matching { data, id, written }.values()?))
        });
        Ok(Self { columns: columns.collect::<Result<_, _>>()? })
    }

    pub fn column_ids(&self) -> impl Iterator<Item = ColumnId> {
        self.columns.iter().map(|(id, _)| *id)
    }

    /// Whether each record meets it. The records must have its columns.
    pub fn apply(&self, records: &Records<'_>) -> Vec<bool> {
        let mut is_met = vec![true; records.rows().len()];
        for (id, matches) in &self.columns {
            is_met
                .iter_mut()
                .zip(records.values(*id))
                .for_each(|(is, value)| *is &= matches[value as usize]);
        }
        is_met
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(moment) => moment.to_string(),
        other => other.to_string(),
    }
}

/// What a condition says of one column.
struct Matching<'m> {
    data: &'m Data<'m>,
    id: ColumnId,
    written: &'m Spanned<Value>,
}

impl Matching<'_> {
    fn error(&self, cause: impl Into<Message>) -> InputError {
        self.data.text.error(self.written.span(), cause)
    }

    fn values(&self) -> Result<Vec<bool>, InputError> {
        let values = match self.written.get_ref() {
            Value::Table(ends) => self.within(ends)?,
            Value::Array(list) => {
                list.iter().map(|it| self.equal_to(it)).collect::<Result<Vec<_>, _>>()?.concat()
            }
            one => self.equal_to(one)?,
        };
        let mut matches = vec![false; self.data.columns[self.id].values.len()];
        values.into_iter().for_each(|value| matches[value as usize] = true);
        Ok(matches)
    }

    fn equal_to(&self, wanted: &Value) -> Result<Vec<ValueId>, InputError> {
        let Self { data, id, .. } = *self;
        let column = &data.columns[id];
        let text = text_of(wanted);
        if wanted.is_table() || wanted.is_array() {
            return Err(self.error("a list holds plain values"));
        } else if let Some(number) = spec::number(wanted)
            && let Ok(numbers) = data.numbers(id, "number")
        {
            return Ok(data
                .named(id)
                .into_iter()
                .filter(|&it| numbers[it as usize] == number)
                .collect());
        } else if let Some(value) = column.find(&text) {
            return Ok(vec![value]);
        } else if wanted.is_datetime() {
            data.ordered(id)?;
        }
        let mut spellings = Spellings::new(data.settings);
        let mut texts = data.named(id).into_iter().map(|value| column.text(value)).chain([&*text]);
        texts.try_for_each(|it| spellings.add(it)).map_err(|cause| self.error(cause))?;
        Ok(Vec::new())
    }

    /// The values from one end to the other, with both included.
    fn within(&self, ends: &toml::Table) -> Result<Vec<ValueId>, InputError> {
        const KEYS: [&str; 2] = ["from", "to"];
        if let Some(key) = ends.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(self.error(unknown("key", key, KEYS.into_iter())));
        }
        let Self { data, id, .. } = *self;
        let column = &data.columns[id];
        let ordered = data.ordered(id)?;
        let mut is_within = vec![true; ordered.len()];
        for (key, end) in ends {
            let text = text_of(end);
            let sides: Vec<_> = if let Some(end) = spec::number(end) {
                let numbers = data.numbers(id, "number")?;
                ordered.iter().map(|&value| numbers[value as usize].cmp(&end)).collect()
            } else if let Some(end) = clock::of_typed(&text)
                && ordered.iter().all(|&value| clock::of_typed(column.text(value)).is_some())
            {
                // A day holds all its times, so only as much is compared as the end has.
                let side = |time: &str| time.bytes().take(end.len()).cmp(end.bytes());
                ordered.iter().map(|&value| side(&normal_form(column.text(value)))).collect()
            } else if let Some(end) = ordered.iter().position(|&it| Some(it) == column.find(&text))
            {
                (0..ordered.len()).map(|place| place.cmp(&end)).collect()
            } else {
                return Err(self.error(unknown(
                    &column.name,
                    &text,
                    ordered.iter().map(|&it| column.text(it)),
                )));
            };
            for (is_within, side) in is_within.iter_mut().zip(sides) {
                *is_within &= if key == "from" { side.is_ge() } else { side.is_le() };
            }
        }
        Ok(ordered
            .into_iter()
            .zip(is_within)
            .filter_map(|(value, is)| is.then_some(value))
            .collect())
    }
}
