//! Splitting a search between machines that never talk to each other.
//!
//! Every shard makes the same pieces and keeps its own. The rule uses integers only, and sees only
//! what is left once all forced options are taken, which is the same on every kernel. Stored
//! shard records depend on it: any change needs a new [`Shard::RULE`]. So it has a plain search of its own,
//! which no filter, order of items or rule of branching touches.

use crate::filter::Policies;
use crate::kernel::{Kernel, OpenItem, Residue, Verdict};
use crate::outcome::SearchError;
use crate::path::{Change, Path};
use crate::plan::Plan;
use crate::problem::{Matrix, OptionId};
use crate::schedule::{Engine, Limits, Setup};
use crate::tuning::Tuning;
use fearless_simd::Level as InstructionSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

// These numbers are part of the rule, and so must never be tuned.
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
pub(crate) struct Split {
    shard: Shard,
    whole: Path,
    setup: Setup,
    engine: Engine,
    /// Heaviest first, and then in the order of making.
    open: BTreeMap<(Reverse<u64>, usize), Path>,
    solved: Vec<Path>,
    made: usize,
    splits: usize,
}

impl Split {
    pub fn new(shard: Shard, matrix: &Arc<Matrix>, whole: &Path) -> Self {
        let plan = Plan::new(Arc::clone(matrix), Tuning::DEFAULT);
        let setup =
            Setup { plan: Arc::new(plan), kernel: Kernel::Links, simd: InstructionSet::new() };
        let open = BTreeMap::from([((Reverse(WHOLE_WEIGHT), 0), whole.clone())]);
        Self {
            shard,
            whole: whole.clone(),
            setup,
            engine: Engine::default(),
            open,
            solved: Vec::new(),
            made: 0,
            splits: 0,
        }
    }

    pub fn is_of(&self, shard: Shard, whole: &Path) -> bool {
        self.shard == shard && self.whole.changes().eq(whole.changes())
    }

    /// Splits the heaviest piece until there are enough, all light. Returns false if it is stopped.
    pub fn run(&mut self, limits: &Limits) -> Result<bool, SearchError> {
        let most_splits = MOST_WORK / self.setup.plan.matrix.entries.len().max(256);
        while self.splits < most_splits.max(1) && self.wants_more() {
            let Some(((Reverse(weight), _), piece)) = self.open.pop_first() else { break };
            self.splits += 1;
            let look = |residue: &mut Residue<'_>, verdict, _: &mut _| match verdict {
                Verdict::Open => split(residue, weight, |weight, step| {
                    self.made += 1;
                    self.open.insert((Reverse(weight), self.made), piece.then(step));
                }),
                _ => self.solved.push(piece.clone()),
            };
            self.engine
                .with(&self.setup, |_, search| Ok(search.simplify(&piece, Policies::NONE, look)))?;
            if limits.is_interrupted() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn wants_more(&self) -> bool {
        let pieces = self.open.len() + self.solved.len();
        let shards = self.shard.of;
        let heaviest = self.open.first_key_value().map_or(0, |((Reverse(weight), _), _)| *weight);
        let is_coarse = pieces < PIECES_A_SHARD * shards as usize
            || heaviest > WHOLE_WEIGHT / LEAST_PIECES_A_SHARD / u64::from(shards);
        shards > 1 && pieces < MOST_PIECES && is_coarse
    }

    /// Deals the pieces round like cards, and keeps the shard's own.
    pub fn deal(self) -> Vec<Path> {
        let dealt = self.open.into_values().chain(self.solved).skip(self.shard.index as usize - 1);
        dealt.step_by(self.shard.of as usize).collect()
    }
}

/// An item that takes exactly one more option gives a piece for each. Any other gives two: with
/// its first option, and without.
fn split(residue: &mut Residue<'_>, weight: u64, mut add: impl FnMut(u64, Change)) {
    let &OpenItem { item, options, need, room } = (residue.open_items().iter())
        .min_by_key(|open| (open.need == 0, open.options - open.need, open.item))
        .expect("an open residue has an open item");
    let is_exclusive = (need, room) == (1, 1);
    let candidates = residue.first_options(item, if is_exclusive { options } else { 1 });
    let with = |option: OptionId| Change::taking(vec![option]);
    if is_exclusive {
        candidates.into_iter().for_each(|option| add(weight / u64::from(options), with(option)));
    } else {
        let taken_weight = weight / (u64::from(options) + 1) * u64::from(need.max(1));
        add(taken_weight, with(candidates[0]));
        add(weight - taken_weight, Change::ruling_out(candidates));
    }
}
