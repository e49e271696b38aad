//! The answers of the cover commands, as text and as JSON Lines.

use super::cover_file::OptionTexts;
use dlx::{BigUint, Decimal, OptionId};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

/// A solution with its cost and its options' text, complete without the problem's file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Priced {
    #[serde(with = "stored_cost")]
    pub cost: Decimal,
    pub options: Vec<usize>,
    pub text: Vec<String>,
}

impl Priced {
    pub fn new(cost: Decimal, options: &[OptionId], texts: &OptionTexts) -> Self {
        let heading = texts.heading().strip_suffix('\n');
        let text = heading.into_iter().chain(options.iter().map(|&option| texts.get(option)));
        Self {
            cost,
            options: options.iter().map(|option| option.index()).collect(),
            text: text.map(str::to_owned).collect(),
        }
    }
}

/// A total in a shard's record: a number if it is whole and from 0, and otherwise a string, since
/// JSON's readers take a decimal for a binary float.
mod stored_cost {
    use crate::format::cover_file::cost;
    use dlx::Decimal;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Plain(u64),
        Other(String),
    }

    pub fn serialize<S: Serializer>(total: &Decimal, to: S) -> Result<S::Ok, S::Error> {
        cost::plain(*total)
            .map_or_else(|| Stored::Other(total.to_string()), Stored::Plain)
            .serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Decimal, D::Error> {
        match Stored::deserialize(from) {
            Ok(Stored::Plain(total)) => Some(total.into()),
            Ok(Stored::Other(text)) => Decimal::from_str_exact(&text).ok(),
            Err(_) => None,
        }
        .ok_or_else(|| Error::custom("a cost is neither a whole number nor a decimal in quotes"))
    }
}

pub fn write_count(out: &mut impl Write, count: &BigUint, json: bool) -> io::Result<()> {
    if json { writeln!(out, r#"{{"count":"{count}"}}"#) } else { writeln!(out, "{count}") }
}

/// Options as the file wrote them, one a line. Unless `position` is 0, a blank line comes first.
pub fn write_solution(
    out: &mut impl Write,
    position: u64,
    options: &[OptionId],
    texts: &OptionTexts,
    json: bool,
) -> io::Result<()> {
    if json {
        return write_positions(out, options);
    }
    out.write_all(if position == 0 { b"" } else { b"\n" })?;
    out.write_all(texts.heading().as_bytes())?;
    options.iter().try_for_each(|&option| {
        out.write_all(texts.get(option).as_bytes())?;
        out.write_all(b"\n")
    })
}

/// `{"options":[0,3,4]}`
fn write_positions(out: &mut impl Write, options: &[OptionId]) -> io::Result<()> {
    use serde::Serializer as _;
    out.write_all(br#"{"options":"#)?;
    let positions = options.iter().map(|option| option.index());
    serde_json::Serializer::new(&mut *out).collect_seq(positions)?;
    out.write_all(b"}\n")
}

/// The mark after a cost that is not proved the best.
pub const UNPROVED: &str = "(unproved)";

/// How far solutions are proved to be the best.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Whole,
    /// No solution has a better total than this, if one is known.
    Bound(Option<Decimal>),
}

/// The best solutions, the first of them at this `position` in the output.
pub fn write_cheapest(
    out: &mut impl Write,
    position: usize,
    solutions: impl IntoIterator<Item = Priced>,
    proof: Proof,
    json: bool,
) -> io::Result<()> {
    let mark = match (proof, json) {
        (Proof::Whole, _) => String::new(),
        (_, false) => format!(" {UNPROVED}"),
        (Proof::Bound(Some(bound)), true) => format!(r#","proved":false,"bound":{bound}"#),
        (Proof::Bound(None), true) => r#","proved":false,"bound":null"#.to_owned(),
    };
    for (position, Priced { cost, options, text }) in (position..).zip(solutions) {
        if json {
            let options = serde_json::to_string(&options)?;
            writeln!(out, r#"{{"options":{options},"cost":{cost}{mark}}}"#)?;
        } else {
            writeln!(out, "{}cost {cost}{mark}", if position == 0 { "" } else { "\n" })?;
            text.iter().try_for_each(|option| writeln!(out, "{option}"))?;
        }
    }
    Ok(())
}
