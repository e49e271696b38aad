//! How long a search has yet to go, from how much of its work it has lately got through.
//!
//! The share that is done would mislead: a few ways near the root often die at once, and the search
//! then stays for ever in the next.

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
