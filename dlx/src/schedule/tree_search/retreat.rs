//! Partial restarts, for a search that has run deep and straight and then got stuck.
//!
//! In a large problem with many solutions, the trouble is nearly always in the last few choices, and
//! starting again from the root would repeat a long descent for nothing. So the search first backs
//! up a little, by distances that follow Luby's sequence, and tries again in a random order. It
//! gives that at most as much effort as its descent took.

use crate::search::{Goal, Search};
use crate::tuning::Technique;

/// Knuth's reluctant doubling, whose second number runs through Luby's sequence.
#[derive(Clone, Copy)]
pub(in crate::schedule) struct Luby(u64, u64);

impl Default for Luby {
    fn default() -> Self {
        Self(1, 1)
    }
}

impl Luby {
    pub fn next(&mut self) -> u64 {
        let Self(run, length) = *self;
        *self = if run & run.wrapping_neg() == length {
            Self(run + 1, 1)
        } else {
            Self(run, 2 * length)
        };
        length
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::schedule) struct Retreats {
    /// The search's effort when it began, and the most at which it may still retreat.
    began: u64,
    last_effort: Option<u64>,
    /// Its nodes that were not on its stack, when it began or last retreated.
    dead_ends: u64,
    distances: Luby,
}

fn dead_ends(search: &Search<'_>) -> u64 {
    (search.nodes + 1).saturating_sub(search.frames().len() as u64)
}

impl Retreats {
    /// For a search that has just been loaded.
    pub fn new(search: &Search<'_>) -> Self {
        Self { began: search.residue.effort(), dead_ends: dead_ends(search), ..Self::default() }
    }

    /// Backs up if the search is stuck, and says whether it has. It must have found no solution.
    pub fn consider(&mut self, search: &mut Search<'_>, goal: &mut impl Goal) -> bool {
        let (tuning, effort) = (&search.residue.plan.tuning, search.residue.effort());
        if dead_ends(search) < self.dead_ends + tuning.trial_nodes
            || !tuning.allows(Technique::Retreats)
        {
            return false;
        }
        let distance = (tuning.retreat * self.distances.next()) as usize;
        let is_early = effort <= *self.last_effort.get_or_insert(2 * effort - self.began);
        let depth = search.frames().len().saturating_sub(distance);
        // What has been given to another thread cannot be searched again.
        if !is_early || depth <= distance || search.frames()[depth..].iter().any(|it| !it.is_whole)
        {
            return false;
        }
        search.retry_from(depth, goal);
        search.brancher.shuffle();
        search.residue.note_run(Technique::Retreats, effort);
        self.dead_ends = dead_ends(search);
        true
    }
}
