//! Reasoning about *dilemmas*, the items that have just two options, in a table of slots.
//!
//! Where each choice sets off a long chain of forced options, a residue has dozens of dilemmas.
//! An option that clashes with both options of one is blocked, which takes a single AND to see. And
//! the best dilemma to branch on is one whose options both rule out much, above all in other
//! dilemmas, since those become forced.

use super::lanes::Lanes;
use super::shape::{Method, SMALL};
use super::table::Table;
use super::{Bits, Since};
use crate::bitset;
use crate::kernel::journal::Journal;
use crate::kernel::terms::{Handle, Selection};
use fearless_simd::{Simd, dispatch};

/// The most words of options. Each multiple of [`SMALL`] up to this has code of its own.
const MOST_WORDS: usize = 16;

/// So many dilemmas are compared: the heaviest of each of so many groups.
const RIVALS: usize = 8;

/// An option of another dilemma counts this much more than any other that is ruled out.
const FORCING_BONUS: u32 = 2;

/// Runs a method of [`Look`] on the top state, in the code for its number of words.
macro_rules! with_look {
    ($bits:ident, $look:ident => $action:expr) => {
        dispatch!($bits.simd, simd => match $bits.table.shape.words.div_ceil(SMALL) {
            1 => { let $look = Look::<_, 4>::new(simd, $bits); $action }
            2 => { let $look = Look::<_, 8>::new(simd, $bits); $action }
            3 => { let $look = Look::<_, 12>::new(simd, $bits); $action }
            _ => { let $look = Look::<_, MOST_WORDS>::new(simd, $bits); $action }
        })
    };
}

impl Bits<'_> {
    /// Whether the top table allows the other methods here.
    pub fn shows_dilemmas(&self) -> bool {
        let Table { shape, method, .. } = &self.table;
        self.is_active() && *method == Method::Slots && shape.words <= MOST_WORDS
    }

    /// Rules out the options that the dilemmas block, and says if there are any. It looks at those
    /// that are new `since` a time. The level must just have been examined.
    pub fn rule_out_by_dilemmas(&mut self, since: Since, journal: &mut Journal) -> bool {
        let mut seen = std::mem::take(&mut self.seen_dilemmas);
        seen.resize(self.table.shape.item_words(), 0);
        let blocks = self.table.extra_blocks;
        let parent = match since {
            Since::LastLook => None,
            Since::Parent if self.top > self.table.base => {
                Some(&self.extras[self.top_extra - blocks..][..blocks])
            }
            Since::Parent | Since::Ever => {
                seen.fill(0);
                None
            }
        };
        let (mut blocked, bits) = ([0; MOST_WORDS], &*self);
        journal.effort +=
            with_look!(bits, look => look.find_blocked(parent, &mut seen, &mut blocked));
        self.seen_dilemmas = seen;
        if blocked == [0; MOST_WORDS] {
            return false;
        }
        let mut options = bitset::Drain::first_words(&blocked, MOST_WORDS);
        while let Some(option) = options.next(&mut blocked) {
            journal.effort += 10;
            journal.filtered.push(self.table.option(option));
            self.rule_out(Handle(option as u32));
        }
        true
    }

    /// The dilemma to branch on, by its weight and by what its options rule out. There must be one.
    pub fn best_dilemma(&self, weights: &[f32]) -> (Selection, u64) {
        let (item, effort) = with_look!(self, look => look.best(weights));
        (Selection { item, options: 2, need: 1, room: 1 }, effort)
    }
}

/// One state of a table whose options fit in `WORDS` words.
struct Look<'l, 'a, S, const WORDS: usize> {
    simd: S,
    table: &'l Table<'a>,
    live: [u64; WORDS],
    open: &'l [u64],
    slots: &'l [Lanes],
}

#[inline(always)]
fn combine<const WORDS: usize>(
    one: &[u64; WORDS],
    other: &[u64; WORDS],
    with: impl Fn(u64, u64) -> u64,
) -> [u64; WORDS] {
    let mut result = [0; WORDS];
    (0..WORDS).for_each(|word| result[word] = with(one[word], other[word]));
    result
}

impl<'l, 'a, S: Simd, const WORDS: usize> Look<'l, 'a, S, WORDS> {
    #[inline(always)]
    fn new(simd: S, bits: &'l Bits<'a>) -> Self {
        let (table, state) = (&bits.table, &bits.states[bits.top..]);
        let mut live = *state.first_chunk::<WORDS>().expect("a state is whole vectors");
        // The last vector of options may hold the first items too.
        for (word, live) in live.iter_mut().enumerate().skip(WORDS - SMALL) {
            *live = if word < table.shape.words { *live } else { 0 };
        }
        let open = &state[table.shape.words..][..table.shape.item_words()];
        Self {
            simd,
            table,
            live,
            open,
            slots: &bits.extras[bits.top_extra..][..table.extra_blocks],
        }
    }

    /// The options in one of the table's rows or clashes.
    #[inline(always)]
    fn mask(&self, masks: &'l [u64], number: usize) -> &'l [u64; WORDS] {
        masks[number * self.table.shape.width..].first_chunk().expect("a mask is whole vectors")
    }

    /// Which of 64 items have at most two options in these slots.
    #[inline(always)]
    fn dilemmas_in(&self, slots: &[Lanes], word: usize) -> u64 {
        self.table.shape.slot_kind.at_most(self.simd, slots, word, 2)
    }

    /// What each of a dilemma's options clashes with.
    #[inline(always)]
    fn clashes(&self, item: usize) -> [&'l [u64; WORDS]; 2] {
        let [one, other] =
            self.table.slots.two_options(self.table.shape.slot_kind, self.slots, item);
        [self.mask(&self.table.clashes, one), self.mask(&self.table.clashes, other)]
    }

    /// Finds what the dilemmas block that are not yet `seen`, or were none in the `parent`'s slots.
    /// Returns the effort.
    #[inline(always)]
    fn find_blocked(&self, parent: Option<&[Lanes]>, seen: &mut [u64], into: &mut [u64]) -> u64 {
        let (mut blocked, mut effort) = ([0; WORDS], 20);
        for (word, (open, seen)) in self.open.iter().zip(seen).enumerate() {
            if let Some(parent) = parent {
                *seen = self.dilemmas_in(parent, word);
            }
            let mut new = self.dilemmas_in(self.slots, word) & open & !*seen;
            *seen |= new;
            effort += 10 + 5 * u64::from(new.count_ones());
            while new != 0 {
                let item = 64 * word + new.trailing_zeros() as usize;
                new &= new - 1;
                let ([one, other], own) = (self.clashes(item), self.mask(&self.table.rows, item));
                (0..WORDS).for_each(|word| blocked[word] |= one[word] & other[word] & !own[word]);
            }
        }
        into[..WORDS]
            .copy_from_slice(&combine(&blocked, &self.live, |blocked, live| blocked & live));
        effort
    }

    #[inline(always)]
    fn best(&self, weights: &[f32]) -> (u32, u64) {
        let (mut rivals, mut count, mut in_dilemmas) = ([0u64; RIVALS], 0, [0; WORDS]);
        let items = &*self.table.items;
        for (word, open) in self.open.iter().enumerate() {
            let mut dilemmas = self.dilemmas_in(self.slots, word) & open;
            while dilemmas != 0 {
                let item = 64 * word + dilemmas.trailing_zeros() as usize;
                dilemmas &= dilemmas - 1;
                let own = self.mask(&self.table.rows, item);
                in_dilemmas = combine(&in_dilemmas, own, |all, own| all | own);
                let rival = &mut rivals[count % RIVALS];
                *rival = rank(weights[items[item] as usize], item as u32).max(*rival);
                count += 1;
            }
        }
        let in_dilemmas = combine(&in_dilemmas, &self.live, |all, live| all & live);
        let mut best = 0;
        for &rival in &rivals[..count.min(RIVALS)] {
            let (mut merit, item) = (f32::from_bits((rival >> 32) as u32), !(rival as u32));
            for clashes in self.clashes(item as usize) {
                let among = |set: &[u64; WORDS]| {
                    (0..WORDS).map(|word| (clashes[word] & set[word]).count_ones()).sum::<u32>()
                };
                // An option is in its own clashes, and is not ruled out.
                let impact = among(&self.live) - 1 + FORCING_BONUS * (among(&in_dilemmas) - 1);
                merit *= impact as f32;
            }
            best = rank(merit, item).max(best);
        }
        (!(best as u32), (30 + 3 * count + 2 * WORDS * count.min(RIVALS)) as u64)
    }
}

/// A number that sorts by merit, and then puts the first item highest.
#[inline(always)]
fn rank(merit: f32, item: u32) -> u64 {
    u64::from(merit.to_bits()) << 32 | u64::from(!item)
}
