//! `--emit-cover` and `--emit`: the problem instead of its answer.

use super::error::Error;
use super::output::{self, Output};
use dlx::{OptionId, Problem, Sense};
use dlx_puzzles::cover::{WhatIf, Writer, WrittenCosts};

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
    file(out, form, Writer::new(problem), Sense::Minimise, &what_if, WrittenCosts::Given)
}

/// Prints a file's problem, and warns if Knuth's programs are to read it and cannot.
pub fn file<V>(
    out: &mut Output,
    form: Form,
    writer: Writer<'_, V>,
    sense: Sense,
    what_if: &WhatIf,
    costs: WrittenCosts,
) -> Result<(), Error> {
    if let Form::Lp = form {
        writer.sense(sense).write_program(out, what_if)?;
    } else if sense == Sense::Maximise {
        return Err(Error::message(
            "Knuth's format cannot say that the dearest is best; use --emit lp",
        ));
    } else if let Some(reason) = writer.write_for_knuth(out, what_if, costs)? {
        output::warn(format_args!("none of Knuth's DLX programs reads this rightly: {reason}"));
    }
    Ok(())
}
