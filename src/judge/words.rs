//! A text as words and the white space between them, whatever its lines.

use crate::format::text::{InputError, Lines, Message};

pub struct Words {
    lines: Lines,
    /// The current line with its `\n`, of which `offset` bytes, or `column` characters, are taken.
    text: String,
    offset: usize,
    column: usize,
}

impl Words {
    pub fn new(lines: Lines) -> Self {
        Self { lines, text: String::new(), offset: 0, column: 0 }
    }

    /// Moves to the next word, if there is one, and shows `passed` the white space on the way.
    pub fn skip_space(&mut self, mut passed: impl FnMut(&str)) -> Result<bool, InputError> {
        loop {
            let rest = self.rest_of_line();
            let length = rest.len() - rest.trim_start().len();
            passed(self.take(length));
            if self.offset < self.text.len() {
                return Ok(true);
            }
            let Some(line) = self.lines.next_line()? else { return Ok(false) };
            line.text.clone_into(&mut self.text);
            self.text.push('\n');
            self.offset = 0;
            self.column = 0;
        }
    }

    pub fn whole_line(&self) -> &str {
        &self.text
    }

    pub fn rest_of_line(&self) -> &str {
        &self.text[self.offset..]
    }

    /// What is left of the word at hand.
    pub fn word(&self) -> &str {
        self.rest_of_line().split(char::is_whitespace).next().unwrap_or_default()
    }

    /// Moves on by this many bytes of the line.
    pub fn take(&mut self, bytes: usize) -> &str {
        let taken = &self.text[self.offset..][..bytes];
        self.offset += bytes;
        self.column += taken.chars().count();
        taken
    }

    /// Counts no further than `most`.
    pub fn left_on_line(&self, most: usize) -> usize {
        self.rest_of_line().split_whitespace().take(most).count()
    }

    /// Whether a blank line, or the end, follows the current line.
    pub fn ends_paragraph(&mut self) -> Result<bool, InputError> {
        self.lines.mark();
        let blank = self.lines.next_line()?.is_none_or(|line| line.text.trim().is_empty());
        self.lines.rewind();
        Ok(blank)
    }

    pub fn line(&self) -> u64 {
        self.lines.number().max(1)
    }

    pub fn column(&self) -> usize {
        self.column + 1
    }

    /// A fault on the current line.
    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        self.lines.error(cause).at_line(self.line())
    }

    /// A fault in the word at hand, or at the end of the text.
    pub fn error_here(&self, cause: impl Into<Message>) -> InputError {
        let error = self.error(cause);
        if self.offset < self.text.len() { error.at_column(self.column()) } else { error }
    }
}
