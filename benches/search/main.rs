//! Criterion benchmarks on instances that are made here. See `benches/README.md`.

mod families;
mod puzzles;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use dlx::{BigUint, Problem};
use dlx_puzzles::sudoku::{Shape, Solver, Verdict};
use std::cell::LazyCell;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// A search takes milliseconds or more, so a few equal samples are enough.
fn group<'c>(criterion: &'c mut Criterion, name: &str) -> BenchmarkGroup<'c, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// The answers here and in `best` are those that Knuth's programs give.
fn count(criterion: &mut Criterion) {
    let instances: [(&str, Problem, u128); _] = [
        ("queens 12", families::queens(12, None), 14_200),
        ("langford 11", families::langford(11), 35_584),
        ("transversals 11", families::transversals(11), 37_851),
        ("latin 25, 210 holes", families::latin(25, 210, 1), 3),
        ("colours: word square 4", families::word_square(4, 200, 1), 14),
        ("multiplicities: two on a line 7", families::two_on_a_line(7), 19_448),
        ("multiplicities: domination 7 4", families::domination(7, 4), 86),
        ("memo: dominoes 10 10", families::dominoes(10, 10), 258_584_046_368),
    ];
    let mut group = group(criterion, "count");
    for (name, problem, solutions) in instances {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(problem.count(), BigUint::from(solutions)));
        });
    }
}

fn best(criterion: &mut Criterion) {
    let problem = families::queens(16, Some(1));
    group(criterion, "best").bench_function("priced queens 16", |bencher| {
        bencher.iter(|| assert_eq!(problem.best().unwrap().cost(), 2146));
    });
}

fn sudoku(criterion: &mut Criterion) {
    const PUZZLES: usize = 200;
    let puzzles = LazyCell::new(|| puzzles::minimal_sudoku(PUZZLES, 1));
    let mut solver = Solver::new(Shape::CLASSIC);
    let mut group = group(criterion, "sudoku");
    group.throughput(Throughput::Elements(PUZZLES as u64));
    group.bench_function("minimal puzzles, proved unique", |bencher| {
        let puzzles = &*puzzles;
        bencher.iter(|| {
            assert!(
                puzzles.iter().all(|grid| matches!(solver.unique(grid), Ok(Verdict::Unique(_))))
            );
        });
    });
}

fn pairs(criterion: &mut Criterion) {
    let mut group = group(criterion, "pairs");
    let input = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/judge/pairs-20.in");
    let answers = std::fs::read(input.with_extension("out")).unwrap();
    let mut dlx = Command::new(env!("CARGO_BIN_EXE_dlx"));
    dlx.arg("pairs").arg(input);
    group.bench_function("pairs-20.in, whole process", |bencher| {
        bencher.iter(|| assert!(dlx.output().unwrap().stdout == answers));
    });

    let mut rng = fastrand::Rng::with_seed(1);
    for (name, board) in [
        ("64, all forgotten, random", puzzles::forgotten_pairs(64, || rng.bool())),
        ("64, all forgotten, all deduced", puzzles::forgotten_pairs(64, || false)),
        ("64, all forgotten, most options", puzzles::forgotten_pairs(64, || true)),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| board.deduce().unwrap()));
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    for benchmarks in [count, best, sudoku, pairs] {
        benchmarks(&mut criterion);
    }
    criterion.final_summary();
}
