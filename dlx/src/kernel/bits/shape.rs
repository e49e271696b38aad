//! A table's dimensions and layout, which together fix the effort of working on it.

use super::lanes::LANES;
use crate::bitset;
use fearless_simd::Level as InstructionSet;

/// The least width of a state: up to three words of options, and one of items.
pub(super) const SMALL: usize = 4;

/// The most items in a state of that width.
pub(in crate::kernel) const FEW_ITEMS: usize = 64;

/// Whether one vector holds a cache line.
#[inline(always)]
pub(in crate::kernel) fn has_wide_vectors(simd: InstructionSet) -> bool {
    match simd {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        InstructionSet::Avx512(_) => true,
        _ => false,
    }
}

/// The dimensions of a table.
#[derive(Clone, Copy, Default)]
pub(in crate::kernel) struct TableShape {
    pub options: usize,
    /// The words that hold one bit for each option.
    pub words: usize,
    pub items: usize,
    /// The words in a state or a row, padded to whole vectors.
    pub width: usize,
}

impl TableShape {
    #[inline]
    pub fn new(simd: InstructionSet, options: usize, items: usize) -> Self {
        let words = bitset::words_for(options);
        let used = words + bitset::words_for(items);
        let vector = if has_wide_vectors(simd) { 8 } else { 4 };
        let is_small = used <= SMALL && items <= FEW_ITEMS;
        let width = if is_small { SMALL } else { used.next_multiple_of(vector).max(8) };
        Self { options, words, items, width }
    }

    /// How many groups of 16 the items make.
    #[inline(always)]
    pub fn blocks(self) -> usize {
        self.items.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn item_words(self) -> usize {
        bitset::words_for(self.items)
    }
}

/// How a table counts the options of its items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::kernel) enum Layout {
    #[default]
    Columns,
    /// Columns, where each state also has the room of each item.
    Bounded,
    Tallies,
    Slots,
    Fields,
}

impl Layout {
    /// Whether taking an option updates the counts by a precomputed mask. Such tables are the
    /// slowest to build and the quickest to use.
    pub(in crate::kernel) fn has_masks(self) -> bool {
        matches!(self, Self::Slots | Self::Fields)
    }

    /// The layout with this discriminant. An enum cannot be a const generic, so its number is used.
    pub(super) const fn numbered(number: u8) -> Self {
        [Self::Columns, Self::Bounded, Self::Tallies, Self::Slots, Self::Fields][number as usize]
    }

    /// Whether the table stores each option's *clash mask*, the union of its rows. Wider tables are
    /// not used for long enough to repay that. With multiplicities a row is cleared only when its
    /// item is full, so the rows must stay apart.
    #[inline(always)]
    pub(super) const fn has_clashes(self, width: usize) -> bool {
        match self {
            Self::Columns => 0 < width && width <= 8,
            Self::Tallies => matches!(width, 8 | 12 | 16 | 24),
            Self::Slots | Self::Fields => true,
            Self::Bounded => false,
        }
    }
}
