//! `--shard` and `--checkpoint`: a search in parts, and a search in instalments.

use super::checkpoint::CheckpointFile;
use super::error::Error;
use super::loaded::Loaded;
use super::progress::Watch;
use super::{flags, output, stop, watchdog};
use dlx::{Outcome, Shard};
use dlx_puzzles::flags::heading::LONG_RUNS;
use dlx_puzzles::stored::{Finding, Job, ShardRecord, Task};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct ShardFlag {
    /// Search only part I of N, from 1, and print a record for `dlx merge`
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = LONG_RUNS)]
    #[arg(conflicts_with = "emitting")]
    pub shard: Option<Shard>,
}

#[derive(clap::Args)]
pub struct LongRunFlags {
    /// Save the search to this file as it goes, and resume from it if it exists
    #[arg(long, value_name = "FILE", help_heading = LONG_RUNS)]
    #[arg(conflicts_with = "emitting")]
    checkpoint: Option<PathBuf>,
    /// The time between saves
    #[arg(long, value_name = "SECONDS", default_value = "60", help_heading = LONG_RUNS)]
    #[arg(requires = "checkpoint", value_parser = interval)]
    checkpoint_every: Duration,
    #[command(flatten)]
    shard: ShardFlag,
}

fn shard(text: &str) -> Result<Shard, String> {
    let parts = text.split_once('/');
    parts.and_then(|(index, of)| Shard::new(index.parse().ok()?, of.parse().ok()?)).ok_or_else(
        || {
            format!(
                "expected I/N, such as 3/64, with I from 1 to N and N up to {}",
                Shard::MAX_PARTS
            )
        },
    )
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    Some(flags::seconds(text)?).filter(|every| !every.is_zero()).ok_or("it must be more than 0")
}

pub struct Ending<T> {
    pub outcome: Outcome<T>,
    /// The job for the record, if the search was a shard.
    pub shard_job: Option<Job>,
    /// Whether the last save worked. If not, the answer is still worth printing first.
    pub saved: Result<(), Error>,
}

impl LongRunFlags {
    pub fn checkpoint(&self) -> Option<&PathBuf> {
        self.checkpoint.as_ref()
    }

    pub fn is_shard(&self) -> bool {
        self.shard.shard.is_some()
    }

    /// Calls `search` until it is finished or the run must stop.
    pub fn search<T>(
        &self,
        loaded: &mut Loaded,
        task: Task,
        mut search: impl FnMut(&mut Loaded, &Watch) -> Result<Outcome<T>, Error>,
    ) -> Result<Ending<T>, Error> {
        let shard = self.shard.shard;
        let job = (shard.is_some() || self.checkpoint.is_some()).then(|| loaded.job(task, shard));
        let shard_job = job.clone().filter(|_| shard.is_some());
        let watch = loaded.watch();
        loaded.solver.set_shard(shard);
        loaded.prints_record = shard.is_some();
        if let Some(job) = shard_job.clone() {
            let record = ShardRecord { job, finding: Finding::Unfinished };
            watchdog::on_cutoff(move || drop(writeln!(io::stdout(), "{record}")));
        }
        let Some((path, job)) = self.checkpoint.as_ref().zip(job) else {
            return Ok(Ending { outcome: search(loaded, &watch)?, shard_job, saved: Ok(()) });
        };

        let file = Arc::new(CheckpointFile::lock(path, job)?);
        let was_finished = file.resume(&mut loaded.solver, &loaded.what_if, shard)?;
        if !was_finished {
            let file = Arc::clone(&file);
            let observer = loaded.solver.observer();
            watchdog::on_cutoff(move || {
                file.save(observer.checkpoint()).unwrap_or_else(output::error)
            });
        }
        stop::set_work_to_save(true);
        let mut instalment = self.checkpoint_every;
        let (outcome, saved) = loop {
            let next_save = Instant::now().checked_add(instalment);
            loaded.solver.set_deadline(next_save.into_iter().chain(loaded.run.deadline).min());
            let nodes_before = loaded.solver.stats().nodes;
            let outcome = search(loaded, &watch)?;
            let saved = if was_finished {
                Ok(())
            } else {
                watchdog::hold_off(|| file.save(loaded.solver.checkpoint()))
            };
            if matches!(outcome, Outcome::Finished(_)) || loaded.run.check().is_err() {
                break (outcome, saved);
            }
            saved?;
            if loaded.solver.stats().nodes == nodes_before {
                // The time went on setting up: at this pace the search would never end.
                instalment = instalment.saturating_mul(2);
            }
        };
        stop::set_work_to_save(false);
        drop(watch);
        if matches!((&outcome, &saved), (Outcome::Stopped { .. }, Ok(()))) && path.exists() {
            output::note(format_args!("saved to {}; the same command goes on", path.display()));
        }
        Ok(Ending { outcome, shard_job, saved })
    }
}
