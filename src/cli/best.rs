//! `dlx best`: the cheapest solutions.

use super::cover::{self, CoverArgs, Needs};
use super::error::{Error, Status};
use super::long_run::{Ending, LongRunFlags};
use super::output::{self, Output};
use super::run::DefaultThreads;
use super::stop::Stop;
use crate::format::answer::{self, Priced};
use crate::format::job::Task;
use crate::format::shard::{Finding, Record};
use clap::builder::RangedU64ValueParser;
use dlx::Outcome;
use std::io::Write;

/// Find the cheapest solution; without costs, the one of fewest options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx best --top 3 --time-limit 60 rota.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print the K cheapest solutions, the cheapest first
    #[arg(long, value_name = "K", default_value = "1", conflicts_with = "emit_cover")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    top: usize,
    #[command(flatten)]
    long_run: LongRunFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let needs = Needs { threads: DefaultThreads::AllCores, option_texts: true };
    args.cover.run(needs, out, |loaded, out| {
        let top = args.top;
        let Ending { outcome, shard_job, saved } =
            args.long_run.search(loaded, Task::Best { top }, |solver| solver.best(top))?;
        let (found, proved) = match outcome {
            Outcome::Finished(found) => (found, true),
            Outcome::Stopped { so_far } => (so_far, false),
        };
        let mut cheapest: Vec<_> = found.iter().map(|s| Priced::new(s, &loaded.texts)).collect();
        // Equal costs then come in the order that `merge` gives them.
        cheapest.sort();

        let mut status = Status::Answered;
        if let Some(job) = shard_job {
            let finding = if proved { Finding::Cheapest(cheapest) } else { Finding::Unfinished };
            writeln!(out, "{}", Record { job, finding })?;
        } else {
            answer::write_cheapest(out, &cheapest, proved, args.cover.json())?;
            match (proved, cheapest.is_empty()) {
                (true, true) => status = cover::no_solution(&loaded.problem),
                (true, false) => {}
                (false, true) => output::note("unfinished: no solution has been found so far"),
                (false, false) => output::note("unproved: this is only the best so far"),
            }
        }
        saved?;
        if proved { Ok(status) } else { Err(Stop::cause().into()) }
    })
}
