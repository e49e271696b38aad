//! Problems on which a blind search stalls, but parity, colours or learnt nogoods do not.

use crate::kinds::Answer::{Count, Solvable};
use crate::kinds::families::{Draft, grid, named};
use crate::kinds::{NONE, assert_quick, finished};
use fastrand::Rng;

/// Two copies of each number up to `n` in a row, with as many places between them as the number says.
fn langford(n: usize) -> Draft {
    let mut draft = Draft::with(named("n", n).chain(named("p", 2 * n)));
    for (number, place) in grid(n, 2 * n).filter(|(number, place)| place + number + 2 < 2 * n) {
        let second = place + number + 2;
        draft.add([format!("n{number}"), format!("p{place}"), format!("p{second}")], None);
    }
    draft
}

/// The cells of a square, to be covered by bent pieces of three.
fn trominoes(side: usize) -> Draft {
    let mut draft = Draft::with(named("c", side * side));
    for (row, column) in grid(side - 1, side - 1) {
        let square = [0, 1, side, side + 1].map(|step| row * side + column + step);
        for gap in square {
            draft.add(square.iter().filter(|&&it| it != gap).map(|it| format!("c{it}")), None);
        }
    }
    draft
}

/// The nonogram of a random picture. Each line is an automaton, whose states are colours.
fn nonogram(side: usize, percent_filled: u8) -> Draft {
    let mut random = Rng::with_seed(side as u64);
    let picture: Vec<bool> = grid(side, side).map(|_| random.u8(..100) < percent_filled).collect();
    let mut draft = Draft::with(grid(2 * side, side).map(|(line, at)| format!("l{line}.{at}")));
    for line in 0..2 * side {
        let cell = |at| if line < side { line * side + at } else { at * side + line - side };
        // The line with each gap shrunk to one cell, and a gap at both ends.
        let mut pattern = vec![false];
        pattern.extend((0..side).map(|at| picture[cell(at)]).chain([false]));
        pattern.dedup_by(|one, other| !*one && !*other);
        for (at, state) in grid(side, pattern.len()).filter(|&(at, state)| state <= at) {
            let stay = (!pattern[state]).then_some(state);
            for next in stay.into_iter().chain([state + 1]) {
                if next < pattern.len() && pattern.len() - next <= side - at + 1 {
                    let states =
                        [format!("s{line}.{at}:{state}"), format!("s{line}.{}:{next}", at + 1)];
                    let ends =
                        [format!("l{line}.{at}"), format!("x{}:{}", cell(at), pattern[next])];
                    draft.add(ends.into_iter().chain(states), None);
                }
            }
        }
    }
    draft
}

/// Fences along the grid's edges that meet in twos, with the count around some cells given. The
/// border of a random region is a solution.
fn fences(side: usize) -> Draft {
    let mut random = Rng::with_seed(side as u64);
    let region: Vec<bool> = grid(side, side).map(|_| random.bool()).collect();
    let is_in =
        |row: usize, column: usize| row < side && column < side && region[row * side + column];
    let mut draft = Draft::default();
    let mut rule = |name: String, edges: Vec<String>, holds: &dyn Fn(u32) -> bool| {
        draft.declare([name.clone()], 1..=1);
        for mask in (0..1u32 << edges.len()).filter(|mask| holds(mask.count_ones())) {
            let edges =
                edges.iter().enumerate().map(|(bit, it)| format!("{it}:{}", mask >> bit & 1));
            draft.add(edges.chain([name.clone()]), None);
        }
    };
    for (row, column) in grid(side + 1, side + 1) {
        let up = row.wrapping_sub(1);
        let left = column.wrapping_sub(1);
        let across =
            [left, column].into_iter().filter(|&it| it < side).map(|it| format!("h{row}.{it}"));
        let down =
            [up, row].into_iter().filter(|&it| it < side).map(|it| format!("v{it}.{column}"));
        rule(format!("corner{row}.{column}"), across.chain(down).collect(), &|fences| {
            fences % 2 == 0
        });
        if row < side && column < side && random.bool() {
            let around = [(up, column), (row + 1, column), (row, left), (row, column + 1)];
            let clue = around.iter().filter(|it| is_in(it.0, it.1) != is_in(row, column)).count();
            let edges = [("h", 0, 0), ("h", 1, 0), ("v", 0, 0), ("v", 0, 1)];
            let edges =
                edges.map(|(kind, down, right)| format!("{kind}{}.{}", row + down, column + right));
            rule(format!("cell{row}.{column}"), edges.into(), &|fences| fences as usize == clue);
        }
    }
    draft
}

#[test]
fn parity_refutes_langford_pairs_and_leaves_those_that_exist() {
    assert_quick(&langford(14), &NONE, 50);
    assert_quick(&langford(41), &NONE, 100);
    assert_quick(&langford(8), &[Count(300u32.into())], 20);
    let conflict = finished(langford(14).build().solver().why()).expect("there is no solution");
    assert_eq!(conflict.parity().map(|it| (it.modulus, it.needed % 2)), Some((2, 1)));
}

#[test]
fn multiples_of_three_refute_a_tiling() {
    assert_quick(&trominoes(20), &NONE, 300);
    assert_quick(&trominoes(31), &NONE, 1000);
}

#[test]
fn colours_solve_nonograms() {
    assert_quick(&nonogram(20, 60), &[Solvable(true)], 100);
    assert_quick(&nonogram(35, 65), &[Solvable(true)], 500);
}

#[test]
fn nogoods_solve_path_puzzles() {
    assert_quick(&fences(15), &[Solvable(true)], 100);
    assert_quick(&fences(25), &[Solvable(true)], 1000);
}
