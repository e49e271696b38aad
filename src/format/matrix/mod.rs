//! A 0/1 matrix, as spreadsheets, NumPy and pandas write it: a column is an item, a row an option.

mod cells;
mod costs;
mod display;
mod labels;
mod preamble;
mod table;

pub use display::Display;

use super::cover_file::draft::Draft;
use super::cover_file::rows::Items;
use super::cover_file::{self, CoverFile, Settings};
use super::text::{InputError, KeptLine, Line, quoted};
use cells::Value;
use preamble::{COMMENT_LIMIT, Candidate, Preamble};
use std::sync::Arc;
use table::Table;

pub struct Reader<'a> {
    preamble: Preamble,
    /// From the first row on.
    table: Option<Table>,
    /// Lines above the first sure row that are comments, or rows with labels such as `# 1`.
    marked: Vec<KeptLine>,
    /// A warning about the first such line that was taken for a row.
    first_marked_row: Option<InputError>,
    /// Some line has been mostly bits, or as wide as the header.
    nearly_a_row: bool,
    declared_separator: Option<u8>,
    secondary: &'a [String],
    /// The value of `--cost`.
    cost_column: Option<&'a str>,
    /// A line has had that name, or the value is a number.
    cost_is_found: bool,
    draft: Draft,
}

impl<'a> Reader<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        let mut preamble = Preamble::default();
        preamble.style.costs = settings.cost_column.and_then(costs::by_number);
        Self {
            cost_column: settings.cost_column,
            cost_is_found: preamble.style.costs.is_some(),
            preamble,
            table: None,
            marked: Vec::new(),
            first_marked_row: None,
            nearly_a_row: false,
            declared_separator: None,
            secondary: settings.secondary,
            draft: Draft::new(settings),
        }
    }

    /// Reads only a matrix whose cells are quoted numbers with decimal commas.
    pub fn with_quoted_commas(mut self) -> Self {
        self.preamble.style.quoted_commas = true;
        self
    }

    /// Takes a line above the rows, or sets up the table if this is the first row.
    fn look_for_table(&mut self, line: Line<'_>, text: &str) -> Result<(), InputError> {
        let style = self.preamble.style;
        let mut row = Candidate::of(line.text, style);
        let is_row = row.shape.is_row() || self.preamble.heads_labels_of(&mut row);
        // A title may hold the name too, so a later line wins, unless it is a row with such a label.
        let is_settled = is_row && style.costs.is_some_and(|it| it.header_cells.is_some());
        let wanted = self.cost_column.filter(|_| !is_settled);
        if let Some(column) = wanted.and_then(|it| costs::by_name(it, line.text, style)) {
            (self.preamble.style.costs, self.cost_is_found) = (Some(column), true);
            self.marked.clear();
            return match is_marked(text) {
                true => self.preamble.push_comment(line),
                false => self.preamble.push(line),
            };
        }
        if is_marked(text) && is_row && self.marked.len() < COMMENT_LIMIT {
            self.marked.push(line.keep());
            return Ok(());
        }
        if text.starts_with("//") && !is_row {
            return Ok(());
        }
        // `#1,0,1` is a row with a label, or a fault, but is never skipped.
        if text.starts_with('#') && !is_row {
            return self.preamble.push_comment(line);
        }
        if is_marked(text) {
            return self.start_at_marked(line);
        }
        self.nearly_a_row |=
            row.shape.bits > row.shape.others || self.preamble.heads(&mut row, text);
        if !is_row || (self.preamble.is_empty() && row.is_pandas_header(line.text)) {
            self.marked.clear();
            return self.preamble.push(line);
        }
        if row.shape.others == 0 && self.preamble.is_empty() {
            // NumPy's header is a comment, and may look like a row.
            self.marked.last().map_or(Ok(()), |last| self.preamble.push_comment(last.get()))?;
        }
        self.start(row, line)
    }

    /// Sets up the table where every row so far is marked like a comment.
    fn start_at_marked(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let row = Candidate::of(line.text, self.preamble.style);
        if row.splitter.is_space() {
            return Err(line.error("the matrix has only comments, and no row of 0s and 1s"));
        }
        self.start(row, line)
    }

    fn start(&mut self, mut row: Candidate, line: Line<'_>) -> Result<(), InputError> {
        if self.preamble.style.quoted_commas && !line.text.contains('"') {
            return Err(line.error("expected quoted cells"));
        }
        let needs_header = self.preamble.style.costs.is_some_and(|it| it.header_cells.is_some());
        let header =
            std::mem::take(&mut self.preamble).header(&mut row, &mut self.draft.warnings)?;
        self.cost_is_found &= header.is_some() || !needs_header;
        self.table = Some(Table::new(row, header, line)?);
        std::mem::take(&mut self.marked).iter().try_for_each(|line| self.take_row(line.get()))
    }

    /// Without its column of costs a matrix makes no sense, so this comes before any other fault.
    fn check_cost_column(&self, file: &Arc<str>) -> Result<(), InputError> {
        let Some(wanted) = self.cost_column.filter(|_| !self.cost_is_found) else { return Ok(()) };
        let cause = format!(
            "--cost: no column {}; give a name from the matrix's header, or a cell's number from 1",
            quoted(wanted)
        );
        Err(InputError::new(Arc::clone(file), cause))
    }

    fn take_row(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let Some(table) = &mut self.table else { return Ok(()) };
        let text = line.text.trim_ascii();
        if is_marked(text) {
            let is_row = table.has_labels() && table.nearly_holds(line.text);
            if !is_row {
                // Spaces may part a label such as `# 1`, or the row may have been struck out.
                if table.has_labels() && table.could_hold(text[2..].trim_ascii_start()) {
                    self.draft.warnings.push(|| line.error("skipped as a comment"));
                }
                return Ok(());
            }
            self.first_marked_row.get_or_insert_with(|| line.error("read as a row, not a comment"));
        } else if text.starts_with('#') && !table.could_hold(line.text) {
            return Ok(());
        }
        table.push(line)?;
        self.draft.texts.push(line.text.trim_matches(' '));
        Ok(())
    }
}

/// Whether a cell with this text is a 0 or a 1.
pub fn is_bit(text: &str) -> bool {
    matches!(Value::of(text, false), Value::Zero | Value::One)
}

/// Whether the line starts as a comment does.
fn is_marked(text: &str) -> bool {
    text.starts_with("# ") || text.starts_with("//")
}

/// The separator that Excel's `sep=;` line names, whether or not a spreadsheet has saved it again.
fn declared_separator(text: &str) -> Option<Option<u8>> {
    let rest = text.trim_start_matches([' ', '"']).strip_prefix("sep=")?;
    let mut bytes = rest.bytes();
    let separator = bytes.next().filter(|byte| byte.is_ascii() && *byte != b'"');
    bytes.all(|byte| b",; \t\"".contains(&byte)).then_some(separator)
}

impl cover_file::Reader for Reader<'_> {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        let separates = |byte| b",; \t\"".contains(&byte) || Some(byte) == self.declared_separator;
        if text.bytes().all(separates) || text.starts_with("```") {
            return Ok(());
        }
        if let Some(separator) = declared_separator(line.text) {
            (self.declared_separator, self.preamble.style.declared) = (separator, separator);
            self.nearly_a_row = true;
            return Ok(());
        }
        if self.table.is_none() {
            let looked = self.look_for_table(line, text);
            if let Err(error) = &looked {
                self.check_cost_column(&error.file)?;
            }
            looked?;
            if self.table.is_some() {
                self.check_cost_column(&line.error("").file)?;
            }
        }
        self.take_row(line)
    }

    fn evidence(&self) -> usize {
        let nearly_a_row = self.nearly_a_row && !self.preamble.style.quoted_commas;
        self.table.as_ref().map_or(0, |table| table.rows.len()).max(nearly_a_row.into())
    }

    fn finish(mut self: Box<Self>, file: &Arc<str>) -> Result<CoverFile, InputError> {
        if let Some(first) = self.marked.first().cloned() {
            self.start_at_marked(first.get())?;
        }
        self.check_cost_column(file)?;
        let Some(mut table) = self.table else {
            let no_rows =
                || InputError::new(Arc::clone(file), "the matrix has no row of 0s and 1s");
            return Err(self.preamble.fault().unwrap_or_else(no_rows));
        };
        self.first_marked_row.into_iter().for_each(|warning| self.draft.warnings.push(|| warning));
        let columns = table.item_columns(file, &mut self.draft.warnings)?;
        self.draft.texts.label_all(|row| table.label(row, columns[0]));
        let named = columns.into_iter().zip(1..).map(|(column, number)| {
            (column, table.name(column).map_or(number.to_string(), str::to_owned))
        });
        let items = Items::new(named, self.secondary);
        table.rows.build(&items, self.draft, file)
    }
}
