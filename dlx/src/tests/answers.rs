//! Every search gives brute force's answer.

use super::random::Case;
use super::{Variant, finished, listed, reference};
use crate::{BigUint, Deduction, OptionId, Shard, Solver, Stats};
use std::ops::ControlFlow;
use std::sync::Mutex;

const SEEDS: u64 = 128 * 12;

pub fn for_each_run(seeds: u64, mut check: impl FnMut(&Case, &mut Solver, &str)) {
    let mut solvable = 0;
    for case in (0..seeds).map(Case::new) {
        solvable += u64::from(case.solutions.len() > 1);
        for variant in Variant::all() {
            let mut solver = variant.solver(&case.problem);
            solver.assume(&case.taken, &case.ruled_out);
            check(&case, &mut solver, &format!("seed {}, {variant:?}", case.seed));
        }
    }
    assert!(solvable > seeds / 4, "only {solvable} of {seeds} cases have several solutions");
}

pub fn cheapest_costs(case: &Case, top: usize) -> Vec<u64> {
    let cost = |options: &Vec<OptionId>| reference::cost(&case.problem, options);
    let mut costs: Vec<u64> = case.solutions.iter().map(cost).collect();
    costs.sort_unstable();
    costs.truncate(top);
    costs
}

#[test]
fn steps_and_visits_give_each_solution_once() {
    for_each_run(SEEDS, |case, solver, run| {
        assert_eq!(listed(solver), case.solutions, "{run}");
        let visited = Mutex::new(Vec::new());
        finished(solver.visit(|solution| {
            visited.lock().unwrap().push(solution.options().to_vec());
            ControlFlow::Continue(())
        }));
        let mut visited = visited.into_inner().unwrap();
        visited.sort();
        assert_eq!(visited, case.solutions, "{run}");
    });
}

#[test]
fn counts_are_right_and_the_memo_outlives_assumptions() {
    let mut hits = 0;
    for_each_run(SEEDS, |case, solver, run| {
        // This fills the memo with residues that differ only in the options ruled out.
        solver.assume(&case.taken, &[]);
        finished(solver.count());
        solver.assume(&case.taken, &case.ruled_out);
        assert_eq!(finished(solver.count()), case.solutions.len().into(), "{run}");
        hits += solver.stats().memo_hits;
    });
    assert!(hits > SEEDS);
}

#[test]
fn best_gives_the_cheapest_solutions() {
    for_each_run(SEEDS, |case, solver, run| {
        for top in [0, 1, 3] {
            let best = finished(solver.best(top));
            let costs: Vec<_> = best.iter().map(|solution| solution.cost()).collect();
            assert_eq!(costs, cheapest_costs(case, top), "{run}");
            assert!(best.iter().all(|it| case.solutions.contains(&it.options().to_vec())), "{run}");
            assert!(best.windows(2).all(|pair| pair[0] != pair[1]), "{run}");
        }
    });
}

pub fn expected_deduction(case: &Case, appears: bool) -> Deduction {
    if case.solutions.is_empty() {
        return Deduction::Unsolvable;
    }
    let is_settled =
        |option: &OptionId| case.solutions.iter().all(|it| it.contains(option) == appears);
    Deduction::Options(case.problem.options().filter(is_settled).collect())
}

#[test]
fn deductions_are_those_of_all_solutions() {
    for_each_run(SEEDS, |case, solver, run| {
        assert_eq!(finished(solver.forced()), expected_deduction(case, true), "{run}");
        assert_eq!(finished(solver.impossible()), expected_deduction(case, false), "{run}");
        let item = case.problem.items().take(1 + case.seed as usize % 13).next_back().unwrap();
        let has_item = |it: &OptionId| case.problem.entries(*it).any(|entry| entry.0 == item);
        let appears = case.seed % 3 == 0;
        let mut expected = expected_deduction(case, appears);
        if let Deduction::Options(options) = &mut expected {
            options.retain(has_item);
        }
        let answer = if appears { solver.forced_for(item) } else { solver.impossible_for(item) };
        assert_eq!(finished(answer), expected, "{run}");
    });
}

#[test]
fn every_method_and_technique_has_a_part_in_these_answers() {
    let mut stats = Stats::default();
    for_each_run(256, |_, solver, _| {
        listed(solver);
        finished(solver.count());
        finished(solver.best(1));
        finished(solver.impossible());
        stats += solver.stats();
    });
    // Dilemmas need more items than brute force can take.
    super::assert_all_fired(&stats, &["dilemmas"]);
}

#[test]
fn shards_are_a_partition_that_no_variant_changes() {
    let mut first_split = (u64::MAX, Vec::new());
    for_each_run(256, |case, solver, run| {
        let mut total = BigUint::ZERO;
        let mut split = Vec::new();
        for index in 1..=3 {
            solver.set_shard(Shard::new(index, 3));
            total += finished(solver.count());
            split.push(listed(solver));
        }
        let mut all = split.concat();
        all.sort();
        assert_eq!((total, &all), (case.solutions.len().into(), &case.solutions), "{run}");
        if first_split.0 != case.seed {
            first_split = (case.seed, split.clone());
        }
        assert_eq!(split, first_split.1, "{run}");
    });
}

#[test]
fn a_search_dropped_half_way_leaves_the_solver_fit() {
    for_each_run(256, |case, solver, run| {
        let nodes = case.seed % 7;
        solver.set_node_limit(Some(nodes));
        let _ = solver.count().unwrap();
        solver.set_node_limit(Some(nodes));
        let _ = solver.best(2).unwrap();
        solver.set_node_limit(Some(nodes));
        let _ = solver.impossible().unwrap();
        solver.set_node_limit(None);
        let _ = solver.step().unwrap();
        assert_eq!(finished(solver.count()), case.solutions.len().into(), "{run}");
        assert_eq!(listed(solver), case.solutions, "{run}");
    });
}

#[test]
fn a_solver_can_be_reset_to_any_problem() {
    let mut solver = Case::new(0).problem.solver();
    for case in (0..SEEDS).map(Case::new) {
        solver.reset(&case.problem);
        solver.assume(&case.taken, &case.ruled_out);
        assert_eq!(finished(solver.count()), case.solutions.len().into(), "seed {}", case.seed);
        let _ = solver.step().unwrap();
    }
}
