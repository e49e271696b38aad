//! A problem with all else that a cover file can say of it, ready for writing.

use super::CoverFile;
use crate::cost::{Costs, Prices};
use dlx::{Decimal, ItemId, OptionId, Problem, Sense};
use std::borrow::Cow;
use std::fmt;

/// Options that every solution must have, and that none may.
#[derive(Clone, Debug, Default)]
pub struct WhatIf {
    /// Those that every solution must have.
    pub taken: Vec<OptionId>,
    /// Those that no solution may have.
    pub ruled_out: Vec<OptionId>,
}

/// Writes a problem so that a [`Reader`](super::Reader) gives back its options, in their order.
///
/// | format | holds | does not keep |
/// | --- | --- | --- |
/// | [`Format::Knuth`] | every problem | names with a space, `:`, `\|` or `//`: a comment gives each one's new name |
/// | [`Format::Matrix`] | items that are covered once, and costs, in a last column `cost` | |
/// | [`Format::Indices`] | all but multiplicities, weights and soft rules | names |
/// | [`Format::Sets`] | items that are covered once, and costs | the order of the items |
/// | [`Format::Lp`] | every problem, and alone the [sense](CoverFile::sense) of a 0/1 program | names with signs or spaces. Colours and soft rules add variables after the options |
///
/// [`Format::Knuth`]: super::Format::Knuth
/// [`Format::Matrix`]: super::Format::Matrix
/// [`Format::Indices`]: super::Format::Indices
/// [`Format::Sets`]: super::Format::Sets
/// [`Format::Lp`]: super::Format::Lp
pub struct Writer<'a, V = ()> {
    pub(crate) problem: &'a Problem<V>,
    pub(crate) costs: Cow<'a, Costs>,
    pub(crate) sense: Sense,
    labels: Box<dyn Fn(OptionId) -> Option<&'a str> + 'a>,
}

impl<'a, V> Writer<'a, V> {
    /// With the problem's own costs, and no labels.
    pub fn new(problem: &'a Problem<V>) -> Self {
        Self { problem, costs: Cow::default(), sense: Sense::Minimise, labels: Box::new(|_| None) }
    }

    /// Writes these costs in place of the problem's own.
    ///
    /// # Panics
    /// Unless there is one for each option.
    #[must_use]
    pub fn costs(mut self, costs: &[Decimal]) -> Self {
        assert_eq!(costs.len(), self.problem.options().len(), "one cost for each option");
        self.costs.to_mut().set_values(costs.into());
        self
    }

    /// Writes each option's label, where it has one.
    #[must_use]
    pub fn labels(self, label: impl Fn(OptionId) -> Option<&'a str> + 'a) -> Self {
        Self { labels: Box::new(label), ..self }
    }

    /// Says which way is better, in a 0/1 program. No other format can say so.
    #[must_use]
    pub fn sense(self, sense: Sense) -> Self {
        Self { sense, ..self }
    }

    pub(crate) fn has_costs(&self) -> bool {
        self.costs.values().is_some() || self.problem.has_costs()
    }

    pub(crate) fn cost(&self, option: OptionId) -> Decimal {
        self.costs.of(self.problem, option)
    }

    pub(crate) fn prices(&self, item: ItemId) -> Prices {
        self.costs.penalties(self.problem, item)
    }

    /// The option's label, on one line.
    pub(crate) fn label(&self, option: OptionId) -> Option<String> {
        let label = (self.labels)(option)?.replace(char::is_control, " ");
        Some(label.trim().to_owned()).filter(|label| !label.is_empty())
    }
}

impl CoverFile {
    /// A writer of its problem, costs and labels.
    pub fn writer(&self) -> Writer<'_> {
        let writer = Writer { costs: Cow::Borrowed(&self.costs), ..Writer::new(&self.problem) };
        writer.sense(self.sense()).labels(|option| self.label(option))
    }
}

impl<V> fmt::Debug for Writer<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("problem", self.problem).finish_non_exhaustive()
    }
}
