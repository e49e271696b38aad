//! Presolve (Savelsbergh, 1994) and cutting planes, for programs with weights.
//!
//! The result has the same least cost, but perhaps not all the solutions that tie for it.
//!
//! - `model`: the program with signed weights, as its author probably wrote it;
//! - `tighten`: forced variables, redundant rows and smaller weights;
//! - `dominance`: variables that a cheapest solution can do without;
//! - `covers` and `cutting`: lifted cover cuts, and the LP whose solutions they cut off;
//! - `restate`: the model as a cover problem again.

mod covers;
mod cutting;
mod dominance;
mod model;
mod restate;
mod tighten;

pub(crate) use cutting::CutLoop;
pub(crate) use model::SignedModel;
pub(crate) use restate::Presolved;

impl SignedModel {
    /// One round of all reductions. Returns whether it has changed anything, and its effort.
    pub fn reduce(&mut self) -> (bool, u64) {
        /// Sorting each row's terms is most of the work.
        const PASSES: u64 = 60;
        let free_before = self.free_count();
        let has_tightened = tighten::tighten(self);
        let effort = PASSES * self.pass() + dominance::fix_dominated(self);
        self.substitute_fixed();
        (has_tightened || self.free_count() < free_before, effort)
    }
}
