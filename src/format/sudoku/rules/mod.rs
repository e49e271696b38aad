//! The text of a variant's rules: maps of regions, cages and pencilmarks.
//!
//! The `sieve` takes these out of a file's lines, so the reader of plain puzzles never meets them.
//! It knows no layout. Rules that take several lines are found by `grids`.

mod cages;
mod grids;
mod map;
pub mod marks;
mod plainly;
mod sieve;

pub use map::Map;
pub use sieve::{Sieve, Sifted};

use crate::format::text::InputError;
use crate::sudoku::{Cell, Grid, Shape};

/// A further rule for some puzzle, which stands on or from `line`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub line: u64,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Regions(Map),
    Cage(u32, Vec<Cell>),
    /// It cannot be read, which spoils its puzzle.
    Unreadable(InputError),
}

impl Rule {
    pub fn unreadable(fault: InputError) -> Self {
        Self { line: fault.line.unwrap_or_default(), kind: Kind::Unreadable(fault) }
    }

    /// The puzzle with this rule added. `fault` makes an error of the rule's file.
    pub fn add_to(
        self,
        grid: Grid,
        fault: impl Fn(String) -> InputError,
    ) -> Result<Grid, InputError> {
        let added = match self.kind {
            Kind::Regions(map) => grid.change_rules(|rules| map.add_to(rules)),
            Kind::Cage(sum, cells) => grid
                .change_rules(|rules| rules.with_cage(sum, &cells))
                .map_err(|why| why.to_string()),
            Kind::Unreadable(fault) => return Err(fault),
        };
        added.map_err(|cause| fault(cause).at_line(self.line))
    }

    /// What is wrong with it, whatever its puzzle.
    pub fn fault(&self) -> Option<String> {
        match &self.kind {
            Kind::Regions(map) => map.fault(),
            Kind::Cage(..) => None,
            Kind::Unreadable(fault) => Some(fault.cause.clone()),
        }
    }

    /// Its cells, if it is a cage.
    pub fn cells(&self) -> &[Cell] {
        if let Kind::Cage(_, cells) = &self.kind { cells } else { &[] }
    }
}

/// The shape of the grid that these cages fill, if they fill one.
pub fn shape_filled_by(rules: &[Rule]) -> Option<Shape> {
    let cells = || rules.iter().flat_map(Rule::cells);
    let shape = Shape::any_of_size(cells().map(|cell| cell.row.max(cell.column)).max()? + 1)?;
    (cells().count() >= shape.size().pow(2)).then_some(shape)
}
