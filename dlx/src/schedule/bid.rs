//! What a method asks of the scheduler.

#[derive(Clone, Copy, Debug)]
pub(super) enum Bid {
    /// The method does not apply, or not now.
    None,
    /// It is a *helper*: it may find something that shortens the other methods' work.
    Help {
        /// A shorter turn than this would be of no use to it.
        least_effort: u64,
        share: Share,
    },
    /// It is *complete*: given time, it answers the question by itself.
    Complete {
        /// Its estimate of the effort that it has left, which may be infinite.
        effort_left: f64,
        /// How many times its effort so far it is assumed to have left, at most. This decides which
        /// method leads when none has an end in sight, and the lowest is the most trusted.
        prior: f64,
        /// Whether more threads would make it quicker.
        is_parallel: bool,
    },
}

impl Bid {
    pub fn help(least_effort: u64, share: Share) -> Self {
        Self::Help { least_effort, share }
    }

    /// The bid of a complete method before its first turn.
    pub fn unbegun(prior: f64) -> Self {
        Self::Complete { effort_left: f64::INFINITY, prior, is_parallel: true }
    }

    pub fn is_complete(self) -> bool {
        matches!(self, Self::Complete { .. })
    }
}

/// The part of a run's effort that a helper may take. It gets `least` when the end of the run is in
/// sight, and more the further off that seems, up to `most`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub least: f64,
    pub most: f64,
}

impl Share {
    /// For a helper that seldom gains on this kind of question.
    pub const TINY: Self = Self::up_to(0.04);
    /// For one that gains now and then.
    pub const SMALL: Self = Self::up_to(0.125);
    /// For one that often gains, or may end the run at a stroke.
    pub const MEDIUM: Self = Self::up_to(0.2);
    /// For one that is often the best method there is.
    pub const LARGE: Self = Self::up_to(1.0 / 3.0);
    /// For work that is worth most at the start of a run, so it does not wait for a stall.
    pub const URGENT: Self = Self { least: 0.5, most: 2.0 / 3.0 };

    const fn up_to(most: f64) -> Self {
        Self { least: 0.0, most }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { least: factor * self.least, most: factor * self.most }
    }
}
