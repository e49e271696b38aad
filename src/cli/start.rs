//! `--start`: which options a search begins from, and what is wrong with them.

use super::error::Error;
use super::loaded::Loaded;
use super::output;
use crate::format::cover_file::{CoverFile, rules};
use crate::format::start::{self, Start};
use crate::format::text::quoted;
use dlx::{Decimal, ItemId, OptionId, Sense};
use std::collections::BTreeSet;
use std::path::Path;

const NAMED: usize = 5;

/// The best of the file's solutions, under the what-ifs. Whatever it lacks is told, and no error.
pub fn read(path: &Path, loaded: &Loaded) -> Result<Vec<OptionId>, Error> {
    let Loaded { run, file, what_if, objective, .. } = loaded;
    let mut lines = run.open(Some(path))?;
    let mut best = None::<(_, Start)>;
    let mut solutions = 0u64;
    let cut_short = start::read(&mut lines, file, |mut start| {
        start.options.retain(|option| !what_if.ruled_out.contains(option));
        start.options.extend(&what_if.taken);
        add_helpers(file, &mut start.options);
        let (broken, cost) = judge(file, &start.options, objective.sense());
        let rank = (broken.len(), cost);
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
    let (broken, _) = judge(file, &options, objective.sense());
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

/// Adds the options that go with these variables of a 0/1 program being 1, and the others 0.
fn add_helpers(file: &CoverFile, options: &mut BTreeSet<OptionId>) {
    let Some(program) = &file.program else { return };
    for (helper, opposite) in file.problem.options().skip(program.variables).zip(&program.helpers) {
        if opposite.and_then(|it| file.option(it)).is_none_or(|it| !options.contains(&it)) {
            options.insert(helper);
        }
    }
}

/// The items whose rules keep these options from being a solution, and a cost that is best when lowest.
fn judge(file: &CoverFile, options: &BTreeSet<OptionId>, sense: Sense) -> (Vec<ItemId>, Decimal) {
    let total: Decimal = options.iter().map(|&option| file.cost(option)).sum();
    let mut broken = Vec::new();
    let mut cost = if sense == Sense::Maximise { -total } else { total };
    for (item, sum) in file.problem.items().zip(rules::sums(&file.problem, options.iter().copied()))
    {
        match file.penalty(item, sum) {
            Some(penalty) => cost = cost.saturating_add(penalty),
            None => broken.push(item),
        }
    }
    (broken, cost)
}
