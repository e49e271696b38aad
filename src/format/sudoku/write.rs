//! A grid as text, in the symbols of its input.

use super::symbols::Symbols;
use crate::sudoku::Grid;

/// Appends the cells on one line, without a line end: side by side, or numbers between spaces.
#[inline]
pub fn write_line(out: &mut Vec<u8>, grid: &Grid, symbols: &Symbols) {
    let digits = grid.digits().iter();
    if symbols.need_separating() {
        out.extend(Vec::from_iter(digits.map(|&digit| symbols.name(digit))).join(" ").bytes());
    } else {
        out.extend(digits.map(|&digit| symbols.initial(digit)));
    }
}

/// The grid's regions as a letter for each cell, if it has any.
pub fn map(grid: &Grid) -> Option<String> {
    Some(grid.rules().regions()?.iter().map(|region| char::from(b'A' + region)).collect())
}

impl Symbols {
    /// The digits of a grid of this size, on one line.
    pub fn line(&self, grid: &Grid) -> String {
        let mut line = Vec::new();
        write_line(&mut line, grid, self);
        String::from_utf8_lossy(&line).into_owned()
    }

    /// The digits of a grid of this size, drawn in boxes.
    pub fn boxed(&self, grid: &Grid) -> String {
        let mut text = Vec::new();
        write_boxed(&mut text, grid, self);
        String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
    }
}

/// Appends the rows, with a wall between any two cells of different regions.
fn write_walled(out: &mut Vec<u8>, grid: &Grid, symbols: &Symbols, map: &[u8]) {
    let size = grid.shape().size();
    let width = if symbols.need_separating() { 2 } else { 1 };
    for (row, digits) in grid.rows().enumerate() {
        let region = |row: usize, column: usize| map[row * size + column];
        for column in 0..size {
            let is_open = row > 0 && region(row - 1, column) == region(row, column);
            out.push(b'+');
            out.extend(vec![if is_open { b' ' } else { b'-' }; width + 2]);
        }
        out.extend(b"+\n");
        for (column, &digit) in digits.iter().enumerate() {
            let is_open = column > 0 && region(row, column - 1) == region(row, column);
            let wall = if is_open { ' ' } else { '|' };
            out.extend(format!("{wall} {:>width$} ", symbols.name(digit)).bytes());
        }
        out.extend(b"|\n");
    }
    out.extend((format!("+{}", "-".repeat(width + 2)).repeat(size) + "+\n").bytes());
}

/// Appends the rows, with a frame round each box or region.
pub fn write_boxed(out: &mut Vec<u8>, grid: &Grid, symbols: &Symbols) {
    if let Some(map) = grid.rules().regions() {
        return write_walled(out, grid, symbols, map);
    }
    let shape = grid.shape();
    let width = if symbols.need_separating() { 2 } else { 1 };
    let edge = "-".repeat(shape.box_columns() * (width + 1) + 1);
    let rule = format!("+{edge}").repeat(shape.box_rows()) + "+\n";
    for (index, row) in grid.rows().enumerate() {
        if index.is_multiple_of(shape.box_rows()) {
            out.extend(rule.bytes());
        }
        for part in row.chunks(shape.box_columns()) {
            out.extend(b"| ");
            for &digit in part {
                out.extend(format!("{:>width$} ", symbols.name(digit)).bytes());
            }
        }
        out.extend(b"|\n");
    }
    out.extend(rule.bytes());
}
