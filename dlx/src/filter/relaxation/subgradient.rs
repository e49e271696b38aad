//! Subgradient steps: a cheap way to better prices, for subtrees that are not worth the simplex.
//!
//! Each step takes the columns whose reduced costs are negative, and raises the prices of the rows
//! that they leave short and lowers those of the rows that they overfill.

use super::duals::{self, Duals, Fixed, Subject};
use crate::adjacency::WeightedAdjacency;

const NO_ROW: u32 = u32::MAX;

/// Keeping some of the last direction damps the zigzag of plain subgradients.
const MOMENTUM: f64 = 0.6;

/// The steps are halved after this many that do not raise the bound.
const PATIENCE: u32 = 3;

#[derive(Clone, Copy)]
struct Row {
    number: u32,
    least: f64,
    most: f64,
    best_price: f64,
    direction: f64,
}

/// The residue, written out with the rows that it has.
#[derive(Default)]
pub(super) struct Subgradient {
    place_of_row: Vec<u32>,
    rows: Vec<Row>,
    columns: WeightedAdjacency<f64>,
    costs: Vec<f64>,
    /// By row: the price on trial, and how many columns with a negative reduced cost have it.
    trial: Vec<f64>,
    usage: Vec<f64>,
}

impl Subgradient {
    /// Improves the prices by up to so many steps, and stops early above the budget. Returns the
    /// effort.
    pub fn improve(
        &mut self,
        subject: Subject<'_>,
        duals: &mut Duals,
        budget: Fixed,
        steps: u32,
    ) -> u64 {
        self.read(subject, duals);
        let taken = self.climb(duals::units(budget - subject.base), steps);
        duals.set(
            subject.model,
            self.rows.iter().map(|row| {
                (row.number, duals::fixed(row.best_price * subject.model.scale(row.number)))
            }),
        );
        u64::from(taken + 3)
            * (self.columns.edge_count() + 2 * self.costs.len() + 6 * self.rows.len()) as u64
    }

    fn read(&mut self, subject: Subject<'_>, duals: &Duals) {
        let Self { place_of_row, rows, columns, costs, .. } = self;
        rows.drain(..).for_each(|row| place_of_row[row.number as usize] = NO_ROW);
        place_of_row.resize(subject.ranges.len(), NO_ROW);
        columns.clear();
        costs.clear();
        subject.columns().for_each(|column| {
            costs.push(duals::units(subject.cost(column)));
            columns.push_weighted(subject.model.scaled_entries(column).map(|(number, weight)| {
                let place = &mut place_of_row[number as usize];
                if *place == NO_ROW {
                    *place = rows.len() as u32;
                    let (least, most) = subject.scaled_range(number);
                    let best_price = duals::units(duals.of(number)) / subject.model.scale(number);
                    rows.push(Row { number, least, most, best_price, direction: 0.0 });
                }
                (*place, weight)
            }));
        });
    }

    /// Leaves the best prices in the rows, and returns the number of steps taken.
    fn climb(&mut self, budget: f64, steps: u32) -> u32 {
        self.trial.clear();
        self.trial.extend(self.rows.iter().map(|row| row.best_price));
        let mut best = self.evaluate();
        // Each step aims this far above the best bound.
        let mut value = best;
        let mut reach = budget + 1.0 - best;
        let mut failures = 0;
        for step in 0..steps {
            if best > budget + 1e-3 || !self.step(best + reach - value) {
                return step;
            }
            value = self.evaluate();
            if value > best {
                best = value;
                failures = 0;
                self.rows
                    .iter_mut()
                    .zip(&self.trial)
                    .for_each(|(row, &price)| row.best_price = price);
            } else {
                failures += 1;
                reach /= if failures % PATIENCE == 0 { 2.0 } else { 1.0 };
            }
        }
        steps
    }

    /// About the bound for the prices on trial.
    fn evaluate(&mut self) -> f64 {
        self.usage.clear();
        self.usage.resize(self.rows.len(), 0.0);
        let mut bound = 0.0;
        for (column, &cost) in (0..).zip(&self.costs) {
            let rows = self.columns.edges(column);
            let reduced = rows
                .clone()
                .fold(cost, |cost, (row, weight)| cost - weight * self.trial[row as usize]);
            if reduced < 0.0 {
                bound += reduced;
                rows.for_each(|(row, weight)| self.usage[row as usize] += weight);
            }
        }
        let terms = self.rows.iter().zip(&self.trial);
        bound
            + terms
                .map(|(row, &price)| price * if price > 0.0 { row.least } else { row.most })
                .sum::<f64>()
    }

    /// Moves the prices on trial so as to gain `gain`, unless they are the best there are.
    fn step(&mut self, gain: f64) -> bool {
        let mut length = 0.0;
        let mut slope = 0.0;
        for ((row, &price), &usage) in self.rows.iter_mut().zip(&self.trial).zip(&self.usage) {
            let wanted = match price {
                0.0 => usage.max(row.least).min(row.most),
                ..0.0 => row.most,
                _ => row.least,
            };
            row.direction = wanted - usage + MOMENTUM * row.direction;
            length += row.direction * row.direction;
            slope += (wanted - usage).abs();
        }
        let scale = gain / length.max(1.0);
        if slope == 0.0 || !scale.is_finite() {
            return false;
        }
        for (row, price) in self.rows.iter().zip(&mut self.trial) {
            let moved = *price + scale * row.direction;
            // The bound has a corner at 0 where the row's sum may vary.
            *price = if row.least != row.most && moved * *price < 0.0 { 0.0 } else { moved };
        }
        true
    }
}
