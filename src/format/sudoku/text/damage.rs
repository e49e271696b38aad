//! Cells that make no grid: a damaged puzzle, or else a rule that cannot be read.

use super::parser::{Context, Parsed, Passage};
use super::scanned::{Ahead, Look, Scanned};
use crate::format::sudoku::draft::SAMURAI;
use crate::format::sudoku::split::{self, Span};
use crate::format::sudoku::token::{self, BLANK, is_blank};
use crate::format::sudoku::{PuzzleDraft, Reader, RuleKind, Spelling, Written, marks};
use crate::format::text::{InputError, message};

/// The longest field that is a puzzle with some fault, or a piece of one.
pub fn longest_run(text: &[u8]) -> Option<Span> {
    let is_run = |span: &Span| {
        let field = &text[span.clone()];
        let length = span.len();
        let figures = field.iter().filter(|&&it| it.is_ascii_digit() || is_blank(it)).count();
        let is_dotted = figures == length && field.windows(2).any(|pair| pair == b"..");
        // The longest words are those that a web address joins with hyphens.
        length >= 60 && !field.contains(&b'-')
            || length > 25 && 10 * figures >= 9 * length
            || length >= 12 && is_dotted
    };
    split::fields(text).filter(is_run).max_by_key(Span::len)
}

/// The fault of such a field. `size` is that of the puzzles before it.
pub fn of_run(line: &Scanned, run: Span, size: usize, settings: &Reader) -> InputError {
    let spans = Vec::from_iter(run.clone().map(|at| at..at + 1));
    match run.len() {
        369 | 405 | 441 => line.error(SAMURAI),
        729 => {
            let at = marks::placed(&line.text[run], 9).err().unwrap_or(0);
            let cause = format!("in pencilmarks, this is the place of {} or a blank", at % 9 + 1);
            line.error_at(spans[at].clone(), cause)
        }
        length @ 720..=738 => {
            line.error(format!("pencilmarks should have 729 characters, but have {length}"))
        }
        _ => of_cells(line, &spans, Spelling::Run, size, settings),
    }
}

fn of_cells(
    line: &Scanned,
    spans: &[Span],
    spelling: Spelling,
    size: usize,
    settings: &Reader,
) -> InputError {
    let length = spans.len();
    let size = settings.size_near(spans.len()).unwrap_or(size);
    let cells = spans.iter().map(|span| token::of(&line.text[span.clone()])).collect();
    line.stranger(spans, &Written::new(size, cells, spelling), settings).unwrap_or_else(|| {
        let cause = format!("the puzzle should have {} cells, but has {length}", size * size);
        line.error_at(spans[0].clone(), cause)
    })
}

/// The first line, if it is meant as a whole puzzle or map.
pub fn line(ahead: &Ahead, context: &Context) -> Option<Passage> {
    let line = &ahead[0];
    let size = context.size;
    let width = ahead[0].cells.len();
    let is_like_last = context.row.is_some() && width > 8 && width.abs_diff(size * size) <= 2;
    let names = line.columns.iter().map(|span| &line.text[span.clone()]);
    let is_in_table = context.row.is_some_and(|row| row.width > 1 && row.width == names.len())
        && !names.eq(context.header.iter().map(|column| &column.name[..]));
    let fault = if let Some(run) = longest_run(&line.text) {
        if Written::new(size, line.text[run.clone()].to_vec(), Spelling::Run).is_map() {
            let cause = format!("the map of regions has {} cells, not {}", run.len(), size * size);
            return Some(line.rule(RuleKind::Unreadable(cause.into())));
        }
        of_run(line, run, size, ahead.settings)
    } else if line.look == Look::Cells
        && (is_like_last || width > 50 && line.spelling == Spelling::Apart)
    {
        of_cells(line, &line.spans, line.spelling, size, ahead.settings)
    } else {
        is_in_table.then(|| line.error("this row of the table has no puzzle"))?
    };
    Some(Passage::Record(PuzzleDraft::damaged(fault), context.row.unwrap_or_default()))
}

/// The first lines, up to a gap or to a grid's number of rows.
pub fn rows(ahead: &Ahead, context: &Context) -> Parsed {
    let first = &ahead[0];
    let mut rows = vec![first];
    let mut end = 1;
    let mut size = first.cells.len();
    // The top of a samurai is two grids side by side, with or without blanks between them.
    let is_samurai = [18, 21].contains(&size);
    let count = |rows: &[&Scanned], width| rows.iter().filter(|it| it.cells.len() == width).count();
    while rows.len() < 40 && !(rows.len() == size && ahead.settings.expects(size)) {
        let at = ahead.after_gaps(end);
        let is_row = |line: &&Scanned| !line.is_gap() && (1..=50).contains(&line.cells.len());
        let Some(line) = ahead.get(at).filter(is_row) else { break };
        // After an empty line or some words, the grid goes on only if what follows is a part.
        let is_words = line.look == Look::Words;
        if is_words || !is_samurai && (end..at).any(|at| ahead[at].look == Look::Empty) {
            let fits = |it: &&Scanned| it.look == Look::Cells && it.cells.len().abs_diff(size) <= 1;
            let more =
                ahead.from(at + usize::from(is_words)).take(size + 1).take_while(fits).count();
            if more == 0 || rows.len() + more > size {
                break;
            }
        }
        rows.push(line);
        let widths = rows.iter().map(|row| row.cells.len());
        end = at + 1;
        size = widths.max_by_key(|&it| (count(&rows, it), it)).unwrap_or(0);
    }
    let sound = rows.iter().filter(|row| row.look == Look::Cells);
    let cells = Vec::from_iter(sound.flat_map(|row| row.cells.iter().copied()));
    let repeats = cells.windows(2).filter(|it| it[0] == it[1] && !is_blank(it[0])).count();
    let is_map = rows.len() > 2 && 4 * repeats >= cells.len();
    let is_dotted =
        |it: &&Scanned| it.cells.contains(&BLANK) && split::words(&it.text).count() == 1;
    let is_grid = 3 * count(&rows, size) >= 2 * rows.len()
        && (ahead.settings.expects(size) || rows.len() >= 4 && rows.len().abs_diff(size) <= 2)
        && Written::new(size, cells, first.spelling).is_mostly_sound(ahead.settings);
    // A row or two without a blank could as well be a rule's numbers.
    let is_puzzle = is_grid && (2 * rows.len() > size || first.cells.contains(&BLANK));
    let what = if is_map { "map" } else { "grid" };
    let fault = match rows.iter().find(|row| row.cells.len() != size) {
        Some(it) => {
            it.error(format!("the row should have {size} cells, but has {}", it.cells.len()))
        }
        None => first.error(format!("the {what} should have {size} rows, but has {}", rows.len())),
    };
    let piece = if is_samurai && rows.len() == 21 {
        Passage::Grid(PuzzleDraft::damaged(first.error(SAMURAI)))
    } else if is_map {
        first.rule(RuleKind::Unreadable(message!("this map cannot be read: {}", fault.message())))
    } else if is_grid && rows.len() < size && context.is_in_run {
        let puzzle = (2 * rows.len() > size).then(|| PuzzleDraft::damaged(fault));
        Passage::LeftOver { last_line: ahead[end - 1].number(), puzzle }
    } else if is_puzzle || rows.iter().all(is_dotted) {
        Passage::Grid(PuzzleDraft::damaged(fault))
    } else {
        first.rule(RuleKind::unknown(&first.text))
    };
    (piece, end)
}
