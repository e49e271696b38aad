//! `--svg`: the solutions that are kept for the picture, and its file.

use crate::cli::error::Error;
use crate::cli::output::{self, Output};
use dlx_puzzles::text::tiling::{Picture, write_svg};
use dlx_puzzles::tiling::Puzzle;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// A sheet stops at this many cells, beyond which viewers struggle to open it.
const MAX_CELLS: usize = 200_000;

pub struct PackingSheet<'a> {
    path: &'a Path,
    pictures: Vec<Picture<'a>>,
    room: usize,
    overflowed: bool,
}

impl<'a> PackingSheet<'a> {
    /// A `path` of `-` is standard output.
    pub fn new(path: &'a Path, puzzle: &Puzzle) -> Self {
        let room = MAX_CELLS / puzzle.board().cells().len();
        Self { path, pictures: Vec::new(), room, overflowed: false }
    }

    /// How many solutions it holds at most.
    pub fn room(&self) -> usize {
        self.room
    }

    pub fn add(&mut self, picture: Picture<'a>) {
        self.overflowed = self.pictures.len() == self.room;
        if !self.overflowed {
            self.pictures.push(picture);
        }
    }

    /// With no solution to draw, an earlier file stays as it is.
    pub fn draw(self, out: &mut Output) -> Result<(), Error> {
        let Self { path, pictures, room, overflowed } = self;
        let [first, others @ ..] = &pictures[..] else { return Ok(()) };
        if overflowed {
            output::warn(format_args!("the picture has room for the first {room} solutions only"));
        }
        if path == Path::new("-") {
            return Ok(write_svg(out, first, others)?);
        }
        let written = File::create(path).and_then(|file| {
            let mut file = BufWriter::new(file);
            write_svg(&mut file, first, others).and_then(|()| file.flush())
        });
        written
            .map_err(|why| Error::message(format_args!("cannot write {}: {why}", path.display())))
    }
}
