//! `dlx sudoku`

use crate::support::{Ran, dlx, read_data};
use std::io::{BufRead, BufReader, Write};

const PUZZLE: &str =
    ".9.1...474.1.2...56...879...659...2...8.567..1....35.62...94.5..8.3...79.395..2..";
const SOLUTION: &str =
    "892135647471629385653487912365971428948256731127843596216794853584362179739518264";
const TWO_ANSWERS: &str = ".2.4.4.221434321";
const BOTH_ANSWERS: [&str; 2] = ["1234341221434321", "3214143221434321"];

fn on_file(flags: &str, name: &str) -> Ran {
    dlx(&format!("sudoku {flags} tests/data/sudoku/{name}")).run()
}

fn on_text(flags: &str, text: impl AsRef<[u8]>) -> Ran {
    dlx(&format!("sudoku {flags}")).stdin(text).run()
}

#[test]
fn every_kind_of_file_is_read_without_a_flag() {
    for (puzzles, names) in [
        (1, "utf16.txt id-and-rating.txt bars.ss metadata.sdk drawn.txt"),
        (1, "grid-x.csv spreadsheet.csv spreadsheet.tsv numpy-repr.txt r-write-csv.csv"),
        (2, "line.txt title-and-comments.txt count-first-end-last.txt table.csv"),
        (2, "grid-headers.txt count-then-grids.txt"),
        (3, "bom-mixed-line-ends.sdm"),
    ] {
        for name in names.split(' ') {
            on_file("", name).code(0).stdout(&format!("{SOLUTION}\n").repeat(puzzles)).quiet();
        }
    }
}

#[test]
fn other_blanks_and_mixed_sizes_are_read_without_a_flag() {
    let solution =
        "416327958289516743753489621547192836931648275862735194694251387125873469378964512\n";
    for name in
        ["blank-minus-one.txt", "blank-null.json", "hodoku-placed.txt", "json-indented.json"]
    {
        on_file("", name).code(0).stdout(solution).quiet();
    }
    let mixed = on_file("", "mixed-sizes.txt").code(0).quiet().stdout;
    assert_eq!(Vec::from_iter(mixed.lines().map(str::len)), [81, 16, 16, 81]);
    assert!(mixed.starts_with(&format!("{solution}3142423124131324\n4231314213242413\n")));
}

#[test]
fn a_program_that_writes_one_puzzle_and_waits_gets_its_answer() {
    let small = "1...\n..2.\n.3.1\n..34\n";
    let small_answer = on_text("", small).stdout;
    for (puzzle, answer) in [
        (format!("{PUZZLE}\n"), SOLUTION),
        (format!("{PUZZLE}\r\n"), SOLUTION),
        (format!("{}\n", &PUZZLE[1..]), "error"),
        (format!("{{\"puzzle\": \"{PUZZLE}\"}}\n"), SOLUTION),
        (read_data("sudoku/drawn.txt"), SOLUTION),
        (read_data("sudoku/spreadsheet.csv"), SOLUTION),
        (
            read_data("sudoku/json-indented.json") + "\n",
            on_file("", "blank-null.json").stdout.trim_end(),
        ),
        (small.to_owned(), small_answer.trim_end()),
        (small.replace('\n', "") + "\n", small_answer.trim_end()),
    ] {
        for threads in ["1", "3"] {
            // The limit only ends a run that would otherwise wait for ever.
            let mut child = dlx("sudoku --time-limit 60 --threads").arg(threads).spawn();
            let mut input = child.stdin.take().unwrap();
            let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
            for _ in 0..4 {
                input.write_all(puzzle.as_bytes()).unwrap();
                assert_eq!(answers.next().unwrap().unwrap(), answer, "{puzzle}");
            }
            drop(input);
            assert!(answers.next().is_none());
            assert_ne!(Ran::wait_for(child).code, Some(3));
        }
    }
}

#[test]
fn each_of_qqwings_styles_gives_its_own_solutions() {
    let table = read_data("sudoku/qqwing.csv");
    let solutions = table.lines().filter_map(|row| row.split(',').nth(1)).skip(1);
    let solutions: String = solutions.map(|solution| format!("{solution}\n")).collect();
    assert_eq!(solutions.lines().count(), 2);
    for name in ["qqwing.csv", "qqwing-one-line.txt", "qqwing-compact.txt", "qqwing-readable.txt"] {
        on_file("", name).code(0).stdout(&solutions).quiet();
    }
}

#[test]
fn a_bad_puzzle_keeps_its_line_and_costs_no_other() {
    on_file("", "clash.txt")
        .code(1)
        .stdout(&format!("none\n{SOLUTION}\n"))
        .stderr_has(&["line 1", "row 1 has 7 twice"]);
    on_file("", "short-line.txt")
        .code(2)
        .stdout(&format!("{SOLUTION}\nerror\n{SOLUTION}\n"))
        .stderr_has(&["short-line.txt: line 2", "80"]);
    for flags in ["", "--first", "--unique", "--deduce"] {
        on_file(flags, "no-answer.txt").code(1).stdout("none\n");
        on_text(flags, SOLUTION.replacen('9', "8", 1)).code(1).stdout("none\n");
    }
}

#[test]
fn counts_and_deductions() {
    on_file("--count", "two-answers.txt").code(0).stdout("2\n");
    on_file("--count", "empty-4x4.txt").code(0).stdout("288\n");
    on_file("--count", "clash.txt").code(0).stdout("0\n1\n");
    on_file("--count --limit 10", "one-given.txt").code(0).stdout("10+\n");
    on_file("--count --limit 3", "two-answers.txt").code(0).stdout("2\n");
    on_file("--deduce", "two-answers-deduced.txt").code(0).stdout(".2.4.4.221434321\n");
}

#[test]
fn several_solutions_are_marked_and_fail_only_under_unique() {
    let [one, other] = BOTH_ANSWERS;
    let is_either = |ran: Ran, form: &dyn Fn(&str, &str) -> String| {
        assert!([form(one, other), form(other, one)].contains(&ran.stdout), "{ran:#?}");
    };
    is_either(on_text("--first", TWO_ANSWERS).code(0), &|a, _| format!("{a}\n"));
    is_either(on_text("", TWO_ANSWERS).code(0), &|a, _| format!("{a} multiple\n"));
    let strict = on_text("--unique", TWO_ANSWERS).code(1).stderr_has(&["row 1, column 1 can be"]);
    is_either(strict, &|a, b| format!("{a} multiple {b}\n"));
    is_either(on_text("--unique --json", TWO_ANSWERS).code(1), &|a, b| {
        format!("{{\"status\":\"multiple\",\"grid\":\"{a}\",\"second\":\"{b}\"}}\n")
    });
    on_text("--unique", PUZZLE).code(0).stdout(&format!("{SOLUTION}\n")).quiet();
}

#[test]
fn the_answer_uses_the_symbols_of_the_input_at_every_size() {
    let numbers: Vec<_> = (1..=25).map(|number| number.to_string()).collect();
    let characters = |text: &str| text.chars().map(String::from).collect::<Vec<_>>();
    for (box_rows, symbols, separator) in [
        (2, characters("abcd"), ""),
        (2, characters("123456"), ""),
        (2, characters("12345678"), ""),
        (3, characters("123456789ABC"), ""),
        (4, characters("0123456789ABCDEF"), ""),
        (4, characters("123456789ABCDEFG"), ""),
        (4, characters("ABCDEFGHIJKLMNOP"), ""),
        (5, characters("ABCDEFGHIJKLMNOPQRSTUVWXY"), ""),
        (5, numbers, " "),
    ] {
        let size = symbols.len();
        let shift = |row: usize| row * (size / box_rows) + row / box_rows;
        let symbol = |cell: usize| &*symbols[(shift(cell / size) + cell) % size];
        let solution: Vec<_> = (0..size * size).map(symbol).collect();
        let mut puzzle = solution.clone();
        puzzle.iter_mut().step_by(size + 1).for_each(|cell| *cell = ".");
        let rows: Vec<_> = puzzle.chunks(size).map(|row| row.join(separator)).collect();
        for text in [rows.join("\n"), rows.join(separator)] {
            on_text("", text).code(0).stdout(&(solution.join(separator) + "\n")).quiet();
        }
    }
}

#[test]
fn flags_settle_what_the_input_leaves_open() {
    let sixteen = format!("1{}\n", ".".repeat(15)) + &"................\n".repeat(15);
    on_text("--count", &sixteen).code(2).stdout("").stderr_has(&["--size"]);
    on_text("--count --size 4", &sixteen).code(0).stdout(&format!("72\n{}", "288\n".repeat(15)));
    on_text("--symbols WORD", ".ORDRD.OO.DRDROW").code(0).stdout("WORDRDWOOWDRDROW\n");

    let tall = read_data("sudoku/tall-boxes.txt");
    let solution = on_text("", &tall).code(0).stdout;
    let undrawn = tall.replace(['|', '-', '+', '\n'], "");
    on_text("", &undrawn).code(1).stdout("none\n").stderr_has(&["--box 3x2"]);
    on_text("--box 3x2", &undrawn).code(0).stdout(&solution);
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    for (flags, message) in [
        ("--size 7", "--size"),
        ("--box 1x9", "--box"),
        ("--symbols 1-7", "7 symbols"),
        ("--size 16 --box 3x3", "disagree"),
        ("--size 4", "size 4"),
        ("--first --count", "cannot be used with"),
        ("--limit 2", "--count"),
        ("--first --limit 2", "cannot be used with"),
        ("--count --limit 0", "--limit"),
        ("--json --output grid", "cannot be used with"),
    ] {
        on_text(flags, PUZZLE).code(2).stdout("").stderr_has(&[message]);
    }
}

#[test]
fn json_has_a_record_for_each_puzzle() {
    let text = format!("{PUZZLE}\n{}\n{}\n", &PUZZLE[1..], PUZZLE.replacen('.', "9", 1));
    let solved = |status| format!("{{\"status\":\"{status}\",\"grid\":\"{SOLUTION}\"}}\n");
    let rest = "{\"status\":\"error\"}\n{\"status\":\"none\"}\n";
    for (flag, status) in [("", "unique"), ("--first", "solved"), ("--deduce", "deduced")] {
        on_text(&format!("--json {flag}"), &text).code(2).stdout(&(solved(status) + rest));
    }
    on_text("--json --count", TWO_ANSWERS).stdout("{\"count\":\"2\"}\n");
    on_text("--json --count --limit 2", TWO_ANSWERS)
        .stdout("{\"count\":\"2\",\"at_limit\":true}\n");
}

#[test]
fn boxed_grids_can_be_read_again() {
    for name in ["line.txt", "tall-boxes.txt", "numbers-12x12.txt"] {
        let boxed = on_file("--output grid", name).code(0).stdout;
        assert!(boxed.starts_with("+--"), "{boxed}");
        on_text("", boxed).code(0).stdout(&on_file("", name).stdout);
    }
}

#[test]
fn each_file_has_its_own_layout_and_a_bad_one_stops_no_other() {
    let files =
        ["drawn.txt", "absent.txt", "two-answers.txt"].map(|n| format!("tests/data/sudoku/{n}"));
    on_text(&format!("--count {} -", files.join(" ")), ".".repeat(16))
        .code(2)
        .stdout("1\n2\n288\n")
        .stderr_has(&["absent.txt: cannot open it"]);
}

#[test]
fn answers_keep_the_input_order_on_any_threads() {
    let relabel = |text: &str, by: usize| -> String {
        let digit = |d: u32| char::from(b'1' + ((d as usize + by) % 9) as u8);
        text.chars().map(|c| c.to_digit(10).map_or(c, digit)).chain(['\n']).collect()
    };
    let mut puzzles = String::new();
    let mut answers = String::new();
    for index in 0..1500 {
        let damaged = index % 97 == 96;
        puzzles += &relabel(&PUZZLE[usize::from(damaged)..], index * index / 7);
        answers += &relabel(if damaged { "error" } else { SOLUTION }, index * index / 7);
    }
    for flags in ["--threads 1", "--threads 4", "--threads 2 --kernel links"] {
        let ran = on_text(&format!("--stats {flags}"), &puzzles).code(2).stdout(&answers);
        let totals = ran.stderr.lines().last().unwrap();
        assert!(totals.contains("1500 puzzles, 1485 unique, 15 error;"), "{totals}");
        assert!(totals.ends_with("puzzles a second"), "{totals}");
    }
}

#[test]
fn endless_input_is_answered_as_it_comes_until_the_pipe_closes() {
    let mut child = dlx("sudoku --threads 2").spawn();
    let mut input = child.stdin.take().unwrap();
    let output = child.stdout.take().unwrap();
    let feeder = std::thread::spawn(move || while writeln!(input, "{PUZZLE}").is_ok() {});
    assert_eq!(BufReader::new(output).lines().next().unwrap().unwrap(), SOLUTION);
    Ran::wait_for(child).code(0).quiet();
    feeder.join().unwrap();
}

#[test]
fn a_time_limit_keeps_the_earlier_answers_and_prints_no_partial_count() {
    let text = format!("{PUZZLE}\n{}\n{PUZZLE}\n", ".".repeat(81));
    let ran = on_text("--count --time-limit 1 --threads 2", text);
    let ran = ran.code(3).stderr_has(&["time limit"]);
    // On a very busy machine, the time may be up before the first puzzle.
    assert!(["1\n", ""].contains(&&*ran.stdout), "{ran:#?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let mut command = dlx("sudoku tests/data/sudoku/line.txt");
    command.command.stdout(std::fs::File::create("/dev/full").unwrap());
    command.run().code(2).stderr_has(&["cannot write"]);
}

#[test]
fn an_emitted_cover_has_the_puzzles_solutions() {
    let text = format!("{TWO_ANSWERS}\n{}\n{}\n", &TWO_ANSWERS[1..], ".".repeat(16));
    for (case, count) in [(1, "2\n"), (3, "288\n")] {
        let cover = on_text(&format!("--emit-cover --case {case}"), &text).code(0).stdout;
        dlx("count").stdin(cover).run().code(0).stdout(count);
    }
    on_text("--emit-cover --case 2", &text).code(2).stdout("").stderr_has(&["line 2"]);
    on_text("--emit-cover --case 4", &text).code(2).stderr_has(&["no case 4"]);
}
