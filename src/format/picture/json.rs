//! A solution as a JSON record, for programs that draw their own pictures.

use super::Picture;
use crate::tiling::Cell;
use serde::Serialize;

#[derive(Serialize)]
pub struct Record<'p> {
    pieces: Vec<PlacedPiece<'p>>,
    /// Present whenever the puzzle allows gaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    empty: Option<Vec<[usize; 3]>>,
}

#[derive(Serialize)]
struct PlacedPiece<'p> {
    name: &'p str,
    cells: Vec<[usize; 3]>,
}

pub fn record<'p>(picture: &'p Picture) -> Record<'p> {
    let pieces = picture.tiles.iter().enumerate().map(|(at, tile)| PlacedPiece {
        name: picture.name(at),
        cells: tile.cells.iter().map(coordinates).collect(),
    });
    let empty = picture.puzzle.allows_gaps().then(|| picture.gaps().map(coordinates).collect());
    Record { pieces: pieces.collect(), empty }
}

fn coordinates(cell: &Cell) -> [usize; 3] {
    [cell.row, cell.column, cell.layer]
}
