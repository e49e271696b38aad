//! Turning the ways that a search has yet to follow into subproblems.

use super::{Backlog, Fork, Frame, Goal, Product, Search, Subproblem};

impl Frame {
    fn is_in_first_part(&self) -> bool {
        matches!(self.fork, Fork::Parts { .. }) && self.next < 2
    }
}

impl Search<'_> {
    /// The estimated share of the whole search that this one has yet to do.
    pub fn share_left(&self) -> f64 {
        let mut way = self.subproblem.share;
        let left = self.frames.iter().map(|frame| {
            way /= f64::from(frame.ways);
            way * f64::from(frame.end - frame.next)
        });
        left.sum()
    }

    /// Everything that is counted or left to do in the subproblem. The search itself can go on.
    pub fn remainder(&self, goal: &impl Goal) -> Backlog {
        if !self.is_busy() {
            return Backlog::default();
        }
        self.remainder_from(0, self.subproblem.clone(), goal)
    }

    /// `path` is the subproblem of the node at depth `from`, but for the options taken.
    fn remainder_from(&self, from: usize, mut path: Subproblem, goal: &impl Goal) -> Backlog {
        let mut backlog = Backlog::default();
        let frames = self.frames.len();
        for (depth, frame) in self.frames.iter().enumerate().skip(from) {
            backlog.total += &path.multiplier * goal.counted_before(depth, frames);
            if frame.is_in_first_part() {
                backlog.products.push(self.product(depth, path, goal));
                return backlog;
            }
            if frame.next < frame.end {
                backlog.pending.push(self.ways_from(frame.next, frame, &path));
            }
            self.enter(depth, &mut path, goal);
        }
        backlog.total += path.multiplier * goal.counted_before(frames, frames);
        backlog
    }

    fn product(&self, depth: usize, path: Subproblem, goal: &impl Goal) -> Product {
        let frame = &self.frames[depth];
        let (first, second) = self.parts(frame);
        let mut rest = Subproblem { share: path.share / 2.0, ..self.node(frame, &path) };
        let mut part = Subproblem { multiplier: 1u8.into(), ..rest.clone() };
        rest.settled.extend(first);
        part.settled.extend(second);
        let factor = match frame.next {
            0 => Backlog::of(vec![part]),
            _ => self.remainder_from(depth + 1, part, goal),
        };
        Product { factor, rest }
    }

    /// Gives another thread ways of the shallowest frame that can spare any.
    #[cfg(feature = "parallel")]
    pub fn donate(&mut self, goal: &mut impl Goal) -> Option<Subproblem> {
        let depth = self.shallowest_to_spare()?;
        let Frame { fork, next, end, .. } = self.frames[depth];
        // Keeping half saves asking for them back. Only exclusive ways can be kept apart so.
        let kept = if fork == Fork::Exclusive { (end - next) / 2 } else { 0 };
        Some(self.give_away(depth, next + kept, goal))
    }

    /// Gives up all the ways of that frame, if it was begun at least the effort `age` ago.
    pub fn put_off(&mut self, goal: &mut impl Goal, age: u64) -> Option<Subproblem> {
        let depth = self.shallowest_to_spare()?;
        let Frame { next, effort_before, .. } = self.frames[depth];
        (self.residue.journal.effort - effort_before >= age)
            .then(|| self.give_away(depth, next, goal))
    }

    fn shallowest_to_spare(&self) -> Option<usize> {
        // The deepest frame keeps its ways, or this search would be left with nothing.
        let above = &self.frames[..self.frames.len().saturating_sub(1)];
        (above.iter().take_while(|frame| !frame.is_in_first_part()))
            .position(|frame| frame.next < frame.end)
    }

    fn give_away(&mut self, depth: usize, from: u32, goal: &mut impl Goal) -> Subproblem {
        let mut path = self.subproblem.clone();
        (0..depth).for_each(|depth| self.enter(depth, &mut path, goal));
        let frame = &self.frames[depth];
        let mut gift = self.ways_from(from, frame, &path);
        let first_option = (frame.ways <= frame.len).then_some(from);
        gift.least_cost = gift.least_cost.max(goal.least_cost(depth, first_option));
        self.frames[depth].end = from;
        goal.shared(depth);
        gift
    }

    /// Whether the count of a part is being made here, which the rest has to wait for.
    #[cfg(feature = "parallel")]
    pub fn is_in_first_part(&self) -> bool {
        self.frames.iter().any(Frame::is_in_first_part)
    }

    fn parts(&self, frame: &Frame) -> (&[super::ItemId], &[super::ItemId]) {
        let Fork::Parts { split } = frame.fork else { return (&[], &[]) };
        self.part_items[frame.span()].split_at(split as usize)
    }

    fn node(&self, frame: &Frame, path: &Subproblem) -> Subproblem {
        let taken = self.residue.journal.taken[..frame.taken as usize].to_vec();
        Subproblem { taken, ..path.clone() }
    }

    /// The ways `from..frame.end`.
    fn ways_from(&self, from: u32, frame: &Frame, path: &Subproblem) -> Subproblem {
        let mut left = self.node(frame, path);
        self.rule_out_first(frame, from, &mut left);
        if frame.fork == Fork::Exclusive {
            let given = &self.candidates[frame.span()][frame.end as usize..];
            left.ruled_out.extend(given.iter().map(|candidate| candidate.option));
        }
        left.share *= f64::from(frame.end - from) / f64::from(frame.ways);
        left
    }

    /// Narrows `path` to the way that the frame at `depth` is following.
    fn enter(&self, depth: usize, path: &mut Subproblem, goal: &impl Goal) {
        let frame = &self.frames[depth];
        path.share /= f64::from(frame.ways);
        match frame.fork {
            Fork::Root | Fork::Exclusive => {}
            Fork::Cumulative => self.rule_out_first(frame, frame.next.saturating_sub(1), path),
            Fork::Parts { .. } => {
                path.settled.extend(self.parts(frame).0);
                path.multiplier *= goal.first_part(depth);
            }
        }
    }

    fn rule_out_first(&self, frame: &Frame, count: u32, subproblem: &mut Subproblem) {
        let tried = &self.candidates[frame.span()][..count as usize];
        subproblem.ruled_out.extend(tried.iter().map(|candidate| candidate.option));
    }
}
