//! Pencilmarks: the candidates of each cell.

use crate::sudoku::{Grid, Rules, Shape};

/// A cell's candidates, with bit d for digit d.
pub type Marks = u32;

const SYMBOLS: &[u8] = b"123456789ABCDEFGHIJKLMNOP";
const BLANKS: &[u8] = b".0-_";

/// A cell of a drawn grid, such as `458`, in which some programs star a cell.
pub fn listed(cell: &[u8], size: usize) -> Option<Marks> {
    let figures = cell.strip_prefix(b"*").or(cell.strip_suffix(b"*")).unwrap_or(cell);
    let is_digit = |figure: &u8| (b'1'..=b'0' + size as u8).contains(figure);
    let is_list = figures.is_sorted_by(|a, b| a < b) && figures.iter().all(is_digit);
    (is_list && !figures.is_empty()).then(|| figures.iter().map(|it| 1 << (it - b'0')).sum())
}

/// Cells with a place for every candidate, as in `1.3.5...9`. The error is the offset of the first
/// character that is out of its place.
pub fn placed(run: &[u8], size: usize) -> Result<Vec<Marks>, usize> {
    let is_own = |at: usize| run[at].eq_ignore_ascii_case(&SYMBOLS[at % size]);
    if let Some(stray) = (0..run.len()).find(|&at| !is_own(at) && !BLANKS.contains(&run[at])) {
        return Err(stray);
    }
    let marks = |first| (0..size).filter(|it| is_own(first + it)).map(|it| 2 << it).sum();
    Ok((0..run.len() / size).map(|cell| marks(cell * size)).collect())
}

/// The size and the cells of a whole puzzle in one run of such places.
pub fn whole(run: &[u8]) -> Option<(usize, Vec<Marks>)> {
    let size = size_for(run.len(), 3)?;
    // 64 characters may also be an 8×8 puzzle.
    let is_meant = |cells: &Vec<Marks>| size > 4 || !cells.contains(&0);
    Some((size, placed(run, size).ok().filter(is_meant)?))
}

/// The size of a grid for which `length` is that size to the `power`.
pub fn size_for(length: usize, power: u32) -> Option<usize> {
    let size = (4..=Shape::MAX_SIZE).find(|size| size.pow(power) >= length)?;
    (size.pow(power) == length).then_some(size)
}

/// Whether some cell is left open. If none is, the text could as well be plain digits.
pub fn has_choices(cells: &[Marks]) -> bool {
    cells.iter().filter(|marks| marks.count_ones() > 1).count() > 1
}

/// The puzzle with these candidates. A cell with only one has it as a given.
pub fn puzzle(shape: Shape, cells: &[Marks]) -> Grid {
    let (mut rules, mut givens) = (Rules::new(shape), vec![0; cells.len()]);
    let mut digits = Vec::new();
    for (position, marks) in cells.iter().enumerate() {
        digits.clear();
        digits.extend((1..=shape.size() as u8).filter(|digit| marks >> digit & 1 == 1));
        match digits[..] {
            [only] => givens[position] = only,
            _ => rules = rules.with_candidates(shape.cell(position), &digits).expect("they fit"),
        }
    }
    Grid::with_rules(rules, givens).expect("there are marks for each cell")
}
