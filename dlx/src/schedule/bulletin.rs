//! The incumbent and the lower bound, where another thread can read them at any time.
//!
//! No method ever holds this lock while it works, so a method that never returns cannot keep the
//! incumbent from the user.

use crate::lock::lock;
use crate::problem::OptionId;
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
pub(crate) struct Posting {
    /// With its cost.
    pub incumbent: Option<(u64, Arc<[OptionId]>)>,
    pub lower_bound: u64,
}

#[derive(Default)]
pub(crate) struct Bulletin(Mutex<Posting>);

impl Bulletin {
    pub fn read(&self) -> Posting {
        lock(&self.0).clone()
    }

    pub fn clear(&self) {
        *lock(&self.0) = Posting::default();
    }

    /// Keeps the solution if it is the cheapest so far.
    pub fn post_solution(&self, cost: u64, options: &[OptionId]) {
        if self.read().incumbent.is_none_or(|(known, _)| cost < known) {
            // The copy is made outside the lock, since it may be what runs out of memory.
            let incumbent = Some((cost, options.into()));
            lock(&self.0).incumbent = incumbent;
        }
    }

    pub fn post_lower_bound(&self, bound: u64) {
        lock(&self.0).lower_bound = bound;
    }
}
