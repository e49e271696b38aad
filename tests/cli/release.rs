//! What users stored with earlier releases, which every later build must take up.
//!
//! Their binaries wrote the files in tests/data/long-runs: release/ has checkpoints of version 1,
//! version-2/ those of commit cc58142, release-0.2/ those of c6c47de, and version-3/ the first of
//! that version. Never write them again.

use crate::support::{data, dlx, read_data};
use std::fs;

const FOLDER: &str = "tests/data/long-runs/release";

/// The command, its problem, and the file of the five records that the release's shards printed.
const SHARDED: [(&str, &str, &str); 5] = [
    ("count", "colours.dlx", "colours.jsonl"),
    ("count", "bounds.dlx", "bounds.jsonl"),
    ("count", "product.dlx", "product.jsonl"),
    ("count", "../../cover/rota.dlx", "rota.jsonl"),
    ("best --top 3", "costs.dlx", "costs.jsonl"),
];

fn kept_records(file: &str) -> Vec<String> {
    let text = read_data(&format!("long-runs/release/{file}"));
    text.lines().map(|line| format!("{line}\n")).collect()
}

fn new_record(command: &str, problem: &str, index: usize) -> String {
    dlx(&format!("{command} --shard {index}/5 {FOLDER}/{problem}")).run().code(0).stdout
}

#[track_caller]
fn assert_finished(checkpoint: &str, command: &str, problem: &str, answer: &str) {
    for threads in [1, 3] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        fs::copy(data(&format!("long-runs/{checkpoint}.ckpt")), &file).unwrap();
        let args = format!("{command} {FOLDER}/{problem}.dlx --threads {threads} --checkpoint");
        dlx(&args).arg(&file).run().code(0).stdout(answer);
    }
}

#[test]
fn checkpoints_that_were_stopped_midway_are_finished() {
    let cheapest = dlx("merge").stdin(kept_records("costs.jsonl").concat()).run().code(0).stdout;
    for (kept, command, problem, answer) in [
        ("colours", "count", "colours", "4608\n"),
        ("bounds", "count", "bounds", "19448\n"),
        ("first-part", "count", "product", "52120640\n"),
        ("second-part", "count", "product", "52120640\n"),
        ("bounds-shard", "count --shard 2/5", "bounds", &kept_records("bounds.jsonl")[1]),
        ("costs", "best --top 3", "costs", &cheapest),
    ] {
        assert_finished(&format!("release/{kept}"), command, problem, answer);
    }
}

#[test]
fn checkpoints_of_version_2_are_finished() {
    let merged = |records: &str| {
        dlx("merge").stdin(read_data(&format!("long-runs/{records}.jsonl"))).run().code(0).stdout
    };
    let shard = format!("count --without 0 --shard 2/5 {FOLDER}/colours.dlx");
    let record = dlx(&shard).run().code(0).stdout;
    assert!(record.contains(r#""count":"768""#), "{record}");
    for (kept, command, problem, answer) in [
        ("colours", "count", "colours", "4608\n"),
        ("bounds", "count", "bounds", "19448\n"),
        ("product", "count", "product", "52120640\n"),
        ("factor", "count", "product", "52120640\n"),
        ("shard", "count --without 0 --shard 2/5", "colours", &record),
        ("costs", "best --top 3", "costs", &merged("release/costs")),
        ("dearest", "best --maximise --top 3", "costs", &merged("version-2/dearest")),
    ] {
        assert_finished(&format!("version-2/{kept}"), command, problem, answer);
    }
}

#[test]
fn records_of_what_ifs_and_of_the_dearest_are_as_they_were() {
    for (command, problem, records) in [
        ("count --without 0", "colours", "what-if"),
        ("best --maximise --top 3", "costs", "dearest"),
    ] {
        let run = |flags: &str| {
            dlx(&format!("{command} {flags} {FOLDER}/{problem}.dlx")).run().code(0).stdout
        };
        let kept = read_data(&format!("long-runs/version-2/{records}.jsonl"));
        assert_eq!([1, 2, 3].map(|index| run(&format!("--shard {index}/3"))).concat(), kept);
        dlx("merge").stdin(kept).run().code(0).stdout(&run(""));
    }
}

#[test]
fn shard_rule_1_splits_as_it_did() {
    for (command, problem, records) in SHARDED {
        for (index, kept) in (1..).zip(kept_records(records)) {
            assert_eq!(new_record(command, problem, index), kept, "{problem}");
        }
    }
}

#[test]
fn old_shards_merge_with_new_ones() {
    for (command, problem, records) in SHARDED {
        let mut records = kept_records(records);
        for index in [2, 5] {
            records[index - 1] = new_record(command, problem, index);
        }
        let whole = dlx(&format!("{command} {FOLDER}/{problem}")).run().code(0).stdout;
        dlx("merge").stdin(records.concat()).run().code(0).stdout(&whole);
    }
}

/// Runs a command on a problem of release 0.2, from a copy of this checkpoint.
fn resume(checkpoint: &str, command: &str, problem: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    fs::copy(data(&format!("long-runs/{checkpoint}.ckpt")), &file).unwrap();
    let args = format!("{command} tests/data/long-runs/release-0.2/{problem}.dlx --checkpoint");
    dlx(&args).arg(&file).run().code(0).stdout
}

#[test]
fn checkpoints_with_weights_and_soft_rules_are_finished() {
    let records = read_data("long-runs/release-0.2/weights.jsonl");
    for folder in ["release-0.2", "version-3"] {
        assert_eq!(resume(&format!("{folder}/weights"), "count", "weights"), "2180717\n");
        assert!(resume(&format!("{folder}/soft"), "best", "soft").starts_with("cost 1486\n"));
        let shard = "count --without 0 --shard 2/3";
        let record = resume(&format!("{folder}/weights-shard"), shard, "weights");
        assert_eq!(record.trim_end(), records.lines().nth(1).unwrap());
    }
}

#[test]
fn shards_of_release_0_2_merge_with_new_ones() {
    for (command, problem, answer) in
        [("count --without 0", "weights", "1543657\n"), ("best", "soft", "cost 1486\n")]
    {
        let kept = read_data(&format!("long-runs/release-0.2/{problem}.jsonl"));
        let args = format!("{command} --shard 1/3 tests/data/long-runs/release-0.2/{problem}.dlx");
        let records = dlx(&args).run().code(0).stdout + kept.split_once('\n').unwrap().1;
        for records in [&kept, &records] {
            assert!(dlx("merge").stdin(records).run().code(0).stdout.starts_with(answer));
        }
    }
}
