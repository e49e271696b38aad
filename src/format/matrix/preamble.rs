//! What stands above the first row: comments, titles and a header of item names.

use super::cells::{Shape, Splitter, Style, Value, not_a_bit_but_perhaps_a_cost};
use super::labels;
use crate::format::cover_file::{Warnings, over_limit};
use crate::format::text::{InputError, KeptLine, Line, quoted};
use std::collections::HashSet;

/// The most lines above the first row, comments aside.
const PREAMBLE_LIMIT: usize = 10;
/// Options in Knuth's format may all start with `#`, and are not to be read twice for long.
pub const COMMENT_LIMIT: usize = 1000;

/// A line that could be the first row, with the separator that makes the most bits of it.
pub struct Candidate {
    pub splitter: Splitter,
    pub shape: Shape,
}

impl Candidate {
    pub fn of(line: &str, style: Style) -> Self {
        let mut best: Option<Self> = None;
        for mut splitter in Splitter::all(style) {
            let shape = Shape::of(line, &mut splitter);
            let rank = |shape: &Shape| (shape.bits, shape.is_row());
            let splits = shape.cells > 1 || splitter.is_space();
            if splits && best.as_ref().is_none_or(|best| rank(&shape) > rank(&best.shape)) {
                best = Some(Self { splitter, shape });
            }
        }
        best.expect("white space always splits")
    }

    /// pandas heads one or two unnamed columns with `,0` or `,0,1`, which looks like a row.
    pub fn is_pandas_header(&mut self, line: &str) -> bool {
        let cells = self.splitter.all_cells(line).map(|cell| cell.text);
        (2..=3).contains(&self.shape.cells) && cells.zip(["", "0", "1"]).all(|(a, b)| a == b)
    }
}

pub struct Header {
    pub line: KeptLine,
    /// One for each column; empty for a column without a name.
    pub names: Vec<String>,
    /// The header had no cell above the first column, as R writes it above row labels.
    pub short: bool,
}

#[derive(Default)]
pub struct Preamble {
    lines: Vec<KeptLine>,
    /// NumPy writes its header as a comment.
    last_comment: Option<KeptLine>,
    comments: usize,
    pub style: Style,
}

impl Preamble {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn push_comment(&mut self, line: Line<'_>) -> Result<(), InputError> {
        self.comments += 1;
        if self.comments > COMMENT_LIMIT {
            return Err(line.error(over_limit(COMMENT_LIMIT, "comments above the first row")));
        }
        self.last_comment = Some(line.keep());
        Ok(())
    }

    pub fn push(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if line.text.trim_ascii_start().starts_with('|') && self.style.declared != Some(b'|') {
            return Err(line.error("a matrix has no lines that start with `|`"));
        }
        self.lines.push(line.keep());
        match self.lines.len() > PREAMBLE_LIMIT {
            true => Err(self.fault().unwrap_or_else(|| {
                line.error(format!("no row of 0s and 1s in the first {PREAMBLE_LIMIT} lines"))
            })),
            false => Ok(()),
        }
    }

    /// Whether `row` is as wide as the line above it, and has bits after the labels that it names.
    pub fn heads_labels_of(&self, row: &mut Candidate) -> bool {
        self.lines.last().filter(|_| row.shape.bits > 0).is_some_and(|header| {
            let names = row.splitter.cells(header.get().text).map(|cell| cell.text);
            let names: Vec<_> = names.take(row.shape.cells + 1).collect();
            let room = labels::room(names.iter().map(|name| &**name));
            names.len() == row.shape.cells && row.shape.others_end <= room
        })
    }

    /// Whether `row` is a line of a table, as wide as the line above it, whatever its cells hold.
    pub fn heads(&self, row: &mut Candidate, text: &str) -> bool {
        let Candidate { splitter, shape } = row;
        let has_bits = shape.bits > 0;
        let is_cut = !splitter.is_space() && (has_bits || !splitter.is_tab());
        is_cut
            && !text.contains('[')
            && splitter
                .cells(text)
                .all(|cell| cell.place.starts_with('"') || !cell.text.contains(' '))
            && self
                .lines
                .last()
                .is_some_and(|above| Shape::of(above.get().text, splitter).cells == shape.cells)
    }

    /// Why there has been no row yet, if some line was nearly one.
    pub fn fault(&self) -> Option<InputError> {
        let blame = |line: &KeptLine, needs_bits: bool| {
            let Candidate { mut splitter, shape } = Candidate::of(line.get().text, self.style);
            let is_suspect = if needs_bits { shape.bits > 0 } else { !splitter.is_space() };
            is_suspect.then(|| not_a_row(line.get(), &mut splitter))
        };
        let mut lines = self.lines.iter().skip(1).chain(self.lines.first());
        lines.find_map(|line| blame(line, true)).or_else(|| blame(self.lines.get(1)?, false))
    }

    /// The header that goes with this first row, if there is one. Titles get a warning.
    pub fn header(
        self,
        row: &mut Candidate,
        warnings: &mut Warnings,
    ) -> Result<Option<Header>, InputError> {
        let mut header = None;
        for (index, kept) in self.lines.iter().enumerate() {
            let line = kept.get();
            let shape = Shape::of(line.text, &mut row.splitter);
            if header.is_some() {
                return Err(not_a_row(line, &mut row.splitter));
            } else if is_title(line.text, shape, row, index + 1 == self.lines.len()) {
                warnings.push(|| line.error("skipped as a title"));
            } else {
                header = Some(read_header(line, shape, row)?);
            }
        }
        Ok(header.or_else(|| {
            let mut line = self.last_comment.as_ref()?.get();
            line.text = line.text.trim_ascii_start();
            line.text = line.text.strip_prefix("# ").unwrap_or(line.text);
            let shape = Shape::of(line.text, &mut row.splitter);
            let fits = shape.cells == row.shape.cells && shape.filled() > 0;
            fits.then(|| read_header(line, shape, row).ok())?
        }))
    }
}

fn is_title(text: &str, shape: Shape, row: &Candidate, just_above_rows: bool) -> bool {
    let width = row.shape.cells;
    let lone_cell = shape.filled() <= 1 && width > 1 && (shape.first_filled == 0 || width > 2);
    let fits = shape.cells == width || shape.cells + 1 == width;
    let misfit = !fits && (row.splitter.is_space() || !just_above_rows);
    shape.bits == 0 && text.contains(char::is_alphabetic) && (lone_cell || misfit)
}

fn read_header(line: Line<'_>, shape: Shape, row: &mut Candidate) -> Result<Header, InputError> {
    let width = row.shape.cells;
    let mut names: Vec<_> =
        row.splitter.cells(line.text).take(width).map(|cell| cell.text.into_owned()).collect();
    let numbers = names.iter().filter(|name| !name.is_empty()).map(|name| name.parse::<u64>().ok());
    let counts_up = numbers.clone().zip(numbers.clone().skip(1)).enumerate().all(|(at, pair)| {
        matches!(pair, (Some(a), Some(b)) if b.checked_sub(a) == Some(1))
            || matches!((at, pair), (0, (None, Some(0))))
    });
    // A first row with a slip in it must not pass for a header.
    if shape.bits > 0 && !counts_up && (shape.others < 2 || shape.bits > 2) {
        return Err(not_a_row(line, &mut row.splitter));
    }
    let short = shape.cells + 1 == width && row.shape.filled_end == width;
    if shape.filled_end > width || (shape.cells < row.shape.filled_end && !short) {
        let (names, cells) = (shape.filled_end, row.shape.filled_end);
        return Err(line.error(format!("the header has {names} cells, but the first row {cells}")));
    }
    let mut seen = HashSet::new();
    let mut named = row.splitter.cells(line.text).filter(|cell| cell.value != Value::Blank);
    if let Some(cell) = named.find(|cell| !seen.insert(cell.text.clone())) {
        let cause = format!("two columns are named {}", quoted(&cell.text));
        return Err(line.error_at(cell.place, cause));
    }
    if short {
        names.insert(0, String::new());
    }
    names.resize(width, String::new());
    Ok(Header { line: line.keep(), names, short })
}

/// Blames the first cell that cannot be a label, or else the label.
fn not_a_row(line: Line<'_>, splitter: &mut Splitter) -> InputError {
    let filled = splitter.cells(line.text).filter(|cell| cell.value != Value::Blank);
    let others = filled.enumerate().filter(|(_, cell)| cell.value == Value::Other);
    match others.take(2).min_by_key(|&(at, _)| (at == 0, at)) {
        Some((_, cell)) => line.error_at(cell.place, not_a_bit_but_perhaps_a_cost(&cell.text)),
        None => line.error("the line is neither a header nor a row"),
    }
}
