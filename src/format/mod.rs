//! The readers and writers behind [`cover`](crate::cover) and [`text`](crate::text). A format knows
//! no search and no front end.

pub mod cover;
pub mod cover_file;
pub mod knuth;
pub mod matrix;
pub mod picture;
pub mod program;
pub mod rules;
pub mod sheet;
pub mod sudoku;
pub mod table;
pub mod text;
pub mod tiling;
