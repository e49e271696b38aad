//! The immutable [`Problem`] and its builder.

mod builder;
mod ids;
mod matrix;
mod names;

pub use builder::{BuildError, Builder, OptionBuilder};
pub use ids::{ColourId, ItemId, OptionId};
pub(crate) use matrix::{Entry, Matrix};

use names::Names;
use std::fmt;
use std::sync::Arc;

/// How often a solution covers an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemKind {
    /// From `min` to `max` times; both are 1 for an ordinary primary item.
    Primary {
        /// The fewest times.
        min: u32,
        /// The most times.
        max: u32,
    },
    /// At most once, or any number of times in one colour.
    Secondary,
}

/// An exact-cover problem: items, and options that cover them.
///
/// It is immutable, cheap to clone and shareable between threads. `V` is the value that each
/// option carries; see [`Builder`].
///
/// # Panics
/// A method that takes an id panics if the id is beyond this problem's, as indexing does.
pub struct Problem<V = ()> {
    pub(crate) matrix: Arc<Matrix>,
    labels: Arc<Labels<V>>,
}

/// What means something to the caller and nothing to the search.
struct Labels<V> {
    items: Names,
    colours: Names,
    values: Vec<V>,
}

impl Problem {
    /// An empty builder. For options that carry your own values, use [`Builder::new`].
    pub fn builder() -> Builder {
        Builder::new()
    }
}

impl<V> Problem<V> {
    fn assemble(matrix: Matrix, items: Names, colours: Names, values: Vec<V>) -> Self {
        Self { matrix: Arc::new(matrix), labels: Arc::new(Labels { items, colours, values }) }
    }

    /// Every item, in the order of declaration.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = ItemId> + ExactSizeIterator + use<V> {
        self.matrix.items()
    }

    /// Every option, in the order of adding.
    pub fn options(
        &self,
    ) -> impl DoubleEndedIterator<Item = OptionId> + ExactSizeIterator + use<V> {
        self.matrix.options()
    }

    /// The option that was added at position `index`, from 0.
    #[inline]
    pub fn option(&self, index: usize) -> Option<OptionId> {
        (index < self.matrix.option_count()).then_some(OptionId(index as u32))
    }

    /// The name that the item was declared by.
    pub fn item_name(&self, item: ItemId) -> &str {
        self.labels.items.get(item.0)
    }

    /// How often a solution covers the item.
    pub fn item_kind(&self, item: ItemId) -> ItemKind {
        self.matrix.kinds[item.index()]
    }

    /// The name that the colour was declared by.
    pub fn colour_name(&self, colour: ColourId) -> &str {
        self.labels.colours.get(colour.0)
    }

    /// The option's items with their colours, in the order in which they were given.
    pub fn entries(
        &self,
        option: OptionId,
    ) -> impl ExactSizeIterator<Item = (ItemId, Option<ColourId>)> {
        self.matrix.entries_of(option).iter().map(|&entry| self.matrix.resolve(entry))
    }

    /// Whether any option was given a cost.
    pub fn has_costs(&self) -> bool {
        !self.matrix.costs.is_empty()
    }

    /// The option's cost; 1 for every option of a problem without costs.
    pub fn cost(&self, option: OptionId) -> u64 {
        assert!(option.index() < self.matrix.option_count(), "{option:?} is of another problem");
        self.matrix.cost(option)
    }

    /// The value that the option carries.
    #[inline]
    pub fn value(&self, option: OptionId) -> &V {
        &self.labels.values[option.index()]
    }

    /// A hash of the items, options, colours and costs, in their order. Names and values do not
    /// count. It is the same on every machine and in every release.
    pub fn fingerprint(&self) -> u128 {
        self.matrix.fingerprint()
    }

    pub(crate) fn bytes(&self) -> usize {
        let Labels { items, colours, values } = &*self.labels;
        self.matrix.bytes() + items.bytes() + colours.bytes() + size_of_val(&values[..])
    }
}

impl<V> Clone for Problem<V> {
    fn clone(&self) -> Self {
        Self { matrix: Arc::clone(&self.matrix), labels: Arc::clone(&self.labels) }
    }
}

impl<V> fmt::Debug for Problem<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("items", &self.matrix.item_count())
            .field("options", &self.matrix.option_count())
            .finish_non_exhaustive()
    }
}
