//! Text in and text out. A format knows no search and no command line.

pub mod judge;
pub mod knuth;
pub mod text;
