//! Text in and text out. A format knows no search and no command line.

#[cfg(feature = "cli")]
pub mod answer;
#[cfg(feature = "cli")]
pub mod checkpoint;
pub mod conflict;
pub mod cover;
pub mod cover_file;
#[cfg(feature = "cli")]
pub mod job;
pub mod judge;
pub mod knuth;
pub mod matrix;
pub mod picture;
pub mod program;
#[cfg(feature = "cli")]
pub mod shard;
pub mod sheet;
#[cfg(feature = "cli")]
pub mod start;
pub mod sudoku;
pub mod table;
pub mod text;
pub mod tiling;
