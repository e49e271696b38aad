//! Finding many rules that a conflict needs, from one near miss (model rotation).
//!
//! A set of options that breaks just one rule shows that the others can hold without it. Taking or
//! leaving one option may mend that rule and break just one other, which is then needed too.

use crate::problem::{ItemId, Matrix, OptionId};

/// An option is flipped once for each of its items, so a longer one would take too long.
const LONGEST: usize = 256;

/// A set of options, and the rules that it breaks.
struct Attempt<'m> {
    matrix: &'m Matrix,
    is_chosen: Vec<bool>,
    /// For each tint, its users. For each item, its uses, of which those in one colour count once.
    users: Vec<u32>,
    loads: Vec<u32>,
    broken: usize,
    /// The exclusive or of the broken items' ids, which is the id itself if there is just one.
    which: u32,
}

impl<'m> Attempt<'m> {
    fn new(matrix: &'m Matrix) -> Self {
        let needy = || matrix.items().filter(|&item| matrix.bounds(item).0 > 0);
        Self {
            matrix,
            is_chosen: vec![false; matrix.option_count()],
            users: vec![0; matrix.tints.len()],
            loads: vec![0; matrix.item_count()],
            broken: needy().count(),
            which: needy().fold(0, |all, item| all ^ item.0),
        }
    }

    /// How far the item's uses are outside its bounds.
    fn fault(&self, item: ItemId) -> u32 {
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
            let was_broken = self.fault(item) > 0;
            self.loads[item.index()] =
                self.loads[item.index()].wrapping_add_signed(change * weight as i32);
            if was_broken != (self.fault(item) > 0) {
                self.broken = if was_broken { self.broken - 1 } else { self.broken + 1 };
                self.which ^= item.0;
            }
        }
    }

    fn only_broken(&self) -> Option<ItemId> {
        (self.broken == 1).then_some(ItemId(self.which))
    }
}

/// Items without any one of which the problem has a solution, as far as these options lead to them.
pub(super) fn needed_items(
    matrix: &Matrix,
    options: impl Iterator<Item = OptionId>,
) -> Vec<ItemId> {
    let mut attempt = Attempt::new(matrix);
    options.for_each(|option| attempt.flip(option));
    let Some(first) = attempt.only_broken() else { return Vec::new() };
    let columns = matrix.columns();
    // One flip can mend only a fault of one, so the fault is first made as small as is easy.
    for option in columns.of(first.0).iter().map(|&option| OptionId(option)) {
        let before = attempt.fault(first);
        attempt.flip(option);
        if attempt.only_broken() != Some(first) || attempt.fault(first) >= before {
            attempt.flip(option);
        }
    }

    let mut needed = vec![first];
    let mut is_needed = vec![false; matrix.item_count()];
    is_needed[first.index()] = true;
    // Each broken item on the way, with the flip that broke it and its options yet to try.
    let mut path = vec![(None, columns.of(first.0).iter())];
    while let Some((cause, options)) = path.last_mut() {
        let Some(option) = options.next().map(|&option| OptionId(option)) else {
            cause.iter().for_each(|&option| attempt.flip(option));
            path.pop();
            continue;
        };
        if matrix.entries_of(option).len() > LONGEST {
            continue;
        }
        attempt.flip(option);
        match attempt.only_broken().filter(|item| !is_needed[item.index()]) {
            Some(item) => {
                is_needed[item.index()] = true;
                needed.push(item);
                path.push((Some(option), columns.of(item.0).iter()));
            }
            None => attempt.flip(option),
        }
    }
    needed
}
