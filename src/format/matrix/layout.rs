//! Which rows of a sheet are a matrix's options, and which are comments, titles and the header.

use super::bounds::BoundRows;
use super::{NO_ROWS, not_a_mark};
use crate::format::cover_file::selection::Names;
use crate::format::cover_file::{OPTION_LIMIT, Reader, Warnings, number, over_limit};
use crate::format::sheet::marks::{Marks, Value, counts_up};
use crate::format::sheet::splitter::Splitter;
use crate::format::sheet::{Row, Sheet};
use crate::format::text::{InputError, Mention, Message, Setting, message, quoted};
use std::collections::HashSet;

/// The most lines above the first row, comments aside.
const PREAMBLE_LIMIT: usize = 10;
/// So many rows at the top settle the layout, comments aside.
pub const FIRST_ROWS: usize = 50;

pub struct Layout<'a> {
    pub sheet: &'a Sheet,
    pub marks: Marks,
    pub header: Option<Row<'a>>,
    pub bound_rows: BoundRows<'a>,
    /// One for each column; empty for a column without a name.
    pub names: Vec<String>,
    /// The options. There is at least one.
    pub rows: Vec<Row<'a>>,
    /// Whether each column holds weights. Until the header is known, any column may.
    weighted: Option<Vec<bool>>,
    /// The first rows that have marks, and do not start as comments do.
    plain_rows: Vec<Row<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(
        sheet: &'a Sheet,
        settings: &Reader,
        warnings: &mut Warnings,
    ) -> Result<Self, InputError> {
        let bound_rows = BoundRows::find(sheet, settings)?;
        let all = Vec::from_iter(sheet.rows().filter(|&row| !bound_rows.contains(row)));
        if let Some(row) = all.get(OPTION_LIMIT + 1) {
            return Err(row.error(over_limit(OPTION_LIMIT, "rows")));
        }
        let plain =
            all.iter().copied().filter(|row| !row.is_like_comment() && row.filled_end() > 0);
        let plain = Vec::from_iter(plain.take(FIRST_ROWS));
        let mut layout = Self {
            sheet,
            marks: commonest_marks(&plain, !settings.weights.is_empty()),
            header: None,
            bound_rows,
            names: Vec::new(),
            rows: Vec::new(),
            weighted: settings.weights.is_empty().then(Vec::new),
            plain_rows: Vec::new(),
        };
        if sheet.is_frame() {
            layout.rows = all;
            layout.take_header()?;
        } else {
            layout.find_rows(all, &plain, settings, warnings)?;
        }
        let weighted = Names::new(&layout.names).select(Setting::Weights, &settings.weights);
        layout.weighted = Some(weighted.map_err(|cause| layout.error(cause))?);
        layout.rows.iter().try_for_each(|&row| check_width(row, layout.names.len()))?;
        Ok(layout)
    }

    fn find_rows(
        &mut self,
        all: Vec<Row<'a>>,
        plain: &[Row<'a>],
        settings: &Reader,
        warnings: &mut Warnings,
    ) -> Result<(), InputError> {
        let above = plain.iter().take_while(|&&row| !self.has_marks(row));
        if let Some(too_many) = above.filter(|row| row.filled_end() > 1).nth(PREAMBLE_LIMIT) {
            return Err(too_many.error(NO_ROWS));
        }
        self.plain_rows = plain.iter().copied().filter(|&row| self.has_marks(row)).collect();
        let mut comment_above = None;
        for row in all {
            if !self.is_comment(row)? {
                self.rows.push(row);
            } else if self.rows.is_empty() {
                comment_above = Some(row);
            }
        }
        for title in self.rows.drain(..self.titles()) {
            warnings.push(|| title.error("skipped as a title"));
        }
        let first = self.rows.first().ok_or_else(|| self.sheet.error(NO_ROWS))?;
        self.names = vec![String::new(); first.len()];
        comment_above.into_iter().for_each(|comment| self.take_comment_as_header(comment));
        if settings.header.map_or_else(|| self.starts_with_header(settings), Ok)? {
            self.take_header()?;
            self.check_second_header()?;
        }
        Ok(())
    }

    pub fn is_weighted(&self, column: usize) -> bool {
        self.weighted.as_ref().is_none_or(|weighted| weighted.get(column) == Some(&true))
    }

    /// What the cell means, where a weight counts as a mark.
    #[inline]
    pub fn value(&self, row: Row<'_>, column: usize) -> Value {
        match row.value(column) {
            value if !self.is_weighted(column) => value,
            Value::Zero(Marks::Bits) => Value::Zero(self.marks),
            Value::One(Marks::Bits) | Value::Number => Value::One(self.marks),
            value => value,
        }
    }

    fn has_marks(&self, row: Row<'_>) -> bool {
        (0..row.len()).any(|column| self.value(row, column).is(self.marks))
    }

    pub fn first_rows(&self) -> &[Row<'a>] {
        &self.rows[..self.rows.len().min(FIRST_ROWS)]
    }

    /// A fault in the header, or in the first row if there is none.
    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        self.header.unwrap_or(self.rows[0]).error(cause)
    }

    /// Tells a comment from a row whose label starts like one, by the labels of the other rows.
    fn is_comment(&self, row: Row<'_>) -> Result<bool, InputError> {
        if !row.is_like_comment() {
            return Ok(false);
        }
        let label = row.text(0);
        let rest = Vec::from_iter((1..row.len()).map(|column| self.value(row, column)));
        let has_row_width = self.plain_rows.iter().any(|plain| plain.len() == row.len());
        let signs_of_prose = [!has_row_width, rest.contains(&Value::Word)];
        // When spaces separate the cells, any sentence looks like a row, so one sign of prose is
        // enough.
        let is_prose =
            signs_of_prose == [true; 2] || self.sheet.is_spaced() && signs_of_prose.contains(&true);
        if is_prose || !rest.iter().any(|value| value.is(self.marks)) {
            return Ok(true);
        }
        let mut labels = self.plain_rows.iter().map(|&row| self.value(row, 0));
        let is_label = |value: Value| value.is_other_than(self.marks);
        let has_names = labels.clone().any(|value| is_label(value) && value != Value::Number);
        let is_numbered = number::<u8>(label.trim_start_matches(['#', ' '])).is_some();
        let is_set_off = label == "#" || label.starts_with("# ") || label.starts_with("//");
        if self.plain_rows.is_empty() || has_names && is_numbered {
            Ok(false)
        } else if !labels.any(is_label) && is_set_off {
            // The rows have no labels, so this must be a row that was commented out.
            Ok(true)
        } else {
            Err(row.error(
                "the line may be a comment, or a row whose label starts like one; \
                 remove it, or put the label in quotes",
            ))
        }
    }

    /// The number of lines at the top that have text, and too few or too many cells for a header.
    fn titles(&self) -> usize {
        let lines = self.first_rows();
        let Some(first_row) = lines.iter().position(|&it| self.has_marks(it)) else { return 0 };
        let width = lines[first_row].len();
        let is_title = |&place: &usize| {
            let line = lines[place];
            let cells = line.len();
            // `,a` is the header of one item.
            let is_lone = line.filled() == 1 && width > 1 && (line.filled_end() == 1 || width > 2);
            let is_sentence = self.sheet.is_spaced() && cells > width;
            let fits = cells == width || cells + 1 == width;
            let has_header_below = lines[place + 1..first_row].iter().any(|it| it.filled_end() > 1);
            line.values().any(Value::is_text)
                && (is_lone || is_sentence || has_header_below && !fits)
        };
        (0..first_row).take_while(is_title).count()
    }

    /// Judges the first line by what it has above the columns of marks.
    fn starts_with_header(&self, settings: &Reader) -> Result<bool, InputError> {
        let first = self.rows[0];
        let body = &self.first_rows()[1..];
        let marks = self.marks;
        let is_costs = |name: &String| {
            settings.cost_column.as_deref().is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        if self.has_marks(first) && self.names.iter().any(is_costs) {
            return Ok(false);
        }
        let width = first.len();
        let named = settings
            .labels
            .iter()
            .flat_map(|it| it.split(','))
            .chain(settings.cost_column.as_deref());
        let is_set_aside = |column: usize| named.clone().any(|word| word.parse() == Ok(column + 1));
        let holds_marks = |&column: &usize| {
            let mut below = body.iter().map(|&row| self.value(row, column));
            below.clone().any(|it| it.is(marks)) && !below.any(|it| it.is_other_than(marks))
        };
        let others = (0..width).filter(|&column| !is_set_aside(column));
        let mut columns: Vec<_> = others.clone().filter(holds_marks).collect();
        if columns.is_empty() {
            let has_label = width > 1 && !self.value(first, 0).is(marks);
            columns = others.filter(|&column| column > 0 || !has_label).collect();
        }
        columns.retain(|&column| self.value(first, column) != Value::Blank);
        let name = columns.iter().find(|&&column| self.value(first, column).is_other_than(marks));
        let has_mark = columns.iter().any(|&column| self.value(first, column).is(marks));
        // Columns may be numbered, between the names of labels and of notes.
        let start = first.texts().take_while(|cell| number::<u8>(cell).is_none()).count();
        let cells = first.texts().take(first.filled_end()).skip(start);
        let numbers: Vec<_> = cells.take_while(|cell| !Value::of(cell).is_text()).collect();
        let is_numbered = counts_up(&numbers);
        if let Some(&column) = name {
            if !has_mark
                || is_numbered
                    && numbers.len() >= columns.len().max(2)
                    && !self.value(first, column).is_text()
            {
                return Ok(true);
            }
            let cause = not_a_mark(first.text(column), marks);
            let advice =
                message!("if the line names the columns, say {}", Setting::Header.is(true));
            return Err(first.error_at(column, message!("{}; {}", cause, advice)));
        }
        let Some(second) = body.first() else { return Ok(false) };
        if !settings.weights.is_empty() && is_numbered && numbers.len() > 1 {
            return Err(first.error(message!(
                "the line may number the columns, or be a row; say {} or {}",
                Setting::Header.is(true),
                Mention::Alternative(false.into())
            )));
        }
        // Only 0s and 1s are left, but pandas numbers its columns from 0.
        let is_like_pandas = is_numbered && numbers[0] == "0";
        let has_corner = self.value(first, 0) == Value::Blank && second.value(0) != Value::Blank;
        let is_short = second.filled_end() == width + 1;
        let goes_past_one = numbers.len() > 2 && !is_set_aside(start + numbers.len() - 1);
        if is_like_pandas && (has_corner || is_short || goes_past_one) {
            return Ok(true);
        }
        // The names `"0,0"` and `"1,0"` may also be numbers with a decimal comma.
        let are_pairs = |line: Row<'_>| line.texts().all(|cell| cell.contains(','));
        if is_like_pandas && (width == 1 || numbers.len() > 1 && !self.sheet.is_spaced())
            || first.line().contains('"') && are_pairs(first) && !second.line().contains('"')
        {
            return Err(first.error(message!(
                "{} may be a header, as pandas writes one, or a row; \
                 say {} if the line names the columns, or {} if it is a row",
                quoted(&first.shown()),
                Setting::Header.is(true),
                Setting::Header.is(false)
            )));
        }
        Ok(false)
    }

    fn take_header(&mut self) -> Result<(), InputError> {
        let header = self.rows.remove(0);
        let first = self.rows.first().ok_or_else(|| header.error(NO_ROWS))?;
        let mut seen = HashSet::new();
        if let Some(column) = header.texts().position(|it| !it.is_empty() && !seen.insert(it)) {
            let cause = format!("two columns are named {}", quoted(header.text(column)));
            return Err(header.error_at(column, cause));
        }
        // pandas gives this name to row labels that it has read back as data.
        let names = header.texts().map(|it| if it.starts_with("Unnamed: ") { "" } else { it });
        self.names = names.map(|name| name.replace('\n', " ")).collect();
        let names = self.names.len();
        let cells = first.filled_end();
        if cells > names {
            // R writes no name above its row labels.
            let labels = Vec::from_iter(self.first_rows().iter().map(|row| row.text(0)));
            let are_labels = labels.iter().any(|it| Value::of(it).is_other_than(self.marks))
                || matches!(labels[..], ["0"] | ["0", "1"])
                || labels.len() == 1 && first.line().starts_with('"');
            if cells > names + 1 || !are_labels {
                let cause = format!("the header has {names} cells, but the rows {cells}");
                return Err(header.error(cause));
            }
            self.names.insert(0, String::new());
        }
        self.header = Some(header);
        Ok(())
    }

    /// A poll has its months, its days and its hours in rows of their own.
    fn check_second_header(&self) -> Result<(), InputError> {
        let row = self.rows[0];
        let has_marks_below = |&column: &usize| {
            self.first_rows().iter().any(|&it| self.value(it, column).is(self.marks))
        };
        let mut headings =
            (0..row.len()).filter(|&it| row.value(it).is_text()).filter(has_marks_below);
        if self.has_marks(row) || headings.nth(1).is_none() {
            return Ok(());
        }
        Err(row.error(
            "the header seems to go on in this row; \
             give each column its whole name in one row, and remove the others",
        ))
    }

    /// Takes the names of NumPy's `# a b c`, if there is one for each column.
    fn take_comment_as_header(&mut self, comment: Row<'a>) {
        let line = comment.shown();
        let Some(text) = line.trim_ascii_start().strip_prefix('#') else { return };
        let cells = Splitter::new(self.sheet.separator()).split(text);
        let names: Vec<_> = cells.iter().collect();
        let is_row = names.iter().any(|name| Value::of(name).is(self.marks));
        if names.len() == self.names.len()
            && HashSet::<&&str>::from_iter(&names).len() == names.len()
            && (!is_row || names.len() > 2 && counts_up(&names))
            && !text.trim_ascii().is_empty()
        {
            self.names = names.into_iter().map(str::to_owned).collect();
            self.header = Some(comment);
        }
    }
}

pub fn check_width(row: Row<'_>, width: usize) -> Result<(), InputError> {
    if row.len() <= width || row.filled_end() <= width {
        return Ok(());
    }
    let cause = format!("the row has more cells than the {width} of the first line");
    Err(row.error_at(row.filled_end() - 1, cause))
}

/// The marks that most cells have. The first line and column may hold names, and only break ties.
fn commonest_marks(rows: &[Row<'_>], has_weights: bool) -> Marks {
    let values =
        |skipped| rows.iter().skip(skipped).flat_map(move |row| row.values().skip(skipped));
    let count = |marks, skipped| values(skipped).filter(|value| value.is(marks)).count();
    // A weight of 0 or 1 looks like a mark, so it must not outvote cells that can only be marks.
    let is_sure =
        |marks| has_weights && marks != Marks::Bits && values(1).any(|it| it == Value::One(marks));
    let merit = |&marks: &Marks| (is_sure(marks), count(marks, 1), count(marks, 0));
    Marks::ALL.into_iter().rev().max_by_key(merit).unwrap_or(Marks::Bits)
}
