//! `dlx tile`

use crate::support::{Dlx, dlx, read_data};
use std::collections::BTreeSet;

/// One solution: a U as drawn, with a bar on end in it, and a hole.
const CUP: &str = "board\n###.\n####\n####\npiece U no-turn\n#.#\n#.#\n###\npiece I 1x2 2\n";
const CUP_GRID: &str = "U  I1 U  .\nU  I1 U  I2\nU  U  U  I2\n";

fn tile(args: &str) -> Dlx {
    let mut tile = dlx(&format!("tile {args}"));
    tile.command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    tile
}

#[track_caller]
fn assert_distinct(args: &str, count: u32) {
    tile(&format!("{args} --count --distinct")).run().code(0).stdout(&format!("{count}\n")).quiet();
}

#[test]
fn pentominoes_in_rectangles() {
    for (board, count) in [("6x10", 2339), ("5x12", 1010), ("4x15", 368), ("3x20", 2)] {
        assert_distinct(&format!("--pieces pentominoes --board {board}"), count);
    }
}

#[test]
fn pentominoes_round_a_hole_and_in_a_box() {
    assert_distinct("tests/data/tile/scott.txt", 65);
    assert_distinct("--pieces pentominoes --board 2x3x10", 12);
}

#[test]
fn soma_and_dominoes() {
    assert_distinct("--pieces soma --board 3x3x3", 240);
    assert_distinct("--pieces dominoes --board 4x4", 9);
    tile("--pieces dominoes --board 4x4 --count").run().code(0).stdout("36\n");
    tile("--pieces dominoes --board 4x4 --count --json").run().stdout("{\"count\":\"36\"}\n");
}

#[test]
fn all_lists_what_count_counts_on_any_kernel_and_threads() {
    for flags in ["--kernel links --threads 1", "--kernel bits --threads 3"] {
        for (puzzle, count) in [
            ("--pieces dominoes --board 4x4", 36),
            ("--pieces dominoes --board 4x4 --distinct", 9),
            ("--pieces soma --board 3x3x3 --distinct", 240),
        ] {
            let listed = tile(&format!("{puzzle} --all {flags}")).run().code(0).stdout;
            let grids: Vec<_> = listed.trim_end().split("\n\n").collect();
            assert_eq!((grids.len(), BTreeSet::from_iter(&grids).len()), (count, count));
        }
    }
    let one = tile("--pieces dominoes --board 4x4 --threads 3").run().code(0).stdout;
    assert_eq!(one.lines().count(), 4);
}

#[test]
fn a_grid_numbers_copies_and_shows_holes_and_layers() {
    tile("").stdin(CUP).run().code(0).stdout(CUP_GRID).quiet();
    let tower = "board\n##\nlayer\n#.\npiece A1 1x2 no-flip\npiece A 1x1";
    tile("-").stdin(tower).run().stdout("A1 A1    A  .\n");
    let names = "board\n##.#.#\npiece A1 1x2\npiece A 1x1 2";
    tile("-").stdin(names).run().stdout("A1  A1  .   A.1 .   A.2\n");
}

#[test]
fn json_gives_each_piece_with_its_cells() {
    let expected = "{\"pieces\":[{\"name\":\"D\",\"cells\":[[1,0,0],[1,0,1]]}]}\n";
    tile("--json --pieces dominoes").stdin("board\n.\n#\nlayer\n.\n#").run().stdout(expected);
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let with = |variables: &[&str]| {
        let mut tile = tile("--pieces dominoes --board 1x4");
        tile.command.envs(variables.iter().map(|name| (name, "1")));
        tile.run().code(0).stdout
    };
    let coloured = with(&["CLICOLOR_FORCE"]);
    let fills: Vec<_> = coloured.split("[48;5;").skip(1).map(|s| s.split('m').next()).collect();
    assert!(fills[0] == fills[1] && fills[1] != fills[2] && fills[2] == fills[3], "{coloured:?}");
    assert_eq!(with(&["CLICOLOR_FORCE", "NO_COLOR"]), "D1 D1 D2 D2\n");
}

#[test]
fn flags_replace_the_parts_of_a_file() {
    assert_distinct("tests/data/tile/scott.txt --board 3x20", 2);
    tile("--count --pieces dominoes").stdin("board 2x3\npieces soma").run().stdout("3\n");
    tile("--count --board 4x4 --pieces").arg("tetrominoes any").run().stdout("117\n");
    tile("--count --board 1x4 --pieces").arg("dominoes, tetrominoes 0..1").run().stdout("2\n");
}

#[test]
fn a_windows_file_gives_the_same_answer() {
    let text = format!("\u{feff}{}", CUP.replace('\n', " \r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    tile("").stdin(utf16).run().code(0).stdout(CUP_GRID);
}

#[test]
fn no_solution_is_a_count_of_zero_or_exit_1() {
    let wrong_area = "--pieces dominoes --board 51x51";
    tile(wrong_area).run().code(1).stdout("").stderr_has(&["an area of 2601"]);
    tile(&format!("{wrong_area} --count --distinct")).run().code(0).stdout("0\n");
    tile("--pieces tetrominoes --board 4x5").run().code(1).stdout("").stderr_has(&["no solution"]);
}

/// An L and a T with four cells to spare.
const ROOMY: &str = "board 3x4\npiece L\n#..\n###\npiece T\n###\n.#.\n";

#[test]
fn gaps_combine_with_every_question() {
    tile("").stdin(ROOMY).run().code(1).stderr_has(&["cover 8; --gaps lets cells stay empty"]);
    tile("--gaps --count").stdin(ROOMY).run().code(0).stdout("56\n").quiet();
    tile("--gaps --count --distinct").stdin(ROOMY).run().code(0).stdout("14\n");
    for (flags, count) in [("", 56), ("--distinct", 14)] {
        let listed = tile(&format!("--gaps --all {flags}")).stdin(ROOMY).run().code(0).stdout;
        let grids = BTreeSet::from_iter(listed.trim_end().split("\n\n"));
        assert!(grids.len() == count && grids.iter().all(|grid| grid.matches('-').count() == 4));
    }
    let cover = tile("--gaps --emit-cover").stdin(ROOMY).run().code(0).stdout;
    dlx("count").stdin(cover).run().code(0).stdout("56\n");
    // These are the matchings of the grid.
    tile("--gaps --count --pieces dominoes --board 6x6").run().stdout("2989126727\n");
    let crowded = tile("--gaps --pieces pentominoes --board 7x7").run().code(1);
    assert!(crowded.stderr.ends_with("the pieces cover 60\n"), "{crowded:?}");
}

#[test]
fn a_gap_is_shown_apart_from_a_hole() {
    let puzzle = "board\n##.#\npiece D 1x2";
    tile("--gaps").stdin(puzzle).run().code(0).stdout("D D . -\n");
    let pieces = r#"{"pieces":[{"name":"D","cells":[[0,0,0],[0,1,0]]}]"#;
    tile("--gaps --json").stdin(puzzle).run().stdout(&format!("{pieces},\"empty\":[[0,3,0]]}}\n"));
    let full = tile("--gaps --json --board 1x2").stdin(puzzle).run();
    full.stdout(&format!("{pieces},\"empty\":[]}}\n"));
    let svg = tile("--gaps --svg -").stdin(puzzle).run().code(0).stdout;
    assert_eq!(contents(&svg), (vec!["D".to_owned()], 1));
    assert_eq!(svg.matches("stroke-dasharray").count(), 1);
    tile("--gaps").stdin("board 1x2\npiece A 1x3 any").run().code(0).stdout("- -\n");
}

#[test]
fn by_cell_counts_the_listed_packings_that_leave_each_cell_empty() {
    let listed = tile("--gaps --all").stdin(ROOMY).run().stdout;
    let marks: Vec<_> = listed.split_whitespace().collect();
    let empty = |cell| marks.chunks(12).filter(|grid| grid[cell] == "-").count().to_string();
    for flags in ["--by-cell", "--gaps --count --by-cell --threads 3"] {
        let counts = tile(flags).stdin(ROOMY).run().code(0).stdout;
        assert!(counts.split_whitespace().eq((0..12).map(empty)), "{counts}");
    }
    let ledge = "board\n###.#\npiece D 1x2";
    tile("--by-cell").stdin(ledge).run().stdout("1 0 1 . 2\n");
    let json = tile("--by-cell --json").stdin(ledge).run().stdout;
    assert_eq!(json.lines().skip(3).collect::<Vec<_>>(), [r#"{"cell":[0,4,0],"count":"2"}"#]);
    tile("--by-cell --pieces pentominoes --board 8x8 --time-limit 0").run().code(3).stdout("");
}

#[test]
fn by_cell_counts_millions_of_loose_packings() {
    let counts = tile("--by-cell --pieces tetrominoes --board 6x6").run().code(0).stdout;
    let sum: u64 = counts.split_whitespace().map(|count| count.parse::<u64>().unwrap()).sum();
    assert_eq!(sum, 16 * 7_702_544, "each packing leaves 16 cells empty");
}

#[test]
fn a_seed_gives_a_packing_of_its_own_every_time() {
    for puzzle in ["--pieces dominoes --board 8x8", "--pieces pentominoes --board 8x8 --gaps"] {
        let packing = |seed| tile(&format!("{puzzle} --seed {seed}")).run().code(0).stdout;
        let packings: Vec<_> = (0..5).map(packing).collect();
        assert_eq!((BTreeSet::from_iter(&packings).len(), &packing(3)), (5, &packings[3]));
    }
    let all = |flags| {
        let listed = tile(&format!("--gaps --all {flags}")).stdin(ROOMY).run().code(0).stdout;
        listed.trim_end().split("\n\n").map(String::from).collect::<BTreeSet<_>>()
    };
    assert_eq!(all("--seed 1"), all(""));
    assert_eq!(all("--seed 1 --distinct"), all("--distinct"));
}

#[test]
fn placed_pieces_stay_where_they_are_drawn() {
    let listed = tile("tests/data/tile/started.txt --all").run().code(0).stdout;
    let grids: Vec<_> = listed.split("\n\n").collect();
    assert!(
        grids.len() == 2 && grids.iter().all(|it| it.starts_with("V V") && it.contains("\nV "))
    );
    // Another board has none of the file's letters.
    let bare = read_data("tile/started.txt").replace("VV###\nV#", "#####\n##");
    let count = tile("--count").stdin(bare).run().code(0).stdout;
    tile("tests/data/tile/started.txt --count --board 3x5").run().stdout(&count);
    let other_pieces = tile("tests/data/tile/started.txt --pieces pentominoes").run().code(2);
    other_pieces.stderr_has(&["started.txt: line 3, column 1:", "`V`", "5 cells, not 3"]);
}

#[test]
fn trominoes_and_a_set_less_a_piece() {
    tile("--count --board 6x6 --pieces").arg("trominoes any").run().stdout("80092\n");
    tile("--count --board 2x6 --pieces").arg("trominoes any without b").run().stdout("4\n");
}

#[test]
fn bad_input_is_exit_2_with_the_cause() {
    for (args, input, cause) in [
        ("", "board\n###\n# #\n", "standard input: line 3, column 3: the marks do not line up"),
        ("", "pieces soma", "there is no board"),
        ("--board 2x2", "", "there are no pieces"),
        ("--board 2y2 --pieces soma", "", "expected a size such as 6x10"),
        ("--board 2x2 --pieces tetris", "", "--pieces: there is no set `tetris`"),
        ("--board 2x2 --pieces soma,pentominoes", "", "two pieces are named `L`"),
        ("--board 300x300 --pieces pentominoes", "", "too many placements"),
        ("--count --svg x.svg", "", "cannot be used with"),
        ("--count --seed 1", "", "cannot be used with"),
        ("--by-cell --distinct", "", "cannot be used with"),
        ("--json --svg -", "", "cannot share standard output"),
    ] {
        tile(args).stdin(input).run().code(2).stdout("").stderr_has(&[cause]);
    }
}

#[test]
fn a_time_limit_gives_no_count() {
    for flags in ["--count", "--count --distinct", "--all --distinct"] {
        let args = format!("--pieces pentominoes --board 3x4x5 --time-limit 0 {flags}");
        tile(&args).run().code(3).stdout("").stderr_has(&["time limit"]);
    }
    let stopped = tile("--pieces pentominoes --board 3x4x5 --time-limit 0 --count").run();
    stopped.stderr_has(&["unfinished: there are at least"]);
}

#[test]
fn the_emitted_cover_has_the_same_count() {
    for name in ["tile/yard.txt", "tile/steps.txt"] {
        let count = tile("--count").stdin(read_data(name)).run().code(0).stdout;
        assert_ne!(count, "0\n");
        let cover = tile("--emit-cover").stdin(read_data(name)).run().code(0).stdout;
        dlx("count").stdin(cover).run().code(0).stdout(&count);
    }
}

/// The text of each `<text>` element, and the number of filled outlines.
fn contents(svg: &str) -> (Vec<String>, usize) {
    let document = roxmltree::Document::parse(svg).unwrap();
    let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    let texts = named("text").map(|node| node.text().unwrap().to_owned()).collect();
    (texts, named("path").filter(|node| node.has_attribute("fill")).count())
}

#[test]
fn a_picture_has_an_outline_and_a_name_for_each_piece_in_each_layer() {
    let flat = tile("--svg -").stdin(CUP).run().code(0).stdout;
    assert_eq!(contents(&flat), (["U", "I", "I"].map(String::from).into(), 3));
    let solid = tile("--svg - --pieces dominoes").stdin("board\n#.#\nlayer\n#.#").run().stdout;
    let texts = ["D1", "D2", "layer 1", "D1", "D2", "layer 2"];
    assert_eq!(contents(&solid), (texts.map(String::from).into(), 4));
    let sheet = tile("--svg - --pieces dominoes --board 4x4 --all --distinct").run().stdout;
    assert_eq!(contents(&sheet).1, 9 * 8);
}

#[test]
fn a_sheet_that_is_full_says_so() {
    let args = "--svg - --board 20x20 --all";
    let ran = tile(args).stdin("piece A 10x10 any\npiece B 5x10 any\npiece C 5x5 any").run();
    let ran = ran.code(0).stderr_has(&["the first 500 solutions only"]);
    assert_eq!(ran.stdout.matches("<g ").count(), 500);
}

#[test]
fn a_picture_file_is_written_only_when_there_is_something_to_draw() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.svg");
    tile("--svg").arg(&path).stdin(CUP).run().code(0).stdout(CUP_GRID);
    let drawn = std::fs::read_to_string(&path).unwrap();
    assert_eq!(contents(&drawn).1, 3);
    tile("--pieces soma --board 2x2 --svg").arg(&path).run().code(1);
    tile("--svg").arg(&path).arg(&path).run().code(2).stderr_has(&["would overwrite"]);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), drawn);

    let nowhere = tile("--svg").arg(folder.path().join("no/out.svg")).stdin(CUP).run();
    nowhere.code(2).stdout(CUP_GRID).stderr_has(&["cannot write", "out.svg"]);
}

#[test]
fn the_time_limit_ends_the_set_up() {
    // The cover is never printed, so the run cannot have got through its set-up.
    let ran =
        tile("--board 250x250 --pieces pentominoes --emit-cover --time-limit 0 --stats").run();
    ran.code(3).stdout("").stderr_has(&["cut off", "time limit"]);
}
