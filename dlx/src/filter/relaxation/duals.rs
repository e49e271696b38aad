//! A lower bound on the cost of covering a residue, in integers.
//!
//! Give each row a price, and let a column's *reduced cost* be its cost less the prices of its
//! rows, each times its weight there. A cover costs the sum of its reduced costs plus each price times the row's sum. So it costs
//! at least the sum of all negative reduced costs, plus each price times the least that its row may
//! hold (or the most, if the price is negative). Any prices give a true bound, and the best give
//! that of the linear relaxation. If every cost is taken as 0, a bound above 0 proves that there is
//! no cover at all.
//!
//! Floating point only suggests the prices. They are rounded here, so a fault in the simplex can
//! cost time, but never an answer.

use super::model::{Model, Range};
use crate::kernel::View;
use crate::problem::Matrix;

/// A cost or a price, in parts of the model's unit.
pub(super) type Fixed = i128;

/// The parts in one unit.
pub(super) const ONE: Fixed = 1 << 30;

/// No price times a weight is much beyond this, so that a sum over [`MOST_ENTRIES`] entries cannot overflow.
const HIGHEST: Fixed = 1 << 96;
pub(super) const MOST_ENTRIES: usize = 1 << 27;

/// Rounds a number of units. Whatever it is, the result is a price that can be used.
pub(super) fn fixed(units: f64) -> Fixed {
    let parts = units * ONE as f64;
    // Converting through 64 bits is much quicker.
    if parts.abs() < 9e18 {
        (parts as i64).into()
    } else {
        (parts as Fixed).clamp(-HIGHEST, HIGHEST)
    }
}

#[inline]
pub(super) fn units(parts: Fixed) -> f64 {
    i64::try_from(parts).map_or_else(|_| parts as f64, |parts| parts as f64) / ONE as f64
}

/// The residue that is being bounded.
#[derive(Clone, Copy)]
pub(super) struct Subject<'s> {
    pub view: View<'s>,
    pub model: &'s Model,
    /// The range of each row in this residue.
    pub ranges: &'s [Range],
    /// Without this, every cost is taken as 0.
    pub is_priced: bool,
    /// What the live stand-ins and the greatest excess of each open item cost, in the model's units.
    pub base: Fixed,
}

impl<'s> Subject<'s> {
    pub fn new(view: View<'s>, model: &'s Model, ranges: &'s [Range], is_priced: bool) -> Self {
        let stand_ins = view.open.iter().filter_map(|open| model.stand_ins.of_item(open.item));
        let base = stand_ins.map(|it| Fixed::from(view.matrix.cost(it.option) / model.unit) * ONE);
        let subject = Self { view, model, ranges, is_priced, base: 0 };
        let excesses = subject.sides().map(|column| (-subject.cost(column)).max(0));
        Self { base: if is_priced { base.chain(excesses).sum() } else { 0 }, ..subject }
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

    /// The columns that are no options.
    pub fn others(&self) -> impl Iterator<Item = u32> + Clone {
        (self.view.matrix.option_count() as u32..self.model.first_of_tariffs).chain(self.sides())
    }

    /// The row's range as floating point should have it.
    #[inline]
    pub fn scaled_range(&self, row: u32) -> (f64, f64) {
        let (least, most) = self.ranges[row as usize];
        let scale = self.model.scale(row);
        (f64::from(least) * scale, f64::from(most) * scale)
    }

    /// The rows that need something.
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
        if !self.is_priced {
            return 0;
        } else if !self.is_option(column) {
            return self.cost_of_side(column);
        }
        let cost = self.view.matrix.cost(crate::problem::OptionId(column));
        let unit = self.model.unit;
        let rebate = self.model.stand_ins.rebate(column).map_or(0, |it| it / u128::from(unit));
        (Fixed::from(if unit == 1 { cost } else { cost / unit }) - rebate as Fixed) * ONE
    }

    #[inline(never)]
    fn cost_of_side(&self, column: u32) -> Fixed {
        let Some(place) = column.checked_sub(self.model.first_of_tariffs) else { return 0 };
        let tariff = &self.view.matrix.tariffs[place as usize / 2];
        let side = place as usize % 2;
        Fixed::from(tariff.prices[side] / self.model.unit)
            * Fixed::from(tariff.most[side])
            * [ONE, -ONE][side]
    }
}

/// Writes the range of each row in the residue.
pub(super) fn write_ranges(view: View<'_>, model: &Model, ranges: &mut Vec<Range>) {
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
                (
                    left(tariff.min),
                    left(tariff.max).min((open.options + over).saturating_add(short)),
                )
            }
        };
    }
}

/// A price for each row.
#[derive(Default)]
pub(super) struct Duals {
    by_row: Vec<Fixed>,
    /// The rows whose price may not be 0, each once.
    priced: Vec<u32>,
}

impl Duals {
    /// Sets the prices of different rows, and makes all others 0.
    pub fn set(&mut self, model: &Model, duals: impl IntoIterator<Item = (u32, Fixed)>) {
        self.priced.drain(..).for_each(|row| self.by_row[row as usize] = 0);
        self.by_row.resize(model.ranges.len(), 0);
        for (row, price) in duals.into_iter().filter(|&(_, price)| price != 0) {
            self.by_row[row as usize] =
                price.clamp(-HIGHEST >> model.weight_bits, HIGHEST >> model.weight_bits);
            self.priced.push(row);
        }
    }

    #[inline]
    pub fn of(&self, row: u32) -> Fixed {
        self.by_row[row as usize]
    }

    pub fn list(&self) -> Vec<(u32, Fixed)> {
        self.priced.iter().map(|&row| (row, self.of(row))).collect()
    }

    /// First prices: each needy item gets the least share that any of its options has for it.
    pub fn share_out_costs(&mut self, subject: Subject<'_>) {
        let matrix: &Matrix = subject.view.matrix;
        let is_needy = |&(row, _): &(u32, u32)| subject.ranges[row as usize].0 > 0;
        let mut least = vec![u64::MAX; matrix.item_count()];
        // Division is quick only in 64 bits, so the largest costs lose their lowest bits first.
        let highest = subject.options().map(|column| subject.cost(column).max(0)).max();
        let coarseness = (128 - highest.unwrap_or(0).leading_zeros()).saturating_sub(63);
        for column in subject.options() {
            let needy = subject.model.entries(column).filter(is_needy);
            let cost = (subject.cost(column).max(0) >> coarseness) as u64;
            let share = cost / needy.clone().count().max(1) as u64;
            needy.for_each(|(row, weight)| {
                least[row as usize] = (share / u64::from(weight)).min(least[row as usize])
            });
        }
        let shares =
            subject.needy_rows().map(|row| (row, Fixed::from(least[row as usize]) << coarseness));
        self.set(subject.model, shares);
    }

    #[inline(always)]
    pub fn reduced_cost(&self, subject: &Subject<'_>, column: u32) -> Fixed {
        let rows = subject.model.entries(column);
        rows.fold(subject.cost(column), |cost, (row, weight)| {
            cost - self.by_row[row as usize] * Fixed::from(weight)
        })
    }

    /// The bound. Each column's reduced cost goes to its place in `reduced`.
    pub fn evaluate(&self, subject: Subject<'_>, reduced: &mut Vec<Fixed>) -> Fixed {
        reduced.resize(subject.model.column_count as usize, 0);
        let mut bound = subject.base;
        subject.columns().for_each(|column| {
            let cost = self.reduced_cost(&subject, column);
            reduced[column as usize] = cost;
            bound += cost.min(0);
        });
        for &row in &self.priced {
            let price = self.of(row);
            let (least, most) = subject.ranges[row as usize];
            bound += price * Fixed::from(if price > 0 { least } else { most });
        }
        bound
    }
}
