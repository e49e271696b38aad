//! 0/1 programs, in CPLEX's LP format and in MPS.
//!
//! `lp` and `mps` parse a `model`, which `restate` makes a cover of. Numbers stay exact decimals
//! throughout, which the crates for these formats do not offer.

mod lp;
mod model;
mod mps;
mod restate;
mod tokens;
mod write;

pub use write::write;

use super::cover_file::{CoverFile, Format, Settings};
use super::text::{InputError, Lines, Whole};

pub fn read(
    lines: &mut Lines,
    format: Format,
    settings: Settings<'_>,
) -> Result<CoverFile, InputError> {
    let whole = Whole::of(lines)?;
    let model = if format == Format::Lp { lp::parse(&whole) } else { mps::parse(&whole) }?;
    restate::as_cover(model, lines, settings)
}

/// The format whose heading these first lines have.
pub fn heading(texts: &[&str]) -> Option<Format> {
    let mut texts =
        texts.iter().map(|it| it.trim_ascii()).filter(|it| !it.starts_with(['\\', '*']));
    let first = texts.next()?;
    if matches!(tokens::section(first), Some(tokens::Section::Objective(_))) {
        return Some(Format::Lp);
    }
    let is_mps = matches!(first.split_ascii_whitespace().next(), Some("NAME" | "OBJSENSE"));
    (is_mps && texts.any(|text| text == "ROWS")).then_some(Format::Mps)
}
