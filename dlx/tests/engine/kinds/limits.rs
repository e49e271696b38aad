//! Work and sizes that must grow no faster than the problem, and stops that change nothing.

use crate::kinds::families::{choose, pairs_of_twins, queens};
use crate::kinds::finished;
use dlx::{BigUint, Outcome, SearchError, Shard};
use std::time::Instant;

#[test]
fn a_search_for_the_best_is_the_same_however_often_it_is_stopped() {
    let mut draft = queens(20);
    let mut random = fastrand::Rng::with_seed(2);
    draft.options.iter_mut().for_each(|(_, cost)| *cost = Some(random.u64(..50)));
    let [mut straight, mut stopped] = [(); 2].map(|()| draft.build().solver());
    let expected = finished(straight.best(3));
    stopped.set_deadline(Some(Instant::now()));
    let mut stops = 0;
    let found = loop {
        match stopped.best(3).unwrap() {
            Outcome::Finished(found) => break found,
            Outcome::Stopped { .. } => stops += u32::from(stopped.checkpoint().is_some()),
        }
    };
    assert!(stops > 20, "{stops}");
    assert_eq!((found, stopped.stats().nodes), (expected, straight.stats().nodes));
}

#[test]
fn the_shards_of_a_long_column_take_linear_work() {
    let work = |options: u64| {
        let mut solver = choose(options, 2).build().solver();
        let counts = (1..=2).map(|index| {
            solver.set_shard(Shard::new(index, 2));
            finished(solver.count())
        });
        assert_eq!(counts.sum::<BigUint>(), (options * (options - 1) / 2).into());
        solver.stats().updates
    };
    let small = work(16_000);
    let large = work(160_000);
    assert!(large < 15 * small, "{small} and {large}");
}

#[cfg(feature = "serde")]
#[test]
fn a_deep_checkpoint_is_small_and_makes_headway() {
    use dlx::Checkpoint;
    let size_at = |depth: usize| {
        // Without a memo, a count of a long strip goes straight down, and keeps a way at each level.
        let problem = crate::kinds::families::board(2, 3 * depth, &[(0, 1), (1, 0)]).build();
        let instalment = |saved: Option<Checkpoint>| {
            let mut solver = problem.solver();
            solver.set_memory(0);
            saved.into_iter().for_each(|saved| solver.resume(saved).unwrap());
            solver.set_node_limit(Some(4 * depth as u64));
            let Outcome::Stopped { so_far } = solver.count().unwrap() else { panic!() };
            (so_far, serde_json::to_string(&solver.checkpoint().unwrap()).unwrap())
        };
        let (first, text) = instalment(None);
        assert!(instalment(Some(serde_json::from_str(&text).unwrap())).0 > first);
        text.len()
    };
    let small = size_at(1000);
    let large = size_at(10_000);
    assert!(small > 20_000 && large < 15 * small, "{small} and {large} bytes");
}

#[test]
fn a_search_that_cannot_fit_its_limit_is_refused() {
    let is_refused =
        |result: Result<(), _>| matches!(result, Err(SearchError::OverMemoryLimit { .. }));
    let mut solver = pairs_of_twins(10_000).build().solver();
    solver.set_memory_limit(Some(16 << 20));
    assert!(is_refused(solver.best(100_000).map(drop)));
    assert_eq!(finished(solver.best(2)).len(), 2);
    solver.set_memory_limit(Some(100 << 10));
    assert!(is_refused(solver.count().map(drop)));
}
