//! Branching on an option that the relaxation takes in part: with it, and then without it.
//!
//! The best option is one that raises the bound on both ways. A few pivots on each way show how far
//! it rises (strong branching). That is dear, so the gains are remembered for each option as its
//! *pseudo-costs*, and only the options that look best, or are not yet known, get a new look.

use crate::filter::{Fraction, Relaxation};
use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::tuning::Technique;
use hashbrown::HashMap;

/// Sums of the gains for each unit of change: without the option, and with it.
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
        let mean = |branch: usize| (self.sums[branch] + 1e-3) / f64::from(self.looks.max(1));
        [mean(0) * fraction.value, mean(1) * (1.0 - fraction.value)]
    }
}

#[derive(Default)]
pub(super) struct Fractions {
    by_option: HashMap<OptionId, PseudoCosts>,
    all: PseudoCosts,
}

fn score(gains: [f64; 2]) -> f64 {
    gains.map(|gain| gain.clamp(1e-3, 1e30)).iter().product()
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
        // No stop is seen meanwhile, and on a large problem each look is long.
        let last_effort = residue.effort() + 5 * tuning.longest_pause;
        let mut best = None;
        let mut since_best = 0;
        for (mut merit, fraction) in ranked {
            let looks = self.by_option.get(&fraction.option).map_or(0, |costs| costs.looks);
            if looks < reliable && looks_left > 0 && residue.effort() < last_effort {
                looks_left -= 1;
                let gains = relaxation.look_ahead(residue, fraction.option);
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

/// The option for a dive to take: about the one that is nearest to being taken already.
pub(super) fn nearest(fractions: &[Fraction], random: &mut fastrand::Rng) -> Option<OptionId> {
    let scored =
        fractions.iter().map(|fraction| (fraction.value + 0.2 * random.f64(), fraction.option));
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, option)| option)
}
