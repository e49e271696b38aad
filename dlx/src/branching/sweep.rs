//! An item order that keeps the frontier between covered and open items narrow.
//!
//! Branching breaks ties by this order, so the search *sweeps* the problem along it. The number of
//! different residues is then exponential in the frontier's width, which is the order's pathwidth
//! measured in bits, and not in the size of the problem.
//!
//! The candidate is a breadth-first order, as in Cuthill and McKee (1969) but without sorting by
//! degree. It starts from a pseudo-peripheral item (George and Liu, 1979). The user's own order is
//! kept unless the candidate is clearly narrower.

use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use std::cmp::Reverse;
use std::sync::Arc;

/// A narrow frontier holds at most this many bits.
const NARROW_BITS: i64 = 56;

/// All the states of a frontier with this many bits fit in memory.
const SMALL_BITS: i64 = 28;

/// The candidate must save this many bits of states. The user's order may reflect structure that
/// the estimate does not see.
const CLEAR_GAIN_BITS: f64 = 0.5;

/// Breadth-first passes over each part. Each starts where the last ended, so the final one starts
/// at a far end.
const PASSES: u8 = 3;

/// An item is *lasting* if it is in the frontier for more than this many quarters of the sweep.
const LASTING_QUARTERS: usize = 3;

/// The order that was chosen, and how good it is.
pub(crate) struct SweepOrder {
    /// The plan with that order.
    pub plan: Arc<Plan>,
    /// Whether the frontier is narrow enough for dynamic programming along the order.
    pub is_narrow: bool,
    /// An estimate of the most residues that a search along the order meets.
    pub states: f64,
}

/// How wide the frontier gets along one order.
struct FrontierWidth {
    /// The most bits that it takes to describe the frontier.
    widest: i64,
    /// The bits of all the items in the largest independent part.
    largest_part: i64,
    /// The base-2 logarithm of the number of states, summed over the steps.
    states: f64,
}

/// Chooses between the plan's order and a breadth-first one.
pub(crate) fn narrowest(plan: &Arc<Plan>) -> SweepOrder {
    let matrix = &*plan.matrix;
    let tuning = &plan.tuning;
    let given = plan.order.clone();
    let bits: i64 = matrix.bits_of_items().map(i64::from).sum();
    if bits <= SMALL_BITS && plan.usable_count >= tuning.dense_options_an_item * given.len() {
        // With so few bits, any order is narrow. Early steps have few states, so give them the
        // items with the most options. Items that take several options come last.
        let supplies = matrix.sums(matrix.options());
        let mut order = given;
        order.sort_by_key(|&item| (matrix.bounds(item).1 > 1, Reverse(supplies[item.index()])));
        let plan = Arc::new(plan.with_order(order));
        return SweepOrder { plan, is_narrow: true, states: (bits as f64).exp2() };
    }
    if given.len() < tuning.sweep_least_items || !plan.is_small_enough_to_analyse() {
        return SweepOrder { plan: Arc::clone(plan), is_narrow: false, states: f64::INFINITY };
    }
    let swept = breadth_first(matrix, &given);
    let swept_frontier = frontier(matrix, &swept);
    let given_frontier = frontier(matrix, &given);
    let is_narrower = swept_frontier.states + CLEAR_GAIN_BITS < given_frontier.states;
    let (frontier, order) =
        if is_narrower { (swept_frontier, swept) } else { (given_frontier, given) };
    let is_narrow = frontier.widest <= NARROW_BITS
        && frontier.widest as f64 <= tuning.narrow_share * frontier.largest_part as f64;
    let plan =
        if order == plan.order { Arc::clone(plan) } else { Arc::new(plan.with_order(order)) };
    SweepOrder { plan, is_narrow, states: frontier.states.exp2() }
}

fn breadth_first(matrix: &Matrix, given: &[ItemId]) -> Vec<ItemId> {
    let options_of = matrix.columns();
    // A mark is the number of the last pass that visited, so the marks never need clearing.
    let mut item_marks = vec![0u8; matrix.item_count()];
    let mut option_marks = vec![0u8; matrix.option_count()];
    let mut order = Vec::with_capacity(matrix.item_count());
    for &start in given {
        if item_marks[start.index()] != 0 {
            continue;
        }
        let part = order.len();
        let mut from = start;
        for mark in 1..=PASSES {
            order.truncate(part);
            order.push(from);
            item_marks[from.index()] = mark;
            let mut next = part;
            while let Some(&item) = order.get(next) {
                next += 1;
                from = item;
                for &option in options_of.of(item.0) {
                    if std::mem::replace(&mut option_marks[option as usize], mark) != mark {
                        order.extend(matrix.items_of(OptionId(option)).filter(|other| {
                            std::mem::replace(&mut item_marks[other.index()], mark) != mark
                        }));
                    }
                }
            }
        }
    }
    order.retain(|&item| matrix.is_primary(item) && matrix.bounds(item).1 > 0);
    order
}

fn frontier(matrix: &Matrix, order: &[ItemId]) -> FrontierWidth {
    // For each item, the steps at which it is first and last touched.
    let mut spans = vec![(u32::MAX, 0); matrix.item_count()];
    let mut rank = vec![u32::MAX; matrix.item_count()];
    for (step, item) in order.iter().enumerate() {
        rank[item.index()] = step as u32;
        spans[item.index()] = (step as u32, step as u32);
    }
    for option in matrix.options() {
        let steps = matrix.items_of(option).map(|item| rank[item.index()]);
        let Some(step) = steps.min().filter(|&step| step != u32::MAX) else { continue };
        for item in matrix.items_of(option) {
            let (first, last) = &mut spans[item.index()];
            *first = step.min(*first);
            *last = step.max(*last);
        }
    }
    let mut widths = vec![0i64; order.len()];
    let mut entering = vec![0; order.len()];
    for ((first, last), bits) in spans.into_iter().zip(matrix.bits_of_items().map(i64::from)) {
        if first <= last {
            entering[first as usize] += bits;
            // A lasting item, such as a piece to place, counts double: with many of them, MRV does
            // better than a sweep.
            let is_lasting = 4 * (last - first) as usize > LASTING_QUARTERS * order.len();
            let bits = if is_lasting { 2 * bits } else { bits };
            widths[first as usize] += bits;
            widths[last as usize] -= bits;
        }
    }
    // The frontier is empty between independent parts.
    let mut width = 0;
    let mut part = 0;
    let mut largest_part = 0;
    for (change, entering) in widths.iter_mut().zip(entering) {
        part = entering + if width == 0 { 0 } else { part };
        largest_part = largest_part.max(part);
        width += *change;
        *change = width;
    }
    let widest = widths.iter().copied().max().unwrap_or(0);
    let scaled: f64 = widths.iter().map(|&width| ((width - widest) as f64).exp2()).sum();
    FrontierWidth { widest, largest_part, states: widest as f64 + scaled.log2() }
}
