//! Interned names, numbered in order of first use.

use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// Name `i` is `text[ends[i - 1]..ends[i]]`: one allocation serves millions of names.
#[derive(Clone, Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<usize>,
    /// The id whose name really is the empty string. Any other id with an empty text is unnamed.
    named_empty: Option<u32>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let id = id as usize;
        let start = if id == 0 { 0 } else { self.ends[id - 1] };
        &self.text[start..self.ends[id]]
    }

    pub fn is_named(&self, id: u32) -> bool {
        !self.get(id).is_empty() || self.named_empty == Some(id)
    }

    fn named(&self) -> impl Iterator<Item = u32> {
        (0..self.len() as u32).filter(|&id| self.is_named(id))
    }

    /// Adds an id that has no name.
    pub fn push_unnamed(&mut self) -> u32 {
        self.ends.push(self.text.len());
        self.len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}

/// A hash index from a name to its id among some [`Names`].
#[derive(Default)]
pub(crate) struct NameIndex {
    ids: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl NameIndex {
    pub fn of(names: &Names) -> Self {
        Self::with_capacity(names, names.named().count())
    }

    fn with_capacity(names: &Names, capacity: usize) -> Self {
        let mut index = Self { ids: HashTable::with_capacity(capacity), ..Self::default() };
        names.named().for_each(|id| index.insert(names, id));
        index
    }

    #[inline]
    pub fn find(&self, names: &Names, name: &str) -> Option<u32> {
        self.ids.find(self.hasher.hash_one(name), |&id| names.get(id) == name).copied()
    }

    fn insert(&mut self, names: &Names, id: u32) {
        let hash = |&id: &u32| self.hasher.hash_one(names.get(id));
        self.ids.insert_unique(hash(&id), id, hash);
    }
}

/// [`Names`] that are still growing, with their [`NameIndex`].
#[derive(Default)]
pub(crate) struct Interner {
    pub names: Names,
    index: NameIndex,
}

impl Interner {
    pub fn of(names: &Names) -> Self {
        Self { names: names.clone(), index: NameIndex::of(names) }
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.index.find(&self.names, name)
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        if let Some(id) = self.find(name) {
            return id;
        }
        // A table that grows by itself reads the names in no order, and misses the cache on each.
        if self.index.ids.len() == self.index.ids.capacity() {
            self.index = NameIndex::with_capacity(&self.names, self.index.ids.len() + 1);
        }
        self.names.text.push_str(name);
        let id = self.names.push_unnamed();
        if name.is_empty() {
            self.names.named_empty = Some(id);
        }
        self.index.insert(&self.names, id);
        id
    }
}
