//! `dlx deduce`: the options that are in every solution, or in none.

use super::cover::{self, CoverArgs, Loaded, Needs};
use super::error::{Error, Status};
use super::output::Output;
use super::run::DefaultThreads;
use super::stop::Stop;
use crate::format::answer;
use dlx::Deduction;

/// Print the options that are in every solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx deduce --impossible problem.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print instead the options that are in no solution
    #[arg(long, conflicts_with = "emit_cover")]
    impossible: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let json = args.cover.json();
    let needs = Needs { threads: DefaultThreads::AllCores, option_texts: !json };
    args.cover.run(needs, out, |Loaded { run, problem, texts, solver, .. }, out| {
        let watch = run.watch(solver);
        let outcome = if args.impossible { solver.impossible() } else { solver.forced() }?;
        drop(watch);
        match outcome.finished().ok_or_else(Stop::cause)? {
            Deduction::Unsolvable => return Ok(cover::no_solution(problem)),
            Deduction::Options(options) if json => answer::write_positions(out, &options)?,
            Deduction::Options(options) => answer::write_options(out, &options, texts)?,
        }
        Ok(Status::Answered)
    })
}
