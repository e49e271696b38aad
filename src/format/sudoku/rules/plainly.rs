//! Quick looks that spare the commonest lines of plain puzzles the search for rules.

/// Whether the line is a 9×9 puzzle, alone or before its solution.
#[inline]
pub fn is_puzzle(text: &[u8]) -> bool {
    let Some((cells, rest)) = text.split_first_chunk::<81>() else { return false };
    let count =
        |run: &[u8], wanted: fn(u8) -> bool| run.iter().map(|&it| u8::from(wanted(it))).sum::<u8>();
    let is_solution = |run: &[u8]| {
        let repeats = run.iter().zip(&run[1..]).map(|(one, next)| u8::from(one == next));
        count(run, |cell| cell.is_ascii_digit()) == 81 && repeats.sum::<u8>() < 9
    };
    // A map has few zeros, and each digit of a row of pencilmarks stands in its own place.
    let is_misplaced = |(&cell, &own): (&u8, &u8)| cell > b'0' && cell != own;
    (rest.is_empty() || rest.len() == 82 && is_solution(&rest[1..]))
        && count(cells, |cell| matches!(cell, b'.' | b'0'..=b'9')) == 81
        && count(cells, |cell| cell <= b'0') >= 18
        && cells.iter().zip(b"123456789".iter().cycle()).any(is_misplaced)
}

/// Whether the line is a few digits and blanks, with no digit beside its equal.
///
/// A map whose regions count from 0 may have such a row too. It is then found to lack that row.
pub fn is_row(text: &[u8]) -> bool {
    let (mut cells, mut has_blank, mut last) = (0, false, b'.');
    for &byte in text {
        match byte {
            b' ' | b'\t' | b',' | b';' | b'|' => continue,
            b'.' | b'0' => has_blank = true,
            b'1'..=b'9' if byte != last => {}
            _ => return false,
        }
        (cells, last) = (cells + 1, byte);
    }
    has_blank && cells < 16
}
