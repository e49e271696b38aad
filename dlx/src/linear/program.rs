//! A residue without colours, as 0-1 columns with signed costs and rows that bound their sums.

use crate::adjacency::Adjacency;
use crate::kernel::View;
use crate::problem::OptionId;

/// All costs and penalties together stay below this, so that sums of a few such totals fit in 64 bits.
const MOST_TOTAL: i128 = 1 << 58;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The hard bounds on its sum.
    pub least: i64,
    pub most: i64,
    /// The sums from `free[0]` to `free[1]` cost nothing. Each unit below and above has its price.
    pub free: [i64; 2],
    pub prices: [i64; 2],
    pub mean_weight: f64,
}

impl Row {
    pub fn hard(least: i64, most: i64) -> Self {
        Self { least, most, free: [least, most], prices: [0, 0], mean_weight: 1.0 }
    }

    pub fn is_soft(&self) -> bool {
        self.prices != [0, 0]
    }

    /// The same rule for a sum that is larger by this much.
    pub fn shifted(self, by: i64) -> Self {
        let free = self.free.map(|sum| sum + by);
        Self { least: self.least + by, most: self.most + by, free, ..self }
    }

    /// The same rule for minus the sum.
    pub fn negated(self) -> Self {
        let free = [-self.free[1], -self.free[0]];
        let prices = [self.prices[1], self.prices[0]];
        Self { least: -self.most, most: -self.least, free, prices, ..self }
    }

    #[inline]
    pub fn penalty(&self, sum: i64) -> i64 {
        self.prices[0] * (self.free[0] - sum).max(0) + self.prices[1] * (sum - self.free[1]).max(0)
    }

    /// The sums between which the penalty is linear, rising.
    #[inline]
    pub fn corners(&self) -> [i64; 4] {
        let [low, high] = self.free.map(|sum| sum.clamp(self.least, self.most));
        [self.least, low, high, self.most]
    }
}

#[derive(Default)]
pub(crate) struct Program {
    pub(super) rows: Vec<Row>,
    /// By column: its rows with their weights, its cost and its option.
    pub(super) columns: Adjacency,
    pub(super) costs: Vec<i64>,
    pub(super) options: Vec<OptionId>,
    /// What a solution costs besides its columns and penalties.
    pub(super) constant: i128,
    /// The options that were taken before the program was made.
    pub(super) taken: Vec<OptionId>,
    /// Pairs of an option and its *stand-in*, which is taken just when that option is not. Stand-ins
    /// are how the search states negative costs, so here they are substituted out again.
    pub(super) stand_ins: Vec<[OptionId; 2]>,
}

impl Program {
    /// The effort of [`Self::new`], in passes over the problem.
    pub const PASSES: u64 = 10;

    /// `None` if the problem has colours or huge costs. Without `has_costs`, all is free.
    pub fn new(view: View<'_>, has_costs: bool) -> Option<Self> {
        let matrix = view.matrix;
        if !matrix.tints.is_empty() {
            return None;
        }
        let live = || view.live.iter().map(|live| live.option);
        let cost_of = |option| if has_costs { i128::from(matrix.cost(option)) } else { 0 };
        let supplies = matrix.sums(live());
        let mut lengths = vec![0u32; matrix.item_count()];
        // For each item, an option that has no other item.
        let mut lone = vec![None; matrix.item_count()];
        for option in live() {
            for item in matrix.items_of(option) {
                lengths[item.index()] += 1;
                if matrix.span(option).len() == 1 {
                    lone[item.index()] = Some(option);
                }
            }
        }

        let mut bounds = vec![(0, 1); matrix.item_count()];
        view.open.iter().for_each(|open| bounds[open.item.index()] = (open.need, open.room));
        let mut rows = Vec::new();
        let mut row_of = vec![NONE; matrix.item_count()];
        let mut total = 0;
        for item in matrix.items() {
            let (need, room) = bounds[item.index()];
            let supply = supplies[item.index()];
            let length = lengths[item.index()];
            let tariff = matrix.find_tariff(item).filter(|_| has_costs && length > 0);
            let tariff = tariff.and_then(|_| matrix.tariff(item, room));
            let is_choice = (need, room, supply, length) == (1, 1, 2, 2) && tariff.is_none();
            let stand_in = &mut lone[item.index()];
            *stand_in = stand_in.filter(|_| is_choice);
            if stand_in.is_some() || need == 0 && supply <= room && tariff.is_none() {
                continue;
            }
            let least = need.into();
            let most = room.min(supply).into();
            let mean_weight = f64::from(supply) / f64::from(length);
            let mut row = Row { mean_weight, ..Row::hard(least, most) };
            if let Some((tariff, sum)) = tariff {
                for (side, bound) in [tariff.min, tariff.max].into_iter().enumerate() {
                    let price = if tariff.most[side] > 0 { tariff.prices[side] } else { 0 };
                    total += i128::from(price) * i128::from(tariff.most[side]);
                    row.free[side] = i64::from(bound) - i64::from(sum);
                    row.prices[side] = price.try_into().ok()?;
                }
            }
            row_of[item.index()] = rows.len() as u32;
            rows.push(row);
        }

        let mut program = Self {
            rows,
            columns: Adjacency::default(),
            costs: Vec::new(),
            options: Vec::new(),
            constant: view.taken.iter().map(|&option| cost_of(option)).sum(),
            taken: view.taken.to_vec(),
            stand_ins: Vec::new(),
        };
        program.columns.clear();
        for option in live() {
            let mut cost = cost_of(option);
            if matrix.items_of(option).any(|item| lone[item.index()] == Some(option)) {
                program.constant += cost;
                continue;
            }
            for stand_in in matrix.items_of(option).filter_map(|item| lone[item.index()]) {
                cost -= cost_of(stand_in);
                program.stand_ins.push([option, stand_in]);
            }
            let entries =
                matrix.uses_of(option).map(|(item, weight)| (row_of[item.index()], weight));
            program.columns.push_weighted(entries.filter(|&(row, _)| row != NONE));
            total += cost.abs();
            program.costs.push(cost.try_into().ok()?);
            program.options.push(option);
        }
        (total < MOST_TOTAL).then_some(program)
    }

    pub fn column_count(&self) -> usize {
        self.costs.len()
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The effort of reading it once.
    pub fn pass(&self) -> u64 {
        (self.columns.edge_count() + self.column_count() + self.row_count()) as u64
    }

    /// The options that go with these values of the columns.
    pub fn options_of(&self, values: &[bool]) -> Vec<OptionId> {
        let chosen = self.options.iter().zip(values).filter(|(_, value)| **value);
        let chosen: Vec<_> = chosen.map(|(&option, _)| option).collect();
        let lacking =
            self.stand_ins.iter().filter(|[other, _]| chosen.binary_search(other).is_err());
        let stand_ins = lacking.map(|&[_, stand_in]| stand_in);
        stand_ins.chain(self.taken.iter().chain(&chosen).copied()).collect()
    }

    /// The values of the columns in a solution.
    pub fn values_of(&self, solution: &[OptionId]) -> Vec<bool> {
        let mut values = vec![false; self.column_count()];
        let columns = solution.iter().filter_map(|option| self.options.binary_search(option).ok());
        columns.for_each(|column| values[column] = true);
        values
    }
}
