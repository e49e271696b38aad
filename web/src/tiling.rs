//! The Tiling tab: the number of tilings, and pictures of the first.

use crate::fault::Fault;
use crate::search::{finished, solver_of};
use crate::update::{Update, status};
use dlx_puzzles::dlx::{BigUint, Solution, Step};
use dlx_puzzles::text::tiling::{letters, piece_list, svg};
use dlx_puzzles::tiling::{Cell, Piece, Placement, Puzzle, Rules, Shape};
use serde::Deserialize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The page keeps pictures of this many cells in all.
const MOST_CELLS: usize = 600_000;
const MOST_PICTURES: usize = 3_000;
/// If not all tilings can be drawn, the search for some takes no more nodes than this.
const MOST_NODES: u64 = 200_000;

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
    let mut solver = solver_of(&puzzle.cover());
    // Something to look at during the count, which may be long.
    if let Step::Solution(first) = solver.step()? {
        draw(&puzzle, first, true);
        status("At least 1 tiling");
    }
    let count =
        finished(if is_distinct { puzzle.count_distinct(&mut solver) } else { solver.count() })?;
    let counted = format!("{count} tiling{}", if count == BigUint::from(1u8) { "" } else { "s" });
    status(&counted);

    let room = MOST_PICTURES.min(MOST_CELLS / puzzle.board().cells().len());
    let is_too_many = count > room.into();
    let drawn = AtomicUsize::new(0);
    let add = |solution: &Solution<Placement>| {
        draw(&puzzle, solution, false);
        match drawn.fetch_add(1, Relaxed) + 1 < room {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    };
    solver.set_node_limit(is_too_many.then_some(MOST_NODES));
    _ = if is_distinct { puzzle.visit_distinct(&mut solver, add) } else { solver.visit(add) }?;
    if is_too_many {
        status(format!("{counted}, with {} drawn", drawn.into_inner().max(1)));
    }
    Ok(())
}

fn draw(puzzle: &Puzzle, solution: &Solution<Placement>, is_preview: bool) {
    let tiles = puzzle.tiles(solution);
    let words = letters(puzzle, tiles.clone());
    Update::Picture { caption: "Tiling", svg: svg(puzzle, tiles), words, is_preview }.post();
}
