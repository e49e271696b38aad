//! Safe lower bounds from rounded duals, in integer arithmetic.
//!
//! Give each row a dual value. A column's *reduced cost* is its cost, less the dual of each of its
//! rows times its coefficient there. A cover then costs the sum of its reduced costs, plus each
//! dual times its row's sum. So it costs at least the sum of all negative reduced costs, plus each
//! dual times the least that its row may hold (or the most, if the dual is negative).
//!
//! This is the Lagrangian bound. It is valid for *any* duals, and the best duals give the bound of
//! the linear relaxation. If every cost is taken as 0, a bound above 0 is a Farkas certificate that
//! there is no cover.
//!
//! Neumaier and Shcherbina (2004) make such bounds safe by directed rounding. We round the duals to
//! fixed point instead, and evaluate the bound exactly in 128 bits. So a fault in the simplex can
//! cost time, but never an answer.

use super::model::{LpModel, Range};
use crate::kernel::View;
use crate::problem::Matrix;

/// A cost or a dual in fixed point, where [`ONE`] is the model's unit of cost.
pub(super) type Fixed = i128;

/// One unit of cost in fixed point.
pub(super) const ONE: Fixed = 1 << 30;

/// Duals are clamped so that none times a coefficient is much beyond this. Then a sum over
/// [`MOST_ENTRIES`] entries cannot overflow.
const HIGHEST: Fixed = 1 << 96;
pub(super) const MOST_ENTRIES: usize = 1 << 27;

/// A number of smaller magnitude fits in an `i64`.
const I64_RANGE: f64 = 9e18;

/// Converts units of cost to fixed point. Any input, even NaN, gives a usable dual.
pub(super) fn fixed(units: f64) -> Fixed {
    let parts = units * ONE as f64;
    // Converting through 64 bits is much quicker.
    if parts.abs() < I64_RANGE {
        (parts as i64).into()
    } else {
        (parts as Fixed).clamp(-HIGHEST, HIGHEST)
    }
}

/// Converts fixed point to units of cost.
#[inline]
pub(super) fn units(parts: Fixed) -> f64 {
    i64::try_from(parts).map_or_else(|_| parts as f64, |parts| parts as f64) / ONE as f64
}

/// The residue that is being bounded.
#[derive(Clone, Copy)]
pub(super) struct Subject<'s> {
    pub view: View<'s>,
    pub model: &'s LpModel,
    /// The range of each row in this residue.
    pub ranges: &'s [Range],
    /// Without this, every cost is taken as 0.
    pub has_costs: bool,
    /// The objective's constant term: the cost of the live stand-ins, and of the greatest excess of
    /// each open soft item.
    pub base: Fixed,
}

impl<'s> Subject<'s> {
    pub fn new(view: View<'s>, model: &'s LpModel, ranges: &'s [Range], has_costs: bool) -> Self {
        let stand_ins = view.open.iter().filter_map(|open| model.stand_ins.of_item(open.item));
        let base = stand_ins.map(|it| Fixed::from(view.matrix.cost(it.option) / model.unit) * ONE);
        let subject = Self { view, model, ranges, has_costs, base: 0 };
        let excesses = subject.sides().map(|column| (-subject.cost(column)).max(0));
        Self { base: if has_costs { base.chain(excesses).sum() } else { 0 }, ..subject }
    }

    /// The columns of the live options.
    pub fn options(&self) -> impl Iterator<Item = u32> + Clone {
        self.view.live.iter().map(|live| live.option.0).filter(|&it| !self.model.stand_ins.has(it))
    }

    /// The columns of the tariffs of the open items.
    fn sides(&self) -> impl Iterator<Item = u32> + Clone {
        let View { matrix, open, .. } = self.view;
        let open = if matrix.tariffs.is_empty() { &[] } else { open };
        let firsts = open.iter().filter_map(|open| matrix.find_tariff(open.item));
        let columns = firsts.flat_map(|place| {
            [0, 1].map(|side| self.model.first_of_tariffs + 2 * place as u32 + side)
        });
        columns.filter(|&column| !self.model.rows_of(column).is_empty())
    }

    /// The columns of colours and of tariffs.
    pub fn others(&self) -> impl Iterator<Item = u32> + Clone {
        (self.view.matrix.option_count() as u32..self.model.first_of_tariffs).chain(self.sides())
    }

    /// The row's range after row scaling, for the floating-point code.
    #[inline]
    pub fn scaled_range(&self, row: u32) -> (f64, f64) {
        let (least, most) = self.ranges[row as usize];
        let scale = self.model.scale(row);
        (f64::from(least) * scale, f64::from(most) * scale)
    }

    /// The rows of the open items whose lower bounds are above 0.
    pub fn needy_rows(&self) -> impl Iterator<Item = u32> {
        self.view.open.iter().map(|open| open.item.0).filter(|&row| self.ranges[row as usize].0 > 0)
    }

    pub fn columns(&self) -> impl Iterator<Item = u32> + Clone {
        self.options().chain(self.others())
    }

    #[inline]
    pub fn is_option(&self, column: u32) -> bool {
        (column as usize) < self.view.matrix.option_count()
    }

    #[inline(always)]
    pub fn cost(&self, column: u32) -> Fixed {
        if !self.has_costs {
            return 0;
        } else if !self.is_option(column) {
            return self.cost_of_side(column);
        }
        let cost = self.view.matrix.cost(crate::problem::OptionId(column));
        let unit = self.model.unit;
        let rebate = self.model.stand_ins.rebate(column).map_or(0, |it| it / u128::from(unit));
        (Fixed::from(if unit == 1 { cost } else { cost / unit }) - rebate as Fixed) * ONE
    }

    /// The cost of a column that is not an option. A colour's column is free.
    #[inline(never)]
    fn cost_of_side(&self, column: u32) -> Fixed {
        let Some(place) = column.checked_sub(self.model.first_of_tariffs) else { return 0 };
        let tariff = &self.view.matrix.tariffs[place as usize / 2];
        let side = place as usize % 2;
        let price = Fixed::from(tariff.prices[side] / self.model.unit);
        let sign = [ONE, -ONE][side];
        price * Fixed::from(tariff.most[side]) * sign
    }
}

/// Writes the range of each row in the residue.
pub(super) fn write_ranges(view: View<'_>, model: &LpModel, ranges: &mut Vec<Range>) {
    ranges.clone_from(&model.ranges);
    for (row, weight) in view.taken.iter().flat_map(|option| model.entries(option.0)) {
        ranges[row as usize].1 = ranges[row as usize].1.saturating_sub(weight);
    }
    for open in view.open.iter().filter(|open| model.stand_ins.of_item(open.item).is_none()) {
        ranges[open.item.index()] = match view.matrix.tariff(open.item, open.room) {
            None => (open.need, open.room.min(open.options)),
            Some((tariff, sum)) => {
                let [short, over] = tariff.most;
                let left = |bound: u32| (bound + over).saturating_sub(sum);
                let supply = (open.options + over).saturating_add(short);
                (left(tariff.min), left(tariff.max).min(supply))
            }
        };
    }
}

/// A dual value for each row.
#[derive(Default)]
pub(super) struct Duals {
    by_row: Vec<Fixed>,
    /// The rows whose dual may not be 0, each once.
    nonzero: Vec<u32>,
}

impl Duals {
    /// Sets the duals of some rows, which must be distinct, and makes all others 0.
    pub fn set(&mut self, model: &LpModel, duals: impl IntoIterator<Item = (u32, Fixed)>) {
        self.nonzero.drain(..).for_each(|row| self.by_row[row as usize] = 0);
        self.by_row.resize(model.ranges.len(), 0);
        let lowest = -HIGHEST >> model.weight_bits;
        let highest = HIGHEST >> model.weight_bits;
        for (row, dual) in duals.into_iter().filter(|&(_, dual)| dual != 0) {
            self.by_row[row as usize] = dual.clamp(lowest, highest);
            self.nonzero.push(row);
        }
    }

    #[inline]
    pub fn of(&self, row: u32) -> Fixed {
        self.by_row[row as usize]
    }

    pub fn list(&self) -> Vec<(u32, Fixed)> {
        self.nonzero.iter().map(|&row| (row, self.of(row))).collect()
    }

    /// Sets starting duals. Each option's cost is split evenly among its rows that need something,
    /// and each row gets the least cost per unit that any option gives it.
    pub fn split_costs(&mut self, subject: Subject<'_>) {
        let matrix: &Matrix = subject.view.matrix;
        let is_needy = |&(row, _): &(u32, u32)| subject.ranges[row as usize].0 > 0;
        let mut least = vec![u64::MAX; matrix.item_count()];
        // Division is quick only in 64 bits, so the largest costs lose their lowest bits first.
        let highest = subject.options().map(|column| subject.cost(column).max(0)).max();
        let coarseness = (128 - highest.unwrap_or(0).leading_zeros()).saturating_sub(63);
        for column in subject.options() {
            let needy = subject.model.entries(column).filter(is_needy);
            let cost = (subject.cost(column).max(0) >> coarseness) as u64;
            let portion = cost / needy.clone().count().max(1) as u64;
            needy.for_each(|(row, weight)| {
                least[row as usize] = (portion / u64::from(weight)).min(least[row as usize])
            });
        }
        let portions =
            subject.needy_rows().map(|row| (row, Fixed::from(least[row as usize]) << coarseness));
        self.set(subject.model, portions);
    }

    #[inline(always)]
    pub fn reduced_cost(&self, subject: &Subject<'_>, column: u32) -> Fixed {
        let rows = subject.model.entries(column);
        rows.fold(subject.cost(column), |cost, (row, weight)| {
            cost - self.by_row[row as usize] * Fixed::from(weight)
        })
    }

    /// Returns the lower bound, and writes each live column's reduced cost into `reduced`.
    pub fn evaluate(&self, subject: Subject<'_>, reduced: &mut Vec<Fixed>) -> Fixed {
        reduced.resize(subject.model.column_count as usize, 0);
        let mut bound = subject.base;
        subject.columns().for_each(|column| {
            let cost = self.reduced_cost(&subject, column);
            reduced[column as usize] = cost;
            bound += cost.min(0);
        });
        for &row in &self.nonzero {
            let dual = self.of(row);
            let (least, most) = subject.ranges[row as usize];
            bound += dual * Fixed::from(if dual > 0 { least } else { most });
        }
        bound
    }
}
