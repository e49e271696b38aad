//! A state that may break rules, with what each change of one variable would do to it.

use super::model::{Model, NONE};
use super::row::Rule;
use super::set::Set;
use std::sync::Arc;

/// A change to the weighted sum of the broken rules, and to the cost.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Score {
    pub penalty: i64,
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
struct Row {
    rule: Rule,
    sum: u32,
    /// The exclusive or of its chosen variables, which is the variable if there is just one.
    mixed: u32,
    weight: u32,
    /// If it stands for a whole rule, how far that is broken.
    excess: i64,
    /// Where the fillers' costs for each of its sums start, if it has fillers.
    prices: u32,
}

pub(super) struct Scores {
    pub model: Arc<Model>,
    pub chosen: Set,
    is_chosen: Vec<bool>,
    /// The chosen variable of each group, once it has one.
    pub values: Vec<u32>,
    /// By variable: what choosing it would do, or dropping it if it is chosen.
    scores: Vec<Score>,
    rows: Vec<Row>,
    prices: Vec<f64>,
    pub broken: Set,
    pub cost: f64,
    pub effort: u64,
}

impl Scores {
    /// With nothing chosen.
    pub fn new(model: Arc<Model>) -> Self {
        let (variables, mut prices, mut broken) =
            (model.options.len(), Vec::new(), Set::new(model.rules.len()));
        let rows = (0..).zip(&model.rules).zip(&model.fillers).map(|((number, &rule), fillers)| {
            let excess = if let Rule::Bounds { least, .. } = rule { least.into() } else { 0 };
            broken.set(number, excess > 0);
            let first = fillers.as_ref().map_or(NONE, |_| prices.len() as u32);
            let sums = 0..model.members.of(number).len() as u32 + 2;
            prices
                .extend(fillers.iter().flat_map(|it| sums.clone().map(|sum| it.cost(sum) as f64)));
            Row { rule, sum: 0, mixed: 0, weight: 1, excess, prices: first }
        });
        let mut state = Self {
            rows: rows.collect(),
            chosen: Set::new(variables),
            is_chosen: vec![false; variables],
            values: vec![NONE; model.groups.len()],
            scores: Vec::new(),
            prices,
            broken,
            cost: model.fillers.iter().flatten().map(|fillers| fillers.cost(0) as f64).sum(),
            effort: 4 * model.rows_of.edge_count() as u64,
            model,
        };
        let scores = state.model.rows_of.lists().zip(&state.model.costs).map(|(rows, &cost)| {
            let own = Score { penalty: 0, cost: cost as f64 };
            rows.iter().fold(own, |score, &row| score + state.margins(&state.rows[row as usize])[0])
        });
        state.scores = scores.collect();
        state
    }

    /// What one more of the row's variables would do to it, and one fewer.
    #[inline(always)]
    fn margins(&self, row: &Row) -> [Score; 2] {
        let (weight, mut costs) = (i64::from(row.weight), [0.0; 2]);
        if row.prices != NONE {
            let price = |sum: u32| self.prices[(row.prices + sum) as usize];
            costs = [row.sum + 1, row.sum.saturating_sub(1)].map(|sum| price(sum) - price(row.sum));
        }
        [
            Score { penalty: weight * row.rule.rise(row.sum), cost: costs[0] },
            Score { penalty: weight * row.rule.fall(row.sum), cost: costs[1] },
        ]
    }

    #[inline(always)]
    pub fn is_chosen(&self, variable: u32) -> bool {
        self.is_chosen[variable as usize]
    }

    /// Whether a broken row has too few variables, and not too many.
    pub fn is_short(&self, row: u32) -> bool {
        let Row { rule, sum, .. } = self.rows[row as usize];
        matches!(rule, Rule::Bounds { least, .. } if sum < least)
    }

    #[inline(always)]
    pub fn of_flip(&self, variable: u32) -> Score {
        self.scores[variable as usize]
    }

    /// Of dropping one variable of a group for another. The rows that they share do not change.
    #[inline(always)]
    pub fn of_swap(&self, old: u32, new: u32) -> Score {
        let mut score = self.of_flip(old) + self.of_flip(new);
        let mut others = self.model.shared_rows.of(new);
        for &row in self.model.shared_rows.of(old) {
            while let [first, rest @ ..] = others
                && *first < row
            {
                others = rest;
            }
            if others.first() == Some(&row) {
                let [rise, fall] = self.margins(&self.rows[row as usize]);
                score = score - rise - fall;
            }
        }
        score
    }

    pub fn flip(&mut self, variable: u32) {
        let (model, own) = (Arc::clone(&self.model), self.of_flip(variable));
        let is_added = !self.is_chosen(variable);
        for &number in model.rows_of.of(variable) {
            let old = self.rows[number as usize];
            let sum = if is_added { old.sum + 1 } else { old.sum - 1 };
            let new = Row { sum, mixed: old.mixed ^ variable, ..old };
            self.rows[number as usize] = new;
            let change = if is_added { old.rule.rise(old.sum) } else { old.rule.fall(old.sum) };
            if change != 0 {
                let head = old.rule.head(number);
                self.rows[head as usize].excess += change;
                self.broken.set(head, self.rows[head as usize].excess > 0);
            }
            let (before, after) = (self.margins(&old), self.margins(&new));
            let changes = [after[0] - before[0], after[1] - before[1]];
            let others = if is_added { old } else { new };
            if changes[0] != Score::default() || others.sum > 1 && changes[1] != Score::default() {
                self.spread(&model, number, changes);
            } else if others.sum == 1 {
                let score = &mut self.scores[others.mixed as usize];
                *score = *score + changes[1];
            }
        }
        self.effort += 10 + 6 * model.rows_of.of(variable).len() as u64;
        self.scores[variable as usize] = Score::default() - own;
        self.is_chosen[variable as usize] = is_added;
        self.chosen.set(variable, is_added);
        self.cost += own.cost;
        if let Some(value) = self.values.get_mut(model.group_of[variable as usize] as usize) {
            *value = if is_added { variable } else { NONE };
        }
    }

    /// Adds the first change to the row's other variables, and the second to its chosen ones.
    #[inline(always)]
    fn spread(&mut self, model: &Model, row: u32, changes: [Score; 2]) {
        for &member in model.members.of(row) {
            let score = &mut self.scores[member as usize];
            *score = *score + changes[usize::from(self.is_chosen[member as usize])];
        }
        self.effort += 4 + model.members.of(row).len() as u64;
    }

    /// Makes a broken rule weigh more.
    pub fn stress(&mut self, head: u32) {
        let model = Arc::clone(&self.model);
        let colours =
            if let Rule::Pairs { colours } = model.rules[head as usize] { colours } else { 0 };
        for number in head..=head + colours {
            let row = &mut self.rows[number as usize];
            // A weight that has come so far has long lost its meaning, and must not overflow a score.
            if row.weight < 1 << 20 {
                row.weight += 1;
                let changes = [row.rule.rise(row.sum), row.rule.fall(row.sum)];
                self.spread(&model, number, changes.map(|penalty| Score { penalty, cost: 0.0 }));
            }
        }
    }
}
