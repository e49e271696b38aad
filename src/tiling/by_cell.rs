//! For each cell, the number of solutions that leave it empty.

use super::Puzzle;
use super::placements::Placement;
use super::symmetry::BoardSymmetry;
use dlx::{BigUint, Outcome, SearchError, Solver};

/// The record of a roomy puzzle's solutions keeps each one apart, so only so many fit in memory.
const MOST_RECORDED: f64 = 1e7;

impl Puzzle {
    /// For each of the board's [cells](super::Shape::cells), how many solutions leave it empty. If
    /// the search is stopped, nothing. It [resets](Solver::reset) `solver`, whose threads, limits
    /// and stop flag apply.
    ///
    /// # Errors
    /// Those of [`Solver::count`].
    pub fn count_by_cell(
        &self,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        if self.is_roomy && self.choices_of_placements() > MOST_RECORDED {
            return self.count_cells_apart(solver);
        }
        match self.count_cells_together(solver) {
            Err(SearchError::OverMemoryLimit { .. }) => self.count_cells_apart(solver),
            counted => counted,
        }
    }

    /// By one search, which has to keep a record of all solutions.
    fn count_cells_together(
        &self,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let problem = self.cover();
        solver.reset(&problem);
        let Some(by_option) = solver.count_by_option()?.finished() else {
            return Ok(Outcome::Stopped { so_far: Vec::new() });
        };
        let mut by_cell = vec![BigUint::ZERO; self.board().cells().len()];
        for (option, count) in problem.options().zip(&by_option) {
            let placement = *problem.value(option);
            if self.is_roomy || self.is_gap(placement) {
                self.placements.cells(placement).for_each(|cell| by_cell[cell] += count);
            }
        }
        if self.is_roomy {
            // Those were the solutions that fill each cell. All solutions have equally many pieces.
            let pieces = self.kinds.iter().filter(|kind| !kind.is_gap()).map(|kind| kind.stock.max);
            let solutions = by_option.iter().sum::<BigUint>() / pieces.sum::<u64>();
            by_cell.iter_mut().for_each(|count| *count = &solutions - &*count);
        }
        Ok(Outcome::Finished(by_cell))
    }

    /// By a plain count for each cell, but only one for cells that a symmetry makes alike.
    pub(super) fn count_cells_apart(
        &self,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<Vec<BigUint>>, SearchError> {
        let group = BoardSymmetry::group(self);
        let problem = self.cover();
        solver.reset(&problem);
        let mut by_cell = Vec::<BigUint>::new();
        for cell in 0..self.board().cells().len() {
            if let Some(count) = group.iter().find_map(|it| by_cell.get(it.cell(cell))) {
                by_cell.push(count.clone());
                continue;
            }
            let fills = |it| !self.is_gap(it) && self.placements.cells(it).any(|at| at == cell);
            let filling: Vec<_> =
                problem.options().filter(|&it| fills(*problem.value(it))).collect();
            solver.assume(&[], &filling);
            match solver.count()? {
                Outcome::Finished(count) => by_cell.push(count),
                Outcome::Stopped { .. } => return Ok(Outcome::Stopped { so_far: Vec::new() }),
            }
        }
        solver.assume(&[], &[]);
        Ok(Outcome::Finished(by_cell))
    }

    /// The solutions that there would be if the pieces could overlap.
    fn choices_of_placements(&self) -> f64 {
        let mut choices = 1.0;
        for (at, kind) in self.kinds.iter().enumerate().filter(|(_, kind)| !kind.is_gap()) {
            let placements = self.placements.of_kind(at).len() as f64;
            choices *= (1..=kind.stock.max).map(|copy| placements / copy as f64).product::<f64>();
        }
        choices
    }
}
