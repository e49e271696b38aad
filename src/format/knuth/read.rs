//! Reading Knuth's format, where `//` may start a comment or a name.
//!
//! Only the whole file can tell which. So an item line that leaves it open gets a parser for each
//! meaning, and the first that reads to the end is right.

use super::parser::{Parser, Slashes};
use crate::format::cover_file::{self, Attempt, CoverFile, Settings};
use crate::format::text::{InputError, Line};
use std::sync::Arc;

pub struct Reader<'a> {
    settings: Settings<'a>,
    /// In order of preference.
    readings: Vec<Reading>,
    /// A line has come that is no comment by any reading.
    has_items: bool,
}

struct Reading {
    slashes: Slashes,
    item_line: u64,
    attempt: Attempt<Parser>,
}

impl<'a> Reader<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        Self { settings, readings: Vec::new(), has_items: false }
    }

    /// Adds a reading for each thing that `line` could declare.
    fn fork(&mut self, line: Line<'_>) {
        use Slashes::{Comment, CommentAnywhere, LongerNames, Names};
        let text = line.text.trim_ascii();
        self.has_items = !text.starts_with("//");
        if !self.has_items && !self.readings.is_empty() {
            return;
        }
        let [all, longer, plain, least] =
            [Names, LongerNames, Comment, CommentAnywhere].map(|it| it.uncommented(text));
        let meanings = [
            (Names, false, all.len() > longer.len()),
            (LongerNames, false, longer.len() > plain.len()),
            (Comment, false, self.has_items),
            (Comment, true, plain.trim_ascii_end().ends_with(" \\")),
            (CommentAnywhere, false, !least.is_empty() && least.len() < plain.len()),
        ];
        for (slashes, joins, _) in meanings.into_iter().filter(|&(.., possible)| possible) {
            let attempt = Attempt::new(Box::new(Parser::new(slashes, joins, self.settings)));
            self.readings.push(Reading { slashes, item_line: line.number, attempt });
        }
    }

    /// The fault of the reading that got furthest, where `//` is a comment if that is as good.
    fn fault(&self) -> Option<InputError> {
        let merit = |it: &&Reading| (it.attempt.evidence(), !it.slashes.are_names());
        self.readings.iter().rev().max_by_key(merit)?.attempt.fault().cloned()
    }
}

impl cover_file::Reader for Reader<'_> {
    #[inline]
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if !self.has_items {
            if line.text.trim_ascii_start().starts_with('|') {
                return Ok(());
            }
            self.fork(line);
        }
        let mut any_holds = !self.has_items;
        for reading in &mut self.readings {
            any_holds |= reading.attempt.take(line);
        }
        if any_holds { Ok(()) } else { self.fault().map_or(Ok(()), Err) }
    }

    fn evidence(&self) -> usize {
        self.readings.iter().map(|reading| reading.attempt.evidence()).max().unwrap_or(0)
    }

    fn finish(self: Box<Self>, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let in_file = |cause| InputError::new(Arc::clone(file), cause);
        let holds_as_comment =
            |it: &Reading| !it.slashes.are_names() && it.attempt.fault().is_none();
        let comment_would_do = self.readings.iter().any(holds_as_comment);
        let (mut fault, mut as_name) = (None, None);
        for Reading { slashes, item_line, attempt } in self.readings {
            let broke_midway = attempt.evidence() > 0 && attempt.fault().is_some();
            match attempt.finish(file) {
                Ok(mut read) => {
                    if slashes == Slashes::Names && comment_would_do {
                        let cause = "`//` is read as an item's name, since an option uses it";
                        read.warnings.push(|| in_file(cause).at_line(item_line));
                    }
                    as_name.into_iter().for_each(|warning| read.warnings.push(|| warning));
                    return Ok(read);
                }
                Err(error) if slashes == Slashes::LongerNames && broke_midway => {
                    as_name = Some(error.and("so `//` is read as the start of a comment"));
                }
                Err(_) if slashes.are_names() => {}
                Err(error) => drop(fault.get_or_insert(error)),
            }
        }
        Err(fault.unwrap_or_else(|| in_file("no items: the file is empty, or has only comments")))
    }
}
