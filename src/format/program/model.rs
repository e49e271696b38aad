//! A linear program as its file states it. Each name is a slice of the text, and so a place in it.

use super::limits::Limits;
use super::number::Number;
use crate::format::text::{InputError, Whole, quoted};
use dlx::{Penalties, Sense};
use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    /// Its position in the model.
    pub variable: usize,
    pub coefficient: Number,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub cost: Number,
    pub limits: Limits,
    pub is_integer: bool,
    /// It is from 0 to 1, however wide its limits are.
    pub is_binary: bool,
}

pub struct Constraint<'a> {
    pub name: Option<&'a str>,
    pub place: &'a str,
    pub terms: Vec<Term>,
    pub limits: Limits,
    /// For each soft side, what a unit beyond the limit costs. Only a slack makes a side soft.
    pub penalties: Penalties<Number>,
}

impl<'a> Constraint<'a> {
    pub fn new(name: Option<&'a str>, place: &'a str, terms: Vec<Term>, limits: Limits) -> Self {
        Self { name, place, terms, limits, penalties: Penalties::default() }
    }

    /// What messages call it, given its position in the model.
    pub fn title(&self, position: usize) -> String {
        self.name.map_or_else(|| format!("constraint {}", position + 1), str::to_owned)
    }

    /// The limits that no solution breaks.
    pub fn hard_limits(&self) -> Limits {
        Limits {
            least: self.penalties.below.map_or(self.limits.least, |_| Limits::ANY.least),
            most: self.penalties.above.map_or(self.limits.most, |_| Limits::ANY.most),
        }
    }

    /// Leaves one term for each variable that counts, in the variables' order.
    pub fn tidy(&mut self) {
        let largest = largest_size(self.terms.iter().map(|term| term.coefficient));
        self.terms.sort_by_key(|term| term.variable);
        self.terms.dedup_by(|term, earlier| {
            let is_repeated = term.variable == earlier.variable;
            if is_repeated {
                earlier.coefficient = earlier.coefficient + term.coefficient;
            }
            is_repeated
        });
        self.terms.retain(|term| !term.coefficient.without_noise(largest).is_zero());
        self.limits = self.limits.without_noise(if self.terms.is_empty() { 1.0 } else { largest });
    }
}

pub fn largest_size(numbers: impl Iterator<Item = Number>) -> f64 {
    numbers.map(|number| number.to_f64().abs()).fold(0.0, f64::max)
}

pub struct Model<'a> {
    pub whole: &'a Whole,
    pub sense: Sense,
    /// The objective's own.
    pub constant: Number,
    pub variables: Vec<Variable<'a>>,
    pub positions: HashMap<&'a str, usize>,
    pub constraints: Vec<Constraint<'a>>,
}

impl<'a> Model<'a> {
    pub fn new(whole: &'a Whole) -> Self {
        Self {
            whole,
            sense: Sense::Minimise,
            constant: Number::ZERO,
            variables: Vec::new(),
            positions: HashMap::new(),
            constraints: Vec::new(),
        }
    }

    /// The position of the variable of this name, which may be new.
    pub fn variable(&mut self, name: &'a str) -> usize {
        *self.positions.entry(name).or_insert_with(|| {
            self.variables.push(Variable {
                name,
                cost: Number::ZERO,
                limits: Limits::FROM_ZERO,
                is_integer: false,
                is_binary: false,
            });
            self.variables.len() - 1
        })
    }

    /// A cost as a loss, which is best when least; or a loss as a cost.
    pub fn oriented(&self, amount: Number) -> Number {
        if self.sense == Sense::Maximise { -amount } else { amount }
    }

    /// A number that may be infinite.
    pub fn limit(&self, word: &str) -> Result<Number, InputError> {
        Number::parse(word).ok_or_else(|| self.expected("a number", word))
    }

    pub fn coefficient(&self, word: &str) -> Result<Number, InputError> {
        let number = Some(self.limit(word)?).filter(|number| number.is_finite());
        number.ok_or_else(|| self.whole.error_at(word, "a number is too large: the limit is 10²⁰"))
    }

    pub fn expected(&self, what: &str, word: &str) -> InputError {
        let found = if word.is_empty() { "the file's end".into() } else { quoted(word) };
        self.whole.error_at(word, format!("expected {what}, and found {found}"))
    }

    /// A fault of the variable at this position. The `cause` follows its name.
    pub fn variable_error(&self, position: usize, cause: &str) -> InputError {
        let name = self.variables[position].name;
        self.whole.error_at(name, format!("variable {} {cause}", quoted(name)))
    }
}
