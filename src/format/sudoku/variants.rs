//! Knowing the rules that cannot be read, so that no puzzle is answered without them.

use super::rules::marks;
use super::split::fields;
use crate::sudoku::Grid;

pub const CAGES: &str = "this rule cannot be read; a killer's cages are lines of text such as \
                         `cage 15 r1c1 r1c2` below the puzzle";
pub const REGIONS: &str = "this map cannot be read; regions are a grid of digits or letters in \
                           plain text, beside or below the puzzle";
pub const PENCILMARKS: &str = "these pencilmarks cannot be read; they are 729 characters, nine \
                               rows of 81 or a drawn grid of candidates, in plain text";
pub const NO_SOLUTION: &str =
    "the second grid is no solution of the puzzle, and cannot be read as a map of regions";
pub const NO_PUZZLE: &str =
    "these rules have no puzzle; write a grid above them, even an empty one";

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
    let rises = |cell: &&[u8]| marks::listed(cell, cells.len()).is_some();
    MARKED_SIZES.contains(&cells.len())
        && cells.iter().all(rises)
        && cells.iter().filter(|cell| cell.len() > 1).count() >= 2
}
