//! The formats of DLX1, DLX2, DLX3 and DLX5, all at once and with names of any length, under one
//! choice of what `//` and `\` mean.

use super::item;
use crate::format::cover_file::draft::{Draft, OptionFault};
use crate::format::cover_file::{
    CoverFile, ITEM_LIMIT, Reader, Settings, cost, over_limit, trailing_comment,
};
use crate::format::text::{InputError, KeptLine, Line, quoted};
use dlx::BuildError;
use std::collections::HashMap;
use std::sync::Arc;

/// What `//` means on the item line. In an option it starts a comment unless it is in a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slashes {
    /// Words that start with it are names, up to the last one that an option needs.
    Names,
    /// The same, but on its own it starts a comment.
    LongerNames,
    /// At the start of a word, it starts a comment.
    Comment,
    /// It starts a comment even within a word.
    CommentAnywhere,
}

impl Slashes {
    /// The item line without its comment.
    pub fn uncommented(self, text: &str) -> &str {
        let mut words = text.split_ascii_whitespace();
        let comment = match self {
            _ if !text.contains("//") => None,
            Self::Names => None,
            Self::LongerNames => words.find(|word| *word == "//"),
            Self::Comment => words.find(|word| is_slashed(word)),
            Self::CommentAnywhere => text.matches("//").next(),
        };
        &text[..comment.map_or(text.len(), |comment| offset(comment, text))]
    }

    pub fn are_names(self) -> bool {
        matches!(self, Self::Names | Self::LongerNames)
    }
}

fn is_slashed(word: &str) -> bool {
    word.trim_start_matches('|').starts_with("//")
}

fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

pub struct Parser {
    slashes: Slashes,
    /// A last word `\` carries the item line on to the next.
    joins_items: bool,
    draft: Draft,
    item_line: Option<KeptLine>,
    items_go_on: bool,
    past_divider: bool,
    /// How many bytes of the item line have been declared.
    declared: usize,
    /// The names that may yet be a comment, each with the bytes to declare if an option uses it.
    undeclared: HashMap<String, usize>,
    /// Some option has used a name that starts with `//`.
    needs_slashes: bool,
    /// The earlier lines of an option that goes on after a `\`.
    begun: String,
    /// The next option's label, from a line `| // label` above it.
    label_above: String,
}

impl Reader for Parser {
    #[inline]
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if self.items_go_on { self.take_items(line) } else { self.take_option(line) }
    }

    fn evidence(&self) -> usize {
        self.draft.options()
    }

    fn finish(self: Box<Self>, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let fault = |cause| Err(InputError::new(Arc::clone(file), cause));
        if self.items_go_on || self.draft.has_open_option() {
            return fault("the file ends after a `\\`");
        }
        if self.slashes.are_names() && !self.needs_slashes {
            return fault("no option uses a name that starts with `//`");
        }
        self.draft.finish(file)
    }
}

impl Parser {
    /// The first line that it takes is the item line.
    pub fn new(slashes: Slashes, joins_items: bool, settings: Settings<'_>) -> Self {
        Self {
            slashes,
            joins_items,
            draft: Draft::new(settings),
            item_line: None,
            items_go_on: true,
            past_divider: false,
            declared: 0,
            undeclared: HashMap::new(),
            needs_slashes: false,
            begun: String::new(),
            label_above: String::new(),
        }
    }

    fn take_items(&mut self, line: Line<'_>) -> Result<(), InputError> {
        let mut text = self.slashes.uncommented(line.text).trim_ascii_end();
        let mut names = text.split_ascii_whitespace().filter(|word| *word != "|");
        if let Some(one_too_many) = names.nth(ITEM_LIMIT) {
            return Err(line.error_at(one_too_many, over_limit(ITEM_LIMIT, "items")));
        }
        let begun = text.strip_suffix('\\').filter(|_| self.joins_items);
        self.items_go_on = begun.is_some() || self.joins_items && text.is_empty();
        text = begun.unwrap_or(text);
        let mut end = text.len();
        if self.slashes.are_names() {
            for word in text.split_ascii_whitespace().rev() {
                self.undeclared.insert(item::split(word).0.to_owned(), end);
                if is_slashed(word) {
                    end = offset(word, line.text);
                }
            }
        }
        self.item_line.get_or_insert_with(|| line.keep());
        self.declared = end;
        self.declare(&text[..end], line)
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
                item::parse(word, self.past_divider)
                    .and_then(|(name, times)| self.draft.declare(name, times))
                    .map_err(|cause| line.error_at(word, cause))?;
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
        let names_may_be_slashed = self.slashes.are_names();
        for word in text.split_ascii_whitespace() {
            if !self.take_word(word, line)? {
                match self.take_strange_word(word, line)? {
                    Rest::Words => {}
                    Rest::Comment if self.draft.has_open_option() => {
                        label = trailing_comment(&text[offset(word, text)..]);
                        break;
                    }
                    Rest::Comment => return Ok(()),
                    Rest::NextLine => {
                        self.begun.push_str(&text[..offset(word, text)]);
                        return Ok(());
                    }
                }
            }
            self.needs_slashes |= names_may_be_slashed && word.starts_with("//");
        }
        self.draft.end_option(|cause| line.error(cause)).map_err(|fault| place(&fault, line))?;
        match self.begun.is_empty() {
            true => self.draft.texts.push(text),
            false => self.draft.texts.push(&(std::mem::take(&mut self.begun) + text)),
        }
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
        let Some(item) = self.draft.find(name) else { return Ok(false) };
        if colour == Some("") {
            return Err(line.error_at(word, format!("no colour after the `:` of {}", quoted(word))));
        }
        self.draft.push(item, colour);
        Ok(true)
    }

    #[cold]
    fn take_strange_word(&mut self, word: &str, line: Line<'_>) -> Result<Rest, InputError> {
        let end = self.undeclared.get(split_colour(word).0).filter(|&&end| end > self.declared);
        if let Some((&end, items)) = end.zip(self.item_line.take_if(|_| end.is_some())) {
            let start = std::mem::replace(&mut self.declared, end);
            self.declare(&items.get().text[start..end], items.get())?;
            self.item_line = Some(items);
            if self.take_word(word, line)? {
                return Ok(Rest::Words);
            }
        }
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
        let item_line = self.item_line.as_ref().map_or(0, |line| line.get().number);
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

/// What follows a word of an option.
enum Rest {
    Words,
    Comment,
    NextLine,
}

/// Finds the word that the builder objects to.
#[cold]
fn place(error: &OptionFault, line: Line<'_>) -> InputError {
    let naming =
        |name| line.text.split_ascii_whitespace().filter(move |word| split_colour(word).0 == name);
    let word = match error {
        OptionFault::Unsound(BuildError::RepeatedItem(name)) => naming(name).nth(1),
        OptionFault::Unsound(BuildError::ColouredPrimary(name)) => {
            naming(name).find(|word| word.contains(':'))
        }
        _ => None,
    };
    word.map_or_else(|| line.error(error), |word| line.error_at(word, error))
}
