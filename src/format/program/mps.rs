//! MPS, fixed or free, in which no name holds a space.

use super::limits::Limits;
use super::model::{Constraint, Model, Term};
use super::number::Number;
use super::tokens::{Section, section};
use crate::format::text::{InputError, Whole};
use hashbrown::{HashMap, HashSet};

const SECTIONS: [&str; 7] = ["OBJSENSE", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA"];

pub fn parse(whole: &Whole) -> Result<Model<'_>, InputError> {
    let (rows, sides, sets, seen, are_integers) = Default::default();
    let mut parser = MpsParser { model: Model::new(whole), rows, sides, sets, seen, are_integers };
    let mut current = "";
    for indented in whole.text.lines() {
        let line = indented.trim_ascii();
        // PuLP states the sense in a comment alone.
        if let Some(sense) = line.strip_prefix("*SENSE:") {
            parser.sense(sense)?;
        }
        let words = parser.fields(current, indented);
        match (current, &words[..]) {
            (_, []) => {}
            ("ENDATA", _) => return Err(parser.model.expected("nothing after `ENDATA`", line)),
            ("" | "OBJSENSE", ["NAME", ..]) => {}
            (_, &[heading]) if SECTIONS.contains(&heading) => current = heading,
            ("OBJSENSE", &[sense]) | (_, &["OBJSENSE", sense]) => parser.sense(sense)?,
            ("ROWS", &[kind, name]) => parser.row(kind, name)?,
            ("COLUMNS", &[_, "'MARKER'", mark @ ("'INTORG'" | "'INTEND'")]) => {
                parser.are_integers = mark == "'INTORG'";
            }
            ("COLUMNS", [name, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                pairs.chunks(2).try_for_each(|pair| parser.entry(name, pair[0], pair[1]))?;
            }
            ("RHS" | "RANGES", [_, _, ..]) => {
                let (set, pairs) = words.split_at(words.len() % 2);
                parser.check_set(current, set)?;
                pairs.chunks(2).try_for_each(|pair| parser.side(current, pair[0], pair[1]))?;
            }
            ("BOUNDS", [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                parser.bound(kind, rest)?
            }
            _ => {
                let what = "a line of a linear program in MPS, with no spaces in its names";
                return Err(parser.model.expected(what, line));
            }
        }
    }
    if current == "ENDATA" {
        Ok(parser.finish())
    } else {
        Err(parser.model.expected("`ENDATA`", ""))
    }
}

#[derive(Clone, Copy)]
enum RowRole {
    Objective,
    /// A later row of the type `N`, which rules nothing out.
    Free,
    Constraint(usize),
}

/// What gives a row a number.
#[derive(PartialEq, Eq, Hash)]
enum Giver<'a> {
    Column(usize),
    Section(&'a str),
}

/// What makes a constraint's limits.
struct Sides<'a> {
    kind: &'a str,
    rhs: Number,
    range: Option<Number>,
}

struct MpsParser<'a> {
    model: Model<'a>,
    rows: HashMap<&'a str, RowRole>,
    sides: Vec<Sides<'a>>,
    /// The name of each section's one set.
    sets: HashMap<&'a str, Option<&'a str>>,
    /// The rows that each column or section has given a number. Solvers differ over a second one.
    seen: HashSet<(Giver<'a>, &'a str)>,
    are_integers: bool,
}

impl<'a> MpsParser<'a> {
    /// The line's words, without any comment.
    fn fields(&self, section: &str, line: &'a str) -> Vec<&'a str> {
        let mut words = Vec::from_iter(line.split_ascii_whitespace());
        // GLPK's comments start with `$`, but so may a name.
        let first_place = match section {
            "COLUMNS" => 1,
            "RHS" | "RANGES" | "ROWS" | "BOUNDS" => 2,
            _ => words.len(),
        };
        let is_name = |word: &str| match section {
            "ROWS" => false,
            "BOUNDS" => self.model.positions.contains_key(word),
            _ => self.rows.contains_key(word),
        };
        let starts_comment = |&at: &usize| words[at].starts_with('$') && !is_name(words[at]);
        words.truncate((first_place..words.len()).find(starts_comment).unwrap_or(words.len()));
        let is_starred = words.first().is_some_and(|word| word.starts_with('*'));
        if is_starred && (line.starts_with('*') || !self.is_data(section, &words)) {
            words.clear();
        }
        words
    }

    /// Whether an indented line that starts with `*` starts with a name, and is no comment.
    fn is_data(&self, section: &str, words: &[&str]) -> bool {
        let ends_in_number = words.last().is_some_and(|word| Number::parse(word).is_some());
        let is_row = |word: &str| self.rows.contains_key(word);
        match (section, words) {
            ("COLUMNS", [_, "'MARKER'", _]) => true,
            ("COLUMNS" | "RHS" | "RANGES", ["*", row, _] | ["*", row, _, _, _]) => {
                ends_in_number && is_row(row)
            }
            ("COLUMNS" | "RHS" | "RANGES", [_, _, _] | [_, _, _, _, _]) => ends_in_number,
            ("RHS" | "RANGES", [row, _] | [row, _, _, _]) => ends_in_number && is_row(row),
            _ => false,
        }
    }

    fn sense(&mut self, word: &str) -> Result<(), InputError> {
        let Some(Section::Objective(sense)) = section(word.trim_ascii()) else {
            return Err(self.model.expected("`MIN` or `MAX`", word));
        };
        self.model.sense = sense;
        Ok(())
    }

    fn row(&mut self, kind: &'a str, name: &'a str) -> Result<(), InputError> {
        let row = match kind {
            "N" if self.rows.len() == self.sides.len() => RowRole::Objective,
            "N" => RowRole::Free,
            "L" | "G" | "E" => {
                let constraint = Constraint::new(Some(name), name, Vec::new(), Limits::ANY);
                self.model.constraints.push(constraint);
                self.sides.push(Sides { kind, rhs: Number::ZERO, range: None });
                RowRole::Constraint(self.sides.len() - 1)
            }
            _ => return Err(self.model.expected("`N`, `L`, `G` or `E`", kind)),
        };
        self.rows.insert(name, row).map_or(Ok(()), |_| Err(self.model.expected("a new name", name)))
    }

    fn find_row(&mut self, giver: Giver<'a>, name: &'a str) -> Result<RowRole, InputError> {
        match self.rows.get(name) {
            Some(&row) if self.seen.insert((giver, name)) => Ok(row),
            Some(_) => Err(self.model.expected("a row that has no number here yet", name)),
            None => Err(self.model.expected("a name from `ROWS`", name)),
        }
    }

    fn entry(&mut self, name: &'a str, row: &'a str, value: &str) -> Result<(), InputError> {
        let at = self.model.variable(name);
        let number = self.model.coefficient(value)?;
        match self.find_row(Giver::Column(at), row)? {
            RowRole::Objective => self.model.variables[at].cost = number,
            RowRole::Free => {}
            RowRole::Constraint(row) => {
                self.model.constraints[row].terms.push(Term { variable: at, coefficient: number })
            }
        }
        // An integer is binary until it is given a bound.
        let variable = &mut self.model.variables[at];
        variable.is_integer = self.are_integers;
        variable.is_binary = self.are_integers;
        Ok(())
    }

    fn check_set(&mut self, section: &'a str, set: &[&'a str]) -> Result<(), InputError> {
        let name = set.first().copied();
        let sets = &mut self.sets;
        match (*sets.entry(section).or_insert(name), name) {
            (Some(first), Some(name)) if first != name => {
                Err(self.model.expected(&format!("only one set in `{section}`"), name))
            }
            _ => Ok(()),
        }
    }

    fn side(&mut self, section: &'a str, row: &'a str, value: &str) -> Result<(), InputError> {
        let number = self.model.limit(value)?;
        match (self.find_row(Giver::Section(section), row)?, section) {
            (RowRole::Objective, "RHS") => self.model.constant = -self.model.coefficient(value)?,
            (RowRole::Constraint(at), "RHS") => self.sides[at].rhs = number,
            (RowRole::Constraint(at), _) => self.sides[at].range = Some(number),
            _ => {}
        }
        Ok(())
    }

    /// The words are a set's name, which may be left out; a variable; and for most kinds a number.
    fn bound(&mut self, kind: &str, words: &[&'a str]) -> Result<(), InputError> {
        let is_variable = |word: &&str| self.model.positions.contains_key(*word);
        let has_number = !matches!(kind, "BV" | "FR" | "MI" | "PL");
        let has_set = words.len() == 3 || !has_number && words.get(1).is_some_and(is_variable);
        let (set, words) = words.split_at(has_set.into());
        self.check_set("BOUNDS", set)?;
        let unknown = || self.model.expected("a name from `COLUMNS`", words[0]);
        let at = *self.model.positions.get(words[0]).ok_or_else(unknown)?;
        let number = || self.model.limit(words[1]);
        let own = self.model.variables[at].limits;
        let limits = match kind {
            _ if has_number && words.len() < 2 => {
                return Err(self.model.expected("a number after the name", words[0]));
            }
            // Gurobi fixes a binary variable with `FX` before `BV`.
            "BV" => own.intersection(Limits::BINARY),
            "LO" | "LI" => Limits { least: number()?, ..own },
            "UP" | "UI" => Limits { most: number()?, ..own },
            "FX" => Limits::exactly(number()?),
            "MI" => Limits { least: -Number::INFINITY, ..own },
            "PL" => Limits { most: Number::INFINITY, ..own },
            "FR" => Limits::ANY,
            _ => {
                return Err(self.model.expected(
                    &format!("a bound that keeps `{}` 0 or 1", words[0].escape_debug()),
                    kind,
                ));
            }
        };
        let variable = &mut self.model.variables[at];
        variable.limits = limits;
        variable.is_binary = false;
        variable.is_integer |= matches!(kind, "BV" | "LI" | "UI");
        Ok(())
    }

    fn finish(mut self) -> Model<'a> {
        for (at, Sides { kind, rhs, range }) in self.sides.into_iter().enumerate() {
            let width = range.unwrap_or(if kind == "E" { Number::ZERO } else { Number::INFINITY });
            let is_below = kind == "L" || kind == "E" && width < Number::ZERO;
            let width = if is_below { -width.abs() } else { width.abs() };
            let other = width + rhs;
            self.model.constraints[at].limits = match is_below {
                true => Limits { least: other, most: rhs },
                false => Limits { least: rhs, most: other },
            };
        }
        self.model
    }
}
