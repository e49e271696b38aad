//! A solution, or a count for each cell, as JSON records, for programs that draw their own pictures.

use super::Picture;
use crate::tiling::{Cell, Shape};
use dlx::BigUint;
use serde::Serialize;

#[derive(Serialize)]
struct Packing<'p> {
    pieces: Vec<PlacedPiece<'p>>,
    /// Present whenever the puzzle allows gaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    empty: Option<Vec<[usize; 3]>>,
    #[serde(flatten)]
    unproved: Option<Unproved>,
}

#[derive(Serialize)]
struct Unproved {
    proved: bool,
    bound: u64,
}

#[derive(Serialize)]
struct PlacedPiece<'p> {
    name: &'p str,
    cells: Vec<[usize; 3]>,
}

/// The packing, to be written as JSON. One that may not be the fullest has a `bound`: the fewest cells that any leaves empty.
pub fn packing_json(picture: &Picture, bound: Option<u64>) -> impl Serialize {
    let pieces = picture.tiles.iter().enumerate().map(|(at, tile)| PlacedPiece {
        name: picture.name(at),
        cells: tile.cells.iter().map(coordinates).collect(),
    });
    let empty = picture.puzzle.allows_gaps().then(|| picture.gaps().map(coordinates).collect());
    let unproved = bound.map(|bound| Unproved { proved: false, bound });
    Packing { pieces: pieces.collect(), empty, unproved }
}

#[derive(Serialize)]
struct CellCount {
    cell: [usize; 3],
    count: String,
}

/// A value to be written as JSON for each of the board's cells, with its one of the `counts`.
pub fn counts_json(board: &Shape, counts: &[BigUint]) -> impl Iterator<Item = impl Serialize> {
    let cells = board.cells().iter().zip(counts);
    cells.map(|(cell, count)| CellCount { cell: coordinates(cell), count: count.to_string() })
}

fn coordinates(cell: &Cell) -> [usize; 3] {
    [cell.row, cell.column, cell.layer]
}
