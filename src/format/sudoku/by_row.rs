//! Files with a row on each line: gathering the rows into blocks.

use super::blocks::{Block, Row};
use super::layout::{Layout, Window};
use super::prose::{self, Kind};
use super::rules::Rule;
use super::tally::{Found, Tally};
use super::variants;
use crate::format::text::{InputError, Line};
use std::mem::take;

/// How many grids with nothing between them are held back, in case a row was lost among them.
const LOOKAHEAD: usize = 64;
/// More short lines without words than this are no heading, but a grid of a smaller size.
const LONGEST_HEADING: usize = 2;

#[derive(Default)]
pub struct ByRow {
    /// The rows since the last empty line or text.
    open: Vec<Row>,
    /// Earlier rows that make no whole grids, but might with those that follow.
    held: Vec<Row>,
    /// Text that stands between `held` and `open`.
    interruption: Option<InputError>,
    /// The first number or scrap that no row has followed yet, and how many there are of them.
    dangling: Option<(InputError, usize)>,
    /// The section of a SadMan file, if it has sections.
    in_puzzle_section: Option<bool>,
}

impl ByRow {
    /// `text` is the line in ASCII.
    pub fn take(
        &mut self,
        line: &Line,
        text: &[u8],
        (layout, window): (&Layout, Window),
        tally: &mut Tally,
    ) {
        if self.outside_puzzle_section(text) {
            return self.close(layout, tally);
        }
        let misfit = match layout.digits_in(window, text) {
            Ok(_) if layout.is_rule(text) => return,
            Ok(digits) => return self.push(Row::new(line.number, digits, text), layout, tally),
            Err(misfit) => misfit,
        };
        let kind = match prose::classify(text, layout) {
            Kind::Text | Kind::Scrap | Kind::Empty if layout.has_one_bad_cell(window, text) => {
                Kind::Damaged
            }
            kind => kind,
        };
        let error = || match variants::lists_candidates(text) {
            true => line.error(variants::PENCILMARKS),
            false => layout.explain(misfit, line),
        };
        let is_cell = |byte: &&u8| layout.symbols.is_cell(**byte);
        let whole_puzzle =
            4 * text.iter().filter(is_cell).count() >= 3 * layout.shape.size().pow(2);
        match kind {
            Kind::Rule => {}
            Kind::Damaged if prose::numbers_the_columns(text) => {}
            Kind::Empty => self.gap(layout, tally),
            Kind::Variant(cause) => {
                self.finish_before_rule(layout, tally);
                tally.take_rule(Rule::unreadable(line.error(cause)));
            }
            Kind::Damaged
                if whole_puzzle && self.open.len().is_multiple_of(layout.shape.size()) =>
            {
                self.finish(layout, tally);
                tally.push(Found::Damaged(error()));
            }
            Kind::Damaged => self.push(Row::damaged(line.number, error()), layout, tally),
            Kind::Text | Kind::Number(_) | Kind::Scrap => {
                match kind {
                    Kind::Text => self.gap(layout, tally),
                    _ => self.close(layout, tally),
                }
                let error = error();
                if let Kind::Number(number) = kind
                    && self.held.iter().all(Row::is_void)
                {
                    tally.note_number(number);
                }
                if !matches!(kind, Kind::Text | Kind::Number(0)) {
                    self.dangling.get_or_insert_with(|| (error.clone(), 0)).1 += 1;
                }
                self.interruption.get_or_insert(error);
            }
        }
    }

    /// Whether every row so far is part of a whole grid.
    pub fn is_between_grids(&self, layout: &Layout) -> bool {
        let rows = self.held.len() + self.open.len();
        let written = self.held.iter().chain(&self.open).rev().skip_while(|row| row.is_void());
        let size = layout.shape.size();
        (rows.is_multiple_of(size) || written.count().is_multiple_of(size))
            && self.in_puzzle_section.is_none()
    }

    /// Reports whole grids without waiting for more rows: plain ones at once, and any if the pause
    /// has `lasted`.
    pub fn pause(&mut self, lasted: bool, layout: &Layout, tally: &mut Tally) {
        let (size, held, open) = (layout.shape.size(), self.held.len(), self.open.len());
        let is_plain = || {
            let is_last_band = open > 1 && held.is_multiple_of(open) && held + open == size;
            !self.held.iter().chain(&self.open).any(Row::is_doubtful)
                && (is_last_band || held == 0 && Block::new(&self.open, layout).is_sound())
        };
        if (held + open).is_multiple_of(size) && (lasted || is_plain()) {
            self.close(layout, tally);
        }
    }

    /// At an empty line or a title, which also ends a grid that no layout reads.
    fn gap(&mut self, layout: &Layout, tally: &mut Tally) {
        match self.dangling {
            Some((_, scraps)) if scraps > LONGEST_HEADING => self.finish(layout, tally),
            _ => self.close(layout, tally),
        }
    }

    /// Reports all that is pending, since no more of it can follow.
    pub fn finish(&mut self, layout: &Layout, tally: &mut Tally) {
        self.close(layout, tally);
        // After a grid that is cut short, a scrap is the last of its rows.
        let written = self.held.iter().rposition(|row| !row.is_void()).map_or(0, |last| last + 1);
        let whole = written.is_multiple_of(layout.shape.size());
        Block::new(&take(&mut self.held), layout).resolve(tally);
        if let Some((scrap, _)) = self.dangling.take().filter(|_| whole) {
            tally.push(Found::Damaged(scrap));
        }
    }

    /// The same, where a grid follows, so that a scrap or two are its heading.
    pub fn finish_before_grid(&mut self, layout: &Layout, tally: &mut Tally) {
        self.dangling.take_if(|(_, scraps)| *scraps <= LONGEST_HEADING);
        self.finish(layout, tally);
    }

    /// The same, where a rule follows, so that any scraps are its heading.
    pub fn finish_before_rule(&mut self, layout: &Layout, tally: &mut Tally) {
        self.dangling = None;
        self.finish(layout, tally);
    }

    /// After `[Puzzle]`, other sections such as `[State]` hold a player's progress.
    fn outside_puzzle_section(&mut self, text: &[u8]) -> bool {
        if let [b'[', name @ .., b']'] = text.trim_ascii()
            && name.len() > 4
            && name.iter().all(u8::is_ascii_alphabetic)
        {
            let is_puzzle = name.eq_ignore_ascii_case(b"puzzle");
            self.in_puzzle_section =
                (is_puzzle || self.in_puzzle_section.is_some()).then_some(is_puzzle);
        }
        self.in_puzzle_section == Some(false)
    }

    fn push(&mut self, row: Row, layout: &Layout, tally: &mut Tally) {
        if !row.is_void() {
            self.dangling.take_if(|(_, scraps)| *scraps <= LONGEST_HEADING);
            if self.dangling.is_some() {
                self.finish(layout, tally);
            }
        }
        self.open.push(row);
        if self.open.len() >= LOOKAHEAD * layout.shape.size() {
            Block::new(&take(&mut self.held), layout).resolve(tally);
            let used = Block::new(&self.open, layout).resolve_front(tally);
            self.open.drain(..used);
        }
    }

    /// At a gap, which ends a grid unless the rows on both sides of it make one together.
    fn close(&mut self, layout: &Layout, tally: &mut Tally) {
        if self.open.is_empty() {
            return;
        }
        let (size, before) = (layout.shape.size(), self.held.len());
        let had_rows = self.held.iter().any(|row| !row.is_void());
        self.held.append(&mut self.open);
        let together = self.held.len();
        let joined = match self.interruption.take() {
            // The text is a row past recognition, or has strayed in: either way one bad puzzle.
            Some(stray) if had_rows && (size - 1..=size).contains(&together) => {
                self.held.clear();
                return tally.push(Found::Damaged(stray));
            }
            Some(_) => false,
            None => together <= size || before > 0 && Block::new(&self.held, layout).is_sound(),
        };
        if !joined {
            Block::new(&self.held[..before], layout).resolve(tally);
            self.held.drain(..before);
        }
        if self.held.len().is_multiple_of(size) {
            Block::new(&take(&mut self.held), layout).resolve(tally);
        }
    }
}
