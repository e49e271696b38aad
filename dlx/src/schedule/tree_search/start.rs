//! Where every tree search of a run starts.

use super::{Course, Searching, TreeSearch};
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::findings::Mirrors;
use crate::schedule::methods;
use crate::snapshot::{Backlog, Lineage, Piece};

/// The question, and all the work that it had at first.
pub(in crate::schedule) struct Start<Q: Question> {
    pub question: Q,
    pub backlog: Backlog<Q::Value>,
    pub lineage: Lineage,
    /// The subproblem that a resumed backlog is what is left of.
    pub whole: Option<Path>,
}

/// A [`Start`], whatever its question.
pub(in crate::schedule) trait Origin: Sync {
    /// A search for the question itself.
    fn search(&self, method: &'static str, course: Course) -> Box<dyn TreeSearch>;

    /// A search for any solution. For a count or a listing it is a *scout*, which ends the run if it
    /// finds that there is none.
    fn scout(&self, method: &'static str, course: Course) -> Option<Box<dyn TreeSearch>>;

    /// The resumed subproblem, or else one of the first pieces whose solutions are whole ones, if there is any.
    fn piece(&self, number: usize) -> Option<&Path>;
}

impl<Q: Question> Origin for Start<Q> {
    fn search(&self, method: &'static str, course: Course) -> Box<dyn TreeSearch> {
        // Pieces of another method's search would spoil this one's order, so it begins on the
        // whole. The first method suits any pieces, and so the saved work always goes on.
        let is_foreign = self.lineage.method.as_ref().is_some_and(|owner| owner != method);
        let whole = self.whole.as_ref().filter(|_| is_foreign && method != methods::FIRST.name);
        let (backlog, lineage) = match whole {
            Some(whole) => (Backlog::of(vec![whole.clone().into()]), Lineage::default()),
            None => (self.backlog.clone(), self.lineage.clone()),
        };
        let lineage = Lineage { method: Some(method.into()), ..lineage };
        Box::new(Searching::new(self.question.clone(), backlog, lineage, course))
    }

    fn scout(&self, method: &'static str, course: Course) -> Option<Box<dyn TreeSearch>> {
        if self.question.ranker().is_some() {
            return Some(self.search(method, course));
        }
        let pieces = self.backlog.pending.iter();
        let pieces =
            pieces.map(|it| Piece { share: it.share, ..it.subproblem.path.clone().into() });
        let lineage = Lineage { reductions: self.lineage.reductions, ..Lineage::default() };
        let question = Cheapest::any(&course.plan);
        let scout = Searching::new(question, Backlog::of(pieces.collect()), lineage, course);
        self.backlog.products.is_empty().then(|| Box::new(scout) as _)
    }

    fn piece(&self, number: usize) -> Option<&Path> {
        if self.whole.is_some() {
            return self.whole.as_ref();
        }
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
