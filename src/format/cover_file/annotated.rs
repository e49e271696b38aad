//! A problem with all else that a cover file can say of it, ready for writing.

use dlx::{Decimal, OptionId, Problem};

pub struct Annotated<'a, V> {
    pub problem: &'a Problem<V>,
    /// One for each option, in place of the problem's own.
    pub costs: Option<&'a [Decimal]>,
    pub labels: Box<dyn Fn(OptionId) -> Option<&'a str> + 'a>,
}

impl<'a, V> Annotated<'a, V> {
    pub fn plain(problem: &'a Problem<V>) -> Self {
        Self { problem, costs: None, labels: Box::new(|_| None) }
    }

    pub fn has_costs(&self) -> bool {
        self.costs.is_some() || self.problem.has_costs()
    }

    pub fn cost(&self, option: OptionId) -> Decimal {
        self.costs.map_or_else(|| self.problem.cost(option).into(), |costs| costs[option.index()])
    }

    /// The option's label, on one line.
    pub fn label(&self, option: OptionId) -> Option<String> {
        let label = (self.labels)(option)?.replace(char::is_control, " ");
        Some(label.trim().to_owned()).filter(|label| !label.is_empty())
    }
}
