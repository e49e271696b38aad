//! `dlx why`: the rules that leave a problem without a solution.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::loaded::Loaded;
use super::output::{self, Output};
use super::stop::Stop;
use crate::format::conflict::Explanation;
use crate::format::cover_file::rules;
use dlx::{BuildError, ItemId, Outcome, Problem, Step};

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
        let mut items = conflict.items().to_vec();
        if let Some(program) = &loaded.file.program {
            let constraints = program.rules.len();
            let has_helpers = !program.helpers.is_empty();
            items.retain(|item| item.index() < constraints);
            is_minimal =
                is_minimal && (!has_helpers || drop_needless(loaded, &mut items, constraints)?);
        }
        let file = &loaded.file;
        let what_if = &loaded.what_if;
        let rule = |item: ItemId| file.program.as_ref()?.rules.get(item.index());
        let is_the_user_s = |(item, _): &(ItemId, u64)| {
            items.binary_search(item).is_ok() && rule(*item).is_none_or(|rule| !rule.is_restated)
        };
        let explanation = Explanation {
            problem: &file.problem,
            item_name: &|item| file.problem.item_name(item).to_owned(),
            option_name: &|option| {
                let name = file.label(option).unwrap_or_else(|| file.text(option));
                format!("option {}: {name}", option.index())
            },
            taken: &what_if.taken,
            ruled_out: &what_if.ruled_out,
            rule_text: &|item| rule(item).map(|rule| rule.text.clone()),
            steps: &|item| file.steps(item),
            items: &items,
            shortage: conflict
                .shortage()
                .filter(|it| it.needs.iter().chain(&it.gives).all(is_the_user_s)),
            parity: conflict.parity().filter(|it| it.points.iter().all(is_the_user_s)),
            is_minimal,
        };
        if args.cover.json() { explanation.write_json(out) } else { explanation.write_text(out) }?;
        if is_minimal { Ok(Status::Answered) } else { Err(Stop::cause().into()) }
    })
}

/// The engine may lift the item that ties a variable to its opposite, but the user cannot. So each
/// constraint is tried again with all of those in force. The result says whether that was finished.
fn drop_needless(
    loaded: &mut Loaded,
    items: &mut Vec<ItemId>,
    constraints: usize,
) -> Result<bool, Error> {
    let Loaded { file, what_if, solver, run, .. } = loaded;
    for place in (0..items.len()).rev() {
        let lifted = items[place];
        let is_kept = |item: ItemId| {
            item.index() >= constraints || item != lifted && items.binary_search(&item).is_ok()
        };
        solver.reset(&keeping(&file.problem, is_kept).map_err(Error::message)?);
        solver.assume(&what_if.taken, &what_if.ruled_out);
        match solver.step()? {
            Step::Finished => _ = items.remove(place),
            Step::Solution(_) if run.check().is_ok() => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// A program's problem with only some of its items.
fn keeping(problem: &Problem, is_kept: impl Fn(ItemId) -> bool) -> Result<Problem, BuildError> {
    let mut builder = Problem::builder();
    let keep = |item| {
        let (min, max) = rules::hard_bounds(problem, item);
        is_kept(item).then(|| builder.unnamed_primary_times(min..=max))
    };
    let kept = Vec::from_iter(problem.items().map(keep));
    for option in problem.options() {
        let uses = problem.entries(option).zip(problem.weights(option));
        let mut uses =
            Vec::from_iter(uses.filter_map(|((it, _), by)| Some((kept[it.index()]?, by))));
        if uses.is_empty() {
            uses.push((builder.unnamed_primary_times(0..=1), 1));
        }
        uses.into_iter()
            .fold(builder.option(), |option, (it, by)| option.weighted(it, by))
            .add()?;
    }
    builder.build()
}
