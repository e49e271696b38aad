//! Lagrangian relaxation with subgradient steps (Held, Wolfe and Crowder, 1974): better duals at a
//! small part of the simplex's effort.
//!
//! All rows are relaxed, so the subproblem just takes each column whose reduced cost is negative. A
//! step raises the duals of the rows that this leaves short, and lowers those of the rows that it
//! overfills. The length of a step follows Polyak (1969), with the cutoff as the first target. The
//! direction keeps a fixed part of the previous one.
//!
//! This is all in floating point, so the caller evaluates the resulting duals again in integers.

use super::duals::{self, Duals, Fixed, Subject};
use crate::adjacency::WeightedAdjacency;

const NO_ROW: u32 = u32::MAX;

/// Keeping some of the last direction damps the zigzag of plain subgradients.
const MOMENTUM: f64 = 0.6;

/// The steps are halved after this many that do not raise the bound.
const PATIENCE: u32 = 3;

/// The steps stop this far above the budget, so that the bound still passes it in integers.
const BUDGET_MARGIN: f64 = 1e-3;

/// Reading the residue and writing the duals take the effort of about this many steps.
const SETUP_STEPS: u32 = 3;

#[derive(Clone, Copy)]
struct RelaxedRow {
    number: u32,
    least: f64,
    most: f64,
    best_dual: f64,
    direction: f64,
}

/// A compact copy of the residue, with only the rows that its columns touch.
#[derive(Default)]
pub(super) struct Subgradient {
    place_of_row: Vec<u32>,
    rows: Vec<RelaxedRow>,
    columns: WeightedAdjacency<f64>,
    costs: Vec<f64>,
    /// By row: the current dual, and the row's sum over the columns with negative reduced costs.
    trial: Vec<f64>,
    usage: Vec<f64>,
}

impl Subgradient {
    /// Improves the duals by at most `steps` steps, and stops early once the bound passes the
    /// budget. Returns the effort.
    pub fn improve(
        &mut self,
        subject: Subject<'_>,
        duals: &mut Duals,
        budget: Fixed,
        steps: u32,
    ) -> u64 {
        self.read(subject, duals);
        let taken = self.climb(duals::units(budget - subject.base), steps);
        let unscaled =
            |row: &RelaxedRow| duals::fixed(row.best_dual * subject.model.scale(row.number));
        duals.set(subject.model, self.rows.iter().map(|row| (row.number, unscaled(row))));
        let step_effort = self.columns.edge_count() + 2 * self.costs.len() + 6 * self.rows.len();
        u64::from(taken + SETUP_STEPS) * step_effort as u64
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
                    let best_dual = duals::units(duals.of(number)) / subject.model.scale(number);
                    rows.push(RelaxedRow { number, least, most, best_dual, direction: 0.0 });
                }
                (*place, weight)
            }));
        });
    }

    /// Leaves the best duals in the rows, and returns the number of steps taken.
    fn climb(&mut self, budget: f64, steps: u32) -> u32 {
        self.trial.clear();
        self.trial.extend(self.rows.iter().map(|row| row.best_dual));
        let mut best = self.evaluate();
        let mut value = best;
        // Each step aims this far above the best bound.
        let mut reach = budget + 1.0 - best;
        let mut failures = 0;
        for step in 0..steps {
            if best > budget + BUDGET_MARGIN || !self.step(best + reach - value) {
                return step;
            }
            value = self.evaluate();
            if value > best {
                best = value;
                failures = 0;
                self.rows.iter_mut().zip(&self.trial).for_each(|(row, &dual)| row.best_dual = dual);
            } else {
                failures += 1;
                if failures % PATIENCE == 0 {
                    reach /= 2.0;
                }
            }
        }
        steps
    }

    /// The Lagrangian bound for the current duals. Also fills in `usage`.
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
        let terms = terms.map(|(row, &dual)| dual * if dual > 0.0 { row.least } else { row.most });
        bound + terms.sum::<f64>()
    }

    /// Takes a step that aims to raise the bound by `gain`. Returns false if the duals are optimal
    /// already, or the step would not be finite.
    fn step(&mut self, gain: f64) -> bool {
        let mut length = 0.0;
        let mut slope = 0.0;
        for ((row, &dual), &usage) in self.rows.iter_mut().zip(&self.trial).zip(&self.usage) {
            let wanted = match dual {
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
        for (row, dual) in self.rows.iter().zip(&mut self.trial) {
            let moved = *dual + scale * row.direction;
            // For an inequality the bound has a kink at 0, so a dual stops there before it changes
            // sign.
            *dual = if row.least != row.most && moved * *dual < 0.0 { 0.0 } else { moved };
        }
        true
    }
}
