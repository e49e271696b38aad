//! Price-directed decomposition, for problems that fall into blocks once their soft rules are set aside.
//! In a roster, a block is one nurse's schedule.
//!
//! As in column generation, one block at a time is solved at the duals of the rules that link them. But
//! there is no master LP. The duals come from an augmented Lagrangian, as in ADMM, so that each sweep
//! over the blocks leaves a whole solution. Its quadratic term starts weak, which lets the duals settle,
//! and grows until each block answers the true costs of the others. Then a longer cycle begins.

mod beam;
mod block;
mod completions;
mod diagram;
mod pricing;

use super::model::{Model, NONE};
use super::row::SumCost;
use crate::problem::OptionId;
use block::{Block, find_blocks};
use completions::Completions;
use diagram::BlockDiagram;
use pricing::Pricer;
use std::sync::Arc;

/// The stiffness of the quadratic term rises from this share of a typical cost to this share of the
/// highest penalty. It stays low for most of a cycle.
const FIRST_STIFFNESS: f64 = 0.15;
const LAST_STIFFNESS: f64 = 0.5;

/// After a sweep, each dual moves this part of the way to its row's slope. The slope is taken at no more
/// than so many times the first stiffness, or else the end of a cycle would spoil the duals for the next.
const DUAL_RATE: f64 = 0.25;
const MOST_DUAL_STIFFNESS: f64 = 3.0;

/// The sweeps of the first cycle. Each is twice as long as the one before, up to a limit.
const FIRST_CYCLE: u32 = 12;
const LONGEST_CYCLE: u32 = 768;

/// Noise of up to this share of the first stiffness breaks ties between choices.
const NOISE: f64 = 0.1;

/// A row whose sum has a cost. Most such rows tie blocks together.
#[derive(Clone, Copy, Default)]
struct LinkingRow {
    /// The sums that cost least, and the mean price of a unit below and above them.
    free: [f64; 2],
    prices: [f64; 2],
    mean_weight: f64,
    dual: f64,
    sum: u32,
}

impl LinkingRow {
    /// `reach` is the greatest sum. The cost is convex, so its least is found by bisection.
    fn new(cost: &SumCost, reach: u32, mean_weight: f64) -> Self {
        let first_where = |holds: fn(i128) -> bool| {
            let (mut low, mut high) = (0, reach);
            while low < high {
                let middle = low.midpoint(high);
                if holds(cost.cost(middle + 1) - cost.cost(middle)) {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            low
        };
        let low = first_where(|slope| slope >= 0);
        let high = first_where(|slope| slope > 0);
        let price = |near: u32, far: u32| {
            (cost.cost(far) - cost.cost(near)).max(0) as f64 / f64::from(near.abs_diff(far).max(1))
        };
        Self {
            free: [low.into(), high.into()],
            prices: [price(low, 0), price(high, reach)],
            mean_weight,
            ..Self::default()
        }
    }

    /// The slope of the augmented cost at this sum. It is the true slope if `stiffness` is huge.
    #[inline]
    fn slope(&self, sum: f64, stiffness: f64) -> f64 {
        let pull = |bound: f64| {
            self.dual + stiffness * (sum - bound) / (self.mean_weight * self.mean_weight)
        };
        pull(self.free[0]).clamp(-self.prices[0], 0.0)
            + pull(self.free[1]).clamp(0.0, self.prices[1])
    }
}

struct BlockState {
    block: Block,
    pricer: Option<Pricer>,
    /// The choice at each stage, once it has a solution.
    choices: Option<Vec<u32>>,
}

/// Why the search cannot go on.
pub(crate) struct Unsuitable;

pub(crate) struct BlockSearch {
    model: Arc<Model>,
    blocks: Vec<BlockState>,
    /// By row of the model. Only those with a cost are `Some`.
    links: Vec<Option<LinkingRow>>,
    /// The blocks that this sweep has yet to visit.
    waiting: Vec<usize>,
    unsolved: usize,
    sweep: u32,
    cycle_length: u32,
    /// The stiffness of the quadratic term at the start and at the end of a cycle.
    stiffness_range: [f64; 2],
    /// The cost of the blocks' choices and of the linking rows, and the least that it has been.
    cost: i128,
    least_cost: i128,
    found: Option<Vec<u32>>,
    bytes_left: usize,
    random: fastrand::Rng,
    completions: Completions,
    pub effort: u64,
}

/// A typical cost is the geometric mean of the costs and penalties that are not 0.
fn stiffness_range(model: &Model, links: &[Option<LinkingRow>]) -> [f64; 2] {
    let penalties =
        links.iter().flatten().flat_map(|it| it.prices.map(|price| price * it.mean_weight));
    let costs = model.costs.iter().map(|cost| cost.abs() as f64);
    let logs: Vec<_> = penalties.clone().chain(costs).filter(|&it| it > 0.0).map(f64::ln).collect();
    let typical_cost = (logs.iter().sum::<f64>() / logs.len().max(1) as f64).exp();
    [FIRST_STIFFNESS * typical_cost, LAST_STIFFNESS * penalties.fold(typical_cost, f64::max)]
}

impl BlockSearch {
    /// The effort of [`Self::new`], in passes over the problem.
    pub const PASSES: u64 = 20;

    /// `None` unless the model has at least two blocks, of at least `least_stages` on average.
    pub fn new(model: &Arc<Model>, least_stages: usize, bytes: usize, seed: u64) -> Option<Self> {
        let reach = |row| model.members.edges(row).map(|(_, weight)| weight).sum();
        let breach = |row: u32, sum| model.constraints[row as usize].distance(sum) as u32;
        let link = |row: u32| {
            let cost = model.sum_costs[row as usize].as_deref()?;
            let mean_weight = model.mean_weights[row as usize].max(1.0).into();
            let most = reach(row) - breach(row, reach(row));
            Some(LinkingRow::new(cost, most, mean_weight))
        };
        let links: Vec<_> = (0..model.constraints.len() as u32).map(link).collect();
        let is_soft = |row| {
            links[row as usize].is_some() && breach(row, 0) == 0 && breach(row, reach(row)) == 0
        };
        let is_soft: Vec<_> = (0..links.len() as u32).map(is_soft).collect();
        let blocks = find_blocks(model, |row| is_soft[row as usize])?;
        let stages: usize = blocks.iter().map(|block| block.stages.len()).sum();
        if blocks.len() < 2 || stages < least_stages * blocks.len() || !is_soft.contains(&true) {
            return None;
        }
        let stiffness_range = stiffness_range(model, &links);
        let empty_costs = model.sum_costs.iter().flatten().map(|cost| cost.cost(0));
        Some(Self {
            model: Arc::clone(model),
            unsolved: blocks.len(),
            waiting: (0..blocks.len()).collect(),
            blocks: blocks
                .into_iter()
                .map(|block| BlockState { block, pricer: None, choices: None })
                .collect(),
            links,
            sweep: 0,
            cycle_length: FIRST_CYCLE,
            stiffness_range,
            cost: empty_costs.sum(),
            least_cost: i128::MAX,
            found: None,
            bytes_left: bytes,
            random: fastrand::Rng::with_seed(seed),
            completions: Completions::default(),
            effort: 0,
        })
    }

    /// The cheapest solution that it has found since it was last asked.
    pub fn take_solution(&mut self) -> Option<Vec<OptionId>> {
        let variables = self.found.take()?;
        self.effort += self.model.solution_effort(variables.len());
        Some(self.model.solution(&variables))
    }

    fn stiffness(&self) -> f64 {
        let [first, last] = self.stiffness_range;
        let progress = f64::from(self.sweep) / f64::from(self.cycle_length - 1);
        first * (last / first).powf(progress * progress)
    }

    /// Solves the next block.
    pub fn step(&mut self) -> Result<(), Unsuitable> {
        let Some(place) = self.waiting.pop() else {
            self.end_sweep();
            return Ok(());
        };
        if self.blocks[place].pricer.is_none() {
            let (diagram, effort) =
                BlockDiagram::compile(&self.model, &mut self.blocks[place].block);
            self.effort += effort;
            let diagram = diagram.ok_or(Unsuitable)?;
            self.bytes_left = self.bytes_left.checked_sub(diagram.bytes()).ok_or(Unsuitable)?;
            self.blocks[place].pricer = Some(Pricer::new(diagram));
        }
        self.count_choices(place, false);
        let costs = self.costs_of_choices(place);
        let BlockState { pricer, choices, .. } = &mut self.blocks[place];
        let pricer = pricer.as_mut().expect("it has been compiled");
        let was_unsolved = choices.is_none();
        self.effort += pricer.improve(&costs, choices, &mut self.completions).ok_or(Unsuitable)?;
        if choices.is_none() {
            self.waiting.push(place);
            return Ok(());
        }
        self.unsolved -= usize::from(was_unsolved);
        self.count_choices(place, true);
        if self.unsolved == 0 && self.cost < self.least_cost {
            self.least_cost = self.cost;
            let variables: Vec<_> = self.blocks.iter().flat_map(BlockState::variables).collect();
            self.effort += variables.len() as u64;
            self.found = Some(variables);
        }
        Ok(())
    }

    /// Adds a block's choices to the sums and the cost, or takes them away.
    fn count_choices(&mut self, place: usize, adds: bool) {
        for variable in self.blocks[place].variables() {
            let own = self.model.costs[variable as usize];
            self.cost += if adds { own } else { -own };
            for (row, weight) in self.model.rows_of.edges(variable) {
                self.effort += 1;
                if let (Some(link), Some(cost)) =
                    (&mut self.links[row as usize], &self.model.sum_costs[row as usize])
                {
                    let old = link.sum;
                    link.sum = if adds { old + weight } else { old - weight };
                    self.cost += cost.cost(link.sum) - cost.cost(old);
                }
            }
        }
    }

    /// What each choice of a block would add to the augmented cost, with noise.
    fn costs_of_choices(&mut self, place: usize) -> Vec<f32> {
        let stiffness = self.stiffness();
        let noise = NOISE * self.stiffness_range[0];
        let Self { model, links, random, blocks, effort, .. } = self;
        let cost = |&variable: &u32| {
            if variable == NONE {
                return 0.0;
            }
            let mut cost = model.costs[variable as usize] as f64 + noise * random.f64();
            for (row, weight) in model.rows_of.edges(variable) {
                if let Some(link) = &links[row as usize] {
                    let weight = f64::from(weight);
                    cost += weight * link.slope(f64::from(link.sum) + weight / 2.0, stiffness);
                }
            }
            *effort += 5 + model.rows_of.of(variable).len() as u64 / 2;
            cost as f32
        };
        blocks[place].block.stages.iter().flatten().map(cost).collect()
    }

    fn end_sweep(&mut self) {
        let stiffness = self.stiffness().min(MOST_DUAL_STIFFNESS * self.stiffness_range[0]);
        for link in self.links.iter_mut().flatten() {
            link.dual += DUAL_RATE * (link.slope(link.sum.into(), stiffness) - link.dual);
        }
        self.effort += self.links.len() as u64;
        self.sweep += 1;
        if self.sweep == self.cycle_length {
            self.sweep = 0;
            self.cycle_length = (2 * self.cycle_length).min(LONGEST_CYCLE);
        }
        self.waiting.extend(0..self.blocks.len());
        self.random.shuffle(&mut self.waiting);
    }
}

impl BlockState {
    /// The variables that it has chosen.
    fn variables(&self) -> impl Iterator<Item = u32> {
        let choices = self.block.stages.iter().zip(self.choices.iter().flatten());
        choices.map(|(stage, &choice)| stage[choice as usize]).filter(|&variable| variable != NONE)
    }
}
