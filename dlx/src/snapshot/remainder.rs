//! What a paused search has found and has yet to do.

use super::backlog::{Backlog, Piece, Product};
use crate::branching::Fork;
use crate::path::{Change, Path};
use crate::question::{Account, Evaluator, Question};
use crate::search::{Frame, Search, Subproblem};
use std::iter::Peekable;

/// The piece that a search is in the middle of, and the values on its stack.
pub(crate) struct Paused<'p, Q: Question> {
    pub piece: &'p Piece<Q::Value>,
    pub evaluator: &'p Evaluator<Q>,
}

impl<Q: Question> Paused<'_, Q> {
    /// Everything that is known or left to do in the piece. The search itself can go on.
    pub fn remainder(&self, search: &Search<'_>) -> Backlog<Q::Value> {
        let paths = search.paths(search.frames().len());
        self.remainder_from(
            search,
            &paths,
            0,
            self.piece.clone(),
            &mut self.evaluator.accounts().peekable(),
        )
    }

    /// `scope` has the multiplier, share and lower bound of the node at depth `from`.
    fn remainder_from<'v>(
        &self,
        search: &Search<'_>,
        paths: &[Path],
        from: usize,
        mut scope: Piece<Q::Value>,
        accounts: &mut Peekable<impl Iterator<Item = &'v Account<Q::Value>>>,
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
            while let Some(account) = accounts.next_if(|account| account.depth == depth) {
                match account.first_part() {
                    None => {}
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
                            let inner = Piece { share: scope.share, ..part(other).into() };
                            let mut factor = match frame.next {
                                0 => Backlog::of(vec![inner]),
                                _ => self.remainder_from(search, paths, depth + 1, inner, accounts),
                            };
                            let taken = search.residue.taken();
                            let mut found = Q::Value::default();
                            question.add(&mut found, &taken[..account.taken], account.sum.clone());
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
                passed.push(account);
            }
            if frame.has_branches_left() {
                let branches = search.branches_from(depth, frame.next, &paths[depth]);
                backlog.pending.push(self.piece_of(
                    branches,
                    &scope,
                    frame.end - frame.next,
                    frame.branches,
                ));
            }
            scope.share /= f64::from(frame.branches);
        }
        let known = self.evaluator.sum_up(passed.into_iter(), search.residue.taken(), Clone::clone);
        question.merge(&mut backlog.total, outer.scale(question, known));
        backlog
    }

    fn raise_lower_bound(&self, scope: &mut Piece<Q::Value>, lower_bound: u64) {
        scope.lower_bound = lower_bound
            .saturating_add(scope.offset(&self.evaluator.question))
            .max(scope.lower_bound);
    }

    /// The piece of `count` of a node's `ways`.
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

    /// The frames whose ways another search could take.
    pub fn spare_frames<'s>(search: &'s Search<'_>) -> impl Iterator<Item = &'s Frame> {
        // The deepest frame keeps its ways, or this search would be left with nothing.
        let above = &search.frames()[..search.frames().len().saturating_sub(1)];
        above.iter().take_while(|frame| !frame.is_in_first_part())
    }

    /// Gives away the untried ways of the first `count` spare frames, or with `keeps_half` about
    /// half of them. There is a piece for each frame that had any, the shallowest first.
    pub fn give_away(
        &self,
        search: &mut Search<'_>,
        count: usize,
        keeps_half: bool,
    ) -> Vec<Piece<Q::Value>> {
        let mut scope = self.piece.clone();
        let mut pieces = Vec::new();
        let mut firsts = self.evaluator.accounts().filter_map(|account| account.first_part()?);
        for depth in 0..count {
            let Frame { fork, next, end, branches, lower_bound, .. } = search.frames()[depth];
            self.raise_lower_bound(&mut scope, lower_bound);
            if next < end {
                // Only exclusive ways can be kept apart so.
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
