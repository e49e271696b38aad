//! The answer to one puzzle, as a line, as boxed grids or as JSON.

use super::Symbols;
use super::write::{self, write_boxed, write_line};
use crate::sudoku::{Answer, Generated};
use dlx::Difficulty;
use serde::Serialize;

/// How answers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A grid on one line.
    Line,
    /// A grid in rows, with a frame round each box or region.
    Boxed,
    /// JSON Lines.
    Json,
}

/// A generated puzzle in JSON.
#[derive(Serialize)]
struct NewPuzzle {
    puzzle: String,
    solution: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<String>,
    minimal: bool,
}

#[derive(Default, Serialize)]
struct JsonAnswer {
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    at_limit: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    difficulty: Option<&'static str>,
}

impl Style {
    /// The whole lines that say `answer`.
    #[inline]
    pub fn answer(self, answer: &Answer, symbols: &Symbols) -> Vec<u8> {
        let (status, grid, second) = match answer {
            Answer::Solved(grid) | Answer::Listed(grid, _) => ("solved", grid, None),
            Answer::Unique(grid) => ("unique", grid, None),
            Answer::Multiple(grid, second) => ("multiple", grid, second.as_ref()),
            Answer::Deduced(grid) => ("deduced", grid, None),
            Answer::Count(count) => return self.count(count.to_string(), false),
            Answer::AtLeast(count) => return self.count(count.to_string(), true),
            Answer::Unsolvable => return self.word("none", None),
            Answer::Rated(None) => return self.word("multiple", None),
            Answer::Rated(Some(Difficulty::Forced)) => return self.word("unique", Some("forced")),
            Answer::Rated(Some(Difficulty::Blocked)) => {
                return self.word("unique", Some("blocked"));
            }
            Answer::Rated(Some(_)) => return self.word("unique", Some("search")),
            Answer::Unsolved => return Vec::new(),
        };
        let multiple = matches!(answer, Answer::Multiple(..));
        let mut text = Vec::with_capacity(grid.digits().len() + 1);
        match self {
            Self::Line => {
                write_line(&mut text, grid, symbols);
                text.extend(if multiple { &b" multiple"[..] } else { b"" });
                if let Some(second) = second {
                    text.push(b' ');
                    write_line(&mut text, second, symbols);
                }
                text.push(b'\n');
            }
            Self::Boxed => {
                write_boxed(&mut text, grid, symbols);
                text.extend(if multiple { &b"multiple\n"[..] } else { b"" });
                second.inspect(|second| write_boxed(&mut text, second, symbols));
            }
            Self::Json => {
                let line = |grid| symbols.line(grid);
                let status = Some(status);
                let grid = Some(line(grid));
                let second = second.map(line);
                let puzzle = if let Answer::Listed(_, it) = answer { Some(*it) } else { None };
                text = json(&JsonAnswer { puzzle, status, grid, second, ..JsonAnswer::default() });
            }
        }
        text
    }

    /// The line for a new puzzle. JSON has its solution too. Any other style gives the line that reads
    /// as this puzzle: its cells, and its map if it has one.
    pub fn generated(self, new: &Generated, symbols: &Symbols) -> Vec<u8> {
        let puzzle = symbols.line(&new.puzzle);
        let regions = write::map(&new.puzzle);
        if self == Self::Json {
            let solution = symbols.line(&new.solution);
            return json(&NewPuzzle { puzzle, solution, regions, minimal: new.is_minimal });
        }
        let beside = regions.map(|map| format!(" {map}")).unwrap_or_default();
        format!("{puzzle}{beside}\n").into()
    }

    /// What takes the place of a damaged puzzle.
    pub fn error(self) -> Vec<u8> {
        self.word("error", None)
    }

    fn word(self, status: &'static str, difficulty: Option<&'static str>) -> Vec<u8> {
        match self {
            Self::Json => {
                json(&JsonAnswer { status: Some(status), difficulty, ..JsonAnswer::default() })
            }
            _ => format!("{}\n", difficulty.unwrap_or(status)).into(),
        }
    }

    fn count(self, count: String, at_limit: bool) -> Vec<u8> {
        match self {
            Self::Json => {
                json(&JsonAnswer { count: Some(count), at_limit, ..JsonAnswer::default() })
            }
            _ => (count + if at_limit { "+\n" } else { "\n" }).into(),
        }
    }
}

fn json(record: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("a record is only plain values");
    line.push(b'\n');
    line
}
