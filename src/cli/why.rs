//! `dlx why`: the rules that leave a problem without a solution.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::output::{self, Output};
use super::stop::Stop;
use crate::format::conflict::Explanation;
use dlx::Outcome;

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
        let (conflict, is_minimal) = match outcome {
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
        let (file, what_if) = (&loaded.file, &loaded.what_if);
        let explanation = Explanation {
            problem: &file.problem,
            item_name: &|item| file.problem.item_name(item).to_owned(),
            option_name: &|option| {
                let name = file.label(option).unwrap_or_else(|| file.text(option));
                format!("option {}: {name}", option.index())
            },
            taken: &what_if.taken,
            ruled_out: &what_if.ruled_out,
            conflict: &conflict,
            is_minimal,
        };
        if args.cover.json() { explanation.write_json(out) } else { explanation.write_text(out) }?;
        if is_minimal { Ok(Status::Answered) } else { Err(Stop::cause().into()) }
    })
}
