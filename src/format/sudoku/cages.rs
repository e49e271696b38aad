//! Killer cages: one on a line, or all of a puzzle in one of the codes that forums use.

use super::split::words;
use super::{PuzzleDraft, RuleKind, StatedRule, Written};
use crate::sudoku::{Cell, Shape};
use std::collections::BTreeMap;

/// `cage 15 r1c1 r1c2`, where the first word may be left out, and the cells may run together.
pub fn cage(text: &[u8]) -> Option<RuleKind> {
    let words = words(text).flat_map(|word| word.split(|&byte| byte == b'+'));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    words.next_if(|word| {
        ["cage", "sum", "killer"].iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
    });
    let sum = number(words.next()?)?;
    let all = words.map(cells).collect::<Option<Vec<_>>>()?.concat();
    (!all.is_empty()).then_some(RuleKind::Cage(sum, all))
}

pub fn number(word: &[u8]) -> Option<u32> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// `r1c1`, or `r1c1r1c2`.
fn cells(word: &[u8]) -> Option<Vec<Cell>> {
    let [b'r' | b'R', rest @ ..] = word else { return None };
    let cell = |cell: &[u8]| {
        let split = cell.iter().position(|byte| byte.eq_ignore_ascii_case(&b'c'))?;
        let index = |figures| Some(number(figures)?.checked_sub(1)? as usize);
        Some(Cell { row: index(&cell[..split])?, column: index(&cell[split + 1..])? })
    };
    rest.split(|byte| byte.eq_ignore_ascii_case(&b'r')).map(cell).collect()
}

/// A puzzle without givens for the cages among these rules, if they fill a grid.
pub fn bare_killer(rules: &[StatedRule]) -> Option<PuzzleDraft> {
    let cells = || rules.iter().flat_map(StatedRule::cells);
    let size = cells().map(|cell| cell.row.max(cell.column)).max()? + 1;
    let is_filled = (4..=Shape::MAX_SIZE).contains(&size) && cells().count() >= size * size;
    is_filled.then(|| PuzzleDraft::new(rules[0].line, Written::empty(size)))
}

/// The puzzle, or what is wrong with it, if the line is a whole killer in a code.
pub fn coded(line: u64, text: &[u8]) -> Option<Result<PuzzleDraft, String>> {
    match text.trim_ascii() {
        [rows @ b'2'..=b'5', b'x', columns @ b'2'..=b'5', b':', rest @ ..] if rest.len() > 32 => {
            Some(numbered(line, Shape::new((rows - b'0').into(), (columns - b'0').into())?, rest))
        }
        code if code.len() == 81 && b"<^".iter().all(|it| code.contains(it)) => {
            (!code.contains(&b' ')).then(|| pointed(line, code))
        }
        _ => None,
    }
}

/// The code of SumoCue and JSudoku: `3x3::k:` and for each cell 256 times its cage's sum plus the
/// cage's number. In `3x3:d:k:` the diagonals count.
fn numbered(line: u64, shape: Shape, code: &[u8]) -> Result<PuzzleDraft, String> {
    let cells = shape.size().pow(2);
    let unreadable = || format!("expected `:k:` and then a number for each of {cells} cells");
    let (diagonal, numbers) = match code {
        [b':', b'k', b':', numbers @ ..] => (None, numbers),
        [b'd', b':', b'k', b':', numbers @ ..] => (Some(RuleKind::Diagonal), numbers),
        _ => return Err(unreadable()),
    };
    let numbers: Option<Vec<_>> = words(numbers).map(number).collect();
    let numbers = numbers.filter(|numbers| numbers.len() == cells).ok_or_else(unreadable)?;
    Ok(killer(line, shape, numbers.into_iter().map(|it| (it as usize, it >> 8))).with(diagonal))
}

/// A character for each cell: its cage's sum as `0`–`9`, `A`–`Z` or `a`–`j`, or an arrow to
/// another cell of its cage.
fn pointed(line: u64, code: &[u8]) -> Result<PuzzleDraft, String> {
    const SUMS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";
    let follow = |&at: &usize| {
        // The arrows stand as they point, round the middle of a square.
        let arrow = b"`^'< >,v.".iter().position(|&arrow| arrow == code[at])?;
        let moved = |along: usize, step: usize| (along + step).checked_sub(1).filter(|&it| it < 9);
        Some(moved(at / 9, arrow / 3)? * 9 + moved(at % 9, arrow % 3)?)
    };
    let cage = |cell: usize| {
        let end = std::iter::successors(Some(cell), follow).take(81).last().unwrap_or(cell);
        let sum = SUMS.iter().position(|&sum| sum == code[end]).map(|sum| (end, sum as u32));
        sum.ok_or_else(|| format!("no arrow leads from {} to a sum", Shape::CLASSIC.cell(cell)))
    };
    Ok(killer(line, Shape::CLASSIC, (0..81).map(cage).collect::<Result<Vec<_>, _>>()?))
}

/// `cells` has each cell's cage and its sum, which is 0 for a cell outside any cage.
fn killer(line: u64, shape: Shape, cells: impl IntoIterator<Item = (usize, u32)>) -> PuzzleDraft {
    let mut cages = BTreeMap::<_, Vec<_>>::new();
    for (position, cage) in cells.into_iter().enumerate().filter(|(_, (_, sum))| *sum > 0) {
        cages.entry(cage).or_default().push(shape.cell(position));
    }
    let grid = Written { boxes: Some(shape), ..Written::empty(shape.size()) };
    PuzzleDraft::new(line, grid)
        .with(cages.into_iter().map(|((_, sum), cells)| RuleKind::Cage(sum, cells)))
}
