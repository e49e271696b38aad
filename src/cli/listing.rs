//! Printing solutions as a search finds them, on any of its threads.

use super::lock::lock;
use super::output::Output;
use super::progress::Watch;
use dlx::{Outcome, SearchError, Solution};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Instant;

/// Every solution reaches a pipe at once, as long as that takes no more than these flushes and
/// one more for each millisecond. So a rare solution never waits, and a flood is buffered.
const FREE_FLUSHES: u128 = 100;

/// What a search calls with each solution, as [`dlx::Solver::visit`] does.
pub type Visitor<'a, V> = &'a (dyn Fn(&Solution<V>) -> ControlFlow<()> + Sync);

pub struct Listed {
    pub printed: u64,
    /// The search came to its end, or to the limit.
    pub finished: bool,
    /// Whether all that was printed has been written out.
    pub written: io::Result<()>,
}

/// Runs `search`, and gives `print` up to `limit` solutions, each with its position from 0.
pub fn list<V>(
    out: &mut Output,
    mut watch: Watch,
    limit: u64,
    search: impl FnOnce(Visitor<'_, V>) -> Result<Outcome<()>, SearchError>,
    mut print: impl FnMut(&mut Output, u64, &Solution<V>) -> io::Result<()> + Send,
) -> Result<Listed, SearchError> {
    let started = Instant::now();
    let mut flushes = 0;
    let mut printed = 0;
    let mut written = Ok(());
    let take = Mutex::new(|solution: &Solution<V>| {
        // Other threads may bring a few more after the break.
        if printed == limit || written.is_err() {
            return ControlFlow::Break(());
        }
        watch.unguard();
        if out.is_terminal() {
            watch.make_room();
        }
        written = print(out, printed, solution);
        printed += 1;
        if written.is_ok() && flushes < FREE_FLUSHES + started.elapsed().as_millis() {
            written = out.flush();
            flushes += 1;
        }
        match printed < limit && written.is_ok() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    let outcome = search(&|solution| lock(&take)(solution))?;
    let finished = outcome.finished().is_some() || printed == limit;
    Ok(Listed { printed, finished, written: written.and_then(|()| out.flush()) })
}
