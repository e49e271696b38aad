//! Negative, decimal and maximised costs, through every way of running `best`.

use crate::support::{dlx, queens};

/// A packing whose items need every kind of added option, and one option that is in no solution.
const BIDS: &str =
    "0:1|a 0:1|b 0:2|c | x\na |2.50\nb x |-1.00\na b |1.25\nc |0.75\nc x |4.00\nx |0.00\n";

#[test]
fn totals_print_as_typed_and_added_options_never_show() {
    dlx("best --maximize --top 2")
        .stdin(BIDS)
        .run()
        .code(0)
        .stdout("cost 7.25\na |2.50\nc |0.75\nc x |4.00\n\ncost 6.50\na |2.50\nc x |4.00\n");
    dlx("best --json").stdin(BIDS).run().code(0).stdout("{\"options\":[1],\"cost\":-1.00}\n");
    dlx("best").stdin("a b\na |0.1\nb |0.2\n").run().code(0).stdout("cost 0.3\na |0.1\nb |0.2\n");
    dlx("best --maximise --times 0:1 --json")
        .stdin("a b\na b\na\nb\n")
        .run()
        .stdout("{\"options\":[1,2],\"cost\":2}\n");
    let by_cost = dlx("count --by-cost").stdin("0:1|a 0:1|b\na |-0.5\nb |0.5\n").run();
    by_cost.code(0).stdout("1\tcost -0.5\n2\tcost 0.0\n1\tcost 0.5\n");
}

#[test]
fn a_gain_that_no_solution_can_have_is_refused() {
    for (command, cost) in [("best", "-5"), ("best --maximise", "5")] {
        let text = format!("a | x\na |1\nx |{cost}\n");
        dlx(command).stdin(&text).run().code(2).stdout("").stderr_has(&["--without position:1"]);
        let without = dlx(&format!("{command} --without position:1")).stdin(&text).run();
        without.code(0).stdout("cost 1\na |1\n");
    }
    dlx("best").stdin("a | x\na |1\nx |5\n").run().code(0).stdout("cost 1\na |1\n");
}

#[test]
fn shards_merge_to_the_whole_answer_and_never_across_objectives() {
    let best = |flags: &str, bids: &str| {
        dlx(&format!("best --top 99 {flags}")).stdin(bids).run().code(0).stdout
    };
    for sense in ["", "--maximise", "--maximise --without 0"] {
        let records: String =
            (1..=3).map(|i| best(&format!("{sense} --shard {i}/3"), BIDS)).collect();
        dlx("merge").stdin(records).run().code(0).stdout(&best(sense, BIDS));
    }
    let mixed = best("--shard 1/2", BIDS) + &best("--maximise --shard 2/2", BIDS);
    dlx("merge").stdin(mixed).run().code(2).stderr_has(&["another command", "--maximise"]);
    // Both are the same problem to the search.
    let rescaled =
        best("--shard 1/2", "a\na |0.1\na |0.2\n") + &best("--shard 2/2", "a\na |1\na |2\n");
    dlx("merge").stdin(rescaled).run().code(2).stderr_has(&["another problem"]);
}

#[test]
fn a_maximising_checkpoint_serves_only_its_own_command() {
    let folder = tempfile::tempdir().unwrap();
    let best = |flags: &str| {
        let command = dlx(&format!("best --json {flags} --checkpoint"));
        command.arg(folder.path().join("saved")).stdin(BIDS).run()
    };
    for _ in 0..2 {
        best("--maximise").code(0).stdout("{\"options\":[0,3,4],\"cost\":7.25}\n");
    }
    best("").code(2).stdout("").stderr_has(&["another command", "--maximise"]);
}

#[test]
fn a_stopped_maximum_has_an_upper_bound() {
    let ran = dlx("best --maximise --time-limit 2").stdin(queens(60, true)).run();
    ran.code(3).stderr_has(&["upper bound"]);
}

#[test]
fn computed_costs_and_penalties_are_rounded_to_fit() {
    let text = "a b\na |1000\nb |0.30000000000000004\n";
    dlx("best").stdin(text).run().code(0).stdout(&text.replace("a b", "cost 1000.3")).quiet();
    dlx("count --by-cost").stdin(text).run().code(0).stdout("1\tcost 1000.3\n");
    let tiny = "a b\na |1e-300\nb |1.2345678901234567e-15\n";
    let by_cost = dlx("count --by-cost").stdin(tiny).run();
    by_cost.code(0).stdout("1\tcost 0.0000000000000012345678901235\n");
    let soft = dlx("count --by-cost --soft 0.30000000000000004:").stdin("a\na |1000\n").run();
    soft.code(0).stdout("1\tcost 0.3\n1\tcost 1000\n");
}

#[test]
fn a_huge_cost_that_leaves_the_others_few_places_gets_a_warning() {
    let ran = dlx("best").stdin("a\na |1000000000000000000\na |12.34\na |12.47\n").run();
    ran.code(0).stdout("cost 12.3\na |12.34\n").stderr_has(&["rounded to the nearest 0.1,"]);
}

#[test]
fn whole_costs_that_cannot_be_added_stop_only_the_questions_about_cost() {
    let text = "a b\na |-18446744073709551615\nb |-1\na b |18446744073709551615\n";
    dlx("best").stdin(text).run().code(2).stderr_has(&["too many digits"]);
    dlx("count").stdin(text).run().code(0).stdout("2\n");
}
