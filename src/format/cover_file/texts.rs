//! What the file wrote for each option: its text, and perhaps a label.

use dlx::OptionId;
use std::borrow::Cow;

/// Each option as the file wrote it, if a command wants to print options or to find them.
#[derive(Debug, Default)]
pub struct OptionTexts {
    wanted: bool,
    /// The header of a table, with its line end. A solution is printed under it.
    heading: String,
    texts: Strings,
    labels: Strings,
    /// The position of each label's option, rising.
    labelled: Vec<usize>,
}

/// Many strings in one allocation.
#[derive(Debug, Default)]
struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }

    #[inline]
    fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }

    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}

impl OptionTexts {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, ..Self::default() }
    }

    pub fn set_heading(&mut self, line: &str) {
        self.heading = format!("{}\n", printable(line));
    }

    pub fn heading(&self) -> &str {
        &self.heading
    }

    /// Adds to the start of the text that is pushed next.
    pub fn begin(&mut self, text: &str) {
        if self.wanted {
            self.texts.text.push_str(&printable(text));
        }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        if self.wanted {
            self.texts.push(&printable(text));
        }
    }

    /// Labels the option that was pushed last, unless it has a label or this one is blank.
    #[inline]
    pub fn label_last(&mut self, label: &str) {
        let label = label.trim_ascii();
        let last = self.texts.ends.len().checked_sub(1);
        if !label.is_empty() && self.labelled.last().copied() != last {
            self.labelled.extend(last);
            self.labels.push(&printable(label));
        }
    }

    /// # Panics
    /// If the texts were not wanted.
    #[inline]
    pub fn get(&self, option: OptionId) -> &str {
        self.texts.get(option.index())
    }

    pub fn label(&self, option: OptionId) -> Option<&str> {
        self.labelled.binary_search(&option.index()).ok().map(|index| self.labels.get(index))
    }

    /// The positions of the options with this label.
    pub fn with_label(&self, label: &str) -> impl Iterator<Item = usize> {
        let indices = (0..self.labelled.len()).filter(move |&it| self.labels.get(it) == label);
        indices.map(|index| self.labelled[index])
    }

    pub fn bytes(&self) -> usize {
        self.texts.bytes() + self.labels.bytes() + size_of_val(&self.labelled[..])
    }
}

/// The text with nothing in it that a terminal would obey.
#[inline]
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_obeyed = |letter: char| letter.is_control() && !matches!(letter, '\t' | '\n');
    let shown = |it: char| if is_obeyed(it) { it.escape_default().to_string() } else { it.into() };
    if text.contains(is_obeyed) { text.chars().map(shown).collect() } else { text.into() }
}

/// What follows the `//` of a line's trailing comment, or nothing.
pub fn trailing_comment(text: &str) -> &str {
    text.split_once("//").map_or("", |(_, comment)| comment)
}
