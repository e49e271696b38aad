//! The flags of `dlx tile`.

use crate::cli::error::Error;
use crate::cli::flags::{self, EmitFlag, JsonFlag, SearchFlags};
use crate::cli::memory::MemoryFlag;
use dlx_puzzles::flags::heading::{OUTPUT, PUZZLE};
use dlx_puzzles::text::tiling::board_of_size;
use dlx_puzzles::tiling::Shape;
use std::path::{Path, PathBuf};

const AFTER_HELP: &str = "\
Example:
  dlx tile --pieces pentominoes --board 6x10 --svg pentominoes.svg
  dlx tile --pieces soma --board 3x3x3 --count --distinct
  dlx tile --pieces \"pentominoes without X\" --board 8x8 --gaps
  dlx tile --pieces \"pentominoes 0..1\" --board 7x7 --fullest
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
#[derive(Clone, clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("json", flags::not_with_emit))]
pub struct Args {
    /// The puzzle; `-` or none is standard input. Not needed with both --board and --pieces
    pub file: Option<PathBuf>,
    /// A full board, ROWSxCOLUMNS or ROWSxCOLUMNSxLAYERS, instead of the file's
    #[arg(long, value_name = "SIZE", value_parser = board_of_size, help_heading = PUZZLE)]
    pub board: Option<Shape>,
    /// Built-in pieces instead of the file's: dominoes, trominoes, tetrominoes, pentominoes,
    /// hexominoes, heptominoes or soma, as in "tetrominoes 2, pentominoes without X I"
    #[arg(long, value_name = "SETS", help_heading = PUZZLE)]
    pub pieces: Option<String>,
    /// Let cells stay empty; they are printed as `-`
    #[arg(long, help_heading = PUZZLE)]
    pub gaps: bool,
    /// Find the packing that leaves the fewest cells empty; implies --gaps
    #[arg(long, conflicts_with_all = ["all", "count", "distinct", "by_cell"])]
    pub fullest: bool,
    /// Print every solution, not just one
    #[arg(long, conflicts_with_all = ["count", "emitting"])]
    pub all: bool,
    /// Print the number of solutions
    #[arg(long, conflicts_with_all = ["svg", "emitting"])]
    pub count: bool,
    /// Take solutions as one if a turn or a reflection of the board makes them alike
    #[arg(long, conflicts_with = "emitting")]
    pub distinct: bool,
    /// For each cell, print how many packings leave it empty; implies --gaps
    #[arg(long, conflicts_with_all = ["all", "distinct", "svg", "emitting"])]
    pub by_cell: bool,
    /// Find a random packing, another for each seed; searches on one thread by default
    #[arg(long, value_name = "S", conflicts_with_all = ["count", "by_cell", "emitting"])]
    pub seed: Option<u64>,
    /// Also draw the solutions in this file; `-` prints the picture instead of the grids
    #[arg(long, value_name = "OUT", conflicts_with = "emitting", help_heading = OUTPUT)]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub json: JsonFlag,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub memory: MemoryFlag,
    #[command(flatten)]
    pub emit: EmitFlag,
}

impl Args {
    pub fn svg_replaces_grids(&self) -> bool {
        self.svg.as_deref() == Some(Path::new("-"))
    }

    pub fn check_svg_target(&self) -> Result<(), Error> {
        if self.svg_replaces_grids() && self.json.json {
            return Err(Error::message("--svg - and --json cannot share standard output"));
        }
        let real = |path: &Option<PathBuf>| path.as_ref()?.canonicalize().ok();
        if real(&self.svg).is_some_and(|svg| Some(svg) == real(&self.file)) {
            return Err(Error::message("--svg would overwrite the puzzle file"));
        }
        Ok(())
    }
}
