//! Pictures of a solved tiling puzzle: letter grids, SVG and JSON.

pub mod grid;
pub mod json;
pub mod outline;
pub mod svg;

use crate::tiling::{Cell, Puzzle, Shape, Tile};

/// A fill, for a 256-colour terminal and for SVG. Black text reads well on each.
#[derive(Clone, Copy)]
struct Colour {
    terminal: u8,
    svg: &'static str,
}

const PALETTE: [Colour; 12] = [
    Colour { terminal: 210, svg: "#f28b82" },
    Colour { terminal: 75, svg: "#6fb1f2" },
    Colour { terminal: 221, svg: "#fbd75b" },
    Colour { terminal: 77, svg: "#6cc780" },
    Colour { terminal: 141, svg: "#b392f0" },
    Colour { terminal: 215, svg: "#fbab5c" },
    Colour { terminal: 80, svg: "#5ed3d0" },
    Colour { terminal: 218, svg: "#f9b4d8" },
    Colour { terminal: 191, svg: "#c8e66e" },
    Colour { terminal: 153, svg: "#c2ddfb" },
    Colour { terminal: 180, svg: "#cfae8b" },
    Colour { terminal: 254, svg: "#e8e6e0" },
];

/// A solution, with what the pictures need: a colour for each tile, and a way to find
/// the tile on a cell.
pub struct Picture<'p> {
    puzzle: &'p Puzzle,
    tiles: Vec<Tile>,
    /// The tile on each cell of the board, by the cell's position. A gap has none.
    owners: Vec<Option<usize>>,
    /// For each tile, a position in the palette.
    colours: Vec<usize>,
}

impl<'p> Picture<'p> {
    /// The board with these tiles of the puzzle on it.
    pub fn new(puzzle: &'p Puzzle, tiles: Vec<Tile>) -> Self {
        let cells = puzzle.board().cells();
        let mut owners = vec![None; cells.len()];
        for (at, tile) in tiles.iter().enumerate() {
            for cell in &tile.cells {
                owners[cells.partition_point(|other| other < cell)] = Some(at);
            }
        }
        let mut picture = Self { puzzle, tiles, owners, colours: Vec::new() };
        for tile in 0..picture.tiles.len() {
            picture.colours.push(picture.choose_colour(tile));
        }
        picture
    }

    fn board(&self) -> &Shape {
        self.puzzle.board()
    }

    fn tile_on(&self, cell: Cell) -> Option<usize> {
        self.board().cells().binary_search(&cell).ok().and_then(|position| self.owners[position])
    }

    fn gaps(&self) -> impl Iterator<Item = &Cell> {
        let owned = self.board().cells().iter().zip(&self.owners);
        owned.filter(|(_, owner)| owner.is_none()).map(|(cell, _)| cell)
    }

    /// For each tile, its piece's name, and a number if there are several of that piece.
    fn numbered_names(&self) -> Vec<String> {
        let pieces = self.puzzle.pieces();
        let mut copies = vec![0; pieces.len()];
        self.tiles.iter().for_each(|tile| copies[tile.piece] += 1);
        // `A1` must not be both a piece and the first copy of `A`.
        let has_digits = pieces.iter().any(|piece| piece.name().ends_with(char::is_numeric));
        let dot = if has_digits { "." } else { "" };
        let mut seen = vec![0; pieces.len()];
        let name = |&Tile { piece, .. }: &Tile| {
            seen[piece] += 1;
            match copies[piece] {
                1 => pieces[piece].name().to_owned(),
                _ => format!("{}{dot}{}", pieces[piece].name(), seen[piece]),
            }
        };
        self.tiles.iter().map(name).collect()
    }

    fn name(&self, tile: usize) -> &str {
        self.puzzle.pieces()[self.tiles[tile].piece].name()
    }

    fn colour(&self, tile: usize) -> Colour {
        PALETTE[self.colours[tile]]
    }

    /// The piece's own colour, unless an earlier tile next to this one has it. Then it takes
    /// another, and first those that are no piece's own.
    fn choose_colour(&self, tile: usize) -> usize {
        let Tile { piece, cells, .. } = &self.tiles[tile];
        let mut taken = [false; PALETTE.len()];
        for neighbour in cells.iter().flat_map(|&cell| neighbours(cell)) {
            if let Some(&colour) = self.tile_on(neighbour).and_then(|at| self.colours.get(at)) {
                taken[colour] = true;
            }
        }
        let spare = (self.puzzle.pieces().len()..).take(PALETTE.len());
        let mut choices = [*piece].into_iter().chain(spare).map(|choice| choice % PALETTE.len());
        choices.find(|&choice| !taken[choice]).unwrap_or(piece % PALETTE.len())
    }
}

/// The cells that share a face with `cell`. Those before coordinate 0 wrap round, off any board.
pub(super) fn neighbours(Cell { layer, row, column }: Cell) -> impl Iterator<Item = Cell> {
    [-1, 1].into_iter().flat_map(move |step| {
        let moved = |coordinate: usize| coordinate.wrapping_add_signed(step);
        [
            Cell::new(moved(row), column, layer),
            Cell::new(row, moved(column), layer),
            Cell::new(row, column, moved(layer)),
        ]
    })
}
