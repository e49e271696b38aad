//! The results of counting each item's live options, in a form that all layouts share.

use super::lanes::{Lanes, Words};

/// A list of items needs this many spare places, because it is written a whole vector at a time.
pub(super) const SPARE_PLACES: usize = 16;

/// Working space, as large as the largest table needs.
#[derive(Default)]
pub(super) struct Scratch {
    /// Each item's rating at the last count by columns; see `Selection::rating`.
    pub ratings: Vec<Lanes>,
    /// The items that the last count found forced.
    pub items: Words<Vec<Lanes>>,
    /// If the last state died because two forced options clashed, the one that was ruled out.
    pub lost_option: Option<u32>,
    /// The live options of the forced items.
    pub options: Words<Vec<Lanes>>,
    /// The fields as they were when the last examination began.
    pub fields_before: Vec<Lanes>,
    /// The same at the last pass over the dilemmas, if another is to follow.
    pub fields_looked_at: Vec<Lanes>,
    /// A list with room for every item. It holds forced options, or the items that branching
    /// compares.
    pub taken: Vec<u16>,
}

impl Scratch {
    /// Makes room for a table of fields with so many items and blocks.
    pub fn fit_fields(&mut self, items: usize, blocks: usize) {
        fn grow<T: Clone + Default>(list: &mut Vec<T>, len: usize) {
            list.resize(list.len().max(len), T::default());
        }
        self.items.grow_to((8 * blocks).max(64));
        grow(&mut self.fields_before, blocks);
        grow(&mut self.fields_looked_at, blocks);
        grow(&mut self.taken, items + SPARE_PLACES);
    }
}

/// What a count found: the least rating among the open items, and what follows from it.
pub(super) enum Least {
    NoItem,
    Starved,
    /// Some items need all the options that they have.
    Forced,
    Item {
        item: usize,
        rating: u32,
    },
}

impl Least {
    #[inline(always)]
    pub fn new(item: usize, rating: u32) -> Self {
        match rating {
            0 => Self::Starved,
            1 => Self::Forced,
            _ => Self::Item { item, rating },
        }
    }
}
