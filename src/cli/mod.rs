//! The command line: one file for each command, and the plumbing that they share.
//!
//! A command is `fn run(args: &Args, out: &mut Output) -> Result<Status, Error>`.

mod best;
mod check;
mod check_plan;
mod checkpoint;
mod completions;
mod count;
mod cover;
mod deduce;
mod egyptian;
mod emit;
mod error;
mod estimate;
mod flags;
mod generate;
mod help;
mod input;
mod kind;
mod listing;
mod loaded;
mod lock;
mod long_run;
mod memory;
mod merge;
mod ordered;
mod output;
mod pairs;
mod plan_file;
mod progress;
mod run;
mod sample;
mod signals;
mod solve;
mod start;
mod stop;
mod sudoku;
mod tile;
mod watchdog;
mod why;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use error::{Error, Status};
use output::Output;
use std::io::Write;
use std::process::ExitCode;

pub use watchdog::memory_is_refused;

const AFTER_HELP: &str = "\
Example:
  dlx count problem.dlx

Exit status:
  0 answered; 1 no solution (for why: there is one), or a wrong answer;
  2 bad input or usage, or failed I/O; 3 the time limit; 129 SIGHUP; 130 Ctrl-C; 143 SIGTERM";

/// Solve exact-cover problems, and the puzzles that are made of them
#[derive(Parser)]
#[command(name = "dlx", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Sudoku(Box<sudoku::Args>),
    Egyptian(egyptian::Args),
    Pairs(pairs::Args),
    Check(check::Args),
    Generate(generate::Args),
    Solve(solve::Args),
    Count(count::Args),
    Best(best::Args),
    Deduce(deduce::Args),
    Why(why::Args),
    Sample(sample::Args),
    Estimate(estimate::Args),
    Merge(merge::Args),
    Tile(tile::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(&self, out: &mut Output) -> Result<Status, Error> {
        match self {
            Self::Sudoku(args) => sudoku::run(args, out),
            Self::Egyptian(args) => egyptian::run(args, out),
            Self::Pairs(args) => pairs::run(args, out),
            Self::Check(args) => check::run(args, out),
            Self::Generate(args) => generate::run(args, out),
            Self::Solve(args) => solve::run(args, out),
            Self::Count(args) => count::run(args, out),
            Self::Best(args) => best::run(args, out),
            Self::Deduce(args) => deduce::run(args, out),
            Self::Why(args) => why::run(args, out),
            Self::Sample(args) => sample::run(args, out),
            Self::Estimate(args) => estimate::run(args, out),
            Self::Merge(args) => merge::run(args, out),
            Self::Tile(args) => tile::run(args, out),
            Self::Completions(args) => completions::run(args, out),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let mut out = Output::new();
    let matches = help::grouped(Cli::command()).try_get_matches();
    let result = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => stop::catch_signals()
            .map_err(|why| Error::message(format_args!("cannot catch signals: {why}")))
            .and_then(|()| cli.command.run(&mut out)),
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => help.print().map(|()| Status::Answered).map_err(Error::from),
    };
    // Earlier answers come before the message, and losing them is a failure of its own.
    let flushed = out.flush();
    let code = match (result, flushed) {
        (Ok(status), Ok(())) => status as u8,
        (Err(error @ Error::Output(_)), _) | (Err(error), Ok(())) => error.report(),
        (Ok(status), Err(lost)) => Error::from(lost).report().max(status as u8),
        (Err(error), Err(lost)) => error.report().max(Error::from(lost).report()),
    };
    ExitCode::from(code)
}
