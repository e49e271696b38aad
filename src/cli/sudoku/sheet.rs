//! `--svg`: the grids that are kept for the picture, and its file.

use crate::cli::error::Error;
use crate::cli::output::{self, Output};
use dlx_puzzles::text::sudoku::{Drawing, svg_sheet};
use std::io::Write;
use std::path::Path;

/// A sheet stops at about this many cells, beyond which viewers struggle to open it.
const MAX_CELLS: usize = 50_000;

pub struct GridSheet<'a> {
    path: &'a Path,
    drawings: Vec<Drawing>,
    cells: usize,
}

impl<'a> GridSheet<'a> {
    /// A sheet if there is a `path`, which must be none of the command's `inputs`.
    pub fn new(
        path: Option<&'a Path>,
        mut inputs: impl Iterator<Item = &'a Path>,
        prints_json: bool,
    ) -> Result<Option<Self>, Error> {
        let Some(path) = path else { return Ok(None) };
        let sheet = Self { path, drawings: Vec::new(), cells: 0 };
        let target = path.canonicalize().ok();
        if sheet.replaces_text() && prints_json {
            Err(Error::message("--svg - and --json cannot share standard output"))
        } else if target.is_some() && inputs.any(|input| input.canonicalize().ok() == target) {
            Err(Error::message("--svg would overwrite an input file"))
        } else {
            Ok(Some(sheet))
        }
    }

    /// Whether the picture goes to standard output, in the place of the text.
    pub fn replaces_text(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Whether a drawing has been left off.
    pub fn has_overflowed(&self) -> bool {
        self.cells > MAX_CELLS
    }

    /// Makes the drawing only if there may be room for it.
    pub fn add(&mut self, draw: impl FnOnce() -> Drawing) {
        if !self.has_overflowed() {
            let drawing = draw();
            self.cells += drawing.cells();
            self.drawings.extend((self.cells <= MAX_CELLS).then_some(drawing));
        }
    }

    /// With nothing to draw, an earlier file stays as it is.
    pub fn draw(self, out: &mut Output) -> Result<(), Error> {
        let Self { path, drawings, .. } = &self;
        if self.has_overflowed() {
            output::warn(format_args!("the picture shows the first {} grids only", drawings.len()));
        }
        match () {
            () if drawings.is_empty() => Ok(()),
            () if self.replaces_text() => Ok(out.write_all(svg_sheet(drawings).as_bytes())?),
            () => std::fs::write(path, svg_sheet(drawings)).map_err(|why| {
                Error::message(format_args!("cannot write {}: {why}", path.display()))
            }),
        }
    }
}
