//! One word of the item line: a name, and perhaps its bounds.

use crate::format::cover_file::draft::{Times, range};
use crate::format::text::quoted;
use std::ops::RangeInclusive;

pub fn parse(word: &str, secondary: bool) -> Result<(&str, Times), String> {
    let (name, prefix) = split(word);
    if secondary && prefix.is_some() {
        return Err(format!("{} is secondary, so it takes no multiplicity", quoted(word)));
    }
    let times = prefix.map_or(Ok(Times::Usual), |it| multiplicity(it).map(Times::Between))?;
    if name.is_empty() {
        return Err(format!("no item name with the multiplicity {}", quoted(word)));
    }
    if name.contains([':', '|']) {
        return Err(format!("the item name {} holds a `:` or a `|`", quoted(name)));
    }
    Ok((name, if secondary { Times::Secondary } else { times }))
}

/// The name and the bounds of `1:3|name` or `name[1:3]`. But `name[2]` is a name.
pub fn split(word: &str) -> (&str, Option<&str>) {
    if let Some((prefix, name)) = word.split_once('|') {
        return (name, Some(prefix));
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
