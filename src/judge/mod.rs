//! The files of the two judge problems, and the judging of someone's output for them.

pub mod egyptian;
mod integers;
pub mod pairs;
mod submission;
mod words;

pub use submission::{Rejection, Spacing, Submission, Tokens};

use integers::{Integer, Integers};
