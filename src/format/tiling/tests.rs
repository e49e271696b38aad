use super::*;
use crate::tiling::Cell;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn parts(text: &str) -> Parts {
    read(&mut Lines::of(text)).unwrap()
}

fn shape(cells: &[(usize, usize, usize)]) -> Shape {
    Shape::new(cells.iter().map(|&(row, column, layer)| Cell::new(row, column, layer))).unwrap()
}

#[test]
fn a_drawing_may_be_typed_in_many_ways() {
    let expected = Some(shape(&[(0, 0, 0), (1, 0, 0), (1, 2, 0), (0, 1, 1)]));
    for text in [
        "board\n#..\n#.#\nlayer\n.#.\n...\n",
        "board\n#\n#.#\nlayer\n.#",
        "\u{feff}BOARD  \r\n\r\nLayer\r\nX..\r\nx.*\r\n\r\nlayer\r\n\r\n.X\r\n",
        "  board // a\n  # . .  // b\n// c\n  # . #\n  layer\n  . #\n\n\n",
        "board\n#\t.\t.\n#\t.\t#\nlayer\t\t\n.\t#\t\n",
    ] {
        assert_eq!(parts(text).board, expected, "{text:?}");
    }
}

#[test]
fn terms_come_in_any_order() {
    let brick = |name| Piece::new(name, Shape::cuboid(1, 2, 3).unwrap()).unwrap();
    let text = "piece a 1x2x3\npiece b 1×2×3 2\npiece c no-turn 0..4 1X2X3 No-Flip\n\
                piece d any 1x2x3\npiece any 1x2x3 3..\npieces Soma 2 no-flip";
    let mut expected = vec![
        brick("a"),
        brick("b").times(2..=2),
        brick("c").times(0..=4).without_flipping().without_turning(),
        brick("d").any_number(),
        brick("any").times(3..=u32::MAX),
    ];
    expected.extend(Piece::soma().into_iter().map(|piece| piece.times(2..=2).without_flipping()));
    assert_eq!(parts(text), Parts { board: None, pieces: expected });
}

#[test]
fn a_fault_names_its_place_and_its_cause() {
    let many: String = (0..=Puzzle::MAX_PIECES).map(|n| format!("piece P{n} 1x1\n")).collect();
    let tall = format!("board\n{}\n{}", "#".repeat(1000), "#\n".repeat(100));
    for (text, line, column, cause) in [
        ("bord 2x2", 1, 1, "expected `board`, `piece`"),
        ("##\n##", 1, 1, "a drawing must follow"),
        ("board 2x2\n##", 2, 1, "a drawing must follow"),
        ("pieces soma\nlayer", 2, 1, "a drawing must follow"),
        ("# a title\nboard 2x2", 1, 3, "a comment starts with `//`"),
        ("board\n#é#", 2, 2, "`é` in a drawing"),
        ("board\n###\n# #", 3, 3, "do not line up"),
        ("board\n# #\n###", 3, 2, "do not line up"),
        ("board\n ##\n##", 3, 1, "do not line up"),
        ("board\n## ##\n## ##", 2, 4, "do not line up"),
        ("board\n##\n\n##", 4, 1, "write `layer`"),
        ("board\nlayer\nlayer\n#", 3, 1, "a layer has no rows"),
        ("board\n#\nlayer", 1, 1, "a layer has no rows"),
        ("board\nlayer 2", 2, 7, "stands alone"),
        ("board\n..\npieces soma", 1, 1, "no cell is drawn"),
        ("board 1x1\npiece A", 2, 7, "no cell is drawn"),
        ("board\n#\nboard 1x1", 3, 1, "a second board"),
        ("board 6 x 10", 1, 7, "expected a size"),
        ("board 6x10 soma", 1, 12, "nothing may follow"),
        ("board 0x4", 1, 7, "no cell"),
        ("board 99999999999999999999x4", 1, 7, "over the limit of 100000"),
        (&tall, 102, 1, "over the limit of 100000"),
        ("piece", 1, 1, "needs a name"),
        ("piece A,B\n#", 1, 7, "`A,B` cannot name"),
        ("piece A 40x40", 1, 7, "over the limit of 1000 cells"),
        ("piece A 1-3", 1, 9, "expected a count"),
        ("piece A 3..1", 1, 9, "runs backwards"),
        ("piece A 1 3", 1, 11, "a second count"),
        ("piece A 1x2 2x2", 1, 13, "a second size"),
        ("piece A 4294967295", 1, 9, "over the limit of 1000000"),
        ("piece L 1x1\npieces soma", 2, 8, "line 1 already has a piece `L`"),
        ("pieces", 1, 1, "name one of"),
        ("pieces hexominoes", 1, 8, "there is no set `hexominoes`"),
        ("pieces soma 3x3x3", 1, 13, "takes no size"),
        (&many, 1001, 7, "over 1000 pieces"),
    ] {
        let error = read(&mut Lines::of(text)).unwrap_err();
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

/// Files made of the format's own words, which get further into the reader than noise does.
fn near_misses() -> impl Strategy<Value = Vec<u8>> {
    let line = "board( [0-3]x[0-3])?|piece [A-Cé]( ([0-3](\\.\\.[0-3]?)?|any|no-flip|2x[0-2]))*\
                |pieces (soma|dominoes)?|layer|[#.]{1,4}|[#. \t/é]{0,6}";
    prop::collection::vec(line, 0..10).prop_map(|lines| lines.join("\n").into_bytes())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_a_puzzle_or_a_place(bytes in prop_oneof![any::<Vec<u8>>(), near_misses()]) {
        match read(&mut Lines::of(bytes)) {
            Ok(Parts { board: Some(board), pieces }) => {
                prop_assert!(Puzzle::new(board, pieces).is_ok());
            }
            Ok(_) => {}
            Err(error) => prop_assert!(error.line.is_some(), "{}", error),
        }
    }

    #[test]
    fn a_drawn_shape_reads_back(
        cells in prop::collection::vec((0..4usize, 0..4usize, 0..3usize), 1..20),
        indent in " {0,3}",
        gap in " {0,2}",
    ) {
        let mut text = String::from("board\n");
        for layer in 0..3 {
            text += "layer\n";
            for row in 0..4 {
                let marks = [0, 1, 2, 3]
                    .map(|column| if cells.contains(&(row, column, layer)) { "#" } else { "." });
                text += &format!("{indent}{}\n", marks.join(&gap));
            }
        }
        prop_assert_eq!(parts(&text).board, Some(shape(&cells)));
    }
}
