//! Puzzles from text and back, and what all readers share: [`Lines`] to read from, and
//! [`InputError`] for their faults. [`cover`](crate::cover) reads and writes cover problems.
//!
//! A fault may advise a [`Setting`]. Each front end [spells](InputError::spelled) that in its own way.

pub mod sudoku;
pub mod tiling;

pub use crate::format::text::{
    Encoding, InputError, Interrupted, Line, Lines, Mention, Message, Setting, SettingValue,
    UnknownEncoding, quoted,
};
