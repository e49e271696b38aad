//! A shape drawn in characters, row by row and layer by layer.
//!
//! A space is never a hole, because `# #` could as well be two cells spaced out. Instead the marks
//! must line up, which no drawing with a space for a hole does.

use super::letters::Letters;
use super::words::WordFault;
use crate::format::text::quoted;
use crate::tiling::{Cell, PuzzleError, Shape};

const HOLE: char = '.';
const CELLS: [char; 4] = ['#', 'X', 'x', '*'];

pub(super) fn is_mark(c: char) -> bool {
    c == HOLE || CELLS.contains(&c)
}

/// Whether `text` is spaced as a row is: its marks all together, or all apart. Letters in any other
/// line are more likely a slip in a heading, or a comment.
pub(super) fn is_spaced_as_a_row(text: &str) -> bool {
    let words = || text.split_ascii_whitespace();
    words().count() == 1 || words().all(|word| word.len() == 1)
}

/// A cell, a hole or a letter, and how far into its line it is.
pub(super) struct DrawnMark<'a> {
    text: &'a str,
    offset: usize,
}

/// The marks of a line.
pub(super) fn row(text: &str, allows_letters: bool) -> Result<Vec<DrawnMark<'_>>, WordFault<'_>> {
    let is_allowed = |c: char| is_mark(c) || (allows_letters && c.is_ascii_alphabetic());
    let marks = text.match_indices(|c: char| !c.is_ascii_whitespace());
    marks
        .map(|(offset, text)| match text.starts_with(is_allowed) {
            true => Ok(DrawnMark { text, offset }),
            false => Err(WordFault::new(
                text,
                format_args!(
                    "{} in a drawing: a cell is `#`, a hole is `.`, and a comment starts with `//`",
                    quoted(text)
                ),
            )),
        })
        .collect()
}

#[derive(Default)]
pub(super) struct DrawnShape {
    cells: Vec<Cell>,
    letters: Letters,
    /// The current layer, and its rows so far.
    layer: usize,
    rows: usize,
    /// The most rows of a layer and the most marks of a row.
    height: usize,
    width: usize,
    /// Every row has its marks at `indent`, `indent + pitch`, and so on.
    indent: Option<usize>,
    pitch: Option<usize>,
    after_blank_line: bool,
    after_layer_word: bool,
}

impl DrawnShape {
    pub(super) fn blank_line(&mut self) {
        self.after_blank_line = self.rows > 0;
    }

    /// The word `layer`, which the first layer may go without.
    pub(super) fn layer(&mut self) -> Result<(), &'static str> {
        self.check_layer_has_rows()?;
        self.layer += usize::from(self.rows > 0);
        self.rows = 0;
        self.after_blank_line = false;
        self.after_layer_word = true;
        Ok(())
    }

    /// Adds a row, which has at least one mark, from this line of the file.
    pub(super) fn push<'a>(
        &mut self,
        row: &[DrawnMark<'a>],
        line: u64,
    ) -> Result<(), WordFault<'a>> {
        if self.after_blank_line {
            let cause = "a blank line splits the drawing: \
                         write `layer` to start a layer, or `.` for an empty row";
            return Err(WordFault::new(row[0].text, cause));
        }
        self.check_alignment(row)?;
        (self.height, self.width) = (self.height.max(self.rows + 1), self.width.max(row.len()));
        if self.height.saturating_mul(self.layer + 1).saturating_mul(self.width) > Shape::MAX_VOLUME
        {
            return Err(WordFault::new(row[0].text, PuzzleError::ShapeTooLarge));
        }
        for (column, mark) in row.iter().enumerate().filter(|(_, it)| !it.text.starts_with(HOLE)) {
            let cell = Cell::new(self.rows, column, self.layer);
            self.cells.push(cell);
            if let Some(letter) = mark.text.chars().find(char::is_ascii_alphabetic) {
                // A row is all ASCII, so its bytes are its columns.
                self.letters.insert(letter, cell, line, mark.offset + 1);
            }
        }
        self.rows += 1;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(Shape, Letters), String> {
        self.check_layer_has_rows()?;
        if self.cells.is_empty() {
            return Err("no cell is drawn: add rows of `#` and `.`, or a size such as 2x3".into());
        }
        Ok((Shape::new(self.cells).map_err(|why| why.to_string())?, self.letters))
    }

    fn check_layer_has_rows(&self) -> Result<(), &'static str> {
        match self.after_layer_word && self.rows == 0 {
            true => Err("a layer has no rows: write `.` for an empty layer"),
            false => Ok(()),
        }
    }

    fn check_alignment<'a>(&mut self, row: &[DrawnMark<'a>]) -> Result<(), WordFault<'a>> {
        let indent = *self.indent.get_or_insert(row[0].offset);
        if let Some(second) = row.get(1) {
            self.pitch.get_or_insert(second.offset - row[0].offset);
        }
        let offsets = (indent..).step_by(self.pitch.unwrap_or(1));
        match row.iter().zip(offsets).find(|(mark, offset)| mark.offset != *offset) {
            Some((mark, _)) => Err(WordFault::new(
                mark.text,
                "the marks do not line up: write `.` for each hole, and space all rows alike",
            )),
            None => Ok(()),
        }
    }
}
