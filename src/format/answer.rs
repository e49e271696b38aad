//! The answers of the cover commands, as text and as JSON Lines.

use super::cover_file::OptionTexts;
use dlx::{BigUint, OptionId, Solution};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

/// A solution with its cost and its options' text, complete without the problem's file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Priced {
    pub cost: u64,
    pub options: Vec<usize>,
    pub text: Vec<String>,
}

impl Priced {
    pub fn new(solution: &Solution<()>, texts: &OptionTexts) -> Self {
        let options = solution.options().iter();
        Self {
            cost: solution.cost(),
            options: options.clone().map(|option| option.index()).collect(),
            text: options.map(|&option| texts.get(option).to_owned()).collect(),
        }
    }
}

pub fn write_count(out: &mut impl Write, count: &BigUint, json: bool) -> io::Result<()> {
    if json { writeln!(out, r#"{{"count":"{count}"}}"#) } else { writeln!(out, "{count}") }
}

/// Options as the file wrote them, one a line.
pub fn write_options(
    out: &mut impl Write,
    options: &[OptionId],
    texts: &OptionTexts,
) -> io::Result<()> {
    options.iter().try_for_each(|&option| {
        out.write_all(texts.get(option).as_bytes())?;
        out.write_all(b"\n")
    })
}

/// `{"options":[0,3,4]}`
pub fn write_positions(out: &mut impl Write, options: &[OptionId]) -> io::Result<()> {
    use serde::Serializer as _;
    out.write_all(br#"{"options":"#)?;
    let positions = options.iter().map(|option| option.index());
    serde_json::Serializer::new(&mut *out).collect_seq(positions)?;
    out.write_all(b"}\n")
}

/// The cheapest solutions; those of a search that was stopped are not `proved` to be.
pub fn write_cheapest(
    out: &mut impl Write,
    solutions: impl IntoIterator<Item = Priced>,
    proved: bool,
    json: bool,
) -> io::Result<()> {
    for (index, Priced { cost, options, text }) in solutions.into_iter().enumerate() {
        if json {
            let options = serde_json::to_string(&options)?;
            let mark = if proved { "" } else { r#","proved":false"# };
            writeln!(out, r#"{{"options":{options},"cost":{cost}{mark}}}"#)?;
        } else {
            let gap = if index == 0 { "" } else { "\n" };
            writeln!(out, "{gap}cost {cost}{}", if proved { "" } else { " (unproved)" })?;
            text.iter().try_for_each(|option| writeln!(out, "{option}"))?;
        }
    }
    Ok(())
}
