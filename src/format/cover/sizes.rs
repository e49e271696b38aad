//! A line of sizes, and whether the problem below it has them.

use crate::format::cover_file::{CoverFile, Reader, is_comment, number};
use crate::format::text::{InputError, KeptLine, Line, Lines, Message, Setting, message};
use dlx::{ItemKind, Problem};

pub struct Sizes {
    /// One to three numbers, in the order of the line.
    pub numbers: Vec<usize>,
    line: KeptLine,
}

impl Sizes {
    /// The sizes in `text`, which is part of `line`, if it holds nothing else.
    pub fn of(text: &str, line: Line<'_>) -> Option<Self> {
        let numbers: Vec<_> =
            words(text).take(4).map(|word| number(word)?.ok()).collect::<Option<_>>()?;
        (1..=3).contains(&numbers.len()).then(|| Self { numbers, line: line.keep() })
    }

    pub fn error(&self, cause: impl Into<Message>) -> InputError {
        self.line.get().error(cause)
    }

    /// Whether a problem without secondary items could have this many options.
    pub fn allow_options(&self, options: usize) -> bool {
        matches!(self.numbers[..], [_] | [_, 0]) || self.numbers.contains(&options)
    }

    /// The number of items, if the problem has this many options.
    pub fn items(&self, options: usize) -> usize {
        match self.numbers[..] {
            [rows, columns] if rows == options && columns != options && columns > 0 => columns,
            _ => self.numbers[0],
        }
    }

    pub fn check(&self, problem: &Problem) -> Result<(), InputError> {
        let items = problem.items().len();
        let options = problem.options().len();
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
                message!(
                    "{}; if {} of the items are secondary, say which with {}",
                    found,
                    some,
                    Setting::Secondary
                )
            }
            _ => found.into(),
        }))
    }
}

/// Reads a line of sizes, and with `read` the problem that they must fit.
pub fn read_above(
    read: fn(&mut Lines, &Reader) -> Result<CoverFile, InputError>,
    lines: &mut Lines,
    settings: &Reader,
) -> Result<CoverFile, InputError> {
    let sizes = read_heading(lines, size_line)?;
    let file = read(lines, settings)?;
    sizes.check(&file.problem).map(|()| file)
}

/// Parses the first line that is no comment.
pub fn read_heading<T>(
    lines: &mut Lines,
    parse: fn(Line<'_>) -> Result<T, InputError>,
) -> Result<T, InputError> {
    while let Some(line) = lines.next_line()? {
        if !line.text.trim_ascii().is_empty() && !is_comment(line.text) {
            return parse(line);
        }
    }
    Err(lines.error("no line of sizes"))
}

/// The words of a line of numbers, before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    uncommented(text).split([' ', '\t', ',', ';']).filter(|word| !word.is_empty())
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
