//! What the commands on cover files share: their flags, and reading the file.

use super::emit;
use super::error::{Error, Status};
use super::flags::{self, EmitFlag, JsonFlag, SearchFlags};
use super::kind::{self, Kind};
use super::memory::{Allowance, MemoryFlag};
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use crate::format::cover::{self, Format, Settings};
use crate::format::cover_file::{CoverFile, OptionTexts};
use crate::format::knuth::Costs;
use crate::format::text::quoted;
use dlx::{ItemKind, Problem, Solver};
use std::io::{self, Write};
use std::path::PathBuf;

const ITEMS_NAMED: usize = 5;

#[derive(clap::Args)]
#[command(mut_arg("json", flags::not_with_emit_cover))]
pub struct CoverArgs {
    /// The problem, in Knuth's format, as a 0/1 matrix or as lists [default: standard input]
    file: Option<PathBuf>,
    /// The file's format [default: whichever it is valid in]
    #[arg(long, value_enum, display_order = 80)]
    format: Option<FormatFlag>,
    /// The secondary items of a matrix or of lists: names, numbers from 1 or ranges, as in x,y or 5-9
    #[arg(long, value_name = "COLUMNS", display_order = 81)]
    secondary: Vec<String>,
    #[command(flatten)]
    memory: MemoryFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    emit: EmitFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatFlag {
    #[value(alias = "dlx")]
    Knuth,
    #[value(alias = "csv")]
    Matrix,
    Indices,
    Sets,
}

/// What a command needs of its run and its file.
#[derive(Clone, Copy)]
pub struct Needs {
    pub threads: DefaultThreads,
    pub option_texts: bool,
}

/// A cover file that has been read, and a solver that is set up for it.
pub struct Loaded {
    pub run: Run,
    pub problem: Problem,
    pub texts: OptionTexts,
    pub solver: Solver<()>,
    pub allowance: Allowance,
    /// The output is a shard's record.
    pub prints_record: bool,
}

impl CoverArgs {
    pub fn json(&self) -> bool {
        self.json.json
    }

    /// Reads the file and runs `command` on it, or emits it; then reports the statistics.
    pub fn run(
        &self,
        needs: Needs,
        out: &mut Output,
        command: impl FnOnce(&mut Loaded, &mut Output) -> Result<Status, Error>,
    ) -> Result<Status, Error> {
        self.run_with(Costs::Given, needs, out, command)
    }

    /// The same, where `costs` are those that `--emit-cover` prints.
    pub fn run_with(
        &self,
        costs: Costs,
        needs: Needs,
        out: &mut Output,
        command: impl FnOnce(&mut Loaded, &mut Output) -> Result<Status, Error>,
    ) -> Result<Status, Error> {
        let run = Run::start(&self.search, needs.threads);
        let CoverFile { problem, texts, warnings } = self.read(&run, needs.option_texts)?;
        warnings.first.iter().for_each(output::warn);
        if warnings.others > 0 {
            output::warn(format_args!("and {} more warnings", warnings.others));
        }
        if self.emit.emit_cover {
            emit::cover(out, &problem, &[], costs)?;
            return Ok(Status::Answered);
        }
        let mut solver = run.solver(&problem);
        let allowance = self.memory.allowance(texts.bytes());
        allowance.apply(&mut solver, 1);
        let mut loaded = Loaded { run, problem, texts, solver, allowance, prints_record: false };
        let ending = command(&mut loaded, out);
        run.report(loaded.solver.stats());
        match (ending, loaded.prints_record.then(|| out.flush())) {
            (Err(Error::Output(lost)), Some(_)) => Err(Error::lost_record(lost)),
            // `main` reports any other failure of the output.
            (Ok(_), Some(Err(lost))) if lost.kind() == io::ErrorKind::BrokenPipe => {
                Err(Error::lost_record(lost))
            }
            (ending, _) => ending,
        }
    }

    fn read(&self, run: &Run, keep_texts: bool) -> Result<CoverFile, Error> {
        let format = self.format.map(|flag| match flag {
            FormatFlag::Knuth => Format::Knuth,
            FormatFlag::Matrix => Format::Matrix,
            FormatFlag::Indices => Format::Indices,
            FormatFlag::Sets => Format::Sets,
        });
        if format == Some(Format::Knuth) && !self.secondary.is_empty() {
            return Err(Error::message(
                "--secondary is for matrices and lists; in Knuth's format, secondary items follow a `|`",
            ));
        }
        let settings = Settings { format, secondary: &self.secondary, keep_texts };
        let mut lines = run.open(self.file.as_deref())?;
        let head = lines.peek()?;
        let own = Kind::Cover(format);
        let mut read =
            cover::read(&mut lines, settings).map_err(|it| kind::explain(it, &head, own))?;
        // Any one line is a problem without options.
        if read.problem.options().len() == 0
            && let Some(advice) = kind::advice(&head, own).filter(|_| format.is_none())
        {
            read.warnings.push(|| lines.error("the problem has no options").and(advice));
        }
        Ok(read)
    }
}

/// Says that there is no solution, and why if that is plain.
pub fn no_solution(problem: &Problem) -> Status {
    match missing_options(problem) {
        Some(reason) => output::note(format_args!("no solution: {reason}")),
        None => output::note("no solution"),
    }
    Status::NoSolution
}

/// Names the items that have too few options, if any do.
pub fn missing_options(problem: &Problem) -> Option<String> {
    let mut supply = vec![0; problem.items().len()];
    for (item, _) in problem.options().flat_map(|option| problem.entries(option)) {
        supply[item.index()] += 1;
    }
    let mut starved = problem.items().zip(supply).filter_map(|(item, options)| {
        let ItemKind::Primary { min, .. } = problem.item_kind(item) else { return None };
        (options < min).then_some((item, options, min))
    });
    let describe = |(item, options, min)| match (quoted(problem.item_name(item)), options) {
        (name, 0) => format!("item {name} is in no option"),
        (name, _) => format!("item {name} needs {min} options and is in {options}"),
    };
    let mut reasons: Vec<_> = starved.by_ref().take(ITEMS_NAMED).map(describe).collect();
    if let others @ 1.. = starved.count() {
        reasons.push(format!("and so for {others} more"));
    }
    (!reasons.is_empty()).then(|| reasons.join("; "))
}
