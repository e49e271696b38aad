//! The first lines of a file, by which its format and its separator are chosen.

use crate::format::text::{InputError, KeptLine, Line, Lines};

/// The most lines that are looked at, comments aside.
const LINES: usize = 50;
const BYTES: usize = 1 << 20;

/// The size of the problem that some first lines would be, in one dialect.
pub struct Size {
    pub items: usize,
    pub options: usize,
}

/// It depends on the text alone: a pipe that pauses is waited for.
pub struct Head {
    /// Those that are not blank.
    lines: Vec<KeptLine>,
    /// The file has no other lines.
    pub is_whole: bool,
}

impl Head {
    /// Looks at the next lines, and leaves them to be read again.
    pub fn of(source: &mut Lines) -> Result<Self, InputError> {
        let mut head = Self { lines: Vec::new(), is_whole: false };
        let mut counted = 0;
        let mut bytes = 0;
        source.mark();
        // Read at least three lines even if the first is very long, because one line says little
        // about the format.
        while counted < LINES && (bytes < BYTES || (1..3).contains(&counted) && bytes < BYTES << 8)
        {
            let Some(line) = source.next_line()? else {
                head.is_whole = true;
                break;
            };
            bytes += line.text.len() + 1;
            if !line.text.trim_ascii().is_empty() {
                counted += usize::from(!is_comment(line.text));
                head.lines.push(line.keep());
            }
        }
        source.rewind();
        Ok(head)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines.iter().map(KeptLine::get)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.lines().map(|line| line.text).collect()
    }
}

/// Whether the line is a comment in the files that start with a heading or their sizes.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_ascii();
    text.starts_with(['#', '%', '|'])
        || text.starts_with("//")
        || text.split_ascii_whitespace().next() == Some("c")
}
