//! Listing what survives an option that clashes with nearly all others.
//!
//! Hiding a long column once for each option of another long column takes quadratic time. The few
//! options that survive lack that column's item, or agree about its colour. An index of both kinds,
//! made once for all the ways of a node, finds them without a look at the rest.

use super::{Column, Links};
use crate::kernel::terms::{Candidate, OpenItem};
use crate::plan::Plan;
use crate::problem::{Entry, ItemId, Matrix, OptionId};
use hashbrown::HashMap;

#[derive(Default)]
pub(super) struct Index {
    /// The serial number of the level that it describes, and the item with the long column.
    subject: Option<(u64, ItemId)>,
    /// It is made on the second request, since for one option hiding is as quick.
    is_made: bool,
    without_item: Vec<OptionId>,
    by_colour: HashMap<Entry, Vec<OptionId>>,
}

impl Links<'_> {
    /// The item with the longest column that taking the option would clear or purify, if few live
    /// options are outside that column.
    #[inline]
    pub fn long_column(&self, plan: &Plan, option: OptionId) -> Option<Entry> {
        if self.live_count < plan.tuning.long_column || self.starved {
            return None;
        }
        let column = |entry: &Entry| self.columns[plan.matrix.resolve(*entry).0.index()];
        let clearing = plan.matrix.entries_of(option).iter().filter(|it| column(it).room == 1);
        let longest = clearing.max_by_key(|entry| column(entry).len)?;
        let len = column(longest).len as usize;
        (plan.tuning.casualties_a_survivor * (self.live_count - len + self.open_count) < len)
            .then_some(*longest)
    }

    /// Lists the residue that taking the option would leave, if the index is ready. The top level
    /// must just have been pushed.
    pub fn list_survivors(
        &mut self,
        matrix: &Matrix,
        option: OptionId,
        pivot: Entry,
        (live, open): (&mut Vec<Candidate>, &mut Vec<OpenItem>),
    ) -> bool {
        let parent = self.levels.iter().rev().nth(1).map_or(0, |level| level.serial);
        let item = matrix.resolve(pivot).0;
        if self.index.subject.replace((parent, item)) != Some((parent, item)) {
            self.index.is_made = false;
            return false;
        }
        if !self.index.is_made {
            self.make_index(matrix, item);
        }
        let own: HashMap<_, _> =
            matrix.entries_of(option).iter().map(|&it| (matrix.resolve(it).0, it)).collect();
        let agrees = |entry: &Entry| {
            let (item, colour) = matrix.resolve(*entry);
            own.get(&item).is_none_or(|own| match colour {
                Some(_) => own == entry,
                None => self.columns[item.index()].room > 1,
            })
        };
        let same_colour = self.index.by_colour.get(&pivot).into_iter().flatten();
        let survivors = self.index.without_item.iter().chain(same_colour).filter(|&&other| {
            other != option && self.is_live(other) && matrix.entries_of(other).iter().all(agrees)
        });
        live.clear();
        live.extend(survivors.map(|&other| Candidate::at_root(other)));
        live.sort_unstable_by_key(|candidate| candidate.option);

        let mut counts = HashMap::<ItemId, u32>::new();
        for item in live.iter().flat_map(|live| matrix.items_of(live.option)) {
            *counts.entry(item).or_default() += 1;
        }
        open.clear();
        open.extend(self.ring().map(ItemId).filter_map(|item| {
            let Column { need, room, .. } = self.columns[item.index()];
            let used = u32::from(own.contains_key(&item));
            let (need, room) = ((need as u32).saturating_sub(used), room - used);
            let options = counts.get(&item).copied().unwrap_or(0);
            (room > 0).then_some(OpenItem { item, options, need, room })
        }));
        true
    }

    fn make_index(&mut self, matrix: &Matrix, item: ItemId) {
        let Index { is_made, without_item, by_colour, .. } = &mut self.index;
        *is_made = true;
        without_item.clear();
        by_colour.clear();
        for option in crate::bitset::members(self.live).map(|option| OptionId(option as u32)) {
            match matrix.entries_of(option).iter().find(|&&entry| matrix.resolve(entry).0 == item) {
                None => without_item.push(option),
                Some(entry) if entry.plain_item().is_none() => {
                    by_colour.entry(*entry).or_default().push(option);
                }
                Some(_) => {}
            }
        }
    }
}
