//! What the commands on cover files share: their flags, and reading the file.

use super::emit;
use super::error::{Error, Status};
use super::flags::{self, EmitFlag, JsonFlag, SearchFlags};
use super::kind;
use super::loaded::Loaded;
use super::memory::MemoryFlag;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use dlx::Sense;
use dlx_puzzles::cover::{CoverFile, RulesFile, WrittenCosts};
use dlx_puzzles::flags::{ReaderFlags, WhatIfFlags, with_flags};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("json", flags::not_with_emit))]
pub struct CoverArgs {
    /// The problem: a rules file, a table, Knuth's format, a 0/1 matrix, lists or a 0/1 program [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    reader: ReaderFlags,

    #[command(flatten)]
    what_if: WhatIfFlags,
    #[command(flatten)]
    memory: MemoryFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    emit: EmitFlag,
}

/// What a command needs of its run and its file.
#[derive(Clone, Copy)]
pub struct Needs {
    pub threads: DefaultThreads,
    pub option_texts: bool,
    /// Whether a solution is to be written as a table.
    pub rows: bool,
    /// Set if the answer depends on the costs.
    pub sense: Option<fn(&CoverFile) -> Sense>,
}

impl Needs {
    pub const LEAST: Self =
        Self { threads: DefaultThreads::AllCores, option_texts: false, rows: false, sense: None };
}

impl CoverArgs {
    pub fn json(&self) -> bool {
        self.json.json
    }

    pub fn reads_standard_input(&self) -> bool {
        self.file.as_ref().is_none_or(|file| file.as_os_str() == "-")
    }

    /// Reads the file and runs `command` on it, or emits it; then reports the statistics.
    pub fn run(
        &self,
        needs: Needs,
        out: &mut Output,
        command: impl FnOnce(&mut Loaded, &mut Output) -> Result<Status, Error>,
    ) -> Result<Status, Error> {
        let run = Run::start(&self.search, needs.threads);
        let set_up = run.guard(&self.memory);
        let (file, inputs) = self.read(&run, needs)?;
        file.warnings().iter().map(with_flags).for_each(output::warn);
        if file.further_warnings() > 0 {
            output::warn(format_args!("and {} more warnings", file.further_warnings()));
        }
        let what_if = self.what_if.find_in(&file).map_err(Error::Other)?;
        let sense = needs.sense.map(|sense_of| sense_of(&file));
        if let Some(form) = self.emit.form() {
            drop(set_up);
            let costs = if sense.is_some() { WrittenCosts::Always } else { WrittenCosts::Given };
            emit::file(out, form, file.writer(), sense.unwrap_or(file.sense()), &what_if, costs)?;
            return Ok(Status::Answered);
        }
        let mut loaded = Loaded::new(run, file, what_if, sense, &self.memory)?;
        loaded.inputs = inputs;
        drop(set_up);
        let ending = command(&mut loaded, out);
        run.report(loaded.solver.stats());
        let prints_record = loaded.prints_record;
        // The process is about to end, and freeing a large search would take it past its time.
        std::mem::forget(loaded);
        match (ending, prints_record.then(|| out.flush())) {
            (Err(Error::Output(lost)), Some(_)) => Err(Error::lost_record(lost)),
            // `main` reports any other failure of the output.
            (Ok(_), Some(Err(lost))) if lost.kind() == io::ErrorKind::BrokenPipe => {
                Err(Error::lost_record(lost))
            }
            (ending, _) => ending,
        }
    }

    /// The problem, and all the files that were read for it.
    fn read(&self, run: &Run, needs: Needs) -> Result<(CoverFile, Vec<PathBuf>), Error> {
        let mut reader = self.reader.reader().map_err(Error::Other)?;
        if !needs.option_texts && !self.what_if.any() && self.emit.form().is_none() {
            reader = reader.without_texts();
        }
        if needs.rows {
            reader = reader.keep_rows();
        }
        let mut inputs = vec![self.file.clone().unwrap_or_else(|| "-".into())];
        let mut lines = run.open(self.file.as_deref())?;
        let file = if reader.takes_as_rules(lines.file()) {
            let rules = RulesFile::parse(&mut lines)?;
            rules.read(&reader, &mut |table| {
                inputs.push(rules.path_of(table));
                run.open_table(&rules.path_of(table))
            })?
        } else {
            let head = lines.peek()?;
            reader.read_lines(&mut lines).map_err(|it| kind::explain(it, &head))?
        };
        Ok((file, inputs))
    }
}
