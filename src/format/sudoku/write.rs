//! A grid as text, in the symbols of its input.

use super::symbols::Symbols;
use crate::sudoku::Grid;

/// Appends the cells on one line, without a line end: side by side, or numbers between spaces.
#[inline]
pub fn write_line(out: &mut Vec<u8>, grid: &Grid, symbols: &Symbols) {
    let names = grid.digits().iter().map(|&digit| symbols.name(digit));
    if symbols.need_separating() {
        out.extend(names.collect::<Vec<_>>().join(" ").bytes());
    } else {
        out.extend(names.map(|name| name.as_bytes()[0]));
    }
}

/// Appends the rows, with a frame round each box.
pub fn write_boxed(out: &mut Vec<u8>, grid: &Grid, symbols: &Symbols) {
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
