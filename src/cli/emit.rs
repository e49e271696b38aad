//! `--emit-cover`: the cover problem instead of its answer.

use super::output::{self, Output};
use crate::format::knuth::{self, Costs};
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
    if let Some(reason) = knuth::write(out, problem, taken, costs)? {
        output::warn(format_args!("none of Knuth's DLX programs reads this rightly: {reason}"));
    }
    Ok(())
}
