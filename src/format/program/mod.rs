//! 0/1 programs, in CPLEX's LP format and in MPS.
//!
//! `lp` and `mps` parse a `model`, `presolve` leaves only its 0/1 variables, and `restate` makes a
//! cover of it, with a `row` of whole weights for each constraint. A `number` is the fraction that
//! the author meant wherever its digits show it, which the crates for these formats do not offer.

mod grid;
mod limits;
mod lp;
mod model;
mod mps;
mod number;
mod opb;
mod presolve;
mod restate;
mod row;
mod slack;
mod subset_sums;
mod tokens;
mod write;

pub use write::write;

use super::cover_file::{CoverFile, Format, Reader};
use super::text::{InputError, Lines, Whole};

pub fn read(lines: &mut Lines, format: Format, settings: &Reader) -> Result<CoverFile, InputError> {
    let whole = Whole::of(lines)?;
    let mut model = if format == Format::Lp { lp::parse(&whole) } else { mps::parse(&whole) }?;
    presolve::to_binary(&mut model)?;
    restate::as_cover(model, lines, settings)
}

/// Why a file with these first lines is not read, if it is a program in another format.
pub fn refusal(first_lines: &[&str]) -> Option<String> {
    let message = "this is a pseudo-Boolean program in the OPB format, which is not read; \
                   save it as LP or MPS";
    opb::is_opb(first_lines).then(|| message.into())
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
