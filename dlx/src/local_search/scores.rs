//! The local search's assignment, with the score of flipping each variable kept up to date.
//!
//! The *penalty* of an assignment is the sum over the rows of violation times constraint weight. In
//! a row without weights all variables have the same effect, so a flip updates their scores only if
//! that effect has changed. A row with weights is scored anew for each variable.

use super::model::{Model, NONE};
use super::row::Constraint;
use super::sparse_set::SparseSet;
use std::sync::Arc;

/// The violation of a row with weights is measured in its mean weights, rounded up to a multiple of
/// this. It is a power of two, so that sums of penalties are exact.
const GRAIN: f64 = 1.0 / 64.0;

/// Adding this before truncation rounds up, but forgives a rounding error.
const ROUND_UP: f64 = 0.999_999;

/// Any violation of a row with weights counts this many grains more, so that the search does not
/// settle for a small one.
const BASE_GRAINS: i64 = 16;

/// Constraint weights stop growing here, so that scores stay exact.
const MOST_CONSTRAINT_WEIGHT: u32 = 1 << 20;

/// A change to the penalty and to the cost.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Score {
    /// It is a multiple of [`GRAIN`], so that its sums are exact.
    pub penalty: f64,
    pub cost: f64,
}

impl std::ops::Add for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { penalty: self.penalty + other.penalty, cost: self.cost + other.cost }
    }
}

impl std::ops::Sub for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { penalty: self.penalty - other.penalty, cost: self.cost - other.cost }
    }
}

#[derive(Clone, Copy)]
struct RowState {
    constraint: Constraint,
    sum: u32,
    /// The exclusive or of its chosen variables, which is the variable if there is just one.
    chosen_xor: u32,
    /// What each unit of its violation adds to the penalty.
    constraint_weight: u32,
    has_weights: bool,
    /// The violation of the whole constraint, if this is its head row and has no weights.
    violation: i64,
    /// Where its costs start in `Scores::sum_costs`, or [`NONE`] if it has weights or its sum is
    /// free.
    sum_costs: u32,
}

pub(super) struct Scores {
    pub model: Arc<Model>,
    pub chosen: SparseSet,
    is_chosen: Vec<bool>,
    /// The chosen variable of each group, once it has one.
    pub values: Vec<u32>,
    /// By variable: what choosing it would do, or dropping it if it is chosen.
    scores: Vec<Score>,
    rows: Vec<RowState>,
    /// The cost of each possible sum, for one row after another.
    sum_costs: Vec<f64>,
    /// The head rows of the violated constraints.
    pub violated: SparseSet,
    pub cost: f64,
    pub effort: u64,
}

impl Scores {
    /// The assignment in which nothing is chosen.
    pub fn new(model: Arc<Model>) -> Self {
        let variables = model.options.len();
        let mut sum_costs = Vec::new();
        let mut violated = SparseSet::new(model.constraints.len());
        let rows = (0..).zip(&model.constraints).zip(&model.sum_costs).map(
            |((number, &constraint), sum_cost)| {
                let has_weights = model.mean_weights[number as usize] > 0.0;
                let sum_cost = sum_cost.as_ref().filter(|_| !has_weights);
                let violation = if let Constraint::Bounds { least, .. } = constraint {
                    least.into()
                } else {
                    0
                };
                violated.set(number, violation > 0);
                let first = sum_cost.map_or(NONE, |_| sum_costs.len() as u32);
                let sums = 0..model.members.of(number).len() as u32 + 2;
                sum_costs.extend(
                    sum_cost.iter().flat_map(|it| sums.clone().map(|sum| it.cost(sum) as f64)),
                );
                RowState {
                    constraint,
                    sum: 0,
                    chosen_xor: 0,
                    constraint_weight: 1,
                    has_weights,
                    violation,
                    sum_costs: first,
                }
            },
        );
        let mut state = Self {
            rows: rows.collect(),
            chosen: SparseSet::new(variables),
            is_chosen: vec![false; variables],
            values: vec![NONE; model.groups.len()],
            scores: Vec::new(),
            sum_costs,
            violated,
            cost: 0.0,
            effort: 0,
            model,
        };
        state.rescore();
        state
    }

    /// The effort of [`Self::rescore`].
    pub fn rescoring_effort(&self) -> u64 {
        4 * self.model.rows_of.edge_count() as u64
    }

    /// Works out the cost and every score from the sums, in one pass over the model.
    pub fn rescore(&mut self) {
        let model = Arc::clone(&self.model);
        let sum_costs = model.sum_costs.iter().zip(&self.rows);
        let sum_costs =
            sum_costs.filter_map(|(sum_cost, row)| Some(sum_cost.as_ref()?.cost(row.sum) as f64));
        let costs = self.chosen.members().iter().map(|&it| model.costs[it as usize] as f64);
        self.cost = sum_costs.chain(costs).sum();
        self.scores = (0..model.variable_count() as u32).map(|it| self.work_out(it)).collect();
        self.effort += self.rescoring_effort();
    }

    /// Whether the penalties are those that [`Self::rescore`] would give. Costs are not compared,
    /// since they may differ by rounding.
    pub fn is_sound(&self) -> bool {
        (0..).zip(&self.scores).all(|(it, score)| score.penalty == self.work_out(it).penalty)
    }

    /// What flipping the variable would do, from the sums of its rows.
    fn work_out(&self, variable: u32) -> Score {
        let is_chosen = self.is_chosen(variable);
        let cost = self.model.costs[variable as usize] as f64;
        let own = Score { penalty: 0.0, cost: if is_chosen { -cost } else { cost } };
        self.model.rows_of.edges(variable).fold(own, |score, (number, weight)| {
            let row = &self.rows[number as usize];
            if !row.has_weights {
                return score + self.margins(row)[usize::from(is_chosen)];
            }
            let sum = if is_chosen { row.sum - weight } else { row.sum + weight };
            score + (self.score_at(number, sum) - self.score_at(number, row.sum))
        })
    }

    /// The penalty and the cost of a row with weights, if it had this sum.
    #[inline(always)]
    fn score_at(&self, number: u32, sum: u32) -> Score {
        let row = &self.rows[number as usize];
        let mean = self.model.mean_weights[number as usize];
        let distance = row.constraint.distance(sum);
        let grains = (distance as f64 * (1.0 / GRAIN / f64::from(mean)) + ROUND_UP) as i64;
        let grains = if distance > 0 { grains + BASE_GRAINS } else { 0 };
        let cost = self.model.sum_costs[number as usize]
            .as_ref()
            .map_or(0.0, |sum_cost| sum_cost.cost(sum) as f64);
        Score { penalty: f64::from(row.constraint_weight) * GRAIN * grains as f64, cost }
    }

    /// Adds a row's contribution, times `sign`, to the score of each of its variables. The row has
    /// weights.
    fn spread_weights(&mut self, model: &Model, number: u32, sign: f64) {
        let sum = self.rows[number as usize].sum;
        let now = self.score_at(number, sum);
        for (member, weight) in model.members.edges(number) {
            let flipped = if self.is_chosen(member) { sum - weight } else { sum + weight };
            let Score { penalty, cost } = self.score_at(number, flipped) - now;
            let score = &mut self.scores[member as usize];
            *score = *score + Score { penalty: sign * penalty, cost: sign * cost };
        }
        self.effort += 4 + 4 * model.members.of(number).len() as u64;
    }

    /// The scores of raising and of lowering by one the sum of a row without weights.
    #[inline(always)]
    fn margins(&self, row: &RowState) -> [Score; 2] {
        let constraint_weight = f64::from(row.constraint_weight);
        let mut costs = [0.0; 2];
        if row.sum_costs != NONE {
            let sum_cost = |sum: u32| self.sum_costs[(row.sum_costs + sum) as usize];
            costs = [row.sum + 1, row.sum.saturating_sub(1)]
                .map(|sum| sum_cost(sum) - sum_cost(row.sum));
        }
        [
            Score {
                penalty: constraint_weight * row.constraint.rise(row.sum) as f64,
                cost: costs[0],
            },
            Score {
                penalty: constraint_weight * row.constraint.fall(row.sum) as f64,
                cost: costs[1],
            },
        ]
    }

    #[inline(always)]
    pub fn is_chosen(&self, variable: u32) -> bool {
        self.is_chosen[variable as usize]
    }

    /// Whether a violated row's sum is too low, and not too high.
    pub fn is_short(&self, row: u32) -> bool {
        let RowState { constraint, sum, .. } = self.rows[row as usize];
        matches!(constraint, Constraint::Bounds { least, .. } if sum < least)
    }

    #[inline(always)]
    pub fn of_flip(&self, variable: u32) -> Score {
        self.scores[variable as usize]
    }

    /// The score of swapping two variables of a group: that of both flips, corrected for the rows
    /// that they have in common.
    #[inline(always)]
    pub fn of_swap(&self, old: u32, new: u32) -> Score {
        let mut score = self.of_flip(old) + self.of_flip(new);
        let mut others = self.model.shared_rows.edges(new).peekable();
        for (number, dropped) in self.model.shared_rows.edges(old) {
            while others.next_if(|other| other.0 < number).is_some() {}
            let Some((_, added)) = others.next_if(|other| other.0 == number) else { continue };
            let row = &self.rows[number as usize];
            if row.has_weights {
                let score_at = |sum| self.score_at(number, sum);
                let both = score_at(row.sum - dropped + added);
                let rise = score_at(row.sum + added);
                score = score + both - rise - score_at(row.sum - dropped) + score_at(row.sum);
            } else {
                let [rise, fall] = self.margins(row);
                score = score - rise - fall;
            }
        }
        score
    }

    /// Flips a variable, and updates all scores.
    pub fn flip(&mut self, variable: u32) {
        let model = Arc::clone(&self.model);
        let own = self.of_flip(variable);
        let is_added = !self.is_chosen(variable);
        for (number, weight) in model.rows_of.edges(variable) {
            let old = self.rows[number as usize];
            if old.has_weights {
                self.spread_weights(&model, number, -1.0);
                self.move_sum(number, variable, weight, is_added);
                self.is_chosen[variable as usize] = is_added;
                self.spread_weights(&model, number, 1.0);
                self.is_chosen[variable as usize] = !is_added;
                continue;
            }
            let new = self.move_sum(number, variable, 1, is_added);
            let before = self.margins(&old);
            let after = self.margins(&new);
            let changes = [after[0] - before[0], after[1] - before[1]];
            let others = if is_added { old } else { new };
            // If only the score of dropping changes, and just one other variable is chosen, there
            // is no need to scan the row.
            if changes[0] != Score::default() || (others.sum > 1 && changes[1] != Score::default())
            {
                self.spread(&model, number, changes);
            } else if others.sum == 1 {
                let score = &mut self.scores[others.chosen_xor as usize];
                *score = *score + changes[1];
            }
        }
        self.scores[variable as usize] = Score::default() - own;
        self.cost += own.cost;
        self.set_chosen(&model, variable, is_added);
    }

    /// A flip that reads only the variable's own entries. The scores and the cost are wrong until
    /// [`Self::rescore`].
    pub fn flip_unscored(&mut self, variable: u32) {
        let model = Arc::clone(&self.model);
        let is_added = !self.is_chosen(variable);
        for (number, weight) in model.rows_of.edges(variable) {
            self.move_sum(number, variable, weight, is_added);
        }
        self.set_chosen(&model, variable, is_added);
    }

    /// Adds a variable to a row's sum or takes it off, and returns the row as it is then.
    #[inline(always)]
    fn move_sum(&mut self, number: u32, variable: u32, weight: u32, is_added: bool) -> RowState {
        let old = self.rows[number as usize];
        let sum = if is_added { old.sum + weight } else { old.sum - weight };
        let new = RowState { sum, chosen_xor: old.chosen_xor ^ variable, ..old };
        self.rows[number as usize] = new;
        if old.has_weights {
            self.violated.set(number, old.constraint.distance(sum) > 0);
            return new;
        }
        let change =
            if is_added { old.constraint.rise(old.sum) } else { old.constraint.fall(old.sum) };
        if change != 0 {
            let head = old.constraint.head(number);
            self.rows[head as usize].violation += change;
            self.violated.set(head, self.rows[head as usize].violation > 0);
        }
        new
    }

    #[inline(always)]
    fn set_chosen(&mut self, model: &Model, variable: u32, is_added: bool) {
        self.effort += 10 + 6 * model.rows_of.of(variable).len() as u64;
        self.is_chosen[variable as usize] = is_added;
        self.chosen.set(variable, is_added);
        if let Some(value) = self.values.get_mut(model.group_of[variable as usize] as usize) {
            *value = if is_added { variable } else { NONE };
        }
    }

    /// Adds the first change to the scores of the row's unchosen variables, and the second to the
    /// chosen.
    #[inline(always)]
    fn spread(&mut self, model: &Model, row: u32, changes: [Score; 2]) {
        for &member in model.members.of(row) {
            let score = &mut self.scores[member as usize];
            *score = *score + changes[usize::from(self.is_chosen[member as usize])];
        }
        self.effort += 4 + model.members.of(row).len() as u64;
    }

    /// Adds 1 to the constraint weight of a violated row, and of the rows of its colours.
    pub fn raise_constraint_weight(&mut self, head: u32) {
        let model = Arc::clone(&self.model);
        let colours = if let Constraint::Pairs { colours } = model.constraints[head as usize] {
            colours
        } else {
            0
        };
        for number in head..=head + colours {
            let row = &mut self.rows[number as usize];
            if row.constraint_weight >= MOST_CONSTRAINT_WEIGHT {
                return;
            } else if row.has_weights {
                self.spread_weights(&model, number, -1.0);
                self.rows[number as usize].constraint_weight += 1;
                self.spread_weights(&model, number, 1.0);
            } else {
                row.constraint_weight += 1;
                let changes = [row.constraint.rise(row.sum), row.constraint.fall(row.sum)];
                let changes = changes.map(|penalty| Score { penalty: penalty as f64, cost: 0.0 });
                self.spread(&model, number, changes);
            }
        }
    }
}
