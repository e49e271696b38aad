//! The header of a table, which is the first line that has the columns that the flags name.

use crate::format::cover_file::selection::Names;
use crate::format::cover_file::splitter::Splitter;
use crate::format::cover_file::{Head, Settings, Warnings, number};
use crate::format::matrix::cells::declared_separator;
use crate::format::matrix::records::{Record, is_comment};
use crate::format::text::{InputError, Lines, quoted};
use std::cmp::Reverse;
use std::io::Cursor;

pub struct Header {
    pub splitter: Splitter,
    /// The header itself, or the first row of a table without one.
    pub first: Record,
    /// Numbers from 1, if the table has no header.
    pub names: Vec<String>,
    pub items: Vec<usize>,
    pub options: Option<usize>,
    pub cost: Option<usize>,
    /// For each of `items`, the column of its weights. One that weighs itself is a single item.
    pub weights: Vec<Option<usize>>,
}

impl Header {
    /// The columns of `--items`, which come before those that are single items.
    pub fn naming(&self) -> &[usize] {
        let columns = self.items.iter().zip(&self.weights);
        &self.items[..columns.filter(|(column, weights)| Some(**column) != **weights).count()]
    }

    /// Looks at the first lines, and reads those above the first row.
    pub fn read(
        lines: &mut Lines,
        settings: Settings<'_>,
        warnings: &mut Warnings,
    ) -> Result<Self, InputError> {
        let flags = settings.items.iter().map(String::as_str);
        let flags = flags.chain(settings.options_column).chain(settings.cost_column);
        let is_numeric = |word: &str| word.split('-').all(|it| number::<u8>(it.trim()).is_some());
        let by_number = flags.flat_map(|flag| flag.split(',')).any(is_numeric);
        if by_number && settings.header.is_none() {
            return Err(lines.error("a column is given by number, so say --header yes or no"));
        }
        let head = Head::of(lines)?;
        let texts = head.texts();
        let separators = match texts.iter().find_map(|text| declared_separator(text)) {
            Some(declared) => vec![declared],
            None => b"\t;, ".to_vec(),
        };
        let mut candidates = Vec::new();
        for separator in separators {
            let mut start = Lines::new("", Cursor::new(texts.join("\n")));
            let mut splitter = Splitter::new(separator);
            let records = std::iter::from_fn(|| Record::next(&mut start, &mut splitter).ok()?);
            let records =
                records.enumerate().filter(|(_, it)| !by_number || !is_comment(it.text()));
            let records = records.take(if by_number { 1 } else { usize::MAX });
            candidates.extend(records.map(|(above, record)| (above, separator, record)));
        }
        // Spaces split titles and names too, so they come after the separators that split at all.
        candidates.sort_by_key(|(above, separator, record)| {
            let cells = record.values.len();
            (Reverse(if *separator == b' ' { cells.min(2) } else { 2 * cells - 1 }.min(3)), *above)
        });
        let mut found = candidates.into_iter().map(|(above, separator, record)| {
            Self::of(record, separator, settings).map(|header| (above, header))
        });
        let first = found.next().unwrap_or_else(|| Err("the table has no rows".into()));
        let fitting = first.or_else(|cause| found.find_map(Result::ok).ok_or(cause));
        let (above, mut header) = fitting.map_err(|cause| lines.error(cause))?;
        for _ in 0..above {
            let title = Record::next(lines, &mut header.splitter)?;
            let title = title.filter(|it| !is_comment(it.text()));
            title.inspect(|it| warnings.push(|| it.error("skipped as a title")));
        }
        if settings.header != Some(false) {
            Record::next(lines, &mut header.splitter)?;
        }
        Ok(header)
    }

    fn of(first: Record, separator: u8, settings: Settings<'_>) -> Result<Self, String> {
        let name = |(cell, number): (&str, usize)| match settings.header {
            Some(false) => number.to_string(),
            _ => cell.to_owned(),
        };
        let names = Vec::from_iter(first.cells.iter().zip(1..).map(name));
        let finder = Names::new(&names);
        let columns = |flag, values: &[String]| {
            let selected = finder.select(flag, values)?;
            let columns = Vec::from_iter((0..names.len()).filter(|&column| selected[column]));
            let is_twice =
                |&&it: &&usize| names.iter().filter(|name| **name == names[it]).count() > 1;
            match columns.iter().find(is_twice) {
                Some(&it) => Err(format!("{flag}: two columns are named {}", quoted(&names[it]))),
                None => Ok(columns),
            }
        };
        let mut items = columns("--items", settings.items)?;
        let one = |flag, value: Option<&str>| match *columns(
            flag,
            value.map(str::to_owned).as_slice(),
        )? {
            [] => Ok(None),
            [column] => Ok(Some(column)),
            _ => Err(format!("{flag} takes one column")),
        };
        let (options, cost) =
            (one("--options", settings.options_column)?, one("--cost", settings.cost_column)?);
        let mut weights = vec![None; items.len()];
        for word in settings.weights.iter().flat_map(|value| value.split(',')) {
            let (weighed, weight) = word.split_once('=').unwrap_or((word, word));
            let (weighed, weight) =
                (one("--weights", Some(weighed))?, one("--weights", Some(weight))?);
            match items.iter().position(|&column| Some(column) == weighed) {
                Some(at) if weighed != weight && weights[at].is_none() => weights[at] = weight,
                None if weighed == weight => {
                    items.extend(weight);
                    weights.push(weight);
                }
                _ => {
                    let forms = "ITEMS=COLUMN once for a column of --items, or another COLUMN";
                    return Err(format!("--weights takes {forms}, and not {}", quoted(word)));
                }
            }
        }
        Ok(Self { splitter: Splitter::new(separator), first, names, items, options, cost, weights })
    }
}
