//! `dlx count`: the exact number of solutions.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::loaded::{ASK_WHY, Loaded};
use super::long_run::{Ending, LongRunFlags};
use super::output::{self, Output};
use super::run::Run;
use super::stop::Stop;
use dlx::{BigUint, Outcome, SearchError, Sense};
use dlx_puzzles::answer;
use dlx_puzzles::stored::{Finding, ShardRecord, Task};
use std::fmt;
use std::io::{self, Write};

/// Count the solutions of a cover problem, exactly
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx count --checkpoint queens.ckpt queens.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print for each option how many solutions hold it
    #[arg(long, conflicts_with_all = ["by_cost", "checkpoint", "shard", "emitting"])]
    by_option: bool,
    /// Print for each total cost how many solutions have it; without costs, for each size
    #[arg(long, conflicts_with_all = ["checkpoint", "shard", "emitting"])]
    by_cost: bool,
    #[command(flatten)]
    long_run: LongRunFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let json = args.cover.json();
    if args.by_option {
        let needs = Needs { option_texts: !json, ..Needs::LEAST };
        return args.cover.run(needs, out, |loaded, out| by_option(loaded, out, json));
    }
    if args.by_cost {
        let needs = Needs { sense: Some(|_| Sense::Minimise), ..Needs::LEAST };
        return args.cover.run(needs, out, |loaded, out| by_cost(loaded, out, json));
    }
    args.cover.run(Needs::LEAST, out, |loaded, out| {
        let Ending { outcome, shard_job, saved } =
            args.long_run.search(loaded, Task::Count, |it, _| Ok(it.solver.count()?))?;
        let finished = matches!(outcome, Outcome::Finished(_));
        match (outcome, shard_job) {
            (outcome, Some(job)) => {
                let finding = outcome.finished().map_or(Finding::Unfinished, Finding::Count);
                writeln!(out, "{}", ShardRecord { job, finding })?;
            }
            (outcome, None) => {
                print(out, &outcome, json)?;
                if outcome == Outcome::Finished(BigUint::ZERO) {
                    answer::missing_options(&loaded.file)
                        .inspect(|it| output::note(format_args!("{it}; {ASK_WHY}")));
                }
            }
        }
        saved?;
        if finished { Ok(Status::Answered) } else { Err(Stop::cause().into()) }
    })
}

fn by_option(loaded: &mut Loaded, out: &mut Output, json: bool) -> Result<Status, Error> {
    let watch = loaded.watch();
    let counts =
        loaded.solver.count_by_option().map_err(too_large)?.finished().ok_or_else(Stop::cause)?;
    let counts = in_decimal(counts, &loaded.run)?;
    drop(watch);
    for (option, count) in loaded.file.options().zip(counts) {
        answer::write_option_count(out, option, count, &loaded.file, json)?;
    }
    Ok(Status::Answered)
}

fn by_cost(loaded: &mut Loaded, out: &mut Output, json: bool) -> Result<Status, Error> {
    let watch = loaded.watch();
    let counts =
        loaded.solver.count_by_cost().map_err(too_large)?.finished().ok_or_else(Stop::cause)?;
    let (costs, counts): (Vec<_>, _) = counts.into_iter().unzip();
    let counts = in_decimal(counts, &loaded.run)?;
    drop(watch);
    for (cost, count) in costs.into_iter().zip(&counts) {
        answer::write_cost_count(out, loaded.objective.total(cost), count, json)?;
    }
    if counts.is_empty() {
        // A count of 0 is an answer, so the status stays; but no output at all needs a word.
        loaded.no_solution();
    }
    Ok(Status::Answered)
}

/// A count's decimal digits in pairs, the highest first. They take little more memory than the count.
struct Digits(Vec<u8>);

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.iter().flat_map(|pair| [pair / 10, pair % 10]);
        let digits = digits.skip(usize::from(self.0[0] < 10));
        f.write_str(&digits.map(|digit| char::from(b'0' + digit)).collect::<String>())
    }
}

/// Finding the digits of huge counts can take far longer than counting. So it heeds a stop, and is
/// over before anything is printed.
fn in_decimal(counts: Vec<BigUint>, run: &Run) -> Result<Vec<Digits>, Stop> {
    counts.into_iter().map(|count| run.check().map(|()| Digits(count.to_radix_be(100)))).collect()
}

fn too_large(error: SearchError) -> Error {
    Error::message(format_args!("{error}; it keeps a record of all solutions, so raise --memory"))
}

/// Prints a finished count. One that was stopped is no answer, so it goes to standard error.
pub fn print(out: &mut Output, outcome: &Outcome<BigUint>, json: bool) -> io::Result<()> {
    match outcome {
        Outcome::Finished(count) => answer::write_count(out, count, json)?,
        Outcome::Stopped { so_far } => {
            output::note(format_args!("unfinished: there are at least {so_far} solutions"));
        }
    }
    Ok(())
}
