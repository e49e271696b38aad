//! The core problem: the part of the model that the simplex works on.
//!
//! Most columns of a wide problem cost too much ever to matter, and most rows that only set an
//! upper bound are never tight. So the simplex gets a *core* of cheap columns and binding rows,
//! much as in the set-covering heuristic of Caprara, Fischetti and Toth (1999). The optimiser
//! checks each result against the whole model and adds what is missing, so our core loses nothing.
//!
//! The simplex is given reduced costs in place of costs, so it finds only corrections to the duals.
//! Its numbers then stay small even if the costs are far beyond the precision of floating point.

use super::duals::{self, Duals, Fixed, Subject};
use super::model::LpModel;
use super::simplex::{Simplex, TOLERANCE, Variable};
use crate::tuning::Tuning;

const ABSENT: u32 = u32::MAX;

/// A core with more columns than this overflows the caches. Its columns are sorted, so that the
/// model is read in order.
const CACHED_COLUMNS: usize = 1 << 16;

/// The scale of the perturbation that breaks ties between equal reduced costs when a core is
/// chosen.
const TIE_BREAK: f64 = 1e-3;

/// One round of sifting adds at most this many columns, and so many more for each row of the core.
const NEW_COLUMNS: usize = 50;
const NEW_COLUMNS_A_ROW: usize = 2;

/// A row outside the core is added only if its scaled sum is too high by more than this.
const ROW_TOLERANCE: f64 = 1e-4;

/// A row whose scaled sum is this near its upper bound stays in the next core, since it may soon
/// bind.
const NEARLY_TIGHT: f64 = 0.25;

/// A ray may have any length. It is stretched by this, because a long one loses less to rounding.
const RAY_LENGTH: f64 = 1024.0;

/// A basis in the model's numbering, as (number, steepest-edge weight).
#[derive(Clone, Default)]
pub(super) struct Basis {
    pub columns: Vec<(u32, f32)>,
    /// The rows to keep in the core. One whose slack is not basic has an edge weight of 0.
    pub rows: Vec<(u32, f32)>,
}

/// A set of the model's rows or columns, each with its number in the simplex.
#[derive(Default)]
pub(super) struct CoreSubset {
    pub list: Vec<u32>,
    numbers: Vec<u32>,
}

impl CoreSubset {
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
    /// The live columns of the core.
    pub columns: CoreSubset,
    /// Columns of the starting basis that are no longer live. The simplex has them after the live
    /// ones, fixed at 0, so that the basis stays regular.
    dead: Vec<u32>,
    rows: CoreSubset,
    /// Rows outside the core that an LP solution has violated.
    violated: Vec<u32>,
    /// The value of each variable of the simplex, as of [`Self::read_back`].
    pub values: Vec<f64>,
    /// By the model's row; all 0 between uses.
    sums: Vec<f64>,
    /// Scratch space: candidate columns, each after the key that ranks it.
    keys: Vec<(f32, u32)>,
}

/// A pseudo-random number from 1 to 2 for each column. Perturbing the costs by it keeps the simplex
/// from stalling on ties.
fn perturbation(column: u32) -> f64 {
    let mixed = u64::from(column + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let top_bits = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40;
    1.0 + top_bits as f64 / f64::from(1 << 24)
}

impl Core {
    /// Chooses the first columns: the live ones of the basis, and those with the least reduced
    /// costs. A residue that is not much wider than a core is taken whole.
    pub fn choose(
        &mut self,
        subject: Subject<'_>,
        reduced: &[Fixed],
        basis: &Basis,
        tuning: &Tuning,
    ) {
        let live = subject.view.live;
        self.columns.clear(subject.model.column_count as usize);
        self.violated.clear();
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
            // The perturbation spreads the choice among equal costs over the whole problem.
            (
                (duals::units(reduced[column as usize]) + TIE_BREAK * perturbation(column)) as f32,
                column,
            )
        }));
        if !basis.columns.is_empty() {
            return self.add_least(wanted);
        }
        // Without a basis the duals are poor, and reduced costs cannot be compared across rows. So
        // each row gets its own cheapest columns.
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

    /// Adds the `count` candidates with the least keys.
    fn add_least(&mut self, count: usize) {
        if count < self.keys.len() {
            self.keys.select_nth_unstable_by(count, |one, other| one.0.total_cmp(&other.0));
        }
        self.keys.iter().take(count).for_each(|&(_, column)| self.columns.add(column));
    }

    /// Pricing: of the outside columns that have a key, adds those with the least. Says whether
    /// there were any.
    pub fn add_columns(&mut self, subject: Subject<'_>, key: impl Fn(u32) -> Option<f64>) -> bool {
        self.keys.clear();
        let outside = subject.columns().filter(|&column| self.columns.number(column).is_none());
        self.keys.extend(outside.filter_map(|column| Some((key(column)? as f32, column))));
        self.add_least(NEW_COLUMNS + NEW_COLUMNS_A_ROW * self.rows.list.len());
        !self.keys.is_empty()
    }

    /// Notes the outside rows that the last solution violates, and says whether there are any.
    pub fn add_violated_rows(&mut self, subject: Subject<'_>) -> bool {
        let before = self.violated.len();
        let used = || self.columns.list.iter().zip(&self.values).filter(|it| *it.1 > TOLERANCE);
        for (&column, value) in used() {
            for (row, weight) in subject.model.scaled_entries(column) {
                self.sums[row as usize] += value * weight;
            }
        }
        for &row in used().flat_map(|(&column, _)| subject.model.rows_of(column)) {
            let sum = std::mem::take(&mut self.sums[row as usize]);
            if sum > subject.scaled_range(row).1 + ROW_TOLERANCE && self.rows.number(row).is_none()
            {
                self.violated.push(row);
            }
        }
        self.violated.len() > before
    }

    /// Chooses the rows: all that have a lower bound, and those that were tight or violated before.
    /// If the others are few, it also takes each that the core's columns could overfill.
    fn choose_rows(&mut self, subject: Subject<'_>, basis: &Basis, tuning: &Tuning) {
        let Self { rows, columns, sums, violated, .. } = self;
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
        let earlier = basis.rows.iter().map(|it| it.0).chain(violated.iter().copied());
        earlier.filter(|&row| sums[row as usize] > 0.0).for_each(|row| rows.add(row));
        touched.into_iter().for_each(|row| sums[row as usize] = 0.0);
    }

    /// Starts the simplex on the core, from the basis. The duals of rows outside the core become 0.
    /// `perturbation_scale` is the scale of the cost perturbation.
    pub fn build(
        &mut self,
        subject: Subject<'_>,
        duals: &mut Duals,
        basis: &Basis,
        tuning: &Tuning,
        perturbation_scale: f64,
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
            // Perturb costs downwards: duals for slightly lower costs leave no true reduced cost
            // below 0, so the bound loses little. Without costs, perturb the options upwards, which
            // favours covers with few options and no colours.
            let perturbation = if subject.is_option(column) && !subject.has_costs {
                perturbation(column)
            } else {
                -perturbation(column)
            };
            let cost = duals::units(duals.reduced_cost(&subject, column))
                + perturbation_scale * perturbation;
            simplex.variables.push(Variable { cost, lower: 0.0, upper: 1.0, edge_weight: 0.0 });
        }
        dead.clear();
        for &(column, weight) in &basis.columns {
            if let Some(number) = columns.number(column) {
                simplex.variables[number as usize].edge_weight = weight;
            } else if rows_of(column).next().is_some() {
                // A fixed variable may have any cost, and 0 leaves the duals as they are.
                dead.push(column);
                simplex.columns.push_weighted(rows_of(column));
                simplex.variables.push(Variable { edge_weight: weight, ..Variable::default() });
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
            Variable { cost, lower: -most, upper: -least, edge_weight: 1.0 }
        }));
        for (number, weight) in basis.rows.iter().filter_map(|it| Some((rows.number(it.0)?, it.1)))
        {
            simplex.variables[first_slack + number as usize].edge_weight = weight;
        }
        simplex.start();
    }

    /// Reads the simplex's basis and values, and adds its corrections to the duals. Returns the
    /// largest correction.
    pub fn read_back(&mut self, subject: Subject<'_>, duals: &mut Duals, basis: &mut Basis) -> f64 {
        self.simplex.write_basis();
        self.simplex.write_values(&mut self.values);
        let (columns, slacks) = self.simplex.variables.split_at(self.simplex.columns.len());
        basis.columns.clear();
        let numbered = self.columns.list.iter().chain(&self.dead).zip(columns);
        basis
            .columns
            .extend(numbered.map(|(&column, it)| (column, it.edge_weight)).filter(|it| it.1 > 0.0));
        basis.rows.clear();
        let mut corrected = Vec::with_capacity(slacks.len());
        let mut largest = 0.0f64;
        for (number, (&row, slack)) in self.rows.list.iter().zip(slacks).enumerate() {
            let is_near = self.values[columns.len() + number] < slack.lower + NEARLY_TIGHT;
            if slack.edge_weight == 0.0 || slack.upper < 0.0 || is_near {
                basis.rows.push((row, slack.edge_weight));
            }
            if slack.edge_weight == 0.0 || slack.lower == slack.upper {
                let correction = self.simplex.dual(number);
                largest = largest.max(correction.abs());
                let change = duals::fixed(correction * subject.model.scale(row));
                corrected.push((row, duals.of(row) + change));
            }
        }
        duals.set(subject.model, corrected);
        largest
    }

    /// The dual ray that proves the core infeasible.
    pub fn ray(&self, model: &LpModel) -> impl Iterator<Item = (u32, Fixed)> {
        let length = RAY_LENGTH * f64::from(model.weight_bits).exp2();
        self.rows.list.iter().enumerate().map(move |(number, &row)| {
            (row, duals::fixed(length * model.scale(row) * self.simplex.ray(number)))
        })
    }
}
