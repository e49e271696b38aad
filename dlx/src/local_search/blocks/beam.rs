//! A beam search for a path through a block's diagram that keeps the resources.
//!
//! It prunes by the Lagrangian bound, and prefers the partial paths whose cheapest completions nearly
//! keep the resources. Any completion that does keep them is a solution at once.

use super::completions::Completions;
use super::diagram::{BlockDiagram, Edge, Layer};

/// A completion that leaves some of a resource unused is charged this share of what that is worth.
const WASTE_SHARE: f32 = 0.5;

/// A partial path.
#[derive(Clone, Copy, Default)]
struct Label {
    /// The label that it extends, and by which edge.
    parent: u32,
    edge: Edge,
    cost: f32,
    /// The same, with the resources at their multipliers.
    relaxed_cost: f32,
    score: f32,
}

pub(super) struct BeamSettings<'s> {
    pub diagram: &'s BlockDiagram,
    pub completions: &'s Completions,
    pub costs: &'s [f32],
    pub multipliers: &'s [f32],
    pub width: usize,
    /// What a completion is charged for each option that it is outside a resource's bounds.
    pub stress: f32,
    /// A path must be cheaper than the cutoff by this.
    pub least_gain: f32,
}

struct Beam<'s> {
    settings: BeamSettings<'s>,
    /// Those of all layers so far. The present layer's start at `first`.
    labels: Vec<Label>,
    first: usize,
    /// For each label of the present layer in turn, what it has used of each resource.
    used: Vec<f32>,
    candidates: Vec<Label>,
    cutoff: f32,
    /// The start of the cheapest solution, with its number of choices.
    best: Option<(Label, usize)>,
    effort: usize,
}

/// The choices of a path that costs less than `cutoff`, if it finds one, and the effort.
pub(super) fn beam_search(settings: BeamSettings<'_>, cutoff: f32) -> (Option<Vec<u32>>, u64) {
    let BeamSettings { diagram, completions, .. } = settings;
    let mut beam = Beam {
        settings,
        labels: vec![Label::default()],
        first: 0,
        used: vec![0.0; diagram.resources.len()],
        candidates: Vec::new(),
        cutoff,
        best: None,
        effort: 0,
    };
    for depth in 0..diagram.stage_count() {
        beam.extend(depth);
        beam.keep_best(&diagram.layers[depth]);
    }
    let choices = beam.best.map(|(last, length)| {
        let labels = std::iter::successors(Some(last), |it| Some(beam.labels[it.parent as usize]));
        let mut start: Vec<_> = labels.take(length).map(|label| label.edge.choice.into()).collect();
        start.reverse();
        completions.path(diagram, start, last.edge.target)
    });
    (choices, beam.effort as u64)
}

impl Beam<'_> {
    /// Makes a candidate of each way on from the present layer that may beat the cutoff.
    fn extend(&mut self, depth: usize) {
        let BeamSettings { diagram, completions, costs, multipliers, least_gain, .. } =
            self.settings;
        let layer = &diagram.layers[depth];
        let count = multipliers.len();
        // The fewer stages are left, the harder a violation is to mend.
        let urgency = diagram.layers.len() as f32 / (diagram.layers.len() - depth) as f32;
        let stress = self.settings.stress * urgency.sqrt();
        self.candidates.clear();
        for (parent, label) in self.labels.iter().enumerate().skip(self.first) {
            let used = &self.used[(parent - self.first) * count..][..count];
            for &edge in layer.edges_of(label.edge.target.into()) {
                let (choice, target) = layer.resolve(edge);
                let relaxed_cost = label.relaxed_cost + completions.relaxed_costs[choice];
                let bound =
                    relaxed_cost + completions.relaxed_totals[target] - completions.allowance;
                self.effort += 1;
                if bound >= self.cutoff {
                    continue;
                }
                self.effort += 8 + count;
                let weights = diagram.uses_of(choice);
                let later = completions.uses_of(target);
                let mut is_over = false;
                let mut violation = 0.0;
                let mut waste = 0.0;
                for (place, resource) in diagram.resources[..count].iter().enumerate() {
                    let so_far = used[place] + weights[place];
                    let sum = so_far + later[place];
                    let kept = sum.max(resource.least).min(resource.most);
                    is_over |= so_far > resource.most;
                    violation += (sum - kept).abs() / resource.mean_weight;
                    waste +=
                        multipliers[place] * (resource.binding_bound(multipliers[place]) - kept);
                }
                let cost = label.cost + costs[choice];
                let score = bound + stress * violation + WASTE_SHARE * waste;
                let candidate = Label { parent: parent as u32, edge, cost, relaxed_cost, score };
                let total = cost + completions.true_totals[target];
                if violation == 0.0 && total < self.cutoff {
                    self.cutoff = total - least_gain;
                    self.best = Some((candidate, depth + 1));
                }
                if !is_over {
                    self.candidates.push(candidate);
                }
            }
        }
    }

    /// Makes the best candidates the next layer's labels. Of those with one node and the same uses,
    /// only the cheapest matters.
    fn keep_best(&mut self, layer: &Layer) {
        let BeamSettings { diagram, width, .. } = self.settings;
        let count = diagram.resources.len();
        let by_score = |one: &Label, other: &Label| one.score.total_cmp(&other.score);
        if self.candidates.len() > 2 * width {
            self.candidates.select_nth_unstable_by(2 * width, by_score);
            self.candidates.truncate(2 * width);
        }
        self.candidates.sort_unstable_by(by_score);
        let mut next_used = Vec::with_capacity((width + 1) * count);
        let next_first = self.labels.len();
        for candidate in &self.candidates {
            let kept = &self.labels[next_first..];
            if kept.len() == width {
                break;
            }
            let used = &self.used[(candidate.parent as usize - self.first) * count..];
            let weights = diagram.uses_of(layer.resolve(candidate.edge).0);
            next_used.extend(used.iter().zip(weights).map(|(used, weight)| used + weight));
            let (earlier, own) = next_used.split_at(kept.len() * count);
            let is_same = |(place, label): (usize, &Label)| {
                label.edge.target == candidate.edge.target
                    && earlier[place * count..][..count] == *own
            };
            self.effort += 20 + kept.len() / 2;
            if kept.iter().enumerate().any(is_same) {
                next_used.truncate(kept.len() * count);
            } else {
                self.labels.push(*candidate);
            }
        }
        self.used = next_used;
        self.first = next_first;
    }
}
