//! Generated puzzles, checked by the oracle.

use super::oracle::Oracle;
use crate::sudoku::*;
use dlx::Difficulty;
use std::time::Instant;

fn plain(size: usize) -> Oracle {
    Oracle::plain(Shape::any_of_size(size).unwrap())
}

#[test]
fn puzzles_are_unique_minimal_and_symmetric() {
    let map = Some("4411144421553215332255332".bytes().map(usize::from).collect());
    let cages = vec![(7, vec![0, 1]), (10, vec![14, 15, 21])];
    let mut solver = Solver::new(Shape::CLASSIC);
    type Image = fn(usize, usize, usize) -> (usize, usize);
    let symmetries: [(_, Image); 6] = [
        (Symmetry::None, |row, column, _| (row, column)),
        (Symmetry::HalfTurn, |row, column, last| (last - row, last - column)),
        (Symmetry::QuarterTurn, |row, column, last| (last - column, row)),
        (Symmetry::Mirror, |row, column, last| (row, last - column)),
        (Symmetry::Flip, |row, column, last| (last - row, column)),
        (Symmetry::Diagonal, |row, column, _| (column, row)),
    ];
    for oracle in [
        plain(4),
        plain(6),
        Oracle { diagonals: true, ..plain(6) },
        Oracle { map, ..plain(5) },
        Oracle { cages, marks: vec![(35, vec![1, 2])], ..plain(6) },
    ] {
        let size = oracle.shape.size();
        for (index, (symmetry, image)) in (0..12).zip(symmetries.into_iter().cycle()) {
            let generator = Generator::new(oracle.rules()).with_symmetry(symmetry);
            let made = generator.generate(&mut solver, 1, index).unwrap();
            let givens = made.puzzle.digits();
            assert!(made.is_minimal);
            assert_eq!(oracle.solutions(givens, 2), [made.solution.digits()]);
            for mut cell in (0..size * size).filter(|&cell| givens[cell] > 0) {
                let mut fewer = givens.to_vec();
                for _ in 0..4 {
                    assert_ne!(givens[cell], 0, "{symmetry:?}");
                    fewer[cell] = 0;
                    let (row, column) = image(cell / size, cell % size, size - 1);
                    cell = row * size + column;
                }
                assert_eq!(oracle.solutions(&fewer, 2).len(), 2, "{oracle:?} {givens:?}");
            }
        }
    }
}

#[test]
fn a_puzzle_depends_on_its_seed_and_index_alone() {
    for (size, effort) in [(9, Generator::DEFAULT_EFFORT), (16, 20_000)] {
        let generator = Generator::new(plain(size).rules()).with_effort(effort);
        let mut used = Solver::new(Shape::CLASSIC);
        let keys = [(1, 0), (1, 1), (2, 0)];
        let made = keys.map(|(seed, index)| generator.generate(&mut used, seed, index).unwrap());
        assert!(made[0] != made[1] && made[1] != made[2] && made[0] != made[2]);
        assert_eq!(generator.generate(&mut Solver::new(Shape::CLASSIC), 2, 0).unwrap(), made[2]);
    }
}

/// Filling a grid with diagonals is now and then a long search, which earlier ones could sway.
#[test]
fn a_puzzle_does_not_depend_on_those_before_it() {
    let generator = Generator::new(plain(9).rules().with_diagonals()).with_effort(0);
    let [mut forwards, mut backwards] = [(); 2].map(|()| Solver::new(Shape::CLASSIC));
    let fill = |solver: &mut Solver, index| generator.generate(solver, 5, index).unwrap().solution;
    let grids: Vec<_> = (0..4000).map(|index| fill(&mut forwards, index)).collect();
    for (index, grid) in grids.iter().enumerate().rev() {
        assert_eq!(fill(&mut backwards, index as u64), *grid, "puzzle {index}");
    }
}

#[test]
fn a_puzzle_has_the_difficulty_that_was_asked_for() {
    let mut solver = Solver::new(Shape::CLASSIC);
    for (size, level) in [
        (9, Difficulty::Forced),
        (9, Difficulty::Blocked),
        (9, Difficulty::Search),
        (16, Difficulty::Forced),
        (16, Difficulty::Blocked),
    ] {
        let generator = Generator::new(plain(size).rules()).with_difficulty(level);
        let made = generator.generate(&mut solver, 3, 0).unwrap();
        assert_eq!((solver.rate(&made.puzzle).unwrap(), made.is_minimal), (level, size == 9));
        assert_eq!(solver.unique(&made.puzzle).unwrap(), Verdict::Unique(made.solution));
    }
}

#[test]
fn the_effort_ends_the_removing_but_a_deadline_ends_all() {
    let generator = Generator::new(plain(16).rules()).with_effort(50);
    let mut solver = Solver::new(Shape::CLASSIC);
    let made = generator.generate(&mut solver, 1, 0).unwrap();
    assert!(!made.is_minimal && made.puzzle.digits().contains(&0));
    assert_eq!(solver.unique(&made.puzzle).unwrap(), Verdict::Unique(made.solution));
    solver.engine().set_deadline(Some(Instant::now()));
    let stopped = generator.generate(&mut solver, 1, 0);
    assert!(matches!(stopped, Err(GenerateError::Unanswered(Unanswered::Stopped))));
}
