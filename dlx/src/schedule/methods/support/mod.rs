//! What several methods have in common.

pub mod attempt;
pub mod improving;
pub mod sampling;
