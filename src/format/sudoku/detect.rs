//! Deciding a file's layout, once, from its first lines.

use super::hints::Hints;
use super::layout::{Cut, Layout, RULE_MARKS, Unit};
use super::readings::{self, Reading};
use super::rules::{self, Rule, Sieve, Sifted};
use super::split::{fields, runs};
use super::symbols::{Symbols, is_missing};
use super::{ascii, infer, prose, variants};
use crate::format::text::{InputError, KeptLine, Line, Lines};
use crate::sudoku::Shape;
use std::time::Duration;

/// The prefix ends after this many lines that are not plain text, or this many bytes.
const PREFIX_LINES: usize = 100;
const PREFIX_BYTES: usize = 1 << 20;

/// A pipe that is silent for this long may have a writer that waits for its answer.
pub const PATIENCE: Duration = Duration::from_millis(100);

const NO_PUZZLE: &str = "no Sudoku found: expected a puzzle on a line, or a row on a line, \
                         of size 4, 6, 8, 9, 12, 16 or 25, \
                         or a killer's cages as lines such as `cage 15 r1c1 r1c2`";

/// Looks at the first lines, and leaves them to be read again.
pub fn layout(lines: &mut Lines, hints: &Hints) -> Result<Layout, InputError> {
    let mut prefix = Prefix::default();
    lines.mark();
    let failure = prefix.fill(lines, hints).err();
    lines.rewind();
    match (prefix.decide(hints), failure) {
        // Any other failure comes up again in its place, after the puzzles before it.
        (_, Some(stop)) if stop.interrupted => Err(stop),
        (Ok(layout), _) => Ok(layout),
        (Err(_), Some(failure)) => Err(failure),
        (Err((line, cause)), None) => Err(InputError { line, ..lines.error(cause) }),
    }
}

/// The layout of a few lines, taken as a file of their own.
pub fn layout_of(lines: &[KeptLine], hints: &Hints) -> Option<Layout> {
    let mut prefix = Prefix { is_whole_file: lines.len() <= PREFIX_LINES, ..Prefix::default() };
    lines.iter().take(PREFIX_LINES).for_each(|line| prefix.push(line.get()));
    prefix.decide(hints).ok()
}

/// The first lines of a file, without the empty ones and the comments.
#[derive(Clone, Default)]
struct Prefix {
    lines: Vec<Vec<u8>>,
    numbers: Vec<u64>,
    /// How many of them are not plain text.
    promising: usize,
    /// The first cage, map or candidates that cannot be read. Those are left out too.
    variant: Option<Refusal>,
    /// The size of the first map of regions.
    map_size: Option<usize>,
    /// It has cages or pencilmarks, which can be puzzles without any plain grid.
    has_variants: bool,
    /// The input has ended here, or paused after a whole puzzle.
    is_whole_file: bool,
}

/// A line, if one is to blame, and the cause.
type Refusal = (Option<u64>, String);

impl Prefix {
    fn fill(&mut self, lines: &mut Lines, hints: &Hints) -> Result<(), InputError> {
        let (mut bytes, mut sieve, mut scratch) = (0, Sieve::new(hints), Vec::new());
        let mut read = || {
            while bytes < PREFIX_BYTES && self.promising < PREFIX_LINES && !self.is_whole_file {
                if lines.pauses(PATIENCE)?
                    && self.clone().and_all(sieve.clone()).ends_with_a_puzzle(hints)
                {
                    self.is_whole_file = true;
                } else if let Some(line) = lines.next_line()? {
                    bytes += line.text.len() + 1;
                    let text = ascii::simplify(line.text, &mut scratch);
                    sieve.take(line, text, &mut |sifted| self.take(sifted));
                } else {
                    self.is_whole_file = true;
                }
            }
            Ok(())
        };
        let ending = read();
        // Lines that the sieve still holds may be the start of a map, unless the input ends here.
        if self.is_whole_file || ending.is_err() {
            sieve.finish(&mut |sifted| self.take(sifted));
        }
        ending
    }

    /// With the lines that the sieve holds back.
    fn and_all(mut self, mut sieve: Sieve) -> Self {
        sieve.finish(&mut |sifted| self.take(sifted));
        self
    }

    fn take(&mut self, sifted: Sifted<'_>) {
        let fault = match sifted {
            Sifted::Line(line, _) => return self.push(line),
            Sifted::Whole(..) => return self.has_variants = true,
            Sifted::Rule(Rule { line, kind }) | Sifted::Beside(Rule { line, kind }) => match kind {
                rules::Kind::Cage(..) => return self.has_variants = true,
                rules::Kind::Regions(map) => {
                    self.map_size = self.map_size.or(Some(map.size));
                    (Some(line), map.fault().unwrap_or(variants::NO_PUZZLE.to_owned()))
                }
                rules::Kind::Unreadable(fault) => (fault.line, fault.cause),
            },
        };
        self.variant.get_or_insert(fault);
    }

    fn hints(&self, given: &Hints) -> Hints {
        Hints { map_size: self.map_size.or(given.map_size), ..given.clone() }
    }

    fn push(&mut self, line: Line<'_>) {
        let mut scratch = Vec::new();
        let text = ascii::simplify(line.text, &mut scratch);
        let is_short = fields(text).all(|field| field.len() < 16);
        let variant = match () {
            () if text.iter().all(|&byte| byte == b' ') || prose::is_comment(text) => return,
            () if is_short && variants::is_cage(text) => variants::CAGES,
            () if variants::is_map_row(text, 9) => variants::REGIONS,
            () if variants::lists_candidates(text) => variants::PENCILMARKS,
            () => {
                self.promising += usize::from(!prose::is_sentence(text));
                self.lines.push(text.to_vec());
                return self.numbers.push(line.number);
            }
        };
        self.variant.get_or_insert_with(|| (Some(line.number), variant.to_owned()));
    }

    /// Whether the lines hold whole puzzles, or end in one that is damaged.
    fn ends_with_a_puzzle(&self, hints: &Hints) -> bool {
        let all = readings::all(&self.lines, &self.hints(hints));
        let Some(best) = all.iter().max_by_key(|reading| self.rank(reading)) else {
            return self.has_variants;
        };
        let size = best.symbols.size();
        let is_drawn = |at: &usize| {
            !self.lines[*at].iter().any(|it| *it == b'.' || it.is_ascii_alphanumeric())
        };
        let lines = best.positions.iter().filter(|at| !is_drawn(at)).count();
        // Lines that read as 4×4 puzzles are hardly the first rows of a 16×16 one.
        let is_as_good = |it: &Reading| it.unit == Unit::Puzzle && it.score >= best.score;
        match best.unit {
            Unit::Puzzle if best.positions.is_empty() => {
                size >= 9 && !is_drawn(&(self.lines.len() - 1))
            }
            Unit::Row if !all.iter().any(is_as_good) => {
                // Whether the last grid is whole is for the reader of the rows to tell.
                best.positions.len() >= size && lines > 0
            }
            _ => lines > 0,
        }
    }

    fn decide(&self, hints: &Hints) -> Result<Layout, Refusal> {
        let hints = &self.hints(hints);
        let all = readings::all(&self.lines, hints);
        // The frame of a grid of candidates may read as blanks.
        let has_cells = |it: &Reading| {
            it.cells.iter().flatten().any(|cell| !RULE_MARKS.iter().any(|mark| *cell == [*mark]))
        };
        if !all.iter().any(has_cells) {
            if self.has_variants {
                return Ok(Layout::of_runs(Symbols::characters('1', 9), hints));
            } else if let Some(refusal) = &self.variant {
                return Err(refusal.clone());
            }
        }
        let reading = self.choose(all, hints)?;
        let refuse = |cause: String| (self.first_line(&reading), cause);
        if reading.margin_in_doubt {
            let cause = "an empty column could be a margin or part of the grid; \
                         remove the margin, or write a blank such as `.` in the grid's column";
            return Err(refuse(cause.to_owned()));
        }
        let symbols = match &hints.symbols {
            Some(symbols) => symbols.clone(),
            None => infer::settle(reading.symbols.clone(), &reading.cells).map_err(refuse)?,
        };
        let usual = hints.shape(symbols.size());
        let square = usual.box_rows() == usual.box_columns();
        let known = hints.boxes.or(square.then_some(usual)).or_else(|| self.drawn_boxes(&reading));
        let gives = |cell: &&[u8]| symbols.digit(cell) != Some(0);
        let with_givens: Vec<_> = reading.cells.iter().filter(|l| l.iter().any(gives)).collect();
        let is_blank = |mark: &u8| {
            let mut cells = with_givens.iter().copied().flatten();
            with_givens.is_empty()
                || cells.any(|cell| cell.first() == Some(mark) && !is_missing(cell))
        };
        Ok(Layout {
            unit: reading.unit,
            cut: reading.cut,
            shape: known.unwrap_or(usual),
            boxes_assumed: known.is_none(),
            rule_marks_as_blanks: RULE_MARKS.into_iter().filter(is_blank).collect(),
            symbols,
        })
    }

    fn choose<'a>(&self, mut all: Vec<Reading<'a>>, hints: &Hints) -> Result<Reading<'a>, Refusal> {
        // Of equals, `max_by_key` takes the last.
        all.reverse();
        let best_of = |wanted: &dyn Fn(&Reading) -> bool| {
            (0..all.len()).filter(|&at| wanted(&all[at])).max_by_key(|&at| self.rank(&all[at]))
        };
        let Some(best) = best_of(&|_| true) else {
            let cause = hints.size().map(|size| format!("no Sudoku of size {size} found"));
            return Err((self.numbers.first().copied(), cause.unwrap_or(NO_PUZZLE.to_owned())));
        };
        // Sixteen cells are a row of a 16×16 grid, or a whole 4×4 one.
        let sixteen = |unit| best_of(&|r| r.unit == unit && unit.cells(r.symbols.size()) == 16);
        if let (Some(small), Some(large)) = (sixteen(Unit::Puzzle), sixteen(Unit::Row))
            && [small, large].contains(&best)
            && 2 * all[small].score >= all[large].score
        {
            if self.fills_whole_grids(&all[large]) && all[large].score >= all[small].score {
                let cause = "the lines could be 4x4 puzzles, or the rows of a 16x16 one; \
                             say --size 4 or --size 16";
                return Err((self.first_line(&all[large]), cause.to_owned()));
            }
            return Ok(all.swap_remove(small));
        }
        Ok(all.swap_remove(best))
    }

    /// Ties arise where an empty column may be a margin, and so the grid one size or the next.
    fn rank(&self, reading: &Reading) -> impl Ord + use<> {
        let Reading { symbols, cells, unit, .. } = reading;
        let highest = symbols.size() as u8;
        let uses_highest = cells.iter().flatten().any(|cell| symbols.digit(cell) == Some(highest));
        let whole = *unit == Unit::Puzzle || self.fills_whole_grids(reading);
        (reading.score, whole, uses_highest, symbols.size())
    }

    fn fills_whole_grids(&self, rows: &Reading) -> bool {
        self.is_whole_file && rows.positions.len().is_multiple_of(rows.symbols.size())
    }

    fn first_line(&self, reading: &Reading) -> Option<u64> {
        reading.positions.first().map(|&position| self.numbers[position])
    }

    /// The boxes that bars or spaces in the first grid show, or else the gaps between its rows.
    fn drawn_boxes(&self, reading: &Reading) -> Option<Shape> {
        let size = reading.symbols.size();
        let (Unit::Row, Cut::Separated(_)) = (reading.unit, reading.cut) else { return None };
        let rows = reading.positions.iter().filter(|&&at| !self.lines[at].contains(&b'-'));
        let mut rows: Vec<_> = rows.take(size).copied().collect();
        if rows.len() < size {
            rows = reading.positions.iter().take(size).copied().collect();
        }
        // A grid has as many boxes across as a box has rows, and the other way round.
        let with_box_rows = |rows: usize| Shape::new(rows, size / rows.max(1));
        let first = self.lines[*rows.first()?].trim_ascii();
        let across = [b'|', b' '].map(|mark| runs(first, |byte| byte == mark).count());
        let bands = rows.chunk_by(|&a, &b| self.numbers[a] + 1 == self.numbers[b]);
        let heights: Vec<_> = bands.map(<[usize]>::len).collect();
        let height = heights.iter().all(|&height| height == heights[0]).then_some(heights[0]);
        let barred = first.contains(&b'|');
        let clues = [Some(across[0]), height, (!barred).then_some(across[1])];
        clues.into_iter().flatten().filter_map(with_box_rows).find(|shape| shape.size() == size)
    }
}
