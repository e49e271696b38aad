//! What every question must say.

use super::ranking::{Cheapest, Ranking};
use crate::binomial::BinomialSum;
use crate::count::Count;
use crate::cutoff::{Cutoff, NO_CUTOFF};
use crate::kernel::Residue;
use crate::outcome::SearchError;
use crate::problem::OptionId;
use crate::search::Wants;
use num_bigint::BigUint;

/// The ways in which questions differ for those who schedule them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Each solution is handed on as it is found, so none may be met twice.
    List,
    /// Each solution counts once, but nothing is handed on, so a search can start again.
    Count,
    /// Only some solutions are kept, and meeting one twice does no harm.
    Choose,
}

/// The effort of copying so many options into a value. A few count for nothing, so that a recorded
/// count takes the same course as a plain one.
#[inline(always)]
pub(super) fn copying_effort(options: usize) -> u64 {
    if options < 256 { 0 } else { options as u64 / 4 }
}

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

    /// Whether a solution's mirror images need not be met, since the value does not say which
    /// options they have.
    fn ignores_mirror_images(&self) -> bool {
        Self::KIND == Kind::Count || self.wants().just_one
    }

    /// The question itself, if it ranks solutions.
    fn ranker(&self) -> Option<Cheapest> {
        None
    }

    /// The value as a ranking or as a count, if it is one. Methods other than a search make those.
    fn ranking(_value: &mut Self::Value) -> Option<&mut Ranking> {
        None
    }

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

    /// The opposite of [`Self::add`]'s `path`: takes these options out of every solution.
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

    /// Fails unless all that the question itself keeps is within its memory.
    fn check_memory(&self) -> Result<(), SearchError> {
        Ok(())
    }

    /// The value of an open residue that is so simple that it needs no search. If that takes over a
    /// slice, the question leaves its work in `paused`, and is asked again.
    fn shortcut(
        &self,
        _residue: &mut Residue<'_>,
        _paused: &mut Option<BinomialSum>,
    ) -> Option<Self::Value> {
        None
    }

    /// Questions with the same tag share their entries in the memo.
    fn tag(&self) -> u64;

    /// Writes a value that was found under `cutoff` for the memo. Returns false if it is of no use.
    fn write(&self, value: &Self::Value, cutoff: Cutoff, words: &mut Vec<u64>) -> bool;

    /// Reads it back, unless it does not say all that is needed under `cutoff`.
    fn read(&self, words: &[u64], cutoff: Cutoff) -> Option<Self::Value>;
}
