//! Options as lists of column numbers, for the dialects whose items are known only at the end.

use super::draft::{Draft, Times};
use super::selection::Names;
use super::{CoverFile, OPTION_LIMIT, over_limit};
use crate::format::text::{InputError, Line};
use dlx::Decimal;
use std::sync::Arc;

/// Where the items come from. A column that is none of them is left out.
pub struct Items<'a> {
    /// The column of each item.
    pub columns: Vec<usize>,
    pub names: Vec<String>,
    /// How many of them, from the first, the file makes primary.
    pub primary: usize,
    /// The values of `--secondary`.
    pub secondary: &'a [String],
}

impl<'a> Items<'a> {
    /// Items that the file leaves all primary.
    pub fn new(named: impl Iterator<Item = (usize, String)>, secondary: &'a [String]) -> Self {
        let (columns, names): (Vec<_>, _) = named.unzip();
        Self { primary: columns.len(), columns, names, secondary }
    }
}

#[derive(Default)]
pub struct Rows {
    /// Row after row.
    columns: Vec<u32>,
    /// For each row, its line and where its columns end.
    ends: Vec<(u64, usize)>,
    /// A place in `columns`, and the colour there; rising.
    colours: Vec<(usize, u64)>,
    /// A row, and a cost of it; rising.
    costs: Vec<(usize, Decimal)>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    /// The columns of the row that has not been ended.
    pub fn open_row(&self) -> &[u32] {
        &self.columns[self.ends.last().map_or(0, |&(_, end)| end)..]
    }

    #[inline]
    pub fn push(&mut self, column: usize) {
        self.columns.push(column as u32);
    }

    /// Colours the last column of the open row. Says whether it has one, as yet without a colour.
    pub fn colour(&mut self, colour: u64) -> bool {
        let place = self.columns.len().wrapping_sub(1);
        let is_free =
            !self.open_row().is_empty() && self.colours.last().is_none_or(|last| last.0 != place);
        self.colours.extend(is_free.then_some((place, colour)));
        is_free
    }

    pub fn add_cost(&mut self, cost: Decimal) {
        self.costs.push((self.len(), cost));
    }

    pub fn end_row(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if self.len() == OPTION_LIMIT {
            return Err(line.error(over_limit(OPTION_LIMIT, "rows")));
        }
        self.ends.push((line.number, self.columns.len()));
        Ok(())
    }

    /// The problem of these rows. `draft` has their texts and the warnings so far, and no items.
    pub fn build(
        self,
        items: &Items<'_>,
        mut draft: Draft,
        file: &Arc<str>,
    ) -> Result<CoverFile, InputError> {
        let fault = |cause: String| InputError::new(Arc::clone(file), cause);
        let is_secondary = match items.secondary {
            [] => vec![false; items.names.len()],
            values => Names::new(&items.names).select("--secondary", values).map_err(fault)?,
        };
        let mut item_of = vec![None; items.columns.last().map_or(0, |last| last + 1)];
        for (at, (&column, name)) in items.columns.iter().zip(&items.names).enumerate() {
            let times = if at < items.primary && !is_secondary[at] {
                Times::Usual
            } else {
                Times::Secondary
            };
            item_of[column] = Some(draft.declare(name, times).map_err(fault)?);
        }
        let mut colours = self.colours.into_iter().peekable();
        let mut costs = self.costs.into_iter().peekable();
        let mut start = 0;
        for (row, (line, end)) in self.ends.into_iter().enumerate() {
            let fault = |cause: String| fault(cause).at_line(line);
            for place in std::mem::replace(&mut start, end)..end {
                let colour = colours.next_if(|it| it.0 == place).map(|it| it.1.to_string());
                if let Some(&Some(item)) = item_of.get(self.columns[place] as usize) {
                    draft.push(item, colour.as_deref());
                }
            }
            while let Some((_, cost)) = costs.next_if(|it| it.0 == row) {
                draft.add_cost(cost).map_err(fault)?;
            }
            draft.end_option(fault).map_err(|why| fault(why.to_string()))?;
        }
        draft.finish(file)
    }
}
