//! An unfinished answer: the value that is known, and the subproblems that are still to search.

use crate::path::{Change, Path};
use crate::problem::OptionId;
use crate::question::Question;
use crate::search::Subproblem;
use std::sync::Arc;

/// A subproblem, and how its value enters the answer.
#[derive(Clone)]
pub(crate) struct Piece<V> {
    pub subproblem: Subproblem,
    /// The value of the parts that the subproblem leaves out, if there are any.
    pub multiplier: Option<Arc<V>>,
    /// Its estimated share of the whole search tree.
    pub share: f64,
    /// No solution that is still wanted costs less than this, including the other parts.
    pub lower_bound: u64,
}

impl<V> From<Path> for Piece<V> {
    fn from(path: Path) -> Self {
        Self { subproblem: path.into(), multiplier: None, share: 1.0, lower_bound: 0 }
    }
}

impl<V: Clone> Piece<V> {
    /// What a value of the subproblem adds to the answer.
    pub fn scale(&self, question: &impl Question<Value = V>, value: V) -> V {
        match &self.multiplier {
            Some(multiplier) if !question.is_zero(&value) => question.multiply(multiplier, &value),
            _ => value,
        }
    }

    /// Partitions the piece around a solution. Piece `k` takes the solution's first `k` options and
    /// rules out the next, and the last piece takes them all. A search that starts from the last
    /// finds that solution at once, and then those that are nearest to it.
    fn around(&self, solution: &[OptionId]) -> Vec<Self> {
        let mut path = self.subproblem.path.clone();
        let known: hashbrown::HashSet<_> =
            self.subproblem.path.changes().flat_map(|it| &it.taken).collect();
        let mut pieces = Vec::new();
        let mut share = self.share;
        for &option in solution.iter().filter(|option| !known.contains(option)) {
            share /= 2.0;
            let subproblem = path.then(Change::ruling_out(vec![option])).into();
            pieces.push(Self { subproblem, share, ..self.clone() });
            path = path.then(Change::taking(vec![option]));
        }
        pieces.push(Self { subproblem: path.into(), share, ..self.clone() });
        pieces
    }

    /// The least that the other parts cost.
    pub fn offset(&self, question: &impl Question<Value = V>) -> u64 {
        self.multiplier.as_ref().map_or(0, |multiplier| question.least_cost(multiplier))
    }

    pub fn multiply_by(&mut self, question: &impl Question<Value = V>, factor: V) {
        self.multiplier = Some(Arc::new(self.scale(question, factor)));
    }
}

/// The answer is `total`, plus the values of `pending` and of `products`.
#[derive(Clone)]
pub(crate) struct Backlog<V> {
    pub total: V,
    /// No two of them share a solution. The last is searched first.
    pub pending: Vec<Piece<V>>,
    pub products: Vec<Product<V>>,
}

/// A split whose first part is unfinished. Once known, the value of `factor` multiplies that of
/// `rest`.
#[derive(Clone)]
pub(crate) struct Product<V> {
    pub factor: Backlog<V>,
    pub rest: Piece<V>,
}

impl<V: Clone + Default> Backlog<V> {
    pub fn of(pending: Vec<Piece<V>>) -> Self {
        Self { total: V::default(), pending, products: Vec::new() }
    }

    /// Makes the search begin with this solution, which must belong to a pending piece.
    pub fn put_first(&mut self, solution: &[OptionId]) {
        let has = solution.iter().copied().collect();
        // Pieces differ in their last changes, and `allows` checks those first, so misses are
        // quick.
        let holds = |piece: &Piece<V>| piece.subproblem.path.allows(&has);
        let place = self.pending.iter().position(holds).expect("it is a solution of some piece");
        let piece = self.pending.remove(place);
        self.pending.extend(piece.around(solution));
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty() && self.products.is_empty()
    }

    pub fn absorb(
        &mut self,
        question: &impl Question<Value = V>,
        others: impl IntoIterator<Item = Self>,
    ) {
        for other in others {
            question.merge(&mut self.total, other.total);
            self.pending.extend(other.pending);
            self.products.extend(other.products);
        }
    }

    pub fn share(&self) -> f64 {
        let pending = self.pending.iter().map(|piece| piece.share);
        pending.chain(self.products.iter().map(|it| it.factor.share() + it.rest.share)).sum()
    }

    /// The least lower bound of its pieces, if it has any.
    pub fn lower_bound(&self) -> Option<u64> {
        self.pending
            .iter()
            .chain(self.products.iter().map(|it| &it.rest))
            .map(|it| it.lower_bound)
            .min()
    }

    /// The backlog to work on now: the innermost factor that is unfinished.
    pub fn innermost(&mut self) -> &mut Self {
        if self.products.is_empty() {
            return self;
        }
        self.products.last_mut().expect("there is a product").factor.innermost()
    }

    /// Moves the innermost factor, which must be done, into its multiplier.
    pub fn fold_innermost(&mut self, question: &impl Question<Value = V>) {
        let Some(Product { mut factor, mut rest }) = self.products.pop() else { return };
        if !factor.products.is_empty() {
            factor.fold_innermost(question);
            self.products.push(Product { factor, rest });
        } else if !question.is_zero(&factor.total) {
            // The options taken before the split are in the solutions of both parts. Keep one copy.
            let shared: Vec<_> =
                rest.subproblem.path.changes().flat_map(|it| &it.taken).copied().collect();
            question.strip(&mut factor.total, &shared);
            rest.multiply_by(question, factor.total);
            self.pending.push(rest);
        }
    }

    /// Calls `change` on the total and the multipliers, here and in every factor.
    pub fn for_each_value(&mut self, change: &impl Fn(&mut V)) {
        change(&mut self.total);
        self.products.iter_mut().for_each(|product| product.factor.for_each_value(change));
        let pieces = self.pending.iter_mut().chain(self.products.iter_mut().map(|it| &mut it.rest));
        pieces.flat_map(|piece| &mut piece.multiplier).for_each(|it| change(Arc::make_mut(it)));
    }
}

/// Where a saved backlog comes from, so that a resumed run neither loses nor repeats its work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineage {
    /// The method whose search it was, if that is known.
    pub method: Option<String>,
    /// The effort that has been spent on it, over all runs.
    pub effort: u64,
    /// How many reductions by symmetry or parity it has been offered.
    pub reductions: u32,
}

impl Lineage {
    /// The lineage of a backlog that may have had any amount of work, and so is never restarted.
    #[cfg(feature = "serde")]
    pub const UNKNOWN: Self = Self { method: None, effort: u64::MAX / 4, reductions: u32::MAX };
}
