//! A 0/1 matrix, as spreadsheets, NumPy and pandas write it: a column is an item, a row an option.

mod cells;
mod preamble;
mod table;

use super::cover_file::{self, CoverFile, OptionTexts, Warnings, dropped_option};
use super::text::{InputError, Line, quoted};
use dlx::Problem;
use preamble::{Candidate, Preamble};
use std::collections::HashMap;
use std::sync::Arc;
use table::Table;

pub struct Reader<'a> {
    preamble: Preamble,
    /// From the first row on.
    table: Option<Table>,
    /// Some line has been mostly bits.
    nearly_a_row: bool,
    secondary: &'a [String],
    texts: OptionTexts,
    warnings: Warnings,
}

impl<'a> Reader<'a> {
    pub fn new(keep_texts: bool, secondary: &'a [String]) -> Self {
        Self {
            preamble: Preamble::default(),
            table: None,
            nearly_a_row: false,
            secondary,
            texts: OptionTexts::new(keep_texts),
            warnings: Warnings::default(),
        }
    }

    /// Takes a line above the rows, or sets up the table if this is the first row.
    fn look_for_table(&mut self, line: Line<'_>, text: &str) -> Result<(), InputError> {
        let mut row = Candidate::of(line.text);
        // `#1,0,1` is a row with a label, or a fault, but is never skipped.
        if text.starts_with("# ") || (text.starts_with('#') && !row.shape.is_row()) {
            return self.preamble.push_comment(line);
        }
        self.nearly_a_row |= row.shape.bits > row.shape.others;
        if !row.shape.is_row() || (self.preamble.is_empty() && row.is_pandas_header(line.text)) {
            return self.preamble.push(line);
        }
        let header = std::mem::take(&mut self.preamble).header(&mut row, &mut self.warnings)?;
        self.table = Some(Table::new(row, header, line)?);
        Ok(())
    }
}

impl cover_file::Reader for Reader<'_> {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        let empty_row = text.bytes().all(|byte| b",; \t\"".contains(&byte));
        let excel_hint = text.len() <= "sep=;".len() && text.starts_with("sep=");
        if empty_row || excel_hint || text.starts_with("```") || text.starts_with("//") {
            return Ok(());
        }
        if self.table.is_none() {
            self.look_for_table(line, text)?;
        }
        let Some(table) = &mut self.table else { return Ok(()) };
        if !text.starts_with("# ") && (!text.starts_with('#') || table.could_hold(line.text)) {
            table.push(line)?;
            self.texts.push(line.text.trim_matches(' '));
        }
        Ok(())
    }

    fn evidence(&self) -> usize {
        self.table.as_ref().map_or(0, Table::row_count).max(self.nearly_a_row.into())
    }

    fn finish(mut self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let fault = |cause: String| InputError::new(Arc::clone(file), cause);
        let Some(table) = self.table else {
            let no_rows = || fault("the matrix has no row of 0s and 1s".into());
            return Err(self.preamble.fault().unwrap_or_else(no_rows));
        };
        let columns = table.item_columns(file, &mut self.warnings)?;
        let names: Vec<_> = (columns.iter().zip(1..))
            .map(|(&column, number)| table.name(column).map_or(number.to_string(), str::to_owned))
            .collect();
        let is_secondary = mark_secondary(&names, self.secondary).map_err(fault)?;

        let mut builder = Problem::builder();
        let mut item_of = vec![None; table.width()];
        for ((&column, name), &secondary) in columns.iter().zip(&names).zip(&is_secondary) {
            let item = if secondary { builder.secondary(name) } else { builder.primary(name) };
            item_of[column] = Some(item);
        }
        for (position, (line, ones)) in table.rows().enumerate() {
            let items = ones.iter().filter_map(|&column| item_of[column as usize]);
            if items.clone().all(|item| is_secondary[item.index()]) {
                self.warnings.push(|| fault(dropped_option(position)).at_line(line));
            }
            let added = builder.option().items(items).add();
            added.map_err(|error| fault(error.to_string()).at_line(line))?;
        }
        let problem = builder.build().map_err(|error| fault(error.to_string()))?;
        Ok(CoverFile { problem, texts: self.texts, warnings: self.warnings })
    }
}

/// Which columns `--secondary` means. Each value is a name, or a list with commas of names,
/// numbers from 1 and ranges such as `4-9`.
fn mark_secondary(names: &[String], values: &[String]) -> Result<Vec<bool>, String> {
    let mut marked = vec![false; names.len()];
    if values.is_empty() {
        return Ok(marked);
    }
    let by_name: HashMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
    // Under a header of numbers, a number is a name: pandas counts from 0.
    let numbered = names.iter().any(|name| name.parse::<usize>().is_ok());
    let find = |word: &str| {
        let number = word.parse().ok().filter(|n| !numbered && (1..=names.len()).contains(n));
        by_name.get(word).copied().or(number.map(|number| number - 1))
    };
    for value in values {
        let is_name = by_name.contains_key(value.as_str());
        for word in value.split(|c| c == ',' && !is_name).map(str::trim) {
            let range = find(word).map(|column| column..=column).or_else(|| {
                let (from, to) = word.split_once('-')?;
                Some(find(from)?..=find(to)?).filter(|range| !range.is_empty())
            });
            let range = range.ok_or_else(|| {
                let (first, last) = (quoted(&names[0]), quoted(&names[names.len() - 1]));
                format!("--secondary: no column {}; they run from {first} to {last}", quoted(word))
            })?;
            marked[range].fill(true);
        }
    }
    Ok(marked)
}
