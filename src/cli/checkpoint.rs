//! A checkpoint on disk: locked while in use, and replaced in one step.

use super::error::Error;
use dlx::{Checkpoint, Shard, Solver};
use dlx_puzzles::cover::WhatIf;
use dlx_puzzles::stored::{CheckpointError, Job, SavedSearch};
use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub struct CheckpointFile {
    path: PathBuf,
    job: Job,
    /// `FILE.lock`. A lock on the checkpoint itself would be lost with each replacement.
    _lock: File,
}

impl CheckpointFile {
    pub fn lock(path: &Path, job: Job) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Err(fault(path, "it must be a file, not a standard stream"));
        }
        let path = target(path).ok_or_else(|| fault(path, "its symbolic links go in a circle"))?;
        if path.file_name().is_none() || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(fault(&path, "it is not a regular file"));
        }
        let cannot_lock = |error| fault(&path, format_args!("cannot lock it: {error}"));
        let lock_path = beside(&path, ".lock");
        // Windows does not lock a file that is open for appending alone.
        let lock = File::options().write(true).create(true).truncate(false).open(&lock_path);
        let lock = lock.map_err(cannot_lock)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, job, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(fault(
                &path,
                format_args!(
                    "it is in use by another process; if that was on a machine that has died, \
                     as can happen on NFS, delete {}",
                    lock_path.display()
                ),
            )),
            Err(TryLockError::Error(error)) => Err(cannot_lock(error)),
        }
    }

    /// Gives `solver` the saved search, if there is one, and tells whether that had finished.
    pub fn resume(
        &self,
        solver: &mut Solver<()>,
        what_if: &WhatIf,
        shard: Option<Shard>,
    ) -> Result<bool, Error> {
        let refuse = |cause: &dyn Display| {
            fault(&self.path, format_args!("{cause}; the file is left as it is"))
        };
        let SavedSearch { job, search } = match self.read() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            Err(error) => return Err(refuse(&format_args!("cannot read it: {error}"))),
            Ok(saved) => saved.map_err(|fault| refuse(&fault))?,
        };
        let mismatch = job.mismatch(&self.job).or_else(|| {
            let (saved, wanted) = job.shard.zip(self.job.shard)?;
            (saved != wanted).then(|| format!("{saved}, not {wanted}"))
        });
        if let Some(mismatch) = mismatch {
            return Err(refuse(&format_args!("it is of {mismatch}")));
        }
        let finished = search.is_finished();
        let search = search.or_within(&what_if.taken, &what_if.ruled_out, shard);
        solver.resume(search).map_err(|error| refuse(&error))?;
        Ok(finished)
    }

    fn read(&self) -> io::Result<Result<SavedSearch, CheckpointError>> {
        let mut file = File::open(&self.path)?;
        let mut bytes = Vec::new();
        // A file that was named by mistake may be huge.
        (&file).take(SavedSearch::MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == SavedSearch::MAGIC.as_bytes() {
            file.read_to_end(&mut bytes)?;
        }
        Ok(SavedSearch::decode(&bytes))
    }

    /// A search that is still being set up has nothing to save.
    pub fn save(&self, search: Option<Checkpoint>) -> Result<(), Error> {
        let Some(search) = search else { return Ok(()) };
        let draft = beside(&self.path, ".saving");
        let saved = SavedSearch { job: self.job.clone(), search };
        self.replace(&draft, &saved).map_err(|error| {
            fs::remove_file(&draft).ok();
            fault(&self.path, format_args!("cannot save it: {error}"))
        })
    }

    /// Only the holder of the lock writes the draft, so it can have a fixed name, and runs that
    /// are killed leave one at most.
    fn replace(&self, draft: &Path, saved: &SavedSearch) -> io::Result<()> {
        let mut file = File::create(draft)?;
        file.write_all(saved.encode()?.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, &self.path)?;
        // The new name lasts through a power cut once its folder is synced. Not every system can.
        let folder = self.path.parent().filter(|folder| *folder != Path::new(""));
        File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

/// Through a symbolic link, it is the target that is locked and replaced, even if it is yet to be.
fn target(path: &Path) -> Option<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS + 1).find(|path| !path.is_symlink())
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn fault(path: &Path, cause: impl Display) -> Error {
    Error::message(format_args!("checkpoint {}: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use dlx::{Outcome, Problem, SearchError};
    use dlx_puzzles::cover::Reader;
    use dlx_puzzles::stored::Task;

    /// Colours, multiplicities and costs together.
    fn rota() -> Problem {
        let text = include_str!("../../tests/data/cover/rota.dlx");
        Reader::new().read("rota.dlx", text.as_bytes()).unwrap().problem().clone()
    }

    /// Stops every few nodes, and goes on with nothing but the file. Also gives the stops.
    fn in_instalments<T>(
        task: Task,
        search: impl Fn(&mut Solver<()>) -> Result<Outcome<T>, SearchError>,
    ) -> (T, usize) {
        let problem = rota();
        let folder = tempfile::tempdir().unwrap();
        for stops in 0..100_000 {
            let job = Job::new(task, &problem, None);
            let file = CheckpointFile::lock(&folder.path().join("saved"), job).unwrap();
            let mut solver = problem.solver();
            assert!(!file.resume(&mut solver, &WhatIf::default(), None).unwrap());
            solver.set_threads(1 + stops % 2);
            solver.set_node_limit(Some(5 + stops as u64));
            let outcome = search(&mut solver).unwrap();
            file.save(solver.checkpoint()).unwrap();
            if let Outcome::Finished(result) = outcome {
                return (result, stops);
            }
        }
        panic!("the search makes no headway");
    }

    #[test]
    fn a_count_in_instalments_is_the_same() {
        let (count, stops) = in_instalments(Task::Count, Solver::count);
        assert_eq!(count, rota().solutions().count().into());
        assert!(stops > 3, "{stops}");
    }

    #[test]
    fn the_cheapest_in_instalments_are_the_same() {
        let (found, stops) = in_instalments(Task::Best { top: 5 }, |solver| solver.best(5));
        let mut costs: Vec<_> = rota().solutions().map(|solution| solution.cost()).collect();
        costs.sort_unstable();
        assert_eq!(found.iter().map(|solution| solution.cost()).collect::<Vec<_>>(), costs[..5]);
        assert!(stops > 3, "{stops}");
    }
}
