//! Many independent jobs on several threads, with their results in input order.
//!
//! No thread is set apart to read or to write. Each takes a batch of jobs, works it, and hands on
//! whichever results are due, so N threads keep N cores busy and one thread starts no other.
//! Without the feature `parallel`, the caller's thread does all the work.
//!
//! ```
//! use dlx_puzzles::sudoku::{Grid, Shape, Solver};
//!
//! let shape = Shape::of_size(4).unwrap();
//! let puzzles = [Grid::new(shape, [0; 16])?, Grid::new(shape, [1; 16])?];
//! let mut counts = Vec::new();
//! let (_solvers, ended) = dlx_puzzles::batch::map(
//!     2,
//!     puzzles.iter(),
//!     || Solver::new(shape),
//!     |solver, puzzle| solver.count_up_to(puzzle, 1000),
//!     |count| count.map(|count| counts.push(count)),
//! );
//! ended?;
//! assert_eq!(counts, [288, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use web_time::{Duration, Instant};

/// A batch this long makes the locks negligible, and still lets the threads end together.
const BATCH_TIME: Duration = Duration::from_millis(1);
const LARGEST_BATCH: usize = 256;
/// How many results may wait behind a slow job. This is what keeps memory flat.
const BACKLOG: usize = 1 << 15;

/// Gives each job to `work` on one of `threads` threads, and each result to `deliver` in the
/// order of the jobs. Each thread that gets work has a state from `start`. They are
/// returned, after an error too.
///
/// The first error of `deliver` ends the run, and nothing is delivered after it.
pub fn map<Job, State: Send, Done: Send, Error: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Done + Sync,
    deliver: impl FnMut(Done) -> Result<(), Error> + Send,
) -> (Vec<State>, Result<(), Error>) {
    map_bursts(threads, jobs, |_| false, start, work, deliver)
}

/// Up to `most` jobs, but none after a pause: asking for the next could block.
pub fn burst<Job>(
    jobs: &mut impl Iterator<Item = Job>,
    most: usize,
    is_pause: impl Fn(&Job) -> bool,
) -> impl Iterator<Item = Job> {
    let mut paused = false;
    let next = move || {
        let job = if paused { None } else { jobs.next() }?;
        paused = is_pause(&job);
        Some(job)
    };
    std::iter::from_fn(next).take(most)
}

/// The same as [`map`], where all jobs up to a pause are delivered without waiting for later ones.
pub fn map_bursts<Job, State: Send, Done: Send, Error: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    is_pause: impl Fn(&Job) -> bool + Sync,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Done + Sync,
    deliver: impl FnMut(Done) -> Result<(), Error> + Send,
) -> (Vec<State>, Result<(), Error>) {
    let threads = if cfg!(feature = "parallel") { threads } else { 1 };
    let source = Mutex::new((jobs.fuse(), 0));
    let sink = Sink::new(deliver);
    let worker = || {
        let _guard = HaltOnPanic(&sink);
        let mut state = None;
        let mut batch = Vec::new();
        let mut batch_size = 1;
        loop {
            let position = {
                let (jobs, taken) = &mut *lock(&source);
                batch.extend(burst(jobs, batch_size, &is_pause));
                std::mem::replace(taken, *taken + batch.len() as u64)
            };
            if batch.is_empty() {
                return state;
            }
            let current = state.get_or_insert_with(&start);
            let began = Instant::now();
            let results = batch.drain(..).map(|job| work(current, job)).collect();
            batch_size = next_batch_size(batch_size, began.elapsed());
            if !sink.accept(position, results) {
                return state;
            }
        }
    };
    let states = thread::scope(|scope| {
        // If the system refuses a thread, those that started do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        let own = worker();
        let theirs = helpers.into_iter().map(|helper| helper.join());
        let theirs = theirs.map(|state| state.unwrap_or_else(|why| std::panic::resume_unwind(why)));
        theirs.chain([own]).flatten().collect()
    });
    (states, lock(&sink.queue).failure.take().map_or(Ok(()), Err))
}

/// A panic is passed on by the thread that had it, so the others can ignore the poison.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn next_batch_size(size: usize, took: Duration) -> usize {
    let fitting = BATCH_TIME.div_duration_f64(took) * size as f64;
    (fitting as usize).clamp(1, LARGEST_BATCH.min(2 * size))
}

struct Sink<Done, Deliver, Error> {
    queue: Mutex<Queue<Done, Deliver, Error>>,
    room: Condvar,
}

struct Queue<Done, Deliver, Error> {
    deliver: Deliver,
    delivered: u64,
    /// Batches that came early, by the position of their first job.
    early: BTreeMap<u64, Vec<Done>>,
    backlog: usize,
    halted: bool,
    failure: Option<Error>,
}

impl<Done, Error, Deliver: FnMut(Done) -> Result<(), Error>> Sink<Done, Deliver, Error> {
    fn new(deliver: Deliver) -> Self {
        let early = BTreeMap::new();
        let queue =
            Queue { deliver, delivered: 0, early, backlog: 0, halted: false, failure: None };
        Self { queue: Mutex::new(queue), room: Condvar::new() }
    }

    /// Delivers what is due, and waits while the backlog is full. Says whether to go on.
    fn accept(&self, position: u64, results: Vec<Done>) -> bool {
        let mut queue = lock(&self.queue);
        queue.backlog += results.len();
        queue.early.insert(position, results);
        if let Err(error) = queue.deliver_due() {
            queue.halted = true;
            queue.failure = Some(error);
        }
        self.room.notify_all();
        let queue = self.room.wait_while(queue, |queue| queue.backlog > BACKLOG && !queue.halted);
        queue.is_ok_and(|queue| !queue.halted)
    }
}

impl<Done, Error, Deliver: FnMut(Done) -> Result<(), Error>> Queue<Done, Deliver, Error> {
    fn deliver_due(&mut self) -> Result<(), Error> {
        while let Some(results) = self.early.remove(&self.delivered).filter(|_| !self.halted) {
            self.backlog -= results.len();
            self.delivered += results.len() as u64;
            results.into_iter().try_for_each(&mut self.deliver)?;
        }
        Ok(())
    }
}

/// Keeps the others from waiting for ever on the batch of a thread that has panicked.
struct HaltOnPanic<'s, Done, Deliver, Error>(&'s Sink<Done, Deliver, Error>);

impl<Done, Deliver, Error> Drop for HaltOnPanic<'_, Done, Deliver, Error> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.0.queue).halted = true;
            self.0.room.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_is_worked_once_and_delivered_in_order() {
        for threads in [1, 2, 5] {
            let mut delivered = Vec::new();
            let work = |worked: &mut usize, job: usize| {
                *worked += 1;
                if job.is_multiple_of(100) {
                    thread::yield_now();
                }
                2 * job
            };
            let deliver = |result| {
                delivered.push(result);
                Ok::<(), ()>(())
            };
            let (worked, ended) = map(threads, 0..5000, || 0, work, deliver);
            ended.unwrap();
            assert!(delivered.into_iter().eq((0..10_000).step_by(2)));
            assert_eq!(worked.iter().sum::<usize>(), 5000);
        }
    }

    #[test]
    fn one_thread_is_the_callers() {
        let (states, _) = map(1, 0..100, || thread::current().id(), |_, _| (), Ok::<(), ()>);
        assert_eq!(states, [thread::current().id()]);
    }

    #[test]
    #[cfg(feature = "parallel")]
    fn a_slow_job_bounds_the_reading_and_an_error_ends_it() {
        use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
        let read = AtomicUsize::new(0);
        let endless = std::iter::repeat_with(|| read.fetch_add(1, SeqCst));
        let work = |(): &mut (), job| {
            while job == 0 && read.load(SeqCst) <= BACKLOG {
                thread::sleep(Duration::from_millis(20));
            }
        };
        let mut deliveries = 0;
        let deliver = |()| {
            deliveries += 1;
            Err("enough")
        };
        assert_eq!(map(3, endless, || (), work, deliver).1, Err("enough"));
        assert_eq!(deliveries, 1);
        assert!(read.load(SeqCst) <= BACKLOG + 3 * LARGEST_BATCH);
    }
}
