//! Leaving out the pieces of a search that only mirror others.

use super::context::Context;
use crate::branching::symmetry::{self, Orbits};
use crate::filter::Policies;
use crate::kernel::{Residue, Verdict};
use crate::outcome::SearchError;
use crate::path::Step;
use crate::question::Question;
use crate::snapshot::Piece;
use crate::tuning::Technique;

/// What a look for symmetry has found.
pub(super) struct Reduction<V> {
    /// Fewer pieces with the same value, if there are any.
    pub pieces: Option<Vec<Piece<V>>>,
    /// How many times as many options the first look's item had as orbits.
    pub gain: f64,
    /// Whether a larger budget might find more.
    pub is_cut_short: bool,
}

/// Reduces the pieces, and then those that come of them, while the budget lasts.
pub(super) fn reduce<Q: Question>(
    context: &mut Context,
    question: &Q,
    mut waiting: Vec<Piece<Q::Value>>,
    mut budget: u64,
) -> Result<Reduction<Q::Value>, SearchError> {
    let (mut pieces, mut gain) = (Vec::new(), None);
    while let Some(piece) = waiting.pop() {
        let look = |residue: &mut Residue<'_>, verdict, _| {
            let (began, has_costs) = (residue.effort(), question.wants().costs);
            let (orbits, effort) = (verdict == Verdict::Open)
                .then(|| symmetry::orbits(residue.view(), has_costs, budget))?;
            residue.spend(effort);
            residue.note_run(Technique::Symmetry, began);
            Some((orbits, effort))
        };
        let subject = (&piece.subproblem.path, Policies::NONE, None);
        let found = match budget {
            0 => None,
            _ => context.examine(subject, look)?.flatten(),
        };
        let (orbits, effort) = found.unwrap_or_default();
        budget = budget.saturating_sub(effort);
        match orbits {
            None => pieces.push(piece),
            Some(orbits) => {
                gain.get_or_insert(
                    orbits.iter().map(Vec::len).sum::<usize>() as f64 / orbits.len() as f64,
                );
                waiting.extend(by_size(question, &piece, &orbits));
            }
        }
    }
    Ok(Reduction {
        pieces: gain.map(|_| pieces),
        gain: gain.unwrap_or(1.0),
        is_cut_short: budget == 0,
    })
}

/// Each new piece keeps the first options of the orbits that count alike, and none of the others.
fn by_size<Q: Question>(
    question: &Q,
    piece: &Piece<Q::Value>,
    orbits: &Orbits,
) -> Vec<Piece<Q::Value>> {
    let copies = |orbit: &Vec<_>| if question.wants().just_one { 1 } else { orbit.len() };
    let mut sizes: Vec<_> = orbits.iter().map(copies).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let pieces = sizes.into_iter().map(|size| {
        let left_out = orbits.iter().flat_map(|orbit| &orbit[usize::from(copies(orbit) == size)..]);
        let path = piece.subproblem.path.then(Step::ruling_out(left_out.copied().collect()));
        let share = piece.share * orbits.iter().filter(|it| copies(it) == size).count() as f64
            / orbits.len() as f64;
        let mut new = Piece { subproblem: path.into(), share, ..piece.clone() };
        if size > 1 {
            let mut multiplier = Q::Value::default();
            (0..size).for_each(|_| question.add(&mut multiplier, &[], question.one()));
            new.multiply_by(question, multiplier);
        }
        new
    });
    pieces.collect()
}
