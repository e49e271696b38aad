//! The engine from outside. One target, with a module for each area, links once.

mod editing;
mod errors;
mod imports;
mod kinds;
mod objective;
mod scale;
