//! What a problem asks of an item, and what some options give it.

use dlx::{ItemId, ItemKind, OptionId, Penalties, Problem};

/// The item's bounds as they were declared.
pub fn bounds<V>(problem: &Problem<V>, item: ItemId) -> (u32, u32) {
    match problem.item_kind(item) {
        ItemKind::Primary { min, max } => (min, max),
        _ => (0, 1),
    }
}

/// The bounds that no solution breaks.
pub fn hard_bounds<V>(problem: &Problem<V>, item: ItemId) -> (u32, u32) {
    let (min, max) = bounds(problem, item);
    let Penalties { below, above } = problem.penalties(item);
    (below.map_or(min, |_| 0), above.map_or(max, |_| u32::MAX))
}

/// What each item gets from these options. Those that agree on a colour use it once between them.
pub fn sums<V>(problem: &Problem<V>, options: impl IntoIterator<Item = OptionId>) -> Vec<u32> {
    let mut sums = vec![0; problem.items().len()];
    let mut colours = vec![None; sums.len()];
    for option in options {
        for ((item, colour), weight) in problem.entries(option).zip(problem.weights(option)) {
            let earlier = std::mem::replace(&mut colours[item.index()], colour);
            sums[item.index()] += if colour.is_none() || colour != earlier { weight } else { 0 };
        }
    }
    sums
}
