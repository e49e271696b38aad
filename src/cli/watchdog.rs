//! Ending a run on time and within its memory, even if its search never returns.
//!
//! A search looks at its limits by itself, and nearly always ends first. The watchdog is for a
//! step that is too long or too large: it gives out what has been found, and ends the process.

use super::error::Error;
use super::lock::lock;
use super::memory;
use super::stop::{self, Stop};
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

/// How long a search has to end by itself after a stop.
const GRACE: Duration = Duration::from_millis(750);
/// The same with a checkpoint, where a cutoff loses the search since the last save.
const GRACE_TO_SAVE: Duration = Duration::from_secs(5);
/// How often the memory is measured. A thread fills a few megabytes in this time.
const MEMORY_POLL: Duration = Duration::from_millis(3);
/// The blocks that are set aside, so that the rescues can run when the system gives no more.
const RESERVE_BLOCKS: usize = 8;
const BLOCK_BYTES: usize = 1 << 20;
/// How long a thread that was refused memory waits for the rescues.
const RESCUE_TIME: Duration = Duration::from_secs(5);

type Rescue = Box<dyn FnOnce() + Send>;

/// The number of live guards. The watchdog holds this lock while it ends the process, so that no
/// answer is begun meanwhile.
static GUARDS: Mutex<usize> = Mutex::new(0);
static RESCUES: Mutex<Vec<Rescue>> = Mutex::new(Vec::new());
static RESERVE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());
static HAS_RESERVE: AtomicBool = AtomicBool::new(false);
static IS_REFUSED_MEMORY: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Whether this thread is giving out results, and so may draw on the reserve.
    static MAY_USE_RESERVE: Cell<bool> = const { Cell::new(false) };
}

/// While one lives, the watchdog may end the process. So none may live while an answer is printed.
#[must_use = "the watchdog rests when this is dropped"]
pub struct Guard(());

impl Guard {
    pub fn new() -> Self {
        *lock(&GUARDS) += 1;
        Self(())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        *lock(&GUARDS) -= 1;
    }
}

/// Starts the watchdog. It holds the process to `most_resident` bytes, if that is given.
pub fn start(deadline: Option<Instant>, most_resident: Option<usize>) {
    if memory::free_addresses().is_some() {
        *lock(&RESERVE) = (0..RESERVE_BLOCKS).map(|_| Vec::with_capacity(BLOCK_BYTES)).collect();
        HAS_RESERVE.store(true, SeqCst);
    }
    // If the system refuses a thread, the search's own limits still hold.
    thread::Builder::new().spawn(move || watch(deadline, most_resident)).ok();
}

/// Has `rescue` run if the search is cut off or fails. The latest runs first.
pub fn on_cutoff(rescue: impl FnOnce() + Send + 'static) {
    lock(&RESCUES).push(Box::new(rescue));
}

/// Gives out what the search has found, since it will not do so itself.
pub fn rescue() {
    let rescues = std::mem::take(&mut *lock(&RESCUES));
    rescues.into_iter().rev().for_each(|rescue| rescue());
}

/// Does `work` where the watchdog cannot cut it off, as is needed for printing and saving.
pub fn hold_off<T>(work: impl FnOnce() -> T) -> T {
    let _guards = lock(&GUARDS);
    MAY_USE_RESERVE.set(true);
    let result = work();
    MAY_USE_RESERVE.set(false);
    result
}

/// For the allocator, when the system has refused it memory. It returns true if the allocator should
/// try again. Under `ulimit` it otherwise ends the run with what that has found.
pub fn memory_is_refused() -> bool {
    if !HAS_RESERVE.load(SeqCst) {
        return false;
    }
    IS_REFUSED_MEMORY.store(true, SeqCst);
    if !MAY_USE_RESERVE.get() {
        // This thread may hold any lock, so the rescues are left to the watchdog.
        thread::sleep(RESCUE_TIME);
    } else if lock(&RESERVE).pop().is_some() {
        return true;
    }
    let _ = std::io::Write::write_all(&mut std::io::stderr(), b"dlx: error: out of memory\n");
    signal_hook::low_level::exit(2);
}

fn watch(deadline: Option<Instant>, most_resident: Option<usize>) {
    let is_short = most_resident.is_some() || HAS_RESERVE.load(SeqCst);
    let mut due_since = None;
    MAY_USE_RESERVE.set(true);
    loop {
        thread::sleep(if is_short { MEMORY_POLL } else { stop::POLL });
        if IS_REFUSED_MEMORY.load(SeqCst) {
            end(&Error::message("the system's limit on memory leaves too little"), true);
        }
        if most_resident.is_some_and(|most| memory::resident() > most) {
            end(&Error::message("the memory limit leaves too little for this problem"), false);
        }
        let Some(stop) = Stop::due(deadline) else { continue };
        let grace = if stop::has_work_to_save() { GRACE_TO_SAVE } else { GRACE };
        if due_since.get_or_insert_with(Instant::now).elapsed() >= grace {
            end(&stop.into(), false);
        }
    }
}

/// Ends the process if a guard lives, or else if `is_final`.
fn end(error: &Error, is_final: bool) {
    let guards = lock(&GUARDS);
    if *guards > 0 {
        // The search's threads should take no more memory while the rescues run.
        stop::pause_flag().store(true, SeqCst);
        rescue();
    } else if !is_final {
        return;
    }
    signal_hook::low_level::exit(error.report().into());
}
