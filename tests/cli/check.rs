//! `dlx check`

use crate::support::{Ran, dlx, read_data};

fn check(problem: &str, input: &str, output: &str) -> Ran {
    dlx(&format!("check {problem} tests/data/judge/{input} -")).stdin(output).run()
}

/// The problem's sample output, with the first `from` changed to `to`, must get this verdict.
#[track_caller]
fn assert_rejects(problem: &str, from: &str, to: &str, verdict: &str, fault: &str) {
    let right = read_data(&format!("judge/{problem}.out"));
    assert!(right.contains(from));
    let ran = check(problem, &format!("{problem}.in"), &right.replacen(from, to, 1)).code(1);
    assert!(ran.stdout.starts_with(verdict) && ran.stdout.contains(fault), "{ran:#?}");
}

#[test]
fn accepts_the_judges_outputs_with_any_line_ends() {
    for (problem, name, cases) in [("pairs", "pairs", 2), ("egyptian", "egyptian", 2)] {
        let right = read_data(&format!("judge/{name}.out"));
        for output in [right.replace('\n', "\r\n"), right] {
            let ran = check(problem, &format!("{name}.in"), &output);
            ran.code(0).stdout(&format!("accepted: {cases} cases\n")).quiet();
        }
    }
    check("pairs", "pairs-small.in", &read_data("judge/pairs-small.out")).code(0);
}

#[test]
fn names_the_first_wrong_pairs_answer() {
    let board = "-1 -1 -1 -1\n-1 -1 5 -1\n1 0 -1 8\n2 0 6 7\n";
    for (from, to, fault) in [
        ("1 0 -1", "1 3 -1", "line 3, column 3: case 1, row 3, column 2: expected 0, found `3`"),
        ("6 7", "6 0", "case 1, row 4, column 4: expected 7, found `0`"),
        ("6 7", "67", "case 1, row 4, column 3: expected 6, found `67`"),
        ("-1 5", "−1 5", "case 1, row 2, column 2: expected -1, found `−1`"),
        (board, "-1\n", "line 1, column 1: case 1: found -1, but a board fits"),
        ("\n\n-1\n", "\n\n-1 -1\n1 2\n", "line 6, column 1: case 2: expected -1, as no board fits"),
        ("\n\n-1\n", "\n\nnone\n", "case 2: expected `-1`, found `none`"),
        ("\n\n-1\n", "\n", "case 2: the output ends too soon"),
        ("2 0 6 7\n\n-1\n\n", "", "case 1, row 4, column 1: the output ends too soon"),
        ("\n\n-1\n", "\n\n-1\n\n0\n", "line 8, column 1: case 2: the output should end"),
        // Wrong spacing that comes first does not hide a wrong answer.
        ("5 -1\n1 0", "5  -1\n1 4", "case 1, row 3, column 2"),
    ] {
        assert_rejects("pairs", from, to, "wrong answer", fault);
    }
}

#[test]
fn names_the_first_wrong_egyptian_answer() {
    for (from, to, fault) in [
        (" 4 1 6", " 2 1 6", "square 1, row 1, column 1: expected the given 4, found `2`"),
        (" 4 1 6", " 4 0 6", "square 1, row 1, column 2: expected a digit from 1 to 9"),
        (" 4 1 6", " 4 1 1", "square 1, row 1, column 3: row 1 has 1 twice"),
        (" 8 9 2", " 2 9 8", "square 2, row 1, column 1: column 1 has 2 twice"),
        (" 8 9 2", " 8 9 6", "square 2, row 1, column 3: a box has 6 twice"),
        (" 4 1 6", "NO SOLUTION", "the square has a solution"),
        ("#2", "#3", "square 2: expected `EGYPTIAN SQUARE #2`, found `EGYPTIAN SQUARE #3`"),
        (" 2 6 4\n", " 2 6\n", "square 2, row 9, column 9"),
    ] {
        assert_rejects("egyptian", from, to, "wrong answer", fault);
    }
}

#[test]
fn tells_wrong_spacing_from_a_wrong_answer() {
    for (problem, from, to, fault) in [
        (
            "pairs",
            "5 -1\n",
            "5 -1 \n",
            r#"case 1, row 3, column 1: expected "\n" before it, found " \n""#,
        ),
        ("pairs", "6 7", "6\t7", "case 1, row 4, column 4"),
        ("pairs", "7\n\n", "7\n", "case 2"),
        ("pairs", "\n\n-1\n\n", "\n\n-1\n", r#"case 2: expected "\n\n" at the end"#),
        ("pairs", "-1 -1 -1 -1", "-1\n-1\n-1\n-1", "case 1, row 1, column 2"),
        ("egyptian", " 4 1 6", "4 1 6", "square 1, row 1, column 1"),
        ("egyptian", " 8 9 2", " 892", "square 2, row 1, column 2"),
        ("egyptian", "#2", "# 2", "square 2"),
        ("egyptian", "5 1 8 2 6 4\n", "5 1 8 2 6 4\n\n", "square 2"),
    ] {
        assert_rejects(problem, from, to, "wrong spacing", fault);
    }
}

#[test]
fn accepts_any_completion_of_a_square() {
    let empty_squares = format!("2\n{}", "0 0 0 0 0 0 0 0 0\n".repeat(18));
    let ran = dlx("check egyptian - tests/data/judge/egyptian.out").stdin(empty_squares).run();
    ran.code(0).stdout("accepted: 2 cases\n");
}

#[test]
fn a_square_without_a_solution_must_say_so() {
    let solved = read_data("judge/egyptian.out");
    let second = solved.find("\nEGYPTIAN SQUARE #2").unwrap();
    let honest = format!("EGYPTIAN SQUARE #1\n\nNO SOLUTION\n{}", &solved[second..]);
    check("egyptian", "egyptian-as-published.in", &honest).code(0);
    let ran = check("egyptian", "egyptian-as-published.in", &solved).code(1);
    for phrase in ["square 1: expected `NO SOLUTION`", "row 3 has 5 twice", "--repair"] {
        assert!(ran.stdout.contains(phrase), "{ran:#?}");
    }
}

#[test]
fn repair_accepts_the_published_sample() {
    let input = "egyptian-as-published.in";
    let solved = read_data("judge/egyptian.out");
    check("egyptian --repair", input, &solved).code(0).stdout("accepted: 2 cases\n");
    let ran = check("egyptian --repair", input, "EGYPTIAN SQUARE #1\n\nNO SOLUTION\n").code(1);
    assert!(ran.stdout.contains("can be repaired"), "{ran:#?}");
    check("pairs --repair", "pairs.in", "").code(2).stderr_has(&["egyptian only"]);
}

#[test]
fn repair_accepts_any_fewest_changes_and_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in");
    let solved = read_data("judge/egyptian.out");
    let first = &solved[..solved.find("\nEGYPTIAN SQUARE #2").unwrap()];
    // The first row of the answer starts with 4 1 6.
    for (givens, output, verdict) in [
        ("4 4 0", first, "accepted"),
        ("1 1 0", first, "accepted"),
        ("9 9 0", first, "column 2: expected the given 9, found `1`; a repair need change only 1"),
        ("9 0 0", first, "column 1: expected the given 9, found `4`\n"),
        ("4 4 0", &first.replacen(" 4 1 6", " 4 4 6", 1), "row 1 has 4 twice"),
    ] {
        std::fs::write(&input, format!("1\n{givens}{}", " 0".repeat(78))).unwrap();
        let ran = dlx("check egyptian --repair").arg(&input).arg("-").stdin(output).run();
        assert!(ran.stdout.contains(verdict), "{givens}: {ran:#?}");
    }
}

#[test]
fn spacing_can_be_ignored_but_answers_cannot() {
    for (problem, name) in [("pairs", "pairs-small"), ("egyptian", "egyptian")] {
        let flagged = format!("{problem} --ignore-spacing");
        let input = format!("{name}.in");
        let right = read_data(&format!("judge/{name}.out"));
        let words: Vec<_> = right.split_whitespace().collect();
        let in_twos = words.chunks(2).map(|two| two.join(" ") + "\n").collect();
        for output in [words.join(" "), words.join("\n\n"), in_twos] {
            check(problem, &input, &output).code(1);
            check(&flagged, &input, &output).code(0);
            let ran = check(&flagged, &input, &output.replacen('2', "3", 1)).code(1);
            assert!(ran.stdout.starts_with("wrong answer"), "{ran:#?}");
        }
    }
    let guessed = read_data("judge/pairs.out").replace("\n\n-1\n", "\n\n-1 -1\n1 2\n");
    let ran = check("pairs --ignore-spacing", "pairs.in", &guessed).code(1);
    assert!(ran.stdout.contains("case 2: expected -1, as no board fits"), "{ran:#?}");
}

#[test]
fn an_unusable_file_gives_no_verdict() {
    let first_answer = read_data("judge/pairs.out");
    check("pairs", "pairs-cut-short.txt", &first_answer).code(2).stdout("").stderr_has(&["case 2"]);
    let missing = dlx("check pairs tests/data/judge/pairs.in missing.out").run();
    missing.code(2).stdout("").stderr_has(&["missing.out"]);
    dlx("check pairs - -").run().code(2).stderr_has(&["both"]);
}
