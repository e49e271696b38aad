//! A shard record: one line of JSON that says what a shard found.

use super::job::{Job, Part, Task};
use crate::answer::Priced;
use crate::format::text::{InputError, Line};
use dlx::{BigUint, Shard};
use serde::{Deserialize, Serialize};
use std::fmt;

const VERSION: u64 = 1;

/// What one shard found. It is displayed as its line of JSON.
#[derive(Debug, PartialEq)]
pub struct ShardRecord {
    /// Which shard of which search it is.
    pub job: Job,
    /// Its result.
    pub finding: Finding,
}

/// A shard's result.
#[derive(Debug, PartialEq)]
pub enum Finding {
    /// The shard was stopped. What it had by then is left out, so that nobody adds it up.
    Unfinished,
    /// The solutions counted, or listed.
    Count(BigUint),
    /// The shard's best solutions.
    Cheapest(Vec<Priced<'static>>),
}

#[derive(Deserialize)]
struct Version {
    dlx_shard: u64,
}

#[derive(Serialize, Deserialize)]
struct Wire {
    dlx_shard: u64,
    #[serde(flatten)]
    job: Job,
    finished: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<Priced<'static>>>,
}

impl ShardRecord {
    /// The record on `line`, and the shard that it is of.
    ///
    /// # Errors
    /// If the line is no whole record of this version.
    pub fn read(line: Line<'_>) -> Result<(Self, Part), InputError> {
        let fault = |cause: &dyn fmt::Display| line.error(format!("not a shard record: {cause}"));
        let json_fault = |error: serde_json::Error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            fault(&cause).at_column(error.column().max(1))
        };
        let version = serde_json::from_str::<Version>(line.text).map_err(json_fault)?.dlx_shard;
        if version != VERSION {
            let cause = format!("the record is of version {version}; this release reads {VERSION}");
            return Err(line.error(cause));
        }
        let Wire { job, finished, count, solutions, .. } =
            serde_json::from_str(line.text).map_err(json_fault)?;
        let part = job.shard.filter(|part| Shard::new(part.index, part.of).is_some());
        let part = part.ok_or_else(|| fault(&"it names no valid shard"))?;
        let finding = match job.task {
            _ if !finished => Some(Finding::Unfinished),
            Task::Best { .. } | Task::Dearest { .. } => solutions.map(Finding::Cheapest),
            Task::Count | Task::Solve => count.and_then(|n| n.parse().ok()).map(Finding::Count),
        };
        let finding = finding.ok_or_else(|| fault(&"it holds no valid result"))?;
        Ok((Self { job, finding }, part))
    }
}

impl fmt::Display for ShardRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, solutions) = match &self.finding {
            Finding::Unfinished => (None, None),
            Finding::Count(count) => (Some(count.to_string()), None),
            Finding::Cheapest(solutions) => (None, Some(solutions.clone())),
        };
        let finished = self.finding != Finding::Unfinished;
        let wire = Wire { dlx_shard: VERSION, job: self.job.clone(), finished, count, solutions };
        f.write_str(&serde_json::to_string(&wire).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::text::Lines;

    fn read(text: &str) -> Result<ShardRecord, InputError> {
        Ok(ShardRecord::read(Lines::of(text).next_line()?.expect("one line"))?.0)
    }

    #[test]
    fn a_record_reads_back_whole_or_not_at_all() {
        let counts = include_str!("../../tests/data/long-runs/count.jsonl").lines();
        for text in counts.chain(include_str!("../../tests/data/long-runs/best.jsonl").lines()) {
            assert_eq!(read(text).unwrap().to_string(), text);
            assert!((1..text.len()).all(|end| read(&text[..end]).is_err()), "{text}");
        }
    }
}
