//! The cheapest choices for one block: a resource-constrained shortest path in its diagram.
//!
//! The resources are relaxed by multipliers (Handler and Zang, 1980), which gives a bound and often the
//! answer. Otherwise a beam search goes on from there, where theirs ranks all paths, so ours may miss the best.

use super::beam::{BeamSettings, beam_search};
use super::completions::Completions;
use super::diagram::BlockDiagram;

/// The multipliers get so many steps before a beam search, and more if the block has no solution yet.
const ROUNDS: usize = 2;
const FIRST_ROUNDS: usize = 12;

/// The beam is doubled each time that it fails on a block without a solution.
const USUAL_WIDTH: usize = 16;
const MOST_WIDTH: usize = 2048;

/// A beam of the usual width charges this share of a typical cost for each option outside a bound.
const STRESS: f32 = 0.4;

/// A multiplier's step grows while its direction holds, and shrinks when that turns. It is at least a
/// small share of a typical cost.
const STEP_GROWTH: f32 = 1.4;
const STEP_SHRINKAGE: f32 = 0.5;
const LEAST_STEP: f32 = 0.03;

/// A path must be cheaper by this share of a typical cost, so that rounding errors are no gain.
const LEAST_GAIN: f32 = 1e-4;

pub(super) struct Pricer {
    diagram: BlockDiagram,
    /// By resource: its multiplier, and that multiplier's last step.
    multipliers: Vec<f32>,
    steps: Vec<f32>,
    width: usize,
}

impl Pricer {
    pub fn new(diagram: BlockDiagram) -> Self {
        let zeros = vec![0.0; diagram.resources.len()];
        Self { diagram, multipliers: zeros.clone(), steps: zeros, width: USUAL_WIDTH }
    }

    /// Replaces the choices if it finds cheaper ones at these costs, and returns the effort. `None` if
    /// there are no choices yet, and it has given up.
    pub fn improve(
        &mut self,
        costs: &[f32],
        choices: &mut Option<Vec<u32>>,
        completions: &mut Completions,
    ) -> Option<u64> {
        let typical_cost = costs.iter().map(|cost| cost.abs()).sum::<f32>() / costs.len() as f32;
        let least_gain = LEAST_GAIN * typical_cost;
        let cost_of = |choices: &Vec<u32>| {
            let stages = self.diagram.layers.iter().zip(choices);
            stages.map(|(layer, &choice)| costs[layer.first_choice + choice as usize]).sum()
        };
        let mut cutoff = choices.as_ref().map_or(f32::INFINITY, cost_of) - least_gain;
        let mut effort = 0;
        for round in 0..if choices.is_some() { ROUNDS } else { FIRST_ROUNDS } {
            if round > 0 {
                self.update_multipliers(completions.uses_of(0), typical_cost);
            }
            effort += completions.compute(&self.diagram, costs, &self.multipliers);
            if choices.is_some() && completions.lower_bound() >= cutoff {
                return Some(effort);
            }
            let mut sums = self.diagram.resources.iter().zip(completions.uses_of(0));
            if sums.all(|(it, &sum)| it.excess(sum) == 0.0) && completions.true_totals[0] < cutoff {
                cutoff = completions.true_totals[0] - least_gain;
                *choices = Some(completions.path(&self.diagram, Vec::new(), 0));
            }
        }
        let Self { diagram, multipliers, width, .. } = &*self;
        let stress = STRESS * typical_cost * (width / USUAL_WIDTH) as f32;
        let settings = BeamSettings {
            diagram,
            completions,
            costs,
            multipliers,
            width: *width,
            stress,
            least_gain,
        };
        let (better, beam_effort) = beam_search(settings, cutoff);
        *choices = better.or(choices.take());
        self.update_multipliers(completions.uses_of(0), typical_cost);
        self.width =
            if choices.is_none() { 2 * self.width } else { (self.width / 2).max(USUAL_WIDTH) };
        (self.width <= MOST_WIDTH).then_some(effort + beam_effort)
    }

    /// Moves each multiplier by the sign of its subgradient, as Rprop does, so no step needs a scale.
    fn update_multipliers(&mut self, sums: &[f32], typical_cost: f32) {
        for (place, resource) in self.diagram.resources.iter().enumerate() {
            let old = self.multipliers[place];
            let sum = sums[place];
            let slope =
                if old == 0.0 { resource.excess(sum) } else { sum - resource.binding_bound(old) };
            if slope != 0.0 {
                let step = &mut self.steps[place];
                let factor = if slope * *step > 0.0 { STEP_GROWTH } else { STEP_SHRINKAGE };
                let least = LEAST_STEP * typical_cost / resource.mean_weight;
                *step = (step.abs() * factor).max(least).copysign(slope);
                let new = old + *step;
                self.multipliers[place] = if new * old < 0.0 { 0.0 } else { new };
            }
        }
    }
}
