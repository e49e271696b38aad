//! The puzzles of a JSON value, each with what the keys around it say.

use super::grid;
use super::node::{Member, Node};
use crate::format::sudoku::{
    Finisher, Map, NamedVariant, PuzzleDraft, Role, RuleKind, Spelling, StatedRule, Written,
};
use crate::format::sudoku::{cages, map, split, words};
use crate::format::text::InputError;
use crate::format::text::Message;
use serde_json::value::RawValue;

const NO_PUZZLE: &str = "the record has no puzzle";

/// What a value holds. Its rules are those that have found no puzzle within it.
#[derive(Default)]
struct Contents {
    drafts: Vec<PuzzleDraft>,
    rules: Vec<StatedRule>,
}

impl Contents {
    fn add(&mut self, mut other: Self) {
        self.drafts.append(&mut other.drafts);
        self.rules.append(&mut other.rules);
    }

    /// Of two grids, takes a finished one as the solution of the other.
    fn set_solution_aside(&mut self) {
        let is_finished = |draft: &PuzzleDraft| draft.grid.as_ref().is_ok_and(Written::is_finished);
        if let [one, other] = &self.drafts[..]
            && is_finished(one) != is_finished(other)
            && let PuzzleDraft { line, grid: Ok(grid), .. } =
                self.drafts.remove(is_finished(other).into())
        {
            self.rules.push(RuleKind::Solution(grid).at(line));
        }
    }

    /// The puzzle that the rules alone make: cages that fill a grid, or a solution.
    fn implied(&self) -> Option<PuzzleDraft> {
        let solution = |rule: &StatedRule| match &rule.kind {
            RuleKind::Solution(grid) => Some(PuzzleDraft::new(rule.line, grid.clone())),
            _ => None,
        };
        cages::bare_killer(&self.rules).or_else(|| self.rules.iter().find_map(solution))
    }

    /// Gives the rules to the puzzles, if there are any. Among several, nothing tells whose a
    /// solution is.
    fn settled(mut self) -> Self {
        if self.drafts.len() > 1 {
            self.rules.retain(|rule| !matches!(rule.kind, RuleKind::Solution(_)));
        }
        if let Some(fault) = self.rules.iter().find(|rule| rule.fault().is_some()) {
            self.rules = vec![fault.clone()];
        }
        if !self.drafts.is_empty() {
            let rules = std::mem::take(&mut self.rules);
            self.drafts.iter_mut().for_each(|draft| draft.rules.extend(rules.iter().cloned()));
        }
        self
    }
}

struct Walk<'a> {
    text: &'a str,
    first_line: u64,
    line_ends: Vec<usize>,
    finisher: &'a Finisher,
}

/// The puzzles of the values in `text`, which starts on `first_line`.
pub fn drafts(
    text: &str,
    first_line: u64,
    finisher: &Finisher,
) -> Result<Vec<PuzzleDraft>, InputError> {
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let walk = Walk { text, first_line, line_ends, finisher };
    let mut drafts = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let value: &RawValue = value.map_err(|error| {
            let message = error.to_string();
            let line = first_line + error.line().max(1) as u64 - 1;
            let cause = message.split(" at line ").next().unwrap_or_default();
            finisher.fault(line, format!("not valid JSON: {cause}"))
        })?;
        drafts.append(&mut walk.as_puzzle(value, walk.value(value)).drafts);
    }
    Ok(drafts)
}

impl Walk<'_> {
    fn line(&self, value: &RawValue) -> u64 {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.first_line + self.line_ends.partition_point(|&end| end < offset) as u64
    }

    fn damaged(&self, value: &RawValue, cause: Message) -> PuzzleDraft {
        PuzzleDraft::damaged(self.finisher.fault(self.line(value), cause))
    }

    fn grid(&self, value: &RawValue) -> Option<Written> {
        grid::read(value, &self.finisher.settings)?.ok()
    }

    fn rules(&self, value: &RawValue, kinds: Vec<RuleKind>) -> Contents {
        let rules = kinds.into_iter().map(|kind| kind.at(self.line(value))).collect();
        Contents { rules, ..Contents::default() }
    }

    /// What was found in a value that must take a puzzle's place.
    fn as_puzzle(&self, value: &RawValue, mut found: Contents) -> Contents {
        if found.drafts.is_empty() {
            let fault = found
                .rules
                .iter()
                .find_map(StatedRule::fault)
                .cloned()
                .unwrap_or_else(|| NO_PUZZLE.into());
            found.drafts.push(found.implied().unwrap_or_else(|| self.damaged(value, fault)));
        }
        found.settled()
    }

    fn value(&self, value: &RawValue) -> Contents {
        let draft = match grid::read(value, &self.finisher.settings) {
            Some(Ok(map)) if map.is_map() => {
                return self.rules(value, vec![RuleKind::Regions(Map::of(map))]);
            }
            Some(Ok(grid)) => PuzzleDraft::new(self.line(value), grid),
            Some(Err(cause)) => self.damaged(value, cause),
            None => match Node::of(value) {
                Node::Scalar(text) => return self.rules(value, words::of_text(text.as_bytes())),
                Node::Array(members) => return self.array(&members),
                Node::Object(members) => return self.object(&members),
            },
        };
        Contents { drafts: vec![draft], ..Contents::default() }
    }

    fn array(&self, members: &[&RawValue]) -> Contents {
        let all = Vec::from_iter(members.iter().map(|member| self.value(member)));
        let puzzles = all.iter().filter(|found| !found.drafts.is_empty()).count();
        let mut found = Contents::default();
        for (member, mut own) in members.iter().zip(all) {
            // Beside puzzles, only a map, an id or a remark is no puzzle itself.
            let is_map = matches!(own.rules[..], [StatedRule { kind: RuleKind::Regions(_), .. }]);
            let is_note = !member.get().starts_with(['[', '{', 'n']) && member.get().len() < 40;
            if own.drafts.is_empty()
                && (own.implied().is_some() || puzzles > 0 && !is_map && !is_note)
            {
                // Beside a single puzzle, it may also be that one's rules.
                let has_rules =
                    own.rules.iter().any(|it| !matches!(it.kind, RuleKind::Solution(_)));
                let is_doubtful = puzzles == 1 && (has_rules || member.get().starts_with('['));
                own = self.as_puzzle(member, own);
                let unknown = || RuleKind::unknown(member.get().as_bytes()).at(self.line(member));
                own.rules.extend(is_doubtful.then(unknown));
            }
            found.add(own);
        }
        if !members.iter().any(|member| member.get().starts_with('{')) {
            found.set_solution_aside();
        }
        found.settled()
    }

    fn object(&self, members: &[Member]) -> Contents {
        let search = |(key, value): &Member| {
            let role = Role::of(key.as_bytes());
            let is_read_by_key = matches!(role, Role::Solution | Role::Variant | Role::Rule(_));
            let mut found = if is_read_by_key { Contents::default() } else { self.value(value) };
            if !matches!(role, Role::Puzzle | Role::Unknown) {
                found.drafts.retain(|draft| !draft.grid.as_ref().is_ok_and(is_data));
            }
            (role, found)
        };
        let all = Vec::from_iter(members.iter().map(search));
        let is_named = all.iter().any(|(role, it)| *role == Role::Puzzle && !it.drafts.is_empty());
        let mut found = Contents::default();
        let mut promised = None;
        for ((key, value), (role, own)) in members.iter().zip(all) {
            promised = promised.or((role == Role::Puzzle && key != "givens").then_some(value));
            let is_group =
                matches!(role, Role::Group | Role::Puzzle) && value.get().starts_with('{');
            found.add(match own.drafts[..] {
                [] if !is_group => self.rules(value, self.member(role, key, value, members)),
                // Beside the puzzle, a grid under another key is its solution, or may be a rule.
                [_] if is_named && role != Role::Puzzle => {
                    let unknown = || RuleKind::unknown(key.as_bytes());
                    self.rules(value, vec![self.solution(value).unwrap_or_else(unknown)])
                }
                _ => own,
            });
        }
        if members.iter().all(|(_, value)| !value.get().contains('{')) {
            found.set_solution_aside();
        }
        if let Some(value) = promised.filter(|_| found.drafts.is_empty()) {
            let killer = cages::bare_killer(&found.rules);
            found.drafts.push(killer.unwrap_or_else(|| self.damaged(value, NO_PUZZLE.into())));
        }
        found.settled()
    }

    fn solution(&self, value: &RawValue) -> Option<RuleKind> {
        self.grid(value).filter(Written::is_finished).map(RuleKind::Solution)
    }

    /// What a key says with a value that holds no puzzle. `record` has the keys beside it.
    fn member(&self, role: Role, key: &str, value: &RawValue, record: &[Member]) -> Vec<RuleKind> {
        let is_rule = matches!(role, Role::Rule(NamedVariant::Jigsaw | NamedVariant::Killer));
        let map = is_rule.then(|| self.grid(value)).flatten().map(Map::of);
        let is_sums =
            |(key, _): &&Member| words::is_in("sums cagesums", &words::of(key.as_bytes()).concat());
        let sums = is_rule.then(|| record.iter().find(is_sums)).flatten();
        let read = match (role, Node::of(value), map) {
            (_, Node::Array(it), _) if it.is_empty() => Some(Vec::new()),
            (_, Node::Object(it), _) if it.is_empty() => Some(Vec::new()),
            (Role::Solution, ..) => Some(Vec::from_iter(self.solution(value))),
            (Role::Rule(NamedVariant::Jigsaw), _, Some(map)) => Some(vec![RuleKind::Regions(map)]),
            // The sums are read with their map, and the puzzle must get cages from there.
            (Role::Rule(NamedVariant::Killer), ..) if sums.is_some_and(|(own, _)| own == key) => {
                Some(vec![RuleKind::Named(NamedVariant::Killer, "`sums`".to_owned())])
            }
            (Role::Rule(NamedVariant::Killer), _, Some(map)) => {
                sums.and_then(|it| mapped(&map, it.1))
            }
            (Role::Rule(NamedVariant::Killer), Node::Array(all), _) => {
                all.into_iter().map(cage).collect()
            }
            (_, Node::Scalar(text), _) => Some(role.rules(key.as_bytes(), text.as_bytes())),
            // Rules are names, or records with a name and perhaps a map.
            (Role::Variant, Node::Array(all), _) => {
                Some(all.iter().flat_map(|it| self.member(role, key, it, &[])).collect())
            }
            (Role::Variant, Node::Object(all), _) => {
                let role = |key: &str, value: &RawValue| match Role::of(key.as_bytes()) {
                    Role::Variant | Role::Title => Role::Variant,
                    rule @ Role::Rule(_) => rule,
                    _ if key == "data" && self.grid(value).is_some() => {
                        Role::Rule(NamedVariant::Jigsaw)
                    }
                    _ => Role::Unknown,
                };
                let kinds = |(key, it): &Member| self.member(role(key, it), key, it, &all);
                Some(all.iter().flat_map(kinds).collect())
            }
            (Role::Title, ..) => Some(words::of_title(value.get().as_bytes())),
            (Role::Harmless | Role::Rule(NamedVariant::Boxes), ..) => {
                Some(role.rules(key.as_bytes(), value.get().as_bytes()))
            }
            _ => None,
        };
        read.unwrap_or_else(|| vec![RuleKind::unknown(key.as_bytes())])
    }
}

/// Whether it is a hash, an id of 16 figures, or has a 1 for each given and a 0 elsewhere.
fn is_data(grid: &Written) -> bool {
    let count = |figure| grid.cells.iter().filter(|&&cell| cell == figure).count();
    grid.is_finished()
        || grid.size == 4 && grid.spelling == Spelling::Run && count(b'.') == 0
        || count(b'1') > grid.size && count(b'0') + count(b'1') == grid.cells.len()
}

/// The cages of a map, whose sums are `[15, 7]` or `{"a": 15, "b": 7}`.
fn mapped(map: &Map, sums: &RawValue) -> Option<Vec<RuleKind>> {
    let text = sums.get().as_bytes();
    Some(map.cages(match text[0] {
        b'{' => Ok(map::labelled_sums(text)?),
        _ => map.label(&split::words(text).map(cages::number).collect::<Option<Vec<_>>>()?),
    }))
}

/// `{"sum": 15, "cells": ["r1c1", "r1c2"]}`. Numbers for cells could count from 0 or from 1, and
/// rows or columns first.
fn cage(value: &RawValue) -> Option<RuleKind> {
    let Node::Object(members) = Node::of(value) else { return cages::cage(value.get().as_bytes()) };
    let mut sum = None;
    let mut cells = None;
    for (key, value) in members {
        match &*key.to_ascii_lowercase() {
            "sum" | "total" | "value" => sum = Some(value.get()),
            "cells" => cells = Some(value.get()),
            "id" => {}
            _ => return None,
        }
    }
    cages::cage(format!("{} {}", sum?, cells?).as_bytes())
}
