//! `dlx best`: the cheapest solutions.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::loaded::Loaded;
use super::lock::lock;
use super::long_run::{Ending, LongRunFlags};
use super::output::{self, Output};
use super::plan_file::{self, OutputFlag, PlanFile};
use super::progress::Watch;
use super::stop::{self, Stop};
use super::{start, watchdog};
use clap::builder::RangedU64ValueParser;
use dlx::{Objective, Outcome, Sense, Solution};
use dlx_puzzles::answer::{self, Priced, Proof};
use dlx_puzzles::cover::CoverFile;
use dlx_puzzles::stored::{Finding, ShardRecord, Task};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

const AFTER_HELP: &str = "\
Examples:
  dlx best rota.toml --output plan.xlsx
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
    plan_file: OutputFlag,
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
    let needs = Needs {
        option_texts: true,
        rows: args.plan_file.output.is_some(),
        sense: Some(sense),
        ..Needs::LEAST
    };
    args.cover.run(needs, out, |loaded, out| {
        let task = match loaded.objective.sense() {
            Sense::Maximise => Task::Dearest { top: args.top },
            _ => Task::Best { top: args.top },
        };
        let printer = set_up(args, loaded)?;
        let search = |loaded: &mut _, watch: &_| go_on(args, loaded, watch, &printer, out);
        let Ending { outcome, shard_job, saved } = args.long_run.search(loaded, task, search)?;
        let is_finished = matches!(outcome, Outcome::Finished(_));
        let (Outcome::Finished(mut found) | Outcome::Stopped { so_far: mut found }) = outcome;
        if !is_finished {
            keep_printable(&mut found);
        }
        // Break ties as `dlx merge` does, so that a sharded run prints the same.
        found
            .sort_by_cached_key(|it| (it.cost(), loaded.objective.original(it).options().to_vec()));
        let mut status = Status::Answered;
        if let Some(job) = shard_job {
            let finding = match is_finished {
                true => finding(lock(&printer).priced(&found), loaded.allowance.limit)?,
                false => Finding::Unfinished,
            };
            writeln!(out, "{}", ShardRecord { job, finding })?;
        } else if is_finished && found.is_empty() {
            status = loaded.no_solution();
        } else {
            let bound = loaded.solver.lower_bound();
            let has_gap = args.gap.is_some() && found.last().map(Solution::cost) != bound;
            let progress = match is_finished {
                true if has_gap && loaded.solver.is_within_gap() => Standing::WithinGap,
                true => Standing::Proved,
                false => Standing::Stopped,
            };
            lock(&printer).conclude(out, &found, bound, progress)?;
        }
        saved?;
        if is_finished { Ok(status) } else { Err(Stop::cause().into()) }
    })
}

/// Gives the solver its guidance, and the watchdog a way to print the best solution.
fn set_up(args: &Args, loaded: &mut Loaded) -> Result<Arc<Mutex<BestPrinter>>, Error> {
    let start = args.start.as_deref().map(|path| start::read(path, loaded)).transpose()?;
    let Loaded { solver, objective, file, inputs, .. } = loaded;
    let others = args.start.iter().chain(args.long_run.checkpoint());
    let target = args.plan_file.prepare(file, inputs.iter().chain(others))?;
    solver.set_start(start.as_deref());
    solver.set_gap(args.gap.map(|share| objective.gap(share)));
    solver.set_seed(args.seed);
    if args.improving || log::log_enabled!(log::Level::Debug) {
        let pauses = args.improving;
        let objective = objective.clone();
        solver.on_improvement(move |solution| {
            log::debug!("the best cost is now {}", objective.total(solution.cost()));
            // A paused search can tell its bound, and a failure to print can end it.
            stop::pause_flag().fetch_or(pauses, SeqCst);
        });
    }
    let printer = Arc::new(Mutex::new(BestPrinter {
        file: Arc::clone(file),
        objective: objective.clone(),
        json: args.cover.json(),
        target,
        wants_all: args.all,
        printed: 0,
        last: None,
    }));
    if !args.long_run.is_shard() {
        let printer = Arc::clone(&printer);
        let observer = solver.observer();
        watchdog::on_cutoff(move || {
            let mut out = Output::new();
            let bound = Some(observer.lower_bound());
            let best = observer.best();
            let printed =
                lock(&printer).conclude(&mut out, best.as_slice(), bound, Standing::Stopped);
            printed.and(out.flush().map_err(Error::from)).unwrap_or_else(output::error);
        });
    }
    Ok(printer)
}

/// Searches until it has an answer or must stop. An answer within the gap counts as finished.
fn go_on(
    args: &Args,
    loaded: &mut Loaded,
    watch: &Watch,
    printer: &Mutex<BestPrinter>,
    out: &mut Output,
) -> Result<Outcome<Vec<Solution>>, Error> {
    loop {
        let solver = &mut loaded.solver;
        let outcome = if args.all { solver.all_best() } else { solver.best(args.top) };
        let outcome = outcome.inspect_err(|_| watchdog::hold_off(watchdog::rescue))?;
        let Outcome::Stopped { so_far } = outcome else { return Ok(outcome) };
        if args.gap.is_some() && solver.is_within_gap() {
            return Ok(Outcome::Finished(so_far));
        }
        let is_paused = stop::pause_flag().swap(false, SeqCst) && loaded.run.check().is_ok();
        if !is_paused {
            return Ok(Outcome::Stopped { so_far });
        }
        if out.is_terminal() {
            watch.make_room();
        }
        let best = &so_far[..so_far.len().min(1)];
        let bound = solver.lower_bound();
        watchdog::hold_off(|| {
            lock(printer).print(out, best, bound, Standing::Stopped).and_then(|()| out.flush())
        })?;
    }
}

/// A stopped search may hold more solutions than can be printed in the time that is left.
fn keep_printable(found: &mut Vec<Solution>) {
    const MOST_OPTIONS: usize = 1_000_000;
    let mut options = 0;
    let fitting = found.iter().take_while(|solution| {
        options += solution.options().len() + 1;
        options <= MOST_OPTIONS
    });
    let kept = fitting.count().max(1);
    if kept < found.len() {
        output::note(format_args!("unfinished: of {} solutions, {kept} are printed", found.len()));
        // Leak the rest, because freeing them would also run past the time limit.
        std::mem::forget(found.split_off(kept));
    }
}

/// How far a search for the best has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Proved,
    /// It has ended because of `--gap`, short of a proof.
    WithinGap,
    Stopped,
}

/// Prints the solutions of one search, for the command or for the watchdog.
struct BestPrinter {
    file: Arc<CoverFile>,
    objective: Objective,
    json: bool,
    target: Option<PlanFile>,
    wants_all: bool,
    printed: usize,
    /// The cost of the last solution that `--improving` has printed, and the bound beside it.
    last: Option<(u64, Option<u64>)>,
}

impl BestPrinter {
    fn print(
        &mut self,
        out: &mut Output,
        found: &[Solution],
        bound: Option<u64>,
        progress: Standing,
    ) -> io::Result<()> {
        let proof = match progress {
            Standing::Proved => Proof::Whole,
            _ => Proof::Bound(bound.map(|cost| self.objective.total(cost))),
        };
        answer::write_cheapest(out, self.printed, self.priced(found), proof, self.json)?;
        self.printed += found.len();
        self.last = found.first().map(|solution| (solution.cost(), bound));
        Ok(())
    }

    /// Gives out the answer. It is printed even if its file cannot be written, and the reverse.
    fn conclude(
        &mut self,
        out: &mut Output,
        found: &[Solution],
        bound: Option<u64>,
        progress: Standing,
    ) -> Result<(), Error> {
        let best = found.first().map(|solution| self.objective.original(solution));
        let written =
            best.map(|it| plan_file::give_out(&self.file, it.options(), self.target.as_ref()));
        let printed = self.print_answer(out, found, bound, progress);
        written.transpose()?;
        Ok(printed?)
    }

    /// Prints the answer, and says what it lacks of a proof.
    fn print_answer(
        &mut self,
        out: &mut Output,
        found: &[Solution],
        bound: Option<u64>,
        progress: Standing,
    ) -> io::Result<()> {
        let cost = found.first().map(Solution::cost);
        // Only JSON has the bound beside each solution.
        let is_repeat = self.last.is_some_and(|(last_cost, last_bound)| {
            Some(last_cost) == cost && (last_bound == bound || !self.json)
        });
        if progress == Standing::Proved || found.len() > 1 || !is_repeat {
            self.print(out, found, bound, progress)?;
        }
        let verdict = match (progress, cost) {
            (Standing::Proved, _) => return Ok(()),
            (_, None) => "unfinished: no solution has been found so far",
            (Standing::WithinGap, _) => "unproved: this is within the gap that was asked for",
            _ if self.wants_all && cost == bound => "unfinished: more may have this cost",
            _ => "unproved: this is only the best so far",
        };
        let total = |cost| self.objective.total(cost);
        let sense = self.objective.sense();
        let gap = bound.map(|it| answer::gap(cost.map(total), total(it), sense));
        output::note(gap.map_or(verdict.to_owned(), |gap| format!("{verdict}; {gap}")));
        Ok(())
    }

    fn priced(&self, found: &[Solution]) -> impl Iterator<Item = Priced<'_>> {
        let Self { objective, file, .. } = self;
        found.iter().map(|solution| {
            Priced::new(objective.total(solution.cost()), &objective.original(solution), file)
        })
    }
}

/// A shard's record holds all its solutions at once, with their texts, and then again as JSON.
fn finding<'a>(
    cheapest: impl Iterator<Item = Priced<'a>>,
    limit: Option<usize>,
) -> Result<Finding, Error> {
    let cheapest = cheapest.map(Priced::into_owned);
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
