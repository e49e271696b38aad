//! The questions to a recorded count, and seeded listings, against brute force.

use super::answers::for_each_run;
use super::interruption::interrupted;
use super::random::Case;
use super::{Variant, finished, listed, reference};
use crate::{BigUint, OptionId, Outcome, Solver, Step};
use std::collections::BTreeMap;

const SEEDS: u64 = 128 * 4;

fn by_option(case: &Case) -> Vec<BigUint> {
    let count = |option| case.solutions.iter().filter(|it| it.contains(&option)).count().into();
    case.problem.options().map(count).collect()
}

fn by_cost(case: &Case) -> Vec<(u64, BigUint)> {
    let mut counts = BTreeMap::<u64, BigUint>::new();
    for solution in &case.solutions {
        *counts.entry(reference::cost(&case.problem, solution)).or_default() += 1u8;
    }
    counts.into_iter().collect()
}

pub fn draw(solver: &mut Solver) -> Option<Vec<OptionId>> {
    let Step::Solution(solution) = solver.sample().unwrap() else { return None };
    Some(solution.options().to_vec())
}

#[test]
fn counts_by_option_and_by_cost_are_exact() {
    for_each_run(SEEDS, |case, solver, run| {
        // This leaves the nodes of another record in the memo.
        solver.assume(&case.taken, &[]);
        finished(solver.count_by_option());
        solver.assume(&case.taken, &case.ruled_out);
        assert_eq!(finished(solver.count_by_option()), by_option(case), "{run}");
        assert_eq!(finished(solver.count_by_cost()), by_cost(case), "{run}");
        let is_listed = draw(solver).map(|it| case.solutions.contains(&it));
        assert_eq!(is_listed, case.solutions.first().map(|_| true), "{run}");
    });
}

#[test]
fn records_go_on_after_stops() {
    for case in (0..4 * SEEDS).map(Case::new) {
        let (counts, _) = interrupted(&case, false, |solver| {
            // A change of memory takes the work back from the engines, in the middle of parts too.
            solver.set_memory((1 << 20) + solver.stats().nodes.min(60) as usize);
            let by_option = solver.count_by_option()?;
            let is_done = matches!(by_option, Outcome::Finished(_));
            solver.set_node_limit(None);
            let others = is_done.then(|| (finished(solver.count_by_cost()), draw(solver)));
            Ok(by_option.map(|by_option| others.map(|others| (by_option, others))))
        });
        let (options, (costs, drawn)) = counts.unwrap();
        assert_eq!((options, costs), (by_option(&case), by_cost(&case)), "seed {}", case.seed);
        assert!(drawn.is_none_or(|it| case.solutions.contains(&it)), "seed {}", case.seed);
    }
}

/// The chi-square statistics of all cases are pooled too, which shows a far smaller bias.
#[test]
fn draws_are_uniform() {
    const EACH: usize = 30;
    let variants: Vec<_> = Variant::all().collect();
    let mut pooled = 0.0;
    let mut freedom = 0.0;
    let mut hits = 0;
    let mut splits = 0;
    for case in (0..3 * SEEDS).map(Case::new).filter(|it| (2..400).contains(&it.solutions.len())) {
        let mut solver = variants[(case.seed / 2) as usize % variants.len()].solver(&case.problem);
        solver.assume(&case.taken, &case.ruled_out);
        solver.set_seed(Some(case.seed));
        let mut seen = vec![0; case.solutions.len()];
        for _ in 0..EACH * seen.len() {
            seen[case.solutions.binary_search(&draw(&mut solver).unwrap()).unwrap()] += 1;
        }
        let deviation = |&seen: &i32| (f64::from(seen) - EACH as f64).powi(2) / EACH as f64;
        let statistic = seen.iter().map(deviation).sum::<f64>();
        let own = seen.len() as f64 - 1.0;
        assert!(statistic < own + 6.0 * (2.0 * own).sqrt() + 12.0, "seed {}", case.seed);
        pooled += statistic;
        freedom += own;
        hits += solver.stats().memo_hits;
        splits += solver.stats().techniques().filter(|it| it.0 == "parts").count();
    }
    assert!((pooled - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{pooled} for {freedom}");
    assert!(freedom > 3000.0 && hits > 100 && splits > 50, "{freedom}, {hits}, {splits}");
}

#[test]
fn a_seed_repeats_its_draws_whatever_came_before() {
    for case in (0..SEEDS).map(Case::new) {
        let draws = |solver: &mut Solver| {
            solver.set_seed(Some(7));
            [(); 5].map(|()| draw(solver))
        };
        let mut used = Variant { threads: 3, ..Variant::PLAIN }.solver(&case.problem);
        finished(used.count_by_option());
        let first = draws(&mut case.problem.solver());
        assert_eq!([draws(&mut used), draws(&mut used)], [first.clone(), first], "{}", case.seed);
    }
}

#[test]
fn a_seeded_listing_gives_each_solution_once() {
    for_each_run(SEEDS / 2, |case, solver, run| {
        solver.set_seed(Some(case.seed));
        assert_eq!(listed(solver), case.solutions, "{run}");
    });
}
