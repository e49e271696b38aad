//! A state that may break rules, with what each change of one variable would do to it.

use super::model::{Model, NONE};
use super::row::Rule;
use super::set::Set;
use std::sync::Arc;

/// A row with weights is broken by so many of its mean weights, rounded up to a multiple of this.
const GRAIN: f64 = 1.0 / 64.0;

/// A change to the stressed sum of the broken rules, and to the cost.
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
struct Row {
    rule: Rule,
    sum: u32,
    /// The exclusive or of its chosen variables, which is the variable if there is just one.
    mixed: u32,
    /// How much it counts when it is broken.
    stress: u32,
    has_weights: bool,
    /// If it stands for a whole rule, how far that is broken.
    excess: i64,
    /// Where the costs of its sums start, if it has a price and no weights.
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
        let variables = model.options.len();
        let mut prices = Vec::new();
        let mut broken = Set::new(model.rules.len());
        let rows = (0..).zip(&model.rules).zip(&model.prices).map(|((number, &rule), price)| {
            let has_weights = model.mean_weights[number as usize] > 0.0;
            let price = price.as_ref().filter(|_| !has_weights);
            let excess = if let Rule::Bounds { least, .. } = rule { least.into() } else { 0 };
            broken.set(number, excess > 0);
            let first = price.map_or(NONE, |_| prices.len() as u32);
            let sums = 0..model.members.of(number).len() as u32 + 2;
            prices.extend(price.iter().flat_map(|it| sums.clone().map(|sum| it.cost(sum) as f64)));
            Row { rule, sum: 0, mixed: 0, stress: 1, has_weights, excess, prices: first }
        });
        let mut state = Self {
            rows: rows.collect(),
            chosen: Set::new(variables),
            is_chosen: vec![false; variables],
            values: vec![NONE; model.groups.len()],
            scores: Vec::new(),
            prices,
            broken,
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
        let prices = model.prices.iter().zip(&self.rows);
        let prices = prices.filter_map(|(price, row)| Some(price.as_ref()?.cost(row.sum) as f64));
        let costs = self.chosen.members().iter().map(|&it| model.costs[it as usize] as f64);
        self.cost = prices.chain(costs).sum();
        self.scores = (0..model.variable_count() as u32).map(|it| self.work_out(it)).collect();
        self.effort += self.rescoring_effort();
    }

    /// Whether the penalties are those that [`Self::rescore`] would give. Costs may differ by rounding.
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
            score + (self.level(number, sum) - self.level(number, row.sum))
        })
    }

    /// What a sum counts for in a row with weights.
    #[inline(always)]
    fn level(&self, number: u32, sum: u32) -> Score {
        let row = &self.rows[number as usize];
        let mean = self.model.mean_weights[number as usize];
        let grains =
            (row.rule.distance(sum) as f64 * (1.0 / GRAIN / f64::from(mean)) + 0.999_999) as i64;
        // Any breach counts for something, so that the walk does not settle for a small one.
        let grains = if row.rule.distance(sum) > 0 { grains + 16 } else { 0 };
        let cost =
            self.model.prices[number as usize].as_ref().map_or(0.0, |price| price.cost(sum) as f64);
        Score { penalty: f64::from(row.stress) * GRAIN * grains as f64, cost }
    }

    /// Adds to the score of each variable of a row with weights its part from that row, times `sign`.
    fn spread_weights(&mut self, model: &Model, number: u32, sign: f64) {
        let sum = self.rows[number as usize].sum;
        let now = self.level(number, sum);
        for (member, weight) in model.members.edges(number) {
            let Score { penalty, cost } = self
                .level(number, if self.is_chosen(member) { sum - weight } else { sum + weight })
                - now;
            let score = &mut self.scores[member as usize];
            *score = *score + Score { penalty: sign * penalty, cost: sign * cost };
        }
        self.effort += 4 + 4 * model.members.of(number).len() as u64;
    }

    /// What one more of the variables of a row without weights would do to it, and one fewer.
    #[inline(always)]
    fn margins(&self, row: &Row) -> [Score; 2] {
        let stress = f64::from(row.stress);
        let mut costs = [0.0; 2];
        if row.prices != NONE {
            let price = |sum: u32| self.prices[(row.prices + sum) as usize];
            costs = [row.sum + 1, row.sum.saturating_sub(1)].map(|sum| price(sum) - price(row.sum));
        }
        [
            Score { penalty: stress * row.rule.rise(row.sum) as f64, cost: costs[0] },
            Score { penalty: stress * row.rule.fall(row.sum) as f64, cost: costs[1] },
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
        let mut others = self.model.shared_rows.edges(new).peekable();
        for (number, dropped) in self.model.shared_rows.edges(old) {
            while others.next_if(|other| other.0 < number).is_some() {}
            let Some((_, added)) = others.next_if(|other| other.0 == number) else { continue };
            let row = &self.rows[number as usize];
            if row.has_weights {
                let level = |sum| self.level(number, sum);
                let both = level(row.sum - dropped + added);
                let rise = level(row.sum + added);
                score = score + both - rise - level(row.sum - dropped) + level(row.sum);
            } else {
                let [rise, fall] = self.margins(row);
                score = score - rise - fall;
            }
        }
        score
    }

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
            if changes[0] != Score::default() || others.sum > 1 && changes[1] != Score::default() {
                self.spread(&model, number, changes);
            } else if others.sum == 1 {
                let score = &mut self.scores[others.mixed as usize];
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
    fn move_sum(&mut self, number: u32, variable: u32, weight: u32, is_added: bool) -> Row {
        let old = self.rows[number as usize];
        let sum = if is_added { old.sum + weight } else { old.sum - weight };
        let new = Row { sum, mixed: old.mixed ^ variable, ..old };
        self.rows[number as usize] = new;
        if old.has_weights {
            self.broken.set(number, old.rule.distance(sum) > 0);
            return new;
        }
        let change = if is_added { old.rule.rise(old.sum) } else { old.rule.fall(old.sum) };
        if change != 0 {
            let head = old.rule.head(number);
            self.rows[head as usize].excess += change;
            self.broken.set(head, self.rows[head as usize].excess > 0);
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

    /// Adds the first change to the row's other variables, and the second to its chosen ones.
    #[inline(always)]
    fn spread(&mut self, model: &Model, row: u32, changes: [Score; 2]) {
        for &member in model.members.of(row) {
            let score = &mut self.scores[member as usize];
            *score = *score + changes[usize::from(self.is_chosen[member as usize])];
        }
        self.effort += 4 + model.members.of(row).len() as u64;
    }

    /// Makes a broken rule count for more.
    pub fn stress(&mut self, head: u32) {
        let model = Arc::clone(&self.model);
        let colours =
            if let Rule::Pairs { colours } = model.rules[head as usize] { colours } else { 0 };
        for number in head..=head + colours {
            let row = &mut self.rows[number as usize];
            // A stress that has come so far has long lost its meaning, and must not overflow a score.
            if row.stress >= 1 << 20 {
                return;
            } else if row.has_weights {
                self.spread_weights(&model, number, -1.0);
                self.rows[number as usize].stress += 1;
                self.spread_weights(&model, number, 1.0);
            } else {
                row.stress += 1;
                let changes = [row.rule.rise(row.sum), row.rule.fall(row.sum)];
                self.spread(
                    &model,
                    number,
                    changes.map(|penalty| Score { penalty: penalty as f64, cost: 0.0 }),
                );
            }
        }
    }
}
