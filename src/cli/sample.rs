//! `dlx sample`: solutions drawn uniformly at random.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::output::Output;
use super::stop::Stop;
use dlx::Step;
use dlx_puzzles::answer;

/// Draw solutions at random, each exactly as likely as any other
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx sample -n 5 --seed 1 problem.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// How many to draw. The draws are independent, so a solution may come again
    #[arg(short = 'n', long, value_name = "N", default_value = "1", conflicts_with = "emitting")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Draw the same solutions as the last time with this seed [default: new ones]
    #[arg(long, value_name = "S", conflicts_with = "emitting")]
    seed: Option<u64>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let json = args.cover.json();
    args.cover.run(Needs { option_texts: !json, ..Needs::LEAST }, out, |loaded, out| {
        loaded.solver.set_seed(args.seed);
        // The first draw has to count all solutions, so only it needs a progress bar.
        let mut watch = Some(loaded.watch());
        for position in 0..args.count {
            loaded.run.check()?;
            let step = loaded.solver.sample().map_err(too_large)?;
            drop(watch.take());
            let solution = match step {
                Step::Solution(solution) => solution,
                Step::Finished => return Ok(loaded.no_solution()),
                Step::Stopped => return Err(Stop::cause().into()),
            };
            answer::write_solution(out, position, solution, &loaded.file, json)?;
        }
        Ok(Status::Answered)
    })
}

fn too_large(error: dlx::SearchError) -> Error {
    Error::message(format_args!(
        "{error}; raise --memory, or use `dlx solve --seed`, which is not uniform but needs no count"
    ))
}
