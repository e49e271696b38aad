//! Branching on an option that is fractional in the linear relaxation: with it, and then without
//! it.
//!
//! This is reliability branching (Achterberg, Koch and Martin, 2005). The best option raises the
//! lower bound on both branches. *Strong branching* measures that by a few simplex pivots on each,
//! which the code calls a *look*. Looks are expensive, so their gains are averaged for each option
//! as its *pseudo-costs*, which are trusted after a few looks. Unlike the published rule, ours
//! learns pseudo-costs only from looks, and not from the branches that the search really takes.

use crate::filter::{Fraction, Relaxation};
use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::tuning::Technique;
use hashbrown::HashMap;

/// No gain counts as less than this, so that a product still ranks by its other factor.
const LEAST_GAIN: f64 = 1e-3;

/// No gain counts as more than this, so that a product stays finite.
const MOST_GAIN: f64 = 1e30;

/// Looks stop after this many times the effort of a filter's longest pause, since the search cannot
/// see a stop meanwhile.
const MOST_PAUSES: u64 = 5;

/// A dive adds up to this much to each value at random, so that successive dives differ.
const DIVE_NOISE: f64 = 0.2;

/// The summed gains in the bound per unit of change in an option's value: down to 0, and up to 1.
#[derive(Clone, Copy, Default)]
struct PseudoCosts {
    sums: [f64; 2],
    looks: u32,
}

impl PseudoCosts {
    fn add(&mut self, fraction: Fraction, gains: [f64; 2]) {
        self.sums[0] += gains[0] / fraction.value;
        self.sums[1] += gains[1] / (1.0 - fraction.value);
        self.looks += 1;
    }

    fn gains(self, fraction: Fraction) -> [f64; 2] {
        let mean = |branch: usize| (self.sums[branch] + LEAST_GAIN) / f64::from(self.looks.max(1));
        [mean(0) * fraction.value, mean(1) * (1.0 - fraction.value)]
    }
}

#[derive(Default)]
pub(super) struct Fractions {
    by_option: HashMap<OptionId, PseudoCosts>,
    /// The average over all options, which stands in for an option that has had no look.
    all: PseudoCosts,
}

/// The product rule, which prefers two fair gains to one large and one small.
fn score(gains: [f64; 2]) -> f64 {
    gains.map(|gain| gain.clamp(LEAST_GAIN, MOST_GAIN)).iter().product()
}

impl Fractions {
    /// The option to branch on, of these live `fractions`.
    pub fn choose(
        &mut self,
        residue: &mut Residue<'_>,
        relaxation: &mut Relaxation,
        fractions: Vec<Fraction>,
    ) -> Option<OptionId> {
        let known = |fraction: &Fraction| self.by_option.get(&fraction.option).copied();
        let guess = |it: &Fraction| score(known(it).unwrap_or(self.all).gains(*it));
        let mut ranked: Vec<_> = fractions.iter().map(|it| (guess(it), *it)).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        residue.spend(40 * ranked.len() as u64);

        let tuning = &residue.plan.tuning;
        let reliable = tuning.reliable_looks;
        let patience = tuning.lookahead_patience;
        let mut looks_left =
            if tuning.allows(Technique::Lookahead) { tuning.most_looks } else { 0 };
        let last_effort = residue.effort() + MOST_PAUSES * tuning.longest_pause;
        let mut best = None;
        let mut since_best = 0;
        for (mut merit, fraction) in ranked {
            let looks = self.by_option.get(&fraction.option).map_or(0, |costs| costs.looks);
            if looks < reliable && looks_left > 0 && residue.effort() < last_effort {
                looks_left -= 1;
                let gains = relaxation.look_ahead(residue, fraction.option);
                // One branch is infeasible or cut off, so no other option can be better.
                if gains.iter().any(|gain| gain.is_infinite()) {
                    return Some(fraction.option);
                }
                self.by_option.entry(fraction.option).or_default().add(fraction, gains);
                self.all.add(fraction, gains);
                merit = score(gains);
            }
            since_best += 1;
            if best.is_none_or(|(most, _)| merit > most) {
                best = Some((merit, fraction.option));
                since_best = 0;
            } else if since_best >= patience {
                break;
            }
        }
        best.map(|(_, option)| option)
    }
}

/// Fractional diving: the option whose value is nearest to 1, apart from some noise.
pub(super) fn nearest(fractions: &[Fraction], random: &mut fastrand::Rng) -> Option<OptionId> {
    let scored = fractions
        .iter()
        .map(|fraction| (fraction.value + DIVE_NOISE * random.f64(), fraction.option));
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, option)| option)
}
