//! Weights and soft rules, in every question and every output.

use crate::support::{dlx, read_data};

const SOFT: &str = "tests/data/weights/soft.dlx";

#[test]
fn the_samples_have_their_counts_and_costs_and_keep_them_when_emitted() {
    for (name, count, costs) in [
        ("hours", "3\n", [6, 9, 11]),
        ("soft", "8\n", [55, 103, 107]),
        ("overtime", "10\n", [11, 18, 18]),
        ("change", "8\n", [2, 2, 3]),
    ] {
        let text = read_data(&format!("weights/{name}.dlx"));
        let emitted = dlx("best --emit-cover").stdin(&text).run().code(0);
        for text in [text, emitted.stderr_has(&["no weights and no soft rules"]).stdout] {
            dlx("count").stdin(&text).run().code(0).quiet().stdout(count);
            let best = dlx("best --top 3").stdin(&text).run().code(0).stdout;
            let found = best.lines().filter_map(|line| line.strip_prefix("cost "));
            assert_eq!(Vec::from_iter(found), costs.map(|cost| cost.to_string()), "{text}");
        }
    }
}

#[test]
fn every_solution_shows_its_penalties() {
    let problem = "2|a|1.25: 0:3|b,=c|:2\na 5|b,=c |1\n";
    let lines = "a 5|b,=c |1\npenalty 1.25: a is 1 short\n\"penalty 4: b,=c is 2 over\"\n";
    let key = r#""penalties":[{"item":"a","by":-1,"cost":1.25},{"item":"b,=c","by":2,"cost":4}]"#;
    let run = |args: &str| dlx(&format!("{args} --take 0")).stdin(problem).run().code(0).quiet();
    run("solve").stdout(lines);
    run("sample").stdout(lines);
    run("best").stdout(&format!("cost 6.25\n{lines}"));
    run("best --maximise").stdout(&format!("cost -4.25\n{lines}"));
    run("count --by-cost").stdout("1\tcost 6.25\n");
    run("solve --json").stdout(&format!("{{\"options\":[0],{key}}}\n"));
    run("best --json").stdout(&format!("{{\"options\":[0],\"cost\":6.25,{key}}}\n"));
}

#[test]
fn shards_keep_the_penalties_and_do_not_mix_other_prices() {
    let shard = |index, flags| {
        dlx(&format!("best --top 3 --shard {index}/2 {flags} {SOFT}")).run().code(0).stdout
    };
    let whole = dlx("best --top 3").arg(SOFT).run().code(0).stdout;
    dlx("merge").stdin(shard(1, "") + &shard(2, "")).run().code(0).stdout(&whole);
    let record = |index, price| {
        dlx(&format!("best --shard {index}/2")).stdin(format!("2|a|{price}:\na\n")).run().stdout
    };
    let mixed = dlx("merge").stdin(record(1, "0.5") + &record(2, "0.25")).run();
    mixed.code(2).stderr_has(&["another problem"]);
}

#[test]
fn a_start_may_break_soft_rules_and_is_judged_by_its_weights() {
    let best = dlx("best").arg(SOFT).run().code(0).stdout;
    assert!(best.contains("penalty 50: tue is 1 short"), "{best}");
    dlx("best --start -").arg(SOFT).stdin(&best).run().code(0).quiet().stdout(&best);
    let heavy = "mon 8|ann |3\ntue 12|ann |5\nwed 4|bo |4\n";
    let ran = dlx("best --start - tests/data/weights/hours.dlx").stdin(heavy).run();
    ran.code(0).stderr_has(&["does not keep the rules of `ann`,"]);
}

#[test]
fn why_speaks_in_the_units_of_the_weights_and_of_hard_bounds_only() {
    let why =
        |flags: &str, text: &str| dlx(&format!("why {flags}")).stdin(text).run().code(0).stdout;
    let text = why("", "a b 4:10|van|3:\na 6|van\nb 5|van\n");
    assert!(text.contains("van: a total of at most 10\n"), "{text}");
    let text = why("--take 0", "20:|load\n8|load\n7|load\n");
    assert!(
        text.contains("need at least 12:\n  load: 12\n") && text.contains("5 too few"),
        "{text}"
    );
    let ran = dlx("solve").stdin("20:|load 1|soft|5:\n8|load\n7|load\n").run().code(1);
    ran.stderr_has(&["no solution: item `load` needs 20, and all its options give 15; `dlx why`"]);
}
