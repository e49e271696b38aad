//! Covers that differ from a known one by adding, dropping or swapping one option.
//!
//! Deduction asks of each option whether it is in some cover, and whether it is in all. Where many
//! options are alike, a search for each would take quadratic time. But an option that can join a
//! cover, or replace one of its options, is possible. One that can leave the cover is not forced.
//! Each such test only reads the two options.

use crate::adjacency::Adjacency;
use crate::problem::{Entry, ItemId, Matrix, OptionId};

/// Comparing two options takes the product of their lengths, so a longer one is left to the search.
const LONGEST: usize = 256;

/// One cover, by the items that it uses.
pub(super) struct Cover<'c> {
    matrix: &'c Matrix,
    /// For each item, the options of the cover that have it.
    users: Adjacency,
    sums: Vec<u32>,
    /// For each tint, whether the cover has it.
    has_tint: Vec<bool>,
    /// Advances with each test, so that the tests start at different users of an item.
    turn: usize,
}

impl<'c> Cover<'c> {
    pub fn new(matrix: &'c Matrix, options: &[OptionId]) -> Self {
        let mut users = Adjacency::default();
        let uses = options
            .iter()
            .flat_map(|&option| matrix.items_of(option).map(move |it| (it.0, option.0)));
        users.rebuild(matrix.item_count(), uses);
        let mut has_tint = vec![false; matrix.tints.len()];
        let entries = options.iter().flat_map(|&option| matrix.entries_of(option));
        entries.filter_map(|entry| entry.tint()).for_each(|tint| has_tint[tint] = true);
        Self { matrix, users, sums: matrix.sums(options.iter().copied()), has_tint, turn: 0 }
    }

    /// How many options of the cover have the item.
    fn times(&self, item: ItemId) -> u32 {
        self.users.of(item.0).len() as u32
    }

    /// What an option gives an item.
    fn weight(&self, option: OptionId, item: ItemId) -> u32 {
        self.matrix.uses_of(option).find(|it| it.0 == item).map_or(0, |it| it.1)
    }

    /// Whether the cover leaves room for the entry, perhaps once an `old` option is gone.
    fn has_room(&self, (entry, weight): (Entry, u32), old: Option<OptionId>) -> bool {
        let item = self.matrix.resolve(entry).0;
        let freed = old.map_or(0, |old| self.weight(old, item));
        let sum = self.sums[item.index()] - freed + weight;
        sum <= self.matrix.bounds(item).1 || entry.tint().is_some_and(|tint| self.has_tint[tint])
    }

    /// Whether the cover can do without one of its options, if `new` takes its place.
    pub fn can_spare(&self, old: OptionId, new: Option<OptionId>) -> bool {
        self.matrix.uses_of(old).all(|(item, weight)| {
            let lack = self.matrix.bounds(item).0.saturating_sub(self.sums[item.index()] - weight);
            lack == 0 || new.is_some_and(|new| self.weight(new, item) >= lack)
        })
    }

    /// Whether an option from outside the cover can join it. `Some(None)` means that it fits as it
    /// is, and `Some(Some(old))` that it can replace `old`. Only options that `may_leave` are
    /// replaced, and at most `tries` are looked at.
    pub fn admits(
        &mut self,
        new: OptionId,
        tries: usize,
        may_leave: impl Fn(OptionId) -> bool,
    ) -> Option<Option<OptionId>> {
        self.turn += 1;
        let entries = self.matrix.entries_of(new);
        let full = self.matrix.weighted_entries(new).filter(|&entry| !self.has_room(entry, None));
        let Some(tightest) =
            full.clone().map(|it| self.matrix.resolve(it.0).0).min_by_key(|&it| self.times(it))
        else {
            return Some(None);
        };
        let users = self.users.of(tightest.0);
        let tried = (0..tries.min(users.len()))
            .map(|step| OptionId(users[(self.turn + step) % users.len()]));
        let mut fitting = tried.filter(|&old| {
            may_leave(old)
                && entries.len().max(self.matrix.entries_of(old).len()) <= LONGEST
                && full.clone().all(|entry| self.has_room(entry, Some(old)))
                && self.can_spare(old, Some(new))
        });
        fitting.next().map(Some)
    }
}
