//! The [`Question`] trait: the values of one question, and how they combine.

use super::ranking::{Cheapest, Ranking};
use crate::binomial::BinomialSum;
use crate::count::Count;
use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::problem::OptionId;
use crate::search::Wants;
use num_bigint::BigUint;

/// What a scheduler must know of a question: whether a solution may be met twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Each solution is handed on as it is found, so none may be met twice.
    List,
    /// Each solution counts once, but nothing is handed on, so a search can start again.
    Count,
    /// Only some solutions are kept, and meeting one twice does no harm.
    Choose,
}

/// Copying fewer options than this counts as no effort. A count that builds a diagram then makes
/// the same choices as a plain one.
const FREE_COPIES: usize = 256;

/// The effort of copying so many options into a value.
#[inline(always)]
pub(super) fn copying_effort(options: usize) -> u64 {
    if options < FREE_COPIES { 0 } else { options as u64 / 4 }
}

/// Something that is asked of a problem. Values add over branches, and multiply over parts.
pub(crate) trait Question: Clone + Send + Sync + 'static {
    /// The answer for one residue. The default is that of a residue with no solution.
    type Value: Clone + Default + Send + Sync;

    const KIND: Kind;

    /// Whether values hold the options of solutions. The memo must then leave memory for them.
    const KEEPS_SOLUTIONS: bool = matches!(Self::KIND, Kind::Choose);

    fn wants(&self) -> Wants {
        Wants::default()
    }

    /// Whether the values of parts can be multiplied.
    fn multiplies(&self) -> bool;

    /// Whether one solution may stand for its symmetric images, because the value does not depend
    /// on which options they have.
    fn ignores_mirror_images(&self) -> bool {
        Self::KIND == Kind::Count || self.wants().just_one
    }

    /// The question itself, if it ranks solutions.
    fn ranker(&self) -> Option<Cheapest> {
        None
    }

    /// The value as a ranking, if it is one. Methods other than the tree search report rankings.
    fn ranking(_value: &mut Self::Value) -> Option<&mut Ranking> {
        None
    }

    /// The value as a count, if it is one.
    fn count(_value: &mut Self::Value) -> Option<&mut Count> {
        None
    }

    /// The value of a residue that is solved.
    fn one(&self) -> Self::Value;

    fn is_zero(&self, value: &Self::Value) -> bool;

    /// Adds one solution, given in two pieces. Returns the effort.
    fn add_solution(&self, sum: &mut Self::Value, options: [&[OptionId]; 2]) -> u64;

    /// Adds the value of the residue that taking `path` leads to.
    fn add(&self, sum: &mut Self::Value, path: &[OptionId], value: Self::Value);

    fn multiply(&self, one: &Self::Value, other: &Self::Value) -> Self::Value;

    /// Adds a value to a total that other searches add to as well.
    fn merge(&self, total: &mut Self::Value, value: Self::Value) {
        self.add(total, &[], value);
    }

    /// Removes these options from every solution, which undoes the `path` of [`Self::add`].
    fn strip(&self, _value: &mut Self::Value, _options: &[OptionId]) {}

    /// A further solution changes the value only if it costs less than this.
    fn cutoff(&self, _value: &Self::Value) -> Cutoff {
        NO_CUTOFF
    }

    /// The cheapest solution in the value, with its cost, if values hold solutions.
    fn cheapest<'v>(&self, _value: &'v Self::Value) -> Option<(u64, &'v [OptionId])> {
        None
    }

    /// The value with just its cheapest solution, if values hold solutions.
    fn sample_of(&self, value: &Self::Value) -> Self::Value {
        value.clone()
    }

    fn least_cost(&self, value: &Self::Value) -> u64 {
        self.cheapest(value).map_or(0, |(cost, _)| cost)
    }

    /// How many solutions to report as found.
    fn progress(&self, _value: &Self::Value) -> BigUint {
        BigUint::ZERO
    }

    /// About the memory that the value takes, if that can be much.
    fn bytes(&self, _value: &Self::Value) -> usize {
        0
    }

    /// Fails if what the question itself stores has outgrown its memory.
    fn check_memory(&self) -> Result<(), SearchError> {
        Ok(())
    }

    /// The value of an open residue that is simple enough to need no search. If that takes more
    /// than a slice of effort, the question leaves its work in `paused`, and is asked again.
    fn shortcut(
        &self,
        _residue: &mut Residue<'_>,
        _paused: &mut Option<BinomialSum>,
    ) -> Option<Self::Value> {
        None
    }

    /// Questions with the same tag share their entries in the memo.
    fn tag(&self) -> u64;

    /// Encodes a value that was found under `cutoff`, for the memo. Returns false if it should not
    /// be stored.
    fn write(&self, value: &Self::Value, cutoff: Cutoff, words: &mut Vec<u64>) -> bool;

    /// Decodes a value, unless it may lack solutions that are wanted under `cutoff`.
    fn read(&self, words: &[u64], cutoff: Cutoff) -> Option<Self::Value>;
}
