//! A stop gives out the best solution, even if the running method never returns.

use crate::support::{Dlx, dlx, queens};

/// The command, with a method that stalls for ever once there is a solution.
fn stalling(args: &str) -> Dlx {
    let mut command = dlx(args);
    command.command.env("DLX_TUNING", "stalls=true");
    command
}

#[test]
fn a_time_limit_prints_the_best_solution() {
    for threads in [1, 2] {
        let args = format!("best --json --stats --time-limit 2 --threads {threads}");
        let ran = stalling(&args).stdin(queens(30, true)).run();
        let ran = ran.code(3).stderr_has(&["only the best so far", "cut off", "time limit"]);
        let answer: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(answer["options"].as_array().unwrap().len(), 30);
        assert_eq!(answer["proved"], false);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_prints_the_best_solution() {
    use crate::support::{Ran, send};
    use std::io::{BufRead, BufReader, Write};
    let mut child = stalling("best --log --threads 1").spawn();
    child.stdin.take().unwrap().write_all(queens(30, true).as_bytes()).unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    log.find(|line| line.as_ref().unwrap().contains("stall leads")).unwrap().unwrap();
    send("TERM", &child);
    let ran = Ran::wait_for(child).code(143);
    assert!(ran.stdout.contains("(unproved)") && ran.stdout.lines().count() > 30, "{ran:?}");
}

#[test]
fn the_checkpoint_keeps_the_best_solution() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let cost = |command: Dlx| {
        let ran = command.arg(&file).stdin(queens(30, true)).run().code(3);
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["cost"].as_u64().unwrap()
    };
    let printed = cost(stalling("best --json --time-limit 2 --checkpoint"));
    let saved = std::fs::read_to_string(&file).unwrap();
    assert!(saved.starts_with("dlx-checkpoint"));
    assert!(cost(dlx("best --json --time-limit 1 --checkpoint")) <= printed);
}

#[test]
fn the_fullest_packing_is_printed() {
    let puzzle = "board 23x23\npiece X any\n.#.\n###\n.#.\n";
    let ran = stalling("tile --fullest --stats --time-limit 2")
        .stdin(puzzle)
        .run()
        .code(3)
        .stderr_has(&["cut off"]);
    assert!(ran.stdout.lines().count() >= 23, "{ran:?}");
}
