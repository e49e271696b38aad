//! Counting arguments: a Farkas certificate from the linear relaxation, rounded to small whole
//! multipliers that a person can check. The rounded argument is checked again in integers.

use super::conflict::{Argument, Shortage};
use super::rules::Rules;
use super::shrinking::Proof;
use crate::filter::refuting_duals;
use crate::plan::Plan;
use crate::problem::ItemId;
use crate::tuning::Tuning;
use std::sync::Arc;

/// The least multiplier may be at most this. An argument with finer ones would explain nothing.
const MOST_MULTIPLE: u32 = 64;

/// A dual below this fraction of the largest is taken for a rounding error.
const NOISE: f64 = 1e-6;

/// If the relaxation refutes these rules, returns those that its proof uses, with a counting
/// argument if the proof can be rounded to one. Also returns the effort. `goes_on` gets the effort
/// so far, and says whether to continue.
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

/// The valid argument with the smallest whole multipliers that are about in proportion to the
/// duals, and the rules that it uses. The first try uses only their signs.
fn round(rules: &Rules, duals: &[f64]) -> Option<(Rules, Shortage)> {
    let sizes = duals.iter().map(|dual| dual.abs());
    let negligible = NOISE * sizes.clone().fold(0.0, f64::max);
    let least = sizes.filter(|&size| size > negligible).fold(f64::INFINITY, f64::min);
    (0..=MOST_MULTIPLE).find_map(|multiple| {
        let multiplier = |dual: &f64| match multiple {
            _ if dual.abs() <= negligible => 0,
            0 => dual.signum() as i64,
            _ => (dual / least * f64::from(multiple)).round() as i64,
        };
        // A positive multiplier is of use only on an item that has a lower bound.
        let has_say = |item: ItemId| match multiplier(&duals[item.index()]) {
            1.. => rules.matrix.bounds(item).0 > 0,
            multiplier => multiplier != 0,
        };
        let used = rules.keeping(has_say);
        let places = used.items.iter().filter_map(|&item| rules.find(item));
        let multipliers: Vec<_> = places.map(|item| multiplier(&duals[item.index()])).collect();
        let shortage = check(&used, &multipliers)?;
        Some((used, shortage))
    })
}

/// Checks an argument. Items with a positive multiplier need, and the others give. An option brings
/// the first kind no more than it takes from the second, plus its own surplus. The argument holds
/// if all that can be given, with every surplus, is less than what is needed.
fn check(rules: &Rules, multipliers: &[i64]) -> Option<Shortage> {
    let matrix = &*rules.matrix;
    let multiplier = |item: ItemId| i128::from(multipliers[item.index()]);
    let surplus = |option| {
        matrix
            .uses_of(option)
            .map(|(item, units)| multiplier(item) * i128::from(units))
            .sum::<i128>()
            .max(0)
    };
    let mut needed = 0;
    let mut given = matrix.options().map(surplus).sum::<i128>();
    let mut needs = Vec::new();
    let mut gives = Vec::new();
    for item in matrix.items() {
        let (min, max) = matrix.bounds(item);
        let term = (rules.items[item.index()], multipliers[item.index()].unsigned_abs());
        if multiplier(item) > 0 {
            needed += multiplier(item) * i128::from(min);
            needs.push(term);
        } else {
            given -= multiplier(item) * i128::from(max);
            gives.push(term);
        }
    }
    let needed = u64::try_from(needed).ok()?;
    let given = u64::try_from(given).ok()?;
    (needed > given).then_some(Shortage { needs, gives, needed, given })
}
