//! A grid with a row on each line: a puzzle, a map, the two side by side, or pencilmarks.

use super::scanned::{Ahead, Look, More, Scanned};
use crate::format::sudoku::draft::Draft;
use crate::format::sudoku::marks::{self, Marks};
use crate::format::sudoku::token::{self, STRANGER};
use crate::format::sudoku::written::{Spelling, Written, side};
use crate::format::sudoku::{split, words};
use crate::sudoku::Shape;
use std::ops::Range;

/// Lines that make a grid, with the puzzle and the map in them.
pub struct Block {
    pub end: usize,
    pub puzzle: Option<Draft>,
    pub map: Option<Written>,
}

/// The places of up to `count` rows from `start` on, which frames and empty lines may part.
fn gather(
    ahead: Ahead,
    start: usize,
    count: usize,
    fits: impl Fn(&Scanned) -> bool,
) -> Result<Vec<usize>, More> {
    let (mut rows, mut breaks, mut at) = (Vec::new(), Vec::new(), start);
    while rows.len() < count && at <= rows.last().map_or(start, |&last| last) + 4 {
        let Some(line) = ahead.get(at)? else { break };
        match line.look {
            Look::Empty if breaks.last() != Some(&rows.len()) => breaks.push(rows.len()),
            Look::Empty => {}
            Look::Drawn(mark) if !(fits(line) && is_blank_near(ahead, at, mark)?) => {}
            _ if fits(line) => rows.push(at),
            _ => break,
        }
        at += 1;
    }
    // Empty lines part a grid's bands evenly. After any other, the next grid may have begun.
    breaks.retain(|&before| before > 0);
    if let (Some(&band), Some(&last)) = (breaks.first(), breaks.last())
        && rows.len() == count
        && !(count.is_multiple_of(band) && breaks.iter().copied().eq((band..count).step_by(band)))
        && ahead.has(at, |next| !next.is_gap() && fits(next))?
    {
        rows.truncate(last);
    }
    Ok(rows)
}

/// Whether the drawn line is a row of blanks, since rows beside it have its mark as their blank.
fn is_blank_near(ahead: Ahead, at: usize, mark: u8) -> Result<bool, More> {
    let own = &ahead.lines[at];
    let is_row = |line: &Scanned| !line.is_gap() && line.cells.len() == own.cells.len();
    let shows_blanks =
        |line: &Scanned| is_row(line) && line.cells.iter().any(|&it| token::is_blank(it));
    if own.cells.contains(&STRANGER) || own.text.contains(&b'=') {
        return Ok(false);
    } else if let Some(above) = ahead.lines[..at].iter().find(|line| shows_blanks(line)) {
        return Ok(above.has_blank(mark));
    }
    for below in at + 1..own.cells.len() {
        match ahead.get(below)? {
            Some(line) if shows_blanks(line) => return Ok(line.has_blank(mark)),
            Some(line) if is_row(line) || matches!(line.look, Look::Drawn(_)) => {}
            _ => break,
        }
    }
    // No frame has the same line twice running.
    let is_twin = |at: usize| ahead.lines.get(at).is_some_and(|line| line.text == own.text);
    let has_twin = at > 0 && is_twin(at - 1) || at + 1 < own.cells.len() && is_twin(at + 1);
    Ok(mark != b' ' && (own.spelling == Spelling::Apart || has_twin))
}

/// A grid of candidates, as lists or with a place for each.
pub fn pencilmarks(ahead: Ahead) -> Result<Option<Block>, More> {
    fn listed(line: &Scanned) -> Option<Vec<Marks>> {
        let size =
            Some(split::words(&line.text).take(10).count()).filter(|it| (4..=9).contains(it))?;
        split::words(&line.text).map(|word| marks::listed(word, size)).collect()
    }
    fn placed(line: &Scanned) -> Option<Vec<Marks>> {
        let size = side(split::words(&line.text).map(<[u8]>::len).sum(), 2)?;
        let run = Vec::from_iter(split::words(&line.text)).concat();
        marks::placed(&run, size).ok().filter(|cells| !cells.contains(&0))
    }
    let first = &ahead.lines[0];
    for read in [listed, placed] {
        let Some(size) = read(first).map(|cells| cells.len()) else { continue };
        let rows = gather(ahead, 0, size, |line| read(line).is_some_and(|it| it.len() == size))?;
        let cells = Vec::from_iter(rows.iter().filter_map(|&at| read(&ahead.lines[at])).flatten());
        // Rows such as `1 1 12 12` are those of a map in numbers.
        let is_map = || is_apart(ahead, &rows) && cut(ahead, &rows, 0..size).is_map();
        if rows.len() < 2 || !marks::has_choices(&cells) || first.cells.len() == size && is_map() {
            continue;
        }
        let cause = format!("the pencilmarks should have {size} rows, but have {}", rows.len());
        let puzzle = match rows.len() == size {
            true => marks::puzzle(first.number(), &cells),
            false => Draft::damaged(first.error(cause)),
        };
        return Ok(Some(Block { end: rows[rows.len() - 1] + 1, puzzle: Some(puzzle), map: None }));
    }
    Ok(None)
}

fn is_apart(ahead: Ahead, rows: &[usize]) -> bool {
    rows.iter().all(|&at| ahead.lines[at].spelling == Spelling::Apart)
}

/// These columns of the rows.
fn cut(ahead: Ahead, rows: &[usize], columns: Range<usize>) -> Written {
    let cells =
        rows.iter().flat_map(|&at| ahead.lines[at].cells.get(columns.clone()).unwrap_or_default());
    let spelling = if is_apart(ahead, rows) { Spelling::Apart } else { Spelling::Run };
    Written::new(columns.len(), cells.copied().collect(), spelling)
}

fn puzzle(ahead: Ahead, rows: &[usize], columns: Range<usize>) -> Draft {
    let grid = cut(ahead, rows, columns.clone());
    let Some(at) = grid.strangers(ahead.hints).next() else {
        let boxes = drawn_boxes(ahead, rows);
        return Draft::new(ahead.lines[rows[0]].number(), Written { boxes, ..grid });
    };
    let line = &ahead.lines[rows[at / grid.size]];
    let span = line.spans[columns.start + at % grid.size].clone();
    Draft::damaged(line.stranger(span, &grid, ahead.hints))
}

/// The boxes that bars or spaces in the first row show, or else the gaps between the rows.
fn drawn_boxes(ahead: Ahead, rows: &[usize]) -> Option<Shape> {
    let (size, first) = (rows.len(), ahead.lines[rows[0]].text.trim_ascii());
    let across = |mark| first.split(|&byte| byte == mark).filter(|it| !it.is_empty()).count();
    let heights = Vec::from_iter(rows.chunk_by(|a, b| a + 1 == *b).map(<[usize]>::len));
    let height = heights.iter().all(|&height| height == heights[0]).then_some(heights[0]);
    // A grid has as many boxes across as a box has rows.
    let is_whole_line = ahead.lines[rows[0]].cells.len() == size;
    let bars = is_whole_line.then(|| across(b'|'));
    let spaces = (is_whole_line && !first.contains(&b'|')).then(|| across(b' '));
    let shapes = [bars, height, spaces].into_iter().flatten();
    shapes.filter_map(|rows| Shape::new(rows, size / rows.max(1))).find(|it| it.size() == size)
}

/// The grid that starts in the first line, or after a table's empty rows and header.
pub fn grid(ahead: Ahead) -> Result<Option<Block>, More> {
    let first = &ahead.lines[0];
    let width = first.cells.len();
    let fits = |line: &Scanned| line.cells.len() == width;
    let block =
        |rows: &[usize], puzzle, map| Some(Block { end: rows[rows.len() - 1] + 1, puzzle, map });
    if width >= 8 && width.is_multiple_of(2) && width <= 2 * Shape::MAX_SIZE {
        let (size, rows) = (width / 2, gather(ahead, 0, width / 2, fits)?);
        for (own, other) in [(0..size, size..width), (size..width, 0..size)] {
            let (grid, map) = (cut(ahead, &rows, own.clone()), cut(ahead, &rows, other));
            if rows.len() == size
                && map.is_map()
                && !grid.is_map()
                && grid.is_mostly_sound(ahead.hints)
                && grid.cells.iter().any(|&it| token::is_blank(it))
            {
                return Ok(block(&rows, Some(puzzle(ahead, &rows, own)), Some(map)));
            }
        }
    }
    if first.spelling == Spelling::Apart && first.look != Look::Words {
        for size in (4..=width.min(Shape::MAX_SIZE)).rev().filter(|&it| ahead.hints.expects(it)) {
            if let Some(block) = in_table(ahead, size)? {
                return Ok(Some(block));
            }
        }
    }
    if !(4..=Shape::MAX_SIZE).contains(&width) || first.is_void() {
        return Ok(None);
    }
    let rows = gather(ahead, 0, width, fits)?;
    let grid = cut(ahead, &rows, 0..width);
    let words = rows.iter().filter(|&&at| ahead.lines[at].look == Look::Words).count();
    Ok(match rows.len() == width && rows[0] == 0 {
        true if grid.is_map() => block(&rows, None, Some(grid)),
        true if first.look != Look::Words || words == width => {
            block(&rows, Some(puzzle(ahead, &rows, 0..width)), None)
        }
        _ => None,
    })
}

/// A grid of this size in a table, which may have empty rows, a header, labels and margins.
fn in_table(ahead: Ahead, size: usize) -> Result<Option<Block>, More> {
    let width = ahead.lines[0].cells.len();
    let fits = |line: &Scanned| line.cells.len() == width && line.look != Look::Words;
    let goes_on = |rows: &[usize]| {
        ahead.has(rows[size - 1] + 1, |it| fits(it) && !it.is_void() && !it.is_gap())
    };
    let mut voids = 0;
    while voids <= size && ahead.has(voids, |line| fits(line) && line.is_void())? {
        voids += 1;
    }
    let filled = |line: &Scanned| {
        Vec::from_iter(line.cells.iter().copied().filter(|&it| it != token::BLANK))
    };
    let has_header = ahead
        .has(voids, |it| fits(it) && filled(it).len() == size && token::count_up(&filled(it)))?;
    let mut placings = Vec::new();
    for start in 0..=voids + usize::from(has_header) {
        let rows = gather(ahead, start, size, fits)?;
        let has_cells = rows.iter().any(|&at| !ahead.lines[at].is_void());
        if rows.len() == size && has_cells && (start > 0 || rows[0] == 0) {
            placings.push(rows);
        }
    }
    placings.dedup();
    // Of several placings, only one that leaves no row over can be meant. Failing that, the grids
    // follow each other directly.
    if placings.len() > 1 {
        let mut whole = Vec::new();
        for rows in &placings {
            whole.extend((!goes_on(rows)?).then(|| rows.clone()));
        }
        // A row that counts up is a header only if the grid has no place for it.
        if whole.first().is_some_and(|rows| rows[0] <= voids) {
            whole.retain(|rows| rows[0] <= voids);
        }
        placings = if whole.is_empty() { vec![placings.swap_remove(0)] } else { whole };
    }
    let Some(rows) = placings.first() else { return Ok(None) };
    let offsets = offsets(ahead, rows, size);
    let Some(offset) = offsets.clone().next() else { return Ok(None) };
    let (columns, end) = (offset..offset + size, rows[size - 1] + 1);
    let grid = cut(ahead, rows, columns.clone());
    if grid.is_map() {
        return Ok(Some(Block { end, puzzle: None, map: Some(grid) }));
    } else if size < width && !grid.is_mostly_sound(ahead.hints) {
        return Ok(None);
    }
    let written = rows.iter().filter(|&&at| !ahead.lines[at].is_void()).count();
    let is_smaller = |&smaller: &usize| {
        ahead.hints.expects(smaller)
            && written < size
            && !self::offsets(ahead, rows, smaller).is_empty()
            && Written { size: smaller, ..grid.clone() }.is_sound(ahead.hints)
    };
    let doubt = match (4..size).rev().find(is_smaller) {
        Some(smaller) => format!(
            "the empty rows and columns could be margins or part of the grid; \
             say --size {smaller} or --size {size}"
        ),
        None if placings.len() > 1 || offsets.len() > 1 => {
            "an empty row or column could be a margin or part of the grid; \
             write a blank such as `.` in the grid's own"
                .to_owned()
        }
        None => {
            return Ok(Some(Block { end, puzzle: Some(puzzle(ahead, rows, columns)), map: None }));
        }
    };
    Ok(Some(Block {
        end,
        puzzle: Some(Draft::damaged(ahead.lines[rows[0]].error(doubt))),
        map: None,
    }))
}

/// Where the grid's columns may start, so that all others are empty, labels or harmless notes.
fn offsets(ahead: Ahead, rows: &[usize], size: usize) -> Range<usize> {
    let width = ahead.lines[rows[0]].cells.len();
    let lines = || rows.iter().map(|&at| &ahead.lines[at]);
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
