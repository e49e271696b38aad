//! One run of a program: its wall time, its peak memory and what it printed.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Usage {
    pub time: Duration,
    pub peak_bytes: u64,
}

pub struct Run {
    pub usage: Usage,
    pub status: ExitStatus,
    /// On disk, because Linux counts this program's own peak memory towards each child's.
    pub stdout: BufReader<File>,
    pub stderr: String,
}

/// Runs the command to its end, or kills it at `limit` and gives `None`.
pub fn run(mut command: Command, limit: Duration) -> io::Result<Option<Run>> {
    let mut stdout = tempfile::tempfile()?;
    command.stdout(stdout.try_clone()?).stderr(Stdio::piped());

    let start = Instant::now();
    let mut child = command.spawn()?;
    // The pipe closes when the child ends, which gives a wait with a limit and no polling.
    let mut pipe = child.stderr.take().expect("standard error is piped");
    let (sender, closed) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes)).ok();
    });
    let Ok(stderr) = closed.recv_timeout(limit) else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    let ended = child.wait4()?;
    let usage = Usage { time: start.elapsed(), peak_bytes: ended.rusage.maxrss };

    stdout.rewind()?;
    let stderr = String::from_utf8_lossy(&stderr?).into_owned();
    Ok(Some(Run { usage, status: ended.status, stdout: BufReader::new(stdout), stderr }))
}
