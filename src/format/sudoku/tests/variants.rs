//! A variant's rules reach their own puzzle, and what cannot be read is never left out.

use super::*;
use crate::sudoku::{Cell, Rules};

const MAP: &str =
    "111122333111222333114222233444555663444555666744555666778888699777888999777889999";

fn grids_of(lines: Lines) -> Vec<Grid> {
    let grid = |entry| match entry {
        Ok(Entry::Puzzle(puzzle)) => Some(puzzle.grid),
        Ok(Entry::Pause) => None,
        other => panic!("{other:?}"),
    };
    Entries::new(lines, &Reader::default()).unwrap().filter_map(grid).collect()
}

#[track_caller]
fn check_grids(text: &str, expected: &[&Grid]) {
    println!("{text}");
    assert_eq!(Vec::from_iter(&grids_of(Lines::of(text))), expected);
}

fn grid(cells: &str, rules: Rules) -> Grid {
    Grid::with_rules(rules, Vec::from_iter(cells.bytes().map(|it| it.saturating_sub(b'0'))))
        .unwrap()
}

fn classic() -> Rules {
    Rules::new(Shape::CLASSIC)
}

fn mapped(rules: Rules, map: &str) -> Rules {
    rules.with_regions(map.as_bytes()).unwrap()
}

fn cage(rules: Rules, sum: u32, cells: &[(usize, usize)]) -> Rules {
    rules
        .with_cage(sum, &Vec::from_iter(cells.iter().map(|&(row, column)| Cell { row, column })))
        .unwrap()
}

fn relabelled(first: u8) -> String {
    MAP.bytes().map(|digit| char::from(digit - b'1' + first)).collect()
}

fn spaced(cells: &str) -> String {
    rows(cells, |_, cells| cells.join(" "))
}

fn drawn(cells: &str) -> String {
    let rule = "+-------+-------+-------+\n";
    let row = |row, cells: Vec<&str>| {
        let boxes = Vec::from_iter(cells.chunks(3).map(|part| part.join(" "))).join(" | ");
        format!("{}| {boxes} |", if row % 3 == 0 { rule } else { "" })
    };
    rows(cells, row) + rule
}

fn side_by_side(left: &str, right: &str) -> String {
    left.lines().zip(right.lines()).map(|(left, right)| format!("{left}   {right}\n")).collect()
}

#[test]
fn a_map_is_read_beside_below_or_above_its_puzzle() {
    let jigsaw = grid(PUZZLE, mapped(classic(), MAP));
    let bare = grid(PUZZLE, classic());
    for puzzle in [PUZZLE.to_owned(), PUZZLE.replace('.', "0")] {
        for map in [b'1', b'0', b'A', b'a'].map(relabelled) {
            for (text, without) in [
                (format!("{puzzle} {map}\n"), format!("{puzzle}\n")),
                (format!("{puzzle} {}\n", plain(&map).replace('\n', "/")), format!("{puzzle}\n")),
                (format!("{puzzle};{}\n", sheet(&map).replace('\n', ",")), format!("{puzzle}\n")),
                (format!("7,{map},{puzzle}\n"), format!("7,,{puzzle}\n")),
                (format!("{puzzle}{map}\n"), format!("{puzzle}\n")),
                (format!("{puzzle}\nregions: {map}\n"), format!("{puzzle}\n")),
                (format!("{puzzle}\n{}", plain(&map)), format!("{puzzle}\n")),
                (plain(&puzzle) + &plain(&map), plain(&puzzle)),
                (plain(&puzzle) + "\nRegionMap\n" + &plain(&map), plain(&puzzle)),
                (format!("9 9\n{}{}", spaced(&puzzle), spaced(&map)), spaced(&puzzle)),
                (drawn(&puzzle) + "\n" + &drawn(&map), drawn(&puzzle)),
                (sheet(&puzzle) + &sheet(&map), sheet(&puzzle)),
                (side_by_side(&plain(&puzzle), &plain(&map)), plain(&puzzle)),
                (side_by_side(&drawn(&puzzle), &drawn(&map)), drawn(&puzzle)),
            ] {
                check_grids(&text, &[&jigsaw]);
                check_grids(
                    &format!("{without}\n{text}{text}\n{without}"),
                    &[&bare, &jigsaw, &jigsaw, &bare],
                );
            }
            check_grids(&(plain(&map) + &plain(&puzzle)).repeat(2), &[&jigsaw, &jigsaw]);
        }
    }
}

#[test]
fn a_map_is_found_after_many_plain_grids_and_in_a_tables_numbers() {
    let jigsaw = grid(PUZZLE, mapped(classic(), MAP));
    let bare = grid(PUZZLE, classic());
    let puzzle = format!("Grid 1\n{}", plain(&PUZZLE.replace('.', "0")));
    let expected = [vec![&bare; 19], vec![&jigsaw]].concat();
    for first in [b'0', b'1'] {
        check_grids(&(puzzle.repeat(20) + &plain(&relabelled(first))), &expected);
    }
    let floats = |cells: &str| rows(&cells.replace('.', "0"), |_, cells| cells.join(".0,") + ".0");
    check_grids(&(floats(PUZZLE) + &floats(MAP)), &[&jigsaw]);
}

#[test]
fn a_jigsaw_may_have_a_size_without_boxes() {
    let cells = "..5....1..4...........23.";
    let map = "4411144421553215332255332";
    let five = grid(cells, mapped(Rules::new(Shape::without_boxes(5).unwrap()), map));
    let in_rows =
        |cells: &str| String::from_iter((0..5).map(|row| format!("{}\n", &cells[5 * row..][..5])));
    let below = in_rows(cells) + &in_rows(map);
    let nine = grid(PUZZLE, classic());
    check_grids(&format!("{cells} {map}"), &[&five]);
    check_grids(&below, &[&five]);
    check_grids(&format!("{}\n{below}", plain(PUZZLE)), &[&nine, &five]);
    check(&format!("{below}\n{}", in_rows(cells)), &[cells, "needs a map of regions"]);
}

#[test]
fn a_bad_map_is_named_and_spoils_only_its_own_puzzle() {
    let uneven = MAP.replacen('1', "2", 1);
    let cages = "aabbccddeafghhiidejfggklmmejjgnklopppqqgnooorrstuuvwwxxstuuvvwyzsAuuByyyzCADDBEEF";
    for puzzle in [plain(PUZZLE), plain(&PUZZLE.replace('.', "0"))] {
        for (map, cause) in [
            (plain(&uneven), "line 10: region 2 has 10 cells, not 9"),
            (
                plain(MAP).replace("444555663", "44455663"),
                "this map cannot be read: the row should have 9 cells, but has 8",
            ),
            (plain(&MAP[..72]) + "\n\n", "the map should have 9 rows, but has 8"),
            (plain(&MAP.replacen('1', ".", 1)), "line 10: region . has 1 cell"),
            (plain(MAP).repeat(2), "line 19: the puzzle has a map of regions already"),
            (format!("{}\n", &MAP[1..]), "line 10: the map of regions has 80 cells, not 81"),
            ("AABBAABBCCDDCCDD\n".to_owned(), "has 16 cells, not 81"),
            (plain(cages), "their sums must follow it"),
        ] {
            check(&format!("{puzzle}{map}{puzzle}"), &[cause, PUZZLE]);
        }
    }
    check(&format!("{PUZZLE} {uneven}\n{PUZZLE}"), &["line 1: region 2 has 10 cells", PUZZLE]);
    check(&plain(MAP), &["these rules have no puzzle"]);
}

#[test]
fn a_second_grid_is_ignored_only_if_it_is_a_solution() {
    let relabelled = SOLUTION.replace('1', "_").replace('2', "1").replace('_', "2");
    let text = format!("{PUZZLE} {relabelled}\n{PUZZLE} {SOLUTION}\n");
    check(&text, &["line 1: the second grid is no solution", PUZZLE]);
    check(&format!("{SMALL} da39a3ee5e6b4b0d\n"), &[SMALL]);
    let cells = "..43...1.2......";
    let map = "1113133322442244";
    let jigsaw = grid(cells, mapped(Rules::new(Shape::of_size(4).unwrap()), map));
    check_grids(&format!("{cells},{map},2143342112344312"), &[&jigsaw]);
}

#[test]
fn cages_reach_their_own_puzzle() {
    let killer = cage(cage(mapped(classic(), MAP), 17, &[(0, 0), (0, 1)]), 4, &[(8, 8)]);
    let killer = grid(PUZZLE, killer);
    let bare = grid(PUZZLE, classic());
    for puzzle in [format!("{PUZZLE}\n"), plain(PUZZLE), drawn(PUZZLE)] {
        for cages in [
            "cage 17 r1c1 r1c2\ncage 4 r9c9\n",
            "\nCages:\n\nCage 17: R1C2, R1C1  # top\n\n4 R9C9\n",
            "17 = r1c1+r1c2\nsum=4 r9c9\n",
        ] {
            let rules = format!("{cages}{}", plain(MAP));
            check_grids(&format!("{puzzle}{puzzle}{rules}{puzzle}"), &[&bare, &killer, &bare]);
            check_grids(&format!("{rules}{puzzle}{puzzle}"), &[&killer, &bare]);
        }
    }
}

#[test]
fn cages_that_fill_a_grid_need_no_grid() {
    let row = |row| format!("cage 10 r{row}c1 r{row}c2 r{row}c3 r{row}c4\n");
    let text: String = (1..=4).map(row).collect();
    let add = |rules, row| cage(rules, 10, &[0, 1, 2, 3].map(|column| (row, column)));
    let rules = (0..4).fold(Rules::new(Shape::of_size(4).unwrap()), add);
    let killer = grid(&".".repeat(16), rules.clone());
    check_grids(&format!("{text}{text}"), &[&killer, &killer]);
    check(&row(1), &["line 1: these rules have no puzzle"]);

    let code: String = (0..16).map(|cell| format!("{}:", 2560 + cell / 4)).collect();
    let diagonal = grid(&".".repeat(16), rules.with_diagonals());
    check_grids(&format!("2x2::k:{code}\n2x2:d:k:{code}"), &[&killer, &diagonal]);
    check(&format!("3x3::k:{code}"), &["a number for each of 81 cells"]);
    let pointed = format!("A<0000000^{}", "0".repeat(71));
    check_grids(
        &pointed,
        &[&grid(&".".repeat(81), cage(classic(), 10, &[(0, 0), (0, 1), (1, 0)]))],
    );
    check(&pointed.replace('A', ">"), &["no arrow leads from row 1, column 1 to a sum"]);
}

#[test]
fn a_short_silence_among_the_cages_loses_none() {
    let many = format!("{SMALL}\n").repeat(200);
    let bursts = [&format!("{many}cage 4 r4c4\n"), "cage 3 r1c1 r1c2\n"];
    let plain = Rules::new(Shape::of_size(4).unwrap());
    let killer = cage(cage(plain, 4, &[(3, 3)]), 3, &[(0, 0), (0, 1)]);
    assert_eq!(grids_of(Lines::in_bursts(&bursts)).last(), Some(&grid(SMALL, killer)));
}

#[test]
fn a_bad_or_unknown_rule_spoils_only_its_own_puzzle() {
    for puzzle in [format!("{PUZZLE}\n"), plain(PUZZLE)] {
        for (rules, cause) in [
            ("cage 18 r1c1 r1c2\ncage 4 r1c3\n", "adds up to between 3 and 17, not 18"),
            ("cage 4 r1c1\ncage 9 r1c2 r1c1\n", "row 1, column 1 is in a cage already"),
            ("cage 4 r1c10\n", "the grid has no row 1, column 10"),
            ("cage 4 r0c1\n", "cannot be read"),
            ("\nCage 1: 15 = (0,0) (0,1)\n", "cannot be read"),
            ("cage A has 15\n", "cannot be read"),
            ("15 A1 A2 B1\n", "cannot be read"),
            ("thermo r1c1 r1c2 r1c3\n", "cannot be read"),
            ("sum=15 cells=0,1,2\n", "cannot be read"),
            (&plain(&"AAABBBCCC".repeat(9)), "region A has 27 cells"),
        ] {
            check(&format!("{puzzle}{puzzle}{rules}{puzzle}"), &[PUZZLE, cause, PUZZLE]);
            check(&format!("{rules}{puzzle}{puzzle}"), &[cause, PUZZLE]);
        }
        check(&format!("Sum of all fears 2\nTennessee\n{puzzle}Needs an X-Wing\n"), &[PUZZLE]);
    }
    check(&format!("{PUZZLE},cage 4 r1c1 r1c2\n"), &["cannot be read"]);
}

#[test]
fn pencilmarks_are_read_in_each_layout() {
    let candidates = |cell: &str| if cell == "." { "13568".to_owned() } else { cell.to_owned() };
    let places = |cell: &str| -> String {
        ('1'..='9').map(|it| if candidates(cell).contains(it) { it } else { '.' }).collect()
    };
    let wide = rows(PUZZLE, |_, cells| cells.into_iter().map(places).collect());
    let framed = rows(PUZZLE, |row, cells| {
        let rule = if row % 3 == 0 { ".-----------+-----------.\n" } else { "" };
        format!("{rule}| {} |", Vec::from_iter(cells.into_iter().map(candidates)).join(" "))
    });
    let one_line = wide.replace('\n', "") + "\n";
    let blanks = (0..81).filter(|&cell| PUZZLE.as_bytes()[cell] == b'.');
    let mark =
        |rules: Rules, cell| rules.with_candidates(Shape::CLASSIC.cell(cell), &[1, 3, 5, 6, 8]);
    let rules = blanks.into_iter().try_fold(classic(), mark).unwrap();
    let marked = grid(PUZZLE, rules.clone());
    let bare = grid(PUZZLE, classic());
    let mixed = grid(PUZZLE, cage(mapped(rules, MAP), 4, &[(8, 8)]));
    for text in [&wide, &wide.replace('.', "0"), &one_line, &framed] {
        check_grids(&text.repeat(2), &[&marked, &marked]);
        check_grids(&format!("{}\n{text}", plain(PUZZLE)), &[&bare, &marked]);
        check_grids(&format!("{text}{}cage 4 r9c9", plain(MAP)), &[&mixed]);
    }
    check_grids(&format!("{} {MAP}\ncage 4 r9c9", one_line.trim()), &[&mixed]);
    check(&one_line[1..], &["should have 729 characters, but have 728"]);
    check(&one_line.replacen('3', "4", 1), &["column 3: in pencilmarks, this is the place of 3"]);
    check(&wide[82..], &["should have 9 rows, but have 8"]);
    check_grids(&format!("[{:?}]", one_line.trim()), &[&marked]);
    let clashing = "123456789".repeat(9);
    check(&clashing, &[&clashing]);
}
