//! New puzzles: a random solution, less every given that it can do without.

mod draft;
mod symmetry;

pub use symmetry::Symmetry;

use super::{Grid, Rules, Solver, Unanswered};
use dlx::Difficulty;
use draft::{Houses, Thinning};
use fastrand::Rng;

/// Up to this size, minimal puzzles of every difficulty are common enough to wait for.
const LARGEST_TO_WAIT_FOR: usize = 12;
/// How many puzzles are tried for one of the wanted difficulty, up to that size and above it.
const ATTEMPTS: u32 = 10_000;
const LARGE_ATTEMPTS: u32 = 20;

/// Makes puzzles that have one solution and no given to spare. With a [`Symmetry`], no set of
/// givens that go together can be spared. Threads can share one, each with its own [`Solver`].
///
/// ```
/// use dlx_puzzles::sudoku::{Generator, Rules, Shape, Solver, Symmetry, Verdict};
///
/// let rules = Rules::new(Shape::CLASSIC).with_diagonals();
/// let mut solver = Solver::new(Shape::CLASSIC);
/// let made = Generator::new(rules).with_symmetry(Symmetry::HalfTurn).generate(&mut solver, 7, 0)?;
/// assert_eq!(solver.unique(&made.puzzle)?, Verdict::Unique(made.solution));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    empty: Grid,
    houses: Houses,
    symmetry: Symmetry,
    difficulty: Option<Difficulty>,
    effort: u64,
}

/// A new puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// Its givens, with its rules.
    pub puzzle: Grid,
    /// Its only solution.
    pub solution: Grid,
    /// False if it may have givens to spare, for the effort or the difficulty.
    pub is_minimal: bool,
}

/// Why no puzzle was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The rules have no solution.
    #[error("no grid keeps these rules")]
    NoGrid,
    /// Puzzles of the difficulty that was asked for are very rare, or there are none.
    #[error("no puzzle of that difficulty turned up: with these rules there are few or none")]
    NoSuchDifficulty,
    /// A search was stopped or failed.
    #[error(transparent)]
    Unanswered(#[from] Unanswered),
}

impl Generator {
    /// The effort unless [`with_effort`](Self::with_effort) sets another.
    pub const DEFAULT_EFFORT: u64 = 1_000_000;

    /// A generator of puzzles with these rules, of any pattern and difficulty.
    pub fn new(rules: Rules) -> Self {
        let houses = Houses::of(&rules);
        let digits = vec![0; rules.shape().size().pow(2)];
        let empty = Grid { rules, digits };
        let effort = Self::DEFAULT_EFFORT;
        Self { empty, houses, symmetry: Symmetry::None, difficulty: None, effort }
    }

    /// The givens stand in this pattern.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Only puzzles that [`Solver::rate`] puts at this level. Above 12×12, a minimal puzzle nearly
    /// always takes search, so an easier one keeps the givens that make it easy.
    #[must_use]
    pub fn with_difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty: Some(difficulty), ..self }
    }

    /// No more givens are removed from a puzzle once its searches have taken this many nodes.
    #[must_use]
    pub fn with_effort(self, nodes: u64) -> Self {
        Self { effort: nodes, ..self }
    }

    /// The puzzle at `index` in the sequence of `seed`. It does not depend on what `solver` has done
    /// before, but may change with the CPU and the release. This clears the engine's seed and node
    /// limit; its stop flag and deadline hold.
    ///
    /// # Errors
    /// If there is no such puzzle, or a search is stopped or fails.
    pub fn generate(
        &self,
        solver: &mut Solver,
        seed: u64,
        index: u64,
    ) -> Result<Generated, GenerateError> {
        // Near seeds must not give the same puzzles at other indices.
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..).wrapping_add(index)).fork();
        for _ in 0..if self.is_large() { LARGE_ATTEMPTS } else { ATTEMPTS } {
            let solution = self.fill(solver, &mut rng)?.ok_or(GenerateError::NoGrid)?;
            let made = self.thin_out(solver, solution, &mut rng)?;
            match self.difficulty {
                Some(wanted) if solver.rate(&made.puzzle)? != wanted => {}
                _ => return Ok(made),
            }
        }
        Err(GenerateError::NoSuchDifficulty)
    }

    fn is_large(&self) -> bool {
        self.empty.shape().size() > LARGEST_TO_WAIT_FOR
    }

    fn fill(&self, solver: &mut Solver, rng: &mut Rng) -> Result<Option<Grid>, Unanswered> {
        solver.engine.set_node_limit(None);
        solver.engine.set_seed(Some(rng.u64(..)));
        let solution = solver.first(&self.empty);
        solver.engine.set_seed(None);
        solution
    }

    fn thin_out(
        &self,
        solver: &mut Solver,
        solution: Grid,
        rng: &mut Rng,
    ) -> Result<Generated, Unanswered> {
        let size = solution.shape().size();
        let orbit = |cell| self.symmetry.orbit(cell, size);
        let mut firsts: Vec<_> =
            (0..size * size).filter(|&it| orbit(it).min() == Some(it)).collect();
        rng.shuffle(&mut firsts);
        let hardest = self.difficulty.filter(|&it| it < Difficulty::Search && self.is_large());
        let mut draft = Thinning::new(&solution, &self.houses);
        let mut outcome = Ok(());
        solver.engine.set_node_limit(Some(self.effort));
        for cells in firsts.into_iter().map(orbit) {
            let removed = remove(solver, &mut draft, &solution, cells.clone(), hardest);
            if !matches!(removed, Ok(true)) {
                cells.for_each(|cell| draft.set(cell, true));
            }
            outcome = removed.map(drop);
            if outcome.is_err() {
                break;
            }
        }
        solver.engine.set_node_limit(None);
        let is_minimal = match outcome {
            Ok(()) => hardest.is_none(),
            // If it was not the effort that stopped the search, this one is stopped too.
            Err(Unanswered::Stopped) => solver.first(&solution).map(|_| false)?,
            Err(failure) => return Err(failure),
        };
        Ok(Generated { puzzle: draft.puzzle, solution, is_minimal })
    }
}

/// Blanks the cells in turn, and says whether the puzzle stayed unique, and no harder than any
/// `hardest`. It was unique before, so a second solution would differ in the cell just blanked.
fn remove(
    solver: &mut Solver,
    draft: &mut Thinning,
    solution: &Grid,
    cells: impl Iterator<Item = usize>,
    hardest: Option<Difficulty>,
) -> Result<bool, Unanswered> {
    for cell in cells {
        draft.set(cell, false);
        let is_spare = draft.is_implied(cell)
            || !draft.is_ambiguous(cell)
                && match hardest {
                    Some(hardest) => solver.rate(&draft.puzzle)? <= hardest,
                    None => {
                        !solver.is_solvable_without(&draft.puzzle, cell, solution.digits[cell])?
                    }
                };
        if !is_spare {
            return Ok(false);
        }
    }
    Ok(true)
}
