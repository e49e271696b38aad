//! Hang-ups, locks, links and records: the ways in which a long run could lose its work.
#![cfg(unix)]

use crate::support::{Ran, dlx, feed_past_start, queens, send};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

const QUEENS: &str = "tests/data/cover/queens-8.dlx";

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_saves_the_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    crate::support::heed_signals();
    let mut child = dlx("count --threads 1 --checkpoint").arg(&file).spawn();
    child.stdin.take().unwrap().write_all(queens(30, false).as_bytes()).unwrap();
    while !folder.path().join("saved.lock").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    send("HUP", &child);
    Ran::wait_for(child).code(129).stdout("").stderr_has(&["saved to", "SIGHUP"]);
    assert!(fs::read_to_string(file).unwrap().starts_with("dlx-checkpoint"));
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_signals_stay_ignored() {
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' HUP INT; exec \"$0\" count", env!("CARGO_BIN_EXE_dlx")]);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = shell.spawn().unwrap();
    let input = feed_past_start(&mut child, &queens(8, false));
    send("HUP", &child);
    send("INT", &child);
    drop(input);
    Ran::wait_for(child).code(0).stdout("92\n").quiet();
}

#[test]
fn a_record_that_cannot_be_written_is_status_2() {
    // Another test's child may hold a pipe open for a moment, but cannot undo a shutdown.
    let closed = || {
        let (end, _) = std::os::unix::net::UnixStream::pair().unwrap();
        end.shutdown(std::net::Shutdown::Write).unwrap();
        std::os::fd::OwnedFd::from(end)
    };
    for args in ["count --shard 1/2", "best --shard 1/2"] {
        let mut shard = dlx(args).arg(QUEENS);
        shard.command.stdout(closed());
        shard.run().code(2).stderr_has(&["cannot write the shard's record"]);
    }
    let mut shard = dlx("solve --all --shard 1/2").arg(QUEENS);
    shard.command.stderr(closed());
    shard.run().code(2);
}

#[test]
fn a_dangling_link_is_followed_and_a_circle_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("far")).unwrap();
    for (link, target) in [("first", "far/second"), ("far/second", "saved"), ("ring", "ring")] {
        symlink(target, at(link)).unwrap();
    }
    let count = |name| dlx("count --checkpoint").arg(at(name)).arg(QUEENS).run();
    count("first").code(0).stdout("92\n");
    assert!(at("first").is_symlink() && at("far/second").is_symlink());
    assert!(at("far/saved").is_file() && at("far/saved.lock").is_file());
    count("ring").code(2).stderr_has(&["circle"]);
}

#[test]
fn the_remedy_for_a_stale_lock_works() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let lock = folder.path().join("saved.lock");
    let stale = File::create(&lock).unwrap();
    stale.lock().unwrap();
    let count = || dlx("count --checkpoint").arg(&file).arg(QUEENS).run();
    count().code(2).stderr_has(&["NFS", &format!("delete {}", lock.display())]);
    fs::remove_file(lock).unwrap();
    count().code(0).stdout("92\n");
}
