//! The items that a table's rows name, with their rules and weights.

use super::header::Header;
use super::lists;
use crate::format::cover_file::draft::{Draft, Times};
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::{Settings, spelling};
use crate::format::matrix::cells::Value;
use crate::format::matrix::records::Record;
use crate::format::text::{InputError, quoted};
use std::collections::HashSet;

pub struct ItemCells<'a> {
    pub header: &'a Header,
    /// One for each column of `--items`.
    pub dividers: Vec<Option<&'a str>>,
}

impl ItemCells<'_> {
    /// The row's items, each with the place of its column among the header's `items`.
    fn names<'r>(&'r self, row: &'r Record) -> impl Iterator<Item = (usize, String)> {
        let (Header { items, names, .. }, naming) = (self.header, self.dividers.len());
        let columns = items.iter().zip(&self.dividers).enumerate();
        let named = columns.flat_map(move |(at, (&column, &divider))| {
            lists::items(row.cells.get(column), divider).map(move |value| match naming {
                1 => (at, value.replace('\r', " ")),
                _ => (at, format!("{}={}", names[column], value.replace('\r', " "))),
            })
        });
        named.chain((naming..items.len()).map(|at| (at, names[items[at]].clone())))
    }

    /// Declares the items column by column. A flag's rule may be for a whole column.
    pub fn declare(
        &self,
        rows: &[Record],
        draft: &mut Draft,
        settings: Settings<'_>,
    ) -> Result<(), String> {
        let columns =
            Vec::from_iter(self.header.items.iter().map(|&it| self.header.names[it].clone()));
        let mut seen = HashSet::new();
        let all = rows.iter().flat_map(|row| self.names(row));
        let mut found = Vec::from_iter(all.filter(|found| seen.insert(found.clone())));
        found.sort_by_key(|&(column, _)| column);
        let (places, names): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        if names.is_empty() {
            return Err("no row names an item".into());
        }
        spelling::check(names.iter().map(String::as_str), settings)?;
        let (mut times, mut prices) =
            (vec![Times::Usual; columns.len()], vec![None; columns.len()]);
        let columns = Names::new(&columns);
        for (name, (min, max)) in settings.named_times {
            if let Some(column) = columns.find(name) {
                times[column] = Times::Between(*min..=*max);
                draft.named_times.remove(name);
            }
        }
        for (name, _) in settings.soft {
            columns.find(name).inspect(|&column| prices[column] = draft.named_prices.remove(name));
        }
        let mut secondary = Vec::new();
        for value in settings.secondary {
            match value.split(',').map(|it| columns.find(it.trim())).collect::<Option<Vec<_>>>() {
                Some(whole) => whole.into_iter().for_each(|it| times[it] = Times::Secondary),
                None => secondary.push(value.clone()),
            }
        }
        let items = draft.declare_each(&names, &secondary, |item| times[places[item]].clone())?;
        let soft = items.into_iter().zip(places).filter_map(|(it, at)| Some((it, prices[at]?)));
        draft.prices.extend(soft);
        Ok(())
    }

    /// Gives the draft's next option the items of these rows.
    pub fn push(&self, rows: &[&Record], draft: &mut Draft) -> Result<(), InputError> {
        let mut named = HashSet::new();
        for row in rows {
            for (at, name) in self.names(row) {
                let item = draft.find(&name).expect("all names are declared");
                let Some(column) = self.header.weights[at] else {
                    named.insert(item).then(|| draft.push(item, None));
                    continue;
                };
                let fault = |cause| Err(row.error_at(column, format!("{} {cause}", quoted(&name))));
                match row.weight(column)? {
                    0 if at < self.dividers.len() && row.value(column) == Value::Blank => {
                        return fault("has no weight; write 0 if the row uses none of it");
                    }
                    0 => {}
                    weight if named.insert(item) => draft.push_weighted(item, weight),
                    _ => {
                        return fault(
                            "has a second weight in this option; give one, with the total",
                        );
                    }
                }
            }
        }
        Ok(())
    }
}
