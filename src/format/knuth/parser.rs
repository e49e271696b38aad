//! The formats of DLX1, DLX2, DLX3 and DLX5, all at once and with names of any length.

use super::{item, slashes};
use crate::cost;
use crate::format::cover_file::draft::{Draft, parts_of_entry, split_colour};
use crate::format::cover_file::{
    CoverFile, Format, ITEM_LIMIT, Reader, each_line, number, over_limit, trailing_comment,
};
use crate::format::text::{InputError, Line, Lines, message, quoted};
use std::collections::HashSet;

const UNFINISHED: &str = "the file ends after a `\\`";

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let mut parser = KnuthParser {
        draft: Draft::new(settings),
        item_line: 0,
        past_divider: false,
        has_bar: false,
        label_above: String::new(),
    };
    parser.read_items(lines, settings)?;
    each_line(lines, |line| parser.take_option(line))?;
    if parser.draft.has_open_option() {
        return Err(lines.error(UNFINISHED));
    }
    // Any file of one line could be read as items without options, so ask before accepting that.
    if parser.draft.options() == 0 && !parser.has_bar && settings.format != Some(Format::Knuth) {
        let cause = message!(
            "there are no options below this line; if it lists the items of a problem \
             that has none, say {}",
            Format::Knuth.as_choice()
        );
        return Err(lines.error(cause).at_line(parser.item_line));
    }
    parser.draft.finish(lines)
}

/// The number of options in these first lines, if they have some, and an item line for all of them.
pub fn options_in(texts: &[&str]) -> Option<usize> {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split("//").next().unwrap_or(text).split_ascii_whitespace().take(ITEM_LIMIT)
    }
    let mut lines = texts.iter().filter(|text| !is_comment(text));
    let mut items = HashSet::new();
    let names = words(lines.next()?).map(|word| item::split(word).0);
    names.filter(|name| !name.is_empty()).all(|name| items.insert(name)).then_some(())?;
    let is_option = |text: &str| {
        let mut used = HashSet::new();
        let mut names =
            words(text).filter(|it| !it.starts_with('|')).map(|it| parts_of_entry(it).1);
        names.all(|name| items.contains(name) && used.insert(name))
    };
    lines.try_fold(0, |count, text| is_option(text).then_some(count + 1)).filter(|&count| count > 0)
}

fn is_comment(text: &str) -> bool {
    let text = text.trim_ascii_start();
    text.starts_with('|') || text.starts_with("//")
}

pub fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

struct KnuthParser {
    draft: Draft,
    /// The number of the line on which the items start.
    item_line: u64,
    past_divider: bool,
    /// Whether the item line, or a comment above it, has a `|`. That marks the file as Knuth's
    /// format.
    has_bar: bool,
    /// The next option's label, from a line `| // label` above it.
    label_above: String,
}

impl KnuthParser {
    fn read_items(&mut self, lines: &mut Lines, settings: &Reader) -> Result<(), InputError> {
        while let Some(line) = lines.next_line()? {
            let text = line.text.trim_ascii();
            let is_above = self.item_line == 0 && text.starts_with('|');
            self.has_bar |= is_above && !text.ends_with('|');
            if text.is_empty() || is_above || text.starts_with("//") {
                continue;
            }
            if self.item_line == 0 {
                self.item_line = line.number;
            }
            let mut names = text.split_ascii_whitespace().filter(|word| *word != "|");
            if let Some(one_too_many) = names.nth(ITEM_LIMIT) {
                return Err(line.error_at(one_too_many, over_limit(ITEM_LIMIT, "items")));
            }
            let kept = line.keep();
            let text =
                slashes::uncommented(kept.get(), &self.draft, lines, settings)?.trim_ascii_end();
            let begun = text.strip_suffix('\\').filter(|rest| rest.ends_with([' ', '\t']));
            self.declare(begun.unwrap_or(text), kept.get())?;
            if begun.is_none() {
                self.has_bar |= self.past_divider;
                return Ok(());
            }
        }
        Err(lines.error(match self.item_line {
            0 => "no items: the file is empty, or has only comments",
            _ => UNFINISHED,
        }))
    }

    fn declare(&mut self, words: &str, line: Line<'_>) -> Result<(), InputError> {
        for mut word in words.split_ascii_whitespace() {
            if let Some(rest) = word.strip_prefix('|') {
                if std::mem::replace(&mut self.past_divider, true) {
                    return Err(line.error_at(word, "the item line has a second `|`"));
                }
                word = rest;
            }
            if !word.is_empty() {
                let fault = |cause| line.error_at(word, cause);
                let (name, times, prices) = item::parse(word, self.past_divider).map_err(fault)?;
                let item = self.draft.declare(name, times).map_err(|it| line.error_at(word, it))?;
                self.draft.prices.extend(prices.map(|prices| (item, prices)));
            }
        }
        Ok(())
    }

    #[inline]
    fn take_option(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let text = line.text.trim_ascii();
        if text.starts_with('|') && !self.draft.has_open_option() {
            text.strip_prefix("| // ").unwrap_or("").clone_into(&mut self.label_above);
            return Ok(());
        }
        let mut label = "";
        for word in text.split_ascii_whitespace() {
            if !self.take_word(word, line)? {
                match self.take_strange_word(word, line)? {
                    Rest::Comment if self.draft.has_open_option() => {
                        label = trailing_comment(&text[offset(word, text)..]);
                        break;
                    }
                    Rest::Comment => return Ok(()),
                    Rest::NextLine => {
                        self.draft.texts.begin(&text[..offset(word, text)]);
                        return Ok(());
                    }
                }
            }
        }
        self.draft.end_option(line, text)?;
        self.draft.texts.label_last(label);
        self.draft.texts.label_last(&std::mem::take(&mut self.label_above));
        Ok(())
    }

    /// Takes a declared item or a cost, and says whether the word is one.
    #[inline]
    fn take_word(&mut self, word: &str, line: Line<'_>) -> Result<bool, InputError> {
        if let Some(digits) = word.strip_prefix('|') {
            return match cost::after_mark('|', digits).and_then(|cost| self.draft.add_cost(cost)) {
                Err(_) if digits.contains("//") => Ok(false),
                taken => taken.map(|()| true).map_err(|cause| line.error_at(word, cause)),
            };
        }
        let (name, colour) = split_colour(word);
        let Some(item) = self.draft.find(name) else { return self.take_weighted(word, line) };
        if colour == Some("") {
            return Err(line.error_at(word, format!("no colour after the `:` of {}", quoted(word))));
        }
        self.draft.push(item, colour);
        Ok(true)
    }

    /// Takes a word such as `8|hours`, and says whether it is one.
    fn take_weighted(&mut self, word: &str, line: Line<'_>) -> Result<bool, InputError> {
        let (Some(weight), name, colour) = parts_of_entry(word) else { return Ok(false) };
        let Some(item) = self.draft.find(name).filter(|_| !weight.contains("//")) else {
            return Ok(false);
        };
        let cause = match (number(weight), colour) {
            (Some(Ok(weight)), None) => {
                self.draft.push_weighted(item, weight);
                return Ok(true);
            }
            (_, Some(_)) => "has both a weight and a colour".into(),
            _ if self.draft.find(weight).is_some() => return Ok(false),
            _ => format!("has no weight: a whole number from 1 to {}, as in `8|hours`", i32::MAX),
        };
        Err(line.error_at(word, format!("{} {cause}", quoted(word))))
    }

    #[cold]
    fn take_strange_word(&mut self, word: &str, line: Line<'_>) -> Result<Rest, InputError> {
        let after = line.text[offset(word, line.text) + word.len()..].trim_ascii_start();
        match word.split_once("//") {
            Some((before, _)) if before.is_empty() || self.take_word(before, line)? => {
                Ok(Rest::Comment)
            }
            None if word == "\\" && (after.is_empty() || after.starts_with("//")) => {
                Ok(Rest::NextLine)
            }
            _ => Err(line.error_at(word, self.unknown_item(word))),
        }
    }

    #[cold]
    fn unknown_item(&self, word: &str) -> String {
        let word = match parts_of_entry(word) {
            (Some(weight), name, _)
                if cost::parse(weight).is_some() && self.draft.find(weight).is_none() =>
            {
                name
            }
            _ => word,
        };
        let hint = if word.starts_with('#') || self.draft.find("#").is_some() {
            "; a comment starts with `|` or `//`, not with `#`"
        } else if word.contains('|') {
            "; a cost is a word of its own, as in `a b |7`"
        } else if self.draft.options() == 0
            && word.len() > 1
            && word.chars().all(|c| "01,[]".contains(c))
        {
            "; a 0/1 matrix has a separator between its cells, and no brackets"
        } else {
            ""
        };
        let name = Some(split_colour(word).0).filter(|name| !name.is_empty()).unwrap_or(word);
        let item_line = self.item_line;
        format!("unknown item {}: it is not among those of line {item_line}{hint}", quoted(name))
    }
}

/// What follows a word of an option that is no item and no cost.
enum Rest {
    Comment,
    NextLine,
}
