//! A constraint as an item's whole weights and bounds, which allow the very same choices.
//!
//! Weights that are too large for an item are rounded, but only where a gap in their subset sums
//! shows that no choice crosses a limit.

use super::grid::Lattice;
use super::limits::Limits;
use super::model::{Constraint, largest_size};
use super::number::Number;
use super::subset_sums::{Gap, gap_at};
use dlx::Penalties;
use std::ops::RangeInclusive;

/// The most that an item's weights may add up to.
const MOST_SUPPLY: i128 = i32::MAX as i128;
/// A bound beyond every sum, which can still be added to one.
const FAR: i128 = 1 << 120;
/// MIP solvers let a sum miss its limit by this much.
const FEASIBILITY_TOLERANCE: f64 = 1e-6;
/// The partial sums that may be listed to read a constraint, and just to warn of one.
const EFFORT_TO_READ: usize = 1 << 18;
const EFFORT_TO_WARN: usize = 1 << 7;

pub struct WholeRow {
    /// One for each term. A negative weight is that of the variable's opposite.
    pub weights: Vec<i128>,
    pub times: RangeInclusive<u32>,
    /// For each unit of weight.
    pub penalties: Penalties<Number>,
    /// The part of the penalties that every solution pays, and that the item leaves out.
    pub fixed_penalty: Number,
    pub is_restated: bool,
    /// Some choice breaks it by so little that a MIP solver would allow that choice.
    pub has_near_miss: bool,
}

/// Why a constraint has no safe reading. Each message follows its name.
#[derive(Debug, thiserror::Error)]
pub enum RowFault {
    #[error(
        "has coefficients that add up to 2³¹ or more as whole numbers, and to round them might \
         change which choices it allows; write them with fewer digits"
    )]
    TooFine,
    #[error(
        "has long numbers, and a sum may miss its limit by less than a MIP solver's tolerance, so \
         it is not clear which choices it allows; write them with fewer digits"
    )]
    NearMiss,
    #[error(
        "has a slack with a cost, so its coefficients and limits must be multiples of one unit, \
         and add up to less than 2³¹ of it; write them with fewer digits"
    )]
    SoftAndTooFine,
}

impl WholeRow {
    pub fn of(constraint: &Constraint<'_>) -> Result<Self, RowFault> {
        let mut grid = grid_of(constraint)?;
        let mut limits = constraint.limits;
        let mut penalties = constraint.penalties;
        // The sign that needs the fewest opposites is taken, or else the one that gives a packing.
        let balance: i128 = grid.multiples.iter().map(|multiple| multiple.signum()).sum();
        let is_negated = balance < 0 || balance == 0 && limits.most == Number::INFINITY;
        if is_negated {
            grid.negate();
            limits = -limits;
            penalties = Penalties { below: penalties.above, above: penalties.below };
        }
        let mut sum = SubsetSum::new(&grid, limits);
        let has_near_miss = check_near_misses(constraint, &grid, limits, &sum)?;
        let is_restated =
            is_negated || grid.unit != Number::ONE || grid.multiples.iter().any(|&it| it < 0);

        let penalties = Penalties {
            below: penalties.below.map(|price| price * grid.unit),
            above: penalties.above.map(|price| price * grid.unit),
        };
        let is_rounded = sum.supply() > MOST_SUPPLY;
        if is_rounded && is_soft(penalties) {
            return Err(RowFault::SoftAndTooFine);
        } else if is_rounded {
            sum = sum.coarsened().ok_or(RowFault::TooFine)?;
        }
        let fixed_penalty = sum.bring_soft_bounds_within_reach(penalties);
        let times = sum.times();
        let signed = |(size, multiple): (&i128, &i128)| size * multiple.signum();
        Ok(Self {
            weights: sum.sizes.iter().zip(&grid.multiples).map(signed).collect(),
            penalties: if times.is_some() { penalties } else { Penalties::default() },
            fixed_penalty,
            is_restated: is_restated || is_rounded || times.is_none(),
            times: times.unwrap_or(sum.supply() as u32 + 1..=u32::MAX),
            has_near_miss,
        })
    }
}

fn is_soft(penalties: Penalties<Number>) -> bool {
    penalties.below.is_some() || penalties.above.is_some()
}

fn grid_of(constraint: &Constraint<'_>) -> Result<Lattice, RowFault> {
    let Constraint { terms, limits, penalties, .. } = constraint;
    if !is_soft(*penalties) {
        return Lattice::exact(terms, &[])
            .or_else(|| Lattice::approximate(terms))
            .ok_or(RowFault::TooFine);
    }
    // A penalty is paid by whole units, so a soft limit must be on the grid.
    let soft_limits =
        [penalties.below.and(Some(limits.least)), penalties.above.and(Some(limits.most))];
    let soft_limits = Vec::from_iter(soft_limits.into_iter().flatten());
    Lattice::exact(terms, &soft_limits).ok_or(RowFault::SoftAndTooFine)
}

/// Whether exact numbers are seen to have a near miss. Inexact ones must be shown to have none.
fn check_near_misses(
    constraint: &Constraint<'_>,
    grid: &Lattice,
    limits: Limits,
    sum: &SubsetSum,
) -> Result<bool, RowFault> {
    let is_whole = |number: Number| number.as_whole().is_some() || !number.is_finite();
    if [grid.unit, limits.least, limits.most].into_iter().all(is_whole) {
        return Ok(false);
    }
    let is_inexact = [grid.unit, limits.least, limits.most].into_iter().any(Number::is_inexact);
    let largest = largest_size(constraint.terms.iter().map(|term| term.coefficient));
    let value = FEASIBILITY_TOLERANCE * largest.min(1.0);
    let tolerance = Number::Approximate { value, error: 0.0 };
    let lenient =
        SubsetSum::new(grid, limits.without(Limits { least: -tolerance, most: tolerance }));
    let effort = if is_inexact { EFFORT_TO_READ } else { EFFORT_TO_WARN };
    for (cap, lenient_cap) in sum.caps().into_iter().zip(lenient.caps()) {
        if lenient_cap <= cap || lenient_cap < 0 || cap >= sum.supply() {
            continue;
        }
        let next_sum = match cap {
            ..0 => Some(0),
            _ => gap_at(cap, &sum.sizes, effort).map(|gap| gap.beyond),
        };
        match next_sum {
            Some(next) if next > lenient_cap => {}
            Some(_) if is_inexact => return Err(RowFault::NearMiss),
            None if is_inexact => return Err(RowFault::TooFine),
            Some(_) => return Ok(true),
            None => {}
        }
    }
    Ok(false)
}

/// A sum of some of these positive sizes, which must be from `min` to `max`.
struct SubsetSum {
    sizes: Vec<i128>,
    min: i128,
    max: i128,
}

impl SubsetSum {
    /// A negative term becomes its opposite, which shifts the bounds.
    fn new(grid: &Lattice, limits: Limits) -> Self {
        let shift: i128 = grid.multiples.iter().map(|&multiple| -multiple.min(0)).sum();
        let leeway = Number::Approximate { value: grid.error, error: 0.0 };
        let units = |limit: Number| ((limit + leeway) / grid.unit).floor().clamp(-FAR, FAR);
        Self {
            sizes: grid.multiples.iter().map(|multiple| multiple.abs()).collect(),
            min: shift - units(-limits.least),
            max: shift + units(limits.most),
        }
    }

    fn supply(&self) -> i128 {
        self.sizes.iter().sum()
    }

    /// The most that may be left out, and the most that may be taken. The two bounds are alike in
    /// this form.
    fn caps(&self) -> [i128; 2] {
        [self.supply() - self.min, self.max]
    }

    /// Sizes that fit an item, with bounds that allow the same subsets.
    fn coarsened(&self) -> Option<Self> {
        let supply = self.supply();
        let count = self.sizes.len() as i128;
        if self.min > self.max.min(supply) || self.max < 0 {
            return Some(Self { sizes: vec![1; self.sizes.len()], min: FAR, max: FAR });
        }
        let gap = |cap: i128| match cap < supply {
            true => gap_at(cap, &self.sizes, EFFORT_TO_READ).map(Some),
            false => Some(None),
        };
        let [left_out, taken] = self.caps();
        let left_out = gap(left_out)?;
        let taken = gap(taken)?;
        // Rounding up adds less than a unit to each size, so a gap of `count` units cannot close.
        let widths = [left_out, taken].into_iter().flatten().map(|gap| gap.beyond - gap.within);
        let finest = supply / (MOST_SUPPLY - count) + 1;
        let unit = finest.max(widths.min().unwrap_or(supply) / count);
        let sizes = Vec::from_iter(self.sizes.iter().map(|size| (size + unit - 1) / unit));
        let coarse_supply: i128 = sizes.iter().sum();
        let added = coarse_supply * unit - supply;
        let coarse_cap = |gap: Option<Gap>| match gap {
            Some(gap) => Some((gap.within + added) / unit).filter(|cap| cap * unit < gap.beyond),
            None => Some(FAR),
        };
        Some(Self { sizes, min: coarse_supply - coarse_cap(left_out)?, max: coarse_cap(taken)? })
    }

    /// Moves a soft bound that every sum breaks to the nearest sum, and returns what that saves.
    fn bring_soft_bounds_within_reach(&mut self, penalties: Penalties<Number>) -> Number {
        let supply = self.supply();
        match penalties {
            Penalties { below: Some(price), .. } if self.min > supply => {
                price * Number::whole(std::mem::replace(&mut self.min, supply) - supply)
            }
            Penalties { above: Some(price), .. } if self.max < 0 => {
                price * Number::whole(-std::mem::take(&mut self.max))
            }
            _ => Number::ZERO,
        }
    }

    /// `None` if no sum is within the bounds. The supply must fit an item.
    fn times(&self) -> Option<RangeInclusive<u32>> {
        let min = self.min.max(0);
        let is_possible = min <= self.max.min(self.supply());
        is_possible.then(|| min as u32..=self.max.try_into().unwrap_or(u32::MAX))
    }
}
