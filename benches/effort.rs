//! Nanoseconds for each unit of effort, by method. The portfolio shares out effort and not time, so a
//! method whose unit is dear starves the others, and delays a stop.
//!
//! A call returns at its first look past the deadline, and the statistics tell whose effort it was.
//! Words pick problems, as in `knapsack 1000000`, and each run then gets a line of its own, with
//! the longest time between two looks.

use dlx::{Penalties, Problem, Solver};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];
const FAMILIES: [&str; 4] = ["path", "cover", "knapsack", "rota"];

/// Asks a question, and says whether it was stopped.
type Ask = fn(&mut Solver) -> bool;

const QUESTIONS: [(&str, Ask); 2] = [
    ("best", |solver| solver.best(1).unwrap().finished().is_none()),
    ("count", |solver| solver.count().unwrap().finished().is_none()),
];

/// A deep, a wide, a weighted or a soft problem, of about so many options.
fn generate(family: &str, options: usize) -> Problem {
    let mut random = Rng::with_seed(1);
    let mut builder = Problem::builder();
    let side = (options / 2).isqrt();
    let (count, times) = match family {
        "path" => (options / 2 + 1, 1..=1),
        "cover" => (options, 1..=u32::MAX),
        "knapsack" => (1, 250 * options as u32..=u32::MAX),
        _ => (3 * side, side as u32 / 3..=side as u32 / 3),
    };
    let items: Vec<_> = (0..count).map(|_| builder.unnamed_primary_times(times.clone())).collect();
    if family == "rota" {
        items
            .iter()
            .for_each(|&it| builder.soften(it, Penalties { below: Some(9), above: Some(2) }));
    }
    let days = if family == "rota" { side * side } else { 0 };
    let days: Vec<_> = (0..days).map(|_| builder.unnamed_secondary()).collect();
    for place in 0..if family == "rota" { 2 * days.len() } else { options } {
        let option = builder.option().cost(random.u64(1..1000));
        let option = match family {
            "path" => option.items(items[place / 2..=place / 2 + place % 2].iter().copied()),
            "cover" => {
                let steps = [0, random.usize(1..9), random.usize(9..99), random.usize(99..999)];
                option.items(steps.map(|step| items[(place + step) % count]))
            }
            "knapsack" => option.weighted(items[0], random.u32(1..1000)),
            _ => option
                .items([items[place % (2 * side)], days[place / 2]])
                .weighted(items[2 * side + place / (2 * side)], 1 + place as u32 % 2),
        };
        option.add().unwrap();
    }
    builder.build().unwrap()
}

#[derive(Clone, Copy, Default)]
struct Tally {
    nanoseconds: f64,
    effort: f64,
    /// The nanoseconds of the longest call.
    longest: f64,
}

fn measure(problem: &Problem, ask: Ask, length: Duration) -> BTreeMap<&'static str, Tally> {
    let mut solver = problem.solver();
    let mut tallies = BTreeMap::<_, Tally>::new();
    // Each stop copies the answer so far, which is no method's work. A call without effort times that.
    let mut stop_time = Duration::ZERO;
    // Calls that are much shorter than a stop would measure only noise.
    let least_call = Duration::from_nanos(20 * problem.options().count() as u64);
    let start = Instant::now();
    for call in (0..).take_while(|_| start.elapsed() < length) {
        let before = solver.stats();
        let began = Instant::now();
        solver.set_node_limit((call % 4 == 0).then_some(0));
        solver.set_deadline(Some(began + least_call.max(2 * stop_time)));
        if !ask(&mut solver) {
            break;
        }
        let time = began.elapsed();
        let after = solver.stats();
        if after.updates == before.updates {
            stop_time = time.min(2 * stop_time + Duration::from_micros(100));
            continue;
        }
        let rate = time.saturating_sub(stop_time).as_nanos() as f64
            / (after.updates - before.updates) as f64;
        for (name, usage) in after.methods().filter(|(_, usage)| usage.spent > 0) {
            let earlier = before.methods().find(|it| it.0 == name).map_or(0, |it| it.1.spent);
            let effort = (usage.spent - earlier) as f64;
            let tally = tallies.entry(name).or_default();
            tally.nanoseconds += rate * effort;
            tally.effort += effort;
            tally.longest = tally.longest.max(rate * effort);
        }
    }
    tallies
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut table = BTreeMap::<_, [Tally; SIZES.len()]>::new();
    for (column, size) in SIZES.into_iter().enumerate() {
        for family in FAMILIES {
            if !words.iter().all(|word| word == family || *word == size.to_string()) {
                continue;
            }
            let problem = generate(family, size);
            // The dearer methods begin only after many passes over the problem.
            let length = Duration::from_millis(3 * size.isqrt() as u64);
            for (question, ask) in QUESTIONS {
                let mut line = format!("{question} {family} {size}:");
                for (name, Tally { nanoseconds, effort, longest }) in measure(&problem, ask, length)
                {
                    let total = &mut table.entry(name).or_default()[column];
                    total.nanoseconds += nanoseconds;
                    total.effort += effort;
                    line +=
                        &format!(" {name} {:.1} ({:.0} ms)", nanoseconds / effort, longest / 1e6);
                }
                if !words.is_empty() {
                    println!("{line}");
                }
            }
        }
    }
    println!("| method | 10⁴ options | 10⁵ | 10⁶ |\n| --- | --- | --- | --- |");
    let mut rates = Vec::new();
    for (name, tallies) in table {
        let row = tallies.map(|it| (it.effort > 0.0).then(|| it.nanoseconds / it.effort));
        rates.extend(row.iter().flatten());
        let cells = row.map(|rate| rate.map_or("–".into(), |rate| format!("{rate:.1}")));
        println!("| {name} | {} |", cells.join(" | "));
    }
    rates.sort_by(f64::total_cmp);
    if let Some(highest) = rates.last() {
        let median = rates[rates.len() / 2];
        println!(
            "\nThe median is {median:.1}, and the highest is {:.1} times that.",
            highest / median
        );
    }
}
