//! A cover file that is ready to be searched.

use super::error::{Error, Status};
use super::memory::{Allowance, MemoryFlag};
use super::output;
use super::progress::Watch;
use super::run::Run;
use dlx::{Decimal, Objective, Sense, Shard, Solver};
use dlx_puzzles::answer::missing_options;
use dlx_puzzles::cover::{CoverFile, ObjectiveError, WhatIf};
use dlx_puzzles::stored::{Job, Task};
use std::path::PathBuf;
use std::sync::Arc;

/// Rounding to fewer decimal places than this may lose digits that somebody meant.
const HARMLESS_PLACES: u32 = 6;

/// The end of every message that there is no solution.
pub const ASK_WHY: &str = "`dlx why` names the rules that clash";

/// A cover file that has been read, and a solver that is set up for it.
pub struct Loaded {
    pub run: Run,
    pub file: Arc<CoverFile>,
    pub what_if: WhatIf,
    /// The solver searches this one's problem, which is the file's own unless a sense was asked for.
    pub objective: Objective,
    /// Whether the search is of a restated problem. Different costs can restate alike, so a job
    /// must hash the costs too.
    is_restated: bool,
    pub solver: Solver<()>,
    pub allowance: Allowance,
    /// The output is a shard's record.
    pub prints_record: bool,
    /// The files that the problem was read from, where `-` is standard input.
    pub inputs: Vec<PathBuf>,
}

impl Loaded {
    /// `sense` is given if the answer depends on the costs.
    pub fn new(
        run: Run,
        file: CoverFile,
        what_if: WhatIf,
        sense: Option<Sense>,
        memory: &MemoryFlag,
    ) -> Result<Self, Error> {
        let objective = match sense {
            Some(sense) => file.objective_without(sense, &what_if.ruled_out),
            None => Objective::new(file.problem(), Sense::Minimise).map_err(ObjectiveError::from),
        };
        let objective = objective.map_err(|error| match error {
            ObjectiveError::LostGain(option) => Error::message(format_args!(
                "{error}, or drop it with --without position:{}",
                option.index()
            )),
            _ => Error::message(error),
        })?;
        if let Some(places) = objective.rounded_to().filter(|&places| places < HARMLESS_PLACES) {
            output::warn(format_args!(
                "the costs are rounded to the nearest {}, so that totals fit in 64 bits; \
                 to keep more places, make the largest costs smaller",
                Decimal::new(1, places)
            ));
        }
        let is_restated =
            sense.is_some_and(|it| it == Sense::Maximise || file.costs().values().is_some());
        let mut solver = run.solver(objective.problem());
        solver.assume(&what_if.taken, &what_if.ruled_out);
        let allowance = memory.allowance(bytes_held(&file, is_restated));
        allowance.apply(&mut solver, 1);
        Ok(Self {
            run,
            file: Arc::new(file),
            what_if,
            objective,
            is_restated,
            solver,
            allowance,
            prints_record: false,
            inputs: Vec::new(),
        })
    }

    /// Shows the solver's progress on a terminal, until the result is dropped.
    pub fn watch(&mut self) -> Watch {
        Watch::with_objective(&mut self.solver, Some(self.objective.clone()))
    }

    /// What a checkpoint or a shard's record says of this search.
    pub fn job(&self, task: Task, shard: Option<Shard>) -> Job {
        let job = Job::new(task, self.objective.problem(), shard).under(&self.what_if);
        if self.is_restated { job.with_costs_of(&self.file) } else { job }
    }

    /// Says that there is no solution, and why if that is plain.
    pub fn no_solution(&self) -> Status {
        let reason = missing_options(&self.file).map_or_else(String::new, |it| format!(": {it}"));
        output::note(format_args!("no solution{reason}; {ASK_WHY}"));
        Status::NoSolution
    }
}

/// About what the file takes in memory, besides the problem that the solver knows of.
fn bytes_held(file: &CoverFile, is_restated: bool) -> usize {
    let problem = file.problem();
    let own_problem = || {
        let options = problem.options().map(|option| 12 + 4 * problem.entries(option).len());
        options.chain(problem.items().map(|item| 20 + problem.item_name(item).len())).sum()
    };
    file.extra_bytes() + if is_restated { own_problem() } else { 0 }
}
