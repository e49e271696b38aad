//! Algorithm X (Knuth, "Dancing Links", 2000): choose an item, and try each of its options in turn.
//!
//! [`Search::run`] is the engine's one tree search. It adds these to Knuth's algorithm:
//!
//! - The stack is explicit, so the search can pause at any node and has no depth limit.
//! - Forced options are taken within a node, and get no nodes of their own.
//! - A [`Goal`] may answer a node from the memo, and independent parts are searched apart.
//! - Filters rule out options before a node branches.
//! - With costs it is branch and bound (Land and Doig, 1960): a node is pruned once its lower bound
//!   reaches the goal's cutoff.

mod frame;
mod goal;
mod loading;
mod stack;
mod strategy;
mod subproblem;

pub(crate) use frame::Frame;
pub(crate) use goal::{Goal, NodePosition, Wants};
pub(crate) use strategy::Strategy;
pub(crate) use subproblem::Subproblem;

use crate::branching::{Brancher, Fork, Lists};
use crate::cutoff::Cutoff;
use crate::filter::{FilterRequest, Filters, Unfinished};
use crate::forecast::Forecast;
use crate::kernel::{JournalMark, Residue, Verdict};
use crate::outcome::SearchError;
use crate::path::Path;
use bumpalo::Bump;
use std::ops::Range;
use subproblem::Loaded;

/// The effort of the search's own work on a node.
const NODE_EFFORT: u64 = 20;

/// Why [`Search::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// The subproblem is finished.
    Exhausted,
    /// The goal asked for it, at a solution.
    Found,
    /// A slice of effort is used up. Where these fall depends on nothing but the search.
    SliceEnd,
    /// The allowance of nodes is used up.
    OutOfNodes,
}

/// What became of an open node.
enum NodeOutcome {
    /// It has a frame, and its branches come next.
    Framed,
    /// It needs no frame after all.
    Closed(Verdict),
    /// A filter or the goal has paused, and the node must be visited again.
    Deferred,
}

/// One depth-first search, on one thread.
pub(crate) struct Search<'a> {
    pub residue: Residue<'a>,
    pub nodes: u64,
    pub memo_hits: u64,
    pub brancher: Brancher,
    pub filters: Filters,
    loaded: Loaded,
    /// The journal's mark at the end of the loaded path.
    mark_of_path: JournalMark,
    frames: Vec<Frame>,
    lists: Lists,
    /// By depth, a lower bound for each branch of the frame. Where one is missing, the frame's own
    /// applies.
    branch_bounds: Vec<Vec<u64>>,
    /// A cache of the paths to the shallowest frames, each with that frame's `began`.
    paths: Vec<(u64, Path)>,
    pub forecast: Forecast,
    /// The effort at which the current slice ends.
    slice_end: u64,
}

impl<'a> Search<'a> {
    pub fn new(residue: Residue<'a>) -> Self {
        Self {
            nodes: 0,
            memo_hits: 0,
            brancher: Brancher::new(&residue),
            filters: Filters::default(),
            loaded: Loaded::default(),
            mark_of_path: JournalMark::default(),
            frames: Vec::new(),
            lists: Lists::default(),
            branch_bounds: Vec::new(),
            paths: Vec::new(),
            forecast: Forecast::default(),
            slice_end: residue.plan.tuning.slice,
            residue,
        }
    }

    /// Abandons the subproblem, and forgets the failure weights and the filters' credits.
    pub fn start_afresh(&mut self) {
        self.abandon();
        self.brancher.reset(&self.residue);
        self.filters.reset(self.residue.effort());
        self.slice_end = self.residue.effort() + self.residue.plan.tuning.slice;
    }

    /// Forgets the sizes of earlier subtrees, which say little about those of another strategy.
    pub fn forget_forecast(&mut self) {
        self.forecast.clear();
    }

    /// Continues the search for at most one slice of effort and `allowance` nodes.
    pub fn run<G: Goal>(
        &mut self,
        arena: &'a Bump,
        goal: &mut G,
        allowance: u64,
    ) -> Result<Pause, SearchError> {
        let last_node = self.nodes.saturating_add(allowance);
        loop {
            let depth = self.frames.len();
            let Some(frame) = self.frames.last_mut() else { return Ok(Pause::Exhausted) };
            // Leaving a node can take long too, so a long run of backtracking is also cut into
            // slices.
            let overrun = self.residue.effort().saturating_sub(self.slice_end);
            let may_backtrack = overrun <= self.residue.plan.tuning.slice || depth == 1;
            if frame.next == frame.end && may_backtrack {
                if depth > 1 {
                    if frame.is_whole {
                        let effort = self.residue.effort() - frame.began;
                        self.forecast.record(frame.layer as usize, effort);
                    }
                    goal.leave(&mut self.residue, depth - 1, frame.is_whole);
                }
                self.pop_frame();
                continue;
            }
            if self.residue.effort() >= self.slice_end {
                self.slice_end = self.residue.effort() + self.residue.plan.tuning.slice;
                return Ok(Pause::SliceEnd);
            }
            if self.nodes == last_node {
                return Ok(Pause::OutOfNodes);
            }
            self.residue.rewind(frame.mark);
            let taken_before = frame.mark.taken as usize;
            let is_first = matches!(frame.fork, Fork::Root | Fork::Parts { .. });
            let is_half = matches!(frame.fork, Fork::Halves { .. });
            let Some((mut verdict, lower_bound)) = self.follow_next_branch(goal) else {
                continue;
            };
            self.nodes += 1;
            self.residue.spend(NODE_EFFORT);
            if !is_first {
                self.brancher.observe(&mut self.residue, taken_before, verdict == Verdict::Dead);
            }
            if verdict == Verdict::Open {
                match self.open(
                    arena,
                    goal,
                    NodePosition { depth, is_first, is_half },
                    lower_bound,
                )? {
                    NodeOutcome::Framed => continue,
                    NodeOutcome::Closed(fate) => verdict = fate,
                    NodeOutcome::Deferred => {
                        self.defer(goal);
                        continue;
                    }
                }
            }
            let taken = self.residue.taken().len();
            let is_paused =
                verdict == Verdict::Solved && goal.solved(&mut self.residue, taken, &[]).is_break();
            goal.leave(&mut self.residue, depth, true);
            self.residue.pop();
            if is_paused {
                return Ok(Pause::Found);
            }
        }
    }

    /// Pushes and examines the level for the deepest frame's next branch. Returns its verdict and
    /// lower bound, or `None` if the branch can be skipped.
    #[inline(always)]
    fn follow_next_branch<G: Goal>(&mut self, goal: &mut G) -> Option<(Verdict, u64)> {
        let depth = self.frames.len();
        let frame = self.frames.last_mut()?;
        let branch = frame.next;
        let mut lower_bound = frame.lower_bound;
        frame.next += 1;
        let place = (frame.first + branch) as usize;
        if let Fork::Cumulative { .. } = frame.fork
            && branch > 0
        {
            // Rule out the last branch's candidate, unless this branch was deferred and has done
            // so.
            let earlier = self.lists.candidates[place - 1].handle;
            if self.residue.is_live(earlier) {
                self.residue.rule_out(earlier);
            }
        }
        if let Fork::Parts { split } = frame.fork {
            if branch == 1 && !goal.between_parts() {
                return None;
            }
            let (first, second) = self.lists.items[frame.span()].split_at(split as usize);
            self.residue.push();
            self.residue.settle(if branch == 0 { second } else { first });
            // The frame's lower bound is for both parts together, so it says nothing of one.
            return Some((self.residue.examine(), 0));
        }
        if G::HAS_CUTOFF {
            let own = self
                .branch_bounds
                .get(depth - 1)
                .and_then(|branch_bounds| branch_bounds.get(branch as usize));
            lower_bound = own.map_or(lower_bound, |&own| own.max(lower_bound));
            if Cutoff::from(lower_bound) >= goal.cutoff() {
                return None;
            }
        }
        let verdict = match frame.fork {
            Fork::Exclusive | Fork::Cumulative { .. } if branch < frame.len => {
                self.residue.descend(self.lists.candidates[place].handle)
            }
            fork => {
                self.residue.push();
                if let Fork::Halves { split } = fork {
                    let (first, second) =
                        self.lists.candidates[frame.span()].split_at(split as usize);
                    let others = if branch == 0 { second } else { first };
                    others.iter().for_each(|other| self.residue.rule_out(other.handle));
                }
                self.residue.examine()
            }
        };
        Some((verdict, lower_bound))
    }

    /// Takes an open node through the goal, the parts and the filters, and then branches on it.
    #[inline(always)]
    fn open<G: Goal>(
        &mut self,
        arena: &'a Bump,
        goal: &mut G,
        place: NodePosition,
        mut lower_bound: u64,
    ) -> Result<NodeOutcome, SearchError> {
        let has_costs = G::HAS_CUTOFF && goal.wants().costs;
        if has_costs {
            lower_bound = lower_bound.max(self.cost_of_taken(self.residue.taken().len()));
            self.filters.relaxation.leave_node();
        }
        if G::HAS_CUTOFF && Cutoff::from(lower_bound) >= goal.cutoff() {
            return Ok(NodeOutcome::Closed(Verdict::Dead));
        } else if goal.knows(&mut self.residue, place) {
            return Ok(if goal.has_paused() {
                NodeOutcome::Deferred
            } else {
                NodeOutcome::Closed(Verdict::Dead)
            });
        }
        if self.brancher.heeds_dilemmas(&self.residue) {
            let verdict = self.brancher.filter_by_dilemmas(&mut self.residue, place.is_first);
            if verdict != Verdict::Open {
                return Ok(NodeOutcome::Closed(verdict));
            }
        }
        let layer = self.brancher.layer(&self.residue);
        let ahead = self.forecast.at(layer);
        let candidates = self.lists.candidates.len();
        let items = self.lists.items.len();
        // The parts' lower bounds are never added up, so bound the whole root before splitting it.
        let bounds_first = has_costs && place.depth == 1 && self.filters.has_simplex();
        let mut split = if bounds_first { None } else { self.split(place, ahead) };
        if split.is_none() && self.filters.may_be_due(self.residue.effort(), place.depth, ahead) {
            match self.filter(goal, place, ahead, &mut lower_bound) {
                Ok(Verdict::Open) => {}
                Ok(verdict) => return Ok(NodeOutcome::Closed(verdict)),
                Err(Unfinished) => return Ok(NodeOutcome::Deferred),
            }
        }
        if bounds_first {
            split = self.split(place, ahead);
        }
        self.residue.pack_if_it_pays(arena, ahead)?;
        let fork = match split {
            Some(fork) => fork,
            None => self.brancher.branch(&mut self.residue, &mut self.filters, &mut self.lists),
        };
        let span = if let Fork::Parts { .. } = fork {
            goal.split(&self.residue, place.depth);
            items..self.lists.items.len()
        } else {
            candidates..self.lists.candidates.len()
        };
        let spent = if has_costs { self.cost_of_taken(self.residue.taken().len()) } else { 0 };
        let frame = self.frame(fork, span, layer as u32, spent, lower_bound.max(spent));
        if has_costs {
            self.store_branch_bounds(&frame);
        }
        self.frames.push(frame);
        Ok(NodeOutcome::Framed)
    }

    #[inline(always)]
    fn split(&mut self, place: NodePosition, ahead: f32) -> Option<Fork> {
        self.brancher.split(&mut self.residue, place.is_first, ahead, &mut self.lists)
    }

    /// The cost of the first `count` options taken, which are at least those of the deepest frame.
    fn cost_of_taken(&self, count: usize) -> u64 {
        let above = self.frames.last().expect("the search is busy");
        let since = &self.residue.taken()[above.mark.taken as usize..count];
        above.spent.saturating_add(self.residue.plan.matrix.total_cost(since))
    }

    /// Runs the filters, raises the lower bound by what they prove, and reports any solution that
    /// they find.
    #[inline(never)]
    fn filter<G: Goal>(
        &mut self,
        goal: &mut G,
        place: NodePosition,
        ahead: f32,
        lower_bound: &mut u64,
    ) -> Result<Verdict, Unfinished> {
        let Wants { costs, just_one } = goal.wants();
        let start = self.residue.taken().len();
        let spent = if costs { self.cost_of_taken(start) } else { 0 };
        let cutoff = costs.then(|| goal.cutoff().saturating_sub(spent.into()));
        let request = FilterRequest {
            depth: place.depth,
            is_first: place.is_first,
            ahead,
            cutoff,
            allowance: None,
        };
        self.filters.relaxation.leave_node();
        let verdict = self.filters.apply(&mut self.residue, request, |residue, taken, advice| {
            if let Some(cover) = advice.cover.take().filter(|_| just_one) {
                let _ = goal.solved(residue, taken, &cover);
            }
            if costs {
                let forced = residue.plan.matrix.total_cost(&residue.taken()[start..taken]);
                let bound = spent.saturating_add(forced).saturating_add(advice.lower_bound);
                *lower_bound = bound.max(*lower_bound);
            }
            !G::HAS_CUTOFF || Cutoff::from(*lower_bound) < goal.cutoff()
        });
        if let [root] = &mut self.frames[..] {
            root.lower_bound = *lower_bound;
        }
        verdict
    }

    /// Backs out of the node and ends the slice. The same branch is followed again after the pause.
    #[cold]
    fn defer(&mut self, goal: &mut impl Goal) {
        goal.leave(&mut self.residue, self.frames.len(), false);
        self.residue.pop();
        self.frames.last_mut().expect("the node has a parent").next -= 1;
        self.nodes -= 1;
        self.slice_end = 0;
    }

    #[inline(always)]
    fn frame(
        &self,
        fork: Fork,
        span: Range<usize>,
        layer: u32,
        spent: u64,
        lower_bound: u64,
    ) -> Frame {
        let branches = match fork {
            Fork::Root | Fork::Exclusive => span.len() as u32,
            Fork::Cumulative { branches } => branches,
            Fork::Halves { .. } | Fork::Parts { .. } => 2,
        };
        Frame {
            fork,
            first: span.start as u32,
            len: span.len() as u32,
            branches,
            next: 0,
            end: branches,
            is_whole: true,
            layer,
            mark: self.residue.mark(),
            began: self.residue.effort(),
            spent,
            lower_bound,
        }
    }

    /// Stores the lower bound that the duals give each branch of the frame that is about to be
    /// pushed.
    #[inline(never)]
    fn store_branch_bounds(&mut self, frame: &Frame) {
        let depth = self.frames.len();
        self.branch_bounds.resize_with(self.branch_bounds.len().max(depth + 1), Vec::new);
        let branch_bounds = &mut self.branch_bounds[depth];
        branch_bounds.clear();
        if let Fork::Exclusive | Fork::Cumulative { .. } = frame.fork {
            // A branch takes its own candidate and lacks all the earlier ones.
            let mut without = 0;
            for candidate in &self.lists.candidates[frame.span()] {
                let Some((with, lacking)) = self.filters.lower_bounds_of(candidate.option) else {
                    return;
                };
                branch_bounds.push(with.max(without));
                without = lacking.max(without);
            }
            branch_bounds.push(without);
        }
    }

    #[inline(always)]
    fn pop_frame(&mut self) {
        let frame = self.frames.pop().expect("there is a frame to pop");
        match frame.fork {
            Fork::Root => return self.branch_bounds.clear(),
            Fork::Parts { .. } => self.lists.items.truncate(frame.first as usize),
            _ => self.lists.candidates.truncate(frame.first as usize),
        }
        self.residue.pop();
    }
}
