//! Ending the process when a stop comes during work that cannot look for one.

use crate::cli::output;
use crate::cli::stop::{POLL, Stop};
use crate::lock::lock;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// How long the work has to end by itself, with whatever it can report.
const GRACE: Duration = Duration::from_millis(250);

/// While it lives, a stop ends the process. So drop it before anything is printed.
pub struct Cutoff {
    armed: Arc<Mutex<bool>>,
}

impl Cutoff {
    /// `report` stands in for the statistics that the run then has no chance to print.
    pub fn arm(deadline: Option<Instant>, report: impl Fn() + Send + 'static) -> Self {
        let armed = Arc::new(Mutex::new(true));
        let still_armed = Arc::clone(&armed);
        let watch = move || {
            while *lock(&still_armed) {
                let Some(stop) = Stop::due(deadline) else {
                    thread::sleep(POLL);
                    continue;
                };
                thread::sleep(GRACE);
                // The lock is held to the end, so that no answer is begun meanwhile.
                let armed = lock(&still_armed);
                if *armed {
                    report();
                    output::note(stop);
                    signal_hook::low_level::exit(stop.exit_status().into());
                }
            }
        };
        // If the system refuses a thread, the stop only comes later.
        thread::Builder::new().spawn(watch).ok();
        Self { armed }
    }
}

impl Drop for Cutoff {
    fn drop(&mut self) {
        *lock(&self.armed) = false;
    }
}
