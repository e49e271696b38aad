//! `dlx tile`: polyominoes and polycubes packed into a board.

mod sheet;

use super::cutoff::Cutoff;
use super::emit;
use super::error::{Error, Status};
use super::flags::{self, EmitFlag, JsonFlag, SearchFlags};
use super::kind::{self, Kind};
use super::listing::{self, Listed, Visitor};
use super::memory::MemoryFlag;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::stop::Stop;
use crate::format::knuth::Costs;
use crate::format::picture::grid::{self, Ink};
use crate::format::picture::{Picture, json};
use crate::format::tiling::{self, Parts};
use crate::tiling::{Obstacle, Piece, Placement, Puzzle, Rules, Shape};
use dlx::{Solution, Solver};
use sheet::Sheet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

const AFTER_HELP: &str = "\
Example:
  dlx tile --pieces pentominoes --board 6x10 --svg pentominoes.svg
  dlx tile --pieces soma --board 3x3x3 --count --distinct
  dlx tile --pieces \"pentominoes without X\" --board 8x8 --gaps
  dlx tile puzzle.txt --all

A puzzle file, where `#` is a cell and `.` a hole, and a line `layer` starts the next layer:
  board
  LL##.                   // letters are pieces already placed
  L####
  piece L 1..3 no-flip    // a count is 2, 1..3, 1.. or any; no-turn bars turning
  #.
  ##
  pieces dominoes         // a built-in set";

/// Pack polyominoes or polycubes into a board
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("json", flags::not_with_emit_cover))]
pub struct Args {
    /// The puzzle; `-` or none is standard input. Not needed with both --board and --pieces
    file: Option<PathBuf>,
    /// A full board, ROWSxCOLUMNS or ROWSxCOLUMNSxLAYERS, instead of the file's
    #[arg(long, value_name = "SIZE", value_parser = tiling::size)]
    board: Option<Shape>,
    /// Built-in pieces instead of the file's: dominoes, trominoes, tetrominoes, pentominoes,
    /// hexominoes, heptominoes or soma, as in "tetrominoes 2, pentominoes without X I"
    #[arg(long, value_name = "SETS")]
    pieces: Option<String>,
    /// Let cells stay empty; they are printed as `-`
    #[arg(long)]
    gaps: bool,
    /// Print every solution, not just one
    #[arg(long, conflicts_with_all = ["count", "emit_cover"])]
    all: bool,
    /// Print the number of solutions
    #[arg(long, conflicts_with_all = ["svg", "emit_cover"])]
    count: bool,
    /// Take solutions as one if a turn or a reflection of the board makes them alike
    #[arg(long, conflicts_with = "emit_cover")]
    distinct: bool,
    /// Also draw the solutions in this file; `-` prints the picture instead of the grids
    #[arg(long, value_name = "OUT", conflicts_with = "emit_cover")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    memory: MemoryFlag,
    #[command(flatten)]
    emit: EmitFlag,
}

impl Args {
    fn svg_replaces_grids(&self) -> bool {
        self.svg.as_deref() == Some(Path::new("-"))
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let run = Run::start(&args.search, DefaultThreads::AllCores);
    check_svg_target(args)?;
    let set_up = Cutoff::arm(run.deadline);
    let puzzle = read_puzzle(args, &run)?;
    puzzle.obstacle().into_iter().for_each(tell_obstacle);
    let problem = puzzle.cover();
    if args.emit.emit_cover {
        drop(set_up);
        emit::cover(out, &problem, &[], Costs::Given)?;
        return Ok(Status::Answered);
    }
    let mut solver = run.solver(&problem);
    args.memory.allowance(0).apply(&mut solver, 1);
    // Each search for distinct solutions has a set-up of its own.
    let set_up = args.distinct.then_some(set_up);
    let mut search = Search { args, run, puzzle, solver, set_up };
    let status = if args.count { count(&mut search, out) } else { list(&mut search, out) };
    run.report(search.solver.stats());
    status
}

fn check_svg_target(args: &Args) -> Result<(), Error> {
    if args.svg_replaces_grids() && args.json.json {
        return Err(Error::message("--svg - and --json cannot share standard output"));
    }
    let real = |path: &Option<PathBuf>| path.as_ref()?.canonicalize().ok();
    if real(&args.svg).is_some_and(|svg| Some(svg) == real(&args.file)) {
        return Err(Error::message("--svg would overwrite the puzzle file"));
    }
    Ok(())
}

fn read_puzzle(args: &Args, run: &Run) -> Result<Puzzle, Error> {
    let pieces = args.pieces.as_deref().map(tiling::piece_list).transpose();
    let pieces: Option<Vec<Piece>> =
        pieces.map_err(|why| Error::message(format_args!("--pieces: {why}")))?;
    let rules = if args.gaps { Rules::new().with_gaps() } else { Rules::new() };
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
                tiling::read(&mut lines).map_err(|it| kind::explain(it, &head, Kind::Tiling))?;
            if board.is_some() {
                parts = Parts { board: board.clone(), pieces: parts.pieces, ..Parts::default() };
            }
            parts.pieces = pieces.unwrap_or(parts.pieces);
            Ok(parts.assemble(rules, &lines)?)
        }
    }
}

/// Says why there is no solution, and what would help.
fn tell_obstacle(obstacle: &Obstacle) {
    let hint = match obstacle {
        Obstacle::Area { board, least, .. } if least < board => "; --gaps lets cells stay empty",
        _ => "",
    };
    output::note(format_args!("no solution: {obstacle}{hint}"));
}

/// A puzzle that is ready to be searched.
struct Search<'a> {
    args: &'a Args,
    run: Run,
    puzzle: Puzzle,
    solver: Solver<Placement>,
    set_up: Option<Cutoff>,
}

fn count(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver, set_up } = search;
    let watch = run.watch(solver);
    let outcome = if args.distinct { puzzle.count_distinct(solver) } else { solver.count() }?;
    drop((watch, set_up.take()));
    super::count::print(out, &outcome, args.json.json)?;
    outcome.finished().ok_or_else(Stop::cause)?;
    Ok(Status::Answered)
}

fn list(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver, set_up } = search;
    let ink = match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => Ink::Plain,
        _ => Ink::Coloured,
    };
    let mut sheet = args.svg.as_deref().map(|path| Sheet::new(path, puzzle));
    let limit = match &sheet {
        _ if !args.all => 1,
        // One solution more than fits tells that some are left off.
        Some(sheet) if args.svg_replaces_grids() => sheet.room() as u64 + 1,
        _ => u64::MAX,
    };
    let print = |out: &mut Output, position, solution: &Solution<Placement>| {
        set_up.take();
        let picture = Picture::new(puzzle, puzzle.tiles(solution));
        if args.json.json {
            out.json(&json::record(&picture))?;
        } else if !args.svg_replaces_grids() {
            out.write_all(if position == 0 { b"" } else { b"\n" })?;
            grid::write(out, &picture, ink)?;
        }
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
    let Listed { printed, finished, written } = listing::list(out, watch, limit, visit, print)?;
    set_up.take();
    sheet.map_or(Ok(()), |sheet| sheet.draw(out))?;
    written?;
    if !finished {
        return Err(Stop::cause().into());
    }
    if printed == 0 && puzzle.obstacle().is_none() {
        output::note("no solution");
    }
    Ok(if printed == 0 { Status::NoSolution } else { Status::Answered })
}
