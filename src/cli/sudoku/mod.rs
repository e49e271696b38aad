//! `dlx sudoku`: whole collections, streamed through all cores in input order.

mod args;
mod bar;
mod files;
mod grid_flags;
mod listing;
mod printer;
mod question;
mod sheet;
mod task;
mod totals;

pub use args::Args;
pub use grid_flags::GridFlags;
pub use question::no_solution;
pub use sheet::GridSheet;

use super::emit;
use super::error::{Error, Status};
use super::ordered;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::stop::Stop;
use bar::Bar;
use dlx_puzzles::sudoku::{Question, Rules, Solver, Unanswered};
use dlx_puzzles::text::sudoku::{Entry, Style};
use files::{EntryOrFault, Files};
use printer::Printer;
use std::io::Write;
use std::path::PathBuf;
use task::Worker;
use totals::Totals;

impl From<Unanswered> for Error {
    fn from(why: Unanswered) -> Self {
        match why {
            Unanswered::Stopped => Stop::cause().into(),
            _ => Self::message(why),
        }
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let run = Run::start(&args.search, DefaultThreads::AllCores);
    let mut files = Files::new(&args.files, args.grid.read(args.size, &run)?, run);
    if let Some((case, form)) = args.emit.case() {
        return emit_cover(files, case, form, args, &run, out);
    }
    let inputs = args.files.iter().map(PathBuf::as_path).chain(args.grid.map_file());
    let sheet = GridSheet::new(args.svg.as_deref(), inputs, args.json.json)?;
    let input_bytes = files.bytes_waiting();
    // With fewer puzzles than threads, each search gets several.
    let is_pause = |(item, _): &(EntryOrFault, u64)| matches!(item, Ok(Entry::Pause));
    let first = ordered::burst(&mut files, run.threads.max(2), is_pause).collect::<Vec<_>>();
    // After a pause, any number of puzzles may come.
    let puzzles = if first.last().is_some_and(is_pause) { usize::MAX } else { first.len() };
    let memory = args.memory.allowance(0);
    let question = args.question();
    let listing = args.listing();
    let workers = if listing.is_some() { 1 } else { memory.fitting(puzzles.clamp(1, run.threads)) };
    let style = args.style(out.is_terminal());
    let lone = puzzles == 1;
    let task = Worker { run, question, style, workers, memory, lone, draws: sheet.is_some() };
    let mut printer = Printer {
        out,
        has_gaps: style == Style::Boxed || style == Style::Line && listing.is_some(),
        is_silent: question == Question::Nothing
            || sheet.as_ref().is_some_and(GridSheet::replaces_text),
        sheet,
        bar: if lone || listing.is_some() { Bar::default() } else { Bar::start(input_bytes) },
        totals: Totals::default(),
        status: Status::Answered,
    };

    let items = first.into_iter().chain(files);
    let (solvers, ended) = if let Some(limit) = listing {
        let mut solver = None;
        let ended = listing::list(items, limit, &task, &mut solver, &mut printer);
        (vec![solver], ended)
    } else {
        ordered::map_bursts(
            workers,
            items,
            is_pause,
            || None,
            |solver, (item, bytes)| (task.work(solver, item), bytes),
            |(report, bytes)| printer.print(report?, bytes),
        )
    };
    let Printer { out, sheet, bar, totals, status, .. } = printer;
    drop(bar);
    sheet.map(|sheet| sheet.draw(out)).transpose()?;
    if args.search.stats {
        out.flush()?;
        let mut stats = dlx::Stats::default();
        solvers.into_iter().flatten().for_each(|mut solver| stats += solver.engine().stats());
        run.report(stats);
        output::note(totals.summary(run.started.elapsed()));
    }
    ended.map(|()| status)
}

fn emit_cover(
    files: Files,
    case: u64,
    form: emit::Form,
    args: &Args,
    run: &Run,
    out: &mut Output,
) -> Result<Status, Error> {
    let mut cases = 0;
    for (item, _) in files {
        let puzzle = match item? {
            Entry::Puzzle(puzzle) => Ok(puzzle),
            Entry::Doubtful(doubt) if cases + 1 == case => {
                let mut solver = Solver::new(doubt.puzzle.grid.shape());
                run.configure(solver.engine());
                doubt.settle(&mut solver)?
            }
            Entry::Doubtful(doubt) => Err(doubt.fault),
            Entry::Damaged(error) => Err(error),
            Entry::Warning(_) | Entry::Pause => continue,
        };
        cases += 1;
        if cases == case {
            let grid = puzzle?.grid;
            let (cover, taken) = match *grid.rules() == Rules::new(grid.shape()) {
                true => (grid.shape().cover(), grid.givens()),
                false => (grid.cover(), Vec::new()),
            };
            emit::cover(out, form, &cover, &taken)?;
            return Ok(Status::Answered);
        }
    }
    Err(args.emit.no_such_case(cases))
}
