//! Printed solutions, read back as a place to start from.
//!
//! The problem may have changed since, so a line that names no option is no error.

use super::print::{Penalty, UNPROVED};
use crate::cost;
use crate::cover::WhatIf;
use crate::format::cover_file::rules;
use crate::format::cover_file::{CoverFile, each_line, trailing_comment};
use crate::format::text::{InputError, KeptLine, Line, Lines, quoted};
use dlx::{Decimal, ItemId, OptionId, Sense};
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};

/// One of the file's solutions.
#[derive(Debug, Default)]
pub struct Start {
    /// Its options, which may break rules.
    pub options: BTreeSet<OptionId>,
    /// What it names that the problem does not have, each with its place.
    pub lost: Vec<InputError>,
    /// It gave its options by their positions, which an edit of the problem moves.
    pub is_by_position: bool,
}

impl Start {
    /// Obeys the what-ifs. In a 0/1 program it also adds the helper options that go with its own
    /// variables being 1, and the others 0.
    pub fn complete(&mut self, file: &CoverFile, what_if: &WhatIf) {
        let options = &mut self.options;
        options.retain(|option| !what_if.ruled_out.contains(option));
        options.extend(&what_if.taken);
        let Some(program) = &file.program else { return };
        for (helper, opposite) in
            file.problem.options().skip(program.variables).zip(&program.helpers)
        {
            if opposite.and_then(|it| file.option(it)).is_none_or(|it| !options.contains(&it)) {
                options.insert(helper);
            }
        }
    }

    /// The items whose rules keep these options from being a solution, and a cost that is best when lowest.
    pub fn assess(&self, file: &CoverFile, sense: Sense) -> (Vec<ItemId>, Decimal) {
        let options = &self.options;
        let total: Decimal = options.iter().map(|&option| file.cost(option)).sum();
        let mut broken = Vec::new();
        let mut cost = if sense == Sense::Maximise { -total } else { total };
        for (item, sum) in
            file.problem.items().zip(rules::sums(&file.problem, options.iter().copied()))
        {
            match file.penalty(item, sum) {
                Some(penalty) => cost = cost.saturating_add(penalty),
                None => broken.push(item),
            }
        }
        (broken, cost)
    }
}

/// Gives `take` each solution in the printed lines. The result is the fault that cuts JSON short, if one comes after a solution.
///
/// # Errors
/// If the lines cannot be read, or JSON is damaged before its first solution.
pub fn read_starts(
    lines: &mut Lines,
    file: &CoverFile,
    mut take: impl FnMut(Start),
) -> Result<Option<InputError>, InputError> {
    let mut kept = Vec::new();
    each_line(lines, |line| {
        // Standard error may have gone to the same file.
        kept.extend((!line.text.starts_with("dlx: ")).then(|| line.keep()));
        Ok(())
    })?;
    let index = Index::of(file);
    let is_json = |line: &KeptLine| {
        let text = line.get().text.trim_ascii();
        (text == "{" || text.starts_with('{') && text.contains("\":"))
            && index.find(text).is_empty()
    };
    if kept.first().is_some_and(is_json) {
        return read_json(&kept, file, take);
    }
    let is_heading = |line: &KeptLine| {
        let words = Vec::from_iter(line.get().text.split_ascii_whitespace());
        matches!(words[..], ["cost", total] | ["cost", total, UNPROVED] if cost::parse(total).is_some())
            && index.find(line.get().text).is_empty()
    };
    // If solutions have `cost` headings, an empty line may be a deleted option, so it does not end
    // a solution.
    let has_headings = kept.first().is_some_and(is_heading);
    let go_together = |above: &KeptLine, line: &KeptLine| match has_headings {
        true => !is_heading(line),
        false => above.get().number + 1 == line.get().number,
    };
    for solution in kept.chunk_by(go_together) {
        let mut start = Start::default();
        solution[usize::from(has_headings)..].iter().for_each(|it| index.add(it.get(), &mut start));
        take(start);
    }
    Ok(None)
}

/// A solution, or a shard's record with several.
#[derive(Deserialize)]
struct Printed {
    options: Option<Vec<usize>>,
    #[serde(default)]
    solutions: Vec<Printed>,
}

fn read_json(
    kept: &[KeptLine],
    file: &CoverFile,
    mut take: impl FnMut(Start),
) -> Result<Option<InputError>, InputError> {
    let text = Vec::from_iter(kept.iter().map(|line| line.get().text)).join("\n");
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Printed>();
    let mut has_solution = false;
    let mut ends = text.match_indices('\n').peekable();
    let mut line = 0;
    while let Some(value) = values.next() {
        let printed = match value {
            Ok(printed) => printed,
            Err(error) => {
                let line = kept[error.line().clamp(1, kept.len()) - 1].get();
                let fault = line.error(r#"expected a whole solution, such as {"options":[0,2]}"#);
                return if has_solution { Ok(Some(fault)) } else { Err(fault) };
            }
        };
        while ends.next_if(|&(end, _)| end < values.byte_offset()).is_some() {
            line += 1;
        }
        let inner = printed.solutions.into_iter().filter_map(|it| it.options);
        for positions in printed.options.into_iter().chain(inner) {
            let mut start = Start { is_by_position: true, ..Start::default() };
            for position in positions {
                match file.option(position) {
                    Some(option) => _ = start.options.insert(option),
                    None => start.lost.push(kept[line].get().error(format_args!(
                        "the problem has no option at position {position}, so it is left out"
                    ))),
                }
            }
            has_solution = true;
            take(start);
        }
    }
    Ok(None)
}

/// Finds the options that a printed line may stand for, even if their costs or cells have changed.
struct Index<'a> {
    /// A table's header, which is printed above each solution.
    heading: &'a str,
    by_words: HashMap<String, Vec<OptionId>>,
    by_items: HashMap<String, Vec<OptionId>>,
    by_label: HashMap<&'a str, Vec<OptionId>>,
}

impl<'a> Index<'a> {
    fn of(file: &'a CoverFile) -> Self {
        let (by_words, by_items, by_label) = Default::default();
        let mut index = Self { heading: file.texts.heading(), by_words, by_items, by_label };
        for option in file.options() {
            for text in file.text(option).lines() {
                index.by_words.entry(words(text)).or_default().push(option);
                index.by_items.entry(items(text)).or_default().push(option);
            }
            if let Some(label) = file.label(option) {
                index.by_label.entry(label).or_default().push(option);
            }
        }
        index
    }

    fn find(&self, text: &str) -> &[OptionId] {
        let first_cell = text.split([',', ';', '\t', ':']).next().unwrap_or(text);
        let label = match trailing_comment(text) {
            "" => first_cell.trim_ascii().trim_matches('"'),
            comment => comment,
        };
        let labelled =
            |label: &str| self.by_label.get(label.trim_ascii()).filter(|it| it.len() == 1);
        // If a labelled option has been removed, do not mistake another with the same items for it.
        let has_label = !trailing_comment(text).is_empty() && !self.by_label.is_empty();
        (self.by_words.get(&words(text)))
            .or_else(|| labelled(text))
            .or_else(|| labelled(label))
            .or_else(|| self.by_items.get(&items(text)).filter(|_| !has_label))
            .map_or(&[], Vec::as_slice)
    }

    fn add(&self, line: Line<'_>, start: &mut Start) {
        match self.find(line.text) {
            [] if Penalty::is_printed_as(line.text)
                || self.heading.lines().any(|it| words(it) == words(line.text)) => {}
            [] => start.lost.push(line.error(format_args!(
                "the problem has no option {}, so it is left out",
                quoted(line.text.trim_ascii())
            ))),
            // Equal options print alike, so each such line is the next of them.
            alike => _ = alike.iter().any(|&option| start.options.insert(option)),
        }
    }
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_ascii_whitespace()).join(" ")
}

/// The words without a comment or a cost.
fn items(text: &str) -> String {
    let words = text.split("//").next().unwrap_or(text).split_ascii_whitespace();
    Vec::from_iter(words.filter(|word| !word.starts_with(['|', '$']))).join(" ")
}
