//! Why a cover file has no solution, in terms of the rules that its author wrote.

use super::conflict::Explanation;
use crate::cover::{CoverFile, WhatIf};
use crate::format::cover_file::{printable, rules};
use crate::format::text::quoted;
use dlx::{BuildError, Conflict, ItemId, Problem, Solver, Step};
use std::error::Error;
use std::io::{self, Write};

const ITEMS_NAMED: usize = 5;

/// Names the items that have too few options, if any do.
pub fn missing_options(file: &CoverFile) -> Option<String> {
    // A 0/1 program's items were restated, so their bounds would mean nothing to its author.
    let problem = Some(&file.problem).filter(|_| !file.is_program())?;
    let supplies = problem.items().zip(rules::sums(problem, problem.options()));
    let needs = supplies.map(|(item, supply)| (item, supply, rules::hard_bounds(problem, item).0));
    let mut starved = needs.filter(|(_, supply, min)| supply < min);
    let describe = |(item, supply, min)| match (quoted(problem.item_name(item)), supply) {
        _ if file.layout.is_some() => {
            let [min, supply] = [min, supply].map(|steps| file.amount(item, steps));
            format!(
                "{} needs {min}, and its choices give {supply}",
                printable(problem.item_name(item))
            )
        }
        (name, 0) => format!("item {name} is in no option"),
        (name, _) if problem.has_weights() || file.steps(item) > 1 => {
            let [min, supply] = [min, supply].map(|steps| file.amount(item, steps));
            format!("item {name} needs {min}, and all its options give {supply}")
        }
        (name, _) => format!("item {name} needs {min} options and is in {supply}"),
    };
    let mut reasons: Vec<_> = starved.by_ref().take(ITEMS_NAMED).map(describe).collect();
    if let others @ 1.. = starved.count() {
        reasons.push(format!("and so for {others} more"));
    }
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

/// The conflict's items that are rules of the file's own. A 0/1 program has further items, which
/// tie each variable to its opposite.
pub fn rules_of(file: &CoverFile, conflict: &Conflict) -> Vec<ItemId> {
    conflict.items().iter().copied().filter(|&item| is_own_rule(file, item)).collect()
}

fn is_own_rule(file: &CoverFile, item: ItemId) -> bool {
    file.program.as_ref().is_none_or(|program| item.index() < program.rules.len())
}

/// Drops the needless ones of these [rules](rules_of), and says whether it `goes_on` to the end.
///
/// The engine may lift the item that ties a variable to its opposite, but the user cannot. So each
/// constraint of a 0/1 program is tried again with all of those in force. That resets `solver`.
///
/// # Errors
/// If memory runs out.
pub fn drop_needless(
    file: &CoverFile,
    what_if: &WhatIf,
    solver: &mut Solver,
    items: &mut Vec<ItemId>,
    goes_on: impl Fn() -> bool,
) -> Result<bool, Box<dyn Error>> {
    if file.options().len() == file.problem.options().len() {
        return Ok(true);
    }
    for place in (0..items.len()).rev() {
        let others = [&items[..place], &items[place + 1..]].concat();
        solver.reset(&with_only_rules(file, &others)?);
        solver.assume(&what_if.taken, &what_if.ruled_out);
        match solver.step()? {
            Step::Finished => _ = items.remove(place),
            Step::Solution(_) if goes_on() => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// The problem of a 0/1 program with only these of its constraints, which are by rising id. Its
/// options keep their ids, and its variables stay tied to their opposites.
fn with_only_rules(file: &CoverFile, kept: &[ItemId]) -> Result<Problem, BuildError> {
    let problem = &file.problem;
    let is_kept = |item| !is_own_rule(file, item) || kept.binary_search(&item).is_ok();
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

/// Explains a conflict by these `items` of it, which are by rising id. `is_minimal` says that none
/// of them can be left out.
///
/// # Errors
/// If `out` fails.
pub fn write_conflict(
    out: &mut impl Write,
    file: &CoverFile,
    what_if: &WhatIf,
    conflict: &Conflict,
    items: &[ItemId],
    is_minimal: bool,
    json: bool,
) -> io::Result<()> {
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
        items,
        shortage: conflict
            .shortage()
            .filter(|it| it.needs.iter().chain(&it.gives).all(is_the_user_s)),
        parity: conflict.parity().filter(|it| it.points.iter().all(is_the_user_s)),
        is_minimal,
    };
    match file.layout {
        _ if json => explanation.write_json(out),
        Some(_) => explanation.write_for_rules(out),
        None => explanation.write_text(out),
    }
}
