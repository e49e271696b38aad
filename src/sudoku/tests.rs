//! The solver against plain backtracking.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

mod generator;
mod oracle;
mod variants;

const SOLVED: &str =
    "892135647471629385653487912365971428948256731127843596216794853584362179739518264";

fn empty(shape: Shape) -> Grid {
    Grid::new(shape, vec![0; shape.size().pow(2)]).unwrap()
}

fn backtrack(grid: &mut Grid, solutions: &mut Vec<Grid>) {
    if grid.clash().is_some() {
        return;
    }
    let Some(cell) = grid.digits.iter().position(|&digit| digit == 0) else {
        return solutions.push(grid.clone());
    };
    for digit in 1..=grid.shape().size() as u8 {
        grid.digits[cell] = digit;
        backtrack(grid, solutions);
    }
    grid.digits[cell] = 0;
}

fn kept_by(puzzle: &Grid, solution: &Grid) -> usize {
    let cells = puzzle.digits.iter().zip(&solution.digits);
    cells.filter(|&(&given, &digit)| given == 0 || given == digit).count()
}

#[test]
fn every_answer_agrees_with_backtracking() {
    let shape = Shape::of_size(4).unwrap();
    let mut all = Vec::new();
    backtrack(&mut empty(shape), &mut all);
    assert_eq!(all.len(), 288);

    let solver = std::cell::RefCell::new(Solver::new(Shape::CLASSIC));
    let rng_seed = RngSeed::Fixed(4);
    let config =
        ProptestConfig { cases: 200, rng_seed, failure_persistence: None, ..<_>::default() };
    proptest!(config, |(givens in prop::collection::vec((0..16_usize, 1..=4_u8), 0..14))| {
        let solver = &mut *solver.borrow_mut();
        let mut puzzle = empty(shape);
        givens.into_iter().for_each(|(cell, digit)| puzzle.digits[cell] = digit);
        let fits: Vec<_> = all.iter().filter(|grid| kept_by(&puzzle, grid) == 16).collect();

        prop_assert_eq!(solver.count(&puzzle)?, fits.len().into());
        prop_assert_eq!(solver.count_up_to(&puzzle, 5)?, fits.len().min(5) as u64);
        prop_assert!(solver.first(&puzzle)?.map_or(fits.is_empty(), |grid| fits.contains(&&grid)));
        match solver.unique(&puzzle)? {
            Verdict::Unsolvable => prop_assert!(fits.is_empty()),
            Verdict::Unique(grid) => prop_assert_eq!(&fits, &[&grid]),
            Verdict::Multiple([a, b]) => {
                prop_assert!(a != b && fits.contains(&&a) && fits.contains(&&b));
            }
        }
        let shared = fits.iter().map(|grid| grid.digits.clone()).reduce(|shared, other| {
            shared.into_iter().zip(other).map(|(a, b)| if a == b { a } else { 0 }).collect()
        });
        prop_assert_eq!(solver.deduce(&puzzle)?.map(|grid| grid.digits), shared);

        let fewest = all.iter().map(|grid| 16 - kept_by(&puzzle, grid)).min().unwrap();
        let repair = solver.repair(&puzzle, 3)?;
        prop_assert_eq!(repair.is_some(), fewest <= 3);
        if let Some(Repair { solution, changes }) = repair {
            prop_assert!(all.contains(&solution));
            prop_assert_eq!([changes.len(), 16 - kept_by(&puzzle, &solution)], [fewest; 2]);
        }
    });
}

#[test]
fn every_shape_is_solved_within_its_own_boxes() {
    let mut solver = Solver::new(Shape::CLASSIC);
    for (rows, columns) in [(2, 3), (3, 2), (2, 4), (3, 3), (2, 5), (4, 3), (4, 4)] {
        let mut puzzle = empty(Shape::new(rows, columns).unwrap());
        puzzle.digits[1] = 6;
        let solution = solver.first(&puzzle).unwrap().unwrap();
        assert!(!solution.digits.contains(&0) && solution.clash().is_none());
        assert_eq!(solution.digits[1], 6);
    }
}

#[test]
fn the_classic_cover_is_324_by_729() {
    let cover = Shape::CLASSIC.cover();
    assert_eq!((cover.items().len(), cover.options().len()), (324, 729));
    let mut puzzle = empty(Shape::CLASSIC);
    puzzle.digits[79] = 5;
    let [given] = puzzle.givens()[..] else { panic!("one given") };
    let names = cover.entries(given).map(|(item, _)| cover.item_name(item));
    assert!(names.eq(["r9c8", "r9d5", "c8d5", "b9d5"]));
}

#[test]
fn three_misprints_take_three_changes_and_few_nodes() {
    let digits: Vec<_> = SOLVED.bytes().map(|byte| byte - b'0').collect();
    let solved = Grid::new(Shape::CLASSIC, digits).unwrap();
    let mut solver = Solver::new(Shape::CLASSIC);
    let mut puzzle = solved.clone();
    (1..81).step_by(3).for_each(|cell| puzzle.digits[cell] = 0);
    for cell in [0, 41, 80] {
        puzzle.digits[cell] = solved.digits[cell] % 9 + 1;
    }
    solver.engine().set_node_limit(Some(2_000_000));
    let changes = solver.repair(&puzzle, 3).unwrap().unwrap().changes;
    assert_eq!(changes.len(), 3);
    assert_eq!(solver.repair(&puzzle, 2).unwrap(), None);
}

#[test]
fn a_stopped_search_is_no_answer() {
    let mut solver = Solver::new(Shape::CLASSIC);
    solver.engine().set_node_limit(Some(1000));
    assert!(matches!(solver.count(&empty(Shape::CLASSIC)), Err(Unanswered::Stopped)));
    solver.engine().set_node_limit(Some(1000));
    let capped = solver.count_up_to(&empty(Shape::CLASSIC), u64::MAX);
    assert!(matches!(capped, Err(Unanswered::Stopped)));
}
