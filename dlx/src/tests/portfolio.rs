//! The portfolio's guarantee, by effort: no complete method alone is much quicker than all together.

use crate::path::Path;
use crate::question::{Cheapest, Counting, Listing, Question};
use crate::schedule::{Context, Ending, METHODS, Run};
use crate::tuning::Tuning;
use crate::{Problem, plan::Plan};
use fastrand::Rng;
use std::ops::ControlFlow;

const COMPLETE: [&str; 4] = ["plain", "relaxed", "sweep", "tree"];

/// The least share gives 16. Turns and slices end a little late.
const FACTOR: u64 = 18;

/// Runs below this effort are over before every method has had a turn.
const START_UP: u64 = 2_000_000;

/// Problems that suit different methods: a band, which suits a sweep; long options with few solutions,
/// which suit the plain search; and a set cover, which suits the relaxation. Some have colours.
fn mixed_problem(seed: u64) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut builder = Problem::builder();
    let (items, options, length, reach, most) = match seed % 3 {
        0 => (random.usize(60..200), 700, 2, 6, 1),
        1 => (random.usize(60..76), 700, 6, 100, 1),
        _ => (random.usize(40..60), 90, 5, 100, u32::MAX),
    };
    let ids: Vec<_> =
        (0..items).map(|it| builder.primary_times(format!("p{it}"), 1..=most)).collect();
    let shared: Vec<_> = (0..items / 4 + 1).map(|it| builder.secondary(format!("s{it}"))).collect();
    let colours = ["red", "blue"].map(|name| builder.colour(name));
    for chunk in ids.chunks(length) {
        builder.option().items(chunk.iter().copied()).cost(random.u64(50..100)).add().unwrap();
    }
    for _ in 0..options {
        let first = if reach < items { random.usize(..items - reach) } else { 0 };
        let mut near = ids[first..items.min(first + reach)].to_vec();
        random.shuffle(&mut near);
        let mut option = builder.option().items(near.into_iter().take(length));
        if seed % 2 == 1 && random.u8(..4) == 0 {
            option = option.coloured(shared[first / 4], colours[random.usize(..2)]);
        }
        option.cost(random.u64(..100)).add().unwrap();
    }
    builder.build().unwrap()
}

/// The effort of a run, unless it passes `most_effort`.
fn effort<Q: Question>(
    problem: &Problem,
    question: impl Fn(&Plan) -> Q,
    favourite: Option<&'static str>,
    most_effort: u64,
) -> Option<u64> {
    let mut context = Context::new(&problem.matrix, 0, METHODS);
    context.reset(&problem.matrix, 0, Tuning { favourite, ..Tuning::DEFAULT });
    let mut run = Run::new(&context, question(&context.setup.plan), Path::default());
    run.most_effort = most_effort;
    let ending = run.go_on(&mut context, 1, &|_, _| ControlFlow::Continue(())).unwrap();
    // Its helpers are no part of a method's own effort.
    let stats = context.stats();
    let helpers =
        stats.methods().filter(|(name, _)| favourite.is_some() && !COMPLETE.contains(name));
    (ending == Ending::Finished)
        .then(|| run.effort() - helpers.map(|(_, usage)| usage.spent).sum::<u64>())
}

/// Returns the place of the method that is quickest alone, if any ends within the portfolio's effort.
fn check<Q: Question>(
    problem: &Problem,
    question: impl Fn(&Plan) -> Q,
    seed: u64,
) -> Option<usize> {
    const MOST: u64 = 100_000_000;
    let together = effort(problem, &question, None, MOST);
    let alone =
        COMPLETE.map(|name| effort(problem, &question, Some(name), together.unwrap_or(MOST)));
    let (least, place) =
        alone.into_iter().zip(0..).filter_map(|(it, place)| Some((it?, place))).min()?;
    let most = FACTOR * least + START_UP;
    let together = together.or_else(|| effort(problem, &question, None, most));
    assert!(together.is_some_and(|it| it <= most), "seed {seed}: {together:?} against {alone:?}");
    Some(place)
}

#[test]
fn no_method_alone_is_much_quicker() {
    let mut winners = Vec::new();
    for seed in 0..18 {
        let problem = mixed_problem(seed);
        winners.extend(check(&problem, |plan| Cheapest::new(plan, 1), seed));
        if seed % 3 < 2 {
            winners.extend(check(&problem, |_| Counting, seed));
        }
    }
    assert!(
        (0..3).all(|place| winners.contains(&place)),
        "the problems are too alike: {winners:?}"
    );
}

/// Lagrangian bounds may take half of the plain search's effort.
#[test]
fn the_best_is_never_much_slower_than_a_listing() {
    for seed in (1..36).step_by(3) {
        let problem = mixed_problem(seed);
        let listing = effort(&problem, |_| Listing, None, u64::MAX).unwrap();
        let most = 2 * FACTOR * listing + START_UP;
        let best = effort(&problem, |plan| Cheapest::new(plan, 1), None, most);
        assert!(best.is_some(), "seed {seed}: a listing takes {listing}");
    }
}
