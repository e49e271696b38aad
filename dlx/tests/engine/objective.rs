//! Signed, decimal and maximised costs, against brute force.

use dlx::{BuildError, Decimal, ItemKind, Objective, OptionId, Penalties, Problem, Sense, Shard};
use fastrand::Rng;

/// Items of every kind, some options without a primary item, and costs in hundredths.
fn random_problem(random: &mut Rng) -> (Problem, Vec<i64>) {
    let mut builder = Problem::builder();
    let bounds = [1..=1, 1..=1, 2..=2, 0..=1, 0..=1, 1..=2, 0..=2, 1..=u32::MAX, 0..=3, 0..=0];
    let kinds = random.usize(..bounds.len() - 1);
    let primary: Vec<_> = (0..random.usize(1..5))
        .map(|_| builder.unnamed_primary_times(bounds[random.usize(kinds..bounds.len())].clone()))
        .collect();
    let [plain, tinted] = ["plain", "tinted"].map(|name| builder.secondary(name));
    let colours = ["red", "blue"].map(|name| builder.colour(name));
    let step = [1, 25, 100][random.usize(..3)];
    let lowest = [0, -3, -20][random.usize(..3)];
    let costs = (0..random.usize(..11)).map(|_| {
        let items = primary.iter().chain([&plain]).filter(|_| random.u8(..3) == 0);
        let option = builder.option().items(items.copied());
        match random.usize(..8) {
            colour @ 0..2 => option.coloured(tinted, colours[colour]).add(),
            2 => option.item(tinted).add(),
            _ => option.add(),
        }
        .unwrap();
        step * random.i64(lowest..20)
    });
    let costs = costs.collect();
    (builder.build().unwrap(), costs)
}

fn is_solution(problem: &Problem, options: &[OptionId]) -> bool {
    let is_primary = |item| problem.item_kind(item) != ItemKind::Secondary;
    options.iter().all(|&option| problem.entries(option).any(|(item, _)| is_primary(item)))
        && problem.items().all(|item| {
            let entries = options.iter().flat_map(|&option| problem.entries(option));
            let uses: Vec<_> = entries.filter(|it| it.0 == item).map(|it| it.1).collect();
            match problem.item_kind(item) {
                ItemKind::Primary { min, max } => (min..=max).contains(&(uses.len() as u32)),
                _ => uses.len() < 2 || uses.iter().all(|it| it.is_some() && *it == uses[0]),
            }
        })
}

#[test]
fn every_solution_comes_once_with_its_total_and_in_its_rank() {
    let mut solutions = 0;
    let mut with_added_items = 0;
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let (problem, hundredths) = random_problem(random);
        let cost = |option: OptionId| Decimal::new(hundredths[option.index()], 2).normalize();
        let mut some = || Vec::from_iter(problem.options().filter(|_| random.u8(..16) == 0));
        let taken = some();
        let ruled_out = some();
        let mut expected: Vec<(Decimal, _)> = (0..1u32 << hundredths.len())
            .map(|set| Vec::from_iter(problem.options().filter(|it| set >> it.index() & 1 == 1)))
            .filter(|set| is_solution(&problem, set) && taken.iter().all(|it| set.contains(it)))
            .filter(|set| !ruled_out.iter().any(|it| set.contains(it)))
            .map(|set| (set.iter().map(|&option| cost(option)).sum(), set))
            .collect();
        expected.sort();
        solutions += expected.len();

        for sense in [Sense::Minimise, Sense::Maximise] {
            let objective = Objective::with_costs(&problem, sense, cost).unwrap();
            with_added_items +=
                usize::from(objective.problem().items().len() > problem.items().len());
            let mut solver = objective.problem().solver();
            solver.assume(&taken, &ruled_out);
            let mut ranked = Vec::from_iter(expected.iter().map(|it| it.0));
            if sense == Sense::Maximise {
                ranked.reverse();
            }
            let top = solver.best(3).unwrap().finished().unwrap();
            let totals = Vec::from_iter(top.iter().map(|it| objective.total(it.cost())));
            assert_eq!(totals, ranked[..ranked.len().min(3)], "seed {seed}, {sense:?}");
            assert_eq!(solver.lower_bound().map(|it| objective.total(it)), ranked.first().copied());

            let mut found = Vec::new();
            for index in 1..=2 {
                solver.set_shard(Shard::new(index, 2));
                let all = solver.best(2000).unwrap().finished().unwrap();
                found.extend(all.iter().map(|it| {
                    (objective.total(it.cost()), objective.original(it).options().to_vec())
                }));
            }
            found.sort();
            assert_eq!(found, expected, "seed {seed}, {sense:?}");
        }
    }
    assert!(solutions > 3000 && with_added_items > 300, "{solutions}, {with_added_items}");
}

/// The best total of a problem in which every option must be taken.
fn sum(costs: &[&str], sense: Sense) -> Result<String, BuildError> {
    let mut builder = dlx::Builder::new();
    for cost in costs {
        let item = builder.unnamed_primary();
        builder.option_for(cost.parse().unwrap()).item(item).add()?;
    }
    let problem = builder.build()?;
    let objective = Objective::with_costs(&problem, sense, |option| *problem.value(option))?;
    Ok(objective.best().unwrap().0.to_string())
}

#[test]
fn totals_are_exact_and_print_as_the_costs_were_typed() {
    for (costs, total) in [
        (&["0.1", "0.2"][..], "0.3"),
        (&["12.50", "3.00", "0"], "15.50"),
        (&["2.5", "0.25", "0.25"], "3"),
        (&["-1.5", "1.5"], "0.0"),
        (&["-2", "0.75"], "-1.25"),
        (&["18446744073709551614", "1"], "18446744073709551615"),
        (&["-18446744073709551614", "-1"], "-18446744073709551615"),
        (&[], "0"),
    ] {
        for sense in [Sense::Minimise, Sense::Maximise] {
            assert_eq!(sum(costs, sense).unwrap(), total);
        }
    }
}

#[test]
fn costs_of_too_wide_a_range_are_rounded_as_finely_as_fits() {
    let tiny = "0.0000000000000000000000000001";
    for (costs, total) in [
        (["1000", "0.30000000000000004"], "1000.3"),
        (["1000.7", "0.30000000000000004"], "1001"),
        (["1000", "0.11111111111111111111"], "1000.1111111111111111"),
        (["10000", "0.11111111111111111111"], "10000.111111111111111"),
        (["5.0000000000000000000000000000", "4.5000000000000000000000000000"], "9.5"),
        (["9000000000000000000", "0.71"], "9000000000000000001"),
        ([tiny, "18446744073709551615"], "18446744073709551615"),
        ([tiny, "9"], "9"),
    ] {
        assert_eq!(sum(&costs, Sense::Minimise).unwrap(), total);
        let losses = costs.map(|cost| format!("-{cost}"));
        let losses = losses.each_ref().map(String::as_str);
        assert_eq!(sum(&losses, Sense::Maximise).unwrap(), format!("-{total}"));
    }
}

#[test]
fn whole_numbers_of_too_wide_a_range_are_refused() {
    for small in ["1", "1.1"] {
        let costs = ["18446744073709551615", small];
        assert_eq!(sum(&costs, Sense::Minimise), Err(BuildError::CostRange));
    }
}

/// An item that is wanted three times, and one option for it.
fn shortfall(cost: &str, penalty: &str, sense: Sense) -> Result<Objective, BuildError> {
    let mut builder = Problem::builder();
    let item = builder.unnamed_primary_times(3..=3);
    builder.soften(item, Penalties { below: Some(1), above: None });
    builder.option().item(item).add()?;
    let penalties = |_| Penalties { below: penalty.parse().ok(), above: None };
    Objective::with_prices(&builder.build()?, sense, |_| cost.parse().unwrap(), penalties)
}

#[test]
fn penalties_are_rounded_with_the_costs_and_only_if_they_must_be() {
    let fine = "0.11111111111111111111";
    for (cost, penalty, sense, total, places) in [
        ("1000", fine, Sense::Minimise, "0.3333333333333333", Some(16)),
        ("1000", fine, Sense::Maximise, "999.7777777777777778", Some(16)),
        (fine, "1000", Sense::Minimise, "2000.111111111111111", Some(15)),
        ("1", "0.30000000000000004", Sense::Minimise, "0.90000000000000012", None),
    ] {
        let objective = shortfall(cost, penalty, sense).unwrap();
        assert_eq!(objective.best().unwrap().0.to_string(), total);
        assert_eq!(objective.rounded_to(), places);
    }
    assert_eq!(shortfall("1", "-0.25", Sense::Minimise).err(), Some(BuildError::CostRange));
}

#[test]
fn doubles_of_any_size_and_sign_give_the_best_total_to_within_their_rounding() {
    let mut rounded = 0;
    for seed in 0..500 {
        let random = &mut Rng::with_seed(seed);
        let (problem, _) = random_problem(random);
        let double = |_| (random.f64() - 0.3) * 10f64.powi(random.i32(-6..6));
        let doubles = problem.options().map(double);
        let costs = Vec::from_iter(doubles.map(|it| it.to_string().parse::<Decimal>().unwrap()));
        let total = |set: &[OptionId]| set.iter().map(|it| costs[it.index()]).sum::<Decimal>();
        let totals = (0..1u32 << costs.len())
            .map(|set| Vec::from_iter(problem.options().filter(|it| set >> it.index() & 1 == 1)))
            .filter(|set| is_solution(&problem, set))
            .map(|set| total(&set));
        let extremes = [(Sense::Minimise, totals.clone().min()), (Sense::Maximise, totals.max())];
        for (sense, expected) in extremes {
            let objective = Objective::with_costs(&problem, sense, |it| costs[it.index()]).unwrap();
            let best = objective.best();
            assert_eq!(best.is_some(), expected.is_some(), "seed {seed}");
            let Some(((found, solution), expected)) = best.zip(expected) else { continue };
            // Each of at most ten costs is out by half a unit of the last place, in two solutions.
            let error = objective.rounded_to().map_or(Decimal::ZERO, |it| Decimal::new(10, it));
            assert!(error <= Decimal::new(1, 11), "seed {seed}");
            assert!((found - expected).abs() <= error, "seed {seed}");
            assert!((total(solution.options()) - expected).abs() <= error, "seed {seed}");
            rounded += usize::from(objective.rounded_to().is_some());
        }
    }
    assert!(rounded > 200, "{rounded}");
}

#[test]
fn minimising_a_problem_s_own_costs_leaves_it_as_it_is() {
    let mut builder = Problem::builder();
    let item = builder.primary("a");
    for cost in [6, 4] {
        builder.option().item(item).cost(cost).add().unwrap();
    }
    let problem = builder.build().unwrap();
    let [least, most] =
        [Sense::Minimise, Sense::Maximise].map(|it| Objective::new(&problem, it).unwrap());
    assert_eq!(least.problem().fingerprint(), problem.fingerprint());
    assert_eq!([least, most].map(|it| it.best().unwrap().0), [4.into(), 6.into()]);
}
