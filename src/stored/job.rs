//! Which search a checkpoint or a shard record belongs to.

use crate::cover::{CoverFile, WhatIf};
use dlx::{OptionId, Problem, Shard};
use serde::{Deserialize, Serialize};
use std::fmt;
use xxhash_rust::xxh3::Xxh3;

/// One search: its question, its problem and its shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// The question.
    #[serde(flatten)]
    pub task: Task,
    /// The problem's fingerprint in hexadecimal, hashed again with any what-ifs and restated costs.
    pub problem: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    take: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    without: Vec<usize>,
    /// `None` for the whole search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Part>,
}

/// The question of a stored search. It is displayed as the `dlx` command that asks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Task {
    /// Counting the solutions.
    Count,
    /// Finding the cheapest solutions.
    Best {
        /// How many.
        top: usize,
    },
    /// Finding the dearest solutions.
    #[serde(rename = "best-maximise")]
    Dearest {
        /// How many.
        top: usize,
    },
    /// Listing every solution.
    Solve,
}

/// Shard `index` of `of`, by version `rule` of the way to split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// From 1.
    pub index: u32,
    /// The number of shards.
    pub of: u32,
    /// See [`Shard::RULE`].
    pub rule: u32,
}

impl Job {
    /// The job without what-ifs.
    pub fn new(task: Task, problem: &Problem, shard: Option<Shard>) -> Self {
        let part = |shard: Shard| Part { index: shard.index(), of: shard.of(), rule: Shard::RULE };
        let problem = format!("{:032x}", problem.fingerprint());
        Self { task, problem, take: Vec::new(), without: Vec::new(), shard: shard.map(part) }
    }

    /// The same job under these what-ifs.
    #[must_use]
    pub fn under(self, what_if: &WhatIf) -> Self {
        let positions = |options: &[OptionId]| options.iter().map(|it| it.index()).collect();
        let job = Self {
            take: positions(&what_if.taken),
            without: positions(&what_if.ruled_out),
            ..self
        };
        match job.flags() {
            Some(flags) => job.hashed_with([flags]),
            None => job,
        }
    }

    /// For a job on the restated problem of a file's objective, which many sets of costs give alike.
    #[must_use]
    pub fn with_costs_of(self, file: &CoverFile) -> Self {
        let costs = file.problem.options().map(|option| file.cost(option));
        let costs = costs.chain(file.costs.all_penalties());
        self.hashed_with(costs.map(|cost| cost.normalize().to_string()))
    }

    /// Stored files hold the result, so the bytes that it hashes must never change.
    fn hashed_with(self, words: impl IntoIterator<Item = String>) -> Self {
        let mut hasher = Xxh3::new();
        for word in [self.problem].into_iter().chain(words) {
            hasher.update((word + " ").as_bytes());
        }
        Self { problem: format!("{:032x}", hasher.digest128()), ..self }
    }

    /// The what-ifs as the command gives them, if there are any. This text is hashed, so it must not change.
    fn flags(&self) -> Option<String> {
        let take = self.take.iter().map(|position| format!("--take {position}"));
        let without = self.without.iter().map(|position| format!("--without {position}"));
        take.chain(without).reduce(|all, flag| all + " " + &flag)
    }

    /// How this job differs from `other`, if in more than the shard's index.
    pub fn mismatch(&self, other: &Self) -> Option<String> {
        if self.task != other.task {
            return Some(format!("another command (`{}`, not `{}`)", self.task, other.task));
        }
        if self.flags() != other.flags() {
            let [own, other] =
                [self, other].map(|it| it.flags().map_or("none".into(), |it| format!("`{it}`")));
            return Some(format!("other what-ifs ({own}, not {other})"));
        }
        if self.problem != other.problem {
            return Some(format!("another problem ({}, not {})", self.problem, other.problem));
        }
        match (self.shard, other.shard) {
            (Some(own), Some(other)) if own.of != other.of => {
                Some(format!("another split (into {} shards, not {})", own.of, other.of))
            }
            (Some(own), Some(other)) if own.rule != other.rule => {
                Some(format!("another split (by rule {}, not {})", own.rule, other.rule))
            }
            (Some(own), None) => Some(format!("{own}, not the whole search")),
            (None, Some(other)) => Some(format!("the whole search, not {other}")),
            _ => None,
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count => f.write_str("count"),
            Self::Best { top } => write!(f, "best --top {top}"),
            Self::Dearest { top } => write!(f, "best --maximise --top {top}"),
            Self::Solve => f.write_str("solve --all"),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {}/{}", self.index, self.of)
    }
}
