//! `dlx solve`: solutions, printed as they are found.

use super::cover::{self, CoverArgs, Loaded, Needs};
use super::error::{Error, Status};
use super::listing::{self, Listed};
use super::long_run::ShardFlag;
use super::output::{self, Output};
use super::run::DefaultThreads;
use super::stop::Stop;
use crate::format::answer;
use crate::format::job::{Job, Task};
use crate::format::shard::{Finding, Record};
use dlx::Solution;
use std::io::Write;

/// Print a solution of a cover problem, or all of them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx solve --limit 3 problem.dlx")]
#[command(mut_arg("shard", |shard| shard.requires("all").conflicts_with("limit")))]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print every solution
    #[arg(long, conflicts_with_all = ["limit", "emit_cover"])]
    all: bool,
    /// Print up to this many solutions [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with = "emit_cover")]
    limit: Option<u64>,
    #[command(flatten)]
    shard: ShardFlag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let needs = Needs { threads: DefaultThreads::One, option_texts: !args.cover.json() };
    args.cover.run(needs, out, |loaded, out| solve(args, loaded, out))
}

fn solve(args: &Args, loaded: &mut Loaded, out: &mut Output) -> Result<Status, Error> {
    let Loaded { run, problem, texts, solver, .. } = loaded;
    let shard = args.shard.shard;
    solver.set_shard(shard);
    let limit = if args.all { u64::MAX } else { args.limit.unwrap_or(1) };
    let print = |out: &mut Output, position, solution: &Solution<()>| {
        if args.cover.json() {
            return answer::write_positions(out, solution.options());
        }
        out.write_all(if position == 0 { b"" } else { b"\n" })?;
        answer::write_options(out, solution.options(), texts)
    };
    let Listed { printed, finished, written } =
        listing::list(out, run.watch(solver), limit, |each| solver.visit(each), print)?;
    // A completion record vouches for the output, so the output must have been written.
    written?;
    if shard.is_some() {
        let finding = if finished { Finding::Count(printed.into()) } else { Finding::Unfinished };
        let record = Record { job: Job::new(Task::Solve, problem, shard), finding };
        output::try_diagnostic(record).map_err(Error::lost_record)?;
    }
    match (finished, printed, shard) {
        (false, ..) => Err(Stop::cause().into()),
        (true, 0, None) => Ok(cover::no_solution(problem)),
        (true, ..) => Ok(Status::Answered),
    }
}
