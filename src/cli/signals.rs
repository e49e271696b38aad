//! Which signals stop a run.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::ffi::c_int;

/// The same number on every Unix. Windows has no such signal.
pub const SIGHUP: c_int = 1;

/// Whoever starts a process with SIGINT or SIGHUP ignored, as `nohup` does, wants it to go on.
pub fn to_catch() -> impl Iterator<Item = c_int> {
    let ignored = ignored_signals();
    let is_heeded = |signal: c_int| ignored.map(|set| set >> (signal - 1) & 1 == 0);
    // Where the system does not tell, catching SIGHUP would defeat `nohup`.
    let hangup = is_heeded(SIGHUP).unwrap_or(false).then_some(SIGHUP);
    let interrupt = is_heeded(SIGINT).unwrap_or(true).then_some(SIGINT);
    [hangup, interrupt, Some(SIGTERM)].into_iter().flatten()
}

/// Bit N − 1 stands for signal N. Only Linux tells this to safe code.
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let set = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(set.trim(), 16).ok()
}
