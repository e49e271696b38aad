//! A grid with a row on each line: a puzzle, a map, the two side by side, or pencilmarks.

use super::parser::{Parsed, Passage};
use super::scanned::{Ahead, Look, Scanned};
use crate::format::sudoku::marks::{self, Pencilmarks};
use crate::format::sudoku::token::{self, STRANGER, is_blank};
use crate::format::sudoku::written::{Spelling, Written, side};
use crate::format::sudoku::{Map, PuzzleDraft, RuleKind, split, words};
use crate::format::text::{Setting, message};
use crate::sudoku::Shape;
use std::ops::Range;

/// The places of up to `count` rows from `start` on, which frames and empty lines may part.
fn gather(
    ahead: &Ahead,
    start: usize,
    count: usize,
    fits: impl Fn(&Scanned) -> bool,
) -> Vec<usize> {
    let mut rows = Vec::new();
    let mut breaks = Vec::new();
    let mut at = start;
    while rows.len() < count
        && at <= rows.last().unwrap_or(&start) + 4
        && let Some(line) = ahead.get(at)
    {
        match line.look {
            Look::Empty => breaks.extend((!rows.is_empty()).then_some(rows.len())),
            Look::Drawn(mark) if !(fits(line) && is_row_of_blanks(ahead, at, mark)) => {}
            _ if fits(line) => rows.push(at),
            _ => break,
        }
        at += 1;
    }
    // Empty lines part a grid's bands evenly. After any other, the next grid may have begun.
    breaks.dedup();
    if let (Some(&band), Some(&last)) = (breaks.first(), breaks.last())
        && rows.len() == count
        && !(count.is_multiple_of(band) && breaks.iter().copied().eq((band..count).step_by(band)))
        && ahead.has(at, |next| !next.is_gap() && fits(next))
    {
        rows.truncate(last);
    }
    rows
}

/// Whether the line after these rows is one more of them.
fn goes_on(ahead: &Ahead, rows: &[usize]) -> bool {
    let last = rows[rows.len() - 1];
    let width = ahead[last].cells.len();
    ahead.has(last + 1, |it| it.look == Look::Cells && it.cells.len() == width && !it.is_void())
}

/// Whether the drawn line is no frame, since the rows beside it have its mark as their blank.
fn is_row_of_blanks(ahead: &Ahead, at: usize, mark: u8) -> bool {
    let own = &ahead[at];
    let width = ahead[at].cells.len();
    if own.cells.contains(&STRANGER) || own.text.contains(&b'=') {
        return false;
    }
    let is_near = |it: &&Scanned| it.cells.len() == width || matches!(it.look, Look::Drawn(_));
    let below = ahead.from(at).take(width.saturating_sub(at)).take_while(is_near);
    let shows_blanks = |it: &&Scanned| {
        !it.is_gap() && it.cells.len() == width && it.cells.iter().any(|&cell| is_blank(cell))
    };
    // No frame has the same line twice running.
    let is_twin = |at: usize| at < width && ahead.has(at, |line| line.text == own.text);
    match ahead.from(0).take(at).chain(below).find(shows_blanks) {
        Some(row) if mark == b' ' => row.spans.iter().any(Range::is_empty),
        Some(row) => row.cells.contains(&mark),
        None if mark == b' ' => false,
        None => own.spelling == Spelling::Apart || is_twin(at.wrapping_sub(1)) || is_twin(at + 1),
    }
}

/// The number of a table's empty rows with which the lines start, up to a grid's worth.
fn voids(ahead: &Ahead) -> usize {
    let width = ahead[0].cells.len();
    ahead.from(0).take(width + 1).take_while(|it| it.is_void() && it.cells.len() == width).count()
}

/// A line that counts the columns, in figures or letters, and is not the grid's first row.
pub fn header(ahead: &Ahead) -> Option<Parsed> {
    let at = voids(ahead);
    let line = ahead.get(at).filter(|line| line.spelling == Spelling::Apart)?;
    let is_name = |&at: &usize| !line.spans[at].is_empty() && (at > 0 || line.cells[0] != STRANGER);
    let places = Vec::from_iter((0..line.cells.len()).filter(is_name));
    let names = &line.cells[*places.first()?..=*places.last()?];
    let size = names.len();
    let width = line.cells.len();
    let is_as_wide = |next: &Scanned| (size..=width + 2).contains(&next.cells.len());
    if !token::count_up(names) || !ahead.has(ahead.after_gaps(at + 1), is_as_wide) {
        return None;
    }
    let rows = gather(ahead, at, size + 1, |it| it.cells.len() == width);
    let mut below = rows.iter().skip(1).take(size - 1).flat_map(|&at| &ahead[at].cells);
    let is_row = if size > Shape::MAX_SIZE
        || names[0].is_ascii_alphabetic() && below.clone().any(|it| matches!(it, b'1'..=b'9'))
    {
        false
    } else if let Some(&last) = rows.get(size) {
        // A solution may well start with such a row, and be followed by an empty one.
        let has_more = goes_on(ahead, &rows) && ahead[last + 1].text != line.text;
        let may_end_empty = ahead[last].is_void() && below.any(|&it| is_blank(it));
        if has_more && may_end_empty && names[0] == b'1' {
            let cause = "this could be a header or the first row; remove it if it is a header, \
                         and else the empty row below the grid";
            return Some((Passage::Grid(PuzzleDraft::damaged(line.error(cause))), last + 1));
        }
        !may_end_empty && (has_more || ahead[last].is_void())
    } else {
        rows.len() + at >= size && rows.len() > 1
    };
    // Empty rows above it are a passage of their own.
    let parsed = if at > 0 { (Passage::Gap, at) } else { (Passage::Words(Vec::new()), 1) };
    (!is_row && (size > Shape::MAX_SIZE || ahead.settings.expects(size))).then_some(parsed)
}

/// A grid of candidates, as lists or with a place for each.
pub fn pencilmarks(ahead: &Ahead) -> Option<Parsed> {
    fn listed(line: &Scanned) -> Option<Vec<Pencilmarks>> {
        let size = Some(split::words(&line.text).count()).filter(|it| (4..=9).contains(it))?;
        split::words(&line.text).map(|word| marks::listed(word, size)).collect()
    }
    fn placed(line: &Scanned) -> Option<Vec<Pencilmarks>> {
        let run = Vec::from_iter(split::words(&line.text)).concat();
        marks::placed(&run, side(run.len(), 2)?).ok().filter(|cells| !cells.contains(&0))
    }
    [listed, placed].into_iter().find_map(|read| {
        let first = &ahead[0];
        let size = read(&ahead[0])?.len();
        let rows = gather(ahead, 0, size, |line| read(line).is_some_and(|it| it.len() == size));
        let cells = Vec::from_iter(rows.iter().filter_map(|&at| read(&ahead[at])).flatten());
        let has_choices = cells.iter().filter(|marks| marks.count_ones() > 1).count() > 1;
        // Rows such as `1 1 12 12` are those of a map in numbers.
        let grid = cut(ahead, &rows, 0..size);
        let is_map = first.cells.len() == size && grid.spelling == Spelling::Apart && grid.is_map();
        let cause = format!("the pencilmarks should have {size} rows, but have {}", rows.len());
        let end = rows.last().filter(|_| rows.len() > 1 && has_choices && !is_map)? + 1;
        let draft = match rows.len() == size {
            true => PuzzleDraft::new(first.number(), marks::grid(cells)),
            false => PuzzleDraft::damaged(first.error(cause)),
        };
        Some((Passage::Grid(draft), end))
    })
}

/// These columns of the rows.
fn cut(ahead: &Ahead, rows: &[usize], columns: Range<usize>) -> Written {
    let cells =
        rows.iter().flat_map(|&at| ahead[at].cells.get(columns.clone()).unwrap_or_default());
    let is_apart = rows.iter().all(|&at| ahead[at].spelling == Spelling::Apart);
    let spelling = if is_apart { Spelling::Apart } else { Spelling::Run };
    Written::new(columns.len(), cells.copied().collect(), spelling)
}

fn puzzle(ahead: &Ahead, rows: &[usize], columns: Range<usize>) -> PuzzleDraft {
    let grid = cut(ahead, rows, columns.clone());
    let Some(at) = grid.strangers(ahead.settings).next() else {
        let boxes = drawn_boxes(ahead, rows);
        return PuzzleDraft::new(ahead[rows[0]].number(), Written { boxes, ..grid });
    };
    let line = &ahead[rows[at / grid.size]];
    let span = line.spans[columns.start + at % grid.size].clone();
    PuzzleDraft::damaged(line.stranger_at(span, &grid, ahead.settings))
}

/// The boxes that bars or spaces in the first row show, or else the gaps between the rows.
fn drawn_boxes(ahead: &Ahead, rows: &[usize]) -> Option<Shape> {
    let size = rows.len();
    let first = ahead[rows[0]].text.trim_ascii();
    let across = |mark| first.split(|&byte| byte == mark).filter(|it| !it.is_empty()).count();
    let heights = Vec::from_iter(rows.chunk_by(|a, b| a + 1 == *b).map(<[usize]>::len));
    let height = heights.iter().all(|&height| height == heights[0]).then_some(heights[0]);
    // A grid has as many boxes across as a box has rows.
    let is_whole_line = ahead[rows[0]].cells.len() == size;
    let bars = is_whole_line.then(|| across(b'|'));
    let spaces = (is_whole_line && !first.contains(&b'|')).then(|| across(b' '));
    let shapes = [bars, height, spaces].into_iter().flatten();
    shapes.filter_map(|rows| Shape::new(rows, size / rows.max(1))).find(|it| it.size() == size)
}

/// The grid that starts in the first line, or after a table's empty rows.
pub fn grid(ahead: &Ahead) -> Option<Parsed> {
    let first = &ahead[0];
    let width = ahead[0].cells.len();
    let is_table = first.spelling == Spelling::Apart && first.look != Look::Words;
    let usual = (4..=width).rev().filter(|&size| is_table && ahead.settings.expects(size));
    let own = (4..=Shape::MAX_SIZE).contains(&width) && !first.is_void();
    let mut sizes = usual.chain(own.then_some(width));
    beside_map(ahead).or_else(|| sizes.find_map(|size| of_size(ahead, size, is_table)))
}

fn beside_map(ahead: &Ahead) -> Option<Parsed> {
    let width = ahead[0].cells.len();
    let size =
        Some(width / 2).filter(|it| 2 * it == width && (4..=Shape::MAX_SIZE).contains(it))?;
    let rows = gather(ahead, 0, size, |line| line.cells.len() == width);
    let end = rows.get(size - 1)? + 1;
    [(0..size, size..width), (size..width, 0..size)].into_iter().find_map(|(own, other)| {
        let grid = cut(ahead, &rows, own.clone());
        let map = cut(ahead, &rows, other);
        let is_puzzle =
            !grid.is_map() && !grid.is_finished() && grid.is_mostly_sound(ahead.settings);
        (is_puzzle && map.is_map()).then(|| {
            (Passage::Grid(puzzle(ahead, &rows, own).with([RuleKind::Regions(Map::of(map))])), end)
        })
    })
}

/// A grid of this size. In a table, it may have empty rows, labels and margins around it.
fn of_size(ahead: &Ahead, size: usize, is_table: bool) -> Option<Parsed> {
    let width = ahead[0].cells.len();
    let settings = ahead.settings;
    let is_words = |line: &Scanned| line.look == Look::Words;
    let fits = |line: &Scanned| line.cells.len() == width && !(is_table && is_words(line));
    let written = |rows: &[usize]| rows.iter().filter(|&&at| !ahead[at].is_void()).count();
    let placing = |start| {
        let rows = gather(ahead, start, size, fits);
        (rows.len() == size && rows[0] == start && written(&rows) > 0).then_some(rows)
    };
    let mut placings = Vec::from_iter((0..=voids(ahead).min(size)).filter_map(placing));
    // Of several placings, only one that leaves no row over can be meant. Failing that, the grids
    // follow each other directly.
    if placings.len() > 1 && placings.iter().any(|rows| !goes_on(ahead, rows)) {
        placings.retain(|rows| !goes_on(ahead, rows));
    } else {
        placings.truncate(1);
    }
    let rows = placings.first()?;
    let starts = offsets(ahead, rows, size);
    let columns = starts.clone().next().map(|start| start..start + size)?;
    let grid = cut(ahead, rows, columns.clone());
    let end = rows[size - 1] + 1;
    let is_titled = is_words(&ahead[0]) && !rows.iter().all(|&at| is_words(&ahead[at]));
    if grid.is_map() {
        return Some((ahead[rows[0]].rule(RuleKind::Regions(Map::of(grid))), end));
    } else if is_titled || size < width && !grid.is_mostly_sound(settings) {
        return None;
    }
    let is_smaller = |&smaller: &usize| {
        settings.expects(smaller)
            && written(rows) < size
            && !offsets(ahead, rows, smaller).is_empty()
            && Written { size: smaller, ..grid.clone() }.is_sound(settings)
    };
    let doubt = match (4..size).rev().find(is_smaller) {
        Some(smaller) => message!(
            "the empty rows and columns could be margins or part of the grid; say {} or {}",
            Setting::Size.is(smaller),
            Setting::Size.is(size)
        ),
        None if placings.len() > 1 || starts.len() > 1 => {
            "an empty row or column could be a margin or part of the grid; \
             write a blank such as `.` in the grid's own"
                .into()
        }
        None => return Some((Passage::Grid(puzzle(ahead, rows, columns)), end)),
    };
    Some((Passage::Grid(PuzzleDraft::damaged(ahead[rows[0]].error(doubt))), end))
}

/// Where the grid's columns may start, so that all others are empty, labels or harmless notes.
fn offsets(ahead: &Ahead, rows: &[usize], size: usize) -> Range<usize> {
    let width = ahead[rows[0]].cells.len();
    let lines = || rows.iter().map(|&at| &ahead[at]);
    let is_empty = |column: usize| lines().all(|line| line.spans[column].is_empty());
    let is_note = |line: &Scanned, column: usize| {
        let text = &line.text[line.spans[column].clone()];
        let is_word = line.cells[column] == STRANGER && text.iter().any(u8::is_ascii_alphabetic);
        text.is_empty() || is_word && words::of_text(text).is_empty()
    };
    let tokens = |column: usize| Vec::from_iter(lines().map(|line| line.cells[column]));
    let is_spare =
        |&column: &usize| lines().all(|it| is_note(it, column)) || token::count_up(&tokens(column));
    if size == width {
        return 0..1;
    }
    let (left, right) =
        ((0..width).take_while(is_spare).count(), (0..width).rev().take_while(is_spare).count());
    // Labels that count from 1 could also be givens. Any others must stay outside.
    let is_label = |&column: &usize| !is_empty(column) && tokens(column)[0] != b'1';
    let first = (0..left).rev().find(is_label).map_or(0, |label| label + 1).min(width - size);
    let last = (width - right..width).find(is_label).map_or(width, |label| label).max(size) - size;
    first.max((width - size).saturating_sub(right))..last.min(left) + 1
}
