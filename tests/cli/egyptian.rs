//! `dlx egyptian`

use crate::support::{dlx, read_data};

fn sample() -> (String, String) {
    (read_data("judge/egyptian.in"), read_data("judge/egyptian.out"))
}

/// The sample's answer to its first square alone.
fn first_answer() -> String {
    sample().1.split_inclusive('\n').take(11).collect()
}

#[test]
fn the_sample_gives_its_answer_on_each_kernel_and_on_threads() {
    let (input, output) = sample();
    for flags in ["", "--kernel links", "--kernel bits", "--threads 3", "--repair"] {
        dlx(&format!("egyptian {flags}")).stdin(&input).run().code(0).stdout(&output).quiet();
    }
}

#[test]
fn line_ends_and_spacing_do_not_matter() {
    let (input, output) = sample();
    for input in
        [input.replace('\n', " \r\n\r\n"), input.replace('\n', "\t"), format!("\u{feff}{input}")]
    {
        dlx("egyptian").stdin(input).run().code(0).stdout(&output).quiet();
    }
}

#[test]
fn a_square_without_a_solution_is_named_and_the_rest_are_solved() {
    let second: String = sample().1.split_inclusive('\n').skip(11).collect();
    dlx("egyptian tests/data/judge/egyptian-as-published.in")
        .run()
        .code(1)
        .stdout(&format!("EGYPTIAN SQUARE #1\n\nNO SOLUTION\n{second}"))
        .stderr_has(&["square 1", "row 3 has 5 twice, in columns 1 and 5", "--repair"]);
}

#[test]
fn repair_mends_the_published_misprint() {
    dlx("egyptian --repair tests/data/judge/egyptian-as-published.in")
        .run()
        .code(0)
        .stdout(&sample().1)
        .stderr_has(&["square 1: changed the given in row 3, column 5 from 5 to 4"]);
}

#[test]
fn repair_changes_three_givens_and_no_more() {
    let square = |ones| format!("1\n{}{}", "1 ".repeat(ones), "0 ".repeat(81 - ones));
    let ran = dlx("egyptian --repair").stdin(square(4)).run().code(0);
    assert_eq!(ran.stderr.matches("changed the given in row 1").count(), 3);
    dlx("egyptian --repair")
        .stdin(square(5))
        .run()
        .code(1)
        .stdout("EGYPTIAN SQUARE #1\n\nNO SOLUTION\n")
        .stderr_has(&["more than 3 givens"]);
}

#[test]
fn bad_input_is_named_after_the_earlier_answers() {
    let input = sample().0;
    let in_square_2 = |row: &str| input.replace("0 0 8 0 5 6 7 0 0", row);
    for (input, message) in [
        (input.replacen('2', "1", 1), "line 11, column 1: the count of squares is 1, but"),
        (input[..input.len() - 18].to_owned(), "square 2 of 2: the input ends after 72"),
        (in_square_2("0 0 8 0 x 6 7 0 0"), "line 15, column 9: square 2 of 2: `x`"),
        (in_square_2("0 0 8 0 15 6 7 0 0"), "line 15, column 9: square 2 of 2: 15 is not a digit"),
        (in_square_2("0 0 8 0 -5 6 7 0 0"), "-5 is not a digit"),
        (in_square_2("0 0 8 0 6 7 0 0"), "line 15: square 2 of 2: row 5 has too few"),
    ] {
        dlx("egyptian").stdin(input).run().code(2).stdout(&first_answer()).stderr_has(&[message]);
    }
}

#[test]
fn the_count_is_checked_and_allocates_nothing() {
    let (input, output) = sample();
    dlx("egyptian")
        .stdin(input.replacen('2', "999999999999", 1))
        .run()
        .code(2)
        .stdout(&output)
        .stderr_has(&["square 3 of 999999999999"]);
    for count in ["", "-1", "two", "99999999999999999999"] {
        dlx("egyptian").stdin(count).run().code(2).stdout("").stderr_has(&["the count of squares"]);
    }
    dlx("egyptian").stdin("0\n").run().code(0).stdout("").quiet();
}

#[test]
fn an_emitted_cover_has_the_squares_solutions() {
    let emit = |flags: &str| {
        dlx(&format!("egyptian tests/data/judge/egyptian-as-published.in --emit-cover {flags}"))
            .run()
    };
    dlx("count").stdin(emit("").code(0).stdout).run().code(0).stdout("0\n");
    dlx("count").stdin(emit("--case 2").code(0).stdout).run().code(0).stdout("1\n");
    let repair = dlx("best").stdin(emit("--repair").code(0).stdout).run().code(0);
    assert!(repair.stdout.starts_with("cost 1\n"), "{repair:#?}");
    emit("--case 3").code(2).stderr_has(&["no case 3"]);
}
