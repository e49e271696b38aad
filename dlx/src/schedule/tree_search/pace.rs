//! How long a search has yet to go, judged by how much of its work it has lately got through.
//!
//! The share of the tree that is done would mislead: a few branches near the root often die at once,
//! and the search then stays for ever in the next.

/// How a tree search is getting on.
#[derive(Clone, Copy)]
pub(in crate::schedule) struct Standing {
    /// Its effort since it last started.
    pub effort: u64,
    /// An estimate, which may be infinite.
    pub effort_left: f64,
    /// How many times as long it would have taken without the memo.
    pub memo_gain: f64,
}

impl Default for Standing {
    fn default() -> Self {
        Self { effort: 0, effort_left: f64::INFINITY, memo_gain: 1.0 }
    }
}

impl Standing {
    /// Whether it seems to have at least so many times its effort left.
    pub fn has_left(&self, times: f64) -> bool {
        self.effort_left >= times * self.effort as f64
    }
}

#[derive(Clone, Copy, Default)]
struct Sample {
    effort: u64,
    done: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    /// Two samples, of which the later is replaced whenever the effort has doubled.
    earlier: Sample,
    later: Sample,
}

impl Pace {
    pub fn starting_at(effort: u64, done: f64) -> Self {
        let sample = Sample { effort, done };
        Self { earlier: sample, later: sample }
    }

    /// The effort that it takes from `done` to `goal` at the recent pace, which may be infinite.
    pub fn effort_left(&mut self, effort: u64, done: f64, goal: f64) -> f64 {
        if effort - self.later.effort >= 2 * (self.later.effort - self.earlier.effort) {
            self.earlier = self.later;
            self.later = Sample { effort, done };
        }
        match done - self.earlier.done {
            gain if gain > 0.0 => {
                (effort - self.earlier.effort) as f64 * (goal - done).max(0.0) / gain
            }
            _ => f64::INFINITY,
        }
    }
}
