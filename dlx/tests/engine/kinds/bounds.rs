//! Problems that their arithmetic makes easy.

use crate::kinds::Answer::Cheapest;
use crate::kinds::families::{assignment, bricks, choose, exams, pigeons, ward};
use crate::kinds::{NONE, assert_quick, finished};
use dlx::Outcome;

#[test]
fn too_many_pigeons_are_refuted() {
    for (count, holes, room) in [(41, 40, 1), (41, 10, 4), (100, 33, 3), (21, 20, 0)] {
        assert_quick(&pigeons(count, holes, room), &NONE, 100);
    }
}

#[test]
fn a_colouring_argument_is_found() {
    assert_quick(&bricks(6), &NONE, 100);
}

#[test]
fn a_rota_or_a_timetable_that_cannot_be_filled_is_refuted() {
    for draft in [ward(20, 28, 16), ward(35, 14, 8), exams(60, 14, 4, 2), exams(21, 10, 2, 1)] {
        assert_quick(&draft, &NONE, 100);
    }
}

#[test]
fn the_cheapest_rota_and_timetable_are_proved() {
    // The nurses who like a shift can just fill it, so every shift costs 1.
    assert_quick(&ward(15, 14, 9), &[Cheapest(Some(3 * 42))], 200);
    assert_quick(&ward(30, 28, 17), &[Cheapest(Some(3 * 6 * 28))], 600);
    // Any 4 exams in a row need 4 slots, which cost 0 + 1 + 2 + 3.
    assert_quick(&exams(48, 8, 12, 3), &[Cheapest(Some(12 * 6))], 300);
}

#[test]
fn assignments_are_proved_whatever_their_offset() {
    for (n, offset) in
        [(300, 0), (30, 1_000_000_000_000), (30, 100_000_000_000_000_000), (100, 1 << 56)]
    {
        let total = n * offset + n * (n - 1);
        assert_quick(&assignment(n as usize, offset), &[Cheapest(Some(total))], 800);
    }
}

#[test]
fn the_cheapest_half_of_a_long_column_is_proved() {
    for times in [500, 5000] {
        assert_quick(
            &choose(2 * times, times as u32),
            &[Cheapest(Some(times * (times - 1) / 2))],
            30,
        );
    }
}

#[test]
fn a_huge_easy_problem_does_not_wait_for_the_simplex() {
    let mut solver = crate::kinds::families::pairs_of_twins(10_000).build().solver();
    assert_eq!(crate::kinds::finished(solver.best(200)).len(), 200);
    assert!(solver.stats().updates < 200_000_000, "{:?}", solver.stats());
}

#[test]
fn a_stopped_search_has_a_first_solution_and_a_bound() {
    let mut draft = crate::kinds::families::queens(24);
    let mut random = fastrand::Rng::with_seed(5);
    draft.options.iter_mut().for_each(|(_, cost)| *cost = Some(random.u64(..1000)));
    let mut solver = draft.build().solver();
    solver.set_node_limit(Some(500));
    let Outcome::Stopped { so_far } = solver.best(1).unwrap() else {
        panic!("it takes thousands of nodes")
    };
    let bound = solver.lower_bound().unwrap();
    solver.set_node_limit(None);
    let least = finished(solver.best(1))[0].cost();
    assert!(
        least / 2 < bound && bound <= least && least <= so_far[0].cost(),
        "{bound} and {least}"
    );
    assert_eq!(solver.lower_bound(), Some(least));
}
