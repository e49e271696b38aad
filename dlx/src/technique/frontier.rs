//! An item order that keeps the frontier between covered and open items narrow.
//!
//! Branching breaks ties by this order, so the search sweeps the problem along it, and the number
//! of different residues that the memo meets is exponential in the width of the frontier. The
//! candidate is the breadth-first order from a far corner (Cuthill–McKee); the caller's own order
//! stands unless the candidate is clearly narrower.

use super::adjacency::Adjacency;
use crate::problem::{ItemId, Matrix, OptionId};

pub(crate) fn narrowest_order(matrix: &Matrix, given: Vec<ItemId>) -> Vec<ItemId> {
    if given.len() < 16 || is_dense(matrix) {
        return given;
    }
    let swept = sweep(matrix, &given);
    if log_states(matrix, &swept) + 0.5 < log_states(matrix, &given) { swept } else { given }
}

/// Where items meet most other items, every order has a wide frontier.
fn is_dense(matrix: &Matrix) -> bool {
    let (entries, items) = (matrix.entries.len() as f64, matrix.item_count() as f64);
    let others = entries / matrix.option_count().max(1) as f64 - 1.0;
    entries / items * others.max(1.0) > (2.0 * items).min(2000.0)
}

fn sweep(matrix: &Matrix, given: &[ItemId]) -> Vec<ItemId> {
    let mut options_of = Adjacency::default();
    options_of.rebuild(
        matrix.item_count(),
        (matrix.options())
            .flat_map(|option| matrix.items_of(option).map(move |item| (item.0, option.0))),
    );
    // Marks only rise: a part is walked once to find its far end, and again from there.
    let mut item_marks = vec![0u8; matrix.item_count()];
    let mut option_marks = vec![0u8; matrix.option_count()];
    let mut order = Vec::with_capacity(matrix.item_count());
    for &start in given {
        if item_marks[start.index()] != 0 {
            continue;
        }
        let (part, mut from) = (order.len(), start);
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

/// The logarithm of the sum, over the steps of a sweep in this order, of 2 to the frontier's width.
fn log_states(matrix: &Matrix, order: &[ItemId]) -> f64 {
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
    let mut widths = vec![0i32; order.len()];
    for (first, last) in spans.into_iter().filter(|(first, last)| first < last) {
        widths[first as usize] += 1;
        widths[last as usize] -= 1;
    }
    for step in 1..widths.len() {
        widths[step] += widths[step - 1];
    }
    let widest = widths.iter().copied().max().unwrap_or(0);
    let scaled: f64 = widths.iter().map(|&width| f64::from(width - widest).exp2()).sum();
    f64::from(widest) + scaled.log2()
}
