//! The goal of counting: one thread's sums, with the memo and independent parts.

use crate::count::Count;
use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::search::{Arrival, Forecast, Goal, Place, Subproblem};
use crate::technique::memo::{self, Gate, Memo};
use crate::technique::parts::PartFinder;
use num_bigint::BigUint;
use std::mem::take;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Caps the effort that a hit stands for, so that sums of them stay in range.
const MOST_SPARED: u64 = 1 << 40;

/// The memo is doing the work if it has spared this much effort, many slices' worth, in one of the
/// last so many slices.
const AIDED: u64 = 1_000_000;
#[cfg(feature = "parallel")]
const UNAIDED_POLLS: u32 = 20;

/// A frame whose own count is needed, so that the sum so far is put aside.
struct Tally {
    depth: usize,
    outer: Count,
    kind: TallyKind,
}

enum TallyKind {
    /// Its key is `keys[key..]`.
    Memo {
        key: usize,
    },
    Product {
        first: Count,
    },
}

/// When a frame began.
struct Start {
    taken: usize,
    layer: usize,
    plain_effort: u64,
}

pub(crate) struct Counter {
    /// The count of the finished subproblems.
    pub banked: BigUint,
    pub hits: u64,
    /// The solutions since the last tally.
    sum: Count,
    tallies: Vec<Tally>,
    starts: Vec<Start>,
    /// Frames above this depth have given ways away, so their sums are not their counts.
    whole_from: usize,
    memo: Arc<Memo>,
    gate: Gate,
    keys: Vec<u64>,
    sets: Vec<u64>,
    /// The effort that hits have spared, which wraps, and the part of it since the last poll.
    spared: u64,
    spared_at_poll: u64,
    /// Polls since the memo last spared far more than the search did.
    polls_unaided: u32,
    /// Of the effort without the memo.
    forecast: Forecast,
    parts: PartFinder,
}

impl Counter {
    pub fn new(memo: Arc<Memo>) -> Self {
        Self {
            banked: BigUint::ZERO,
            hits: 0,
            sum: Count::default(),
            tallies: Vec::new(),
            starts: Vec::new(),
            whole_from: 0,
            memo,
            gate: Gate::default(),
            keys: Vec::new(),
            sets: Vec::new(),
            spared: 0,
            spared_at_poll: 0,
            polls_unaided: u32::MAX,
            forecast: Forecast::default(),
            parts: PartFinder::default(),
        }
    }

    /// The solutions known so far in the subproblem being searched, before its multiplier.
    pub fn unbanked(&self) -> BigUint {
        self.tallies.iter().rev().fold(self.sum.to_big(), |inner, tally| match &tally.kind {
            TallyKind::Memo { .. } => tally.outer.to_big() + inner,
            TallyKind::Product { first } => tally.outer.to_big() + first.to_big() * inner,
        })
    }

    #[inline]
    fn plain_effort(&self, residue: &Residue<'_>) -> u64 {
        residue.journal.effort.wrapping_add(self.spared)
    }

    /// Adds the residue's count if the memo has it, and otherwise gets ready to store it.
    #[inline(never)]
    fn recall(&mut self, residue: &mut Residue<'_>, depth: usize) -> bool {
        let key = self.keys.len();
        memo::write_key(residue, &mut self.keys, &mut self.sets);
        let known = self.memo.get(&self.keys[key..]);
        self.gate.record(known.is_some());
        let Some((count, effort)) = known else {
            let outer = take(&mut self.sum);
            self.tallies.push(Tally { depth, outer, kind: TallyKind::Memo { key } });
            return false;
        };
        self.keys.truncate(key);
        self.sum += count;
        self.spared = self.spared.wrapping_add(effort);
        self.hits += 1;
        true
    }

    #[inline(never)]
    fn close_tallies(&mut self, depth: usize, effort: u64) {
        while let Some(tally) = self.tallies.pop_if(|tally| tally.depth == depth) {
            match tally.kind {
                TallyKind::Product { first } => self.sum = first * take(&mut self.sum),
                TallyKind::Memo { key } => {
                    if depth >= self.whole_from {
                        self.memo.put(&self.keys[key..], &self.sum, effort);
                    }
                    self.keys.truncate(key);
                }
            }
            self.sum += tally.outer;
        }
    }

    fn tallies_at(&self, depth: usize) -> impl Iterator<Item = &Tally> {
        let first = self.tallies.partition_point(|tally| tally.depth < depth);
        self.tallies[first..].iter().take_while(move |tally| tally.depth == depth)
    }
}

impl Goal for Counter {
    #[inline]
    fn solved(&mut self, _: &[OptionId]) -> ControlFlow<()> {
        self.sum += 1;
        ControlFlow::Continue(())
    }

    fn begin(&mut self, residue: &mut Residue<'_>) {
        if residue.plan.is_narrow == Some(true) && !self.memo.is_off() {
            residue.journal.strategy.prefer_sweep();
            self.gate.expect_hits();
        }
        self.sum = Count::default();
        self.tallies.clear();
        self.starts.clear();
        self.keys.clear();
        self.whole_from = 0;
    }

    fn end(&mut self, subproblem: &Subproblem) {
        self.banked += &subproblem.multiplier * take(&mut self.sum).to_big();
    }

    fn poll(&mut self) {
        let spared = self.spared.wrapping_sub(self.spared_at_poll);
        self.spared_at_poll = self.spared;
        let aided = spared > AIDED;
        self.polls_unaided = if aided { 0 } else { self.polls_unaided.saturating_add(1) };
    }

    /// Where the memo does nearly all the work, a second thread only does it again.
    #[cfg(feature = "parallel")]
    fn may_share(&self) -> bool {
        self.polls_unaided > UNAIDED_POLLS
    }

    #[inline]
    fn arrive(&mut self, residue: &mut Residue<'_>, place: Place) -> Arrival<'_> {
        let journal = &residue.journal;
        if journal.open_count == 1 && (journal.branching.need, journal.branching.room) == (1, 1) {
            self.sum += u128::from(journal.branching.options);
            return Arrival::Done;
        }
        let (taken, layer) = (journal.taken.len(), memo::layer(residue));
        if let Some(effort) = self.gate.admits(residue, self.forecast.at(taken))
            && self.memo.keeps(self.starts.last().map_or(usize::MAX, |above| above.layer), layer)
        {
            residue.journal.effort += effort;
            if self.recall(residue, place.depth) {
                return Arrival::Done;
            }
        }
        self.starts.push(Start { taken, layer, plain_effort: self.plain_effort(residue) });
        let Some((first, second)) = self.parts.split(residue, place) else {
            return Arrival::Branch;
        };
        let kind = TallyKind::Product { first: Count::default() };
        self.tallies.push(Tally { depth: place.depth, outer: take(&mut self.sum), kind });
        Arrival::Split(first, second)
    }

    fn between_parts(&mut self) -> bool {
        let Some(Tally { kind: TallyKind::Product { first }, .. }) = self.tallies.last_mut() else {
            unreachable!("a split's tally is the last while its frame is")
        };
        *first = take(&mut self.sum);
        !first.is_zero()
    }

    #[inline]
    fn leave(&mut self, residue: &Residue<'_>, depth: usize) {
        let start = self.starts.pop().expect("every frame has a start");
        let effort = self.plain_effort(residue).wrapping_sub(start.plain_effort).min(MOST_SPARED);
        self.forecast.record(start.taken, effort);
        if self.tallies.last().is_some_and(|tally| tally.depth == depth) {
            self.close_tallies(depth, effort);
        }
        self.whole_from = self.whole_from.min(depth);
    }

    fn shared(&mut self, depth: usize) {
        self.whole_from = self.whole_from.max(depth + 1);
    }

    fn counted_before(&self, depth: usize, frames: usize) -> BigUint {
        if depth == frames {
            return self.sum.to_big();
        }
        self.tallies_at(depth).map(|tally| tally.outer.to_big()).sum()
    }

    fn first_part(&self, depth: usize) -> BigUint {
        let first = self.tallies_at(depth).find_map(|tally| match &tally.kind {
            TallyKind::Product { first } => Some(first.to_big()),
            TallyKind::Memo { .. } => None,
        });
        first.expect("a split has its tally")
    }
}
