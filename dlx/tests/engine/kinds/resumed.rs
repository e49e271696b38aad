//! A search that is resumed or sharded still has the methods that need the whole problem.

use crate::kinds::families::{assignment, board, odd_clique};
use crate::kinds::{finished, solver_within};
use dlx::{BigUint, Checkpoint, Problem, SearchError, Shard, Solver};

/// The checkpoint of a question after a few nodes.
fn stopped<T>(
    problem: &Problem,
    ask: impl Fn(&mut Solver) -> Result<dlx::Outcome<T>, SearchError>,
) -> Checkpoint {
    let mut solver = problem.solver();
    solver.set_node_limit(Some(10));
    assert!(ask(&mut solver).unwrap().finished().is_none(), "it has not been stopped");
    solver.checkpoint().unwrap()
}

#[test]
fn a_resumed_count_is_about_as_quick_as_a_fresh_one() {
    for side in [10, 14] {
        let problem = board(side, side, &[(0, 1), (1, 0)]).shuffled().build();
        let mut fresh = problem.solver();
        let count = finished(fresh.count());
        let mut resumed = solver_within(&problem, 100);
        resumed.resume(stopped(&problem, Solver::count)).unwrap();
        assert_eq!(finished(resumed.count()), count);
        let [fresh, resumed] = [fresh, resumed].map(|solver| solver.stats().updates);
        assert!(resumed <= 2 * fresh + 1_000_000, "{resumed} against {fresh}");
    }
}

#[test]
fn a_refutation_of_the_whole_serves_each_shard() {
    let problem = odd_clique(0, 41, 0).build();
    for index in 1..=3 {
        let mut solver = solver_within(&problem, 50);
        solver.set_shard(Shard::new(index, 3));
        assert_eq!(finished(solver.count()), BigUint::ZERO);
    }
}

#[test]
fn a_start_counts_on_a_resume() {
    let problem = assignment(30, 0).build();
    let best = finished(problem.solver().best(1)).remove(0);
    let mut solver = problem.solver();
    solver.resume(stopped(&problem, |solver| solver.best(1))).unwrap();
    solver.set_start(Some(best.options()));
    solver.set_node_limit(Some(1));
    let (dlx::Outcome::Finished(found) | dlx::Outcome::Stopped { so_far: found }) =
        solver.best(1).unwrap();
    assert_eq!(found[0].cost(), best.cost());
}
