//! Which JSON values are grids.

use super::node::Node;
use crate::format::sudoku::hints::Hints;
use crate::format::sudoku::token::{self, STRANGER, Token};
use crate::format::sudoku::written::{SMALL_OR_LARGE, Spelling, Written, side};
use crate::format::sudoku::{ascii, split};
use crate::format::text::quoted;
use crate::sudoku::Shape;
use serde_json::value::RawValue;

/// Cells in a line: an array of numbers or short strings, or the characters of a string.
struct Row {
    cells: Vec<Token>,
    spelling: Spelling,
    /// The first value that is no cell.
    stranger: Option<String>,
}

impl Row {
    fn of(node: &Node) -> Option<Self> {
        match node {
            Node::Scalar(text) => Some(Self::of_string(text)),
            Node::Array(members) if members.len() <= Shape::MAX_SIZE.pow(2) + 2 => {
                Self::of_scalars(members)
            }
            _ => None,
        }
    }

    fn of_scalars(members: &[&RawValue]) -> Option<Self> {
        let mut row = Self { cells: Vec::new(), spelling: Spelling::Apart, stranger: None };
        for member in members {
            let Node::Scalar(text) = Node::of(member) else { return None };
            row.cells.push(token::of(text.as_bytes()));
            if row.cells.last() == Some(&STRANGER) {
                row.stranger.get_or_insert(text);
            }
        }
        (2 * row.cells.iter().filter(|&&cell| cell == STRANGER).count() < members.len())
            .then_some(row)
    }

    /// Numbers that stand apart, or else the characters without any frame.
    fn of_string(text: &str) -> Self {
        let mut scratch = Vec::new();
        let is_frame =
            |line: &&[u8]| line.contains(&b'+') && !line.iter().any(u8::is_ascii_alphanumeric);
        let lines = ascii::simplify(text, &mut scratch).split(|byte| b"\r\n".contains(byte));
        let words = Vec::from_iter(lines.filter(|line| !is_frame(line)).flat_map(split::words));
        let cells = Vec::from_iter(words.iter().map(|word| token::of(word)));
        if cells.len() >= 4 && !cells.contains(&STRANGER) {
            return Self { cells, spelling: Spelling::Apart, stranger: None };
        }
        let run = words.concat();
        let cells = split::places(&run, 0..run.len()).map(|at| token::of_character(run[at]));
        Self { cells: cells.collect(), spelling: Spelling::Run, stranger: None }
    }

    fn as_part_of(&self, size: usize) -> Written {
        Written::new(size, self.cells.clone(), self.spelling)
    }

    /// The grid, or its fault, if the cells are meant as one of this size.
    fn into_grid(self, size: usize, hints: &Hints) -> Option<Result<Written, String>> {
        let grid = self.as_part_of(size);
        (grid.is_mostly_sound(hints) || grid.is_map()).then(|| match self.stranger {
            Some(cell) => Err(grid.stranger_fault(&quoted(&cell), hints)),
            None => Ok(grid),
        })
    }
}

/// The grid that the value is, or why it fails to be the one that it looks like.
pub fn read(node: &Node, hints: &Hints) -> Option<Result<Written, String>> {
    if let Some(row) = Row::of(node) {
        let length = row.cells.len();
        if let Some(size) = side(length, 2) {
            return row.into_grid(size, hints);
        }
        let is_near =
            |&size: &usize| hints.expects(size) && 8 * length.abs_diff(size * size) <= size * size;
        let size = (6..=Shape::MAX_SIZE).find(is_near)?;
        let cause = format!("the grid has {length} cells, not {}", size * size);
        return row.into_grid(size, hints).map(|_| Err(cause));
    }
    let Node::Array(members) = node else { return None };
    if !(3..=2 * Shape::MAX_SIZE).contains(&members.len()) {
        return None;
    }
    let rows = Vec::from_iter(members.iter().map(|member| Row::of(&Node::of(member))));
    let width = |row: &Option<Row>| row.as_ref().map_or(0, |row| row.cells.len());
    let count = |size: usize| rows.iter().filter(|row| width(row) == size).count();
    let size = (4..=Shape::MAX_SIZE).find(|&size| 2 * count(size) > rows.len().max(size))?;
    let odd = rows.iter().position(|row| width(row) != size);
    let mut all = Row { cells: Vec::new(), spelling: Spelling::Run, stranger: None };
    for row in rows.iter().flatten().filter(|row| row.cells.len() == size) {
        all.cells.extend(&row.cells);
        (all.spelling, all.stranger) = (row.spelling, all.stranger.or(row.stranger.clone()));
    }
    if size == 16 && hints.size() != Some(16) && all.as_part_of(4).is_sound(hints) {
        let is_open =
            hints.size().is_none() && rows.len() == 16 && !Written::cannot_be_large(&all.cells);
        return is_open.then(|| Err(SMALL_OR_LARGE.to_owned()));
    }
    let grid = all.into_grid(size, hints)?;
    Some(match odd {
        Some(at) => Err(format!("row {} should be a list of {size} cells", at + 1)),
        None if rows.len() != size => {
            Err(format!("the grid should have {size} rows, but has {}", rows.len()))
        }
        None => grid,
    })
}
