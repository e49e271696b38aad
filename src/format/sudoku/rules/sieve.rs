//! Sorting a file's lines into rules, whole variant puzzles, and all the rest, in their order.

use super::grids::{Front, Held, Row, Window};
use super::map::Map;
use super::{Kind, Rule, cages, marks, plainly};
use crate::format::sudoku::hints::Hints;
use crate::format::sudoku::split::{Span, fields};
use crate::format::sudoku::{ascii, prose};
use crate::format::text::{InputError, KeptLine, Line};
use crate::sudoku::Grid;
use std::collections::VecDeque;

/// After so many lines without a grid of rules, a file is taken to be mostly plain puzzles.
const PLAIN_LINES: u64 = 100;

pub enum Sifted<'a> {
    /// A line for the reader of plain puzzles, with its text in ASCII.
    Line(Line<'a>, &'a [u8]),
    /// A rule on lines of its own.
    Rule(Rule),
    /// A rule that stood beside the puzzle in the last lines.
    Beside(Rule),
    /// A puzzle in a form that only variants have, and its first line.
    Whole(u64, Result<Grid, InputError>),
}

type Sink<'s> = dyn FnMut(Sifted<'_>) + 's;

#[derive(Clone)]
pub struct Sieve {
    hints: Hints,
    /// The lines that are held back, and what each could be.
    lines: VecDeque<KeptLine>,
    rows: VecDeque<Row>,
    /// A line `cages`, until the next shows whether those can be read.
    heading: Option<KeptLine>,
    taken: u64,
    /// Some rules have taken a line for each row.
    has_met_grids: bool,
}

impl Sieve {
    pub fn new(hints: &Hints) -> Self {
        Self {
            hints: hints.clone(),
            lines: VecDeque::new(),
            rows: VecDeque::new(),
            heading: None,
            taken: 0,
            has_met_grids: false,
        }
    }

    /// Whether the line can go straight to the reader, since nothing waits and it is plainly a
    /// puzzle, or a puzzle's row in a file of those.
    #[inline]
    pub fn lets_through(&self, text: &[u8]) -> bool {
        self.lines.is_empty()
            && self.heading.is_none()
            && (plainly::is_puzzle(text) || self.is_in_plain_file() && plainly::is_row(text))
    }

    fn is_in_plain_file(&self) -> bool {
        self.taken >= PLAIN_LINES && !self.has_met_grids
    }

    /// Hands on whatever this line settles. `text` is the line in ASCII.
    pub fn take(&mut self, line: Line<'_>, text: &[u8], sink: &mut Sink) {
        self.taken += 1;
        if self.lines.len() == 1 && self.is_in_plain_file() && plainly::is_row(text) {
            self.finish(sink);
            return sink(Sifted::Line(line, text));
        }
        let words = words(text);
        let is_title = self.is_in_plain_file() && prose::is_sentence(text);
        let is_no_row = is_title || cages::cage(text, &words).is_some();
        let row = if is_no_row { Row::default() } else { Row::of(text, &words) };
        if self.lines.is_empty() && !row.is_promising() {
            return self.take_alone(line, text, &words, sink);
        }
        self.lines.push_back(line.keep());
        self.rows.push_back(row);
        self.settle(false, sink);
    }

    /// Whether it holds the first rows of a grid in a file that has had such grids of rules.
    pub fn is_within_rules(&self) -> bool {
        self.has_met_grids && !self.lines.is_empty()
    }

    /// Hands on all that is held back.
    pub fn finish(&mut self, sink: &mut Sink) {
        self.settle(true, sink);
        self.pass_heading(sink);
    }

    fn settle(&mut self, has_ended: bool, sink: &mut Sink) {
        let mut scratch = Vec::new();
        while !self.lines.is_empty() {
            match (Window { rows: &self.rows, has_ended }).front() {
                Front::Open => return,
                Front::Holds(count, held) => {
                    self.pass_heading(sink);
                    self.has_met_grids = true;
                    self.report(count, held, sink);
                    self.lines.drain(..count);
                    self.rows.drain(..count);
                }
                Front::Plain => {
                    self.rows.pop_front();
                    if let Some(line) = self.lines.pop_front() {
                        let text = ascii::simplify(line.get().text, &mut scratch);
                        self.take_alone(line.get(), text, &words(text), sink);
                    }
                }
            }
        }
    }

    fn report(&self, count: usize, held: Held, sink: &mut Sink) {
        let first = self.lines[0].get();
        let regions = |map| Rule { line: first.number, kind: Kind::Regions(map) };
        match held {
            Held::Map(map) => sink(Sifted::Rule(regions(map))),
            Held::MapBeside(map) => {
                for (line, row) in self.lines.iter().zip(&self.rows).take(count) {
                    let line = line.get();
                    let left = ascii::original(&line, 0..row.map_start);
                    pass(line, if row.is_gap { line.text } else { left }, sink);
                }
                sink(Sifted::Beside(regions(map)));
            }
            Held::Pencilmarks(size, cells) => {
                sink(Sifted::Whole(
                    first.number,
                    Ok(marks::puzzle(self.hints.shape(size), &cells)),
                ));
            }
            Held::BadMap(at, cause) => {
                sink(Sifted::Rule(Rule::unreadable(self.lines[at].get().error(cause))));
            }
            Held::BadPencilmarks(cause) => {
                sink(Sifted::Whole(first.number, Err(first.error(cause))))
            }
        }
    }

    fn pass_heading(&mut self, sink: &mut Sink) {
        if let Some(heading) = self.heading.take() {
            pass(heading.get(), heading.get().text, sink);
        }
    }

    /// A line that is no row of a grid of rules.
    fn take_alone(&mut self, line: Line<'_>, text: &[u8], words: &[Span], sink: &mut Sink) {
        if words.is_empty() {
            return sink(Sifted::Line(line, text));
        }
        if let Some((sum, cells)) = cages::cage(text, words) {
            self.heading = None;
            return sink(Sifted::Rule(Rule { line: line.number, kind: Kind::Cage(sum, cells) }));
        }
        self.pass_heading(sink);
        if words.len() == 1 && text[words[0].clone()].eq_ignore_ascii_case(b"cages") {
            self.heading = Some(line.keep());
        } else if let Some(killer) = cages::coded(text) {
            sink(Sifted::Whole(line.number, killer.map_err(|cause| line.error(cause))));
        } else if let Some(puzzle) = self.pencilmarks(&line, text, words) {
            sink(Sifted::Whole(line.number, puzzle));
            if let Some((_, map)) = Map::in_line(text, words) {
                sink(Sifted::Beside(Rule { line: line.number, kind: Kind::Regions(map) }));
            }
        } else if let Some((span, map)) = Map::in_line(text, words) {
            take_map(line, text, span, map, sink);
        } else {
            sink(Sifted::Line(line, text));
        }
    }

    /// All of a puzzle's candidates, as one field or as the whole line.
    fn pencilmarks(
        &self,
        line: &Line,
        text: &[u8],
        words: &[Span],
    ) -> Option<Result<Grid, InputError>> {
        let read = |run: &[u8]| {
            let (size, cells) = marks::whole(run)?;
            Some(Ok(marks::puzzle(self.hints.shape(size), &cells)))
        };
        let joined = || {
            marks::size_for(words.iter().map(Span::len).sum(), 3).filter(|_| words.len() > 1)?;
            read(&Vec::from_iter(words.iter().cloned().flatten().map(|at| text[at])))
        };
        let damaged = || {
            let word = words.iter().find(|word| word.len().abs_diff(729) <= 9)?;
            let stray = marks::placed(&text[word.clone()], 9).err().unwrap_or(0);
            let cause = match word.len() {
                729 => format!("in pencilmarks, this is the place of {} or a blank", stray % 9 + 1),
                length => format!("pencilmarks should have 729 characters, but have {length}"),
            };
            let at = word.start + stray;
            Some(Err(line.error_at(ascii::original(line, at..at + 1), cause)))
        };
        words.iter().find_map(|word| read(&text[word.clone()])).or_else(joined).or_else(damaged)
    }
}

/// The fields of a line, up to any comment.
fn words(text: &[u8]) -> Vec<Span> {
    let starts_comment = |&at: &usize| {
        at > 0 && text[at - 1] == b' ' && (text[at] == b'#' || text[at..].starts_with(b"//"))
    };
    let end = memchr::memchr2_iter(b'#', b'/', text).find(starts_comment);
    let text = if prose::is_comment(text) { &[] } else { &text[..end.unwrap_or(text.len())] };
    fields(text).collect()
}

/// Hands on the line without the map at `span`, if it has a puzzle too, and then the map.
fn take_map(line: Line<'_>, text: &[u8], span: Span, map: Map, sink: &mut Sink) {
    let mut rest = text.to_vec();
    rest[span].fill(b' ');
    let (words, cells) = (words(&rest), map.size * map.size);
    // The reader of plain puzzles would find that a jigsaw's solution breaks the boxes.
    let is_solution = |word: &&Span| {
        let solution = &text[(*word).clone()];
        let keeps = |puzzle: &Span| {
            let mut cells = text[puzzle.clone()].iter().zip(solution);
            cells.all(|(given, own)| given == own || b".0-_*Xx".contains(given))
        };
        map.is_solved_by(solution)
            && words.iter().any(|other| other != *word && other.len() == cells && keeps(other))
    };
    words.iter().find(is_solution).inspect(|&word| rest[word.clone()].fill(b' '));
    let has_puzzle =
        words.len() >= map.size || words.iter().any(|word| 4 * word.len() >= 3 * cells);
    let rule = Rule { line: line.number, kind: Kind::Regions(map) };
    if has_puzzle {
        pass(line, &String::from_utf8_lossy(&rest), sink);
        sink(Sifted::Beside(rule));
    } else {
        sink(Sifted::Rule(rule));
    }
}

/// Hands on `text` in the place of the line's own.
fn pass<'a>(mut line: Line<'a>, text: &'a str, sink: &mut Sink) {
    line.text = text;
    sink(Sifted::Line(line, ascii::simplify(text, &mut Vec::new())));
}
