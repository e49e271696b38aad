//! Text in and text out. A format knows no search and no command line.

pub mod answer;
pub mod checkpoint;
pub mod cover;
pub mod cover_file;
pub mod job;
pub mod judge;
pub mod knuth;
pub mod matrix;
pub mod picture;
pub mod shard;
pub mod sudoku;
pub mod text;
pub mod tiling;
