//! The dual simplex method, for a matrix whose variables all have both bounds.
//!
//! Each row has a *slack*, which is minus the sum of its columns. With both bounds on everything,
//! any basis can be a start: each other variable goes to the bound that its reduced cost favours.
//! Each pivot then mends one basic variable that is out of bounds, and the objective, which is a
//! lower bound all along, rises. The leaving variable is picked by dual steepest edge, and the
//! entering one by the ratio test that flips bounds.

use super::factor::{Factor, Member};
use crate::adjacency::WeightedAdjacency;

/// A value this little beyond its bound is within it.
pub(super) const TOLERANCE: f64 = 1e-6;

const LEAST_PIVOT: f64 = 1e-7;

/// The basis is factored afresh after this many updates.
const MOST_UPDATES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    /// [`Simplex::ray`] says why.
    Infeasible,
    /// The objective has passed the cut-off.
    CutOff,
    /// The pivots or the effort are used up.
    Unfinished,
    /// Rounding errors have taken over.
    Failed,
}

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub cut_off: f64,
    pub pivots: u64,
    pub effort: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Variable {
    pub cost: f64,
    pub lower: f64,
    pub upper: f64,
    /// Its steepest-edge weight if it is to start in the basis, and otherwise 0.
    pub weight: f32,
}

/// A position of the basis. A retired one is all zeros, and so never out of bounds.
#[derive(Clone, Copy, Default)]
struct Basic {
    variable: u32,
    value: f64,
    lower: f64,
    upper: f64,
    weight: f64,
}

/// All that a pivot changes, but for the factors.
#[derive(Default)]
struct State {
    basics: Vec<Basic>,
    reduced: Vec<f64>,
    /// For each variable, the way that it can move: 1 from its lower bound, -1 from its upper, and
    /// 0 if it is basic or fixed.
    freedom: Vec<f64>,
    /// The value of each variable that is not basic, and otherwise 0.
    values: Vec<f64>,
}

impl State {
    fn copy(&mut self, other: &Self) {
        self.basics.clone_from(&other.basics);
        self.reduced.clone_from(&other.reduced);
        self.freedom.clone_from(&other.freedom);
        self.values.clone_from(&other.values);
    }
}

#[derive(Default)]
pub(super) struct Simplex {
    /// The columns, and then the slacks.
    pub variables: Vec<Variable>,
    /// The rows of each column.
    pub columns: WeightedAdjacency<f64>,
    rows: WeightedAdjacency<f64>,
    column_count: usize,
    factor: Factor,
    state: State,
    saved: State,
    /// The leaving position's row of the inverse, and that times each variable's column.
    inverse_row: Vec<f64>,
    pivot_row: Vec<f64>,
    /// Whether the leaving variable is above its upper bound (1), or below its lower (-1).
    excess: f64,
    entering: Vec<f64>,
    other: Vec<f64>,
    /// Each variable that could enter, after the step at which its reduced cost changes sign.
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

    /// Starts on the programme in `variables` and `columns`, from the basis that their weights give.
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
        let offered: Vec<_> =
            (0..columns.len() as u32).filter(|&it| columns[it as usize].weight > 0.0).collect();
        let is_tight: Vec<_> = slacks.iter().map(|slack| slack.weight == 0.0).collect();
        let members =
            self.factor.build(offered.iter().map(|&it| self.columns.edges(it)), &is_tight);
        self.state.basics.clear();
        self.state.basics.extend(members.into_iter().map(|member| {
            let variable = match member {
                Member::Slack(row) => self.column_count as u32 + row,
                Member::Offered(place) => offered[place as usize],
            };
            let Variable { lower, upper, weight, .. } = self.variables[variable as usize];
            let weight = if weight > 0.0 { weight.into() } else { 1.0 };
            Basic { variable, value: 0.0, lower, upper, weight }
        }));
        self.find_reduced_costs();
        self.find_values();
    }

    fn find_reduced_costs(&mut self) {
        let State { basics, reduced, freedom, values } = &mut self.state;
        self.inverse_row.clear();
        self.inverse_row.extend(basics.iter().map(|it| self.variables[it.variable as usize].cost));
        self.factor.solve_transposed(&mut self.inverse_row, 0);
        let dual =
            |row: &u32| self.inverse_row[self.factor.position_of_row[*row as usize] as usize];
        reduced.clear();
        freedom.clear();
        for ((number, variable), value) in (0..).zip(&self.variables).zip(values.iter_mut()) {
            let cost = variable.cost
                - match row_of_slack(number, self.column_count) {
                    Some(row) => dual(&row),
                    None => {
                        self.columns.edges(number).map(|(row, weight)| weight * dual(&row)).sum()
                    }
                };
            // A variable changes its bound only for more than a rounding error.
            let is_upper = cost < -1e-9 || cost < 1e-9 && *value > variable.lower;
            *value = if is_upper { variable.upper } else { variable.lower };
            reduced.push(cost);
            freedom.push(freedom_at(variable, is_upper));
        }
        for basic in basics.iter().map(|basic| basic.variable as usize) {
            reduced[basic] = 0.0;
            freedom[basic] = 0.0;
            values[basic] = 0.0;
        }
        self.factor.effort += (2 * self.columns.edge_count() + 8 * self.variables.len()) as u64;
    }

    fn find_values(&mut self) {
        let mut sums = std::mem::take(&mut self.other);
        zeros(&mut sums, self.factor.len());
        for (variable, &value) in self.state.values.iter().enumerate().filter(|it| *it.1 != 0.0) {
            self.add_column(&mut sums, variable as u32, -value);
        }
        self.factor.solve(&mut sums, false);
        self.state.basics.iter_mut().zip(&sums).for_each(|(basic, &value)| basic.value = value);
        self.other = sums;
    }

    #[inline]
    fn add_column(&self, vector: &mut [f64], variable: u32, times: f64) {
        let mut add = |(row, weight): (u32, f64)| {
            vector[self.factor.position_of_row[row as usize] as usize] += weight * times
        };
        match row_of_slack(variable, self.column_count) {
            Some(row) => add((row, 1.0)),
            None => self.columns.edges(variable).for_each(add),
        }
    }

    fn live_basics(&self) -> impl Iterator<Item = &Basic> {
        self.state.basics.iter().filter(|basic| basic.weight > 0.0)
    }

    /// Writes the basis into the weights of `variables`.
    pub fn write_basis(&mut self) {
        self.variables.iter_mut().for_each(|variable| variable.weight = 0.0);
        for basic in self.state.basics.iter().filter(|basic| basic.weight > 0.0) {
            self.variables[basic.variable as usize].weight = (basic.weight as f32).clamp(1e-4, 1e9);
        }
    }

    /// The value of every variable.
    pub fn write_values(&self, values: &mut Vec<f64>) {
        values.clone_from(&self.state.values);
        self.live_basics().for_each(|basic| values[basic.variable as usize] = basic.value);
    }

    /// The price of a row, which is what its slack's cost exceeds its reduced cost by.
    pub fn dual(&self, row: usize) -> f64 {
        let slack = self.column_count + row;
        self.variables[slack].cost - self.state.reduced[slack]
    }

    /// After [`Status::Infeasible`], the row's price in a direction in which the bound has no end.
    pub fn ray(&self, row: usize) -> f64 {
        self.excess * self.inverse_row[self.factor.position_of_row[row] as usize]
    }

    pub fn objective(&self) -> f64 {
        self.state.reduced.iter().zip(&self.state.values).map(|(cost, value)| cost * value).sum()
    }

    pub fn solve(&mut self, limit: Limit) -> Status {
        let last_pivot = self.pivots + limit.pivots;
        let effort = self.effort().saturating_add(limit.effort);
        let mut failures = 0;
        loop {
            let until_stale = MOST_UPDATES.saturating_sub(self.factor.updates()) as u64;
            let pivots = until_stale.min(last_pivot - self.pivots);
            let status = self.pivot_until(Limit { pivots, ..limit }, effort);
            failures += u32::from(status == Status::Failed);
            let is_stale = status == Status::Failed && failures < 3
                || status == Status::Unfinished && self.factor.updates() >= MOST_UPDATES;
            if !is_stale {
                return status;
            }
            self.write_basis();
            self.restart();
        }
    }

    /// How far the objective rises in a few pivots if a basic column is fixed at `value`; infinite
    /// if that is impossible or passes the cut-off. The solution then is as it was.
    pub fn look_ahead(&mut self, column: u32, value: f64, limit: Limit) -> f64 {
        if self.factor.updates() > MOST_UPDATES / 4 {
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
            self.state.basics.iter_mut().filter(|it| it.variable == column && it.weight > 0.0)
        {
            (basic.lower, basic.upper) = (value, value);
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
            if pivot % 4 == 3 && limit.cut_off.is_finite() && self.objective() > limit.cut_off {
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

    /// The position that is furthest out of bounds, for the length of its edge.
    fn leaving(&self) -> Option<usize> {
        let mut best = None;
        let mut steepest = 0.0;
        for (position, basic) in self.state.basics.iter().enumerate() {
            let (below, above) = (basic.lower - basic.value, basic.value - basic.upper);
            let beyond = if below > above { below } else { above };
            if beyond > TOLERANCE && beyond * beyond > steepest * basic.weight {
                best = Some(position);
                steepest = beyond * beyond / basic.weight;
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
        // The pivot is known from its row and from its column, and the two must agree.
        let error = (pivot - self.pivot_row[entering as usize]).abs();
        if error.is_nan() || error > 1e-6 * pivot.abs() {
            return Err(Status::Failed);
        }
        self.flip(flips);
        let weight = self.update_weights(pivot);

        let State { basics, reduced, freedom, values } = &mut self.state;
        let at = entering as usize;
        let out = leaving.variable as usize;
        let dual_step = if reduced[at] * freedom[at] > 0.0 { reduced[at] / pivot } else { 0.0 };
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
        basics.push(Basic { variable: entering, value: values[at] + step, lower, upper, weight });
        freedom[at] = 0.0;
        values[at] = 0.0;
        freedom[out] = freedom_at(&self.variables[out], is_above);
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
            if entry.abs() > 1e-11 {
                *slack = entry;
                self.rows
                    .edges(row)
                    .for_each(|(column, weight)| columns[column as usize] += weight * entry);
                self.factor.effort += 4 + self.rows.of(row).len() as u64;
            }
        }
    }

    /// Sorts the first breakpoints, and returns the place of the one to enter; those before it flip
    /// to their other bounds. `slope` is how fast the objective rises at first.
    fn ratio_test(&mut self, mut slope: f64) -> Option<usize> {
        let State { reduced, freedom, .. } = &self.state;
        // Every variable is written, and only those that can enter are kept, which needs no branch.
        self.breakpoints.resize(self.variables.len() + 1, (0.0, 0));
        let mut count = 0;
        for (variable, (entry, freedom)) in (0..).zip(self.pivot_row.iter().zip(freedom)) {
            self.breakpoints[count].1 = variable;
            count += usize::from(entry * freedom * self.excess > LEAST_PIVOT);
        }
        let points = &mut self.breakpoints[..count];
        let size = |point: &(f64, u32)| self.pivot_row[point.1 as usize].abs();
        for point in points.iter_mut() {
            let cost = reduced[point.1 as usize] * freedom[point.1 as usize];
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
                // A shorter step is better than a pivot so small that it magnifies errors.
                return points[..=place].iter().rposition(|it| size(it) >= 0.1 * largest.min(1.0));
            }
        }
        None
    }

    /// Moves the first few breakpoints' variables to their other bounds.
    fn flip(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut change = std::mem::take(&mut self.other);
        zeros(&mut change, self.factor.len());
        for &(_, number) in &self.breakpoints[..count] {
            let at = number as usize;
            let variable = &self.variables[number as usize];
            let is_rising = self.state.freedom[at] > 0.0;
            let value = if is_rising { variable.upper } else { variable.lower };
            self.add_column(&mut change, number, value - self.state.values[at]);
            self.state.values[at] = value;
            self.state.freedom[at] = freedom_at(variable, is_rising);
        }
        self.factor.solve(&mut change, false);
        self.state.basics.iter_mut().zip(&change).for_each(|(basic, change)| basic.value -= change);
        self.other = change;
    }

    /// Forrest and Goldfarb's update. Returns the weight of the entering variable.
    fn update_weights(&mut self, pivot: f64) -> f64 {
        let length: f64 = self.inverse_row.iter().map(|entry| entry * entry).sum();
        self.factor.solve(&mut self.inverse_row, false);
        for ((basic, entry), product) in
            self.state.basics.iter_mut().zip(&self.entering).zip(&self.inverse_row)
        {
            if *entry != 0.0 {
                let ratio = entry / pivot;
                basic.weight = (basic.weight + ratio * (ratio * length - 2.0 * product)).max(1e-4);
            }
        }
        (length / (pivot * pivot)).max(1e-4)
    }
}

#[inline(always)]
fn row_of_slack(variable: u32, columns: usize) -> Option<u32> {
    variable.checked_sub(columns as u32)
}

#[inline]
fn freedom_at(variable: &Variable, is_upper: bool) -> f64 {
    match (variable.lower < variable.upper, is_upper) {
        (false, _) => 0.0,
        (true, false) => 1.0,
        (true, true) => -1.0,
    }
}
