//! The effort between two looks at the limits, which must grow no faster than the problem.

use crate::kinds::families::{Draft, pairs_of_twins, path, star, subsets};
use crate::kinds::finished;
use dlx::{BigUint, Outcome, Problem, SearchError, Solver, Step};
use std::ops::ControlFlow;
use std::time::Instant;

/// Asks a question, and says whether it was stopped.
type Ask = fn(&mut Solver) -> Result<bool, SearchError>;

fn is_stopped<T>(outcome: Outcome<T>) -> bool {
    outcome.finished().is_none()
}

/// Past their deadline, these work until their next look at it.
const BY_DEADLINE: [(&str, Ask); 7] = [
    ("visit", |solver| solver.visit(|_| ControlFlow::Continue(())).map(is_stopped)),
    ("count", |solver| solver.count().map(is_stopped)),
    ("best", |solver| solver.best(1).map(is_stopped)),
    ("best 3", |solver| solver.best(3).map(is_stopped)),
    ("by option", |solver| solver.count_by_option().map(is_stopped)),
    ("by cost", |solver| solver.count_by_cost().map(is_stopped)),
    ("sample", |solver| solver.sample().map(|step| matches!(step, Step::Stopped))),
];

/// These look before they work, so they get a few nodes at a time.
const BY_NODES: [(&str, Ask); 4] = [
    ("step", |solver| solver.step().map(|step| matches!(step, Step::Stopped))),
    ("forced", |solver| solver.forced().map(is_stopped)),
    ("impossible", |solver| solver.impossible().map(is_stopped)),
    ("why", |solver| solver.why().map(is_stopped)),
];

/// The most effort of one call, in the first so many calls.
fn longest_stretch(problem: &Problem, ask: Ask, limit: fn(&mut Solver), calls: usize) -> u64 {
    let mut solver = problem.solver();
    let mut longest = 0;
    solver.set_memory_limit(Some(128 << 20));
    for _ in 0..calls {
        limit(&mut solver);
        let before = solver.stats().updates;
        let goes_on = ask(&mut solver) == Ok(true);
        longest = longest.max(solver.stats().updates - before);
        if !goes_on {
            break;
        }
    }
    longest
}

#[track_caller]
fn assert_stops(family: impl Fn(usize) -> Draft) {
    let problems = [1000, 10_000].map(|size| family(size).build());
    let check = |(name, ask), limit, calls| {
        let [small, large] = problems.each_ref().map(|it| longest_stretch(it, ask, limit, calls));
        // A small problem may be over before the dearest steps are due.
        assert!(large <= 20 * small.max(1_000_000), "{name}: {small} and {large} updates");
    };
    for question in BY_DEADLINE {
        check(question, |solver| solver.set_deadline(Some(Instant::now())), 100);
    }
    for question in BY_NODES {
        check(question, |solver| solver.set_node_limit(Some(100)), 20);
    }
}

#[test]
fn every_question_stops_on_a_deep_problem() {
    assert_stops(path);
    assert_stops(|size| star(size, size as u32 / 2..=size as u32 / 2));
}

#[test]
fn every_question_stops_on_a_wide_problem() {
    assert_stops(pairs_of_twins);
    assert_stops(|size| subsets(2 * size, size as u32 / 2..=size as u32));
}

#[test]
fn a_sum_of_binomials_is_stopped_and_goes_on() {
    for options in [4001, 40_001] {
        // The subsets of up to half of an odd number of things are half of all subsets.
        let mut solver = subsets(options, 0..=options as u32 / 2).build().solver();
        solver.set_deadline(Some(Instant::now()));
        let mut stops = 0;
        let count = loop {
            match solver.count().unwrap() {
                Outcome::Finished(count) => break count,
                Outcome::Stopped { so_far } => assert_eq!(so_far, BigUint::ZERO),
            }
            stops += 1;
        };
        assert_eq!(count, BigUint::from(1u8) << (options - 1));
        assert!(stops >= options / 2000, "{stops}");
    }
}

#[test]
fn one_binomial_takes_linear_work() {
    let count = |options: usize, size: u32| {
        let mut solver = subsets(options, size..=size).build().solver();
        (finished(solver.count()), solver.stats().updates)
    };
    for (options, size) in [(600, 257), (4096, 2048), (40_000, 20_000)] {
        let (whole, updates) = count(options, size);
        assert!(updates < 200 * options as u64, "{updates}");
        // Pascal's rule.
        assert_eq!(whole, count(options - 1, size - 1).0 + count(options - 1, size).0);
    }
}
