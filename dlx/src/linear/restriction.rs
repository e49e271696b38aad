//! A program with some columns fixed, as a cover problem of the others.

use super::program::Program;
use crate::problem::{Entry, ItemId, ItemKind, Matrix, OptionId, Penalties, SoftRule, shift};
use std::sync::Arc;

pub(crate) struct Restriction {
    /// Its first options are the free columns.
    pub matrix: Arc<Matrix>,
    free: Vec<u32>,
    /// By column. Those that are free have `false` here.
    fixed: Vec<bool>,
    /// What a solution costs in the whole problem, less what it costs here.
    offset: i128,
}

impl Restriction {
    /// `None` if it plainly has no solution, or if its costs could overflow.
    pub(super) fn new(program: &Program, free: Vec<u32>, fixed: Vec<bool>) -> Option<Self> {
        let mut offset = program.constant;
        let mut sums = vec![0; program.row_count()];
        for (column, _) in (0..).zip(&fixed).filter(|(_, value)| **value) {
            offset += i128::from(program.costs[column as usize]);
            program
                .columns
                .edges(column)
                .for_each(|(row, weight)| sums[row as usize] += i64::from(weight));
        }
        let mut matrix = Matrix::default();
        for ((item, row), sum) in (0..).map(ItemId).zip(&program.rows).zip(sums) {
            let left = |bound: i64| (bound - sum).clamp(0, u32::MAX.into()) as u32;
            let max = u32::try_from(row.most - sum).ok()?;
            matrix.kinds.push(ItemKind::Primary { min: left(row.least), max });
            if row.is_soft() {
                let [below, above] = row.prices.map(|price| (price > 0).then_some(price as u64));
                let [min, max] = row.free.map(left);
                matrix.soft.push(SoftRule {
                    item,
                    min,
                    max,
                    penalties: Penalties { below, above },
                });
                offset += i128::from(row.prices[1] * (sum - row.free[1]).max(0));
            }
        }
        for &column in &free {
            program
                .columns
                .edges(column)
                .for_each(|(row, weight)| matrix.push_entry(Entry::plain(ItemId(row)), weight));
            // An option without items could never be taken.
            if program.columns.of(column).is_empty() {
                matrix.push_entry(Entry::plain(ItemId(matrix.item_count() as u32)), 1);
                matrix.kinds.push(ItemKind::Primary { min: 0, max: 1 });
            }
            matrix.end_option(None);
        }
        let costs = free.iter().map(|&column| program.costs[column as usize].into()).collect();
        let (matrix, surcharge) = shift::restate(&matrix, costs)?;
        let matrix = Arc::new(matrix).priced();
        matrix.costs.iter().try_fold(0u64, |sum, &cost| sum.checked_add(cost))?;
        Some(Self { matrix, free, fixed, offset: offset - surcharge })
    }

    /// What a cost here is in the whole problem, as far as that fits.
    pub fn whole_cost(&self, cost: u64) -> u64 {
        (i128::from(cost) + self.offset).clamp(0, u64::MAX.into()) as u64
    }

    /// What a cost of the whole problem is here, or 0 if that is less.
    pub fn own_cost(&self, cost: u64) -> u128 {
        (i128::from(cost) - self.offset).max(0) as u128
    }

    /// Its options for these values of the program's columns.
    pub fn options_of(&self, values: &[bool]) -> Vec<OptionId> {
        let options = (0..).map(OptionId).zip(&self.free);
        options.filter(|(_, column)| values[**column as usize]).map(|(option, _)| option).collect()
    }

    /// The values of the program's columns in one of its solutions.
    pub fn values_of(&self, solution: &[OptionId]) -> Vec<bool> {
        let mut values = self.fixed.clone();
        let columns = solution.iter().filter_map(|option| self.free.get(option.index()));
        columns.for_each(|&column| values[column as usize] = true);
        values
    }
}
