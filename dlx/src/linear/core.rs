//! The core of a program (Balas and Zemel, 1980): the columns whose reduced costs are nearest to 0.
//!
//! Every other column is fixed as its reduced cost suggests, and what is left is a small cover problem.
//! Ours also frees each column on which the incumbent disagrees, so the core has a solution.

use super::lagrangian::ExactBound;
use super::program::Program;
use super::restriction::Restriction;

pub(crate) struct CoreProblem {
    pub problem: Restriction,
    /// No solution outside the core costs less than this.
    pub bound_outside: u64,
}

impl CoreProblem {
    /// The effort of [`Self::new`], in passes over the program.
    pub const PASSES: u64 = 10;

    /// A core of about `size` columns, which must be fewer than all. `None` if it plainly has no
    /// solution, or if its costs could overflow.
    pub fn new(
        program: &Program,
        bound: &ExactBound,
        size: usize,
        incumbent: Option<&[bool]>,
    ) -> Option<Self> {
        let distance = |column: &u32| bound.reduced_costs[*column as usize].abs();
        let mut columns: Vec<_> = (0..program.column_count() as u32).collect();
        let (nearest, first_outside, _) = columns.select_nth_unstable_by_key(size, distance);
        let bound_outside = bound.lower_bound_with(distance(first_outside));
        let mut fixed: Vec<_> = bound.reduced_costs.iter().map(|&cost| cost < 0).collect();
        let mut free = nearest.to_vec();
        let values = (0..).zip(incumbent.unwrap_or_default());
        free.extend(
            values.filter(|&(column, &value)| value != fixed[column as usize]).map(|it| it.0),
        );
        free.sort_unstable();
        free.dedup();
        free.iter().for_each(|&column| fixed[column as usize] = false);

        Some(Self { problem: Restriction::new(program, free, fixed)?, bound_outside })
    }
}
