//! Options as lists of item numbers: below a line of sizes, `p ec`, or miniexact's `p xcc`.

use super::sizes::{self, Sizes};
use crate::cost;
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{
    CoverFile, Format, ITEM_LIMIT, OPTION_LIMIT, Reader, Size, each_line, is_comment, look_ahead,
    number, over_limit, trailing_comment,
};
use crate::format::text::{InputError, Line, Lines, message, quoted};
use dlx::ItemId;
use std::collections::HashSet;

/// The most items beyond the number of entries. It keeps a huge size in a tiny file from using up
/// the memory.
pub const UNUSED_LIMIT: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    Sizes,
    /// `p ec ITEMS [OPTIONS]`. A line may start with `s`.
    Ec,
    /// `p xcc PRIMARY SECONDARY`. An option ends at a `0`, and has colours `-3` and costs `$7`.
    Xcc,
}

impl Heading {
    fn of(line: Line<'_>) -> Result<(Self, Sizes), InputError> {
        let text = sizes::uncommented(line.text).trim_ascii();
        let Some(rest) = text.strip_prefix('p').filter(|rest| rest.starts_with([' ', '\t'])) else {
            return Ok((Self::Sizes, sizes::size_line(line)?));
        };
        let (kind, rest) = rest.trim_ascii_start().split_once([' ', '\t']).unwrap_or_default();
        match (kind, Sizes::of(rest, line)) {
            ("ec", Some(sizes)) if sizes.numbers.len() <= 2 => Ok((Self::Ec, sizes)),
            ("xc" | "xcc", Some(sizes)) if sizes.numbers.len() == 2 => Ok((Self::Xcc, sizes)),
            _ => Err(line.error("expected `p ec ITEMS [OPTIONS]` or `p xcc PRIMARY SECONDARY`")),
        }
    }

    /// The words of a line below it; `None` for a comment.
    fn words(self, text: &str) -> Option<Vec<&str>> {
        let list = text.trim_ascii_start().strip_prefix('s').filter(|_| self == Self::Ec);
        (!is_comment(text)).then(|| match self {
            Self::Xcc => sizes::uncommented(text).split_ascii_whitespace().collect(),
            _ => sizes::words(list.unwrap_or(text)).collect(),
        })
    }
}

/// The items, by their numbers.
struct NumberedItems {
    ids: Vec<ItemId>,
    first: usize,
}

impl NumberedItems {
    fn find(&self, word: &str, line: Line<'_>) -> Result<ItemId, InputError> {
        if word.len() > 1 && word.starts_with('0') && word.bytes().all(|it| b"01".contains(&it)) {
            let cause = "not an item's number; a 0/1 matrix has a separator between its cells";
            return Err(line.error_at(word, cause));
        }
        let place = number::<usize>(word).and_then(|it| it.ok()?.checked_sub(self.first));
        place.and_then(|place| self.ids.get(place).copied()).ok_or_else(|| {
            let (first, last) = (self.first, self.first + self.ids.len() - 1);
            line.error_at(
                word,
                format!("{} is not an item's number, {first} to {last}", quoted(word)),
            )
        })
    }
}

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let (heading, sizes) = sizes::read_heading(lines, Heading::of)?;
    // Read every list first: only then is it clear which size counts the items, and what a `0`
    // means.
    let mut lists = 0;
    let mut entries = 0;
    let mut highest = 0;
    let mut has_zero = false;
    let mut all_end_in_zero = true;
    look_ahead(lines, |line| {
        let Some(words) = heading.words(line.text) else { return Ok(()) };
        lists += 1;
        entries += words.len();
        highest = words.iter().filter_map(|word| word.parse().ok()).fold(highest, usize::max);
        has_zero |= words.contains(&"0");
        all_end_in_zero &= words.last() == Some(&"0");
        match lists > OPTION_LIMIT && heading != Heading::Xcc {
            true => Err(line.error(over_limit(OPTION_LIMIT, "options"))),
            false => Ok(()),
        }
    })?;
    let (count, primary) = match (heading, &sizes.numbers[..]) {
        (Heading::Xcc, &[primary, secondary]) => (primary.saturating_add(secondary), primary),
        (Heading::Ec, &[count, ..]) => (count, count),
        _ => (sizes.items(lists), usize::MAX),
    };
    let zero_ends_lists = heading == Heading::Ec && has_zero && all_end_in_zero;
    if count == 0 || count > ITEM_LIMIT {
        return Err(sizes.error(format!("expected 1 to {ITEM_LIMIT} items")));
    } else if count > entries + UNUSED_LIMIT {
        return Err(sizes.error(over_limit(UNUSED_LIMIT, "items that are in no option")));
    } else if zero_ends_lists && highest < count {
        return Err(sizes.error(format!(
            "each option's last `0` may end it, or be an item; write an item `0` first, \
             or leave out the final 0s if the items run from 1 to {count}"
        )));
    }
    let first = usize::from(!has_zero || zero_ends_lists || heading == Heading::Xcc);
    let names = Vec::from_iter((first..first + count).map(|number| number.to_string()));
    let mut draft = Draft::new(settings);
    let ids = draft.declare_all(&names, primary, settings).map_err(|it| lines.error(it))?;
    let items = NumberedItems { ids, first };
    each_line(lines, |line| {
        let Some(words) = heading.words(line.text) else { return Ok(()) };
        if heading == Heading::Xcc {
            words.iter().try_for_each(|word| take_xcc(word, line, &items, &mut draft))?;
        } else {
            for word in &words[..words.len() - usize::from(zero_ends_lists)] {
                draft.push(items.find(word, line)?, None);
            }
            draft.end_option(line, line.text.trim_ascii())?;
        }
        if !draft.has_open_option() {
            draft.texts.label_last(trailing_comment(line.text));
        }
        Ok(())
    })?;
    if draft.has_open_option() {
        return Err(lines.error("the last option does not end with `0`"));
    }
    let file = draft.finish(lines)?;
    if heading == Heading::Sizes || heading == Heading::Ec && sizes.numbers.len() > 1 {
        sizes.check(&file.problem)?;
    }
    let is_unused = |item| file.problem.options_of(item).len() == 0;
    if heading == Heading::Sizes && settings.format.is_none() && file.problem.items().any(is_unused)
    {
        return Err(sizes.error(message!(
            "the line may be sizes, which leave an item in no option, or a set; \
             choose with {} or {}",
            Format::Indices.as_choice(),
            Format::Sets.as_choice()
        )));
    }
    Ok(file)
}

fn take_xcc(
    word: &str,
    line: Line<'_>,
    items: &NumberedItems,
    draft: &mut Draft,
) -> Result<(), InputError> {
    if word == "0" {
        return draft.end_option(line, word);
    } else if let Some(digits) = word.strip_prefix('$') {
        let added = cost::after_mark('$', digits).and_then(|cost| draft.add_cost(cost));
        added.map_err(|cause| line.error_at(word, cause))?;
    } else if let Some(Ok(colour)) = word.strip_prefix('-').and_then(number::<u64>) {
        let item = draft.pop_uncoloured();
        let item = item.ok_or_else(|| line.error_at(word, "a colour must follow an item"))?;
        draft.push(item, Some(&colour.to_string()));
    } else {
        draft.push(items.find(word, line)?, None);
    }
    draft.texts.begin(&format!("{word} "));
    Ok(())
}

/// Whether the line is a heading in the manner of DIMACS, such as `p ec 3` or `p hs 7 9`.
pub fn is_p_line(text: &str) -> bool {
    let words: Vec<_> = sizes::words(text).take(7).collect();
    let is_number = |word: &&str| number::<u8>(word).is_some();
    matches!(&words[..], ["p", kind, sizes @ ..]
        if kind.len() > 1 && !is_number(kind) && !sizes.is_empty() && sizes.iter().all(is_number))
}

/// The size of the problem, if every line is a list of distinct numbers within the declared sizes.
pub fn lists_in(texts: &[&str], sizes: &Sizes) -> Option<Size> {
    let most = sizes.numbers.iter().max()?;
    let mut items = HashSet::new();
    let mut options = 0;
    for words in texts.iter().filter_map(|text| Heading::Sizes.words(text)) {
        let mut list = HashSet::new();
        for word in words {
            number::<usize>(word)?.ok().filter(|index| index <= most && list.insert(*index))?;
        }
        items.extend(list);
        options += 1;
    }
    (options > 0).then_some(Size { items: items.len(), options })
}
