//! `--start`: which options a search begins from, and what is wrong with them.

use super::error::Error;
use super::loaded::Loaded;
use super::output;
use crate::format::start::{self, Start};
use crate::format::text::quoted;
use dlx::{ItemId, ItemKind, OptionId, Problem, Sense};
use std::collections::BTreeSet;
use std::path::Path;

const NAMED: usize = 5;

/// The best of the file's solutions, under the what-ifs. Whatever it lacks is told, and no error.
pub fn read(path: &Path, loaded: &Loaded) -> Result<Vec<OptionId>, Error> {
    let Loaded { run, file, what_if, objective, .. } = loaded;
    let mut lines = run.open(Some(path))?;
    let (mut best, mut solutions) = (None::<(_, Start)>, 0u64);
    let cut_short = start::read(&mut lines, file, |mut start| {
        start.options.retain(|option| !what_if.ruled_out.contains(option));
        start.options.extend(&what_if.taken);
        let total: dlx::Decimal = start.options.iter().map(|&option| file.cost(option)).sum();
        let cost = if objective.sense() == Sense::Maximise { -total } else { total };
        let rank = (broken_rules(&file.problem, &start.options).len(), cost);
        if best.as_ref().is_none_or(|(least, _)| rank < *least) {
            best = Some((rank, start));
        }
        solutions += 1;
    })?;
    cut_short.inspect(|fault| output::warn(format_args!("{fault}; the rest is left out")));
    let Some((_, Start { options, lost, is_by_position })) = best else {
        output::warn(lines.error("it holds no solution, so the search starts from nothing"));
        return Ok(Vec::new());
    };
    if solutions > 1 {
        output::note(
            lines.error(format_args!("the start is the best of its {solutions} solutions")),
        );
    }
    lost.iter().take(NAMED).for_each(output::warn);
    if lost.len() > NAMED {
        output::warn(lines.error(format_args!("{} more options are left out", lost.len() - NAMED)));
    }
    let broken = broken_rules(&file.problem, &options);
    if !broken.is_empty() {
        let names = broken.iter().take(NAMED).map(|&item| quoted(file.problem.item_name(item)));
        let more = (broken.len() > NAMED).then(|| format!("and {} more", broken.len() - NAMED));
        let hint = match is_by_position {
            true => " (JSON goes by positions, so after an edit of the problem, start from text)",
            false => "",
        };
        output::note(lines.error(format_args!(
            "the start does not keep the rules of {}, so the search mends it{hint}",
            Vec::from_iter(names.chain(more)).join(", ")
        )));
    }
    Ok(Vec::from_iter(options))
}

/// The items whose rules keep these options from being a solution.
fn broken_rules(problem: &Problem, options: &BTreeSet<OptionId>) -> Vec<ItemId> {
    let mut sums = vec![0; problem.items().len()];
    let mut colours = vec![None; sums.len()];
    for (item, colour) in options.iter().flat_map(|&option| problem.entries(option)) {
        // Options that agree on a colour use the item once between them.
        let earlier = std::mem::replace(&mut colours[item.index()], colour);
        sums[item.index()] += u32::from(colour.is_none() || colour != earlier);
    }
    let is_broken = |item: &ItemId| match problem.item_kind(*item) {
        ItemKind::Primary { min, max } => !(min..=max).contains(&sums[item.index()]),
        _ => sums[item.index()] > 1,
    };
    problem.items().filter(is_broken).collect()
}
