//! `dlx why`: the rules that leave a problem without a solution.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::loaded::Loaded;
use super::output::{self, Output};
use super::stop::Stop;
use dlx::Outcome;
use dlx_puzzles::answer;

/// Explain why there is no solution, by a few rules that cannot all hold
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dlx why rota.dlx\n  dlx why --take 'Ann on Monday' rota.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    args.cover.run(Needs::LEAST, out, |loaded, out| {
        let watch = loaded.watch();
        let outcome = loaded.solver.why()?;
        drop(watch);
        let (conflict, mut is_minimal) = match outcome {
            Outcome::Finished(Some(conflict)) => (conflict, true),
            Outcome::Stopped { so_far: Some(conflict) } => (conflict, false),
            Outcome::Finished(None) => {
                output::note("there is a solution, so no rules clash; `dlx solve` prints one");
                return Ok(Status::NoSolution);
            }
            Outcome::Stopped { so_far: None } => {
                output::note("unfinished: it is not yet known whether there is a solution");
                return Err(Stop::cause().into());
            }
        };
        let mut items = answer::rules_of(&loaded.file, &conflict);
        let Loaded { file, what_if, solver, run, .. } = loaded;
        is_minimal = is_minimal
            && answer::drop_needless(file, what_if, solver, &mut items, || run.check().is_ok())
                .map_err(Error::message)?;
        answer::write_conflict(
            out,
            file,
            what_if,
            &conflict,
            &items,
            is_minimal,
            args.cover.json(),
        )?;

        if is_minimal { Ok(Status::Answered) } else { Err(Stop::cause().into()) }
    })
}
