//! Deciding what the next lines are. Each line ends up in a puzzle, in a rule, or known as harmless.

use super::record::{GridsOfLine, HeadedColumn, TableRow};
use super::scanned::{Ahead, Look, Scanned};
use super::{damage, rows, sums};
use crate::format::sudoku::written::small_or_large;
use crate::format::sudoku::{
    PuzzleDraft, Role, RuleKind, StatedRule, Written, cages, split, words,
};
use crate::format::text::InputError;

/// The meaning of one or more consecutive lines.
pub enum Passage {
    /// It parts what is above it from what is below.
    Gap,
    Frame,
    /// A count, or the number of a puzzle.
    Number(u64),
    /// A title, a header or a remark, with what it says about rules.
    Words(Vec<RuleKind>),
    Rules(Vec<StatedRule>),
    /// A puzzle on one line.
    Record(PuzzleDraft, TableRow),
    /// A puzzle with a row on each line.
    Grid(PuzzleDraft),
    /// Too few rows, at the end of a run of grids. Many are a damaged puzzle too.
    LeftOver {
        last_line: u64,
        puzzle: Option<PuzzleDraft>,
    },
    /// Nothing can be read after it.
    Refusal(InputError),
}

/// A passage, and the number of its lines.
pub type Parsed = (Passage, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GridLayout {
    Line,
    Rows,
}

/// What the earlier lines tell about the next.
#[derive(Default)]
pub struct Context {
    pub puzzles: u64,
    /// The last puzzle's size, whether it gave figures, and its row if it had one line.
    pub size: usize,
    pub has_figures: bool,
    pub row: Option<TableRow>,
    /// No gap has come since that puzzle.
    pub is_after_puzzle: bool,
    /// It was a sound grid, and only frames have come since.
    pub is_in_run: bool,
    /// What a line of 16 cells is in this file.
    pub sixteen: Option<GridLayout>,
    pub header: Vec<HeadedColumn>,
}

pub fn next(ahead: &Ahead, context: &Context) -> Parsed {
    let (mut piece, mut end) = without_sums(ahead, context);
    if let Passage::Rules(rules)
    | Passage::Record(PuzzleDraft { rules, .. }, _)
    | Passage::Grid(PuzzleDraft { rules, .. }) = &mut piece
    {
        end = sums::read(ahead, end, rules);
    }
    (piece, end)
}

fn without_sums(ahead: &Ahead, context: &Context) -> Parsed {
    let line = &ahead[0];
    let width = ahead[0].cells.len();
    if line.look == Look::Empty {
        return (Passage::Gap, 1);
    } else if line.is_gap() && !ahead.settings.expects(width) {
        return (Passage::Frame, 1);
    } else if let Some(cage) = cages::cage(&line.text) {
        return (line.rule(cage), 1);
    } else if let Some(killer) = cages::coded(line.number(), &line.text) {
        let draft = killer.unwrap_or_else(|cause| PuzzleDraft::damaged(line.error(cause)));
        return (Passage::Record(draft, TableRow::default()), 1);
    } else if let Some(parsed) = rows::header(ahead).or_else(|| rows::pencilmarks(ahead)) {
        return parsed;
    }
    let record = GridsOfLine::of(ahead, context);
    let layout = match &record {
        Some(record) if !record.could_be_row() => Ok(Some(GridLayout::Line)),
        _ if width != 16 => Ok(None),
        Some(_) if context.sixteen.is_none() => sixteen(ahead).map(Some),
        _ => Ok(context.sixteen),
    };
    let layout = match layout {
        Ok(layout) => layout,
        Err(refusal) => return (Passage::Refusal(refusal), 1),
    };
    // A title may be as wide as the map below it.
    let is_title = line.look == Look::Words
        && (matches!(line.text.trim_ascii(), [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..])
            || !words::of_title(&line.text).is_empty());
    let grid = (layout != Some(GridLayout::Line) && !is_title).then(|| rows::grid(ahead)).flatten();
    match (grid, record) {
        (Some((Passage::Grid(draft), end)), _) if is_overlay(&draft, line, context) => {
            (line.rule(RuleKind::unknown(&line.text)), end)
        }
        (Some(parsed), _) => parsed,
        (None, Some(record)) if layout != Some(GridLayout::Rows) => (record.piece(context), 1),
        _ => other(ahead, context),
    }
}

/// Whether lines of 16 cells and four symbols are 4×4 puzzles or rows.
fn sixteen(ahead: &Ahead) -> Result<GridLayout, InputError> {
    let mut cells = Vec::new();
    let mut at = 0;
    while let Some(line) = ahead.get(at).filter(|it| it.cells.len() == 16 && it.look == Look::Cells)
    {
        cells.extend(&line.cells);
        if !line.as_part_of(4).is_sound(ahead.settings) {
            return Ok(GridLayout::Rows);
        } else if Written::cannot_be_large(&cells) {
            break;
        } else if cells.len() == 256 {
            return Err(ahead[0].error(small_or_large()));
        }
        at = ahead.after_gaps(at + 1);
    }
    Ok(GridLayout::Line)
}

/// Whether it is letters below a grid of figures. They mark its cells in some way.
fn is_overlay(draft: &PuzzleDraft, first: &Scanned, context: &Context) -> bool {
    let has_letters = match &draft.grid {
        Ok(grid) => grid.is_in_letters(),
        Err(_) => !first.text.iter().any(u8::is_ascii_digit),
    };
    has_letters && context.has_figures && context.size == first.cells.len()
}

/// A line that starts no sound puzzle.
fn other(ahead: &Ahead, context: &Context) -> Parsed {
    let line = &ahead[0];
    let piece = if line.is_void() {
        Passage::Gap
    } else if line.is_gap() {
        Passage::Frame
    } else if let Some(piece) = damage::line(ahead, context).or_else(|| label(ahead, context)) {
        piece
    } else if line.look == Look::Words || words::of(&line.text) == ["x"] {
        // A header's columns are judged in each row, by their values.
        let is_header = line.columns.len() > 1
            && !line.text.iter().any(u8::is_ascii_digit)
            && ahead.has(1, |next| {
                next.columns.len().abs_diff(line.columns.len()) <= 1
                    && GridsOfLine::in_line(next, false, ahead.settings).is_some()
            });
        Passage::Words(if is_header { Vec::new() } else { words::of_text(&line.text) })
    } else {
        return damage::rows(ahead, context);
    };
    (piece, 1)
}

/// A harmless line without words: a count, an id, a date, a size, or names such as `V1 V2 V3 V4`.
fn label(ahead: &Ahead, context: &Context) -> Option<Passage> {
    let words = Vec::from_iter(split::words(&ahead[0].text));
    let number = |word: &[u8]| cages::number(word.strip_suffix(b".").unwrap_or(word));
    let is_date = |word: &[u8]| {
        let pattern = word.iter().map(|&it| if it.is_ascii_digit() { b'9' } else { it });
        matches!(&Vec::from_iter(pattern)[..], b"9999-99-99" | b"99.99.9999")
    };
    let is_name = |word: &&[u8]| matches!(word, [b'V' | b'X' | b'c' | b'C', b'0'..=b'9', ..]);
    let is_harmless = match words[..] {
        [b"0"] => true,
        [only] if !is_date(only) => {
            let number = u64::from(number(only)?);
            // It may also be the first row of a damaged grid, or all that is left of a last one.
            let is_row = |next: &Scanned| {
                next.look == Look::Cells && next.cells.len().abs_diff(only.len()) <= 1
            };
            let is_due = number == context.puzzles + 1 || context.puzzles == 0 && only.len() < 9;
            let is_number = only.len() < 4 || is_due && !ahead.has(1, is_row);
            let is_cut = context.is_in_run && ahead.get(1).is_none();
            return (is_number && !is_cut).then_some(Passage::Number(number));
        }
        [first, ..] if is_date(first) => {
            return Some(Passage::Words(words::of_title(&ahead[0].text)));
        }
        [rows, columns] => rows == columns && number(rows)? <= 25,
        [first, ref others @ ..] => {
            others.iter().all(is_name) && (is_name(&first) || Role::of(first) == Role::Harmless)
        }
        [] => false,
    };
    is_harmless.then(|| Passage::Words(Vec::new()))
}
