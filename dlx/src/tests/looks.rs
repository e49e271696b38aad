//! The effort between two looks at the limits, for every method in the list.
//!
//! With a deadline in the past, a call returns at its first look. The statistics then tell whose
//! effort it was.

use super::method_names;
use crate::tuning::Tuning;
use crate::{Penalties, Problem, Solver};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// Numbers of options.
const SIZES: [usize; 2] = [2000, 20_000];

/// A step may take this effort for each entry, and a fixed effort that no user would notice.
const MOST_PASSES: u64 = 700;
const SHORT_STEP: u64 = 1_000_000;

/// A method that cannot pause may try again with a larger budget, up to a fraction of a second.
const MOST_GROWTH: u64 = 5;
const LONGEST_RETRY: u64 = 110_000_000;

/// The calls of each run, which are enough for every method to have its first turns.
const CALLS: usize = 400;

/// Asks a question, and says whether it was stopped.
type Ask = fn(&mut Solver) -> bool;

const QUESTIONS: [Ask; 2] = [
    |solver| solver.best(1).unwrap().finished().is_none(),
    |solver| solver.count().unwrap().finished().is_none(),
];

/// A path that is covered by singles and pairs.
fn deep(options: usize) -> Problem {
    let mut random = Rng::with_seed(1);
    let mut builder = Problem::builder();
    let items: Vec<_> = (0..options / 2).map(|_| builder.unnamed_primary()).collect();
    for part in items.chunks(1).chain(items.windows(2)) {
        builder.option().items(part.iter().copied()).cost(random.u64(1..100)).add().unwrap();
    }
    builder.build().unwrap()
}

/// Very many random sets of a few items.
fn wide(options: usize) -> Problem {
    let mut random = Rng::with_seed(2);
    let mut builder = Problem::builder();
    let mut items: Vec<_> = (0..60).map(|_| builder.unnamed_primary()).collect();
    for _ in 0..options {
        random.shuffle(&mut items);
        builder.option().items(items[..4].iter().copied()).cost(random.u64(1..100)).add().unwrap();
    }
    builder.build().unwrap()
}

/// Random sets that are so long that a solution is hard to find.
fn tight(options: usize) -> Problem {
    let mut random = Rng::with_seed(5);
    let mut builder = Problem::builder();
    let mut items: Vec<_> = (0..200).map(|_| builder.unnamed_primary()).collect();
    for _ in 0..options {
        random.shuffle(&mut items);
        builder.option().items(items[..10].iter().copied()).cost(random.u64(1..100)).add().unwrap();
    }
    builder.build().unwrap()
}

/// A knapsack, in which every option is in one long row.
fn weighted(options: usize) -> Problem {
    let mut random = Rng::with_seed(3);
    let mut builder = Problem::builder();
    let bag = builder.unnamed_primary_times(25 * options as u32..=u32::MAX);
    for _ in 0..options {
        builder.option().weighted(bag, random.u32(1..100)).cost(random.u64(1..100)).add().unwrap();
    }
    builder.build().unwrap()
}

/// Each person takes one of four shifts, and a shift pays for each person too few or too many.
fn soft(options: usize) -> Problem {
    let mut random = Rng::with_seed(4);
    let mut builder = Problem::builder();
    let wanted = options as u32 / 40;
    let mut shifts: Vec<_> =
        (0..10).map(|_| builder.unnamed_primary_times(wanted..=wanted)).collect();
    for &shift in &shifts {
        builder.soften(shift, Penalties { below: Some(50), above: Some(20) });
    }
    for _ in 0..options / 4 {
        let person = builder.unnamed_primary();
        random.shuffle(&mut shifts);
        for &shift in &shifts[..4] {
            builder.option().items([person, shift]).cost(random.u64(1..100)).add().unwrap();
        }
    }
    builder.build().unwrap()
}

/// Checks the first steps of each question, and returns the methods that have worked.
fn check_steps(family: &str, problem: &Problem) -> BTreeSet<&'static str> {
    let entries = problem.matrix.entries.len() as u64;
    let linear = SHORT_STEP + MOST_PASSES * entries;
    let mut workers = BTreeSet::new();
    for ask in QUESTIONS {
        let mut solver = problem.solver();
        // Each method then has its first turns at once, and they are as long as a user's.
        let tuning = Tuning { is_eager: true, first_solution_wait: 0, ..Tuning::DEFAULT };
        solver.driver.context.reset(&problem.matrix, 0, tuning);
        solver.set_deadline(Some(Instant::now()));
        let mut spent = BTreeMap::new();
        let mut last_steps = BTreeMap::new();
        for _ in 0..CALLS {
            let goes_on = ask(&mut solver);
            for (name, usage) in solver.stats().methods() {
                let step = usage.spent - spent.insert(name, usage.spent).unwrap_or(0);
                if step == 0 {
                    continue;
                }
                let last_step = last_steps.insert(name, step).unwrap_or(0);
                let most = linear.max(LONGEST_RETRY.min(MOST_GROWTH * last_step));
                assert!(
                    step <= most,
                    "{name} takes {step} on a {family} problem of {entries} entries"
                );
                workers.insert(name);
            }
            if !goes_on {
                break;
            }
        }
    }
    workers
}

#[test]
fn every_method_looks_at_its_limits_after_linear_work() {
    for size in SIZES {
        let mut workers = check_steps("deep", &deep(size));
        workers.extend(check_steps("wide", &wide(size)));
        workers.extend(check_steps("tight", &tight(size)));
        workers.extend(check_steps("weighted", &weighted(size)));
        workers.extend(check_steps("soft", &soft(size)));
        let idle: Vec<_> = method_names().filter(|name| !workers.contains(name)).collect();
        assert!(idle.is_empty(), "{idle:?} never ran on {size} options");
    }
}
