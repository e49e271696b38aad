//! `--memory` holds for the whole process.

use crate::support::{Dlx, dlx, queens, queens_in_pieces};
use std::io::{BufWriter, Read, Write};
use std::process::Stdio;
use wait4::Wait4;

/// Runs a command on this problem, and gives its status, its messages and its peak in MiB.
fn measured(args: &str, problem: &str) -> (Option<i32>, String, u64) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("problem.dlx"), problem).unwrap();
    let mut command = dlx(args).arg(folder.path().join("problem.dlx"));
    command.command.current_dir(folder.path()).stdout(Stdio::null());
    let mut child = command.spawn();
    let mut messages = String::new();
    child.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
    let ended = child.wait4().unwrap();
    (ended.status.code(), messages, ended.rusage.maxrss >> 20)
}

fn under_ulimit(limit: &str, args: &str) -> Dlx {
    let mut limited = dlx("");
    limited.command = std::process::Command::new("sh");
    let script = format!("ulimit {limit} && exec \"$0\" {args}");
    limited.command.args(["-c", &script, env!("CARGO_BIN_EXE_dlx")]);
    limited.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    limited
}

#[test]
fn fewer_threads_run_where_all_would_not_fit() {
    let (code, messages, peak) =
        measured("count --threads 16 --memory 80M --time-limit 4", &queens(500, false));
    assert_eq!(code, Some(3), "{messages}");
    assert!(peak <= 80, "{peak} MiB");
}

#[test]
fn a_job_that_cannot_fit_is_refused() {
    let (code, messages, _) = measured("count --memory 16M", &queens(500, false));
    assert!(
        code == Some(2) && messages.contains("the memory limit leaves too little"),
        "{messages}"
    );

    let items: String = (0..10_000).map(|item| format!("p{item} ")).collect();
    let options: String =
        (0..20_000).map(|option| format!("\np{} |{}", option / 2, option % 7)).collect();
    let (code, messages, peak) = measured("best --top 100000 --memory 64M", &(items + &options));
    assert!(
        code == Some(2) && messages.contains("the memory limit leaves too little"),
        "{messages}"
    );
    assert!(peak <= 64, "{peak} MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_addresses_holds_too() {
    // Every set of these options has a cost of its own, and the record of a choice of half is huge.
    let costs: String = (0..40).map(|bit| format!("\na |{}", 1u64 << bit)).collect();
    for (args, problem, code) in [
        ("count --by-cost", format!("0:40|a{costs}"), 2),
        ("sample", "750|a".to_owned() + &"\na".repeat(1500), 2),
        ("count --threads 64", queens(11, false), 0),
    ] {
        for limit in ["-v", "-d"] {
            let ran =
                under_ulimit(&format!("{limit} 100000"), args).stdin(&problem).run().code(code);
            assert_eq!(ran.stderr.contains("MiB more"), code == 2, "{ran:?}");
        }
    }
}

#[test]
fn a_problem_that_is_too_large_to_read_is_refused() {
    // Linux counts this process's peak towards that of each child, which other tests measure. So
    // the large problem goes straight to a file.
    let mut file = BufWriter::new(tempfile::NamedTempFile::new().unwrap());
    queens_in_pieces(1000, false).for_each(|piece| file.write_all(piece.as_bytes()).unwrap());
    file.flush().unwrap();
    let ran =
        under_ulimit("-d 30000", &format!("count < '{}'", file.get_ref().path().display())).run();
    ran.code(2).stderr_has(&["memory"]);
}

#[test]
fn too_many_ties_are_refused_within_the_limit() {
    let items: String = (0..60).map(|item| format!("p{item} ")).collect();
    let options: String = (0..120).map(|option| format!("\np{}", option / 2)).collect();
    let (code, messages, peak) = measured("best --all --memory 64M", &(items + &options));
    assert!(code == Some(2) && messages.contains("memory") && peak <= 64, "{peak} MiB: {messages}");
}

#[test]
fn the_shards_of_a_long_column_fit() {
    let (code, messages, peak) =
        measured("count --shard 1/2 --memory 64M", &("2|a".to_owned() + &"\na".repeat(16_000)));
    assert!(code == Some(0) && peak <= 64, "{peak} MiB: {messages}");
}

#[test]
fn a_stopped_search_for_the_best_gives_its_bound() {
    let ran = dlx("best --time-limit 2").stdin(queens(60, true)).run();
    ran.code(3).stderr_has(&["only the best so far; lower bound ", ", gap "]);
}
