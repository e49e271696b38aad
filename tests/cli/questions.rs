//! What-ifs, `why`, `sample`, and the counts and deductions that go by option, cost or item.

use crate::support::{data, dlx, queens, read_data};
use serde_json::Value;
use std::collections::{HashMap, HashSet};

const SHIFTS: &str = "tests/data/questions/shifts.dlx";
const PATH: &str = "tests/data/questions/path.dlx";

fn values(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or(line.into())).collect()
}

#[test]
fn the_sample_questions_have_their_answers() {
    let cases = values(&read_data("questions/expected.jsonl"));
    assert_eq!(cases.len(), 11);
    for case in cases {
        let text = |key: &str| case[key].as_str().unwrap();
        let ran = dlx(text("args")).arg(data("questions").join(text("file"))).run().code(0);
        assert_eq!(values(&ran.stdout), values(text("stdout")), "{case}");
    }
}

#[test]
fn every_command_takes_what_ifs_by_position_or_label() {
    for (command, expected) in [
        ("solve --all --json", r#"{"options":[1,2]}"#),
        ("sample --json", r#"{"options":[1,2]}"#),
        ("deduce --json", r#"{"options":[1,2]}"#),
        ("best --json", r#"{"options":[1,2],"cost":3}"#),
        ("count", "1"),
        ("count --by-cost", "1\tcost 3"),
        ("count --by-option", "0\tmon ann |2.5 // Ann on Monday"),
        ("estimate", "solutions  1"),
    ] {
        for (flag, option) in
            [("--take", "1"), ("--take", "Bo on Monday"), ("--without", "Ann on Monday")]
        {
            let ran = dlx(command).arg(SHIFTS).arg(flag).arg(option).run().code(0).quiet();
            assert_eq!(ran.stdout.lines().next(), Some(expected), "{command} {flag} {option}");
        }
    }
}

#[test]
fn an_option_that_cannot_be_told_is_refused() {
    let refused =
        |args, text, phrases| dlx(args).stdin(text).run().code(2).stdout("").stderr_has(phrases);
    refused("count --take 2", "a\na\na\n", &["--take", "`2`", "0 to 1", "no option has a label"]);
    refused("count --without one", "a\na // first\n", &["--without", "`one`", "`first`"]);
    refused("count --take x", "a\na // x\na\na // x\n", &["2 options", "0, 2"]);
    refused("count --take 0", "a | x\n", &["the problem has no options"]);
    refused("deduce --item z", "a\na\n", &["--item", "`z`"]);

    let numbered = ",a\n1,1\n2,1\n";
    dlx("solve --take 2").stdin(numbered).run().code(0).stdout("2,1\n").quiet();
    refused("solve --take 1", numbered, &["at position 0", "position:1", "label:1"]);
    dlx("solve --take position:1").stdin(numbered).run().code(0).stdout("2,1\n").quiet();
    dlx("solve --take label:1").stdin(numbered).run().code(0).stdout("1,1\n").quiet();
}

#[test]
fn the_emitted_cover_keeps_what_ifs_positions_labels_and_costs() {
    let emitted = dlx("best --emit-cover --without 0").arg(SHIFTS).run().code(0);
    let emitted = emitted.stderr_has(&["DLX5 takes only costs that are whole"]).stdout;
    let again = dlx("best --json --take").arg("Ann on Tuesday").stdin(emitted).run();
    again.code(0).stdout("{\"options\":[1,2],\"cost\":3}\n");
    let emitted = dlx("count --emit-cover --take 3 --times 1:").arg(PATH).run().code(0).quiet();
    dlx("count").stdin(emitted.stdout).run().stdout("12\n");
}

#[test]
fn a_long_run_is_tied_to_its_what_ifs() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |flags: &str| {
        dlx(&format!("count {flags} {PATH} --checkpoint")).arg(folder.path().join("saved")).run()
    };
    saved("--without 3 --without 4").code(0).stdout("1\n");
    saved("--without 4 --without 3").code(0).stdout("1\n");
    saved("--take 3")
        .code(2)
        .stderr_has(&["other what-ifs", "`--without 3 --without 4`, not `--take 3`"]);
    saved("").code(2).stderr_has(&["other what-ifs", "not none"]);

    let shard =
        |flags: &str| dlx(&format!("count {flags}")).stdin(queens(8, false)).run().code(0).stdout;
    let first = shard("--take 1 --shard 1/2");
    dlx("merge").stdin(first.clone() + &shard("--take 1 --shard 2/2")).run().code(0).stdout("8\n");
    dlx("merge").stdin(first + &shard("--shard 2/2")).run().code(2).stderr_has(&["other what-ifs"]);
}

#[test]
fn why_gives_the_rules_and_the_counting_argument() {
    let days = (0..6).map(|day| format!("2:|day{day} "));
    let nurses = (0..5).map(|nurse| format!("0:2|nurse{nurse} "));
    let options = (0..30).map(|n| format!("\nday{} nurse{}", n / 5, n % 5));
    let rota: String = days.chain(nurses).chain(options).collect();
    dlx("why").stdin(&rota).run().code(0).quiet().stdout(
        "These 11 rules cannot all hold, though any 10 of them can:\n  \
         day0 to day5: at least twice each\n  nurse0 to nurse4: at most twice each\n\n\
         The numbers do not add up. These need at least 12:\n  day0 to day5: 6 × 2 = 12\n\
         But their options also use up these, and so give at most 10:\n  nurse0 to nurse4: 5 × 2 = 10\nThat is 2 too few.\n",
    );
    for command in ["solve", "best", "deduce", "sample"] {
        dlx(command)
            .stdin(&rota)
            .run()
            .code(1)
            .stdout("")
            .stderr_has(&["no solution", "`dlx why`"]);
    }
}

#[test]
fn why_explains_what_ifs_and_knows_when_there_is_nothing_to_explain() {
    let why = |flags: &str| dlx(&format!("why {flags} {SHIFTS}")).run();
    why("").code(1).stdout("").stderr_has(&["there is a solution"]);
    why("--json --take 0 --take 2").code(0).stdout("{\"items\":[\"ann\"],\"minimal\":true}\n");
    let text = why("--take 0 --without 0").code(0).stdout;
    assert!(text.starts_with("With option 0: Ann on Monday\n"), "{text}");
    assert!(text.ends_with("Option 0 is both taken and ruled out.\n"), "{text}");
}

#[test]
fn samples_are_uniform_and_a_seed_repeats_them() {
    let draws =
        |seed| dlx(&format!("sample -n 3000 --json --seed {seed} {PATH}")).run().code(0).stdout;
    let first = draws(1);
    let mut tally = HashMap::new();
    first.lines().for_each(|line| *tally.entry(line).or_insert(0) += 1);
    assert!(tally.len() == 3 && tally.values().all(|n| (900..1100).contains(n)), "{tally:?}");
    assert!(first == draws(1) && first != draws(2));
    dlx("sample -n 2").stdin("a b\nb a\n").run().code(0).stdout("b a\n\nb a\n");
}

#[test]
fn solve_gives_another_solution_for_another_seed() {
    let solve =
        |seed| dlx(&format!("solve --seed {seed}")).stdin(queens(12, false)).run().code(0).stdout;
    let solutions: Vec<_> = (0..8).map(solve).collect();
    assert!(solutions.iter().collect::<HashSet<_>>().len() > 5 && solutions[3] == solve(3));
}

#[test]
fn a_stopped_question_prints_no_answer() {
    for command in ["sample", "count --by-option", "count --by-cost"] {
        dlx(command).arg("--time-limit=0.2").stdin(queens(30, false)).run().code(3).stdout("");
    }
}

#[test]
fn flags_that_do_not_go_together_are_refused() {
    for (args, named) in [
        ("sample -n 0", "--count"),
        ("sample --seed x", "--seed"),
        ("solve --all --seed 1 --shard 1/2", "--shard"),
        ("count --by-option --by-cost", "--by-cost"),
        ("count --by-option --shard 1/2", "--shard"),
        ("count --by-cost --checkpoint saved", "--checkpoint"),
        ("best --maximise --emit-cover", "--maximise"),
        ("count --times 3:2", "above the upper bound"),
        ("count --times many", "such as 2"),
        ("count --times 0", "at least 1"),
        ("best --cost price --format knuth", "--cost is for matrices"),
    ] {
        dlx(args).run().code(2).stdout("").stderr_has(&[named]);
    }
}

#[test]
fn a_stopped_deduction_gives_what_it_has_proved_on_standard_error() {
    let ran = dlx("deduce --impossible --json --take 0 --time-limit 3").stdin(queens(250, false));
    ran.run().code(3).stdout("").stderr_has(&["are in no solution", "{\"options\":[1,2,3,"]);
}

#[test]
fn a_record_that_does_not_fit_is_refused() {
    for command in ["sample", "count --by-option", "count --by-cost"] {
        let ran = dlx(command).arg("--memory=10M").stdin(queens(14, false)).run();
        ran.code(2).stdout("").stderr_has(&["raise --memory"]);
    }
}
