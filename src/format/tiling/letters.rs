//! Letters in a board's drawing, which are pieces already placed.

use super::drawing::is_mark;
use crate::format::picture::neighbours;
use crate::format::text::InputError;
use crate::tiling::{Cell, Piece, Puzzle, PuzzleError, Rules, Shape};
use std::collections::{BTreeMap, BTreeSet};

/// The cells of each letter, with the line and the column of the file at which each is drawn.
#[derive(Debug, Default, PartialEq)]
pub struct Letters(BTreeMap<char, BTreeMap<Cell, (u64, usize)>>);

/// The cells of one letter that stand for one copy of its piece.
pub(super) struct Group {
    name: String,
    cells: Vec<Cell>,
    /// The line and the column of the first cell.
    drawn_at: (u64, usize),
    /// The cells of the piece, if there is one of that name.
    expected: Option<usize>,
}

impl Letters {
    pub(super) fn insert(&mut self, letter: char, cell: Cell, line: u64, column: usize) {
        self.0.entry(letter).or_default().insert(cell, (line, column));
    }

    /// Whether any letter is other than the `X` or `x` of a plain cell.
    pub fn place_any(&self) -> bool {
        !self.0.keys().copied().all(is_mark)
    }

    /// Refuses a board on which `X` or `x`, among other marks, also draws the piece of that name.
    pub fn check_crosses(
        &self,
        board: &Shape,
        pieces: &[Piece],
        error: InputError,
    ) -> Result<(), InputError> {
        for piece in pieces.iter().filter(|piece| piece.name().starts_with(is_mark)) {
            let own = self
                .groups(std::slice::from_ref(piece), |letter| piece.name() == letter.to_string());
            let drawn: usize = own.iter().map(|group| group.cells.len()).sum();
            let rules = place(Rules::new().with_gaps(), &own);
            if (1..board.cells().len()).contains(&drawn)
                && Puzzle::with_rules(board.clone(), [piece.clone()], &rules).is_ok()
            {
                let (line, column) = own[0].drawn_at;
                let name = piece.name();
                let cause = format!(
                    "`{name}` may be plain cells, or the piece `{name}` in its place: write `#` for \
                     plain cells; to place the piece, draw it under another letter"
                );
                return Err(error.because(cause).at_line(line).at_column(column));
            }
        }
        Ok(())
    }

    /// The placed copies of the `wanted` letters, in the order of the drawing. A letter with as
    /// many cells as its piece is one copy, even if it is in parts.
    /// Otherwise each connected part is one.
    pub(super) fn groups(&self, pieces: &[Piece], wanted: impl Fn(char) -> bool) -> Vec<Group> {
        let mut groups = Vec::new();
        for (letter, drawn) in self.0.iter().filter(|(letter, _)| wanted(**letter)) {
            let name = letter.to_string();
            let piece = pieces.iter().find(|piece| piece.name() == name);
            let expected = piece.map(|piece| piece.shape().cells().len());
            let parts = match expected == Some(drawn.len()) {
                true => vec![drawn.keys().copied().collect()],
                false => parts(drawn.keys().copied().collect()),
            };
            groups.extend(parts.into_iter().map(|cells: Vec<Cell>| Group {
                name: name.clone(),
                drawn_at: drawn[&cells[0]],
                cells,
                expected,
            }));
        }
        groups.sort_by_key(|group| group.drawn_at);
        groups
    }
}

pub(super) fn place(rules: Rules, groups: &[Group]) -> Rules {
    groups.iter().fold(rules, |rules, group| rules.place(&group.name, group.cells.clone()))
}

/// `fault` at the letters that it is about, if it is about any. `error` has it for the whole file.
pub(super) fn locate(fault: &PuzzleError, groups: &[Group], error: InputError) -> InputError {
    use PuzzleError::{Misplaced, PlacedTooOften, UnknownPiece};
    let (UnknownPiece(_, at) | Misplaced(_, at) | PlacedTooOften(_, at)) = fault else {
        return error;
    };
    let Group { cells, drawn_at: (line, column), expected, .. } = &groups[*at];
    let error = error.at_line(*line).at_column(*column);
    match (fault, cells.len(), *expected) {
        (UnknownPiece(..), ..) => {
            error.and("a cell is `#`, a hole is `.`, and a comment starts with `//`")
        }
        (Misplaced(..), found, Some(size)) if found != size => {
            let hint = if found % size == 0 { ", and its copies must not touch" } else { "" };
            error.and(format_args!("it has {size} cells, not {found}{hint}"))
        }
        _ => error,
    }
}

/// The sets of `cells` that hang together by their faces, each with its least cell first.
fn parts(mut cells: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut parts = Vec::new();
    while let Some(first) = cells.pop_first() {
        let mut part = Vec::new();
        let mut edge = vec![first];
        while let Some(cell) = edge.pop() {
            part.push(cell);
            edge.extend(neighbours(cell).filter(|next| cells.remove(next)));
        }
        parts.push(part);
    }
    parts
}
