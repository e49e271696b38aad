//! A puzzle on one line, and all that stands beside it.

use super::scanned::Scanned;
use crate::format::sudoku::draft::{Draft, Kind, NO_SOLUTION, SAMURAI};
use crate::format::sudoku::hints::Hints;
use crate::format::sudoku::keys::Role;
use crate::format::sudoku::map::Map;
use crate::format::sudoku::split::{self, Span};
use crate::format::sudoku::token::{self, STRANGER};
use crate::format::sudoku::written::{Spelling, Written, side};
use crate::format::sudoku::{marks, words};
use crate::format::text::InputError;

/// Whether the line is plainly a 9×9 puzzle and nothing else, as most lines of most files are.
#[inline]
pub fn is_bare_puzzle(text: &[u8]) -> bool {
    let Ok(cells) = <&[u8; 81]>::try_from(text) else { return false };
    let count = |wanted: fn(u8) -> bool| cells.iter().map(|&it| u8::from(wanted(it))).sum::<u8>();
    // A map has few blanks, and each digit of a row of pencilmarks stands in its own place.
    let is_misplaced = |(&cell, &own): (&u8, &u8)| cell > b'0' && cell != own;
    count(|cell| matches!(cell, b'.' | b'0'..=b'9')) == 81
        && count(|cell| cell <= b'0') > 40
        && cells.iter().zip(b"123456789".iter().cycle()).any(is_misplaced)
}

/// A grid in a line, and where it stands.
struct Found {
    grid: Written,
    span: Span,
    /// The first cell that is no symbol.
    stranger: Option<Span>,
    is_map: bool,
}

/// The grids of a line.
pub struct Record<'a> {
    line: &'a Scanned,
    found: Vec<Found>,
    pencilmarks: Option<(Draft, Span)>,
}

/// A column of a table, by its header.
pub struct Column {
    pub name: Vec<u8>,
    pub role: Role,
}

impl<'a> Record<'a> {
    /// `skipped` is 1 if the first of a table's cells is an id.
    pub fn of(line: &'a Scanned, skipped: usize, hints: &Hints) -> Self {
        let (text, mut record) = (&line.text, Self { line, found: Vec::new(), pencilmarks: None });
        if line.spelling == Spelling::Apart {
            // A row of a table may end with its delimiter.
            let spans = &line.spans[skipped..];
            let cut = spans.split_last().filter(|(last, _)| last.is_empty()).map(|(_, rest)| rest);
            if [Some(spans), cut]
                .into_iter()
                .flatten()
                .any(|it| record.add(it, Spelling::Apart, hints))
            {
                return record;
            }
        }
        let fields = Vec::from_iter(split::fields(text));
        let is_cell = |span: &Span| token::of(&text[span.clone()]) != STRANGER;
        let are_alike = |a: &Span, b: &Span| match is_cell(a) {
            true => is_cell(b),
            false => a.len() == b.len() && a.len() < 16 && !is_cell(b),
        };
        let joined = || Vec::from_iter(split::words(text)).concat();
        if side(fields.iter().map(Span::len).sum(), 3).is_some()
            && let Some(cells) = marks::whole(&joined())
        {
            record.pencilmarks = Some((marks::puzzle(line.number(), &cells), 0..text.len()));
            return record;
        }
        let is_even = fields.iter().all(|it| it.len() == fields[0].len()) && fields.len() > 2;
        let characters = |group: &[Span]| {
            let places = group.iter().flat_map(|span| split::places(text, span.clone()));
            Vec::from_iter(places.map(|at| at..at + 1))
        };
        if is_even
            && fields[0].len() <= fields.len()
            && record.add(&characters(&fields), Spelling::Run, hints)
        {
            return record;
        }
        for group in fields.chunk_by(are_alike) {
            if is_cell(&group[0]) {
                record.add(group, Spelling::Apart, hints);
            } else if let Some(cells) = marks::whole(&text[group[0].clone()]) {
                record.pencilmarks = Some((marks::puzzle(line.number(), &cells), group[0].clone()));
            } else if group.len() != 2 {
                record.add(&characters(group), Spelling::Run, hints);
            }
        }
        record
    }

    /// Takes cells that are a grid, or two large ones without a space. Says whether they were.
    fn add(&mut self, spans: &[Span], spelling: Spelling, hints: &Hints) -> bool {
        let Some(size) = side(spans.len(), 2) else {
            let (one, other) = spans.split_at(spans.len() / 2);
            let is_double =
                one.len() >= 36 && one.len() == other.len() && side(one.len(), 2).is_some();
            return is_double && self.add(one, spelling, hints) && self.add(other, spelling, hints);
        };
        let cells = spans.iter().map(|span| token::of(&self.line.text[span.clone()]));
        let grid = Written::new(size, cells.collect(), spelling);
        let stranger = grid.strangers(hints).next().map(|at| spans[at].clone());
        let is_map = grid.is_map() && !grid.cells.contains(&STRANGER);
        let is_grid = is_map || stranger.is_none() || grid.is_mostly_sound(hints);
        let span = spans[0].start..spans[spans.len() - 1].end;
        self.found.extend(is_grid.then_some(Found { grid, span, stranger, is_map }));
        is_grid
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.pencilmarks.is_none()
    }

    /// Whether the line is so short a grid, and so bare, that it may be a row of a larger one.
    pub fn could_be_row(&self) -> bool {
        matches!(&self.found[..], [only] if only.grid.size <= 5 && only.grid.cells.len() + 1 >= self.line.cells.len())
    }

    pub fn has_two_grids(&self) -> bool {
        self.found.iter().filter(|found| !found.is_map).count() > 1
    }

    /// The map that the line has in the place of a puzzle.
    pub fn lone_map(&self) -> Option<Written> {
        matches!(&self.found[..], [only] if only.is_map && self.pencilmarks.is_none())
            .then(|| self.found[0].grid.clone())
    }

    /// The puzzle. Every other field is its map, its solution, a rule or harmless.
    pub fn draft(
        mut self,
        header: &[Column],
        had_solution: bool,
        hints: &Hints,
    ) -> Result<Draft, InputError> {
        let (line, number) = (self.line, self.line.number());
        // Beside a larger grid, 16 figures are an id.
        let size = self.found.iter().filter(|it| !it.is_map).map(|it| it.grid.size).max();
        self.found.retain(|it| it.is_map || Some(it.grid.size) == size || it.grid.size > 8);
        let mut rest = line.text.clone();
        self.found.iter().for_each(|found| rest[found.span.clone()].fill(b' '));
        let mut draft = if let Some((draft, span)) = self.pencilmarks {
            rest[span].fill(b' ');
            draft
        } else {
            let first = |test: fn(&Found) -> bool| self.found.iter().position(test);
            let unfinished = first(|it| !it.is_map && !it.grid.is_finished());
            let own = self.found.remove(unfinished.or(first(|it| !it.is_map)).unwrap_or(0));
            if let Some(span) = own.stranger {
                return Err(line.stranger(span, &own.grid, hints));
            } else if unfinished.is_none() && self.found.is_empty() {
                if let Some(fault) = damage(line, &rest, own.grid.size, hints) {
                    return Err(fault);
                } else if had_solution {
                    return Err(line.error("the line has a solution, but no puzzle"));
                }
            }
            Draft::new(number, own.grid)
        };
        for Found { grid, span, is_map, .. } in self.found {
            draft.rules.push(match grid {
                _ if is_map => Kind::Regions(Map::of(grid)).at(number),
                _ if grid.is_finished() => Kind::Solution(grid).at(number),
                _ => return Err(line.error_at(span, "a second puzzle on one line")),
            });
        }
        let cells = draft.grid.as_ref().map_or(0, |grid| grid.cells.len());
        let is_grid = |span: &Span| span.len() + 2 >= cells.max(81) && is_run(&rest[span.clone()]);
        if let Some(span) = split::fields(&rest).find(is_grid) {
            return Err(line.error_at(span, NO_SOLUTION));
        }
        let kinds = marks::hodoku(&line.text).unwrap_or_else(|| notes(&rest, header));
        draft.rules.extend(kinds.into_iter().map(|kind| kind.at(number)));
        Ok(draft)
    }
}

/// What the rest of a puzzle's line says about its rules.
fn notes(rest: &[u8], header: &[Column]) -> Vec<Kind> {
    if !rest.iter().any(u8::is_ascii_alphanumeric) {
        return Vec::new();
    }
    let (columns, mut kinds) = (split::columns(rest), Vec::new());
    for (at, span) in columns.iter().enumerate() {
        let value = &rest[span.clone()];
        kinds.extend(match header.get(at) {
            _ if !value.iter().any(u8::is_ascii_alphanumeric) => continue,
            Some(Column { name, role }) => role.rules(name, value),
            None => words::of_text(value),
        });
    }
    // Figures alone are ids and ratings, however many there are.
    let has_words = rest.iter().any(u8::is_ascii_alphabetic);
    let is_one_text =
        columns.is_empty() || header.is_empty() && rest.iter().any(|it| b"([".contains(it));
    if is_one_text && has_words { words::of_text(rest) } else { kinds }
}

/// Whether a field is a puzzle with some fault, or a piece of one.
fn is_run(field: &[u8]) -> bool {
    let count = |test: fn(&u8) -> bool| field.iter().filter(|byte| test(byte)).count();
    let figures = count(|&byte| byte.is_ascii_digit() || token::is_blank(byte));
    let is_dotted = figures == field.len() && field.windows(2).any(|pair| pair == b"..");
    // The longest words are those that a web address joins with hyphens.
    let is_long = field.len() >= 60 && count(|&byte| byte == b'-') == 0;
    is_long || field.len() > 25 && 10 * figures >= 9 * field.len() || field.len() >= 12 && is_dotted
}

/// The fault of a damaged puzzle in `text`, which is the line or a part of it. `size` is that of
/// the puzzles before it.
pub fn damage(line: &Scanned, text: &[u8], size: usize, hints: &Hints) -> Option<InputError> {
    let span = split::fields(text).filter(|it| is_run(&text[it.clone()])).max_by_key(Span::len)?;
    let (run, length) = (&text[span.clone()], span.len());
    let sizes = [size].into_iter().chain(4..=25).filter(|&size| hints.expects(size));
    let size =
        sizes.clone().find(|size| 8 * length.abs_diff(size * size) <= size * size).unwrap_or(size);
    let grid =
        Written::new(size, run.iter().map(|&it| token::of_character(it)).collect(), Spelling::Run);
    let one = |at: usize| span.start + at..span.start + at + 1;
    let stranger = grid.strangers(hints).next();
    Some(match (length, stranger) {
        (369 | 405 | 441, _) => line.error(SAMURAI),
        (729, _) => {
            let at = marks::placed(run, 9).err().unwrap_or(0);
            line.error_at(
                one(at),
                format!("in pencilmarks, this is the place of {} or a blank", at % 9 + 1),
            )
        }
        (720..=738, _) => {
            line.error(format!("pencilmarks should have 729 characters, but have {length}"))
        }
        (_, Some(at)) => line.stranger(one(at), &grid, hints),
        _ => line.error_at(
            span,
            format!("the puzzle should have {} cells, but has {length}", size * size),
        ),
    })
}
