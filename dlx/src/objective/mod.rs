//! Costs that are negative, decimal or to be maximised, restated as the search's whole numbers.

mod restate;
mod scale;
mod sense;

pub use sense::Sense;

use crate::outcome::Gap;
use crate::problem::{BuildError, ItemId, OptionId, Penalties, Problem};
use crate::solution::Solution;
use restate::{Costs, Restated};
use rust_decimal::Decimal;
use scale::Scale;
use std::fmt;

/// A problem with costs that may be negative or decimal, and a [`Sense`].
///
/// The search only minimises whole numbers from 0. So an objective holds a second
/// [`problem`](Self::problem) with such costs, whose solutions match yours one to one, and whose
/// cheapest are your best. All arithmetic is exact. But if a total, counted in the costs' largest
/// common unit, might not fit in 64 bits, then the costs and penalties are first
/// [rounded](Self::rounded_to) to as many decimal places as fit.
///
/// ```
/// use dlx::{Builder, Decimal, Objective, Sense};
///
/// // Each lot is sold at most once, for as much as possible.
/// let mut builder = Builder::new();
/// let [barn, field] = ["barn", "field"].map(|lot| builder.primary_times(lot, 0..=1));
/// builder.option_for(Decimal::new(125, 1)).item(barn).add()?;
/// builder.option_for(Decimal::new(775, 2)).item(field).add()?;
/// builder.option_for(Decimal::from(20)).items([barn, field]).add()?;
/// let bids = builder.build()?;
///
/// let objective = Objective::with_costs(&bids, Sense::Maximise, |bid| *bids.value(bid))?;
/// let (total, sale) = objective.best().unwrap();
/// assert_eq!((total.to_string(), sale.options().len()), ("20.25".into(), 2));
///
/// // A solver adds the runners-up, assumptions, limits and threads.
/// let found = objective.problem().solver().best(2)?.finished().unwrap();
/// assert_eq!(objective.total(found[1].cost()), 20.into());
/// assert_eq!(objective.original(&found[1]).options().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Objective<V = ()> {
    original: Problem<V>,
    restated: Problem,
    sense: Sense,
    scale: Scale,
}

impl<V> Objective<V> {
    /// With the problem's own costs, which are 1 for each option if it has none.
    ///
    /// # Errors
    /// As [`with_costs`](Self::with_costs), but never when minimising.
    pub fn new(problem: &Problem<V>, sense: Sense) -> Result<Self, BuildError> {
        match sense {
            Sense::Minimise => Ok(Self {
                original: problem.clone(),
                restated: problem.without_values(),
                sense,
                scale: Scale::IDENTITY,
            }),
            Sense::Maximise => Self::with_costs(problem, sense, |it| problem.cost(it).into()),
        }
    }

    /// With `cost` for each option, in place of the problem's own. Its penalties stay, and always count against
    /// the objective.
    ///
    /// # Errors
    /// [`BuildError::CostRange`] if a total might not fit in 64 bits even with the costs rounded
    /// to whole numbers; and [`BuildError::TooLarge`].
    pub fn with_costs(
        problem: &Problem<V>,
        sense: Sense,
        cost: impl FnMut(OptionId) -> Decimal,
    ) -> Result<Self, BuildError> {
        Self::with_prices(problem, sense, cost, |item| {
            let Penalties { below, above } = problem.penalties(item);
            Penalties { below: below.map(Decimal::from), above: above.map(Decimal::from) }
        })
    }

    /// The same, with `penalties` for each soft rule too. The problem says which sides are soft.
    ///
    /// # Errors
    /// As [`with_costs`](Self::with_costs). A negative penalty is out of range.
    pub fn with_prices(
        problem: &Problem<V>,
        sense: Sense,
        cost: impl FnMut(OptionId) -> Decimal,
        penalties: impl FnMut(ItemId) -> Penalties<Decimal>,
    ) -> Result<Self, BuildError> {
        let costs = Costs::new(problem, sense, cost, penalties)?;
        let Restated { problem: restated, scale } = costs.restate()?;
        Ok(Self { original: problem.clone(), restated, sense, scale })
    }

    /// The decimal places that the costs and penalties were rounded to, if they did not fit as they
    /// were. Totals and the ranking of solutions are then those of the rounded costs.
    pub fn rounded_to(&self) -> Option<u32> {
        self.scale.rounded_to
    }

    /// Which way is better.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// The problem to search. Your items and options keep their ids in it, so they serve for
    /// [`Solver::assume`](crate::Solver::assume). Others may follow them.
    pub fn problem(&self) -> &Problem {
        &self.restated
    }

    /// What a cost in [`problem`](Self::problem) is in your terms: that of a solution, or a lower
    /// bound, which becomes an upper bound when maximising.
    ///
    /// If all costs but 0 have the same number of decimal places, as money has, so has the total.
    /// Otherwise, or if the costs were rounded, it has no trailing zeros.
    pub fn total(&self, cost: u64) -> Decimal {
        self.scale.total(cost)
    }

    /// The [`Gap`] of this share of a total in your terms, for a solver of [`problem`](Self::problem).
    pub fn gap(&self, share: f64) -> Gap {
        Gap { zero: self.scale.offset, ..Gap::new(share) }
    }

    /// Your solution that matches this one of [`problem`](Self::problem). Its
    /// [`cost`](Solution::cost) is by your problem's own costs, and not by this objective's.
    pub fn original(&self, solution: &Solution) -> Solution<V> {
        let options = solution.options();
        let own = self.original.options().len();
        Solution::new(&self.original, &options[..options.partition_point(|it| it.index() < own)])
    }

    /// The best total, with a solution that has it. It searches as [`Problem::best`] does.
    pub fn best(&self) -> Option<(Decimal, Solution<V>)> {
        self.restated.best().map(|found| (self.total(found.cost()), self.original(&found)))
    }
}

impl<V> Clone for Objective<V> {
    fn clone(&self) -> Self {
        Self { original: self.original.clone(), restated: self.restated.clone(), ..*self }
    }
}

impl<V> fmt::Debug for Objective<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Objective")
            .field("problem", &self.original)
            .field("sense", &self.sense)
            .finish_non_exhaustive()
    }
}
