//! The dual simplex method (Lemke, 1954), for programmes in which every variable has both bounds.
//!
//! Each row has a *slack*, which is minus the sum of its columns. Each pivot repairs one basic
//! variable that is out of bounds, and raises the objective, which is a lower bound throughout. The
//! leaving variable is chosen by dual steepest edge (Forrest and Goldfarb, 1992), and the entering
//! one by the bound-flipping ratio test. Koberstein (2005) describes both.
//!
//! Unlike a general solver, this one has no phase 1. Any basis is dual feasible once each nonbasic
//! variable is at the bound that its reduced cost favours. It also counts its effort, can pause at
//! any pivot, and can undo the pivots of strong branching.

use super::factor::{BasicColumn, Factor};
use crate::adjacency::WeightedAdjacency;

/// The primal feasibility tolerance: a value this near its bounds counts as within them.
pub(super) const TOLERANCE: f64 = 1e-6;

/// The ratio test ignores smaller entries of the pivot row.
const LEAST_PIVOT: f64 = 1e-7;

/// The basis is factored afresh after this many updates.
const MOST_UPDATES: usize = 60;

/// A reduced cost this near 0 may be a rounding error, so it moves no variable to its other bound.
const DUAL_TOLERANCE: f64 = 1e-9;

/// Smaller entries in a row of the inverse are taken as 0.
const NEGLIGIBLE: f64 = 1e-11;

/// The pivot is computed from its row and from its column. A larger relative difference shows that
/// the factors have lost their accuracy.
const PIVOT_AGREEMENT: f64 = 1e-6;

/// The ratio test takes a shorter step to avoid a pivot below this fraction of the largest that it
/// passed, since a small pivot magnifies errors.
const PIVOT_THRESHOLD: f64 = 0.1;

/// Steepest-edge weights drift as they are updated, so they are kept within these limits.
const LEAST_EDGE_WEIGHT: f64 = 1e-4;
const MOST_EDGE_WEIGHT: f32 = 1e9;

/// A solve gives up at this many numerical failures. After each earlier one it factors the basis
/// again.
const MOST_FAILURES: u32 = 3;

/// The objective takes a pass to compute, so it is compared with the cutoff once in this many
/// pivots.
const CUTOFF_INTERVAL: u64 = 4;

/// A look ahead cannot refactor midway, so it does so first if there are more updates than this.
const MOST_UPDATES_BEFORE_LOOK: usize = MOST_UPDATES / 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Optimal,
    /// [`Simplex::ray`] says why.
    Infeasible,
    /// The objective has passed the cutoff.
    CutOff,
    /// The pivots or the effort are used up.
    Unfinished,
    /// Rounding errors have taken over.
    Failed,
}

/// A solve stops at this objective, or after so many pivots or so much effort.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub cutoff: f64,
    pub pivots: u64,
    pub effort: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Variable {
    pub cost: f64,
    pub lower: f64,
    pub upper: f64,
    /// Its steepest-edge weight if it is to start in the basis, and otherwise 0.
    pub edge_weight: f32,
}

/// A position of the basis. A retired one is all zeros, and so never out of bounds.
#[derive(Clone, Copy, Default)]
struct Basic {
    variable: u32,
    value: f64,
    lower: f64,
    upper: f64,
    edge_weight: f64,
}

/// All that a pivot changes, but for the factors.
#[derive(Default)]
struct Iterate {
    basics: Vec<Basic>,
    reduced: Vec<f64>,
    /// For each variable, the direction in which it can move: 1 from its lower bound, -1 from its
    /// upper, and 0 if it is basic or fixed.
    direction: Vec<f64>,
    /// The value of each variable that is not basic, and otherwise 0.
    values: Vec<f64>,
}

impl Iterate {
    fn copy(&mut self, other: &Self) {
        self.basics.clone_from(&other.basics);
        self.reduced.clone_from(&other.reduced);
        self.direction.clone_from(&other.direction);
        self.values.clone_from(&other.values);
    }
}

#[derive(Default)]
pub(crate) struct Simplex {
    /// The columns, and then the slacks.
    pub variables: Vec<Variable>,
    /// The rows of each column.
    pub columns: WeightedAdjacency<f64>,
    rows: WeightedAdjacency<f64>,
    column_count: usize,
    factor: Factor,
    state: Iterate,
    /// The state before a look ahead.
    saved: Iterate,
    /// The leaving position's row of the inverse, and that times each variable's column.
    inverse_row: Vec<f64>,
    pivot_row: Vec<f64>,
    /// Whether the leaving variable is above its upper bound (1), or below its lower (-1).
    excess: f64,
    /// The entering column in terms of the basis.
    entering: Vec<f64>,
    scratch: Vec<f64>,
    /// The candidates to enter, as (dual step at which the reduced cost changes sign, variable).
    breakpoints: Vec<(f64, u32)>,
    pub pivots: u64,
}

fn zeros(vector: &mut Vec<f64>, len: usize) {
    vector.clear();
    vector.resize(len, 0.0);
}

impl Simplex {
    pub fn effort(&self) -> u64 {
        self.factor.effort
    }

    fn row_count(&self) -> usize {
        self.variables.len() - self.column_count
    }

    /// Starts on the programme in `variables` and `columns`. The variables with an edge weight
    /// above 0 are the starting basis.
    pub fn start(&mut self) {
        self.column_count = self.columns.len();
        self.rows.transpose(&self.columns, self.row_count());
        self.factor.effort += 8 * self.columns.edge_count() as u64;
        zeros(&mut self.state.values, self.variables.len());
        self.state.values.iter_mut().zip(&self.variables).for_each(|(value, it)| *value = it.lower);
        self.restart();
    }

    /// Factors the basis, and works out all values from nothing.
    fn restart(&mut self) {
        let (columns, slacks) = self.variables.split_at(self.column_count);
        let offered: Vec<_> = (0..columns.len() as u32)
            .filter(|&it| columns[it as usize].edge_weight > 0.0)
            .collect();
        let is_tight: Vec<_> = slacks.iter().map(|slack| slack.edge_weight == 0.0).collect();
        let members =
            self.factor.build(offered.iter().map(|&it| self.columns.edges(it)), &is_tight);
        self.state.basics.clear();
        self.state.basics.extend(members.into_iter().map(|member| {
            let variable = match member {
                BasicColumn::Slack(row) => self.column_count as u32 + row,
                BasicColumn::Offered(place) => offered[place as usize],
            };
            let Variable { lower, upper, edge_weight, .. } = self.variables[variable as usize];
            let edge_weight = if edge_weight > 0.0 { edge_weight.into() } else { 1.0 };
            Basic { variable, value: 0.0, lower, upper, edge_weight }
        }));
        self.find_reduced_costs();
        self.find_values();
    }

    fn find_reduced_costs(&mut self) {
        let Iterate { basics, reduced, direction, values } = &mut self.state;
        self.inverse_row.clear();
        self.inverse_row.extend(basics.iter().map(|it| self.variables[it.variable as usize].cost));
        self.factor.solve_transposed(&mut self.inverse_row, 0);
        let dual =
            |row: &u32| self.inverse_row[self.factor.position_of_row[*row as usize] as usize];
        reduced.clear();
        direction.clear();
        for ((number, variable), value) in (0..).zip(&self.variables).zip(values.iter_mut()) {
            let dual_sum = match row_of_slack(number, self.column_count) {
                Some(row) => dual(&row),
                None => self.columns.edges(number).map(|(row, entry)| entry * dual(&row)).sum(),
            };
            let cost = variable.cost - dual_sum;
            let is_upper =
                cost < -DUAL_TOLERANCE || (cost < DUAL_TOLERANCE && *value > variable.lower);
            *value = if is_upper { variable.upper } else { variable.lower };
            reduced.push(cost);
            direction.push(direction_at(variable, is_upper));
        }
        for basic in basics.iter().map(|basic| basic.variable as usize) {
            reduced[basic] = 0.0;
            direction[basic] = 0.0;
            values[basic] = 0.0;
        }
        self.factor.effort += (2 * self.columns.edge_count() + 8 * self.variables.len()) as u64;
    }

    fn find_values(&mut self) {
        let mut sums = std::mem::take(&mut self.scratch);
        zeros(&mut sums, self.factor.len());
        for (variable, &value) in self.state.values.iter().enumerate().filter(|it| *it.1 != 0.0) {
            self.add_column(&mut sums, variable as u32, -value);
        }
        self.factor.solve(&mut sums, false);
        self.state.basics.iter_mut().zip(&sums).for_each(|(basic, &value)| basic.value = value);
        self.scratch = sums;
    }

    #[inline]
    fn add_column(&self, vector: &mut [f64], variable: u32, times: f64) {
        let mut add = |(row, entry): (u32, f64)| {
            vector[self.factor.position_of_row[row as usize] as usize] += entry * times
        };
        match row_of_slack(variable, self.column_count) {
            Some(row) => add((row, 1.0)),
            None => self.columns.edges(variable).for_each(add),
        }
    }

    fn live_basics(&self) -> impl Iterator<Item = &Basic> {
        self.state.basics.iter().filter(|basic| basic.edge_weight > 0.0)
    }

    /// Writes the basis into the edge weights of `variables`.
    pub fn write_basis(&mut self) {
        self.variables.iter_mut().for_each(|variable| variable.edge_weight = 0.0);
        for basic in self.state.basics.iter().filter(|basic| basic.edge_weight > 0.0) {
            self.variables[basic.variable as usize].edge_weight =
                (basic.edge_weight as f32).clamp(LEAST_EDGE_WEIGHT as f32, MOST_EDGE_WEIGHT);
        }
    }

    /// The value of every variable.
    pub fn write_values(&self, values: &mut Vec<f64>) {
        values.clone_from(&self.state.values);
        self.live_basics().for_each(|basic| values[basic.variable as usize] = basic.value);
    }

    /// The dual of a row: its slack's cost less its slack's reduced cost.
    pub fn dual(&self, row: usize) -> f64 {
        let slack = self.column_count + row;
        self.variables[slack].cost - self.state.reduced[slack]
    }

    /// After [`Status::Infeasible`], the row's entry in a dual ray, along which the bound rises
    /// without end.
    pub fn ray(&self, row: usize) -> f64 {
        self.excess * self.inverse_row[self.factor.position_of_row[row] as usize]
    }

    pub fn objective(&self) -> f64 {
        self.state.reduced.iter().zip(&self.state.values).map(|(cost, value)| cost * value).sum()
    }

    /// Pivots until the basis is optimal or a limit is reached, and refactors whenever that is due.
    pub fn solve(&mut self, limit: Limit) -> Status {
        let last_pivot = self.pivots + limit.pivots;
        let effort = self.effort().saturating_add(limit.effort);
        let mut failures = 0;
        loop {
            let until_stale = MOST_UPDATES.saturating_sub(self.factor.updates()) as u64;
            let pivots = until_stale.min(last_pivot - self.pivots);
            let status = self.pivot_until(Limit { pivots, ..limit }, effort);
            failures += u32::from(status == Status::Failed);
            let is_stale = (status == Status::Failed && failures < MOST_FAILURES)
                || (status == Status::Unfinished && self.factor.updates() >= MOST_UPDATES);
            if !is_stale {
                return status;
            }
            self.write_basis();
            self.restart();
        }
    }

    /// Strong branching: how far a few pivots raise the objective if a basic column is fixed at
    /// `value`. The gain is infinite if that is infeasible or passes the cutoff. The pivots are
    /// undone afterwards.
    pub fn look_ahead(&mut self, column: u32, value: f64, limit: Limit) -> f64 {
        if self.factor.updates() > MOST_UPDATES_BEFORE_LOOK {
            self.write_basis();
            self.restart();
        }
        let before = self.objective();
        let updates = self.factor.updates();
        let bounds = self.variables[column as usize];
        self.saved.copy(&self.state);
        self.factor.effort += 2 * self.variables.len() as u64;
        self.variables[column as usize] = Variable { lower: value, upper: value, ..bounds };
        for basic in
            self.state.basics.iter_mut().filter(|it| it.variable == column && it.edge_weight > 0.0)
        {
            basic.lower = value;
            basic.upper = value;
        }
        let gain = match self.pivot_until(limit, u64::MAX) {
            Status::Infeasible | Status::CutOff => f64::INFINITY,
            _ => (self.objective() - before).max(0.0),
        };
        std::mem::swap(&mut self.state, &mut self.saved);
        self.variables[column as usize] = bounds;
        self.factor.undo_to(updates);
        gain
    }

    fn pivot_until(&mut self, limit: Limit, last_effort: u64) -> Status {
        for pivot in 0..limit.pivots {
            let is_check_due = (pivot + 1).is_multiple_of(CUTOFF_INTERVAL);
            if is_check_due && limit.cutoff.is_finite() && self.objective() > limit.cutoff {
                return Status::CutOff;
            }
            let Some(position) = self.leaving() else { return Status::Optimal };
            if self.effort() > last_effort {
                break;
            }
            if let Err(status) = self.pivot(position) {
                return status;
            }
        }
        Status::Unfinished
    }

    /// Dual steepest-edge pricing: the position with the greatest infeasibility for the length of
    /// its edge.
    fn leaving(&self) -> Option<usize> {
        let mut best = None;
        let mut steepest = 0.0;
        for (position, basic) in self.state.basics.iter().enumerate() {
            let below = basic.lower - basic.value;
            let above = basic.value - basic.upper;
            let beyond = if below > above { below } else { above };
            if beyond > TOLERANCE && beyond * beyond > steepest * basic.edge_weight {
                best = Some(position);
                steepest = beyond * beyond / basic.edge_weight;
            }
        }
        best
    }

    fn pivot(&mut self, position: usize) -> Result<(), Status> {
        let leaving = self.state.basics[position];
        let is_above = leaving.value > leaving.upper;
        let bound = if is_above { leaving.upper } else { leaving.lower };
        self.excess = if is_above { 1.0 } else { -1.0 };
        self.find_pivot_row(position);
        let flips = self.ratio_test((leaving.value - bound).abs()).ok_or(Status::Infeasible)?;
        let entering = self.breakpoints[flips].1;

        let mut column = std::mem::take(&mut self.entering);
        zeros(&mut column, self.factor.len());
        self.add_column(&mut column, entering, 1.0);
        self.factor.solve(&mut column, true);
        let pivot = column[position];
        self.entering = column;
        let error = (pivot - self.pivot_row[entering as usize]).abs();
        if error.is_nan() || error > PIVOT_AGREEMENT * pivot.abs() {
            return Err(Status::Failed);
        }
        self.flip(flips);
        let edge_weight = self.update_edge_weights(pivot);

        let Iterate { basics, reduced, direction, values } = &mut self.state;
        let at = entering as usize;
        let out = leaving.variable as usize;
        let dual_step = if reduced[at] * direction[at] > 0.0 { reduced[at] / pivot } else { 0.0 };
        reduced
            .iter_mut()
            .zip(&self.pivot_row)
            .for_each(|(cost, entry)| *cost -= dual_step * entry);
        reduced[at] = 0.0;
        reduced[out] = -dual_step;
        let step = (basics[position].value - bound) / pivot;
        basics
            .iter_mut()
            .zip(&self.entering)
            .for_each(|(basic, entry)| basic.value -= step * entry);
        basics[position] = Basic::default();
        let Variable { lower, upper, .. } = self.variables[at];
        basics.push(Basic {
            variable: entering,
            value: values[at] + step,
            lower,
            upper,
            edge_weight,
        });
        direction[at] = 0.0;
        values[at] = 0.0;
        direction[out] = direction_at(&self.variables[out], is_above);
        values[out] = bound;
        self.factor.update(position, pivot);
        self.factor.effort += (100 + 2 * self.variables.len() + 6 * self.factor.len()) as u64;
        self.pivots += 1;
        Ok(())
    }

    fn find_pivot_row(&mut self, position: usize) {
        zeros(&mut self.inverse_row, self.factor.len());
        self.inverse_row[position] = 1.0;
        self.factor.solve_transposed(&mut self.inverse_row, position);
        zeros(&mut self.pivot_row, self.variables.len());
        let (columns, slacks) = self.pivot_row.split_at_mut(self.column_count);
        for ((row, slack), &position) in (0..).zip(slacks).zip(&self.factor.position_of_row) {
            let entry = self.inverse_row[position as usize];
            if entry.abs() > NEGLIGIBLE {
                *slack = entry;
                for (column, coefficient) in self.rows.edges(row) {
                    columns[column as usize] += coefficient * entry;
                }
                self.factor.effort += 4 + self.rows.of(row).len() as u64;
            }
        }
    }

    /// The bound-flipping ratio test. Sorts the first breakpoints, and returns the place of the one
    /// that enters. Those before it flip to their other bounds. `slope` is the rate at which the
    /// objective rises at first. `None` means that the dual is unbounded.
    fn ratio_test(&mut self, mut slope: f64) -> Option<usize> {
        let Iterate { reduced, direction, .. } = &self.state;
        // Write every variable, but advance only past those that can enter. That avoids a jump that
        // the processor cannot predict.
        self.breakpoints.resize(self.variables.len() + 1, (0.0, 0));
        let mut count = 0;
        for (variable, (entry, direction)) in (0..).zip(self.pivot_row.iter().zip(direction)) {
            self.breakpoints[count].1 = variable;
            count += usize::from(entry * direction * self.excess > LEAST_PIVOT);
        }
        let points = &mut self.breakpoints[..count];
        let size = |point: &(f64, u32)| self.pivot_row[point.1 as usize].abs();
        for point in points.iter_mut() {
            let cost = reduced[point.1 as usize] * direction[point.1 as usize];
            point.0 = if cost > 0.0 { cost / size(point) } else { 0.0 };
        }
        self.factor.effort += 8 * count as u64;
        let mut sorted = 0;
        let mut largest = 0.0f64;
        for place in 0..count {
            if place == sorted {
                // Few are ever passed, so only a few more are sorted each time.
                let rest = &mut points[sorted..];
                let more = (8 + 4 * sorted).min(count - sorted);
                rest.select_nth_unstable_by_key(more - 1, |point| point.0.to_bits());
                rest[..more].sort_unstable_by_key(|point| point.0.to_bits());
                sorted += more;
            }
            let Variable { lower, upper, .. } = self.variables[points[place].1 as usize];
            slope -= size(&points[place]) * (upper - lower);
            largest = largest.max(size(&points[place]));
            if slope < TOLERANCE / 2.0 {
                let least_size = PIVOT_THRESHOLD * largest.min(1.0);
                return points[..=place].iter().rposition(|it| size(it) >= least_size);
            }
        }
        None
    }

    /// Moves the first few breakpoints' variables to their other bounds.
    fn flip(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut change = std::mem::take(&mut self.scratch);
        zeros(&mut change, self.factor.len());
        for &(_, number) in &self.breakpoints[..count] {
            let at = number as usize;
            let variable = &self.variables[number as usize];
            let is_rising = self.state.direction[at] > 0.0;
            let value = if is_rising { variable.upper } else { variable.lower };
            self.add_column(&mut change, number, value - self.state.values[at]);
            self.state.values[at] = value;
            self.state.direction[at] = direction_at(variable, is_rising);
        }
        self.factor.solve(&mut change, false);
        self.state.basics.iter_mut().zip(&change).for_each(|(basic, change)| basic.value -= change);
        self.scratch = change;
    }

    /// Forrest and Goldfarb's update of the edge weights. Returns that of the entering variable.
    fn update_edge_weights(&mut self, pivot: f64) -> f64 {
        let length: f64 = self.inverse_row.iter().map(|entry| entry * entry).sum();
        self.factor.solve(&mut self.inverse_row, false);
        for ((basic, entry), product) in
            self.state.basics.iter_mut().zip(&self.entering).zip(&self.inverse_row)
        {
            if *entry != 0.0 {
                let ratio = entry / pivot;
                basic.edge_weight = (basic.edge_weight + ratio * (ratio * length - 2.0 * product))
                    .max(LEAST_EDGE_WEIGHT);
            }
        }
        (length / (pivot * pivot)).max(LEAST_EDGE_WEIGHT)
    }
}

#[inline(always)]
fn row_of_slack(variable: u32, columns: usize) -> Option<u32> {
    variable.checked_sub(columns as u32)
}

#[inline]
fn direction_at(variable: &Variable, is_upper: bool) -> f64 {
    match (variable.lower < variable.upper, is_upper) {
        (false, _) => 0.0,
        (true, false) => 1.0,
        (true, true) => -1.0,
    }
}
