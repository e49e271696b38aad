//! The files to run on, and what is asked of each.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Count,
    Best,
    Sudoku,
    Pairs,
    Egyptian,
}

impl Job {
    fn extension(self) -> &'static str {
        match self {
            Self::Count | Self::Best => "dlx",
            Self::Sudoku => "txt",
            Self::Pairs | Self::Egyptian => "in",
        }
    }
}

pub struct Instance {
    pub name: String,
    pub path: PathBuf,
    pub job: Job,
}

impl Instance {
    /// The given files, and those in the given folders. A cover file with costs gets `Job::Best`.
    pub fn list(paths: &[PathBuf], job: Job) -> io::Result<Vec<Self>> {
        let mut instances = Vec::new();
        for path in paths {
            for path in files(path, job.extension()).map_err(naming(path))? {
                let file = File::open(&path).map_err(naming(&path))?;
                let priced = job == Job::Count && has_costs(file).map_err(naming(&path))?;
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                instances.push(Self { name, path, job: if priced { Job::Best } else { job } });
            }
        }
        Ok(instances)
    }

    /// An empty filter selects everything.
    pub fn is_selected_by(&self, filter: &[String]) -> bool {
        filter.is_empty() || filter.iter().any(|part| self.name.contains(part))
    }
}

/// Adds the path to an error about it.
pub fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

fn files(path: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    if files.is_empty() {
        return Err(io::Error::other(format!("the folder has no .{extension} file")));
    }
    Ok(files)
}

fn has_costs(file: File) -> io::Result<bool> {
    let is_cost = |word: &str| word.strip_prefix('|').is_some_and(|n| n.parse::<u64>().is_ok());
    for line in BufReader::new(file).lines() {
        let line = line?;
        let is_comment = ["|", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
        if !is_comment && line.split_whitespace().any(is_cost) {
            return Ok(true);
        }
    }
    Ok(false)
}
