//! A problem with all else that a cover file can say of it, ready for writing.

use super::Prices;
use dlx::{Decimal, ItemId, OptionId, Penalties, Problem, Sense};
use std::collections::BTreeMap;

pub struct Annotated<'a, V> {
    pub problem: &'a Problem<V>,
    /// One for each option, in place of the problem's own.
    pub costs: Option<&'a [Decimal]>,
    /// Those of the soft rules, in place of the problem's own.
    pub prices: Option<&'a BTreeMap<ItemId, Prices>>,
    pub sense: Sense,
    pub labels: Box<dyn Fn(OptionId) -> Option<&'a str> + 'a>,
}

impl<'a, V> Annotated<'a, V> {
    pub fn plain(problem: &'a Problem<V>) -> Self {
        Self {
            problem,
            costs: None,
            prices: None,
            sense: Sense::Minimise,
            labels: Box::new(|_| None),
        }
    }

    pub fn has_costs(&self) -> bool {
        self.costs.is_some() || self.problem.has_costs()
    }

    pub fn cost(&self, option: OptionId) -> Decimal {
        self.costs.map_or_else(|| self.problem.cost(option).into(), |costs| costs[option.index()])
    }

    pub fn prices(&self, item: ItemId) -> Prices {
        let Penalties { below, above } = self.problem.penalties(item);
        let own = Prices { below: below.map(Decimal::from), above: above.map(Decimal::from) };
        self.prices.and_then(|prices| prices.get(&item)).copied().unwrap_or(own)
    }

    /// The option's label, on one line.
    pub fn label(&self, option: OptionId) -> Option<String> {
        let label = (self.labels)(option)?.replace(char::is_control, " ");
        Some(label.trim().to_owned()).filter(|label| !label.is_empty())
    }
}
