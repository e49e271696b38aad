//! All of a text at once, for the formats in which a line's end means little.

use super::{InputError, Lines};
use crate::format::text::Message;
use std::sync::Arc;

pub struct Whole {
    /// Every line ends in LF.
    pub text: String,
    file: Arc<str>,
}

impl Whole {
    pub fn of(lines: &mut Lines) -> Result<Self, InputError> {
        let mut text = String::new();
        while let Some(line) = lines.next_line()? {
            text.extend([line.text, "\n"]);
        }
        Ok(Self { text, file: Arc::clone(lines.file()) })
    }

    /// A fault in `part`. If that is no slice of the text, the fault is at the end.
    pub fn error_at(&self, part: &str, cause: impl Into<Message>) -> InputError {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or(self.text.trim_ascii_end());
        let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
        let line = before.matches('\n').count() as u64 + 1;
        InputError::new(Arc::clone(&self.file), cause).at_line(line).at_column(column)
    }
}
