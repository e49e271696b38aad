//! `dlx estimate`: how large a search would be, from random paths through it.

use super::cover::{CoverArgs, Needs};
use super::error::{Error, Status};
use super::output::Output;
use super::stop::Stop;
use dlx::{Approximation, Estimate};
use serde_json::json;
use std::io::{self, Write};

/// Estimate the solutions, nodes and time of a whole search, without the memo
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx estimate --seed 7 queens.dlx")]
pub struct Args {
    #[command(flatten)]
    cover: CoverArgs,
    /// The seed of the random paths
    #[arg(long, value_name = "N", default_value = "0", conflicts_with = "emit_cover")]
    seed: u64,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    args.cover.run(Needs::LEAST, out, |loaded, out| {
        let estimate = loaded.solver.estimate(args.seed)?.finished().ok_or_else(Stop::cause)?;
        if args.cover.json() { write_json(out, &estimate) } else { write_text(out, &estimate) }?;
        Ok(Status::Answered)
    })
}

fn write_json(out: &mut Output, estimate: &Estimate) -> io::Result<()> {
    let figure = |x: &Approximation| json!({ "mean": x.mean, "standard_error": x.standard_error });
    out.json(&json!({
        "solutions": figure(&estimate.solutions),
        "nodes": figure(&estimate.nodes),
        "seconds": figure(&estimate.seconds),
        "samples": estimate.samples,
        "memo": false,
    }))
}

fn write_text(out: &mut Output, estimate: &Estimate) -> io::Result<()> {
    let figure = |x: &Approximation| match estimate.samples {
        0 if x.mean.fract() == 0.0 => x.mean.to_string(),
        0 => rounded(x.mean),
        _ => format!("{} ± {}", rounded(x.mean), rounded(x.standard_error)),
    };
    writeln!(out, "solutions  {}", figure(&estimate.solutions))?;
    writeln!(out, "nodes      {}", figure(&estimate.nodes))?;
    writeln!(out, "seconds    {}{}", figure(&estimate.seconds), span(estimate.seconds.mean))?;
    match estimate.samples {
        0 => writeln!(out, "From the whole tree, which was small enough to search.")?,
        paths => writeln!(out, "From {paths} random paths; ± is one standard error.")?,
    }
    writeln!(out, "This is the search on one thread, without the memo: count may be far quicker.")?;
    if estimate.samples > 0 && estimate.solutions.mean == 0.0 {
        writeln!(out, "No path ended in a solution, but rare solutions may still exist.")?;
    }
    Ok(())
}

/// To three significant digits.
fn rounded(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    match scientific.parse::<f64>() {
        Ok(value) if value == 0.0 || (1e-4..1e9).contains(&value) => value.to_string(),
        _ => scientific,
    }
}

/// A long time in a unit that suits it.
fn span(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let unit = units.iter().find(|(length, _)| seconds >= 2.0 * length);
    unit.map_or_else(String::new, |(length, name)| {
        format!(" ({} {name})", rounded(seconds / length))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits_and_a_fitting_unit() {
        let figures = [0.0, 0.012_345, 365_596.0, 1.122e23, f64::INFINITY].map(rounded);
        assert_eq!(figures, ["0", "0.0123", "366000", "1.12e23", "inf"]);
        assert_eq!([90.0, 9000.0, 1e9].map(span), ["", " (2.5 hours)", " (31.7 years)"]);
    }
}
