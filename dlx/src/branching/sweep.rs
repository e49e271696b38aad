//! An item order that keeps the frontier between covered and open items narrow.
//!
//! Branching breaks ties by this order, so the search sweeps the problem along it, and the number
//! of different residues that the memo meets is exponential in the width of the frontier. The
//! candidate is the breadth-first order from a far corner (Cuthill–McKee); the caller's own order
//! stands unless the candidate is clearly narrower.

use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use std::cmp::Reverse;
use std::sync::Arc;

/// A narrow frontier holds at most this many bits.
const NARROW_BITS: i64 = 56;

/// A table of a frontier with this many bits fits in memory, however many states are reached.
const SMALL_BITS: i64 = 28;

pub(crate) struct Sweep {
    /// The plan with the order.
    pub plan: Arc<Plan>,
    pub is_narrow: bool,
    /// About how many residues it meets, at most.
    pub states: f64,
}

struct Frontier {
    /// The most bits that it takes to describe the frontier.
    widest: i64,
    /// The bits of all the items in the largest independent part.
    largest_part: i64,
    /// The logarithm of the sum, over the steps, of 2 to the width.
    states: f64,
}

pub(crate) fn narrowest(plan: &Arc<Plan>) -> Sweep {
    let matrix = &*plan.matrix;
    let tuning = &plan.tuning;
    let given = plan.order.clone();
    let bits: i64 = matrix.bits_of_items().map(i64::from).sum();
    if bits <= SMALL_BITS && plan.usable_count >= tuning.dense_options_an_item * given.len() {
        // The first items meet few states, so they get the most options. One that takes several comes last.
        let supplies = matrix.sums(matrix.options());
        let mut order = given;
        order.sort_by_key(|&item| (matrix.bounds(item).1 > 1, Reverse(supplies[item.index()])));
        let plan = Arc::new(plan.with_order(order));
        return Sweep { plan, is_narrow: true, states: (bits as f64).exp2() };
    }
    if given.len() < tuning.sweep_least_items || !plan.is_small_enough_to_analyse() {
        return Sweep { plan: Arc::clone(plan), is_narrow: false, states: f64::INFINITY };
    }
    let [swept, given] =
        [breadth_first(matrix, &given), given].map(|it| (frontier(matrix, &it), it));
    let (frontier, order) = if swept.0.states + 0.5 < given.0.states { swept } else { given };
    let is_narrow = frontier.widest <= NARROW_BITS
        && frontier.widest as f64 <= tuning.narrow_share * frontier.largest_part as f64;
    let plan =
        if order == plan.order { Arc::clone(plan) } else { Arc::new(plan.with_order(order)) };
    Sweep { plan, is_narrow, states: frontier.states.exp2() }
}

fn breadth_first(matrix: &Matrix, given: &[ItemId]) -> Vec<ItemId> {
    let options_of = matrix.columns();
    // Marks only rise: a part is walked once to find its far end, and again from there.
    let mut item_marks = vec![0u8; matrix.item_count()];
    let mut option_marks = vec![0u8; matrix.option_count()];
    let mut order = Vec::with_capacity(matrix.item_count());
    for &start in given {
        if item_marks[start.index()] != 0 {
            continue;
        }
        let part = order.len();
        let mut from = start;
        for mark in 1..=3 {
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

fn frontier(matrix: &Matrix, order: &[ItemId]) -> Frontier {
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
            (*first, *last) = (step.min(*first), step.max(*last));
        }
    }
    let mut widths = vec![0i64; order.len()];
    let mut entering = vec![0; order.len()];
    for ((first, last), bits) in spans.into_iter().zip(matrix.bits_of_items().map(i64::from)) {
        if first <= last {
            entering[first as usize] += bits;
            // An item that never leaves the frontier, such as a piece to place, favours fewest ways.
            let is_lasting = 4 * (last - first) as usize > 3 * order.len();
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
    Frontier { widest, largest_part, states: widest as f64 + scaled.log2() }
}
