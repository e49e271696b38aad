//! A bare list of sets, one on each line. The items are whatever the sets name.

use super::indices;
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::rows::{Items, Rows};
use crate::format::cover_file::splitter::{Splitter, unquoted};
use crate::format::cover_file::{
    CoverFile, ITEM_LIMIT, Settings, each_line, over_limit, trailing_comment,
};
use crate::format::matrix;
use crate::format::text::{InputError, KeptLine, Line, Lines, quoted};
use std::collections::{HashMap, HashSet};

const OPENING: [char; 3] = ['{', '[', '('];
const CLOSING: [char; 3] = ['}', ']', ')'];
const DIVIDERS: [char; 3] = [',', ';', '\t'];
const UNIVERSE_NAMES: [&str; 6] = ["u", "ω", "universe", "universal set", "items", "elements"];

/// The parts of `A = {1, 2} // comment`, `A: 1 2` or `1 2`.
struct Parts<'a> {
    name: &'a str,
    members: &'a str,
    has_brackets: bool,
    comment: &'a str,
}

impl<'a> Parts<'a> {
    /// `None` if the line holds no set.
    fn of(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii();
        let is_empty_row = text.bytes().all(|byte| b",; \t".contains(&byte));
        if is_empty_row || text == "#" || ["# ", "//"].iter().any(|mark| text.starts_with(mark)) {
            return None;
        }
        let cut = [" //", "\t//", " # "].iter().filter_map(|mark| text.find(mark)).min();
        let (set, comment) = text.split_at(cut.unwrap_or(text.len()));
        let is_named = |(name, rest): &(&str, &str)| {
            !name.contains(OPENING)
                && !name.trim_ascii().contains(DIVIDERS)
                && (rest.starts_with([' ', '\t']) || rest.starts_with(OPENING))
        };
        let (name, set) = set.split_once([':', '=']).filter(is_named).unwrap_or(("", set));
        let set = set.trim_ascii().trim_end_matches([',', ';']);
        let inside = set.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(CLOSING));
        let (name, members) = (unquoted(unquoted(name, '"'), '\''), inside.unwrap_or(set));
        Some(Self { name, members, has_brackets: inside.is_some(), comment })
    }

    fn is_bare(&self) -> bool {
        self.name.is_empty() && !self.has_brackets
    }
}

/// Whether these first lines are sets, and not a table whose header or labels would pass for items.
pub fn are_likely(texts: &[&str]) -> bool {
    let sets: Vec<_> = texts.iter().filter_map(|text| Parts::of(text)).collect();
    let words = sets.iter().map(|set| set.members.split([',', ';', '\t', ' ']));
    let words: Vec<Vec<_>> = words.map(|it| it.filter(|it| !it.is_empty()).collect()).collect();
    let all = || words.iter().flatten();
    let is_plain = |set: &Parts<'_>| !set.members.contains(['|', ':', '=', '[', '{', '(']);
    let repeats = |set: &Vec<&str>| HashSet::<&&str>::from_iter(set).len() < set.len();
    let recurs = |word: &&str| all().filter(|other| *other == word).nth(1).is_some();
    let is_ragged = words.iter().any(|set| set.len() != words[0].len());
    sets.len() > 1
        && sets.iter().all(is_plain)
        && !words.iter().any(repeats)
        && !all().all(|word| matrix::is_bit(word))
        && !texts.iter().any(|text| indices::is_p_line(text))
        && (!sets.iter().any(Parts::is_bare)
            || is_ragged && words[0].first().is_some_and(recurs) && !matrix::is_table(texts))
}

struct Set {
    line: KeptLine,
    /// Places in the list of items.
    members: Vec<usize>,
}

impl Set {
    fn parts(&self) -> Parts<'_> {
        Parts::of(self.line.get().text).expect("only lines with a set are kept")
    }
}

#[derive(Default)]
struct List {
    sets: Vec<Set>,
    places: HashMap<String, usize>,
    /// For each item, the number of lines that name it.
    uses: Vec<usize>,
}

pub fn read(lines: &mut Lines, settings: Settings<'_>) -> Result<CoverFile, InputError> {
    let mut kept = Vec::new();
    // One divider serves the whole file, so `fork lift` is one name on a line of its own too.
    let mut has_dividers = false;
    each_line(lines, |line| {
        if let Some(parts) = Parts::of(line.text) {
            has_dividers |= parts.members.trim_ascii().contains(DIVIDERS);
            kept.push(line.keep());
        }
        Ok(())
    })?;
    let mut splitter = Splitter::new(if has_dividers { b',' } else { b' ' });
    let mut list = List::default();
    for line in kept {
        let is_declared = settings.header == Some(true) && !list.sets.is_empty();
        let members = list.members(line.get(), &mut splitter, is_declared)?;
        list.sets.push(Set { line, members });
    }
    if list.places.is_empty() {
        return Err(lines.error("no set has a member"));
    }
    let mut names = vec![""; list.places.len()];
    list.places.iter().for_each(|(name, &place)| names[place] = name);
    list.check_spaces(&names)?;
    if settings.header.is_none() {
        list.check_all_are_sets(&names)?;
    }
    let (mut rows, mut draft) = (Rows::default(), Draft::new(settings));
    for set in &list.sets[usize::from(settings.header == Some(true))..] {
        set.members.iter().for_each(|&place| rows.push(place));
        rows.end_row(set.line.get())?;
        draft.texts.push(set.line.get().text.trim_ascii());
        draft.texts.label_last(set.parts().name);
        draft.texts.label_last(trailing_comment(set.parts().comment));
    }
    let named = names.into_iter().map(str::to_owned).enumerate();
    rows.build(&Items::new(named, settings.secondary), draft, lines.file())
}

impl List {
    fn members(
        &mut self,
        line: Line<'_>,
        splitter: &mut Splitter,
        is_declared: bool,
    ) -> Result<Vec<usize>, InputError> {
        let Some(parts) = Parts::of(line.text) else { return Ok(Vec::new()) };
        let is_size = parts.members.parse::<f64>().is_ok() && line.text.contains('=');
        if indices::is_p_line(line.text) || is_size && !parts.has_brackets && !parts.name.is_empty()
        {
            return Err(line.error("the line states a size; if it is a set, put it in braces"));
        }
        let text = parts.members.replace(", \"", ",\"").replace([';', '\t'], ",");
        let mut members = Vec::new();
        for name in splitter.cells(&text).map(|it| unquoted(it, '\'')).filter(|it| !it.is_empty()) {
            let fault = |cause: &str| {
                let place = line.text.matches(name).next().unwrap_or(line.text);
                line.error_at(place, format!("{} {cause}", quoted(name)))
            };
            if name.contains(OPENING) || name.contains(CLOSING) || name.contains([':', '|', '=']) {
                return Err(fault("holds a bracket, `:`, `|` or `=`, and so is no name"));
            } else if name.starts_with(['\'', '"']) {
                return Err(fault("opens a quote, and does not close it"));
            } else if matches!(name, "..." | "…") || name.contains("..") && is_short(name) {
                return Err(fault("is a range; write out each member"));
            }
            let place = match self.places.get(name) {
                Some(&place) => place,
                None if is_declared => return Err(fault("is not among the first line's items")),
                None if self.uses.len() == ITEM_LIMIT => {
                    return Err(line.error(over_limit(ITEM_LIMIT, "items")));
                }
                None => {
                    self.uses.push(0);
                    *self.places.entry(name.to_owned()).or_insert(self.uses.len() - 1)
                }
            };
            self.uses[place] += 1;
            members.push(place);
        }
        match splitter.is_in_quotes() {
            true => Err(line.error("a quote is not closed")),
            false => Ok(members),
        }
    }

    /// Refuses a name with spaces that may as well be several names.
    fn check_spaces(&self, names: &[&str]) -> Result<(), InputError> {
        let is_item = |word: &str| self.places.contains_key(word);
        let shared = self.sets.iter().filter(|set| set.members.len() > 1);
        let beside_others: HashSet<_> = shared.flat_map(|set| &set.members).collect();
        for Set { line, members } in &self.sets {
            for place in members.iter().filter(|&&place| names[place].contains(' ')) {
                let (name, text) = (names[*place], line.get().text);
                let words = || name.split_ascii_whitespace();
                let is_in_doubt = words().all(|word| is_item(word) || is_short(word))
                    || !beside_others.contains(place) && words().any(is_item);
                if is_in_doubt
                    && !['"', '\''].iter().any(|it| text.contains(&format!("{it}{name}{it}")))
                {
                    return Err(line.get().error(format!(
                        "{} may be one name or several; put it in quotes, or divide it with commas",
                        quoted(name)
                    )));
                }
            }
        }
        Ok(())
    }

    /// Refuses a line that may describe the problem, and be none of its sets.
    fn check_all_are_sets(&self, names: &[&str]) -> Result<(), InputError> {
        let [first, rest @ ..] = &self.sets[..] else { return Ok(()) };
        let Some(second) = rest.first() else { return Ok(()) };
        let refuse = |set: &Set, other: &str| {
            let cause =
                format!("the line may be a set, or {other}; if it is a set, say --header no");
            Err(set.line.get().error(cause))
        };
        let is_universe = |set: &Set| UNIVERSE_NAMES.contains(&&*set.parts().name.to_lowercase());
        let has_all = |set: &Set| set.members.len() == names.len();
        let name = first.parts().name;
        if is_universe(first) || has_all(first) && !is_series(name, second.parts().name) {
            return refuse(first, "the list of all items; if it is that list, say --header yes");
        }
        let is_own = |set: &Set| set.members.iter().all(|&place| self.uses[place] == 1);
        let set_names: HashSet<_> = self.sets.iter().map(|set| set.parts().name).collect();
        for set in &self.sets {
            if has_all(set) && is_universe(set) {
                return refuse(set, "the list of all items, which goes first, with --header yes");
            }
            let names_sets = set.members.iter().all(|&place| set_names.contains(names[place]));
            if names_sets && set.members.len() == rest.len().max(2) && is_own(set) {
                return refuse(set, "the list of the other sets, which is to be removed");
            }
        }
        if !first.parts().is_bare() {
            return Ok(());
        }
        let numbers: Vec<_> = first.members.iter().map(|&it| names[it].parse().ok()).collect();
        let items = names.len() - first.members.iter().filter(|&&it| self.uses[it] == 1).count();
        let sizes = [Some(items), Some(rest.len())];
        if numbers == sizes || numbers.iter().rev().eq(&sizes) {
            return refuse(first, "the sizes of the problem, as with --format indices");
        }
        let is_table =
            first.parts().members.contains(DIVIDERS) && numbers.iter().all(Option::is_none);
        if is_table && is_own(first) && !rest.iter().all(is_own) {
            return refuse(first, "the header of a table, whose rows are no sets");
        }
        Ok(())
    }
}

/// Whether the word is a number or a single character.
fn is_short(word: &str) -> bool {
    word.chars().nth(1).is_none() || !word.contains(char::is_alphabetic)
}

/// Whether the names go on as `S1` and `S2`, or `A` and `B`, do. So do two that are empty.
fn is_series(one: &str, next: &str) -> bool {
    let [stem, next_stem] = [one, next].map(|name| name.trim_end_matches(char::is_numeric));
    stem == next_stem && (one.len() > stem.len() || one == next)
        || matches!((one, next), ("A", "B") | ("a", "b"))
}
