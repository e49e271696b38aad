//! Building a [`Problem`], and checking each option as it is added.

use super::definition::Problem;
use super::error::BuildError;
use super::ids::{ColourId, ItemId, OptionId};
use super::kind::ItemKind;
use super::limits::{check_size, check_whole, overloaded_item};
use super::matrix::{Entry, Matrix};
use super::names::{Interner, Names};
use super::soft::{Penalties, SoftRule};
use hashbrown::HashMap;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

/// Collects the items and options of a [`Problem`], in any order.
///
/// Items and colours go by name: asking for a name again gives the same id, so a loop can name what
/// it needs without keeping a map. An item that is never named does not exist, so declare primary
/// items before the options if one of them might have none. `V` is a value of your own that each
/// option carries.
///
/// ```
/// let mut builder = dlx::Builder::new();
/// for (who, day) in [("Ann", "Mon"), ("Ann", "Tue"), ("Bo", "Mon")] {
///     let items = [builder.primary(who), builder.primary(day)];
///     builder.option_for((who, day)).items(items).add()?;
/// }
/// let rota = builder.build()?.solutions().next().unwrap();
/// assert!(rota.values().eq(&[("Ann", "Tue"), ("Bo", "Mon")]));
/// # Ok::<(), dlx::BuildError>(())
/// ```
pub struct Builder<V = ()> {
    matrix: Matrix,
    values: Vec<V>,
    items: Interner,
    colours: Interner,
    tints: HashMap<(ItemId, ColourId), u32>,
    /// The option being written, which joins the matrix only if it is valid.
    draft: Vec<(ItemId, Option<ColourId>)>,
    /// The weights given in the draft, each after its place there.
    draft_weights: Vec<(usize, u32)>,
    penalties: BTreeMap<ItemId, Penalties>,
    /// For each item, the number of the last draft that named it. This finds repeated items.
    last_draft: Vec<u64>,
    drafts: u64,
    /// The first error in a declaration, which `build` reports.
    first_fault: Option<BuildError>,
}

impl<V> Default for Builder<V> {
    fn default() -> Self {
        Self {
            matrix: Matrix::default(),
            values: Vec::new(),
            items: Interner::default(),
            colours: Interner::default(),
            tints: HashMap::new(),
            draft: Vec::new(),
            draft_weights: Vec::new(),
            penalties: BTreeMap::new(),
            last_draft: Vec::new(),
            drafts: 0,
            first_fault: None,
        }
    }
}

impl Problem {
    /// An empty builder. For options that carry your own values, use [`Builder::new`].
    pub fn builder() -> Builder {
        Builder::new()
    }
}

impl<V> Problem<V> {
    /// A builder that holds all of this problem, under the same ids, so that more can be added.
    pub fn to_builder(&self) -> Builder<V>
    where
        V: Clone,
    {
        let (items, colours, values) = self.labels();
        Builder::holding(Matrix::clone(&self.matrix), items, colours, values.to_vec())
    }
}

impl Builder {
    /// Starts an option. It counts once [`OptionBuilder::add`] is called.
    #[inline]
    pub fn option(&mut self) -> OptionBuilder<'_> {
        self.option_for(())
    }
}

impl<V> Builder<V> {
    /// An empty builder whose options carry values. Without values, use [`Problem::builder`].
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder that starts with the contents of a finished problem.
    fn holding(mut matrix: Matrix, items: &Names, colours: &Names, values: Vec<V>) -> Self {
        let mut penalties = BTreeMap::new();
        for SoftRule { item, min, max, penalties: own } in std::mem::take(&mut matrix.soft) {
            matrix.kinds[item.index()] = ItemKind::Primary { min, max };
            penalties.insert(item, own);
        }
        Self {
            penalties,
            values,
            items: Interner::of(items),
            colours: Interner::of(colours),
            tints: matrix.tints.iter().copied().zip(0..).collect(),
            last_draft: vec![0; matrix.item_count()],
            matrix,
            ..Self::default()
        }
    }

    /// The item of this name, which every solution covers exactly once.
    pub fn primary(&mut self, name: impl AsRef<str>) -> ItemId {
        self.primary_times(name, 1..=1)
    }

    /// The item of this name, which every solution covers a number of times in `times`, each time
    /// with another option. "At least twice" is `2..=u32::MAX`.
    pub fn primary_times(&mut self, name: impl AsRef<str>, times: RangeInclusive<u32>) -> ItemId {
        let (min, max) = times.into_inner();
        self.declare(Some(name.as_ref()), ItemKind::Primary { min, max })
    }

    /// The item of this name, which a solution covers at most once, or any number of times in
    /// one colour.
    pub fn secondary(&mut self, name: impl AsRef<str>) -> ItemId {
        self.declare(Some(name.as_ref()), ItemKind::Secondary)
    }

    /// As [`primary`](Self::primary), but a new item each time, which needs no name.
    pub fn unnamed_primary(&mut self) -> ItemId {
        self.unnamed_primary_times(1..=1)
    }

    /// As [`primary_times`](Self::primary_times), but a new item each time, which needs no name.
    pub fn unnamed_primary_times(&mut self, times: RangeInclusive<u32>) -> ItemId {
        let (min, max) = times.into_inner();
        self.declare(None, ItemKind::Primary { min, max })
    }

    /// As [`secondary`](Self::secondary), but a new item each time, which needs no name.
    pub fn unnamed_secondary(&mut self) -> ItemId {
        self.declare(None, ItemKind::Secondary)
    }

    /// Lets a solution break the bounds of a primary item, at a price for each unit. That replaces
    /// any earlier penalties of the item. A problem with a soft rule has costs, so an option
    /// without one is free.
    ///
    /// ```
    /// let mut builder = dlx::Problem::builder();
    /// let hours = builder.primary_times("hours", 20..=20);
    /// builder.soften(hours, dlx::Penalties { below: Some(10), above: None });
    /// for length in [6, 8, 12, 13] {
    ///     builder.option().weighted(hours, length).cost(length.into()).add()?;
    /// }
    /// assert_eq!(builder.build()?.best().unwrap().cost(), 8 + 12);
    /// # Ok::<(), dlx::BuildError>(())
    /// ```
    pub fn soften(&mut self, item: ItemId, penalties: Penalties) {
        self.penalties.insert(item, penalties);
    }

    /// The colour of this name.
    pub fn colour(&mut self, name: impl AsRef<str>) -> ColourId {
        ColourId(self.colours.intern(name.as_ref()))
    }

    /// The item of this name, if it has been declared.
    #[inline]
    pub fn find_item(&self, name: &str) -> Option<ItemId> {
        self.items.find(name).map(ItemId)
    }

    /// Starts an option that carries `value`, which [`Solution::values`](crate::Solution::values)
    /// gives back. It counts once [`OptionBuilder::add`] is called.
    #[inline]
    pub fn option_for(&mut self, value: V) -> OptionBuilder<'_, V> {
        self.draft.clear();
        self.draft_weights.clear();
        OptionBuilder { builder: self, value, cost: None }
    }

    /// Replaces the cost of an option that has been added; see [`OptionBuilder::cost`].
    ///
    /// # Panics
    /// If the id is beyond this builder's.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) {
        self.matrix.costs.resize(self.values.len(), 0);
        self.matrix.costs[option.index()] = cost;
    }

    /// The finished problem.
    ///
    /// # Errors
    /// [`BuildError::ConflictingItem`] or [`BuildError::EmptyBounds`] for the first item that was
    /// declared wrongly, [`BuildError::SoftSecondary`], [`BuildError::ForeignId`],
    /// [`BuildError::WeightOverflow`], [`BuildError::CostOverflow`] and [`BuildError::TooLarge`].
    pub fn build(mut self) -> Result<Problem<V>, BuildError> {
        if let Some(fault) = self.first_fault {
            return Err(fault);
        }
        let name = |item| name_in_errors(&self.items.names, item);
        if let Some(item) = overloaded_item(&self.matrix) {
            return Err(BuildError::WeightOverflow(name(item)));
        }
        for (item, penalties) in
            self.penalties.into_iter().filter(|it| it.1 != Penalties::default())
        {
            let kind = self.matrix.kinds.get_mut(item.index()).ok_or(BuildError::ForeignId)?;
            let ItemKind::Primary { min, max } = *kind else {
                return Err(BuildError::SoftSecondary(name(item)));
            };
            let rule = SoftRule { item, min, max, penalties };
            *kind = rule.hard_kind();
            self.matrix.soft.push(rule);
            self.matrix.costs.resize(self.values.len(), 0);
        }
        check_whole(&self.matrix)?;
        Ok(Problem::assemble(self.matrix, self.items.names, self.colours.names, self.values))
    }

    fn declare(&mut self, name: Option<&str>, kind: ItemKind) -> ItemId {
        let item = ItemId(match name {
            Some(name) => self.items.intern(name),
            None => self.items.names.push_unnamed(),
        });
        let name = || name_in_errors(&self.items.names, item);
        if matches!(kind, ItemKind::Primary { min, max } if min > max) {
            self.first_fault.get_or_insert(BuildError::EmptyBounds(name()));
        }
        match self.matrix.kinds.get(item.index()) {
            None => {
                self.matrix.kinds.push(kind);
                self.last_draft.push(0);
            }
            Some(&earlier) if earlier != kind => {
                self.first_fault.get_or_insert(BuildError::ConflictingItem(name()));
            }
            Some(_) => {}
        }
        item
    }

    #[inline]
    fn check_draft(&mut self) -> Result<(), BuildError> {
        self.drafts += 1;
        for &(item, colour) in &self.draft {
            let name = || name_in_errors(&self.items.names, item);
            let last = self.last_draft.get_mut(item.index()).ok_or(BuildError::ForeignId)?;
            if std::mem::replace(last, self.drafts) == self.drafts {
                return Err(BuildError::RepeatedItem(name()));
            }
            if let Some(colour) = colour {
                if colour.index() >= self.colours.names.len() {
                    return Err(BuildError::ForeignId);
                }
                if self.matrix.is_primary(item) {
                    return Err(BuildError::ColouredPrimary(name()));
                }
            }
        }
        for &(place, weight) in &self.draft_weights {
            let item = self.draft[place].0;
            if !self.matrix.is_primary(item) {
                return Err(BuildError::WeightedSecondary(name_in_errors(&self.items.names, item)));
            } else if weight == 0 {
                return Err(BuildError::ZeroWeight(name_in_errors(&self.items.names, item)));
            }
        }
        check_size(&self.matrix, self.draft.len() + 1)
    }

    #[inline]
    fn commit_draft(&mut self, value: V, cost: Option<u64>) -> OptionId {
        let Matrix { starts, entries, weights, tints, costs, .. } = &mut self.matrix;
        for &(place, weight) in self.draft_weights.iter().filter(|(_, weight)| *weight != 1) {
            weights.resize(entries.len() + place, 1);
            weights.push(weight);
        }
        for &(item, colour) in &self.draft {
            entries.push(match colour {
                None => Entry::plain(item),
                Some(colour) => tinted(&mut self.tints, tints, (item, colour)),
            });
        }
        let option = OptionId(self.values.len() as u32);
        if cost.is_some() || !costs.is_empty() {
            costs.resize(option.index(), 0);
            costs.push(cost.unwrap_or(0));
        }
        starts.push(entries.len() as u32);
        self.values.push(value);
        option
    }
}

/// The entry for a tint, which is numbered if it is new. Inlining this would slow plain options.
#[inline(never)]
fn tinted(
    numbers: &mut HashMap<(ItemId, ColourId), u32>,
    tints: &mut Vec<(ItemId, ColourId)>,
    tint: (ItemId, ColourId),
) -> Entry {
    Entry::tinted(*numbers.entry(tint).or_insert_with(|| {
        tints.push(tint);
        tints.len() as u32 - 1
    }))
}

#[cold]
fn name_in_errors(names: &Names, item: ItemId) -> String {
    if names.is_named(item.0) { names.get(item.0).to_owned() } else { format!("#{}", item.0) }
}

/// An option being written; see [`Builder::option`].
#[must_use = "an option counts only once `add` is called"]
pub struct OptionBuilder<'b, V = ()> {
    builder: &'b mut Builder<V>,
    value: V,
    cost: Option<u128>,
}

impl<V> OptionBuilder<'_, V> {
    /// Covers `item`.
    #[inline]
    pub fn item(self, item: ItemId) -> Self {
        self.items([item])
    }

    /// Covers each of `items`.
    #[inline]
    pub fn items(self, items: impl IntoIterator<Item = ItemId>) -> Self {
        self.builder.draft.extend(items.into_iter().map(|item| (item, None)));
        self
    }

    /// Uses so many units of a primary item, whose bounds are on the sum.
    #[inline]
    pub fn weighted(self, item: ItemId, weight: u32) -> Self {
        self.builder.draft_weights.push((self.builder.draft.len(), weight));
        self.item(item)
    }

    /// Gives a secondary item a colour. Options that agree on the colour may share the item.
    #[inline]
    pub fn coloured(self, item: ItemId, colour: ColourId) -> Self {
        self.colours([(item, colour)])
    }

    /// Gives each of several secondary items its colour.
    #[inline]
    pub fn colours(self, pairs: impl IntoIterator<Item = (ItemId, ColourId)>) -> Self {
        self.builder.draft.extend(pairs.into_iter().map(|(item, colour)| (item, Some(colour))));
        self
    }

    /// Adds to the option's cost. Once any option has a cost, those without one are free; if none
    /// has, each costs 1.
    #[inline]
    pub fn cost(mut self, cost: u64) -> Self {
        self.cost = Some(self.cost.unwrap_or(0).saturating_add(cost.into()));
        self
    }

    /// Adds the option to the problem. One with no primary item gets an id, but is in no solution.
    ///
    /// # Errors
    /// [`BuildError::RepeatedItem`], [`BuildError::ColouredPrimary`], [`BuildError::ForeignId`],
    /// [`BuildError::ZeroWeight`], [`BuildError::WeightedSecondary`],
    /// [`BuildError::CostOverflow`] or [`BuildError::TooLarge`]. The builder is then as it was.
    #[inline(always)]
    pub fn add(self) -> Result<OptionId, BuildError> {
        let cost = self.cost.map(u64::try_from).transpose();
        let cost = cost.map_err(|_| BuildError::CostOverflow)?;
        self.builder.check_draft()?;
        Ok(self.builder.commit_draft(self.value, cost))
    }
}

impl<V> fmt::Debug for Builder<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("items", &self.matrix.item_count())
            .field("options", &self.matrix.option_count())
            .finish_non_exhaustive()
    }
}

impl<V> fmt::Debug for OptionBuilder<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OptionBuilder")
            .field("entries", &self.builder.draft)
            .field("cost", &self.cost)
            .finish_non_exhaustive()
    }
}
