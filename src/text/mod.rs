//! Puzzles from text and back, as the `dlx` command reads and writes them. [`cover`](crate::cover)
//! does the same for cover problems.

pub mod sudoku;
pub mod tiling;

pub use crate::format::conflict::Explanation;
pub use crate::format::cover_file::cost::{exact_number, rounded_number};
pub use crate::format::text::{
    Encoding, InputError, Interrupted, Line, Lines, Mention, Message, Setting, SettingValue,
    UnknownEncoding, quoted,
};
