//! Rows that sum up the others or bound them, and could pass for options.

use super::Row;
use crate::format::text::InputError;

pub const TOTAL_NAMES: &[&str] =
    &["total", "totals", "grand total", "subtotal", "sum", "count", "summe", "totaal", "totale"];
pub const DEMAND_NAMES: &[&str] = &["required", "need", "needed", "demand", "rhs"];
/// Labels of a row of limits. In a matrix of weights, only its label tells such a row from an
/// option.
pub const LIMIT_NAMES: &[&str] =
    &["capacity", "limit", "budget", "available", "min", "minimum", "max", "maximum"];

/// Whether the label is one of these names, perhaps beside a column's, as in `Capacity (kg)`.
pub fn is_label_of(names: &[&str], label: &str, columns: &[String]) -> bool {
    let is_name = |text: &str| names.iter().any(|name| text.eq_ignore_ascii_case(name));
    let is_column = |word: &str| columns.iter().any(|name| word.eq_ignore_ascii_case(name));
    let words = || label.split([' ', '(', ')', ':']).filter(|word| !word.is_empty());
    // Excel writes `Ann Total` below Ann's rows.
    let is_last = |word: &str| word.eq_ignore_ascii_case("total") && is_name(word);
    is_name(label)
        || words().next_back().is_some_and(is_last)
        || words().any(is_name) && words().all(|word| is_name(word) || is_column(word))
}

/// Sees a last row that adds up the weights and costs above it, whatever its label.
pub struct Sums {
    /// Each column with its sum so far.
    columns: Vec<(usize, f64)>,
    rows: usize,
    doubt: Option<InputError>,
}

impl Sums {
    /// Fewer numbers than this often add up by chance.
    const LEAST_TERMS: usize = 4;

    pub fn new(weights: impl Iterator<Item = usize>, cost: Option<usize>) -> Self {
        let mut columns = Vec::from_iter(weights.map(|column| (column, 0.0)));
        if !columns.is_empty() {
            columns.extend(cost.map(|column| (column, 0.0)));
        }
        Self { columns, rows: 0, doubt: None }
    }

    pub fn note(&mut self, row: Row<'_>) {
        let mut adds_up = true;
        let mut filled = 0;
        for (column, sum) in &mut self.columns {
            let number = row.text(*column).replace(',', ".").parse().unwrap_or(0.0);
            adds_up &= f64::abs(number - *sum) <= 1e-9 * sum.abs();
            *sum += number;
            filled += usize::from(number != 0.0);
        }
        let cause =
            "the last row is the sum of those above; remove it, or move it up if it is an option";
        let is_telling = filled.saturating_mul(self.rows) >= Self::LEAST_TERMS && self.rows > 1;
        self.doubt = (adds_up && is_telling).then(|| row.error(cause));
        self.rows += 1;
    }

    pub fn check(self) -> Result<(), InputError> {
        self.doubt.map_or(Ok(()), Err)
    }
}
