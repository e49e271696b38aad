//! `dlx deduce`: the options that are in every solution, or in none.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::output::{self, Output};
use super::stop::Stop;
use dlx::{Deduction, Outcome};
use dlx_puzzles::Sought;
use dlx_puzzles::answer;
use dlx_puzzles::text::quoted;
use std::io::{self, BufWriter};

/// Print the options that are in every solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx deduce --impossible problem.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// Print instead the options that are in no solution
    #[arg(long, conflicts_with = "emitting")]
    impossible: bool,
    /// Ask only about the options of this item, which is quicker
    #[arg(long, value_name = "NAME", conflicts_with = "emitting")]
    item: Option<String>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let json = args.cover.json();
    args.cover.run(Needs { option_texts: !json, ..Needs::LEAST }, out, |loaded, out| {
        let find = |name| {
            let unknown =
                || Error::message(format_args!("--item: there is no item {}", quoted(name)));
            loaded.file.problem().find_item(name).ok_or_else(unknown)
        };
        let item = args.item.as_deref().map(find).transpose()?;
        let watch = loaded.watch();
        let sought = if args.impossible { Sought::Impossible } else { Sought::Forced };
        let outcome = sought.deduce(&mut loaded.solver, item)?;
        drop(watch);
        let file = &loaded.file;
        match outcome {
            Outcome::Finished(Deduction::Options(options)) => {
                answer::write_options(out, &options, file, json)?;
                Ok(Status::Answered)
            }
            Outcome::Stopped { so_far: Deduction::Options(options) } => {
                // It is no answer, so it stays off standard output.
                let solutions = if args.impossible { "no solution" } else { "every solution" };
                if file.own(&options).is_empty() {
                    output::note("unfinished: nothing is proved so far");
                } else {
                    output::note(format_args!(
                        "unfinished: these options are in {solutions}, and more may be:"
                    ));
                    let mut errors = BufWriter::new(io::stderr());
                    answer::write_options(&mut errors, &options, file, json).ok();
                }
                Err(Stop::cause().into())
            }
            Outcome::Finished(Deduction::Unsolvable) => Ok(loaded.no_solution()),
            Outcome::Stopped { so_far: Deduction::Unsolvable } => Err(Stop::cause().into()),
        }
    })
}
