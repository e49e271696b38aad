//! The process as a whole: help, signals, the time limit, and output that fails.

use crate::support::{Ran, dlx, queens};
use std::io::{BufRead, BufReader, Write};

/// Far too large to finish.
fn endless() -> String {
    queens(30, false)
}

#[test]
fn the_manual_s_commands_give_what_it_shows() {
    trycmd::TestCases::new().case("*.md").case("docs/*.md");
}

#[test]
fn each_command_has_an_example_a_completion_and_a_place_in_the_manual() {
    let help = dlx("--help").run().code(0).stdout;
    let listing = help.lines().take_while(|line| *line != "Options:");
    let commands: Vec<_> =
        listing.filter_map(|it| it.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(help.contains("Long runs:\n  estimate ") && help.contains("Other:\n  completions "));
    assert!(commands.contains(&"count") && help.contains("Example"), "{help}");
    let scripts = ["bash", "zsh", "fish"].map(|shell| dlx("completions").arg(shell).run().code(0));
    for command in commands {
        let help = dlx(command).arg("--help").run().code(0).stdout;
        let call = format!("dlx {command}");
        let example = help.split_once("Example").map_or("", |(_, example)| example);
        assert!(example.contains(&call), "no example in:\n{help}");
        assert!(scripts.iter().all(|script| script.stdout.contains(command)), "{command}");
        assert!(include_str!("../../docs/commands.md").contains(&call), "{command}");
    }
}

#[test]
fn bad_usage_is_status_2() {
    for (args, named) in [
        ("count --threads 0", "--threads"),
        ("count --time-limit soon", "--time-limit"),
        ("count --time-limit NaN", "--time-limit"),
        ("count --memory lots", "--memory"),
        ("count --shard 0/4", "--shard"),
        ("count --shard 5/4", "--shard"),
        ("count --checkpoint-every 5", "--checkpoint"),
        ("solve --shard 1/2", "--all"),
        ("solve --shard 1/2 --limit 3", "--limit"),
        ("solve --all --limit 3", "--limit"),
        ("best --top 0", "--top"),
        ("best --all --top 2", "--top"),
        ("best --all --checkpoint saved", "--checkpoint"),
        ("best --gap 5", "write 5% or 500%"),
        ("best --gap NaN%", "--gap"),
        ("best --gap 1% --shard 1/2", "--shard"),
        ("best --start -", "cannot share standard input"),
        ("best --start no-such-file tests/data/cover/dinner.dlx", "no-such-file"),
        ("tile --fullest --count", "--count"),
        ("count --checkpoint - tests/data/cover/queens-8.dlx", "must be a file"),
        ("count --emit-cover --json", "--json"),
        ("count --emit-cover --shard 1/2", "--shard"),
        ("count --emit-cover --checkpoint saved", "--checkpoint"),
        ("solve --emit-cover --all", "--all"),
        ("solve --emit-cover --limit 2", "--limit"),
        ("best --emit-cover --top 2", "--top"),
        ("deduce --emit-cover --impossible", "--impossible"),
        ("estimate --emit-cover --seed 2", "--seed"),
        ("sudoku --emit-cover --json", "--json"),
        ("tile --emit-cover --json", "--json"),
        ("count no-such-file", "no-such-file"),
        ("count tests", "tests"),
    ] {
        dlx(args).run().code(2).stdout("").stderr_has(&[named]);
    }
}

#[test]
fn memory_without_its_unit_gets_a_warning() {
    let ran = dlx("count --memory 512 tests/data/cover/queens-8.dlx").run();
    ran.code(0).stdout("92\n").stderr_has(&["--memory is 512 bytes"]);
    let ran = dlx("sudoku --count --memory 512 tests/data/sudoku/empty-4x4.txt").run();
    ran.code(0).stdout("288\n").stderr_has(&["--memory is 512 bytes"]);
}

#[test]
fn a_run_that_ends_early_still_reports_its_statistics() {
    dlx("count --stats --time-limit 0.2").stdin(endless()).run().code(3).stderr_has(&[" nodes, "]);
    dlx("egyptian --stats").stdin("1 x").run().code(2).stderr_has(&[" nodes, "]);
    dlx("pairs --stats").stdin("2 -1 -1 0 0 2 x").run().code(2).stderr_has(&[" nodes, "]);
}

#[test]
fn the_time_limit_prints_no_partial_answer() {
    dlx("count --time-limit 0.2").stdin(endless()).run().code(3).stdout("");
    let best = dlx("best --json --time-limit 0.5").stdin(queens(60, true)).run().code(3);
    assert!(
        best.stdout.lines().all(|line| line.contains(",\"proved\":false,\"bound\":")),
        "{best:?}"
    );
}

#[test]
fn the_time_limit_ends_a_run_that_waits_for_input() {
    let mut child = dlx("count --time-limit 0.1").spawn();
    let _held_open = child.stdin.take();
    Ran::wait_for(child).code(3).stdout("").stderr_has(&["time limit"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = dlx("solve --all").spawn();
    child.stdin.take().unwrap().write_all(endless().as_bytes()).unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    Ran::wait_for(child).code(0).quiet();
}

#[test]
fn solutions_reach_a_pipe_while_the_search_goes_on() {
    // Two options are solutions by themselves. Without them, 31 pigeons need 30 holes.
    let names = |prefix, count| (0..count).map(|i| format!("{prefix}{i} ")).collect::<String>();
    let pigeons = names("p", 31);
    let holes = names("h", 30);
    let nests = (0..31 * 30).map(|i| format!("p{} h{}\n", i / 30, i % 30)).collect::<String>();
    let problem = format!("way {pigeons}| {holes}\nway {pigeons}\nway {pigeons}h0\nway\n{nests}");
    let mut child = dlx("solve --all --json --time-limit 20").spawn();
    child.stdin.take().unwrap().write_all(problem.as_bytes()).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.by_ref().take(2).count(), 2);
    child.kill().unwrap();
    // Had they waited in the buffer, they would have come with the time limit's message.
    Ran::wait_for(child).quiet();
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for args in ["count", "solve --all", "solve --all --shard 1/1", "count --emit-cover", "--help"]
    {
        let mut command = dlx(args).stdin(queens(8, false));
        command.command.stdout(std::fs::File::create("/dev/full").unwrap());
        let ran = command.run().code(2).stderr_has(&["cannot write"]);
        assert!(!ran.stderr.contains("finished"), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn signals_end_a_run_that_reads_searches_or_cannot_write() {
    use crate::support::{feed_past_start, heed_signals, send};
    heed_signals();
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let mut reading = dlx("count").spawn();
        let _held_open = feed_past_start(&mut reading, "");
        send(signal, &reading);
        Ran::wait_for(reading).code(status).stdout("");

        let mut searching = dlx("count").spawn();
        feed_past_start(&mut searching, &endless());
        send(signal, &searching);
        Ran::wait_for(searching).code(status).stdout("");
    }
    let mut writing = dlx("solve --emit-cover").spawn();
    feed_past_start(&mut writing, &queens(200, false));
    let mut unread = BufReader::new(writing.stdout.take().unwrap());
    unread.read_line(&mut String::new()).unwrap();
    send("TERM", &writing);
    Ran::wait_for(writing).code(143);
}

#[test]
fn the_shared_flags_are_listed_under_headings() {
    for command in
        ["solve", "count", "best", "deduce", "why", "sample", "estimate", "sudoku", "tile"]
    {
        let help = dlx(command).arg("-h").run().code(0).stdout;
        let own = help.lines().skip_while(|line| *line != "Options:");
        let own = own.take_while(|line| !line.is_empty());
        let flags = own.filter(|line| line.trim_start().starts_with('-')).count();
        assert!((1..=10).contains(&flags), "{help}");
        assert!(["Input:", "Search:", "Output:"].iter().all(|it| help.contains(it)), "{help}");
    }
}
