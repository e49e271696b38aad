//! The shared flags put to work: threads, the deadline and statistics of one run.

use super::flags::SearchFlags;
use super::input;
use super::stop::Stop;
use crate::format::text::{InputError, Lines};
use std::num::NonZero;
use std::path::Path;
use std::time::Instant;

/// What a command uses when `--threads` is not given.
#[derive(Clone, Copy)]
pub enum DefaultThreads {
    One,
    AllCores,
}

/// One run of a searching command. Start it first: the time limit counts from here.
#[derive(Clone, Copy)]
pub struct Run {
    pub threads: usize,
    pub started: Instant,
    pub deadline: Option<Instant>,
}

impl Run {
    pub fn start(flags: &SearchFlags, default: DefaultThreads) -> Self {
        let started = Instant::now();
        let threads = flags.threads.unwrap_or_else(|| match default {
            DefaultThreads::One => 1,
            DefaultThreads::AllCores => {
                std::thread::available_parallelism().map_or(1, NonZero::get)
            }
        });
        let deadline = flags.time_limit.and_then(|limit| started.checked_add(limit));
        Self { threads, started, deadline }
    }

    /// The lines of `file`; none or `-` is standard input.
    pub fn open(&self, file: Option<&Path>) -> Result<Lines, InputError> {
        input::open(file, self.deadline)
    }

    /// Fails once a signal has come or the time is up.
    pub fn check(&self) -> Result<(), Stop> {
        Stop::due(self.deadline).map_or(Ok(()), Err)
    }
}
