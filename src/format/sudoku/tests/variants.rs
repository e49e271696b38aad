//! What is not plain Sudoku is never answered as if it were.

use super::*;

const MAP: &str =
    "111122333111222333114222233444555663444555666744555666778888699777888999777889999";

#[test]
fn a_second_grid_is_ignored_only_if_it_is_a_solution() {
    let relabelled = SOLUTION.replace('1', "_").replace('2', "1").replace('_', "2");
    let letters: String = MAP.bytes().map(|digit| char::from(digit + 16)).collect();
    for second in [MAP, &relabelled, &letters] {
        let text = format!("{PUZZLE} {second}\n{PUZZLE} {SOLUTION}\n");
        check(&text, &["line 1, column 83: the second grid is no solution", PUZZLE]);
    }
    check(&format!("{MAP},{PUZZLE}"), &["column 1: the second grid is no solution"]);
    check(&format!("{SMALL} AABBAABBCCDDCCDD\n{SMALL} da39a3ee5e6b4b0d\n"), &["regions", SMALL]);
}

#[test]
fn cages_and_maps_spoil_their_own_puzzle() {
    let map = plain(&"AAABBBCCC".repeat(9));
    for puzzle in [format!("{PUZZLE}\n"), plain(PUZZLE)] {
        for rules in [
            "cage 4 r1c1 r1c2\ncage 4 r1c3\n",
            "\nCage 1: 15 = (0,0) (0,1)\n",
            "15: R1C1 R1C2\n",
            "15 = r1c1+r1c2\n",
            "cage A has 15\n",
            "15 A1 A2 B1\n",
            "thermo r1c1 r1c2 r1c3\n",
            "sum=15 cells=0,1,2\n",
            &map,
        ] {
            check(&format!("{puzzle}{puzzle}{rules}{puzzle}"), &[PUZZLE, "cannot be read", PUZZLE]);
            check(&format!("{rules}{puzzle}{puzzle}"), &["cannot be read", PUZZLE]);
        }
        check(
            &format!("Sum of all fears 2\nTennessee\n{puzzle}Hidden single: r1c1=8\n"),
            &[PUZZLE],
        );
    }
    check(&format!("{}cage 4 r1c1 r1c2\n", "....\n".repeat(4)), &["line 5: cages"]);
    check(&format!("{PUZZLE},cage 4 r1c1 r1c2\n"), &["column 83: cages"]);
}

#[test]
fn pencilmarks_are_refused() {
    let candidates = |cell: &str| if cell == "." { "13568".to_owned() } else { cell.to_owned() };
    let places = |cell: &str| -> String {
        ('1'..='9').map(|it| if candidates(cell).contains(it) { it } else { '.' }).collect()
    };
    let wide = rows(PUZZLE, |_, cells| cells.into_iter().map(places).collect());
    let drawn = rows(PUZZLE, |row, cells| {
        let rule = if row % 3 == 0 { "+-----------+-----------+\n" } else { "" };
        format!("{rule}| {} |", Vec::from_iter(cells.into_iter().map(candidates)).join(" "))
    });
    for text in [&wide, &wide.replace('\n', ""), &drawn, &format!("[{:?}]", wide.replace('\n', ""))]
    {
        check(text, &["pencilmarks cannot be read"]);
    }
    check(&format!("{}\n{drawn}", plain(PUZZLE)), &[PUZZLE, "pencilmarks"]);
    let clashing = "123456789".repeat(9);
    check(&clashing, &[&clashing]);
}
