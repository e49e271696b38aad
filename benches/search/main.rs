//! Benchmarks on instances that are made here. See `benches/README.md`.

mod families;
mod puzzles;

use dlx::{BigUint, Problem};
use dlx_puzzles::sudoku::{Shape, Solver, Verdict};
use std::cell::LazyCell;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Each benchmark is repeated for this long, and at least [`FEWEST_RUNS`] times.
const MEASURING_TIME: Duration = Duration::from_secs(3);
const FEWEST_RUNS: usize = 10;

/// Times the benchmarks whose names contain the filter.
struct Timer {
    filter: String,
    /// `cargo test --benches` only checks the answers.
    is_measuring: bool,
}

impl Timer {
    /// A run takes milliseconds or more, so each is timed by itself. The first only warms up.
    fn time(&self, group: &str, name: &str, mut run: impl FnMut()) {
        let name = format!("{group}/{name}");
        if !name.contains(&self.filter) {
            return;
        }
        run();
        if !self.is_measuring {
            return;
        }
        let started = Instant::now();
        let mut times = Vec::new();
        while times.len() < FEWEST_RUNS || started.elapsed() < MEASURING_TIME {
            let began = Instant::now();
            run();
            times.push(began.elapsed());
        }
        times.sort_unstable();
        let median = times[times.len() / 2];
        println!("{name:50} median {median:>9.2?}, least {:>9.2?}, {} runs", times[0], times.len());
    }
}

/// The answers here and in `best` are those that Knuth's programs give.
fn count(timer: &Timer) {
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

    for (name, problem, solutions) in instances {
        timer.time("count", name, || assert_eq!(problem.count(), BigUint::from(solutions)));
    }
}

fn best(timer: &Timer) {
    let problem = families::queens(16, Some(1));
    timer.time("best", "priced queens 16", || assert_eq!(problem.best().unwrap().cost(), 2146));
}

fn sudoku(timer: &Timer) {
    const PUZZLES: usize = 200;
    let puzzles = LazyCell::new(|| puzzles::minimal_sudoku(PUZZLES, 1));
    let mut solver = Solver::new(Shape::CLASSIC);

    timer.time("sudoku", &format!("{PUZZLES} minimal puzzles, proved unique"), || {
        assert!(puzzles.iter().all(|grid| matches!(solver.unique(grid), Ok(Verdict::Unique(_)))));
    });
}

fn pairs(timer: &Timer) {
    let input = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/judge/pairs-20.in");
    let answers = std::fs::read(input.with_extension("out")).unwrap();
    let mut dlx = Command::new(env!("CARGO_BIN_EXE_dlx"));
    dlx.arg("pairs").arg(input);
    timer.time("pairs", "pairs-20.in, whole process", || {
        assert!(dlx.output().unwrap().stdout == answers);
    });

    let mut rng = fastrand::Rng::with_seed(1);
    for (name, board) in [
        ("64, all forgotten, random", puzzles::forgotten_pairs(64, || rng.bool())),
        ("64, all forgotten, all deduced", puzzles::forgotten_pairs(64, || false)),
        ("64, all forgotten, most options", puzzles::forgotten_pairs(64, || true)),
    ] {
        timer.time("pairs", name, || assert!(board.deduce().is_some()));
    }
}

fn main() {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.starts_with("--"));
    let timer =
        Timer { filter: words.join(" "), is_measuring: flags.iter().any(|it| it == "--bench") };
    for benchmarks in [count, best, sudoku, pairs] {
        benchmarks(&timer);
    }
}
