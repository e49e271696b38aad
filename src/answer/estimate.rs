//! An estimate of a count, as text and as JSON.

use dlx::{Approximation, Estimate};
use serde_json::json;
use std::io::{self, Write};

/// Writes what a count would find and take.
///
/// # Errors
/// If `out` fails.
pub fn write_estimate(out: &mut impl Write, estimate: &Estimate, json: bool) -> io::Result<()> {
    if json { write_json(out, estimate) } else { write_text(out, estimate) }
}

fn write_json(out: &mut impl Write, estimate: &Estimate) -> io::Result<()> {
    let figure = |x: &Approximation| {
        json!({
            "mean": x.mean,
            "standard_error": x.standard_error,
            "at_least": x.at_least,
            "unknown": x.unknown.map(|reason| reason.to_string()),
        })
    };
    let record = json!({
        "solutions": figure(&estimate.solutions),
        "nodes": figure(&estimate.nodes),
        "seconds": figure(&estimate.seconds),
        "samples": estimate.samples,
        "memo": true,
        "count": estimate.count.as_ref().map(ToString::to_string),
    });
    writeln!(out, "{record}")
}

fn write_text(out: &mut impl Write, estimate: &Estimate) -> io::Result<()> {
    let Estimate { solutions, nodes, seconds, samples, .. } = estimate;
    if let Some(count) = &estimate.count {
        writeln!(out, "solutions  {count}")?;
        writeln!(out, "nodes      {}", nodes.mean)?;
        writeln!(out, "seconds    {}", rounded(seconds.mean))?;
        return writeln!(out, "From the count itself, which ended on one thread.");
    }
    writeln!(out, "solutions  {}", sampled(solutions))?;
    writeln!(out, "nodes      {}", sampled(nodes))?;
    writeln!(out, "seconds    {}{}", sampled(seconds), span(seconds.mean))?;
    writeln!(out, "From {samples} samples of the count on one thread; ± is one standard error.")
}

fn sampled(figure: &Approximation) -> String {
    match figure.unknown {
        None => format!("{} ± {}", rounded(figure.mean), rounded(figure.standard_error)),
        Some(reason) if figure.at_least == 0.0 => format!("cannot tell: {reason}"),
        Some(reason) => format!("cannot tell, but at least {}: {reason}", rounded(figure.at_least)),
    }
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
    fn an_unknown_figure_gives_its_reason_and_no_guess() {
        let mut figure = Approximation::default();
        figure.unknown = Some(dlx::Unknown::NoSolutionSampled);
        assert_eq!(sampled(&figure), "cannot tell: no sample met a solution");
        figure.at_least = 12.0;
        assert_eq!(sampled(&figure), "cannot tell, but at least 12: no sample met a solution");
    }

    #[test]
    fn figures_have_three_digits_and_a_fitting_unit() {
        let figures = [0.0, 0.012_345, 365_596.0, 1.122e23, f64::INFINITY].map(rounded);
        assert_eq!(figures, ["0", "0.0123", "366000", "1.12e23", "inf"]);
        assert_eq!([90.0, 9000.0, 1e9].map(span), ["", " (2.5 hours)", " (31.7 years)"]);
    }
}
