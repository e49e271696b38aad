//! Files with a puzzle on each line.

use super::layout::{Columns, Cut, Layout, Misfit};
use super::prose::{self, Kind};
use super::rules::Rule;
use super::split::{Span, Split, fields, without_placed_marks};
use super::tally::{Found, Tally};
use super::variants;
use crate::format::text::{InputError, Line};
use crate::sudoku::Grid;

#[derive(Default)]
pub struct ByLine {
    /// The last line of text before the first puzzle.
    header: Option<Vec<u8>>,
}

impl ByLine {
    /// `text` is the line in ASCII.
    #[inline]
    pub fn take(&mut self, line: &Line, text: &[u8], layout: &Layout, tally: &mut Tally) {
        let read = match layout.cut {
            Cut::Run(columns) => find_run(text, layout, columns),
            Cut::Separated(at) => {
                layout.digits_in(at, text).map(|it| layout.grid(it)).map_err(Fault::Misfit)
            }
        };
        match read {
            Ok(grid) if !layout.is_rule(text) => {
                tally.push(Found::Puzzle(line.number, grid));
            }
            Ok(_) => {}
            Err(fault) if !self.skip(line, text, layout, tally) => {
                tally.push(Found::Damaged(explain(fault, line, text, layout)));
            }
            Err(_) => {}
        }
    }

    /// Takes a line that holds no sound puzzle, and says whether it was never meant to hold one.
    fn skip(&mut self, line: &Line, text: &[u8], layout: &Layout, tally: &mut Tally) -> bool {
        let started = tally.puzzles > 0;
        match prose::classify(text, layout) {
            Kind::Empty | Kind::Rule => true,
            Kind::Variant(cause) => {
                tally.take_rule(Rule::unreadable(line.error(cause)));
                true
            }
            Kind::Number(number) => tally.note_number(number),
            Kind::Text if self.is_table_row(text, layout, started) => false,
            Kind::Text if !started => {
                self.header = Some(text.to_vec());
                true
            }
            Kind::Text => true,
            Kind::Scrap if !started && prose::are_short_names(text) => true,
            Kind::Scrap | Kind::Damaged => !started && prose::numbers_the_columns(text),
        }
    }

    /// In a table, a row of data has lost its puzzle, whatever words are in it.
    fn is_table_row(&self, text: &[u8], layout: &Layout, started: bool) -> bool {
        let Cut::Run(Columns { table: Some((delimiter, fewest)), .. }) = layout.cut else {
            return false;
        };
        let cells = Split::Delimited(delimiter).cells(text);
        let filled: Vec<_> = cells.iter().filter(|cell| !cell.is_empty()).collect();
        let is_number = |cell: &&Span| text[(*cell).clone()].iter().all(u8::is_ascii_digit);
        let is_data = match self.header.as_ref().filter(|header| header.contains(&delimiter)) {
            Some(header) if started => header != text,
            _ if started => filled.iter().any(is_number),
            _ => filled.first().is_some_and(is_number),
        };
        cells.len() > fewest && filled.len() >= 2 && is_data
    }
}

enum Fault {
    Misfit(Misfit),
    NoRun,
    OnlySolution,
    SecondPuzzle(Span),
    /// A field, and why it is not harmless.
    Variant(Span, &'static str),
}

/// The first run that is an unfinished grid; a finished one only if it is nobody's solution.
#[inline]
fn find_run(text: &[u8], layout: &Layout, columns: Columns) -> Result<Grid, Fault> {
    let length = layout.cells_in_line();
    let read = |run: &[u8]| match run.len() {
        exact if exact == length => layout.symbols.digits_of_run(run),
        longer if longer > length && longer <= 2 * length && run.contains(&b'+') => {
            let cells: Vec<_> = without_placed_marks(run).map(|cell| cell[0]).collect();
            layout.symbols.digits_of_run(&cells).filter(|digits| digits.len() == length)
        }
        _ => None,
    };
    if !columns.second_grid
        && let Some(digits) = read(text)
    {
        return Ok(layout.grid(digits));
    }
    if prose::is_comment(text) {
        return Err(Fault::NoRun);
    }
    let text = &text[..memchr::memmem::find(text, b" # ").unwrap_or(text.len())];
    let (mut puzzle, mut finished, mut other_rule) = (None, Vec::new(), None);
    for at in fields(text) {
        let field = &text[at.clone()];
        match read(field) {
            Some(digits) if !digits.contains(&0) => finished.push((digits, at)),
            Some(_) if puzzle.is_some() => return Err(Fault::SecondPuzzle(at)),
            Some(digits) => puzzle = Some(digits),
            None => other_rule = other_rule.or_else(|| further_rule(text, at, layout)),
        }
    }
    let is_damaged = |run: &[u8]| {
        2 * run.len() >= length && read(run).is_none() && prose::looks_like_cells(run, layout)
    };
    let puzzle = layout.grid(match (puzzle, finished.len()) {
        (Some(digits), _) => digits,
        (None, 0) => return Err(Fault::NoRun),
        (None, 1) if fields(text).any(|span| is_damaged(&text[span])) => return Err(Fault::NoRun),
        (None, 1) if columns.second_grid => return Err(Fault::OnlySolution),
        (None, _) => finished.remove(0).0,
    });
    let mut grids = finished.into_iter();
    let wrong = grids.find(|(digits, _)| !variants::solves(digits, &puzzle, layout.boxes_assumed));
    wrong
        .map(|(_, at)| Fault::Variant(at, variants::NO_SOLUTION))
        .or(other_rule)
        .map_or(Ok(puzzle), Err)
}

/// The fault of a field beside a puzzle, if it is a map or starts a cage.
#[inline]
fn further_rule(text: &[u8], at: Span, layout: &Layout) -> Option<Fault> {
    let (field, size) = (&text[at.clone()], layout.shape.size());
    // An id or a checksum may be as long as a small puzzle.
    if field.len() == size * size && (size >= 9 || variants::is_map(field, size)) {
        return Some(Fault::Variant(at, variants::NO_SOLUTION));
    }
    let is_cage = field.eq_ignore_ascii_case(b"cage") && variants::is_cage(&text[at.start..]);
    is_cage.then_some(Fault::Variant(at, variants::CAGES))
}

#[cold]
fn explain(fault: Fault, line: &Line, text: &[u8], layout: &Layout) -> InputError {
    let at = |span| super::ascii::original(line, span);
    match fault {
        Fault::Misfit(misfit) => layout.explain(misfit, line),
        Fault::OnlySolution => line.error("the line has a solution, but no puzzle"),
        Fault::SecondPuzzle(span) => line.error_at(at(span), "a second puzzle on one line"),
        Fault::Variant(span, cause) => line.error_at(at(span), cause),
        Fault::NoRun => {
            let expected = layout.cells_in_line();
            let stranger = |span: Span| {
                span.into_iter().find(|&at| layout.symbols.digit_of_byte(text[at]).is_none())
            };
            let sound = |span: &Span| span.len() == expected && stranger(span.clone()).is_none();
            let suspects = fields(text).filter(|span| !sound(span));
            let Some(run) = suspects.min_by_key(|span| std::cmp::Reverse(span.len())) else {
                return layout.explain(Misfit::CellCount { found: 0, expected }, line);
            };
            let cells = prose::looks_like_cells(&text[run.clone()], layout);
            let misfit = match stranger(run.clone()) {
                Some(at) if cells => Misfit::Symbol(at..at + 1),
                Some(_) => Misfit::CellCount { found: 0, expected },
                None => Misfit::CellCount { found: run.len(), expected },
            };
            let error = layout.explain(misfit, line);
            InputError { column: error.column.or(Some(line.column_of(at(run)))), ..error }
        }
    }
}
