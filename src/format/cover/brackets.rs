//! miniexact's format: `< primary items > [ secondary items ]`, then options that end in `;`.
//!
//! Line ends are only white space, so a phrase is gathered until its closing mark.

use crate::cost;
use crate::format::cover_file::draft::{self, Draft, Times};
use crate::format::cover_file::{CoverFile, Reader, each_line, trailing_comment};
use crate::format::text::{InputError, Line, Lines, Message, quoted};

const MARKS: [char; 7] = ['<', '>', '[', ']', ':', ';', '$'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum BracketSection {
    Start,
    Primary,
    AfterPrimary,
    Secondary,
    Options,
}

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let section = BracketSection::Start;
    let draft = Draft::new(settings);
    let mut reader = BracketParser { section, draft, phrase: Vec::new(), goes_on: false, start: 1 };
    each_line(lines, |line| reader.take(line))?;
    let cause = match reader.section {
        BracketSection::Start | BracketSection::Primary | BracketSection::Secondary => {
            "a bracket is not closed"
        }
        // The file may have been cut short, or its lines may be meant as options.
        _ if reader.draft.has_open_option() || !reader.phrase.is_empty() => {
            "the last option has no `;`, which must end each one"
        }
        _ => return reader.draft.finish(lines),
    };
    Err(lines.error(cause).at_line(reader.start))
}

struct BracketParser {
    section: BracketSection,
    draft: Draft,
    /// The words of `name:1;3`, `name:colour` or `$7`, until the next one begins.
    phrase: Vec<String>,
    /// A mark has come, so the next word belongs to the phrase.
    goes_on: bool,
    /// The line on which the phrase starts.
    start: u64,
}

impl BracketParser {
    fn take_token(&mut self, token: &str, line: Line<'_>) -> Result<(), InputError> {
        use BracketSection::{AfterPrimary, Options, Primary, Secondary, Start};
        let is_word = !token.starts_with(MARKS);
        match (self.section, token, self.phrase.len()) {
            _ if is_word && std::mem::take(&mut self.goes_on) => self.phrase.push(token.into()),
            _ if self.goes_on => return Err(line.error_at(token, "expected a name or a number")),
            (Primary | Options, ":", 1) | (Primary, ":" | ";", 2) => self.goes_on = true,
            (section, ..) => {
                let start = std::mem::replace(&mut self.start, line.number);
                self.end_phrase().map_err(|cause| line.error(cause).at_line(start))?;
                self.section = match (section, token) {
                    (Start, "<") => Primary,
                    (Primary, ">") => AfterPrimary,
                    (AfterPrimary, "[") => Secondary,
                    (Secondary, "]") => Options,
                    (Options, ";") if self.draft.has_open_option() => {
                        self.draft.end_option(line, token)?;
                        Options
                    }
                    (Primary | Secondary, _) if is_word => self.begin(token, section),
                    (AfterPrimary | Options, _) if is_word || token == "$" => {
                        self.begin(token, Options)
                    }
                    _ => {
                        let cause = format!(
                            "{} is out of place in `< items > [ items ] option;`",
                            quoted(token)
                        );
                        return Err(line.error_at(token, cause));
                    }
                };
            }
        }
        Ok(())
    }

    fn begin(&mut self, token: &str, section: BracketSection) -> BracketSection {
        self.phrase.push(token.into());
        self.goes_on = token == "$";
        section
    }

    fn end_phrase(&mut self) -> Result<(), Message> {
        let phrase = std::mem::take(&mut self.phrase);
        let Some((name, rest)) = phrase.split_first() else { return Ok(()) };
        if self.section != BracketSection::Options {
            let times = rest.first().zip(rest.last()).map_or(Ok(Times::Usual), |(min, max)| {
                let no_number = || format!("the bounds of {} are not whole numbers", quoted(name));
                draft::bounds(min, max).ok_or_else(no_number)?.map(Times::Between)
            })?;
            let times =
                if self.section == BracketSection::Primary { times } else { Times::Secondary };
            return self.draft.declare(name, times).map(drop);
        }
        self.draft.texts.begin(if self.draft.has_open_option() { " " } else { "" });
        self.draft.texts.begin(&phrase.join(if name == "$" { "" } else { ":" }));
        if let ("$", [digits]) = (&**name, rest) {
            return Ok(self.draft.add_cost(cost::after_mark('$', digits)?)?);
        }
        let unknown = || format!("unknown item {}: it is not within the brackets", quoted(name));
        let item = self.draft.find(name).ok_or_else(unknown)?;
        self.draft.push(item, rest.first().map(String::as_str));
        Ok(())
    }

    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if line.text.trim_ascii_start().starts_with('|') {
            return Ok(());
        }
        let options_before = self.draft.options();
        for word in line.text.split_ascii_whitespace().take_while(|word| !word.starts_with("//")) {
            for piece in word.split_inclusive(MARKS) {
                let (name, mark) = piece.split_at(piece.trim_end_matches(MARKS).len());
                let mut tokens = [name, mark].into_iter().filter(|token| !token.is_empty());
                tokens.try_for_each(|token| self.take_token(token, line))?;
            }
        }
        if self.draft.options() > options_before && !self.draft.has_open_option() {
            self.draft.texts.label_last(trailing_comment(line.text));
        }
        Ok(())
    }
}
