//! A solution as a JSON record, for programs that draw their own pictures.

use super::Picture;
use serde::Serialize;

#[derive(Serialize)]
pub struct Record<'p> {
    pieces: Vec<PlacedPiece<'p>>,
}

#[derive(Serialize)]
struct PlacedPiece<'p> {
    name: &'p str,
    /// Row, column and layer.
    cells: Vec<[usize; 3]>,
}

pub fn record<'p>(picture: &'p Picture) -> Record<'p> {
    let pieces = picture.tiles.iter().enumerate().map(|(at, tile)| PlacedPiece {
        name: picture.name(at),
        cells: tile.cells.iter().map(|cell| [cell.row, cell.column, cell.layer]).collect(),
    });
    Record { pieces: pieces.collect() }
}
