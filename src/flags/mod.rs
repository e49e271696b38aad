//! The flags that describe a cover problem, for every front end that takes the command's words.
//! Add a group to a `clap` parser with `#[command(flatten)]`.

pub mod heading;
mod reader;
mod spelling;
mod what_if;

pub use reader::ReaderFlags;
pub use spelling::with_flags;
pub use what_if::WhatIfFlags;
