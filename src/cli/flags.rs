//! The flags that mean the same in every command. Add a group with `#[command(flatten)]`.

use super::emit::Form;
use super::error::Error;
use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args, ValueEnum};
use dlx_puzzles::flags::heading::{INPUT, OUTPUT, SEARCH};
use dlx_puzzles::text::Encoding;
use std::time::Duration;

const MOST_THREADS: u64 = 1024;

#[derive(Clone, Args)]
pub struct SearchFlags {
    /// Threads to search on [default: all cores, but 1 for solve, pairs, egyptian and tile --seed]
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS))]
    pub threads: Option<usize>,
    /// Stop after this long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = SEARCH)]
    pub time_limit: Option<Duration>,
    /// Report the work done, on standard error
    #[arg(long, help_heading = SEARCH)]
    pub stats: bool,
    /// Show how the engine shares out its effort, and why, on standard error
    #[arg(long, help_heading = SEARCH)]
    pub log: bool,
    /// How the search holds the problem: dancing links, bitsets, or whichever suits it
    #[arg(long, value_enum, default_value = "auto", help_heading = SEARCH)]
    pub kernel: KernelFlag,
    #[command(flatten)]
    pub text: EncodingFlag,
}

#[derive(Clone, Args)]
pub struct EncodingFlag {
    /// The encoding of input that has no byte-order mark, such as windows-1252 or utf-16le
    #[arg(long, value_name = "LABEL", default_value = "utf-8", help_heading = INPUT)]
    pub encoding: Encoding,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum KernelFlag {
    Auto,
    Links,
    Bits,
}

#[derive(Clone, Args)]
pub struct JsonFlag {
    /// Print JSON Lines
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,
}

#[derive(Clone, Args)]
#[group(id = "emitting", multiple = false)]
pub struct EmitFlag {
    /// Print the cover problem in Knuth's format, instead of the answer
    #[arg(long, help_heading = OUTPUT)]
    emit_cover: bool,
    /// Print the problem as a 0/1 program for a MIP solver, instead of the answer
    #[arg(long, value_enum, value_name = "FORMAT", help_heading = OUTPUT)]
    emit: Option<Form>,
}

impl EmitFlag {
    pub fn form(&self) -> Option<Form> {
        self.emit.or(self.emit_cover.then_some(Form::Knuth))
    }
}

/// For a shared flag that shapes the answer, which is not printed when the problem is.
pub fn not_with_emit(flag: Arg) -> Arg {
    flag.conflicts_with("emitting")
}

/// `--emit-cover` and `--emit` for a file of many cases.
#[derive(Clone, Args)]
pub struct EmitCaseFlags {
    #[command(flatten)]
    emit: EmitFlag,
    /// The case that --emit-cover or --emit prints, from 1 [default: 1]
    #[arg(long, value_name = "K", requires = "emitting", help_heading = OUTPUT)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
}

impl EmitCaseFlags {
    /// The case to emit, from 1, and its form, if one was asked for.
    pub fn case(&self) -> Option<(u64, Form)> {
        Some((self.case.unwrap_or(1), self.emit.form()?))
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
