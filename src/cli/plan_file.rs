//! `--output`: a solution of a table, written as a CSV file or a workbook.

use super::error::Error;
use super::output;
use dlx::OptionId;
use dlx_puzzles::answer::Plan;
use dlx_puzzles::cover::CoverFile;
use dlx_puzzles::flags::heading::OUTPUT;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(clap::Args)]
pub struct OutputFlag {
    /// Also write the chosen rows to this .csv or .xlsx file. A workbook has the rules' totals too
    #[arg(long, value_name = "FILE", help_heading = OUTPUT, conflicts_with_all = ["shard", "emitting"])]
    pub output: Option<PathBuf>,
}

/// A file that has been found fit to hold a plan.
pub struct PlanFile {
    path: PathBuf,
    is_workbook: bool,
}

impl OutputFlag {
    /// Checks before the search that a plan can be written, and that this would destroy none of the `inputs`.
    pub fn prepare<'p>(
        &self,
        file: &CoverFile,
        mut inputs: impl Iterator<Item = &'p PathBuf>,
    ) -> Result<Option<PlanFile>, Error> {
        let Some(given) = &self.output else { return Ok(None) };
        let is_workbook = match given.extension().map(|it| it.to_ascii_lowercase()) {
            Some(extension) if extension == "csv" => false,
            Some(extension) if extension == "xlsx" && cfg!(feature = "workbooks") => true,
            _ => return Err(fault(given, "the name must end in .csv or .xlsx")),
        };
        // Through a symbolic link, it is the target that is replaced.
        let path = given.canonicalize().unwrap_or_else(|_| given.clone());
        let is_the_same = |input: &PathBuf| {
            let input = if input.as_os_str() == "-" { Path::new("/dev/stdin") } else { input };
            input == given || input.canonicalize().is_ok_and(|input| input == path)
        };
        if inputs.any(is_the_same) {
            return Err(fault(given, "this run reads that file; choose another name"));
        } else if !file.has_rows() {
            return Err(fault(given, "only a rules file, a table or a matrix has rows to write"));
        } else if path.metadata().is_ok_and(|it| !it.is_file() || it.permissions().readonly()) {
            return Err(fault(given, "it is read-only, or is no plain file"));
        }
        let target = PlanFile { path, is_workbook };
        target.draft().map_err(|why| fault(given, why.kind()))?;
        Ok(Some(target))
    }
}

impl PlanFile {
    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))
    }

    /// Replaces the file in one step, so that a failure leaves the old one whole.
    fn write(&self, plan: &Plan) -> io::Result<()> {
        let mut bytes = Vec::new();
        match self.is_workbook {
            #[cfg(feature = "workbooks")]
            true => bytes = plan.to_xlsx()?,
            _ => plan.write_csv(&mut bytes)?,
        }
        let mut draft = self.draft()?;
        if let Ok(old) = self.path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(&bytes)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&self.path).map(drop)?)
    }
}

/// Lists the plan's changes from an earlier one, and writes it to the file if there is one.
pub fn give_out(
    file: &CoverFile,
    options: &[OptionId],
    target: Option<&PlanFile>,
) -> Result<(), Error> {
    let is_wanted = target.is_some() || file.has_earlier_plan();
    let Some(plan) = is_wanted.then(|| Plan::new(file, options)).flatten() else { return Ok(()) };
    plan.changes.iter().for_each(output::note);
    target.map_or(Ok(()), |target| target.write(&plan).map_err(|why| fault(&target.path, why)))
}

fn fault(path: &Path, cause: impl Display) -> Error {
    Error::message(format_args!("--output {}: {cause}", path.display()))
}
