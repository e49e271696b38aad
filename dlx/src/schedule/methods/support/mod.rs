//! What several methods have in common.

pub mod attempt;
pub mod improving;
pub mod nested;
pub mod program;
pub mod sampling;
