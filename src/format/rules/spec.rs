//! A rules file as it is written, with the place of each name and value.

use crate::cost;
use crate::format::text::{InputError, Message, quoted};
use dlx::Decimal;
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use toml::{Spanned, Value};

pub type Name = Spanned<String>;

/// For each of some columns, a value, a list of values, or a range.
pub type Condition = Spanned<BTreeMap<Name, Spanned<Value>>>;

/// For each of some columns, what divides the parts of a cell.
pub type Dividers = BTreeMap<Name, Name>;

/// A number, or the name of a column of numbers.
pub type Amount = Spanned<Value>;

/// One name, or a list of them.
#[derive(Debug, Default)]
pub struct Names(pub Vec<Name>);

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
        enum Written {
            One(String),
            Several(Vec<String>),
        }
        let written = Spanned::<Written>::deserialize(from)?;
        let span = written.span();
        let names = match written.into_inner() {
            Written::One(name) => vec![name],
            Written::Several(names) => names,
        };
        Ok(Self(names.into_iter().map(|name| Spanned::new(span.clone(), name)).collect()))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub cost: Option<Name>,
    pub choices: Spanned<Choices>,
    #[serde(default)]
    pub facts: Vec<Facts>,
    #[serde(default)]
    pub numbers: BTreeMap<Name, BTreeMap<String, Spanned<Value>>>,
    #[serde(default)]
    pub rule: Vec<Spanned<Rule>>,
    pub keep: Option<Keep>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    pub file: Option<Name>,
    pub sheet: Option<String>,
    pub grid: Option<Grid>,
    #[serde(default)]
    pub split: Dividers,
    pub skip: Option<Condition>,
    #[serde(default)]
    pub every: Names,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub keep: Names,
    #[serde(default)]
    pub ignore: Names,
    pub columns: Name,
    pub cells: Name,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub file: Name,
    pub sheet: Option<String>,
    pub by: Names,
    #[serde(default)]
    pub many: bool,
    #[serde(default)]
    pub split: Dividers,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: Option<String>,
    #[serde(default)]
    pub per: Names,
    #[serde(rename = "where")]
    pub condition: Option<Condition>,
    pub sum: Option<Name>,
    pub exactly: Option<Amount>,
    pub at_least: Option<Amount>,
    pub at_most: Option<Amount>,
    pub short: Option<Amount>,
    pub over: Option<Amount>,
    pub along: Option<Name>,
    pub window: Option<usize>,
    pub steps: Option<Vec<Condition>>,
    pub same: Option<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keep {
    pub file: Name,
    pub sheet: Option<String>,
    pub cost: Option<Spanned<Value>>,
    pub fixed: Option<Condition>,
}

impl Rule {
    pub fn least(&self) -> Option<&Amount> {
        self.exactly.as_ref().or(self.at_least.as_ref())
    }

    pub fn most(&self) -> Option<&Amount> {
        self.exactly.as_ref().or(self.at_most.as_ref())
    }

    pub fn run_length(&self) -> Option<usize> {
        self.window.or(self.steps.as_ref().map(Vec::len))
    }

    /// Why its keys do not go together, if they do not.
    pub fn contradiction(&self) -> Option<&'static str> {
        let has_bounds = self.least().or(self.most()).is_some();
        let faults = [
            (
                !has_bounds && self.same.is_none(),
                "it needs `exactly`, `at_least`, `at_most` or `same`",
            ),
            (
                self.same.is_some() && (has_bounds || self.sum.is_some()),
                "`same` takes no bounds and no `sum`",
            ),
            (
                self.exactly.is_some()
                    && self.at_least.as_ref().or(self.at_most.as_ref()).is_some(),
                "`exactly` takes the place of `at_least` and `at_most`",
            ),
            (
                self.short.is_some() && self.least().is_none(),
                "`short` needs `exactly` or `at_least`",
            ),
            (self.over.is_some() && self.most().is_none(), "`over` needs `exactly` or `at_most`"),
            (
                self.window.is_some() && self.steps.is_some(),
                "it takes `window` or `steps`, and not both",
            ),
            (
                self.along.is_some() != self.run_length().is_some(),
                "`along` goes with `window` or `steps`",
            ),
            (self.run_length() == Some(0), "a run has at least one place"),
        ];
        faults.into_iter().find_map(|(is_found, cause)| is_found.then_some(cause))
    }
}

impl Spec {
    /// Whether costs, facts or rules give a meaning to the values of this column.
    pub fn uses(&self, column: &str) -> bool {
        let by = self.facts.iter().flat_map(|facts| &facts.by.0);
        let of_rules = self.rule.iter().map(Spanned::get_ref).flat_map(|rule| {
            let conditions = rule.condition.iter().chain(rule.steps.iter().flatten());
            let singles = [&rule.sum, &rule.along, &rule.same].into_iter().flatten();
            conditions.flat_map(|it| it.get_ref().keys()).chain(singles).chain(&rule.per.0)
        });
        let mut names = by.chain(of_rules).chain(&self.cost).chain(self.numbers.keys());
        names.any(|name| name.get_ref().to_lowercase() == column.to_lowercase())
    }

    /// The names of columns that may be in the header of the choices.
    pub fn column_names(&self) -> Vec<&Name> {
        let by = self.facts.iter().flat_map(|facts| &facts.by.0);
        let per = self.rule.iter().flat_map(|rule| &rule.get_ref().per.0);
        let kept = self.choices.get_ref().grid.iter().flat_map(|grid| &grid.keep.0);
        by.chain(per).chain(kept).chain(&self.cost).collect()
    }
}

/// The text of a rules file, which turns a span into a line and a column.
#[derive(Debug)]
pub struct SpecText {
    pub file: Arc<str>,
    pub text: String,
    /// The program has written it, so its lines would mean nothing to the user.
    pub is_generated: bool,
}

impl SpecText {
    pub fn parse(&self) -> Result<Spec, InputError> {
        toml::from_str(&self.text).map_err(|error| {
            // Serde lists the keys that it knows after the one that it does not.
            let mut keys = error.message().split('`').skip(1).step_by(2);
            let cause = match keys.next() {
                Some("cost") if error.message().starts_with("unknown field") => {
                    "`cost` goes at the top of the file, above the first `[`".into()
                }
                Some(key) if error.message().starts_with("unknown field") => {
                    unknown("key", key, keys)
                }
                _ => error.message().replace("missing field", "it lacks the key"),
            };
            self.error(error.span().unwrap_or_default(), cause)
        })
    }

    pub fn error(&self, span: Range<usize>, cause: impl Into<Message>) -> InputError {
        let error = InputError::new(Arc::clone(&self.file), cause);
        let Some(before) = self.text.get(..span.start).filter(|_| !self.is_generated) else {
            return error;
        };
        let column = before.chars().rev().take_while(|&it| it != '\n').count();
        error.at_line(before.matches('\n').count() as u64 + 1).at_column(column + 1)
    }

    pub fn number(&self, value: &Spanned<Value>) -> Result<Decimal, InputError> {
        let cause = || format!("expected a number, such as 7 or 2.5, and not {}", value.get_ref());
        number(value.get_ref()).ok_or_else(|| self.error(value.span(), cause()))
    }
}

pub fn number(value: &Value) -> Option<Decimal> {
    match value {
        Value::Integer(number) => Some((*number).into()),
        Value::Float(number) => cost::rounded_number(&number.to_string()),
        _ => None,
    }
}

/// Says that there is no such thing, and which of the known ones is nearest.
pub fn unknown<'k>(noun: &str, name: &str, known: impl Iterator<Item = &'k str>) -> String {
    format!("there is no {noun} {}{}", quoted(name), nearest(name, known))
}

/// The end of a message about a name that was not found.
pub fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> String {
    /// Comparing takes the product of two lengths, so only their starts are compared.
    const LETTERS: usize = 60;
    let start = |text: &str| String::from_iter(text.chars().take(LETTERS)).to_lowercase();
    let name = start(name);
    let nearest = known.min_by_key(|it| strsim::osa_distance(&name, &start(it)));
    let is_alike = |it: &&str| strsim::normalized_damerau_levenshtein(&name, &start(it)) > 0.25;
    nearest
        .filter(is_alike)
        .map(|it| format!("; the nearest is {}", quoted(it)))
        .unwrap_or_default()
}
