//! `--emit-cover`: the cover problem instead of its answer.

use super::output::{self, Output};
use crate::format::cover_file::Annotated;
use crate::format::knuth::{self, Costs, WhatIf};
use dlx::{OptionId, Problem};
use std::io;

/// Prints `problem` with the options in `taken` forced, and warns if that is of no use to Knuth's
/// programs.
pub fn cover<V>(
    out: &mut Output,
    problem: &Problem<V>,
    taken: &[OptionId],
    costs: Costs,
) -> io::Result<()> {
    let what_if = WhatIf { taken: taken.to_vec(), ruled_out: Vec::new() };
    file(out, &Annotated::plain(problem), &what_if, costs)
}

/// The same, with a file's costs and labels, and with options ruled out.
pub fn file<V>(
    out: &mut Output,
    file: &Annotated<'_, V>,
    what_if: &WhatIf,
    costs: Costs,
) -> io::Result<()> {
    if let Some(reason) = knuth::write(out, file, what_if, costs)? {
        output::warn(format_args!("none of Knuth's DLX programs reads this rightly: {reason}"));
    }
    Ok(())
}
