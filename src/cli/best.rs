//! `dlx best`: the cheapest solutions.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::long_run::{Ending, LongRunFlags};
use super::output::{self, Output};
use super::progress;
use super::stop::Stop;
use crate::format::answer::{self, Priced};
use crate::format::job::Task;
use crate::format::shard::{Finding, Record};
use clap::builder::RangedU64ValueParser;
use dlx::{Outcome, Sense};
use std::io::Write;

/// Find the cheapest solution, or the dearest; without costs, each option costs 1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx best --top 3 --time-limit 60 rota.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print the K best solutions, the best first
    #[arg(long, value_name = "K", default_value = "1", conflicts_with = "emit_cover")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    top: usize,
    /// Find the dearest solutions instead of the cheapest
    #[arg(long, visible_alias = "maximize", conflicts_with = "emit_cover")]
    maximise: bool,
    #[command(flatten)]
    long_run: LongRunFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let top = args.top;
    let (sense, task) = match args.maximise {
        true => (Sense::Maximise, Task::Dearest { top }),
        false => (Sense::Minimise, Task::Best { top }),
    };
    let needs = Needs { option_texts: true, sense: Some(sense), ..Needs::LEAST };
    args.cover.run(needs, out, |loaded, out| {
        let Ending { outcome, shard_job, saved } =
            args.long_run.search(loaded, task, |solver| solver.best(top))?;
        let (found, proved) = match outcome {
            Outcome::Finished(found) => (found, true),
            Outcome::Stopped { so_far } => (so_far, false),
        };
        // Equal costs then come in the order that `merge` gives them.
        let objective = &loaded.objective;
        let mut found: Vec<_> =
            found.into_iter().map(|it| (it.cost(), objective.original(&it))).collect();
        found.sort_by(|one, other| (one.0, one.1.options()).cmp(&(other.0, other.1.options())));
        let cheapest = found.iter().map(|(cost, solution)| {
            Priced::new(objective.total(*cost), solution.options(), &loaded.file.texts)
        });

        let mut status = Status::Answered;
        if let Some(job) = shard_job {
            let finding = if proved {
                finding(cheapest, loaded.allowance.limit)?
            } else {
                Finding::Unfinished
            };
            writeln!(out, "{}", Record { job, finding })?;
        } else {
            answer::write_cheapest(out, cheapest, proved, args.cover.json())?;
            let bound = loaded.solver.lower_bound();
            let bound = bound.map_or_else(String::new, |it| {
                let total = found.first().map(|(cost, _)| objective.total(*cost));
                format!("; {}", progress::gap(total, objective.total(it), sense))
            });
            match (proved, found.is_empty()) {
                (true, true) => status = loaded.no_solution(),
                (true, false) => {}
                (false, true) => output::note(format_args!(
                    "unfinished: no solution has been found so far{bound}"
                )),
                (false, false) => {
                    output::note(format_args!("unproved: this is only the best so far{bound}"))
                }
            }
        }
        saved?;
        if proved { Ok(status) } else { Err(Stop::cause().into()) }
    })
}

/// A shard's record holds all its solutions at once, with their texts, and then again as JSON.
fn finding(cheapest: impl Iterator<Item = Priced>, limit: Option<usize>) -> Result<Finding, Error> {
    let mut bytes = 0;
    let fitting = cheapest.map(|solution| {
        bytes += solution.text.iter().map(|text| 80 + 3 * text.len()).sum::<usize>();
        let fits = limit.is_none_or(|limit| bytes <= limit);
        fits.then_some(solution)
            .ok_or_else(|| Error::message("the shard's record is over the memory limit"))
    });
    fitting.collect::<Result<_, _>>().map(Finding::Cheapest)
}
