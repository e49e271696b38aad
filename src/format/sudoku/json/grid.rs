//! Which JSON values are grids.

use super::node::Node;
use crate::format::sudoku::token::{self, STRANGER};
use crate::format::sudoku::written::{Spelling, Written, side, small_or_large};
use crate::format::sudoku::{Reader, ascii, marks, split};
use crate::format::text::{Message, quoted};
use crate::sudoku::Shape;
use serde_json::value::RawValue;

/// The cells of a string, or of an array of numbers or short strings. They have no size yet.
fn cells(node: &Node) -> Option<Written> {
    let members = match node {
        Node::Scalar(text) => return Some(cells_of_string(text)),
        Node::Array(members) if members.len() <= Shape::MAX_SIZE.pow(2) + 2 => members,
        _ => return None,
    };
    let cell = |member: &&RawValue| match Node::of(member) {
        Node::Scalar(text) => Some(token::of(text.as_bytes())),
        _ => None,
    };
    let cells: Vec<_> = members.iter().map(cell).collect::<Option<_>>()?;
    let strangers = cells.iter().filter(|&&cell| cell == STRANGER).count();
    (2 * strangers < cells.len()).then(|| Written::new(0, cells, Spelling::Apart))
}

/// Numbers that stand apart, or else the characters without any frame.
fn cells_of_string(text: &str) -> Written {
    let mut scratch = Vec::new();
    let is_frame = |it: &&[u8]| it.contains(&b'+') && !it.iter().any(u8::is_ascii_alphanumeric);
    let lines = ascii::simplify(text, &mut scratch).split(|byte| b"\r\n".contains(byte));
    let words = Vec::from_iter(lines.filter(|line| !is_frame(line)).flat_map(split::words));
    let cells = Vec::from_iter(words.iter().map(|word| token::of(word)));
    if cells.len() >= 4 && !cells.contains(&STRANGER) {
        return Written::new(0, cells, Spelling::Apart);
    }
    let run = words.concat();
    let cells = split::places(&run, 0..run.len()).map(|at| token::of_character(run[at]));
    Written::new(0, cells.collect(), Spelling::Run)
}

/// The grid that the value is, or why it fails to be the one that it looks like.
pub fn read(value: &RawValue, settings: &Reader) -> Option<Result<Written, Message>> {
    let node = Node::of(value);
    let (grid, fault) = if let Some(flat) = cells(&node) {
        let length = flat.cells.len();
        if let Some(grid) = marks::whole(&flat.cells).filter(|_| flat.spelling == Spelling::Run) {
            return Some(Ok(grid));
        }
        let size = side(length, 2).or(settings.size_near(length).filter(|&size| size > 4))?;
        let cause = || format!("the grid has {length} cells, not {}", size * size);
        (Written { size, ..flat }, (length != size * size).then(cause))
    } else {
        let Node::Array(members) = node else { return None };
        let height = Some(members.len()).filter(|it| (3..=2 * Shape::MAX_SIZE).contains(it))?;
        let rows = Vec::from_iter(members.iter().map(|member| cells(&Node::of(member))));
        let of_width = |size| rows.iter().flatten().filter(move |row| row.cells.len() == size);
        let size = (4..=Shape::MAX_SIZE).find(|&it| 2 * of_width(it).count() > height.max(it))?;
        let all = Vec::from_iter(of_width(size).flat_map(|row| row.cells.iter().copied()));
        let grid = Written::new(size, all, of_width(size).next()?.spelling);
        let is_small = || Written { size: 4, ..grid.clone() }.is_sound(settings);
        if size == 16 && settings.given_size() != Some(16) && is_small() {
            let is_open = height == 16 && !Written::cannot_be_large(&grid.cells);
            return (is_open && settings.given_size().is_none()).then(|| Err(small_or_large()));
        }
        let odd = rows.iter().position(|row| row.as_ref().is_none_or(|it| it.cells.len() != size));
        let cause = || format!("the grid should have {size} rows, but has {height}");
        let odd = odd.map(|at| format!("row {} should be a list of {size} cells", at + 1));
        (grid, odd.or((height != size).then(cause)))
    };
    let stranger = || {
        let mut words = split::words(value.get().as_bytes());
        let word = words.find(|word| token::of(word) == STRANGER)?;
        Some(grid.stranger_fault(&quoted(&String::from_utf8_lossy(word)), settings))
    };
    let has_stranger = grid.spelling == Spelling::Apart && grid.cells.contains(&STRANGER);
    let fault = fault.or(has_stranger.then(stranger).flatten());
    (grid.is_mostly_sound(settings) || grid.is_map())
        .then(|| fault.map_or(Ok(grid), |it| Err(it.into())))
}
