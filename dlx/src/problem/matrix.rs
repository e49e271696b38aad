//! The problem as the search reads it: a sparse matrix in compressed rows, one for each option.
//!
//! A *tint* is a pair of a secondary item and a colour. Tints are numbered, so that an entry fits
//! in 32 bits with or without a colour.

use super::ids::{ColourId, ItemId, OptionId};
use super::kind::ItemKind;
use super::soft::{SoftRule, Tariff};
use hashbrown::HashMap;
use std::ops::Range;

/// Items, options and entries together stay below this, so that every link fits in 31 bits.
pub(super) const SIZE_LIMIT: usize = i32::MAX as usize;

/// The weights of one item add up to no more than this.
pub(crate) const MOST_SUPPLY: u64 = i32::MAX as u64;

/// An item in an option: the item's number or, with the top bit set, a place in `Matrix::tints`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::NoUninit)]
#[repr(transparent)]
pub(crate) struct Entry(u32);

impl Entry {
    const TINTED: u32 = 1 << 31;

    #[inline]
    pub fn plain(item: ItemId) -> Self {
        Self(item.0)
    }

    #[inline]
    pub fn tinted(tint: u32) -> Self {
        Self(tint | Self::TINTED)
    }

    /// The item, unless the entry gives it a colour.
    #[inline]
    pub fn plain_item(self) -> Option<ItemId> {
        (self.0 & Self::TINTED == 0).then_some(ItemId(self.0))
    }

    /// One numbering for both kinds of entry: the items, and then the tints.
    #[inline]
    pub fn key(self, item_count: usize) -> usize {
        self.tint().map_or(self.0 as usize, |tint| item_count + tint)
    }

    #[inline]
    pub fn tint(self) -> Option<usize> {
        (self.0 & Self::TINTED != 0).then_some((self.0 & !Self::TINTED) as usize)
    }
}

/// Option `i` is `entries[starts[i]..starts[i + 1]]`, and names no item twice.
#[derive(Clone)]
pub(crate) struct Matrix {
    /// By item. Only the hard bounds are here.
    pub kinds: Vec<ItemKind>,
    pub starts: Vec<u32>,
    pub entries: Vec<Entry>,
    /// The entries' weights, up to the last that is not 1.
    pub weights: Vec<u32>,
    /// Each pair of a secondary item and a colour that some option uses.
    pub tints: Vec<(ItemId, ColourId)>,
    /// One cost for each option, or none at all.
    pub costs: Vec<u64>,
    /// The soft rules, by rising item. A [priced](Self::priced) matrix has tariffs in their place.
    pub soft: Vec<SoftRule>,
    pub tariffs: Vec<Tariff>,
}

impl Default for Matrix {
    fn default() -> Self {
        Self {
            kinds: Vec::new(),
            starts: vec![0],
            entries: Vec::new(),
            tints: Vec::new(),
            costs: Vec::new(),
            weights: Vec::new(),
            soft: Vec::new(),
            tariffs: Vec::new(),
        }
    }
}

impl Matrix {
    #[inline]
    pub fn item_count(&self) -> usize {
        self.kinds.len()
    }

    #[inline]
    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = ItemId> + ExactSizeIterator + use<> {
        (0..self.item_count() as u32).map(ItemId)
    }

    pub fn options(
        &self,
    ) -> impl DoubleEndedIterator<Item = OptionId> + ExactSizeIterator + Clone + use<> {
        (0..self.option_count() as u32).map(OptionId)
    }

    #[inline]
    pub fn span(&self, option: OptionId) -> Range<usize> {
        self.starts[option.index()] as usize..self.starts[option.index() + 1] as usize
    }

    #[inline]
    pub fn entries_of(&self, option: OptionId) -> &[Entry] {
        &self.entries[self.span(option)]
    }

    #[inline]
    pub fn resolve(&self, entry: Entry) -> (ItemId, Option<ColourId>) {
        match entry.tint() {
            None => (ItemId(entry.0), None),
            Some(tint) => (self.tints[tint].0, Some(self.tints[tint].1)),
        }
    }

    #[inline]
    pub fn items_of(&self, option: OptionId) -> impl Iterator<Item = ItemId> + Clone {
        self.entries_of(option).iter().map(|&entry| self.resolve(entry).0)
    }

    /// The weight of the entry at this place.
    #[inline]
    pub fn weight(&self, place: usize) -> u32 {
        self.weights.get(place).copied().unwrap_or(1)
    }

    #[inline]
    pub fn weighted_entries(&self, option: OptionId) -> impl Iterator<Item = (Entry, u32)> + Clone {
        self.entries_of(option)
            .iter()
            .zip(self.span(option))
            .map(|(&entry, place)| (entry, self.weight(place)))
    }

    /// The option's items with their weights.
    #[inline]
    pub fn uses_of(&self, option: OptionId) -> impl Iterator<Item = (ItemId, u32)> + Clone {
        self.weighted_entries(option).map(|(entry, weight)| (self.resolve(entry).0, weight))
    }

    /// Adds an entry to the option that is being written.
    #[inline]
    pub fn push_entry(&mut self, entry: Entry, weight: u32) {
        if weight != 1 {
            self.weights.resize(self.entries.len(), 1);
            self.weights.push(weight);
        }
        self.entries.push(entry);
    }

    pub fn end_option(&mut self, cost: Option<u64>) {
        self.starts.push(self.entries.len() as u32);
        self.costs.extend(cost);
    }

    #[inline]
    pub fn is_primary(&self, item: ItemId) -> bool {
        self.kinds[item.index()] != ItemKind::Secondary
    }

    /// The least and the most that options may give `item` without a colour.
    #[inline]
    pub fn bounds(&self, item: ItemId) -> (u32, u32) {
        match self.kinds[item.index()] {
            ItemKind::Primary { min, max } => (min, max),
            ItemKind::Secondary => (0, 1),
        }
    }

    #[inline]
    pub fn cost(&self, option: OptionId) -> u64 {
        self.costs.get(option.index()).copied().unwrap_or(1)
    }

    /// The builder has made sure that the options of one solution cannot overflow this.
    #[inline]
    pub fn total_cost(&self, options: &[OptionId]) -> u64 {
        options.iter().fold(0, |sum, &option| sum.saturating_add(self.cost(option)))
    }

    /// Whether these distinct options agree on every secondary item, give each of the `primary`
    /// items a sum from its `need` to its `room`, and use no other primary item.
    pub fn fits(
        &self,
        options: &[OptionId],
        mut primary: impl Iterator<Item = (ItemId, u32, u32)>,
    ) -> bool {
        let mut times = HashMap::<ItemId, u32>::new();
        let mut uses = HashMap::new();
        for (entry, weight) in options.iter().flat_map(|&option| self.weighted_entries(option)) {
            let (item, colour) = self.resolve(entry);
            if self.is_primary(item) {
                *times.entry(item).or_default() += weight;
            } else if uses.insert(item, colour).is_some_and(|it| it != colour || it.is_none()) {
                return false;
            }
        }
        primary.all(|(item, need, room)| (need..=room).contains(&times.remove(&item).unwrap_or(0)))
            && times.is_empty()
    }

    /// What the options give each item.
    pub fn sums(&self, options: impl Iterator<Item = OptionId>) -> Vec<u32> {
        let mut sums = vec![0u32; self.item_count()];
        options
            .flat_map(|it| self.uses_of(it))
            .for_each(|(item, weight)| sums[item.index()] += weight);
        sums
    }

    /// Whether the option is a fine, which pays for breaking a soft rule.
    #[inline]
    pub fn is_fine(&self, option: OptionId) -> bool {
        self.tariffs.first().is_some_and(|first| option.0 >= first.first_fine)
    }

    /// Whether the option has a primary item, or is a fine.
    pub fn may_be_taken(&self, option: OptionId) -> bool {
        self.items_of(option).any(|item| self.is_primary(item)) || self.is_fine(option)
    }

    /// Whether these options are a solution of the whole problem.
    pub fn is_solution(&self, options: &[OptionId]) -> bool {
        let primary = self.items().filter(|&item| self.is_primary(item));
        let mut sorted = options.to_vec();
        sorted.sort_unstable();
        sorted.is_sorted_by(|one, other| one < other)
            && options.iter().all(|&option| self.may_be_taken(option))
            && self
                .fits(options, primary.map(|item| (item, self.bounds(item).0, self.bounds(item).1)))
    }

    /// A quick lower bound on the cost of a solution. Each option's cost is split evenly among its
    /// items that need options. Each such item is then assumed to get all that it needs at the
    /// least cost per unit.
    pub fn least_total(&self) -> u64 {
        /// Portions of a cost are in fixed point, with this many bits after the point.
        const FRACTION_BITS: u32 = 16;
        let mut portions = vec![u128::MAX; self.item_count()];
        for option in self.options() {
            let needy = self.uses_of(option).filter(|&(item, _)| self.bounds(item).0 > 0);
            let portion = (u128::from(self.cost(option)) << FRACTION_BITS)
                / needy.clone().count().max(1) as u128;
            for (item, weight) in needy {
                let portion = if weight == 1 { portion } else { portion / u128::from(weight) };
                portions[item.index()] = portion.min(portions[item.index()]);
            }
        }
        let needs = self.items().zip(portions).filter(|&(_, portion)| portion < u128::MAX);
        let total = needs.fold(0u128, |total, (item, portion)| {
            total.saturating_add(portion * u128::from(self.bounds(item).0))
        });
        u64::try_from(total.div_ceil(1 << FRACTION_BITS)).unwrap_or(u64::MAX)
    }

    /// Completes these options: each item that they leave short gets the cheapest options that have
    /// no other item.
    pub fn topped_up(&self, options: &[OptionId]) -> Vec<OptionId> {
        let mut needs: Vec<_> = self.items().map(|item| self.bounds(item).0).collect();
        let mut all = options.to_vec();
        all.sort_unstable();
        all.dedup();
        for (item, weight) in all.iter().flat_map(|&option| self.uses_of(option)) {
            needs[item.index()] = needs[item.index()].saturating_sub(weight);
        }
        let is_spare =
            |option: &OptionId| self.span(*option).len() == 1 && all.binary_search(option).is_err();
        let mut lone: Vec<_> = self.options().filter(is_spare).collect();
        lone.sort_by_key(|&option| self.cost(option));
        for option in lone {
            let need = &mut needs[self.resolve(self.entries_of(option)[0]).0.index()];
            all.extend((*need > 0).then_some(option));
            *need = need.saturating_sub(self.weight(self.span(option).start));
        }
        all
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.kinds[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.tints[..])
            + size_of_val(&self.weights[..])
            + size_of_val(&self.soft[..])
            + size_of_val(&self.costs[..])
    }

    /// Stored files hold this value, so the bytes that it hashes must never change.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        let mut put = |value: u64| hasher.update(&value.to_le_bytes());
        put(self.item_count() as u64);
        for item in self.items() {
            let (min, max) = self.bounds(item);
            put(self.is_primary(item).into());
            put(u64::from(min) << 32 | u64::from(max));
        }
        put(self.option_count() as u64);
        for option in self.options() {
            put(self.cost(option));
            put(self.span(option).len() as u64);
            for &entry in self.entries_of(option) {
                let (item, colour) = self.resolve(entry);
                put(u64::from(item.0) << 32 | colour.map_or(0, |colour| u64::from(colour.0) + 1));
            }
        }
        for (place, &weight) in self.weights.iter().enumerate().filter(|(_, weight)| **weight != 1)
        {
            put((place as u64) << 32 | u64::from(weight));
        }
        for rule in &self.soft {
            put(1 << 63 | u64::from(rule.item.0));
            put(u64::from(rule.min) << 32 | u64::from(rule.max));
            rule.prices().into_iter().for_each(&mut put);
        }
        hasher.digest128()
    }
}
