//! Knowing the puzzles that are not plain Sudoku, so that none is answered as if it were.

use super::split::fields;
use crate::sudoku::Grid;

pub const CAGES: &str = "cages and other further rules cannot be read, only plain Sudoku";
pub const REGIONS: &str = "a map of regions cannot be read, only plain Sudoku";
pub const PENCILMARKS: &str = "pencilmarks cannot be read: give each cell one symbol or a blank";
pub const NO_SOLUTION: &str =
    "the second grid is no solution of the puzzle, and a map of regions cannot be read";

/// The sizes whose candidates are single figures.
const MARKED_SIZES: [usize; 4] = [9, 4, 6, 8];

/// Whether the line is a cage, or another rule about a list of cells.
pub fn is_cage(text: &[u8]) -> bool {
    let words = fields(text).flat_map(|span| text[span].split(|&byte| byte == b'+'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).take(100).collect();
    let is_number = |word: &&[u8]| word.iter().all(u8::is_ascii_digit);
    let has_key = |key: &[u8], within: usize| {
        let mut pairs = words.windows(2).take(within);
        pairs.any(|pair| pair[0].eq_ignore_ascii_case(key) && is_number(&pair[1]))
    };
    let is_heading = |word: &&[u8]| matches!(&word.to_ascii_lowercase()[..], b"cage" | b"cages");
    let headed =
        words.first().is_some_and(is_heading) && (words.len() == 1 || words.iter().any(is_number));
    let keyed = headed || has_key(b"cage", words.len()) || has_key(b"sum", 1);
    let cells = words.iter().filter(|word| names_a_cell(word)).count();
    let numbers = words.iter().copied().filter(is_number).count();
    // `15 r1c1 r1c2` or `thermo r1c1 r1c2`, but not a solver's `r1c1=5` or a header `A1,A2`.
    let lists_cells = cells >= 2 && numbers <= 1 && (1..=2).contains(&(words.len() - cells));
    let sums_cells = lists_cells && (numbers == 1 || words[words.len() - 1].len() > 3);
    keyed || sums_cells
}

/// `r1c2` or `A2`.
fn names_a_cell(word: &[u8]) -> bool {
    let figure = |byte: &u8| byte.is_ascii_digit();
    match &word.to_ascii_lowercase()[..] {
        [b'r', row, b'c', column] => figure(row) && figure(column),
        [b'a'..=b'i', column] => figure(column),
        _ => false,
    }
}

/// Whether the line is a row of a map in letters, such as `AAABBBCCC`, for a grid of this size.
pub fn is_map_row(text: &[u8], size: usize) -> bool {
    let letters: Vec<_> = fields(text).flatten().map(|at| text[at]).take(size + 1).collect();
    // An `X` may be a blank, and so repeat.
    let is_region = |letter: &u8| letter.is_ascii_alphabetic() && !b"Xx".contains(letter);
    let repeats = letters.windows(2).filter(|pair| pair[0] == pair[1]).count();
    letters.len() == size && letters.iter().all(is_region) && 2 * repeats >= size
}

/// Whether a field as long as a puzzle of this size has that many symbols, each as often.
pub fn is_map(field: &[u8], size: usize) -> bool {
    let mut sorted = field.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).all(|region| region.len() == size)
}

/// Whether the digits keep the givens and the rules. Boxes that were assumed may lie either way.
pub fn solves(digits: &[u8], puzzle: &Grid, boxes_assumed: bool) -> bool {
    let (shape, givens) = (puzzle.shape(), puzzle.digits());
    let (size, rows, columns) = (shape.size(), shape.box_rows(), shape.box_columns());
    let fills = |rows: usize, columns: usize| {
        let mut seen = [[0u32; 3]; 25];
        for (row, digits) in digits.chunks(size).enumerate() {
            for (column, digit) in digits.iter().enumerate() {
                seen[row][0] |= 1 << digit;
                seen[column][1] |= 1 << digit;
                seen[row / rows * rows + column / columns][2] |= 1 << digit;
            }
        }
        seen[..size].iter().flatten().all(|&set| set == (2 << size) - 2)
    };
    digits.len() == givens.len()
        && givens.iter().zip(digits).all(|(&given, &digit)| given == 0 || given == digit)
        && (fills(rows, columns) || boxes_assumed && fills(columns, rows))
}

/// Whether the line is a row of a drawn grid of candidates, such as `| 458 13 2 | …`.
pub fn lists_candidates(text: &[u8]) -> bool {
    let cells: Vec<_> = fields(text).map(|span| &text[span]).take(10).collect();
    let highest = b'0' + cells.len() as u8;
    let rises = |cell: &&[u8]| {
        let figures = cell.strip_prefix(b"*").unwrap_or(cell);
        figures.is_sorted_by(|a, b| a < b) && figures.iter().all(|it| (b'1'..=highest).contains(it))
    };
    MARKED_SIZES.contains(&cells.len())
        && cells.iter().all(rises)
        && cells.iter().filter(|cell| cell.len() > 1).count() >= 2
}

/// Whether the lines are pencilmarks with a place for every candidate, as in `1.3.5...9`: a
/// puzzle on each, or a row on each.
pub fn are_pencilmarks(lines: &[Vec<u8>]) -> bool {
    MARKED_SIZES.into_iter().any(|size| {
        let marks = lines.iter().filter_map(|line| candidates(line, size));
        let (cells, candidates) = marks.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        // With more candidates than cells, the lines could only be puzzles that clash.
        cells >= size * size && candidates > cells && 2 * cells >= size * lines.len()
    })
}

/// The cells and the candidates of a line in which each figure stands in its own place.
fn candidates(line: &[u8], size: usize) -> Option<(usize, usize)> {
    let whole = |length: usize| length == size.pow(2) || length == size.pow(3);
    let marks: Vec<_> = match fields(line).find(|span| whole(span.len())) {
        Some(run) => line[run].to_vec(),
        None => fields(line).flatten().map(|at| line[at]).collect(),
    };
    let in_cell = |cell: &[u8]| {
        let blanks = cell.iter().filter(|mark| b".0-_".contains(mark)).count();
        let figures = cell.iter().zip(b'1'..).filter(|(mark, own)| *mark == own).count();
        (figures > 0 && blanks + figures == size).then_some(figures)
    };
    let count =
        whole(marks.len()).then(|| marks.chunks(size).map(in_cell).sum::<Option<usize>>())??;
    Some((marks.len() / size, count))
}
