//! The last line of `--stats`.

use dlx_puzzles::sudoku::Answer;
use std::collections::BTreeMap;
use std::time::Duration;

/// The heading under which a puzzle is counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Nothing is known of further solutions.
    Solved,
    Unique,
    Multiple,
    Unsolvable,
    Damaged,
    Drawn,
}

impl Class {
    pub fn of(answer: &Answer) -> Self {
        match answer {
            Answer::Unsolvable => Self::Unsolvable,
            Answer::Count(count) if count.bits() == 0 => Self::Unsolvable,
            Answer::Solved(_) | Answer::AtLeast(1) => Self::Solved,
            Answer::Unsolved => Self::Drawn,
            Answer::Unique(_) | Answer::Rated(Some(_)) => Self::Unique,
            Answer::Count(count) if count.bits() == 1 => Self::Unique,
            Answer::Deduced(shared) if !shared.digits().contains(&0) => Self::Unique,
            _ => Self::Multiple,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::Unsolvable => "none",
            Self::Damaged => "error",
            Self::Drawn => "drawn",
        }
    }
}

#[derive(Default)]
pub struct Totals {
    pub puzzles: u64,
    by_class: BTreeMap<Class, u64>,
}

impl Totals {
    pub fn add(&mut self, class: Class) {
        self.puzzles += 1;
        *self.by_class.entry(class).or_default() += 1;
    }

    pub fn summary(&self, took: Duration) -> String {
        let classes = self.by_class.iter().map(|(class, n)| format!(", {n} {}", class.name()));
        let puzzles = self.puzzles;
        let rate = self.puzzles as f64 / took.as_secs_f64();
        let noun = if puzzles == 1 { "puzzle" } else { "puzzles" };
        let places = 2 * usize::from(rate < 100.0);
        format!("{puzzles} {noun}{}; {rate:.places$} puzzles a second", String::from_iter(classes))
    }
}
