//! Probes: short runs on the spare engine that compare strategies for a search that is long.
//!
//! A strategy that changes the top of the tree is judged by random paths, which see the whole tree
//! roughly. One that changes every node is judged by races, which see a small subtree exactly.

mod paths;
mod race;

pub(super) use paths::Survey;
pub(super) use race::Race;

use super::engine::{Engine, Setup};
use super::limits::Limits;

/// What a probe runs on.
pub(super) struct Bench<'b> {
    pub engine: &'b mut Engine,
    pub setup: &'b Setup,
    pub limits: &'b Limits,
}
