//! The subproblem of large neighbourhood search (LNS; Shaw, 1998): what is left when most of a
//! solution is kept.
//!
//! Ours is not the whole problem with variables fixed. It is written as a new, small cover problem,
//! so the effort of solving it does not depend on the size of the whole.

use super::model::{Model, NONE};
use super::row::{Constraint, SumCost};
use super::sparse_set::SparseSet;
use crate::problem::{
    ColourId, Entry, ItemId, ItemKind, Matrix, OptionId, Penalties, SoftRule, shift,
};
use hashbrown::HashMap;
use std::sync::Arc;

/// The solution that LNS is improving, as the model's variables.
pub(crate) struct Incumbent {
    pub(super) model: Arc<Model>,
    pub(super) chosen: SparseSet,
    /// The chosen variable of each group.
    pub(super) values: Vec<u32>,
    pub(super) sums: Vec<u32>,
    /// Scratch space: a neighbourhood's variables and rows, and the most that those variables can
    /// give each row.
    candidates: SparseSet,
    rows: SparseSet,
    uses: Vec<u32>,
    pub effort: u64,
}

/// The freed part of a solution, as a cover problem of its own. Its first options are the
/// *candidates*: the freed variables and those that could replace them.
pub(crate) struct Neighbourhood {
    pub matrix: Arc<Matrix>,
    /// The cost of the incumbent in this problem, which is the cost to beat.
    pub cost: u64,
    freed: Vec<u32>,
    candidates: Vec<u32>,
}

impl Incumbent {
    pub fn new(model: &Arc<Model>, solution: &[OptionId]) -> Self {
        let variables = model.variable_count();
        let rows = model.constraints.len();
        let mut incumbent = Self {
            model: Arc::clone(model),
            chosen: SparseSet::new(variables),
            values: vec![NONE; model.groups.len()],
            sums: vec![0; rows],
            candidates: SparseSet::new(variables),
            rows: SparseSet::new(rows),
            uses: vec![0; rows],
            effort: model.solution_effort(solution.len()) / 8,
        };
        model.variables(solution).for_each(|variable| incumbent.set(variable, true));
        incumbent
    }

    pub fn solution(&mut self) -> Vec<OptionId> {
        self.effort += self.model.solution_effort(self.chosen.members().len());
        self.model.solution(self.chosen.members())
    }

    pub fn size(&self) -> usize {
        self.chosen.members().len()
    }

    fn set(&mut self, variable: u32, is_chosen: bool) {
        self.chosen.set(variable, is_chosen);
        for (row, weight) in self.model.rows_of.edges(variable) {
            let sum = &mut self.sums[row as usize];
            *sum = if is_chosen { *sum + weight } else { *sum - weight };
        }
        if let Some(value) = self.values.get_mut(self.model.group_of[variable as usize] as usize) {
            *value = variable;
        }
        self.effort += 2 * self.model.rows_of.of(variable).len() as u64;
    }

    /// Replaces the freed variables by a solution of the neighbourhood.
    pub fn accept(&mut self, neighbourhood: &Neighbourhood, solution: &[OptionId]) {
        neighbourhood.freed.iter().for_each(|&variable| self.set(variable, false));
        let chosen = solution.iter().filter_map(|it| neighbourhood.candidates.get(it.index()));
        chosen.for_each(|&variable| self.set(variable, true));
    }

    /// Whether the variable can join those that are chosen.
    fn fits(&mut self, variable: u32) -> bool {
        let mut clashes = 0;
        for (row, weight) in self.model.rows_of.edges(variable) {
            self.effort += 2;
            match (self.model.constraints[row as usize], self.sums[row as usize]) {
                (Constraint::Bounds { most, .. }, sum) if sum + weight > most => return false,
                (Constraint::Bounds { .. }, _) => {}
                (constraint, sum) => clashes += constraint.rise(sum),
            }
        }
        clashes == 0
    }

    /// The neighbourhood in which these chosen variables are free, or `None` if its costs could
    /// overflow. The incumbent is left as it was.
    pub fn free(
        &mut self,
        mut freed: Vec<u32>,
        random: &mut fastrand::Rng,
    ) -> Option<Neighbourhood> {
        let model = Arc::clone(&self.model);
        freed.iter().for_each(|&variable| self.set(variable, false));
        let groups = freed.iter().map(|&it| model.group_of[it as usize]).filter(|&it| it != NONE);
        let alternatives: Vec<_> =
            groups.flat_map(|group| model.groups.of(group)).copied().collect();
        if model.has_loose {
            self.free_followers(&model, &alternatives, &mut freed);
        }
        self.candidates.clear();
        for &variable in alternatives.iter().chain(&freed) {
            self.candidates.insert(variable);
        }
        if model.has_loose {
            self.add_loose_candidates(&model, &freed);
        }
        let mut candidates = self.candidates.members().to_vec();
        candidates.retain(|&variable| self.fits(variable));
        random.shuffle(&mut candidates);

        let (matrix, costs, rows) = self.write(&candidates);
        freed.iter().for_each(|&variable| self.set(variable, true));
        let own = freed.iter().map(|&variable| model.costs[variable as usize]).sum::<i128>();
        let fillers = rows.into_iter().map(|CostedRow { row, fixed_cost }| {
            let sum = self.sums[row as usize];
            model.sum_costs[row as usize].as_ref().map_or(0, |it| it.cost(sum)) - fixed_cost
        });
        let (matrix, offset) = shift::restate(&matrix, costs)?;
        self.effort += 30 * matrix.entries.len() as u64;
        let matrix = Arc::new(matrix).priced();
        // Give up if any total could overflow.
        matrix.costs.iter().try_fold(0u64, |sum, &cost| sum.checked_add(cost))?;
        let cost = (own + fillers.sum::<i128>() + offset).try_into().ok()?;
        Some(Neighbourhood { matrix, cost, freed, candidates })
    }

    /// Also frees the chosen variables that just reflect what the freed groups have chosen, since
    /// those groups could not change otherwise.
    fn free_followers(&mut self, model: &Model, alternatives: &[u32], freed: &mut Vec<u32>) {
        self.rows.clear();
        for &row in alternatives.iter().flat_map(|&variable| model.rows_of.of(variable)) {
            if self.rows.insert(row) {
                self.effort += model.members.of(row).len() as u64;
                for &member in model.members.of(row) {
                    if model.follows[member as usize] && self.chosen.contains(member) {
                        self.set(member, false);
                        freed.push(member);
                    }
                }
            }
        }
    }

    /// Adds the loose variables that can fill a row which the freed ones have left short, or can
    /// lower the cost there.
    fn add_loose_candidates(&mut self, model: &Model, freed: &[u32]) {
        self.rows.clear();
        for &row in freed.iter().flat_map(|&variable| model.rows_of.of(variable)) {
            if self.rows.insert(row) {
                let is_short = model.constraints[row as usize].rise(self.sums[row as usize]) < 0;
                for &member in model.members.of(row) {
                    let is_loose = model.group_of[member as usize] == NONE;
                    if is_loose
                        && !self.chosen.contains(member)
                        && (is_short || model.may_gain[member as usize])
                    {
                        self.candidates.insert(member);
                    }
                }
                self.effort += 2 * model.members.of(row).len() as u64;
            }
        }
    }

    /// Writes the candidates' cover problem, without the rows that they cannot break. Also returns
    /// its signed costs, and the rows whose sums have a cost.
    fn write(&mut self, candidates: &[u32]) -> (Matrix, Vec<i128>, Vec<CostedRow>) {
        let model = Arc::clone(&self.model);
        let mut matrix = Matrix::default();
        let mut items = HashMap::new();
        let mut group_items = HashMap::new();
        let mut costed = Vec::new();
        let mut fillers = Vec::new();
        let mut slopes = HashMap::new();
        self.rows.clear();
        for (row, weight) in candidates.iter().flat_map(|&variable| model.rows_of.edges(variable)) {
            if self.rows.insert(row) {
                self.uses[row as usize] = 0;
            }
            self.uses[row as usize] += weight;
        }
        let add_item = |kinds: &mut Vec<ItemKind>, kind| {
            kinds.push(kind);
            ItemId(kinds.len() as u32 - 1)
        };
        for &row in self.rows.members() {
            let sum = self.sums[row as usize];
            let uses = self.uses[row as usize];
            let mut sum_cost = model.sum_costs[row as usize].as_deref();
            let item = ItemId(matrix.kinds.len() as u32);
            // If the tariff is linear over all sums within reach, fold it into the options' costs.
            if let Some(own @ SumCost::Tariff(..)) = sum_cost
                && let slope = own.cost(sum + 1) - own.cost(sum)
                && own.cost(sum + uses) - own.cost(sum) == slope * i128::from(uses)
            {
                costed.push(CostedRow { row, fixed_cost: own.cost(sum) });
                slopes.insert(row, slope);
                sum_cost = None;
            }
            let kind = match (model.constraints[row as usize], sum_cost) {
                (Constraint::Bounds { least, most }, Some(&SumCost::Tariff(tariff, fixed))) => {
                    let [min, max] =
                        [tariff.min, tariff.max].map(|bound| bound.saturating_sub(fixed + sum));
                    let [below, above] =
                        [0, 1].map(|side| (tariff.most[side] > 0).then_some(tariff.prices[side]));
                    matrix.soft.push(SoftRule {
                        item,
                        min,
                        max,
                        penalties: Penalties { below, above },
                    });
                    costed.push(CostedRow { row, fixed_cost: 0 });
                    ItemKind::Primary { min: least.saturating_sub(sum), max: most - sum }
                }
                (Constraint::Bounds { .. }, Some(sum_cost @ SumCost::Fillers(own))) => {
                    // Only the fillers that some solutions take and others do not become options.
                    let open = own.taken(sum + uses)..own.taken(sum);
                    let kept = sum + open.start as u32;
                    costed.push(CostedRow { row, fixed_cost: sum_cost.cost(sum + uses) });
                    fillers.extend(own.options[open].iter().map(|&(_, cost)| (item, cost)));
                    ItemKind::Primary { min: own.need.saturating_sub(kept), max: own.room - kept }
                }
                (Constraint::Bounds { least, most }, None) if sum < least || uses > most - sum => {
                    ItemKind::Primary {
                        min: least.saturating_sub(sum),
                        max: (most - sum).min(uses),
                    }
                }
                (Constraint::Pairs { .. }, _) if sum == 0 && uses > 1 => ItemKind::Secondary,
                _ => continue,
            };
            items.insert(row, Entry::plain(add_item(&mut matrix.kinds, kind)));
        }
        for &row in self.rows.members() {
            if let Constraint::Colour { item_row } = model.constraints[row as usize]
                && let Some(item) = items.get(&item_row).and_then(|entry| entry.plain_item())
            {
                items.insert(row, Entry::tinted(matrix.tints.len() as u32));
                matrix.tints.push((item, ColourId(row - item_row)));
            }
        }
        let mut costs = Vec::new();
        for &variable in candidates {
            let mut cost = model.costs[variable as usize];
            for (row, weight) in model.rows_of.edges(variable) {
                cost += slopes.get(&row).map_or(0, |slope| slope * i128::from(weight));
                let entry = items.get(&row);
                // A colour's row comes right after its item's, and its entry replaces the item's.
                if entry.is_some_and(|entry| entry.tint().is_some()) {
                    matrix.entries.pop();
                }
                entry.into_iter().for_each(|&entry| matrix.push_entry(entry, weight));
            }
            let own = &matrix.entries[matrix.starts[costs.len()] as usize..];
            let has_primary = own.iter().any(|&entry| matrix.is_primary(matrix.resolve(entry).0));
            let item = match model.group_of[variable as usize] {
                NONE if has_primary => None,
                NONE => Some(add_item(&mut matrix.kinds, ItemKind::Primary { min: 0, max: 1 })),
                group => Some(*group_items.entry(group).or_insert_with(|| {
                    add_item(&mut matrix.kinds, ItemKind::Primary { min: 1, max: 1 })
                })),
            };
            matrix.entries.extend(item.map(Entry::plain));
            matrix.starts.push(matrix.entries.len() as u32);
            costs.push(cost);
            self.effort += 12 * model.rows_of.of(variable).len() as u64;
        }
        for (item, cost) in fillers {
            matrix.entries.push(Entry::plain(item));
            matrix.starts.push(matrix.entries.len() as u32);
            costs.push(cost);
        }
        (matrix, costs, costed)
    }
}

/// A row whose sum has a cost, and the part of that cost which is the same throughout the
/// neighbourhood.
struct CostedRow {
    row: u32,
    fixed_cost: i128,
}
