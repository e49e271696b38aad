//! Tiling puzzles.

use crate::best;
use crate::deadline::{Chore, Deadline};
use crate::listing::Listing;
use crate::spelling::unreadable;
use crate::watch::{Answer, Limits, ask};
use crate::{refused, source};
use dlx_puzzles::dlx::{BigUint, Problem, Solution};
use dlx_puzzles::text::tiling as formats;
use dlx_puzzles::tiling::{self, Cell, Piece, Placement, Rules, Shape, Tile};
use pyo3::prelude::*;
use std::io::Cursor;

/// A tile as its piece's position among the pieces, and its cells' positions on the board.
pub type Positions = (usize, Vec<usize>);
/// A packing, the fewest cells that any leaves empty, and any exception that ended the search.
type Fullest = (Option<Vec<Positions>>, Option<u64>, Option<PyErr>);
/// A row, a column and a layer.
type Place = (usize, usize, usize);

fn cells(places: &[Place]) -> impl Iterator<Item = Cell> {
    places.iter().map(|&(row, column, layer)| Cell::new(row, column, layer))
}

#[derive(FromPyObject)]
enum Outline {
    /// A drawing, or a size.
    Text(String),
    Cells(Vec<Place>),
}

#[derive(FromPyObject)]
enum Pieces {
    BuiltIn(String),
    /// The name, the shape, the least and most times, and whether it may be flipped and turned.
    Own(String, Outline, (u32, u32), bool, bool),
}

impl Pieces {
    fn make(self) -> PyResult<Vec<Piece>> {
        let (name, outline, (least, most), flips, turns) = match self {
            Self::BuiltIn(sets) => return formats::piece_list(&sets).map_err(refused),
            Self::Own(name, outline, times, flips, turns) => (name, outline, times, flips, turns),
        };
        let title = format!("piece `{name}`");
        let shape = match outline {
            Outline::Text(drawing) => formats::shape(&title, &drawing).map_err(unreadable),
            Outline::Cells(places) => shape(&title, &places),
        };
        let piece = Piece::new(name, shape?).map_err(refused)?.times(least..=most);
        let piece = if flips { piece } else { piece.without_flipping() };
        Ok(vec![if turns { piece } else { piece.without_turning() }])
    }
}

fn shape(title: &str, places: &[Place]) -> PyResult<Shape> {
    Shape::new(cells(places)).map_err(|cause| refused(format!("{title}: {cause}")))
}

fn rules(gaps: bool) -> Rules {
    if gaps { Rules::new().with_gaps() } else { Rules::new() }
}

#[pyclass(frozen, module = "dlx_engine._native")]
pub struct Puzzle {
    pub puzzle: tiling::Puzzle,
    pub cover: Problem<Placement>,
}

impl Puzzle {
    fn of(puzzle: tiling::Puzzle) -> Self {
        Self { cover: puzzle.cover(), puzzle }
    }

    pub fn tiles(&self, solution: &Solution<Placement>) -> Vec<Positions> {
        let position = |cell| self.puzzle.board().cells().partition_point(|it| *it < cell);
        let positions = |tile: Tile| (tile.piece, tile.cells.into_iter().map(position).collect());
        self.puzzle.tiles(solution).into_iter().map(positions).collect()
    }

    fn tiles_at(&self, tiles: Vec<Positions>) -> Vec<Tile> {
        let cell = |position| self.puzzle.board().cells()[position];
        let tile = |(piece, at): Positions| Tile::new(piece, at.into_iter().map(cell).collect());
        tiles.into_iter().map(tile).collect()
    }
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(
        py: Python<'_>,
        board: Outline,
        pieces: Vec<Pieces>,
        gaps: bool,
        placed: Vec<(String, Vec<Place>)>,
        deadline: Deadline,
    ) -> PyResult<Self> {
        let make = move || {
            let pieces =
                pieces.into_iter().map(Pieces::make).collect::<PyResult<Vec<_>>>()?.concat();
            let rules = (placed.iter())
                .fold(rules(gaps), |rules, (name, places)| rules.place(name, cells(places)));
            let puzzle = match board {
                Outline::Text(board) => {
                    formats::on_board(&board, pieces, rules).map_err(unreadable)
                }
                Outline::Cells(places) => {
                    let board = shape("the board", &places)?;
                    tiling::Puzzle::with_rules(board, pieces, &rules).map_err(refused)
                }
            };
            puzzle.map(Self::of)
        };
        Chore::start(make)?.wait(py, deadline)?
    }

    #[staticmethod]
    fn read(
        py: Python<'_>,
        name: String,
        text: &[u8],
        gaps: bool,
        encoding: Option<&str>,
        deadline: Deadline,
    ) -> PyResult<Self> {
        let encoding = source::encoding(encoding)?;
        let text = Cursor::new(text.to_vec());
        let read = move || formats::read(&name, text, encoding, rules(gaps)).map(Self::of);
        Chore::start(read)?.wait(py, deadline)?.map_err(unreadable)
    }

    fn cells(&self) -> Vec<Place> {
        self.puzzle.board().cells().iter().map(|cell| (cell.row, cell.column, cell.layer)).collect()
    }

    fn names(&self) -> Vec<&str> {
        self.puzzle.pieces().iter().map(Piece::name).collect()
    }

    fn obstacle(&self) -> Option<String> {
        self.puzzle.obstacle().map(ToString::to_string)
    }

    fn letters(&self, tiles: Vec<Positions>) -> String {
        formats::letters(&self.puzzle, self.tiles_at(tiles))
    }

    fn svg(&self, tiles: Vec<Positions>) -> String {
        formats::svg(&self.puzzle, self.tiles_at(tiles))
    }

    fn count(&self, py: Python<'_>, limits: Limits, distinct: bool) -> PyResult<Answer<BigUint>> {
        ask(py, &mut self.cover.solver(), &limits, |solver| match distinct {
            true => self.puzzle.count_distinct(solver),
            false => solver.count(),
        })
    }

    fn allows_gaps(&self) -> bool {
        self.puzzle.allows_gaps()
    }

    fn fullest(
        this: Py<Self>,
        py: Python<'_>,
        limits: Limits,
        seed: Option<u64>,
    ) -> PyResult<Answer<Fullest>> {
        let puzzle = this.clone_ref(py);
        let size = this.get().cover.options().len();
        let make = move || puzzle.get().puzzle.fullest_cover();
        let mut solver = Deadline(limits.deadline()).run(py, size, make)?.solver();
        solver.set_seed(seed);
        let best = best::find(py, &limits, solver, |solver| solver.best(1))?;
        let tiles = best.solutions.first().map(|solution| this.get().tiles(solution));
        Ok((best.is_finished, (tiles, best.lower_bound, best.raised)))
    }

    fn count_by_cell(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer<Vec<BigUint>>> {
        ask(py, &mut self.cover.solver(), &limits, |solver| self.puzzle.count_by_cell(solver))
    }
}

#[pyclass(module = "dlx_engine._native")]
pub struct Packings {
    puzzle: Py<Puzzle>,
    listing: Listing<Placement>,
}

#[pymethods]
impl Packings {
    #[new]
    fn new(puzzle: Py<Puzzle>, limits: Limits, seed: Option<u64>) -> Self {
        let mut solver = puzzle.get().cover.solver();
        solver.set_seed(seed);
        Self { puzzle, listing: Listing::new(solver, &limits) }
    }

    fn more(&mut self, py: Python<'_>, limits: Limits) -> PyResult<Answer<Vec<Vec<Positions>>>> {
        let (is_last, solutions) = self.listing.more(py, &limits)?;
        Ok((is_last, solutions.iter().map(|solution| self.puzzle.get().tiles(solution)).collect()))
    }
}
