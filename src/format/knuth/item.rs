//! One word of the item line: a name, and perhaps its bounds and penalties.

use crate::cost::{self, Prices};
use crate::format::cover_file::draft::{Times, range};
use crate::format::text::quoted;
use std::ops::RangeInclusive;

pub fn parse(word: &str, secondary: bool) -> Result<(&str, Times, Option<Prices>), String> {
    let (name, prefix) = split(word);
    let prices = word.splitn(3, '|').nth(2).map(cost::parse_penalties).transpose()?;
    if secondary && prefix.is_some() {
        return Err(format!("{} is secondary, so it takes no multiplicity", quoted(word)));
    }
    let times = match prefix {
        None => Times::Usual,
        Some("0" | "0:0" | ":0") if prices.is_some() => Times::Between(0..=0),
        Some(text) if range(text).is_none() && cost::parse_penalties(name).is_ok() => {
            return Err(format!(
                "a soft rule starts with its bounds: {}",
                quoted(&format!("1|{word}"))
            ));
        }
        Some(text) => Times::Between(multiplicity(text)?),
    };
    if name.is_empty() {
        return Err(format!("no item name with the multiplicity {}", quoted(word)));
    }
    if name.contains([':', '|']) {
        return Err(format!("the item name {} holds a `:` or a `|`", quoted(name)));
    }
    Ok((name, if secondary { Times::Secondary } else { times }, prices))
}

/// The name and the bounds of `1:3|name`, `1:3|name|100:1` or `name[1:3]`. But `name[2]` is a name.
pub fn split(word: &str) -> (&str, Option<&str>) {
    if let Some((prefix, rest)) = word.split_once('|') {
        return (rest.split_once('|').map_or(rest, |(name, _)| name), Some(prefix));
    }
    match word.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((name, suffix)) if suffix.contains(':') => (name, Some(suffix)),
        _ => (word, None),
    }
}

fn multiplicity(text: &str) -> Result<RangeInclusive<u32>, String> {
    range(text).unwrap_or_else(|| {
        Err(format!(
            "{} is not a multiplicity, as in `2|name`, `1:3|name` or `2:|name`; \
             the `|` before secondary items has a space before it",
            quoted(text)
        ))
    })
}
