//! A greedy solution: Chvátal's rule for set cover (1979), and then dropping what is needless.
//!
//! With duals it ranks columns by their Lagrangian costs, as Caprara, Fischetti and Toth (1999) do.
//! Ours also keeps to upper bounds, and adds the columns that gain, as in a knapsack.

use super::program::Program;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The effort of putting a column in order, and of reading an entry out of order.
const ORDER_EFFORT: u64 = 30;
const ENTRY_EFFORT: u64 = 3;

/// An integer that sorts as the number does.
fn sort_key(number: f64) -> i32 {
    let bits = (number as f32).to_bits() as i32;
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

struct Construction<'p> {
    program: &'p Program,
    duals: &'p [f64],
    values: Vec<bool>,
    sums: Vec<i64>,
    effort: u64,
}

impl Construction<'_> {
    /// What taking (`sign` 1) or dropping (-1) a column changes the cost by, unless that passes a bound.
    fn change(&mut self, column: u32, sign: i64) -> Option<i64> {
        let mut change = sign * self.program.costs[column as usize];
        for (place, weight) in self.program.columns.edges(column) {
            let row = &self.program.rows[place as usize];
            let old = self.sums[place as usize];
            let new = old + sign * i64::from(weight);
            self.effort += ENTRY_EFFORT;
            if new > row.most || sign < 0 && new < row.least {
                return None;
            }
            change += row.penalty(new) - row.penalty(old);
        }
        Some(change)
    }

    fn flip(&mut self, column: u32, sign: i64) {
        self.values[column as usize] = sign > 0;
        for (row, weight) in self.program.columns.edges(column) {
            self.sums[row as usize] += sign * i64::from(weight);
        }
    }

    /// A column's Lagrangian cost for each unit of need that it meets, unless it meets none or does not fit.
    fn cover_score(&mut self, column: u32) -> Option<i32> {
        let mut cost = self.program.costs[column as usize] as f64;
        let mut units = 0.0;
        for (place, weight) in self.program.columns.edges(column) {
            let row = &self.program.rows[place as usize];
            let sum = self.sums[place as usize];
            self.effort += ENTRY_EFFORT;
            if sum + i64::from(weight) > row.most {
                return None;
            }
            let useful = (row.least - sum).clamp(0, weight.into()) as f64;
            let dual = self.duals.get(place as usize).copied().unwrap_or(0.0);
            cost -= dual * if dual > 0.0 && row.least > 0 { useful } else { weight.into() };
            units += useful / row.mean_weight;
        }
        (units > 0.0).then(|| sort_key(if cost > 0.0 { cost / units } else { cost * units }))
    }

    /// Scores only worsen as columns are taken, so each is renewed only when it comes to the top.
    fn cover(&mut self) {
        let columns = 0..self.program.column_count() as u32;
        let scored =
            columns.filter_map(|column| Some(Reverse((self.cover_score(column)?, column))));
        let mut heap: BinaryHeap<_> = scored.collect();
        let mut short = self.program.rows.iter().filter(|row| row.least > 0).count();
        while short > 0
            && let Some(Reverse((old, column))) = heap.pop()
        {
            self.effort += ORDER_EFFORT;
            match self.cover_score(column) {
                Some(score) if score > old => heap.push(Reverse((score, column))),
                Some(_) => {
                    short -= self.short_rows(column);
                    self.flip(column, 1);
                    short += self.short_rows(column);
                }
                None => {}
            }
        }
    }

    fn short_rows(&self, column: u32) -> usize {
        let is_short =
            |row: &&u32| self.sums[**row as usize] < self.program.rows[**row as usize].least;
        self.program.columns.of(column).iter().filter(is_short).count()
    }

    /// Takes the columns that lower the cost, first those that gain most for the room that they use.
    fn add_gains(&mut self) {
        let mut gaining = Vec::new();
        for column in 0..self.program.column_count() as u32 {
            let is_free = !self.values[column as usize];
            let Some(change) = self.change(column, 1).filter(|&it| is_free && it < 0) else {
                continue;
            };
            let mut reduced_cost = self.program.costs[column as usize] as f64;
            let mut size = f64::EPSILON;
            for (row, weight) in self.program.columns.edges(column) {
                reduced_cost -= self.duals.get(row as usize).unwrap_or(&0.0) * f64::from(weight);
                size += f64::from(weight) / self.program.rows[row as usize].most as f64;
            }
            let cost = if self.duals.is_empty() { change as f64 } else { reduced_cost };
            gaining.push((sort_key(cost / size), column));
        }
        self.flip_in_order(gaining, 1);
    }

    /// Drops the columns that are not needed, the costliest first.
    fn drop_needless(&mut self) {
        let taken = (0..).zip(&self.values).filter(|(_, value)| **value);
        let key = |column: u32| sort_key(-self.program.costs[column as usize] as f64);
        self.flip_in_order(taken.map(|(column, _)| (key(column), column)).collect(), -1);
    }

    /// Flips each of these columns that then lowers the cost.
    fn flip_in_order(&mut self, mut columns: Vec<(i32, u32)>, sign: i64) {
        self.effort += ORDER_EFFORT * columns.len() as u64;
        columns.sort_unstable();
        for (_, column) in columns {
            if self.change(column, sign).is_some_and(|change| change < 0) {
                self.flip(column, sign);
            }
        }
    }
}

/// The columns' values, unless it runs into a dead end, and the effort. `duals` may be empty.
pub(crate) fn greedy(program: &Program, duals: &[f64]) -> (Option<Vec<bool>>, u64) {
    let values = vec![false; program.column_count()];
    let sums = vec![0; program.row_count()];
    let mut state = Construction { program, duals, values, sums, effort: 0 };
    state.cover();
    if program.rows.iter().zip(&state.sums).any(|(row, &sum)| sum < row.least) {
        return (None, state.effort);
    }
    state.add_gains();
    state.drop_needless();
    (Some(state.values), state.effort)
}
