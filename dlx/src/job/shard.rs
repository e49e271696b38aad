//! Splitting a search between machines that never talk to each other.
//!
//! Every shard makes the same pieces and keeps its own. The rule uses integers only, and sees only
//! what is left once all forced options are taken, which is the same on every kernel. Stored
//! records depend on it: any change needs a new [`Shard::RULE`].

use super::control::Limits;
use crate::kernel::{OpenItem, Verdict};
use crate::problem::OptionId;
use crate::search::{Search, Subproblem};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const PIECES_A_SHARD: usize = 128;
/// No piece may weigh more than a shard's due over this.
const LEAST_PIECES_A_SHARD: u64 = 8;
const WHOLE_WEIGHT: u64 = 1 << 62;
const MOST_PIECES: usize = 1 << 18;

/// Splitting a piece is charged the whole problem's entries, and stops at this many.
const MOST_WORK: usize = 1 << 28;

/// One of several disjoint parts of a search, which together are all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u32,
    of: u32,
}

impl Shard {
    /// The version of the rule that splits a search. Shards fit together only if it is the same.
    pub const RULE: u32 = 1;

    /// The most shards that a search can be split into.
    pub const MAX_PARTS: u32 = 1 << 16;

    /// Shard number `index`, from 1, of `of`. `None` unless `1 <= index <= of <= MAX_PARTS`.
    pub fn new(index: u32, of: u32) -> Option<Self> {
        (1 <= index && index <= of && of <= Self::MAX_PARTS).then_some(Self { index, of })
    }

    /// Its number, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shards there are.
    pub fn of(self) -> u32 {
        self.of
    }
}

/// The pieces of a search, in the making.
pub(super) struct Split {
    shard: Shard,
    /// Heaviest first, and then in the order of making.
    open: BTreeMap<(Reverse<u64>, usize), Subproblem>,
    solved: Vec<Subproblem>,
    made: usize,
    splits: usize,
}

impl Split {
    pub fn new(shard: Shard, whole: &Subproblem) -> Self {
        let open = BTreeMap::from([((Reverse(WHOLE_WEIGHT), 0), whole.clone())]);
        Self { shard, open, solved: Vec::new(), made: 0, splits: 0 }
    }

    /// Splits the heaviest piece until there are enough, all light. Returns false if it is stopped.
    pub fn run(&mut self, search: &mut Search<'_>, limits: &Limits) -> bool {
        let most_splits = MOST_WORK / search.residue.plan.matrix.entries.len().max(256);
        while self.splits < most_splits.max(1) && self.wants_more() {
            let Some(((Reverse(weight), _), piece)) = self.open.pop_first() else { break };
            self.splits += 1;
            search.load(piece.clone());
            match if search.is_busy() { search.examine_root() } else { Verdict::Dead } {
                Verdict::Dead => {}
                Verdict::Solved => self.solved.push(piece),
                Verdict::Open => split(search, &piece, weight, |weight, child| {
                    self.made += 1;
                    self.open.insert((Reverse(weight), self.made), child);
                }),
            }
            search.unwind_to(0);
            if limits.is_interrupted() {
                return false;
            }
        }
        true
    }

    fn wants_more(&self) -> bool {
        let (pieces, shards) = (self.open.len() + self.solved.len(), self.shard.of);
        let heaviest = self.open.first_key_value().map_or(0, |((Reverse(weight), _), _)| *weight);
        let is_coarse = pieces < PIECES_A_SHARD * shards as usize
            || heaviest > WHOLE_WEIGHT / LEAST_PIECES_A_SHARD / u64::from(shards);
        shards > 1 && pieces < MOST_PIECES && is_coarse
    }

    /// Deals the pieces round like cards, and keeps the shard's own.
    pub fn deal(self) -> Vec<Subproblem> {
        let dealt = self.open.into_values().chain(self.solved).skip(self.shard.index as usize - 1);
        let mut own: Vec<_> = dealt.step_by(self.shard.of as usize).collect();
        let share = 1.0 / own.len() as f64;
        own.iter_mut().for_each(|piece| piece.share = share);
        own
    }
}

/// An item that takes exactly one more option gives a piece for each. Any other gives two: with
/// its first option, and without.
fn split(
    search: &mut Search<'_>,
    piece: &Subproblem,
    weight: u64,
    mut add: impl FnMut(u64, Subproblem),
) {
    let residue = &mut search.residue;
    residue.list_items();
    residue.list_options();
    let &OpenItem { item, options, need, room } = (residue.open.iter())
        .min_by_key(|open| (open.need == 0, open.options - open.need, open.item))
        .expect("an open residue has an open item");
    let mut candidates = (residue.live.iter().map(|live| live.option))
        .filter(|&option| residue.plan.matrix.items_of(option).any(|other| other == item));
    let with = |option: OptionId| {
        Subproblem::new([&piece.taken[..], &[option]].concat(), piece.ruled_out.clone())
    };
    if (need, room) == (1, 1) {
        candidates.for_each(|option| add(weight / u64::from(options), with(option)));
    } else if let Some(first) = candidates.next() {
        let taken_weight = weight / (u64::from(options) + 1) * u64::from(need.max(1));
        add(taken_weight, with(first));
        let mut without = piece.clone();
        without.ruled_out.push(first);
        add(weight - taken_weight, without);
    }
}
