//! What a checkpoint holds in memory, whichever version it was read from.

use crate::count::Count;
use crate::path::{Change, Path};
use crate::problem::OptionId;
use crate::question::Ranking;
use crate::shard::Shard;
use crate::snapshot::{Backlog, Lineage};

/// A paused search.
#[derive(Clone)]
pub(crate) struct SavedState {
    pub saved: Saved,
    pub lineage: Lineage,
    /// `None` if it was read from version 1 or 2, which do not store this.
    pub setting: Option<Setting>,
}

/// The assumptions and the shard of a search.
#[derive(Clone, Default)]
pub(crate) struct Setting {
    pub taken: Vec<OptionId>,
    pub ruled_out: Vec<OptionId>,
    pub shard: Option<Shard>,
}

impl Setting {
    /// The subproblem that the assumptions leave.
    pub fn assumed(&self) -> Path {
        let taken = self.taken.clone();
        let ruled_out = self.ruled_out.clone();
        Path::default().then(Change { taken, ruled_out, settled: Vec::new() })
    }
}

/// The question that was asked, with its result so far and the work that is left.
#[derive(Clone)]
pub(crate) enum Saved {
    Count(Backlog<Count>),
    Best { top: usize, backlog: Backlog<Ranking> },
}
