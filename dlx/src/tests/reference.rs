//! Brute force, written from the definition of a solution and sharing nothing with the engine.

use crate::{ColourId, ItemKind, OptionId, Problem};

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
    uses: Vec<Vec<Option<ColourId>>>,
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
                ItemKind::Primary { min, max } => {
                    let is_last = self.last_chance[item.index()] <= position;
                    uses.len() > max as usize || is_last && uses.len() < min as usize
                }
                ItemKind::Secondary => {
                    uses.len() > 1
                        && uses.iter().any(|colour| colour.is_none() || *colour != uses[0])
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
            problem.entries(option).for_each(|(item, colour)| self.uses[item.index()].push(colour));
            self.chosen.push(option);
            self.from(position + 1);
            self.chosen.pop();
            problem.entries(option).for_each(|(item, _)| _ = self.uses[item.index()].pop());
        }
    }
}
