//! `dlx best`: the cheapest solutions.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::loaded::Loaded;
use super::long_run::{Ending, LongRunFlags};
use super::output::{self, Output};
use super::progress::{self, Watch};
use super::start;
use super::stop::{self, Stop};
use crate::format::answer::{self, Priced, Proof};
use crate::format::cover_file::CoverFile;
use crate::format::job::Task;
use crate::format::shard::{Finding, Record};
use clap::builder::RangedU64ValueParser;
use dlx::{Outcome, Sense, Solution};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;

const AFTER_HELP: &str = "\
Examples:
  dlx best --top 3 --time-limit 60 rota.dlx
  dlx best --start last-week.txt --gap 1% --improving rota.dlx";

/// Find the cheapest solution, or the dearest; without costs, each option costs 1
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print the K best solutions, the best first
    #[arg(long, value_name = "K", default_value = "1", conflicts_with = "emitting")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    top: usize,
    /// Print every solution of the best cost
    #[arg(long, conflicts_with_all = ["top", "gap", "checkpoint", "shard", "emitting"])]
    all: bool,
    /// Find the dearest solutions instead of the cheapest
    #[arg(long, visible_alias = "maximize", conflicts_with = "emit_cover")]
    maximise: bool,
    /// Begin from these options, as `best` or `solve` printed them. They may be a part of a solution, or break rules
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "emitting"])]
    start: Option<PathBuf>,
    /// Stop, with status 0, once the cost is proved to be within this share of the best, such as 1% or 0.01
    #[arg(long, value_name = "SHARE", value_parser = share)]
    #[arg(conflicts_with_all = ["shard", "emitting"])]
    gap: Option<f64>,
    /// Print each better solution as it is found
    #[arg(long, conflicts_with_all = ["shard", "emitting"])]
    improving: bool,
    /// Make another run of the heuristics for each seed
    #[arg(long, value_name = "S", conflicts_with = "emitting")]
    seed: Option<u64>,
    #[command(flatten)]
    long_run: LongRunFlags,
}

fn share(text: &str) -> Result<f64, String> {
    let percent = text.strip_suffix('%');
    let number = percent.unwrap_or(text).trim().parse().ok();
    match (number.filter(|it: &f64| it.is_finite() && *it >= 0.0), percent) {
        (None, _) => Err("expected a share from 0 up, such as 1%, 0.5% or 0.01".into()),
        (Some(number), Some(_)) => Ok(number / 100.0),
        (Some(number @ ..1.0), None) => Ok(number),
        (Some(number), None) => {
            Err(format!("it may be in percent or not; write {number}% or {}%", 100.0 * number))
        }
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let sense = if args.maximise { |_: &CoverFile| Sense::Maximise } else { CoverFile::sense };
    if args.start.as_ref().is_some_and(|it| it.as_os_str() == "-")
        && args.cover.reads_standard_input()
    {
        return Err(Error::message("the problem and --start cannot share standard input"));
    }
    let needs = Needs { option_texts: true, sense: Some(sense), ..Needs::LEAST };
    args.cover.run(needs, out, |loaded, out| {
        let task = match loaded.objective.sense() {
            Sense::Maximise => Task::Dearest { top: args.top },
            _ => Task::Best { top: args.top },
        };
        let mut search = Search::set_up(args, loaded, out)?;
        let Ending { outcome, shard_job, saved } =
            args.long_run.search(loaded, task, |loaded, watch| search.go_on(loaded, watch))?;
        let is_finished = matches!(outcome, Outcome::Finished(_));
        let (Outcome::Finished(mut found) | Outcome::Stopped { so_far: mut found }) = outcome;
        // Equal costs then come in the order that `merge` gives them.
        found
            .sort_by_cached_key(|it| (it.cost(), loaded.objective.original(it).options().to_vec()));
        let mut status = Status::Answered;
        if let Some(job) = shard_job {
            let finding = match is_finished {
                true => finding(priced(loaded, &found), loaded.allowance.limit)?,
                false => Finding::Unfinished,
            };
            writeln!(out, "{}", Record { job, finding })?;
        } else if is_finished && found.is_empty() {
            status = loaded.no_solution();
        } else {
            search.conclude(loaded, &found, is_finished)?;
        }
        saved?;
        if is_finished { Ok(status) } else { Err(Stop::cause().into()) }
    })
}

/// A search for the best, and what it has printed.
struct Search<'a> {
    args: &'a Args,
    out: &'a mut Output,
    printed: usize,
    /// The cost of the last solution that `--improving` has printed.
    last_cost: Option<u64>,
    /// It has ended because of `--gap`, short of a proof.
    has_gap: bool,
}

impl<'a> Search<'a> {
    fn set_up(args: &'a Args, loaded: &mut Loaded, out: &'a mut Output) -> Result<Self, Error> {
        let start = args.start.as_deref().map(|path| start::read(path, loaded)).transpose()?;
        let Loaded { solver, objective, .. } = loaded;
        solver.set_start(start.as_deref());
        solver.set_gap(args.gap.map(|share| objective.gap(share)));
        solver.set_seed(args.seed);
        if args.improving {
            // A paused search can tell its bound, and a failure to print can end it.
            solver.set_stop_flag(stop::pause_flag());
            solver.on_improvement(|_| stop::pause_flag().store(true, SeqCst));
        }
        Ok(Self { args, out, printed: 0, last_cost: None, has_gap: false })
    }

    /// Searches until it has an answer or must stop. An answer within the gap counts as finished.
    fn go_on(
        &mut self,
        loaded: &mut Loaded,
        watch: &Watch,
    ) -> Result<Outcome<Vec<Solution>>, Error> {
        loop {
            let solver = &mut loaded.solver;
            let outcome =
                if self.args.all { solver.all_best() } else { solver.best(self.args.top) }?;
            let Outcome::Stopped { so_far } = outcome else { return Ok(outcome) };
            if self.args.gap.is_some() && solver.is_within_gap() {
                self.has_gap = so_far.last().map(Solution::cost) != solver.lower_bound();
                return Ok(Outcome::Finished(so_far));
            }
            let is_paused = stop::pause_flag().swap(false, SeqCst) && loaded.run.check().is_ok();
            if !is_paused {
                return Ok(Outcome::Stopped { so_far });
            }
            if self.out.is_terminal() {
                watch.make_room();
            }
            self.last_cost = so_far.first().map(Solution::cost);
            self.print(loaded, &so_far[..so_far.len().min(1)], false)?;
            self.out.flush()?;
        }
    }

    fn print(&mut self, loaded: &Loaded, found: &[Solution], is_proved: bool) -> Result<(), Error> {
        let bound = loaded.solver.lower_bound().map(|cost| loaded.objective.total(cost));
        let proof = if is_proved { Proof::Whole } else { Proof::Bound(bound) };
        let json = self.args.cover.json();
        answer::write_cheapest(self.out, self.printed, priced(loaded, found), proof, json)?;
        self.printed += found.len();
        Ok(())
    }

    /// Prints the answer, and says what it lacks of a proof.
    fn conclude(
        &mut self,
        loaded: &Loaded,
        found: &[Solution],
        is_finished: bool,
    ) -> Result<(), Error> {
        let (is_proved, cost) = (is_finished && !self.has_gap, found.first().map(Solution::cost));
        if is_proved || found.len() > 1 || cost != self.last_cost {
            self.print(loaded, found, is_proved)?;
        }
        let (objective, bound) = (&loaded.objective, loaded.solver.lower_bound());
        let verdict = match cost {
            _ if is_proved => return Ok(()),
            None => "unfinished: no solution has been found so far",
            Some(_) if is_finished => "unproved: this is within the gap that was asked for",
            Some(_) if self.args.all && cost == bound => "unfinished: more may have this cost",
            Some(_) => "unproved: this is only the best so far",
        };
        let total = |cost| objective.total(cost);
        let gap = bound.map(|it| progress::gap(cost.map(total), total(it), objective.sense()));
        output::note(gap.map_or(verdict.to_owned(), |gap| format!("{verdict}; {gap}")));
        Ok(())
    }
}

fn priced(loaded: &Loaded, found: &[Solution]) -> impl Iterator<Item = Priced> {
    let Loaded { objective, file, .. } = loaded;
    found.iter().map(|solution| {
        Priced::new(objective.total(solution.cost()), &objective.original(solution), file)
    })
}

/// A shard's record holds all its solutions at once, with their texts, and then again as JSON.
fn finding(cheapest: impl Iterator<Item = Priced>, limit: Option<usize>) -> Result<Finding, Error> {
    let mut bytes = 0;
    let fitting = cheapest.map(|solution| {
        bytes += solution.text.iter().map(|text| 80 + 3 * text.len()).sum::<usize>();
        bytes += 256 * solution.penalties.len();
        let fits = limit.is_none_or(|limit| bytes <= limit);
        fits.then_some(solution)
            .ok_or_else(|| Error::message("the shard's record is over the memory limit"))
    });
    fitting.collect::<Result<_, _>>().map(Finding::Cheapest)
}
