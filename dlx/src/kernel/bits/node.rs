//! The bit kernel's hot loop: take an option, propagate, and select the next item by MRV.
//!
//! Everything here is inlined into one function for each instruction set, width and layout.

use super::lanes::{Lanes, lane, lane_mut};
use super::scratch::{Least, Scratch};
use super::shape::{Layout, SMALL};
use super::slots;
use super::table::Table;
use crate::bitset;
use crate::kernel::journal::Journal;
use crate::kernel::terms::{Selection, Verdict};
use fearless_simd::{prelude::*, u64x4};

/// The top state with its table. `WIDTH` is the number of words in a state, or 0 if that is not
/// known at compile time. `LAYOUT` is the table's layout, as for [`Layout::numbered`].
pub(super) struct TopState<'n, 'a, const WIDTH: usize, const LAYOUT: u8> {
    pub table: &'n Table<'a>,
    pub state: &'n mut [u64],
    /// The rooms, the tallies, the slots or the fields, as the layout has them.
    pub extra: &'n mut [Lanes],
    pub scratch: &'n mut Scratch,
    pub journal: &'n mut Journal,
}

#[inline(always)]
fn combine(into: &mut [u64], row: &[u64], with: impl Fn(u64, u64) -> u64) {
    into.iter_mut().zip(row).for_each(|(word, &row)| *word = with(*word, row));
}

impl<const WIDTH: usize, const LAYOUT: u8> TopState<'_, '_, WIDTH, LAYOUT> {
    const KIND: Layout = Layout::numbered(LAYOUT);
    const BOUNDED: bool = matches!(Self::KIND, Layout::Bounded);

    #[inline(always)]
    pub fn width(table: &Table<'_>) -> usize {
        if WIDTH == 0 { table.shape.width } else { WIDTH }
    }

    /// Takes an option: clears all that clashes with it, and closes the items that it fills.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, option: usize) {
        if Self::KIND == Layout::Slots {
            self.journal.effort += self.extra.len() as u64;
            self.table.slots.take(simd, self.extra, option);
        } else if Self::KIND == Layout::Fields {
            self.journal.effort += self.extra.len() as u64;
            self.table.fields.take(simd, self.extra, &[option as u16]);
            bitset::remove(self.state, option);
        }
        let table = self.table;
        let rows = &*table.rows;
        let width = Self::width(table);
        let state = &mut self.state[..width];
        self.journal.taken.push(table.option(option));
        if Self::KIND.has_clashes(WIDTH) {
            self.journal.effort += 6 + width as u64 / 2;
            let clashes = &table.clashes[option * width..option * width + width];
            if WIDTH == SMALL {
                return combine(state, clashes, |state, clashes| state & !clashes);
            }
            // Explicit vectors, because the compiler would otherwise go word by word.
            let state = state.as_chunks_mut::<SMALL>().0;
            let clashes = clashes.as_chunks::<SMALL>().0;
            for (state, clashes) in state.iter_mut().zip(clashes) {
                let left =
                    u64x4::load_array_ref(simd, state) & !u64x4::load_array_ref(simd, clashes);
                left.store_array(state);
            }
            return;
        }
        let entries = table.rows_of(option);
        self.journal.effort += (4 + entries.len() * (1 + width / 8)) as u64;
        if Self::BOUNDED {
            bitset::remove(state, option);
        }
        // If the width is a constant, gather the rows in registers and clear them in one step.
        let mut gone = [0; WIDTH];
        for &row in entries {
            let row = row as usize;
            if Self::BOUNDED && row < table.shape.items {
                let room = lane_mut(self.extra, row);
                *room -= 1;
                if *room > 0 {
                    continue;
                }
            }
            let row = &rows[row * width..row * width + width];
            match WIDTH {
                0 => combine(state, row, |state, row| state & !row),
                _ => combine(&mut gone, row, |gone, row| gone | row),
            }
        }
        combine(state, &gone, |state, gone| state & !gone);
    }

    /// Unit propagation: counts the items and takes the forced options, until none is forced.
    #[inline(always)]
    pub fn examine<S: Simd>(&mut self, simd: S) -> Verdict {
        if Self::KIND == Layout::Fields {
            return self.examine_fields(simd);
        }
        self.scratch.lost_option = None;
        loop {
            match self.count(simd) {
                Least::NoItem => return Verdict::Solved,
                Least::Forced if self.take_forced(simd) => {}
                Least::Starved | Least::Forced => return Verdict::Dead,
                Least::Item { item, rating } => {
                    self.select(item, rating);
                    return Verdict::Open;
                }
            }
        }
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S) -> Least {
        let Table { shape, columns, tallies, slack, .. } = self.table;
        let bounds = Self::BOUNDED.then_some((&*self.extra, &**slack));
        let (least, effort) = match Self::KIND {
            Layout::Tallies => tallies.count(simd, *shape, self.state, self.extra, self.scratch),
            Layout::Slots => {
                let state = (self.state[shape.words], &*self.extra);
                (slots::count(simd, state, self.scratch), 8 + 3 * self.extra.len() as u64)
            }
            _ => columns.count::<S, WIDTH>(simd, *shape, (self.state, bounds), self.scratch),
        };
        self.journal.effort += effort;
        least
    }

    /// Takes the options of all the forced items, with no count in between. Returns false if two of
    /// them clash.
    #[inline(always)]
    fn take_forced<S: Simd>(&mut self, simd: S) -> bool {
        let table = self.table;
        let rows = &*table.rows;
        let width = Self::width(table);
        let words = table.shape.words;
        if Self::KIND == Layout::Slots {
            return self.take_forced_slots(simd);
        }
        let Scratch { items, options, .. } = &mut *self.scratch;
        let options = &mut options[..width];
        let mut gathered = [0; WIDTH];
        if WIDTH == 0 {
            options.fill(0);
        }
        let mut gather = |item: usize| {
            let into = if WIDTH == 0 { &mut *options } else { &mut gathered };
            combine(into, &rows[item * width..item * width + width], |options, row| options | row);
        };
        if WIDTH == SMALL {
            bitset::for_each([items[0]], gather);
        } else {
            let mut forced = bitset::Drain::first_words(&items[..width], table.shape.item_words());
            while let Some(item) = forced.next(items) {
                gather(item);
            }
        }
        combine(options, &gathered, |_, gathered| gathered);
        combine(options, &self.state[..width], |options, state| options & state);

        let mut forced = bitset::Drain::first_words(options, words);
        while let Some(option) = forced.next(&mut self.scratch.options) {
            if !bitset::contains(self.state, option) {
                self.scratch.lost_option = Some(option as u32);
                return false;
            }
            self.take(simd, option);
        }
        true
    }

    /// Slots are always up to date, so each forced item is just read again when its turn comes.
    #[inline(always)]
    fn take_forced_slots<S: Simd>(&mut self, simd: S) -> bool {
        let words = self.table.shape.words;
        let mut forced = self.scratch.items[0] & self.state[words];
        while forced != 0 {
            let item = forced.trailing_zeros() as usize;
            if slots::of(self.extra, item) == 0 {
                return false;
            }
            self.take(simd, self.table.slots.only_option(self.extra, item));
            forced &= self.state[words];
        }
        true
    }

    /// Propagation needs only the fields. So the state's bitset is updated once at the end, and not
    /// at all if the state is dead.
    #[inline(always)]
    fn examine_fields<S: Simd>(&mut self, simd: S) -> Verdict {
        let table = self.table;
        let vectors = self.state.len() / SMALL;
        let (count, is_alive, effort) =
            table.fields.take_forced(simd, self.state, self.extra, self.scratch);
        let taken = &self.scratch.taken[..count];
        self.journal.taken.extend(taken.iter().map(|&option| table.option(option.into())));
        self.journal.effort += effort;
        if !is_alive {
            return Verdict::Dead;
        }
        let Least::Item { item, rating } = table.fields.least(simd, self.extra) else {
            self.state.fill(0);
            return Verdict::Solved;
        };
        let state = self.state.as_chunks_mut().0;
        let clashes = table.clashes.as_chunks().0;
        let clashes = |option: u16| &clashes[usize::from(option) * vectors..][..vectors];
        let mut gone = [0; WIDTH];
        for &option in if WIDTH > 0 { taken } else { &[] } {
            for (gone, clashes) in gone.as_chunks_mut().0.iter_mut().zip(clashes(option)) {
                (u64x4::load_array_ref(simd, gone) | u64x4::load_array_ref(simd, clashes))
                    .store_array(gone);
            }
        }
        combine(state.as_flattened_mut(), &gone, |state, gone| state & !gone);
        for pair in if WIDTH > 0 { &[] } else { taken }.chunks(2) {
            let one = clashes(pair[0]);
            let other = clashes(pair[pair.len() - 1]);
            for ((state, one), other) in state.iter_mut().zip(one).zip(other) {
                let gone = u64x4::load_array_ref(simd, one) | u64x4::load_array_ref(simd, other);
                (u64x4::load_array_ref(simd, state) & !gone).store_array(state);
            }
        }
        self.journal.effort += (20 + count * vectors / 2) as u64;
        self.select(item, rating);
        Verdict::Open
    }

    /// Writes the selected item and the residue's counts to the journal.
    #[inline(always)]
    fn select(&mut self, item: usize, rating: u32) {
        let room = if Self::BOUNDED { lane(self.extra, item) } else { 1 };
        let need = if Self::BOUNDED { self.table.need(item, room) } else { 1 };
        let options = Selection::options_at(rating, need);
        let state = &self.state[..Self::width(self.table)];
        let words = self.table.shape.words;
        let all = bitset::len(state);
        let open = match WIDTH {
            SMALL => state[words].count_ones() as usize,
            _ => bitset::len(&state[words..]),
        };
        self.journal.selection = Selection { item: item as u32, options, need, room };
        self.journal.live_count = all - open;
        self.journal.open_count = open;
    }
}
