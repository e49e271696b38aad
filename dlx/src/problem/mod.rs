//! The immutable [`Problem`] and its builder.
//!
//! A problem is exact cover with multiplicities and colours (Knuth, *The Art of Computer
//! Programming*, 7.2.2.1), to which we add weights, costs and soft rules. The search reads only its
//! [`Matrix`].

mod builder;
mod columns;
mod definition;
mod error;
mod fines;
mod ids;
mod kind;
mod limits;
mod matrix;
mod names;
pub(crate) mod shift;
mod soft;

pub use builder::{Builder, OptionBuilder};
pub use definition::Problem;
pub use error::BuildError;
pub use ids::{ColourId, ItemId, OptionId};
pub use kind::ItemKind;
pub(crate) use matrix::{Entry, MOST_SUPPLY, Matrix};
pub use soft::{Breach, Penalties};
pub(crate) use soft::{SoftRule, Tariff};
