//! Algorithm X, with an explicit stack, so that it pauses anywhere and has no depth limit.

mod engine;
mod forecast;
mod goal;
mod remainder;
mod subproblem;

pub(crate) use engine::{Engine, Setup};
pub(crate) use forecast::Forecast;
pub(crate) use goal::{Arrival, Goal, Place};
pub(crate) use subproblem::{Backlog, Product, Subproblem};

use crate::kernel::{Candidate, Residue, Verdict};
use crate::outcome::SearchError;
use crate::problem::ItemId;
use crate::technique::matching::{Filtered, MatchingFilter};
use bumpalo::Bump;

/// The effort between two looks at the clock, the stop flag and the other threads.
const SLICE: u64 = 100_000;

/// The effort of the search's own work on a node.
const NODE_EFFORT: u64 = 10;

/// And on each option of the item to branch on.
const LISTING_EFFORT: u64 = 3;

/// An item that takes many options has a frame for each, so a frame lists only this many, and its
/// last way comes back for the rest.
const MOST_LISTED: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fork {
    /// One way, which examines the level as it stands.
    Root,
    /// The item takes exactly one more option, so each way rules out the others by itself.
    Exclusive,
    /// Way `k` rules out the first `k` options, and takes the next if there is one.
    Cumulative,
    /// Two ways: the first `split` items alone, and then the others alone.
    Parts { split: u32 },
}

/// A node with ways still to follow. It owns one level of the residue.
struct Frame {
    fork: Fork,
    /// Its options in `Search::candidates`, or its items in `Search::part_items`.
    first: u32,
    len: u32,
    ways: u32,
    /// `next..end` are still to follow. Ways from `end` on were given away.
    next: u32,
    end: u32,
    /// How many options were taken at the node.
    taken: u32,
    effort_before: u64,
}

impl Frame {
    fn span(&self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.len) as usize
    }
}

/// Why [`Search::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// The subproblem or probe is finished.
    Exhausted,
    /// The goal asked for it, at a solution.
    Found,
    /// The slice or the allowance of nodes is used up.
    Poll,
}

pub(crate) struct Search<'a> {
    pub residue: Residue<'a>,
    pub nodes: u64,
    subproblem: Subproblem,
    frames: Vec<Frame>,
    candidates: Vec<Candidate>,
    part_items: Vec<ItemId>,
    forecast: Forecast,
    matching: MatchingFilter,
    slice: u64,
    slice_end: u64,
}

impl<'a> Search<'a> {
    fn new(residue: Residue<'a>) -> Self {
        let slice = if residue.plan.is_eager() { 1 } else { SLICE };
        Self {
            residue,
            nodes: 0,
            subproblem: Subproblem::new(Vec::new(), Vec::new()),
            frames: Vec::new(),
            candidates: Vec::new(),
            part_items: Vec::new(),
            forecast: Forecast::default(),
            matching: MatchingFilter::default(),
            slice,
            slice_end: slice,
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.frames.is_empty()
    }

    pub fn subproblem(&self) -> &Subproblem {
        &self.subproblem
    }

    /// Leaves whatever was being searched for this. If its options clash, the search is not busy.
    pub fn load(&mut self, subproblem: Subproblem) {
        self.unwind_to(0);
        self.residue.journal.taken.clear();
        self.residue.push();
        if self.impose(&subproblem) {
            self.push_frame(Fork::Root, 0..0, 1);
        } else {
            self.residue.pop();
        }
        self.subproblem = subproblem;
    }

    fn impose(&mut self, subproblem: &Subproblem) -> bool {
        let residue = &mut self.residue;
        for &option in &subproblem.ruled_out {
            let handle = Candidate::at_root(option).handle;
            if residue.is_live(handle) {
                residue.rule_out(handle);
            }
        }
        for &option in &subproblem.taken {
            let handle = Candidate::at_root(option).handle;
            if residue.is_starved() {
                return false;
            } else if residue.is_live(handle) {
                residue.take(handle);
            } else if !residue.journal.taken.contains(&option) {
                return false;
            }
        }
        if !subproblem.settled.is_empty() {
            residue.settle(&subproblem.settled);
        }
        true
    }

    /// Takes what is forced in the loaded subproblem, for all later probes.
    pub fn examine_root(&mut self) -> Verdict {
        debug_assert_eq!(self.frames.len(), 1);
        let verdict = self.residue.examine();
        self.frames[0].taken = self.residue.journal.taken.len() as u32;
        verdict
    }

    /// As [`Self::examine_root`], with the matching filter too.
    pub fn simplify_root(&mut self) -> (Verdict, Filtered) {
        let result = match self.examine_root() {
            Verdict::Open => self.matching.filter(&mut self.residue),
            verdict => (verdict, Filtered::No),
        };
        self.frames[0].taken = self.residue.journal.taken.len() as u32;
        result
    }

    /// Leaves any probe, for the loaded subproblem.
    pub fn return_to_root(&mut self) {
        self.unwind_to(1);
        self.residue.journal.taken.truncate(self.frames[0].taken as usize);
    }

    /// Starts a search of the loaded subproblem as `change` leaves it.
    pub fn probe(&mut self, change: impl FnOnce(&mut Residue<'a>)) {
        self.return_to_root();
        self.residue.push();
        change(&mut self.residue);
        self.push_frame(Fork::Root, 0..0, 1);
    }

    pub fn unwind_to(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.pop_frame();
        }
    }

    #[inline]
    fn push_frame(&mut self, fork: Fork, span: std::ops::Range<usize>, ways: u32) {
        self.frames.push(Frame {
            fork,
            first: span.start as u32,
            len: span.len() as u32,
            ways,
            next: 0,
            end: ways,
            taken: self.residue.journal.taken.len() as u32,
            effort_before: self.residue.journal.effort,
        });
    }

    #[inline]
    fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("there is a frame to pop");
        match frame.fork {
            Fork::Exclusive | Fork::Cumulative => self.candidates.truncate(frame.first as usize),
            Fork::Parts { .. } => self.part_items.truncate(frame.first as usize),
            Fork::Root => {}
        }
        self.residue.pop();
    }

    /// Searches on, for one slice and at most `allowance` nodes.
    pub fn run(
        &mut self,
        arena: &'a Bump,
        goal: &mut impl Goal,
        allowance: u64,
    ) -> Result<Pause, SearchError> {
        let last_node = self.nodes.saturating_add(allowance);
        while let Some(frame) = self.frames.last_mut() {
            let journal = &mut self.residue.journal;
            if frame.next == frame.end {
                let fork = frame.fork;
                if fork != Fork::Root {
                    self.forecast
                        .record(frame.taken as usize, journal.effort - frame.effort_before);
                    goal.leave(&self.residue, self.frames.len() - 1);
                }
                self.pop_frame();
                if fork == Fork::Root {
                    break;
                }
                continue;
            }
            if journal.effort >= self.slice_end || self.nodes == last_node {
                self.slice_end = journal.effort + self.slice;
                return Ok(Pause::Poll);
            }
            let taken_before = frame.taken as usize;
            journal.taken.truncate(taken_before);
            let is_first = !matches!(frame.fork, Fork::Exclusive | Fork::Cumulative);
            let Some(verdict) = self.follow_next_way(goal) else { continue };
            self.nodes += 1;
            let journal = &mut self.residue.journal;
            journal.effort += NODE_EFFORT;
            if !is_first {
                let (matrix, taken) = (&*self.residue.plan.matrix, &journal.taken[taken_before..]);
                journal.strategy.observe(matrix, taken, verdict == Verdict::Dead);
            }
            let verdict = match verdict {
                Verdict::Open => self.open(arena, goal, is_first)?,
                verdict => verdict,
            };
            if verdict != Verdict::Open {
                self.residue.pop();
                self.matching.note(verdict);
                if verdict == Verdict::Solved && goal.solved(&self.residue.journal.taken).is_break()
                {
                    return Ok(Pause::Found);
                }
            }
        }
        Ok(Pause::Exhausted)
    }

    /// Pushes and examines the level for the deepest frame's next way, unless the goal skips it.
    #[inline(always)]
    fn follow_next_way(&mut self, goal: &mut impl Goal) -> Option<Verdict> {
        let frame = self.frames.last_mut()?;
        let way = frame.next;
        frame.next += 1;
        let place = (frame.first + way) as usize;
        if frame.fork == Fork::Cumulative && way > 0 {
            self.residue.rule_out(self.candidates[place - 1].handle);
        }
        match frame.fork {
            Fork::Exclusive | Fork::Cumulative if way < frame.len => {
                return goal
                    .admits(way)
                    .then(|| self.residue.descend(self.candidates[place].handle));
            }
            Fork::Parts { .. } if way == 1 && !goal.between_parts() => return None,
            Fork::Parts { split } => {
                let (first, second) = self.part_items[frame.span()].split_at(split as usize);
                self.residue.push();
                self.residue.settle(if way == 0 { second } else { first });
            }
            _ => self.residue.push(),
        }
        Some(self.residue.examine())
    }

    /// Gives an open node its frame, or else finds it dead or solved after all.
    #[inline(always)]
    fn open(
        &mut self,
        arena: &'a Bump,
        goal: &mut impl Goal,
        is_first: bool,
    ) -> Result<Verdict, SearchError> {
        let plan = &self.residue.plan;
        if plan.has_pairs && (self.frames.len() == 1 || self.matching.is_due() || plan.is_eager()) {
            let (verdict, _) = self.matching.filter(&mut self.residue);
            if verdict != Verdict::Open {
                return Ok(verdict);
            }
        }
        let ahead = self.forecast.at(self.residue.journal.taken.len());
        match goal.arrive(&mut self.residue, Place { depth: self.frames.len(), is_first, ahead }) {
            Arrival::Done => return Ok(Verdict::Dead),
            Arrival::Solved => return Ok(Verdict::Solved),
            Arrival::Split(first, second) => {
                let start = self.part_items.len();
                self.part_items.extend(first.iter().chain(second));
                let fork = Fork::Parts { split: first.len() as u32 };
                self.residue.pack_if_it_pays(arena, ahead)?;
                self.push_frame(fork, start..self.part_items.len(), 2);
            }
            Arrival::Branch => {
                self.residue.pack_if_it_pays(arena, ahead)?;
                self.branch(goal);
            }
        }
        Ok(Verdict::Open)
    }

    #[inline(always)]
    fn branch(&mut self, goal: &mut impl Goal) {
        let branching = self.residue.journal.branching;
        let first = self.candidates.len();
        self.residue.candidates(&mut self.candidates);
        debug_assert_eq!(self.candidates.len() - first, branching.options as usize);
        let exclusive = branching.need == 1 && branching.room == 1;
        let (fork, listed) = match exclusive {
            true => (Fork::Exclusive, branching.options),
            false if self.residue.plan.is_eager() => (Fork::Cumulative, branching.options.min(2)),
            false => (Fork::Cumulative, branching.options.min(MOST_LISTED)),
        };
        self.residue.journal.effort += LISTING_EFFORT * u64::from(branching.options);
        goal.arrange(&mut self.candidates[first..], listed as usize);
        self.candidates.truncate(first + listed as usize);
        if exclusive {
            self.residue.cover();
        }
        let ways = branching.ways().min(listed + 1);
        self.push_frame(fork, first..self.candidates.len(), ways);

        if let Some(way) = goal.single_way(ways) {
            // Following a way rules out the option of the one before it, and no others.
            let skipped = if exclusive { 0 } else { way.saturating_sub(1) as usize };
            for candidate in &self.candidates[first..first + skipped] {
                self.residue.rule_out(candidate.handle);
            }
            let frame = self.frames.last_mut().expect("it was just pushed");
            (frame.next, frame.end) = (way, way + 1);
        }
    }
}
