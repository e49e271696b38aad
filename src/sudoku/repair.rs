//! Changing the fewest givens of an unsolvable puzzle, as a minimum-cost cover.
//!
//! Each given adds an item with two options: the given's own placement, which is free, and its
//! withdrawal, which costs 1. Having so few options, these items are what the search branches on
//! first. Every withdrawal also covers one item that takes no more than the changes allowed.

use super::cover::{CoverItems, placements};
use super::solver::finished;
use super::{Cell, Grid, Solver, Unanswered};
use dlx::{BuildError, Problem};

/// A solution that keeps as many of a puzzle's givens as any can.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// The solved grid.
    pub solution: Grid,
    /// The givens that it does not keep, in reading order.
    pub changes: Vec<Change>,
}

/// A given that a [`Repair`] replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Where it stands.
    pub cell: Cell,
    /// The puzzle's digit.
    pub from: u8,
    /// The solution's digit.
    pub to: u8,
}

impl Solver {
    /// Solves the puzzle after changing as few givens as possible; `None` if that takes more than
    /// `most_changes`. The work grows as the number of givens to the power of `most_changes`.
    ///
    /// # Errors
    /// If the search is stopped or fails.
    pub fn repair(
        &mut self,
        puzzle: &Grid,
        most_changes: u32,
    ) -> Result<Option<Repair>, Unanswered> {
        self.pose_in(&puzzle.repair_cover(most_changes), &puzzle.rules);
        Ok(finished(self.engine.best(1)?)?.first().map(|cheapest| {
            let solution = Grid::filled_by(&puzzle.rules, cheapest.options());
            let changes = (puzzle.cells().zip(&solution.digits))
                .map(|((cell, from), &to)| Change { cell, from, to })
                .filter(|change| change.from != 0 && change.from != change.to)
                .collect();
            Repair { solution, changes }
        }))
    }
}

impl Grid {
    /// The cover whose cheapest solution is [`Solver::repair`]'s, at a cost of 1 for each change.
    /// It begins with the options of [`Shape::cover`](super::Shape::cover), in their order.
    /// It has all the rules but the pencilmarks.
    pub fn repair_cover(&self, most_changes: u32) -> Problem {
        build(self, most_changes).expect("the names differ, and the cover and its costs are small")
    }
}

fn build(puzzle: &Grid, most_changes: u32) -> Result<Problem, BuildError> {
    let mut builder = Problem::builder();
    let items = CoverItems::declare(&mut builder, &puzzle.rules);
    let changes = builder.primary_times("changes", 0..=most_changes);
    let mut givens = Vec::new();
    for (cell, digit) in placements(puzzle.shape()) {
        let is_given = puzzle.digits[cell] == digit;
        let Cell { row, column } = puzzle.shape().cell(cell);
        let name = || format!("g{}c{}", row + 1, column + 1);
        let given = is_given.then(|| builder.primary(name()));
        builder.option().items(items.of(cell, digit)).items(given).cost(0).add()?;
        givens.extend(given);
    }
    items.cages.add_options(&mut builder)?;
    for given in givens {
        builder.option().items([given, changes]).cost(1).add()?;
    }
    builder.build()
}
