//! The work of one search node on a table: take options, count the rest, pick an item.
//!
//! Everything here is inlined into one function for each instruction set, width and method.

use super::super::{Branching, Journal, Rule, Verdict};
use super::lanes::{Lanes, lane, lane_mut};
use super::table::{Method, NARROW, Table, has_clashes};
use super::{Least, Scratch, columns, tallies};
use crate::bitset;
use fearless_simd::Simd;

/// `WIDTH` is the words in a state, or 0 if only the table knows. The two flags are the
/// table's method.
pub(super) struct Node<'n, 'a, const WIDTH: usize, const BOUNDED: bool, const TALLIED: bool> {
    pub table: &'n Table<'a>,
    pub state: &'n mut [u64],
    /// How many more options each item can take if `BOUNDED`, or the tallies if `TALLIED`.
    pub extra: &'n mut [Lanes],
    pub scratch: &'n mut Scratch,
    pub journal: &'n mut Journal,
}

#[inline(always)]
fn combine(into: &mut [u64], row: &[u64], with: impl Fn(u64, u64) -> u64) {
    into.iter_mut().zip(row).for_each(|(word, &row)| *word = with(*word, row));
}

impl<const WIDTH: usize, const BOUNDED: bool, const TALLIED: bool>
    Node<'_, '_, WIDTH, BOUNDED, TALLIED>
{
    const METHOD: Method = match (BOUNDED, TALLIED) {
        (true, _) => Method::Bounded,
        (_, true) => Method::Tallies,
        _ => Method::Columns,
    };

    #[inline(always)]
    pub fn width(table: &Table<'_>) -> usize {
        if WIDTH == 0 { table.shape.width } else { WIDTH }
    }

    #[inline(always)]
    pub fn take(&mut self, option: usize) {
        let table = self.table;
        let (rows, width) = (&*table.rows, Self::width(table));
        let state = &mut self.state[..width];
        self.journal.taken.push(table.option(option));
        if has_clashes(Self::METHOD, WIDTH) {
            self.journal.effort += 6 + WIDTH as u64 / 2;
            let clashes = &table.clashes[option * WIDTH..option * WIDTH + WIDTH];
            return combine(state, clashes, |state, clashes| state & !clashes);
        }
        let links = table.links_of(option);
        self.journal.effort += (4 + links.len() * (1 + width / 8)) as u64;
        if BOUNDED {
            bitset::remove(state, option);
        }
        // A fixed width is gathered in registers.
        let mut gone = [0; WIDTH];
        for &row in links {
            let row = row as usize;
            if BOUNDED && row < table.shape.items {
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

    /// Takes every forced option, and then says what is left.
    #[inline(always)]
    pub fn examine<S: Simd>(&mut self, simd: S) -> Verdict {
        loop {
            match self.count(simd) {
                Least::NoItem => return Verdict::Solved,
                Least::Forced if self.take_forced() => {}
                Least::Starved | Least::Forced => return Verdict::Dead,
                Least::Item { item, rating } => {
                    self.choose(simd, item, rating);
                    return Verdict::Open;
                }
            }
        }
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S) -> Least {
        let Table { shape, columns, tallies, slack, .. } = self.table;
        let bounds = BOUNDED.then_some((&*self.extra, &**slack));
        let (least, effort) = if TALLIED {
            tallies.count(simd, *shape, (self.state, self.extra), self.scratch)
        } else {
            columns.count::<S, WIDTH>(simd, *shape, (self.state, bounds), self.scratch)
        };
        self.journal.effort += effort;
        least
    }

    /// As of the last count.
    #[inline(always)]
    fn rating(&self, item: usize) -> u32 {
        if TALLIED { tallies::of(self.extra, item) } else { lane(&self.scratch.ratings, item) }
    }

    /// Takes the options of all forced items in one step, unless they clash.
    #[inline(always)]
    fn take_forced(&mut self) -> bool {
        let table = self.table;
        let (rows, width, words) = (&*table.rows, Self::width(table), table.shape.words);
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
        if WIDTH == NARROW {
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
                return false;
            }
            self.take(option);
        }
        true
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, fewest: usize, least: u32) {
        let item = match self.journal.strategy.rule() {
            Rule::FewestWays => fewest,
            // An item with more ways than this seldom has the weight to make up for them.
            Rule::Weights => self.weightiest(simd, least + 1),
            Rule::Sweep => bitset::first(&self.state[self.table.shape.words..]).unwrap_or(fewest),
        };
        let room = if BOUNDED { lane(self.extra, item) } else { 1 };
        let need = if BOUNDED { self.table.need(item, room) } else { 1 };
        let options = Branching::options_at(self.rating(item), need);
        let (state, words) = (&self.state[..Self::width(self.table)], self.table.shape.words);
        let all = bitset::len(state);
        let open = match WIDTH {
            NARROW => state[words].count_ones() as usize,
            _ => bitset::len(&state[words..]),
        };
        self.journal.branching = Branching { item: item as u32, options, need, room };
        (self.journal.live_count, self.journal.open_count) = (all - open, open);
    }

    /// The item of most merit among those whose rating is at most `most`.
    #[inline(always)]
    fn weightiest<S: Simd>(&mut self, simd: S, most: u32) -> usize {
        let shape = self.table.shape;
        let mut best = 0;
        for (word, open) in self.state[shape.words..][..shape.item_words()].iter().enumerate() {
            let mut rivals = open
                & match TALLIED {
                    true => tallies::at_most(simd, self.extra, word, most),
                    false => columns::at_most(simd, &self.scratch.ratings, word, most),
                };
            while rivals != 0 {
                let item = word * 64 + rivals.trailing_zeros() as usize;
                rivals &= rivals - 1;
                let merit = self.journal.strategy.merit(self.table.item(item), self.rating(item));
                // The first item wins a tie.
                best = best.max(u64::from(merit) << 32 | u64::from(!(item as u32)));
            }
        }
        !(best as u32) as usize
    }
}
