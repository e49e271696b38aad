//! What an estimate tells its caller.

use num_bigint::BigUint;
use std::fmt;

/// What a count would find and take, on one thread.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: Approximation,
    /// The nodes that the count visits.
    pub nodes: Approximation,
    /// The time that it takes on this machine.
    pub seconds: Approximation,
    /// The number of random samples of the search. 0 in a finished estimate means that the count
    /// itself ended, and the figures are exact.
    pub samples: u64,
    /// The number of solutions with all its digits, if the count itself ended.
    pub count: Option<BigUint>,
}

/// One figure of an [`Estimate`]. Its numbers are infinite if they are beyond `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The estimate, or NaN if it is [`unknown`](Self::unknown).
    pub mean: f64,
    /// The standard error of the samples, or NaN likewise.
    pub standard_error: f64,
    /// What the count had reached when it was broken off.
    pub at_least: f64,
    /// Why the estimate cannot tell, if it cannot.
    pub unknown: Option<Unknown>,
}

/// Why an estimate cannot tell a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unknown {
    /// The count is a dynamic programme, which may end far sooner than the search of its tree.
    DynamicProgramme,
    /// The samples are too few, or disagree too much with each other or with the count so far.
    Scattered,
    /// No sample met a solution. There may still be rare ones.
    NoSolutionSampled,
}

impl fmt::Display for Unknown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::DynamicProgramme => "the count is a dynamic programme, which samples cannot size",
            Self::Scattered => "the samples are too few or disagree too much",
            Self::NoSolutionSampled => "no sample met a solution",
        })
    }
}

impl Approximation {
    pub(super) fn exactly(mean: f64) -> Self {
        Self { mean, standard_error: 0.0, at_least: mean, unknown: None }
    }

    pub(super) fn untold(at_least: f64, reason: Unknown) -> Self {
        Self { mean: f64::NAN, standard_error: f64::NAN, at_least, unknown: Some(reason) }
    }
}
