//! Options as lists of item numbers: below a line of sizes, `p ec`, or miniexact's `p xcc`.

use super::sizes::{self, Sizes};
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::rows::{Items, Rows};
use crate::format::cover_file::{
    CoverFile, ITEM_LIMIT, Settings, cost, each_line, is_comment, number, over_limit,
    trailing_comment,
};
use crate::format::text::{InputError, Line, Lines, quoted};
use dlx::Problem;
use std::collections::HashSet;
use std::sync::Arc;

/// The most by which the items may outnumber the entries, so that a size alone takes no memory.
const UNUSED_LIMIT: usize = 100_000;

const UNSEPARATED: &str = "not an item's number; a 0/1 matrix has a separator between its cells";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    Sizes,
    /// `p ec ITEMS [OPTIONS]`. A line may start with `s`.
    Ec,
    /// `p xcc PRIMARY SECONDARY`. An option ends at a `0`, and has colours `-3` and costs `$7`.
    Xcc,
}

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut reader = Reader::new(settings);
    each_line(lines, |line| reader.take(line))?;
    reader.finish(lines.file())
}

/// Whether the line is a heading in the manner of DIMACS, such as `p ec 3` or `p hs 7 9`.
pub fn is_p_line(text: &str) -> bool {
    let words: Vec<_> = sizes::words(text).take(7).collect();
    let is_number = |word: &&str| number::<u8>(word).is_some();
    matches!(&words[..], ["p", kind, sizes @ ..]
        if kind.len() > 1 && !is_number(kind) && !sizes.is_empty() && sizes.iter().all(is_number))
}

/// The size of some lists of indices.
pub struct Lists {
    /// Those that are used.
    pub items: usize,
    pub options: usize,
}

/// Their size, if the lines are all lists of distinct numbers that the sizes allow.
pub fn lists_in(texts: &[&str], sizes: &Sizes) -> Option<Lists> {
    let most = sizes.numbers().iter().max()?;
    let (mut items, mut options) = (HashSet::new(), 0);
    for text in texts.iter().filter(|text| !is_comment(text)) {
        let mut list = HashSet::new();
        for word in sizes::words(text) {
            number::<usize>(word)?.ok().filter(|index| index <= most && list.insert(*index))?;
        }
        items.extend(list);
        options += 1;
    }
    (options > 0).then_some(Lists { items: items.len(), options })
}

struct Reader<'a> {
    heading: Option<(Heading, Sizes)>,
    settings: Settings<'a>,
    rows: Rows,
    draft: Draft,
    /// The highest number, and where it stands.
    highest: Option<(usize, InputError)>,
    rows_with_zero: usize,
    rows_ending_in_zero: usize,
    /// The open option of `p xcc`, as it is printed.
    text: String,
}

impl<'a> Reader<'a> {
    fn new(settings: Settings<'a>) -> Self {
        Self {
            heading: None,
            settings,
            rows: Rows::default(),
            draft: Draft::new(settings),
            highest: None,
            rows_with_zero: 0,
            rows_ending_in_zero: 0,
            text: String::new(),
        }
    }

    /// `most` is the highest number that any reading of the sizes allows.
    fn take_index(&mut self, word: &str, most: usize, line: Line<'_>) -> Result<(), InputError> {
        if word.len() > 1 && word.starts_with('0') && word.bytes().all(|byte| b"01".contains(&byte))
        {
            return Err(line.error_at(word, UNSEPARATED));
        }
        let index = number(word).and_then(Result::ok).filter(|&index| index <= most);
        let fault = || format!("{} is not an item's number, up to {most}", quoted(word));
        let index = index.ok_or_else(|| line.error_at(word, fault()))?;
        if self.highest.as_ref().is_none_or(|(highest, _)| index > *highest) {
            self.highest = Some((index, line.error("")));
        }
        self.rows.push(index);
        Ok(())
    }

    fn take_list(&mut self, list: &str, most: usize, line: Line<'_>) -> Result<(), InputError> {
        sizes::words(list).try_for_each(|word| self.take_index(word, most, line))?;
        let mut row = self.rows.open_row().to_vec();
        self.rows_ending_in_zero += usize::from(row.last() == Some(&0));
        row.sort_unstable();
        self.rows_with_zero += usize::from(row.first() == Some(&0));
        if let Some(twice) = row.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(line.error(format!("item `{}` is in the option twice", twice[0])));
        }
        self.draft.texts.push(line.text.trim_ascii());
        self.rows.end_row(line)
    }

    fn take_xcc(&mut self, text: &str, most: usize, line: Line<'_>) -> Result<(), InputError> {
        for word in text.split_ascii_whitespace() {
            self.text.extend([word, " "]);
            if word == "0" {
                self.draft.texts.push(std::mem::take(&mut self.text).trim_ascii_end());
                self.rows.end_row(line)?;
            } else if let Some(digits) = word.strip_prefix('$') {
                let cost =
                    cost::after_mark('$', digits).map_err(|cause| line.error_at(word, cause))?;
                self.rows.add_cost(cost);
            } else if let Some(Ok(colour)) = word.strip_prefix('-').and_then(number) {
                if !self.rows.colour(colour) {
                    return Err(line.error_at(word, "a colour must follow an item"));
                }
            } else {
                self.take_index(word, most, line)?;
                if self.rows.open_row().last() == Some(&0) {
                    return Err(line.error_at(word, "items are numbered from 1"));
                }
            }
        }
        Ok(())
    }

    /// The number of the first item, if there are this many.
    fn first_index(&self, heading: Heading, items: usize) -> Result<usize, InputError> {
        let Some((highest, place)) = &self.highest else { return Ok(1) };
        let zero_ends_rows = heading == Heading::Ec && self.rows_ending_in_zero == self.rows.len();
        if zero_ends_rows && *highest < items {
            let cause = format!(
                "each option's last `0` may end it, or be an item; write an item `0` first, \
                 or leave out the final 0s if the items run from 1 to {items}"
            );
            return Err(InputError { cause, ..place.clone() });
        }
        let first = usize::from(self.rows_with_zero == 0 || zero_ends_rows);
        if *highest < first + items {
            return Ok(first);
        }
        let cause = format!("`{highest}` is beyond the {items} items, which count from {first}");
        Err(InputError { cause, ..place.clone() })
    }
}

fn heading(line: Line<'_>) -> Result<(Heading, Sizes), InputError> {
    let text = sizes::uncommented(line.text).trim_ascii();
    let Some(rest) = text.strip_prefix('p').filter(|rest| rest.starts_with([' ', '\t'])) else {
        return Ok((Heading::Sizes, sizes::size_line(line)?));
    };
    let (kind, rest) = rest.trim_ascii_start().split_once([' ', '\t']).unwrap_or_default();
    let sizes = Sizes::of(rest, line);
    match (kind, sizes.as_ref().map(|sizes| sizes.numbers().len()), sizes) {
        ("ec", Some(1 | 2), Some(sizes)) => Ok((Heading::Ec, sizes)),
        ("xc" | "xcc", Some(2), Some(sizes)) => Ok((Heading::Xcc, sizes)),
        _ => Err(line.error("expected `p ec ITEMS [OPTIONS]` or `p xcc PRIMARY SECONDARY`")),
    }
}

fn has_unused_item(problem: &Problem) -> bool {
    let mut used = vec![false; problem.items().len()];
    let entries = problem.options().flat_map(|option| problem.entries(option));
    entries.for_each(|(item, _)| used[item.index()] = true);
    used.contains(&false)
}

impl Reader<'_> {
    fn take(&mut self, line: Line<'_>) -> Result<(), InputError> {
        if is_comment(line.text) {
            return Ok(());
        }
        let Some((heading, sizes)) = &self.heading else {
            self.heading = Some(heading(line)?);
            return Ok(());
        };
        let text = sizes::uncommented(line.text).trim_ascii();
        let numbers = sizes.numbers().iter().map(|&size| size.min(ITEM_LIMIT));
        let rows_before = self.rows.len();
        match heading {
            Heading::Sizes => self.take_list(text, numbers.max().unwrap_or(0), line),
            Heading::Ec => {
                let list = text.strip_prefix('s').unwrap_or(text);
                self.take_list(list, numbers.max().unwrap_or(0), line)
            }
            Heading::Xcc => self.take_xcc(text, numbers.sum(), line),
        }?;
        if self.rows.len() > rows_before && self.text.is_empty() {
            self.draft.texts.label_last(trailing_comment(line.text));
        }
        Ok(())
    }

    fn finish(mut self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let fault = |cause| InputError::new(Arc::clone(file), cause);
        let (heading, sizes) = self.heading.take().ok_or_else(|| fault("no line of sizes"))?;
        if !self.text.is_empty() {
            return Err(fault("the last option does not end with `0`"));
        }
        let (count, primary) = match (heading, sizes.numbers()) {
            (Heading::Xcc, &[primary, secondary]) => (primary.saturating_add(secondary), primary),
            (Heading::Ec, &[count, ..]) => (count, count),
            _ => (sizes.items(self.rows.len()), usize::MAX),
        };
        if count == 0 || count > ITEM_LIMIT {
            return Err(sizes.error(format!("expected 1 to {ITEM_LIMIT} items")));
        }
        if count > self.rows.entries() + UNUSED_LIMIT {
            return Err(sizes.error(over_limit(UNUSED_LIMIT, "items that are in no option")));
        }
        let first = self.first_index(heading, count)?;
        let named = (first..first + count).map(|index| (index, index.to_string()));
        let items = Items { primary, ..Items::new(named, self.settings.secondary) };
        let read = self.rows.build(&items, self.draft, file)?;
        if heading == Heading::Sizes || heading == Heading::Ec && sizes.numbers().len() > 1 {
            sizes.check(&read.problem)?;
        }
        if heading == Heading::Sizes
            && self.settings.format.is_none()
            && has_unused_item(&read.problem)
        {
            let cause = "the line may be sizes, which leave an item in no option, or a set; \
                         choose with --format indices or --format sets";
            return Err(sizes.error(cause.into()));
        }
        Ok(read)
    }
}
