//! A solution as a grid of piece names, with the layers side by side.

use super::Picture;
use crate::tiling::Cell;
use anstyle::{Ansi256Color, Style};
use std::io::{self, Write};

const BLACK: Ansi256Color = Ansi256Color(16);
const BETWEEN_LAYERS: &str = "   ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Coloured,
}

pub fn write(out: &mut impl Write, picture: &Picture, ink: Ink) -> io::Result<()> {
    let board = picture.board();
    let names = picture.numbered_names();
    let width = names.iter().map(String::len).max().unwrap_or(1);
    let mut line = String::new();
    for row in 0..board.rows() {
        line.clear();
        for layer in 0..board.layers() {
            for column in 0..board.columns() {
                let tile = picture.tile_on(Cell::new(row, column, layer));
                let name = tile.map_or(".", |tile| &names[tile]);
                line += &match tile.filter(|_| ink == Ink::Coloured) {
                    Some(tile) => {
                        let style = style(picture, tile);
                        format!("{style}{name:width$} {style:#}")
                    }
                    None => format!("{name:width$} "),
                };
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
