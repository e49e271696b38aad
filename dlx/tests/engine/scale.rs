//! Problems beyond brute force, whose answers are known, with bounds on the work and not the time.

use dlx::{BigUint, Builder, Deduction, Kernel, Outcome, Problem, Shard, Solver, Step};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

const KERNELS: [Kernel; 3] = [Kernel::Auto, Kernel::Links, Kernel::Bits];

fn add(builder: &mut Builder, primary: &[String], secondary: &[String], cost: Option<u64>) {
    let mut items: Vec<_> = primary.iter().map(|name| builder.primary(name)).collect();
    items.extend(secondary.iter().map(|name| builder.secondary(name)));
    let option = builder.option().items(items);
    cost.into_iter().fold(option, |option, cost| option.cost(cost)).add().unwrap();
}

fn add_queens(builder: &mut Builder, board: &str, n: usize) {
    for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
        let lines = [format!("{board}r{row}"), format!("{board}c{column}")];
        let diagonals =
            [format!("{board}a{}", row + column), format!("{board}b{}", n + row - column)];
        add(builder, &lines, &diagonals, None);
    }
}

fn built(fill: impl FnOnce(&mut Builder)) -> Problem {
    let mut builder = Problem::builder();
    fill(&mut builder);
    builder.build().unwrap()
}

fn queens(n: usize) -> Problem {
    built(|builder| add_queens(builder, "", n))
}

fn dominoes(rows: usize, columns: usize) -> Problem {
    built(|builder| {
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            for (other_row, other_column) in [(row + 1, column), (row, column + 1)] {
                if other_row < rows && other_column < columns {
                    let cells = [format!("{row},{column}"), format!("{other_row},{other_column}")];
                    add(builder, &cells, &[], None);
                }
            }
        }
    })
}

/// Items that each have options of their own, which cost `ways`, ..., 2, 1.
fn independent(items: usize, ways: u64) -> Problem {
    built(|builder| {
        for item in 0..items {
            (1..=ways).rev().for_each(|cost| add(builder, &[item.to_string()], &[], Some(cost)));
        }
    })
}

fn count(solver: &mut Solver) -> BigUint {
    solver.count().unwrap().finished().unwrap()
}

#[test]
fn very_many_items_take_near_linear_work_and_little_stack() {
    let work = |items: usize, ways: u64, kernel| {
        let mut solver = independent(items, ways).solver();
        solver.set_kernel(kernel);
        assert!(
            matches!(solver.step().unwrap(), Step::Solution(it) if it.options().len() == items)
        );
        assert_eq!(count(&mut solver), BigUint::from(ways).pow(items as u32));
        assert_eq!(solver.best(1).unwrap().finished().unwrap()[0].cost(), items as u64);
        let Outcome::Finished(Deduction::Options(forced)) = solver.forced().unwrap() else {
            panic!()
        };
        assert_eq!(forced.len(), if ways == 1 { items } else { 0 });
        solver.stats().updates
    };
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let run = move || {
        for (ways, kernel) in
            KERNELS.map(|kernel| (1, kernel)).into_iter().chain([(2, Kernel::Auto)])
        {
            let small = work(10_000, ways, kernel);
            let large = work(100_000, ways, kernel);
            assert!(large < 30 * small, "{ways} ways on {kernel:?}: {small} and {large} updates");
        }
    };
    small_stack.spawn(run).unwrap().join().unwrap();
}

#[test]
fn huge_counts_take_few_nodes_whichever_way_the_board_lies() {
    let long = "392316394445802155361797533798799762017192345201";
    for (rows, columns, expected) in
        [(14, 14, "112202208776036178000000"), (40, 10, long), (10, 40, long)]
    {
        let mut solver = dominoes(rows, columns).solver();
        solver.set_node_limit(Some(500_000));
        assert_eq!(count(&mut solver).to_string(), expected);
    }
}

#[test]
fn a_memo_too_small_is_slower_and_still_right() {
    let problem = dominoes(12, 12);
    let run = |memory| {
        let mut solver = problem.solver();
        solver.set_memory(memory);
        solver.set_node_limit(Some(5_000_000));
        assert_eq!(count(&mut solver), 53_060_477_521_960_000u64.into());
        solver.stats().nodes
    };
    let roomy = run(1 << 30);
    assert!(run(400 << 10) > 2 * roomy);
}

#[test]
fn a_long_column_is_hidden_once_for_all_its_options() {
    let mut solver = independent(1, 20_000).solver();
    solver.set_kernel(Kernel::Links);
    let mut solutions = 0;
    while let Step::Solution(_) = solver.step().unwrap() {
        solutions += 1;
    }
    assert_eq!(solutions, 20_000);
    assert!(solver.stats().updates < 200 * solutions);
}

#[test]
fn independent_parts_multiply() {
    let mut alone = queens(9).solver();
    assert_eq!(count(&mut alone), 352u32.into());
    let mut solver =
        built(|builder| ["x", "y", "z"].into_iter().for_each(|it| add_queens(builder, it, 9)))
            .solver();
    solver.set_memory(0);
    solver.set_node_limit(Some(5 * alone.stats().nodes));
    assert_eq!(count(&mut solver), 352u32.pow(3).into());
}

#[test]
fn restarts_find_a_first_solution_of_a_large_problem() {
    let mut solver = queens(200).solver();
    solver.set_node_limit(Some(1_000_000));
    assert!(matches!(solver.step().unwrap(), Step::Solution(it) if it.options().len() == 200));
}

#[test]
fn an_estimate_is_exact_if_the_count_soon_ends() {
    let coins = built(|builder| {
        (0..400).for_each(|side| add(builder, &[format!("coin{}", side / 2)], &[], None));
    });
    let estimate = coins.solver().estimate(1).unwrap().finished().unwrap();
    assert_eq!((estimate.count, estimate.samples), (Some(BigUint::from(1u8) << 200), 0));
    assert_eq!((estimate.solutions.mean, estimate.solutions.standard_error), (2f64.powi(200), 0.0));
}

#[test]
fn shards_are_balanced() {
    let mut solver = queens(12).solver();
    let mut nodes = Vec::new();
    let shards = (1..=8).map(|index| {
        let before = solver.stats().nodes;
        solver.set_shard(Shard::new(index, 8));
        let count = count(&mut solver);
        nodes.push(solver.stats().nodes - before);
        count
    });
    assert_eq!(shards.sum::<BigUint>(), 14_200u32.into());
    assert!(nodes.iter().all(|&own| 8 * own < 2 * nodes.iter().sum::<u64>()), "{nodes:?}");
}

#[test]
fn progress_is_reported_and_the_flag_stops_a_search() {
    let flag = Arc::new(AtomicBool::new(false));
    let reports = Arc::new(Mutex::new(Vec::new()));
    let mut solver = queens(24).solver();
    solver.set_stop_flag(Arc::clone(&flag));
    let seen = Arc::clone(&reports);
    solver.on_progress(move |progress| {
        let mut seen = seen.lock().unwrap();
        seen.push(progress.clone());
        flag.store(seen.len() == 2, Ordering::Relaxed);
    });
    let Outcome::Stopped { so_far } = solver.count().unwrap() else {
        panic!("24 queens take years")
    };
    let reports = reports.lock().unwrap();
    let [first, second] = &reports[..] else { panic!("{reports:?}") };
    assert!(first.nodes < second.nodes && first.share_done < second.share_done, "{reports:?}");
    assert!(second.share_done < 0.01 && second.solutions <= so_far, "{reports:?}");
}

#[cfg(feature = "parallel")]
#[test]
fn threads_lose_and_double_nothing() {
    let two_boards =
        built(|builder| ["x", "y"].into_iter().for_each(|it| add_queens(builder, it, 12)));
    let cases = [(queens(12), 14_200u64), (two_boards, 14_200 * 14_200)];
    for (problem, expected) in cases {
        let mut solver = problem.solver();
        solver.set_threads(4);
        assert_eq!(count(&mut solver), expected.into());
    }
}

/// A count would take this column in one node, so it is listed.
#[cfg(feature = "parallel")]
#[test]
fn threads_share_the_ways_of_a_long_column() {
    let long_column = built(|builder| {
        let [one, other] = ["one", "other"].map(|name| [name.to_owned()]);
        (0..100_000).for_each(|_| add(builder, &one, &[], None));
        (0..100_000).for_each(|_| add(builder, &[&one[..], &other].concat(), &[], None));
        add(builder, &other, &[], None);
    });
    let mut solver = long_column.solver();
    solver.set_threads(4);
    let finders = Mutex::new(std::collections::HashMap::new());
    let outcome = solver.visit(|solution| {
        let earlier = finders
            .lock()
            .unwrap()
            .insert(solution.options().to_vec(), std::thread::current().id());
        assert_eq!(earlier, None);
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(outcome, Ok(Outcome::Finished(())));
    let finders = finders.into_inner().unwrap();
    assert_eq!(finders.len(), 200_000);
    // The caller's thread starts alone, so another shows that ways were given away.
    assert!(finders.values().collect::<std::collections::HashSet<_>>().len() > 1);
}

#[test]
fn solvers_and_problems_cross_threads() {
    let problem = queens(6);
    let mut solver = queens(8).solver();
    let counts = std::thread::scope(|scope| {
        [scope.spawn(|| problem.count()), scope.spawn(move || count(&mut solver))]
            .map(|it| it.join().unwrap())
    });
    assert_eq!(counts, [4u8, 92].map(BigUint::from));
}

#[test]
fn a_resumed_shard_stays_a_shard_under_other_settings() {
    let problem = queens(9);
    let mut solver = problem.solver();
    solver.set_shard(Shard::new(1, 4));
    let expected = count(&mut solver);
    solver.set_shard(Shard::new(1, 4));
    solver.set_node_limit(Some(50));
    assert_eq!(solver.count().unwrap().finished(), None);

    let mut other = problem.solver();
    other.resume(solver.checkpoint().unwrap()).unwrap();
    other.set_kernel(Kernel::Links);
    other.set_memory(0);
    assert_eq!(count(&mut other), expected);
}

#[test]
fn the_making_of_a_shard_stops_and_goes_on() {
    let mut solver = queens(9).solver();
    solver.set_shard(Shard::new(2, 3));
    let expected = count(&mut solver);
    solver.set_shard(Shard::new(2, 3));
    solver.set_deadline(Some(std::time::Instant::now()));
    assert_eq!(solver.count().unwrap(), Outcome::Stopped { so_far: BigUint::ZERO });
    assert!(solver.checkpoint().is_none());
    assert_eq!(
        std::iter::repeat_with(|| solver.count().unwrap()).find_map(Outcome::finished),
        Some(expected)
    );
}

#[test]
fn shards_of_an_item_with_bounds_are_balanced() {
    let problem = built(|builder| {
        let item = builder.primary_times("a", 2..=2);
        (0..1000).for_each(|_| _ = builder.option().item(item).add().unwrap());
    });
    let mut solver = problem.solver();
    for index in 1..=3 {
        solver.set_shard(Shard::new(index, 3));
        assert!(count(&mut solver) < (499_500u32 * 2 / 5).into());
    }
}

#[test]
fn ties_between_large_costs_are_pruned() {
    for cost in [|_| 1 << 55, |item| 1_000_000_007 + item] as [fn(u64) -> u64; 2] {
        let problem = built(|builder| {
            for item in (0..40).chain(0..40) {
                add(builder, &[item.to_string()], &[], Some(cost(item)));
            }
        });
        let mut solver = problem.solver();
        solver.set_node_limit(Some(200));
        assert_eq!(
            solver.best(1).unwrap().finished().unwrap()[0].cost(),
            (0..40).map(cost).sum::<u64>()
        );
    }
}

#[test]
fn a_visit_ends_at_the_solution_that_raises_the_flag() {
    let flag = Arc::new(AtomicBool::new(false));
    let calls = Mutex::new(0);
    let mut solver = queens(10).solver();
    solver.set_stop_flag(Arc::clone(&flag));
    let outcome = solver.visit(|_| {
        let mut calls = calls.lock().unwrap();
        *calls += 1;
        flag.store(*calls >= 5, Ordering::Relaxed);
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!((outcome.unwrap().finished(), calls.into_inner().unwrap()), (None, 5));
}
