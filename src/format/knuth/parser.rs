//! Reading the formats of DLX1, DLX2, DLX3 and DLX5, all at once and with names of any length.

use crate::format::cover_file::{
    self, CoverFile, ITEM_LIMIT, OPTION_LIMIT, OptionTexts, Warnings, dropped_option, over_limit,
};
use crate::format::text::{InputError, Line, quoted};
use dlx::{BuildError, Builder, ColourId, ItemId};
use std::num::ParseIntError;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

pub struct Reader {
    builder: Builder,
    /// The number of the item line, once it has been read.
    item_line: Option<u64>,
    /// Primary items come first, so they are the ids below this.
    primary_items: usize,
    options: usize,
    entries: Vec<(ItemId, Option<ColourId>)>,
    texts: OptionTexts,
    warnings: Warnings,
}

impl cover_file::Reader for Reader {
    #[inline]
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        match self.item_line {
            _ if text.starts_with('|') || text.starts_with("//") => Ok(()),
            None => self.take_items(line),
            Some(_) => self.take_option(line),
        }
    }

    fn evidence(&self) -> usize {
        self.options
    }

    fn finish(self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let fault = |cause: String| InputError::new(Arc::clone(file), cause);
        if self.item_line.is_none() {
            return Err(fault("no items: the file is empty, or has only comments".into()));
        }
        let problem = self.builder.build().map_err(|error| fault(error.to_string()))?;
        Ok(CoverFile { problem, texts: self.texts, warnings: self.warnings })
    }
}

impl Reader {
    pub fn new(keep_texts: bool) -> Self {
        Self {
            builder: Builder::new(),
            item_line: None,
            primary_items: 0,
            options: 0,
            entries: Vec::new(),
            texts: OptionTexts::new(keep_texts),
            warnings: Warnings::default(),
        }
    }

    fn take_items(&mut self, line: Line<'_>) -> Result<(), InputError> {
        self.item_line = Some(line.number);
        let mut names = line.text.split_ascii_whitespace().filter(|word| *word != "|");
        if let Some(one_too_many) = names.nth(ITEM_LIMIT) {
            return Err(line.error_at(one_too_many, over_limit(ITEM_LIMIT, "items")));
        }
        let mut past_divider = false;
        for mut word in line.text.split_ascii_whitespace() {
            if let Some(rest) = word.strip_prefix('|') {
                if std::mem::replace(&mut past_divider, true) {
                    return Err(line.error_at(word, "the item line has a second `|`"));
                }
                word = rest;
            }
            if !word.is_empty() {
                self.declare(word, past_divider).map_err(|cause| line.error_at(word, cause))?;
            }
        }
        Ok(())
    }

    fn declare(&mut self, word: &str, secondary: bool) -> Result<(), String> {
        let (times, name) = match word.split_once('|') {
            None => (1..=1, word),
            Some(_) if secondary => {
                return Err(format!("{} is secondary, so it takes no multiplicity", quoted(word)));
            }
            Some((prefix, name)) => (multiplicity(prefix)?, name),
        };
        if name.is_empty() {
            return Err(format!("no item name after the multiplicity {}", quoted(word)));
        }
        if name.contains([':', '|']) {
            return Err(format!("the item name {} holds a `:` or a `|`", quoted(name)));
        }
        if self.builder.find_item(name).is_some() {
            return Err(format!("item {} is declared twice", quoted(name)));
        }
        if secondary {
            self.builder.secondary(name);
        } else {
            self.primary_items += 1;
            self.builder.primary_times(name, times);
        }
        Ok(())
    }

    #[inline]
    fn take_option(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if self.options == OPTION_LIMIT {
            return Err(line.error(over_limit(OPTION_LIMIT, "options")));
        }
        self.entries.clear();
        let mut cost = None;
        for word in line.text.split_ascii_whitespace() {
            let taken = match word.strip_prefix('|') {
                Some(digits) => add_cost(&mut cost, digits),
                None => self.take_entry(word),
            };
            taken.map_err(|cause| line.error_at(word, cause))?;
        }
        let mut option = self.builder.option();
        for &(item, colour) in &self.entries {
            option = match colour {
                None => option.item(item),
                Some(colour) => option.coloured(item, colour),
            };
        }
        if let Some(cost) = cost {
            option = option.cost(cost);
        }
        option.add().map_err(|error| place(&error, line))?;
        if self.entries.iter().all(|(item, _)| item.index() >= self.primary_items) {
            self.warnings.push(|| line.error(dropped_option(self.options)));
        }
        self.texts.push(line.text.trim_ascii());
        self.options += 1;
        Ok(())
    }

    #[inline]
    fn take_entry(&mut self, word: &str) -> Result<(), String> {
        let (name, colour) = split_colour(word);
        let item = self.builder.find_item(name).ok_or_else(|| self.unknown_item(word))?;
        if colour == Some("") {
            return Err(format!("no colour after the `:` of {}", quoted(word)));
        }
        self.entries.push((item, colour.map(|colour| self.builder.colour(colour))));
        Ok(())
    }

    #[cold]
    fn unknown_item(&self, word: &str) -> String {
        let hint = if word.starts_with("//") {
            "; a comment takes a line of its own"
        } else if word.starts_with('#') || self.builder.find_item("#").is_some() {
            "; a comment starts with `|` or `//`, not with `#`"
        } else if word.contains('|') {
            "; a cost is a word of its own, as in `a b |7`"
        } else if self.options == 0 && word.len() > 1 && word.chars().all(|c| "01,[]".contains(c)) {
            "; a 0/1 matrix has a separator between its cells, and no brackets"
        } else {
            ""
        };
        let name = Some(split_colour(word).0).filter(|name| !name.is_empty()).unwrap_or(word);
        let item_line = self.item_line.unwrap_or_default();
        format!("unknown item {}: it is not among those of line {item_line}{hint}", quoted(name))
    }
}

#[inline]
fn split_colour(word: &str) -> (&str, Option<&str>) {
    // Words are short: a plain loop is quicker here than `split_once`.
    match word.bytes().position(|byte| byte == b':') {
        None => (word, None),
        Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
    }
}

fn multiplicity(prefix: &str) -> Result<RangeInclusive<u32>, String> {
    let (min, max) = prefix.split_once(':').unwrap_or((prefix, prefix));
    match (number(min), number(max)) {
        (Some(Ok(_)), Some(Ok(0))) => Err("an upper bound must be at least 1".into()),
        (Some(Ok(min)), Some(Ok(max))) if min <= max => Ok(min..=max),
        (Some(Ok(min)), Some(Ok(max))) => {
            Err(format!("the lower bound {min} is above the upper bound {max}"))
        }
        (Some(_), Some(_)) => Err(format!("a multiplicity is at most {}", u32::MAX)),
        _ => Err(format!(
            "{} is not a multiplicity, as in `2|name` or `1:3|name`; \
             the `|` before secondary items has a space before it",
            quoted(prefix)
        )),
    }
}

fn add_cost(total: &mut Option<u64>, digits: &str) -> Result<(), String> {
    let cost = number::<u64>(digits).ok_or_else(|| {
        format!("{} is not a cost: a whole number, as in `|7`", quoted(&format!("|{digits}")))
    })?;
    let sum = cost.ok().and_then(|cost| cost.checked_add(total.unwrap_or(0)));
    *total = Some(sum.ok_or_else(|| format!("the cost overflows: the limit is {}", u64::MAX))?);
    Ok(())
}

/// `None` unless the text is all digits; an error if the number is too large.
fn number<N: FromStr<Err = ParseIntError>>(text: &str) -> Option<Result<N, ParseIntError>> {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse())
}

/// Finds the word that the builder objects to.
#[cold]
fn place(error: &BuildError, line: Line<'_>) -> InputError {
    let naming =
        |name| line.text.split_ascii_whitespace().filter(move |word| split_colour(word).0 == name);
    let word = match error {
        BuildError::RepeatedItem(name) => naming(name).nth(1),
        BuildError::ColouredPrimary(name) => naming(name).find(|word| word.contains(':')),
        _ => None,
    };
    word.map_or_else(|| line.error(error), |word| line.error_at(word, error))
}
