//! Classes of items that may be best covered first, whatever their numbers of ways.
//!
//! An item with many ways looks like a poor choice. But if it needs several options, or its options
//! are long, each of them decides so much that leaving it for later means searching the rest of the
//! problem blind. Only the shape of the problem counts here, and never the names of its items.

use crate::plan::Plan;
use crate::problem::ItemId;
use std::sync::Arc;

/// An item of a class has this weight, and any other has 1.
const PREFERRED: f32 = 1e6;

/// Items differ in kind if the options of one are this many times as long as the other's.
const CLEAR_GAP: f32 = 1.3;

/// The weights for each class: the items that need several options, those whose options are long,
/// and those whose options are short.
pub(crate) fn weights_of_classes(plan: &Plan) -> Vec<Arc<[f32]>> {
    let matrix = &*plan.matrix;
    let mut sums = vec![(0.0f32, 0.0f32); matrix.item_count()];
    for option in matrix.options() {
        for item in matrix.items_of(option) {
            let (entries, options) = &mut sums[item.index()];
            *entries += matrix.span(option).len() as f32;
            *options += 1.0;
        }
    }
    let length = |item: ItemId| sums[item.index()].0.max(1.0) / sums[item.index()].1.max(1.0);
    let mut lengths: Vec<_> = plan.order.iter().map(|&item| length(item)).collect();
    lengths.sort_by(f32::total_cmp);
    let gap =
        lengths.windows(2).max_by(|one, other| (one[1] / one[0]).total_cmp(&(other[1] / other[0])));
    let long = gap.filter(|gap| gap[1] >= CLEAR_GAP * gap[0]).map_or(f32::INFINITY, |gap| gap[1]);

    let tests: [&dyn Fn(ItemId) -> bool; 3] =
        [&|item| matrix.bounds(item).0 > 1, &|item| length(item) >= long, &|item| {
            length(item) < long
        }];
    let mut classes: Vec<Arc<[f32]>> = Vec::new();
    for is_member in tests {
        let members = plan.order.iter().filter(|&&item| is_member(item)).count();
        let weight =
            |item| if matrix.is_primary(item) && is_member(item) { PREFERRED } else { 1.0 };
        let weights = matrix.items().map(weight).collect();
        if (1..plan.order.len()).contains(&members) && !classes.contains(&weights) {
            classes.push(weights);
        }
    }
    classes
}
