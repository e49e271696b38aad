//! The shared flags put to work: threads, the deadline and statistics of one run.

use super::flags::{KernelFlag, SearchFlags};
use super::memory::{self, MemoryFlag};
use super::progress::Watch;
use super::stop::{self, Stop};
use super::{input, output, watchdog};
use dlx::{Kernel, Problem, Solver, Stats, Usage};
use dlx_puzzles::text::{Encoding, InputError, Lines};
use std::num::NonZero;
use std::path::Path;
use std::time::Instant;

/// What a command uses when `--threads` is not given.
#[derive(Clone, Copy)]
pub enum DefaultThreads {
    One,
    AllCores,
}

/// One run of a searching command. Start it first: the time limit counts from here.
#[derive(Clone, Copy)]
pub struct Run {
    pub threads: usize,
    pub started: Instant,
    pub deadline: Option<Instant>,
    encoding: Encoding,
    kernel: Kernel,
    stats: bool,
}

impl Run {
    pub fn start(flags: &SearchFlags, default: DefaultThreads) -> Self {
        let started = Instant::now();
        if flags.log {
            output::show_log();
        }
        let threads = flags.threads.unwrap_or_else(|| match default {
            DefaultThreads::One => 1,
            DefaultThreads::AllCores => {
                std::thread::available_parallelism().map_or(1, NonZero::get)
            }
        });
        let deadline = flags.time_limit.and_then(|limit| started.checked_add(limit));
        let kernel = match flags.kernel {
            KernelFlag::Auto => Kernel::Auto,
            KernelFlag::Links => Kernel::Links,
            KernelFlag::Bits => Kernel::Bits,
        };
        Self {
            threads: memory::fitting_threads(threads),
            started,
            deadline,
            encoding: flags.text.encoding,
            kernel,
            stats: flags.stats,
        }
    }

    /// Starts the watchdog for this run, with a guard for its set-up.
    pub fn guard(&self, memory: &MemoryFlag) -> watchdog::Guard {
        let Self { stats, started, .. } = *self;
        watchdog::start(self.deadline, memory.most_resident());
        if stats {
            watchdog::on_cutoff(move || {
                let seconds = started.elapsed().as_secs_f64();
                output::note(format_args!("{seconds:.3} s; cut off, with no count of nodes"));
            });
        }
        watchdog::Guard::new()
    }

    /// The lines of `file`; none or `-` is standard input.
    pub fn open(&self, file: Option<&Path>) -> Result<Lines, InputError> {
        input::open(file, self.encoding, self.deadline)
    }

    pub fn open_table(&self, path: &Path) -> std::io::Result<dlx_puzzles::cover::TableSource> {
        input::open_table(path, self.encoding, self.deadline)
    }

    /// Fails once a signal has come or the time is up.
    pub fn check(&self) -> Result<(), Stop> {
        Stop::due(self.deadline).map_or(Ok(()), Err)
    }

    /// Applies every flag but `--threads`: for one of many solvers that run side by side.
    pub fn configure<V>(&self, solver: &mut Solver<V>) {
        solver.set_kernel(self.kernel);
        solver.set_stop_flag(stop::flag());
        solver.set_deadline(self.deadline);
    }

    /// A solver that has all the run's threads to itself.
    pub fn solver<V>(&self, problem: &Problem<V>) -> Solver<V> {
        let mut solver = problem.solver();
        self.configure(&mut solver);
        solver.set_threads(self.threads);
        solver.set_stop_flag(stop::pause_flag());
        solver
    }

    /// Shows the solver's progress on a terminal, until the result is dropped.
    pub fn watch<V>(&self, solver: &mut Solver<V>) -> Watch {
        Watch::start(solver)
    }

    /// Prints the statistics, if `--stats` was given.
    pub fn report(&self, stats: Stats) {
        let Stats { nodes, updates, memo_hits, .. } = stats;
        if self.stats {
            let seconds = self.started.elapsed().as_secs_f64();
            output::note(format_args!(
                "{nodes} nodes, {updates} updates, {memo_hits} memo hits, {seconds:.3} s"
            ));
            let all: u64 = stats.methods().map(|(_, usage)| usage.spent).sum();
            for (name, Usage { spent, found, .. }) in stats.methods() {
                let percent = 100.0 * spent as f64 / all.max(1) as f64;
                output::note(format_args!(
                    "  method {name}: {percent:.1}% of the effort, {found} found"
                ));
            }
            for (name, Usage { runs, spent, saved, .. }) in stats.techniques() {
                let saved =
                    if saved > 0 { format!(", about {saved} saved") } else { String::new() };
                output::note(format_args!("  {name}: {runs} runs, {spent} spent{saved}"));
            }
        }
    }
}
