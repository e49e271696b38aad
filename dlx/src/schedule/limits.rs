//! The limits on a search, and its reports of progress.

use crate::outcome::{Gap, Progress, SearchError};
use crate::problem::OptionId;
use crate::search::{Goal, Pause, Search};
use bumpalo::Bump;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use web_time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// Shared by all threads of a search.
#[derive(Default)]
pub(crate) struct Limits {
    pub stop_flag: Option<Arc<AtomicBool>>,
    pub deadline: Option<Instant>,
    pub nodes_left: Option<AtomicU64>,
    pub gap: Option<Gap>,
}

impl Limits {
    /// How many nodes the search may still visit; 0 if the stop flag is up.
    pub fn allowance(&self) -> u64 {
        if self.is_flag_up() {
            return 0;
        }
        self.nodes_left.as_ref().map_or(u64::MAX, |left| left.load(Relaxed))
    }

    fn spend(&self, nodes: u64) {
        if let Some(left) = &self.nodes_left {
            let _ = left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(nodes)));
        }
    }

    fn is_flag_up(&self) -> bool {
        self.stop_flag.as_ref().is_some_and(|flag| flag.load(Relaxed))
    }

    /// Whether the flag or the clock says to stop. These hold for work that has no nodes too.
    pub fn is_interrupted(&self) -> bool {
        self.is_flag_up() || is_past(self.deadline)
    }

    /// Runs one slice of a search, of at most so many nodes, and counts them against the limit.
    #[inline]
    pub fn run_slice<'a>(
        &self,
        arena: &'a Bump,
        search: &mut Search<'a>,
        goal: &mut impl Goal,
        most_nodes: u64,
    ) -> Result<Pause, SearchError> {
        let before = search.nodes;
        let pause = search.run(arena, goal, self.allowance().min(most_nodes))?;
        self.spend(search.nodes - before);
        Ok(pause)
    }

    pub fn are_reached(&self) -> bool {
        self.allowance() == 0 || is_past(self.deadline)
    }
}

pub(crate) fn is_past(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}

type Callback = Box<dyn FnMut(&Progress) + Send>;

/// Takes each solution of a search for the best that is cheaper than all before it.
pub(crate) type Listener = Box<dyn FnMut(&[OptionId]) + Send>;

#[derive(Default)]
pub(crate) struct Reporter {
    callback: Option<Callback>,
    /// When the next report is due, if anyone is listening.
    pub due: Option<Instant>,
}

impl Reporter {
    pub fn new(callback: Callback) -> Self {
        Self { callback: Some(callback), due: Some(Instant::now() + REPORT_INTERVAL) }
    }

    pub fn is_due(&self) -> bool {
        is_past(self.due)
    }

    pub fn report(&mut self, progress: &Progress) {
        if let Some(callback) = &mut self.callback {
            callback(progress);
            self.due = Some(Instant::now() + REPORT_INTERVAL);
        }
    }
}
