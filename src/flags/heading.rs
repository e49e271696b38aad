//! The headings under which `--help` groups a command's flags.
//!
//! A flag without one is about the command's own question, and is listed first, under "Options".

#![allow(missing_docs, reason = "each says what it is")]

pub const INPUT: &str = "Input";
pub const TABLES: &str = "Tables and matrices";
pub const RULES: &str = "Bounds and penalties";
pub const WHAT_IF: &str = "What if";
pub const PUZZLE: &str = "Puzzle";
pub const OUTPUT: &str = "Output";
pub const SEARCH: &str = "Search";
pub const LONG_RUNS: &str = "Long runs";
