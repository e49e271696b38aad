//! Propagating and branching on *dilemmas*, the items that have just two options.
//!
//! Where each choice sets off a long chain of forced options, a residue has dozens of dilemmas. An
//! option that clashes with both options of one is blocked, and a single AND finds all such
//! options. This is Stålmarck's dilemma rule (Sheeran and Stålmarck, 1998), but with direct clashes
//! only: neither side is propagated.
//!
//! The best dilemma to branch on is one whose options both rule out much, above all in other
//! dilemmas, since those become forced. As in look-ahead SAT solvers, the two sides' scores are
//! multiplied, which favours a balanced pair. All this needs a table in the fields layout.

use super::fields::MOST_ITEMS;
use super::lanes::Lanes;
use super::shape::{Layout, SMALL};
use super::table::Table;
use super::{Bits, Since};
use crate::bitset::{self, Drain};
use crate::kernel::journal::Journal;
use crate::kernel::terms::Selection;
use fearless_simd::{dispatch, prelude::*, u64x4, u64x8};

/// The most vectors that a set of options may take. Each number up to this has specialised code.
const MOST_VECTORS: usize = 4;

/// Branching deals the dilemmas into this many groups, and compares the one with the most failure
/// weight from each.
const RIVALS: usize = 8;

/// Ruling out an option of another dilemma forces its partner, so it scores this much extra.
const FORCING_BONUS: u64 = 2;

/// The low bits of a [`key`]. They hold an item's number instead of the last digits of its merit.
const ITEM_MASK: u32 = MOST_ITEMS as u32 - 1;

/// Runs a method of [`DilemmaView`] on the top state, in the code for its number of vectors.
macro_rules! with_view {
    ($bits:ident, $view:ident => $action:expr) => {{
        let table = &$bits.table;
        let state = &$bits.states[$bits.top..];
        let top = (state, &$bits.extras[$bits.top_extra..][..table.extra_blocks]);
        dispatch!($bits.simd, simd => match table.shape.words.div_ceil(SMALL) {
            1 => { let $view = DilemmaView::<_, 1>::new(simd, table, top); $action }
            2 => { let $view = DilemmaView::<_, 2>::new(simd, table, top); $action }
            3 => { let $view = DilemmaView::<_, 3>::new(simd, table, top); $action }
            _ => { let $view = DilemmaView::<_, MOST_VECTORS>::new(simd, table, top); $action }
        })
    }};
}

impl Bits<'_> {
    /// Whether the top table supports the other methods of this file.
    pub fn shows_dilemmas(&self) -> bool {
        let Table { shape, layout, .. } = &self.table;
        self.is_active() && *layout == Layout::Fields && shape.words <= MOST_VECTORS * SMALL
    }

    /// Rules out the options that dilemmas block, and returns whether there were any. It checks only
    /// the dilemmas that are new `since` then. The level must just have been examined.
    pub fn rule_out_by_dilemmas(&mut self, since: Since, journal: &mut Journal) -> bool {
        let blocks = self.table.extra_blocks;
        let earlier = match since {
            Since::LastLook => Some(&self.scratch.fields_looked_at[..blocks]),
            Since::Parent if self.top > self.table.base => {
                Some(&self.extras[self.top_extra - blocks..][..blocks])
            }
            Since::Parent | Since::Ever => None,
        };
        let mut blocked = [[0; SMALL]; MOST_VECTORS];
        let scratch = &mut *self.scratch.items;
        let (used, effort) =
            with_view!(self, view => view.find_blocked(earlier, scratch, &mut blocked));
        journal.effort += effort;
        let table = &self.table;
        let live = &mut self.states[self.top..];
        let mut options = Drain::of_words(used);
        let state = &mut self.extras[self.top_extra..];
        if used != 0 && !matches!(since, Since::Parent) {
            self.scratch.fields_looked_at[..blocks].copy_from_slice(&state[..blocks]);
        }
        while let Some(option) = options.next(blocked.as_flattened_mut()) {
            journal.effort += 6;
            journal.filtered.push(table.option(option));
            bitset::remove(live, option);
            table.fields.rule_out(state, table.span(option));
        }
        used != 0
    }

    /// The dilemma to branch on, and the effort of finding it. There must be one.
    pub fn best_dilemma(&mut self, failure_weights: &[f32]) -> (Selection, u64) {
        let list = &mut self.scratch.taken[..];
        let (item, effort) = with_view!(self, view => view.best(failure_weights, list));
        (Selection { item, options: 2, need: 1, room: 1 }, effort)
    }
}

/// A set of options.
type OptionSet<S, const VECTORS: usize> = [u64x4<S>; VECTORS];

/// One state of a table whose options fit in `VECTORS` vectors.
struct DilemmaView<'l, 'a, S: Simd, const VECTORS: usize> {
    simd: S,
    table: &'l Table<'a>,
    /// The table's rows and clash masks, each of `stride` vectors.
    rows: &'l [[u64; SMALL]],
    clashes: &'l [[u64; SMALL]],
    stride: usize,
    live: OptionSet<S, VECTORS>,
    fields: &'l [Lanes],
}

impl<'l, 'a, S: Simd, const VECTORS: usize> DilemmaView<'l, 'a, S, VECTORS> {
    #[inline(always)]
    fn new(simd: S, table: &'l Table<'a>, (state, fields): (&[u64], &'l [Lanes])) -> Self {
        let mut view = Self {
            simd,
            table,
            rows: table.rows.as_chunks().0,
            clashes: table.clashes.as_chunks().0,
            stride: table.shape.width / SMALL,
            live: [u64x4::splat(simd, 0); VECTORS],
            fields,
        };
        view.live = view.mask(state.as_chunks().0, 0);
        // The last vector of options may also hold the bits of the first items. Mask those out.
        let words = u64x4::load_array(simd, [0, 1, 2, 3]) + (SMALL * (VECTORS - 1)) as u64;
        let is_options = words.simd_lt(table.shape.words as u64);
        view.live[VECTORS - 1] = is_options.select(view.live[VECTORS - 1], u64x4::splat(simd, 0));
        view
    }

    /// The options in the mask of this number, from `self.rows` or `self.clashes`.
    #[inline(always)]
    fn mask(&self, masks: &[[u64; SMALL]], number: usize) -> OptionSet<S, VECTORS> {
        let mut set = self.live;
        let first = number * self.stride;
        for (vector, words) in set.iter_mut().zip(&masks[first..first + VECTORS]) {
            *vector = u64x4::load_array_ref(self.simd, words);
        }
        set
    }

    /// Writes the blocked options to `into`, skipping items that were dilemmas already in the
    /// `earlier` fields. Returns a mask of the nonzero words of `into`, and the effort.
    #[inline(always)]
    fn find_blocked(
        &self,
        earlier: Option<&[Lanes]>,
        scratch: &mut [u64],
        into: &mut [[u64; SMALL]; MOST_VECTORS],
    ) -> (u64, u64) {
        let simd = self.simd;
        let fields = &self.table.fields;
        let blocks = self.fields.len();
        let new = &mut scratch[..8 * blocks];
        let mut used = 0;
        for (block, new) in new.as_chunks_mut().0.iter_mut().enumerate() {
            let old = match earlier {
                Some(earlier) => fields.at_most(simd, earlier, block, 2),
                None => u64x8::splat(simd, 0),
            };
            let now = fields.at_most(simd, self.fields, block, 2);
            (now & !old).store_array(new);
            used |= (now & !old).simd_ne(0).to_bitmask().unbounded_shl(8 * block as u32);
        }
        let mut blocked = [u64x4::splat(simd, 0); VECTORS];
        let mut effort = 20 + 5 * blocks as u64;
        let mut guards = Drain::of_first_words(used, new.len());
        while let Some(guard) = guards.next(new) {
            let [one, other] = fields.dilemma_at(self.fields, guard);
            let one = self.mask(self.clashes, one);
            let other = self.mask(self.clashes, other);
            for vector in 0..VECTORS {
                blocked[vector] |= one[vector] & other[vector];
            }
            effort += 4;
        }
        let mut used = 0;
        for vector in 0..VECTORS {
            let blocked = blocked[vector] & self.live[vector];
            blocked.store_array(&mut into[vector]);
            used |= blocked.simd_ne(0).to_bitmask() << (SMALL * vector);
        }
        (used, effort)
    }

    /// The dilemma with the highest product of its failure weight and its two options' impacts, and
    /// the effort. `list` is working space.
    #[inline(always)]
    fn best(&self, failure_weights: &[f32], list: &mut [u16]) -> (u32, u64) {
        let simd = self.simd;
        let fields = &self.table.fields;
        let items = &*self.table.items;
        let count = fields.list_at_most(simd, self.fields, 2, list);
        // Pad the last round with repeats, so that every round runs the same code.
        let last = list[count - 1];
        list[count..][..RIVALS].fill(last);
        let mut rivals = [0; RIVALS];
        let mut in_dilemmas = [u64x4::splat(simd, 0); VECTORS];
        for round in &list.as_chunks::<RIVALS>().0[..count.div_ceil(RIVALS)] {
            for (rival, &item) in rivals.iter_mut().zip(round) {
                let own = self.mask(self.rows, item.into());
                for vector in 0..VECTORS {
                    in_dilemmas[vector] |= own[vector];
                }
                *rival = key(failure_weights[items[usize::from(item)] as usize], item.into())
                    .max(*rival);
            }
        }
        let mut best = 0;
        for rival in rivals {
            let item = !rival & ITEM_MASK;
            let [one, other] = fields.dilemma_at(self.fields, fields.guard_of(item as usize));
            // Both impacts are summed at once, in the two halves of each word.
            let both = self.impact(one, &in_dilemmas) << 32 | self.impact(other, &in_dilemmas);
            let both = both.reduce_sum();
            let impact = (both >> 32) as i32 * both as i32;
            best = key(f32::from_bits(rival & !ITEM_MASK) * impact as f32, item).max(best);
        }
        (!best & ITEM_MASK, (30 + 2 * count + (4 + 2 * VECTORS) * RIVALS) as u64)
    }

    /// The score for what the option rules out, as lanes that the caller sums.
    #[inline(always)]
    fn impact(&self, option: usize, in_dilemmas: &OptionSet<S, VECTORS>) -> u64x4<S> {
        let clashes = self.mask(self.clashes, option);
        let zero = u64x4::splat(self.simd, 0);
        let mut all = zero;
        let mut forcing = zero;
        for vector in 0..VECTORS {
            let ruled_out = clashes[vector] & self.live[vector];
            all += ruled_out.count_ones();
            forcing += (ruled_out & in_dilemmas[vector]).count_ones();
        }
        all + forcing * FORCING_BONUS
    }
}

/// A number that sorts by merit. On a tie, the earlier item is higher.
#[inline(always)]
fn key(merit: f32, item: u32) -> u32 {
    (merit.to_bits() | ITEM_MASK) - item
}
