//! The errors of building a problem.

use super::matrix::{MOST_SUPPLY, SIZE_LIMIT};

/// Why an option or a problem was refused. An unnamed item is called by its position, as in `#3`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// An option names this item more than once.
    #[error("item `{0}` is in the option twice")]
    RepeatedItem(String),
    /// An option gives this primary item a colour.
    #[error("item `{0}` is primary, and only a secondary item can have a colour")]
    ColouredPrimary(String),
    /// An option gives this item a weight of 0.
    #[error("item `{0}` has a weight of 0; leave it out of the option")]
    ZeroWeight(String),
    /// An option gives this secondary item a weight.
    #[error("item `{0}` is secondary, and only a primary item can have a weight")]
    WeightedSecondary(String),
    /// This secondary item was given penalties.
    #[error("item `{0}` is secondary, and only a primary item can have a soft rule")]
    SoftSecondary(String),
    /// This item's weights add up to 2³¹ or more.
    #[error("the weights of item `{0}` add up to more than {MOST_SUPPLY}; use a larger unit")]
    WeightOverflow(String),
    /// This name was declared again as another kind of item, or with other bounds.
    #[error("item `{0}` was declared twice, in different ways")]
    ConflictingItem(String),
    /// This item's lower bound is above its upper bound.
    #[error("the lower bound of item `{0}` is above its upper bound")]
    EmptyBounds(String),
    /// An option uses an id that this builder never gave out.
    #[error("the option uses an item or colour of another problem")]
    ForeignId,
    /// An option's cost, or the sum over the costliest options and breaches of each item, is beyond
    /// `u64`.
    #[error("costs can add up to more than {}", u64::MAX)]
    CostOverflow,
    /// The items, options and entries number 2³¹ or more together.
    #[error("the problem has over {SIZE_LIMIT} items, options and entries")]
    TooLarge,
    /// The costs of an [`Objective`](crate::Objective) span too many digits, even as whole numbers.
    #[error("the costs span too many digits to be added in 64 bits; make the largest smaller")]
    CostRange,
}
