//! `dlx sudoku` on variants, its lists and pictures, and `dlx generate sudoku`.

use crate::support::{dlx, read_data};
use std::collections::BTreeSet;

const MARKED: &str =
    "416327958289516743753489621547192836931648275862735194694251387125873469378964512\n";
const JIGSAW: &str =
    "768941352342657198514389267295813674136794825487265913879526431923178546651432789\n";
const DIAGONAL: &str =
    "893457216654231897217689534738962145129548763546713982971324658485176329362895471\n";
const FIVE: &str = "4411144421553215332255332";

/// How many digits each group of texts in a picture has.
fn texts(svg: &str) -> Vec<usize> {
    let svg = roxmltree::Document::parse(svg).unwrap();
    let count =
        |group: roxmltree::Node| group.children().filter(|it| it.has_tag_name("text")).count();
    svg.descendants().map(count).filter(|&texts| texts > 0).collect()
}

#[test]
fn each_variant_is_solved_and_emitted() {
    for (args, solution) in [
        ("tests/data/sudoku/jigsaw-one-line.txt", JIGSAW),
        ("tests/data/sudoku/pencilmarks-729.txt", MARKED),
        ("tests/data/sudoku/pencilmarks-grid.txt", MARKED),
        ("tests/data/sudoku/diagonal.txt --diagonal", DIAGONAL),
        ("tests/data/sudoku/killer.txt", "1342243141233214\n"),
    ] {
        dlx(&format!("sudoku --unique {args}")).run().code(0).stdout(solution).quiet();
        let cover = dlx(&format!("sudoku --emit-cover {args}")).run().code(0).quiet();
        dlx("count").stdin(cover.stdout).run().stdout("1\n");
    }
}

#[test]
fn the_flag_gives_every_puzzle_its_regions() {
    let line = read_data("sudoku/jigsaw-one-line.txt");
    let (puzzle, map) = line.trim().split_once(' ').unwrap();
    let command = format!("sudoku --regions {map}");
    dlx(&command).stdin(format!("{puzzle}\n{puzzle}\n")).run().code(0).stdout(&JIGSAW.repeat(2));
    dlx(&command).stdin(&line).run().code(2).stdout("error\n").stderr_has(&["regions already"]);
    dlx(&format!("{command} --size 4")).run().code(2).stderr_has(&["4 and 9 rows"]);
    dlx("sudoku --regions AABBAABBCCDDCCDB").run().code(2).stderr_has(&["region B has 5 cells"]);
}

#[test]
fn a_killer_without_a_solution_says_why() {
    let killer = read_data("sudoku/killer.txt");
    for (text, cause) in [
        (killer.replace("cage 5", "cage 6"), "the cages fill the grid, but add up to 41, not 40"),
        (killer.replacen("....", "4...", 1), "the cage at row 1, column 1 cannot add up to 4"),
    ] {
        dlx("sudoku").stdin(text).run().code(1).stdout("none\n").stderr_has(&[cause]);
    }
}

#[test]
fn all_lists_each_puzzles_solutions_up_to_the_limit() {
    let listed = dlx("sudoku --all tests/data/sudoku/empty-4x4.txt").run().code(0).stdout;
    assert_eq!((listed.lines().count(), BTreeSet::from_iter(listed.lines()).len()), (288, 288));
    let three = format!("{0}\n11{1}\n{0}\n", ".".repeat(81), ".".repeat(79));
    let listed = dlx("sudoku --all --limit 2").stdin(&three).run().code(1).stdout;
    assert_eq!(Vec::from_iter(listed.lines().map(str::len)), [81, 81, 0, 4, 0, 81, 81]);
    let json = dlx("sudoku --all --limit 1 --json").stdin(&three).run().stdout;
    assert!(json.lines().nth(2).unwrap().starts_with(r#"{"puzzle":3,"status":"solved","grid":"#));
    dlx("sudoku --all --count").run().code(2);
    dlx("sudoku --all --time-limit 0").stdin(&three).run().code(3);
}

#[test]
fn pictures_show_puzzles_or_solutions() {
    let drawn = |args: &str| texts(&dlx(&format!("sudoku --svg - {args}")).run().code(0).stdout);
    assert_eq!(drawn("tests/data/sudoku/killer.txt"), [9, 16]);
    assert_eq!(drawn("--unsolved tests/data/sudoku/killer.txt"), [9]);
    assert_eq!(drawn("--all tests/data/sudoku/list-all.txt"), [8; 8]);
    let marks = read_data("sudoku/pencilmarks-729.txt").matches(char::is_numeric).count();
    assert_eq!(drawn("--unsolved tests/data/sudoku/pencilmarks-729.txt"), [marks]);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sheet.svg");
    let made = dlx("generate sudoku --seed 1 --svg").arg(&file).run().code(0).stdout;
    let picture = std::fs::read_to_string(&file).unwrap();
    assert_eq!(texts(&picture), [made.matches(char::is_numeric).count()]);
    dlx("sudoku --svg").arg(&file).arg(&file).run().code(2).stderr_has(&["would overwrite"]);
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_threads() {
    let made = |args: &str| dlx(&format!("generate sudoku {args}")).run().code(0).quiet().stdout;
    let puzzles = made("-n 30 --seed 5 --threads 1");
    assert_eq!(BTreeSet::from_iter(puzzles.lines()).len(), 30);
    assert_eq!(made("-n 30 --seed 5 --threads 3"), puzzles);
    assert!(puzzles.starts_with(&made("-n 2 --seed 5")) && !puzzles.contains(&made("--seed 6")));
}

#[test]
fn generated_puzzles_are_read_back_at_their_difficulty() {
    for (making, solving, level) in [
        ("--symmetry half-turn", "", "blocked"),
        ("--size 6 --diagonal", "--diagonal", "search"),
        (&format!("--regions {FIVE}"), "", "forced"),
    ] {
        let made =
            dlx(&format!("generate sudoku -n 2 --seed 1 --difficulty {level} {making}")).run();
        let rated = dlx(format!("sudoku --rate {solving}").trim()).stdin(made.code(0).stdout).run();
        rated.code(0).stdout(&format!("{level}\n").repeat(2));
    }
    dlx("sudoku --rate tests/data/sudoku/list-all.txt").run().code(0).stdout("multiple\n");
}

#[test]
fn the_generator_says_what_it_could_not_do() {
    let made = dlx("generate sudoku --size 16 --effort 100 --seed 1").run().code(0);
    let made = made.stderr_has(&["1 of 1 may not be minimal", "--effort 100"]);
    dlx("sudoku --count").stdin(made.stdout).run().stdout("1\n");
    dlx("generate sudoku --size 7").run().code(2).stderr_has(&["--regions"]);
    let impossible = dlx("generate sudoku --diagonal --regions AAABBBBACCDDCCDD").run();
    impossible.code(1).stdout("").stderr_has(&["no grid keeps these rules"]);
}

const NEWSPAPER: &str = "Greater Manchester Evening News";
const PROPER: &str = "1.....2..3.....4";

#[test]
fn a_title_of_a_further_rule_changes_no_answer_about_a_puzzle_with_one_solution() {
    let questions = "--first --unique --count --all --deduce --rate --json --emit-cover";
    for flags in questions.split(' ').chain(["", "--unsolved --svg -"]) {
        let ask = |text: String| dlx(&format!("sudoku {flags}")).stdin(text).run();
        let untitled = ask(format!("{PROPER}\n")).code(0).stdout;
        ask(format!("{NEWSPAPER}\n{PROPER}\n")).code(0).stdout(&untitled);
        for improper in ["1...............", "11.............."] {
            let ran = ask(format!("{NEWSPAPER}\n{improper}\n"));
            ran.code(2).stderr_has(&["line 1", "names a variant that is not supported"]);
        }
    }
    for text in [
        format!("The Little Rock Arrow\n{PROPER}\n"),
        format!("A real killer\n{PROPER}\n"),
        format!("{PROPER}\nSudoku X\n"),
        format!("{PROPER} Knightsbridge Times\n"),
        format!(r#"{{"title":"{NEWSPAPER}","puzzle":"{PROPER}"}}"#),
    ] {
        dlx("sudoku").stdin(text).run().code(0).stdout("1243342143122134\n").quiet();
    }
}

#[test]
fn each_puzzle_below_a_title_is_judged_under_the_rules_of_the_flags() {
    let count = |flags: &str, puzzles: &str| {
        dlx(&format!("sudoku --count {flags}")).stdin(format!("{NEWSPAPER}\n{puzzles}\n")).run()
    };
    count("", &format!("{PROPER}\n123434..........\n{PROPER}")).code(2).stdout("1\nerror\n1\n");
    count("--diagonal", "123434..........").code(0).stdout("1\n");
    count("--regions aaababbbccddccdd", "..43...1.2......").code(0).stdout("1\n");
    count("--regions aaaabbbbccccdddd", PROPER).code(2).stdout("error\n");
}

#[test]
fn a_rule_that_replaces_the_boxes_or_that_a_key_states_always_matters() {
    for words in [
        "Jigsaw",
        "Killer jigsaw",
        "Toroidal Sudoku",
        "Futoshiki",
        "Greater Latin square",
        "variant: thermo",
        "thermo r1c1 r1c2",
    ] {
        dlx("sudoku").stdin(format!("{words}\n{PROPER}\n")).run().code(2).stdout("error\n");
    }
}
