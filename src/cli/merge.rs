//! `dlx merge`: the result of a sharded run, from its shards' records.

use super::error::{Error, Status};
use super::flags::{EncodingFlag, JsonFlag};
use super::input;
use super::loaded::ASK_WHY;
use super::output::{self, Output};
use dlx::BigUint;
use dlx_puzzles::answer::{self, Priced, Proof};
use dlx_puzzles::stored::{Finding, Job, ShardRecord, Task};
use dlx_puzzles::text::{Encoding, InputError, Line};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const SHARDS_NAMED: usize = 10;

/// Combine the records of all shards into what the unsharded command prints
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dlx merge results/*.json")]
pub struct Args {
    /// Files of shard records, one record a line [default: standard input]
    #[arg(value_name = "RESULT")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    text: EncodingFlag,
    #[command(flatten)]
    json: JsonFlag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let mut total = Merged::default();
    if args.files.is_empty() {
        total.add_file(None, args.text.encoding)?;
    }
    args.files.iter().try_for_each(|file| total.add_file(Some(file), args.text.encoding))?;
    match total.complete_task()? {
        Task::Count | Task::Solve => answer::write_count(out, &total.count, args.json.json)?,
        Task::Best { .. } | Task::Dearest { .. } if total.cheapest.is_empty() => {
            output::note(format_args!("no solution; {ASK_WHY}"));
            return Ok(Status::NoSolution);
        }
        task @ (Task::Best { top } | Task::Dearest { top }) => {
            total.cheapest.sort();
            if matches!(task, Task::Dearest { .. }) {
                total.cheapest.sort_by_key(|solution| Reverse(solution.cost));
            }
            total.cheapest.truncate(top);
            answer::write_cheapest(out, 0, total.cheapest, Proof::Whole, args.json.json)?;
        }
    }
    Ok(Status::Answered)
}

#[derive(Default)]
struct Merged {
    /// The first record's job, and where it stands.
    first: Option<(Job, String)>,
    /// Where each shard's record stands.
    places: BTreeMap<u32, String>,
    count: BigUint,
    cheapest: Vec<Priced<'static>>,
}

impl Merged {
    fn add_file(&mut self, file: Option<&Path>, encoding: Encoding) -> Result<(), InputError> {
        let mut lines = input::open(file, encoding, None)?;
        let name = lines.file().clone();
        let before = self.places.len();
        while let Some(line) = lines.next_line()? {
            // The record of `solve --all` shares standard error with warnings and statistics.
            if !line.text.trim().is_empty() && !line.text.starts_with("dlx: ") {
                self.add(line, format!("{name}, line {}", line.number))?;
            }
        }
        if self.places.len() == before {
            output::warn(lines.error("it holds no shard record"));
        }
        Ok(())
    }

    fn add(&mut self, line: Line<'_>, place: String) -> Result<(), InputError> {
        let (ShardRecord { job, finding }, part) = ShardRecord::read(line)?;
        let (first, first_place) = self.first.get_or_insert_with(|| (job.clone(), place.clone()));
        if let Some(mismatch) = job.mismatch(first) {
            return Err(line.error(format!("{part} is of {mismatch}, compared with {first_place}")));
        }
        match finding {
            Finding::Unfinished => {
                return Err(line.error(format!("{part} is unfinished; run it again")));
            }
            Finding::Count(count) => self.count += count,
            Finding::Cheapest(solutions) => self.cheapest.extend(solutions),
        }
        match self.places.insert(part.index, place) {
            Some(earlier) => {
                Err(line.error(format!("{part} is repeated; it is also at {earlier}")))
            }
            None => Ok(()),
        }
    }

    /// The task of all the records, if no shard is missing.
    fn complete_task(&self) -> Result<Task, Error> {
        let Some((Job { task, shard: Some(part), .. }, _)) = &self.first else {
            return Err(Error::message("there are no shard records to merge"));
        };
        let missing = (1..=part.of).filter(|index| !self.places.contains_key(index));
        let named: Vec<_> =
            missing.take(SHARDS_NAMED).map(|i| format!("{i}/{}", part.of)).collect();
        let named = named.join(", ");
        Err(Error::message(match part.of as usize - self.places.len() {
            0 => return Ok(*task),
            1 => format!("shard {named} is missing"),
            2..=SHARDS_NAMED => format!("shards {named} are missing"),
            all => format!("shards {named} and {} more are missing", all - SHARDS_NAMED),
        }))
    }
}
