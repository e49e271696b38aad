//! `dlx solve`: solutions, printed as they are found.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::listing::{self, Listed};
use super::loaded::Loaded;
use super::long_run::ShardFlag;
use super::output::{self, Output};
use super::plan_file::{self, OutputFlag};
use super::run::DefaultThreads;
use super::stop::Stop;
use dlx::Solution;
use dlx_puzzles::answer;
use dlx_puzzles::stored::{Finding, ShardRecord, Task};

/// Print a solution of a cover problem, or all of them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx solve --limit 3 problem.dlx")]
#[command(mut_arg("shard", |shard| shard.requires("all").conflicts_with("limit")))]
#[command(mut_arg("output", |output| output.conflicts_with_all(["all", "limit"])))]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print every solution
    #[arg(long, conflicts_with_all = ["limit", "emitting"])]
    all: bool,
    /// Print up to this many solutions [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with = "emitting")]
    limit: Option<u64>,
    /// Search in another order for each seed. It is not uniform, but needs no count, as `sample` does
    #[arg(long, value_name = "S", conflicts_with_all = ["shard", "emitting"])]
    seed: Option<u64>,
    #[command(flatten)]
    plan_file: OutputFlag,
    #[command(flatten)]
    shard: ShardFlag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let rows = args.plan_file.output.is_some();
    let needs =
        Needs { threads: DefaultThreads::One, option_texts: !args.cover.json(), rows, sense: None };
    args.cover.run(needs, out, |loaded, out| solve(args, loaded, out))
}

fn solve(args: &Args, loaded: &mut Loaded, out: &mut Output) -> Result<Status, Error> {
    let Loaded { run, file, solver, inputs, .. } = loaded;
    let target = args.plan_file.prepare(file, inputs.iter())?;
    let mut given_out = Ok(());
    let shard = args.shard.shard;
    solver.set_shard(shard);
    solver.set_seed(args.seed);
    let limit = if args.all { u64::MAX } else { args.limit.unwrap_or(1) };
    let print = |out: &mut Output, position, solution: &Solution<()>| {
        if limit == 1 {
            given_out = plan_file::give_out(file, solution.options(), target.as_ref());
        }
        answer::write_solution(out, position, solution, file, args.cover.json())
    };
    let Listed { printed, finished, written } =
        listing::list(out, run.watch(solver), limit, |each| solver.visit(each), print)?;
    given_out?;
    // A shard's record says that its output is complete, so fail first if that was not written.
    written?;
    if shard.is_some() {
        let finding = if finished { Finding::Count(printed.into()) } else { Finding::Unfinished };
        let record = ShardRecord { job: loaded.job(Task::Solve, shard), finding };
        output::try_diagnostic(record).map_err(Error::lost_record)?;
    }
    match (finished, printed, shard) {
        (false, ..) => Err(Stop::cause().into()),
        (true, 0, None) => Ok(loaded.no_solution()),
        (true, ..) => Ok(Status::Answered),
    }
}
