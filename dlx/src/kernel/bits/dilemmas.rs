//! Reasoning about *dilemmas*, the items that have just two options, in a table of fields.
//!
//! Where each choice sets off a long chain of forced options, a residue has dozens of dilemmas.
//! An option that clashes with both options of one is blocked, which takes a single AND to see. And
//! the best dilemma to branch on is one whose options both rule out much, above all in other
//! dilemmas, since those become forced.

use super::Bits;
use super::fields::MOST_ITEMS;
use super::lanes::Lanes;
use super::shape::{Layout, SMALL};
use super::table::Table;
use crate::bitset::{self, Drain};
use crate::kernel::journal::Journal;
use crate::kernel::terms::Selection;
use fearless_simd::{dispatch, prelude::*, u64x4, u64x8};

/// The most vectors of options. Each number up to this has code of its own.
const MOST_PARTS: usize = 4;

/// So many dilemmas are compared: the heaviest of each of so many groups.
const RIVALS: usize = 8;

/// An option of another dilemma counts this much more than any other that is ruled out.
const FORCING_BONUS: u64 = 2;

/// The low bits of a key, which hold an item's number in place of the last digits of its merit.
const ITEM_BITS: u32 = MOST_ITEMS as u32 - 1;

/// Runs a method of [`Look`] on the top state, in the code for its number of vectors.
macro_rules! with_look {
    ($bits:ident, $look:ident => $action:expr) => {{
        let table = &$bits.table;
        let state = &$bits.states[$bits.top..];
        let top = (state, &$bits.extras[$bits.top_extra..][..table.extra_blocks]);
        dispatch!($bits.simd, simd => match table.shape.words.div_ceil(SMALL) {
            1 => { let $look = Look::<_, 1>::new(simd, table, top); $action }
            2 => { let $look = Look::<_, 2>::new(simd, table, top); $action }
            3 => { let $look = Look::<_, 3>::new(simd, table, top); $action }
            _ => { let $look = Look::<_, MOST_PARTS>::new(simd, table, top); $action }
        })
    }};
}

impl Bits<'_> {
    /// Whether the top table allows the other methods here.
    pub fn shows_dilemmas(&self) -> bool {
        let Table { shape, layout, .. } = &self.table;
        self.is_active() && *layout == Layout::Fields && shape.words <= MOST_PARTS * SMALL
    }

    /// Rules out the options that the dilemmas block, and says if there are any. It looks at `all` of
    /// them, or at those that are new on this level, which must just have been examined.
    pub fn rule_out_by_dilemmas(&mut self, all: bool, journal: &mut Journal) -> bool {
        let blocks = self.table.extra_blocks;
        let parent = (!all && self.top > self.table.base)
            .then(|| &self.extras[self.top_extra - blocks..][..blocks]);
        let mut blocked = [[0; SMALL]; MOST_PARTS];
        let scratch = &mut *self.scratch.items;
        let (used, effort) =
            with_look!(self, look => look.find_blocked(parent, scratch, &mut blocked));
        journal.effort += effort;
        let table = &self.table;
        let live = &mut self.states[self.top..];
        let mut options = Drain::of_words(used);
        let state = &mut self.extras[self.top_extra..];
        while let Some(option) = options.next(blocked.as_flattened_mut()) {
            journal.effort += 6;
            journal.filtered.push(table.option(option));
            bitset::remove(live, option);
            table.fields.rule_out(state, table.span(option));
        }
        used != 0
    }

    /// The dilemma to branch on, by its weight and by what its options rule out. There must be one.
    pub fn best_dilemma(&mut self, weights: &[f32]) -> (Selection, u64) {
        let list = &mut self.scratch.taken[..];
        let (item, effort) = with_look!(self, look => look.best(weights, list));
        (Selection { item, options: 2, need: 1, room: 1 }, effort)
    }
}

/// A set of options.
type Set<S, const PARTS: usize> = [u64x4<S>; PARTS];

/// One state of a table whose options fit in `PARTS` vectors.
struct Look<'l, 'a, S: Simd, const PARTS: usize> {
    simd: S,
    table: &'l Table<'a>,
    /// The table's rows and clashes, each of `stride` vectors.
    rows: &'l [[u64; SMALL]],
    clashes: &'l [[u64; SMALL]],
    stride: usize,
    live: Set<S, PARTS>,
    fields: &'l [Lanes],
}

impl<'l, 'a, S: Simd, const PARTS: usize> Look<'l, 'a, S, PARTS> {
    #[inline(always)]
    fn new(simd: S, table: &'l Table<'a>, (state, fields): (&[u64], &'l [Lanes])) -> Self {
        let mut look = Self {
            simd,
            table,
            rows: table.rows.as_chunks().0,
            clashes: table.clashes.as_chunks().0,
            stride: table.shape.width / SMALL,
            live: [u64x4::splat(simd, 0); PARTS],
            fields,
        };
        look.live = look.mask(state.as_chunks().0, 0);
        // The last vector of options may hold the first items too.
        let words = u64x4::load_array(simd, [0, 1, 2, 3]) + (SMALL * (PARTS - 1)) as u64;
        let is_options = words.simd_lt(table.shape.words as u64);
        look.live[PARTS - 1] = is_options.select(look.live[PARTS - 1], u64x4::splat(simd, 0));
        look
    }

    /// The options in one of the table's rows or clashes.
    #[inline(always)]
    fn mask(&self, masks: &[[u64; SMALL]], number: usize) -> Set<S, PARTS> {
        let mut set = self.live;
        let first = number * self.stride;
        for (part, words) in set.iter_mut().zip(&masks[first..first + PARTS]) {
            *part = u64x4::load_array_ref(self.simd, words);
        }
        set
    }

    /// Finds what the dilemmas block that were none in the `parent`'s fields.
    /// Returns which words of `into` have any of those options, and the effort.
    #[inline(always)]
    fn find_blocked(
        &self,
        parent: Option<&[Lanes]>,
        scratch: &mut [u64],
        into: &mut [[u64; SMALL]; MOST_PARTS],
    ) -> (u64, u64) {
        let simd = self.simd;
        let fields = &self.table.fields;
        let blocks = self.fields.len();
        let new = &mut scratch[..8 * blocks];
        let mut used = 0;
        for (block, new) in new.as_chunks_mut().0.iter_mut().enumerate() {
            let old = match parent {
                Some(parent) => fields.at_most(simd, parent, block, 2),
                None => u64x8::splat(simd, 0),
            };
            let now = fields.at_most(simd, self.fields, block, 2);
            (now & !old).store_array(new);
            used |= (now & !old).simd_ne(0).to_bitmask().unbounded_shl(8 * block as u32);
        }
        let mut blocked = [u64x4::splat(simd, 0); PARTS];
        let mut effort = 20 + 5 * blocks as u64;
        let mut guards = Drain::of_first_words(used, new.len());
        while let Some(guard) = guards.next(new) {
            let (item, [one, other]) = fields.dilemma_at(self.fields, guard);
            let (one, other) = (self.mask(self.clashes, one), self.mask(self.clashes, other));
            let own = self.mask(self.rows, item);
            for part in 0..PARTS {
                blocked[part] |= one[part] & other[part] & !own[part];
            }
            effort += 4;
        }
        let mut used = 0;
        for part in 0..PARTS {
            let blocked = blocked[part] & self.live[part];
            blocked.store_array(&mut into[part]);
            used |= blocked.simd_ne(0).to_bitmask() << (SMALL * part);
        }
        (used, effort)
    }

    #[inline(always)]
    fn best(&self, weights: &[f32], list: &mut [u16]) -> (u32, u64) {
        let simd = self.simd;
        let fields = &self.table.fields;
        let items = &*self.table.items;
        let count = fields.list_at_most(simd, self.fields, 2, list);
        // Repeating a dilemma fills the last round, so that every round is the same code.
        let last = list[count - 1];
        list[count..][..RIVALS].fill(last);
        let mut rivals = [0; RIVALS];
        let mut in_dilemmas = [u64x4::splat(simd, 0); PARTS];
        for round in &list.as_chunks::<RIVALS>().0[..count.div_ceil(RIVALS)] {
            for (rival, &item) in rivals.iter_mut().zip(round) {
                let own = self.mask(self.rows, item.into());
                for part in 0..PARTS {
                    in_dilemmas[part] |= own[part];
                }
                *rival = key(weights[items[usize::from(item)] as usize], item.into()).max(*rival);
            }
        }
        let mut best = 0;
        for rival in rivals {
            let item = !rival & ITEM_BITS;
            let (_, [one, other]) = fields.dilemma_at(self.fields, fields.guard_of(item as usize));
            // Both impacts are summed at once, in the two halves of each word.
            let both = self.impact(one, &in_dilemmas) << 32 | self.impact(other, &in_dilemmas);
            // An option is in its own clashes, and is not ruled out.
            let both = both.reduce_sum() - (1 + FORCING_BONUS) * (1 << 32 | 1);
            let impact = (both >> 32) as i32 * both as i32;
            best = key(f32::from_bits(rival & !ITEM_BITS) * impact as f32, item).max(best);
        }
        (!best & ITEM_BITS, (30 + 2 * count + (4 + 2 * PARTS) * RIVALS) as u64)
    }

    /// What the option rules out, as numbers that have yet to be summed.
    #[inline(always)]
    fn impact(&self, option: usize, in_dilemmas: &Set<S, PARTS>) -> u64x4<S> {
        let clashes = self.mask(self.clashes, option);
        let zero = u64x4::splat(self.simd, 0);
        let mut all = zero;
        let mut forcing = zero;
        for part in 0..PARTS {
            let ruled_out = clashes[part] & self.live[part];
            all += ruled_out.count_ones();
            forcing += (ruled_out & in_dilemmas[part]).count_ones();
        }
        all + forcing * FORCING_BONUS
    }
}

/// A number that sorts by merit, and then puts the first item highest.
#[inline(always)]
fn key(merit: f32, item: u32) -> u32 {
    (merit.to_bits() | ITEM_BITS) - item
}
