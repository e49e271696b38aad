//! The controls of a search for the best: its start, its gap, its seed, and what it prints.

use crate::support::{Ran, dlx};
use serde_json::Value;
use std::io::{BufRead, BufReader};

/// Any choice costs the same, so the answer shows where the search began.
const TIES: &str =
    "mon tue | ann bo cy\nmon ann |2\nmon bo |2\nmon cy |2\ntue ann |2\ntue bo |2\ntue cy |2\n";

/// A set cover whose solutions are easy to find, and whose best is far too hard to prove.
fn hard_cover() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let items = String::from_iter((0..300).map(|item| format!("1:|i{item} ")));
    let options = (0..1500).map(|_| {
        let names = rng.choose_multiple(0..300, 10).into_iter().map(|item| format!("i{item} "));
        format!("\n{}|{}", String::from_iter(names), rng.u32(50..60))
    });
    items + &String::from_iter(options)
}

fn start_from(start: &str, flags: &str, problem: &str) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, start).unwrap();
    dlx(&format!("best --threads 1 {flags} --start")).arg(file.path()).stdin(problem).run()
}

fn json_lines(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_start_is_read_in_every_form_that_is_printed() {
    let answer = "cost 4\nmon cy |2\ntue bo |2\n";
    for command in ["solve", "solve --json", "best", "best --json", "best --shard 1/1"] {
        let printed = dlx(&format!("{command} --take 2 --take 4")).stdin(TIES).run().code(0).stdout;
        start_from(&printed, "", TIES).code(0).stdout(answer).quiet();
        start_from(&printed, "--maximise", TIES).code(0).stdout(answer).quiet();
    }
    for typed in [
        "\u{feff}cost 9 (unproved)\r\n  mon  cy |7\r\n\r\ntue bo\r\ndlx: stopped at the time limit\r\n",
        "{\n  \"options\": [\n    2,\n    4\n  ]\n}\n",
    ] {
        start_from(typed, "", TIES).code(0).stdout(answer).quiet();
    }
    let equal = "2|a\na |1\na |1\na |1\n";
    start_from("a |1\na |1\n", "", equal).code(0).quiet();
}

#[test]
fn of_several_solutions_the_best_that_holds_is_the_start() {
    let problem = "a\na |3\na |1 // first\na |1 // second\n";
    for start in [
        "a |3\n\na |1 // second\n",
        "cost 1\na |1 // second\n\ncost 3\na |3\n\ncost 0\n",
        "{\"options\":[0]}\n{\"options\":[2]}\n{\"options\":[",
    ] {
        let ran = start_from(start, "", problem).code(0).stdout("cost 1\na |1 // second\n");
        ran.stderr_has(&["the best of its"]);
    }
    start_from("{\"options\":[\"a\"]}", "", problem).code(2).stdout("").stderr_has(&["line 1"]);
    start_from("", "", problem).code(0).stderr_has(&["holds no solution"]);
}

#[test]
fn a_start_outlasts_changes_to_the_problem() {
    let ran = start_from("cost 4\nmon di |2\ntue bo |2\n", "", TIES).code(0);
    assert!(ran.stdout.starts_with("cost 4\n"), "{ran:?}");
    ran.stderr_has(&["line 2: the problem has no option `mon di |2`", "the rules of `mon`,"]);
    let ran = start_from("{\"options\":[1,4,9]}", "", TIES).code(0);
    ran.stderr_has(&["line 1: the problem has no option at position 9", "the rules of `bo`,"]);
    let ran = start_from("mon cy |2\ntue bo |2\n", "--without 2", TIES).code(0);
    assert!(!ran.stderr_has(&["the rules of `mon`,"]).stdout.contains("mon cy"));

    // A column is gone, and the rows are found by their labels.
    let sheet = "who,mon,tue\nAnn,1,0\nBo,1,0\nCy,0,1\nDi,0,1\n";
    for start in ["Bo,1,0,0\nDi,0,1,1\n", "Bo\nDi\n"] {
        start_from(start, "", sheet).code(0).stdout("cost 2\nBo,1,0\nDi,0,1\n").quiet();
    }
}

#[test]
fn all_of_the_best_cost_are_printed() {
    let problem = "a b\na |1\na |1\nb |2\na b |3\na b |4.5\nb |3.5\n";
    let options = |flags: &str| {
        let ran = dlx(&format!("best --all --json {flags}")).stdin(problem).run().code(0).quiet();
        Vec::from_iter(json_lines(&ran).iter().map(|it| it["options"].to_string()))
    };
    assert_eq!(options(""), ["[0,2]", "[1,2]", "[3]"]);
    assert_eq!(options("--maximise"), ["[0,5]", "[1,5]", "[4]"]);
    dlx("best --all").stdin("a b\na\n").run().code(1).stdout("");
}

#[test]
fn a_gap_ends_the_search_with_status_0_and_a_bound() {
    let folder = tempfile::tempdir().unwrap();
    let saved = format!("--checkpoint {}", folder.path().join("saved").display());
    for flags in ["--gap 0.6", "--gap 60% --top 2", &format!("--gap 60% {saved}")] {
        let ran = dlx(&format!("best --json --time-limit 60 {flags}")).stdin(hard_cover()).run();
        let ran = ran.code(0).stderr_has(&["within the gap", "lower bound"]);
        for line in json_lines(&ran) {
            let [cost, bound] = ["cost", "bound"].map(|key| line[key].as_f64().unwrap());
            assert!(line["proved"] == false && 0.4 * cost <= bound && bound < cost, "{line}");
        }
    }
    // A cost that meets its bound is proved.
    let ran = start_from("mon cy\ntue bo\n", "--gap 0 --json", TIES);
    ran.code(0).stdout("{\"options\":[2,4],\"cost\":4}\n").quiet();
}

#[test]
fn improvements_fall_in_cost_and_depend_on_the_seed_alone() {
    let run = |seed: u64| {
        let command = format!("best --json --improving --gap 29% --threads 1 --seed {seed}");
        dlx(&command).stdin(hard_cover()).run().code(0)
    };
    let ran = run(1);
    let lines = json_lines(&run(1));
    assert_eq!(json_lines(&ran), lines);
    assert_ne!(ran.stdout, run(2).stdout);
    let costs = Vec::from_iter(lines.iter().map(|line| line["cost"].as_u64().unwrap()));
    assert!(costs.len() > 1 && costs.is_sorted_by(|one, next| one > next), "{costs:?}");
    assert!(lines.iter().all(|it| it["proved"] == false && it["bound"].is_u64()), "{ran:?}");

    // The next run begins where this one ended.
    let next = start_from(&ran.stdout, "--json --gap 99%", &hard_cover()).code(0);
    assert!(json_lines(&next)[0]["cost"].as_u64() <= costs.last().copied(), "{next:?}");
    let proved = dlx("best --improving tests/data/cover/dinner.dlx").run().code(0).stdout;
    assert!(proved.ends_with(&dlx("best tests/data/cover/dinner.dlx").run().stdout), "{proved}");
}

#[cfg(unix)]
#[test]
fn improvements_come_at_once_and_a_signal_still_stops_the_search() {
    let mut child = dlx("best --json --improving").spawn();
    drop(crate::support::feed_past_start(&mut child, &hard_cover()));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("\"proved\":false"));
    crate::support::send("TERM", &child);
    lines.for_each(drop);
    Ran::wait_for(child).code(143).stderr_has(&["only the best so far"]);
}

#[test]
fn the_fullest_packing_leaves_the_fewest_cells_empty() {
    let crosses = |size: &str| format!("board {size}\npiece X any\n.#.\n###\n.#.\n");
    let empty = |ran: &Ran| json_lines(ran)[0]["empty"].as_array().unwrap().len() as u64;
    // At most four crosses fit on 6 × 6.
    assert_eq!(
        empty(&dlx("tile --fullest --json").stdin(crosses("6x6")).run().code(0).quiet()),
        16
    );
    assert_eq!(empty(&dlx("tile --fullest --json --pieces dominoes --board 9x9").run().code(0)), 1);
    let stopped = dlx("tile --fullest --json --time-limit 2").stdin(crosses("23x23")).run().code(3);
    assert!(json_lines(&stopped)[0]["bound"].as_u64().unwrap() < empty(&stopped), "{stopped:?}");
    stopped.stderr_has(&["only the fullest so far"]);
    dlx("tile --fullest --pieces pentominoes --board 5x5").run().code(1).stderr_has(&["0..1"]);
}
