//! Solutions up to symmetry.
//!
//! A piece that is used exactly once prunes the search: of each orbit of its placements, only the
//! first is tried. What is left of the group is then whatever keeps that placement where it is,
//! most often nothing. That rest is divided out by Burnside's lemma when counting, and by keeping
//! the least solution of each orbit when listing.

use super::Puzzle;
use super::cover::cover;
use super::placements::Placement;
use super::symmetry::BoardSymmetry;
use dlx::{BigUint, Outcome, Problem, SearchError, Solution, Solver};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// Each further pivot multiplies the cases, and prunes an ever smaller share of the search.
const MAX_PIVOTS: usize = 2;

impl Puzzle {
    /// The number of solutions, counting as one those that a symmetry takes to each other.
    ///
    /// A symmetry is a turn or a reflection of the board onto itself that takes the placements of
    /// each piece to those of a piece that can be used as often: the same piece, or its twin.
    /// It must take the pieces that were placed in advance to each other.
    ///
    /// This runs several searches on `solver`, which it [resets](Solver::reset) for each, so the
    /// solver's threads, limits and stop flag apply. If one is stopped, the number so far is a
    /// lower bound, and another call starts afresh.
    ///
    /// # Errors
    /// Those of [`Solver::count`].
    pub fn count_distinct(
        &self,
        solver: &mut Solver<Placement>,
    ) -> Result<Outcome<BigUint>, SearchError> {
        let group = BoardSymmetry::group(self);
        let mut total = BigUint::ZERO;
        for case in cases(self, &group) {
            let mut unchanged = BigUint::ZERO;
            for symmetry in &case.group {
                solver.reset(&case.problem(self, symmetry));
                match solver.count()? {
                    Outcome::Finished(count) => unchanged += count,
                    Outcome::Stopped { so_far } => {
                        let so_far = total + (unchanged + so_far) / case.group.len();
                        return Ok(Outcome::Stopped { so_far });
                    }
                }
            }
            total += unchanged / case.group.len();
        }
        Ok(Outcome::Finished(total))
    }

    /// Gives `each` one solution from every class that [`Self::count_distinct`] counts, as
    /// [`Solver::visit`] does. It uses `solver` in the same way.
    ///
    /// Read each solution with [`Self::tiles`]: its option ids are not those of [`Self::cover`].
    ///
    /// # Errors
    /// Those of [`Solver::visit`].
    pub fn visit_distinct(
        &self,
        solver: &mut Solver<Placement>,
        each: impl Fn(&Solution<Placement>) -> ControlFlow<()> + Sync,
    ) -> Result<Outcome<()>, SearchError> {
        let group = BoardSymmetry::group(self);
        for case in cases(self, &group) {
            solver.reset(&case.problem(self, case.group[0]));
            let outcome = solver.visit(|solution| match case.is_least(solution) {
                true => each(solution),
                false => ControlFlow::Continue(()),
            })?;
            if let Outcome::Stopped { .. } = outcome {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Finished(()))
    }
}

/// The solutions in which some kinds, the pivots, keep to a few of their placements.
struct PivotCase<'g> {
    /// For each pivot, those placements, rising.
    pivots: BTreeMap<usize, Vec<Placement>>,
    /// The symmetries that keep each of those placements where it is, the identity first.
    group: Vec<&'g BoardSymmetry<'g>>,
}

/// Cases such that each class of the puzzle's solutions is a class of exactly one of them.
fn cases<'g>(puzzle: &Puzzle, group: &'g [BoardSymmetry]) -> Vec<PivotCase<'g>> {
    let mut cases = vec![PivotCase { pivots: BTreeMap::new(), group: group.iter().collect() }];
    for _ in 0..MAX_PIVOTS {
        cases = cases.into_iter().flat_map(|case| case.split(puzzle)).collect();
    }
    cases
}

impl PivotCase<'_> {
    /// One case for each subgroup that keeps the first of some orbit of a new pivot in place.
    fn split(self, puzzle: &Puzzle) -> Vec<Self> {
        let Some(pivot) = self.next_pivot(puzzle) else { return vec![self] };
        let mut by_subgroup = BTreeMap::<Vec<usize>, Vec<Placement>>::new();
        for placement in puzzle.placements.of_kind(pivot) {
            let image = |member: usize| self.group[member].placement(placement);
            let members = 0..self.group.len();
            if members.clone().all(|member| placement <= image(member)) {
                let subgroup = members.filter(|&member| image(member) == placement).collect();
                by_subgroup.entry(subgroup).or_default().push(placement);
            }
        }
        let case = |(subgroup, placements): (Vec<usize>, _)| {
            let mut pivots = self.pivots.clone();
            pivots.insert(pivot, placements);
            Self { pivots, group: subgroup.into_iter().map(|member| self.group[member]).collect() }
        };
        by_subgroup.into_iter().map(case).collect()
    }

    /// Of the pieces that are used exactly once, have no twin and are not fixed in one place, the
    /// one with fewest placements.
    fn next_pivot(&self, puzzle: &Puzzle) -> Option<usize> {
        let can_pivot = |&kind: &usize| {
            self.group.len() > 1
                && puzzle.kinds[kind].stock.times() == (1..=1)
                && puzzle.placements.of_kind(kind).len() != 1
                && !puzzle.kinds[kind].is_gap()
                && !self.pivots.contains_key(&kind)
                && self.group.iter().all(|symmetry| symmetry.kind(kind) == kind)
        };
        let placements = |&kind: &usize| puzzle.placements.of_kind(kind).len();
        (0..puzzle.kinds.len()).filter(can_pivot).min_by_key(placements)
    }

    /// The case's solutions that `symmetry` leaves unchanged.
    fn problem(&self, puzzle: &Puzzle, symmetry: &BoardSymmetry) -> Problem<Placement> {
        let allowed = puzzle.placements.all().filter(|placement| {
            let kept = self.pivots.get(&puzzle.placements.kind(*placement));
            kept.is_none_or(|kept| kept.binary_search(placement).is_ok())
        });
        cover(puzzle, allowed, symmetry)
    }

    fn is_least(&self, solution: &Solution<Placement>) -> bool {
        let image = |symmetry: &BoardSymmetry| {
            let mut image: Vec<_> = solution.values().map(|&p| symmetry.placement(p)).collect();
            image.sort_unstable();
            image
        };
        let itself = image(self.group[0]);
        self.group[1..].iter().all(|symmetry| itself <= image(symmetry))
    }
}
