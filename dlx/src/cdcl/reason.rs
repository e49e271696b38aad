//! The edges of the implication graph.

use super::literal::Literal;

/// Why a literal is true.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// It is a decision, or a unit at level 0, which needs no reason.
    Decision,
    /// This literal is false, and a binary clause or an at-most-one constraint did the rest.
    Literal(Literal),
    /// All other literals of this clause are false.
    Clause(u32),
    /// This sum had no room left for the opposite literal.
    Sum(u32),
}
