//! JSON of every layout.

use super::*;

fn indented(text: &str) -> String {
    serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(text).unwrap()).unwrap()
}

/// The ways to write one grid as a value.
fn forms(puzzle: &str) -> Vec<String> {
    let strings = rows(puzzle, |_, cells| format!("\"{}\",", cells.concat()));
    let mut forms = vec![
        format!("\"{puzzle}\""),
        format!("{:?}", plain(puzzle)),
        format!("[{}]", strings.trim_end_matches([',', '\n'])),
        nested(puzzle, "0").replace("], [", ", ").replace("[[", "[").replace("]]", "]"),
    ];
    forms.extend(["0", "null", "\"\"", "-1", "\".\"", "0.0"].map(|blank| nested(puzzle, blank)));
    forms
}

#[test]
fn grids_in_lists_and_in_records_beside_solutions() {
    for ((one, other), solution) in
        forms(PUZZLE).iter().zip(forms(EMPTY_TOP_ROW)).zip(forms(SOLUTION))
    {
        let record = |grid| format!(r#"{{"id":"1000000020030004","quiz":{grid},"z":{solution}}}"#);
        for text in [
            format!("[{one},{other}]"),
            format!("[{},{}]", record(one), record(&other)),
            format!("[[{one},{solution}],[{other},{solution}]]"),
            format!(
                r#"{{"count":2,"puzzles":[{one},{other}],"solutions":[{solution},{solution}]}}"#
            ),
            format!(r#"{{"easy":{one},"hard":{other}}}"#),
            format!(r#"{{"a":{{"puzzle":{{"grid":{one}}},"solution":{solution}}},"b":[{other}]}}"#),
        ] {
            check(&text, &[PUZZLE, EMPTY_TOP_ROW]);
            check(&indented(&text), &[PUZZLE, EMPTY_TOP_ROW]);
        }
        let two = [record(one), record(&other)];
        for text in [two.join("\n"), two.join(" "), two.map(|it| indented(&it)).join("\n")] {
            check(&text, &[PUZZLE, EMPTY_TOP_ROW]);
        }
    }
}

#[test]
fn sizes_may_be_mixed_and_a_collection_may_be_long() {
    let small = "[[1,0,0,0],[0,0,2,0],[0,3,0,0],[0,0,0,4]]";
    check(&format!("[{small},{},\"{SMALL}\",]", nested(PUZZLE, "0")), &[SMALL, PUZZLE, SMALL]);
    let list = |count| format!("[{}]", vec![format!("\"{SMALL}\""); count].join(","));
    check(&format!(r#"{{"solution":"{SOLUTION}"}}"#), &[SOLUTION]);
    let mask = nested(&PUZZLE.replace(|c| c != '.', "1"), "0");
    check(
        &format!(r#"{{"checksum":"{}","grid":"{PUZZLE}","fixed":{mask}}}"#, "ab".repeat(32)),
        &[PUZZLE],
    );
    check(&list(15), &[SMALL; 15]);
    check(&list(16), &[SMALL; 16]);
    check(&list(2005), &[SMALL; 2005]);
    check(&format!("[\"{SOLUTION}\",\"{SOLUTION}\"]"), &[SOLUTION; 2]);
}

#[test]
fn a_bad_puzzle_keeps_its_place() {
    let grid = nested(PUZZLE, "0");
    let good = format!(r#"{{"puzzle":"{PUZZLE}"}}"#);
    for (bad, cause) in [
        (grid.replacen("[0, ", "[", 1), "row 1 should be a list of 9 cells"),
        (grid.replacen("[0, 9, 0, 1, 0, 0, 0, 4, 7], ", "", 1), "should have 9 rows, but has 8"),
        (grid.replacen("[0, 9, 0, 1, 0, 0, 0, 4, 7]", "null", 1), "row 1 should be a list"),
        (grid.replacen('9', "10", 1), "`10` is neither a blank nor one of 1 to 9"),
        (grid.replacen('9', "true", 1), "`true`"),
        (format!(r#"{{"grid":"{}"}}"#, &PUZZLE[1..]), "has 80 cells"),
        (format!(r#"{{"puzzle":null,"solution":"{SOLUTION}"}}"#), "has no puzzle"),
        (format!(r#"{{"grid":{grid},"solution":"{}"}}"#, "123456789".repeat(9)), "no solution of"),
        (format!(r#"{{"grid":{grid},"cages":[{{"sum":3,"cells":[0,1]}}]}}"#), "cages"),
    ] {
        check(&format!("[{good},\n{bad},\n{good}]"), &[PUZZLE, cause, PUZZLE]);
    }
    for broken in [&good[..40], &good[..good.len() - 1], &good.replace(':', " ")] {
        check(
            &format!("{good}\n{broken}\n{good}\nend\n"),
            &[PUZZLE, "line 2: not valid JSON", PUZZLE],
        );
    }
    check(&format!("[{good},\n{good},\n"), &["line 2: not valid JSON"]);
    check(
        &format!("{}{good}{}", "[".repeat(200), "]".repeat(200)),
        &["over the limit of 128 levels"],
    );
    check(&indented(&grid).replacen('9', "nine", 1), &["line 4: not valid JSON"]);
    check(&indented(&grid).replace('0', "NaN"), &[PUZZLE]);
    check(&format!("[{good},\n{good} oops]"), &["line 2: not valid JSON"]);
}

#[test]
fn numpy_s_repr_however_it_wraps() {
    let grid = nested(PUZZLE, "0").replace("], ", "],\n       ");
    let floats = nested(PUZZLE, "0").replace(',', ".,").replace(']', ".]").replace("].", "]");
    for text in [
        format!("array({grid})"),
        format!("array({grid}, dtype=int8)"),
        format!(">>> board\narray({grid}, dtype=int8)"),
        format!("board = np.array({grid})"),
        format!("array([{grid}],\n      shape=(1, 9, 9), dtype=uint8)"),
        format!("array({})", floats.replace("0.", "nan").replace("6., ", "6.,\n ")),
        format!("Out[1]:\narray({})", floats.replace("], ", "],\n")),
        floats.replace("], ", "]\n").replace(',', ""),
    ] {
        check(&text, &[PUZZLE]);
    }
}
