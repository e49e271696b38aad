//! `--all`: a puzzle's solutions may be countless, so each is printed as soon as it is found.

use super::files::EntryOrFault;
use super::printer::Printer;
use super::task::Worker;
use super::totals::Class;
use crate::cli::error::Error;
use dlx_puzzles::sudoku::{Answer, Solver};
use dlx_puzzles::text::sudoku::{Drawing, Entry, Style};

/// Prints up to `limit` solutions of each puzzle.
pub fn list(
    items: impl Iterator<Item = (EntryOrFault, u64)>,
    limit: u64,
    task: &Worker,
    solver: &mut Option<Solver>,
    printer: &mut Printer,
) -> Result<(), Error> {
    for (item, bytes) in items {
        let item = task.settle(solver, item)?;
        let Ok(Entry::Puzzle(puzzle)) = item else {
            printer.print(task.work(solver, item)?, bytes)?;
            continue;
        };
        task.run.check()?;
        let solver = solver.get_or_insert_with(|| task.solver(puzzle.grid.shape()));
        let number = printer.totals.puzzles + 1;
        let mut found = 0;
        for solution in solver.solutions(&puzzle.grid) {
            let solution = solution?;
            printer.draw(|| Drawing::new(&puzzle.grid, Some(&solution), puzzle.symbols()));
            let gap = if found == 0 {
                printer.has_gaps && number > 1
            } else {
                task.style == Style::Boxed
            };
            printer.write(
                gap,
                &task.style.answer(&Answer::Listed(solution, number), puzzle.symbols()),
            )?;
            found += 1;
            if found == limit || printer.is_done() {
                break;
            }
        }
        match found {
            0 => printer.print(task.report(&Answer::Unsolvable, &puzzle), bytes)?,
            1 if limit == 1 => printer.totals.add(Class::Solved),
            1 => printer.totals.add(Class::Unique),
            _ => printer.totals.add(Class::Multiple),
        }
    }
    Ok(())
}
