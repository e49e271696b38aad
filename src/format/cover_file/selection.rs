//! Which columns or items a setting such as `secondary` means.

use crate::format::text::{Message, Setting, quoted};
use std::collections::HashMap;

/// Finds names as they are written, or else in any letter case if that leaves only one.
pub struct Names<'a> {
    names: &'a [String],
    exact: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub fn new(names: &'a [String]) -> Self {
        let named = names.iter().map(String::as_str).zip(0..).filter(|(name, _)| !name.is_empty());
        Self { names, exact: named.collect() }
    }

    pub fn find(&self, word: &str) -> Option<usize> {
        self.exact.get(word).copied().or_else(|| {
            let word = word.to_lowercase();
            let mut alike = self.exact.iter().filter(|(name, _)| name.to_lowercase() == word);
            alike.next().filter(|_| alike.next().is_none()).map(|(_, &place)| place)
        })
    }

    /// Which places the setting's values mean. Each is a name, or a list with commas of names,
    /// numbers from 1 and ranges such as `4-9`.
    pub fn select(&self, setting: Setting, values: &[String]) -> Result<Vec<bool>, Message> {
        let names = self.names;
        // If the header has numbers, a number means the column of that name, because pandas counts
        // from 0.
        let numbered = names.iter().any(|name| name.parse::<usize>().is_ok());
        let find = |word: &str| {
            let number = word.parse().ok().filter(|n| !numbered && (1..=names.len()).contains(n));
            self.find(word).or(number.map(|number| number - 1))
        };
        let mut selected = vec![false; names.len()];
        for value in values {
            let is_name = self.find(value).is_some();
            for word in value.split(|c| c == ',' && !is_name).map(str::trim) {
                let range = find(word).map(|place| place..=place).or_else(|| {
                    let (from, to) = word.split_once('-')?;
                    Some(find(from)?..=find(to)?).filter(|range| !range.is_empty())
                });
                let range = range.ok_or_else(|| {
                    let shown = |place: usize| match &*names[place] {
                        "" => (place + 1).to_string(),
                        name => quoted(name),
                    };
                    let (first, last) = (shown(0), shown(names.len() - 1));
                    let cause =
                        format!("no column {}; they run from {first} to {last}", quoted(word));
                    Message::about(setting, cause)
                })?;
                selected[range].fill(true);
            }
        }
        Ok(selected)
    }
}
