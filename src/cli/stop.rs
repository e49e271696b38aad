//! Signals and the time limit.

use super::signals::{self, SIGHUP};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

/// How often a wait looks for a signal.
pub const POLL: Duration = Duration::from_millis(50);
/// How long a signalled run has to end, by itself or through the watchdog.
const GRACE: Duration = Duration::from_secs(2);

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static PAUSE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);

/// Why a run ended before its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("stopped at the time limit")]
    TimeLimit,
    #[error("stopped by Ctrl-C")]
    Interrupt,
    #[error("stopped by SIGTERM")]
    Terminate,
    #[error("stopped by SIGHUP")]
    Hangup,
}

impl Stop {
    /// Why the run must stop now, if it must.
    pub fn due(deadline: Option<Instant>) -> Option<Self> {
        let late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        (FLAG.load(SeqCst) || late()).then(Self::cause)
    }

    /// Why a search said that it was stopped: a signal, or else the time limit.
    pub fn cause() -> Self {
        match SIGNAL.load(SeqCst) as i32 {
            SIGINT => Self::Interrupt,
            SIGTERM => Self::Terminate,
            SIGHUP => Self::Hangup,
            _ => Self::TimeLimit,
        }
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Self::TimeLimit => 3,
            Self::Hangup => 129,
            Self::Interrupt => 130,
            Self::Terminate => 143,
        }
    }
}

/// The flag that a signal sets.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&FLAG)
}

/// A flag that a signal sets after [`flag`], and that a command may set too, to pause its search.
/// So lower it first, and only then ask whether a stop is [due](Stop::due).
pub fn pause_flag() -> Arc<AtomicBool> {
    Arc::clone(&PAUSE)
}

/// While this is set, the process has a checkpoint to write before it ends.
pub fn set_work_to_save(unsaved: bool) {
    WORK_TO_SAVE.store(unsaved, SeqCst);
}

pub fn has_work_to_save() -> bool {
    WORK_TO_SAVE.load(SeqCst)
}

pub fn catch_signals() -> io::Result<()> {
    for signal in signals::to_catch() {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
        signal_hook::flag::register(signal, flag())?;
        signal_hook::flag::register(signal, pause_flag())?;
    }
    thread::Builder::new().spawn(end_a_stuck_run).map(drop)
}

/// A run that is blocked, say on a full pipe, cannot look at the flag.
fn end_a_stuck_run() {
    while !FLAG.load(SeqCst) || WORK_TO_SAVE.load(SeqCst) {
        thread::sleep(2 * POLL);
    }
    thread::sleep(GRACE);
    signal_hook::low_level::exit(Stop::cause().exit_status().into());
}
