//! `dlx solve`: solutions, printed as they are found.

use super::cover::{self, CoverArgs, Loaded, Needs};
use super::error::{Error, Status};
use super::long_run::ShardFlag;
use super::output::{self, Output};
use super::progress::Watch;
use super::run::DefaultThreads;
use super::stop::Stop;
use crate::format::answer;
use crate::format::cover::OptionTexts;
use crate::format::job::{Job, Task};
use crate::format::shard::{Finding, Record};
use dlx::{Outcome, Solution};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Solutions that come further apart than this reach a pipe at once.
const FLUSH_AFTER: Duration = Duration::from_millis(50);

/// Print a solution of a cover problem, or all of them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx solve --limit 3 problem.dlx")]
#[command(mut_arg("shard", |shard| shard.requires("all").conflicts_with("limit")))]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print every solution
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print up to this many solutions [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    #[command(flatten)]
    shard: ShardFlag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let needs = Needs { threads: DefaultThreads::One, option_texts: !args.cover.json() };
    args.cover.run(needs, out, |loaded, out| solve(args, loaded, out))
}

fn solve(args: &Args, loaded: &mut Loaded, out: &mut Output) -> Result<Status, Error> {
    let Loaded { run, problem, texts, solver } = loaded;
    let shard = args.shard.shard;
    solver.set_shard(shard);
    let limit = if args.all { u64::MAX } else { args.limit.unwrap_or(1) };
    let printer = Mutex::new(Printer {
        out,
        watch: run.watch(solver),
        texts: (!args.cover.json()).then_some(texts),
        printed: 0,
        limit,
        flushed: None,
        failure: None,
    });
    let outcome = solver
        .visit(|solution| printer.lock().unwrap_or_else(PoisonError::into_inner).take(solution))?;
    let Printer { printed, failure, watch, .. } =
        printer.into_inner().unwrap_or_else(PoisonError::into_inner);
    drop(watch);
    // A completion record vouches for the output, so the output must have been written.
    failure.map_or_else(|| out.flush(), Err)?;

    let finished = matches!(outcome, Outcome::Finished(())) || printed == limit;
    if shard.is_some() {
        let finding = if finished { Finding::Count(printed.into()) } else { Finding::Unfinished };
        output::diagnostic(Record { job: Job::new(Task::Solve, problem, shard), finding });
    }
    match (finished, printed, shard) {
        (false, ..) => Err(Stop::cause().into()),
        (true, 0, None) => Ok(cover::no_solution(problem)),
        (true, ..) => Ok(Status::Answered),
    }
}

struct Printer<'a> {
    out: &'a mut Output,
    watch: Watch,
    /// None for JSON.
    texts: Option<&'a OptionTexts>,
    printed: u64,
    limit: u64,
    flushed: Option<Instant>,
    failure: Option<io::Error>,
}

impl Printer<'_> {
    fn take(&mut self, solution: &Solution<()>) -> ControlFlow<()> {
        // Other threads may bring a few more after the break.
        if self.wants_more() {
            self.failure = self.print(solution).err();
            self.printed += 1;
        }
        if self.wants_more() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn wants_more(&self) -> bool {
        self.printed < self.limit && self.failure.is_none()
    }

    fn print(&mut self, solution: &Solution<()>) -> io::Result<()> {
        if self.out.is_terminal() {
            self.watch.make_room();
        }
        match self.texts {
            None => answer::write_positions(self.out, solution.options())?,
            Some(texts) => {
                self.out.write_all(if self.printed == 0 { b"" } else { b"\n" })?;
                answer::write_options(self.out, solution.options(), texts)?;
            }
        }
        if self.flushed.is_none_or(|flushed| flushed.elapsed() > FLUSH_AFTER) {
            self.out.flush()?;
            self.flushed = Some(Instant::now());
        }
        Ok(())
    }
}
