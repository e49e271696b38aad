//! Row numbers for the items and colours of a table, in the order in which they are met.

use crate::problem::{Entry, ItemId, Matrix};

const UNNUMBERED: u32 = u32::MAX;

pub(super) struct Numbering {
    /// By key: the items come first, and then the tints, each of which is an item with a colour.
    rows: Vec<u32>,
    /// The key of each of the `len` rows, and room for all others.
    keys: Vec<u32>,
    len: usize,
    /// Each colour's row, with the row of its item.
    colour_rows: Vec<(u32, u32)>,
    has_secondary_items: bool,
}

impl Numbering {
    pub fn new(matrix: &Matrix) -> Self {
        let keys = matrix.item_count() + matrix.tints.len();
        Self {
            rows: vec![UNNUMBERED; keys],
            keys: vec![0; keys + 1],
            len: 0,
            colour_rows: Vec::new(),
            has_secondary_items: matrix.items().any(|item| !matrix.is_primary(item)),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn number(&mut self, key: usize) -> u32 {
        if self.rows[key] == UNNUMBERED {
            self.rows[key] = self.len as u32;
            self.keys[self.len] = key as u32;
            self.len += 1;
        }
        self.rows[key]
    }

    /// Writes the row of each entry.
    #[inline(always)]
    pub fn number_entries(&mut self, matrix: &Matrix, entries: &[Entry], into: &mut [u32]) {
        let keys = entries.iter().map(|entry| entry.key(matrix.item_count()));
        if !self.has_secondary_items {
            return into.iter_mut().zip(keys).for_each(|(row, key)| *row = self.number(key));
        }
        // New keys keep coming at no regular pace, so this avoids a conditional jump.
        let mut len = self.len;
        for (row, key) in into.iter_mut().zip(keys) {
            *row = self.rows[key].min(len as u32);
            self.rows[key] = *row;
            self.keys[len] = key as u32;
            len += usize::from(*row == len as u32);
        }
        self.len = len;
    }

    /// Finds the colours among the rows from `first` on. An item that occurs only with colours gets a
    /// row too, from which theirs are derived.
    pub fn pair_colours(&mut self, matrix: &Matrix, first: usize) {
        for row in first..if matrix.tints.is_empty() { 0 } else { self.len } {
            if let Some(tint) = (self.keys[row] as usize).checked_sub(matrix.item_count()) {
                let whole = self.number(matrix.tints[tint].0.index());
                self.colour_rows.push((row as u32, whole));
            }
        }
    }

    pub fn get(&self, item: ItemId) -> Option<usize> {
        Some(self.rows[item.index()]).filter(|&row| row != UNNUMBERED).map(|row| row as usize)
    }

    pub fn colour_rows(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.colour_rows.iter().map(|&(row, whole)| (row as usize, whole as usize))
    }

    pub fn clear(&mut self) {
        self.keys[..self.len].iter().for_each(|&key| self.rows[key as usize] = UNNUMBERED);
        self.len = 0;
        self.colour_rows.clear();
    }
}
