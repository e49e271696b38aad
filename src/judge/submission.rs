//! Someone's output, read beside a right answer.
//!
//! Both are a series of marks, each after a gap of white space. A wrong mark is a wrong answer.
//! A wrong gap is wrong spacing, which counts only if every mark of the whole output is right.

use super::words::Words;
use crate::format::text::{InputError, Lines, Message, quoted};
use std::fmt::{self, Display};

/// No right gap is this long, so no more of one is kept.
const LONGEST_GAP: usize = 16;

/// Why someone's output is not accepted.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    /// A mark is wrong.
    #[error("wrong answer: {0}")]
    Answer(InputError),
    /// Every mark is right, but the white space is not.
    #[error("wrong spacing, but every answer is right: {0}")]
    Spacing(InputError),
    /// No verdict: a file could not be read.
    #[error(transparent)]
    Unreadable(#[from] InputError),
}

/// What one mark is.
#[derive(Clone, Copy)]
pub enum Tokens {
    /// All that stands between white space.
    Words,
    /// Where every number has one digit, `416` is `4 1 6` badly spaced.
    Characters,
}

impl Tokens {
    /// The mark that `text` begins with.
    fn first_of(self, text: &str) -> &str {
        let end = match self {
            Self::Words => text.find(char::is_whitespace),
            Self::Characters => text.chars().next().map(char::len_utf8),
        };
        &text[..end.unwrap_or(text.len())]
    }
}

/// Whether wrong spacing is a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// It must be the judge's own.
    Exact,
    /// Any white space will do.
    Ignored,
}

/// A case, or one of its cells.
#[derive(Clone, Copy)]
struct Spot<'c> {
    case: &'c str,
    cell: Option<(usize, usize)>,
}

impl Display for Spot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.case)?;
        self.cell
            .map_or(Ok(()), |(row, column)| write!(f, ", row {}, column {}", row + 1, column + 1))
    }
}

/// Someone's output, which is read case by case beside the right answers.
///
/// Both are a series of marks with white space between them. Each method fails if the output cannot be read.
pub struct Submission {
    words: Words,
    marks: Tokens,
    spacing: Spacing,
    /// The white space since the last mark: in the output, and in the right answer.
    gap: String,
    right_gap: String,
    /// Where the last mark was, since the gap after the final one is its case's fault.
    last_case: String,
    first_wrong_gap: Option<InputError>,
}

impl Submission {
    /// Reads nothing yet.
    pub fn new(lines: Lines, marks: Tokens, spacing: Spacing) -> Self {
        let (gap, right_gap, last_case) = Default::default();
        Self {
            words: Words::new(lines),
            marks,
            spacing,
            gap,
            right_gap,
            last_case,
            first_wrong_gap: None,
        }
    }

    /// Reads one case. `answer` is a right one, whose last `side` × `side` marks are cells.
    /// The others must be matched exactly. `judge_cell` gets each cell's index, its mark in
    /// `answer` and its mark in the output, and says what is wrong with that.
    pub fn expect(
        &mut self,
        case: &str,
        answer: &str,
        side: usize,
        mut judge_cell: impl FnMut(usize, &str, &str) -> Result<(), String>,
    ) -> Result<(), Rejection> {
        let (marks, tail) = split(answer, self.marks);
        let first_cell = marks.len() - side * side;
        for (index, &RightMark { gap, mark, line }) in marks.iter().enumerate() {
            let cell = index.checked_sub(first_cell);
            let spot = Spot { case, cell: cell.map(|cell| (cell / side, cell % side)) };
            if !self.skip_gap()? {
                return Err(self.wrong_answer(format_args!("{spot}: the output ends too soon")));
            }
            let found = self.marks.first_of(self.words.rest_of_line());
            let verdict = match cell {
                Some(cell) => judge_cell(cell, mark, found),
                None if mark == found => Ok(()),
                None => Err(format!("expected {}, found {}", quoted(line), self.quoted_line())),
            };
            verdict.map_err(|reason| self.wrong_answer(format_args!("{spot}: {reason}")))?;
            let length = found.len();
            self.right_gap.push_str(gap);
            self.close_gap(spot, "before it");
            self.words.take(length);
        }
        self.right_gap.push_str(tail);
        case.clone_into(&mut self.last_case);
        Ok(())
    }

    /// Whether a line of exactly this many words comes next.
    pub fn is_at_row_of(&mut self, words: usize) -> Result<bool, InputError> {
        Ok(self.is_at_line_start()? && self.words.left_on_line(words + 1) == words)
    }

    /// Whether this line comes next, and then a blank line or the end.
    pub fn is_at_paragraph(&mut self, line: &str) -> Result<bool, InputError> {
        Ok(self.is_at_line_start()?
            && self.words.rest_of_line().trim_end() == line
            && self.words.ends_paragraph()?)
    }

    /// A wrong answer at the mark in hand.
    pub fn wrong_answer(&self, cause: impl Into<Message>) -> Rejection {
        Rejection::Answer(self.words.error_here(cause))
    }

    /// The verdict, once every case has been read.
    pub fn finish(mut self) -> Result<(), Rejection> {
        let case = std::mem::take(&mut self.last_case);
        let case = if case.is_empty() { "the input has no case" } else { &case };
        if self.skip_gap()? {
            let cause = format_args!("{case}: the output should end, not go on with");
            return Err(self.wrong_answer(format_args!("{cause} {}", self.quoted_line())));
        }
        self.close_gap(Spot { case, cell: None }, "at the end of the output");
        self.first_wrong_gap.map_or(Ok(()), |fault| Err(Rejection::Spacing(fault)))
    }

    fn is_at_line_start(&mut self) -> Result<bool, InputError> {
        Ok(self.skip_gap()? && (self.last_case.is_empty() || self.gap.contains('\n')))
    }

    /// Whether a mark follows.
    fn skip_gap(&mut self) -> Result<bool, InputError> {
        let gap = &mut self.gap;
        self.words.skip_space(|space| {
            gap.extend(space.chars().take(LONGEST_GAP.saturating_sub(gap.len())));
        })
    }

    fn close_gap(&mut self, spot: Spot<'_>, side: &str) {
        let Self { gap, right_gap, .. } = self;
        if self.spacing == Spacing::Exact && gap != right_gap && self.first_wrong_gap.is_none() {
            let cause = format_args!("{spot}: expected {right_gap:?} {side}, found {gap:?}");
            self.first_wrong_gap = Some(self.words.error_here(cause));
        }
        gap.clear();
        right_gap.clear();
    }

    fn quoted_line(&self) -> String {
        quoted(self.words.whole_line().trim())
    }
}

#[derive(Clone, Copy)]
struct RightMark<'a> {
    gap: &'a str,
    mark: &'a str,
    line: &'a str,
}

/// The marks of a right answer, and the white space after the last.
fn split(answer: &str, kind: Tokens) -> (Vec<RightMark<'_>>, &str) {
    let mut marks = Vec::new();
    let mut rest = answer;
    let mut line = "";
    while let Some(start) = rest.find(|c: char| !c.is_whitespace()) {
        let (gap, after_gap) = rest.split_at(start);
        if marks.is_empty() || gap.contains('\n') {
            line = after_gap.lines().next().unwrap_or_default();
        }
        let mark = kind.first_of(after_gap);
        marks.push(RightMark { gap, mark, line });
        rest = &after_gap[mark.len()..];
    }
    (marks, rest)
}
