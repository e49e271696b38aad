//! The part of the work that is done in input order.

use super::bar::Bar;
use super::sheet::GridSheet;
use super::task::{Remark, Report};
use super::totals::Totals;
use crate::cli::error::{Error, Status};
use crate::cli::output::{self, Output};
use dlx_puzzles::flags::with_flags;
use dlx_puzzles::text::sudoku::Drawing;
use std::io::Write;

pub struct Printer<'a> {
    pub out: &'a mut Output,
    /// An empty line stands between the answers of two puzzles.
    pub has_gaps: bool,
    /// Only the picture is wanted.
    pub is_silent: bool,
    pub sheet: Option<GridSheet<'a>>,
    pub bar: Bar,
    pub totals: Totals,
    pub status: Status,
}

impl Printer<'_> {
    pub fn print(&mut self, report: Report, bytes_read: u64) -> Result<(), Error> {
        self.status = report.status.max(self.status);
        if let Some((class, text)) = report.answer {
            self.write(self.has_gaps && self.totals.puzzles > 0, &text)?;
            self.totals.add(class);
            self.bar.advance(self.totals.puzzles, bytes_read);
        }
        if let Some(drawing) = report.drawing {
            self.draw(|| *drawing);
        }
        if report.flush {
            self.out.flush()?;
        }
        if let Some(remark) = report.remark {
            self.bar.make_room(|| match *remark {
                Remark::Note(note) => output::note(with_flags(&note)),
                Remark::Warning(warning) => output::warn(with_flags(&warning)),
                Remark::Error(error) => output::error(with_flags(&error)),
            });
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, after_gap: bool, text: &[u8]) -> Result<(), Error> {
        if self.is_silent {
            return Ok(());
        }
        let out = &mut *self.out;
        let gap = if after_gap { &b"\n"[..] } else { b"" };
        let shares_the_terminal = out.is_terminal();
        let mut write = || out.write_all(gap).and_then(|()| out.write_all(text));
        Ok(if shares_the_terminal { self.bar.make_room(write) } else { write() }?)
    }

    pub fn draw(&mut self, draw: impl FnOnce() -> Drawing) {
        if let Some(sheet) = &mut self.sheet {
            sheet.add(draw);
        }
    }

    /// Whether nothing more would be shown.
    pub fn is_done(&self) -> bool {
        self.is_silent && self.sheet.as_ref().is_some_and(GridSheet::has_overflowed)
    }
}
