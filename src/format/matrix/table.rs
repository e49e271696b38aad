//! Which lines of a table are its rows, and which are comments, titles and the header.

use super::NO_ROWS;
use super::cells::{Marks, Value};
use super::records::{self, Record, is_comment};
use crate::format::cover_file::splitter::Splitter;
use crate::format::cover_file::{Settings, Warnings};
use crate::format::text::{InputError, KeptLine, Lines, quoted};
use std::collections::HashSet;

/// The most titles above the header.
const TITLE_LIMIT: usize = 10;

pub struct Table {
    pub splitter: Splitter,
    pub marks: Marks,
    pub header: Option<KeptLine>,
    /// One for each column; empty for a column without a name.
    pub names: Vec<String>,
    /// At least one.
    pub rows: Vec<Record>,
}

impl Table {
    pub fn read(
        lines: &mut Lines,
        settings: Settings<'_>,
        warnings: &mut Warnings,
    ) -> Result<Self, InputError> {
        let (rows, splitter) = records::read(lines)?;
        let marks = commonest_marks(&rows);
        let mut table = Self { splitter, marks, header: None, names: Vec::new(), rows };
        let comment = table.drop_comments()?;
        table.drop_titles(warnings);
        if table.rows.is_empty() {
            return Err(lines.error(NO_ROWS));
        }
        // A comment with the name of the costs is the header, whatever the line below it holds.
        let is_headed = table.rows[0].has(marks)
            && comment.as_ref().zip(settings.cost_column).is_some_and(|(comment, cost)| {
                table.splitter.cells(comment.text()).any(|name| name.eq_ignore_ascii_case(cost))
            });
        if settings
            .header
            .or(is_headed.then_some(false))
            .map_or_else(|| table.starts_with_header(settings), Ok)?
        {
            let header = table.rows.remove(0);
            table.take_header(&header)?;
        } else {
            table.names = vec![String::new(); table.rows[0].values.len()];
            comment.into_iter().for_each(|comment| table.take_comment_as_header(&comment));
        }
        let width = table.names.len();
        if let Some(row) = table.rows.iter().find(|row| row.filled_end() > width) {
            let cause = format!("the row has more cells than the {width} of the first line");
            return Err(row.error_at(row.filled_end() - 1, &mut table.splitter, cause));
        }
        Ok(table)
    }

    /// Gives the last comment above the other lines, where NumPy writes its header.
    fn drop_comments(&mut self) -> Result<Option<Record>, InputError> {
        let marks = self.marks;
        let is_plain_row = |row: &&Record| !is_comment(row.text()) && row.has(marks);
        let plain = self.rows.iter().rfind(is_plain_row);
        let (width, label) = (plain.map(|row| row.values.len()), plain.map(|row| row.value(0)));
        let has_labels = |wanted: fn(Value) -> bool| {
            self.rows.iter().filter(is_plain_row).any(|row| wanted(row.value(0)))
        };
        let has_names = has_labels(|it| it == Value::Text)
            || label.is_some_and(|it| it.marks().is_some_and(|it| it != marks));
        let has_corner = self
            .rows
            .iter()
            .find(|it| !is_comment(it.text()))
            .is_some_and(|first| first.value(0) == Value::Blank && !first.has(marks));
        let has_numbers = !has_names && (has_corner || has_labels(|it| it == Value::Number));
        let (mut rows, mut above) = (Vec::new(), None);
        for record in std::mem::take(&mut self.rows) {
            let text = record.text().trim_ascii_start();
            let is_like_a_row = width
                .map_or(!self.splitter.is_space(), |it| it == record.values.len())
                && record.values.iter().skip(1).any(|value| value.marks() == Some(marks))
                && (!self.splitter.is_space() || !record.values[1..].contains(&Value::Text));
            let is_tight = text.starts_with('#') && !text.starts_with("# ");
            // `# 1` is a label among names, but a row that was struck out among numbers.
            let is_numbered = text.starts_with('#') && record.value(0) == Value::Number;
            let is_row =
                width.is_none() || if has_names { is_numbered } else { is_tight && !has_numbers };
            if !is_comment(text) || is_like_a_row && is_row {
                rows.push(record);
            } else if is_like_a_row && (has_names || has_numbers) {
                return Err(record.line.get().error(
                    "the line may be a comment, or a row whose label starts like one; \
                     remove it, or put the label in quotes",
                ));
            } else if rows.is_empty() {
                above = Some(record);
            }
        }
        self.rows = rows;
        Ok(above)
    }

    fn drop_titles(&mut self, warnings: &mut Warnings) {
        let Some(first_row) = self.rows.iter().position(|row| row.has(self.marks)) else { return };
        let width = self.rows[first_row].values.len();
        let is_title = |(place, line): &(usize, &Record)| {
            let filled = line.values.iter().filter(|value| **value != Value::Blank).count();
            let is_lone = filled == 1 && width > 1 && (line.filled_end() == 1 || width > 2);
            let fits = (width - 1..=width).contains(&line.values.len());
            let is_above_header = self.rows[place + 1..=first_row]
                .iter()
                .any(|it| it.filled_end() > 1 && !it.has(self.marks));
            line.values.contains(&Value::Text)
                && (is_lone
                    || is_above_header && !fits
                    || self.splitter.is_space() && !fits && line.values.len() > width)
        };
        let titles = self.rows[..first_row]
            .iter()
            .take(TITLE_LIMIT)
            .enumerate()
            .take_while(is_title)
            .count();
        for title in self.rows.drain(..titles) {
            warnings.push(|| title.line.get().error("skipped as a title"));
        }
    }

    /// Judges the first line by what it has above the columns of marks.
    fn starts_with_header(&mut self, settings: Settings<'_>) -> Result<bool, InputError> {
        let (first, body, marks) = (&self.rows[0], &self.rows[1..], self.marks);
        let cells = first.cells(&mut self.splitter);
        let is_mark = |value: Value| value.marks() == Some(marks);
        let is_given = |column: usize| {
            let flags = settings.labels.iter().flat_map(|it| it.split(','));
            flags.chain(settings.cost_column).any(|word| word.parse() == Ok(column + 1))
        };
        let holds_marks = |&column: &usize| {
            let mut filled =
                body.iter().map(|row| row.value(column)).filter(|it| *it != Value::Blank);
            !is_given(column) && filled.next().is_some_and(is_mark) && filled.all(is_mark)
        };
        let mut columns: Vec<_> = (0..cells.len()).filter(holds_marks).collect();
        if columns.is_empty() {
            let labels = usize::from(cells.len() > 1 && !is_mark(first.value(0)));
            columns = (labels..cells.len()).filter(|&column| !is_given(column)).collect();
        }
        let is_name =
            |&column: &usize| first.value(column) != Value::Blank && !is_mark(first.value(column));
        let name = columns.iter().copied().find(is_name);
        let has_mark = columns.iter().any(|&column| is_mark(first.value(column)));
        let numbers = &cells[cells.iter().take_while(|it| it.parse::<u64>().is_err()).count()..];
        let numbers =
            &numbers[..numbers.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1)];
        let is_short = body.first().is_some_and(|row| row.filled_end() == cells.len() + 1);
        let has_corner = cells[0].is_empty() && body.iter().all(|row| row.value(0) != Value::Blank);
        let is_from_zero = numbers.first().is_some_and(|it| it == "0") && counts_up(numbers);
        let is_spelt_apart = |row: &Record| {
            first.text().contains('"')
                && cells.iter().all(|it| it.contains(','))
                && !row.text().contains('"')
        };
        let in_doubt = |cause: String| {
            format!(
                "{cause}; say --header yes if the line names the columns, or --header no if it is a row"
            )
        };
        match name {
            Some(_)
                if !has_mark
                    || counts_up(numbers)
                        && numbers.len() > 1
                        && numbers.len() + 1 >= cells.len() =>
            {
                Ok(true)
            }
            Some(column) => {
                let cause = super::not_a_mark(&cells[column], marks);
                let cause = format!("{cause}; if the line names the columns, say --header yes");
                Err(first.error_at(column, &mut self.splitter, cause))
            }
            None if body.is_empty() => {
                Ok(!first.has(marks) && !first.values.contains(&Value::Blank))
            }
            None if is_from_zero && (has_corner || is_short) => Ok(true),
            None if is_from_zero && numbers.len() > 2 && !is_given(cells.len() - 1) => Ok(true),
            None if is_from_zero
                && !self.splitter.is_space()
                && numbers.len() > 1
                && numbers.len() + 1 >= cells.len()
                || cells == ["0"]
                || is_spelt_apart(&body[0]) =>
            {
                let cause = format!(
                    "{} may be a header, as pandas writes one, or a row",
                    quoted(first.text())
                );
                Err(first.line.get().error(in_doubt(cause)))
            }
            None => Ok(false),
        }
    }

    fn take_header(&mut self, header: &Record) -> Result<(), InputError> {
        let line = header.line.get();
        let first = self.rows.first().ok_or_else(|| line.error(NO_ROWS))?;
        self.names = header.cells(&mut self.splitter);
        let mut seen = HashSet::new();
        if let Some(column) = self.names.iter().position(|it| !it.is_empty() && !seen.insert(it)) {
            let cause = format!("two columns are named {}", quoted(&self.names[column]));
            return Err(header.error_at(column, &mut self.splitter, cause));
        }
        let (names, cells) = (self.names.len(), first.filled_end());
        if cells > names {
            // R writes no name above its row labels.
            let bits = self
                .rows
                .iter()
                .map(|row| row.value(0))
                .filter(|it| it.marks() == Some(self.marks));
            let bits: Vec<_> = bits.collect();
            let are_labels = match bits[..] {
                [] => true,
                [_] => {
                    self.rows.len() > 1
                        || first.text().starts_with('"')
                        || first.value(0) == Value::Zero(self.marks)
                }
                _ => bits == [Value::Zero(self.marks), Value::One(self.marks)],
            };
            if cells > names + 1 || !are_labels {
                return Err(
                    line.error(format!("the header has {names} cells, but the rows {cells}"))
                );
            }
            self.names.insert(0, String::new());
        }
        // pandas gives this name to row labels that it has read back as data.
        self.names.iter_mut().filter(|name| name.starts_with("Unnamed: ")).for_each(String::clear);
        self.header = Some(header.line.clone());
        Ok(())
    }

    /// Takes the names of `# a b c`, if there is one for each column.
    fn take_comment_as_header(&mut self, comment: &Record) {
        let Some(text) = comment.text().trim_ascii_start().strip_prefix('#') else { return };
        let names: Vec<_> = self.splitter.cells(text).map(str::to_owned).collect();
        let is_mark = |name: &String| Value::of(name).marks() == Some(self.marks);
        if names.len() == self.names.len()
            && HashSet::<&String>::from_iter(&names).len() == names.len()
            && (!names.iter().any(is_mark) || names.len() > 2 && counts_up(&names))
            && !text.trim_ascii().is_empty()
        {
            (self.names, self.header) = (names, Some(comment.line.clone()));
        }
    }
}

/// Whether the cells are whole numbers, each one more than the last.
pub fn counts_up(cells: &[String]) -> bool {
    let first = cells.first().and_then(|cell| cell.parse::<u32>().ok());
    first.is_some_and(|first| {
        cells.iter().zip(u64::from(first)..).all(|(cell, it)| cell.parse() == Ok(it))
    })
}

/// The marks that most cells have, apart from the first line and the first column.
fn commonest_marks(records: &[Record]) -> Marks {
    let (mut inner, mut all) = ([0usize; 4], [0usize; 4]);
    for (place, record) in records.iter().filter(|it| !is_comment(it.text())).enumerate() {
        for (column, value) in record.values.iter().enumerate() {
            if let Some(marks) = value.marks() {
                all[marks as usize] += 1;
                inner[marks as usize] += usize::from(place > 0 && column > 0);
            }
        }
    }
    let commonest =
        Marks::ALL.into_iter().rev().max_by_key(|&it| (inner[it as usize], all[it as usize]));
    commonest.unwrap_or(Marks::Bits)
}
