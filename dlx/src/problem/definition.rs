//! The public [`Problem`]: a matrix for the search, with names and values for the caller.

use super::error::BuildError;
use super::ids::{ColourId, ItemId, OptionId};
use super::kind::ItemKind;
use super::limits::check_whole;
use super::matrix::Matrix;
use super::names::{NameIndex, Names};
use super::soft::{Penalties, SoftRule};
use crate::adjacency::Adjacency;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// An exact-cover problem: items, and options that cover them.
///
/// It is immutable, cheap to clone and shareable between threads. `V` is the value that each
/// option carries; see [`Builder`](crate::Builder).
///
/// # Panics
/// A method that takes an id panics if the id is beyond this problem's, as indexing does.
pub struct Problem<V = ()> {
    pub(crate) matrix: Arc<Matrix>,
    labels: Arc<Labels<V>>,
}

/// The names and values, which matter to the caller but not to the search.
struct Labels<V> {
    legend: Arc<Legend>,
    values: Vec<V>,
}

/// The names, and the indexes that are made when they are first asked for.
struct Legend {
    items: Names,
    colours: Names,
    items_by_name: OnceLock<NameIndex>,
    options_by_item: OnceLock<Adjacency>,
}

impl<V> Problem<V> {
    pub(super) fn assemble(matrix: Matrix, items: Names, colours: Names, values: Vec<V>) -> Self {
        let legend = Arc::new(Legend {
            items,
            colours,
            items_by_name: OnceLock::new(),
            options_by_item: OnceLock::new(),
        });
        Self { matrix: Arc::new(matrix), labels: Arc::new(Labels { legend, values }) }
    }

    /// The same problem without its options' values. The matrix and the names are not copied.
    pub(crate) fn without_values(&self) -> Problem {
        let legend = Arc::clone(&self.labels.legend);
        let labels = Labels { legend, values: vec![(); self.matrix.option_count()] };
        Problem { matrix: Arc::clone(&self.matrix), labels: Arc::new(labels) }
    }

    /// A problem with these names, on a matrix that has this one's items and perhaps more.
    pub(crate) fn with_matrix(&self, matrix: Matrix) -> Result<Problem, BuildError> {
        check_whole(&matrix)?;
        let mut items = self.labels.legend.items.clone();
        while items.len() < matrix.item_count() {
            items.push_unnamed();
        }
        let values = vec![(); matrix.option_count()];
        Ok(Problem::assemble(matrix, items, self.labels.legend.colours.clone(), values))
    }

    /// The names of the items, the names of the colours, and the options' values.
    pub(super) fn labels(&self) -> (&Names, &Names, &[V]) {
        let Labels { legend, values } = &*self.labels;
        (&legend.items, &legend.colours, values)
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

    /// The item of this name. The first call indexes all the names.
    pub fn find_item(&self, name: &str) -> Option<ItemId> {
        let Legend { items, items_by_name, .. } = &*self.labels.legend;
        items_by_name.get_or_init(|| NameIndex::of(items)).find(items, name).map(ItemId)
    }

    /// The options that have the item, in any colour, by rising id. The first call indexes all the
    /// options.
    pub fn options_of(
        &self,
        item: ItemId,
    ) -> impl DoubleEndedIterator<Item = OptionId> + ExactSizeIterator {
        let index = self.labels.legend.options_by_item.get_or_init(|| self.matrix.columns());
        index.of(item.0).iter().map(|&option| OptionId(option))
    }

    /// The name that the item was declared by; empty for an unnamed one.
    pub fn item_name(&self, item: ItemId) -> &str {
        self.labels.legend.items.get(item.0)
    }

    /// How often a solution covers the item, unless it pays the item's
    /// [`penalties`](Self::penalties).
    pub fn item_kind(&self, item: ItemId) -> ItemKind {
        let soft = self
            .matrix
            .soft_rule(item)
            .map(|&SoftRule { min, max, .. }| ItemKind::Primary { min, max });
        soft.unwrap_or(self.matrix.kinds[item.index()])
    }

    /// What it costs to break the item's bounds. There is no price on a side that is hard.
    pub fn penalties(&self, item: ItemId) -> Penalties {
        self.matrix.soft_rule(item).map_or_else(Penalties::default, |rule| rule.penalties)
    }

    /// Whether any item has penalties.
    pub fn has_soft_rules(&self) -> bool {
        !self.matrix.soft.is_empty()
    }

    /// The name that the colour was declared by.
    pub fn colour_name(&self, colour: ColourId) -> &str {
        self.labels.legend.colours.get(colour.0)
    }

    /// The option's items with their colours, in the order in which they were given.
    pub fn entries(
        &self,
        option: OptionId,
    ) -> impl ExactSizeIterator<Item = (ItemId, Option<ColourId>)> {
        self.matrix.entries_of(option).iter().map(|&entry| self.matrix.resolve(entry))
    }

    /// The weight of each of the option's [`entries`](Self::entries).
    pub fn weights(&self, option: OptionId) -> impl ExactSizeIterator<Item = u32> {
        self.matrix.span(option).map(|place| self.matrix.weight(place))
    }

    /// Whether any weight is more than 1.
    pub fn has_weights(&self) -> bool {
        !self.matrix.weights.is_empty()
    }

    /// Whether any option was given a cost, or any rule is soft.
    pub fn has_costs(&self) -> bool {
        !self.matrix.costs.is_empty() || self.has_soft_rules()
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

    /// A hash of the items, options, colours, weights, costs and penalties, in their order. Names
    /// and values do not count. It is the same on every machine and in every release.
    pub fn fingerprint(&self) -> u128 {
        self.matrix.fingerprint()
    }

    pub(crate) fn bytes(&self) -> usize {
        let Labels { legend, values } = &*self.labels;
        let Legend { items, colours, .. } = &**legend;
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
