//! `dlx tile`: polyominoes and polycubes packed into a board.

mod args;
mod sheet;

pub use args::Args;

use super::emit;
use super::error::{Error, Status};
use super::kind;
use super::listing::{self, Listed, Visitor};
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::stop::Stop;
use super::watchdog;
use dlx::{Outcome, Solution, Solver, Stats};
use dlx_puzzles::text::tiling::{self, Ink, Parts, Picture};
use dlx_puzzles::tiling::{Obstacle, Piece, Placement, Puzzle, Rules};
use sheet::PackingSheet;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, LazyLock};

const KEEPS_COUNTS: &str = "; each piece keeps to its count, and one that may be left out has 0..1, as in \"pentominoes 0..1\"";

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    // A seed must repeat its packing, so use one thread: with several, chance decides which finds
    // one first.
    let threads = if args.seed.is_some() { DefaultThreads::One } else { DefaultThreads::AllCores };
    let run = Run::start(&args.search, threads);
    args.check_svg_target()?;
    let set_up = run.guard(&args.memory);
    let puzzle = read_puzzle(args, &run).inspect_err(|error| {
        if let Error::Stopped(_) = error {
            run.report(Stats::default());
        }
    })?;
    puzzle.obstacle().inspect(|obstacle| tell_obstacle(obstacle, args));
    let problem = if args.fullest { puzzle.fullest_cover() } else { puzzle.cover() };
    if let Some(form) = args.emit.form() {
        drop(set_up);
        emit::cover(out, form, &problem, &[])?;
        return Ok(Status::Answered);
    }
    let mut solver = run.solver(&problem);
    args.memory.allowance(0).apply(&mut solver, 1);
    solver.set_seed(args.seed);
    drop(set_up);
    let mut search = Search { args, run, puzzle: Arc::new(puzzle), solver };
    let status = match args {
        Args { by_cell: true, .. } => count_by_cell(&mut search, out),
        Args { count: true, .. } => count(&mut search, out),
        Args { fullest: true, .. } => fullest(&mut search, out),
        _ => list(&mut search, out),
    };
    run.report(search.solver.stats());
    status
}

fn read_puzzle(args: &Args, run: &Run) -> Result<Puzzle, Error> {
    let pieces = args.pieces.as_deref().map(tiling::piece_list).transpose();
    let pieces: Option<Vec<Piece>> =
        pieces.map_err(|why| Error::message(format_args!("--pieces: {why}")))?;
    let has_gaps = args.gaps || args.by_cell || args.fullest;
    let rules = if has_gaps { Rules::new().with_gaps() } else { Rules::new() };
    match (&args.file, &args.board, pieces) {
        (None, Some(board), Some(pieces)) => {
            Puzzle::with_rules(board.clone(), pieces, &rules).map_err(Error::message)
        }
        (None, Some(_), None) | (None, None, Some(_)) if io::stdin().is_terminal() => {
            Err(Error::message("without a FILE, give both --board and --pieces"))
        }
        (file, board, pieces) => {
            let mut lines = run.open(file.as_deref())?;
            let head = lines.peek()?;
            let mut parts =
                Parts::read(&mut lines).map_err(|it| kind::explain_stored(it, &head))?;
            if let Some(board) = board {
                parts = parts.with_board(board.clone());
            }
            parts.pieces = pieces.unwrap_or(parts.pieces);
            let flag = match &parts {
                Parts { board: None, .. } => "--board",
                Parts { pieces, .. } if pieces.is_empty() => "--pieces",
                _ => return Ok(parts.assemble(rules, &lines)?),
            };
            let lacking = parts.assemble(rules, &lines);
            lacking.map_err(|lack| Error::message(format_args!("{lack}, or give {flag}")))
        }
    }
}

/// Says why there is no solution, and what would help.
fn tell_obstacle(obstacle: &Obstacle, args: &Args) {
    let hint = match obstacle {
        _ if args.fullest => KEEPS_COUNTS,
        Obstacle::Area { board, least, .. } if least < board => "; --gaps lets cells stay empty",
        _ => "",
    };
    output::note(format_args!("no solution: {obstacle}{hint}"));
}

/// A puzzle that is ready to be searched.
struct Search<'a> {
    args: &'a Args,
    run: Run,
    puzzle: Arc<Puzzle>,
    solver: Solver<Placement>,
}

fn count(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver } = search;
    let watch = run.watch(solver);
    let outcome = if args.distinct { puzzle.count_distinct(solver) } else { solver.count() }?;
    drop(watch);
    super::count::print(out, &outcome, args.json.json)?;
    outcome.finished().ok_or_else(Stop::cause)?;
    Ok(Status::Answered)
}

fn count_by_cell(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver } = search;
    let watch = run.watch(solver);
    let counts = puzzle.count_by_cell(solver)?.finished().ok_or_else(Stop::cause)?;
    drop(watch);
    match args.json.json {
        true => {
            tiling::counts_json(puzzle.board(), &counts).try_for_each(|line| out.json(&line))?
        }
        false => tiling::write_counts(out, puzzle.board(), &counts)?,
    }
    Ok(Status::Answered)
}

fn fullest(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver } = search;
    let own_args = Args::clone(args);
    let own_puzzle = Arc::clone(puzzle);
    let observer = solver.observer();
    watchdog::on_cutoff(move || {
        let mut out = Output::new();
        let bound = Some(observer.lower_bound());
        // The watchdog reports the stop, and nothing could be done about a failure to print.
        print_fullest(&own_args, &own_puzzle, &mut out, observer.best().as_slice(), bound).ok();
        out.flush().ok();
    });
    let watch = run.watch(solver);
    let outcome = solver.best(1).inspect_err(|_| watchdog::hold_off(watchdog::rescue))?;
    drop(watch);
    let (found, bound) = match outcome {
        Outcome::Finished(found) => (found, None),
        Outcome::Stopped { so_far } => (so_far, Some(solver.lower_bound().unwrap_or(0))),
    };
    print_fullest(args, puzzle, out, &found, bound)
}

/// `bound` is given if the search was stopped.
fn print_fullest(
    args: &Args,
    puzzle: &Puzzle,
    out: &mut Output,
    found: &[Solution<Placement>],
    bound: Option<u64>,
) -> Result<Status, Error> {
    if let Some(solution) = found.first() {
        let picture = Picture::new(puzzle, puzzle.tiles(solution));
        print(args, out, 0, &picture, bound)?;
        if let Some(mut sheet) = args.svg.as_deref().map(|path| PackingSheet::new(path, puzzle)) {
            sheet.add(picture);
            sheet.draw(out)?;
        }
    }
    match (found.first(), bound) {
        (Some(_), None) => return Ok(Status::Answered),
        (None, None) => {
            if puzzle.obstacle().is_none() {
                output::note(format_args!("no solution{KEEPS_COUNTS}"));
            }
            return Ok(Status::NoSolution);
        }
        (None, Some(_)) => output::note("unfinished: no packing has been found so far"),
        (Some(solution), Some(bound)) => output::note(format_args!(
            "unproved: this is only the fullest so far; empty cells {}, lower bound {bound}",
            puzzle.gaps(solution).len()
        )),
    }
    Err(Stop::cause().into())
}

/// Prints the packing at this position in the output. `bound` is as for [`tiling::packing_json`].
fn print(
    args: &Args,
    out: &mut Output,
    position: u64,
    picture: &Picture,
    bound: Option<u64>,
) -> io::Result<()> {
    static INK: LazyLock<Ink> =
        LazyLock::new(|| match anstream::AutoStream::choice(&io::stdout()) {
            anstream::ColorChoice::Never => Ink::Plain,
            _ => Ink::Coloured,
        });
    if args.json.json {
        out.json(&tiling::packing_json(picture, bound))?;
    } else if !args.svg_replaces_grids() {
        out.write_all(if position == 0 { b"" } else { b"\n" })?;
        tiling::write_letters(out, picture, *INK)?;
    }
    Ok(())
}

fn list(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver } = search;
    let mut sheet = args.svg.as_deref().map(|path| PackingSheet::new(path, puzzle));
    let limit = match &sheet {
        _ if !args.all => 1,
        // Find one more solution than fits, to learn whether any are left off the picture.
        Some(sheet) if args.svg_replaces_grids() => sheet.room() as u64 + 1,
        _ => u64::MAX,
    };
    let show = |out: &mut Output, position, solution: &Solution<Placement>| {
        let picture = Picture::new(puzzle, puzzle.tiles(solution));
        print(args, out, position, &picture, None)?;
        if let Some(sheet) = &mut sheet {
            sheet.add(picture);
        }
        Ok(())
    };
    let watch = run.watch(solver);
    let visit = |each: Visitor<Placement>| match args.all && args.distinct {
        true => puzzle.visit_distinct(solver, each),
        false => solver.visit(each),
    };
    let Listed { printed, finished, written } = listing::list(out, watch, limit, visit, show)?;
    sheet.map_or(Ok(()), |sheet| sheet.draw(out))?;
    written?;
    if !finished {
        return Err(Stop::cause().into());
    }
    if printed == 0 && puzzle.obstacle().is_none() {
        output::note("no solution; to see why, add --emit-cover and pipe it to `dlx why`");
    }
    Ok(if printed == 0 { Status::NoSolution } else { Status::Answered })
}
