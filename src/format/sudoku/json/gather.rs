//! Following the events of JSON, and reporting the puzzles as their containers close.

use super::container::{Container, Find, Member, Role, Value, find};
use crate::format::sudoku::hints::Hints;
use json_event_parser::JsonEvent;
use std::collections::VecDeque;

/// A container with more members than this is no grid and no record, but a collection.
const MOST_MEMBERS: usize = 1000;
/// A longer string is no grid, however it is drawn.
const LONGEST_STRING: usize = 16 << 10;

pub struct Gatherer {
    open: Vec<Container>,
    hints: Hints,
    pub found: VecDeque<Find>,
    pub has_met_a_key: bool,
}

impl Gatherer {
    pub fn new(hints: Hints) -> Self {
        Self { open: Vec::new(), hints, found: VecDeque::new(), has_met_a_key: false }
    }

    /// Says whether the event belongs in JSON, and not in a text with a row on each line.
    pub fn take(&mut self, event: JsonEvent<'_>, line: u64) -> bool {
        let role = self.open.last().map_or(Role::Unknown, |container| container.next_role);
        let value = match event {
            JsonEvent::ObjectKey(key) => {
                self.has_met_a_key = true;
                self.open.last_mut().into_iter().for_each(|it| it.next_role = Role::of(&key));
                return true;
            }
            JsonEvent::StartArray | JsonEvent::StartObject => {
                let (is_object, members) = (event == JsonEvent::StartObject, Vec::new());
                let next_role = Role::Unknown;
                self.open.push(Container {
                    line,
                    is_object,
                    role,
                    next_role,
                    members,
                    is_collection: false,
                });
                return true;
            }
            JsonEvent::EndArray | JsonEvent::EndObject => return self.close(line),
            JsonEvent::String(text) if text.len() > LONGEST_STRING => Value::Other(true),
            JsonEvent::String(text) => Value::Text(text.trim().to_owned()),
            JsonEvent::Number(text) => Value::Scalar(text.chars().take(MOST_MEMBERS).collect()),
            JsonEvent::Boolean(truth) => Value::Scalar(truth.to_string()),
            JsonEvent::Null => Value::Scalar(String::new()),
        };
        self.add(Member { line, role, value });
        true
    }

    /// Forgets the open value and all but the first `kept` finds, and reports a fault instead.
    pub fn abandon(&mut self, kept: usize, fault: Option<(u64, String)>) {
        self.open.clear();
        self.found.truncate(kept);
        self.found.extend(fault.map(|(line, cause)| Find::Fault(line, cause)));
    }

    fn add(&mut self, member: Member) {
        let Some(container) = self.open.last_mut() else { return };
        container.members.push(member);
        if container.members.len() > MOST_MEMBERS {
            self.report(self.open.len() - 1);
        }
    }

    fn close(&mut self, last_line: u64) -> bool {
        let Some(container) = self.open.last() else { return true };
        let (line, role, is_outermost) = (container.line, container.role, self.open.len() == 1);
        let value = match container.shape(&self.hints) {
            Some(Value::Row(row)) if is_outermost && row.cells.len() <= 25 && line == last_line => {
                return false;
            }
            Some(value) => value,
            None => {
                let has_members = !container.members.is_empty();
                self.report(self.open.len() - 1);
                Value::Other(has_members)
            }
        };
        self.open.pop();
        let member = Member { line, role, value };
        if is_outermost {
            let grid = member.into_grid(&self.hints).map(|(line, _, grid)| (line, grid));
            self.found.extend(grid.map(|(line, grid)| find(line, grid, Vec::new())));
        } else {
            self.add(member);
        }
        true
    }

    /// Reports the puzzles among the members of an open container, after any that came before it.
    fn report(&mut self, depth: usize) {
        let finds = self.open[depth].drain(&self.hints);
        let is_aside = |it: &Container| matches!(it.role, Role::Solution | Role::Variant(_));
        if finds.is_empty() || self.open[..=depth].iter().any(is_aside) {
            return;
        }
        for container in &mut self.open[..depth] {
            container.is_collection = true;
            self.found.extend(container.drain(&self.hints));
        }
        self.open[depth].is_collection = true;
        self.found.extend(finds);
    }
}
