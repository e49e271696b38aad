//! A bad puzzle takes one place in the output, and costs no other puzzle.

use super::*;

#[test]
fn a_damaged_line_is_never_taken_for_a_title() {
    let zeros = PUZZLE.replace('.', "0");
    for (line, message) in [
        (PUZZLE[..80].to_owned(), "column 1: the puzzle should have 81 cells, but has 80"),
        (format!("{PUZZLE}."), "but has 82"),
        (format!("id7 {} easy", &PUZZLE[..12]), "column 5: the puzzle should have 81 cells"),
        (format!("first {}", &zeros[..30]), "but has 30"),
        (".".repeat(80), "but has 80"),
        (PUZZLE.replacen('4', "é", 1), "column 8: `é` is neither a blank nor one of 1 to 9"),
        (zeros.replace('0', "o"), "column 1: `o`"),
        ("z".repeat(81), "`z`"),
        (format!("{} {}", &PUZZLE[..40], &PUZZLE[40..]), "but has 41"),
        (format!("{},{SOLUTION}", &zeros[1..]), "but has 80"),
        (format!("{PUZZLE} {PUZZLE}"), "column 83: a second puzzle"),
    ] {
        check(&format!("{line}\n{PUZZLE}\n"), &[message, PUZZLE]);
        check(&format!("{PUZZLE}\n{line}\n{PUZZLE}\n"), &[PUZZLE, "line 2, ", PUZZLE]);
    }
}

#[test]
fn a_lone_damaged_puzzle_is_explained() {
    check(&format!("{PUZZLE}\n.9.1\n{PUZZLE}\n"), &[PUZZLE, "line 2", PUZZLE]);
    check(&PUZZLE[..80], &["should have 81 cells, but has 80"]);
    check(&format!("1 {}", &PUZZLE[..80]), &["should have 81 cells, but has 80"]);
    check(&plain(PUZZLE)[..80], &["line 1: the grid should have 9 rows, but has 8"]);
}

#[test]
fn a_table_row_without_its_puzzle_is_damaged() {
    let good = format!("a,{PUZZLE},{SOLUTION}");
    for (row, message) in [
        (format!("b,,{SOLUTION}"), "a solution, but no puzzle"),
        (format!("b,n/a,{SOLUTION}"), "a solution, but no puzzle"),
        ("b,9.01E+79,8.92E+80".to_owned(), "line 3"),
        ("bad,missing,missing".to_owned(), "line 3"),
    ] {
        let header = "id,puzzle,solution";
        check(&format!("{header}\n{good}\n{row}\n{header}\n{good}\n"), &[PUZZLE, message, PUZZLE]);
    }
}

#[test]
fn a_damaged_row_costs_its_grid_alone() {
    let good = plain(PUZZLE);
    for (row, message) in [
        ("..8.567.\n", "the row should have 9 cells, but has 8"),
        ("..8.S67..\n", "column 5: `S`"),
        ("oo8o567oo\n", "line"),
        ("unreadable\n", "line"),
        ("..8\n", "line"),
        ("", "line"),
        ("..8.567..\n..8.567..\n", "line"),
    ] {
        let bad = good.replace("..8.567..\n", row);
        for gap in ["\n", "Grid 02\n"] {
            check(&[&*good, &bad, &good].join(gap), &[PUZZLE, message, PUZZLE]);
        }
    }
}

#[test]
fn a_word_in_a_spreadsheets_cell_is_pointed_at() {
    for word in ["TBD", "n/a", "about 9"] {
        check(&sheet(PUZZLE).replacen('9', word, 1), &[&format!("line 1, column 2: `{word}`")]);
    }
    for delimiter in [",", "\t"] {
        let text = sheet(PUZZLE).replace(',', delimiter).replacen('9', "#REF!", 1);
        check(&text, &["line 1, column 2: `#REF!`"]);
    }
}

#[test]
fn a_lost_row_spoils_all_the_grids_that_nothing_parts() {
    let good = plain(SOLUTION);
    let short = good.replace("948256731\n", "");
    let lost = "a row is missing or extra";
    check(&format!("{good}{short}{good}\n{good}"), &[lost, lost, "but has 8", SOLUTION]);
    check(&format!("{good}{}", &good[..34]), &[lost]);
    check(&format!("{good}89"), &["line 10"]);
}

#[test]
fn a_stray_empty_line_does_not_cut_a_grid() {
    let good = plain(PUZZLE);
    let broken = plain(PUZZLE).replace("..8.567..\n", "..8.567..\n \n");
    check(&format!("{broken}\n{good}"), &[PUZZLE; 2]);
}

#[test]
fn a_puzzle_in_another_layout_is_not_skipped() {
    let grid = plain(PUZZLE);
    for other in ["1..\n..2\n.3.\n", &grid.replace('.', "o")] {
        check(&format!("{grid}\n{other}\n{grid}"), &[PUZZLE, "line 11", PUZZLE]);
    }
    check(&grid.replace('\n', " as printed\n"), &["line 1"]);
    check(&format!("{grid}{PUZZLE}\n{grid}{SMALL}\n"), &[PUZZLE, PUZZLE, PUZZLE, SMALL]);
}

#[test]
fn a_file_without_puzzles_is_refused() {
    for text in ["", "\n\n", "id,puzzle\n", "Dear all,\nno puzzles today.\n"] {
        check(text, &["no Sudoku found"]);
    }
}

#[test]
fn a_line_beyond_the_limit_ends_the_file_after_the_puzzles_before_it() {
    let text = format!("{PUZZLE}\n{}\n{PUZZLE}\n", "1".repeat(text::LINE_LIMIT + 1));
    let found = read(text);
    assert_eq!(
        found,
        [PUZZLE, "refused test: line 2: the line is over the limit of 1048576 bytes"]
    );
}
