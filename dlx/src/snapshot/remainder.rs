//! Reading a paused search: what it has found, what it has yet to do, and what it can give away.

use super::backlog::{Backlog, Piece, Product};
use crate::branching::Fork;
use crate::path::{Change, Path};
use crate::question::{Evaluator, Question, Subtotal};
use crate::search::{Frame, Search, Subproblem};
use std::iter::Peekable;

/// The piece that a search is in the middle of, and the values on its stack.
pub(crate) struct Paused<'p, Q: Question> {
    pub piece: &'p Piece<Q::Value>,
    pub evaluator: &'p Evaluator<Q>,
}

impl<Q: Question> Paused<'_, Q> {
    /// Everything that is known or left to do in the piece. The search is not changed, and can go
    /// on.
    pub fn remainder(&self, search: &Search<'_>) -> Backlog<Q::Value> {
        let paths = search.paths(search.frames().len());
        let mut subtotals = self.evaluator.subtotals().peekable();
        self.remainder_from(search, &paths, 0, self.piece.clone(), &mut subtotals)
    }

    /// The backlog of the frames from depth `from` on. `scope` holds the multiplier, share and
    /// lower bound of the node at that depth. It recurses into each unfinished first part.
    fn remainder_from<'v>(
        &self,
        search: &Search<'_>,
        paths: &[Path],
        from: usize,
        mut scope: Piece<Q::Value>,
        subtotals: &mut Peekable<impl Iterator<Item = &'v Subtotal<Q::Value>>>,
    ) -> Backlog<Q::Value>
    where
        Q::Value: 'v,
    {
        let question = &self.evaluator.question;
        let mut backlog = Backlog::of(Vec::new());
        let outer = scope.clone();
        let mut passed = Vec::new();
        'frames: for (depth, frame) in search.frames().iter().enumerate().skip(from) {
            self.raise_lower_bound(&mut scope, frame.lower_bound);
            while let Some(subtotal) = subtotals.next_if(|subtotal| subtotal.depth == depth) {
                match subtotal.first_part() {
                    None => {}
                    // The search is in the second part, so the first is a known multiplier.
                    Some(Some(first)) if frame.next == 2 => {
                        scope.multiply_by(question, first.clone())
                    }
                    Some(first) => {
                        let (one, other) = search.parts(frame);
                        scope.share /= 2.0;
                        let part =
                            |settled: &[_]| paths[depth].then(Change::settling(settled.to_vec()));
                        let mut rest = Piece { subproblem: part(one).into(), ..scope.clone() };
                        let Some(first) = first else {
                            // The first part is unfinished, so it becomes a factor.
                            let inner = Piece { share: scope.share, ..part(other).into() };
                            let mut factor = match frame.next {
                                0 => Backlog::of(vec![inner]),
                                _ => {
                                    self.remainder_from(search, paths, depth + 1, inner, subtotals)
                                }
                            };
                            let taken = search.residue.taken();
                            let mut found = Q::Value::default();
                            question.add(
                                &mut found,
                                &taken[..subtotal.taken],
                                subtotal.sum.clone(),
                            );
                            question.merge(&mut factor.total, found);
                            backlog.products.push(Product { factor, rest });
                            break 'frames;
                        };
                        // The second part's first node was deferred, so nothing of it is done.
                        rest.multiply_by(question, first.clone());
                        backlog.pending.push(rest);
                        break 'frames;
                    }
                }
                passed.push(subtotal);
            }
            if frame.has_branches_left() {
                let subproblem = search.branches_from(depth, frame.next, &paths[depth]);
                let count = frame.end - frame.next;
                backlog.pending.push(self.piece_of(subproblem, &scope, count, frame.branches));
            }
            scope.share /= f64::from(frame.branches);
        }
        let known = self.evaluator.sum_up(passed.into_iter(), search.residue.taken(), Clone::clone);
        question.merge(&mut backlog.total, outer.scale(question, known));
        backlog
    }

    fn raise_lower_bound(&self, scope: &mut Piece<Q::Value>, lower_bound: u64) {
        let with_other_parts = lower_bound.saturating_add(scope.offset(&self.evaluator.question));
        scope.lower_bound = with_other_parts.max(scope.lower_bound);
    }

    /// The piece for a subproblem that is `count` of a node's `branches`.
    fn piece_of(
        &self,
        subproblem: Subproblem,
        scope: &Piece<Q::Value>,
        count: u32,
        branches: u32,
    ) -> Piece<Q::Value> {
        let lower_bound = subproblem.lower_bound;
        let share = scope.share * f64::from(count) / f64::from(branches);
        let mut piece = Piece { subproblem, share, ..scope.clone() };
        self.raise_lower_bound(&mut piece, lower_bound);
        piece
    }

    /// The frames whose branches another search could take. They end at an unfinished first part,
    /// whose value must come back to this search.
    pub fn spare_frames<'s>(search: &'s Search<'_>) -> impl Iterator<Item = &'s Frame> {
        // The deepest frame keeps its branches, or this search would be left with nothing.
        let above = &search.frames()[..search.frames().len().saturating_sub(1)];
        above.iter().take_while(|frame| !frame.is_in_first_part())
    }

    /// Gives away the untried branches of the first `count` spare frames, or about half of them if
    /// `keeps_half`. Returns a piece for each frame that had any, the shallowest first.
    pub fn give_away(
        &self,
        search: &mut Search<'_>,
        count: usize,
        keeps_half: bool,
    ) -> Vec<Piece<Q::Value>> {
        let mut scope = self.piece.clone();
        let mut pieces = Vec::new();
        let mut firsts = self.evaluator.subtotals().filter_map(|subtotal| subtotal.first_part()?);
        for depth in 0..count {
            let Frame { fork, next, end, branches, lower_bound, .. } = search.frames()[depth];
            self.raise_lower_bound(&mut scope, lower_bound);
            if next < end {
                // Only an exclusive fork can keep some untried branches and give away the rest.
                let kept = if keeps_half && fork == Fork::Exclusive { (end - next) / 2 } else { 0 };
                let gift = search.give_away(depth, next + kept);
                pieces.push(self.piece_of(gift, &scope, end - next - kept, branches));
            }
            scope.share /= f64::from(branches);
            if let Fork::Parts { .. } = fork {
                let first = firsts.next().expect("it is finished");
                scope.multiply_by(&self.evaluator.question, first.clone());
            }
        }
        pieces
    }

    /// The least lower bound of all that the search has yet to do, if there is anything.
    pub fn lower_bound(&self, search: &Search<'_>) -> Option<u64> {
        let mut scope = Piece {
            multiplier: self.piece.multiplier.clone(),
            lower_bound: self.piece.lower_bound,
            ..Path::default().into()
        };
        let mut least = None;
        for (depth, frame) in search.frames().iter().enumerate() {
            self.raise_lower_bound(&mut scope, frame.lower_bound);
            if let Fork::Parts { .. } = frame.fork {
                return least.into_iter().chain([scope.lower_bound]).min();
            }
            if frame.has_branches_left() {
                let own = search
                    .lower_bound_from(depth, frame.next)
                    .saturating_add(scope.offset(&self.evaluator.question));
                least = least.into_iter().chain([own.max(scope.lower_bound)]).min();
            }
        }
        least
    }
}
