//! A written cell as one byte, before anyone knows its symbols.

/// A cell's character, or 128 plus a number from 10 to 127.
pub type CellCode = u8;

pub const BLANK: CellCode = b'.';
/// Stands for any text that is no cell.
pub const STRANGER: CellCode = b'?';

/// Whether it stands for an empty cell, where it is no symbol.
#[inline]
pub fn is_blank(token: CellCode) -> bool {
    matches!(token, b'.' | b'0' | b'-' | b'_' | b'*' | b'X' | b'x')
}

#[inline]
pub fn of_character(byte: u8) -> CellCode {
    if byte.is_ascii_alphanumeric() || is_blank(byte) { byte } else { STRANGER }
}

/// The token of a cell that stands apart, which may also be empty, `..`, `NA`, `05` or `5.0`.
pub fn of(cell: &[u8]) -> CellCode {
    match cell {
        [byte] => of_character(*byte),
        [] | b".." | b"--" | b"__" | b"**" | b"XX" | b"xx" => BLANK,
        b"NA" | b"<NA>" | b"nan" | b"NaN" | b"null" | b"NULL" | b"None" | b"nil" => BLANK,
        [b'-', one @ ..] if one[0] == b'1' && number(one) == Some(1) => BLANK,
        _ => number(cell).map_or(STRANGER, of_number),
    }
}

pub fn of_number(number: usize) -> CellCode {
    match number {
        0..10 => b'0' + number as u8,
        10..128 => 128 + number as u8,
        _ => STRANGER,
    }
}

/// The number that the token is, if it is one.
pub fn value(token: CellCode) -> Option<usize> {
    match token {
        b'0'..=b'9' => Some(usize::from(token - b'0')),
        128.. => Some(usize::from(token - 128)),
        _ => None,
    }
}

/// The token as text.
pub fn name(token: CellCode) -> String {
    value(token).map_or_else(|| char::from(token).to_string(), |number| number.to_string())
}

/// Whether the tokens count up, as the labels of rows or columns do.
pub fn count_up(tokens: &[CellCode]) -> bool {
    let rank = |token: CellCode| value(token).unwrap_or(1000 + usize::from(token));
    tokens.len() >= 3 && tokens.windows(2).all(|pair| rank(pair[0]) + 1 == rank(pair[1]))
}

/// The value of `12`, `05`, `5.0` or NumPy's `5.000e+00`.
fn number(cell: &[u8]) -> Option<usize> {
    let figures = cell.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_float = matches!(cell[figures..], [b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'+', ..]);
    // Three figures are the cells of a box, as in `530 070 000`.
    if !(1..=2).contains(&figures) || cell.len() > figures && !is_float {
        return None;
    }
    let value: f64 = str::from_utf8(cell).ok()?.parse().ok()?;
    (value.fract() == 0.0).then_some(value as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separated_cells_may_be_padded_or_floating() {
        for cell in ["", "..", "00", "-1", "NA"] {
            assert!(is_blank(of(cell.as_bytes())), "{cell}");
        }
        for (cell, number) in [("05", 5), ("16.0", 16), ("1.2e1", 12), ("9E+00", 9)] {
            assert_eq!(value(of(cell.as_bytes())), Some(number), "{cell}");
        }
        for cell in ["1.5", "5.", ".5", "-2", "+1", "005", "1e1", "inf"] {
            assert_eq!(of(cell.as_bytes()), STRANGER, "{cell}");
        }
    }
}
