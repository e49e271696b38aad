//! `dlx count`: the exact number of solutions.

use super::cover::{self, CoverArgs, Needs};
use super::error::{Error, Status};
use super::long_run::{Ending, LongRunFlags};
use super::output::{self, Output};
use super::run::DefaultThreads;
use super::stop::Stop;
use crate::format::answer;
use crate::format::job::Task;
use crate::format::shard::{Finding, Record};
use dlx::{BigUint, Outcome, Solver};
use std::io::{self, Write};

/// Count the solutions of a cover problem, exactly
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx count --checkpoint queens.ckpt queens.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    #[command(flatten)]
    long_run: LongRunFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let needs = Needs { threads: DefaultThreads::AllCores, option_texts: false };
    args.cover.run(needs, out, |loaded, out| {
        let Ending { outcome, shard_job, saved } =
            args.long_run.search(loaded, Task::Count, Solver::count)?;
        let finished = matches!(outcome, Outcome::Finished(_));
        match (outcome, shard_job) {
            (outcome, Some(job)) => {
                let finding = outcome.finished().map_or(Finding::Unfinished, Finding::Count);
                writeln!(out, "{}", Record { job, finding })?;
            }
            (outcome, None) => {
                print(out, &outcome, args.cover.json())?;
                if outcome == Outcome::Finished(BigUint::ZERO) {
                    cover::missing_options(&loaded.problem).inspect(|reason| output::note(reason));
                }
            }
        }
        saved?;
        if finished { Ok(Status::Answered) } else { Err(Stop::cause().into()) }
    })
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
