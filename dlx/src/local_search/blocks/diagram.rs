//! A block's short rows as a decision diagram, with a layer for each stage. Each path through it is a
//! set of choices that keeps those rows. Long rows would multiply its states, so they stay outside it,
//! as *resources*.

use super::block::Block;
use crate::local_search::model::Model;
use crate::local_search::row::Constraint;
use hashbrown::HashMap;

const MOST_STATES: usize = 4000;
const MOST_RESOURCES: usize = 64;

/// A row that spans more stages than this, or over half of all, is a resource.
const LONGEST_SPAN: usize = 16;

/// The effort of finding a stage's order and rows, for each entry.
const ENTRY_EFFORT: u64 = 40;

const DEAD: u16 = u16::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// Its choice among those of its stage, and its node in the next layer.
    pub choice: u16,
    pub target: u16,
}

#[derive(Default)]
pub(super) struct Layer {
    /// The edges of node `n` are from `starts[n]` to `starts[n + 1]`.
    starts: Vec<u32>,
    edges: Vec<Edge>,
    /// The numbers, in the whole block, of its first node and of its stage's first choice.
    pub first_node: usize,
    pub first_choice: usize,
}

impl Layer {
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// The numbers, in the whole block, of an edge's choice and of its target.
    #[inline]
    pub fn resolve(&self, edge: Edge) -> (usize, usize) {
        let next_first_node = self.first_node + self.nodes();
        (self.first_choice + usize::from(edge.choice), next_first_node + usize::from(edge.target))
    }

    #[inline]
    pub fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

pub(super) struct Resource {
    pub least: f32,
    pub most: f32,
    pub mean_weight: f32,
}

impl Resource {
    /// How far a sum is above its bounds, or below them.
    pub fn excess(&self, sum: f32) -> f32 {
        sum - sum.max(self.least).min(self.most)
    }

    /// The bound that a multiplier of this sign stands for.
    #[inline]
    pub fn binding_bound(&self, multiplier: f32) -> f32 {
        if multiplier > 0.0 { self.most } else { self.least }
    }
}

pub(super) struct BlockDiagram {
    /// The first has one node. The last has one too, and no stage.
    pub layers: Vec<Layer>,
    pub resources: Vec<Resource>,
    /// For each choice in turn, its weight in each resource.
    uses: Vec<f32>,
    pub edge_count: usize,
}

/// A hard row, as the compilation sees it.
#[derive(Clone, Default)]
struct RowExtent {
    least: u32,
    most: u32,
    first_stage: Option<usize>,
    last_stage: usize,
    /// The most that the stages still to come can add to it.
    reach: u32,
    /// Its place among the resources, or else in a state.
    resource: Option<usize>,
    slot: Option<usize>,
}

/// What a stage asks of each slot of a state, once its choice has been added.
#[derive(Clone, Copy)]
struct SlotRule {
    viable: [u8; 2],
    /// With these sums the row can no longer be broken, so they all become `settled`.
    safe: [u8; 2],
    settled: u8,
}

impl SlotRule {
    const UNUSED: Self = Self { viable: [0, 0], safe: [0, 0], settled: 0 };

    fn of(row: &RowExtent) -> Self {
        let byte = |sum: u32| sum.min(u8::MAX.into()) as u8;
        let safe =
            row.most.checked_sub(row.reach).map_or([1, 0], |most| [row.least, most].map(byte));
        let settled = if row.reach == 0 { 0 } else { byte(row.least) };
        Self { viable: [row.least.saturating_sub(row.reach), row.most].map(byte), safe, settled }
    }
}

/// For each stage, for each of its choices, its rows and weights.
type Entries = Vec<Vec<Vec<(usize, u32)>>>;

/// The most that a stage can add to each of its rows.
fn reaches(stage: &[Vec<(usize, u32)>]) -> Vec<(usize, u32)> {
    let mut all = stage.concat();
    all.sort_unstable_by_key(|&(row, weight)| (row, std::cmp::Reverse(weight)));
    all.dedup_by_key(|&mut (row, _)| row);
    all
}

impl BlockDiagram {
    /// Orders the block's stages, and gives its diagram and the effort. There is no diagram if it would
    /// be too wide, or has no path.
    pub fn compile(model: &Model, block: &mut Block) -> (Option<Self>, u64) {
        block.put_in_order(model);
        let entries_of =
            |stage: &Vec<u32>| stage.iter().map(|&it| block.entries(model, it).collect()).collect();
        let entries: Entries = block.stages.iter().map(entries_of).collect();
        let mut effort =
            ENTRY_EFFORT * entries.iter().flatten().map(Vec::len).sum::<usize>() as u64;
        let mut rows = vec![RowExtent::default(); block.rows.len()];
        for (place, stage) in entries.iter().enumerate() {
            for (row, weight) in reaches(stage) {
                rows[row].first_stage.get_or_insert(place);
                rows[row].last_stage = place;
                rows[row].reach += weight;
            }
        }
        let mut resources = Vec::new();
        for (row, &number) in rows.iter_mut().zip(&block.rows) {
            if let Constraint::Bounds { least, most } = model.constraints[number as usize] {
                row.least = least;
                row.most = most.min(row.reach);
            }
            let span = row.last_stage - row.first_stage.unwrap_or(0);
            if span > LONGEST_SPAN.min(entries.len() / 2) || row.reach > u8::MAX.into() {
                row.resource = Some(resources.len());
                let mean_weight = model.mean_weights[number as usize].max(1.0);
                resources.push(Resource {
                    least: row.least as f32,
                    most: row.most as f32,
                    mean_weight,
                });
            }
        }
        // Sums of resources are kept as `f32`, which is exact only up to 2²⁴.
        let is_exact = rows.iter().all(|row| row.reach < 1 << f32::MANTISSA_DIGITS);
        if !is_exact
            || resources.len() > MOST_RESOURCES
            || entries.iter().any(|stage| stage.len() > MOST_STATES)
        {
            return (None, effort);
        }
        let mut uses = Vec::new();
        for choice in entries.iter().flatten() {
            let first = uses.len();
            uses.resize(first + resources.len(), 0.0);
            for &(row, weight) in choice {
                rows[row].resource.inspect(|place| uses[first + place] = weight as f32);
            }
        }
        let layers =
            expand(&entries, &mut rows, &mut effort).and_then(|tables| reduce(&entries, tables));
        let diagram = layers.map(|layers| {
            let edge_count = layers.iter().map(|layer| layer.edges.len()).sum();
            Self { layers, resources, uses, edge_count }
        });
        (diagram, effort)
    }

    #[inline]
    pub fn uses_of(&self, choice: usize) -> &[f32] {
        &self.uses[choice * self.resources.len()..][..self.resources.len()]
    }

    pub fn stage_count(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn node_count(&self) -> usize {
        self.layers[self.layers.len() - 1].first_node + 1
    }

    pub fn bytes(&self) -> usize {
        4 * (self.edge_count + self.node_count() + self.uses.len())
    }
}

/// For each stage, the successor of each state under each choice. A state has a byte for the sum of
/// each row that has begun and not ended.
fn expand(entries: &Entries, rows: &mut [RowExtent], effort: &mut u64) -> Option<Vec<Vec<u16>>> {
    let mut states = vec![Vec::new()];
    let mut rules = Vec::new();
    let mut free_slots = Vec::new();
    let mut successors = Vec::new();
    for stage in entries {
        let mut touched = reaches(stage);
        touched.retain(|&(row, _)| rows[row].resource.is_none());
        for &(row, weight) in &touched {
            let row = &mut rows[row];
            row.reach -= weight;
            let slot = *row.slot.get_or_insert_with(|| free_slots.pop().unwrap_or(rules.len()));
            rules.resize(rules.len().max(slot + 1), SlotRule::UNUSED);
            rules[slot] = SlotRule::of(row);
        }
        let additions = stage.iter().map(|choice| {
            let mut addition = vec![0; rules.len()];
            choice.iter().for_each(|&(row, weight)| {
                _ = rows[row].slot.inspect(|&slot| addition[slot] = weight as u8)
            });
            addition
        });
        let additions: Vec<_> = additions.collect();
        let (next_states, table) = successors_of(states, &additions, &rules)?;
        *effort += (table.len() * (10 + rules.len() / 8)) as u64;
        states = next_states;
        successors.push(table);
        for slot in touched
            .iter()
            .filter(|&&(row, _)| rows[row].reach == 0)
            .filter_map(|&(row, _)| rows[row].slot)
        {
            rules[slot] = SlotRule::UNUSED;
            free_slots.push(slot);
        }
    }
    Some(successors)
}

/// The next layer's states, and the number of each successor. Its loops are written to vectorise.
fn successors_of(
    states: Vec<Vec<u8>>,
    additions: &[Vec<u8>],
    rules: &[SlotRule],
) -> Option<(Vec<Vec<u8>>, Vec<u16>)> {
    let column = |field: fn(&SlotRule) -> u8| Vec::from_iter(rules.iter().map(field));
    let (least, most) = (column(|it| it.viable[0]), column(|it| it.viable[1]));
    let (low, high) = (column(|it| it.safe[0]), column(|it| it.safe[1]));
    let settled = column(|it| it.settled);
    let mut numbers = HashMap::<Vec<u8>, u16>::new();
    let mut next_states = Vec::new();
    let mut table = Vec::with_capacity(states.len() * additions.len());
    let mut next = vec![0; rules.len()];
    for mut state in states {
        state.resize(rules.len(), 0);
        for addition in additions {
            let mut is_dead = false;
            for slot in 0..next.len() {
                let sum = state[slot] + addition[slot];
                is_dead |= (sum < least[slot]) | (sum > most[slot]);
                next[slot] =
                    if (sum >= low[slot]) & (sum <= high[slot]) { settled[slot] } else { sum };
            }
            table.push(match is_dead {
                true => DEAD,
                false => *numbers.entry_ref(&next[..]).or_insert_with(|| {
                    next_states.push(next.clone());
                    next_states.len() as u16 - 1
                }),
            });
            if next_states.len() > MOST_STATES {
                return None;
            }
        }
    }
    Some((next_states, table))
}

/// From the last layer back, drops the states with no way on, and merges those with the same ways on.
fn reduce(entries: &Entries, successors: Vec<Vec<u16>>) -> Option<Vec<Layer>> {
    let mut layers = vec![Layer { starts: vec![0, 0], ..Layer::default() }];
    // For each state of the layer below, its node.
    let mut nodes = vec![0];
    for (stage, mut table) in entries.iter().zip(successors).rev() {
        table
            .iter_mut()
            .filter(|state| **state != DEAD)
            .for_each(|state| *state = nodes[usize::from(*state)]);
        let mut layer = Layer { starts: vec![0], ..Layer::default() };
        let mut known = HashMap::new();
        nodes.clear();
        for targets in table.chunks(stage.len()) {
            let edges = (0..).zip(targets).filter(|(_, target)| **target != DEAD);
            nodes.push(*known.entry(targets).or_insert_with(|| {
                if edges.clone().next().is_none() {
                    return DEAD;
                }
                layer.edges.extend(edges.map(|(choice, &target)| Edge { choice, target }));
                layer.starts.push(layer.edges.len() as u32);
                layer.nodes() as u16 - 1
            }));
        }
        layers.push(layer);
    }
    layers.reverse();
    for place in 1..layers.len() {
        layers[place].first_node = layers[place - 1].first_node + layers[place - 1].nodes();
        layers[place].first_choice = layers[place - 1].first_choice + entries[place - 1].len();
    }
    (layers[0].nodes() == 1).then_some(layers)
}
