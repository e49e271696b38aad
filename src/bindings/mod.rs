//! What the Python package needs of the formats. It is built from this same tree, so none of this
//! is part of the API, and it may change in any release.

pub mod conflict;
pub mod sudoku;
pub mod tiling;

use std::io;

/// What `write` writes.
fn text(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the formats write UTF-8")
}
