//! The flags of `dlx sudoku`.

use super::grid_flags::GridFlags;
use crate::cli::flags::{self, EmitCaseFlags, JsonFlag, SearchFlags};
use crate::cli::memory::MemoryFlag;
use clap::{ArgGroup, ValueEnum};
use dlx_puzzles::flags::heading::{OUTPUT, PUZZLE};
use dlx_puzzles::sudoku::{Question, Shape};
use dlx_puzzles::text::sudoku::Style;
use std::path::PathBuf;

const AFTER_HELP: &str = "\
Each puzzle gets a line, in input order: its solution, `SOLUTION multiple`, `none` or `error`.
A puzzle may be pencilmarks, and may have a map of regions beside or below it, and a killer's cages
below it, as lines such as `cage 15 r1c1 r1c2`.

Examples:
  dlx sudoku puzzles.txt
  dlx sudoku --count --limit 100 draft.sdk
  dlx sudoku --unsolved --svg killer.svg killer.txt
  dlx sudoku --symbols 0-F --output grid hexadoku.txt";

/// Solve Sudoku puzzles, from files in any common layout
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, group(ArgGroup::new("question").conflicts_with("emitting")))]
#[command(mut_arg("json", flags::not_with_emit))]
pub struct Args {
    /// Files of puzzles; none or `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Stop at the first solution, without proving it unique
    #[arg(long, group = "question")]
    first: bool,
    /// Demand one solution: of several, show two and exit with status 1
    #[arg(long, group = "question")]
    unique: bool,
    /// Count the solutions
    #[arg(long, groups = ["question", "many"])]
    count: bool,
    /// Print every solution, with an empty line between puzzles
    #[arg(long, groups = ["question", "many"])]
    all: bool,
    /// Stop --all after N solutions, or --count at N, which prints `N+`
    #[arg(long, value_name = "N", requires = "many")]
    #[arg(conflicts_with_all = ["first", "unique", "deduce", "rate", "unsolved", "emitting"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print the cells that all solutions share, and `.` elsewhere
    #[arg(long, group = "question")]
    deduce: bool,
    /// Print what solving takes: forced (singles), blocked (locked candidates too) or search
    #[arg(long, group = "question")]
    rate: bool,
    /// Also draw the solutions in this file; `-` prints the picture instead of the lines
    #[arg(long, value_name = "OUT", conflicts_with_all = ["count", "rate", "emitting"])]
    #[arg(help_heading = OUTPUT)]
    pub svg: Option<PathBuf>,
    /// Only draw the puzzles, without solving them
    #[arg(long, group = "question", requires = "svg", conflicts_with = "json")]
    unsolved: bool,
    /// The rows of a grid, where the input leaves that open
    #[arg(long, value_name = "N", value_parser = size, help_heading = PUZZLE)]
    pub size: Option<usize>,
    #[command(flatten)]
    pub grid: GridFlags,
    /// How to print a solution [default: grid on a terminal, or else line]
    #[arg(long, value_enum, value_name = "STYLE", conflicts_with_all = ["json", "emitting"])]
    #[arg(help_heading = OUTPUT)]
    output: Option<OutputFlag>,
    #[command(flatten)]
    pub json: JsonFlag,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub memory: MemoryFlag,
    #[command(flatten)]
    pub emit: EmitCaseFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum OutputFlag {
    Line,
    Grid,
}

impl Args {
    pub fn question(&self) -> Question {
        match self {
            Self { first: true, .. } => Question::First,
            Self { unique: true, .. } => Question::DemandUnique,
            Self { count: true, .. } => Question::Count { limit: self.limit },
            Self { deduce: true, .. } => Question::Deduce,
            Self { rate: true, .. } => Question::Rate,
            Self { unsolved: true, .. } => Question::Nothing,
            _ => Question::Solve,
        }
    }

    /// How many solutions of each puzzle to list, if they are to be listed.
    pub fn listing(&self) -> Option<u64> {
        self.all.then_some(self.limit.unwrap_or(u64::MAX))
    }

    pub fn style(&self, to_terminal: bool) -> Style {
        match self.output {
            _ if self.json.json => Style::Json,
            _ if self.count || self.rate => Style::Line,
            Some(OutputFlag::Grid) => Style::Boxed,
            None if to_terminal => Style::Boxed,
            _ => Style::Line,
        }
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    let shape = text.parse().ok().and_then(Shape::of_size);
    shape.map(Shape::size).ok_or("expected a size from 4 to 25 that boxes divide, such as 9 or 16")
}
