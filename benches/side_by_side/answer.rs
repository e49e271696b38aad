//! What each kind of program prints, in a form that can be compared.

use dlx::BigUint;
use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::io::BufRead;

/// Long outputs are kept as hashes, so that this program stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Count(BigUint),
    /// The lowest cost, if there is a solution.
    Cost(Option<u64>),
    /// Each puzzle's solutions, counted up to 2, and the unique solutions if they were printed.
    Sudoku {
        counts: Vec<u8>,
        solutions: Option<u64>,
    },
    Text {
        lines: usize,
        hash: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    /// The other count is right but for a 64-bit counter's wrapping.
    Wrapped,
    Different,
}

impl Answer {
    /// From `dlx count`.
    pub fn count(output: impl BufRead) -> Option<Self> {
        output.lines().next()?.ok()?.parse().ok().map(Self::Count)
    }

    /// From `dlx best --json`.
    pub fn cost(output: impl BufRead) -> Option<Self> {
        let Some(line) = output.lines().next() else { return Some(Self::Cost(None)) };
        let solution: serde_json::Value = serde_json::from_str(&line.ok()?).ok()?;
        Some(Self::Cost(Some(solution["cost"].as_u64()?)))
    }

    /// From the report of one of Knuth's programs, unless it minimised instead of counting.
    pub fn reported_count(report: &str) -> Option<Self> {
        if report.contains(OPTIMUM) {
            return None;
        }
        // Some of them print the unsigned counter as signed.
        let count: i128 = word_after("Altogether ", report)?.parse().ok()?;
        Some(Self::Count((count as u64).into()))
    }

    /// From the report of one of Knuth's programs, unless it counted instead of minimising.
    pub fn reported_cost(report: &str) -> Option<Self> {
        match word_after(OPTIMUM, report) {
            Some(cost) => Some(Self::Cost(Some(cost.parse().ok()?))),
            None => report.contains("Altogether 0 solutions").then_some(Self::Cost(None)),
        }
    }

    /// From lines that are `COUNT [SOLUTION]`, or as `dlx sudoku` prints them.
    pub fn sudoku(output: impl BufRead) -> Option<Self> {
        let mut counts = Vec::new();
        let mut solutions = Some(DefaultHasher::new());
        for line in output.lines() {
            let line = line.ok()?;
            let (count, solution) = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["0" | "none"] => (0, None),
                ["1"] => (1, None),
                ["2"] | ["2", _] | [_, "multiple"] => (2, None),
                ["1", solution] | [solution] if solution.len() == 81 => (1, Some(solution)),
                _ => return None,
            };
            counts.push(count);
            match (solution, &mut solutions) {
                (Some(solution), Some(hasher)) => hasher.write(solution.as_bytes()),
                (None, _) if count == 1 => solutions = None,
                _ => {}
            }
        }
        let solutions = solutions.map(|hasher| hasher.finish());
        (!counts.is_empty()).then_some(Self::Sudoku { counts, solutions })
    }

    pub fn text(mut output: impl BufRead) -> Option<Self> {
        let mut lines = 0;
        let mut line = Vec::new();
        let mut hasher = DefaultHasher::new();
        while output.read_until(b'\n', &mut line).ok()? > 0 {
            hasher.write(&line);
            line.clear();
            lines += 1;
        }
        Some(Self::Text { lines, hash: hasher.finish() })
    }

    pub fn compare(&self, other: &Self) -> Agreement {
        match (self, other) {
            _ if self == other => Agreement::Same,
            (Self::Count(exact), Self::Count(other))
                if exact & BigUint::from(u64::MAX) == *other =>
            {
                Agreement::Wrapped
            }
            (Self::Sudoku { counts, .. }, Self::Sudoku { counts: other, solutions: None })
                if counts == other =>
            {
                Agreement::Same
            }
            _ => Agreement::Different,
        }
    }
}

const OPTIMUM: &str = "The optimum cost is $";

fn word_after<'t>(lead: &str, text: &'t str) -> Option<&'t str> {
    text.rsplit_once(lead)?.1.split_whitespace().next()
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Cost(Some(cost)) => write!(f, "cost {cost}"),
            Self::Cost(None) => write!(f, "no solution"),
            Self::Sudoku { counts, .. } => {
                let unique = counts.iter().filter(|&&count| count == 1).count();
                write!(f, "{unique} of {} unique", counts.len())
            }
            Self::Text { lines, .. } => write!(f, "{lines} lines"),
        }
    }
}
