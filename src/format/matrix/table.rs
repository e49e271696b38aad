//! Which lines of a table are its rows, and which are comments, titles and the header.
//!
//! The first lines settle that, so a table is never held as cells.

use super::bounds::BoundRows;
use super::cells::{Marks, Value, counts_up, splitter_with};
use super::records::{Record, is_comment};
use super::{NO_ROWS, not_a_mark};
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::splitter::Splitter;
use crate::format::cover_file::{Head, Settings, Warnings, number};
use crate::format::text::{InputError, Lines, quoted};
use std::collections::HashSet;

/// The most lines above the first row, comments aside.
const PREAMBLE_LIMIT: usize = 10;

pub struct Table {
    pub splitter: Splitter,
    pub marks: Marks,
    /// The cells of the first rows that do not start as comments do.
    plain_rows: Vec<Vec<Value>>,
    pub header: Option<Record>,
    pub bound_rows: BoundRows,
    /// One for each column; empty for a column without a name.
    pub names: Vec<String>,
    /// Whether each column holds weights; empty if none does.
    weighted: Vec<bool>,
    /// At least one.
    pub first_rows: Vec<Record>,
}

impl Table {
    /// Looks at the first lines, and leaves them to be read again.
    pub fn of(
        lines: &mut Lines,
        settings: Settings<'_>,
        warnings: &mut Warnings,
    ) -> Result<Self, InputError> {
        let head = Head::of(lines)?;
        let has_weights = !settings.weights.is_empty();
        let (mut splitter, mut records) = (splitter_with(&head.texts(), has_weights), Vec::new());
        let end = head.lines().last().map_or(0, |line| line.number);
        let mut bound_rows = BoundRows::new(settings);
        lines.mark();
        while lines.number() < end {
            let Some(record) = Record::next(lines, &mut splitter)? else { break };
            records.extend((!bound_rows.take(&record)?).then_some(record));
        }
        lines.rewind();
        let is_plain = |record: &&Record| !is_comment(record.text());
        let marks = commonest_marks(&Vec::from_iter(records.iter().filter(is_plain)));
        // Until the header is known, any column may hold the weights.
        records.iter_mut().for_each(|record| record.mark_numbers(marks, |_| has_weights));
        let plain = Vec::from_iter(records.iter().filter(is_plain));
        let above = plain.iter().take_while(|it| !it.has(marks));
        if let Some(too_many) = above.filter(|it| it.filled_end() > 1).nth(PREAMBLE_LIMIT) {
            return Err(too_many.error(NO_ROWS));
        }
        let plain_rows = plain.iter().filter(|it| it.has(marks)).map(|it| it.values.clone());
        let (plain_rows, names, first_rows) = (plain_rows.collect(), Vec::new(), Vec::new());
        let mut table = Self {
            splitter,
            marks,
            plain_rows,
            header: None,
            bound_rows,
            names,
            weighted: Vec::new(),
            first_rows,
        };
        let mut comment_above = None;
        for record in records {
            if !table.is_comment(&record)? {
                table.first_rows.push(record);
            } else if table.first_rows.is_empty() {
                comment_above = Some(record);
            }
        }
        for title in table.first_rows.drain(..table.titles()) {
            warnings.push(|| title.error("skipped as a title"));
        }
        let first = table.first_rows.first().ok_or_else(|| lines.error(NO_ROWS))?;
        table.names = vec![String::new(); first.values.len()];
        comment_above.iter().for_each(|comment| table.take_comment_as_header(comment));
        if settings.header.map_or_else(|| table.starts_with_header(settings), Ok)? {
            table.take_header()?;
        }
        if has_weights {
            let selected = Names::new(&table.names).select("--weights", settings.weights);
            table.weighted = selected.map_err(|cause| table.error(cause))?;
        }
        Ok(table)
    }

    pub fn is_weighted(&self, column: usize) -> bool {
        self.weighted.get(column) == Some(&true)
    }

    /// Gives `take` each row, up to its first fault.
    pub fn each_row(
        &mut self,
        lines: &mut Lines,
        mut take: impl FnMut(&Record) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let (start, width) = (self.first_rows[0].line.get().number, self.names.len());
        while let Some(mut row) = Record::next(lines, &mut self.splitter)? {
            if !self.weighted.is_empty() {
                row.mark_numbers(self.marks, |column| self.is_weighted(column));
            }
            let is_bounds = self.bound_rows.take(&row)?;
            if !is_bounds && (row.line.get().number < start || self.is_comment(&row)?) {
                continue;
            } else if row.filled_end() > width {
                let cause = format!("the row has more cells than the {width} of the first line");
                return Err(row.error_at(row.filled_end() - 1, cause));
            } else if !is_bounds {
                take(&row)?;
            }
        }
        Ok(())
    }

    /// A fault in the header, or in the first row if there is none.
    pub fn error(&self, cause: impl std::fmt::Display) -> InputError {
        self.header.as_ref().unwrap_or(&self.first_rows[0]).error(cause)
    }

    /// Tells a comment from a row whose label starts like one, by the labels of the other rows.
    fn is_comment(&self, record: &Record) -> Result<bool, InputError> {
        if !is_comment(record.text()) {
            return Ok(false);
        }
        let (label, rest) = (record.cells.get(0), &record.values[1..]);
        let has_row_width = self.plain_rows.iter().any(|row| row.len() == record.values.len());
        let signs_of_prose = [!has_row_width, rest.contains(&Value::Word)];
        // Between spaces, any sentence has many cells, so one sign is enough.
        let is_prose = signs_of_prose == [true; 2]
            || self.splitter.is_space() && signs_of_prose.contains(&true);
        if is_prose || !rest.iter().any(|value| value.is(self.marks)) {
            return Ok(true);
        }
        let mut labels = self.plain_rows.iter().map(|row| row[0]);
        let is_label = |value: Value| value.is_other_than(self.marks);
        let has_names = labels.clone().any(|value| is_label(value) && value != Value::Number);
        let is_numbered = number::<u8>(label.trim_start_matches(['#', ' '])).is_some();
        let is_set_off = label == "#" || label.starts_with("# ") || label.starts_with("//");
        if self.plain_rows.is_empty() || has_names && is_numbered {
            Ok(false)
        } else if !labels.any(is_label) && is_set_off {
            // Without labels, it can only be a row that was struck out.
            Ok(true)
        } else {
            Err(record.error(
                "the line may be a comment, or a row whose label starts like one; \
                 remove it, or put the label in quotes",
            ))
        }
    }

    /// The number of lines at the top that have text, and too few or too many cells for a header.
    fn titles(&self) -> usize {
        let lines = &self.first_rows;
        let Some(first_row) = lines.iter().position(|it| it.has(self.marks)) else { return 0 };
        let width = lines[first_row].values.len();
        let is_title = |&place: &usize| {
            let (line, cells) = (&lines[place], lines[place].values.len());
            let filled = line.values.iter().filter(|value| **value != Value::Blank).count();
            // `,a` is the header of one item.
            let is_lone = filled == 1 && width > 1 && (line.filled_end() == 1 || width > 2);
            let is_sentence = self.splitter.is_space() && cells > width;
            let fits = cells == width || cells + 1 == width;
            let has_header_below = lines[place + 1..first_row].iter().any(|it| it.filled_end() > 1);
            line.values.iter().any(|value| value.is_text())
                && (is_lone || is_sentence || has_header_below && !fits)
        };
        (0..first_row).take_while(is_title).count()
    }

    /// Judges the first line by what it has above the columns of marks.
    fn starts_with_header(&self, settings: Settings<'_>) -> Result<bool, InputError> {
        let (first, body, marks) = (&self.first_rows[0], &self.first_rows[1..], self.marks);
        let is_costs =
            |name: &String| settings.cost_column.is_some_and(|it| it.eq_ignore_ascii_case(name));
        if first.has(marks) && self.names.iter().any(is_costs) {
            return Ok(false);
        }
        let width = first.values.len();
        let flags = settings.labels.iter().flat_map(|it| it.split(',')).chain(settings.cost_column);
        let is_flagged = |column: usize| flags.clone().any(|word| word.parse() == Ok(column + 1));
        let holds_marks = |&column: &usize| {
            let mut below = body.iter().map(|row| row.value(column));
            below.clone().any(|it| it.is(marks)) && !below.any(|it| it.is_other_than(marks))
        };
        let unflagged = (0..width).filter(|&column| !is_flagged(column));
        let mut columns: Vec<_> = unflagged.clone().filter(holds_marks).collect();
        if columns.is_empty() {
            let has_label = width > 1 && !first.value(0).is(marks);
            columns = unflagged.filter(|&column| column > 0 || !has_label).collect();
        }
        columns.retain(|&column| first.value(column) != Value::Blank);
        let name = columns.iter().find(|&&column| first.value(column).is_other_than(marks));
        let has_mark = columns.iter().any(|&column| first.value(column).is(marks));
        // Columns may be numbered, between the names of labels and of notes.
        let start = first.cells.iter().take_while(|cell| number::<u8>(cell).is_none()).count();
        let cells = first.cells.iter().take(first.filled_end()).skip(start);
        let numbers: Vec<_> = cells.take_while(|cell| !Value::of(cell).is_text()).collect();
        let is_numbered = counts_up(&numbers);
        if let Some(&column) = name {
            if !has_mark
                || is_numbered
                    && numbers.len() >= columns.len().max(2)
                    && !first.value(column).is_text()
            {
                return Ok(true);
            }
            let cause = not_a_mark(first.cells.get(column), marks);
            let advice = "if the line names the columns, say --header yes";
            return Err(first.error_at(column, format!("{cause}; {advice}")));
        }
        let Some(second) = body.first() else { return Ok(false) };
        if !settings.weights.is_empty() && is_numbered && numbers.len() > 1 {
            return Err(
                first.error("the line may number the columns, or be a row; say --header yes or no")
            );
        }
        // Only 0s and 1s are left, but pandas numbers its columns from 0.
        let is_like_pandas = is_numbered && numbers[0] == "0";
        let has_corner = first.value(0) == Value::Blank && second.value(0) != Value::Blank;
        let is_short = second.filled_end() == width + 1;
        let goes_past_one = numbers.len() > 2 && !is_flagged(start + numbers.len() - 1);
        if is_like_pandas && (has_corner || is_short || goes_past_one) {
            return Ok(true);
        }
        // The names `"0,0"` and `"1,0"` may also be numbers with a decimal comma.
        let are_pairs = |line: &Record| line.cells.iter().all(|cell| cell.contains(','));
        if is_like_pandas && (width == 1 || numbers.len() > 1 && !self.splitter.is_space())
            || first.text().contains('"') && are_pairs(first) && !second.text().contains('"')
        {
            return Err(first.error(format!(
                "{} may be a header, as pandas writes one, or a row; \
                 say --header yes if the line names the columns, or --header no if it is a row",
                quoted(first.text())
            )));
        }
        Ok(false)
    }

    fn take_header(&mut self) -> Result<(), InputError> {
        let header = self.first_rows.remove(0);
        let first = self.first_rows.first().ok_or_else(|| header.error(NO_ROWS))?;
        let mut seen = HashSet::new();
        if let Some(column) = header.cells.iter().position(|it| !it.is_empty() && !seen.insert(it))
        {
            let cause = format!("two columns are named {}", quoted(header.cells.get(column)));
            return Err(header.error_at(column, cause));
        }
        // pandas gives this name to row labels that it has read back as data.
        let names = header.cells.iter().map(|it| if it.starts_with("Unnamed: ") { "" } else { it });
        self.names = names.map(str::to_owned).collect();
        let (names, cells) = (self.names.len(), first.filled_end());
        if cells > names {
            // R writes no name above its row labels.
            let labels = Vec::from_iter(self.first_rows.iter().map(|row| row.cells.get(0)));
            let are_labels = labels.iter().any(|it| Value::of(it).is_other_than(self.marks))
                || matches!(labels[..], ["0"] | ["0", "1"])
                || labels.len() == 1 && first.text().starts_with('"');
            if cells > names + 1 || !are_labels {
                let cause = format!("the header has {names} cells, but the rows {cells}");
                return Err(header.error(cause));
            }
            self.names.insert(0, String::new());
        }
        self.header = Some(header);
        Ok(())
    }

    /// Takes the names of NumPy's `# a b c`, if there is one for each column.
    fn take_comment_as_header(&mut self, comment: &Record) {
        let Some(text) = comment.text().trim_ascii_start().strip_prefix('#') else { return };
        let cells = self.splitter.split(text);
        let names: Vec<_> = cells.iter().collect();
        let is_row = names.iter().any(|name| Value::of(name).is(self.marks));
        if names.len() == self.names.len()
            && HashSet::<&&str>::from_iter(&names).len() == names.len()
            && (!is_row || names.len() > 2 && counts_up(&names))
            && !text.trim_ascii().is_empty()
        {
            self.names = names.into_iter().map(str::to_owned).collect();
            self.header = Some(comment.clone());
        }
    }
}

/// The marks that most cells have. The first line and column may hold names, and only break ties.
fn commonest_marks(records: &[&Record]) -> Marks {
    let count = |marks: Marks, skipped: usize| {
        let values = records.iter().skip(skipped).flat_map(|it| &it.values[skipped..]);
        values.filter(|value| value.is(marks)).count()
    };
    let commonest = Marks::ALL.into_iter().rev().max_by_key(|&it| (count(it, 1), count(it, 0)));
    commonest.unwrap_or(Marks::Bits)
}
