//! A solution as a grid of piece names, or a count for each cell, with the layers side by side.

use super::Picture;
use crate::tiling::{Cell, Shape};
use anstyle::{Ansi256Color, Style};
use dlx::BigUint;
use std::io::{self, Write};

const BLACK: Ansi256Color = Ansi256Color(16);
const HOLE: &str = ".";
const GAP: &str = "-";
const BETWEEN_LAYERS: &str = "   ";

/// Whether a grid of letters has colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Only text.
    Plain,
    /// With the escape codes of a terminal that has 256 colours.
    Coloured,
}

/// Writes the packing as a grid of its pieces' names.
///
/// # Errors
/// If `out` fails.
pub fn write_letters(out: &mut impl Write, picture: &Picture, ink: Ink) -> io::Result<()> {
    let names = picture.numbered_names();
    let width = names.iter().map(String::len).max().unwrap_or(1);
    write_cells(out, picture.board(), &format!("{HOLE:width$} "), |position| {
        let tile = picture.owners[position];
        let name = tile.map_or(GAP, |tile| &names[tile]);
        match tile.filter(|_| ink == Ink::Coloured) {
            Some(tile) => {
                let style = style(picture, tile);
                format!("{style}{name:width$} {style:#}")
            }
            None => format!("{name:width$} "),
        }
    })
}

/// Writes a grid of `counts`, which has one for each of the board's cells.
///
/// # Errors
/// If `out` fails.
pub fn write_counts(out: &mut impl Write, board: &Shape, counts: &[BigUint]) -> io::Result<()> {
    let counts: Vec<_> = counts.iter().map(BigUint::to_string).collect();
    let width = counts.iter().map(String::len).max().unwrap_or(1);
    write_cells(out, board, &format!("{HOLE:>width$} "), |at| format!("{:>width$} ", counts[at]))
}

/// Lays out the board, with the `text` of each cell by its position.
fn write_cells(
    out: &mut impl Write,
    board: &Shape,
    hole: &str,
    text: impl Fn(usize) -> String,
) -> io::Result<()> {
    let mut line = String::new();
    for row in 0..board.rows() {
        line.clear();
        for layer in 0..board.layers() {
            for column in 0..board.columns() {
                match board.cells().binary_search(&Cell::new(row, column, layer)) {
                    Ok(position) => line += &text(position),
                    Err(_) => line += hole,
                }
            }
            line += BETWEEN_LAYERS;
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn style(picture: &Picture, tile: usize) -> Style {
    BLACK.on(Ansi256Color(picture.colour(tile).terminal))
}
