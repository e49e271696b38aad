//! The Tiling tab: pictures of the first tilings, and the number of all.

use crate::fault::Fault;
use crate::search::{finished, solver_of};
use crate::update::{Update, status};
use dlx_puzzles::dlx::{BigUint, Outcome, Solution};
use dlx_puzzles::text::tiling::{letters, piece_list, svg};
use dlx_puzzles::tiling::{Cell, Piece, Placement, Puzzle, Rules, Shape};
use serde::Deserialize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The page keeps pictures of this many cells in all.
const MOST_CELLS: usize = 600_000;
const MOST_PICTURES: usize = 3_000;

/// Each cell as its row and its column.
type Drawing = Vec<[usize; 2]>;

#[derive(Deserialize)]
pub struct Request {
    board: Drawing,
    /// Built-in pieces, as for `--pieces`.
    sets: String,
    pieces: Vec<DrawnPiece>,
    gaps: bool,
    distinct: bool,
}

#[derive(Deserialize)]
struct DrawnPiece {
    name: String,
    cells: Drawing,
    uses: Uses,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Uses {
    Once,
    AtMostOnce,
    Any,
}

fn shape(name: &str, cells: Drawing) -> Result<Shape, Fault> {
    let cells = cells.into_iter().map(|[row, column]| Cell::new(row, column, 0));
    Shape::new(cells).map_err(|fault| format!("{name}: {fault}").into())
}

fn puzzle(request: Request) -> Result<Puzzle, Fault> {
    let sets = request.sets.trim();
    let mut pieces = if sets.is_empty() { Vec::new() } else { piece_list(sets)? };
    for DrawnPiece { name, cells, uses } in request.pieces {
        let piece = Piece::new(&name, shape(&format!("piece {name}"), cells)?)?;
        pieces.push(match uses {
            Uses::Once => piece,
            Uses::AtMostOnce => piece.times(0..=1),
            Uses::Any => piece.any_number(),
        });
    }
    let rules = if request.gaps { Rules::new().with_gaps() } else { Rules::new() };
    Ok(Puzzle::with_rules(shape("the board", request.board)?, pieces, &rules)?)
}

pub fn find(request: Request) -> Result<(), Fault> {
    let is_distinct = request.distinct;
    let puzzle = puzzle(request)?;
    if let Some(obstacle) = puzzle.obstacle() {
        status(format!("No tiling: {obstacle}"));
        return Ok(());
    }
    let room = MOST_PICTURES.min(MOST_CELLS / puzzle.board().cells().len());
    let drawn = AtomicUsize::new(0);
    let draw = |solution: &Solution<Placement>| {
        let tiles = puzzle.tiles(solution);
        let words = letters(&puzzle, tiles.clone());
        Update::Picture { caption: "Tiling", svg: svg(&puzzle, tiles), words }.post();
        match drawn.fetch_add(1, Relaxed) + 1 < room {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    };
    let mut solver = solver_of(&puzzle.cover());
    let listing =
        if is_distinct { puzzle.visit_distinct(&mut solver, draw) } else { solver.visit(draw) }?;
    let counted = |count: BigUint| match count == BigUint::from(1u8) {
        true => "1 tiling".to_owned(),
        false => format!("{count} tilings"),
    };
    if listing == Outcome::Finished(()) {
        status(counted(drawn.into_inner().into()));
        return Ok(());
    }
    status(format!("At least {room} tilings"));
    let count = if is_distinct { puzzle.count_distinct(&mut solver) } else { solver.count() };
    status(format!("{}, of which {room} are drawn", counted(finished(count)?)));
    Ok(())
}
