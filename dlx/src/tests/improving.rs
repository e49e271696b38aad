//! A search for the best that is stopped early: what it holds then, and what a start and a gap do.

use super::random::Case;
use super::{Forcing, Variant, finished, reference};
use crate::{Gap, OptionId, Outcome, Solver};
use std::sync::{Arc, Mutex};

const SEEDS: u64 = 128 * 8;

fn solver_for(case: &Case) -> Solver {
    let forcing = [Forcing::Search, Forcing::Relaxed, Forcing::None][case.seed as usize % 3];
    let mut solver = Variant { forcing, ..Variant::PLAIN }.solver(&case.problem);
    solver.assume(&case.taken, &case.ruled_out);
    solver
}

fn optimum(case: &Case) -> Option<u64> {
    case.solutions.iter().map(|it| reference::cost(&case.problem, it)).min()
}

/// The solutions that it announces, with their costs, if it is stopped after every so many nodes.
fn improvements(case: &Case, nodes: u64) -> Vec<(u64, Vec<OptionId>)> {
    let mut solver = solver_for(case);
    let seen = Arc::new(Mutex::new(Vec::new()));
    let own = Arc::clone(&seen);
    solver.on_improvement(move |it| own.lock().unwrap().push((it.cost(), it.options().to_vec())));
    solver.set_seed(Some(case.seed));
    loop {
        solver.set_node_limit(Some(nodes));
        let outcome = solver.best(1).unwrap();
        assert!(
            solver.lower_bound() <= optimum(case) || case.solutions.is_empty(),
            "seed {}",
            case.seed
        );
        if let Outcome::Finished(_) = outcome {
            return seen.lock().unwrap().clone();
        }
    }
}

#[test]
fn each_improvement_is_a_solution_and_no_bound_passes_the_best() {
    let mut several = 0;
    for case in (0..SEEDS).map(Case::new) {
        let seen = improvements(&case, 2);
        for (cost, options) in &seen {
            assert!(case.solutions.contains(options), "seed {}", case.seed);
            assert_eq!(*cost, reference::cost(&case.problem, options), "seed {}", case.seed);
        }
        assert!(seen.is_sorted_by(|one, other| one.0 > other.0), "seed {}", case.seed);
        assert_eq!(seen.last().map(|it| it.0), optimum(&case), "seed {}", case.seed);
        assert_eq!(seen, improvements(&case, 2), "seed {}", case.seed);
        several += u64::from(seen.len() > 1);
    }
    assert!(several > SEEDS / 20, "{several}");
}

#[test]
fn a_valid_start_is_never_lost_and_a_broken_one_does_no_harm() {
    for case in (0..SEEDS).map(Case::new).filter(|case| !case.solutions.is_empty()) {
        let mut solver = solver_for(&case);
        let mut random = fastrand::Rng::with_seed(case.seed);
        let start = random.choice(&case.solutions).unwrap();
        solver.set_start(Some(start));
        solver.set_node_limit(Some(0));
        let (Outcome::Finished(held) | Outcome::Stopped { so_far: held }) = solver.best(1).unwrap();
        assert!(held[0].cost() <= reference::cost(&case.problem, start), "seed {}", case.seed);

        let broken: Vec<_> = case.problem.options().filter(|_| random.u8(..4) == 0).collect();
        solver.set_start(Some(&broken));
        solver.set_node_limit(None);
        assert_eq!(Some(finished(solver.best(1))[0].cost()), optimum(&case), "seed {}", case.seed);
    }
}

#[test]
fn a_gap_holds_when_it_stops_the_search() {
    let mut stops = 0;
    for case in (0..SEEDS).map(Case::new).filter(|case| !case.solutions.is_empty()) {
        let mut solver = solver_for(&case);
        solver.set_gap(Some(Gap::new(0.3)));
        let outcome = solver.best(1).unwrap();
        stops += u32::from(matches!(outcome, Outcome::Stopped { .. }));
        let (Outcome::Finished(held) | Outcome::Stopped { so_far: held }) = outcome;
        let excess = held[0].cost() - optimum(&case).unwrap();
        assert!(
            solver.is_within_gap() && excess as f64 <= 0.3 * held[0].cost() as f64,
            "seed {}",
            case.seed
        );
    }
    assert!(stops > 20, "{stops}");
}

#[test]
fn all_the_best_are_those_of_the_least_cost() {
    for case in (0..SEEDS).map(Case::new) {
        let least = optimum(&case);
        let mut expected = case.solutions.clone();
        expected.retain(|it| Some(reference::cost(&case.problem, it)) == least);
        let mut found: Vec<_> =
            finished(solver_for(&case).all_best()).iter().map(|it| it.options().to_vec()).collect();
        found.sort();
        assert_eq!(found, expected, "seed {}", case.seed);
    }
}
