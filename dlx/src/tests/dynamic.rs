//! A second oracle, for problems that are too large for brute force but have a narrow order.
//!
//! It takes or leaves each option in turn, and merges the partial solutions that use the unfinished
//! items alike. Like brute force, it shares nothing with the engine.

use super::reference::{is_overfull, penalty};
use crate::{BigUint, ColourId, ItemId, ItemKind, OptionId, Problem};
use std::collections::{BTreeMap, HashMap, HashSet};

/// How many of the cheapest costs it finds.
pub const TOP: usize = 3;

pub struct Answers {
    pub count: BigUint,
    pub cheapest: Vec<u64>,
    pub forced: Vec<OptionId>,
    pub impossible: Vec<OptionId>,
}

/// For each unfinished item that has been used: how much, and in which colour.
type Uses = BTreeMap<usize, (u32, Option<ColourId>)>;

/// The uses after the option, unless it breaks a rule.
fn take(problem: &Problem, mut uses: Uses, option: OptionId) -> Option<Uses> {
    let mut has_primary = false;
    for ((item, colour), weight) in problem.entries(option).zip(problem.weights(option)) {
        let (times, known) = uses.entry(item.index()).or_insert((0, colour));
        match problem.item_kind(item) {
            ItemKind::Primary { .. } if !is_overfull(problem, item, *times + weight) => {
                (*times, has_primary) = (*times + weight, true)
            }
            ItemKind::Secondary if *times == 0 || colour.is_some() && *known == colour => {
                *times = 1
            }
            _ => return None,
        }
    }
    has_primary.then_some(uses)
}

/// The uses without the items that no later option has, and their penalties, unless one is short.
fn finish(problem: &Problem, items: &[ItemId], mut uses: Uses) -> Option<(Uses, u64)> {
    let penalties = items
        .iter()
        .map(|&item| penalty(problem, item, uses.remove(&item.index()).map_or(0, |it| it.0)));
    penalties.sum::<Option<u64>>().map(|penalty| (uses, penalty))
}

/// `order` has every option once, and must keep few items unfinished at a time.
pub fn answers(problem: &Problem, order: &[OptionId]) -> Answers {
    // The items that are finished after so many options.
    let mut last_use = vec![0; problem.items().len()];
    for (step, &option) in order.iter().enumerate() {
        problem.entries(option).for_each(|(item, _)| last_use[item.index()] = step + 1);
    }
    let mut ending = vec![Vec::new(); order.len() + 1];
    for item in problem.items() {
        ending[last_use[item.index()]].push(item);
    }
    let next = |step: usize, uses: &Uses, is_taken: bool| {
        let uses = if is_taken { take(problem, uses.clone(), order[step])? } else { uses.clone() };
        finish(problem, &ending[step + 1], uses)
    };

    let first = finish(problem, &ending[0], Uses::new())
        .map(|(uses, penalty)| (uses, (BigUint::from(1u8), vec![penalty])));
    let mut layers: Vec<HashMap<_, _>> = vec![first.into_iter().collect()];
    for (step, &option) in order.iter().enumerate() {
        let mut layer = HashMap::<_, (BigUint, Vec<u64>)>::new();
        for ((uses, (count, costs)), is_taken) in
            layers[step].iter().flat_map(|it| [(it, false), (it, true)])
        {
            let Some((uses, penalty)) = next(step, uses, is_taken) else { continue };
            let (sum, cheapest) = layer.entry(uses).or_default();
            *sum += count;
            cheapest.extend(
                costs
                    .iter()
                    .map(|cost| cost + penalty + if is_taken { problem.cost(option) } else { 0 }),
            );
            cheapest.sort_unstable();
            cheapest.truncate(TOP);
        }
        layers.push(layer);
    }

    // Going back, keep the partial solutions that can be completed.
    let (count, cheapest) = layers[order.len()].get(&Uses::new()).cloned().unwrap_or_default();
    let mut alive: HashSet<_> = layers[order.len()].keys().collect();
    let mut forced = Vec::new();
    let mut impossible = Vec::new();
    for (step, &option) in order.iter().enumerate().rev() {
        let [left, taken] = [false, true].map(|is_taken| {
            let leads_on =
                |uses: &&Uses| next(step, uses, is_taken).is_some_and(|it| alive.contains(&it.0));
            layers[step].keys().filter(leads_on).collect::<Vec<_>>()
        });
        forced.extend(left.is_empty().then_some(option));
        impossible.extend(taken.is_empty().then_some(option));
        alive = left.into_iter().chain(taken).collect();
    }
    forced.sort_unstable();
    impossible.sort_unstable();
    Answers { count, cheapest, forced, impossible }
}
