//! The flags of `dlx sudoku`.

use super::question::Question;
use crate::cli::error::Error;
use crate::cli::flags::{self, EmitCaseFlags, JsonFlag, SearchFlags};
use crate::cli::memory::MemoryFlag;
use crate::format::sudoku::{Hints, Style, Symbols};
use crate::sudoku::Shape;
use clap::{ArgGroup, ValueEnum};
use std::path::PathBuf;

const AFTER_HELP: &str = "\
Each puzzle gets a line, in input order: its solution, `SOLUTION multiple`, `none` or `error`.

Examples:
  dlx sudoku puzzles.txt
  dlx sudoku --count --limit 100 draft.sdk
  dlx sudoku --symbols 0-F --output grid hexadoku.txt";

/// Solve Sudoku puzzles, from files in any common layout
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, group(ArgGroup::new("question").conflicts_with("emit_cover")))]
#[command(mut_arg("json", flags::not_with_emit_cover))]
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
    #[arg(long, group = "question")]
    count: bool,
    /// Stop counting at N, and print `N+`
    #[arg(long, value_name = "N", requires = "count")]
    #[arg(conflicts_with_all = ["first", "unique", "deduce", "emit_cover"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Print the cells that all solutions share, and `.` elsewhere
    #[arg(long, group = "question")]
    deduce: bool,
    /// The rows of a grid, where the input leaves that open
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<usize>,
    /// The shape of a box [default: as drawn, or else 2x3, 2x4, 3x4 or square]
    #[arg(long = "box", value_name = "ROWSxCOLUMNS", value_parser = boxes)]
    boxes: Option<Shape>,
    /// The symbols in their order, such as 1-9, A-P, 0-F, 1-9A-G, 1-16 or WORD
    #[arg(long)]
    symbols: Option<Symbols>,
    /// How to print a solution [default: grid on a terminal, or else line]
    #[arg(long, value_enum, value_name = "STYLE", conflicts_with_all = ["json", "emit_cover"])]
    output: Option<OutputFlag>,
    #[command(flatten)]
    json: JsonFlag,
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
            _ => Question::Solve,
        }
    }

    pub fn style(&self, to_terminal: bool) -> Style {
        match self.output {
            _ if self.json.json => Style::Json,
            _ if self.count => Style::Line,
            Some(OutputFlag::Grid) => Style::Boxed,
            None if to_terminal => Style::Boxed,
            _ => Style::Line,
        }
    }

    pub fn hints(&self) -> Result<Hints, Error> {
        let hints = Hints { size: self.size, boxes: self.boxes, symbols: self.symbols.clone() };
        match (hints.sizes().min(), hints.sizes().max()) {
            (Some(small), Some(large)) if small != large => Err(Error::message(format_args!(
                "--size, --box and --symbols disagree: a grid cannot have {small} and {large} rows"
            ))),
            _ => Ok(hints),
        }
    }
}

fn size(text: &str) -> Result<usize, &'static str> {
    let shape = text.parse().ok().and_then(Shape::of_size);
    shape.map(Shape::size).ok_or("expected a size from 4 to 25 that boxes divide, such as 9 or 16")
}

fn boxes(text: &str) -> Result<Shape, &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let shape =
        sides.and_then(|(rows, columns)| Shape::new(rows.parse().ok()?, columns.parse().ok()?));
    shape.ok_or("expected a box such as 2x3, with sides of 2 or more and at most 25 cells")
}
