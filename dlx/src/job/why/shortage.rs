//! Counting arguments: the relaxation's refuting prices, as small whole weights.

use super::conflict::{Argument, Shortage};
use super::rules::Rules;
use super::shrinking::Proof;
use crate::filter::refuting_duals;
use crate::plan::Plan;
use crate::problem::ItemId;
use crate::tuning::Tuning;
use std::sync::Arc;

/// The lightest item may weigh up to this. An argument with finer weights would explain nothing.
const MOST_MULTIPLE: u32 = 64;

/// A price below this share of the highest is taken for a rounding error.
const NOISE: f64 = 1e-6;

/// The rules that the relaxation's proof rests on, with that proof in whole numbers if it has such a
/// form. Also returns the effort. `goes_on` gets the effort so far.
pub(super) fn refute(
    rules: &Rules,
    tuning: Tuning,
    goes_on: impl FnMut(u64) -> bool,
) -> (Option<Proof>, u64) {
    if let Some(starved) = rules.starved() {
        let argument = check(&starved, &[1]).map(Argument::Shortage);
        return (Some(Proof { rules: starved, argument }), 0);
    }
    let mut is_plain = vec![true; rules.items.len()];
    rules.matrix.tints.iter().for_each(|(item, _)| is_plain[item.index()] = false);
    let plain = rules.keeping(|item| is_plain[item.index()]);
    let (duals, effort) = refuting_duals(&Plan::new(Arc::clone(&plain.matrix), tuning), goes_on);
    let proof = duals.map(|duals| match round(&plain, &duals) {
        Some((rules, shortage)) => Proof { rules, argument: Some(Argument::Shortage(shortage)) },
        None => Proof { rules: plain.keeping(|item| duals[item.index()] != 0.0), argument: None },
    });
    (proof, effort)
}

/// The proof by the plainest weights that are near the prices, and the rules that it uses.
fn round(rules: &Rules, duals: &[f64]) -> Option<(Rules, Shortage)> {
    let sizes = duals.iter().map(|price| price.abs());
    let lower_bound = NOISE * sizes.clone().fold(0.0, f64::max);
    let least = sizes.filter(|&size| size > lower_bound).fold(f64::INFINITY, f64::min);
    (0..=MOST_MULTIPLE).find_map(|multiple| {
        let weight = |price: &f64| match multiple {
            _ if price.abs() <= lower_bound => 0,
            0 => price.signum() as i64,
            _ => (price / least * f64::from(multiple)).round() as i64,
        };
        // A positive price is of use only on a lower bound.
        let has_say = |item: ItemId| match weight(&duals[item.index()]) {
            1.. => rules.matrix.bounds(item).0 > 0,
            weight => weight != 0,
        };
        let used = rules.keeping(has_say);
        let places = used.items.iter().filter_map(|&item| rules.find(item));
        let weights: Vec<_> = places.map(|item| weight(&duals[item.index()])).collect();
        let shortage = check(&used, &weights)?;
        Some((used, shortage))
    })
}

/// Items of positive weight need, and the others give. An option brings the first kind no more than
/// it takes from the second, plus its own surplus. The argument holds if all that is too little.
fn check(rules: &Rules, weights: &[i64]) -> Option<Shortage> {
    let matrix = &*rules.matrix;
    let weight = |item: ItemId| i128::from(weights[item.index()]);
    let surplus = |option| {
        matrix
            .uses_of(option)
            .map(|(item, units)| weight(item) * i128::from(units))
            .sum::<i128>()
            .max(0)
    };
    let mut needed = 0;
    let mut given = matrix.options().map(surplus).sum::<i128>();
    let mut needs = Vec::new();
    let mut gives = Vec::new();
    for item in matrix.items() {
        let (min, max) = matrix.bounds(item);
        let term = (rules.items[item.index()], weights[item.index()].unsigned_abs());
        if weight(item) > 0 {
            needed += weight(item) * i128::from(min);
            needs.push(term);
        } else {
            given -= weight(item) * i128::from(max);
            gives.push(term);
        }
    }
    let needed = u64::try_from(needed).ok()?;
    let given = u64::try_from(given).ok()?;
    (needed > given).then_some(Shortage { needs, gives, needed, given })
}
