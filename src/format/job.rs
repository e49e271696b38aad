//! Which search a checkpoint or a shard record belongs to.

use dlx::{Problem, Shard};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    #[serde(flatten)]
    pub task: Task,
    /// The problem's fingerprint, in hexadecimal.
    pub problem: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Task {
    Count,
    Best { top: usize },
    Solve,
}

/// Shard `index` of `of`, by version `rule` of the way to split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub index: u32,
    pub of: u32,
    pub rule: u32,
}

impl Job {
    pub fn new(task: Task, problem: &Problem, shard: Option<Shard>) -> Self {
        let part = |shard: Shard| Part { index: shard.index(), of: shard.of(), rule: Shard::RULE };
        Self { task, problem: format!("{:032x}", problem.fingerprint()), shard: shard.map(part) }
    }

    /// How this job differs from `other`, if in more than the shard's index.
    pub fn mismatch(&self, other: &Self) -> Option<String> {
        if self.problem != other.problem {
            return Some(format!("another problem ({}, not {})", self.problem, other.problem));
        }
        if self.task != other.task {
            return Some(format!("another command (`{}`, not `{}`)", self.task, other.task));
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
            Self::Solve => f.write_str("solve --all"),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {}/{}", self.index, self.of)
    }
}
