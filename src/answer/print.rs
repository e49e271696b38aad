//! Solutions and counts, as text and as JSON Lines.

use super::plan::json_rows;
use crate::cost::stored;
use crate::format::cover_file::{CoverFile, bounds, printable};
use crate::format::sheet::csv;
use dlx::{BigUint, Breach, Decimal, OptionId, Sense, Solution};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

/// A solution with its cost and its options' text, complete without the problem's file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Priced<'a> {
    /// Its total, with its penalties.
    #[serde(with = "stored::total")]
    pub cost: Decimal,
    /// The positions of its options.
    pub options: Vec<usize>,
    /// The lines that print it: a table's header, and then its options.
    pub text: Vec<Cow<'a, str>>,
    /// The soft rules that it breaks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub penalties: Vec<Penalty>,
    /// For a rules file, its rows as a JSON list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<String>,
}

/// A soft rule that a solution breaks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Penalty {
    item: String,
    /// The units above the bounds, which are negative below them.
    #[serde(with = "stored::amount")]
    by: Decimal,
    #[serde(with = "stored::total")]
    cost: Decimal,
}

impl Penalty {
    fn all_of(solution: &Solution, file: &CoverFile) -> Vec<Self> {
        let of = |breach @ Breach { item, units, is_below, .. }| {
            let amount = file.amount(item, units);
            let cost = file.costs.of_breach(&file.problem, &breach);
            Self {
                item: file.problem.item_name(item).to_owned(),
                by: if is_below { -amount } else { amount },
                cost: if file.steps(item) > 1 { bounds::tidy(cost) } else { cost },
            }
        };
        solution.breaches().into_iter().map(of).collect()
    }

    /// Whether [`write_penalties`] could have written this line.
    pub(super) fn is_printed_as(line: &str) -> bool {
        let line = line.trim_ascii().trim_matches('"');
        line.starts_with("penalty ") && (line.ends_with(" short") || line.ends_with(" over"))
    }
}

/// A line for each, which is one cell in a spreadsheet; or in JSON a key, if there are any.
fn write_penalties(out: &mut impl Write, penalties: &[Penalty], json: bool) -> io::Result<()> {
    for (place, Penalty { item, by, cost }) in penalties.iter().enumerate() {
        if json {
            let start = if place == 0 { r#","penalties":["# } else { "," };
            let end = if place + 1 == penalties.len() { "]" } else { "" };
            let item = serde_json::to_string(item)?;
            write!(out, r#"{start}{{"item":{item},"by":{by},"cost":{cost}}}{end}"#)?;
        } else {
            let side = if by.is_sign_negative() { "short" } else { "over" };
            let line = format!("penalty {cost}: {} is {} {side}", printable(item), by.abs());
            writeln!(out, "{}", csv::cell(&line, b','))?;
        }
    }
    Ok(())
}

impl<'a> Priced<'a> {
    /// It borrows the options' texts, so that it can be printed when memory has run out.
    pub fn new(cost: Decimal, solution: &Solution, file: &'a CoverFile) -> Self {
        let options = file.own(solution.options());
        let texts = &file.texts;
        let heading = texts.heading().strip_suffix('\n');
        let text = heading.into_iter().chain(options.iter().map(|&option| texts.get(option)));
        Self {
            cost,
            options: options.iter().map(|option| option.index()).collect(),
            text: text.map(Cow::Borrowed).collect(),
            penalties: Penalty::all_of(solution, file),
            rows: json_rows(file, options),
        }
    }

    /// The same, with its own copy of the texts.
    pub fn into_owned(self) -> Priced<'static> {
        let text = self.text.into_iter().map(|line| Cow::Owned(line.into_owned())).collect();
        Priced {
            cost: self.cost,
            options: self.options,
            text,
            penalties: self.penalties,
            rows: self.rows,
        }
    }
}

/// Writes the number of solutions.
///
/// # Errors
/// If `out` fails.
pub fn write_count(out: &mut impl Write, count: &BigUint, json: bool) -> io::Result<()> {
    if json { writeln!(out, r#"{{"count":"{count}"}}"#) } else { writeln!(out, "{count}") }
}

/// Writes the number of solutions that hold an option.
///
/// # Errors
/// If `out` fails.
pub fn write_option_count(
    out: &mut impl Write,
    option: OptionId,
    count: impl Display,
    file: &CoverFile,
    json: bool,
) -> io::Result<()> {
    match json {
        true => writeln!(out, r#"{{"option":{},"count":"{count}"}}"#, option.index()),
        false => {
            file.text(option).split('\n').try_for_each(|line| writeln!(out, "{count}\t{line}"))
        }
    }
}

/// Writes the number of solutions that have a total.
///
/// # Errors
/// If `out` fails.
pub fn write_cost_count(
    out: &mut impl Write,
    total: Decimal,
    count: impl Display,
    json: bool,
) -> io::Result<()> {
    match json {
        true => writeln!(out, r#"{{"cost":{total},"count":"{count}"}}"#),
        false => writeln!(out, "{count}\tcost {total}"),
    }
}

/// Its options and penalties. Unless `position` is 0, a blank line comes before its text.
///
/// # Errors
/// If `out` fails.
pub fn write_solution(
    out: &mut impl Write,
    position: u64,
    solution: &Solution,
    file: &CoverFile,
    json: bool,
) -> io::Result<()> {
    out.write_all(if json || position == 0 { b"" } else { b"\n" })?;
    write_with_penalties(out, solution.options(), &Penalty::all_of(solution, file), file, json)
}

/// Options as the file wrote them, one a line; or `{"options":[0,3,4]}`.
///
/// # Errors
/// If `out` fails.
pub fn write_options(
    out: &mut impl Write,
    options: &[OptionId],
    file: &CoverFile,
    json: bool,
) -> io::Result<()> {
    write_with_penalties(out, options, &[], file, json)
}

fn write_with_penalties(
    out: &mut impl Write,
    options: &[OptionId],
    penalties: &[Penalty],
    file: &CoverFile,
    json: bool,
) -> io::Result<()> {
    use serde::Serializer as _;
    let options = file.own(options);
    if json {
        out.write_all(br#"{"options":"#)?;
        let positions = options.iter().map(|option| option.index());
        serde_json::Serializer::new(&mut *out).collect_seq(positions)?;
        json_rows(file, options).map_or(Ok(()), |rows| write!(out, r#","rows":{rows}"#))?;
    } else {
        out.write_all(file.texts.heading().as_bytes())?;
        for &option in options {
            out.write_all(file.text(option).as_bytes())?;
            out.write_all(b"\n")?;
        }
    }
    write_penalties(out, penalties, json)?;
    out.write_all(if json { b"}\n" } else { b"" })
}

/// The mark after a cost that is not proved the best.
pub const UNPROVED: &str = "(unproved)";

/// How far solutions are proved to be the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// They are the best.
    Whole,
    /// No solution has a better total than this, if one is known.
    Bound(Option<Decimal>),
}

/// The best solutions, the first of them at this `position` in the output.
///
/// # Errors
/// If `out` fails.
pub fn write_cheapest<'a>(
    out: &mut impl Write,
    position: usize,
    solutions: impl IntoIterator<Item = Priced<'a>>,
    proof: Proof,
    json: bool,
) -> io::Result<()> {
    let mark = match (proof, json) {
        (Proof::Whole, _) => String::new(),
        (_, false) => format!(" {UNPROVED}"),
        (Proof::Bound(Some(bound)), true) => format!(r#","proved":false,"bound":{bound}"#),
        (Proof::Bound(None), true) => r#","proved":false,"bound":null"#.to_owned(),
    };
    for (position, Priced { cost, options, text, penalties, rows }) in (position..).zip(solutions) {
        if json {
            let options = serde_json::to_string(&options)?;
            write!(out, r#"{{"options":{options},"cost":{cost}"#)?;
            rows.map_or(Ok(()), |rows| write!(out, r#","rows":{rows}"#))?;
            write_penalties(out, &penalties, json)?;
            writeln!(out, "{mark}}}")?;
        } else {
            writeln!(out, "{}cost {cost}{mark}", if position == 0 { "" } else { "\n" })?;
            text.iter().try_for_each(|option| writeln!(out, "{option}"))?;
            write_penalties(out, &penalties, json)?;
        }
    }
    Ok(())
}

/// What no solution can beat, and how far from the best known total that is.
pub fn gap(total: Option<Decimal>, bound: Decimal, sense: Sense) -> String {
    let side = if sense == Sense::Maximise { "upper" } else { "lower" };
    let share = |total: Decimal| f64::try_from(total.checked_sub(bound)?.checked_div(total)?).ok();
    match total.and_then(share) {
        Some(share) => format!("{side} bound {bound}, gap {:.2}%", 100.0 * share.abs()),
        None => format!("{side} bound {bound}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_is_a_share_of_the_cost() {
        for (total, bound, sense, expected) in [
            (Some(200), 195, Sense::Minimise, "lower bound 195, gap 2.50%"),
            (Some(-200), -205, Sense::Minimise, "lower bound -205, gap 2.50%"),
            (Some(200), 205, Sense::Maximise, "upper bound 205, gap 2.50%"),
            (Some(0), 0, Sense::Minimise, "lower bound 0"),
            (None, 7, Sense::Minimise, "lower bound 7"),
        ] {
            assert_eq!(gap(total.map(Decimal::from), bound.into(), sense), expected);
        }
    }
}
