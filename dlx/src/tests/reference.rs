//! Brute force, written from the definition of a solution and sharing nothing with the engine.

use crate::{ColourId, ItemId, ItemKind, OptionId, Problem};

/// What it costs to give an item this sum, unless that breaks a hard bound.
pub fn penalty(problem: &Problem, item: ItemId, sum: u32) -> Option<u64> {
    match problem.item_kind(item) {
        ItemKind::Primary { min, .. } if sum < min => {
            Some(problem.penalties(item).below? * u64::from(min - sum))
        }
        ItemKind::Primary { max, .. } if sum > max => {
            Some(problem.penalties(item).above? * u64::from(sum - max))
        }
        _ => Some(0),
    }
}

pub fn is_overfull(problem: &Problem, item: ItemId, sum: u32) -> bool {
    matches!(problem.item_kind(item), ItemKind::Primary { max, .. } if sum > max)
        && problem.penalties(item).above.is_none()
}

/// What an option gives an item.
pub fn weight(problem: &Problem, option: OptionId, item: ItemId) -> u32 {
    problem
        .entries(option)
        .zip(problem.weights(option))
        .find(|it| it.0.0 == item)
        .map_or(0, |it| it.1)
}

/// The cost of options that keep to the hard bounds.
pub fn cost(problem: &Problem, options: &[OptionId]) -> u64 {
    let sum = |item| options.iter().map(|&option| weight(problem, option, item)).sum();
    let penalties = problem.items().map(|item| penalty(problem, item, sum(item)).unwrap());
    options.iter().map(|&option| problem.cost(option)).chain(penalties).sum()
}

/// Every solution, sorted, found by taking or leaving each option in turn.
pub fn solutions(
    problem: &Problem,
    taken: &[OptionId],
    ruled_out: &[OptionId],
) -> Vec<Vec<OptionId>> {
    let mut last_chance = vec![0; problem.items().len()];
    for option in problem.options() {
        problem
            .entries(option)
            .for_each(|(item, _)| last_chance[item.index()] = option.index() + 1);
    }
    let uses = vec![Vec::new(); problem.items().len()];
    let skipped = problem.options().map(|option| ruled_out.contains(&option)).collect();
    let mut walk =
        Walk { problem, skipped, last_chance, uses, chosen: Vec::new(), found: Vec::new() };
    walk.from(0);
    let mut found = walk.found;
    found.retain(|it| taken.iter().all(|o| it.contains(o)));
    found.sort();
    found
}

struct Walk<'p> {
    problem: &'p Problem,
    skipped: Vec<bool>,
    /// For each item, the position after its last option.
    last_chance: Vec<usize>,
    /// For each item, the colours and weights of its uses.
    uses: Vec<Vec<(Option<ColourId>, u32)>>,
    chosen: Vec<OptionId>,
    found: Vec<Vec<OptionId>>,
}

impl Walk<'_> {
    fn from(&mut self, mut position: usize) {
        while self.skipped.get(position) == Some(&true) {
            position += 1;
        }
        let problem = self.problem;
        let is_hopeless = problem.items().any(|item| {
            let uses = &self.uses[item.index()];
            match problem.item_kind(item) {
                ItemKind::Primary { .. } => {
                    let sum = uses.iter().map(|it| it.1).sum();
                    let is_last = self.last_chance[item.index()] <= position;
                    is_overfull(problem, item, sum)
                        || is_last && penalty(problem, item, sum).is_none()
                }
                ItemKind::Secondary => {
                    uses.len() > 1 && uses.iter().any(|it| it.0.is_none() || *it != uses[0])
                }
            }
        });
        if is_hopeless {
            return;
        }
        let Some(option) = problem.option(position) else {
            return self.found.push(self.chosen.clone());
        };
        self.from(position + 1);
        if problem.entries(option).any(|(item, _)| problem.item_kind(item) != ItemKind::Secondary) {
            problem.entries(option).zip(problem.weights(option)).for_each(
                |((item, colour), weight)| self.uses[item.index()].push((colour, weight)),
            );
            self.chosen.push(option);
            self.from(position + 1);
            self.chosen.pop();
            problem.entries(option).for_each(|(item, _)| _ = self.uses[item.index()].pop());
        }
    }
}
