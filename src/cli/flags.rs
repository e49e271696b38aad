//! The flags that mean the same in every command. Add a group with `#[command(flatten)]`.

use super::error::Error;
use super::output;
use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args, ValueEnum};
use dlx::Solver;
use std::time::Duration;

const MOST_THREADS: u64 = 1024;
/// What the process needs besides the problem and the search: code, stacks and buffers.
const OVERHEAD: usize = 8 << 20;

#[derive(Args)]
pub struct SearchFlags {
    /// Threads to search on [default: all cores, but 1 for solve, pairs and egyptian]
    #[arg(long, value_name = "N", display_order = 100)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS))]
    pub threads: Option<usize>,
    /// Stop after this long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds, display_order = 101)]
    pub time_limit: Option<Duration>,
    /// Report the work done, on standard error
    #[arg(long, display_order = 102)]
    pub stats: bool,
    /// How the search holds the problem: dancing links, bitsets, or whichever suits it
    #[arg(long, value_enum, default_value = "auto", display_order = 103)]
    pub kernel: KernelFlag,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum KernelFlag {
    Auto,
    Links,
    Bits,
}

#[derive(Args)]
pub struct MemoryFlag {
    /// The most memory for the whole process, as in 512M or 4G; the memo takes what is left
    #[arg(long, value_name = "SIZE", default_value = "1G", display_order = 104)]
    #[arg(value_parser = size)]
    memory: usize,
}

impl MemoryFlag {
    /// Gives `solver` what is left after the `held` bytes that the command keeps besides.
    pub fn apply<V>(&self, solver: &mut Solver<V>, held: usize) {
        solver.set_memory(self.for_solvers(held));
    }

    /// The same for all the run's solvers together. It may warn, so ask once.
    pub fn for_solvers(&self, held: usize) -> usize {
        if self.memory < 1 << 20 {
            // Schedulers read a bare number as mebibytes, so it is easily given here too.
            let bytes = self.memory;
            output::warn(format_args!(
                "--memory is {bytes} bytes, which leaves little for the memo; give a unit, as in 512M"
            ));
        }
        self.memory.saturating_sub(OVERHEAD + held).max(self.memory.min(OVERHEAD) / 8)
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    let bytes = bytes.map_err(|_| "expected a size, such as 512M or 4G")?;
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

#[derive(Args)]
pub struct JsonFlag {
    /// Print JSON Lines
    #[arg(long, display_order = 90)]
    pub json: bool,
}

#[derive(Args)]
pub struct EmitFlag {
    /// Print the cover problem in Knuth's format, instead of the answer
    #[arg(long, display_order = 110)]
    pub emit_cover: bool,
}

/// For a shared flag that shapes the answer, which `--emit-cover` does not print.
pub fn not_with_emit_cover(flag: Arg) -> Arg {
    flag.conflicts_with("emit_cover")
}

/// `--emit-cover` for a file of many cases.
#[derive(Args)]
pub struct EmitCaseFlags {
    #[command(flatten)]
    emit: EmitFlag,
    /// The case that --emit-cover prints, from 1 [default: 1]
    #[arg(long, value_name = "K", requires = "emit_cover", display_order = 111)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
}

impl EmitCaseFlags {
    /// The case to emit, from 1, if `--emit-cover` was given.
    pub fn case(&self) -> Option<u64> {
        self.emit.emit_cover.then_some(self.case.unwrap_or(1))
    }

    /// The error for an input that ended after `cases` cases, before the one asked for.
    pub fn no_such_case(&self, cases: u64) -> Error {
        let case = self.case.unwrap_or(1);
        Error::message(format_args!("there is no case {case}: the input has {cases}"))
    }
}

/// Parses seconds, which may be fractional.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds, such as 90 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}
