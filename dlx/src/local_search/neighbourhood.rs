//! The small problem that is left when most of a solution is kept.

use super::model::{Model, NONE};
use super::row::{Price, Rule};
use super::set::Set;
use crate::problem::{
    ColourId, Entry, ItemId, ItemKind, Matrix, OptionId, Penalties, SoftRule, shift,
};
use hashbrown::HashMap;
use std::sync::Arc;

/// A solution, as the model's variables.
pub(crate) struct Incumbent {
    pub(super) model: Arc<Model>,
    pub(super) chosen: Set,
    /// The chosen variable of each group.
    pub(super) values: Vec<u32>,
    pub(super) sums: Vec<u32>,
    /// Working space: the variables and the rows of a neighbourhood, and what those can give each row.
    candidates: Set,
    rows: Set,
    uses: Vec<u32>,
    pub effort: u64,
}

/// Some variables set free, as a problem of its own. Its first options are the candidates.
pub(crate) struct Neighbourhood {
    pub matrix: Arc<Matrix>,
    /// What the incumbent's own choice costs in it.
    pub cost: u64,
    freed: Vec<u32>,
    candidates: Vec<u32>,
}

impl Incumbent {
    pub fn new(model: &Arc<Model>, solution: &[OptionId]) -> Self {
        let variables = model.variable_count();
        let rows = model.rules.len();
        let mut incumbent = Self {
            model: Arc::clone(model),
            chosen: Set::new(variables),
            values: vec![NONE; model.groups.len()],
            sums: vec![0; rows],
            candidates: Set::new(variables),
            rows: Set::new(rows),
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

    /// Takes a solution of the neighbourhood in the place of what it has freed.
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
            match (self.model.rules[row as usize], self.sums[row as usize]) {
                (Rule::Bounds { most, .. }, sum) if sum + weight > most => return false,
                (Rule::Bounds { .. }, _) => {}
                (rule, sum) => clashes += rule.rise(sum),
            }
        }
        clashes == 0
    }

    /// The neighbourhood in which these chosen variables are free, unless its costs are too large.
    pub fn free(
        &mut self,
        mut freed: Vec<u32>,
        random: &mut fastrand::Rng,
    ) -> Option<Neighbourhood> {
        let model = Arc::clone(&self.model);
        self.candidates.clear();
        self.rows.clear();
        freed.iter().for_each(|&variable| self.set(variable, false));
        // Those that only record what a group has chosen must follow it.
        let groups = freed.iter().map(|&it| model.group_of[it as usize]).filter(|&it| it != NONE);
        let values: Vec<_> = groups.flat_map(|group| model.groups.of(group)).copied().collect();
        for &row in values
            .iter()
            .flat_map(|&variable| model.rows_of.of(variable))
            .filter(|_| model.has_loose)
        {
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
        self.rows.clear();
        values
            .into_iter()
            .chain(freed.iter().copied())
            .for_each(|it| _ = self.candidates.insert(it));
        for &row in freed
            .iter()
            .flat_map(|&variable| model.rows_of.of(variable))
            .filter(|_| model.has_loose)
        {
            if self.rows.insert(row) {
                let is_short = model.rules[row as usize].rise(self.sums[row as usize]) < 0;
                let members = model.members.of(row).iter().copied();
                let loose = members
                    .filter(|&it| model.group_of[it as usize] == NONE && !self.chosen.contains(it));
                let wanted = loose.filter(|&it| is_short || model.may_gain[it as usize]);
                wanted.for_each(|variable| _ = self.candidates.insert(variable));
                self.effort += 2 * model.members.of(row).len() as u64;
            }
        }
        let mut candidates = self.candidates.members().to_vec();
        candidates.retain(|&variable| self.fits(variable));
        random.shuffle(&mut candidates);

        let (matrix, costs, rows) = self.write(&candidates);
        freed.iter().for_each(|&variable| self.set(variable, true));
        let own = freed.iter().map(|&variable| model.costs[variable as usize]).sum::<i128>();
        let fillers = rows.into_iter().map(|Filled { row, fixed_cost }| {
            model.prices[row as usize].as_ref().map_or(0, |it| it.cost(self.sums[row as usize]))
                - fixed_cost
        });
        let (matrix, offset) = shift::restate(&matrix, costs)?;
        self.effort += 30 * matrix.entries.len() as u64;
        let matrix = Arc::new(matrix).priced();
        // No total of it may overflow.
        matrix.costs.iter().try_fold(0u64, |sum, &cost| sum.checked_add(cost))?;
        let cost = (own + fillers.sum::<i128>() + offset).try_into().ok()?;
        Some(Neighbourhood { matrix, cost, freed, candidates })
    }

    /// The candidates' problem, with signed costs. It leaves out the rules that they cannot break.
    fn write(&mut self, candidates: &[u32]) -> (Matrix, Vec<i128>, Vec<Filled>) {
        let model = Arc::clone(&self.model);
        let mut matrix = Matrix::default();
        let mut items = HashMap::new();
        let mut group_items = HashMap::new();
        let mut filled = Vec::new();
        let mut fillers = Vec::new();
        let mut slopes = HashMap::new();
        self.rows.clear();
        for (row, weight) in candidates.iter().flat_map(|&variable| model.rows_of.edges(variable)) {
            self.uses[row as usize] =
                weight + if self.rows.insert(row) { 0 } else { self.uses[row as usize] };
        }
        let add_item = |kinds: &mut Vec<ItemKind>, kind| {
            kinds.push(kind);
            ItemId(kinds.len() as u32 - 1)
        };
        for &row in self.rows.members() {
            let sum = self.sums[row as usize];
            let uses = self.uses[row as usize];
            let mut price = model.prices[row as usize].as_deref();
            let item = ItemId(matrix.kinds.len() as u32);
            // A tariff whose price is the same for every unit in reach is just a part of the costs.
            if let Some(own @ Price::Tariff(..)) = price
                && let slope = own.cost(sum + 1) - own.cost(sum)
                && own.cost(sum + uses) - own.cost(sum) == slope * i128::from(uses)
            {
                filled.push(Filled { row, fixed_cost: own.cost(sum) });
                slopes.insert(row, slope);
                price = None;
            }
            let kind = match (model.rules[row as usize], price) {
                (Rule::Bounds { least, most }, Some(&Price::Tariff(tariff, fixed))) => {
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
                    filled.push(Filled { row, fixed_cost: 0 });
                    ItemKind::Primary { min: least.saturating_sub(sum), max: most - sum }
                }
                (Rule::Bounds { .. }, Some(price @ Price::Fillers(own))) => {
                    // The fillers that every choice would take are kept, and those that none would are left out.
                    let open = own.taken(sum + uses)..own.taken(sum);
                    let kept = sum + open.start as u32;
                    filled.push(Filled { row, fixed_cost: price.cost(sum + uses) });
                    fillers.extend(own.options[open].iter().map(|&(_, cost)| (item, cost)));
                    ItemKind::Primary { min: own.need.saturating_sub(kept), max: own.room - kept }
                }
                (Rule::Bounds { least, most }, None) if sum < least || uses > most - sum => {
                    ItemKind::Primary {
                        min: least.saturating_sub(sum),
                        max: (most - sum).min(uses),
                    }
                }
                (Rule::Pairs { .. }, _) if sum == 0 && uses > 1 => ItemKind::Secondary,
                _ => continue,
            };
            items.insert(row, Entry::plain(add_item(&mut matrix.kinds, kind)));
        }
        for &row in self.rows.members() {
            if let Rule::Colour { item_row } = model.rules[row as usize]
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
                // A colour's row comes next after its item's, and takes its place.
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
        (matrix, costs, filled)
    }
}

/// A row with a price, and the part of that which no choice in the neighbourhood changes.
struct Filled {
    row: u32,
    fixed_cost: i128,
}
