//! Where every tree search of a run starts.

use super::{Course, Searching, TreeSearch};
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::findings::Mirrors;
use crate::snapshot::{Backlog, Piece};

/// The question, and all the work that it had at first.
pub(in crate::schedule) struct Start<Q: Question> {
    pub question: Q,
    pub backlog: Backlog<Q::Value>,
}

/// A [`Start`], whatever its question.
pub(in crate::schedule) trait Origin: Sync {
    /// A search for the question itself.
    fn search(&self, course: Course) -> Box<dyn TreeSearch>;

    /// A search for any solution. For a count or a listing it is a *scout*, which ends the run if it
    /// finds that there is none.
    fn scout(&self, course: Course) -> Option<Box<dyn TreeSearch>>;

    /// One of the first pieces whose solutions are whole ones, if there is any.
    fn piece(&self, number: usize) -> Option<&Path>;
}

impl<Q: Question> Origin for Start<Q> {
    fn search(&self, course: Course) -> Box<dyn TreeSearch> {
        Box::new(Searching::new(self.question.clone(), self.backlog.clone(), course))
    }

    fn scout(&self, course: Course) -> Option<Box<dyn TreeSearch>> {
        if self.question.ranker().is_some() {
            return Some(self.search(course));
        }
        let pieces = self.backlog.pending.iter();
        let pieces =
            pieces.map(|it| Piece { share: it.share, ..it.subproblem.path.clone().into() });
        let scout =
            Searching::new(Cheapest::any(&course.plan), Backlog::of(pieces.collect()), course);
        self.backlog.products.is_empty().then(|| Box::new(scout) as _)
    }

    fn piece(&self, number: usize) -> Option<&Path> {
        let piece = self.backlog.pending.get(number.checked_rem(self.backlog.pending.len())?)?;
        piece.multiplier.is_none().then_some(&piece.subproblem.path)
    }
}

/// The work that is left when mirror images are counted, and not searched.
pub(super) fn mirrored<Q: Question>(question: &Q, mirrors: &Mirrors) -> Backlog<Q::Value> {
    let pieces = mirrors.images.iter().map(|image| {
        let mut piece = Piece { share: image.share, ..image.path.clone().into() };
        for &copies in image.copies.iter().filter(|_| !question.wants().just_one) {
            let mut multiplier = Q::Value::default();
            (0..copies).for_each(|_| question.add(&mut multiplier, &[], question.one()));
            piece.multiply_by(question, multiplier);
        }
        piece
    });
    Backlog::of(pieces.collect())
}
