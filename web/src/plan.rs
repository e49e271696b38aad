//! The Plan tab: the cheapest plan of a rules file, or why there is none.

use crate::fault::Fault;
use crate::folder::Folder;
use crate::search::{self, finished, solver_of};
use crate::update::{Update, status};
use dlx_puzzles::answer::Plan;
use dlx_puzzles::cover::{CoverFile, Reader, WhatIf};
use dlx_puzzles::dlx::{OptionId, Sense};
use dlx_puzzles::text::Lines;
use serde::Deserialize;
use std::io::Cursor;
use std::sync::Arc;

/// The page draws no more cells than this, and leaves the rest to the workbook.
const MOST_CELLS: usize = 20_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    rules: String,
    encoding: String,
    exact_names: bool,
    maximise: bool,
}

fn read(request: &Request, folder: &Folder) -> Result<CoverFile, Fault> {
    let rules = Lines::new("rules.toml", Cursor::new(request.rules.clone()));
    let reader = if request.exact_names { Reader::new().exact_names() } else { Reader::new() };
    folder.read(rules, &reader, request.encoding.parse()?)
}

pub fn find(request: &Request, folder: &Folder) -> Result<(), Fault> {
    let file = Arc::new(read(request, folder)?);
    let sense = if request.maximise { Sense::Maximise } else { Sense::Minimise };
    let objective = file.objective(sense)?;
    let mut solver = solver_of(objective.problem());
    let shared = Arc::clone(&file);
    search::show_improvements(&mut solver, objective.clone(), move |best, total, bound| {
        show(&shared, best.options(), search::standing(total, bound, sense));
    });
    let Some(best) = finished(solver.best(1))?.pop() else {
        drop(solver);
        status("No plan keeps all the rules");
        return search::why(&file, &WhatIf::default(), &mut solver_of(file.problem()), false);
    };
    let proved = format!("Cost {}, proved the best", objective.total(best.cost()));
    show(&file, objective.original(&best).options(), proved);
    Ok(())
}

fn plan_of(file: &CoverFile, options: &[OptionId]) -> Plan {
    Plan::new(file, options).expect("a rules file has rows")
}

fn show(file: &CoverFile, options: &[OptionId], text: String) {
    let plan = plan_of(file, options);
    let broken = plan.broken().map(ToString::to_string).collect();
    let changes = plan.changes.iter().map(ToString::to_string).collect();
    let mut table = plan.grid.unwrap_or(plan.rows);
    let rows_left_out = table.rows.len().saturating_sub(MOST_CELLS / table.headings.len().max(1));
    table.rows.truncate(table.rows.len() - rows_left_out);
    let options = options.iter().map(|option| option.index()).collect();
    Update::Plan { text, table, rows_left_out, broken, changes, options }.post();
}

/// It reads the files again, since the worker that found the plan may have been stopped.
pub fn workbook(request: &Request, folder: &Folder, positions: &[usize]) -> Result<Vec<u8>, Fault> {
    let file = read(request, folder)?;
    let options: Option<Vec<_>> = positions.iter().map(|&it| file.option(it)).collect();
    Ok(plan_of(&file, &options.ok_or("the plan is of other files")?).to_xlsx()?)
}
