//! Deciding a file's layout, once, from its first lines.

use super::layout::{Cut, Layout, RULE_MARKS, Unit};
use super::readings::{self, Reading};
use super::split::runs;
use super::{Hints, ascii, infer, prose};
use crate::format::text::{InputError, Lines};
use dlx_puzzles::sudoku::Shape;

/// The prefix ends after this many lines that are not plain text, or this many bytes.
const PREFIX_LINES: usize = 100;
const PREFIX_BYTES: usize = 1 << 20;

const NO_PUZZLE: &str = "no Sudoku found: expected a puzzle on a line, or a row on a line, \
                         of size 4, 6, 8, 9, 12, 16 or 25";

/// Looks at the first lines, and leaves them to be read again.
pub fn layout(lines: &mut Lines, hints: &Hints) -> Result<Layout, InputError> {
    let mut prefix = Prefix::default();
    lines.mark();
    let failure = prefix.fill(lines).err();
    lines.rewind();
    match (prefix.decide(hints), failure) {
        // Any other failure comes up again in its place, after the puzzles before it.
        (_, Some(stop)) if stop.interrupted => Err(stop),
        (Ok(layout), _) => Ok(layout),
        (Err(_), Some(failure)) => Err(failure),
        (Err((line, cause)), None) => Err(InputError { line, ..lines.error(cause) }),
    }
}

/// The first lines of a file, without the empty ones and the comments.
#[derive(Default)]
struct Prefix {
    lines: Vec<Vec<u8>>,
    numbers: Vec<u64>,
    is_whole_file: bool,
}

/// A line, if one is to blame, and the cause.
type Refusal = (Option<u64>, String);

impl Prefix {
    fn fill(&mut self, lines: &mut Lines) -> Result<(), InputError> {
        let (mut bytes, mut promising, mut scratch) = (0, 0, Vec::new());
        while bytes < PREFIX_BYTES && promising < PREFIX_LINES {
            let Some(line) = lines.next_line()? else {
                self.is_whole_file = true;
                break;
            };
            bytes += line.text.len() + 1;
            let text = ascii::simplify(line.text, &mut scratch);
            if !text.iter().all(|&byte| byte == b' ') && !prose::is_comment(text) {
                promising += usize::from(!prose::is_sentence(text));
                self.lines.push(text.to_vec());
                self.numbers.push(line.number);
            }
        }
        Ok(())
    }

    fn decide(&self, hints: &Hints) -> Result<Layout, Refusal> {
        let reading = self.choose(readings::all(&self.lines, hints), hints)?;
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
        let usual = Shape::of_size(symbols.size()).expect("only sizes with boxes are tried");
        let square = usual.box_rows() == usual.box_columns();
        let known = hints.boxes.or(square.then_some(usual)).or_else(|| self.drawn_boxes(&reading));
        let gives = |cell: &&[u8]| symbols.digit(cell) != Some(0);
        let with_givens: Vec<_> = reading.cells.iter().filter(|l| l.iter().any(gives)).collect();
        let is_blank = |mark: &u8| {
            let mut cells = with_givens.iter().copied().flatten();
            with_givens.is_empty() || cells.any(|cell| cell.first() == Some(mark))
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
