mod oracle;
mod random;

use super::*;
use dlx::{BigUint, Outcome};
use std::collections::BTreeSet;

fn puzzle([rows, columns, layers]: [usize; 3], pieces: impl IntoIterator<Item = Piece>) -> Puzzle {
    Puzzle::new(Shape::cuboid(rows, columns, layers).unwrap(), pieces).unwrap()
}

fn bar(name: &str, length: usize) -> Piece {
    Piece::new(name, Shape::cuboid(1, length, 1).unwrap()).unwrap()
}

/// The distinct solutions, and the nodes that it took to count them.
fn distinct(puzzle: &Puzzle) -> (BigUint, u64) {
    let mut solver = puzzle.cover().solver();
    let count = puzzle.count_distinct(&mut solver).unwrap().finished().unwrap();
    (count, solver.stats().nodes)
}

#[test]
fn symmetry_prunes_the_search() {
    let soma = puzzle([3, 3, 3], Piece::soma());
    let mut solver = soma.cover().solver();
    assert_eq!(solver.count().unwrap().finished(), Some((240u32 * 48).into()));
    let (count, nodes) = distinct(&soma);
    assert_eq!(count, 240u32.into());
    // The plain count finds the symmetry too, but only once it has shown itself long.
    assert!(nodes * 3 < solver.stats().nodes, "{nodes} of {:?}", solver.stats());
}

#[test]
fn distinct_solutions_are_counted_without_listing_them() {
    let (count, nodes) = distinct(&puzzle([12, 12, 1], [bar("D", 2).any_number()]));
    assert_eq!(count, 6_632_560_613_086_062u64.into());
    assert!(nodes < 5_000_000, "{nodes}");
}

#[test]
fn counts_by_cell_are_the_same_in_little_memory() {
    let board = Shape::cuboid(10, 10, 1).unwrap();
    let pieces = [bar("D", 2).any_number()];
    let puzzle = Puzzle::with_rules(board, pieces, &Rules::new().with_gaps()).unwrap();
    let mut solver = puzzle.cover().solver();
    let counts = puzzle.count_by_cell(&mut solver).unwrap();
    solver.set_memory_limit(Some(4 << 20));
    solver.set_node_limit(Some(10_000_000));
    solver.reset(&puzzle.cover());
    assert!(solver.count_by_option().is_err(), "the record must not fit");
    assert_eq!(puzzle.count_by_cell(&mut solver).unwrap(), counts);
}

#[test]
fn a_stopped_count_is_a_lower_bound_and_the_solver_stays_fit() {
    let soma = puzzle([3, 3, 3], Piece::soma());
    let mut solver = soma.cover().solver();
    solver.set_node_limit(Some(500));
    let outcome = soma.count_distinct(&mut solver).unwrap();
    assert!(matches!(outcome, Outcome::Stopped { so_far } if so_far < 240u32.into()));
    solver.set_node_limit(None);
    assert_eq!(soma.count_distinct(&mut solver).unwrap().finished(), Some(240u32.into()));
}

#[test]
fn an_obstacle_is_named_and_ends_the_search_at_once() {
    for (pieces, reason) in [
        (Piece::pentominoes(), "an area of 81, but the pieces cover 60"),
        (vec![bar("D", 2).any_number()], "no choice of pieces adds up to that"),
        (vec![bar("I", 3).times(0..=26)], "the pieces cover at most 78"),
        (vec![bar("I", 3).times(28..=u32::MAX)], "the pieces cover at least 84"),
        (vec![bar("I", 10).any_number()], "no piece can go on it"),
        (vec![bar("M", 1).any_number(), bar("I", 10)], "piece `I` fits nowhere on the board"),
    ] {
        let puzzle = puzzle([9, 9, 1], pieces);
        let said = puzzle.obstacle().unwrap().to_string();
        assert!(said.ends_with(reason), "{said}");
        let mut solver = puzzle.cover().solver();
        solver.set_node_limit(Some(10));
        assert_eq!(solver.count().unwrap().finished(), Some(BigUint::ZERO));
    }
}

#[test]
fn unsound_input_is_refused() {
    assert_eq!(Shape::new([]), Err(PuzzleError::EmptyShape));
    assert_eq!(Shape::new([Cell::new(usize::MAX, 1, 1)]), Err(PuzzleError::ShapeTooLarge));
    assert_eq!(Shape::cuboid(usize::MAX, usize::MAX, 0), Err(PuzzleError::EmptyShape));
    let board = || Shape::cuboid(300, 300, 1).unwrap();
    assert_eq!(Piece::new("", board()), Err(PuzzleError::BadName(String::new())));
    assert_eq!(Piece::new("A", board()), Err(PuzzleError::PieceTooLarge("A".into())));

    let refusal = |pieces: Vec<Piece>| Puzzle::new(board(), pieces).unwrap_err();
    assert_eq!(refusal(vec![bar("A", 1), bar("A", 2)]), PuzzleError::RepeatedName("A".into()));
    let backwards = bar("A", 1).times(std::ops::RangeInclusive::new(2, 1));
    assert_eq!(refusal(vec![backwards]), PuzzleError::EmptyCount("A".into()));
    assert_eq!(refusal(vec![bar("A", 1); 1001]), PuzzleError::TooManyPieces);
    assert_eq!(refusal(Piece::pentominoes()), PuzzleError::TooManyPlacements);
}

#[test]
fn a_piece_that_cannot_be_placed_is_refused() {
    let refusal = |second: &str, cells: &[(usize, usize)]| {
        let cells = cells.iter().map(|&(row, column)| Cell::new(row, column, 0));
        let first = [Cell::new(0, 0, 0), Cell::new(0, 1, 0)];
        let rules = Rules::new().place("A", first).place(second, cells);
        let pieces = [bar("A", 2), bar("B", 2).without_turning(), bar("C", 9)];
        Puzzle::with_rules(Shape::cuboid(3, 3, 1).unwrap(), pieces, &rules).unwrap_err()
    };
    assert_eq!(refusal("Q", &[(1, 0), (1, 1)]), PuzzleError::UnknownPiece("Q".into(), 1));
    assert_eq!(refusal("A", &[(1, 0), (1, 1)]), PuzzleError::PlacedTooOften("A".into(), 1));
    assert_eq!(refusal("B", &[(0, 1), (0, 2)]), PuzzleError::Overlap("B".into(), 1));
    for cells in [&[(1, 0), (2, 0)][..], &[(1, 2), (1, 3)], &[(1, 0), (1, 0)], &[(1, 0)], &[]] {
        for name in ["B", "C"] {
            assert_eq!(refusal(name, cells), PuzzleError::Misplaced(name.into(), 1));
        }
    }
}

#[test]
fn the_enumerated_sets_are_whole_and_keep_their_names() {
    // The well-known numbers of free and of fixed polyominoes.
    for (set, free, fixed) in [
        (Piece::trominoes(), 2, 6),
        (Piece::hexominoes(), 35, 216),
        (Piece::heptominoes(), 108, 760),
    ] {
        let lying = set.iter().flat_map(Piece::orientations).filter(|shape| shape.layers() == 1);
        assert_eq!((set.len(), lying.collect::<BTreeSet<_>>().len()), (free, fixed));
        assert_eq!(set[0].shape().rows(), 1);
    }
    let mut listing = Vec::new();
    for piece in [Piece::trominoes(), Piece::hexominoes(), Piece::heptominoes()].concat() {
        listing.extend(piece.name().bytes());
        listing.extend(piece.shape().cells().iter().map(|cell| (cell.row * 8 + cell.column) as u8));
    }
    let digest = listing.iter().fold(0, |sum, &byte| (sum * 257 + u64::from(byte)) % 1_000_000_007);
    assert_eq!(digest, 378_450_482, "files depend on these names");
}

#[test]
fn a_few_pieces_with_much_room_are_placed_one_by_one() {
    let board = Shape::cuboid(30, 30, 1).unwrap();
    let pieces = [bar("A", 30), bar("M", 1).times(2..=2)];
    let puzzle = Puzzle::with_rules(board, pieces, &Rules::new().with_gaps()).unwrap();
    let mut solver = puzzle.cover().solver();
    solver.set_node_limit(Some(100_000));
    assert_eq!(solver.count().unwrap().finished(), Some((60 * 870 * 869 / 2u32).into()));
}
