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
    Subsets "subsets",
    Parts "parts",
    Sweep "sweep",
    Separators "separators",
    Symmetry "symmetry",
    Weights "weights",
    Dilemmas "dilemmas",
    Probes "probes",
    Classes "classes",
    Restarts "restarts",
    Matching "matching",
    Blocked "blocked",
    Relaxation "prices",
    Subgradient "subgradient",
    Simplex "simplex",
    Cliques "cliques",
    Lookahead "lookahead",
    Dives "dives",
    BestFirst "best-first",
    Swaps "swaps",
    Survivors "survivors",
    Slots "slots",
}

/// What one technique has done; see [`Stats::techniques`](crate::Stats::techniques).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// How often it ran.
    pub runs: u64,
    /// The updates that it took.
    pub spent: u64,
    /// An estimate of the updates that it spared. It is 0 where the engine cannot tell.
    pub saved: u64,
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
        for (own, other) in self.0.iter_mut().zip(other.0) {
            own.runs += other.runs;
            own.spent += other.spent;
            own.saved = own.saved.saturating_add(other.saved);
        }
    }
}
