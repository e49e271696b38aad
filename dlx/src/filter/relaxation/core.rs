//! The part of the model that the simplex works on.
//!
//! Most columns of a wide problem are too dear ever to matter, and most rows that only set an upper
//! bound are never tight. So the simplex gets a *core* of cheap columns and of rows that bind. The
//! caller checks each result against the whole model, and adds what it finds missing.
//!
//! The simplex gets reduced costs in place of costs, and so only finds corrections to the prices.
//! Its numbers are then small even where the costs are far beyond the precision of floating point.

use super::duals::{self, Duals, Fixed, Subject};
use super::model::Model;
use super::simplex::{Simplex, TOLERANCE, Variable};
use crate::tuning::Tuning;

const ABSENT: u32 = u32::MAX;

/// More columns than this overflow the caches, so they are put in the model's order, and read in one sweep.
const CACHED_COLUMNS: usize = 1 << 16;

/// A basis in the model's numbering, as (number, steepest-edge weight).
#[derive(Clone, Default)]
pub(super) struct Basis {
    pub columns: Vec<(u32, f32)>,
    /// The rows that are tight have a weight of 0. Others are here because they nearly are.
    pub rows: Vec<(u32, f32)>,
}

/// A set of the model's rows or columns, each with its number in the simplex.
#[derive(Default)]
pub(super) struct Members {
    pub list: Vec<u32>,
    numbers: Vec<u32>,
}

impl Members {
    fn clear(&mut self, size: usize) {
        self.list.drain(..).for_each(|member| self.numbers[member as usize] = ABSENT);
        self.numbers.resize(size, ABSENT);
    }

    #[inline]
    fn add(&mut self, member: u32) {
        if self.numbers[member as usize] == ABSENT {
            self.numbers[member as usize] = self.list.len() as u32;
            self.list.push(member);
        }
    }

    fn sort(&mut self) {
        self.list.sort_unstable();
        (0..).zip(&self.list).for_each(|(number, &member)| self.numbers[member as usize] = number);
    }

    #[inline]
    pub fn number(&self, member: u32) -> Option<u32> {
        Some(self.numbers[member as usize]).filter(|&number| number != ABSENT)
    }
}

#[derive(Default)]
pub(super) struct Core {
    pub simplex: Simplex,
    /// Live columns. In the simplex, dead ones that hold up the basis follow them.
    pub columns: Members,
    dead: Vec<u32>,
    rows: Members,
    /// Rows that a solution has broken.
    broken: Vec<u32>,
    /// The value of each variable of the simplex, as of [`Self::read_back`].
    pub values: Vec<f64>,
    /// By the model's row; all 0 between uses.
    sums: Vec<f64>,
    keys: Vec<(f32, u32)>,
}

/// A small cost of its own for each column, from 1 to 2, so that the simplex meets no ties.
fn noise(column: u32) -> f64 {
    let mixed = u64::from(column + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    1.0 + ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f64
        / f64::from(1 << 24)
}

impl Core {
    /// Starts with the live columns of the basis, and those with the least reduced costs.
    pub fn choose(
        &mut self,
        subject: Subject<'_>,
        reduced: &[Fixed],
        basis: &Basis,
        tuning: &Tuning,
    ) {
        let live = subject.view.live;
        self.columns.clear(subject.model.column_count as usize);
        self.broken.clear();
        self.sums.resize(subject.model.ranges.len(), 0.0);
        let needs: usize =
            subject.needy_rows().map(|row| subject.scaled_range(row).0.ceil() as usize).sum();
        let wanted = tuning.core_columns + tuning.core_columns_a_need * needs;
        if live.len() <= wanted + wanted / 2 {
            return subject.columns().for_each(|column| self.columns.add(column));
        }
        let is_live = |column: &u32| live.binary_search_by_key(column, |it| it.option.0).is_ok();
        basis.columns.iter().map(|it| it.0).filter(is_live).for_each(|it| self.columns.add(it));
        subject.others().for_each(|column| self.columns.add(column));
        self.keys.clear();
        self.keys.extend(subject.options().map(|column| {
            // Noise spreads the choice among equal costs over the whole problem.
            ((duals::units(reduced[column as usize]) + 1e-3 * noise(column)) as f32, column)
        }));
        if !basis.columns.is_empty() {
            return self.add_least(wanted);
        }
        // Poor prices say little across rows, so each row gets its own cheapest columns.
        self.keys.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let spare = tuning.core_columns_a_row as f64;
        for &(_, column) in &self.keys {
            let rows = subject.model.rows_of(column).iter().map(|&row| row as usize);
            let need = |row: usize| subject.scaled_range(row as u32).0;
            let is_short = |row: usize| self.sums[row] < 2.0 * need(row) + spare;
            let is_gain = reduced[column as usize] < 0 && self.columns.list.len() < wanted;
            if is_gain || rows.clone().any(|row| need(row) > 0.0 && is_short(row)) {
                rows.for_each(|row| self.sums[row] += 1.0);
                self.columns.add(column);
            }
        }
        self.sums.fill(0.0);
    }

    fn add_least(&mut self, count: usize) {
        if count < self.keys.len() {
            self.keys.select_nth_unstable_by(count, |one, other| one.0.total_cmp(&other.0));
        }
        self.keys.iter().take(count).for_each(|&(_, column)| self.columns.add(column));
    }

    /// Adds the live columns with the least keys, of those that have one. Says whether any has.
    pub fn add_columns(&mut self, subject: Subject<'_>, key: impl Fn(u32) -> Option<f64>) -> bool {
        self.keys.clear();
        let outside = subject.columns().filter(|&column| self.columns.number(column).is_none());
        self.keys.extend(outside.filter_map(|column| Some((key(column)? as f32, column))));
        self.add_least(50 + 2 * self.rows.list.len());
        !self.keys.is_empty()
    }

    /// Adds the rows that the last solution breaks, and says whether there are any.
    pub fn add_broken_rows(&mut self, subject: Subject<'_>) -> bool {
        let before = self.broken.len();
        let used = || self.columns.list.iter().zip(&self.values).filter(|it| *it.1 > TOLERANCE);
        for (&column, value) in used() {
            subject
                .model
                .scaled_entries(column)
                .for_each(|(row, weight)| self.sums[row as usize] += value * weight);
        }
        for &row in used().flat_map(|(&column, _)| subject.model.rows_of(column)) {
            let sum = std::mem::take(&mut self.sums[row as usize]);
            if sum > subject.scaled_range(row).1 + 1e-4 && self.rows.number(row).is_none() {
                self.broken.push(row);
            }
        }
        self.broken.len() > before
    }

    fn choose_rows(&mut self, subject: Subject<'_>, basis: &Basis, tuning: &Tuning) {
        let Self { rows, columns, sums, broken, .. } = self;
        rows.clear(subject.model.ranges.len());
        subject.needy_rows().for_each(|row| rows.add(row));
        let mut touched = Vec::new();
        for (row, weight) in columns.list.iter().flat_map(|&column| subject.model.entries(column)) {
            if sums[row as usize] == 0.0 {
                touched.push(row);
            }
            sums[row as usize] += f64::from(weight);
        }
        let takes_all = touched.len() <= rows.list.len() + tuning.core_rows;
        for &row in &touched {
            let (least, most) = subject.ranges[row as usize];
            if least > 0 || takes_all && sums[row as usize] > f64::from(most) {
                rows.add(row);
            }
        }
        let earlier = basis.rows.iter().map(|it| it.0).chain(broken.iter().copied());
        earlier.filter(|&row| sums[row as usize] > 0.0).for_each(|row| rows.add(row));
        touched.into_iter().for_each(|row| sums[row as usize] = 0.0);
    }

    /// Starts the simplex on the core, from the basis. Rows outside the core lose their prices.
    /// `noise_size` is the least of the small costs that break ties.
    pub fn build(
        &mut self,
        subject: Subject<'_>,
        duals: &mut Duals,
        basis: &Basis,
        tuning: &Tuning,
        noise_size: f64,
    ) {
        if self.columns.list.len() > CACHED_COLUMNS {
            self.columns.sort();
        }
        self.choose_rows(subject, basis, tuning);
        let Self { simplex, columns, rows, dead, .. } = self;
        let kept: Vec<_> = rows.list.iter().map(|&row| (row, duals.of(row))).collect();
        duals.set(subject.model, kept);
        let rows_of = |column| {
            subject
                .model
                .scaled_entries(column)
                .filter_map(|(row, weight)| Some((rows.number(row)?, weight)))
        };
        simplex.columns.clear();
        simplex.variables.clear();
        for &column in &columns.list {
            simplex.columns.push_weighted(rows_of(column));
            // Prices for slightly lower costs leave no true reduced cost below 0, so the bound loses
            // little. Without costs, the noise favours few options and no colours.
            let noise = if subject.is_option(column) && !subject.is_priced {
                noise(column)
            } else {
                -noise(column)
            };
            let cost = duals::units(duals.reduced_cost(&subject, column)) + noise_size * noise;
            simplex.variables.push(Variable { cost, lower: 0.0, upper: 1.0, weight: 0.0 });
        }
        dead.clear();
        for &(column, weight) in &basis.columns {
            if let Some(number) = columns.number(column) {
                simplex.variables[number as usize].weight = weight;
            } else if rows_of(column).next().is_some() {
                // A fixed variable may have any cost, and 0 leaves the prices as they are.
                dead.push(column);
                simplex.columns.push_weighted(rows_of(column));
                simplex.variables.push(Variable { weight, ..Variable::default() });
            }
        }
        let first_slack = simplex.variables.len();
        simplex.variables.extend(rows.list.iter().map(|&row| {
            let (least, most) = subject.scaled_range(row);
            let cost = if least == most {
                0.0
            } else {
                -duals::units(duals.of(row)) / subject.model.scale(row)
            };
            Variable { cost, lower: -most, upper: -least, weight: 1.0 }
        }));
        for (number, weight) in basis.rows.iter().filter_map(|it| Some((rows.number(it.0)?, it.1)))
        {
            simplex.variables[first_slack + number as usize].weight = weight;
        }
        simplex.start();
    }

    /// Takes the simplex's corrections into the prices, and returns the largest.
    pub fn read_back(&mut self, subject: Subject<'_>, duals: &mut Duals, basis: &mut Basis) -> f64 {
        self.simplex.write_basis();
        self.simplex.write_values(&mut self.values);
        let (columns, slacks) = self.simplex.variables.split_at(self.simplex.columns.len());
        basis.columns.clear();
        let numbered = self.columns.list.iter().chain(&self.dead).zip(columns);
        basis
            .columns
            .extend(numbered.map(|(&column, it)| (column, it.weight)).filter(|it| it.1 > 0.0));
        basis.rows.clear();
        let mut corrected = Vec::with_capacity(slacks.len());
        let mut largest = 0.0f64;
        for (number, (&row, slack)) in self.rows.list.iter().zip(slacks).enumerate() {
            let is_near = self.values[columns.len() + number] < slack.lower + 0.25;
            if slack.weight == 0.0 || slack.upper < 0.0 || is_near {
                basis.rows.push((row, slack.weight));
            }
            if slack.weight == 0.0 || slack.lower == slack.upper {
                let correction = self.simplex.dual(number);
                largest = largest.max(correction.abs());
                corrected.push((
                    row,
                    duals.of(row) + duals::fixed(correction * subject.model.scale(row)),
                ));
            }
        }
        duals.set(subject.model, corrected);
        largest
    }

    /// The prices that prove the core infeasible.
    pub fn ray(&self, model: &Model) -> impl Iterator<Item = (u32, Fixed)> {
        // A ray may have any length, and a long one loses less to rounding.
        let price = |number, row| {
            duals::fixed(
                1024.0
                    * f64::from(model.weight_bits).exp2()
                    * model.scale(row)
                    * self.simplex.ray(number),
            )
        };
        self.rows.list.iter().enumerate().map(move |(number, &row)| (row, price(number, row)))
    }
}
