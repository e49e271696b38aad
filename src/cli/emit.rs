//! `--emit-cover` and `--emit`: the problem instead of its answer.

use super::error::Error;
use super::output::{self, Output};
use crate::format::cover_file::Annotated;
use crate::format::knuth::{self, Costs, WhatIf};
use crate::format::program;
use dlx::{OptionId, Problem, Sense};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Form {
    #[value(skip)]
    Knuth,
    Lp,
}

/// Prints a puzzle's problem, with the options in `taken` forced.
pub fn cover<V>(
    out: &mut Output,
    form: Form,
    problem: &Problem<V>,
    taken: &[OptionId],
) -> Result<(), Error> {
    let what_if = WhatIf { taken: taken.to_vec(), ruled_out: Vec::new() };
    file(out, form, &Annotated::plain(problem), &what_if, Costs::Given)
}

/// Prints a file's problem, and warns if Knuth's programs are to read it and cannot.
pub fn file<V>(
    out: &mut Output,
    form: Form,
    file: &Annotated<'_, V>,
    what_if: &WhatIf,
    costs: Costs,
) -> Result<(), Error> {
    if let Form::Lp = form {
        program::write(out, file, what_if)?;
    } else if file.sense == Sense::Maximise {
        return Err(Error::message(
            "Knuth's format cannot say that the dearest is best; use --emit lp",
        ));
    } else if let Some(reason) = knuth::write(out, file, what_if, costs)? {
        output::warn(format_args!("none of Knuth's DLX programs reads this rightly: {reason}"));
    }
    Ok(())
}
