//! Decimal costs and penalties: reading them exactly, holding them, and adding them up.
//!
//! A [`Problem`] holds only whole costs from 0. Any others are kept beside it in [`Costs`], whether
//! they come from a file or from a program. They never pass through floating point.
//! [`Costs::objective`] hands them to the engine, which restates them as whole numbers.
//!
//! ```
//! use dlx_puzzles::cost::{Costs, exact_number};
//! use dlx_puzzles::dlx::{Problem, Sense};
//!
//! let mut builder = Problem::builder();
//! let job = builder.primary("job");
//! builder.option().item(job).add()?;
//! builder.option().item(job).add()?;
//! let problem = builder.build()?;
//!
//! let costs = Costs::new(["2.50", "-0.25"].map(|text| exact_number(text).unwrap()).into());
//! let (total, _) = costs.objective(&problem, Sense::Minimise)?.best().unwrap();
//! assert_eq!(total.to_string(), "-0.25");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod fraction;
mod parse;
pub(crate) mod stored;
mod unit;

pub(crate) use parse::{add, after_mark, parse, plain};
pub use parse::{exact_number, parse_penalties, rounded_number};
pub(crate) use unit::CommonUnit;

use dlx::{
    Breach, BuildError, Decimal, ItemId, Objective, OptionId, Penalties, Problem, Sense, Solution,
};
use std::collections::BTreeMap;

/// What each unit below and above a soft rule's bounds costs.
pub(crate) type Prices = Penalties<Decimal>;

/// The costs of one problem's options, and the penalties of its soft rules. By default they are the
/// problem's own.
///
/// A method that takes an option panics if there are too few costs for it.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    values: Option<Vec<Decimal>>,
    penalties: BTreeMap<ItemId, Prices>,
}

impl Costs {
    /// With a cost for each option, in place of the problem's own.
    pub fn new(values: Vec<Decimal>) -> Self {
        Self { values: Some(values), penalties: BTreeMap::new() }
    }

    /// Puts the costs in the problem that is being built, if all of them and all penalties are whole
    /// numbers from 0. Otherwise the problem only learns which sides of its rules are soft.
    /// An option that is not among the `given` is free.
    pub(crate) fn settle(
        builder: &mut dlx::Builder,
        options: usize,
        given: &[(OptionId, Decimal)],
        penalties: BTreeMap<ItemId, Prices>,
    ) -> Self {
        let mut costs = Self { values: None, penalties };
        let all = given.iter().map(|&(_, cost)| cost).chain(costs.all_penalties());
        let are_plain = all.map(plain).all(|it| it.is_some());
        let held = |cost| plain(cost).filter(|_| are_plain).unwrap_or(0);
        for (item, Penalties { below, above }) in costs.soft_rules() {
            builder.soften(item, Penalties { below: below.map(held), above: above.map(held) });
        }
        if are_plain {
            given.iter().for_each(|&(option, cost)| builder.set_cost(option, held(cost)));
        } else {
            let values = costs.values.insert(vec![Decimal::ZERO; options]);
            given.iter().for_each(|&(option, cost)| values[option.index()] = cost);
        }
        costs
    }

    /// Replaces the cost of each option, and keeps the penalties.
    pub fn set_values(&mut self, values: Vec<Decimal>) {
        self.values = Some(values);
    }

    /// Replaces an item's penalties. The problem still says which of its sides are soft.
    pub fn set_penalties(&mut self, item: ItemId, penalties: Penalties<Decimal>) {
        self.penalties.insert(item, penalties);
    }

    /// The cost of each option, unless they are the problem's own.
    pub fn values(&self) -> Option<&[Decimal]> {
        self.values.as_deref()
    }

    /// The items whose penalties are held here, by rising id.
    pub fn soft_rules(&self) -> impl Iterator<Item = (ItemId, Penalties<Decimal>)> {
        self.penalties.iter().map(|(&item, &penalties)| (item, penalties))
    }

    /// The penalty of each soft side of those items.
    pub fn all_penalties(&self) -> impl Iterator<Item = Decimal> {
        self.penalties.values().flat_map(|it| it.below.into_iter().chain(it.above))
    }

    /// The option's cost; 1 if neither these costs nor the problem have any.
    pub fn of<V>(&self, problem: &Problem<V>, option: OptionId) -> Decimal {
        self.values().map_or_else(|| problem.cost(option).into(), |all| all[option.index()])
    }

    /// What each unit beyond the item's bounds costs.
    pub fn penalties<V>(&self, problem: &Problem<V>, item: ItemId) -> Penalties<Decimal> {
        self.penalties.get(&item).copied().unwrap_or_else(|| {
            let Penalties { below, above } = problem.penalties(item);
            Penalties { below: below.map(Decimal::from), above: above.map(Decimal::from) }
        })
    }

    /// What it costs to break a soft rule in this way.
    pub fn of_breach<V>(&self, problem: &Problem<V>, breach: &Breach) -> Decimal {
        let Penalties { below, above } = self.penalties(problem, breach.item);
        let price = if breach.is_below { below } else { above };
        price.unwrap_or_default().saturating_mul(breach.units.into())
    }

    /// The sum of a solution's costs, with its penalties counted against the `sense`.
    pub fn total<V>(&self, problem: &Problem<V>, solution: &Solution<V>, sense: Sense) -> Decimal {
        let costs = solution.options().iter().map(|&option| self.of(problem, option));
        let penalties = solution.breaches().into_iter().map(|it| self.of_breach(problem, &it));
        costs.chain(penalties.map(|it| if sense == Sense::Maximise { -it } else { it })).sum()
    }

    /// The problem with these costs, to be minimised or maximised.
    ///
    /// # Errors
    /// As [`Objective::with_prices`].
    pub fn objective<V>(
        &self,
        problem: &Problem<V>,
        sense: Sense,
    ) -> Result<Objective<V>, BuildError> {
        let is_own =
            |(item, given): (ItemId, Prices)| given == Self::default().penalties(problem, item);
        if self.values.is_none() && self.soft_rules().all(is_own) {
            return Objective::new(problem, sense);
        }
        let cost = |option| self.of(problem, option);
        Objective::with_prices(problem, sense, cost, |item| self.penalties(problem, item))
    }
}
