//! The techniques by name, each with a switch and its counters.

use std::ops::{AddAssign, Index, IndexMut};

macro_rules! techniques {
    ($($technique:ident $name:literal,)*) => {
        /// Something that speeds the search up, and that it is still right without.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Technique {
            $($technique,)*
        }

        impl Technique {
            pub const ALL: &[Self] = &[$(Self::$technique,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$technique => $name,)*
                }
            }
        }
    };
}

techniques! {
    Memo "memo",
    Parts "parts",
    Frontier "table",
    Separators "separators",
    DomWdeg "weights",
    Dilemmas "dilemmas",
    Matching "matching",
    Blocked "blocked",
    Relaxation "duals",
    Subgradient "subgradient",
    Simplex "simplex",
    Cliques "cliques",
    Lookahead "lookahead",
    BestFirst "best-first",
    Swaps "swaps",
    Slots "slots",
}

/// What one technique or method has done; see [`Stats::techniques`](crate::Stats::techniques) and
/// [`Stats::methods`](crate::Stats::methods).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// How often it ran.
    pub runs: u64,
    /// The updates that it took.
    pub spent: u64,
    /// An estimate of the updates that it spared. It is 0 where the engine cannot tell.
    pub saved: u64,
    /// For a method, the better solutions and other findings that it gave the others.
    pub found: u64,
}

/// The usage of every technique.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counters([Usage; Technique::ALL.len()]);

impl Index<Technique> for Counters {
    type Output = Usage;

    #[inline]
    fn index(&self, technique: Technique) -> &Usage {
        &self.0[technique as usize]
    }
}

impl IndexMut<Technique> for Counters {
    #[inline]
    fn index_mut(&mut self, technique: Technique) -> &mut Usage {
        &mut self.0[technique as usize]
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own += other);
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.runs += other.runs;
        self.spent += other.spent;
        self.saved = self.saved.saturating_add(other.saved);
        self.found += other.found;
    }
}

/// `Stats` is `Copy`, so it has a fixed room for methods. The list of methods checks this as it compiles.
pub(crate) const MOST_METHODS: usize = 32;

/// The usage of each method that has had a turn, in the order of their first turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MethodUsages([Option<(&'static str, Usage)>; MOST_METHODS]);

impl MethodUsages {
    pub fn add(&mut self, name: &'static str, usage: Usage) {
        let place = self.0.iter_mut().find(|place| place.is_none_or(|(other, _)| other == name));
        place
            .expect("there is a place for every method")
            .get_or_insert((name, Usage::default()))
            .1 += usage;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Usage)> {
        self.0.iter().map_while(|place| *place)
    }
}
