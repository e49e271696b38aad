//! Interned names, numbered in order of first use.

use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// Name `i` is `text[ends[i - 1]..ends[i]]`: one allocation serves millions of names.
#[derive(Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<usize>,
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

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}

/// [`Names`] with a way back from a name to its number.
#[derive(Default)]
pub(crate) struct Interner {
    pub names: Names,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let hash = self.hasher.hash_one(name);
        self.index.find(hash, |&id| self.names.get(id) == name).copied()
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        if let Some(id) = self.find(name) {
            return id;
        }
        let Self { names, index, hasher } = self;
        let id = names.len() as u32;
        names.text.push_str(name);
        names.ends.push(names.text.len());
        index.insert_unique(hasher.hash_one(name), id, |&id| hasher.hash_one(names.get(id)));
        id
    }
}
