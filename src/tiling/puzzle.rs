//! A board with its pieces, and the way back from a solution to the pieces on the board.

use super::area;
use super::placements::{self, Kind, Placement, Placements};
use super::{Cell, Obstacle, Piece, PuzzleError, Shape, limits};
use dlx::Solution;
use std::collections::HashSet;

/// A board, and pieces that are to fill it exactly.
///
/// Equal pieces are not told apart: neither the copies of one piece, nor pieces of different
/// names that have the same placements. Exchanging them gives no new solution.
#[derive(Clone, Debug)]
pub struct Puzzle {
    board: Shape,
    pieces: Vec<Piece>,
    obstacle: Option<Obstacle>,
    /// Unless there is an obstacle, their stocks are narrowed by the area, and none is empty.
    pub(super) kinds: Vec<Kind>,
    /// For each kind, whether the cover has an item that counts it.
    pub(super) counted: Vec<bool>,
    pub(super) placements: Placements,
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// The piece's position in [`Puzzle::pieces`].
    pub piece: usize,
    /// The cells of the board that it covers, in rising order.
    pub cells: Vec<Cell>,
}

impl Puzzle {
    /// The most pieces that a puzzle may have, not counting copies.
    pub const MAX_PIECES: usize = limits::MAX_PIECES;
    /// The most cells that all placements may have together, were the board a full box.
    pub const MAX_PLACED_CELLS: usize = limits::MAX_PLACED_CELLS;

    /// The puzzle of filling `board` with `pieces`.
    ///
    /// # Errors
    /// [`PuzzleError::RepeatedName`], [`PuzzleError::EmptyCount`], [`PuzzleError::TooManyPieces`]
    /// or [`PuzzleError::TooManyPlacements`]. Having no solution is not an error.
    pub fn new(board: Shape, pieces: impl IntoIterator<Item = Piece>) -> Result<Self, PuzzleError> {
        let pieces: Vec<_> = pieces.into_iter().take(Self::MAX_PIECES + 1).collect();
        check_pieces(&pieces)?;
        let cornered = board.cornered();
        let mut kinds = placements::kinds(&cornered, &pieces)?;

        let area = board.cells().len() as u64;
        let obstacle = misfit(&pieces, &kinds).or_else(|| narrow(&mut kinds, &pieces, area).err());
        let counted = match obstacle {
            None => area::need_counting(&stocks(&kinds), area),
            Some(_) => vec![true; kinds.len()],
        };
        let placements = Placements::new(&cornered, &kinds);
        Ok(Self { board, pieces, obstacle, kinds, counted, placements })
    }

    /// The board, as it was given.
    pub fn board(&self) -> &Shape {
        &self.board
    }

    /// The pieces, as they were given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Why there is no solution, if that is plain without a search. Every search then ends at once.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    /// The pieces on the board in one of this puzzle's solutions, ordered by their first cells.
    ///
    /// # Panics
    /// It may panic if the solution is of another puzzle.
    pub fn tiles(&self, solution: &Solution<Placement>) -> Vec<Tile> {
        let mut placed: Vec<_> = solution.values().copied().collect();
        placed.sort_unstable();
        let kind = |&placement: &Placement| self.placements.kind(placement);
        let mut tiles = Vec::new();
        for equals in placed.chunk_by(|a, b| kind(a) == kind(b)) {
            let pieces = self.share_out(&self.kinds[kind(&equals[0])], equals.len());
            tiles.extend(equals.iter().zip(pieces).map(|(&placement, piece)| Tile {
                piece,
                cells: self.placements.cells(placement).map(|at| self.board.cells()[at]).collect(),
            }));
        }
        tiles.sort_unstable_by_key(|tile| tile.cells[0]);
        tiles
    }

    /// A piece for each of `used` tiles of a kind, so that every piece keeps to its own count.
    fn share_out(&self, kind: &Kind, used: usize) -> impl Iterator<Item = usize> {
        let bounds = |piece: usize| {
            let times = &self.pieces[piece].times;
            (*times.start() as usize, *times.end() as usize)
        };
        let mut spare = used - kind.pieces.iter().map(|&piece| bounds(piece).0).sum::<usize>();
        kind.pieces.iter().flat_map(move |&piece| {
            let (min, max) = bounds(piece);
            let more = spare.min(max - min);
            spare -= more;
            std::iter::repeat_n(piece, min + more)
        })
    }
}

fn check_pieces(pieces: &[Piece]) -> Result<(), PuzzleError> {
    if pieces.len() > Puzzle::MAX_PIECES {
        return Err(PuzzleError::TooManyPieces);
    }
    let mut names = HashSet::new();
    for piece in pieces {
        if !names.insert(piece.name()) {
            return Err(PuzzleError::RepeatedName(piece.name().to_owned()));
        }
        if piece.times.is_empty() {
            return Err(PuzzleError::EmptyCount(piece.name().to_owned()));
        }
    }
    Ok(())
}

/// The first piece that must be used and is of no kind.
fn misfit(pieces: &[Piece], kinds: &[Kind]) -> Option<Obstacle> {
    let fitting: HashSet<_> = kinds.iter().flat_map(|kind| &kind.pieces).collect();
    let is_misfit =
        |(at, piece): &(usize, &Piece)| *piece.times.start() > 0 && !fitting.contains(at);
    let (_, piece) = pieces.iter().enumerate().find(is_misfit)?;
    Some(Obstacle::FitsNowhere(piece.name().to_owned()))
}

fn stocks(kinds: &[Kind]) -> Vec<area::Stock> {
    kinds.iter().map(|kind| kind.stock).collect()
}

/// Narrows the stocks to what the area allows, and drops the kinds that it leaves no room for.
fn narrow(kinds: &mut Vec<Kind>, pieces: &[Piece], board: u64) -> Result<(), Obstacle> {
    let stocks = stocks(kinds);
    let Some(narrowed) = area::narrow(&stocks, board) else {
        let mut fitting = kinds.iter().flat_map(|kind| &kind.pieces);
        let is_bounded = fitting.all(|&piece| *pieces[piece].times.end() < u32::MAX);
        return Err(Obstacle::Area {
            board,
            least: stocks.iter().map(|stock| stock.min * stock.size).sum(),
            most: is_bounded.then(|| stocks.iter().map(|stock| stock.max * stock.size).sum()),
        });
    };
    for (kind, stock) in kinds.iter_mut().zip(narrowed) {
        kind.stock = stock;
    }
    kinds.retain(|kind| kind.stock.max > 0);
    Ok(())
}
