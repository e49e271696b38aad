//! Reading a paused search's stack as paths and subproblems, which any other search can take up.
//!
//! These are the *guiding paths* of parallel SAT solvers (Zhang, Bonacina and Hsiang, 1996). Ours
//! name options and not branch numbers, so they do not depend on the rule of branching.

use super::Search;
use super::frame::Frame;
use super::subproblem::Subproblem;
use crate::branching::Fork;
use crate::kernel::Candidate;
use crate::path::{Change, Path};
use crate::problem::{ItemId, OptionId};

fn options(candidates: &[Candidate]) -> Vec<OptionId> {
    candidates.iter().map(|candidate| candidate.option).collect()
}

impl Search<'_> {
    pub fn is_busy(&self) -> bool {
        !self.frames.is_empty()
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The estimated shares of the subproblem's tree that are done, and that this search has yet to
    /// do. It assumes that the branches of a node are of equal size.
    pub fn shares(&self) -> (f64, f64) {
        let mut branch_share = 1.0;
        let mut done = 0.0;
        let mut left = 0.0;
        for (depth, frame) in self.frames.iter().enumerate() {
            branch_share /= f64::from(frame.branches);
            let is_in_branch = depth + 1 < self.frames.len();
            done += branch_share * f64::from(frame.next - u32::from(is_in_branch));
            left += branch_share * f64::from(frame.end - frame.next);
        }
        (done, left)
    }

    /// The items of a frame's two parts. Both are empty unless the frame is a split.
    pub fn parts(&self, frame: &Frame) -> (&[ItemId], &[ItemId]) {
        let Fork::Parts { split } = frame.fork else { return (&[], &[]) };
        self.lists.items[frame.span()].split_at(split as usize)
    }

    /// The paths to the nodes of the first `count` frames.
    pub fn paths(&self, count: usize) -> Vec<Path> {
        let known =
            self.paths.iter().zip(&self.frames).take_while(|(it, frame)| it.0 == frame.began);
        let mut paths: Vec<_> = known.take(count).map(|(known, _)| known.1.clone()).collect();
        while paths.len() < count {
            paths.push(self.path_below(paths.last(), paths.len()));
        }
        paths
    }

    /// The path to the node of the frame at `depth`, given that of the frame above if there is one.
    fn path_below(&self, above: Option<&Path>, depth: usize) -> Path {
        above.map_or_else(|| self.loaded.path.clone(), |above| above.then(self.change_to(depth)))
    }

    /// The path to the subproblem's first node, once that has branched.
    pub fn first_node(&self) -> Option<Path> {
        (self.frames.len() > 1).then(|| self.paths(2).pop())?
    }

    /// The path to the highest node on the stack whose subtree should take at most this effort.
    pub fn subtree_of(&self, effort: u64) -> Option<Path> {
        let is_small = |frame: &Frame| {
            let expected = self.forecast.at(frame.layer as usize);
            self.residue.effort() - frame.began <= effort
                && (expected <= effort as f32 || expected.is_infinite())
        };
        self.paths(self.frames.iter().skip(1).position(is_small)? + 2).pop()
    }

    /// The change that leads from the parent's node to the node of the frame at `depth`.
    fn change_to(&self, depth: usize) -> Change {
        let above = &self.frames[depth - 1];
        let to = self.frames[depth].mark;
        let branch = above.next as usize - 1;
        let mut change = match above.fork {
            Fork::Root | Fork::Exclusive => Change::default(),
            Fork::Cumulative { .. } => {
                Change::ruling_out(options(&self.lists.candidates[above.span()][..branch]))
            }
            Fork::Halves { split } => {
                let (first, second) = self.lists.candidates[above.span()].split_at(split as usize);
                Change::ruling_out(options(if branch == 0 { second } else { first }))
            }
            Fork::Parts { .. } => {
                let (first, second) = self.parts(above);
                Change::settling(if branch == 0 { second } else { first }.to_vec())
            }
        };
        // A split further down may depend on what the filters ruled out, so the change includes
        // that.
        let filtered = above.mark.filtered as usize..to.filtered as usize;
        change.ruled_out.extend(&self.residue.filtered()[filtered]);
        change.taken.extend(&self.residue.taken()[above.mark.taken as usize..to.taken as usize]);
        change
    }

    /// A lower bound for the branches from `from` on of the frame at `depth`.
    pub fn lower_bound_from(&self, depth: usize, from: u32) -> u64 {
        let frame = &self.frames[depth];
        let bounds =
            self.branch_bounds.get(depth).and_then(|it| it.get(from as usize..frame.end as usize));
        let least = bounds.and_then(|bounds| bounds.iter().min());
        least.map_or(frame.lower_bound, |&least| least.max(frame.lower_bound))
    }

    /// The subproblem of a frame's branches from `from` on, given the path to its node. The frame
    /// must not be a split.
    pub fn branches_from(&self, depth: usize, from: u32, node: &Path) -> Subproblem {
        let frame = &self.frames[depth];
        let candidates = &self.lists.candidates[frame.span()];
        let from_at = from as usize;
        let end = frame.end as usize;
        // If later branches were given away, only a deferred one can be left.
        let is_alone = frame.end < frame.branches;
        let change = match frame.fork {
            Fork::Exclusive => {
                Change::ruling_out(options(&[&candidates[..from_at], &candidates[end..]].concat()))
            }
            Fork::Halves { split } if is_alone => {
                Change::ruling_out(options(&candidates[split as usize..]))
            }
            Fork::Halves { split } => {
                Change::ruling_out(options(&candidates[..(from * split) as usize]))
            }
            _ => Change {
                taken: if is_alone { options(&candidates[from_at..end]) } else { Vec::new() },
                ..Change::ruling_out(options(&candidates[..from_at]))
            },
        };
        Subproblem {
            path: node.then(change),
            lower_bound: self.lower_bound_from(depth, from),
            warm_start: self.filters.relaxation.start_below(depth).cloned(),
        }
    }

    /// Gives away a frame's branches from `from` on. Unless the fork is exclusive, that must be all
    /// its untried branches.
    pub fn give_away(&mut self, depth: usize, from: u32) -> Subproblem {
        // Reuse the cached paths that are still on the stack, so that a gift costs only its new
        // steps.
        let is_stale = |(place, (began, _)): (usize, &(u64, Path))| {
            self.frames.get(place).is_none_or(|frame| frame.began != *began)
        };
        let stale = self.paths.iter().enumerate().rev().take_while(|&it| is_stale(it)).count();
        self.paths.truncate(self.paths.len() - stale);
        for place in self.paths.len()..=depth {
            let path = self.path_below(self.paths.last().map(|above| &above.1), place);
            self.paths.push((self.frames[place].began, path));
        }
        let gift = self.branches_from(depth, from, &self.paths[depth].1);
        self.frames[depth].end = from;
        // No ancestor is whole any more. Stop at one that is marked already, since all above it are
        // too.
        let whole = self.frames[..=depth].iter_mut().rev().take_while(|frame| frame.is_whole);
        whole.for_each(|frame| frame.is_whole = false);
        gift
    }

    /// Makes the deepest frame, which has just been pushed, follow just one of its branches.
    pub fn follow_only(&mut self, branch: u32) {
        let frame = self.frames.last_mut().expect("the search is busy");
        if let Fork::Cumulative { .. } = frame.fork {
            // Following a branch rules out only the previous candidate, so rule out the earlier
            // ones here.
            for candidate in
                &self.lists.candidates[frame.span()][..branch.saturating_sub(1) as usize]
            {
                self.residue.rule_out(candidate.handle);
            }
        }
        frame.next = branch;
        frame.end = branch + 1;
        frame.is_whole = false;
    }
}
