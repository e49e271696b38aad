//! The tiling puzzle file: a board and pieces, drawn in characters.
//!
//! ```text
//! board 4x5
//! pieces tetrominoes 0..1     // a built-in set
//! piece U 2 no-flip
//! #.#
//! ###
//! ```

mod drawing;
mod letters;
#[cfg(test)]
mod tests;
mod words;

pub use words::{board_of_size, piece_list};

use super::text::{InputError, Line, Lines, Message, quoted};
use crate::tiling::{Piece, Puzzle, PuzzleError, Rules, Shape};
use drawing::DrawnShape;
use letters::Letters;
use std::collections::HashMap;
use words::{PieceTerms, WordFault};

/// Room for the widest drawing, with its marks spaced out.
const LINE_LIMIT: usize = 1 << 20;

/// What a file holds. The caller may supply either part instead.
#[derive(Debug, Default, PartialEq)]
pub struct Parts {
    /// The board, if the file has one.
    pub board: Option<Shape>,
    /// The pieces that are drawn on that board.
    pub(crate) letters: Letters,
    /// The pieces, in their order.
    pub pieces: Vec<Piece>,
}

impl Parts {
    /// Reads a tiling file, which need not have both a board and pieces.
    ///
    /// # Errors
    /// If it cannot be read, or a line of it is not valid.
    pub fn read(lines: &mut Lines) -> Result<Self, InputError> {
        lines.set_line_limit(LINE_LIMIT);
        let mut parser = TilingParser::default();
        while let Some(line) = lines.next_line()? {
            parser.take(line)?;
        }
        parser.close_block()?;
        Ok(parser.parts)
    }

    /// Replaces the board, and forgets the pieces that were drawn on it.
    #[must_use]
    pub fn with_board(self, board: Shape) -> Self {
        Self { board: Some(board), pieces: self.pieces, ..Self::default() }
    }

    /// The puzzle under `rules`, with the pieces placed that the letters show. `lines` is the file.
    ///
    /// # Errors
    /// If a part is missing, or the puzzle is not valid.
    pub fn assemble(self, rules: Rules, lines: &Lines) -> Result<Puzzle, InputError> {
        let Some(board) = self.board else {
            return Err(lines.error("there is no board: add a `board` line"));
        };
        if self.pieces.is_empty() {
            let cause = "there are no pieces: add a `piece` or `pieces` line";
            return Err(lines.error(cause));
        }
        self.letters.check_crosses(&board, &self.pieces, lines.error(""))?;
        let groups = self.letters.groups(&self.pieces, |letter| !drawing::is_mark(letter));
        Puzzle::with_rules(board, self.pieces, &letters::place(rules, &groups))
            .map_err(|fault| letters::locate(&fault, &groups, lines.error(&fault)))
    }
}

#[derive(Default)]
struct TilingParser {
    parts: Parts,
    /// The line on which each piece was named.
    named_on: HashMap<String, u64>,
    open: Option<Block>,
}

/// A heading whose drawing is being read.
struct Block {
    subject: Subject,
    heading: Place,
    drawing: DrawnShape,
}

enum Subject {
    Board,
    Piece { name: String, terms: PieceTerms },
}

/// Where a word was, for a fault that shows only once its line is gone.
struct Place(InputError);

impl Place {
    fn of(line: Line, word: &str) -> Self {
        Self(line.error_at(word, ""))
    }

    fn error(&self, cause: impl Into<Message>) -> InputError {
        self.0.clone().because(cause)
    }
}

impl TilingParser {
    fn take(&mut self, line: Line) -> Result<(), InputError> {
        let (text, comment) = line.text.split_at(line.text.find("//").unwrap_or(line.text.len()));
        let mut words = text.split_ascii_whitespace();
        let Some(first) = words.next() else {
            if let (Some(block), "") = (&mut self.open, comment) {
                block.drawing.blank_line();
            }
            return Ok(());
        };
        let words: Vec<_> = words.collect();
        let in_board = matches!(self.open, Some(Block { subject: Subject::Board, .. }));
        let allows_letters = in_board && drawing::is_spaced_as_a_row(text);
        let starts_row = |c: char| drawing::is_mark(c) || (allows_letters && c.is_alphabetic());
        match &*first.to_ascii_lowercase() {
            "board" => self.board(line, first, &words),
            "piece" => self.piece(line, first, &words),
            "pieces" => self.set(line, first, &words),
            "layer" => match words.first() {
                Some(extra) => Err(line.error_at(extra, "`layer` stands alone on its line")),
                None => self.drawing(line, first)?.layer().map_err(|why| line.error_at(first, why)),
            },
            _ if first.starts_with(starts_row) => {
                let row = drawing::row(text, allows_letters).map_err(located(line))?;
                self.drawing(line, first)?.push(&row, line.number).map_err(located(line))
            }
            _ => Err(line.error_at(
                first,
                format_args!(
                    "expected `board`, `piece`, `pieces`, `layer` or a row of `#` and `.`, \
                     but found {}",
                    quoted(first)
                ),
            )),
        }
    }

    fn board(&mut self, line: Line, keyword: &str, words: &[&str]) -> Result<(), InputError> {
        self.close_block()?;
        if self.parts.board.is_some() {
            return Err(line.error_at(keyword, "a second board: a file holds one puzzle"));
        }
        match *words {
            [] => self.open_block(Subject::Board, Place::of(line, keyword)),
            [word, ..] => {
                self.parts.board =
                    Some(board_of_size(word).map_err(|why| line.error_at(word, why))?);
                if let Some(extra) = words.get(1) {
                    return Err(line.error_at(extra, "nothing may follow the board's size"));
                }
            }
        }
        Ok(())
    }

    fn piece(&mut self, line: Line, keyword: &str, words: &[&str]) -> Result<(), InputError> {
        self.close_block()?;
        let [name, words @ ..] = words else {
            return Err(line.error_at(keyword, "the piece needs a name, as in `piece A`"));
        };
        let heading = Place::of(line, name);
        let name = name.to_string();
        let mut terms = PieceTerms::parse(words).map_err(located(line))?;
        match terms.size.take() {
            Some(shape) => self.finish(Subject::Piece { name, terms }, shape, &heading)?,
            None => self.open_block(Subject::Piece { name, terms }, heading),
        }
        Ok(())
    }

    fn set(&mut self, line: Line, keyword: &str, words: &[&str]) -> Result<(), InputError> {
        self.close_block()?;
        let heading = Place::of(line, words.first().unwrap_or(&keyword));
        let pieces = words::set(keyword, words).map_err(located(line))?;
        pieces.into_iter().try_for_each(|piece| self.add(piece, &heading))
    }

    fn drawing(&mut self, line: Line, first: &str) -> Result<&mut DrawnShape, InputError> {
        let cause = "a drawing must follow `board` or `piece NAME`, with no size on that line";
        let block = self.open.as_mut().ok_or_else(|| line.error_at(first, cause))?;
        Ok(&mut block.drawing)
    }

    fn open_block(&mut self, subject: Subject, heading: Place) {
        self.open = Some(Block { subject, heading, drawing: DrawnShape::default() });
    }

    fn close_block(&mut self) -> Result<(), InputError> {
        let Some(Block { subject, heading, drawing }) = self.open.take() else { return Ok(()) };
        let (shape, letters) = drawing.finish().map_err(|why| heading.error(why))?;
        if let Subject::Board = subject {
            self.parts.letters = letters;
        }
        self.finish(subject, shape, &heading)
    }

    fn finish(&mut self, subject: Subject, shape: Shape, at: &Place) -> Result<(), InputError> {
        let Subject::Piece { name, terms } = subject else {
            self.parts.board = Some(shape);
            return Ok(());
        };
        match Piece::new(name, shape) {
            Ok(piece) => self.add(terms.apply(piece), at),
            Err(PuzzleError::BadName(name)) => Err(at.error(format_args!(
                "{} cannot name a piece: use 1 to 8 ASCII letters and digits",
                quoted(&name)
            ))),
            Err(error) => Err(at.error(error)),
        }
    }

    fn add(&mut self, piece: Piece, heading: &Place) -> Result<(), InputError> {
        let line = heading.0.line.unwrap_or_default();
        if let Some(earlier) = self.named_on.insert(piece.name().to_owned(), line) {
            let name = piece.name();
            return Err(heading.error(format_args!("line {earlier} already has a piece `{name}`")));
        }
        if self.parts.pieces.len() == Puzzle::MAX_PIECES {
            return Err(heading.error(PuzzleError::TooManyPieces));
        }
        self.parts.pieces.push(piece);
        Ok(())
    }
}

fn located(line: Line) -> impl Fn(WordFault) -> InputError {
    move |fault| line.error_at(fault.at, fault.cause)
}
