//! A cover problem as a linear programme: columns between 0 and 1, and rows that bound their sums.
//!
//! Each option is a column, and each item without colours is a row.
//!
//! **Colours.** Each colour of an item gets a column, which is 1 if the item does *not* have that
//! colour. All uncoloured uses count as one more colour. The item's row says that at most one of
//! these columns is 0. Options that give the item the same colour and exclude each other share a
//! row with that colour's column, and that row sums to at most 1. So every coefficient is positive,
//! and is 1 unless it is a user's weight.
//!
//! **Soft rules.** An item with a tariff gets two more columns. The first makes up any shortfall of
//! its sum. The second is the part of the greatest possible excess that is *not* used. The row's
//! range and the base cost assume the greatest excess, so this column has a negative cost.
//!
//! **Stand-ins.** If an item needs one of just two options, and one of them has no other item, then
//! that *stand-in* is taken exactly when the other is not. Restating negative costs makes many of
//! these. The stand-in is substituted out: it gets no column, the item gets no row, and the other
//! option's cost is lowered by the stand-in's.

use crate::adjacency::{Adjacency, Edges};
use crate::plan::Plan;
use crate::problem::{Entry, ItemId, Matrix, OptionId};
use hashbrown::HashMap;
use num_integer::Integer;
use std::sync::Arc;

/// The least and the most that the columns of a row may add up to.
pub(super) type Range = (u32, u32);

/// With more colours than this, their columns would swamp the relaxation.
const MOST_COLOURS: usize = 20_000;

pub(super) struct LpModel {
    /// The rows of each column. The options come first, by their ids, then the colours,
    /// and from `first_of_tariffs` on two for each tariff.
    columns: Adjacency,
    pub first_of_tariffs: u32,
    pub column_count: u32,
    /// Each row's range while no option is taken. A primary item has `(0, 0)` here, because its
    /// range comes from the residue. The items come first, by their ids.
    pub ranges: Vec<Range>,
    /// Row scaling: one over the row's highest weight. Rows beyond this list have a scale of 1.
    scales: Vec<f64>,
    /// The base-2 logarithm of the highest coefficient, rounded down.
    pub weight_bits: u32,
    /// Every cost is a multiple of this.
    pub unit: u64,
    /// The rounds of cuts so far, or `u32::MAX` once a round has found none.
    pub cut_rounds: u32,
    pub stand_ins: Arc<StandIns>,
}

/// Options of which a solution takes at most one.
pub(super) type Clique = Vec<u32>;

#[derive(Clone, Copy)]
pub(super) struct StandIn {
    pub option: OptionId,
    /// The option that it stands in for.
    pub other: OptionId,
}

/// The stand-ins of a problem. All lists are empty if it has none.
#[derive(Default)]
pub(super) struct StandIns {
    by_item: Vec<Option<StandIn>>,
    /// By option: whether it is a stand-in.
    is_stand_in: Vec<bool>,
    /// By option: the total cost of its stand-ins.
    rebates: Vec<u128>,
}

impl StandIns {
    pub fn of(matrix: &Matrix) -> Self {
        let lengths = matrix.column_lengths();
        let is_pair = |item: &ItemId| lengths[item.index()] == 2 && matrix.bounds(*item) == (1, 1);
        let is_lone = |option: &OptionId| matrix.span(*option).len() == 1;
        let mut lone = matrix.options().filter(is_lone).peekable();
        if lone.peek().is_none() {
            return Self::default();
        }
        let mut by_item = vec![None; matrix.item_count()];
        for option in lone {
            if let Some(item) = matrix.items_of(option).find(is_pair) {
                by_item[item.index()] = Some(StandIn { option, other: option });
            }
        }
        let mut is_stand_in = vec![false; matrix.option_count()];
        let mut rebates = vec![0; matrix.option_count()];
        for other in matrix.options() {
            for item in matrix.items_of(other) {
                if let Some(stand_in) =
                    by_item[item.index()].as_mut().filter(|it| it.option != other)
                {
                    stand_in.other = other;
                    is_stand_in[stand_in.option.index()] = true;
                    rebates[other.index()] += u128::from(matrix.cost(stand_in.option));
                }
            }
        }
        if is_stand_in.contains(&true) {
            Self { by_item, is_stand_in, rebates }
        } else {
            Self::default()
        }
    }

    #[inline]
    pub fn of_item(&self, item: ItemId) -> Option<StandIn> {
        *self.by_item.get(item.index())?
    }

    #[inline]
    pub fn has(&self, option: u32) -> bool {
        self.is_stand_in.get(option as usize).is_some_and(|&is_stand_in| is_stand_in)
    }

    #[inline]
    pub fn rebate(&self, option: u32) -> Option<u128> {
        self.rebates.get(option as usize).copied()
    }
}

impl LpModel {
    pub fn new(plan: &Plan, stand_ins: StandIns) -> Self {
        let matrix = &*plan.matrix;
        let mut ranges: Vec<_> =
            matrix.items().map(|item| (0, u32::from(!matrix.is_primary(item)))).collect();
        let mut is_coloured = vec![false; matrix.item_count()];
        matrix.tints.iter().for_each(|(item, _)| is_coloured[item.index()] = true);
        let is_plain = |&(item, _): &(ItemId, u32)| {
            !is_coloured[item.index()] && stand_ins.of_item(item).is_none()
        };
        let plain = matrix.options().flat_map(|option| {
            matrix
                .uses_of(option)
                .filter(is_plain)
                .map(move |(item, weight)| (option.0, item.0, weight))
        });
        // Leaving the colours out gives a weaker relaxation, but still a valid one.
        let has_colours = (1..=MOST_COLOURS).contains(&matrix.tints.len());
        let (colours, more) = match has_colours {
            true => colour_entries(matrix, &is_coloured, &mut ranges),
            false => (0, Vec::new()),
        };
        let first_of_tariffs = matrix.option_count() as u32 + colours;
        let sides =
            matrix.tariffs.iter().flat_map(|tariff| tariff.most.map(|most| (tariff.item.0, most)));
        let sides =
            (first_of_tariffs..).zip(sides).map(|(column, (row, most))| (column, row, most));
        let mut columns = Adjacency::default();
        let column_count = first_of_tariffs + 2 * matrix.tariffs.len() as u32;
        let more = more
            .iter()
            .map(|&(column, row)| (column, row, 1))
            .chain(sides.clone().filter(|it| it.2 > 0));
        columns.rebuild_weighted(column_count as usize, plain.chain(more));
        let heaviest = matrix.heaviest();
        let weight_bits =
            heaviest.iter().copied().chain(sides.map(|it| it.2)).fold(1, u32::max).ilog2();
        let scales = heaviest.into_iter().map(|weight| f64::from(weight).recip()).collect();
        let unit =
            matrix.costs.iter().fold(0, |unit, cost| if unit == 1 { 1 } else { cost.gcd(&unit) });
        let stand_ins = Arc::new(stand_ins);
        Self {
            columns,
            first_of_tariffs,
            column_count,
            ranges,
            scales,
            weight_bits,
            unit: unit.max(1),
            cut_rounds: 0,
            stand_ins,
        }
    }

    /// The model with one more row for each cut.
    pub fn with_cuts(&self, cuts: &[Clique]) -> Self {
        let old = (0..self.column_count).flat_map(|column| {
            self.entries(column).map(move |(row, weight)| (column, row, weight))
        });
        let new_rows = cuts.iter().zip(self.ranges.len() as u32..);
        let new = new_rows.flat_map(|(cut, row)| cut.iter().map(move |&column| (column, row, 1)));
        let mut columns = Adjacency::default();
        columns.rebuild_weighted(self.column_count as usize, old.chain(new));
        let ranges = self.ranges.iter().copied().chain(cuts.iter().map(|_| (0, 1))).collect();
        Self {
            columns,
            ranges,
            scales: self.scales.clone(),
            stand_ins: Arc::clone(&self.stand_ins),
            ..*self
        }
    }

    /// The column's rows with its coefficients.
    #[inline(always)]
    pub fn entries(&self, column: u32) -> Edges<'_, u32> {
        self.columns.edges(column)
    }

    #[inline(always)]
    pub fn scale(&self, row: u32) -> f64 {
        self.scales.get(row as usize).copied().unwrap_or(1.0)
    }

    /// The column's entries after row scaling, for the floating-point code.
    #[inline(always)]
    pub fn scaled_entries(&self, column: u32) -> impl Iterator<Item = (u32, f64)> + Clone {
        self.entries(column).map(|(row, weight)| (row, f64::from(weight) * self.scale(row)))
    }

    #[inline(always)]
    pub fn rows_of(&self, column: u32) -> &[u32] {
        self.columns.of(column)
    }
}

/// Adds the rows of the colours. Returns the number of their columns, and the (column, row) pairs.
fn colour_entries(
    matrix: &Matrix,
    is_coloured: &[bool],
    ranges: &mut Vec<Range>,
) -> (u32, Vec<(u32, u32)>) {
    let mut columns = HashMap::new();
    let mut rows = HashMap::new();
    let mut pairs = Vec::new();
    for item in matrix.items().filter(|item| is_coloured[item.index()]) {
        ranges[item.index()] = (0, 0);
    }
    for option in matrix.options() {
        for &entry in matrix.entries_of(option) {
            let item = matrix.resolve(entry).0;
            if !is_coloured[item.index()] {
                continue;
            }
            let next = (matrix.option_count() + columns.len()) as u32;
            let column = *columns.entry(entry).or_insert_with(|| {
                let colours = ranges[item.index()].1 + 1;
                ranges[item.index()] = (colours - 1, colours);
                pairs.push((next, item.0));
                next
            });
            for set in at_most_ones(matrix, option, entry) {
                let row = *rows.entry((column, set)).or_insert_with(|| {
                    ranges.push((0, 1));
                    pairs.push((column, ranges.len() as u32 - 1));
                    ranges.len() as u32 - 1
                });
                pairs.push((option.0, row));
            }
        }
    }
    (columns.len() as u32, pairs)
}

/// Options of which at most one can be taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AtMostOne {
    Item(ItemId),
    Alone(OptionId),
}

/// One or two at-most-one sets that hold the option. Options with the same `entry` and the same set
/// share a row with the colour's column.
fn at_most_ones(
    matrix: &Matrix,
    option: OptionId,
    entry: Entry,
) -> impl Iterator<Item = AtMostOne> {
    let is_single = |item: &ItemId| matrix.is_primary(*item) && matrix.bounds(*item).1 == 1;
    let mut singles = matrix.items_of(option).filter(is_single).map(AtMostOne::Item);
    match entry.plain_item() {
        Some(item) => [Some(AtMostOne::Item(item)), None],
        None => [singles.next().or(Some(AtMostOne::Alone(option))), singles.next()],
    }
    .into_iter()
    .flatten()
}
