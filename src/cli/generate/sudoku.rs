//! `dlx generate sudoku`: new puzzles on all cores, in the order of their indices.

use super::BatchFlags;
use crate::cli::error::{Error, Status};
use crate::cli::flags::{JsonFlag, SearchFlags};
use crate::cli::ordered;
use crate::cli::output::{self, Output};
use crate::cli::run::{DefaultThreads, Run};
use crate::cli::sudoku::{GridFlags, GridSheet};
use clap::ValueEnum;
use dlx::Difficulty;
use dlx_puzzles::flags::heading::{OUTPUT, PUZZLE};
use dlx_puzzles::sudoku::{GenerateError, Generated, Generator, Rules, Shape, Solver, Symmetry};
use dlx_puzzles::text::sudoku::{Drawing, Reader, Style, Symbols};
use std::io::Write;
use std::path::PathBuf;

const AFTER_HELP: &str = "\
Each puzzle has one solution, and no given to spare. It gets a line, with its map if it has one.
Without flags, it is one 9x9.

Examples:
  dlx generate sudoku -n 1000 --seed 1 > puzzles.txt
  dlx generate sudoku -n 6 --symmetry half-turn --difficulty forced --svg sheet.svg
  dlx generate sudoku --regions jigsaw.txt --diagonal";

/// Make Sudoku puzzles that are unique and minimal
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    grid: GridFlags,
    /// The pattern of the givens
    #[arg(long, value_enum, default_value = "none", help_heading = PUZZLE)]
    symmetry: SymmetryFlag,
    /// What solving takes, as `dlx sudoku --rate` tells it [default: any]
    #[arg(long, value_enum, value_name = "LEVEL", help_heading = PUZZLE)]
    difficulty: Option<DifficultyFlag>,
    /// Stop removing a puzzle's givens after this many nodes of search
    #[arg(long, value_name = "NODES", default_value_t = Generator::DEFAULT_EFFORT)]
    #[arg(help_heading = PUZZLE)]
    effort: u64,
    /// Also draw the puzzles in this file; `-` prints the picture instead of the lines
    #[arg(long, value_name = "OUT", help_heading = OUTPUT)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SymmetryFlag {
    /// Each cell goes by itself
    None,
    /// The same upside down
    #[value(alias = "rotate180")]
    HalfTurn,
    /// The same after a quarter turn
    #[value(alias = "rotate90")]
    QuarterTurn,
    /// The left mirrors the right
    Mirror,
    /// The top mirrors the bottom
    Flip,
    /// Mirrored in the diagonal from the top left
    Diagonal,
}

#[derive(Clone, Copy, ValueEnum)]
enum DifficultyFlag {
    /// Easy: naked and hidden singles alone
    #[value(alias = "easy")]
    Forced,
    /// Medium: locked candidates too
    #[value(alias = "medium")]
    Blocked,
    /// Hard: more than those
    #[value(alias = "hard")]
    Search,
}

impl Args {
    fn generator(&self, rules: Rules) -> Generator {
        let generator =
            Generator::new(rules).with_effort(self.effort).with_symmetry(match self.symmetry {
                SymmetryFlag::None => Symmetry::None,
                SymmetryFlag::HalfTurn => Symmetry::HalfTurn,
                SymmetryFlag::QuarterTurn => Symmetry::QuarterTurn,
                SymmetryFlag::Mirror => Symmetry::Mirror,
                SymmetryFlag::Flip => Symmetry::Flip,
                SymmetryFlag::Diagonal => Symmetry::Diagonal,
            });
        match self.difficulty {
            None => generator,
            Some(DifficultyFlag::Forced) => generator.with_difficulty(Difficulty::Forced),
            Some(DifficultyFlag::Blocked) => generator.with_difficulty(Difficulty::Blocked),
            Some(DifficultyFlag::Search) => generator.with_difficulty(Difficulty::Search),
        }
    }

    fn why_not_minimal(&self) -> String {
        match self.difficulty {
            Some(DifficultyFlag::Forced | DifficultyFlag::Blocked) => {
                "givens were kept for the difficulty, or for the --effort".to_owned()
            }
            _ => format!("removing givens stopped at --effort {}", self.effort),
        }
    }
}

impl From<GenerateError> for Error {
    fn from(why: GenerateError) -> Self {
        match why {
            GenerateError::Unanswered(why) => why.into(),
            other => Self::message(other),
        }
    }
}

fn shape(reader: &Reader, boxes: Option<Shape>, has_map: bool) -> Result<Shape, Error> {
    let size = reader.sizes().next().unwrap_or(9);
    let usual = if has_map { Shape::any_of_size(size) } else { Shape::of_size(size) };
    boxes.or(usual).ok_or_else(|| {
        Error::message(format_args!(
            "--size {size}: expected a size from 4 to 25 that boxes divide, or else --regions"
        ))
    })
}

pub fn run(args: &Args, out: &mut Output) -> Result<Status, Error> {
    let run = Run::start(&args.search, DefaultThreads::AllCores);
    let (reader, further) = args.grid.read(args.batch.size, &run)?;
    let shape = shape(&reader, args.grid.boxes, further.map.is_some())?;
    let generator = args.generator(further.add_to(Rules::new(shape)).map_err(Error::message)?);
    let symbols =
        args.grid.symbols.clone().unwrap_or_else(|| Symbols::characters('1', shape.size()));
    let mut sheet = GridSheet::new(args.svg.as_deref(), args.grid.map_file(), args.json.json)?;
    let count = args.batch.count.unwrap_or(1);
    let seed = args.batch.seed().0;

    let start = || {
        let mut solver = Solver::new(shape);
        run.configure(solver.engine());
        solver
    };
    let make = |solver: &mut Solver, index: u32| -> Result<Generated, GenerateError> {
        generator.generate(solver, seed, index.into())
    };
    let mut made = 0;
    let mut not_minimal = 0;
    let mut status = Status::Answered;
    let print = |new: Result<Generated, GenerateError>| {
        if matches!(new, Err(GenerateError::NoGrid | GenerateError::NoSuchDifficulty)) {
            status = Status::NoSolution;
        }
        let new = new?;
        made += 1;
        not_minimal += u32::from(!new.is_minimal);
        sheet.iter_mut().for_each(|it| it.add(|| Drawing::new(&new.puzzle, None, &symbols)));
        let style = if args.json.json { Style::Json } else { Style::Line };
        if !sheet.as_ref().is_some_and(GridSheet::replaces_text) {
            out.write_all(&style.generated(&new, &symbols))?;
        }
        Ok(())
    };
    let (solvers, ended) =
        ordered::map(run.threads.min(count as usize), 0..count, start, make, print);
    sheet.map(|sheet| sheet.draw(out)).transpose()?;
    out.flush()?;
    if not_minimal > 0 {
        let why = args.why_not_minimal();
        output::warn(format_args!(
            "{not_minimal} of {made} may not be minimal, though unique: {why}"
        ));
    }
    let mut stats = dlx::Stats::default();
    solvers.into_iter().for_each(|mut solver| stats += solver.engine().stats());
    run.report(stats);
    match ended {
        Err(none) if status == Status::NoSolution => {
            output::note(none);
            Ok(status)
        }
        ended => ended.map(|()| status),
    }
}
