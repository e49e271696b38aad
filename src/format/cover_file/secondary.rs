//! Which items are secondary, in the dialects that cannot say so themselves.

use crate::format::text::quoted;
use std::collections::HashMap;

/// Which columns `--secondary` means. Each value is a name, or a list with commas of names,
/// numbers from 1 and ranges such as `4-9`.
pub fn mark_secondary(names: &[String], values: &[String]) -> Result<Vec<bool>, String> {
    let mut marked = vec![false; names.len()];
    if values.is_empty() {
        return Ok(marked);
    }
    let by_name: HashMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
    // Under a header of numbers, a number is a name: pandas counts from 0.
    let numbered = names.iter().any(|name| name.parse::<usize>().is_ok());
    let find = |word: &str| {
        let number = word.parse().ok().filter(|n| !numbered && (1..=names.len()).contains(n));
        by_name.get(word).copied().or(number.map(|number| number - 1))
    };
    for value in values {
        let is_name = by_name.contains_key(value.as_str());
        for word in value.split(|c| c == ',' && !is_name).map(str::trim) {
            let range = find(word).map(|column| column..=column).or_else(|| {
                let (from, to) = word.split_once('-')?;
                Some(find(from)?..=find(to)?).filter(|range| !range.is_empty())
            });
            let range = range.ok_or_else(|| {
                let (first, last) = (quoted(&names[0]), quoted(&names[names.len() - 1]));
                format!("--secondary: no column {}; they run from {first} to {last}", quoted(word))
            })?;
            marked[range].fill(true);
        }
    }
    Ok(marked)
}
