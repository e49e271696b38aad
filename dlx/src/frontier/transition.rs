//! The state of the frontier, and what an option does to it.

use crate::problem::OptionId;

/// The fields of all items on the frontier, packed into one number.
pub(super) type PackedState = u128;

/// What taking an option does to a state.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    /// The bits that must be clear for the option to be allowed.
    pub forbids: PackedState,
    /// The bits that it sets.
    pub sets: PackedState,
    /// What it adds to the counters.
    pub adds: PackedState,
    pub option: OptionId,
    pub cost: u64,
}
