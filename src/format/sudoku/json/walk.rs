//! The puzzles of a JSON value, each with what the keys around it say.

use super::grid;
use super::node::{Member, Node};
use crate::format::sudoku::draft::{Draft, Finisher, Kind, Rule, Variant};
use crate::format::sudoku::keys::Role;
use crate::format::sudoku::map::Map;
use crate::format::sudoku::written::{Spelling, Written};
use crate::format::sudoku::{cages, marks, split, token, words};
use crate::format::text::InputError;
use crate::sudoku::Cell;
use serde_json::value::RawValue;

/// The most containers within each other.
const DEPTH_LIMIT: usize = 128;

/// What a value holds. Its rules are those that have found no puzzle within it.
#[derive(Default)]
struct Found {
    drafts: Vec<Draft>,
    rules: Vec<Rule>,
}

impl Found {
    fn add(&mut self, mut other: Self) {
        self.drafts.append(&mut other.drafts);
        self.rules.append(&mut other.rules);
    }

    /// Gives the rules to the puzzles, if there are any. Among several, nothing tells whose a
    /// solution is.
    fn settled(mut self) -> Self {
        if self.drafts.len() > 1 {
            self.rules.retain(|rule| !matches!(rule.kind, Kind::Solution(_)));
        }
        if let Some(fault) = self.rules.iter().find(|it| matches!(it.kind, Kind::Unreadable(_))) {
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
pub fn drafts(text: &str, first_line: u64, finisher: &Finisher) -> Result<Vec<Draft>, InputError> {
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let (walk, mut drafts) = (Walk { text, first_line, line_ends, finisher }, Vec::new());
    for value in serde_json::Deserializer::from_str(text.trim_ascii_end()).into_iter() {
        let value: &RawValue = value.map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            finisher.fault(
                first_line + error.line().max(1) as u64 - 1,
                format!("not valid JSON: {cause}"),
            )
        })?;
        let mut found = walk.value(value, 0);
        if found.drafts.is_empty() {
            found.drafts.push(walk.without_puzzle(value, &mut found.rules));
        }
        drafts.append(&mut found.settled().drafts);
    }
    Ok(drafts)
}

impl Walk<'_> {
    fn line(&self, value: &RawValue) -> u64 {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.first_line + self.line_ends.partition_point(|&end| end < offset) as u64
    }

    fn damaged(&self, value: &RawValue, cause: &str) -> Draft {
        Draft::damaged(self.finisher.fault(self.line(value), cause))
    }

    fn grid(&self, node: &Node) -> Option<Result<Written, String>> {
        grid::read(node, &self.finisher.hints)
    }

    fn rules(&self, value: &RawValue, kinds: Vec<Kind>) -> Found {
        let rules = kinds.into_iter().map(|kind| kind.at(self.line(value))).collect();
        Found { rules, ..Found::default() }
    }

    /// What takes the place of a record that has no puzzle: its solution, if that is its only grid.
    fn without_puzzle(&self, value: &RawValue, rules: &mut Vec<Rule>) -> Draft {
        match rules
            .iter()
            .position(|rule| matches!(rule.kind, Kind::Solution(_)))
            .map(|at| rules.remove(at))
        {
            Some(Rule { line, kind: Kind::Solution(grid) }) => {
                Draft { rules: std::mem::take(rules), ..Draft::new(line, grid) }
            }
            _ => self.damaged(value, "the record has no puzzle"),
        }
    }

    fn value(&self, value: &RawValue, depth: usize) -> Found {
        let (node, line) = (Node::of(value), self.line(value));
        let marked =
            if let Node::Scalar(text) = &node { marks::whole(text.as_bytes()) } else { None };
        if let Some(cells) = marked {
            return Found { drafts: vec![marks::puzzle(line, &cells)], ..Found::default() };
        }
        let draft = match (self.grid(&node), &node) {
            _ if depth > DEPTH_LIMIT => {
                self.damaged(value, &format!("over the limit of {DEPTH_LIMIT} levels of brackets"))
            }
            (Some(Ok(map)), _) if map.is_map() => {
                return self.rules(value, vec![Kind::Regions(Map::of(map))]);
            }

            (Some(Ok(grid)), _) => Draft::new(line, grid),
            (Some(Err(cause)), _) => self.damaged(value, &cause),
            (None, Node::Scalar(text)) => {
                return self.rules(value, words::of_text(text.as_bytes()));
            }
            (None, Node::Array(members)) => return self.array(members, depth + 1),
            (None, Node::Object(members)) => return self.object(members, depth + 1),
        };
        Found { drafts: vec![draft], ..Found::default() }
    }

    fn array(&self, members: &[&RawValue], depth: usize) -> Found {
        let all = Vec::from_iter(members.iter().map(|member| self.value(member, depth)));
        let puzzles = all.iter().filter(|found| !found.drafts.is_empty()).count();
        let mut found = Found::default();
        for (member, mut own) in members.iter().zip(all) {
            // Beside puzzles, only a map, an id or a remark is no puzzle itself.
            let is_map = matches!(own.rules[..], [Rule { kind: Kind::Regions(_), .. }]);
            let is_note = !member.get().starts_with(['[', '{', 'n']) && member.get().len() < 40;
            let is_solved = own.rules.iter().any(|rule| matches!(rule.kind, Kind::Solution(_)));
            if own.drafts.is_empty() && (is_solved || puzzles > 0 && !is_map && !is_note) {
                own.drafts.push(self.without_puzzle(member, &mut own.rules));
                if puzzles == 1 && member.get().starts_with('[') {
                    own.rules.push(Kind::unknown(member.get().as_bytes()).at(self.line(member)));
                }
            }
            found.add(own);
        }
        if found.drafts.len() == 2 && !members.iter().any(|it| it.get().starts_with('{')) {
            set_solutions_aside(&mut found);
        }
        found.settled()
    }

    fn object(&self, members: &[Member], depth: usize) -> Found {
        let roles = Vec::from_iter(members.iter().map(|(key, _)| Role::of(key.as_bytes())));
        let (mut found, mut others) = (Found::default(), Found::default());
        let mut promised = None;
        for ((key, value), &role) in members.iter().zip(&roles) {
            let (key, node) = (key.as_bytes(), Node::of(value));
            let is_empty = matches!(&node, Node::Array(it) if it.is_empty())
                || matches!(&node, Node::Object(it) if it.is_empty());
            let mut own = match role {
                _ if is_empty => continue,
                Role::Solution => {
                    let grid = self.grid(&node).and_then(Result::ok).filter(Written::is_finished);
                    self.rules(value, Vec::from_iter(grid.map(Kind::Solution)))
                }
                Role::Rule(variant) => self.rules(value, self.rule(variant, key, &node, members)),
                Role::Variant => self.rules(value, self.variants(&node, depth)),
                _ => self.value(value, depth),
            };
            let is_data = matches!(role, Role::Harmless | Role::Title);
            if is_data || role == Role::Puzzle && !found.drafts.is_empty() {
                let is_spare =
                    |grid: &Written| is_id_or_mask(grid) || is_data && grid.is_finished();
                own.drafts.retain(|draft| !draft.grid.as_ref().is_ok_and(is_spare));
            }
            if own.drafts.is_empty() && (is_data || matches!(role, Role::Puzzle | Role::Unknown)) {
                let is_map = matches!(own.rules[..], [Rule { kind: Kind::Regions(_), .. }]);
                promised = promised.or((role == Role::Puzzle && key != b"givens").then_some(value));
                own = match (&node, role) {
                    (_, Role::Unknown)
                        if is_map
                            && words::is_in(
                                "map boxes areas groups blocks",
                                &words::of(key).concat(),
                            ) =>
                    {
                        own
                    }
                    (Node::Scalar(text), _) => self.rules(value, role.rules(key, text.as_bytes())),
                    (Node::Object(_), Role::Unknown)
                        if words::is_in("meta metadata info stats", &words::of(key).concat()) =>
                    {
                        own
                    }
                    (_, Role::Harmless) => Found::default(),
                    (_, Role::Title) => self.rules(value, words::of_title(value.get().as_bytes())),
                    _ => self.rules(value, vec![Kind::unknown(key)]),
                };
            }
            let is_bare_grid =
                role != Role::Puzzle && own.drafts.len() == 1 && self.grid(&node).is_some();
            if is_bare_grid && roles.contains(&Role::Puzzle) {
                others.rules.push(Kind::unknown(key).at(self.line(value)));
                others.drafts.append(&mut own.drafts);
            }
            found.add(own);
        }
        // Beside the puzzle, a grid under another key is its solution, an id, or else may be a rule.
        let has_puzzle = !found.drafts.is_empty();
        for (draft, unknown) in others.drafts.into_iter().zip(others.rules) {
            match &draft.grid {
                _ if !has_puzzle => found.drafts.push(draft),
                Ok(grid) if grid.is_finished() => {
                    found.rules.push(Kind::Solution(grid.clone()).at(draft.line))
                }
                _ => found.rules.push(unknown),
            }
        }
        if found.drafts.len() == 2 && members.iter().all(|(_, it)| !it.get().contains('{')) {
            set_solutions_aside(&mut found);
        }
        if let Some(value) = promised.filter(|_| found.drafts.is_empty()) {
            found.drafts.push(self.damaged(value, "the record has no puzzle"));
        }
        found.settled()
    }

    /// The value of a key that names a variant.
    fn rule(&self, variant: Variant, key: &[u8], node: &Node, members: &[Member]) -> Vec<Kind> {
        let grid = self.grid(node).and_then(Result::ok);
        let map = grid.filter(|it| variant == Variant::Jigsaw || it.is_map()).map(Map::of);
        let sums =
            members.iter().find(|(key, _)| words::of(key.as_bytes()).iter().any(|it| it == "sums"));
        let read = match (variant, node) {
            (Variant::Jigsaw, _) if map.is_some() => map.map(|map| vec![Kind::Regions(map)]),
            // The sums are read with their map, and the puzzle must get cages from there.
            (Variant::Killer, _) if sums.is_some_and(|(own, _)| own.as_bytes() == key) => {
                Some(vec![Kind::Named(variant, "`sums`".to_owned())])
            }
            (Variant::Killer, _) if map.is_some() => {
                map.zip(sums).and_then(|(map, (_, sums))| mapped_cages(&map, sums))
            }
            (Variant::Killer, Node::Array(cages)) => cages.iter().map(|it| cage(it)).collect(),
            (_, Node::Scalar(text)) => Some(Role::Rule(variant).rules(key, text.as_bytes())),
            _ => None,
        };
        read.unwrap_or_else(|| vec![Kind::unknown(key)])
    }

    /// The value of a key such as `rules`: names, or records with a name and perhaps a map.
    fn variants(&self, node: &Node, depth: usize) -> Vec<Kind> {
        let member = |(key, value): &Member, all: &[Member]| match (
            Role::of(key.as_bytes()),
            Node::of(value),
        ) {
            (Role::Variant | Role::Title, node) => self.variants(&node, depth + 1),
            (Role::Rule(variant), node) => self.rule(variant, key.as_bytes(), &node, all),
            (_, node) => match self.grid(&node) {
                Some(Ok(map)) if map.is_map() && key == "data" => vec![Kind::Regions(Map::of(map))],
                _ => vec![Kind::unknown(key.as_bytes())],
            },
        };
        match node {
            _ if depth > DEPTH_LIMIT => vec![Kind::unknown(b"[")],
            Node::Scalar(text) => Role::Variant.rules(b"", text.as_bytes()),
            Node::Array(all) => {
                all.iter().flat_map(|it| self.variants(&Node::of(it), depth + 1)).collect()
            }
            Node::Object(all) => all.iter().flat_map(|it| member(it, all)).collect(),
        }
    }
}

/// Of two grids, takes a finished one as the solution of the other.
fn set_solutions_aside(found: &mut Found) {
    let is_finished = |draft: &Draft| {
        draft.grid.as_ref().is_ok_and(|it| it.spelling != Spelling::Digits && it.is_finished())
    };
    if let [at] = Vec::from_iter((0..2).filter(|&at| is_finished(&found.drafts[at])))[..]
        && let Draft { line, grid: Ok(grid), .. } = found.drafts.remove(at)
    {
        found.rules.push(Kind::Solution(grid).at(line));
    }
}

/// Whether it is 16 figures, or has a 1 for each given and a 0 elsewhere.
fn is_id_or_mask(grid: &Written) -> bool {
    let count = |figure| grid.cells.iter().filter(|&&cell| cell == figure).count();
    grid.size == 4 && grid.spelling == Spelling::Run && count(b'.') == 0
        || count(b'1') > grid.size && count(b'0') + count(b'1') == grid.cells.len()
}

/// `[15, 7]` or `{"a": 15, "b": 7}`, for the cages of a map.
fn mapped_cages(map: &Map, sums: &RawValue) -> Option<Vec<Kind>> {
    let number = |value: &RawValue| cages::number(value.get().as_bytes());
    let Node::Object(members) = Node::of(sums) else {
        let all = split::words(sums.get().as_bytes()).filter(|it| !it.trim_ascii().is_empty());
        let all: Option<Vec<_>> = all.map(|word| cages::number(word.trim_ascii())).collect();
        return Some(map.cages(&all?).unwrap_or_else(|cause| vec![Kind::Unreadable(cause)]));
    };
    let names = Some(map.names()).filter(|names| names.len() == members.len())?;
    let sum = |name| members.iter().find(|(key, _)| token::of(key.as_bytes()) == name);
    names.into_iter().map(|name| Some(map.cage(name, number(sum(name)?.1)?))).collect()
}

/// `{"sum": 15, "cells": ["r1c1", "r1c2"]}`. Numbers for cells could count from 0 or from 1.
fn cage(value: &RawValue) -> Option<Kind> {
    let Node::Object(members) = Node::of(value) else { return None };
    let (mut sum, mut all) = (None, Vec::<Cell>::new());
    for (key, value) in members {
        let mut words = split::words(value.get().as_bytes())
            .map(<[u8]>::trim_ascii)
            .filter(|it| !it.is_empty());
        match &*key.to_ascii_lowercase() {
            "sum" | "total" | "value" => sum = cages::number(words.next()?),
            "cells" => {
                words.try_for_each(|word| cages::cells(word).map(|cells| all.extend(cells)))?
            }
            "id" => {}
            _ => return None,
        }
    }
    Some(Kind::Cage(sum?, all))
}
