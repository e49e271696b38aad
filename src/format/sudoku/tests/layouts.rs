//! Sound files of every kind, and those that can be read in two ways.

use super::*;

#[test]
fn a_puzzle_is_found_among_other_fields() {
    let zeros = PUZZLE.replace('.', "0");
    for line in [
        format!("17 {PUZZLE}"),
        format!("#17 {PUZZLE}"),
        format!("{PUZZLE}:1:{SOLUTION}"),
        format!("{SOLUTION},{zeros}"),
        format!("{PUZZLE} ED=11.9/1.2/1.2"),
        format!("{PUZZLE}#tough"),
        format!("da39a3ee5e6b4b0d3255bfef95601890afd80709\t{zeros}\t3"),
        format!("1,=\"{zeros}\",easy"),
        format!("{{\"id\": 1, \"puzzle\": \"{zeros}\", \"solution\": \"{SOLUTION}\"}}"),
    ] {
        check(&format!("{line}\n{line}\n"), &[PUZZLE, PUZZLE]);
    }
}

#[test]
fn every_blank_is_taken() {
    for blank in ["0", "-", "_", "*", "X", "x", "·", "–"] {
        let puzzle = EMPTY_TOP_ROW.replace('.', blank);
        check(&puzzle, &[EMPTY_TOP_ROW]);
        check(&plain(&puzzle), &[EMPTY_TOP_ROW]);
    }
    check(&PUZZLE.replace("...", "…").replace('9', "９"), &[PUZZLE]);
}

#[test]
fn a_puzzle_on_one_line_may_be_separated() {
    let cells: Vec<_> = PUZZLE.split_inclusive(|_| true).collect();
    for separator in [" ", ",", ", ", ";", "\t"] {
        check(&cells.join(separator), &[PUZZLE]);
    }
    check(&plain(PUZZLE).replace('\n', "/"), &[PUZZLE]);
    let row = cells.join(",").replace('.', "");
    check(&format!("7,{row}\n8,{row}\n9,{row}\n"), &[PUZZLE; 3]);
}

#[test]
fn titles_comments_and_rules_are_no_puzzles() {
    let rule = "-".repeat(81);
    let text = format!(
        "Puzzles_2024.txt of 1000000\n2024-01-31\n{rule}\nСудоку\n{PUZZLE}\n\n# {PUZZLE}\n\
         #{PUZZLE}\n// more\nMade by 1.0.0 in 0.001200 seconds\n====\n,,,\n{PUZZLE}\nend\n"
    );
    check(&text, &[PUZZLE, PUZZLE]);
}

#[test]
fn numbers_may_count_label_or_end_the_puzzles() {
    for puzzle in [format!("{PUZZLE}\n"), plain(PUZZLE)] {
        check(&format!("2\n{puzzle}{puzzle}0\n"), &[PUZZLE, PUZZLE]);
        check(&format!("1.\n{puzzle}2.\n{puzzle}"), &[PUZZLE, PUZZLE]);
        check(&format!("99999999\n{puzzle}")[4..], &[PUZZLE, "count of 9999, but has 1"]);
    }
}

#[test]
fn grids_are_read_however_they_are_drawn() {
    let boxed = |cells: Vec<&str>, gap: &str, bar: &str| {
        cells.chunks(3).map(|part| part.join(gap)).collect::<Vec<_>>().join(bar)
    };
    let under = |row: usize, rule: &str| if row % 3 == 2 { format!("\n{rule}") } else { "".into() };
    for puzzle in [PUZZLE, EMPTY_TOP_ROW] {
        let drawings = [
            rows(puzzle, |row, cells| boxed(cells, "", "|") + &under(row, "---|---|---")),
            rows(puzzle, |row, cells| boxed(cells, "", "!") + &under(row, "*---------*")),
            rows(puzzle, |row, cells| boxed(cells, " ", "   ") + &under(row, "")),
            rows(puzzle, |row, cells| boxed(cells, " │ ", " ║ ") + &under(row, "══╪══╬══")),
            rows(puzzle, |_, cells| format!("| {} |", boxed(cells, " ", " | ").replace('.', " "))),
            rows(puzzle, |_, cells| format!("|{}|", cells.join("|").replace('.', ""))),
            rows(puzzle, |_, cells| format!("  [{}],", cells.join(", ").replace('.', "0"))),
            rows(puzzle, |_, cells| cells.concat() + "  # a row\n"),
            "    1 2 3 4 5 6 7 8 9\n".to_owned()
                + &rows(puzzle, |row, cells| format!("{} | {}", row + 1, cells.join(" "))),
            format!("[Puzzle]\n{}[State]\n{}", plain(puzzle), plain(SOLUTION)),
        ];
        for drawing in drawings {
            check(&drawing, &[puzzle]);
            check(&format!("{drawing}\n{drawing}"), &[puzzle, puzzle]);
        }
    }
}

#[test]
fn spreadsheets_may_have_margins_labels_and_floats() {
    let cells = |cells: Vec<&str>| cells.join(",").replace('.', "");
    for puzzle in [PUZZLE, EMPTY_TOP_ROW] {
        for text in [
            rows(puzzle, |_, row| format!(",,{},", cells(row))),
            format!("Monday,,,,,,,,\n,,,,,,,,\n{}", sheet(puzzle)),
            format!("A,B,C,D,E,F,G,H,I\n{}", sheet(puzzle)),
            format!("0,1,2,3,4,5,6,7,8\n{}", sheet(puzzle)),
            ",0,1,2,3,4,5,6,7,8\n".to_owned()
                + &rows(puzzle, |index, row| format!("{index},{}", cells(row))),
            rows(&puzzle.replace('.', "0"), |_, row| row.join(".000e+00 ") + ".000e+00"),
            rows(puzzle, |_, row| format!("\"{}\"", row.join("\";\"").replace('.', ""))),
        ] {
            check(&text, &[puzzle]);
        }
    }
}

#[test]
fn an_empty_row_is_a_gap_or_part_of_a_grid() {
    let void = ",,,,,,,,\n";
    for (grids, gap) in [(2, 0), (2, 1), (9, 1), (2, 2), (150, 0), (150, 1)] {
        let puzzles: Vec<_> = [PUZZLE, EMPTY_TOP_ROW].into_iter().cycle().take(grids).collect();
        let sheets: Vec<_> = puzzles.iter().map(|puzzle| sheet(puzzle)).collect();
        check(&sheets.join(&void.repeat(gap)), &puzzles);
    }
    check(&(sheet(PUZZLE) + &void.repeat(2000)), &[PUZZLE]);
    check(&[sheet(PUZZLE), void.repeat(7), sheet(PUZZLE)].concat(), &[PUZZLE, PUZZLE]);
    let lone = format!(",,,,,,,,\n9,,,,,,,,1\n{}", void.repeat(8));
    check(&lone, &["margin or part of the grid"]);
}

#[test]
fn sixteen_lines_of_sixteen_need_a_size_unless_they_repeat_a_digit() {
    let sparse = format!("{SMALL}\n") + &"................\n".repeat(15);
    check(&sparse, &["`Reader::size(4)` or `Reader::size(16)`"]);
    let sized = |size| read_with(&sparse, &Reader { size: Some(size), ..Reader::default() });
    assert_eq!(sized(4), Vec::from_iter(sparse.lines()));
    assert_eq!(sized(16), [sparse.replace('\n', "")]);
    let small = ".2.4.4.221434321";
    for lines in [15, 16, 17, 1600] {
        check(&format!("{small}\n").repeat(lines), &vec![small; lines]);
    }
    check(&format!("{small} easy\n").repeat(16), &[small; 16]);
}

#[test]
fn zero_is_a_blank_or_a_symbol_only_on_evidence() {
    let shape = Shape::of_size(16).unwrap();
    let hex = |cell: &dyn Fn(usize, u8) -> Option<char>| -> String {
        let symbol = |digit: u8| b"0123456789ABCDEF"[usize::from(digit) - 1] as char;
        let cells = solved(shape).into_iter().enumerate();
        cells.map(|(at, digit)| cell(at, digit).unwrap_or(symbol(digit))).collect()
    };
    let dotted = hex(&|at, _| (at % 7 == 3).then_some('.'));
    check(&dotted, &[&dotted]);
    let complete = hex(&|_, _| None);
    check(&complete, &["say `Reader::symbols(\"1-G\")` or `Reader::symbols(\"0-F\")`"]);
    check(&dotted.replace('.', "0"), &["`0` could be a blank or a symbol"]);
    check(&dotted.replace('0', "."), &["one symbol is never given"]);
    check(&dotted.replacen('F', "G", 1), &["`0` could be a blank or a symbol"]);
    let with_g = dotted.replace('0', "G");
    check(&with_g.replace('.', "0"), &[&with_g]);
    check(
        &PUZZLE.replace('9', "0"),
        &["say `Reader::symbols(\"1-9\")` or `Reader::symbols(\"0-8\")`"],
    );

    let with = |symbols: &str| Reader { symbols: symbols.parse().ok(), ..Reader::default() };
    assert_eq!(read_with(&complete, &with("0-F")), [&*complete]);
    assert_eq!(read_with(&complete, &with("1-G")), [complete.replace('0', ".")]);
}

#[test]
fn a_drawing_says_which_way_the_boxes_lie() {
    let boxes = |text: String| match Entries::new(Lines::of(text), &Reader::default())
        .unwrap()
        .next()
    {
        Some(Ok(Entry::Puzzle(puzzle))) => (puzzle.grid.shape().box_rows(), puzzle.boxes_assumed()),
        other => panic!("{other:?}"),
    };
    assert_eq!(boxes("1....6\n".repeat(6)), (2, true));
    assert_eq!(boxes("1 . . . . 6\n".repeat(6)), (2, true));
    assert_eq!(boxes("1..|..6\n".repeat(6)), (2, false));
    assert_eq!(boxes("| 1 . | . . | . 6 |\n".repeat(6)), (3, false));
    assert_eq!(boxes("1. .. .6\n".repeat(6)), (3, false));
    assert_eq!(boxes(("1....6\n".repeat(3) + "------\n").repeat(2)), (3, false));
}

#[test]
fn what_r_and_hodoku_write_and_programs_words_for_a_blank() {
    for blank in ["0", "NA", "-1", "null", "None", "nan", "-1.0"] {
        for (corner, separator) in [("\"\",", ","), ("\"\";", ";"), ("", " "), ("", "\t")] {
            let names =
                Vec::from_iter((1..=9).map(|column| format!("\"V{column}\""))).join(separator);
            let row = |cells: Vec<&str>| cells.join(separator).replace('.', blank);
            let labelled =
                rows(PUZZLE, |at, cells| format!("\"{}\"{separator}{}", at + 1, row(cells)));
            let bare = rows(PUZZLE, |_, cells| row(cells));
            for text in [format!("{corner}{names}\n{labelled}"), format!("{names}\n{bare}"), bare] {
                check(&text, &[PUZZLE]);
            }
        }
    }
    check(&format!("\"\",\"x\"\n\"1\",\"{PUZZLE}\"\n"), &[PUZZLE]);
    let placed = PUZZLE.replacen('9', "+9", 3);
    check(
        &format!(":0000:x:{placed}:::\n:0100:3:{placed}:311 312:345::\n{placed}\n"),
        &[PUZZLE; 3],
    );
}

#[test]
fn grids_of_other_sizes_are_read_in_their_places() {
    let large = plain(PUZZLE);
    let small = "1...\n..2.\n.3..\n...4\n";
    let six = "1....6\n".repeat(6);
    for gap in ["\n", "Next one\n"] {
        let text = [&*large, small, small, &six, &large].join(gap);
        check(&text, &[PUZZLE, SMALL, SMALL, &six.replace('\n', ""), PUZZLE]);
        let bad = "1..\n..2\n.3.\n";
        check(&[&*large, bad, bad, &large].join(gap), &[PUZZLE, "line 11", "line 15", PUZZLE]);
    }
    check(&[&*large, small, small, &large].concat(), &[PUZZLE, SMALL, SMALL, PUZZLE]);
    let mut expected = vec![SMALL; 9];
    expected.push(PUZZLE);
    check(&(format!("{small}\n").repeat(9) + &large), &expected);
}

#[test]
fn pauses_in_a_pipe_change_no_puzzle() {
    let spreadsheet = format!("1,2,3,4,5,6,7,8,9\n{}", sheet(PUZZLE));
    for text in [
        format!("Title\n{PUZZLE}\n{PUZZLE}\n"),
        plain(PUZZLE).repeat(2),
        format!("{0}\n{0}", rows(PUZZLE, |row, cells| cells.join(" ") + ["", "", "\n"][row % 3])),
        format!("{spreadsheet}\n{spreadsheet}"),
        format!("[{0},\n{0}]\n", nested(PUZZLE, "0").replace("], ", "],\n")),
    ] {
        let bursts: Vec<_> = text.split_inclusive('\n').collect();
        let mut found = read_lines(Lines::in_bursts(&bursts), &Reader::default());
        found.retain(|entry| entry != "pause");
        assert_eq!(found, [PUZZLE; 2], "{text}");
    }
}

#[test]
fn a_header_that_counts_is_no_row_above_a_grid_with_an_empty_one() {
    let puzzle = PUZZLE[..72].to_owned() + ".........";
    let table = format!("1,2,3,4,5,6,7,8,9\n{}", sheet(&puzzle));
    check(&table, &[&puzzle]);
    check(&table.repeat(2), &[&puzzle, &puzzle]);
    check(&(table + &sheet(PUZZLE)), &["a header or the first row", PUZZLE]);
}
