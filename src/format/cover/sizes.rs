//! A line of sizes, and whether the problem below it has them.

use crate::format::cover_file::number;
use crate::format::text::{InputError, Line};
use dlx::{ItemKind, Problem};

pub struct Sizes {
    /// One to three of them.
    numbers: Vec<usize>,
    /// A fault on their line, for its cause to be filled in.
    place: InputError,
}

impl Sizes {
    /// The sizes in `text`, which is part of `line`, if it holds nothing else.
    pub fn of(text: &str, line: Line<'_>) -> Option<Self> {
        let words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).take(4);
        let numbers: Vec<_> = words.map(|word| number(word)?.ok()).collect::<Option<_>>()?;
        (1..=3).contains(&numbers.len()).then(|| Self { numbers, place: line.error("") })
    }

    pub fn numbers(&self) -> &[usize] {
        &self.numbers
    }

    pub fn error(&self, cause: String) -> InputError {
        InputError { cause, ..self.place.clone() }
    }

    /// The number of items, if the problem has this many options.
    pub fn items(&self, options: usize) -> usize {
        match self.numbers[..] {
            [rows, columns] if rows == options && columns != options && columns > 0 => columns,
            _ => self.numbers[0],
        }
    }

    pub fn check(&self, problem: &Problem) -> Result<(), InputError> {
        let (items, options) = (problem.items().len(), problem.options().len());
        let is_secondary = |item: &_| problem.item_kind(*item) == ItemKind::Secondary;
        let secondary = problem.items().filter(is_secondary).count();
        let primary = items - secondary;
        let meanings: [&[usize]; 7] = [
            &[items],
            &[items, options],
            &[options, items],
            &[items, secondary],
            &[primary, secondary],
            &[items, secondary, options],
            &[primary, secondary, options],
        ];
        if options > 0 && meanings.contains(&&self.numbers[..]) {
            return Ok(());
        }
        let found = format!("the sizes do not fit the {items} items and {options} options below");
        Err(self.error(match self.numbers[..] {
            [all, some] if all == items && some < all && secondary == 0 => {
                format!("{found}; if {some} of the items are secondary, say which with --secondary")
            }
            _ => found,
        }))
    }
}

/// Whether the line is a comment in the files that start with their sizes.
pub fn is_comment(text: &str) -> bool {
    let text = text.trim_ascii();
    text.starts_with(['#', '%', '|'])
        || text.starts_with("//")
        || text.split_ascii_whitespace().next() == Some("c")
}

/// The sizes on a line of their own. A matrix's row with a slip in it must not pass for them.
pub fn size_line(line: Line<'_>) -> Result<Sizes, InputError> {
    let text = uncommented(line.text);
    let sizes = Sizes::of(text, line).filter(|Sizes { numbers, .. }| {
        let bits = numbers.iter().filter(|&&number| number <= 1).count();
        numbers[0] > 1 && bits <= usize::from(!text.contains([',', ';']))
    });
    sizes.ok_or_else(|| line.error("expected the number of items, and perhaps of options"))
}

/// A line of numbers without its trailing comment.
pub fn uncommented(text: &str) -> &str {
    let text = text.split_once('#').map_or(text, |(before, _)| before);
    text.split_once("//").map_or(text, |(before, _)| before)
}
