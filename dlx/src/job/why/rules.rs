//! A problem with only some of its items' rules.
//!
//! Dropping an item's rule keeps its options. Two simplifications follow. An option that no
//! remaining item needs can be left out of any solution, so it goes. So does an item that needs
//! nothing and that its options cannot overfill.

use crate::path::Path;
use crate::problem::{Entry, ItemId, ItemKind, Matrix, OptionId};
use hashbrown::HashMap;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Rules {
    pub matrix: Arc<Matrix>,
    /// The caller's id of each item, rising.
    pub items: Vec<ItemId>,
    /// The id of each option in the rules that these were made from.
    pub options: Vec<OptionId>,
}

impl Rules {
    /// What the assumptions leave of the problem, as a problem without assumptions. It is an error
    /// if they clash by themselves. The error has the item that they overfill, if that is the
    /// cause.
    pub fn under(problem: &Matrix, assumed: &Path) -> Result<Self, Option<ItemId>> {
        let mut is_free: Vec<_> = problem
            .options()
            .map(|option| problem.items_of(option).any(|item| problem.is_primary(item)))
            .collect();
        assumed.changes().flat_map(|it| &it.ruled_out).for_each(|it| is_free[it.index()] = false);
        let mut taken: Vec<_> = assumed.changes().flat_map(|it| &it.taken).copied().collect();
        taken.sort_unstable();
        taken.dedup();
        if !taken.iter().all(|option| std::mem::take(&mut is_free[option.index()])) {
            return Err(None);
        }

        // Once an item has a colour, options with that colour lose their entry for it. For all
        // other options the item is full.
        let kinds = problem.kinds.clone();
        let tints = problem.tints.clone();
        let mut matrix = Matrix { kinds, tints, ..Matrix::default() };
        let mut colours = HashMap::new();
        for (entry, weight) in taken.iter().flat_map(|&option| problem.weighted_entries(option)) {
            let (item, colour) = problem.resolve(entry);
            if colour.is_some() && colours.get(&item) == Some(&entry) {
                continue;
            }
            let (min, max) = matrix.bounds(item);
            let max = max.checked_sub(weight).ok_or(Some(item))?;
            matrix.kinds[item.index()] = ItemKind::Primary { min: min.saturating_sub(weight), max };
            colours.extend(colour.map(|_| (item, entry)));
        }
        for option in problem.options().filter(|option| is_free[option.index()]) {
            for (entry, weight) in problem.weighted_entries(option) {
                let item = problem.resolve(entry).0;
                if colours.get(&item) != Some(&entry) {
                    let is_plain = matrix.is_primary(item);
                    matrix.push_entry(if is_plain { Entry::plain(item) } else { entry }, weight);
                }
            }
            matrix.starts.push(matrix.entries.len() as u32);
        }
        let items = problem.items().collect();
        Ok(Self { matrix: Arc::new(matrix), items, options: Vec::new() }.keeping(|_| true))
    }

    /// These rules with only some items. `is_kept` gets the ids of this matrix, not the caller's.
    pub fn keeping(&self, is_kept: impl Fn(ItemId) -> bool) -> Self {
        let old = &*self.matrix;
        let is_needy = |item| is_kept(item) && old.bounds(item).0 > 0;
        let options: Vec<_> = old.options().filter(|&it| old.items_of(it).any(is_needy)).collect();
        let supplies = old.sums(options.iter().copied());

        let mut matrix = Matrix::default();
        let mut items = Vec::new();
        let mut numbers = vec![None; old.item_count()];
        for item in old.items().filter(|&item| is_kept(item)) {
            let (min, max) = old.bounds(item);
            if min > 0 || max < supplies[item.index()] {
                numbers[item.index()] = Some(ItemId(items.len() as u32));
                items.push(self.items[item.index()]);
                let is_single = (min, max) == (0, 1);
                let kind = if is_single { ItemKind::Secondary } else { old.kinds[item.index()] };
                matrix.kinds.push(kind);
            }
        }
        let mut tints = vec![None; old.tints.len()];
        for &option in &options {
            for (entry, weight) in old.weighted_entries(option) {
                let (item, colour) = old.resolve(entry);
                let Some(item) = numbers[item.index()] else { continue };
                let entry = match entry.tint().zip(colour) {
                    None => Entry::plain(item),
                    Some((tint, colour)) => *tints[tint].get_or_insert_with(|| {
                        matrix.tints.push((item, colour));
                        Entry::tinted(matrix.tints.len() as u32 - 1)
                    }),
                };
                matrix.push_entry(entry, weight);
            }
            matrix.starts.push(matrix.entries.len() as u32);
        }
        Self { matrix: Arc::new(matrix), items, options }
    }

    /// The number here of one of the caller's items.
    pub fn find(&self, item: ItemId) -> Option<ItemId> {
        self.items.binary_search(&item).ok().map(|place| ItemId(place as u32))
    }

    /// These rules without some items, which are given by the caller's ids.
    pub fn without(&self, dropped: &[ItemId]) -> Self {
        let mut is_kept = vec![true; self.items.len()];
        dropped.iter().filter_map(|&it| self.find(it)).for_each(|it| is_kept[it.index()] = false);
        self.keeping(|item| is_kept[item.index()])
    }

    /// Just the rule of an item whose options cannot give what it needs, if there is one.
    pub fn starved(&self) -> Option<Self> {
        let mut items = self.matrix.items().zip(self.matrix.sums(self.matrix.options()));
        let (starved, _) = items.find(|&(item, options)| options < self.matrix.bounds(item).0)?;
        Some(self.keeping(|item| item == starved))
    }

    /// Each item's distance, in options, from the nearest of `sources`, which are the caller's ids.
    pub fn distances_from(&self, sources: impl Iterator<Item = ItemId>) -> Vec<u32> {
        let columns = self.matrix.columns();
        let mut distances = vec![u32::MAX; self.items.len()];
        let mut is_seen = vec![false; self.matrix.option_count()];
        let mut queue: Vec<_> = sources.filter_map(|item| self.find(item)).collect();
        queue.iter().for_each(|item| distances[item.index()] = 0);
        let mut next = 0;
        while let Some(&item) = queue.get(next) {
            next += 1;
            for &option in columns.of(item.0) {
                if std::mem::replace(&mut is_seen[option as usize], true) {
                    continue;
                }
                for other in self.matrix.items_of(OptionId(option)) {
                    if distances[other.index()] == u32::MAX {
                        distances[other.index()] = distances[item.index()] + 1;
                        queue.push(other);
                    }
                }
            }
        }
        distances
    }
}
