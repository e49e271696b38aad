//! The methods for large problems, each without its rivals, on small problems of its own kind.

use super::{finished, method_names, reference};
use crate::tuning::Tuning;
use crate::{Builder, Decimal, ItemId, Objective, Penalties, Problem, Sense, Solver, Step};
use fastrand::Rng;

/// A solver with just this method, which has its turns at once, and the plain search.
fn solver_with(method: &'static str, problem: &Problem) -> Solver {
    let rivals = method_names().filter(|&name| name != method && name != "plain");
    let tuning = Tuning { methods_off: Vec::from_iter(rivals).leak(), ..Tuning::FORCED };
    let mut solver = problem.solver();
    solver.driver.context.reset(&problem.matrix, 0, tuning);
    solver
}

/// Checks `best` against brute force on each problem, and returns on how many the method found a solution.
fn check(method: &'static str, seeds: u64, make: impl Fn(&mut Rng) -> Problem) -> usize {
    let has_found = |seed: &u64| {
        let problem = make(&mut Rng::with_seed(*seed));
        let solutions = reference::solutions(&problem, &[], &[]);
        let least = solutions.iter().map(|it| reference::cost(&problem, it)).min();
        let mut solver = solver_with(method, &problem);
        let best = finished(solver.best(1));
        assert_eq!(best.first().map(|it| it.cost()), least, "{method}, seed {seed}");
        assert!(best.iter().all(|it| solutions.contains(&it.options().to_vec())), "seed {seed}");
        let has_found = solver.stats().methods().any(|it| it.0 == method && it.1.found > 0);
        let has_solution = matches!(solver.step().unwrap(), Step::Solution(_));
        assert_eq!(has_solution, least.is_some(), "{method}, seed {seed}");
        has_found
    };
    (0..seeds).filter(has_found).count()
}

/// An item with small random bounds, in units of `scale`, which may be soft.
fn quota(builder: &mut Builder, random: &mut Rng, scale: u32) -> ItemId {
    let min = scale * random.u32(0..3);
    let item =
        builder.unnamed_primary_times(min..=min + scale * random.u32(u32::from(min == 0)..3));
    if random.u8(..3) == 0 {
        let [below, above] = [(); 2].map(|()| random.bool().then(|| random.u64(..15)));
        builder.soften(item, Penalties { below, above });
    }
    item
}

/// The same problem with random costs, of which some are negative.
fn with_signed_costs(builder: Builder, random: &mut Rng) -> Problem {
    let cost = |_| Decimal::from(random.i32(-6..20));
    Objective::with_costs(&builder.build().unwrap(), Sense::Minimise, cost)
        .unwrap()
        .problem()
        .clone()
}

/// Options that join two sides, or have just one. A few have a further rule too.
fn two_sided(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let [left, right] = [(); 2].map(|()| [(); 3].map(|()| quota(&mut builder, random, 1)));
    let further = random.bool().then(|| builder.unnamed_primary_times(0..=1));
    for _ in 0..11 {
        let ends = [left, right].map(|side| side[random.usize(..3)]);
        let ends = &ends[if random.u8(..6) == 0 { 1 } else { 0 }..];
        let further = further.filter(|_| random.u8(..4) == 0);
        builder.option().items(ends.iter().copied().chain(further)).add().unwrap();
    }
    with_signed_costs(builder, random)
}

/// A few rules with weights, each over most of the options.
fn weighted(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let items: Vec<_> = (0..random.usize(1..4)).map(|_| quota(&mut builder, random, 7)).collect();
    for _ in 0..11 {
        let mut option = builder.option().weighted(items[0], random.u32(1..7));
        for &item in &items[1..] {
            option = if random.bool() { option.weighted(item, random.u32(1..7)) } else { option };
        }
        option.add().unwrap();
    }
    with_signed_costs(builder, random)
}

/// An exact sum, which the first descent of a search mostly misses, beside a soft rule.
fn subset_sum(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let sum = builder.unnamed_primary_times(150..=150);
    let soft = builder.unnamed_primary_times(2..=2);
    builder.soften(soft, Penalties { below: Some(3), above: Some(5) });
    for _ in 0..11 {
        let option = builder.option().weighted(sum, random.u32(10..60)).item(soft);
        option.cost(random.u64(..20)).add().unwrap();
    }
    builder.build().unwrap()
}

/// Two people, who each work or rest on four days, within their hours and not too many days in a row.
fn roster(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let days = [(); 4].map(|()| builder.unnamed_primary_times(1..=1));
    for day in days {
        builder.soften(day, Penalties { below: Some(20), above: Some(random.u64(1..5)) });
    }
    for _ in 0..2 {
        let least = random.u32(0..12);
        let hours = builder.unnamed_primary_times(least..=least + random.u32(4..12));
        let pairs = [(); 3].map(|()| builder.unnamed_primary_times(0..=random.u32(1..=2)));
        for (place, day) in days.into_iter().enumerate() {
            let choice = builder.unnamed_primary();
            let near = pairs[place.saturating_sub(1)..pairs.len().min(place + 1)].iter().copied();
            let work = builder.option().items([choice, day].into_iter().chain(near));
            work.weighted(hours, random.u32(4..9)).cost(random.u64(..9)).add().unwrap();
            builder.option().item(choice).cost(random.u64(..9)).add().unwrap();
        }
    }
    builder.build().unwrap()
}

/// A 0/1 program: some variables have an opposite, some are in choices, and rules have weights.
fn program(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let mut rule = || match random.u8(..4) {
        0 => quota(&mut builder, random, 6),
        1 => builder.unnamed_primary_times(random.u32(1..20)..=u32::MAX),
        _ => builder.unnamed_primary_times(0..=random.u32(5..30)),
    };
    let rules = [rule(), rule(), rule()];
    let choices = [(); 3].map(|()| builder.unnamed_primary_times(random.u32(0..=1)..=1));
    for variable in 0..9 {
        let pair = (variable % 3 == 0).then(|| builder.unnamed_primary());
        for _ in 0..1 + usize::from(pair.is_some()) {
            let own = choices.into_iter().filter(|_| random.u8(..4) == 0);
            let mut option = builder.option().items(own.chain(pair));
            for (place, rule) in rules.into_iter().enumerate() {
                if place == variable % 3 || random.bool() {
                    option = option.weighted(rule, random.u32(1..14));
                }
            }
            option.add().unwrap();
        }
    }
    with_signed_costs(builder, random)
}

#[test]
fn presolve_and_its_cuts_keep_the_optimum() {
    let found = check("presolve", 4000, program) + check("presolve", 500, weighted);
    assert!(found > 300, "{found}");
}

#[test]
fn flows_are_optimal() {
    let found = check("flow", 1500, two_sided);
    assert!(found > 300, "{found}");
}

#[test]
fn greedy_solutions_are_solutions() {
    let found = check("greedy", 300, weighted) + check("greedy", 300, two_sided);
    assert!(found > 100, "{found}");
}

#[test]
fn no_lagrangian_bound_or_core_cuts_off_the_optimum() {
    let found = check("lagrangian", 600, weighted) + check("lagrangian", 600, two_sided);
    assert!(found > 100, "{found}");
}

#[test]
fn any_solution_serves_as_a_first_one() {
    let found = check("feasibility", 300, subset_sum);
    assert!(found > 20, "{found}");
}

#[test]
fn blocks_give_solutions() {
    let found = check("blocks", 400, roster);
    assert!(found > 100, "{found}");
}
