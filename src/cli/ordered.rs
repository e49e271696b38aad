//! [`batch`] for jobs whose results go to the output.

use super::error::Error;
use super::stop;
use dlx_puzzles::batch;
use std::sync::atomic::Ordering::SeqCst;

pub use batch::burst;

/// As [`batch::map`].
pub fn map<Job, State: Send, Done: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Done + Sync,
    deliver: impl FnMut(Done) -> Result<(), Error> + Send,
) -> (Vec<State>, Result<(), Error>) {
    map_bursts(threads, jobs, |_| false, start, work, deliver)
}

/// As [`batch::map_bursts`]. Once nobody can read the answers, the searches under way are stopped.
pub fn map_bursts<Job, State: Send, Done: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    is_pause: impl Fn(&Job) -> bool + Sync,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Done + Sync,
    mut deliver: impl FnMut(Done) -> Result<(), Error> + Send,
) -> (Vec<State>, Result<(), Error>) {
    batch::map_bursts(threads, jobs, is_pause, start, work, |done| {
        deliver(done).inspect_err(|error| {
            if matches!(error, Error::Output(_)) {
                stop::flag().store(true, SeqCst);
            }
        })
    })
}
