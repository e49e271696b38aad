//! Pencilmarks: the candidates of each cell.

use super::RuleKind;
use super::written::{Written, side};
use crate::sudoku::{RuleError, Rules};

/// A cell's candidates, with bit d for digit d.
pub type Pencilmarks = u32;

const SYMBOLS: &[u8] = b"123456789ABCDEFGHIJKLMNOP";
const BLANKS: &[u8] = b".0-_";

/// A cell of a drawn grid, such as `458`, in which some programs star a cell.
pub fn listed(cell: &[u8], size: usize) -> Option<Pencilmarks> {
    let figures = cell.strip_prefix(b"*").or(cell.strip_suffix(b"*")).unwrap_or(cell);
    let is_digit = |figure: &u8| (b'1'..=b'0' + size as u8).contains(figure);
    let is_list = figures.is_sorted_by(|a, b| a < b) && figures.iter().all(is_digit);
    (is_list && !figures.is_empty()).then(|| figures.iter().map(|it| 1 << (it - b'0')).sum())
}

/// Cells with a place for every candidate, as in `1.3.5...9`. The error is the offset of the first
/// character that is out of its place.
pub fn placed(run: &[u8], size: usize) -> Result<Vec<Pencilmarks>, usize> {
    let is_own = |at: usize| run[at].eq_ignore_ascii_case(&SYMBOLS[at % size]);
    if let Some(stray) = (0..run.len()).find(|&at| !is_own(at) && !BLANKS.contains(&run[at])) {
        return Err(stray);
    }
    let marks = |first| (0..size).filter(|it| is_own(first + it)).map(|it| 2 << it).sum();
    Ok((0..run.len() / size).map(|cell| marks(cell * size)).collect())
}

/// A whole puzzle in one run of such places.
pub fn whole(run: &[u8]) -> Option<Written> {
    let size = side(run.len(), 3)?;
    // 64 characters may also be an 8×8 puzzle.
    placed(run, size).ok().filter(|cells| size > 4 || !cells.contains(&0)).map(grid)
}

/// The puzzle with these candidates. A cell with only one has it as a given.
pub fn grid(mut cells: Vec<Pencilmarks>) -> Written {
    let mut grid = Written::empty(cells.len().isqrt());
    for (digit, marks) in grid.cells.iter_mut().zip(&mut cells) {
        if marks.count_ones() == 1 {
            *digit = marks.ilog2() as u8;
            *marks = Pencilmarks::MAX;
        }
    }
    Written { marks: Some(cells), ..grid }
}

/// The rules with these candidates. A cell with every bit set is left as it is.
pub fn add_to(mut rules: Rules, cells: &[Pencilmarks]) -> Result<Rules, RuleError> {
    let shape = rules.shape();
    for (position, marks) in
        cells.iter().enumerate().filter(|(_, marks)| **marks != Pencilmarks::MAX)
    {
        let digits = (1..=shape.size() as u8).filter(|digit| marks >> digit & 1 == 1);
        rules = rules.with_candidates(shape.cell(position), &Vec::from_iter(digits))?;
    }
    Ok(rules)
}

/// The candidates that a line of HoDoKu's library deletes. It is `:0000:x:PUZZLE:983 984:…`,
/// where each number is a digit, a row and a column. The later fields are the step to be found.
pub fn hodoku(text: &[u8]) -> Option<Vec<RuleKind>> {
    let mut fields = text.trim_ascii().strip_prefix(b":")?.split(|&byte| byte == b':');
    fields.nth(2).filter(|puzzle| puzzle.len() >= 81)?;
    let mut cells = vec![Pencilmarks::MAX; 81];
    for deleted in fields.next().into_iter().flat_map(super::split::words) {
        let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = deleted else {
            return Some(vec![RuleKind::unknown(deleted)]);
        };
        cells[usize::from((row - b'1') * 9 + (column - b'1'))] &= !(1 << (digit - b'0'));
    }
    Some(vec![RuleKind::Candidates(cells)])
}
