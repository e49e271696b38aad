//! Reading and writing cover files, in every format that the `dlx` command takes.
//!
//! ```
//! use dlx_puzzles::cover::{Format, Reader};
//! use dlx_puzzles::dlx::Sense;
//!
//! let sheet = "team,a,b,c,price\nnorth,1,1,0,3.50\nsouth,0,1,1,4.00\nall,1,1,1,9.00\n";
//! let reader = Reader::new().cost_column("price").times(1..=u32::MAX);
//! let file = reader.read("teams.csv", sheet.as_bytes())?;
//!
//! let (total, plan) = file.objective(Sense::Minimise)?.best().unwrap();
//! assert_eq!(total.to_string(), "7.50");
//! assert_eq!(file.label(plan.options()[0]), Some("north"));
//!
//! let mut text = Vec::new();
//! file.writer().write(&mut text, Format::Knuth)?;
//! assert!(String::from_utf8(text)?.contains("1:|a 1:|b 1:|c\na b |3.50 // north\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::format::cover::WriteError;
pub use crate::format::cover_file::{
    Bounds, CoverFile, Format, ObjectiveError, Reader, WhatIf, Writer,
};
pub use crate::format::knuth::WrittenCosts;
pub use crate::format::rules::{Opener, RulesFile, TableSource, WrittenPlan};
pub use crate::format::sheet::{Cell, Frame};
pub use crate::format::text::{Encoding, InputError, UnknownEncoding};
