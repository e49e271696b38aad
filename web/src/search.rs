//! Searches that fit in a browser, and show how far they have come.

use crate::fault::Fault;
use crate::update::{Output, Update, status};
use dlx_puzzles::answer;
use dlx_puzzles::cover::{CoverFile, WhatIf};
use dlx_puzzles::dlx::{
    Decimal, Objective, Outcome, Problem, SearchError, Sense, Solution, Solver,
};
use std::io::Write;

/// The memo does without more, since a phone may end a tab that takes all that it can get.
const USUAL_BYTES: usize = 512 << 20;
/// The rest of the module's 2 GiB is for the files, and for the gaps between blocks.
const MOST_BYTES: usize = 1536 << 20;

pub fn configure<V>(solver: &mut Solver<V>) {
    solver.set_memory(USUAL_BYTES);
    solver.set_memory_limit(Some(MOST_BYTES));
    solver.on_progress(|progress| Update::Progress { share: progress.share_done }.post());
}

pub fn solver_of<V>(problem: &Problem<V>) -> Solver<V> {
    let mut solver = problem.solver();
    configure(&mut solver);
    solver
}

/// The answer of a search. Stop ends the whole worker, so no search here returns unfinished.
pub fn finished<T>(outcome: Result<Outcome<T>, SearchError>) -> Result<T, Fault> {
    outcome?.finished().ok_or_else(|| "the search was stopped".into())
}

/// Has the solver tell its cost and bound as it goes. `show` gets each better solution, in the
/// file's terms, with its total and the bound.
pub fn show_improvements(
    solver: &mut Solver,
    objective: Objective,
    show: impl Fn(&Solution, Decimal, Decimal) + Send + 'static,
) {
    let observer = solver.observer();
    let mut shown = None;
    solver.on_progress(move |_| {
        let bound = objective.total(observer.lower_bound());
        let Some(best) = observer.best() else {
            return status(format!(
                "No solution yet, {}",
                answer::gap(None, bound, objective.sense())
            ));
        };
        let total = objective.total(best.cost());
        if shown.replace(best.cost()) != Some(best.cost()) {
            show(&objective.original(&best), total, bound);
        }
        status(standing(total, bound, objective.sense()));
    });
}

pub fn standing(total: Decimal, bound: Decimal, sense: Sense) -> String {
    format!("Cost {total}, {}", answer::gap(Some(total), bound, sense))
}

pub fn no_solution(file: &CoverFile) {
    let reason = answer::missing_options(file).map(|reason| format!(": {reason}"));
    status(format!("No solution{}", reason.unwrap_or_default()));
}

/// Prints the rules that clash. The solver must be of the file's own problem.
pub fn why(
    file: &CoverFile,
    what_if: &WhatIf,
    solver: &mut Solver,
    json: bool,
) -> Result<(), Fault> {
    let Some(conflict) = finished(solver.why())? else {
        status("There is a solution, so no rules clash");
        return Ok(());
    };
    let mut items = answer::rules_of(file, &conflict);
    let is_minimal = answer::drop_needless(file, what_if, solver, &mut items, || true)?;
    let mut out = Output::default();
    answer::write_conflict(&mut out, file, what_if, &conflict, &items, is_minimal, json)?;
    Ok(out.flush()?)
}
