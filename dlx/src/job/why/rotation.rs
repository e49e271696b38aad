//! Recursive model rotation (Belov and Marques-Silva, 2011): finding many needed rules from one
//! solution of a check.
//!
//! A set of options that breaks just one rule shows that all the others can hold, so the conflict
//! needs that rule. Taking or dropping one option may repair it and break just one other, which is
//! then needed too. The published method is for clauses; ours works on the items' bounds and
//! colours.

use crate::problem::{ItemId, Matrix, OptionId};

/// An option is flipped once for each of its items, so a longer one would take too long.
const LONGEST: usize = 256;

/// A set of options, and the rules that it breaks.
struct NearSolution<'m> {
    matrix: &'m Matrix,
    is_chosen: Vec<bool>,
    /// For each tint, the number of chosen options that have it.
    users: Vec<u32>,
    /// For each item, its sum. All the options of one colour count as 1.
    loads: Vec<u32>,
    broken: usize,
    /// The exclusive or of the broken items' ids, which is the id itself if there is just one.
    broken_xor: u32,
}

impl<'m> NearSolution<'m> {
    fn new(matrix: &'m Matrix) -> Self {
        let needy = || matrix.items().filter(|&item| matrix.bounds(item).0 > 0);
        Self {
            matrix,
            is_chosen: vec![false; matrix.option_count()],
            users: vec![0; matrix.tints.len()],
            loads: vec![0; matrix.item_count()],
            broken: needy().count(),
            broken_xor: needy().fold(0, |all, item| all ^ item.0),
        }
    }

    /// How far the item's uses are outside its bounds.
    fn violation(&self, item: ItemId) -> u32 {
        let (min, max) = self.matrix.bounds(item);
        let load = self.loads[item.index()];
        min.saturating_sub(load) + load.saturating_sub(max)
    }

    fn flip(&mut self, option: OptionId) {
        self.is_chosen[option.index()] ^= true;
        let change = if self.is_chosen[option.index()] { 1 } else { -1 };
        for (entry, weight) in self.matrix.weighted_entries(option) {
            if let Some(users) = entry.tint().map(|tint| &mut self.users[tint]) {
                let before = std::mem::replace(users, users.wrapping_add_signed(change));
                if before.min(*users) > 0 {
                    continue;
                }
            }
            let item = self.matrix.resolve(entry).0;
            let was_broken = self.violation(item) > 0;
            self.loads[item.index()] =
                self.loads[item.index()].wrapping_add_signed(change * weight as i32);
            if was_broken != (self.violation(item) > 0) {
                self.broken = if was_broken { self.broken - 1 } else { self.broken + 1 };
                self.broken_xor ^= item.0;
            }
        }
    }

    fn only_broken(&self) -> Option<ItemId> {
        (self.broken == 1).then_some(ItemId(self.broken_xor))
    }
}

/// Items that are needed: without any one of them, the problem has a solution. It finds only those
/// that single flips from these options lead to.
pub(super) fn needed_items(
    matrix: &Matrix,
    options: impl Iterator<Item = OptionId>,
) -> Vec<ItemId> {
    let mut near = NearSolution::new(matrix);
    options.for_each(|option| near.flip(option));
    let Some(first) = near.only_broken() else { return Vec::new() };
    let columns = matrix.columns();
    // One flip can repair only a small violation, so first reduce the violation greedily.
    for option in columns.of(first.0).iter().map(|&option| OptionId(option)) {
        let before = near.violation(first);
        near.flip(option);
        if near.only_broken() != Some(first) || near.violation(first) >= before {
            near.flip(option);
        }
    }

    let mut needed = vec![first];
    let mut is_needed = vec![false; matrix.item_count()];
    is_needed[first.index()] = true;
    // The depth-first path. Each broken item has the flip that broke it, and its untried options.
    let mut path = vec![(None, columns.of(first.0).iter())];
    while let Some((cause, options)) = path.last_mut() {
        let Some(option) = options.next().map(|&option| OptionId(option)) else {
            cause.iter().for_each(|&option| near.flip(option));
            path.pop();
            continue;
        };
        if matrix.entries_of(option).len() > LONGEST {
            continue;
        }
        near.flip(option);
        match near.only_broken().filter(|item| !is_needed[item.index()]) {
            Some(item) => {
                is_needed[item.index()] = true;
                needed.push(item);
                path.push((Some(option), columns.of(item.0).iter()));
            }
            None => near.flip(option),
        }
    }
    needed
}
