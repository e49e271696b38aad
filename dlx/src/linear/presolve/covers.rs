//! Lifted cover cuts (Crowder, Johnson and Padberg, 1983).
//!
//! Variables that together outweigh an inequality's room cannot all be 1. Each other variable is then
//! *lifted* into the cut, with the largest coefficient that keeps it true. We find the cover greedily.

use super::model::{Inequality, Term, activity};

/// Lifting takes the cover's size for each term, and larger covers cut off little.
const LARGEST_COVER: usize = 64;

/// A cut that the LP's solution breaks by less is not worth a row.
const LEAST_VIOLATION: f64 = 0.01;

/// A variable, or else its opposite, whichever has a positive weight.
struct KnapsackTerm {
    variable: usize,
    sign: i64,
    weight: i64,
    value: f64,
}

/// A cut that follows from the inequality, and that these values of the variables break.
pub(super) fn lifted_cover(inequality: &Inequality, values: &[f64]) -> Option<Inequality> {
    let room = inequality.most - activity(&inequality.terms)[0];
    let terms = inequality.terms.iter().map(|&Term { variable, weight }| KnapsackTerm {
        variable,
        sign: weight.signum(),
        weight: weight.abs(),
        value: if weight > 0 { values[variable] } else { 1.0 - values[variable] },
    });
    let (cover, mut others) = minimal_cover(terms.filter(|it| it.weight <= room).collect(), room)?;
    let most = cover.len() - 1;
    // By sum of the cut's coefficients, the least weight that reaches it.
    let mut lightest = vec![room + 1; most + 1];
    lightest[0] = 0;
    let mut cut = Inequality { terms: Vec::new(), most: most as i64 };
    let mut sum = 0.0;
    // A term that is lifted early gets a larger coefficient.
    others.sort_by(|one, other| other.value.total_cmp(&one.value));
    for (place, term) in cover.iter().chain(&others).enumerate() {
        let most_beside = lightest.partition_point(|&it| it <= room - term.weight) - 1;
        let coefficient = if place < cover.len() { 1 } else { most - most_beside };
        if coefficient == 0 {
            continue;
        }
        for total in (1..=most).rev() {
            let with_term = lightest[total.saturating_sub(coefficient)] + term.weight;
            lightest[total] = lightest[total].min(with_term);
        }
        sum += coefficient as f64 * term.value;
        let weight = term.sign * coefficient as i64;
        cut.terms.push(Term { variable: term.variable, weight });
        cut.most += weight.min(0);
    }
    (sum > most as f64 + LEAST_VIOLATION).then_some(cut)
}

/// Splits the terms into a cover of high values, which needs all its members, and the others.
fn minimal_cover(
    mut terms: Vec<KnapsackTerm>,
    room: i64,
) -> Option<(Vec<KnapsackTerm>, Vec<KnapsackTerm>)> {
    let lack = |term: &KnapsackTerm| (1.0 - term.value) / term.weight as f64;
    terms.sort_by(|one, other| {
        lack(one).total_cmp(&lack(other)).then(other.weight.cmp(&one.weight))
    });
    let mut total = 0;
    let last = terms.iter().position(|term| {
        total += term.weight;
        total > room
    })?;
    let mut others = terms.split_off(last + 1);
    terms.sort_by(|one, other| {
        one.value.total_cmp(&other.value).then(one.weight.cmp(&other.weight))
    });
    others.extend(terms.extract_if(.., |term| {
        let is_needless = total - term.weight > room;
        total -= if is_needless { term.weight } else { 0 };
        is_needless
    }));
    (terms.len() <= LARGEST_COVER).then_some((terms, others))
}
