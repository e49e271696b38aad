//! What an array or an object holds: a row, a grid, or puzzles with their solutions.

use super::grid::{Cells, Meant, Row, Written, could_be_cell};
use crate::format::sudoku::hints::Hints;
use crate::format::sudoku::variants;

pub enum Find {
    /// With the grids beside it that should be its solution.
    Puzzle(Written, Vec<Written>),
    /// A line, and why what is there takes a puzzle's place without being one.
    Fault(u64, String),
}

impl Find {
    pub fn puzzle(&self) -> Option<&Written> {
        if let Self::Puzzle(puzzle, _) = self { Some(puzzle) } else { None }
    }
}

/// What a key says about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Unknown,
    Puzzle,
    Solution,
    /// Something that a plain Sudoku does not have, and why it is refused.
    Variant(&'static str),
}

impl Role {
    pub fn of(key: &str) -> Self {
        let key = key.to_ascii_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| key.contains(part));
        match () {
            () if has(&["unsolved"]) || key == "puzzle" || key == "quiz" => Self::Puzzle,
            () if has(&["solution", "solved", "answer"]) => Self::Solution,
            () if has(&["cage", "thermo", "arrow", "constraint"]) => Self::Variant(variants::CAGES),
            () if has(&["region", "jigsaw"]) => Self::Variant(variants::REGIONS),
            () if has(&["pencil", "candidate"]) => Self::Variant(variants::PENCILMARKS),
            () => Self::Unknown,
        }
    }
}

pub enum Value {
    /// A number, `true`, `false` or `null`, which is empty.
    Scalar(String),
    Text(String),
    Row(Row),
    Grid(Meant),
    /// A container that is none of these, and whether it has any member.
    Other(bool),
}

pub struct Member {
    pub line: u64,
    pub role: Role,
    pub value: Value,
}

pub struct Container {
    pub line: u64,
    pub is_object: bool,
    /// Its own role in the container above, and that of its next member.
    pub role: Role,
    pub next_role: Role,
    pub members: Vec<Member>,
    /// Puzzles have been reported from within it.
    pub is_collection: bool,
}

pub fn find(line: u64, grid: Meant, solutions: Vec<Written>) -> Find {
    grid.map_or_else(|cause| Find::Fault(line, cause), |grid| Find::Puzzle(grid, solutions))
}

impl Member {
    pub fn into_grid(self, hints: &Hints) -> Option<(u64, Role, Meant)> {
        let grid = match self.value {
            Value::Grid(grid) => grid,
            Value::Row(row) => row.into_grid(self.line, hints)?,
            Value::Text(text) => Row::of_string(&text, hints).into_grid(self.line, hints)?,
            // A shorter number is an id or a time.
            Value::Scalar(text) if text.len() > 32 => {
                Row::of_string(&text, hints).into_grid(self.line, hints)?
            }
            _ => return None,
        };
        Some((self.line, self.role, grid))
    }
}

impl Container {
    /// The row or the grid that an array is.
    pub fn shape(&self, hints: &Hints) -> Option<Value> {
        if self.is_object || self.is_collection || self.members.len() < 3 {
            return None;
        }
        let scalar = |member: &'_ Member| match &member.value {
            Value::Scalar(text) | Value::Text(text) => Some(could_be_cell(text.as_bytes())),
            _ => None,
        };
        let cell_like: Option<Vec<_>> = self.members.iter().map(scalar).collect();
        if cell_like.is_some_and(|all| 2 * all.iter().filter(|&&it| it).count() > all.len()) {
            let mut cells = Cells::default();
            for member in &self.members {
                if let Value::Scalar(text) | Value::Text(text) = &member.value {
                    cells.push(text.as_bytes());
                }
            }
            return Some(Value::Row(Row { cells, is_separated: true }));
        }
        let strings = self.members.iter().filter_map(|member| match &member.value {
            Value::Text(text) => Some(Row::of_string(text, hints)),
            _ => None,
        });
        let strings: Vec<_> = strings.collect();
        let mut strings = strings.iter();
        let rows = self.members.iter().map(|member| match &member.value {
            Value::Row(row) => Some(row),
            Value::Text(_) => strings.next(),
            _ => None,
        });
        let rows: Vec<_> = rows.flatten().collect();
        let grid = Written::of_rows(&rows, self.line, hints)?;
        let whole = rows.len() == self.members.len();
        Some(Value::Grid(if whole {
            grid
        } else {
            Err("the grid has a row that is no list of cells".into())
        }))
    }

    /// The puzzles among the members, which are then forgotten.
    pub fn drain(&mut self, hints: &Hints) -> Vec<Find> {
        let members = std::mem::take(&mut self.members);
        let variant = members.iter().find_map(|member| match (member.role, &member.value) {
            (_, Value::Scalar(_) | Value::Other(false)) => None,
            (_, Value::Text(text)) if text.len() < 16 => None,
            (Role::Variant(cause), _) => Some((member.line, cause)),
            _ => None,
        });
        let promised = members.iter().find(|it| it.role == Role::Puzzle).map(|it| it.line);
        let mut grids: Vec<_> = members.into_iter().filter_map(|it| it.into_grid(hints)).collect();
        if self.is_object {
            // Beside another grid, 16 figures are an id, and 0s and 1s mark the givens.
            let is_main = |(_, role, grid): &(u64, Role, Meant)| {
                let is_minor = |it: &Written| it.size == 4 && !it.is_separated || it.is_mask();
                *role == Role::Puzzle || !grid.as_ref().is_ok_and(is_minor)
            };
            let has_main = grids.iter().any(|it| it.1 != Role::Solution && is_main(it));
            grids.retain(|it| !has_main || it.1 == Role::Solution || is_main(it));
        }
        if let Some((line, cause)) = variant.filter(|_| !grids.is_empty() || self.is_collection) {
            return vec![Find::Fault(line, cause.to_owned())];
        }
        let is_pair = grids.len() == 2 && !self.is_collection;
        let is_aside = |(_, role, grid): &(u64, Role, Meant)| {
            *role == Role::Solution
                || *role != Role::Puzzle
                    && (self.is_object || is_pair)
                    && grid.as_ref().is_ok_and(Written::is_finished)
        };
        let has_puzzle = !grids.iter().all(is_aside);
        let (aside, puzzles): (Vec<_>, Vec<_>) =
            grids.into_iter().partition(|it| it.1 == Role::Solution || has_puzzle && is_aside(it));
        if puzzles.is_empty() && !self.is_collection {
            return match promised {
                Some(line) => vec![Find::Fault(line, "the record has no puzzle".into())],
                None => {
                    aside.into_iter().map(|(line, _, grid)| find(line, grid, Vec::new())).collect()
                }
            };
        }
        // Among several puzzles, nothing tells whose a solution is.
        let size = match &puzzles[..] {
            [(.., Ok(only))] => only.size,
            _ => 0,
        };
        let mut solutions: Vec<_> = aside
            .into_iter()
            .filter_map(|(.., grid)| grid.ok())
            .filter(|it| it.size == size && it.is_finished())
            .collect();
        puzzles
            .into_iter()
            .map(|(line, _, grid)| find(line, grid, std::mem::take(&mut solutions)))
            .collect()
    }
}
