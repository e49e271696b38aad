//! `dlx pairs`

use crate::pairs_oracle::Scan;
use crate::support::{Ran, dlx, read_data};
use fastrand::Rng;

const BOARD: &str = "4\n-1 -1 -1 -1\n-1 -1 5 -1\n1 0 -1 8\n0 0 0 0\n";
const ANSWER: &str = "-1 -1 -1 -1\n-1 -1 5 -1\n1 0 -1 8\n2 0 6 7\n\n";

fn on_file(name: &str) -> Ran {
    dlx(&format!("pairs tests/data/judge/{name}")).run()
}

fn on_text(text: impl AsRef<[u8]>) -> Ran {
    dlx("pairs").stdin(text).run()
}

/// The figure that `--stats` gives for search nodes.
fn nodes(ran: &Ran) -> u64 {
    let (before, _) = ran.stderr.rsplit_once(" nodes,").unwrap();
    before.rsplit(' ').next().unwrap().parse().unwrap()
}

#[track_caller]
fn assert_agrees_with_oracle(flags: &str, scans: &[Scan]) -> Ran {
    let input: String = scans.iter().map(Scan::input).collect();
    let ran = dlx(&format!("pairs {flags}")).stdin(input).run().code(0);
    let answers: Vec<_> = ran.stdout.split_inclusive("\n\n").collect();
    assert_eq!(answers.len(), scans.len());
    for (scan, answer) in scans.iter().zip(answers) {
        assert_eq!(answer, scan.output(), "with {flags:?}, on\n{}", scan.input());
    }
    ran
}

#[test]
fn gives_the_judges_output_byte_for_byte() {
    for flags in ["", "--threads 3", "--kernel links", "--kernel bits"] {
        let ran = dlx(&format!("pairs {flags} tests/data/judge/pairs-small.in")).run();
        ran.code(0).stdout(&read_data("judge/pairs-small.out"));
    }
    on_file("pairs.in").code(0).stdout(&read_data("judge/pairs.out")).quiet();
}

#[test]
fn the_largest_judge_file_needs_few_nodes() {
    let ran = dlx("pairs --stats tests/data/judge/pairs-20.in").run();
    let ran = ran.code(0).stdout(&read_data("judge/pairs-20.out"));
    // Two covers of each of its 200 boards, at one node for each of at most 200 pairs.
    assert!(nodes(&ran) <= 2 * 200 * 200, "{}", ran.stderr);
}

#[test]
fn agrees_with_the_oracle_at_every_size() {
    let mut rng = Rng::with_seed(2090);
    for size in (2..=20).step_by(2) {
        let mut scans = Vec::new();
        for most_open in [1, 2, 4, size * size] {
            for percent in [0, 30, 80, 100] {
                let scan = Scan::encoded(size, most_open, &mut rng).forget(percent, &mut rng);
                scans.extend([scan.clone().swap_two(&mut rng), scan]);
            }
        }
        let unsolvable = scans.iter().filter(|scan| scan.output() == "-1\n\n").count();
        assert!((1..=scans.len() / 2).contains(&unsolvable), "{unsolvable} at size {size}");
        for kernel in ["auto", "links", "bits"] {
            assert_agrees_with_oracle(&format!("--kernel {kernel}"), &scans);
        }
    }
}

#[test]
fn factorial_traps_need_few_nodes() {
    for size in (4..=20).step_by(2) {
        let pairs = size * size / 2;
        let crowds = [pairs / 4, pairs / 2, pairs - 1];
        let traps = crowds.map(|crowd| [0, 1].map(|excess| Scan::trap(size, crowd, excess)));
        let ran = assert_agrees_with_oracle("--stats", traps.as_flattened());
        assert_eq!(ran.stdout.split("\n\n").filter(|answer| *answer == "-1").count(), 3);
        assert!(nodes(&ran) <= 6 * 2 * pairs as u64, "size {size}: {}", ran.stderr);
    }
}

#[test]
fn solves_the_largest_size_with_every_number_forgotten() {
    let mut rng = Rng::with_seed(64);
    assert_agrees_with_oracle("", &[Scan::encoded(64, 3, &mut rng).forget(100, &mut rng)]);
}

#[test]
fn takes_files_as_people_have_them() {
    on_file("pairs-no-final-zero.txt").code(0).stdout(ANSWER).quiet();
    on_file("pairs-typographic-minus.txt").code(0).stdout(ANSWER).quiet();
    let whole = format!("{BOARD}{BOARD}0\n");
    for line_end in ["\r\n", "\r", " \n\n\t", " "] {
        on_text(whole.replace('\n', line_end)).code(0).stdout(&ANSWER.repeat(2)).quiet();
    }
    let utf16: Vec<_> =
        format!("\u{feff}{BOARD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    on_text(utf16).code(0).stdout(ANSWER).quiet();
}

#[test]
fn lost_minus_signs_are_restored_only_when_that_is_safe() {
    on_file("pairs-minus-lost.txt").code(0).stdout("-1 -1\n1 2\n\n").stderr_has(&["minus"]);
    on_file("pairs-minus-lost-ambiguous.txt").code(2).stdout("").stderr_has(&["case 1", "minus"]);

    let twice =
        on_text("2\n1 1\n0 0\n2\n1 1\n0 2\n0\n").code(0).stdout(&"-1 -1\n1 2\n\n".repeat(2));
    assert_eq!(twice.stderr.lines().count(), 1);
    // After a -1, even one in the same board, a 1 is the number 1.
    on_text(format!("{BOARD}2\n1 1\n0 0\n2\n1 1\n1 0\n"))
        .code(0)
        .stdout(&format!("{ANSWER}-1\n\n-1\n\n"));
    on_text("2\n-1 1\n1 0\n").code(0).stdout("-1\n\n");
}

#[test]
fn a_board_that_no_encoding_gives_is_answered_with_its_reason() {
    let twice = on_file("pairs-number-twice.txt").code(0).stdout("-1\n\n");
    twice.stderr_has(&["line 3, column 4: case 1", "1 appears twice"]);
    for (rows, place, reason) in [
        ("-1 -1\n-1 0", "line 1", "2 cells must be -1, not 3"),
        ("0 0\n0 0", "line 1", "2 cells must be -1, not 0"),
        ("-1 -1\n0 3", "line 3, column 3", "3 is out of the range"),
        ("-1 -1\n-2 0", "line 3, column 1", "-2 is out of the range"),
        ("-1 -1\n4294967297 0", "line 3, column 1", "4294967297 is out of the range"),
        ("-1 -1\n0 99999999999999999999", "line 3, column 3", "out of the range"),
        ("-1 -1\n2 0", "line 3, column 1", "2 at row 2, column 1 comes before its partner"),
    ] {
        let ran = on_text(format!("2\n{rows}\n{BOARD}0\n"));
        ran.code(0).stdout(&format!("-1\n\n{ANSWER}")).stderr_has(&[place, "case 1", reason]);
    }
}

#[test]
fn bad_input_ends_the_run_after_the_earlier_answers() {
    let cut = on_file("pairs-cut-short.txt").code(2).stdout(ANSWER);
    cut.stderr_has(&["pairs-cut-short.txt: line 7: case 2", "4 of its 16"]);
    for (rest, place, cause) in [
        ("3\n", "line 6", "not 3"),
        ("-2\n", "line 6", "not -2"),
        ("66\n", "line 6", "from 2 to 64, not 66"),
        ("99999999999999999998\n", "line 6", "from 2 to 64"),
        ("end\n", "line 6, column 1", "`end`"),
        ("2\n-1 -1\n0 O\n0\n", "line 8, column 3", "`O`"),
        ("2\n-1,-1\n0,0\n0\n", "line 7, column 1", "spaces between"),
        ("4\n-1 -1 -1 -1\n-1 -1 -1\n1 0 -1 8\n0 0 0 0\n0\n", "line 8", "row 2 has too few"),
    ] {
        for command in ["pairs", "pairs --threads 2"] {
            let ran = dlx(command).stdin(format!("{BOARD}{rest}")).run();
            ran.code(2).stdout(ANSWER).stderr_has(&["standard input", place, "case 2", cause]);
        }
    }
}

#[test]
fn text_after_the_final_zero_gets_a_warning() {
    for rest in ["the end", BOARD, "\0"] {
        let ran = on_text(format!("{BOARD}0\n{rest}")).code(0).stdout(ANSWER);
        ran.stderr_has(&["warning", "line 7", "after the final 0"]);
    }
    on_text("").code(0).stdout("").stderr_has(&["warning", "no board"]);
}

#[test]
fn a_cover_has_a_solution_for_each_pairing() {
    let input = format!("{BOARD}2\n-1 -1\n1 2\n2\n0 -1\n-1 0\n2\n-1 1\n-1 1\n0\n");
    let emit = |case| dlx(&format!("pairs --emit-cover --case {case}")).stdin(&input).run();
    for (case, pairings) in [(1, "2\n"), (2, "1\n"), (3, "0\n"), (4, "0\n")] {
        dlx("count").stdin(emit(case).code(0).stdout).run().code(0).stdout(pairings);
    }
    emit(5).code(2).stdout("").stderr_has(&["no case 5"]);
}

#[test]
fn stops_at_the_time_limit() {
    dlx("pairs --time-limit 0").stdin(BOARD).run().code(3).stdout("");
}
