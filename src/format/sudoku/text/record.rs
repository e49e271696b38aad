//! A puzzle on one line, and all that stands beside it.

use super::damage;
use super::parser::{Context, Passage};
use super::scanned::{Ahead, Scanned};
use crate::format::sudoku::draft::NO_SOLUTION;
use crate::format::sudoku::split::{self, Span};
use crate::format::sudoku::token::{self, STRANGER};
use crate::format::sudoku::written::{Spelling, Written, side};
use crate::format::sudoku::{Map, NamedVariant, PuzzleDraft, Reader, Role, RuleKind, marks, words};
use crate::format::text::InputError;

/// The grid, if the line is plainly a 9×9 puzzle and nothing else, as most lines of most files are.
#[inline]
pub fn bare_puzzle(text: &[u8], settings: &Reader) -> Option<Written> {
    let cells = <&[u8; 81]>::try_from(text).ok()?;
    let count = |wanted: fn(u8) -> bool| cells.iter().map(|&it| u8::from(wanted(it))).sum::<u8>();
    let dots = count(|cell| cell == b'.');
    let zeros = count(|cell| cell == b'0');
    // A map has few blanks, and each digit of a row of pencilmarks stands in its own place.
    let is_misplaced = |(&cell, &own): (&u8, &u8)| cell > b'0' && cell != own;
    let is_bare = dots + count(|cell| cell.is_ascii_digit()) == 81
        && dots + zeros > 40
        && cells.iter().zip(b"123456789".iter().cycle()).any(is_misplaced);
    // With one kind of blank, the figures can only be the digits themselves.
    is_bare.then(|| match settings.symbols.is_none() && dots.min(zeros) == 0 {
        true => Written::new(
            9,
            cells.iter().map(|it| it.saturating_sub(b'0')).collect(),
            Spelling::Digits,
        ),
        false => Written::new(9, cells.into(), Spelling::Run),
    })
}

/// A column of a table, by its header.
pub struct HeadedColumn {
    pub name: Vec<u8>,
    role: Role,
}

pub fn header(line: &Scanned) -> Vec<HeadedColumn> {
    let column = |name: &[u8]| HeadedColumn { name: name.to_vec(), role: Role::of(name) };
    line.columns.iter().map(|span| column(&line.text[span.clone()])).collect()
}

/// What a puzzle's line shows of the table that it is in. Without a table, its width is 0.
#[derive(Clone, Copy, Default)]
pub struct TableRow {
    pub width: usize,
    has_solution: bool,
    has_id: bool,
}

/// A grid in a line, and where it stands.
struct GridInLine {
    grid: Written,
    span: Span,
    /// The fault of its first cell that is no symbol.
    stranger: Option<InputError>,
    is_map: bool,
}

/// The grids of a line.
pub struct GridsOfLine<'a> {
    line: &'a Scanned,
    settings: &'a Reader,
    has_id: bool,
    found: Vec<GridInLine>,
}

impl<'a> GridsOfLine<'a> {
    pub fn of(ahead: &'a Ahead, context: &Context) -> Option<Self> {
        Self::in_line(&ahead[0], has_id(ahead, context), ahead.settings)
    }

    /// `has_id` says that the line's first separated field is an id, and not a cell.
    pub fn in_line(line: &'a Scanned, has_id: bool, settings: &'a Reader) -> Option<Self> {
        let text = &line.text;
        let mut record = Self { line, settings, has_id, found: Vec::new() };
        if line.is_gap() || line.is_void() {
            return None;
        } else if line.spelling == Spelling::Apart {
            // A row of a table may end with its delimiter.
            let spans = &line.spans[has_id.into()..];
            let trimmed = &spans[..spans.len() - usize::from(spans.last()?.is_empty())];
            if record.add(spans, Spelling::Apart) || record.add(trimmed, Spelling::Apart) {
                return Some(record);
            }
        }
        let fields = Vec::from_iter(split::fields(text));
        // In `1. .. .2`, even `..` is two cells.
        let has_pairs =
            fields.iter().all(|it| it.len() == 2) && side(2 * fields.len(), 2).is_some();
        let is_cell = |span: &Span| !has_pairs && token::of(&text[span.clone()]) != STRANGER;
        let are_alike = |a: &Span, b: &Span| match is_cell(a) {
            true => is_cell(b),
            false => a.len() == b.len() && a.len() <= fields.len().max(15) && !is_cell(b),
        };
        for group in fields.chunk_by(are_alike) {
            if is_cell(&group[0]) {
                record.add(group, Spelling::Apart);
            } else if group.len() != 2 {
                let places = group.iter().flat_map(|span| split::places(text, span.clone()));
                record.add(&Vec::from_iter(places.map(|at| at..at + 1)), Spelling::Run);
            }
        }
        (!record.found.is_empty()).then_some(record)
    }

    /// Takes cells that are a grid, or two large ones without a space. Says whether they were.
    fn add(&mut self, spans: &[Span], spelling: Spelling) -> bool {
        let span = spans[0].start..spans[spans.len() - 1].end;
        let cells = Vec::from_iter(spans.iter().map(|it| token::of(&self.line.text[it.clone()])));
        if let Some(grid) = marks::whole(&cells).filter(|_| spelling == Spelling::Run) {
            self.found.push(GridInLine { grid, span, stranger: None, is_map: false });
            return true;
        }
        let Some(grid) = Written::square(cells, spelling) else {
            let (one, other) = spans.split_at(spans.len() / 2);
            let is_double = one.len() == other.len() && side(one.len(), 2) >= Some(6);
            return is_double && self.add(one, spelling) && self.add(other, spelling);
        };
        let is_map = grid.is_map() && !grid.cells.contains(&STRANGER);
        let stranger = self.line.stranger(spans, &grid, self.settings);
        let is_grid = is_map || stranger.is_none() || grid.is_mostly_sound(self.settings);
        self.found.extend(is_grid.then_some(GridInLine { grid, span, stranger, is_map }));
        is_grid
    }

    /// Whether the line is so short a grid, and so bare, that it may be a row of a larger one.
    pub fn could_be_row(&self) -> bool {
        let [GridInLine { grid, .. }] = &self.found[..] else { return false };
        grid.size <= 5 && grid.cells.len() + 1 >= self.line.cells.len()
    }

    /// The line's puzzle, or the map that it has in the place of one.
    pub fn piece(mut self, context: &Context) -> Passage {
        if let [GridInLine { grid, is_map: true, .. }] = &self.found[..] {
            return self.line.rule(RuleKind::Regions(Map::of(grid.clone())));
        }
        // Beside a larger grid, 16 figures are an id.
        let size = self.found.iter().filter(|it| !it.is_map).map(|it| it.grid.size).max();
        self.found.retain(|it| it.is_map || Some(it.grid.size) == size || it.grid.size > 8);
        let width = self.line.columns.len();
        let has_solution = self.found.iter().filter(|it| !it.is_map).count() > 1
            || width > 0 && context.row.is_some_and(|it| it.has_solution && it.width == width);
        let row = TableRow { width, has_solution, has_id: self.has_id };
        let fits_header = width > 0 && width.abs_diff(context.header.len()) <= 1;
        let draft = self.draft(if fits_header { &context.header } else { &[] }, has_solution);
        Passage::Record(draft.unwrap_or_else(PuzzleDraft::damaged), row)
    }

    /// The puzzle. Every other field is its map, its solution, a rule or harmless.
    fn draft(
        mut self,
        header: &[HeadedColumn],
        has_solution: bool,
    ) -> Result<PuzzleDraft, InputError> {
        let line = self.line;
        let mut rest = self.line.text.clone();
        self.found.iter().for_each(|found| rest[found.span.clone()].fill(b' '));
        let column = |span: &Span| header.get(line.columns.partition_point(|it| it.end < span.end));
        let first = |test: fn(&GridInLine) -> bool| self.found.iter().position(test);
        let unfinished = first(|it| !it.is_map && !it.grid.is_finished());
        let own = self.found.remove(unfinished.or(first(|it| !it.is_map)).unwrap_or(0));
        own.stranger.map_or(Ok(()), Err)?;
        let run = damage::longest_run(&rest);
        if unfinished.is_none() && self.found.is_empty() {
            if let Some(run) = run {
                return Err(damage::of_run(line, run, own.grid.size, self.settings));
            } else if has_solution {
                return Err(line.error("the line has a solution, but no puzzle"));
            }
        } else if let Some(run) = run.filter(|it| it.len() + 2 >= own.grid.cells.len().max(81)) {
            return Err(line.error_at(run, NO_SOLUTION));
        }
        let mut kinds = marks::hodoku(&line.text).unwrap_or_else(|| notes(line, &rest, header));
        // R calls a nameless column `x`.
        let named = column(&own.span).filter(|column| column.name != b"x");
        kinds.extend(named.into_iter().flat_map(|column| words::of_title(&column.name)));
        for GridInLine { grid, span, is_map, .. } in self.found {
            kinds.push(match column(&span) {
                Some(HeadedColumn {
                    name,
                    role: Role::Rule(NamedVariant::Other) | Role::Unknown,
                }) if is_map => RuleKind::unknown(name),
                _ if is_map => RuleKind::Regions(Map::of(grid)),
                _ if grid.is_finished() => RuleKind::Solution(grid),
                _ => return Err(line.error_at(span, "a second puzzle on one line")),
            });
        }
        Ok(PuzzleDraft::new(line.number(), own.grid).with(kinds))
    }
}

/// Whether the line is a puzzle's cells after an id: a word, or a number that counts the lines.
fn has_id(ahead: &Ahead, context: &Context) -> bool {
    let line = &ahead[0];
    let width = ahead[0].cells.len();
    if line.spelling != Spelling::Apart || side(width - 1, 2) < Some(6) {
        return false;
    }
    let Some(id) = token::value(line.cells[0]) else { return line.cells[0] == STRANGER };
    let is_next =
        |it: &Scanned| it.cells.len() == width && token::value(it.cells[0]) == Some(id + 1);
    let ends_with_delimiter = line.spans.iter().position(Span::is_empty) == Some(width - 1);
    match context.header.first() {
        Some(first) if context.header.len() == width => first.role == Role::Harmless,
        _ if ends_with_delimiter => false,
        _ => context.row.is_some_and(|row| row.has_id) || ahead.has(1, is_next),
    }
}

/// What `rest`, the line without its grids, says about the rules.
fn notes(line: &Scanned, rest: &[u8], header: &[HeadedColumn]) -> Vec<RuleKind> {
    let has_brackets = rest.iter().any(|byte| b"([".contains(byte));
    if line.columns.is_empty() || header.is_empty() && has_brackets {
        // Figures alone are ids and ratings, however many there are.
        let has_text = has_brackets || rest.iter().any(u8::is_ascii_alphabetic);
        return if has_text { words::of_text(rest) } else { Vec::new() };
    }
    let values = line.columns.iter().map(|span| rest[span.clone()].trim_ascii()).enumerate();
    let kinds = |(at, value): (usize, &[u8])| match header.get(at) {
        Some(HeadedColumn { name, role }) => role.rules(name, value),
        None => words::of_text(value),
    };
    values.filter(|(_, it)| it.iter().any(u8::is_ascii_alphanumeric)).flat_map(kinds).collect()
}
