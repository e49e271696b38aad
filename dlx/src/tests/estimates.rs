//! Estimates with so little effort that small counts outlast it.

use super::finished;
use crate::tuning::Tuning;
use crate::{Approximation, Builder, Estimate, Problem, Solver, Unknown};

fn solver(problem: &Problem, effort: u64, methods_off: &'static [&'static str]) -> Solver {
    let mut solver = problem.solver();
    let tuning = Tuning { estimate_effort: effort, methods_off, ..Tuning::DEFAULT };
    solver.driver.context.reset(&problem.matrix, 0, tuning);
    solver
}

fn add(builder: &mut Builder, primary: &[String], secondary: &[String]) {
    let mut items: Vec<_> = primary.iter().map(|name| builder.primary(name)).collect();
    items.extend(secondary.iter().map(|name| builder.secondary(name)));
    builder.option().items(items).add().unwrap();
}

/// Independent boards.
fn queens(boards: usize, size: usize) -> Problem {
    let mut builder = Problem::builder();
    for (board, cell) in (0..boards).flat_map(|it| (0..size * size).map(move |cell| (it, cell))) {
        let (row, column) = (cell / size, cell % size);
        let name = |(kind, number)| format!("{board}{kind}{number}");
        let diagonals = [('a', row + column), ('b', size + row - column)].map(name);
        add(&mut builder, &[('r', row), ('c', column)].map(name), &diagonals);
    }
    builder.build().unwrap()
}

fn assert_near(figure: Approximation, truth: f64, factor: f64) {
    assert!((truth / factor..truth * factor).contains(&figure.mean), "{figure:?} for {truth}");
}

/// The estimate must be sampled, and near the solutions and the nodes of the count itself.
fn assert_sampled_well(solver: impl Fn() -> Solver, seed: u64) -> Estimate {
    let estimate = finished(solver().estimate(seed));
    let mut counter = solver();
    #[cfg(feature = "parallel")]
    counter.set_threads(1);
    let count = finished(counter.count());
    assert!(estimate.samples > 0 && estimate.count.is_none(), "{estimate:?}");
    assert_near(estimate.solutions, count.to_string().parse().unwrap(), 2.0);
    assert_near(estimate.nodes, counter.stats().nodes as f64, 3.0);
    estimate
}

#[test]
fn samples_are_near_the_count_and_fixed_by_the_seed() {
    let problem = queens(1, 14);
    let solver = || solver(&problem, 15_000_000, &["sweep", "tree"]);
    let [one, other] = [1, 2].map(|seed| assert_sampled_well(solver, seed));
    assert_ne!(one.solutions.mean, other.solutions.mean);
    let mut solver = solver();
    for _ in 0..2 {
        let again = finished(solver.estimate(1));
        assert_eq!((again.solutions, again.nodes), (one.solutions, one.nodes));
    }
}

#[test]
fn independent_parts_multiply_their_solutions_and_add_their_nodes() {
    let problem = queens(2, 14);
    assert_sampled_well(|| solver(&problem, 80_000_000, &["sweep", "tree", "symmetry"]), 1);
}

/// Each of 40 gates either ends the search or leads on, so one random path in 2^40 gets to the board.
#[test]
fn the_one_heavy_branch_of_a_lopsided_tree_is_found() {
    let mut builder = Problem::builder();
    let size = 14;
    let gates = 40;
    let lines = || (0..size).flat_map(|line| [format!("r{line}"), format!("c{line}")]);
    for gate in 0..gates {
        add(&mut builder, &[format!("g{gate}")], &[]);
        let rest: Vec<_> = (gate..gates).map(|it| format!("g{it}")).chain(lines()).collect();
        add(&mut builder, &rest, &[]);
    }
    for (row, column) in (0..size * size).map(|cell| (cell / size, cell % size)) {
        let diagonals = [format!("a{}", row + column), format!("b{}", size + row - column)];
        add(&mut builder, &[format!("r{row}"), format!("c{column}")], &diagonals);
    }
    let problem = builder.build().unwrap();
    assert_sampled_well(|| solver(&problem, 40_000_000, &["sweep", "tree", "symmetry"]), 1);
}

#[test]
fn the_time_of_a_dynamic_programme_is_unknown() {
    let mut builder = Problem::builder();
    let size = 18;
    for (line, place) in (0..size).flat_map(|line| (1..size).map(move |place| (line, place))) {
        add(&mut builder, &[place - 1, place].map(|it| format!("{line},{it}")), &[]);
        add(&mut builder, &[place - 1, place].map(|it| format!("{it},{line}")), &[]);
    }
    let dominoes = builder.build().unwrap();
    let Estimate { seconds, nodes, .. } = finished(solver(&dominoes, 3_000_000, &[]).estimate(1));
    assert_eq!([seconds.unknown, nodes.unknown], [Some(Unknown::DynamicProgramme); 2]);
    assert!(seconds.mean.is_nan() && nodes.at_least > 0.0);
}

#[test]
fn too_few_samples_give_no_figure() {
    let estimate = finished(solver(&queens(1, 60), 200_000, &["sweep", "tree"]).estimate(1));
    assert_eq!(estimate.nodes.unknown, Some(Unknown::Scattered));
    assert!(estimate.solutions.unknown.is_some() && estimate.solutions.mean.is_nan());
}

#[test]
fn a_limit_stops_the_count_and_the_samples() {
    let problem = queens(1, 14);
    let mut whole = solver(&problem, 2_000_000, &[]);
    let counted = finished(whole.estimate(1)).nodes.at_least as u64;
    for limit in [counted / 2, counted.midpoint(whole.stats().nodes)] {
        let mut solver = solver(&problem, 2_000_000, &[]);
        solver.set_node_limit(Some(limit));
        assert!(solver.estimate(1).unwrap().finished().is_none());
        assert_eq!(solver.stats().nodes, limit);
    }
}
