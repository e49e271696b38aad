//! How long a search has yet to go, from how much of its tree it has lately got through.
//!
//! The share that is done would mislead: a few ways near the root often die at once, and the search
//! then stays for ever in the next.

/// A search's effort, and the estimated share of its tree that it had done by then.
type Sample = (u64, f64);

#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    /// Two samples, of which the later is replaced whenever the effort has doubled.
    earlier: Sample,
    later: Sample,
}

impl Pace {
    /// Starts on a tree when the effort is this.
    pub fn starting_at(effort: u64) -> Self {
        Self { earlier: (effort, 0.0), later: (effort, 0.0) }
    }

    /// The effort that is left at the recent pace, which may be infinite.
    pub fn effort_left(&mut self, effort: u64, share_done: f64) -> f64 {
        if effort - self.later.0 >= 2 * (self.later.0 - self.earlier.0) {
            (self.earlier, self.later) = (self.later, (effort, share_done));
        }
        let gain = (share_done - self.earlier.1).max(f64::MIN_POSITIVE);
        (effort - self.earlier.0) as f64 * (1.0 - share_done) / gain
    }
}
