//! A lower bound on the cost of covering a residue, in integers.
//!
//! Give each row a price, and let a column's *reduced cost* be its cost less the prices of its
//! rows. A cover costs the sum of its reduced costs plus each price times the row's sum. So it costs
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

/// No price is beyond this, so that a sum over [`MOST_ENTRIES`] entries cannot overflow.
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
    /// What the live stand-ins cost, in the model's units.
    pub base: Fixed,
}

impl<'s> Subject<'s> {
    pub fn new(view: View<'s>, model: &'s Model, ranges: &'s [Range], is_priced: bool) -> Self {
        let stand_ins = view.open.iter().filter_map(|open| model.stand_ins.of_item(open.item));
        let base = stand_ins.map(|it| Fixed::from(view.matrix.cost(it.option) / model.unit) * ONE);
        Self { view, model, ranges, is_priced, base: if is_priced { base.sum() } else { 0 } }
    }

    /// The columns of the live options.
    pub fn options(&self) -> impl Iterator<Item = u32> + Clone {
        self.view.live.iter().map(|live| live.option.0).filter(|&it| !self.model.stand_ins.has(it))
    }

    pub fn colours(&self) -> std::ops::Range<u32> {
        self.view.matrix.option_count() as u32..self.model.column_count
    }

    /// The rows that need something.
    pub fn needy_rows(&self) -> impl Iterator<Item = u32> {
        self.view.open.iter().map(|open| open.item.0).filter(|&row| self.ranges[row as usize].0 > 0)
    }

    pub fn columns(&self) -> impl Iterator<Item = u32> + Clone {
        self.options().chain(self.colours())
    }

    #[inline]
    pub fn is_option(&self, column: u32) -> bool {
        (column as usize) < self.view.matrix.option_count()
    }

    #[inline(always)]
    pub fn cost(&self, column: u32) -> Fixed {
        if !self.is_priced || !self.is_option(column) {
            return 0;
        }
        let (cost, unit) =
            (self.view.matrix.cost(crate::problem::OptionId(column)), self.model.unit);
        let rebate = self.model.stand_ins.rebate(column).map_or(0, |it| it / u128::from(unit));
        (Fixed::from(if unit == 1 { cost } else { cost / unit }) - rebate as Fixed) * ONE
    }
}

/// Writes the range of each row in the residue.
pub(super) fn write_ranges(view: View<'_>, model: &Model, ranges: &mut Vec<Range>) {
    ranges.clone_from(&model.ranges);
    for &row in view.taken.iter().flat_map(|option| model.rows_of(option.0)) {
        ranges[row as usize] = (0, 0);
    }
    for open in view.open.iter().filter(|open| model.stand_ins.of_item(open.item).is_none()) {
        ranges[open.item.index()] = (open.need, open.room.min(open.options));
    }
}

/// A price for each row.
#[derive(Default)]
pub(super) struct Prices {
    by_row: Vec<Fixed>,
    /// The rows whose price may not be 0, each once.
    priced: Vec<u32>,
}

impl Prices {
    /// Sets the prices of different rows, and makes all others 0.
    pub fn set(&mut self, model: &Model, prices: impl IntoIterator<Item = (u32, Fixed)>) {
        self.priced.drain(..).for_each(|row| self.by_row[row as usize] = 0);
        self.by_row.resize(model.ranges.len(), 0);
        for (row, price) in prices.into_iter().filter(|&(_, price)| price != 0) {
            self.by_row[row as usize] = price.clamp(-HIGHEST, HIGHEST);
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
        let is_needy = |row: &&u32| subject.ranges[**row as usize].0 > 0;
        let mut least = vec![u64::MAX; matrix.item_count()];
        // Division is quick only in 64 bits, so the largest costs lose their lowest bits first.
        let highest = subject.options().map(|column| subject.cost(column).max(0)).max();
        let coarseness = (128 - highest.unwrap_or(0).leading_zeros()).saturating_sub(63);
        for column in subject.options() {
            let needy = subject.model.rows_of(column).iter().filter(is_needy);
            let cost = (subject.cost(column).max(0) >> coarseness) as u64;
            let share = cost / needy.clone().count().max(1) as u64;
            needy.for_each(|&row| least[row as usize] = share.min(least[row as usize]));
        }
        let shares =
            subject.needy_rows().map(|row| (row, Fixed::from(least[row as usize]) << coarseness));
        self.set(subject.model, shares);
    }

    #[inline(always)]
    pub fn reduced_cost(&self, subject: &Subject<'_>, column: u32) -> Fixed {
        let rows = subject.model.rows_of(column).iter();
        rows.fold(subject.cost(column), |cost, &row| cost - self.by_row[row as usize])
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
            let (price, (least, most)) = (self.of(row), subject.ranges[row as usize]);
            bound += price * Fixed::from(if price > 0 { least } else { most });
        }
        bound
    }
}
