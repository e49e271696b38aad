//! What is known of residues that have been met before.

mod gate;
pub(crate) mod key;
mod store;
mod thinning;

pub(crate) use gate::Gate;
pub(crate) use store::Memo;
