//! Arguments by parity: a refutation by Gaussian elimination modulo 2 or 3, in a form that a person
//! can check.

use super::conflict::{Argument, Parity};
use super::rules::Rules;
use super::shrinking::Proof;
use crate::parity::{Conclusion, Elimination, MODULI};

/// The effort between two calls of `goes_on`.
const STRETCH: u64 = 1_000_000;

/// Looks for a proof against these rules, within so many bytes. `goes_on` gets the effort since its
/// last call, and says whether to continue.
pub(super) fn refute(
    rules: &Rules,
    bytes: usize,
    mut goes_on: impl FnMut(u64) -> bool,
) -> Option<Proof> {
    let matrix = &*rules.matrix;
    let fixed = matrix.items().map(|item| (item, matrix.bounds(item)));
    let fixed: Vec<_> =
        fixed.filter_map(|(it, (min, max))| (min == max).then_some((it, min))).collect();
    MODULI.into_iter().find_map(|modulus| {
        let options = matrix.options().collect();
        let mut elimination = Elimination::new(matrix, fixed.clone(), options, modulus, bytes)?;
        let terms = loop {
            let (effort, conclusion) = elimination.advance(STRETCH);
            match (goes_on(effort), conclusion) {
                (_, Some(Conclusion::Refuted(terms))) => break terms,
                (true, None) => {}
                _ => return None,
            }
        };
        let needs =
            terms.iter().map(|&(it, points)| u64::from(points) * u64::from(matrix.bounds(it).0));
        let points = terms.iter().map(|&(it, points)| (rules.items[it.index()], points.into()));
        let parity =
            Parity { modulus: modulus.into(), points: points.collect(), needed: needs.sum() };
        let rules = rules.keeping(|item| terms.binary_search_by_key(&item, |term| term.0).is_ok());
        Some(Proof { rules, argument: Some(Argument::Parity(parity)) })
    })
}
