//! A linear program as its file states it. Each name is a slice of the text, and so a place in it.

use crate::format::cover_file::cost;
use crate::format::text::{InputError, Whole, quoted};
use dlx::{Decimal, Sense};
use std::collections::HashMap;

pub const INFINITY: Decimal = Decimal::MAX;

/// The least and the most, either of which may be infinite.
pub type Limits = [Decimal; 2];
/// Variables, by their positions, with their coefficients.
pub type Terms = Vec<(usize, Decimal)>;

pub struct Variable<'a> {
    pub name: &'a str,
    pub cost: Decimal,
    pub limits: Limits,
    pub is_integer: bool,
    /// It is from 0 to 1, however wide its limits are.
    pub is_binary: bool,
}

pub struct Constraint<'a> {
    pub name: Option<&'a str>,
    pub place: &'a str,
    pub terms: Terms,
    pub limits: Limits,
}

pub struct Model<'a> {
    pub whole: &'a Whole,
    pub sense: Sense,
    /// The objective's own.
    pub constant: Decimal,
    pub variables: Vec<Variable<'a>>,
    pub positions: HashMap<&'a str, usize>,
    pub constraints: Vec<Constraint<'a>>,
}

impl<'a> Model<'a> {
    pub fn new(whole: &'a Whole) -> Self {
        let (constant, variables, positions, constraints) = Default::default();
        Self { whole, sense: Sense::Minimise, constant, variables, positions, constraints }
    }

    /// The position of the variable of this name, which may be new.
    pub fn variable(&mut self, name: &'a str) -> usize {
        *self.positions.entry(name).or_insert_with(|| {
            let (cost, limits) = (Decimal::ZERO, [Decimal::ZERO, INFINITY]);
            self.variables.push(Variable {
                name,
                cost,
                limits,
                is_integer: false,
                is_binary: false,
            });
            self.variables.len() - 1
        })
    }

    /// The exact sum of two finite numbers.
    pub fn add(&self, one: Decimal, other: Decimal, place: &str) -> Result<Decimal, InputError> {
        let fault = |_| self.whole.error_at(place, "a number is too large, or has too many digits");
        cost::add(one, other).map_err(fault)
    }

    /// The same, where the limit may be infinite.
    pub fn shift(&self, limit: Decimal, by: Decimal, place: &str) -> Result<Decimal, InputError> {
        if limit.abs() == INFINITY { Ok(limit) } else { self.add(limit, by, place) }
    }

    /// A number from 10²⁰ is infinite, as it is to MIP solvers.
    pub fn number(&self, word: &str) -> Result<Decimal, InputError> {
        match word.parse::<f64>() {
            Ok(1e20..) => Ok(INFINITY),
            Ok(..=-1e20) => Ok(-INFINITY),
            _ => (cost::exact_number(word).map(|number| number.normalize()))
                .ok_or_else(|| self.expected("a number of at most 28 digits and places", word)),
        }
    }

    pub fn expected(&self, what: &str, word: &str) -> InputError {
        let found = if word.is_empty() { "the file's end".into() } else { quoted(word) };
        self.whole.error_at(word, format!("expected {what}, and found {found}"))
    }
}
