//! `dlx tile`

use super::error::{Error, Status};
use super::flags::{EmitFlag, JsonFlag, MemoryFlag, SearchFlags};
use super::output::{self, Output};
use super::progress::Watch;
use super::run::{DefaultThreads, Run};
use super::stop::Stop;
use crate::format::picture::grid::{self, Ink};
use crate::format::picture::{Picture, json, svg};
use crate::format::tiling::{self, Parts};
use crate::format::{answer, knuth};
use dlx::{Outcome, Solution, Solver};
use dlx_puzzles::tiling::{Piece, Placement, Puzzle, Shape, Tile};
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// A sheet stops at this many cells, beyond which viewers struggle to open it.
const MAX_SHEET_CELLS: usize = 200_000;

const AFTER_HELP: &str = "\
Example:
  dlx tile --pieces pentominoes --board 6x10 --svg pentominoes.svg
  dlx tile --pieces soma --board 3x3x3 --count --distinct
  dlx tile puzzle.txt --all

A puzzle file, where `#` is a cell and `.` a hole, and a line `layer` starts the next layer:
  board
  ####.
  #####
  piece L 1..3 no-flip    // a count is 2, 1..3, 1.. or any; no-turn bars turning
  #.
  ##
  pieces dominoes         // a built-in set";

/// Pack polyominoes or polycubes into a board
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The puzzle; `-` or none is standard input. Not needed with both --board and --pieces
    file: Option<PathBuf>,
    /// A full board, ROWSxCOLUMNS or ROWSxCOLUMNSxLAYERS, instead of the file's
    #[arg(long, value_name = "SIZE", value_parser = tiling::size)]
    board: Option<Shape>,
    /// Built-in pieces instead of the file's: dominoes, tetrominoes, pentominoes or soma, with
    /// commas between sets and a count after any, as in "tetrominoes 2"
    #[arg(long, value_name = "SETS")]
    pieces: Option<String>,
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
    let puzzle = read_puzzle(args, &run)?;
    if let Some(obstacle) = puzzle.obstacle() {
        output::note(format_args!("no solution: {obstacle}"));
    }
    let problem = puzzle.cover();
    if args.emit.emit_cover {
        knuth::write(out, &problem, &[])?;
        return Ok(Status::Answered);
    }
    let mut solver = run.solver(&problem);
    args.memory.apply(&mut solver, 0);
    let mut search = Search { args, run, puzzle, solver };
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
    match (&args.file, &args.board, pieces) {
        (None, Some(board), Some(pieces)) => {
            Puzzle::new(board.clone(), pieces).map_err(Error::message)
        }
        (None, Some(_), None) | (None, None, Some(_)) if io::stdin().is_terminal() => {
            Err(Error::message("without a FILE, give both --board and --pieces"))
        }
        (file, board, pieces) => {
            let mut lines = run.open(file.as_deref())?;
            let parts = tiling::read(&mut lines)?;
            let (board, pieces) = (board.clone().or(parts.board), pieces.unwrap_or(parts.pieces));
            Ok(assemble(Parts { board, pieces }).map_err(|why| lines.error(why))?)
        }
    }
}

fn assemble(Parts { board, pieces }: Parts) -> Result<Puzzle, String> {
    let board = board.ok_or("there is no board: add a `board` line, or give --board")?;
    if pieces.is_empty() {
        return Err("there are no pieces: add a `piece` or `pieces` line, or give --pieces".into());
    }
    Puzzle::new(board, pieces).map_err(|why| why.to_string())
}

/// A puzzle that is ready to be searched.
struct Search<'a> {
    args: &'a Args,
    run: Run,
    puzzle: Puzzle,
    solver: Solver<Placement>,
}

fn count(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver } = search;
    let watch = run.watch(solver);
    let outcome = if args.distinct { puzzle.count_distinct(solver) } else { solver.count() };
    drop(watch);
    let count = outcome?.finished().ok_or_else(Stop::cause)?;
    answer::write_count(out, &count, args.json.json)?;
    Ok(Status::Answered)
}

fn list(search: &mut Search, out: &mut Output) -> Result<Status, Error> {
    let Search { args, run, puzzle, solver } = search;
    let ink = match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => Ink::Plain,
        _ => Ink::Coloured,
    };
    let listing = Mutex::new(Listing {
        args,
        puzzle,
        out,
        watch: run.watch(solver),
        ink,
        found: 0,
        sheet: Vec::new(),
        failure: None,
    });
    let each = |solution: &Solution<Placement>| {
        let tiles = puzzle.tiles(solution);
        listing.lock().expect("no thread panics").take(tiles)
    };
    let outcome = match args.all && args.distinct {
        true => puzzle.visit_distinct(solver, each),
        false => solver.visit(each),
    };
    listing.into_inner().expect("no thread panics").finish(outcome?)
}

/// The solutions on their way out.
struct Listing<'a> {
    args: &'a Args,
    puzzle: &'a Puzzle,
    out: &'a mut Output,
    watch: Watch,
    ink: Ink,
    found: usize,
    /// Those that `--svg` will draw.
    sheet: Vec<Picture<'a>>,
    failure: Option<io::Error>,
}

impl Listing<'_> {
    fn take(&mut self, tiles: Vec<Tile>) -> ControlFlow<()> {
        // Other threads may each bring one more solution after the last that was wanted.
        if !self.is_done() {
            let picture = Picture::new(self.puzzle, tiles);
            self.failure = self.print(&picture).and_then(|()| self.out.flush()).err();
            self.found += 1;
            if self.args.svg.is_some() && self.sheet_has_room() {
                self.sheet.push(picture);
            }
        }
        if self.is_done() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn sheet_has_room(&self) -> bool {
        (self.sheet.len() + 1) * self.puzzle.board().cells().len() <= MAX_SHEET_CELLS
    }

    fn is_done(&self) -> bool {
        let is_in_vain = self.args.svg_replaces_grids() && self.found > self.sheet.len();
        self.failure.is_some() || is_in_vain || (self.found > 0 && !self.args.all)
    }

    fn print(&mut self, picture: &Picture) -> io::Result<()> {
        if self.out.is_terminal() {
            self.watch.make_room();
        }
        if self.args.json.json {
            return self.out.json(&json::record(picture));
        }
        if self.args.svg_replaces_grids() {
            return Ok(());
        }
        if self.found > 0 {
            writeln!(self.out)?;
        }
        grid::write(self.out, picture, self.ink)
    }

    fn finish(mut self, outcome: Outcome<()>) -> Result<Status, Error> {
        self.watch.make_room();
        let was_cut_short = outcome.finished().is_none() && !self.is_done();
        self.draw()?;
        if let Some(failure) = self.failure {
            return Err(failure.into());
        }
        if was_cut_short {
            return Err(Stop::cause().into());
        }
        if self.found == 0 && self.puzzle.obstacle().is_none() {
            output::note("no solution");
        }
        Ok(if self.found == 0 { Status::NoSolution } else { Status::Answered })
    }

    /// With no solution to draw, an earlier file stays as it is.
    fn draw(&mut self) -> Result<(), Error> {
        let (Some(path), [first, others @ ..]) = (&self.args.svg, &self.sheet[..]) else {
            return Ok(());
        };
        if self.found > self.sheet.len() {
            let drawn = self.sheet.len();
            output::warn(format_args!("the picture has room for the first {drawn} solutions only"));
        }
        if self.args.svg_replaces_grids() {
            return Ok(svg::write(self.out, first, others)?);
        }
        let written = File::create(path).and_then(|file| {
            let mut file = BufWriter::new(file);
            svg::write(&mut file, first, others).and_then(|()| file.flush())
        });
        written
            .map_err(|why| Error::message(format_args!("cannot write {}: {why}", path.display())))
    }
}
