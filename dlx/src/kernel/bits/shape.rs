//! The sizes of a table and its method, which together fix the cost of working on it.

use super::lanes::LANES;
use super::slots::SlotKind;
use crate::bitset;
use fearless_simd::Level as InstructionSet;

/// The least width of a state: up to three words of options, and one of items.
pub(super) const SMALL: usize = 4;

/// The most items in a state of that width.
pub(in crate::kernel) const FEW_ITEMS: usize = 64;

#[derive(Clone, Copy, Default)]
pub(in crate::kernel) struct Shape {
    pub options: usize,
    /// The words that hold one bit for each option.
    pub words: usize,
    pub items: usize,
    /// The words in a state or a row, padded to whole vectors.
    pub width: usize,
    /// The slots of an item, if the method is that.
    pub slot_kind: SlotKind,
}

impl Shape {
    /// `longest` is the most options that one item has.
    #[inline]
    pub fn new(simd: InstructionSet, options: usize, items: usize, longest: usize) -> Self {
        let words = bitset::words_for(options);
        let used = words + bitset::words_for(items);
        let vector = match simd {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx512(_) => 8,
            _ => 4,
        };
        let is_small = used <= SMALL && items <= FEW_ITEMS;
        let width = if is_small { SMALL } else { used.next_multiple_of(vector).max(8) };
        let is_short = !is_small && longest <= u8::BITS as usize;
        let slot_kind = if is_short { SlotKind::Eight } else { SlotKind::Sixteen };
        Self { options, words, items, width, slot_kind }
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
pub(in crate::kernel) enum Method {
    #[default]
    Columns,
    /// Columns, where each state also has the room of each item.
    Bounded,
    Tallies,
    Slots,
}

impl Method {
    /// A method as a number, since an enum cannot be a const generic.
    pub(super) const fn numbered(number: u8) -> Self {
        [Self::Columns, Self::Bounded, Self::Tallies, Self::Slots][number as usize]
    }

    /// Whether each option has its rows combined in advance. Wider tables are not used long enough
    /// for that to pay, and with bounds an option's rows apply one by one.
    #[inline(always)]
    pub(super) const fn has_clashes(self, width: usize) -> bool {
        match self {
            Self::Columns => 0 < width && width <= 8,
            Self::Tallies => matches!(width, 8 | 12 | 16 | 24),
            Self::Slots => true,
            Self::Bounded => false,
        }
    }
}
