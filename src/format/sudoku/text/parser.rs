//! Deciding what the next lines are. Each line ends up in a puzzle, in a rule, or known as harmless.

use super::collector::Collector;
use super::damage::{self, Damage};
use super::record::{self, Column, Record};
use super::rows::{self, Block};
use super::scanned::{Ahead, Look, More, Scanned};
use super::sums;
use crate::format::sudoku::draft::{Draft, Kind};
use crate::format::sudoku::keys::Role;
use crate::format::sudoku::map::Map;
use crate::format::sudoku::token::{self, BLANK, STRANGER};
use crate::format::sudoku::written::{SMALL_OR_LARGE, Spelling, Written, side};
use crate::format::sudoku::{cages, split, words};
use crate::format::text::InputError;

/// How a puzzle was laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Line,
    Rows,
}

/// The rows of a table with a puzzle in each.
#[derive(Default)]
struct Table {
    header: Vec<Column>,
    /// The columns of the last row, and whether that had a solution.
    width: usize,
    had_solution: bool,
    last_id: Option<usize>,
}

pub struct Parser {
    pub collector: Collector,
    /// A fault after which nothing can be read.
    pub refusal: Option<InputError>,
    /// The number before the first puzzle.
    pub count: Option<u64>,
    /// The size of the last puzzle.
    pub size: usize,
    layout: Option<Layout>,
    /// No empty line has come since the last puzzle, and no words.
    is_after_puzzle: bool,
    is_in_run: bool,
    /// What a line of 16 cells is in this file.
    sixteen: Option<Layout>,
    table: Table,
    /// The section of a SadMan file, once there has been `[Puzzle]`.
    in_puzzle_section: Option<bool>,
}

impl Parser {
    pub fn new(collector: Collector) -> Self {
        let size = collector.finisher.hints.size();
        Self {
            collector,
            refusal: None,
            count: None,
            size: size.unwrap_or(9),
            layout: None,
            is_after_puzzle: false,
            is_in_run: false,
            sixteen: size.map(|size| if size == 4 { Layout::Line } else { Layout::Rows }),
            table: Table::default(),
            in_puzzle_section: None,
        }
    }

    /// Takes a line that is plainly a puzzle, without a closer look. Says whether it was one.
    #[inline]
    pub fn take_bare(&mut self, number: u64, text: &[u8]) -> bool {
        let is_bare = self.in_puzzle_section != Some(false) && record::is_bare_puzzle(text);
        if is_bare {
            // With one kind of blank, the figures can only be the digits themselves.
            let has = |blank| text.iter().fold(false, |seen, &cell| seen | (cell == blank));
            let grid =
                match self.collector.finisher.hints.symbols.is_some() || has(b'0') && has(b'.') {
                    true => Written::new(9, text.to_vec(), Spelling::Run),
                    false => Written::new(
                        9,
                        text.iter().map(|it| it.saturating_sub(b'0')).collect(),
                        Spelling::Digits,
                    ),
                };
            self.puzzle(Draft::new(number, grid), Layout::Line);
        }
        is_bare
    }

    /// Uses the first lines, and says how many. It changes nothing if it needs more.
    pub fn step(&mut self, ahead: Ahead) -> Result<usize, More> {
        let (line, number) = (&ahead.lines[0], ahead.lines[0].number());
        if line.look == Look::Empty || self.is_skipped_section(&line.text) {
            (self.is_after_puzzle, self.is_in_run) = (false, false);
            return Ok(1);
        } else if let Some(cage) = cages::cage(&line.text) {
            self.rule(cage, number);
            return Ok(1);
        } else if let Some(killer) = cages::coded(number, &line.text) {
            self.puzzle(killer.unwrap_or_else(|it| Draft::damaged(line.error(it))), Layout::Line);
            return Ok(1);
        } else if line.is_gap() && !ahead.hints.expects(line.cells.len()) || is_header(ahead)? {
            return Ok(1);
        } else if let Some(block) = rows::pencilmarks(ahead)? {
            return self.block(ahead, block);
        }
        let has_id = self.has_id(ahead)?;
        let record = Record::of(line, has_id.into(), ahead.hints);
        let is_record = !record.is_empty() && !line.is_gap() && !line.is_void();
        let could_be_row = record.could_be_row()
            && (line.cells.len() != 16 || self.sixteen(ahead)? == Layout::Rows);
        let is_capitalised =
            matches!(line.text.trim_ascii(), [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..]);
        let is_title =
            line.look == Look::Words && (is_capitalised || !words::of_title(&line.text).is_empty());
        let is_small_line = line.cells.len() == 16 && self.sixteen == Some(Layout::Line);
        if (!is_record || could_be_row)
            && !is_title
            && !is_small_line
            && let Some(block) = rows::grid(ahead)?
        {
            return self.block(ahead, block);
        }
        let is_large_row = could_be_row && line.cells.len() == 16;
        if is_record && !is_large_row {
            let end = self.record(ahead, record)?;
            self.table.last_id =
                token::value(line.cells.first().copied().unwrap_or(BLANK)).filter(|_| has_id);
            return Ok(end);
        }
        self.other(ahead)
    }

    /// After `[Puzzle]`, other sections such as `[State]` hold a player's progress.
    fn is_skipped_section(&mut self, text: &[u8]) -> bool {
        if let [b'[', name @ .., b']'] = text.trim_ascii()
            && name.len() > 4
            && name.iter().all(u8::is_ascii_alphabetic)
        {
            let is_progress = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
            self.in_puzzle_section = match self.in_puzzle_section {
                _ if is_progress("puzzle") => Some(true),
                Some(_) => Some(
                    !["state", "pencilmarks", "solution", "colours"].into_iter().any(is_progress),
                ),
                None => None,
            };
            // The lines of any other section are about the puzzle, and cannot be read.
            return self.in_puzzle_section == Some(false) || is_progress("puzzle");
        }
        self.in_puzzle_section == Some(false)
    }

    /// Whether the line is a puzzle's cells after an id: a word, or a number that counts the lines.
    fn has_id(&self, ahead: Ahead) -> Result<bool, More> {
        let cells = &ahead.lines[0].cells;
        if ahead.lines[0].spelling != Spelling::Apart
            || side(cells.len() - 1, 2).is_none_or(|it| it < 6)
        {
            return Ok(false);
        }
        let Some(id) = token::value(cells[0]) else { return Ok(cells[0] == STRANGER) };
        let is_next = |next: &Scanned| {
            next.cells.len() == cells.len() && token::value(next.cells[0]) == Some(id + 1)
        };
        let ends_empty = ahead.lines[0].spans[cells.len() - 1].is_empty()
            && !ahead.lines[0].spans[..cells.len() - 1].iter().any(|it| it.is_empty());
        Ok(!ends_empty
            && (self.table.last_id.is_some()
                || self.table.header.len() == cells.len()
                || ahead.has(1, is_next)?))
    }

    /// Whether lines of 16 cells and four symbols are 4×4 puzzles or rows. Later lines tell, or
    /// the end of the input, but never a pause.
    fn sixteen(&mut self, ahead: Ahead) -> Result<Layout, More> {
        let (mut cells, mut at) = (Vec::new(), 0);
        while self.sixteen.is_none() {
            let Some(line) =
                ahead.get(at)?.filter(|it| it.cells.len() == 16 && it.look == Look::Cells)
            else {
                return Ok(Layout::Line);
            };
            cells.extend(&line.cells);
            if !line.as_part_of(4).is_sound(ahead.hints) {
                return Ok(Layout::Rows);
            } else if Written::cannot_be_large(&cells) {
                return Ok(Layout::Line);
            } else if cells.len() == 256 {
                self.refusal = Some(ahead.lines[0].error(SMALL_OR_LARGE));
                break;
            }
            at = ahead.after_gaps(at + 1)?;
        }
        Ok(self.sixteen.unwrap_or(Layout::Line))
    }

    #[inline]
    fn puzzle(&mut self, draft: Draft, layout: Layout) {
        if let Ok(grid) = &draft.grid {
            self.size = grid.size;
            match (grid.size, layout) {
                (4, Layout::Line) | (8 | 16, Layout::Rows) => self.sixteen = Some(layout),
                _ => {}
            }
            // A size that the first puzzle does not have is a fault of the flag.
            if self.collector.puzzles == 0
                && let Err(cause) = self.collector.finisher.hints.check_size(grid.size)
            {
                self.refusal = Some(self.collector.finisher.fault(draft.line, cause));
            }
        }
        match self.is_in_run && layout == Layout::Rows {
            true => self.collector.next_of_run(draft),
            false => self.collector.puzzle(draft),
        }
        (self.layout, self.is_after_puzzle, self.is_in_run) =
            (Some(layout), true, layout == Layout::Rows);
    }

    fn rule(&mut self, kind: Kind, line: u64) {
        self.is_in_run = false;
        self.collector.rule(kind.at(line));
    }

    fn block(
        &mut self,
        ahead: Ahead,
        Block { mut end, puzzle, map }: Block,
    ) -> Result<usize, More> {
        let (number, mut kinds) = (ahead.lines[0].number(), Vec::new());
        if let Some(map) = map {
            sums::Mapped { kinds, end } = sums::read(ahead, end, Map::of(map))?;
        }
        let Some(mut draft) = puzzle else {
            kinds.into_iter().for_each(|kind| self.rule(kind, number));
            return Ok(end);
        };
        // Letters below a grid of digits mark its cells in some way.
        let letters = draft
            .grid
            .as_ref()
            .map_or(!ahead.lines[0].text.iter().any(u8::is_ascii_digit), Written::is_in_letters);
        let is_digits =
            |last: &Written| last.size == ahead.lines[0].cells.len() && !last.is_in_letters();
        if letters
            && self.collector.last_grid().is_some_and(|last| {
                is_digits(last) && last.cells.iter().any(|&it| !token::is_blank(it))
            })
        {
            self.rule(Kind::unknown(&ahead.lines[0].text), number);
        } else {
            draft.rules.extend(kinds.into_iter().map(|kind| kind.at(number)));
            self.puzzle(draft, Layout::Rows);
        }
        Ok(end)
    }

    fn record(&mut self, ahead: Ahead, record: Record) -> Result<usize, More> {
        if let Some(map) = record.lone_map() {
            return self.block(ahead, Block { end: 1, puzzle: None, map: Some(map) });
        }
        let (line, width) = (&ahead.lines[0], split::columns(&ahead.lines[0].text).len());
        let table = &self.table;
        let is_table = line.spelling == Spelling::Run && width > 0 || table.header.len() < 16;
        let header = if is_table && width.abs_diff(table.header.len()) <= 1 {
            &table.header[..]
        } else {
            &[]
        };
        let (had_solution, has_solution) =
            (table.had_solution && width == table.width && width > 0, record.has_two_grids());
        let mut draft =
            record.draft(header, had_solution, ahead.hints).unwrap_or_else(Draft::damaged);
        let mut end = 1;
        let is_of_cages = |kind: &Kind| matches!(kind, Kind::Regions(map) if map.is_of_cages());
        if let Some(at) = draft.rules.iter().position(|rule| is_of_cages(&rule.kind))
            && let Kind::Regions(map) = draft.rules.remove(at).kind
        {
            let mapped = sums::read(ahead, 1, map)?;
            draft.rules.extend(mapped.kinds.into_iter().map(|kind| kind.at(line.number())));
            end = mapped.end;
        }
        (self.table.width, self.table.had_solution) = (width, had_solution || has_solution);
        self.puzzle(draft, Layout::Line);
        Ok(end)
    }

    /// A line that starts no sound grid.
    fn other(&mut self, ahead: Ahead) -> Result<usize, More> {
        let (line, hints) = (&ahead.lines[0], ahead.hints);
        let (text, width) = (&line.text, line.cells.len());
        let columns = split::columns(text);
        let names = || columns.iter().map(|span| &text[span.clone()]);
        let is_header = names().eq(self.table.header.iter().map(|column| &column.name[..]));
        let is_table_row = self.layout == Some(Layout::Line)
            && columns.len() > 1
            && columns.len() == self.table.width
            && !is_header;
        let is_lone_run = self.layout == Some(Layout::Line)
            && line.look == Look::Cells
            && width > 8
            && width.abs_diff(self.size.pow(2)) <= 2;
        let fault = if line.is_gap() || line.is_void() {
            self.is_in_run &= !line.is_void();
            return Ok(1);
        } else if let Some(fault) = record::damage(line, text, self.size, hints) {
            let run = split::words(text).max_by_key(|word| word.len()).unwrap_or_default();
            if Written::new(self.size, run.to_vec(), Spelling::Run).is_map() {
                let cause =
                    format!("the map of regions has {} cells, not {}", run.len(), self.size.pow(2));
                self.rule(Kind::Unreadable(cause), line.number());
                return Ok(1);
            }
            fault
        } else if is_lone_run
            || width > 50 && line.look == Look::Cells && !token::count_up(&line.cells[1..])
        {
            let grid = line.as_part_of(self.size);
            match grid.strangers(hints).next() {
                Some(at) => line.stranger(line.spans[at].clone(), &grid, hints),
                None => line.error(format!(
                    "the puzzle should have {} cells, but has {width}",
                    self.size.pow(2)
                )),
            }
        } else if is_table_row {
            line.error("this row of the table has no puzzle")
        } else if line.look == Look::Words || self.is_label(ahead)? {
            if !columns.is_empty() && self.table.width == 0 {
                let column = |name: &[u8]| Column { name: name.to_vec(), role: Role::of(name) };
                self.table.header = names().map(column).collect();
            }
            return self.words(ahead, columns.len());
        } else {
            return self.damage(ahead);
        };
        self.puzzle(Draft::damaged(fault), Layout::Line);
        Ok(1)
    }

    /// Whether a line without words is harmless: a count, an id, a date, or names of columns.
    fn is_label(&mut self, ahead: Ahead) -> Result<bool, More> {
        let line = &ahead.lines[0];
        let words = Vec::from_iter(split::words(&line.text));
        let number =
            |word: &[u8]| cages::number(word.strip_suffix(b".").unwrap_or(word)).map(u64::from);
        let is_date = |word: &[u8]| {
            let pattern =
                Vec::from_iter(word.iter().map(|it| if it.is_ascii_digit() { b'9' } else { *it }));
            matches!(&pattern[..], b"9999-99-99" | b"99.99.9999")
        };
        let is_name = |word: &&[u8]| {
            matches!(*word, [b'V' | b'X' | b'c' | b'C', b'0'..=b'9', ..] | b"x" | b"X")
        };
        let filled = Vec::from_iter(line.cells.iter().copied().filter(|&cell| cell != BLANK));
        let puzzles = self.collector.puzzles;
        let alone = |only: &[u8]| number(only).filter(|_| only.len() < 4 || only[0] != b'0');
        Ok(match words[..] {
            [only] if alone(only).is_some() => {
                let number = alone(only).unwrap_or_default();
                // Four figures or more may be the first row of a grid that is damaged.
                let is_row = only.len() >= 4
                    && ahead.has(1, |next| {
                        next.look == Look::Cells && next.cells.len().abs_diff(only.len()) <= 1
                    })?;
                let is_cut_row = self.is_in_run && number > 0 && ahead.get(1)?.is_none();
                let is_label = !is_row
                    && !is_cut_row
                    && (number < 1000 || number == puzzles + 1 || puzzles == 0 && only.len() < 9);
                if is_label && number > 0 {
                    // If the puzzles are numbered, the first number was no count.
                    self.count = (puzzles == 0).then(|| self.count.unwrap_or(number));
                }
                is_label
            }
            [first, ..] if is_date(first) => true,
            [rows, columns] if rows == columns => number(rows).is_some_and(|size| size <= 25),
            [] => false,
            _ if words.iter().all(is_name) => true,
            _ => line.spelling == Spelling::Apart && token::count_up(&filled) && !self.is_in_run,
        })
    }

    /// A title, a header or a remark, unless it speaks of rules.
    fn words(&mut self, ahead: Ahead, columns: usize) -> Result<usize, More> {
        let line = &ahead.lines[0];
        let mut kinds = words::of_text(&line.text);
        // A header's columns are judged in each row, by their values.
        let is_row = |next: &Scanned| {
            split::columns(&next.text).len().abs_diff(columns) <= 1
                && !Record::of(next, 0, ahead.hints).is_empty()
        };
        if line.look == Look::Cells && line.cells.len() > 2
            || columns > 1
                && !kinds.is_empty()
                && !line.text.iter().any(u8::is_ascii_digit)
                && ahead.has(1, is_row)?
        {
            kinds.clear();
        }
        for kind in kinds {
            match kind {
                Kind::Named(..) => {
                    self.collector.title(kind.at(line.number()), self.is_after_puzzle)
                }
                _ => self.rule(kind, line.number()),
            }
        }
        self.is_in_run = false;
        Ok(1)
    }

    fn damage(&mut self, ahead: Ahead) -> Result<usize, More> {
        let (line, (damage, end)) = (&ahead.lines[0], damage::read(ahead)?);
        match damage {
            Damage::Rule(kind) => self.rule(kind, line.number()),
            Damage::Puzzle(fault) => self.puzzle(Draft::damaged(fault), Layout::Rows),
            Damage::Short { rows, size } => {
                let is_left_over = self.is_in_run && self.collector.last_grid().is_some();
                if is_left_over {
                    let last = ahead.lines[end - 1].number();
                    self.collector.spoil_run(&format!(
                        "a row is missing or extra between here and line {last}"
                    ));
                }
                // A row or two are no puzzle of their own.
                if 2 * rows > size || !is_left_over && line.cells.contains(&BLANK) {
                    let cause = format!("the grid should have {size} rows, but has {rows}");
                    self.puzzle(Draft::damaged(line.error(cause)), Layout::Rows);
                } else if !is_left_over {
                    self.rule(Kind::unknown(line.text.trim_ascii()), line.number());
                }
            }
        }
        Ok(end)
    }
}

/// Whether the first line names the columns, and cannot be a row: it has letters above figures, or
/// an empty corner above the labels of the rows.
fn is_header(ahead: Ahead) -> Result<bool, More> {
    let line = &ahead.lines[0];
    let names = line.cells.strip_prefix(&[BLANK]).unwrap_or(&line.cells);
    if line.spelling != Spelling::Apart || !token::count_up(names) || names.len() > 25 {
        return Ok(false);
    }
    let first = ahead.after_gaps(1)?;
    let (Some(one), Some(two)) = (ahead.get(first)?, ahead.get(ahead.after_gaps(first + 1)?)?)
    else {
        return Ok(false);
    };
    let has_figures = one.cells.iter().chain(&two.cells).any(|cell| matches!(cell, b'1'..=b'9'));
    let has_labels = matches!(
        (&one.cells[..], &two.cells[..]),
        ([b'0', ..], [b'1', ..]) | ([b'1', ..], [b'2', ..])
    );
    Ok(names[0].is_ascii_alphabetic() && has_figures || line.spans[0].is_empty() && has_labels)
}
