//! What it takes to answer in the terms of a 0/1 program that was read as a cover.

use dlx::Sense;

#[derive(Debug)]
pub struct Program {
    pub sense: Sense,
    /// So many options are its variables. The others follow them, and no answer shows those.
    pub variables: usize,
    /// For each of those, the variable that it is the opposite of; `None` if it is always taken.
    pub helpers: Vec<Option<usize>>,
    /// One for each item that is a constraint. The others follow them, and have no names.
    pub rules: Vec<ConstraintNote>,
}

#[derive(Debug)]
pub struct ConstraintNote {
    /// The constraint's limits, as in `at most 2.5`.
    pub text: String,
    /// The item's weights and bounds are other numbers than the constraint's.
    pub is_restated: bool,
}
