//! A bare list of sets, one on each line. The items are whatever the sets name.

use super::indices;
use crate::cost;
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::{
    CoverFile, Format, ITEM_LIMIT, OPTION_LIMIT, Reader, each_line, look_ahead, over_limit,
    spelling, trailing_comment,
};
use crate::format::matrix;
use crate::format::sheet::marks::is_bit;
use crate::format::sheet::splitter::{Splitter, unquoted};
use crate::format::text::{InputError, Line, Lines, Message, Setting, message, quoted};
use std::collections::{HashMap, HashSet};

const OPENING: [char; 3] = ['{', '[', '('];
const CLOSING: [char; 3] = ['}', ']', ')'];
const DIVIDERS: [char; 3] = [',', ';', '\t'];
const UNIVERSE_NAMES: [&str; 6] = ["u", "ω", "universe", "universal set", "items", "elements"];

/// The parts of `A = {1, 2} // comment`, `A: 1 2 |7` or `1 2`.
struct SetLine<'a> {
    name: &'a str,
    members: &'a str,
    has_brackets: bool,
    /// What follows its `|`.
    cost: Option<&'a str>,
    comment: &'a str,
}

impl<'a> SetLine<'a> {
    /// `None` if the line holds no set.
    fn of(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii();
        let is_empty_row = text.bytes().all(|byte| b",; \t".contains(&byte));
        if is_empty_row || text == "#" || ["# ", "//"].iter().any(|mark| text.starts_with(mark)) {
            return None;
        }
        let cut = [" //", "\t//", " # "].iter().filter_map(|mark| text.find(mark)).min();
        let (set, comment) = text.split_at(cut.unwrap_or(text.len()));
        let priced = set.trim_ascii_end().trim_end_matches([',', ';']).rsplit_once('|');
        let priced = priced.filter(|(set, _)| set.ends_with([' ', '\t', ',', '}', ']', ')']));
        let (set, cost) = priced.map_or((set, None), |(set, cost)| (set, Some(cost.trim_ascii())));
        let is_named = |(name, rest): &(&str, &str)| {
            !name.contains(OPENING)
                && !name.trim_ascii().contains(DIVIDERS)
                && (rest.starts_with([' ', '\t']) || rest.starts_with(OPENING))
        };
        let (name, set) = set.split_once([':', '=']).filter(is_named).unwrap_or(("", set));
        let set = set.trim_ascii().trim_end_matches([',', ';']);
        let inside = set.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(CLOSING));
        let name = unquoted(unquoted(name, '"'), '\'');
        let members = inside.unwrap_or(set);
        Some(Self { name, members, has_brackets: inside.is_some(), cost, comment })
    }

    fn is_bare(&self) -> bool {
        self.name.is_empty() && !self.has_brackets
    }
}

/// Whether these first lines are sets, and not a table whose header or labels would pass for items.
pub fn are_likely(texts: &[&str]) -> bool {
    let sets: Vec<_> = texts.iter().filter_map(|text| SetLine::of(text)).collect();
    let words = sets.iter().map(|set| set.members.split([',', ';', '\t', ' ']));
    let words: Vec<Vec<_>> = words.map(|it| it.filter(|it| !it.is_empty()).collect()).collect();
    let all = || words.iter().flatten();
    let is_plain = |set: &SetLine<'_>| {
        !set.members.contains(['|', ':', '=', '[', '{', '('])
            && (set.cost.is_none() || !set.is_bare())
    };
    let repeats = |set: &Vec<&str>| HashSet::<&&str>::from_iter(set).len() < set.len();
    let recurs = |word: &&str| all().filter(|other| *other == word).nth(1).is_some();
    let is_ragged = words.iter().any(|set| set.len() != words[0].len());
    sets.len() > 1
        && sets.iter().all(is_plain)
        && !words.iter().any(repeats)
        && !all().all(|word| is_bit(word))
        && !texts.iter().any(|text| indices::is_p_line(text))
        && (!sets.iter().any(SetLine::is_bare)
            || is_ragged && words[0].first().is_some_and(recurs) && !matrix::is_table(texts))
}

/// What all the sets together show.
#[derive(Default)]
struct List {
    sets: usize,
    /// The items, in the order of their first use.
    names: Vec<String>,
    places: HashMap<String, usize>,
    /// For each item, the number of lines that name it.
    uses: Vec<usize>,
    /// For each item, whether some line names it beside another.
    has_company: Vec<bool>,
    set_names: HashSet<String>,
    second_set_name: String,
}

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    // One divider serves the whole file, so `fork lift` is one name on a line of its own too.
    let mut has_dividers = false;
    let mut sets = 0;
    look_ahead(lines, |line| {
        let Some(set) = SetLine::of(line.text) else { return Ok(()) };
        has_dividers |= set.members.trim_ascii().contains(DIVIDERS);
        sets += 1;
        if sets > OPTION_LIMIT { Err(line.error(over_limit(OPTION_LIMIT, "sets"))) } else { Ok(()) }
    })?;
    let mut splitter = Splitter::new(if has_dividers { b',' } else { b' ' });
    let mut list = List::default();
    let has_header = settings.header == Some(true);
    look_ahead(lines, |line| {
        let Some(set) = SetLine::of(line.text) else { return Ok(()) };
        list.add(&set, members(&set, line, &mut splitter)?, has_header).map_err(|it| line.error(it))
    })?;
    if list.names.is_empty() {
        return Err(lines.error("no set has a member"));
    }
    let undeclared = list.names.iter().filter(|_| !has_header).map(String::as_str);
    spelling::check(undeclared, settings).map_err(|cause| lines.error(cause))?;
    let mut draft = Draft::new(settings);
    let mut is_first = true;
    let items =
        draft.declare_all(&list.names, usize::MAX, settings).map_err(|it| lines.error(it))?;
    each_line(lines, |line| {
        let Some(set) = SetLine::of(line.text) else { return Ok(()) };
        let members = members(&set, line, &mut splitter)?;
        let places = Vec::from_iter(members.iter().map(|name| list.places[name]));
        places.iter().try_for_each(|&place| list.check_spaces(place, line))?;
        let is_first = std::mem::take(&mut is_first);
        if is_first && has_header {
            return set.cost.map_or(Ok(()), |_| Err(line.error("the list of items has no cost")));
        } else if settings.header.is_none()
            && set.cost.is_none()
            && let Some(other) = list.other_meaning(&set, &places, is_first)
        {
            let cause = message!(
                "the line may be a set, or {}; if it is a set, say {}",
                other,
                Setting::Header.is(false)
            );
            return Err(line.error(cause));
        }
        places.iter().for_each(|&place| draft.push(items[place], None));
        if let Some(text) = set.cost {
            let added = cost::after_mark('|', text).and_then(|cost| draft.add_cost(cost));
            added.map_err(|cause| line.error_at(text, cause))?;
        }
        draft.end_option(line, line.text.trim_ascii())?;
        draft.texts.label_last(set.name);
        draft.texts.label_last(trailing_comment(set.comment));
        Ok(())
    })?;
    draft.finish(lines)
}

fn members(
    set: &SetLine<'_>,
    line: Line<'_>,
    splitter: &mut Splitter,
) -> Result<Vec<String>, InputError> {
    let is_equation = !set.has_brackets && !set.name.is_empty() && line.text.contains('=');
    if indices::is_p_line(line.text) || is_equation && set.members.parse::<f64>().is_ok() {
        return Err(line.error("the line states a size; if it is a set, put it in braces"));
    }
    if set.cost.is_some() && set.members.trim_ascii().is_empty() && !set.has_brackets {
        return Err(line.error("a cost follows no set; write an empty one as `{}`"));
    }
    let cells = splitter.split(&set.members.replace(", \"", ",\"").replace([';', '\t'], ","));
    if cells.end_in_quotes() {
        return Err(line.error("a quote is not closed"));
    }
    let checked = |name: &str| {
        let cause = if name.contains(OPENING)
            || name.contains(CLOSING)
            || name.contains([':', '|', '='])
        {
            "holds a bracket, `:`, `|` or `=`, and so is no name"
        } else if name.starts_with(['\'', '"']) {
            "opens a quote, and does not close it"
        } else if name == "…" || name.contains("..") && is_short(name) {
            "is a range; write out each member"
        } else if is_markup(name) {
            "is a bullet, an arrow or `∅`, and no name; write a set as `NAME: a b`, or `NAME: {}`"
        } else {
            return Ok(name.to_owned());
        };
        let place = line.text.matches(name).next().unwrap_or(line.text);
        Err(line.error_at(place, format!("{} {cause}", quoted(name))))
    };
    cells.iter().map(|it| unquoted(it, '\'')).filter(|it| !it.is_empty()).map(checked).collect()
}

impl List {
    fn add(
        &mut self,
        set: &SetLine<'_>,
        members: Vec<String>,
        has_header: bool,
    ) -> Result<(), String> {
        for name in &members {
            if !self.places.contains_key(name) {
                if has_header && self.sets > 0 {
                    return Err(format!("{} is not among the first line's items", quoted(name)));
                } else if self.names.len() == ITEM_LIMIT {
                    return Err(over_limit(ITEM_LIMIT, "items"));
                }
                self.places.insert(name.clone(), self.names.len());
                self.names.push(name.clone());
                self.uses.push(0);
                self.has_company.push(false);
            }
            let place = self.places[name];
            self.uses[place] += 1;
            self.has_company[place] |= members.len() > 1;
        }
        self.sets += 1;
        self.set_names.insert(set.name.to_owned());
        if self.sets == 2 {
            set.name.clone_into(&mut self.second_set_name);
        }
        Ok(())
    }

    /// Refuses a name with spaces that may as well be several names.
    fn check_spaces(&self, place: usize, line: Line<'_>) -> Result<(), InputError> {
        let name = &self.names[place];
        let is_item = |word: &str| self.places.contains_key(word);
        let may_be_several = || {
            name.split(' ').all(|word| is_item(word) || is_short(word))
                || !self.has_company[place] && name.split(' ').any(is_item)
        };
        let is_quoted = |quote: &char| line.text.contains(&format!("{quote}{name}{quote}"));
        if name.contains(' ') && may_be_several() && !['"', '\''].iter().any(is_quoted) {
            let advice = "put it in quotes, or divide it with commas";
            return Err(
                line.error(format!("{} may be one name or several; {advice}", quoted(name)))
            );
        }
        Ok(())
    }

    /// What else a line may be, if it may describe the problem and be none of its sets.
    fn other_meaning(
        &self,
        set: &SetLine<'_>,
        places: &[usize],
        is_first: bool,
    ) -> Option<Message> {
        let others = Some(self.sets - 1).filter(|&others| others > 0)?;
        let has_all = places.len() == self.names.len();
        let is_universe = || is_universe(set.name);
        if is_first && (is_universe() || has_all && !is_series(set.name, &self.second_set_name)) {
            return Some(message!(
                "the list of all items; if it is that list, say {}",
                Setting::Header.is(true)
            ));
        } else if has_all && is_universe() {
            return Some(message!(
                "the list of all items, which goes first, with {}",
                Setting::Header.is(true)
            ));
        }
        let mut names = places.iter().map(|&place| &self.names[place]);
        let own_items = places.iter().filter(|&&place| self.uses[place] == 1).count();
        let is_apart = own_items == places.len();
        if is_apart && own_items == others.max(2) && names.all(|it| self.set_names.contains(it)) {
            return Some("the list of the other sets, which is to be removed".into());
        } else if !is_first || !set.is_bare() {
            return None;
        }
        let numbers = Vec::from_iter(places.iter().map(|&place| self.names[place].parse().ok()));
        let items = Some(self.names.len() - own_items);
        let others = Some(others);
        let is_count =
            is_apart && numbers != [Some(1)] && (numbers == [items] || numbers == [others]);
        if is_count || numbers == [items, others] || numbers == [others, items] {
            return Some(message!(
                "the sizes of the problem, as with {}",
                Format::Indices.as_choice()
            ));
        }
        let is_header = set.members.contains(DIVIDERS) && numbers.iter().all(Option::is_none);
        (is_header && is_apart && self.uses.iter().any(|&uses| uses > 1))
            .then(|| "the header of a table, whose rows are no sets".into())
    }
}

/// Whether a set of this name may be the list of all items.
pub fn is_universe(name: &str) -> bool {
    UNIVERSE_NAMES.contains(&&*name.to_lowercase())
}

/// Whether the word belongs to the layout of a list, as `-`, `1.` and `->` do.
pub fn is_markup(word: &str) -> bool {
    matches!(word, "-" | "*" | "•" | "->" | "→" | "∅")
        || word.strip_suffix('.').is_some_and(|it| it.parse::<u32>().is_ok())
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
