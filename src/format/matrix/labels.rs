//! Telling columns of row labels from columns of items.

use super::cells::{Cell, Value, not_a_bit};
use crate::format::text::{InputError, Line};

/// Whether a column of this name numbers the rows. pandas gives the last two to its own index.
pub fn is_index_name(name: &str) -> bool {
    ["id", "index", "idx"].iter().any(|known| name.eq_ignore_ascii_case(known))
        || ["level_", "Unnamed: "].iter().any(|start| name.starts_with(start))
}

/// Whether a column of this name often numbers the rows, though it may well be an item.
pub fn may_be_index_name(name: &str) -> bool {
    let name = name.trim_end_matches('.').to_ascii_lowercase();
    ["#", "no", "nr", "num", "number", "row", "key", "option", "set", "label"].contains(&&*name)
        || name.ends_with("_id")
        || is_index_name(&name)
}

/// How many columns may be labels under these names: a corner or an index, and one more.
pub fn room<'a>(names: impl Iterator<Item = &'a str> + Clone) -> usize {
    let corner = names.clone().take_while(|name| name.is_empty()).count();
    corner + 1 + usize::from(names.skip(corner).take(2).any(is_index_name))
}

/// What has been seen in the column that may hold row labels.
#[derive(Default)]
pub struct FirstColumn {
    any_blank: bool,
    zeros: usize,
    ones: usize,
    others: usize,
    pub first_other: Option<InputError>,
    out_of_order: bool,
    pub last_number: Option<u64>,
}

impl FirstColumn {
    pub fn note(&mut self, cell: &Cell<'_>, line: Line<'_>) {
        match cell.value {
            Value::Blank => self.any_blank = true,
            Value::Zero => self.zeros += 1,
            Value::One => self.ones += 1,
            Value::Other => {
                self.others += 1;
                self.first_other
                    .get_or_insert_with(|| line.error_at(cell.place, not_a_bit(&cell.text)));
            }
        }
        let number = cell.text.parse().ok();
        self.out_of_order |= number <= self.last_number;
        self.last_number = number;
    }

    /// Whether its bits could be the numbers of one or two rows.
    pub fn counts_rows(&self) -> bool {
        self.others == 0 && !self.any_blank && !self.out_of_order
    }

    /// Labels differ from each other, and a slip or two in a column of bits makes none.
    pub fn could_be_labels(&self) -> bool {
        let bits = self.zeros + self.ones;
        let convincing = (bits == 0 && !self.any_blank) || !self.out_of_order || self.others > 2;
        self.zeros <= 1 && self.ones <= 1 && convincing
    }
}

/// Whether the column after the labels counts 0, 1 under each label, as an index does.
#[derive(Default)]
pub struct SecondColumn {
    last: Option<(String, Value)>,
    rows: usize,
    any_one: bool,
    /// A 1 has come that is not the second row of its label.
    out_of_groups: bool,
    /// The values have not been 0, 1, 0, 1 and so on.
    out_of_turn: bool,
}

impl SecondColumn {
    pub fn note(&mut self, label: &str, value: Value) {
        if self.out_of_groups && self.rows > 2 {
            return;
        }
        let follows = |(last, was): &(String, Value)| last == label && *was == Value::Zero;
        self.out_of_groups |= self.last.as_ref().is_some_and(follows) != (value == Value::One);
        self.out_of_turn |= value != [Value::Zero, Value::One][self.rows % 2];
        self.any_one |= value == Value::One;
        self.rows += 1;
        self.last = Some((label.to_owned(), value));
    }

    pub fn could_be_index(&self) -> bool {
        self.any_one && (!self.out_of_groups || self.rows == 2 && !self.out_of_turn)
    }
}
