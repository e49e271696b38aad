//! A board with its pieces, and the way back from a solution to the pieces on the board.

use super::area::{self, Stock};
use super::gaps;
use super::placements::{self, PieceKind, Placement, Placements};
use super::rules::{self, Placed};
use super::{Cell, Obstacle, Piece, PuzzleError, Rules, Shape, limits};
use dlx::Solution;
use std::collections::HashSet;

/// A board, and pieces that are to fill it exactly, unless its [`Rules`] allow gaps.
///
/// Equal pieces are not told apart: neither the copies of one piece, nor pieces of different
/// names that have the same placements. Exchanging them gives no new solution.
#[derive(Clone, Debug)]
pub struct Puzzle {
    board: Shape,
    pieces: Vec<Piece>,
    allows_gaps: bool,
    obstacle: Option<Obstacle>,
    /// For each piece, the copies that the rules place.
    copies_placed: Vec<u32>,
    /// By rising placement. No other placement touches their cells.
    pub(super) placed: Vec<Placed>,
    /// Unless there is an obstacle, their stocks are narrowed by the area, and none is empty.
    pub(super) kinds: Vec<PieceKind>,
    /// For each kind, whether the cover has an item that counts it.
    pub(super) counted: Vec<bool>,
    /// Whether the cover has its cells as secondary items, in place of options for the gaps.
    pub(super) is_roomy: bool,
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

impl Tile {
    /// The piece at this position among a puzzle's pieces, on these cells of its board.
    pub fn new(piece: usize, cells: Vec<Cell>) -> Self {
        Self { piece, cells }
    }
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
        Self::with_rules(board, pieces, &Rules::new())
    }

    /// The puzzle of packing `pieces` into `board`, with the gaps and placed pieces of `rules`.
    ///
    /// # Errors
    /// Those of [`Self::new`]; and [`PuzzleError::UnknownPiece`], [`PuzzleError::Misplaced`],
    /// [`PuzzleError::PlacedTooOften`] or [`PuzzleError::Overlap`].
    pub fn with_rules(
        board: Shape,
        pieces: impl IntoIterator<Item = Piece>,
        rules: &Rules,
    ) -> Result<Self, PuzzleError> {
        let pieces: Vec<_> = pieces.into_iter().take(Self::MAX_PIECES + 1).collect();
        check_pieces(&pieces)?;
        let placed_pieces = rules.placed_pieces(&pieces)?;
        let mut copies_placed = vec![0; pieces.len()];
        placed_pieces.iter().for_each(|&piece| copies_placed[piece] += 1);

        let cornered = board.cornered();
        let area = board.cells().len() as u64;
        let mut kinds = placements::kinds(&cornered, &pieces, &copies_placed)?;
        kinds.extend(rules.gaps.then(|| PieceKind::gap(area)));
        let obstacle = misfit(&pieces, &kinds).or_else(|| narrow(&mut kinds, &pieces, area).err());

        let mut placements = Placements::new(&cornered, &kinds);
        let mut placed = rules.locate(&board, &placed_pieces, &kinds, &placements)?;
        let unplaced = unplaced_stocks(&kinds, &copies_placed);
        let open_area = area
            - placed.iter().map(|it| placements.cells(it.placement).count() as u64).sum::<u64>();
        rules::make_way(&mut placed, &unplaced, &mut placements);
        let is_roomy =
            obstacle.is_none() && gaps::is_roomy(&cornered, &kinds, &unplaced, open_area);
        let counted = match obstacle {
            None if !is_roomy => need_counting(&kinds, &unplaced, open_area),
            _ => vec![true; kinds.len()],
        };
        let allows_gaps = rules.gaps;
        Ok(Self {
            board,
            pieces,
            allows_gaps,
            obstacle,
            copies_placed,
            placed,
            kinds,
            counted,
            is_roomy,
            placements,
        })
    }

    /// The board, as it was given.
    pub fn board(&self) -> &Shape {
        &self.board
    }

    /// The pieces, as they were given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Whether cells may stay empty.
    pub fn allows_gaps(&self) -> bool {
        self.allows_gaps
    }

    /// Why there is no solution, if that is plain without a search. Every search then ends at once.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacle.as_ref()
    }

    /// The pieces on the board in one of this puzzle's solutions, ordered by their first cells.
    /// Those that were placed in advance are among them.
    ///
    /// # Panics
    /// It may panic if the solution is of another puzzle.
    pub fn tiles(&self, solution: &Solution<Placement>) -> Vec<Tile> {
        let tile = |placement, piece| Tile {
            piece,
            cells: self.placements.cells(placement).map(|at| self.board.cells()[at]).collect(),
        };
        let mut tiles: Vec<_> = self.placed.iter().map(|it| tile(it.placement, it.piece)).collect();
        let mut free: Vec<_> =
            solution.values().copied().filter(|&it| !self.is_placed(it)).collect();
        free.sort_unstable();
        let kind = |&placement: &Placement| self.placements.kind(placement);
        for equals in free.chunk_by(|a, b| kind(a) == kind(b)) {
            let pieces = self.share_out(&self.kinds[kind(&equals[0])], equals.len());
            tiles.extend(
                equals.iter().zip(pieces).map(|(&placement, piece)| tile(placement, piece)),
            );
        }
        tiles.sort_unstable_by_key(|tile| tile.cells[0]);
        tiles
    }

    /// Whether the rules put a piece just there.
    pub(super) fn is_placed(&self, placement: Placement) -> bool {
        self.placed.binary_search_by_key(&placement, |placed| placed.placement).is_ok()
    }

    /// A piece for each of `used` tiles of a kind that were not placed in advance, so that every
    /// piece keeps to its own count. Gaps get none.
    fn share_out(&self, kind: &PieceKind, used: usize) -> impl Iterator<Item = usize> {
        let bounds = |piece: usize| {
            let times = &self.pieces[piece].times;
            let left = |bound: u32| bound.saturating_sub(self.copies_placed[piece]) as usize;
            (left(*times.start()), left(*times.end()))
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
fn misfit(pieces: &[Piece], kinds: &[PieceKind]) -> Option<Obstacle> {
    let fitting: HashSet<_> = kinds.iter().flat_map(|kind| &kind.pieces).collect();
    let is_misfit =
        |(at, piece): &(usize, &Piece)| *piece.times.start() > 0 && !fitting.contains(at);
    let (_, piece) = pieces.iter().enumerate().find(is_misfit)?;
    Some(Obstacle::FitsNowhere(piece.name().to_owned()))
}

/// For each kind, its stock less the copies that are placed in advance.
fn unplaced_stocks(kinds: &[PieceKind], copies_placed: &[u32]) -> Vec<Stock> {
    let unplaced = |&PieceKind { ref pieces, stock, .. }: &PieceKind| {
        let placed: u64 = pieces.iter().map(|&piece| u64::from(copies_placed[piece])).sum();
        Stock { min: stock.min - placed, max: stock.max - placed, ..stock }
    };
    kinds.iter().map(unplaced).collect()
}

/// For each kind, whether the cover counts it. The area implies how many gaps there may be, but a
/// search that does not count them finds out only at its end that it has left too many.
fn need_counting(kinds: &[PieceKind], unplaced: &[Stock], open_area: u64) -> Vec<bool> {
    let mut counted = area::need_counting(unplaced, open_area);
    if let Some(gap) = kinds.iter().position(PieceKind::is_gap) {
        counted[gap] |= unplaced[gap].max < open_area;
    }
    counted
}

/// Narrows the stocks to what the area allows, and drops the kinds that it leaves no room for.
fn narrow(kinds: &mut Vec<PieceKind>, pieces: &[Piece], board: u64) -> Result<(), Obstacle> {
    let stocks: Vec<_> = kinds.iter().map(|kind| kind.stock).collect();
    let Some(narrowed) = area::narrow(&stocks, board) else {
        let mut fitting = kinds.iter().flat_map(|kind| &kind.pieces);
        let is_bounded = fitting.all(|&piece| *pieces[piece].times.end() < u32::MAX);
        let stocks = || kinds.iter().filter(|kind| !kind.is_gap()).map(|kind| kind.stock);
        return Err(Obstacle::Area {
            board,
            least: stocks().map(|stock| stock.min * stock.size).sum(),
            most: is_bounded.then(|| stocks().map(|stock| stock.max * stock.size).sum()),
        });
    };
    for (kind, stock) in kinds.iter_mut().zip(narrowed) {
        kind.stock = stock;
    }
    kinds.retain(|kind| kind.stock.max > 0);
    Ok(())
}
