//! Making the problem to search, with its costs rounded only if they do not fit in 64 bits.

use super::scale::Scale;
use super::sense::Sense;
use crate::problem::{BuildError, ItemId, OptionId, Penalties, Problem, shift};
use rust_decimal::Decimal;

/// A problem with whole costs from 0, and the way back to the caller's totals.
pub struct Restated {
    pub problem: Problem,
    pub scale: Scale,
}

/// A problem's costs and penalties, as the caller gave them.
pub struct Costs<'a, V> {
    problem: &'a Problem<V>,
    sense: Sense,
    /// Each option's cost, and then what a unit below and above each soft rule adds to a total.
    values: Vec<Decimal>,
    /// For each of those sides, the most units that a solution can break it by.
    most_units: Vec<u32>,
}

impl<'a, V> Costs<'a, V> {
    pub fn new(
        problem: &'a Problem<V>,
        sense: Sense,
        cost: impl FnMut(OptionId) -> Decimal,
        mut penalties: impl FnMut(ItemId) -> Penalties<Decimal>,
    ) -> Result<Self, BuildError> {
        let matrix = &*problem.matrix;
        let supplies = matrix.sums(matrix.options());
        let mut values: Vec<_> = problem.options().map(cost).collect();
        let mut most_units = Vec::new();
        for rule in &matrix.soft {
            let Penalties { below, above } = penalties(rule.item);
            let prices = [rule.penalties.below.and(below), rule.penalties.above.and(above)]
                .map(Option::unwrap_or_default);
            // Rounding could hide a negative penalty, so it is refused first.
            if prices.iter().any(|&price| price < Decimal::ZERO) {
                return Err(BuildError::CostRange);
            }
            values
                .extend(prices.map(|price| if sense == Sense::Maximise { -price } else { price }));
            most_units.extend(rule.most_units(supplies[rule.item.index()]));
        }
        Ok(Self { problem, sense, values, most_units })
    }

    /// Costs that fit are left alone, since checkpoints and shards are of the restated problem.
    pub fn restate(&self) -> Result<Restated, BuildError> {
        match self.restate_with(&self.values) {
            Err(BuildError::CostRange) => self.restate_rounded(),
            exact => exact,
        }
    }

    /// Bisects for the most decimal places that fit, which takes at most five tries.
    fn restate_rounded(&self) -> Result<Restated, BuildError> {
        let mut untried = 0..self.values.iter().map(Decimal::scale).max().unwrap_or(0);
        let mut finest = None;
        while !untried.is_empty() {
            let places = untried.start.midpoint(untried.end);
            let rounded = self.values.iter().map(|value| value.round_dp(places).normalize());
            match self.restate_with(&Vec::from_iter(rounded)) {
                Ok(mut restated) => {
                    restated.scale.rounded_to = Some(places);
                    finest = Some(restated);
                    untried.start = places + 1;
                }
                Err(BuildError::CostRange) => untried.end = places,
                Err(other) => return Err(other),
            }
        }
        finest.ok_or(BuildError::CostRange)
    }

    /// `values` are in the order of [`Self::values`].
    fn restate_with(&self, values: &[Decimal]) -> Result<Restated, BuildError> {
        let options = self.problem.options().len();
        let times = |at: usize| at.checked_sub(options).map_or(1, |side| self.most_units[side]);
        let (mut scale, mut units) =
            Scale::of(values, times, self.sense).ok_or(BuildError::CostRange)?;
        let prices = units.split_off(options);
        let (mut matrix, offset) =
            shift::restate(&self.problem.matrix, units).ok_or(BuildError::CostRange)?;
        let sides = matrix
            .soft
            .iter_mut()
            .flat_map(|rule| [&mut rule.penalties.below, &mut rule.penalties.above]);
        for (side, price) in sides.zip(prices).filter(|(side, _)| side.is_some()) {
            *side = Some(price.try_into().map_err(|_| BuildError::CostRange)?);
        }
        scale.offset = offset;
        let problem = self.problem.with_matrix(matrix).map_err(|error| match error {
            BuildError::CostOverflow => BuildError::CostRange,
            other => other,
        })?;
        Ok(Restated { problem, scale })
    }
}
