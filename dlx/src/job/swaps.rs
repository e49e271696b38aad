//! Covers that are one small change away from a known one.
//!
//! Where many options are alike, a search for each would be quadratic. But an option that can join
//! a cover, or replace one of its options, is possible, and an option that can leave it is not
//! forced. Each such test takes only as long as reading the two options.

use crate::adjacency::Adjacency;
use crate::problem::{Entry, ItemId, Matrix, OptionId};

/// Comparing two options takes the product of their lengths, so a longer one is left to the search.
const LONGEST: usize = 256;

/// One cover, by the items that it uses.
pub(super) struct Cover<'c> {
    matrix: &'c Matrix,
    /// For each item, the options of the cover that have it.
    users: Adjacency,
    /// For each tint, whether the cover has it.
    has_tint: Vec<bool>,
    /// Moves on with each test, so that the tests take turns among the users of an item.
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
        Self { matrix, users, has_tint, turn: 0 }
    }

    fn times(&self, item: ItemId) -> u32 {
        self.users.of(item.0).len() as u32
    }

    /// Whether the cover leaves room for the entry, if `freed` of the item's users are gone.
    fn has_room(&self, entry: Entry, freed: u32) -> bool {
        let item = self.matrix.resolve(entry).0;
        self.times(item) - freed < self.matrix.bounds(item).1
            || entry.tint().is_some_and(|tint| self.has_tint[tint])
    }

    /// Whether the cover can do without one of its options, if `new` takes its place.
    pub fn can_spare(&self, old: OptionId, new: Option<OptionId>) -> bool {
        let is_made_up =
            |item| new.is_some_and(|new| self.matrix.items_of(new).any(|it| it == item));
        self.matrix
            .items_of(old)
            .all(|item| self.times(item) > self.matrix.bounds(item).0 || is_made_up(item))
    }

    /// Whether an option from outside the cover can join it: `Some` of the option that it then
    /// replaces, if any. Only those that `may_leave` are tried, and at most `tries` of them.
    pub fn admits(
        &mut self,
        new: OptionId,
        tries: usize,
        may_leave: impl Fn(OptionId) -> bool,
    ) -> Option<Option<OptionId>> {
        self.turn += 1;
        let entries = self.matrix.entries_of(new);
        let full = entries.iter().filter(|&&entry| !self.has_room(entry, 0));
        let Some(tightest) =
            full.clone().map(|&it| self.matrix.resolve(it).0).min_by_key(|&it| self.times(it))
        else {
            return Some(None);
        };
        let users = self.users.of(tightest.0);
        let tried = (0..tries.min(users.len()))
            .map(|step| OptionId(users[(self.turn + step) % users.len()]));
        let frees = |old, entry: Entry| {
            self.matrix.items_of(old).any(|item| item == self.matrix.resolve(entry).0)
                && self.has_room(entry, 1)
        };
        let mut fitting = tried.filter(|&old| {
            may_leave(old)
                && entries.len().max(self.matrix.entries_of(old).len()) <= LONGEST
                && full.clone().all(|&entry| frees(old, entry))
                && self.can_spare(old, Some(new))
        });
        fitting.next().map(Some)
    }
}
