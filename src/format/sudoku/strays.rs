//! Grids of another size or layout, among those of a file with a row on each line.

use super::by_row::ByRow;
use super::entry::{Entry, Origin};
use super::hints::Hints;
use super::layout::{Cut, Layout, Unit, Window};
use super::prose::{self, Kind};
use super::tally::Tally;
use super::{ascii, detect};
use crate::format::text::{KeptLine, Line};
use std::sync::Arc;

/// The rows of the smallest grid.
const FEWEST_LINES: usize = 4;
/// So many lines make whole grids of any size.
const MOST_LINES: usize = 3600;
/// No row is longer, however it is drawn.
const LONGEST_LINE: usize = 1024;

/// Holds back a paragraph that the file's layout cannot read, to try it as a file of its own.
pub struct Strays {
    lines: Vec<KeptLine>,
    hints: Hints,
}

impl Strays {
    pub fn new(hints: &Hints) -> Self {
        Self { lines: Vec::new(), hints: hints.clone() }
    }

    /// The paragraph may be a jigsaw of this size, whether or not that is a usual one.
    pub fn expect_size(&mut self, size: usize) {
        self.hints.map_size = Some(size);
    }

    /// Gives `rows` the line, now or later, unless it is part of another kind of grid.
    pub fn take(
        &mut self,
        line: &Line,
        text: &[u8],
        rows: &mut ByRow,
        (layout, window): (&Layout, Window),
        tally: &mut Tally,
    ) {
        let is_stray = (!self.lines.is_empty() || rows.is_between_grids(layout))
            && text.len() <= LONGEST_LINE
            && (layout.is_rule(text) || layout.digits_in(window, text).is_err())
            && !matches!(
                prose::classify(text, layout),
                Kind::Empty | Kind::Text | Kind::Variant(_)
            );
        if !is_stray || self.lines.len() == MOST_LINES {
            self.finish(rows, layout, tally);
        }
        match is_stray {
            true => self.lines.push(line.keep()),
            false => rows.take(line, text, (layout, window), tally),
        }
    }

    /// Reports the paragraph if it is whole grids already, or hands it on if it is no grid's start.
    pub fn pause(&mut self, lasted: bool, rows: &mut ByRow, layout: &Layout, tally: &mut Tally) {
        if !self.report(rows, layout, tally) && lasted {
            self.finish(rows, layout, tally);
        }
    }

    pub fn finish(&mut self, rows: &mut ByRow, layout: &Layout, tally: &mut Tally) {
        if !self.report(rows, layout, tally) {
            feed(&self.lines, rows, layout, tally);
            self.lines.clear();
        }
    }

    /// Says whether the paragraph was sound grids, and so has been reported.
    fn report(&mut self, rows: &mut ByRow, layout: &Layout, tally: &mut Tally) -> bool {
        let Some(puzzles) = self.read_alone() else { return false };
        self.lines.clear();
        rows.finish_before_grid(layout, tally);
        puzzles.into_iter().for_each(|puzzle| tally.count(puzzle));
        true
    }

    fn read_alone(&self) -> Option<Vec<Entry>> {
        let first = self.lines.first().filter(|_| self.lines.len() >= FEWEST_LINES)?;
        let layout =
            detect::layout_of(&self.lines, &self.hints).filter(|it| it.unit == Unit::Row)?;
        let origin = Arc::new(Origin { file: first.get().error("").file, layout });
        let (mut rows, mut tally) =
            (ByRow::default(), Tally::new(Arc::clone(&origin), &self.hints));
        feed(&self.lines, &mut rows, &origin.layout, &mut tally);
        rows.finish(&origin.layout, &mut tally);
        let sound = |item| match item {
            Ok(puzzle @ Entry::Puzzle(_)) => Some(puzzle),
            _ => None,
        };
        let puzzles: Option<Vec<_>> =
            std::iter::from_fn(|| tally.pop_unchecked()).map(sound).collect();
        puzzles.filter(|puzzles| !puzzles.is_empty())
    }
}

fn feed(lines: &[KeptLine], rows: &mut ByRow, layout: &Layout, tally: &mut Tally) {
    let (Cut::Separated(window), mut scratch) = (layout.cut, Vec::new()) else { return };
    for line in lines.iter().map(KeptLine::get) {
        rows.take(&line, ascii::simplify(line.text, &mut scratch), (layout, window), tally);
    }
}
