//! A sparse set of small numbers. Inserting, removing and drawing at random take constant time.

const ABSENT: u32 = u32::MAX;

pub(super) struct SparseSet {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl SparseSet {
    /// An empty set of numbers below `size`.
    pub fn new(size: usize) -> Self {
        Self { members: Vec::new(), places: vec![ABSENT; size] }
    }

    #[inline]
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.places[number as usize] != ABSENT
    }

    /// Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        let is_new = !self.contains(number);
        if is_new {
            self.places[number as usize] = self.members.len() as u32;
            self.members.push(number);
        }
        is_new
    }

    #[inline]
    pub fn remove(&mut self, number: u32) {
        let place = std::mem::replace(&mut self.places[number as usize], ABSENT);
        if place != ABSENT {
            self.members.swap_remove(place as usize);
            if let Some(&moved) = self.members.get(place as usize) {
                self.places[moved as usize] = place;
            }
        }
    }

    #[inline]
    pub fn set(&mut self, number: u32, is_member: bool) {
        if is_member { _ = self.insert(number) } else { self.remove(number) }
    }

    pub fn clear(&mut self) {
        self.members.drain(..).for_each(|number| self.places[number as usize] = ABSENT);
    }
}

#[inline]
pub(super) fn draw(numbers: &[u32], random: &mut fastrand::Rng) -> Option<u32> {
    (!numbers.is_empty()).then(|| numbers[random.usize(..numbers.len())])
}
