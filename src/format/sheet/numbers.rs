//! Costs, weights and bounds as spreadsheets show them: `2,5`, `$1,350.00`, `(40)` or `15%`.

use super::{CellId, CellKind, Row, Sheet};
use crate::cost;
use crate::format::text::{InputError, quoted};
use dlx::Decimal;
use hashbrown::HashMap;

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// These separate thousands, and never mark decimals.
const GROUPERS: [char; 3] = [' ', '\'', '’'];

/// A cell's text, taken apart.
struct Shown<'a> {
    is_negative: bool,
    /// A currency's sign, or `%`.
    unit: Option<char>,
    /// The currency comes first, as it does where a comma separates thousands.
    has_prefix: bool,
    digits: &'a str,
}

impl<'a> Shown<'a> {
    fn of(cell: &'a str) -> Option<Self> {
        let mut shown = Self { is_negative: false, unit: None, has_prefix: false, digits: cell };
        shown.take_unit();
        // Accountants write a negative amount in brackets.
        let bracketed = shown.digits.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        match bracketed.or(shown.digits.strip_prefix(['-', '−', '–'])) {
            Some("") => return shown.unit.map(|_| Self { digits: "0", ..shown }),
            Some(rest) => shown = Self { is_negative: true, digits: rest, ..shown },
            None => shown.digits = shown.digits.strip_prefix('+').unwrap_or(shown.digits),
        }
        shown.take_unit();
        shown
            .digits
            .starts_with(|it: char| it.is_ascii_digit() || ".,".contains(it))
            .then_some(shown)
    }

    fn take_unit(&mut self) {
        let text = self.digits;
        if self.unit.is_some() {
        } else if let Some(rest) = text.strip_prefix(CURRENCIES) {
            self.unit = text.chars().next();
            self.has_prefix = self.unit != Some('€');
            self.digits = rest.trim_ascii();
        } else if let Some(rest) = text.strip_suffix(CURRENCIES).or(text.strip_suffix('%')) {
            self.unit = text.chars().next_back();
            self.digits = rest.trim_ascii();
        }
    }

    /// Its value if this is the decimal mark, and the other of `.` and `,` separates thousands.
    fn read(&self, mark: char) -> Option<Result<Decimal, String>> {
        let (whole, fraction) =
            self.digits.split_at(self.digits.find(mark).unwrap_or(self.digits.len()));
        let is_grouper = |it: char| it == other(mark) || GROUPERS.contains(&it);
        if whole.contains(is_grouper) && !are_thousands(&Vec::from_iter(whole.split(is_grouper))) {
            return None;
        }
        let sign = if self.is_negative { "-" } else { "" };
        let plain =
            format!("{sign}{}{}", whole.replace(is_grouper, ""), fraction.replacen(mark, ".", 1));
        let share = |number: Decimal| (number / Decimal::ONE_HUNDRED).normalize();
        Some(cost::parse(&plain)?.map(|it| if self.unit == Some('%') { share(it) } else { it }))
    }

    /// The decimal mark that it has, or that its thousands imply, if only one fits.
    fn decimal_mark(&self) -> Option<char> {
        if !self.digits.contains(['.', ',']) {
            return None;
        }
        match ['.', ','].map(|mark| self.read(mark).is_some()) {
            [true, false] => Some('.'),
            [false, true] => Some(','),
            [true, true] if self.has_prefix && self.digits.contains(',') => Some('.'),
            _ => None,
        }
    }
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// Groups of three digits. In India, all but the last have two.
fn are_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return false };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && [2, 3].iter().any(|&digits| middle.iter().all(|group| group.len() == digits))
}

/// Whether a spreadsheet would take this text for a number.
pub fn is_number(cell: &str) -> bool {
    Shown::of(cell).is_some_and(|it| it.read('.').or_else(|| it.read(',')).is_some())
}

/// Reads the numbers of one column, or of one row. They must agree on their notation.
pub struct Numbers {
    /// What they are, as in `cost`.
    noun: &'static str,
    /// The decimal mark of the countries that write the sheet's separator.
    usual_mark: char,
    /// The first decimal mark that a cell leaves no doubt of, and that cell's text.
    mark: Option<(char, String)>,
    /// Some cell has shown that thousands are separated.
    has_thousands: bool,
    /// The first currency or `%`.
    unit: Option<char>,
    known: HashMap<CellId, Decimal>,
}

impl Numbers {
    /// Looks at all the cells, since any of them may show what the others mean.
    pub fn new<'a>(
        noun: &'static str,
        sheet: &Sheet,
        cells: impl Iterator<Item = (Row<'a>, usize)>,
    ) -> Self {
        let mut seen = hashbrown::HashSet::new();
        let cells = cells.filter(|&(row, column)| {
            !row.text(column).bytes().all(|it| it.is_ascii_digit()) && seen.insert(row.id(column))
        });
        Self::of_texts(noun, sheet.separator(), cells.map(|(row, at)| (row.text(at), row.kind(at))))
    }

    /// The same for cells that are no longer in their sheet, which had this separator.
    pub fn of_texts<'a>(
        noun: &'static str,
        separator: u8,
        cells: impl Iterator<Item = (&'a str, CellKind)>,
    ) -> Self {
        let mut numbers = Self {
            noun,
            usual_mark: if separator == b';' { ',' } else { '.' },
            mark: None,
            has_thousands: false,
            unit: None,
            known: HashMap::new(),
        };
        for (cell, _) in cells.filter(|&(_, kind)| kind == CellKind::Text) {
            let Some(shown) = Shown::of(cell) else { continue };
            numbers.unit = numbers.unit.or(shown.unit);
            if let Some(mark) = shown.decimal_mark() {
                numbers.has_thousands |= shown.digits.contains(other(mark));
                numbers.mark.get_or_insert_with(|| (mark, cell.to_owned()));
            }
        }
        numbers
    }

    pub fn read(&mut self, row: Row<'_>, column: usize) -> Result<Decimal, InputError> {
        if let Some(&number) = self.known.get(&row.id(column)) {
            return Ok(number);
        }
        let number = self.parse(row.text(column), row.kind(column));
        let number = number.map_err(|cause| row.error_at(column, cause))?;
        self.known.insert(row.id(column), number);
        Ok(number)
    }

    /// The same, for a number from 0. An empty cell or a dash is 0.
    pub fn read_amount(&mut self, row: Row<'_>, column: usize) -> Result<Decimal, InputError> {
        if matches!(row.text(column), "" | "-") {
            return Ok(Decimal::ZERO);
        }
        match self.read(row, column)? {
            amount if amount >= Decimal::ZERO => Ok(amount),
            _ => Err(row.error_at(column, self.no_number(row.text(column), "from 0"))),
        }
    }

    pub fn parse(&self, cell: &str, kind: CellKind) -> Result<Decimal, String> {
        let no_number = || Err(self.no_number(cell, "such as 7 or 2.5"));
        let (number, own_unit) = match (kind, Shown::of(cell)) {
            _ if cell.is_empty() => {
                return Err(format!("the row has no {}; write 0 for none", self.noun));
            }
            (CellKind::Number | CellKind::LongNumber, _) => (cost::parse(cell), None),
            (CellKind::Text, Some(shown)) => (self.parse_shown(&shown, cell), shown.unit),
            _ => (None, None),
        };
        let number = number.unwrap_or_else(no_number)?;
        // A bare 40 beside `$5` is in dollars, but beside `5%` it may be 40% or 4,000%.
        let is_alike = |unit| own_unit.map_or(unit != '%' || number.is_zero(), |it| it == unit);
        match self.unit {
            Some(unit) if !is_alike(unit) => Err(format!(
                "{} has no `{unit}`, as another {} has; use one unit for all",
                quoted(cell),
                self.noun
            )),
            _ => Ok(number),
        }
    }

    fn parse_shown(&self, shown: &Shown<'_>, cell: &str) -> Option<Result<Decimal, String>> {
        let mark = self.mark.as_ref().map_or(self.usual_mark, |(mark, _)| *mark);
        let rival = other(mark);
        match (shown.read(mark), &self.mark) {
            (None, Some((_, example))) if shown.read(rival).is_some() => {
                let [cell, example] = [cell, example].map(quoted);
                Some(Err(format!("{cell} and {example} differ in their decimal marks")))
            }
            (Some(_), _) if shown.digits.contains(rival) && !self.has_thousands => {
                let [decimal, whole] =
                    [&mark.to_string(), ""].map(|it| shown.digits.replace(rival, it));
                Some(Err(format!(
                    "the `{rival}` of {} may be a decimal mark or may separate thousands; \
                     write {decimal} or {whole}",
                    quoted(cell)
                )))
            }
            (number, _) => number,
        }
    }

    fn no_number(&self, cell: &str, example: &str) -> String {
        format!("{} is not a {}: a number {example}", quoted(cell), self.noun)
    }
}
