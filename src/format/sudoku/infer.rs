//! Which symbols some cells are written in.

use super::symbols::Symbols;

/// The cells of one line.
pub type Cells<'a> = Vec<&'a [u8]>;

/// Digits and then letters, letters alone, or numbers: whichever reads the most cells. A `0` is
/// still a blank in it; see [`settle`].
pub fn family(lines: &[Cells], size: usize, separated: bool) -> Symbols {
    let cells = || lines.iter().flatten();
    let read = |symbols: &Symbols| cells().filter(|cell| symbols.digit(cell).is_some()).count();
    let gives = |symbols: &Symbols, cell: &[u8]| symbols.digit(cell).is_some_and(|d| d > 0);

    let mut best = Symbols::characters('1', size);
    let (numbers, letters) = (Symbols::numbers(1, size), Symbols::characters('A', size));
    if separated && read(&numbers) >= read(&best) {
        best = numbers;
    }
    if cells().any(|cell| gives(&letters, cell)) && read(&letters) >= read(&best) {
        best = letters;
    }
    let givens = || cells().filter(|cell| gives(&best, cell)).map(|cell| cell[0]);
    let lower = givens().filter(u8::is_ascii_lowercase).count();
    if lower > 0 && lower > givens().filter(u8::is_ascii_uppercase).count() {
        best = best.in_lower_case();
    }
    best
}

/// Decides whether the symbols start at `0` or at `1`, from lines that `family` reads whole.
/// The error says why that cannot be told.
pub fn settle(family: Symbols, lines: &[Cells]) -> Result<Symbols, String> {
    if family.name(1) != "1" {
        return Ok(family);
    }
    let size = family.size();
    let from_zero = match family.need_separating() {
        true => Symbols::numbers(0, size),
        false if family.name(size as u8).contains(char::is_lowercase) => {
            Symbols::characters('0', size).in_lower_case()
        }
        false => Symbols::characters('0', size),
    };
    let seen = Evidence::gather(&family, &from_zero, lines);
    // Digits up to 9 and separated numbers start at 1 by custom; 16 characters start either way.
    let customary = size <= 9 || family.need_separating();
    let zero_could_be_given = seen.rows_with_zero > 4 * seen.rows_with_two_zeros;
    let doubt = match (seen.rows_with_zero > 0, seen.givens >> size == 1) {
        (false, false) if !customary && seen.givens.count_ones() as usize == size - 1 => {
            "one symbol is never given"
        }
        (false, _) => return Ok(family),
        (true, false) if zero_could_be_given && seen.other_blank && size > 9 => {
            return Ok(from_zero);
        }
        (true, false) if zero_could_be_given && (seen.other_blank || size > 9) => ZERO_IN_DOUBT,
        (true, false) if !customary && seen.givens != 0 => ZERO_IN_DOUBT,
        (true, true) if zero_could_be_given && seen.both_in_a_line && size > 9 => ZERO_IN_DOUBT,
        (true, _) => return Ok(family),
    };
    let flag = |symbols: &Symbols| format!("--symbols {}", symbols.span().replace(" to ", "-"));
    Err(format!("{doubt}; say {} or {}", flag(&family), flag(&from_zero)))
}

const ZERO_IN_DOUBT: &str = "`0` could be a blank or a symbol";

#[derive(Default)]
struct Evidence {
    /// Bit d is set if digit d of the family is given.
    givens: u32,
    rows_with_zero: usize,
    rows_with_two_zeros: usize,
    other_blank: bool,
    both_in_a_line: bool,
}

impl Evidence {
    fn gather(from_one: &Symbols, from_zero: &Symbols, lines: &[Cells]) -> Self {
        let mut seen = Self::default();
        let is_zero = |cell: &&&[u8]| from_zero.digit(cell) == Some(1);
        for line in lines {
            let other_blank = line.iter().any(|cell| from_zero.digit(cell) == Some(0));
            seen.other_blank |= other_blank;
            for row in line.chunks(from_one.size()) {
                let zeros = row.iter().filter(is_zero).count();
                seen.rows_with_zero += usize::from(zeros > 0);
                seen.rows_with_two_zeros += usize::from(zeros > 1);
                seen.both_in_a_line |= zeros > 0 && other_blank;
            }
            let digits = line.iter().filter_map(|cell| from_one.digit(cell));
            seen.givens |= digits.fold(0, |set, digit| set | 1 << digit) & !1;
        }
        seen
    }
}
