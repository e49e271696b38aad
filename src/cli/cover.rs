//! What the commands on cover files share: their flags, and reading the file.

use super::emit;
use super::error::{Error, Status};
use super::flags::{self, EmitFlag, JsonFlag, SearchFlags};
use super::kind::{self, Kind};
use super::memory::{Allowance, MemoryFlag};
use super::output::{self, Output};
use super::progress::Watch;
use super::run::{DefaultThreads, Run};
use super::what_if::WhatIfFlags;
use crate::format::cover::{self, Format, Settings};
use crate::format::cover_file::{CoverFile, draft};
use crate::format::job::{Job, Task};
use crate::format::knuth::{Costs, WhatIf};
use crate::format::text::quoted;
use dlx::{ItemKind, Objective, Problem, Sense, Shard, Solver};
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

const ITEMS_NAMED: usize = 5;

/// The end of every message that there is no solution.
pub const ASK_WHY: &str = "`dlx why` names the rules that clash";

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
    /// A matrix's column of costs: its name, or its cell's number from 1
    #[arg(long, value_name = "COLUMN", display_order = 82)]
    cost: Option<String>,
    /// How often each primary item without bounds of its own is covered: 1: is set cover, 0:1 is packing [default: 1]
    #[arg(long, value_name = "RANGE", value_parser = times, display_order = 83)]
    times: Option<(u32, u32)>,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatFlag {
    #[value(alias = "dlx")]
    Knuth,
    #[value(alias = "csv")]
    Matrix,
    Indices,
    Sets,
}

fn times(text: &str) -> Result<(u32, u32), String> {
    let expected =
        || Err("expected a number or a range, such as 2, 0:1, or 1: for at least once".into());
    draft::range(text).unwrap_or_else(expected).map(RangeInclusive::into_inner)
}

/// What a command needs of its run and its file.
#[derive(Clone, Copy)]
pub struct Needs {
    pub threads: DefaultThreads,
    pub option_texts: bool,
    /// Set if the answer depends on the costs.
    pub sense: Option<Sense>,
}

impl Needs {
    pub const LEAST: Self =
        Self { threads: DefaultThreads::AllCores, option_texts: false, sense: None };
}

/// A cover file that has been read, and a solver that is set up for it.
pub struct Loaded {
    pub run: Run,
    pub file: CoverFile,
    pub what_if: WhatIf,
    /// The solver searches this one's problem, which is the file's own unless a sense was asked for.
    pub objective: Objective,
    /// The search is of a restated problem, whose fingerprint does not tell its totals.
    is_restated: bool,
    pub solver: Solver<()>,
    pub allowance: Allowance,
    /// The output is a shard's record.
    pub prints_record: bool,
}

impl Loaded {
    /// Shows the solver's progress on a terminal, until the result is dropped.
    pub fn watch(&mut self) -> Watch {
        Watch::with_objective(&mut self.solver, Some(self.objective.clone()))
    }

    /// What a checkpoint or a shard's record says of this search.
    pub fn job(&self, task: Task, shard: Option<Shard>) -> Job {
        let job = Job::new(task, self.objective.problem(), shard).under(&self.what_if);
        let costs = self.file.problem.options().map(|option| self.file.cost(option));
        if self.is_restated { job.with_costs(costs) } else { job }
    }

    /// Says that there is no solution, and why if that is plain.
    pub fn no_solution(&self) -> Status {
        let reason =
            missing_options(&self.file.problem).map_or_else(String::new, |it| format!(": {it}"));
        output::note(format_args!("no solution{reason}; {ASK_WHY}"));
        Status::NoSolution
    }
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
        let run = Run::start(&self.search, needs.threads);
        let file =
            self.read(&run, needs.option_texts || self.what_if.any() || self.emit.emit_cover)?;
        file.warnings.first.iter().for_each(output::warn);
        if file.warnings.others > 0 {
            output::warn(format_args!("and {} more warnings", file.warnings.others));
        }
        let what_if = self.what_if.find_in(&file)?;
        if self.emit.emit_cover {
            let costs = if needs.sense.is_some() { Costs::Always } else { Costs::Given };
            emit::file(out, &file.annotated(), &what_if, costs)?;
            return Ok(Status::Answered);
        }
        let objective = match needs.sense {
            Some(sense) => file.objective(sense),
            None => Objective::new(&file.problem, Sense::Minimise),
        };
        let objective = objective.map_err(Error::message)?;
        let is_restated =
            needs.sense.is_some_and(|it| it == Sense::Maximise || file.costs.is_some());
        let mut solver = run.solver(objective.problem());
        solver.assume(&what_if.taken, &what_if.ruled_out);
        let allowance = self.memory.allowance(bytes_held(&file, is_restated));
        allowance.apply(&mut solver, 1);
        let mut loaded = Loaded {
            run,
            file,
            what_if,
            objective,
            is_restated,
            solver,
            allowance,
            prints_record: false,
        };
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
        let settings = Settings {
            format,
            secondary: &self.secondary,
            cost_column: self.cost.as_deref(),
            times: self.times,
            keep_texts,
        };
        settings.contradiction().map_or(Ok(()), |cause| Err(Error::message(cause)))?;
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

/// About what the file takes in memory, besides the problem that the solver knows of.
fn bytes_held(file: &CoverFile, is_restated: bool) -> usize {
    let problem = &file.problem;
    let own_problem = || {
        let options = problem.options().map(|option| 12 + 4 * problem.entries(option).len());
        options.chain(problem.items().map(|item| 20 + problem.item_name(item).len())).sum()
    };
    let costs = file.costs.as_deref().map_or(0, size_of_val);
    file.texts.bytes() + costs + if is_restated { own_problem() } else { 0 }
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
