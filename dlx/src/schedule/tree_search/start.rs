//! Where every tree search of a run starts.

use super::searcher::Searcher;
use crate::path::Path;
use crate::question::{Cheapest, Question};
use crate::schedule::method::{SearchFactory, TreeSearch};
use crate::schedule::settings::Settings;
use crate::snapshot::{Backlog, Lineage, Piece};

/// The question, and all the work that it had at first.
pub(in crate::schedule) struct Start<Q: Question> {
    pub question: Q,
    pub backlog: Backlog<Q::Value>,
    pub lineage: Lineage,
    /// After a resume, the subproblem of which the backlog is the unfinished part.
    pub whole: Option<Path>,
}

impl<Q: Question> SearchFactory for Start<Q> {
    fn search(&self, method: &'static str, settings: Settings) -> Box<dyn TreeSearch> {
        let is_foreign = self.lineage.method.as_ref().is_some_and(|owner| owner != method);
        let whole = self.whole.as_ref().filter(|_| is_foreign && !settings.resumes_any_pieces);
        let (backlog, lineage) = match whole {
            Some(whole) => (Backlog::of(vec![whole.clone().into()]), Lineage::default()),
            None => (self.backlog.clone(), self.lineage.clone()),
        };
        let lineage = Lineage { method: Some(method.into()), ..lineage };
        Box::new(Searcher::new(self.question.clone(), backlog, lineage, settings))
    }

    fn scout(&self, method: &'static str, settings: Settings) -> Option<Box<dyn TreeSearch>> {
        if self.question.ranker().is_some() {
            return Some(self.search(method, settings));
        }
        let pieces = self.backlog.pending.iter();
        let pieces =
            pieces.map(|it| Piece { share: it.share, ..it.subproblem.path.clone().into() });
        let lineage = Lineage { reductions: self.lineage.reductions, ..Lineage::default() };
        let question = Cheapest::any(&settings.plan);
        let scout = Searcher::new(question, Backlog::of(pieces.collect()), lineage, settings);
        self.backlog.products.is_empty().then(|| Box::new(scout) as _)
    }

    fn root(&self, number: usize) -> Option<&Path> {
        if self.whole.is_some() {
            return self.whole.as_ref();
        }
        let piece = self.backlog.pending.get(number.checked_rem(self.backlog.pending.len())?)?;
        piece.multiplier.is_none().then_some(&piece.subproblem.path)
    }
}
