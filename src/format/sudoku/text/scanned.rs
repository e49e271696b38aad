//! One line, cut into cells by what is in it, and the lines that follow it.

use super::parser::Passage;
use crate::format::sudoku::ascii::{self, FOREIGN_LETTER};
use crate::format::sudoku::split::{self, Span};
use crate::format::sudoku::token::{self, CellCode, STRANGER, is_blank};
use crate::format::sudoku::{Reader, RuleKind, Spelling, Written, words};
use crate::format::text::{InputError, KeptLine, Line, Message, quoted};
use std::cell::Cell;

/// No grid or list of sums takes more lines than this.
const LOOKAHEAD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Nothing, or a comment.
    Empty,
    /// Marks without a letter or a figure. It is a frame, unless its grid has this mark as a blank.
    Drawn(u8),
    Words,
    Cells,
}

pub struct Scanned {
    line: KeptLine,
    /// The line in ASCII, without its comment.
    pub text: Vec<u8>,
    pub look: Look,
    /// The line as a table's row, if it has a delimiter.
    pub columns: Vec<Span>,
    /// The line as a grid's row, and where each of those cells stands.
    pub cells: Vec<CellCode>,
    pub spans: Vec<Span>,
    pub spelling: Spelling,
}

impl Scanned {
    pub fn new(line: Line<'_>, settings: &Reader) -> Self {
        let text = split::without_comment(ascii::simplify(line.text, &mut Vec::new())).to_vec();
        let line = line.keep();
        let columns = split::columns(&text);
        let (spans, spelling) = cut(&text, &columns);
        let cells = spans.iter().map(|span| token::of(&text[span.clone()])).collect();
        let mut scanned = Self { line, text, look: Look::Cells, columns, cells, spans, spelling };
        scanned.look = scanned.look(settings);
        scanned
    }

    fn look(&self, settings: &Reader) -> Look {
        let text = &self.text[..];
        let cells = &self.cells;
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == FOREIGN_LETTER;
        if !text.iter().any(|byte| is_letter(byte) || byte.is_ascii_digit()) {
            let has = |part: &[u8]| memchr::memmem::find(text, part).is_some();
            return match text.iter().find(|byte| b"-_*=+~".contains(byte)) {
                // A frame with gaps in its walls draws regions or cages, so it cannot be skipped.
                Some(_) if has(b"+   +") && has(b"+---+") || has(b"<") || has(b"^") => Look::Cells,
                Some(&mark) => Look::Drawn(mark),
                None if has(b".") => Look::Cells,
                None if has(b"|") => Look::Drawn(b' '),
                None if self.spelling == Spelling::Apart => Look::Cells,
                None => Look::Empty,
            };
        }
        let is_given = |&cell: &CellCode| cell != STRANGER && !is_blank(cell);
        let repeats = cells.windows(2).filter(|it| it[0] == it[1] && is_given(&it[0])).count();
        let has_word = text.windows(2).any(|pair| pair.iter().all(is_letter));
        let is_dotted = |word: &[u8]| {
            let is_plain = word.len() > 3 && !word.iter().any(u8::is_ascii_lowercase);
            is_plain
                && word.windows(2).any(|it| it == b"..")
                && word.iter().any(u8::is_ascii_alphanumeric)
        };
        let is_row =
            || settings.expects(cells.len()) && self.as_part_of(cells.len()).is_sound(settings);
        let squares = split::words(text).filter(|word| words::is_square(word)).count();
        let is_words = match self.spelling {
            _ if words::names_a_cell(text) || squares >= 2 && !text.contains(&b'.') => true,
            Spelling::Apart if cells[0] == STRANGER && has_word && text.contains(&b'(') => true,
            Spelling::Apart => cells.contains(&STRANGER) && has_word && !cells.iter().any(is_given),
            _ if 2 * repeats >= cells.len().max(1) => false,
            _ => has_word && !split::words(text).any(is_dotted) && !is_row(),
        };
        if is_words { Look::Words } else { Look::Cells }
    }

    /// Its cells, as some of those of a grid of this size.
    pub fn as_part_of(&self, size: usize) -> Written {
        Written::new(size, self.cells.clone(), self.spelling)
    }

    pub fn number(&self) -> u64 {
        self.line.get().number
    }

    pub fn is_gap(&self) -> bool {
        matches!(self.look, Look::Empty | Look::Drawn(_))
    }

    /// Whether it is a table's row in which nothing is written.
    pub fn is_void(&self) -> bool {
        !self.spans.is_empty() && self.spans.iter().all(Span::is_empty)
    }

    pub fn rule(&self, kind: RuleKind) -> Passage {
        Passage::Rules(vec![kind.at(self.number())])
    }

    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        self.line.get().error(cause)
    }

    pub fn error_at(&self, span: Span, cause: impl Into<Message>) -> InputError {
        let line = self.line.get();
        line.error_at(ascii::original(&line, span), cause)
    }

    /// The fault of the first cell of `grid` that is no symbol, if its cells are at `spans`.
    pub fn stranger(
        &self,
        spans: &[Span],
        grid: &Written,
        settings: &Reader,
    ) -> Option<InputError> {
        grid.strangers(settings)
            .next()
            .map(|at| self.stranger_at(spans[at].clone(), grid, settings))
    }

    pub fn stranger_at(&self, span: Span, grid: &Written, settings: &Reader) -> InputError {
        let shown = quoted(ascii::original(&self.line.get(), span.clone()));
        self.error_at(span, grid.stranger_fault(&shown, settings))
    }
}

/// The cells of a table's row, of a drawing, or between spaces; or else each character.
fn cut(text: &[u8], columns: &[Span]) -> (Vec<Span>, Spelling) {
    // No row is this long, and a whole puzzle is read from its fields.
    if split::words(text).any(|word| word.len() > 50) {
        return (Vec::new(), Spelling::Run);
    }
    let is_stranger = |span: &&Span| token::of(&text[span.start..span.end]) == STRANGER;
    let are_cells =
        |it: &[Span]| it.len() >= 4 && 3 * it.iter().filter(is_stranger).count() < it.len();
    let is_list = text.iter().any(|byte| b"[{(".contains(byte));
    if !is_list && are_cells(columns) {
        return (columns.to_vec(), Spelling::Apart);
    } else if let Some(drawn) = between_bars(text).filter(|spans| are_cells(spans)) {
        return (drawn, Spelling::Apart);
    }
    // In a program's list, `board = np.array(` and `dtype=int8` are no cells, and `5.` is one.
    let is_code = |at: &usize| matches!(text[..*at].trim_ascii_end(), [.., b'(' | b'=']);
    let start = text.iter().position(|byte| b"[{".contains(byte)).filter(is_code).unwrap_or(0);
    let end = memchr::memmem::find(text, b"dtype=").unwrap_or(text.len());
    let mut fields = Vec::from_iter(split::fields(&text[..end]).filter(|it| it.start >= start));
    let is_float = |it: &Span| {
        matches!(text[it.clone()], [b'0'..=b'9', b'.'] | [b'1' | b'2', b'0'..=b'9', b'.'])
    };
    if is_list && fields.iter().all(|it| is_float(it) || text[it.clone()] == *b"nan") {
        fields.iter_mut().filter(|it| is_float(it)).for_each(|it| it.end -= 1);
    }
    // `12|..|56|78` has the cells of four boxes.
    let has_boxes = fields.iter().all(|it| it.len() == 2)
        && text.contains(&b'|')
        && !text.trim_ascii().contains(&b' ');
    let is_run_or_word =
        |it: &[u8]| it.contains(&b'.') || it.len() > 2 && it.iter().all(u8::is_ascii_lowercase);
    let has_runs = fields.iter().filter(is_stranger).any(|it| is_run_or_word(&text[it.clone()]));
    if are_cells(&fields) && !has_boxes && !has_runs {
        return (fields, Spelling::Apart);
    }
    (fields.into_iter().flatten().map(|at| at..at + 1).collect(), Spelling::Run)
}

/// A drawing in which a blank is left empty: `| 5 |   | 3 |` or `| 5   3 |`.
fn between_bars(text: &[u8]) -> Option<Vec<Span>> {
    let mut boxes = Vec::from_iter(split::pieces(text, |byte| byte == b'|'));
    let is_space = |span: &Span| text[span.clone()].trim_ascii().is_empty();
    let is_framed = boxes.len() > 3 && is_space(&boxes[0]) && is_space(&boxes[boxes.len() - 1]);
    if is_framed {
        boxes = boxes[1..boxes.len() - 1].to_vec();
    }
    // Among padded cells, `||` is a thick wall.
    if text.trim_ascii().contains(&b' ') {
        boxes.retain(|span| !span.is_empty());
    }
    let cells = Vec::from_iter(boxes.iter().map(|span| split::trimmed(text, span.clone())));
    let is_cell = |span: &Span| token::of(&text[span.clone()]) != STRANGER;
    let width = boxes.first()?.len();
    let is_padded = |span: &Span| {
        span.len() == width && text[span.clone()].iter().step_by(2).all(|&byte| byte == b' ')
    };
    if is_framed && width >= 5 && width % 2 == 1 && boxes.len() <= 5 && boxes.iter().all(is_padded)
    {
        let places = boxes.iter().flat_map(|span| span.clone().skip(1).step_by(2));
        let cells = Vec::from_iter(places.map(|at| at..at + usize::from(text[at] != b' ')));
        let is_spaced_out = text.contains(&b'.') || text.contains(&b'0') || cells.len() == 15;
        return (!is_spaced_out).then_some(cells);
    }
    (cells.iter().any(Span::is_empty) && cells.iter().all(is_cell)).then_some(cells)
}

/// The lines that have been read and not yet used. It notes any look beyond them, so that nothing
/// is decided by how much of a pipe has come.
pub struct Ahead<'a> {
    lines: &'a [Scanned],
    pub settings: &'a Reader,
    fell_short: Cell<bool>,
}

impl<'a> Ahead<'a> {
    pub fn new(lines: &'a [Scanned], settings: &'a Reader) -> Self {
        Self { lines: &lines[..lines.len().min(LOOKAHEAD)], settings, fell_short: Cell::new(false) }
    }

    pub fn fell_short(&self) -> bool {
        self.fell_short.get()
    }

    pub fn get(&self, at: usize) -> Option<&'a Scanned> {
        self.fell_short.update(|before| before || (self.lines.len()..LOOKAHEAD).contains(&at));
        self.lines.get(at)
    }

    pub fn has(&self, at: usize, test: impl FnOnce(&Scanned) -> bool) -> bool {
        self.get(at).is_some_and(test)
    }

    pub fn from(&self, start: usize) -> impl Iterator<Item = &'a Scanned> {
        (start..).map_while(|at| self.get(at))
    }

    /// The first line from `at` on that is no gap. More than a few gaps end the search.
    pub fn after_gaps(&self, at: usize) -> usize {
        at + self.from(at).take(3).take_while(|line| line.is_gap()).count()
    }
}

/// For the first line, and for those that have been found.
impl std::ops::Index<usize> for Ahead<'_> {
    type Output = Scanned;

    fn index(&self, at: usize) -> &Scanned {
        &self.lines[at]
    }
}
