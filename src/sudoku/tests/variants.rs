//! Diagonals, regions, cages and pencilmarks, in every mix, against the oracle.

use super::oracle::Oracle;
use crate::sudoku::*;
use fastrand::Rng;

/// Random rules, and a filled grid that keeps most of them.
fn random_rules(rng: &mut Rng, shape: Shape) -> (Oracle, Vec<u8>) {
    let size = shape.size();
    let mut oracle = Oracle { diagonals: rng.u8(..3) == 0, ..Oracle::plain(shape) };
    let mut start = vec![0; size * size];
    start[..size].iter_mut().zip(1..).for_each(|(cell, digit)| *cell = digit);
    rng.shuffle(&mut start[..size]);
    let solved = rng.choice(oracle.solutions(&start, 5)).unwrap();
    if rng.bool() {
        // Two cells with one digit can swap their regions.
        let mut map: Vec<_> = (0..size * size).map(|at| shape.box_of(shape.cell(at))).collect();
        for _ in 0..3 * size {
            let [one, other] = [(); 2].map(|()| rng.usize(..size * size));
            if solved[one] == solved[other] {
                map.swap(one, other);
            }
        }
        oracle.map = Some(map);
    }
    let mut is_free = vec![rng.u8(..4) > 0; size * size];
    for first in 0..size * size {
        let mut cells = Vec::new();
        let mut next = first;
        let is_new = |cells: &[usize], next| cells.iter().all(|&it| solved[it] != solved[next]);
        while is_free.get(next) == Some(&true) && is_new(&cells, next) && rng.u8(..8) > 0 {
            is_free[next] = false;
            cells.push(next);
            next += if rng.bool() { 1 } else { size };
        }
        let sum = cells.iter().map(|&cell| u32::from(solved[cell])).sum::<u32>();
        let can_grow = cells.len() == 2 && sum < 2 * size as u32 - 1;
        let slip = u32::from(can_grow && rng.u8(..12) == 0);
        oracle.cages.extend((!cells.is_empty()).then_some((sum + slip, cells)));
    }
    for _ in 0..rng.usize(..3) * size {
        let cell = rng.usize(..size * size);
        let digits =
            (1..=size as u8).filter(|&it| rng.u8(..30) < [15, 29][usize::from(it == solved[cell])]);
        oracle.marks.push((cell, digits.collect()));
    }
    (oracle, solved)
}

fn assert_agrees(solver: &mut Solver, oracle: &Oracle, givens: &[u8]) -> usize {
    let puzzle = oracle.grid(givens);
    let expected = oracle.solutions(givens, usize::MAX);
    let mut found: Vec<_> = solver.solutions(&puzzle).map(|it| it.unwrap().digits).collect();
    found.sort();
    assert_eq!(found, expected, "{oracle:?} {givens:?}");
    assert_eq!(solver.count(&puzzle).unwrap(), expected.len().into());
    assert_eq!(puzzle.cover().count(), expected.len().into());
    let shared = expected.iter().cloned().reduce(|shared, other| {
        shared.into_iter().zip(other).map(|(a, b)| if a == b { a } else { 0 }).collect()
    });
    assert_eq!(solver.deduce(&puzzle).unwrap().map(|grid| grid.digits), shared);
    assert_eq!(solver.repair(&puzzle, 0).unwrap().is_some(), !expected.is_empty());
    assert!(expected.is_empty() || puzzle.clash().is_none() && puzzle.broken_rule().is_none());
    expected.len()
}

#[test]
fn every_mix_of_variants_agrees_with_backtracking() {
    let mut rng = Rng::with_seed(1);
    let mut solver = Solver::new(Shape::CLASSIC);
    // How many puzzles had no solution, one, and several.
    let mut seen = [0; 3];
    for (shape, cases, given_tenths) in [
        (Shape::new(2, 2), 200, 0),
        (Shape::without_boxes(5), 40, 3),
        (Shape::new(2, 3), 30, 3),
        (Shape::new(3, 2), 30, 3),
    ] {
        for _ in 0..cases {
            let (oracle, mut givens) = random_rules(&mut rng, shape.unwrap());
            givens.iter_mut().filter(|_| rng.u8(..10) >= given_tenths).for_each(|digit| *digit = 0);
            seen[assert_agrees(&mut solver, &oracle, &givens).min(2)] += 1;
        }
    }
    assert!(seen.iter().all(|&puzzles| puzzles > 30), "{seen:?}");
}

#[test]
fn a_cage_with_very_many_sets_stays_small_and_exact() {
    let shape = Shape::of_size(16).unwrap();
    let solved = (0..256).map(|cell| ((cell / 16 * 4 + cell / 64 + cell) % 16 + 1) as u8);
    let is_open = |cell: usize| cell < 32;
    let givens: Vec<_> = (0..).zip(solved).map(|(at, it)| it * u8::from(!is_open(at))).collect();
    let mut solver = Solver::new(shape);
    let counts = [64, 68, 69].map(|sum| {
        let cages = vec![(sum, vec![0, 1, 2, 3, 8, 9, 10, 11])];
        assert_agrees(&mut solver, &Oracle { cages, ..Oracle::plain(shape) }, &givens)
    });
    assert!(counts[1] > 0 && counts[2] == 0, "{counts:?}");

    let cages = vec![(156, Vec::from_iter(0..12))];
    let largest = Oracle { cages, ..Oracle::plain(Shape::of_size(25).unwrap()) };
    assert!(largest.rules().cover().options().len() < 25 * 625 + 4000);
}

#[test]
fn a_bad_rule_is_named() {
    let rules = || Rules::new(Shape::of_size(4).unwrap());
    let cells = [0, 1, 2, 3, 4].map(|column| Cell { row: 1, column });
    let map: Vec<_> = "AABBAABBCCDDCCDB".chars().collect();
    for (result, message) in [
        (rules().with_regions(&map), "region B has 5 cells, not 4"),
        (rules().with_regions(&map[1..]), "the map of regions has 15 cells, not 16"),
        (rules().with_cage(8, &cells[..2]), "a cage of 2 cells adds up to between 3 and 7, not 8"),
        (rules().with_cage(8, &cells), "a cage has 1 to 4 cells, not 5"),
        (rules().with_cage(0, &[]), "a cage has 1 to 4 cells, not 0"),
        (rules().with_cage(3, &cells[3..]), "the grid has no row 2, column 5"),
        (rules().with_cage(3, &[cells[0]; 2]), "row 2, column 1 is in a cage already"),
        (rules().with_candidates(cells[0], &[200]), "the candidate 200 is no digit of the grid"),
    ] {
        assert_eq!(result.unwrap_err().to_string(), message);
    }
}

#[test]
fn a_clash_names_its_diagonal_region_or_cage() {
    let plain = Oracle::plain(Shape::of_size(4).unwrap());
    let mut givens = [0; 16];
    givens[3] = 2;
    givens[9] = 2;
    let map = Some(vec![0, 0, 1, 1, 0, 0, 1, 2, 2, 1, 3, 3, 2, 2, 3, 3]);
    for (oracle, within) in [
        (Oracle { diagonals: true, ..plain.clone() }, "diagonal"),
        (Oracle { map, ..plain.clone() }, "region"),
        (Oracle { cages: vec![(4, vec![3, 9])], ..plain.clone() }, "cage"),
    ] {
        let said = oracle.grid(&givens).clash().unwrap().to_string();
        assert_eq!(said, format!("a {within} has 2 twice, in row 1, column 4 and row 3, column 2"));
    }
    assert_eq!(plain.grid(&givens).clash(), None);
}
