//! An exact-cover engine.

mod problem;

pub use problem::{
    BuildError, Builder, ColourId, ItemId, ItemKind, OptionBuilder, OptionId, Problem,
};
