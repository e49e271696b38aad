//! The flags that say what every grid is like, for solving and for generating.

use crate::cli::error::Error;
use crate::cli::run::Run;
use dlx_puzzles::flags::heading::PUZZLE;
use dlx_puzzles::sudoku::{Rules, Shape};
use dlx_puzzles::text::Lines;
use dlx_puzzles::text::sudoku::{Entry, Map, Reader, Symbols};
use std::io::Cursor;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct GridFlags {
    /// The shape of a box [default: as drawn, or else 2x3, 2x4, 3x4 or square]
    #[arg(long = "box", value_name = "ROWSxCOLUMNS", value_parser = boxes, help_heading = PUZZLE)]
    pub boxes: Option<Shape>,
    /// The symbols in their order, such as 1-9, A-P, 0-F, 1-9A-G, 1-16 or WORD
    #[arg(long, help_heading = PUZZLE)]
    pub symbols: Option<Symbols>,
    /// Each of the two long diagonals holds each digit once too
    #[arg(long, alias = "diagonals", help_heading = PUZZLE)]
    diagonal: bool,
    /// Jigsaw regions in the place of boxes: a digit or letter for each cell, or a file of that
    #[arg(long, value_name = "MAP", conflicts_with = "boxes", help_heading = PUZZLE)]
    regions: Option<PathBuf>,
}

/// The rules that the flags add to every puzzle.
pub struct FurtherRules {
    diagonal: bool,
    pub map: Option<Map>,
}

impl GridFlags {
    /// `size` is the command's own `--size`.
    pub fn read(&self, size: Option<usize>, run: &Run) -> Result<(Reader, FurtherRules), Error> {
        let read = |path: &PathBuf| {
            let is_map = |text: &&str| text.len() >= 16 && text.chars().all(char::is_alphanumeric);
            Map::read(match path.to_str().filter(is_map).filter(|_| !path.exists()) {
                Some(map) => Lines::new("--regions", Cursor::new(map.to_owned())),
                None => run.open(Some(path))?,
            })
        };
        let map = self.regions.as_ref().map(read).transpose()?;
        let map_size = map.as_ref().map(|map| map.size);
        let mut reader = Reader::new().expect_diagonals(self.diagonal);
        reader = size.into_iter().fold(reader, Reader::size);
        reader = map_size.into_iter().fold(reader, Reader::expect_regions);
        reader = self.boxes.into_iter().fold(reader, Reader::boxes);
        reader = self.symbols.clone().into_iter().fold(reader, Reader::symbols);
        let sizes = || reader.sizes().chain(map_size);
        let last = if map.is_some() { "--regions" } else { "--box" };
        match (sizes().min(), sizes().max()) {
            (Some(small), Some(large)) if small != large => Err(Error::message(format_args!(
                "--size, {last} and --symbols disagree: a grid cannot have {small} and {large} rows"
            ))),
            _ => Ok((reader, FurtherRules { diagonal: self.diagonal, map })),
        }
    }

    pub fn map_file(&self) -> impl Iterator<Item = &Path> {
        self.regions.as_deref().into_iter()
    }
}

fn boxes(text: &str) -> Result<Shape, &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let shape =
        sides.and_then(|(rows, columns)| Shape::new(rows.parse().ok()?, columns.parse().ok()?));
    shape.ok_or("expected a box such as 2x3, with sides of 2 or more and at most 25 cells")
}

impl FurtherRules {
    pub fn add_to(&self, rules: Rules) -> Result<Rules, String> {
        let rules = if self.diagonal { rules.with_diagonals() } else { rules };
        self.map.iter().try_fold(rules, |rules, map| map.add_to(rules))
    }

    #[inline]
    pub fn amend(&self, entry: Entry) -> Entry {
        if self.diagonal || self.map.is_some() {
            entry.change_rules(|rules| self.add_to(rules))
        } else {
            entry
        }
    }
}
