//! `dlx estimate`: what a count would find and take.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::output::Output;
use super::stop::Stop;
use super::watchdog::Guard;
use dlx_puzzles::answer;

/// Estimate the solutions, nodes and time of a count
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx estimate --seed 7 queens.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// The seed of the random samples
    #[arg(long, value_name = "N", default_value = "0", conflicts_with = "emitting")]
    seed: u64,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    args.cover.run(Needs::LEAST, out, |loaded, out| {
        let guard = Guard::new();
        let estimate = loaded.solver.estimate(args.seed)?.finished().ok_or_else(Stop::cause)?;
        drop(guard);
        answer::write_estimate(out, &estimate, args.cover.json())?;
        Ok(Status::Answered)
    })
}
