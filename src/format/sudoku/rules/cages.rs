//! Killer cages: one on a line, or all of a puzzle in one of the codes that forums use.

use crate::format::sudoku::split::{Span, fields};
use crate::sudoku::{Cell, Grid, Rules, Shape};
use std::collections::BTreeMap;

/// `cage 15 r1c1 r1c2`, where the first word may be left out and `+` may join the cells.
/// `words` are the line's fields.
pub fn cage(text: &[u8], words: &[Span]) -> Option<(u32, Vec<Cell>)> {
    let words = words.iter().map(|span| &text[span.clone()]);
    words.clone().next_back().filter(|last| matches!(last, [b'r' | b'R', ..]))?;
    let words = words.flat_map(|word| word.split(|&byte| byte == b'+'));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    words.next_if(|word| word.eq_ignore_ascii_case(b"cage") || word.eq_ignore_ascii_case(b"sum"));
    let sum = number(words.next()?)?;
    let cells: Vec<_> = words.map(cell).collect::<Option<_>>()?;
    (!cells.is_empty()).then_some((sum, cells))
}

fn number(word: &[u8]) -> Option<u32> {
    str::from_utf8(word).ok()?.parse().ok()
}

fn cell(word: &[u8]) -> Option<Cell> {
    let [b'r' | b'R', rest @ ..] = word else { return None };
    let split = rest.iter().position(|byte| byte.eq_ignore_ascii_case(&b'c'))?;
    let index = |figures| Some(number(figures)?.checked_sub(1)? as usize);
    Some(Cell { row: index(&rest[..split])?, column: index(&rest[split + 1..])? })
}

/// The puzzle, or what is wrong with it, if the line is a whole killer in a code.
pub fn coded(text: &[u8]) -> Option<Result<Grid, String>> {
    match text.trim_ascii() {
        [rows @ b'2'..=b'5', b'x', columns @ b'2'..=b'5', b':', rest @ ..] if rest.len() > 32 => {
            Some(numbered(Shape::new((rows - b'0').into(), (columns - b'0').into())?, rest))
        }
        code if code.len() == 81 && b"<^".iter().all(|it| code.contains(it)) => {
            (!code.contains(&b' ')).then(|| pointed(code))
        }
        _ => None,
    }
}

/// The code of SumoCue and JSudoku: `3x3::k:` and for each cell 256 times its cage's sum plus the
/// cage's number. In `3x3:d:k:` the diagonals count.
fn numbered(shape: Shape, code: &[u8]) -> Result<Grid, String> {
    let cells = shape.size().pow(2);
    let unreadable = || format!("expected `:k:` and then a number for each of {cells} cells");
    let (rules, numbers) = match code {
        [b':', b'k', b':', numbers @ ..] => (Rules::new(shape), numbers),
        [b'd', b':', b'k', b':', numbers @ ..] => (Rules::new(shape).with_diagonals(), numbers),
        _ => return Err(unreadable()),
    };
    let numbers: Option<Vec<_>> = fields(numbers).map(|span| number(&numbers[span])).collect();
    let numbers = numbers.filter(|numbers| numbers.len() == cells).ok_or_else(unreadable)?;
    killer(rules, numbers.into_iter().map(|number| (number as usize, number >> 8)))
}

/// A character for each cell: its cage's sum as `0`–`9`, `A`–`Z` or `a`–`j`, or an arrow to
/// another cell of its cage.
fn pointed(code: &[u8]) -> Result<Grid, String> {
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
    killer(Rules::new(Shape::CLASSIC), (0..81).map(cage).collect::<Result<Vec<_>, _>>()?)
}

/// `cells` has each cell's cage and its sum, which is 0 for a cell outside any cage.
fn killer(mut rules: Rules, cells: impl IntoIterator<Item = (usize, u32)>) -> Result<Grid, String> {
    let (shape, mut cages) = (rules.shape(), BTreeMap::<_, Vec<_>>::new());
    for (position, cage) in cells.into_iter().enumerate().filter(|(_, (_, sum))| *sum > 0) {
        cages.entry(cage).or_default().push(shape.cell(position));
    }
    for ((_, sum), cells) in cages {
        rules = rules.with_cage(sum, &cells).map_err(|why| format!("at {}, {why}", cells[0]))?;
    }
    Grid::with_rules(rules, vec![0; shape.size().pow(2)]).map_err(|why| why.to_string())
}
