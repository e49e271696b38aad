//! Checkpoints, shards and `merge`.

use crate::support::{Dlx, Ran, data, dlx, queens};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

const QUEENS: &str = "tests/data/cover/queens-8.dlx";
const ROTA: &str = "tests/data/cover/rota.dlx";

fn with_checkpoint(args: &str, file: &Path) -> Dlx {
    dlx(args).arg("--checkpoint").arg(file)
}

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    (folder, file)
}

/// Starts a count, and returns once it has replaced the checkpoint or has ended.
fn count_until_saved(problem: &str, flags: &str, file: &Path) -> Child {
    let before = fs::read(file).ok();
    let mut child = with_checkpoint(&format!("count {flags}"), file).spawn();
    child.stdin.take().unwrap().write_all(problem.as_bytes()).unwrap();
    while fs::read(file).ok() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn a_count_survives_being_killed() {
    let (_folder, file) = scratch();
    let problem = queens(13, false);
    let mut kills_mid_search = 0;
    for threads in [1, 2, 3, 1, 2, 3] {
        let flags = format!("--checkpoint-every 0.002 --threads {threads}");
        let mut child = count_until_saved(&problem, &flags, &file);
        child.kill().unwrap();
        let was_killed = !child.wait().unwrap().success();
        kills_mid_search += usize::from(was_killed && !is_finished(&file));
    }
    assert!(kills_mid_search >= 3, "only {kills_mid_search} kills came before the count's end");
    with_checkpoint("count", &file).stdin(problem).run().code(0).stdout("73712\n");
}

fn is_finished(checkpoint: &Path) -> bool {
    let text = fs::read_to_string(checkpoint).unwrap();
    let mut saved: serde_json::Value = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
    serde_json::from_value::<dlx::Checkpoint>(saved["search"].take()).unwrap().is_finished()
}

#[cfg(unix)]
#[test]
fn a_checkpoint_is_locked_while_in_use_and_saved_on_a_stop() {
    let (_folder, file) = scratch();
    let problem = queens(30, false);
    let child = count_until_saved(&problem, "--checkpoint-every 0.05 --threads 1", &file);
    let second = with_checkpoint("count --time-limit 5", &file).stdin(&problem).run();
    crate::support::send("TERM", &child);
    Ran::wait_for(child).code(143).stdout("").stderr_has(&["saved to"]);
    second.code(2).stderr_has(&["in use"]);

    let before = fs::read(&file).unwrap();
    with_checkpoint("count --time-limit 0.5", &file).stdin(&problem).run().code(3).stdout("");
    assert_ne!(fs::read(&file).unwrap(), before);
}

#[test]
fn a_finished_checkpoint_prints_its_result_again() {
    for command in ["count", "best --top 3", "count --shard 2/3"] {
        let (_folder, file) = scratch();
        let first = with_checkpoint(command, &file).arg(ROTA).run().code(0).quiet();
        let again = with_checkpoint(command, &file).arg(ROTA).arg("--stats").run();
        again.code(0).stdout(&first.stdout).stderr_has(&[" 0 nodes"]);
    }
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let (_folder, file) = scratch();
    with_checkpoint("best --top 2 --shard 1/3", &file).arg(ROTA).run().code(0);
    let sound = fs::read_to_string(&file).unwrap();
    let same = format!("best --top 2 --shard 1/3 {ROTA}");
    for (content, args, cause) in [
        (&*sound, format!("best --top 2 --shard 1/3 {QUEENS}"), "another problem"),
        (&sound, format!("count --shard 1/3 {ROTA}"), "another command"),
        (&sound, format!("best --shard 1/3 {ROTA}"), "--top 2"),
        (&sound, format!("best --top 2 --shard 2/3 {ROTA}"), "shard 1/3, not shard 2/3"),
        (&sound, format!("best --top 2 --shard 1/4 {ROTA}"), "another split"),
        (&sound, format!("best --top 2 {ROTA}"), "not the whole search"),
        (&sound.replace("\"top\":2", "\"top\":3"), same.clone(), "checksum"),
        (&sound[..sound.len() - 9], same.clone(), "checksum"),
        (&sound.replace("checkpoint 1", "checkpoint 2"), same.clone(), "version 2"),
        ("", same.clone(), "not a checkpoint"),
        ("my only copy of something else\n", same.clone(), "not a checkpoint"),
    ] {
        fs::write(&file, content).unwrap();
        with_checkpoint(&args, &file).run().code(2).stdout("").stderr_has(&[cause]);
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
}

#[test]
fn a_failed_save_is_an_error_that_keeps_the_answer() {
    let (folder, file) = scratch();
    fs::create_dir(folder.path().join("saved.saving")).unwrap();
    let ran = with_checkpoint("count", &file).arg(QUEENS).run();
    ran.code(2).stdout("92\n").stderr_has(&["cannot save"]);
}

fn shards(args: &str, of: u32) -> Vec<Ran> {
    let flags = ["--threads 1 --kernel links", "--threads 2", "--kernel bits"].iter().cycle();
    let run = |(index, flags)| dlx(&format!("{args} {flags} --shard {index}/{of}")).run().code(0);
    (1..=of).zip(flags).map(run).collect()
}

fn records(args: &str, of: u32) -> Vec<String> {
    shards(args, of).into_iter().map(|ran| ran.stdout).collect()
}

#[test]
fn merged_shards_equal_the_whole() {
    // The dinner's tree has fewer leaves than there are shards.
    for (file, of) in
        [(ROTA, 1), (ROTA, 2), (ROTA, 7), (QUEENS, 64), ("tests/data/cover/dinner.dlx", 20)]
    {
        let whole = dlx("count").arg(file).run().code(0).stdout;
        dlx("merge")
            .stdin(records(&format!("count {file}"), of).concat())
            .run()
            .code(0)
            .stdout(&whole);
    }
    for of in [1, 2, 7] {
        let args = "best --top 3 tests/data/cover/dinner.dlx";
        let all = records(args, of).concat();
        for json in ["", "--json"] {
            let whole = dlx(&format!("{args} {json}")).run().code(0).stdout;
            dlx(&format!("merge {json}")).stdin(&all).run().code(0).stdout(&whole);
        }
    }
    let none = records("best tests/data/cover/overlap.dlx", 2).concat();
    dlx("merge").stdin(none).run().code(1).stdout("");
}

#[test]
fn shards_of_solve_list_each_solution_once() {
    let parts = shards(&format!("solve --all --json --stats {QUEENS}"), 7);
    let whole = dlx("solve --all --json").arg(QUEENS).run().code(0).stdout;
    let mut expected: Vec<_> = whole.lines().collect();
    let mut listed: Vec<_> = parts.iter().flat_map(|part| part.stdout.lines()).collect();
    expected.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, expected);
    let logs: String = parts.iter().map(|part| &*part.stderr).collect();
    dlx("merge").stdin(logs).run().code(0).stdout("92\n");
}

#[test]
fn merge_names_the_shard_at_fault() {
    let [one, two, three] = records(&format!("count {QUEENS}"), 3).try_into().unwrap();
    let other = |args: String, of| records(&args, of).swap_remove(1);
    for (second, cause) in [
        (String::new(), "shard 2/3 is missing"),
        (two.repeat(2), "line 3: shard 2/3 is repeated"),
        (other(format!("count {ROTA}"), 3), "shard 2/3 is of another problem"),
        (other(format!("best {QUEENS}"), 3), "shard 2/3 is of another command"),
        (other(format!("count {QUEENS}"), 2), "shard 2/2 is of another split"),
        (two.replace("\"rule\":1", "\"rule\":9"), "shard 2/3 is of another split"),
        (two.replace("\"index\":2", "\"index\":4"), "no valid shard"),
        (two.replace("\"dlx_shard\":1", "\"dlx_shard\":2"), "version 2"),
        (two[..60].to_owned() + "\n", "line 2, column 60: not a shard record"),
    ] {
        let ran = dlx("merge").stdin([&*one, &second, &three].concat()).run();
        ran.code(2).stdout("").stderr_has(&[cause]);
    }
    let stopped = dlx("count --shard 1/1 --time-limit 0.5").stdin(queens(30, false)).run().code(3);
    assert!(!stopped.stdout.contains("\"count\":"), "{stopped:?}");
    dlx("merge").stdin(stopped.stdout).run().code(2).stderr_has(&["shard 1/1 is unfinished"]);
}

/// These files were written by version 0.1.0. Never write them again: every release reads them.
#[test]
fn files_of_format_version_1_are_still_read() {
    for (kept, args, problem) in [
        ("count.ckpt", "count", ROTA),
        ("best.ckpt", "best --top 2 --json", ROTA),
        ("product.ckpt", "count", "tests/data/long-runs/two-boards.dlx"),
    ] {
        let (_folder, file) = scratch();
        fs::copy(data("long-runs").join(kept), &file).unwrap();
        let afresh = dlx(args).arg(problem).run().code(0).stdout;
        with_checkpoint(args, &file).arg(problem).run().code(0).stdout(&afresh);
    }
    dlx("merge tests/data/long-runs/count.jsonl").run().code(0).stdout("92\n");
    let best = dlx("best --top 2 tests/data/cover/dinner.dlx").run().code(0).stdout;
    dlx("merge tests/data/long-runs/best.jsonl").run().code(0).stdout(&best);
    // The same rule must still give the same split, or old and new records would not add up.
    let kept = fs::read_to_string(data("long-runs/count.jsonl")).unwrap();
    assert_eq!(records(&format!("count {QUEENS}"), 3).concat(), kept.replace('\r', ""));
}
