//! Tiling puzzles from text, and their pictures.
//!
//! ```
//! use dlx_puzzles::text::{Encoding, tiling};
//! use dlx_puzzles::tiling::Rules;
//!
//! let file = "board 1x3\npiece A 1x3\n".as_bytes();
//! let puzzle = tiling::read("strip.txt", file, Encoding::default(), Rules::new())?;
//! let packing = puzzle.cover().solutions().next().unwrap();
//! assert_eq!(tiling::letters(&puzzle, puzzle.tiles(&packing)), "A A A\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::format::picture::Picture;
pub use crate::format::picture::grid::{Ink, write_counts, write_letters};
pub use crate::format::picture::json::{counts_json, packing_json};
pub use crate::format::picture::svg::write_svg;
pub use crate::format::tiling::{Parts, board_of_size, piece_list};

use crate::format::text::{Encoding, InputError, Lines};
use crate::tiling::{Piece, Puzzle, Rules, Shape, Tile};
use std::io::{self, Cursor, Read};

/// The puzzle in a file, which messages call `name`.
///
/// # Errors
/// If it cannot be read, or is not a valid puzzle.
pub fn read(
    name: &str,
    source: impl Read + Send + 'static,
    encoding: Encoding,
    rules: Rules,
) -> Result<Puzzle, InputError> {
    let mut lines = Lines::new(name, source).encoded(encoding);
    Parts::read(&mut lines)?.assemble(rules, &lines)
}

/// The puzzle on a board that is drawn as in a file, or is a size such as `6x10`. Pieces may be
/// placed by letters in the drawing or by `rules`, but not by both.
///
/// # Errors
/// If the drawing or the puzzle is not valid.
pub fn on_board(board: &str, pieces: Vec<Piece>, rules: Rules) -> Result<Puzzle, InputError> {
    let (parts, lines) = read_below("board", "the board", board)?;
    match parts {
        Parts { board: Some(board), letters, .. } if !letters.place_any() => {
            letters.check_crosses(&board, &pieces, lines.error("")).map_err(below_heading)?;
            Puzzle::with_rules(board, pieces, &rules).map_err(|fault| lines.error(fault))
        }
        _ if rules.clone().with_gaps() != Rules::new().with_gaps() => {
            Err(lines.error("place pieces by letters or by their cells, and not in both ways"))
        }
        _ => Parts { pieces, ..parts }.assemble(rules, &lines).map_err(below_heading),
    }
}

/// The shape of a piece that is drawn as in a file, or is a size. Messages call it `name`.
///
/// # Errors
/// If the drawing is not valid.
pub fn shape(name: &str, drawing: &str) -> Result<Shape, InputError> {
    let (parts, lines) = read_below("piece P", name, drawing)?;
    let piece = parts.pieces.first().ok_or_else(|| lines.error("there is no drawing"))?;
    Ok(piece.shape().clone())
}

/// Reads the file that has only this heading, with the size beside it or the drawing below it.
fn read_below(heading: &str, name: &str, drawing: &str) -> Result<(Parts, Lines), InputError> {
    let is_size = drawing.trim_start().starts_with(|first: char| first.is_ascii_digit());
    let file = match is_size {
        true => format!("{heading} {}", drawing.trim()),
        false => format!("{heading}\n{drawing}"),
    };
    let mut lines = Lines::new(name, Cursor::new(file));
    let parts = Parts::read(&mut lines).map_err(below_heading)?;
    match parts.pieces.len() + usize::from(parts.board.is_some()) {
        1 => Ok((parts, lines)),
        _ => Err(lines.error("expected one drawing, with no heading")),
    }
}

/// Counts lines as the caller does, who did not write the heading.
fn below_heading(mut error: InputError) -> InputError {
    error.line = error.line.map(|line| line - 1).filter(|&line| line > 0);
    error.column = error.line.and(error.column);
    error
}

/// The board with these tiles of the puzzle on it, as a grid of letters.
pub fn letters(puzzle: &Puzzle, tiles: Vec<Tile>) -> String {
    written(|out| write_letters(out, &Picture::new(puzzle, tiles), Ink::Plain))
}

/// The board with these tiles of the puzzle on it, as an SVG picture.
pub fn svg(puzzle: &Puzzle, tiles: Vec<Tile>) -> String {
    written(|out| write_svg(out, &Picture::new(puzzle, tiles), &[]))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the formats write UTF-8")
}
