//! OR-Library's files. Their rows are items and their columns are options, both numbered from 1.

use super::indices::UNUSED_LIMIT;
use crate::cost;
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{CoverFile, Format, Reader, number};
use crate::format::text::{InputError, Lines, Whole, quoted};
use dlx::Decimal;
use std::ops::RangeInclusive;
use std::str::SplitAsciiWhitespace;

struct NumberStream<'a> {
    whole: &'a Whole,
    rest: SplitAsciiWhitespace<'a>,
}

impl<'a> NumberStream<'a> {
    fn next<T>(
        &mut self,
        what: impl Fn() -> String,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<(T, &'a str), InputError> {
        let word = self.rest.next().unwrap_or_default();
        parse(word).map(|value| (value, word)).ok_or_else(|| {
            let found = if word.is_empty() { "the file's end".into() } else { quoted(word) };
            self.whole.error_at(word, format!("expected {}, and found {found}", what()))
        })
    }

    fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, InputError> {
        let parse = |word: &str| number(word)?.ok().filter(|it| range.contains(it));
        Ok(self.next(|| format!("{what}, from {} to {}", range.start(), range.end()), parse)?.0)
    }

    /// A count, and then so many numbers up to `most`.
    fn list(&mut self, what: &str, most: usize) -> Result<Vec<usize>, InputError> {
        let count = self.number("the length of a list", 0..=most)?;
        (0..count).map(|_| self.number(what, 1..=most)).collect()
    }
}

/// After the sizes, scp has all the costs and then each row's columns. spp has each column's cost
/// and rows.
pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let whole = Whole::of(lines)?;
    let is_scp = settings.format == Some(Format::Scp);
    let mut words = NumberStream { whole: &whole, rest: whole.text.split_ascii_whitespace() };
    let rows = words.number("the number of rows", 1..=whole.text.len() + UNUSED_LIMIT)?;
    let count = words.number("the number of columns", 1..=whole.text.len() + UNUSED_LIMIT)?;
    let mut columns: Vec<(Decimal, &str, Vec<usize>)> = Vec::new();
    for column in 1..=count {
        let what = || format!("the cost of column {column}");
        let (cost, place) = words.next(what, |word| cost::parse(word)?.ok())?;
        columns.push((cost, place, if is_scp { Vec::new() } else { words.list("a row", rows)? }));
    }
    for row in (1..=rows).take_while(|_| is_scp) {
        words.list("a column", count)?.iter().for_each(|column| columns[column - 1].2.push(row));
    }
    words.next(|| "no more than the sizes say".into(), |word| word.is_empty().then_some(()))?;

    let times = settings.times.or(is_scp.then_some((1..=u32::MAX).into()));
    let mut draft = Draft::new(&Reader { times, ..settings.clone() });
    let names = Vec::from_iter((1..=rows).map(|row| row.to_string()));
    let items = draft.declare_all(&names, rows, settings).map_err(|it| lines.error(it))?;
    for ((cost, place, rows), column) in columns.into_iter().zip(1..) {
        let label = format!("c{column}");
        let fault = |cause: String| whole.error_at(place, cause);
        rows.iter().for_each(|row| draft.push(items[row - 1], None));
        draft.add_cost(cost).map_err(fault)?;
        let members = Vec::from_iter(rows.iter().map(|row| &*names[row - 1])).join(" ");
        draft.end_option_with(&format!("{label}: {members} |{cost}"), fault)?;
        draft.texts.label_last(&label);
    }
    draft.finish(lines)
}
