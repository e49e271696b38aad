//! Each node's cheapest way to the end of a block's diagram, with the resources relaxed by multipliers.

use super::diagram::{BlockDiagram, Edge};

/// All blocks use the same one in turn, to spare allocations.
#[derive(Default)]
pub(super) struct Completions {
    /// By choice: its cost with the resources at their multipliers.
    pub relaxed_costs: Vec<f32>,
    /// By node: the first edge of its completion, and that completion's relaxed and true cost.
    first_edges: Vec<Edge>,
    pub relaxed_totals: Vec<f32>,
    pub true_totals: Vec<f32>,
    /// For each node in turn, what its completion uses of each resource.
    uses: Vec<f32>,
    resources: usize,
    /// The most by which the relaxed cost of a path that keeps the resources exceeds its true cost.
    pub allowance: f32,
}

impl Completions {
    #[inline]
    pub fn uses_of(&self, node: usize) -> &[f32] {
        &self.uses[node * self.resources..][..self.resources]
    }

    /// A cost that no path which keeps the resources is below.
    pub fn lower_bound(&self) -> f32 {
        self.relaxed_totals[0] - self.allowance
    }

    /// One pass from the last layer back. It returns the effort.
    pub fn compute(&mut self, diagram: &BlockDiagram, costs: &[f32], multipliers: &[f32]) -> u64 {
        let count = multipliers.len();
        let nodes = diagram.node_count();
        let paid = |uses: &[f32]| {
            uses.iter().zip(multipliers).map(|(weight, it)| weight * it).sum::<f32>()
        };
        let bounds = diagram.resources.iter().zip(multipliers);
        self.allowance = bounds.map(|(resource, &it)| it * resource.binding_bound(it)).sum();
        self.resources = count;
        self.relaxed_costs.clear();
        self.relaxed_costs.extend((0..costs.len()).map(|it| costs[it] + paid(diagram.uses_of(it))));
        self.first_edges.resize(nodes, Edge::default());
        self.relaxed_totals.resize(nodes, 0.0);
        self.true_totals.resize(nodes, 0.0);
        self.uses.resize(nodes * count, 0.0);
        self.relaxed_totals[nodes - 1] = 0.0;
        self.true_totals[nodes - 1] = 0.0;
        self.uses[(nodes - 1) * count..].fill(0.0);
        for depth in (0..diagram.stage_count()).rev() {
            let layer = &diagram.layers[depth];
            for place in 0..layer.nodes() {
                let edges = layer.edges_of(place);
                let mut best = (f32::INFINITY, edges[0]);
                for &edge in edges {
                    let (choice, target) = layer.resolve(edge);
                    let total = self.relaxed_costs[choice] + self.relaxed_totals[target];
                    best = if total < best.0 { (total, edge) } else { best };
                }
                let (total, edge) = best;
                let (choice, target) = layer.resolve(edge);
                let node = layer.first_node + place;
                self.first_edges[node] = edge;
                self.relaxed_totals[node] = total;
                self.true_totals[node] = costs[choice] + self.true_totals[target];
                let (own, later) = self.uses[node * count..].split_at_mut((target - node) * count);
                for ((own, later), weight) in own.iter_mut().zip(later).zip(diagram.uses_of(choice))
                {
                    *own = *later + weight;
                }
            }
        }
        (diagram.edge_count / 2 + (nodes + costs.len()) * (4 + count / 4)) as u64
    }

    /// These first choices, which lead to `node` of the next layer, and then that node's completion.
    pub fn path(&self, diagram: &BlockDiagram, mut choices: Vec<u32>, mut node: u16) -> Vec<u32> {
        for layer in &diagram.layers[choices.len()..diagram.stage_count()] {
            let edge = self.first_edges[layer.first_node + usize::from(node)];
            choices.push(edge.choice.into());
            node = edge.target;
        }
        choices
    }
}
