//! `dlx sudoku`: whole collections, streamed through all cores in input order.

mod args;
mod bar;
mod files;
mod question;
mod task;
mod totals;

pub use args::Args;
pub use question::no_solution;

use super::emit;
use super::error::{Error, Status};
use super::ordered;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::stop::Stop;
use crate::format::knuth::Costs;
use crate::format::sudoku::{Entry, Style};
use crate::sudoku::Unanswered;
use bar::Bar;
use files::{Files, Item};
use std::io::Write;
use task::{Remark, Report, Task};
use totals::Totals;

impl From<Unanswered> for Error {
    fn from(why: Unanswered) -> Self {
        match why {
            Unanswered::Stopped => Stop::cause().into(),
            Unanswered::Search(error) => error.into(),
        }
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let run = Run::start(&args.search, DefaultThreads::AllCores);
    let mut files = Files::new(&args.files, args.hints()?, run);
    if let Some(case) = args.emit.case() {
        return emit_cover(files, case, args, out);
    }
    let input_bytes = files.bytes_waiting();
    // With fewer puzzles than threads, each search gets several.
    let is_pause = |(item, _): &(Item, u64)| matches!(item, Ok(Entry::Pause));
    let first = ordered::burst(&mut files, run.threads.max(2), is_pause).collect::<Vec<_>>();
    // After a pause, any number of puzzles may come.
    let puzzles = if first.last().is_some_and(is_pause) { usize::MAX } else { first.len() };
    let memory = args.memory.allowance(0);
    let (workers, lone) = (memory.fitting(puzzles.clamp(1, run.threads)), puzzles == 1);
    let style = args.style(out.is_terminal());
    let task = Task { run, question: args.question(), style, workers, memory, lone };
    let bar = if lone { Bar::default() } else { Bar::start(input_bytes) };
    let mut printer =
        Printer { out, style, bar, totals: Totals::default(), status: Status::Answered };

    let (solvers, ended) = ordered::map_bursts(
        workers,
        first.into_iter().chain(files),
        is_pause,
        || None,
        |solver, (item, bytes)| (task.work(solver, item), bytes),
        |(report, bytes)| printer.print(report?, bytes),
    );
    let Printer { out, bar, totals, status, .. } = printer;
    drop(bar);
    if args.search.stats {
        out.flush()?;
        let mut stats = dlx::Stats::default();
        solvers.into_iter().flatten().for_each(|mut solver| stats += solver.engine().stats());
        run.report(stats);
        output::note(totals.summary(run.started.elapsed()));
    }
    ended.map(|()| status)
}

/// The part of the work that is done in input order.
struct Printer<'a> {
    out: &'a mut Output,
    style: Style,
    bar: Bar,
    totals: Totals,
    status: Status,
}

impl Printer<'_> {
    fn print(&mut self, report: Report, bytes_read: u64) -> Result<(), Error> {
        let Self { out, style, bar, totals, status } = self;
        *status = report.status.max(*status);
        if let Some((class, text)) = report.answer {
            let gap = if *style == Style::Boxed && totals.puzzles > 0 { &b"\n"[..] } else { b"" };
            let shares_the_terminal = out.is_terminal();
            let mut write = || out.write_all(gap).and_then(|()| out.write_all(&text));
            if shares_the_terminal { bar.make_room(write) } else { write() }?;
            totals.add(class);
            bar.advance(totals.puzzles, bytes_read);
        }
        if report.flush {
            out.flush()?;
        }
        if let Some(remark) = report.remark {
            bar.make_room(|| match *remark {
                Remark::Note(note) => output::note(note),
                Remark::Warning(warning) => output::warn(warning),
                Remark::Error(error) => output::error(error),
            });
        }
        Ok(())
    }
}

fn emit_cover(files: Files, case: u64, args: &Args, out: &mut Output) -> Result<Status, Error> {
    let mut cases = 0;
    for (item, _) in files {
        let puzzle = match item? {
            Entry::Puzzle(puzzle) => Ok(puzzle),
            Entry::Damaged(error) => Err(error),
            Entry::Warning(_) | Entry::Pause => continue,
        };
        cases += 1;
        if cases == case {
            let grid = puzzle?.grid;
            emit::cover(out, &grid.shape().cover(), &grid.givens(), Costs::Given)?;
            return Ok(Status::Answered);
        }
    }
    Err(args.emit.no_such_case(cases))
}
