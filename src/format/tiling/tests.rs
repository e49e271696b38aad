use super::*;
use crate::tiling::Cell;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn parts(text: &str) -> Parts {
    Parts::read(&mut Lines::of(text)).unwrap()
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
    assert_eq!(parts(text), Parts { pieces: expected, ..Parts::default() });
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
        ("pieces octominoes", 1, 8, "there is no set `octominoes`"),
        ("pieces soma without", 1, 13, "(V L T Z A B P) after `without`"),
        ("pieces hexominoes without H1 H36", 1, 30, "(H1 to H35) after `without`, but found `H36`"),
        ("board\n##\npeice A", 3, 1, "expected `board`, `piece`"),
        ("board\n##\n# a title", 3, 3, "a comment starts with `//`"),
        ("piece A\n#A", 2, 2, "`A` in a drawing"),
        ("pieces soma 3x3x3", 1, 13, "takes no size"),
        (&many, 1001, 7, "over 1000 pieces"),
    ] {
        let error = Parts::read(&mut Lines::of(text)).unwrap_err();
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

fn assembled(text: &str) -> Result<Puzzle, InputError> {
    parts(text).assemble(Rules::new(), &Lines::of(text))
}

#[test]
fn letters_are_placed_pieces() {
    for (text, count) in [
        ("board\nDD#\nXx*\npieces dominoes", 1u8),
        ("board\n D # #\n D # #\npieces dominoes", 2),
        ("pieces dominoes 4\nboard\nD##D\nD##D", 2),
        ("board\nD#\n##\nlayer\nD#\n##\npieces dominoes", 3),
        ("board\nA#A#\npiece A 2\n#.#", 1),
        ("board\nAABB\n####\npiece A 1x2\npiece B 1x2\npieces dominoes", 1),
    ] {
        assert_eq!(assembled(text).unwrap().cover().count(), count.into(), "{text:?}");
    }
}

#[test]
fn crosses_that_may_be_the_piece_of_that_name_are_refused() {
    let error = assembled("board\n#X#\nXXX\n#X#\npieces pentominoes").unwrap_err();
    assert_eq!((error.line, error.column), (Some(2), Some(2)), "{error}");
    assert!(assembled("board\nxx##\npiece x 1x2 2").is_err());
    for plain in ["XXXX\npiece X 1x2 2", "X##X\npiece X 1x2 2", "XX##\npiece A 1x2 2"] {
        assert_eq!(assembled(&format!("board\n{plain}")).unwrap().cover().count(), 1u8.into());
    }
}

#[test]
fn letters_that_are_no_piece_are_named() {
    for (rows, line, column, cause) in [
        ("###\n#Q#", 3, 2, "`Q` is placed on the board, but no piece has that name"),
        (
            "# v v\n# # #",
            2,
            3,
            "`v` are not its shape, in a way that it may lie on the board; it has 3 cells, not 2",
        ),
        ("###\nvvv", 3, 1, "`v` are not its shape"),
        ("b#b\n#b#", 2, 1, "`b` are not its shape"),
        ("bbb\nbbb", 2, 1, "not 6, and its copies must not touch"),
        ("bbb\n###\nbbb", 4, 1, "`b` is placed more often than its count allows"),
    ] {
        let error = assembled(&format!("board\n{rows}\npieces trominoes")).unwrap_err();
        assert_eq!((error.line, error.column), (Some(line), Some(column)), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn pieces_can_be_left_out_of_a_set() {
    let kept = Piece::soma().into_iter().filter(|piece| !["A", "V"].contains(&piece.name()));
    let expected: Vec<_> = kept.map(Piece::any_number).collect();
    assert_eq!(parts("pieces soma any Without A V").pieces, expected);
    assert_eq!(parts("pieces soma without A\npiece A 1x1").pieces.len(), 7);
}

/// Files made of the format's own words, which get further into the reader than noise does.
fn near_misses() -> impl Strategy<Value = Vec<u8>> {
    let line = "board( [0-3]x[0-3])?|piece [A-Cé]( ([0-3](\\.\\.[0-3]?)?|any|no-flip|2x[0-2]))*\
                |pieces (soma|dominoes)?|layer|[#.]{1,4}|[#AD]{1,4}|[#. \t/é]{0,6}";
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
        match Parts::read(&mut Lines::of(bytes)) {
            Ok(parts) if parts.board.is_some() && !parts.pieces.is_empty() => {
                let has_letters = parts.letters != Letters::default();
                if let Err(error) = parts.assemble(Rules::new(), &Lines::of("")) {
                    prop_assert!(has_letters && error.column.is_some(), "{}", error);
                }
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
