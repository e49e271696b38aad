//! Conflicts, recorded counts and seeds, on problems of a real size.

use crate::kinds::families::{Draft, board, choose, exams, pigeons, queens, tree_like, ward};
use crate::kinds::{finished, solver_within};
use dlx::{BigUint, Conflict, OptionId, Problem, SearchError, Step};
use std::collections::HashSet;

const ROOK: [(usize, isize); 2] = [(0, 1), (1, 0)];

#[track_caller]
fn conflict_within(problem: &Problem, millions: u64) -> Conflict {
    let mut solver = solver_within(problem, millions);
    let conflict = finished(solver.why()).expect("there is no solution");
    assert!(solver.stats().updates < millions * 1_000_000, "{:?}", solver.stats());
    conflict
}

fn options(step: Result<Step<'_>, SearchError>) -> Vec<OptionId> {
    let Ok(Step::Solution(solution)) = step else { panic!("there is no solution") };
    solution.options().to_vec()
}

#[test]
fn a_shortage_is_told_in_its_least_figures() {
    // Each shift needs 4, so it takes 81 of them to outdo the nurses' 320.
    let cases = [
        (ward(20, 28, 16), 101, (324, 320)),
        (pigeons(60, 10, 4), 51, (41, 40)),
        (exams(60, 14, 4, 2), 71, (57, 56)),
    ];
    for (draft, items, figures) in cases {
        for problem in [draft.build(), draft.shuffled().build()] {
            let conflict = conflict_within(&problem, 2000);
            let shortage = conflict.shortage().expect("it is a matter of counting");
            assert_eq!(
                (conflict.items().len(), (shortage.needed, shortage.given)),
                (items, figures)
            );
        }
    }
}

#[test]
fn a_long_conflict_takes_few_checks() {
    let strip = board(3, 201, &[(0, 1), (1, 0), (1, 1), (1, -1)]).build();
    let conflict = conflict_within(&strip, 500);
    assert_eq!((conflict.items().len(), conflict.shortage()), (603, None));
}

#[test]
fn a_small_conflict_is_preferred_wherever_it_stands() {
    let mut draft = pigeons(21, 20, 1);
    draft.declare(["x", "y"].map(String::from), 1..=1);
    for (item, seat) in ["x", "y"].into_iter().flat_map(|it| [(it, "left"), (it, "right")]) {
        draft.add([item, seat, "bench"].map(String::from), None);
    }
    for problem in [draft.build(), draft.shuffled().build()] {
        assert_eq!(conflict_within(&problem, 200).items().len(), 3);
    }
}

#[test]
fn a_record_takes_about_the_work_of_a_search_with_the_memo() {
    for draft in [board(12, 12, &ROOK), tree_like(300, 3), choose(400, 200)] {
        let [mut plain, mut recorded] = [(); 2].map(|()| solver_within(&draft.build(), 200));
        let count = finished(plain.count());
        let by_option = finished(recorded.count_by_option());
        let problem = plain.problem();
        let item = problem.items().next().unwrap();
        let dlx::ItemKind::Primary { min, .. } = problem.item_kind(item) else { panic!() };
        let uses: BigUint = problem.options_of(item).map(|it| &by_option[it.index()]).sum();
        assert_eq!(uses, count * min);
        assert!(recorded.stats().updates < 12_000_000, "{:?}", recorded.stats());
    }
}

/// Among 10⁵⁷ solutions, each option is in exactly a quarter.
#[test]
fn draws_from_a_huge_count_are_fair() {
    let mut solver = choose(240, 60).build().solver();
    solver.set_seed(Some(1));
    let mut times = [0; 240];
    for _ in 0..2000 {
        options(solver.sample()).iter().for_each(|option| times[option.index()] += 1);
    }
    // That is 500 times, with a standard deviation of 19.4.
    assert!(times.iter().all(|times| (410..590).contains(times)), "{times:?}");
}

#[test]
fn a_record_that_cannot_fit_is_refused() {
    let mut solver = queens(13).build().solver();
    solver.set_memory_limit(Some(4 << 20));
    assert!(matches!(solver.count_by_option(), Err(SearchError::OverMemoryLimit { .. })));
    assert_eq!(finished(solver.count()), 73_712u32.into());
}

#[test]
fn each_seed_finds_another_solution_quickly() {
    let first = |draft: &Draft, seed| {
        let mut solver = solver_within(&draft.build(), 50);
        solver.set_seed(Some(seed));
        options(solver.step())
    };
    for draft in [board(40, 40, &ROOK), queens(60), ward(20, 28, 18)] {
        let solutions: HashSet<_> = (0..8).chain(0..2).map(|seed| first(&draft, seed)).collect();
        assert_eq!(solutions.len(), 8);
    }
}
