//! Reading the top state. Ratings are valid only just after an examination, which counts them.

use super::lanes::lane;
use super::shape::Layout;
use super::table::Table;
use super::{Bits, columns, slots, tallies};
use crate::bitset;
use crate::kernel::terms::{Candidate, Handle, OpenItem, Selection};
use crate::problem::ItemId;
use fearless_simd::dispatch;
use std::hint::select_unpredictable;

impl Bits<'_> {
    #[inline(always)]
    fn candidate(&self, option: usize) -> Candidate {
        Candidate { handle: Handle(option as u32), option: self.table.option(option) }
    }

    #[inline(always)]
    fn options_of(&self, item: usize) -> impl Iterator<Item = u64> {
        self.state().0.iter().zip(self.table.row(item)).map(|(live, row)| live & row)
    }

    #[inline(always)]
    pub fn candidates(&self, item: u32, into: &mut Vec<Candidate>) {
        let table = &self.table;
        let extra = &self.extras[self.top_extra..];
        let item = item as usize;
        let push = |option| into.push(self.candidate(option));
        match table.layout {
            Layout::Slots => table.slots.options_of(extra, item).for_each(push),
            Layout::Fields => table.fields.for_each_option(extra, item, push),
            _ => bitset::for_each(self.options_of(item), push),
        }
    }

    pub fn live_options(&self, into: &mut Vec<Candidate>) {
        bitset::for_each(self.state().0.iter().copied(), |it| into.push(self.candidate(it)));
    }

    #[inline(always)]
    pub(super) fn rating(&self, item: usize) -> u32 {
        match self.table.layout {
            Layout::Columns | Layout::Bounded => lane(&self.scratch.ratings, item),
            Layout::Tallies => tallies::of(&self.extras[self.top_extra..], item),
            Layout::Slots => slots::of(&self.extras[self.top_extra..], item).count_ones(),
            Layout::Fields => {
                self.table.fields.of(&self.extras[self.top_extra..], item).0.count_ones()
            }
        }
    }

    #[inline(always)]
    fn need_and_room(&self, item: usize) -> (u32, u32) {
        if self.table.layout != Layout::Bounded {
            return (1, 1);
        }
        let room = lane(&self.extras[self.top_extra..], item);
        (self.table.need(item, room), room)
    }

    #[inline(always)]
    fn selection(&self, item: usize) -> Selection {
        let (need, room) = self.need_and_room(item);
        let options = Selection::options_at(self.rating(item), need);
        Selection { item: item as u32, options, need, room }
    }

    pub fn first_item(&self) -> Selection {
        self.selection(bitset::first(self.state().1).expect("an item is open"))
    }

    /// The item with the most failure weight per branch among those rated at most `most`, and the
    /// effort. No item may be rated below `least`.
    pub fn heaviest_item(
        &mut self,
        failure_weights: &[f32],
        least: u32,
        most: u32,
    ) -> (Selection, u64) {
        if self.table.layout == Layout::Fields {
            return self.heaviest_field(failure_weights, least, most);
        }
        let extra = &self.extras[self.top_extra..][..self.table.extra_blocks];
        let ratings = &self.scratch.ratings;
        dispatch!(self.simd, simd => match self.table.layout {
            Layout::Tallies => self.heaviest_by(
                failure_weights,
                #[inline(always)] |word| tallies::at_most(simd, extra, word, most),
                |item| tallies::of(extra, item),
            ),
            Layout::Slots => self.heaviest_by(
                failure_weights,
                #[inline(always)] |_| slots::at_most(simd, extra, most),
                |item| slots::of(extra, item).count_ones(),
            ),
            _ => self.heaviest_by(
                failure_weights,
                #[inline(always)] |word| columns::at_most(simd, ratings, word, most),
                |item| lane(ratings, item),
            ),
        })
    }

    fn heaviest_field(
        &mut self,
        failure_weights: &[f32],
        least: u32,
        most: u32,
    ) -> (Selection, u64) {
        let Table { fields, items, extra_blocks, .. } = &self.table;
        let state = &self.extras[self.top_extra..][..*extra_blocks];
        let list = &mut self.scratch.taken;
        let (best, rivals) = dispatch!(self.simd, simd => {
            let count = fields.list_at_most(simd, state, most, list);
            let rivals = &list[..count];
            let mut best = 0;
            let mut merit = 0;
            let mut weight_to_beat = 0.0;
            let items = &**items;
            for item in rivals.iter().map(|&item| usize::from(item)) {
                let weight = failure_weights[items[item] as usize];
                // Most items could not win even with the least rating, so skip counting theirs.
                if weight > weight_to_beat {
                    let rating = fields.of(state, item).0.count_ones();
                    let own = Selection::merit(weight, rating);
                    best = select_unpredictable(own > merit, item, best);
                    merit = merit.max(own);
                    weight_to_beat = f32::from_bits(merit) * least as f32;
                }
            }
            (best, rivals.len())
        });
        (self.selection(best), (40 + 10 * state.len() + rivals) as u64)
    }

    /// `rivals` gives the items to compare, as a mask for each word of 64 items.
    #[inline(always)]
    fn heaviest_by(
        &self,
        failure_weights: &[f32],
        rivals: impl Fn(usize) -> u64,
        rating: impl Fn(usize) -> u32,
    ) -> (Selection, u64) {
        let mut best = 0;
        let mut effort = 25;
        let items = &*self.table.items;
        for (word, open) in self.state().1[..self.table.shape.item_words()].iter().enumerate() {
            let mut rivals = open & rivals(word);
            effort += 6 + 2 * u64::from(rivals.count_ones());
            while rivals != 0 {
                let item = word * 64 + rivals.trailing_zeros() as usize;
                rivals &= rivals - 1;
                let merit = Selection::merit(failure_weights[items[item] as usize], rating(item));
                // The first item wins a tie.
                best = best.max(u64::from(merit) << 32 | u64::from(!(item as u32)));
            }
        }
        (self.selection(!(best as u32) as usize), effort)
    }

    pub fn open_items(&self, into: &mut Vec<OpenItem>) {
        // Dispatch only so that `count_ones` compiles to one instruction.
        dispatch!(self.simd, _ => for item in bitset::members(self.state().1) {
            let Selection { options, need, room, .. } = self.selection(item);
            into.push(OpenItem { item: self.table.item(item), options, need, room });
        });
    }

    fn count_of(&self, item: usize) -> u32 {
        self.options_of(item).map(u64::count_ones).sum()
    }

    /// An item of a dead state that has too few options.
    pub fn starved_item(&self) -> Option<ItemId> {
        let open = self.state().1;
        let extra = &self.extras[self.top_extra..][..self.table.extra_blocks];
        let starved = if self.table.layout == Layout::Fields {
            dispatch!(self.simd, simd => self.table.fields.first_at_most(simd, extra, 0))
        } else if let Some(option) = self.scratch.lost_option {
            // The ratings are those from before the forced options were taken.
            let mut rows = self.table.rows_of(option as usize).iter().map(|&row| row as usize);
            rows.find(|&row| {
                row < self.table.shape.items && bitset::contains(open, row) && self.rating(row) == 1
            })
        } else {
            dispatch!(self.simd, simd => {
                let mut starved = None;
                for (word, open) in open[..self.table.shape.item_words()].iter().enumerate().rev() {
                    let items = open & match self.table.layout {
                        Layout::Tallies => tallies::at_most(simd, extra, word, 0),
                        Layout::Slots => slots::at_most(simd, extra, 0),
                        _ => columns::at_most(simd, &self.scratch.ratings, word, 0),
                    };
                    if items != 0 {
                        starved = Some(64 * word + items.trailing_zeros() as usize);
                    }
                }
                starved
            })
        };
        starved.map(|item| self.table.item(item))
    }

    /// Checks the invariant of an open state that has just been examined.
    pub fn is_sound(&self) -> bool {
        let (live, open) = self.state();
        let has_open_items = |option| {
            let rows = self.table.rows_of(option).iter().map(|&row| row as usize);
            rows.filter(|&row| row < self.table.shape.items).all(|it| bitset::contains(open, it))
        };
        let is_counted = |item| {
            let Selection { options, need, room, .. } = self.selection(item);
            options == self.count_of(item) && options > need && room >= need.max(1)
        };
        bitset::last(live).is_none_or(|option| option < self.table.shape.options)
            && bitset::members(live).all(has_open_items)
            && bitset::members(open).all(is_counted)
    }

    /// Writes the set of live options, by their ids.
    pub fn write_live_set(&mut self, set: &mut [u64]) {
        let Table { shape, options, runs, .. } = &mut self.table;
        if runs.len() == 0 {
            runs.extend(options[..shape.options].iter().copied());
        }
        runs.scatter(&self.states[self.top..], set);
    }

    /// About how many steps [`Self::write_live_set`] takes.
    #[inline]
    pub fn steps_of_live_set(&self) -> usize {
        let Table { shape, runs, .. } = &self.table;
        if runs.len() == 0 { shape.options / 2 } else { runs.len() }
    }
}
